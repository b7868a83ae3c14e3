package precond

import (
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// AbsJacobi is [Jacobi] for MINRES, which needs a positive preconditioner: it inverts the
// magnitudes of the diagonal. Where that has a zero, as in the constraint rows of a saddle-point
// matrix, it takes the diagonal of an approximate Schur complement. It works on the host.
func AbsJacobi[T basalt.Float](a basalt.Matrix[T]) (*Diagonal[T], error) {
	return scaling[T]("precond.AbsJacobi", a, true, func(m sparse.CSR[T], sizes []float64) {
		pattern := m.Pattern()
		diagonal := func(i int) float64 {
			if k := pattern.Find(i, i); k >= 0 {
				return math.Abs(float64(m.Values[k]))
			}
			return 0
		}
		for i := range sizes {
			if sizes[i] = diagonal(i); sizes[i] != 0 {
				continue
			}
			columns, values := m.Row(i)
			for k, j := range columns {
				v := math.Abs(float64(values[k]))
				if pivot := diagonal(int(j)); pivot != 0 {
					v *= v / pivot
				}
				sizes[i] += v
			}
		}
	})
}

// NormalJacobi is [Jacobi] for LSMR: the inverse of the diagonal of AᵀA + damp², up to a
// factor. It amounts to scaling the columns of A to equal norms. It works on the host.
func NormalJacobi[T basalt.Float](a basalt.Matrix[T], damp float64) (*Diagonal[T], error) {
	return scaling[T]("precond.NormalJacobi", a, false, func(m sparse.CSR[T], sizes []float64) {
		largest := math.Abs(damp)
		for _, v := range m.Values {
			largest = max(largest, math.Abs(float64(v)))
		}
		scale := elem.Normalizer[float64](largest)
		for j := range sizes {
			sizes[j] = (damp * scale) * (damp * scale)
		}
		for k, v := range m.Values {
			sizes[m.Column[k]] += (float64(v) * scale) * (float64(v) * scale)
		}
	})
}

// scaling inverts a size for each column. An empty one gets the largest of the others.
func scaling[T basalt.Float](op string, matrix basalt.Operator[T], square bool, measure func(m sparse.CSR[T], sizes []float64)) (*Diagonal[T], error) {
	a, release, err := byRows(matrix)
	if err != nil {
		return nil, fault.In(op, err)
	}
	defer release()
	c := &driver.Call{Op: op, Kind: driver.SpanSolver}
	if rows, cols := a.Dims(); square && rows != cols {
		c.Refuse(basalt.ErrShape, "matrix is %d×%d, not square", rows, cols)
	}
	m := driver.RowsOnHost(c, driver.ReadRows(c, "the matrix", (*driver.CSR[T])(a)))
	if c.Note(hostmem.Check(m.Cols, 16)); !c.Ready() {
		return nil, c.End()
	}
	sizes, inverses, largest := make([]float64, m.Cols), make([]T, m.Cols), 0.0
	measure(m, sizes)
	for _, size := range sizes {
		largest = max(largest, size)
	}
	if !(largest <= math.MaxFloat64) {
		c.Refuse(basalt.ErrInvalid, "the matrix holds NaN or Inf, or its entries span too wide a range")
	}
	for j, size := range sizes {
		if size == 0 {
			size = largest
		}
		inverses[j] = T(min(1/size, math.Sqrt(elem.Largest[T]())/min(largest, 1), elem.Largest[T]()))
	}
	device := c.Device()
	if err := c.End(); err != nil {
		return nil, err
	}
	entries, err := driver.VectorOf(c.Op, device, inverses)
	if err != nil {
		return nil, err
	}
	again := func(op string, a *driver.CSR[T]) (*driver.Diagonal[T], error) {
		m, err := scaling[T](op, (*basalt.CSR[T])(a), square, measure)
		return (*driver.Diagonal[T])(m), err
	}
	return (*Diagonal[T])(driver.NewDiagonal(entries, again)), nil
}
