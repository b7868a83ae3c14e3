package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/dist"
)

// root is the rank that reads, writes and reports.
const root = 0

// wantsMPI looks for --mpi ahead of the parser, whose complaints must be printed once too.
func wantsMPI(args []string) (wanted bool) {
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		return false
	}
	for _, arg := range args {
		if arg == "--" {
			break
		}
		if flag, value, valued := strings.Cut(arg, "="); flag == "--mpi" {
			on, err := strconv.ParseBool(value)
			wanted = on || !valued || err != nil
		}
	}
	return wanted
}

// runAsRank is run for one process of an MPI job. It does not return.
func runAsRank(args []string, c console) {
	if _, err := dist.Start(); err != nil {
		dist.Finish(errors.New(printable(explain(err))))
	}
	dist.Main(func(_ context.Context, world *dist.Comm) error {
		if world.Rank() != root {
			c = console{stdin: strings.NewReader(""), stdout: io.Discard, stderr: io.Discard}
		}
		ctx, signals := watchSignals(c, func(_ os.Signal, complaint error) { dist.Finish(complaint) })
		c.signals = signals
		if status, complaint := dispatch(ctx, args, c); complaint != nil {
			return exitError{complaint, status}
		}
		return nil
	})
}

// exitError gives dist.Finish an exit status.
type exitError struct {
	error
	status int
}

func (e exitError) Unwrap() error { return e.error }
func (e exitError) ExitCode() int { return e.status }

var leadingRank = regexp.MustCompile(`^rank \d+: `)

// withoutIdleRank leaves out the number of a rank that tells nothing: the root's, whose business the
// files are, or that of a pivot's, which has its row.
func withoutIdleRank(err error) error {
	if err == nil {
		return nil
	}
	text := explain(err)
	rank := leadingRank.FindString(text)
	if text = explain(errors.New(text[len(rank):])); rank != fmt.Sprintf("rank %d: ", root) && !errors.As(err, new(*basalt.PivotError)) {
		text = rank + text
	}
	return reworded{err, text}
}

// checkMPI refuses what has no distributed form.
func (q *solveRequest) checkMPI(given func(flag string) bool) error {
	switch methods := dist.MethodNames(); {
	case !q.mpi:
	case !q.methodIs(methods...):
		return fmt.Errorf("--method %s runs in one process only; with --mpi the methods are %s", q.method, listed(methods, "and"))
	case given("damp"):
		return errors.New("--damp needs lsmr, which runs in one process only; leave out --mpi")
	}
	return nil
}
