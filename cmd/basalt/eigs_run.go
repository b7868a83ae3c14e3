package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/eigen"
	"github.com/basalt-go/basalt/matio"
	"github.com/basalt-go/basalt/solve"
)

// eigsRun carries one problem through the stages of eigs.
type eigsRun[T basalt.Float] struct {
	inputs
	placement
	request *eigsRequest
	report  eigsReport

	a, b *basalt.CSR[T] // b is nil without --mass
	x    *basalt.Dense[T]
}

func runEigs[T basalt.Float](ctx context.Context, c console, q *eigsRequest) error {
	if err := q.output.checkWritable(c); err != nil {
		return err
	}
	r := &eigsRun[T]{inputs: q.inputs(c), request: q, report: eigsReport{Which: q.which, Precision: q.precision, Tolerance: q.tolerance}}
	defer r.close()
	if err := r.timed(&r.report.SetupSeconds, func() (err error) { r.placement, err = q.openPlacement(); return err }); err != nil {
		return err
	}
	if err := r.timed(&r.report.ReadSeconds, r.read); err != nil {
		return err
	}
	if err := r.timed(&r.report.SetupSeconds, r.place); err != nil {
		return err
	}
	c.signals.beginSolving(q.writeUnconverged)
	err := r.timed(&r.report.SolveSeconds, func() error { return r.search(ctx) })
	c.signals.endSolving(r.report.Reason)
	if err != nil && r.report.Values == nil {
		return r.reword(err)
	}
	return r.finish(err)
}

// read assembles the matrices on the host. Their headers come first, since they are quicker to fail.
func (r *eigsRun[T]) read() error {
	q := r.request
	in, err := r.openSquare("matrix", q.matrix)
	if err != nil {
		return err
	}
	defer in.close()
	n := in.header.Rows
	if q.countGiven && q.count > n {
		return fmt.Errorf("-k is %s, but the matrix in %s is %s and has only %s",
			grouped(q.count), in.name, shape(n, n), counted(n, "eigenvalue", "eigenvalues"))
	}
	if q.mass != "" {
		mass, err := r.openSquare("mass matrix", q.mass)
		if err != nil {
			return err
		}
		defer mass.close()
		if h := mass.header; h.Rows != n {
			return fmt.Errorf("the mass matrix in %s is %s, but the matrix is %s", mass.name, shape(h.Rows, h.Cols), shape(n, n))
		}
		if r.b, err = assembleReal[T](r.inputs, r.host, mass); err != nil {
			return err
		}
		r.report.Mass = mass.name
	}
	if r.a, err = assembleReal[T](r.inputs, r.host, in); err == nil {
		r.report.Matrix, r.report.Rows, r.report.Cols, r.report.NNZ = in.name, n, n, r.a.NNZ()
	}
	return err
}

func (r *eigsRun[T]) openSquare(role, arg string) (*input, error) {
	in, err := r.openMatrix(arg)
	switch {
	case err != nil:
		return nil, err
	case in.header.Complex:
		err = fmt.Errorf("the %s in %s is complex; eigs takes only real matrices", role, in.name)
	case in.header.Rows != in.header.Cols:
		err = fmt.Errorf("the %s in %s is %s, not square", role, in.name, shape(in.header.Rows, in.header.Cols))
	default:
		return in, nil
	}
	in.close()
	return nil, err
}

// place settles the device, now that the size is known, and puts the arrays there.
func (r *eigsRun[T]) place() (err error) {
	count := min(r.request.count, r.report.Rows)
	if err := r.settle(count * r.report.NNZ); err != nil { // an iteration takes a product for each vector
		return err
	}
	if r.a, err = moveToDevice(&r.placement, r.a); err != nil {
		return err
	}
	if r.b, err = moveToDevice(&r.placement, r.b); err != nil {
		return err
	}
	r.report.Device, r.report.Hardware = r.device.Name(), r.device.String()
	r.x, err = basalt.NewDense[T](r.device, r.report.Rows, count)
	return err
}

func (r *eigsRun[T]) search(ctx context.Context) (err error) {
	q := r.request
	opts := &eigen.Options[T]{Which: ends[q.which], RelTol: q.tolerance, MaxIter: q.maxIter}
	if r.b != nil {
		opts.Mass = r.b
	}
	if show := r.progress.solving(q.tolerance, 0, 1); show != nil {
		opts.Callback = func(at eigen.Progress) error {
			return show(solve.Progress{Iteration: at.Iteration, Residual: at.Residual})
		}
	}
	var result eigen.Result
	if q.which == nearest {
		r.report.Sigma = &q.sigma
		result, err = eigen.ShiftInvert(ctx, r.x, r.a, q.sigma, opts)
	} else {
		result, err = eigen.Auto(ctx, r.x, r.a, opts)
	}
	r.report.take(result)
	return err
}

// reword counts rows from 1, as files do.
func (r *eigsRun[T]) reword(err error) error {
	if pivot := new(basalt.PivotError); errors.As(err, &pivot) && errors.Is(err, basalt.ErrIndefinite) {
		return fmt.Errorf("the mass matrix in %s is not positive definite: %s in row %d", r.report.Mass, pivot.Cause, pivot.Index+1)
	}
	return err
}

// finish writes the vectors and the report. outcome is nil, or why they have not converged.
func (r *eigsRun[T]) finish(outcome error) error {
	q := r.request
	var errWrite error
	if q.output.path != "" && (outcome == nil || q.writeUnconverged) {
		if errWrite = write(&q.output, r.stdout, r.x, matio.WriteDense, matio.WriteDenseFile); errWrite == nil {
			r.report.Output = q.output.path
		}
	}
	if err := cmp.Or(errWrite, printReport(q.summaryStream(r.console), r.report, q.asJSON)); err != nil || outcome == nil {
		return err
	}
	return reworded{outcome, r.report.diagnosis(q)}
}
