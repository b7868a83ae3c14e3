package matio

import (
	"cmp"
	"io"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

// ReadFile reads the matrix in a file, as [Open] and [Decode] do. Like all the Read functions, it refuses
// a table with [Reader.Warnings] that put its numbers in doubt, and names the options that settle them.
func ReadFile[T basalt.Element](path string, opts *ReadOptions) (*basalt.COO[T], error) {
	return asCOO[T](fromFile("matio.ReadFile", path, opts, target{form: cooForm, kind: elem.KindOf[T]()}))
}

// Read reads a matrix from r, to its end, as [NewReader] and [Decode] do.
func Read[T basalt.Element](r io.Reader, opts *ReadOptions) (*basalt.COO[T], error) {
	return asCOO[T](fromStream("matio.Read", r, opts, target{form: cooForm, kind: elem.KindOf[T]()}))
}

// ReadVectorFile reads the n×1 or 1×n matrix in a file, as [Open] and [DecodeVector] do.
func ReadVectorFile[T basalt.Element](path string, opts *ReadOptions) ([]T, error) {
	return asSlice[T](fromFile("matio.ReadVectorFile", path, opts, target{form: vectorForm, kind: elem.KindOf[T]()}))
}

// ReadVector reads an n×1 or 1×n matrix from r, to its end, as [NewReader] and [DecodeVector] do.
func ReadVector[T basalt.Element](r io.Reader, opts *ReadOptions) ([]T, error) {
	return asSlice[T](fromStream("matio.ReadVector", r, opts, target{form: vectorForm, kind: elem.KindOf[T]()}))
}

// ReadDenseFile reads the matrix in a file onto d, as [Open] and [DecodeDense] do.
func ReadDenseFile[T basalt.Element](d *basalt.Device, path string, opts *ReadOptions) (*basalt.Dense[T], error) {
	return asDense[T](fromFile("matio.ReadDenseFile", path, opts, target{denseForm, elem.KindOf[T](), d}))
}

// ReadDense reads a matrix from r, to its end, onto d, as [NewReader] and [DecodeDense] do.
func ReadDense[T basalt.Element](d *basalt.Device, r io.Reader, opts *ReadOptions) (*basalt.Dense[T], error) {
	return asDense[T](fromStream("matio.ReadDense", r, opts, target{denseForm, elem.KindOf[T](), d}))
}

// ReadTensorFile reads the array in a file onto d, as [Open] and [DecodeTensor] do.
func ReadTensorFile[T basalt.Element](d *basalt.Device, path string, opts *ReadOptions) (*basalt.Tensor[T], error) {
	return asTensor[T](fromFile("matio.ReadTensorFile", path, opts, target{tensorForm, elem.KindOf[T](), d}))
}

// ReadTensor reads an array from r, to its end, onto d, as [NewReader] and [DecodeTensor] do.
func ReadTensor[T basalt.Element](d *basalt.Device, r io.Reader, opts *ReadOptions) (*basalt.Tensor[T], error) {
	return asTensor[T](fromStream("matio.ReadTensor", r, opts, target{tensorForm, elem.KindOf[T](), d}))
}

func fromFile(op, path string, opts *ReadOptions, want target) decoded {
	r, err := open(path, opts)
	if err != nil {
		return decoded{err: fault.In(op, err)}
	}
	defer func() { _ = r.Close() }() // it was only read
	return r.decodeIfClear(op, want)
}

func fromStream(op string, input io.Reader, opts *ReadOptions, want target) decoded {
	r, err := newReader(input, opts)
	if err != nil {
		return decoded{err: fault.In(op, err)}
	}
	return r.decodeIfClear(op, want)
}

func (r *Reader) decodeIfClear(op string, want target) decoded {
	if err := cmp.Or(r.checkDecodable(want), r.doubts.refusal(r.header, want)); err != nil {
		return decoded{err: r.failed(op, err)}
	}
	return r.decodeAs(op, want)
}
