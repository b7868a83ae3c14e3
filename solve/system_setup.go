package solve

import (
	"context"
	"errors"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/factor"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/plan"
	"github.com/basalt-go/basalt/precond"
)

// inverse is a preconditioner or a factorization that a solver makes for itself.
type inverse[T basalt.Float] interface {
	basalt.Operator[T]
	Free()
}

// made keeps a nil pointer out of an interface.
func made[T basalt.Float](m inverse[T], err error) (inverse[T], error) {
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (u *subject[T]) Analyze(rung *plan.Rung) error {
	an, err := factor.Analyze(u.studied.In(u.ctx), u.csr, factor.Method(rung.Method), &factor.SparseOptions{Refinements: -1})
	if err != nil {
		return err
	}
	if u.analyses == nil {
		u.analyses = map[string]*factor.Analysis[T]{}
	}
	u.analyses[rung.Method] = an
	rung.Analysed(an.Cost().Entries, an.Cost().Flops, an.Cost().Bytes)
	return nil
}

func (u *subject[T]) SetUp(q *plan.Request, rung *plan.Rung, refresh bool) (defect plan.Defect, err error) {
	type updater interface {
		Update(context.Context, basalt.Operator[T]) error
	}
	// A refresh that fails, as on another pattern, leaves it to a new set-up to succeed or say why not.
	if m, ok := u.inverse.(updater); ok && refresh && m.Update(u.ctx, u.a) == nil {
		return defect, nil
	}
	switch u.dropInverse(); {
	case !plan.IsDirect(rung.Method):
		u.inverse, err = u.preconditioner(rung.Name, q.Block)
	case u.csr != nil:
		u.studied.Lenient, u.studied.Passed = rung.Lenient, nil
		u.inverse, err = u.sparseFactors(rung)
		defect.Pivot = u.studied.Passed
	default:
		u.inverse, err = u.denseFactors(rung.Method, q.Method == plan.Auto && q.Rows == q.Cols)
	}
	if ranked, ok := u.inverse.(interface{ Rank() int }); ok {
		defect.Rank, defect.ShortRank = ranked.Rank(), ranked.Rank() < q.Cols
	}
	return defect, err
}

func (u *subject[T]) sparseFactors(rung *plan.Rung) (inverse[T], error) {
	f, err := u.analyses[rung.Method].Factor(u.studied.In(u.ctx), u.csr)
	if errors.Is(err, basalt.ErrShape) { // Update has brought another pattern
		if err = u.Analyze(rung); err == nil {
			f, err = u.analyses[rung.Method].Factor(u.studied.In(u.ctx), u.csr)
		}
	}
	return made(f, err)
}

// denseFactors gives QR its pivoting where the rank is suspected to be short, or proves so.
func (u *subject[T]) denseFactors(method string, suspect bool) (inverse[T], error) {
	a, ok := u.a.(*basalt.Dense[T])
	switch {
	case !ok:
		return nil, needsEntries(method, u.a)
	case method == plan.Cholesky:
		return made(factor.NewCholesky(a, nil))
	case method == plan.LDL:
		return made(factor.NewLDL(a, nil))
	case method == plan.LU:
		return made(factor.NewLU(a, nil))
	}
	f, err := factor.NewQR(a, &factor.DenseOptions{Pivot: suspect})
	if !suspect && errors.Is(err, basalt.ErrSingular) {
		f, err = factor.NewQR(a, &factor.DenseOptions{Pivot: true})
	}
	return made(f, err)
}

// preconditioner returns nil where the rung has none of its own.
func (u *subject[T]) preconditioner(n plan.Name, block int) (inverse[T], error) {
	switch {
	case !plan.TakesPrecond(n.Method):
		return splitting(n.Method, u.a, u.opts.Omega)
	case n.Precond == plan.None, n.Precond == plan.Given:
		return nil, nil
	case n.Method == plan.LSMR && n.Precond != plan.Jacobi:
		return nil, fault.New(basalt.ErrInvalid, "least squares takes no preconditioner but jacobi")
	case n.Precond == plan.Jacobi && n.Method != plan.MINRES && n.Method != plan.LSMR:
		return made(precond.Jacobi(u.a))
	case n.Precond == plan.Chebyshev:
		return made(precond.Chebyshev(u.a, nil))
	}
	a, err := u.entries(n.Precond)
	switch {
	case err != nil:
		return nil, err
	case n.Method == plan.LSMR:
		return made(precond.NormalJacobi(a, u.opts.Damp))
	case n.Precond == plan.Jacobi:
		return made(precond.AbsJacobi(a))
	case n.Precond == plan.SSOR:
		return made(precond.SSOR(a, nil))
	case n.Precond == plan.ILU0:
		return made(precond.ILU0(a, nil))
	case n.Precond == plan.ILUT:
		return made(precond.ILUT(u.ctx, a, nil))
	case n.Precond == plan.IC0:
		return made(precond.IC0(a, nil))
	}
	return made(precond.AMG(u.ctx, a, &precond.AMGOptions[T]{BlockSize: block}))
}

// entries returns the matrix as a CSR, for a user with that name.
func (u *subject[T]) entries(user string) (_ *basalt.CSR[T], err error) {
	dense, ok := u.a.(*basalt.Dense[T])
	switch {
	case u.csr != nil:
		return u.csr, nil
	case !ok:
		return nil, needsEntries(user, u.a)
	case u.converted == nil:
		u.converted, err = dense.ToCSR()
	}
	return u.converted, err
}

func needsEntries(user string, a any) error {
	return fault.New(errors.ErrUnsupported, "%s needs the entries of the matrix, and %T has none", user, a)
}
