//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// process is the command in a process of its own.
type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr strings.Builder
}

// newProcess runs a command line through the program in front, if there is one.
func newProcess(t *testing.T, line string, front ...string) *process {
	if signal.Ignored(syscall.SIGHUP) { // under nohup; a child inherits that, but not a handler
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	self, err := os.Executable()
	must(t, err)
	args := slices.Concat(front, []string{self}, strings.Fields(line))
	p := &process{Cmd: exec.CommandContext(ctx, args[0], args[1:]...), t: t}
	p.Env, p.Stdout, p.Stderr = append(os.Environ(), asCommand+"=1"), &p.stdout, &p.stderr
	return p
}

// wait gives the status as a shell does.
func (p *process) wait() outcome {
	if p.Process == nil {
		must(p.t, p.Start())
	}
	_ = p.Wait() // the status tells
	o := outcome{p.t, p.Args[1:], p.ProcessState.ExitCode(), p.stdout.String(), p.stderr.String()}
	if status := p.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		o.status = statusSignal + int(status.Signal())
	}
	return o
}

// writers are command lines that each write more than 8 KiB to the file out/f.
var writers = []string{
	"solve poisson2d:40 -o out/f", "eigs poisson2d:10 -o out/f", "convert poisson2d:40 out/f",
	"solve poisson2d:40 --method cg --trace out/f", "solve poisson2d:40 --report out/f", "info random:3000 --plot out/f",
}

// withOldFile makes out/f, and returns the check that the folder is still so.
func withOldFile(t *testing.T) (wantUntouched func()) {
	inSampleFolder(t)
	must(t, os.Mkdir("out", 0o700))
	must(t, os.WriteFile("out/f", []byte("old"), 0o600))
	return func() {
		t.Helper()
		if names, _ := filepath.Glob("out/*"); len(names) != 1 || contents(t, "out/f") != "old" {
			t.Fatalf("the folder has %q, and its file %.20q", names, contents(t, "out/f"))
		}
	}
}

func TestFullDisk(t *testing.T) {
	onlyInFullRun(t)
	withOldFile(t)
	// A file system of two pages, in a namespace of the process's own, or else a limit on the size of a file.
	front, setUp, complaint := []string{"unshare", "-rm", "sh", "-c"}, "mount -t tmpfs -o size=8k none out && printf old >out/f", "no space left on device"
	if exec.Command(front[0], append(front[1:], setUp)...).Run() != nil {
		front, setUp, complaint = front[2:], "ulimit -f 4", "file too large"
	}
	script := setUp + ` && "$0" "$@" >/dev/null; status=$?; ls -A out; cat out/f; exit $status`
	for _, line := range writers {
		if o := newProcess(t, line, append(front, script)...).wait().want(statusFailed, "basalt: cannot write out/f: "+complaint); o.stdout != "f\nold" {
			t.Errorf("%s left %.40q", line, o.stdout)
		}
		execute(t, strings.Replace(line, "out/f", "/dev/full", 1)).want(statusFailed, "cannot write /dev/full: no space left")
	}
}

func TestClosedPipe(t *testing.T) {
	inSampleFolder(t)
	reader, closed, err := os.Pipe()
	must(t, err)
	must(t, reader.Close())
	defer func() { must(t, closed.Close()) }()
	for _, line := range []string{"convert spd -", "solve spd -o - --report page"} {
		p := newProcess(t, line)
		p.Stdout = closed
		p.wait().want(statusFailed, "basalt: cannot write standard output: broken pipe")
	}
	wantFile(t, "page", "</html>")
	if !fullRun {
		return
	}
	for _, line := range writers {
		p := newProcess(t, strings.Replace(line, "out/f", "/dev/stdout", 1))
		p.Stdout = closed
		p.wait().want(statusFailed, "cannot write /dev/stdout: broken pipe")
	}
}

var endingSignals = []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP}

func TestSignalEndsABlockedRead(t *testing.T) {
	wantUntouched := withOldFile(t)
	for k, line := range []string{"solve - -o out/f --trace out/t --report out/r", "info - --plot out/f", "convert - out/f"} {
		p := newProcess(t, line)
		stdin, err := p.StdinPipe()
		must(t, err)
		must(t, p.Start())
		// More than a pipe holds, so the command is reading when this returns.
		_, err = io.WriteString(stdin, coordinate+"2 2 1000000\n"+strings.Repeat("1 1 1\n", 100_000))
		must(t, err)
		must(t, p.Process.Signal(endingSignals[k]))
		p.wait().want(statusSignal+int(endingSignals[k]), "basalt: interrupted\n")
		wantUntouched()
	}
}

// waitFor polls until the process has got so far.
func (p *process) waitFor(what string, reached func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !reached(); time.Sleep(200 * time.Microsecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("%q never began to %s", p.Args, what)
		}
	}
}

func TestSignalEndsAWrite(t *testing.T) {
	wantUntouched := withOldFile(t)
	lines := []string{"convert random:50000 out/f"}
	if fullRun {
		lines = append(lines, "solve band:300000 --method cg --tol 0.1 -o out/f", "solve toeplitz:5000 --method cg --precond none --trace out/f")
	}
	// interrupt reports whether the signal came in time, which on a busy machine it may not.
	interrupt := func(line string, s syscall.Signal) (o outcome, inTime bool) {
		must(t, os.WriteFile("out/f", []byte("old"), 0o600))
		p := newProcess(t, line)
		must(t, p.Start())
		p.waitFor("write", func() bool {
			names, _ := filepath.Glob("out/*")
			return slices.ContainsFunc(names, func(name string) bool { info, err := os.Stat(name); return err == nil && info.Size() > 3 })
		})
		must(t, p.Process.Signal(s))
		o = p.wait()
		return o, strings.Contains(o.stderr, "nothing was written")
	}
	for k, line := range lines {
		o, inTime := interrupt(line, endingSignals[k])
		for retries := 5; !inTime && retries > 0; retries-- {
			o, inTime = interrupt(line, endingSignals[k])
		}
		o.want(statusSignal+int(endingSignals[k]), "basalt: interrupted; nothing was written to out/f\n")
		wantUntouched()
	}
}

func TestSignalStopsASolve(t *testing.T) {
	onlyInFullRun(t)
	withOldFile(t)
	p := newProcess(t, "solve toeplitz:300000 --method cg --precond none -o out/f --write-unconverged --trace out/t --report out/r --json")
	must(t, p.Start())
	p.waitFor("iterate", func() bool { // by the time that it has computed, in hundredths of a second
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.Process.Pid))
		return len(strings.Fields(string(stat))[13]) > 2
	})
	must(t, p.Process.Signal(syscall.SIGINT))
	p.wait().want(statusUnsolved, "basalt: interrupted").wantJSON(fields{"reason": "stopped", "output": "out/f"})
	execute(t, "info out/f --json").want(statusDone, "").wantJSON(fields{"rows": 300000.0})
	wantFile(t, "out/r", ">stopped<", "</html>")
	if names, _ := filepath.Glob("out/*"); len(names) != 3 {
		t.Errorf("the folder has %q", names)
	}
}

func TestRefusalsUnderACapOnMemory(t *testing.T) {
	onlyInFullRun(t)
	inSampleFolder(t)
	must(t, os.WriteFile("vast", []byte(coordinate+"1000000000 1000000000 1\n1 1 1\n"), 0o600))
	must(t, os.WriteFile("broad", []byte(coordinate+"40000 40000 1\n1 1 1\n"), 0o600))
	must(t, os.WriteFile("boast", []byte(coordinate+"9 9 2000000000\n1 1 1\n"), 0o600))
	const capped = `ulimit -v 2000000; exec "$0" "$@"`
	for line, complaint := range map[string]string{
		"info vast": "out of memory", "solve vast": "out of memory", "eigs vast": "out of memory", "convert vast v.npz": "out of memory",
		"convert broad b.npy": "out of memory", "solve identity:40000 broad": "out of memory", "eigs identity:100000 -k 9000": "out of memory",
		"info poisson3d:600": "out of memory", "convert frank:40000 f.mtx": "out of memory", "solve poisson3d:99999": "the limit is",
		"info boast": "2000000000",
	} {
		newProcess(t, line, "sh", "-c", capped).wait().want(statusFailed, complaint)
	}
	newProcess(t, "solve poisson3d:90 --tol 0.5", "sh", "-c", capped).wait().want(statusDone, "")
}
