package eigen

import (
	"context"
	"errors"
	"time"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/factor"
	"github.com/basalt-go/basalt/internal/fault"
)

// pencil factors sign·(A − σ·B) for any shift σ.
type pencil[T basalt.Float] struct {
	ctx      context.Context
	course   *course
	a, b     *basalt.CSR[T]
	sign     float64
	identity *basalt.CSR[T] // once it stands for a b that is nil
	cholesky *factor.Analysis[T]
	ldl      *factor.SparseOptions
}

// unrefined suits factors that only steer an iteration.
var unrefined = &factor.SparseOptions{Refinements: -1}

// pencil returns nil unless A and B are sparse.
func (s *search[T]) pencil(sign float64, ldl *factor.SparseOptions) *pencil[T] {
	if s.sparseA == nil || s.sparseB == nil && s.Mass != nil {
		return nil
	}
	return &pencil[T]{ctx: s.ctx, course: &s.course, a: s.sparseA, b: s.sparseB, sign: sign, ldl: ldl}
}

func (p *pencil[T]) free() {
	if p != nil {
		p.identity.Free()
	}
}

func (p *pencil[T]) shifted(shift float64) (_ *basalt.CSR[T], err error) {
	if p.b == nil {
		n, _ := p.a.Dims()
		entries := basalt.NewCOO[T](n, n)
		for i := range n {
			entries.Add(i, i, 1)
		}
		if p.identity, err = basalt.NewCSR(p.a.Device(), entries); err != nil {
			return nil, err
		}
		p.b = p.identity
	}
	return blas.SparseAdd[T](T(p.sign), p.a, T(-p.sign*shift), p.b)
}

// analysis returns that of the Cholesky factorization, which serves every shift.
func (p *pencil[T]) analysis() (*factor.Analysis[T], error) {
	if p.cholesky != nil {
		return p.cholesky, nil
	}
	defer p.course.addSetup(time.Now())
	c, err := p.shifted(0)
	if err == nil {
		defer c.Free()
		p.cholesky, err = factor.Analyze(p.ctx, c, factor.MethodCholesky, unrefined)
	}
	return p.cholesky, err
}

// factor returns the factors for a shift, and how many eigenvalues they show to lie before it.
// The factors are nil if the shift is an eigenvalue, or if more than most lie before it.
func (p *pencil[T]) factor(shift float64, most int) (f *factor.Sparse[T], before int, err error) {
	if most == 0 {
		if _, err = p.analysis(); err != nil {
			return nil, 0, err
		}
	}
	defer p.course.addSetup(time.Now())
	c, err := p.shifted(shift)
	if err != nil {
		return nil, 0, err
	}
	defer c.Free()
	if most > 0 {
		f, err = factor.NewSparseLDL(p.ctx, c, p.ldl)
	} else {
		f, err = p.cholesky.Factor(p.ctx, c)
	}
	if errors.As(err, new(*basalt.PivotError)) {
		return nil, 0, nil
	} else if err != nil {
		return nil, 0, err
	}
	inertia, err := f.Inertia()
	if err != nil || inertia.Negative > most {
		f.Free()
		f = nil
	}
	return f, inertia.Negative, err
}

// checkMass refuses a sparse mass matrix that has no Cholesky factors.
func (s *search[T]) checkMass() {
	if b := s.summaryB; s.sparseB == nil || b.LowerBandwidth == 0 {
		return
	}
	defer s.addSetup(time.Now())
	f, err := factor.NewSparseCholesky(s.ctx, s.sparseB, unrefined)
	f.Free()
	s.noteSetUp(blameMass(err))
}

// blameMass takes a pivot that has failed to be one of the mass matrix.
func blameMass(err error) error {
	if pivot := new(basalt.PivotError); errors.As(err, &pivot) {
		return fault.In("the mass matrix", fault.Indefinite(pivot.Index, pivot.Cause))
	}
	return err
}
