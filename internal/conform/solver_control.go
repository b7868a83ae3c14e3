package conform

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/solve"
)

// pollEvery is the most iterations that a device may run before the host looks.
const pollEvery = 16

var errEnough = errors.New("enough")

// solverControlCases cover how a solve is watched and ended.
func solverControlCases[T basalt.Float](cases *caseList[T]) {
	addForSolvers(cases, "max-iter", func(t *trial, s solver[T]) {
		p := s.gridSystem(t, 20)
		for _, limit := range []int{1, 2, 15, 16, 17, 30, 33} {
			t.ok(p.x.Vector.Fill(0))
			result, err := p.run(context.Background(), s, p.a, solve.Options[T]{MaxIter: limit, RelTol: 1e-30})
			t.refused(err, basalt.ErrNotConverged)
			t.expect(result.Iterations == limit && result.Reason == solve.IterationLimit,
				"MaxIter %d: %q after %d iterations", limit, result.Reason, result.Iterations)
		}
	})
	addForSolvers(cases, "history", checkHistory[T])
	addForSolvers(cases, "stopped", checkStopping[T])
	addForSolvers(cases, "failing-operator", func(t *trial, s solver[T]) {
		p, calls := s.gridSystem(t, 20), 0
		failing := operatorFunc[T]{p.x.Vector.Len(), func(dst, x *basalt.Vector[T]) error {
			if calls++; calls == 7 {
				return errEnough
			}
			return p.a.Apply(dst, x)
		}}
		result, err := s.solve(context.Background(), p.x.Vector, failing, p.b.Vector, nil)
		t.refused(err, errEnough)
		t.expect(result.Reason == solve.Failed && calls == 7, "%q after %d products", result.Reason, calls)
		p.converge(s, p.a, solve.Options[T]{})
	})
	// Outside code also runs between the last iteration and the host's next look.
	addForSolvers(cases, "operators-get-finite-vectors", func(t *trial, s solver[T]) {
		p := s.gridSystem(t, 8)
		wary := func(o basalt.Operator[T]) basalt.Operator[T] {
			return operatorFunc[T]{p.x.Vector.Len(), func(dst, x *basalt.Vector[T]) error {
				largest, err := blas.NrmInf(x)
				t.expect(largest <= math.MaxFloat64, "an operator was given %v", largest)
				return errors.Join(err, o.Apply(dst, x))
			}}
		}
		m := wary(jacobi(t, p.a))
		for _, tolerance := range []float64{0.9, 0.5, 0.1, 0.03, 0.01} {
			p.fromZero(s, p.a, solve.Options[T]{RelTol: tolerance, Precond: m})
			p.fromZero(s, wary(p.a), solve.Options[T]{RelTol: tolerance, Precond: m, Flexible: true})
		}
	})
	// A device that ran on to its next poll would leave another x than one that
	// is given no iteration to spare.
	addForSolvers(cases, "frozen-at-convergence", func(t *trial, s solver[T]) {
		p := s.gridSystem(t, 20)
		for _, tolerance := range []float64{1e-1, 1e-2, 1e-3, 1e-4} {
			t.step(fmt.Sprint("RelTol ", tolerance), func() {
				free := p.fromZero(s, p.a, solve.Options[T]{RelTol: tolerance, Restart: 12})
				x := p.x.read()
				p.fromZero(s, p.a, solve.Options[T]{RelTol: tolerance, Restart: 12, MaxIter: free.Iterations})
				sameBits(t, "x", x, p.x.read())
			})
		}
	})
	addForSolvers(cases, "few-waits", func(t *trial, s solver[T]) {
		const n, iterations = 3000, 320
		p := newSystem(t, secondDifference[T](n), reals[T](t, n)...)
		t.ok(p.a.Prepare())
		before := t.device.Stats()
		result, err := s.solve(context.Background(), p.x.Vector, p.a, p.b.Vector, &solve.Options[T]{MaxIter: iterations, Restart: 64})
		after := t.device.Stats()
		t.refused(err, basalt.ErrNotConverged)
		waits, bytes := after.Waits-before.Waits, after.UploadedBytes-before.UploadedBytes
		t.expect(result.Iterations == iterations && waits <= iterations/5, "%d waits in %d iterations", waits, result.Iterations)
		t.expect(bytes < 16*n, "%d bytes were uploaded", bytes)
	})
}

func checkHistory[T basalt.Float](t *trial, s solver[T]) {
	p, seen := s.gridSystem(t, 20), []float64{1}
	result := p.converge(s, p.a, solve.Options[T]{RelTol: 1e-4, History: true, Callback: func(at solve.Progress) error {
		t.expect(at.Iteration == len(seen), "call %d is for iteration %d", len(seen), at.Iteration)
		seen = append(seen, at.Residual)
		return nil
	}})
	t.expect(len(seen) == result.Iterations+1, "%d calls in %d iterations", len(seen)-1, result.Iterations)
	sameBits(t, "the history", result.History, seen)
	within(t, "the last estimate", seen[result.Iterations], result.Residual, 0.1)

	t.ok(p.x.Vector.Fill(0))
	cut, err := p.run(context.Background(), s, p.a, solve.Options[T]{MaxIter: 5})
	t.refused(err, basalt.ErrNotConverged)
	within(t, "the fifth estimate", seen[5], cut.Residual, 1e-3)
}

func checkStopping[T basalt.Float](t *trial, s solver[T]) {
	p := s.gridSystem(t, 20)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	stopped := func(cause error, least, most int, atThird func() error) {
		t.ok(p.x.Vector.Fill(0))
		result, err := p.run(ctx, s, p.a, solve.Options[T]{Callback: func(at solve.Progress) error {
			if at.Iteration == 3 {
				return atThird()
			}
			return nil
		}})
		t.refused(err, cause)
		t.refused(err, basalt.ErrNotConverged)
		t.expect(result.Reason == solve.Stopped && least <= result.Iterations && result.Iterations <= most,
			"%q after %d iterations", result.Reason, result.Iterations)
	}
	stopped(errEnough, 3, pollEvery, func() error { return errEnough })
	stopped(context.Canceled, 3, pollEvery, func() error { cancel(); return nil })
	stopped(context.Canceled, 0, 0, func() error { return nil })
}
