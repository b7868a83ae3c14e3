package plan

import (
	"math"
	"slices"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/sparse"
)

const noEntry = "there is no nonzero entry"

// EmptyRows returns the rows without a nonzero entry.
func EmptyRows[T elem.Float](m sparse.CSR[T]) (rows []int) {
	for i := range m.Rows {
		if _, values := m.Row(i); !slices.ContainsFunc(values, func(v T) bool { return v != 0 }) {
			if len(rows) == cap(rows) {
				rows = slices.Grow(rows, min(3*len(rows), m.Rows-i)) // append would leave five times their size as garbage
			}
			rows = append(rows, i)
		}
	}
	return rows
}

func emptyColumn[T elem.Float](m sparse.CSR[T]) *fault.PivotError {
	used := make([]bool, m.Cols)
	for k, v := range m.Values {
		used[m.Column[k]] = used[m.Column[k]] || v != 0
	}
	if j := slices.Index(used, false); j >= 0 {
		return fault.Singular(j, noEntry).InColumn()
	}
	return nil
}

// Stranded is the part of b in the empty rows of a matrix, which no x can match.
type Stranded struct {
	Norm, Largest float64
	Row           int // of the largest
}

// Plus returns the union of two such parts.
func (s Stranded) Plus(other Stranded) Stranded {
	if s.Norm = math.Hypot(s.Norm, other.Norm); other.Largest > s.Largest {
		s.Largest, s.Row = other.Largest, other.Row
	}
	return s
}

// StrandedIn returns the part of b in the given rows. b starts at the row first.
func StrandedIn[T elem.Float](b []T, rows []int, first int) (s Stranded) {
	for _, i := range rows {
		size := math.Abs(float64(b[i]))
		s = s.Plus(Stranded{size, size, first + i})
	}
	return s
}
