package dist

import (
	"cmp"
	"math"

	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/krylov"
	choice "github.com/basalt-go/basalt/internal/plan"
	"github.com/basalt-go/basalt/solve"
)

// mayBeInconsistent reports whether a solve has failed in a way that a null vector could explain.
// Where rows differ greatly in size, the light ones would pass for null.
func (u *subject[T]) mayBeInconsistent(outcome *choice.Outcome) bool {
	q, reason := u.search.Request(), outcome.Reason
	return (reason == krylov.Stagnation || reason == krylov.Breakdown || reason == krylov.Divergence) &&
		q.Unaided() && q.Symmetric && !q.Graded && u.opts.NullSpace == nil && outcome.Residual > math.Sqrt(elem.Epsilon[T]())
}

// proveInconsistent looks for the part of b in the null space of a symmetric matrix. If there
// is one, it makes x a least-squares solution, and returns the error that says so. It returns nil if it has
// proved nothing. Each of its two solves takes no more iterations than the failed one, or a hundred.
func (u *subject[T]) proveInconsistent(outcome *choice.Outcome) error {
	var z, image, y *Vector[T]
	for _, v := range []**Vector[T]{&z, &image, &y} {
		made, err := NewVector[T](u.x.Local().Device(), u.partition)
		if err != nil {
			return nil
		}
		defer made.Free()
		*v = made
	}
	o := solve.Options[T]{RelTol: math.SmallestNonzeroFloat64, MaxIter: max(100, outcome.Iterations), Workspace: u.opts.Workspace}
	if !u.findNullPart(z, image, y, outcome.ResidualNorm, &o) {
		return nil
	}
	null, err := z.Local().AsDense(u.partition.count(), 1)
	if u.Agree(cmp.Or(err, y.Local().Fill(0))) != nil {
		return nil
	}
	o.RelTol, o.AbsTol, o.NullSpace = u.opts.RelTol, u.opts.AbsTol, null
	result, verdict := job[T]{op: "dist.MINRES", method: krylov.MINRES[T]{}}.solve(u.ctx, y, u.a, u.b, &o)
	if result.Reason != krylov.Inconsistent {
		return nil
	}
	if err := u.Agree(u.x.Local().Copy(y.Local())); err != nil {
		outcome.Reason = krylov.Failed
		return err
	}
	outcome.Reason, outcome.Residual, outcome.ResidualNorm = result.Reason, result.Residual, result.ResidualNorm
	outcome.Name = choice.Name{Method: choice.MINRES, Precond: choice.None}
	return verdict
}

// findNullPart sets z to the residual r, which has the given norm, less its part in the range of A.
// That part is the y with A·y = A·r which MINRES finds from zero. It reports whether A takes z to
// zero, to rounding.
func (u *subject[T]) findNullPart(z, image, y *Vector[T], norm float64, o *solve.Options[T]) bool {
	rounding := 10 * elem.Epsilon[T]() * u.search.Request().Norm
	if u.a.Apply(z, u.x) != nil || u.Agree(blas.Axpy(z.Local(), -1, u.b.Local())) != nil || u.a.Apply(image, z) != nil {
		return false
	}
	o.AbsTol = rounding * norm
	if _, err := MINRES(u.ctx, y, u.a, image, o); err != nil || u.Agree(blas.Axpy(z.Local(), -1, y.Local())) != nil || u.a.Apply(image, z) != nil {
		return false
	}
	size, errSize := Nrm2(z)
	left, errLeft := Nrm2(image)
	return errSize == nil && errLeft == nil && size > 0 && left <= 10*rounding*size
}
