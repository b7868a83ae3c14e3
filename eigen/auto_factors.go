package eigen

import (
	"cmp"
	"math"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/lobpcg"
)

// stepsPerShift is the iterations after which a better shift is looked for.
const stepsPerShift = 12

// iterateWithFactors preconditions with the inverse of sign·(A − σ·B). It keeps σ just before the
// first eigenvalue that has not converged, which the signs of the pivots confirm.
// Within this file, values and shifts are multiplied by sign, so that they ascend.
func (s *extreme[T]) iterateWithFactors() error {
	if s.checkMass(); s.over() {
		return nil
	}
	shift, err := s.firstShift()
	for purified := false; err == nil && !s.over() && !s.iterate(stepsPerShift); {
		stagnated, old := s.outcome == lobpcg.Stagnated, shift
		if shift, err = s.betterShift(shift); stagnated && shift == old {
			if purified || err != nil {
				break
			}
			s.solver.Purify() // rounding errors in huge rows may be all that is left of the residuals
			purified = true
		}
	}
	return err
}

// firstShift turns to factors for a shift before the whole spectrum.
func (s *extreme[T]) firstShift() (float64, error) {
	small := math.Sqrt(elem.Epsilon[T]()) * cmp.Or(s.solver.Scale(), 1)
	if s.looksSemidefinite() {
		for _, shift := range []float64{0, -small} {
			if taken, err := s.tryShift(shift, 0); taken || err != nil {
				return shift, err
			}
		}
	}
	if s.solver.Iterations() < stepsPerShift {
		if s.useGiven(); s.iterate(stepsPerShift) {
			return 0, nil
		}
	}
	values, residuals, _ := s.solver.Values()
	for distance := max(residuals[0], small, math.Abs(values[0])/1000); ; distance *= 8 {
		shift := s.sign*values[0] - distance
		if taken, err := s.tryShift(shift, 0); taken || err != nil {
			return shift, err
		}
	}
}

// betterShift moves the shift if that promises much, and returns where it then is.
func (s *extreme[T]) betterShift(shift float64) (float64, error) {
	values, residuals, converged := s.solver.Values()
	next, spread := s.sign*values[converged], math.Abs(values[len(values)-1]-values[converged])
	current := next - shift
	distance := max(spread/50, min(residuals[converged], current/64), 8*s.solver.Rounding(converged))
	// A shift that almost is an eigenvalue turns every direction toward that eigenvector.
	tooNear := current < distance*math.Sqrt(elem.Epsilon[T]())
	for tries := 0; tries < 3 && distance > 0 && (tooNear || distance < current/4); tries, distance = tries+1, 4*distance {
		if taken, err := s.tryShift(next-distance, converged); taken || err != nil {
			return next - distance, err
		}
	}
	return shift, nil
}

// tryShift turns to the factors for a shift, unless more than passed eigenvalues lie before it.
func (s *extreme[T]) tryShift(shift float64, passed int) (taken bool, err error) {
	f, _, err := s.pencil.factor(s.sign*shift, passed)
	if f == nil {
		return false, err
	}
	if passed > 0 {
		s.use(byLDL, f)
	} else {
		s.use(byCholesky, f)
	}
	s.hold(f)
	return true, nil
}
