package frontal

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

// pivotThreshold returns the threshold to use. Above ½ a root might find no pivot.
// The default is stricter in float32, which has fewer digits to lose to growth.
func pivotThreshold[T elem.Float](asked float64) float64 {
	switch {
	case asked > 0:
		return min(asked, 0.5)
	case elem.Size[T]() == 4:
		return 0.1
	}
	return 0.01
}

// SingularError is a matrix that is singular to rounding, with factors that still give one of
// the solutions of a system that has any.
type SingularError struct {
	Pivot   *fault.PivotError
	Factors any // a driver.Factors
}

func (e *SingularError) Error() string { return e.Pivot.Error() }
func (e *SingularError) Unwrap() error { return e.Pivot }

// ldl factors P·A·Pᵀ = L·D·Lᵀ.
func (s *symmetric[T]) ldl(ctx context.Context, threshold float64) (_ driver.Factors[T], err error) {
	if s.scale, _, err = indefiniteScale(ctx, s.a); err != nil {
		return nil, err
	}
	n, h := s.a.Rows, s.engine.host
	byLabel, pinned := newBlockDiagonal[T](n), make([]bool, n)
	err = s.engine.run(ctx, func(f *front[T]) error {
		s.addEntries(f)
		p := ldlPanel[T]{front: f, a: f.panel[lower], m: f.order(), d: byLabel, pinned: pinned, threshold: threshold}
		if zero := p.factor(); zero >= 0 {
			return fault.Singular(int(s.Order[f.labels[lower][zero]]), zeroPivot)
		}
		p.formSchur()
		return nil
	})
	if err != nil {
		return nil, err
	}
	l, err := s.engine.triangle(lower, true, s.scale)
	if err != nil {
		return nil, err
	}
	d := newBlockDiagonal[T](n)
	for k, row := range l.Order {
		d.diagonal[k], d.below[k] = byLabel.diagonal[s.Position[row]], byLabel.below[s.Position[row]]
	}
	inverse := byLabel
	logDet, negative, least := d.invert(inverse)
	factors := newFactors(h, l, l, inverse, s.facts(l, logDet, negative))
	if row := slices.Index(pinned, true); row >= 0 {
		err = fault.Singular(int(s.Order[row]), zeroPivot)
	} else if least <= suspectPivot[T](n) {
		err = checkRank(h, l, d, inverse)
	}
	if pivot, ok := errors.AsType[*fault.PivotError](err); ok {
		d.pinRounding(inverse)
		return nil, &SingularError{pivot, driver.Factors[T](factors)}
	} else if err != nil {
		return nil, err
	}
	return factors, nil
}

const zeroPivot = "a pivot is zero"

func newBlockDiagonal[T elem.Float](n int) *blockDiagonal[T] {
	return &blockDiagonal[T]{make([]T, n), make([]T, n)}
}

// pair is the symmetric matrix [a b; b c].
type pair struct{ a, b, c float64 }

// inverse also returns the determinant over b², which is in range where the determinant is not.
func (p pair) inverse() (inverse pair, det float64) {
	a, c := p.a/p.b, p.c/p.b
	det = a*c - 1
	t := 1 / det / p.b
	return pair{c * t, -t, a * t}, det
}

// invert sets inverse to D⁻¹. It returns log |det D|, the number of negative eigenvalues,
// and the least magnitude of an eigenvalue, to a factor of 2.
func (d *blockDiagonal[T]) invert(inverse *blockDiagonal[T]) (logDet float64, negative int, least float64) {
	clear(inverse.below)
	least = math.Inf(1)
	for k := 0; k < len(d.diagonal); k++ {
		a, b := d.diagonal[k], d.below[k]
		if b == 0 {
			inverse.diagonal[k], logDet, least = 1/a, logDet+math.Log(abs(a)), min(least, abs(a))
			if a < 0 {
				negative++
			}
			continue
		}
		p, det := pair{float64(a), float64(b), float64(d.diagonal[k+1])}.inverse()
		inverse.diagonal[k], inverse.below[k], inverse.diagonal[k+1] = T(p.a), T(p.b), T(p.c)
		logDet, least = logDet+math.Log(abs(det))+2*math.Log(abs(b)), min(least, 1/max(abs(p.a), abs(p.b), abs(p.c)))
		if det < 0 {
			negative++
		} else if a < 0 {
			negative += 2
		}
		k++
	}
	return logDet, negative, least
}

// pinRounding puts 1 in the inverse for each pivot of a singular matrix that is only rounding, as for
// one that is zero. To divide by it would turn the least noise in b into a huge null vector in x.
func (d *blockDiagonal[T]) pinRounding(inverse *blockDiagonal[T]) {
	rounding := min(4*float64(len(d.diagonal))*elem.Epsilon[T](), math.Sqrt(elem.Epsilon[T]()))
	for k := 0; k < len(d.diagonal); k++ {
		first := k
		if d.below[k] != 0 {
			k++
		}
		if max(abs(d.diagonal[first]), abs(d.below[first]), abs(d.diagonal[k])) <= rounding {
			inverse.diagonal[first], inverse.below[first], inverse.diagonal[k] = 1, 0, 1
		}
	}
}
