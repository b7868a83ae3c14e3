package driver

import (
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/sparse"
)

// CSR is a sparse matrix on a device. *basalt.CSR converts to and from it, and so
// does *basalt.CSC, which stands for its transpose.
type CSR[T elem.Element] struct {
	_       [0]T
	_       sparseMark
	pattern *pattern
	values  *Vector[T]
	forms   *forms[T]
	view    bool
}

// assemble returns a matrix that takes over the values and one use of the pattern.
// If err is set, it gives both up instead.
func assemble[T elem.Element](p *pattern, values *Vector[T], err error) (*CSR[T], error) {
	if err != nil {
		p.release()
		values.Free()
		return nil, err
	}
	values.buffer.watched = true
	return &CSR[T]{pattern: p, values: values, forms: new(forms[T])}, nil
}

// NewCSR puts m on a device, or returns an error under the name op.
func NewCSR[T elem.Element](op string, d *Device, m sparse.CSR[T]) (*CSR[T], error) {
	p, err := placePattern(op, d, m.Pattern(), !m.Borrowed)
	if err != nil {
		return nil, err
	}
	values, err := place(op, d, m.Values, !m.Borrowed)
	return assemble(p, values, err)
}

// Clone returns a copy on d with a pattern of its own, or an error under the name op.
func (a *CSR[T]) Clone(op string, d *Device) (*CSR[T], error) {
	values, err := Clone(op, d, a.Values())
	if err != nil {
		return nil, err
	}
	p, err := a.pattern.clone(op, d)
	return assemble(p, values, err)
}

// OnPattern returns a matrix that shares the pattern of a, with the values that
// fill writes, or an error under the name op.
func OnPattern[U, T elem.Element](op string, a *CSR[T], fill func(c *Call, dst Span[U], a Rows[T])) (*CSR[U], error) {
	c := Call{Op: op}
	rows := ReadRows(&c, "the matrix", a)
	if c.err != nil {
		return nil, c.End()
	}
	defer c.Abandon()
	return onPattern(op, c.device, a.pattern, func(c *Call, dst Span[U]) { fill(c, dst, rows) })
}

func onPattern[T elem.Element](op string, d *Device, p *pattern, fill func(c *Call, dst Span[T])) (*CSR[T], error) {
	if !p.users.retain() {
		return nil, fault.In(op, errMatrixFreed)
	}
	values, err := Make(op, d, p.column.Len(), fill)
	return assemble(p, values, err)
}

var errMatrixFreed = fault.New(fault.ErrFreed, "the matrix has been freed")

// place returns a vector with the contents of data, in data itself if that is given away.
func place[T elem.Element](op string, d *Device, data []T, given bool) (*Vector[T], error) {
	if given && d != nil && d.info.Host {
		v, err := Wrap(d, data, true)
		return v, fault.In(op, err)
	}
	return VectorOf(op, d, data)
}

// Dims returns the shape; 0×0 for nil.
func (a *CSR[T]) Dims() (rows, cols int) {
	if a == nil || a.pattern == nil {
		return 0, 0
	}
	return a.pattern.rows, a.pattern.cols
}

// Values returns a view of the stored values, or nil for a matrix that was never made.
func (a *CSR[T]) Values() *Vector[T] {
	if a == nil {
		return nil
	}
	return a.values.View(0, a.values.Len(), 1)
}

// View returns the same matrix, on which Free does nothing.
func (a *CSR[T]) View() *CSR[T] {
	if a == nil {
		return nil
	}
	return &CSR[T]{pattern: a.pattern, values: a.values, forms: a.forms, view: true}
}

// withColumns returns a matrix that takes over column, and has views of a's row pointers and values.
func (a *CSR[T]) withColumns(cols int, column *Vector[int32]) *CSR[T] {
	start := a.pattern.start
	p, _ := newPattern(a.pattern.rows, cols, start.View(0, start.Len(), 1), column, nil)
	return &CSR[T]{pattern: p, values: a.Values(), forms: new(forms[T])}
}

// Free frees the values and what is cached from them, and the pattern unless
// another matrix shares it.
func (a *CSR[T]) Free() {
	if a == nil || a.pattern == nil || a.view {
		return
	}
	a.values.Free()
	if a.forms.free() {
		a.pattern.release()
	}
}

// ReadRows returns the arrays of a matrix that is an input.
func ReadRows[T elem.Element](c *Call, name string, a *CSR[T]) Rows[T] {
	if a == nil || a.pattern == nil {
		c.refuseNil(name)
		return Rows[T]{}
	}
	p := a.pattern.read(c, name)
	return Rows[T]{p.Rows, p.Cols, p.Start, p.Column, Read(c, name, a.values)}
}

// WriteRows returns the arrays of a matrix whose values are a destination, and
// outdates what is cached from them.
func WriteRows[T elem.Element](c *Call, name string, a *CSR[T]) Rows[T] {
	if a != nil && a.values != nil {
		a.values.buffer.noteWrite()
	}
	return ReadRows(c, name, a)
}

// RowsOnHost returns the arrays for reading, in place on a host device.
func RowsOnHost[T elem.Element](c *Call, a Rows[T]) sparse.CSR[T] {
	return sparse.CSR[T]{
		Rows: a.Rows, Cols: a.Cols, Borrowed: c.err == nil && c.device.info.Host,
		Start: OnHost(c, a.Start), Column: OnHost(c, a.Column), Values: OnHost(c, a.Values),
	}
}

// Oriented is a CSR or its transpose.
type Oriented[T elem.Element] struct {
	Matrix     *CSR[T]
	Transposed bool
}

// T returns the transpose.
func (a Oriented[T]) T() Oriented[T] { return Oriented[T]{a.Matrix, !a.Transposed} }

// Dims returns the shape.
func (a Oriented[T]) Dims() (rows, cols int) {
	if rows, cols = a.Matrix.Dims(); a.Transposed {
		return cols, rows
	}
	return rows, cols
}

// readValues returns the stored values, which is all that checking an argument needs.
func (a Oriented[T]) readValues(c *Call, name string) Span[T] {
	if a.Matrix == nil {
		return Read[T](c, name, nil)
	}
	return Read(c, name, a.Matrix.values)
}

// explicit returns a in compressed rows, unless the call has failed.
func (a Oriented[T]) explicit(c *Call, name string) (*CSR[T], Rows[T]) {
	m := a.Matrix
	if c.err == nil && a.Transposed {
		m, c.err = m.cachedTranspose()
	}
	return m, ReadRows(c, name, m)
}

// ReadOriented returns the arrays of an input, which for a transpose are made and cached.
func ReadOriented[T elem.Element](c *Call, name string, a Oriented[T]) Rows[T] {
	_, rows := a.explicit(c, name)
	return rows
}

func algebra[T elem.Float](c *Call) SparseAlgebra[T] { return KernelsOf[T](c.device).Algebra }

//go:noinline
func indexer(c *Call) Indexer { return algebra[float64](c) }
