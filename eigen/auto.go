package eigen

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/lobpcg"
	"github.com/basalt-go/basalt/precond"
)

const (
	// roundSteps is the iterations after which progress is judged.
	roundSteps = 25
	// flopsPerStep is the operations of a factorization that take as long as an iteration
	// spends on one vector and one entry of the matrix.
	flopsPerStep = 60
	// usualSteps is what multigrid takes. Up to quickAnalysis entries, the analysis that
	// may show a factorization to be quicker is itself quick.
	usualSteps, quickAnalysis = 40, 1 << 21
)

// Auto is [LOBPCG] for those who do not want to choose: it picks methods by the properties of A,
// which may be indefinite or singular, and moves on when one stalls. [Result.Choice] names them.
//
// A small problem is solved as a dense one. A sparse one is factored, at a shift beside the wanted
// eigenvalues, where that is predicted to be quicker than the iterations that remain. Otherwise the
// preconditioner is the given one, multigrid, the diagonal or none. Set-up is done on the host.
func Auto[T basalt.Float](ctx context.Context, x *basalt.Dense[T], a basalt.Operator[T], opts *Options[T]) (Result, error) {
	return find(ctx, "eigen.Auto", x, a, opts, func(s *search[T]) {
		sign := 1.0
		if s.Which == Largest {
			sign = -1
		}
		e := &extreme[T]{search: s, pencil: s.pencil(sign, unrefined), sign: sign}
		defer e.pencil.free()
		e.run()
	})
}

// extreme is the automatic search at one end of the spectrum.
type extreme[T basalt.Float] struct {
	*search[T]
	pencil *pencil[T] // nil where there is nothing to factor
	sign   float64    // makes the wanted eigenvalues the smallest
	// unfactorable says that factors did not fit, or did not help.
	unfactorable bool
	triedDense   bool
}

func (s *extreme[T]) run() {
	if s.begin(s.guard, false); s.isSmall() && s.solveDense() {
		return
	}
	if s.Precond == nil && s.looksSemidefinite() && s.summaryA.NNZ <= quickAnalysis && s.tryFactors(usualSteps) {
		return
	}
	choices := s.preconditioners()
	for i, choice := range choices {
		if s.over() || choice() && s.persevere(i == len(choices)-1) {
			return
		}
	}
}

func (s *extreme[T]) looksSemidefinite() bool {
	return s.Which == Smallest && s.summaryA.NegativeDiagonal == 0
}

// preconditioners returns functions that each switch to one, or report that it does not suit. The last suits.
func (s *extreme[T]) preconditioners() []func() bool {
	plain := func() bool { s.useGiven(); return true }
	jacobi := func(of basalt.Operator[T]) func() bool {
		return func() bool {
			defer s.addSetup(time.Now())
			m, err := precond.Jacobi(of)
			return s.adopt(byJacobi, m, err) || plain()
		}
	}
	multigrid := func() bool {
		defer s.addSetup(time.Now())
		m, err := precond.AMG(s.ctx, s.sparseA, nil)
		return s.adopt(byMultigrid, m, err)
	}
	switch {
	case s.Precond != nil:
	case s.looksSemidefinite() && s.sparseA != nil:
		return []func() bool{multigrid, jacobi(s.a)}
	case s.Which == Smallest && hasPositiveDiagonal(s.a):
		return []func() bool{jacobi(s.a)}
	case s.Mass != nil:
		return []func() bool{jacobi(s.Mass)}
	}
	return []func() bool{plain}
}

// adopt switches to a new preconditioner, unless err says that it could not be made.
func (s *extreme[T]) adopt(w way, m interface {
	basalt.Operator[T]
	Free()
}, err error) bool {
	if err == nil {
		s.use(w, m)
		s.hold(m)
		return true
	}
	for _, unsuitable := range []error{basalt.ErrSingular, basalt.ErrIndefinite, basalt.ErrInvalid, basalt.ErrOutOfMemory, basalt.ErrTooLarge, errors.ErrUnsupported} {
		if errors.Is(err, unsuitable) {
			return false
		}
	}
	s.noteSetUp(err)
	return false
}

// persevere iterates, and reports whether the search is over. It gives up when the iterations that
// are left will not do, unless there is nothing else to try.
func (s *extreme[T]) persevere(last bool) (over bool) {
	if s.iterate(0) {
		return true
	}
	for round := 1; ; round++ {
		before := s.solver.DigitsToGo()
		if s.iterate(roundSteps) {
			return true
		}
		// Early rounds often show no progress, so a forecast is trusted only as far as the past reaches.
		after, forecast := s.solver.DigitsToGo(), float64(4*round*roundSteps)
		stagnated := s.outcome == lobpcg.Stagnated
		if stagnated {
			forecast = math.Inf(1)
		} else if after < before {
			forecast = min(forecast, roundSteps*after/(before-after))
		}
		if s.tryFactors(forecast) || s.tryDense(forecast) {
			return true
		}
		if stagnated || !last && forecast >= float64(s.iterationsLeft()) {
			return false
		}
	}
}

// tryFactors turns to factors if they cost less than so many iterations, and reports whether the search is over.
func (s *extreme[T]) tryFactors(steps float64) (over bool) {
	if s.pencil == nil || s.unfactorable || s.over() || s.summaryA.NNZ > quickAnalysis && steps <= 5*usualSteps {
		return s.over()
	}
	analysis, err := s.pencil.analysis()
	if err == nil {
		cost := analysis.Cost()
		if cost.Flops > steps*flopsPerStep*float64((s.wanted+s.guard)*max(s.n, s.summaryA.NNZ)) {
			return false
		}
		if err = hostmem.Check(cost.Bytes, 2); err == nil {
			err = s.iterateWithFactors()
		}
	}
	if s.unfactorable = true; errors.Is(err, basalt.ErrOutOfMemory) || errors.Is(err, basalt.ErrTooLarge) {
		return s.over()
	}
	s.noteSetUp(err)
	return true
}

func hasPositiveDiagonal[T basalt.Float](a basalt.Operator[T]) bool {
	source, ok := a.(basalt.Diagonaler[T])
	if !ok {
		return false
	}
	row, err := firstNotPositive(source)
	return err == nil && row < 0
}
