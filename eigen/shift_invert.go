package eigen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/factor"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/lobpcg"
)

// ShiftInvert finds the k eigenvalues of A·x = λ·B·x that are nearest to sigma, which may lie
// anywhere, also on an eigenvalue. x, the stopping rule and the errors are those of [LOBPCG].
//
// It factors A − σ·B by [factor.NewSparseLDL] for a σ at or near sigma, and iterates with the inverse.
// Then it counts, by the inertia of up to two more factorizations, the eigenvalues that are
// clearly nearer than the farthest that it has found. Success means that none of them is missing.
//
// The mass matrix has to be sparse too. Which, Precond and Constraints cannot be set.
func ShiftInvert[T basalt.Float](ctx context.Context, x *basalt.Dense[T], a *basalt.CSR[T], sigma float64, opts *Options[T]) (Result, error) {
	return find(ctx, "eigen.ShiftInvert", x, a, opts, func(s *search[T]) {
		p := s.pencil(1, nil) // the inverse ranks the iterates, so its solves are refined
		defer p.free()
		switch {
		case !(math.Abs(sigma) <= elem.Largest[T]()):
			s.call.Refuse(basalt.ErrInvalid, "sigma is %g, which is not finite in %s", sigma, elem.Name[T]())
		case s.Which != Smallest || s.Precond != nil || s.Constraints != nil:
			s.call.Refuse(basalt.ErrInvalid, "Which, Precond and Constraints have no meaning here, and cannot be set")
		case p == nil:
			s.call.Refuse(errors.ErrUnsupported, "the mass matrix has to be a CSR or a CSC, not a %T", s.Mass)
		default:
			(&nearest[T]{s, p, sigma}).run()
		}
	})
}

// nearest is the search for the eigenvalues nearest a target.
type nearest[T basalt.Float] struct {
	*search[T]
	pencil *pencil[T]
	target float64
}

func (s *nearest[T]) run() {
	const attempts = 3
	s.checkMass()
	for attempt := 0; attempt < attempts && !s.failed(); attempt++ {
		s.doubt = ""
		s.begin(s.guard+attempt*(s.wanted+s.guard), true)
		if s.converge(); s.outcome != lobpcg.Converged {
			return
		}
		missed := s.missed()
		if missed <= 0 {
			return
		}
		s.doubt = fmt.Sprintf("the inertia shows %d nearer eigenvalues that were not found", missed)
		s.start = driver.Block[T]{} // it may be what misled the search
	}
}

// converge iterates, and moves the shift while the first steps show it to be badly placed.
func (s *nearest[T]) converge() {
	const mostMoves, trialSteps = 6, 3
	shift := s.target
	for move := 0; !s.over(); move++ {
		var f *factor.Sparse[T]
		var below int
		if f, shift, below = s.factorBeside(shift, -s.unit()*math.Sqrt(elem.Epsilon[T]())); f == nil {
			return
		}
		// Outside the spectrum the nearest eigenvalues are the extreme ones, which take fewer solves.
		inside := shift != s.target || below > 0 && below < s.n
		aim := lobpcg.Aim{Largest: below == s.n, Interior: inside, Target: s.target, Shift: shift}
		s.solver.Use(aim, f)
		s.hold(f)
		s.ways = []way{{"shift-invert", "ldl", fmt.Sprintf("shift-and-invert with LDLᵀ factors at %.6g", shift)}}
		if s.iterate(trialSteps) {
			return
		}
		better := s.betterShift(shift)
		if better == shift || move == mostMoves {
			if !s.iterate(s.MaxIter) {
				s.solver.Use(aim, f) // iterates that have stagnated may only need purifying again
				s.iterate(s.MaxIter)
			}
			return
		}
		shift = better
	}
}

// unit is a size against which shifts are near or far.
func (s *nearest[T]) unit() float64 { return cmp.Or(max(math.Abs(s.target), s.solver.Scale()), 1) }

// factorBeside factors at shift or, while that is an eigenvalue, at growing steps from it.
// The factors are nil if the search is over.
func (s *nearest[T]) factorBeside(shift, step float64) (f *factor.Sparse[T], moved float64, below int) {
	const tries = 8
	for range tries {
		f, below, err := s.pencil.factor(shift, s.n)
		if s.noteSetUp(err); f != nil || err != nil {
			return f, shift, below
		}
		shift, step = shift+step, 8*step
	}
	s.call.Refuse(basalt.ErrSingular, "A − σ·B is singular for every σ that was tried near %g", s.target)
	return nil, shift, 0
}

// betterShift returns shift itself if it will do. One that almost is an eigenvalue lets that
// one's rounding errors swamp the others, and one far from the target favours the wrong ones.
func (s *nearest[T]) betterShift(shift float64) float64 {
	values, _, _ := s.solver.Values()
	reach := math.Abs(values[len(values)-1] - s.target)
	clearance := func(shift float64) float64 {
		least := math.Inf(1)
		for _, v := range values {
			least = min(least, math.Abs(v-shift))
		}
		return least
	}
	offset := max(reach/100, 64*elem.Epsilon[T]()*math.Abs(s.target), s.solver.Rounding(0))
	if clearance(shift) >= offset/10 && math.Abs(shift-s.target) <= 10*offset {
		return shift
	}
	return slices.MaxFunc([]float64{s.target - offset, s.target + offset, s.target - 2*offset, s.target + 2*offset},
		func(a, b float64) int { return cmp.Compare(min(clearance(a), offset/2), min(clearance(b), offset/2)) })
}

// missed returns how many more eigenvalues than were found lie clearly nearer than the farthest found.
func (s *nearest[T]) missed() int {
	s.hold(nil)
	values, residuals, _ := s.solver.Values()
	var radius, margin float64
	for j, v := range values[:s.wanted] {
		radius, margin = max(radius, math.Abs(v-s.target)), max(margin, 4*residuals[j], 8*s.solver.Rounding(j))
	}
	if margin = max(margin, math.Cbrt(elem.Epsilon[T]())*radius); radius <= 2*margin {
		return 0
	}
	count := 0
	for _, side := range []int{1, -1} {
		f, _, below := s.factorBeside(s.target+float64(side)*(radius-margin), -float64(side)*margin)
		if f == nil {
			return 0
		}
		f.Free()
		count += side * below
	}
	for _, v := range values[:s.wanted] {
		if math.Abs(v-s.target) < radius-margin/2 {
			count--
		}
	}
	return count
}
