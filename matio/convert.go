package matio

import (
	"cmp"
	"io"

	"github.com/basalt-go/basalt/internal/fault"
)

// Convert decodes src and writes it to w. It keeps the element type, the sparse or dense form,
// the symmetry, a pattern and the comments, as far as the output's format can hold them.
// Nothing is written until all of src has been read.
//
// Text becomes float64 or complex128, and int64 or uint64 where a header declares integers or a
// table's would lose digits. A float16 becomes a float32, and a bool a uint8. Going to text, a float32 gets
// the digits that give its value in float64. One dense column of text becomes a vector.
// The right-hand sides of a Harwell-Boeing file have a Reader of their own: [Reader.RightHandSides].
func Convert(w io.Writer, src *Reader, opts *WriteOptions) error {
	const op = "matio.Convert"
	write, err := converter("", src, opts)
	if err != nil {
		return fault.In(op, err)
	}
	return toStream(op, w, opts, write)
}

// ConvertFile is [Convert] to a file, as in [WriteFile]. That may be the one that src reads.
func ConvertFile(path string, src *Reader, opts *WriteOptions) error {
	const op = "matio.ConvertFile"
	write, err := converter(path, src, opts)
	if err != nil {
		return fault.In(op, err)
	}
	return toFile(op, path, opts, write)
}

// converter decodes src, unless the output is sure to refuse it, and returns what writes it.
func converter(path string, src *Reader, opts *WriteOptions) (func(*output) error, error) {
	asked, err := opts.withDefaults(path)
	if err = cmp.Or(err, src.checkUnspent()); err != nil {
		return nil, err
	}
	h := src.header
	if err := asked.checkShape(src.shape, h.Dense); err != nil {
		return nil, err
	}
	if asked.Format == NPY || asked.Format.isTable() {
		err = src.opts.checkElements(src.shape...)
	}
	var t *entries
	if err == nil {
		t, err = src.mirrored(src.kind, true)
	}
	if err == nil && h.Dense {
		err = t.fill()
	}
	if err != nil {
		return nil, src.named(err)
	}
	if h.Dense && h.Cols == 1 && h.Type == "" {
		t.shape = []int{h.Rows}
	}
	return func(out *output) error {
		out.Symmetry, out.Comment = cmp.Or(asked.Symmetry, h.Symmetry), cmp.Or(asked.Comment, src.Comments())
		out.mirrored, out.asFloat64 = out.Symmetry == h.Symmetry, true
		out.pattern = h.Pattern && h.Symmetry != SkewSymmetric && (out.mirrored || out.Symmetry == General)
		return out.write(t)
	}, nil
}
