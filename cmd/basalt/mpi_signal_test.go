//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/basalt-go/basalt/internal/mpi/mpitest"
)

func TestSignalEndsAJobThatWaitsForInput(t *testing.T) {
	onlyInFullRun(t)
	for _, l := range mpitest.Launchers(t) {
		pipe := filepath.Join(t.TempDir(), "matrix")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		const script = `echo $$ >"$1.$PMI_RANK$OMPI_COMM_WORLD_RANK"; exec "$0" solve "$1" --mpi --device cpu`
		cmd := l.Command(t.Context(), 2, "sh", "-c", script, os.Args[0], pipe)
		var output strings.Builder
		cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Env, asCommand+"=1"), &output, &output
		go func() {
			silent, err := os.OpenFile(pipe, os.O_WRONLY, 0) // which returns once the root has opened it
			if err != nil {
				return
			}
			defer func() { _ = silent.Close() }()
			text, _ := os.ReadFile(pipe + ".0")
			if pid, err := strconv.Atoi(strings.TrimSpace(string(text))); err == nil && syscall.Kill(pid, syscall.SIGINT) == nil {
				<-t.Context().Done()
			}
		}()
		_ = cmd.Run() // the status tells
		if cmd.ProcessState.ExitCode() != statusFailed || strings.Count(output.String(), "interrupted") != 1 {
			t.Errorf("%v: %v\n%s", l, cmd.ProcessState, &output)
		}
	}
}
