package frontal

import (
	"context"
	"errors"
	"math"

	"github.com/basalt-go/basalt/internal/direct/matching"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// weakDiagonal is the size, relative to its row, below which a diagonal entry is a doubtful pivot.
const weakDiagonal = 1.0 / 16

func abs[T elem.Float](v T) float64 { return math.Abs(float64(v)) }

func diagonalOf[T elem.Float](a sparse.CSR[T]) []T {
	pattern, diagonal := a.Pattern(), make([]T, a.Rows)
	for i := range diagonal {
		if at := pattern.Find(i, i); at >= 0 {
			diagonal[i] = a.Values[at]
		}
	}
	return diagonal
}

// diagonalScale returns the powers of two that bring the magnitudes of a diagonal into [½, 2).
func diagonalScale[T elem.Float](diagonal []T) []T {
	scale := make([]T, len(diagonal))
	for i, v := range diagonal {
		_, exponent := math.Frexp(float64(v))
		scale[i] = T(math.Ldexp(1, -(exponent >> 1)))
	}
	return scale
}

// indefiniteScale scales by the diagonal if that leaves none of it weak. Otherwise it scales
// by a matching, after Duff and Pralet (2005), and also returns each row's column in that.
func indefiniteScale[T elem.Float](ctx context.Context, a sparse.CSR[T]) (scale []T, matched []int32, err error) {
	if err := hostmem.Check(a.Rows, 24); err != nil {
		return nil, nil, err
	}
	diagonal := diagonalOf(a)
	if scale = diagonalScale(diagonal); isStrong(a, diagonal, scale) {
		return scale, nil, nil
	}
	m, err := matching.Find(ctx, a)
	if pivot, ok := errors.AsType[*fault.PivotError](err); ok {
		pivot.Column = false
	}
	if err != nil {
		return nil, nil, err
	}
	for i := range scale {
		scale[i] = T(math.Ldexp(1, (math.Ilogb(float64(m.RowScale[i]))+math.Ilogb(float64(m.ColScale[i])))>>1))
	}
	return scale, m.Column, nil
}

func isStrong[T elem.Float](a sparse.CSR[T], diagonal, scale []T) bool {
	for i, d := range diagonal {
		if d == 0 {
			return false
		}
		columns, values := a.Row(i)
		for k, j := range columns {
			if abs(values[k]*scale[i]*scale[j]) > 1/weakDiagonal {
				return false
			}
		}
	}
	return true
}
