package main

import (
	"cmp"
	"math"

	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/solve"
)

func (r *solveRun[T]) systemOptions() *solve.SystemOptions {
	return &solve.SystemOptions{Method: r.request.method, Precond: r.request.precond, Solves: r.columns}
}

// solveEach solves for one right-hand side after another, and returns the error of the worst. solveOne
// works on r.x and r.b. agree makes an error of one rank that of all.
func (r *solveRun[T]) solveEach(solveOne func(*solve.Options[T]) (solve.Result, error), agree func(error) error) (worst error) {
	q, report := r.request, &r.report
	if err := agree(r.makeRoom()); err != nil {
		return err
	}
	r.signals.beginSolving(q.writeUnconverged)
	defer func() { r.signals.endSolving(report.Reason) }()
	for j := range r.columns {
		if err := r.timed(&report.SetupSeconds, func() error { return agree(r.load(j)) }); err != nil {
			return err
		}
		var result solve.Result
		outcome := r.timed(&report.SolveSeconds, func() (err error) { result, err = solveOne(r.options(j)); return err })
		if outcome != nil && !unsolved(outcome) {
			return outcome
		}
		if err := agree(r.store(j)); err != nil {
			return err
		}
		report.moveToSetup(result.Choice.Setup)
		figures := solveFigures{result.Choice.Method, result.Choice.Precond, result.Converged, result.Reason, result.Iterations, number(result.Residual)}
		report.Solves[j] = columnReport{j + 1, figures}
		// A set-up that was asked for by name would fail again for every column.
		last := result.Reason == solve.Stopped || lacksIterate(result.Reason) && (q.method != auto || q.precond != auto)
		if j == 0 || last || figures.worseThan(report.solveFigures) {
			report.solveFigures, report.worst, report.Why = figures, j, cmp.Or(result.Choice.Why, report.Why)
			r.recording.history, worst = result.History, outcome
		}
		if last {
			figures.Iterations, figures.Residual = 0, number(math.NaN())
			for j++; j < r.columns; j++ {
				report.Solves[j] = columnReport{j + 1, figures}
			}
			break
		}
	}
	return worst
}

// makeRoom finds out before the work whether its results fit. A column that is never reached keeps its guess.
func (r *solveRun[T]) makeRoom() (err error) {
	const reportBytes = 1 << 10 // of a column, with the buffers that encode its JSON
	if err := hostmem.Check(r.columns, reportBytes); err != nil {
		return err
	}
	if r.report.Solves = make([]columnReport, r.columns); r.request.output.path == "" {
		return nil
	}
	if r.solution, err = hostmem.Make[T](r.x.Len() * r.columns); err != nil || r.x0 == nil {
		return err
	}
	for j := range r.columns {
		copy(r.solved(j), r.guess(j))
	}
	return nil
}

func (r *solveRun[T]) guess(j int) []T  { return r.x0[min(j, len(r.x0)-1)] }
func (r *solveRun[T]) solved(j int) []T { return r.solution[j*r.x.Len():][:r.x.Len()] }

func (r *solveRun[T]) load(j int) (err error) {
	if r.x0 != nil {
		err = r.x.CopyFrom(r.guess(j))
	} else {
		err = r.x.Fill(0)
	}
	if err == nil && r.rhs != nil {
		err, r.rhs[j] = r.b.CopyFrom(r.rhs[j]), nil
	}
	return cmp.Or(err, r.device.Sync())
}

func (r *solveRun[T]) store(j int) error {
	if r.request.output.path == "" {
		return nil
	}
	return r.x.CopyTo(r.solved(j))
}

func (r *solveRun[T]) options(j int) *solve.Options[T] {
	q := r.request
	return &solve.Options[T]{
		RelTol: q.tolerance, MaxIter: q.maxIter, Restart: q.restart, Omega: q.omega, Damp: q.damp,
		Callback: r.progress.solving(q.tolerance, j, r.columns), History: q.page != "",
	}
}
