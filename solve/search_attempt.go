package solve

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/factor"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/plan"
	"github.com/basalt-go/basalt/precond"
)

// errUnsuited marks a choice of the search's own that refuses the matrix.
var errUnsuited = errors.New("does not suit it")

// attempt solves by one rung.
func (s *search[T]) attempt(rung *plan.Rung) error {
	defer s.step("try " + rung.String()).End()
	build, solve := s.preconditioner, s.iterate
	if plan.IsDirect(rung.Method) {
		build, solve = s.factorization, s.refine
	}
	var m inverse[T]
	err := s.timed(func() (err error) { m, err = build(rung); return err })
	if errors.Is(err, basalt.ErrInvalid) && s.request.Precond == plan.Auto && !s.named && (s.csr != nil || rung.Method == plan.Cholesky) {
		err = fmt.Errorf("%s %w: %w", rung, errUnsuited, err)
	}
	if err != nil {
		return err
	}
	if m != nil {
		defer m.Free()
	}
	return solve(rung, m)
}

func (s *search[T]) iterate(rung *plan.Rung, m inverse[T]) error {
	watch := plan.Watch{Rung: rung, Target: s.target() / s.findings.bNorm}
	limit, depth := max(s.opts.MaxIter, 10*s.x.Len()), s.request.Shape.Depth
	if s.request.Opaque {
		depth = float64(s.x.Len())
	}
	o := s.options(func(residual float64) error {
		if s.named {
			return nil
		}
		watch.See(residual)
		if direct := s.ladder.Direct(); direct != nil && s.needsAnalysis(direct) && watch.LosesTo(direct.Analysis) {
			s.analyzeAhead(direct)
		}
		if above := s.ladder.Above(rung); above != nil && watch.LosesTo(above.Cost()) {
			watch.Yield(above.Cost())
			return errOutrun
		}
		if rung.Method != plan.LSMR && watch.Hopeless(limit, depth) {
			return errHopeless
		}
		return nil
	})
	if m != nil {
		o.Precond = m
	}
	if s.chooses() {
		o.Restart, o.Flexible = cmp.Or(o.Restart, 2*defaultRestart), o.Flexible || rung.Precond == plan.Given
	}
	return s.record(iterative[T]()[rung.Method](s.ctx, s.x, s.a, s.b, o))
}

// polish is the most iterations of GMRES on factors that refinement alone could not use.
const polish = 30

func (s *search[T]) refine(rung *plan.Rung, m inverse[T]) error {
	if err := s.restore(s.guess); err != nil { // an iterate of a singular system may be huge
		return err
	}
	err := s.record(Refine(s.ctx, s.x, s.a, s.b, basalt.Operator[T](m), s.options(nil)))
	if s.result.Reason != Stagnation || s.x.Len() != s.b.Len() {
		return err
	}
	if ranked, ok := m.(interface{ Rank() int }); ok && ranked.Rank() < s.x.Len() && !s.atRoundingFloor() {
		// A short numerical rank alone may be no more than a large condition number.
		if s.findings.rank = new(ranked.Rank()); s.findings.pivot != nil || s.opts.NullSpace != nil || !s.chooses() {
			s.result.Reason = Inconsistent
		}
		return err
	}
	o := s.options(nil)
	if s.opts.MaxIter > 0 && o.MaxIter <= 0 {
		return err
	}
	o.Precond, o.Flexible, o.MaxIter = m, true, min(cmp.Or(o.MaxIter, polish), polish)
	if err = s.record(GMRES(s.ctx, s.x, s.a, s.b, o)); s.result.Reason == IterationLimit {
		s.result.Reason = Stagnation
	}
	return err
}

func (s *search[T]) needsAnalysis(rung *plan.Rung) bool {
	return s.csr != nil && plan.IsDirect(rung.Method) && s.analyses[rung] == nil
}

// analyze finds the true cost of a sparse factorization.
func (s *search[T]) analyze(rung *plan.Rung) error {
	return s.timed(func() error {
		an, err := factor.Analyze(s.ctx, s.csr, factor.Method(rung.Method), &factor.SparseOptions{Refinements: -1})
		if err == nil {
			s.analyses[rung] = an
			rung.Analysed(an.Cost().Entries, an.Cost().Flops, an.Cost().Bytes)
		}
		return err
	})
}

// analyzeAhead is analyze amid an iteration. A failure makes the rung the next one, where it recurs.
func (s *search[T]) analyzeAhead(rung *plan.Rung) {
	if rung.Analysis > 0 && s.analyze(rung) != nil {
		rung.Setup, rung.Analysis = 0, 0
	}
}

func (s *search[T]) factorization(rung *plan.Rung) (inverse[T], error) {
	if s.csr != nil {
		return made(s.analyses[rung].Factor(s.ctx, s.csr))
	}
	a, ok := s.a.(*basalt.Dense[T])
	if !ok {
		return nil, s.needsEntries(rung.Method)
	}
	switch rung.Method {
	case plan.Cholesky:
		return made(factor.NewCholesky(a, nil))
	case plan.LDL:
		return made(factor.NewLDL(a, nil))
	case plan.LU:
		return made(factor.NewLU(a, nil))
	case plan.QR:
		return made(factor.NewQR(a, nil))
	}
	return made(factor.NewSVD(a, nil))
}

// preconditioner returns nil where the rung has none of its own.
func (s *search[T]) preconditioner(rung *plan.Rung) (inverse[T], error) {
	switch plain := rung.Method != plan.MINRES && rung.Method != plan.LSMR; {
	case rung.Precond == plan.None, rung.Precond == plan.Given:
		return nil, nil
	case rung.Method == plan.LSMR && rung.Precond != plan.Jacobi:
		return nil, fault.New(basalt.ErrInvalid, "least squares takes no preconditioner but jacobi")
	case rung.Precond == plan.Jacobi && plain:
		return made(precond.Jacobi(s.a))
	case rung.Precond == plan.Chebyshev:
		return made(precond.Chebyshev(s.a, nil))
	}
	a := s.csr
	if dense, ok := s.a.(*basalt.Dense[T]); ok {
		var err error
		if a, err = dense.ToCSR(); err != nil {
			return nil, err
		}
		s.made = append(s.made, a.Free)
	}
	switch {
	case a == nil:
		return nil, s.needsEntries(rung.Precond)
	case rung.Method == plan.LSMR:
		return made(precond.NormalJacobi(a, s.opts.Damp))
	case rung.Precond == plan.Jacobi:
		return made(precond.AbsJacobi(a))
	case rung.Precond == plan.SSOR:
		return made(precond.SSOR(a, nil))
	case rung.Precond == plan.ILU0:
		return made(precond.ILU0(a, nil))
	case rung.Precond == plan.ILUT:
		return made(precond.ILUT(s.ctx, a, nil))
	case rung.Precond == plan.IC0:
		return made(precond.IC0(a, nil))
	}
	return made(precond.AMG(s.ctx, a, &precond.AMGOptions[T]{BlockSize: s.request.Block}))
}

func (s *search[T]) needsEntries(name string) error {
	return fault.New(errors.ErrUnsupported, "%s needs the entries of the matrix, and %T has none", name, s.a)
}

// made keeps a nil pointer out of an interface.
func made[T basalt.Float](m inverse[T], err error) (inverse[T], error) {
	if err != nil {
		return nil, err
	}
	return m, nil
}
