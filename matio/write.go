package matio

import (
	"io"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/sparse"
)

// Write writes m, by default as a general Matrix Market coordinate file with the entries in their
// order. In .npz they are sorted, and repeats are summed. For .npy and tables m is first filled
// with zeros. NaN and infinities are refused before anything is written.
func Write[T basalt.Element](w io.Writer, m *basalt.COO[T], opts *WriteOptions) error {
	return toStream("matio.Write", w, opts, cooWriter(m))
}

// WriteFile is [Write] to a file, by default in the format that its extension names, and compressed
// if its name ends in ".gz". On failure an existing file stays as it was.
func WriteFile[T basalt.Element](path string, m *basalt.COO[T], opts *WriteOptions) error {
	return toFile("matio.WriteFile", path, opts, cooWriter(m))
}

// WriteVector writes x as one column, which in .npy has one axis. The default is a Matrix Market array.
// NaN and infinities are refused before anything is written.
func WriteVector[T basalt.Element](w io.Writer, x []T, opts *WriteOptions) error {
	return toStream("matio.WriteVector", w, opts, denseEntries(elem.KindOf[T](), elem.Bytes(x), len(x)).writeTo)
}

// WriteVectorFile is [WriteVector] to a file, as in [WriteFile].
func WriteVectorFile[T basalt.Element](path string, x []T, opts *WriteOptions) error {
	return toFile("matio.WriteVectorFile", path, opts, denseEntries(elem.KindOf[T](), elem.Bytes(x), len(x)).writeTo)
}

// WriteDense writes a, which may be any view, by default as a general Matrix Market array. In .npz
// it becomes a sparse matrix of its nonzeros. WriteDense waits for the device, copies the elements
// to the host, and refuses NaN and infinities before writing anything.
func WriteDense[T basalt.Element](w io.Writer, a *basalt.Dense[T], opts *WriteOptions) error {
	return toStream("matio.WriteDense", w, opts, denseWriter(a))
}

// WriteDenseFile is [WriteDense] to a file, as in [WriteFile].
func WriteDenseFile[T basalt.Element](path string, a *basalt.Dense[T], opts *WriteOptions) error {
	return toFile("matio.WriteDenseFile", path, opts, denseWriter(a))
}

// WriteTensor is [WriteDense] for a tensor. More than two axes need the format [NPY].
func WriteTensor[T basalt.Element](w io.Writer, t *basalt.Tensor[T], opts *WriteOptions) error {
	return toStream("matio.WriteTensor", w, opts, tensorWriter(t))
}

// WriteTensorFile is [WriteTensor] to a file, as in [WriteFile].
func WriteTensorFile[T basalt.Element](path string, t *basalt.Tensor[T], opts *WriteOptions) error {
	return toFile("matio.WriteTensorFile", path, opts, tensorWriter(t))
}

func cooWriter[T elem.Element](m *basalt.COO[T]) func(*output) error {
	return func(out *output) error {
		if m == nil {
			return fault.New(fault.ErrInvalid, "the matrix is nil")
		}
		if err := m.Err(); err != nil {
			return err
		}
		rows, cols := m.Dims()
		row, col, val := (*sparse.COO[T])(m).Arrays()
		t := newEntries(codecOf(elem.KindOf[T]()), rows, cols)
		t.row, t.col, t.val = row, col, elem.Bytes(val)
		return out.write(t)
	}
}

func denseWriter[T elem.Element](a *basalt.Dense[T]) func(*output) error {
	return func(out *output) error {
		elements, err := a.ToSlice()
		if err != nil {
			return err
		}
		rows, cols := a.Dims()
		return out.write(denseEntries(elem.KindOf[T](), elem.Bytes(elements), rows, cols))
	}
}

func tensorWriter[T elem.Element](t *basalt.Tensor[T]) func(*output) error {
	return func(out *output) error {
		elements, err := t.ToSlice()
		if err != nil {
			return err
		}
		return out.write(denseEntries(elem.KindOf[T](), elem.Bytes(elements), t.Shape()...))
	}
}

// denseEntries returns an array whose elements are in row-major order.
func denseEntries(kind elem.Kind, elements []byte, shape ...int) *entries {
	t := newEntries(codecOf(kind), shape...)
	t.layout, t.val = byRow, elements
	return t
}

func (t *entries) writeTo(out *output) error { return out.write(t) }
