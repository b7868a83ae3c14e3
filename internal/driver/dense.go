package driver

import (
	"fmt"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

// Dense is a matrix in a buffer. *basalt.Dense converts to and from it. Its
// methods take nil as 0×0, and those that make views panic out of range.
type Dense[T elem.Element] struct {
	_      [0]T
	_      denseMark
	buffer *Buffer
	block  Block[T] // whose Ptr counts from the start of the buffer
	owner  bool
}

// AsDense returns a vector of stride 1 and rows·cols elements as a row-major
// matrix, which owns the buffer if v does.
func AsDense[T elem.Element](v *Vector[T], rows, cols int) *Dense[T] {
	return &Dense[T]{buffer: v.buffer, block: Block[T]{Ptr{}.Add(v.offset * elem.Size[T]()), rows, cols, max(1, cols), false}, owner: v.owner}
}

// WrapDense returns a row-major matrix that shares data, on a host device.
func WrapDense[T elem.Element](d *Device, rows, cols, stride int, data []T) (*Dense[T], error) {
	switch {
	case rows < 0 || cols < 0:
		return nil, fault.New(fault.ErrShape, "a matrix cannot be %d×%d", rows, cols)
	case stride < cols:
		return nil, fault.New(fault.ErrShape, "the stride %d is less than the %d columns", stride, cols)
	case rows > 0 && cols > 0 && (len(data) < cols || rows-1 > (len(data)-cols)/stride):
		return nil, fault.New(fault.ErrShape, "data has %d elements, too few for a %d×%d matrix with stride %d", len(data), rows, cols, stride)
	}
	v, err := Wrap(d, data, false)
	if err != nil {
		return nil, err
	}
	a := AsDense(v, rows, cols)
	if rows > 1 && cols > 0 {
		a.block.Pitch = stride
	}
	return a, nil
}

func (a *Dense[T]) orEmpty() *Dense[T] {
	if a == nil {
		return new(Dense[T])
	}
	return a
}

// Dims returns the shape.
func (a *Dense[T]) Dims() (rows, cols int) { return a.orEmpty().block.Rows, a.orEmpty().block.Cols }

// Device returns the device, or nil for a matrix that was never made.
func (a *Dense[T]) Device() *Device { return a.orEmpty().buffer.deviceOrNil() }

// Free frees the buffer of a matrix that is no view.
func (a *Dense[T]) Free() {
	if a != nil && a.owner {
		a.buffer.Free()
	}
}

// T returns a view of the transpose.
func (a *Dense[T]) T() *Dense[T] {
	return &Dense[T]{buffer: a.orEmpty().buffer, block: a.orEmpty().block.T()}
}

// Slice returns a view of the rows i0 to i1−1 and the columns j0 to j1−1.
func (a *Dense[T]) Slice(i0, i1, j0, j1 int) *Dense[T] {
	a = a.orEmpty()
	if i0 < 0 || i1 < i0 || i1 > a.block.Rows || j0 < 0 || j1 < j0 || j1 > a.block.Cols {
		panic(fmt.Sprintf("basalt: view [%d:%d, %d:%d] is out of range for a %d×%d matrix", i0, i1, j0, j1, a.block.Rows, a.block.Cols))
	}
	return &Dense[T]{buffer: a.buffer, block: a.block.Sub(i0, j0, i1-i0, j1-j0)}
}

// Row returns a view of row i.
func (a *Dense[T]) Row(i int) *Vector[T] {
	_, cols := a.Dims()
	return a.vector(a.Slice(i, i+1, 0, cols).block.Row(0))
}

// Col returns a view of column j.
func (a *Dense[T]) Col(j int) *Vector[T] {
	rows, _ := a.Dims()
	return a.vector(a.Slice(0, rows, j, j+1).block.Col(0))
}

// Diag returns a view of the main diagonal.
func (a *Dense[T]) Diag() *Vector[T] {
	b := a.orEmpty().block
	return a.orEmpty().vector(Span[T]{b.Ptr, min(b.Rows, b.Cols), b.Pitch + 1})
}

func (a *Dense[T]) vector(s Span[T]) *Vector[T] {
	v := &Vector[T]{buffer: a.buffer, offset: int(s.Ptr.offset) / elem.Size[T](), length: s.Len, stride: s.Stride}
	if s.Len <= 1 {
		v.stride = 1
	}
	return v
}

// ReadDense returns the block of an input.
func ReadDense[T elem.Element](c *Call, name string, a *Dense[T]) Block[T] {
	if a == nil || a.buffer == nil {
		c.refuseNil(name)
		return Block[T]{}
	}
	b := a.block
	b.Ptr = c.hold(name, a.buffer).Add(int(b.Ptr.offset))
	return b
}

// WriteDense returns the block of a destination, and outdates what is cached from it.
func WriteDense[T elem.Element](c *Call, name string, a *Dense[T]) Block[T] {
	if a != nil {
		a.buffer.noteWrite()
	}
	return ReadDense(c, name, a)
}
