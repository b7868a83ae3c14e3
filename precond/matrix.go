package precond

import (
	"errors"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/chain"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/incomplete"
	"github.com/basalt-go/basalt/internal/sparse"
)

// squareOnHost returns the entries of a, unless it is not square and finite. A Dense has all.
func squareOnHost[T basalt.Float](c *driver.Call, a basalt.Operator[T]) (m sparse.CSR[T]) {
	const name = "the matrix"
	var fetch func() sparse.CSR[T]
	switch a := a.(type) {
	case *basalt.CSR[T]:
		rows := driver.ReadRows(c, name, (*driver.CSR[T])(a))
		fetch = func() sparse.CSR[T] { return driver.RowsOnHost(c, rows) }
	case *basalt.CSC[T]:
		rows := driver.ReadRows(c, name, (*driver.CSR[T])(a))
		fetch = func() sparse.CSR[T] { return transposed(c, driver.RowsOnHost(c, rows)) }
	case *basalt.Dense[T]:
		block := driver.ReadDense(c, name, (*driver.Dense[T])(a))
		fetch = func() sparse.CSR[T] { return everyEntry(c, block) }
	case nil:
		c.Refuse(basalt.ErrInvalid, "the matrix is nil")
		return m
	default:
		c.Note(notStored(a))
		return m
	}
	if rows, cols := a.Dims(); rows != cols {
		c.Refuse(basalt.ErrShape, "matrix is %d×%d, not square", rows, cols)
	}
	if !c.Ready() {
		return m
	}
	m = fetch()
	c.Span().Add(driver.Work{Sizes: [3]int{m.Rows, m.Cols, len(m.Values)}})
	c.Note(sparse.CheckFinite(&m))
	return m
}

func notStored(a any) error {
	return fault.New(errors.ErrUnsupported, "it needs the entries of the matrix, and %T has none", a)
}

// byRows returns a stored matrix as a CSR, which lasts until release. A Dense loses its zeros.
func byRows[T basalt.Float](a basalt.Operator[T]) (rows *basalt.CSR[T], release func(), err error) {
	switch a := a.(type) {
	case nil:
		return nil, nil, fault.New(basalt.ErrInvalid, "the matrix is nil")
	case *basalt.CSR[T]:
		return a, func() {}, nil
	case *basalt.CSC[T]:
		rows, err = a.ToCSR()
	case *basalt.Dense[T]:
		rows, err = a.ToCSR()
	default:
		err = notStored(a)
	}
	return rows, rows.Free, err
}

func transposed[T basalt.Float](c *driver.Call, m sparse.CSR[T]) (t sparse.CSR[T]) {
	if c.Err() == nil {
		var err error
		t, err = chain.Transpose(m)
		c.Note(err)
	}
	return t
}

func everyEntry[T basalt.Float](c *driver.Call, a driver.Block[T]) sparse.CSR[T] {
	m, err := sparse.NewCSR[T](a.Rows, a.Cols, a.Rows*a.Cols)
	c.Note(err)
	data := driver.OnHost(c, a.Hull())
	rowStride, colStride := a.Strides()
	for i := 0; i < a.Rows && c.Err() == nil; i++ {
		m.Start[i+1] = m.Start[i] + int32(a.Cols)
		column, values := m.Row(i)
		for j := range column {
			column[j], values[j] = int32(j), data[i*rowStride+j*colStride]
		}
	}
	return m
}

// requireSymmetry refuses a matrix that is not symmetric to rounding. It reports whether the
// matrix is so exactly, and in its pattern too.
func requireSymmetry[T basalt.Float](m sparse.CSR[T]) (exactly bool, err error) {
	if incomplete.Symmetric(m) {
		return true, nil
	}
	s, err := sparse.SummarizeSymmetry(&m)
	if err == nil && !s.NearlySymmetric {
		err = fault.New(basalt.ErrInvalid, "the matrix must be symmetric, with both triangles stored, and has an asymmetry of %.2g", s.Asymmetry)
	}
	return false, err
}
