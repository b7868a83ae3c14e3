package main

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/bench/internal/report"
)

// benchmark is one row of the report.
type benchmark struct {
	name, work, peer string
	target           float64 // least ratio of the peer's figure to Basalt's; 0 for none
	matrix           string  // gallery spec or file that trial.matrix returns
	measure          func(*trial) figures
}

// The names by which the tables of benchmarks know package report.
type (
	figures report.Figures
	result  = report.Result
)

const (
	inSeconds = report.Seconds
	inBytes   = report.Bytes
	asCount   = report.Count
)

// trial is one run of a benchmark.
type trial struct {
	*suite
	spec     string
	cleanups []func()
}

// atEnd calls cleanup once the benchmark has ended, in whatever way.
func (t *trial) atEnd(cleanup func()) { t.cleanups = append(t.cleanups, cleanup) }

// abort is the panic by which check ends a benchmark.
type abort struct{ error }

// check ends the benchmark if err is not nil: as skipped if err is
// basalt.ErrUnavailable, and otherwise as failed.
func check(err error) {
	if err != nil {
		panic(abort{err})
	}
}

// must is check for a call that also returns a value.
func must[T any](value T, err error) T {
	check(err)
	return value
}

// run measures b and records the result. No failure of b reaches the caller.
func (s *suite) run(b benchmark) (r result) {
	r = result{Name: b.name, Work: b.work, PeerName: b.peer, Target: b.target, Status: report.Failed}
	t := &trial{suite: s, spec: b.matrix}
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case abort:
			if r.Note = cause.Error(); errors.Is(cause.error, basalt.ErrUnavailable) {
				r.Status = report.Skipped
			}
		default:
			r.Note = fmt.Sprint("panic: ", cause)
			debug.PrintStack()
		}
		s.Results = append(s.Results, r)
	}()
	defer func() {
		for _, cleanup := range t.cleanups {
			defer cleanup()
		}
	}()

	r.Figures = report.Figures(b.measure(t))
	if r.Basalt > 0 {
		r.Ratio = r.Peer / r.Basalt
	}
	switch {
	case b.target == 0:
		r.Status = report.Measured
	case r.Basalt*b.target <= r.Peer:
		r.Status = report.Met
	default:
		r.Status = report.Missed
	}
	return r
}
