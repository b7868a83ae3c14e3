package solve

import (
	"cmp"
	"errors"
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/krylov"
	"github.com/basalt-go/basalt/internal/plan"
)

const (
	// imbalance is how far the residual of rows scaled to one size may exceed the tolerance.
	imbalance = 100
	// balancings limits the corrections for that.
	balancings = 3
)

// balance corrects an x that meets the tolerance only because a few heavy rows make up ‖b‖, as
// penalties for boundary values do. A correction that would break the stopping rule is dropped.
func (u *subject[T]) balance(search *plan.Search, outcome *plan.Outcome) (err error) {
	defer u.step("balance the residual").End()
	defer func() {
		if err != nil && outcome.Reason == krylov.Converged {
			outcome.Reason = krylov.Failed
		}
	}()
	for round := 0; ; round++ {
		residual, scaled, err := u.unroundedResidual()
		if err != nil || !(scaled > imbalance*u.opts.RelTol) {
			return err
		}
		outcome.Ground = "a few heavy rows make up most of b, and the others may be solved poorly"
		if round == balancings || u.opts.MaxIter > 0 && outcome.Iterations >= u.opts.MaxIter {
			return nil
		}
		if corrected, err := u.correct(search, outcome, residual, max(u.opts.RelTol/scaled, u.opts.RelTol)); !corrected || err != nil {
			return err
		}
		outcome.Ground = "x was corrected, since a few heavy rows hid the residual of the others"
	}
}

// unroundedResidual returns b − A·x without the elements that rounding explains, and its norm
// relative to b's once each row is divided by its largest entry.
func (u *subject[T]) unroundedResidual() (residual []T, scaled float64, err error) {
	x, errX := u.x.ToSlice()
	residual, errB := u.b.ToSlice()
	if err = cmp.Or(errX, errB); err != nil {
		return nil, 0, err
	}
	var bNorm float64
	for i, b := range residual {
		r, terms, largest := float64(b), math.Abs(float64(b)), math.SmallestNonzeroFloat64
		columns, values := u.studied.Host.Row(i)
		for k, j := range columns {
			term := float64(values[k]) * float64(x[j])
			r, terms, largest = r-term, terms+math.Abs(term), max(largest, math.Abs(float64(values[k])))
		}
		if math.Abs(r) <= 4*elem.Epsilon[T]()*terms {
			r = 0
		}
		residual[i], scaled, bNorm = T(r), math.Hypot(scaled, r/largest), math.Hypot(bNorm, float64(b)/largest)
	}
	return residual, scaled / bNorm, nil
}

// correct adds to x the solution for a residual, and reports whether it has.
func (u *subject[T]) correct(search *plan.Search, outcome *plan.Outcome, residual []T, relTol float64) (bool, error) {
	r, errR := basalt.VectorOf(u.x.Device(), residual)
	defer r.Free()
	d, errD := basalt.NewVector[T](u.x.Device(), u.x.Len())
	defer d.Free()
	if err := cmp.Or(errR, errD); err != nil {
		return false, err
	}
	part, before := *u, outcome.Iterations
	if part.x, part.b, part.opts.RelTol = d, r, relTol; part.opts.MaxIter > 0 {
		part.opts.MaxIter -= before
	}
	goal := part.goal()
	if listen := goal.Callback; listen != nil {
		goal.Callback = func(iteration int, residual float64) error { return listen(before+iteration, residual) }
	}
	goal.Correction = true
	inner, err := search.Solve(u.ctx, &part, goal)
	outcome.Count(inner.Result)
	outcome.Setup += inner.Setup
	if inner.Reason == krylov.Stopped || err != nil && !errors.Is(err, basalt.ErrNotConverged) {
		outcome.Reason = inner.Reason
		return false, fault.In("correcting the light rows", err)
	}
	if err = blas.Axpy(d, 1, u.x); err != nil || inner.Reason != krylov.Converged {
		return false, err
	}
	part.b = u.b
	measured, err := part.Iterate(&plan.Run{Measuring: true})
	if err != nil || !(measured.Residual <= u.opts.RelTol) {
		return false, err
	}
	outcome.Residual, outcome.ResidualNorm, outcome.Name, outcome.Findings = measured.Residual, measured.ResidualNorm, inner.Name, inner.Findings
	return true, blas.Copy(u.x, d)
}
