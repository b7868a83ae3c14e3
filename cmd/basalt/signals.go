package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/basalt-go/basalt/internal/wholefile"
	"github.com/basalt-go/basalt/solve"
)

// stopWithin is how long an interrupted solver has to stop and report.
const stopWithin = time.Second

// onSignal is what the first signal does.
type onSignal int32

const (
	endAtOnce     onSignal = iota
	stopSoon               // cancel the solver, and end regardless after stopWithin
	stopPatiently          // cancel the solver, and wait for its iterate to be written
	letBe                  // the command is done
)

// interrupts answers Ctrl-C, SIGTERM and SIGHUP. A nil *interrupts leaves them alone.
type interrupts struct{ first atomic.Int32 }

// watchSignals returns the context that stops a solver. end must end the process, and
// is called once the unfinished files are gone.
func watchSignals(c console, end func(os.Signal, error)) (context.Context, *interrupts) {
	// A closed pipe then fails the write, like a full disk, and the other outputs are still made.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, stop := context.WithCancel(context.Background())
	i := new(interrupts)
	go func() {
		s := <-signals
		if onSignal(i.first.Load()) != endAtOnce {
			stop()
			s = i.awaitStop(c, s, signals)
		}
		text := "interrupted"
		if lost := wholefile.Abandon(); len(lost) > 0 {
			text += "; nothing was written to " + listed(lost, "or")
		}
		end(s, errors.New(printable(text)))
	}()
	return ctx, i
}

// awaitStop returns the signal to end by, unless the command ends first.
func (i *interrupts) awaitStop(c console, first os.Signal, signals <-chan os.Signal) os.Signal {
	select {
	case second := <-signals:
		return second
	case <-time.After(stopWithin):
	}
	switch onSignal(i.first.Load()) {
	case endAtOnce, stopSoon:
		return first
	case stopPatiently:
		go c.complain("stopping, to write the last iterate; interrupt again to end at once")
	case letBe:
	}
	return <-signals
}

// beginSolving lets the first signal stop the solver.
func (i *interrupts) beginSolving(iterateWanted bool) {
	if iterateWanted {
		i.set(stopPatiently)
	} else {
		i.set(stopSoon)
	}
}

// endSolving leaves a stopped solver its time to report. Under MPI, a rank's own signal may still be to come.
func (i *interrupts) endSolving(reason solve.Reason) {
	if reason != solve.Stopped {
		i.set(endAtOnce)
	}
}

func (i *interrupts) set(first onSignal) {
	if i != nil {
		i.first.Store(int32(first))
	}
}

// dieBy ends the process by the signal, which tells a shell to give up its script too.
func dieBy(s os.Signal, complaint error) {
	wasIgnored := interruptWasIgnored && s == os.Interrupt
	die := func() {
		signal.Reset(s)
		if self, err := os.FindProcess(os.Getpid()); err == nil && !wasIgnored && self.Signal(s) == nil {
			time.Sleep(time.Second)
		}
		number, _ := s.(syscall.Signal)
		os.Exit(statusSignal + int(number))
	}
	time.AfterFunc(100*time.Millisecond, die) // standard error may be a pipe that nobody reads
	if isTerminal(os.Stderr) {
		fmt.Fprintln(os.Stderr) // past the progress bar and the echo of ^C
	}
	fmt.Fprintln(os.Stderr, "basalt:", complaint)
	die()
}

// interruptWasIgnored holds in a script's background job, where SIGINT cannot end the process.
var interruptWasIgnored = signal.Ignored(os.Interrupt)
