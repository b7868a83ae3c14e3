package matio

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/sparse"
	"github.com/basalt-go/basalt/internal/wholefile"
)

const writeBufferBytes = 64 << 10

// output is where entries go, and how. It keeps its first failure.
type output struct {
	WriteOptions
	w      io.Writer
	buffer []byte
	err    error

	// What Convert knows of its input.
	pattern   bool // every value is 1
	mirrored  bool // the entries have Symmetry
	asFloat64 bool // text must give the same values when read as float64
}

// CheckWritable reports, ahead of long work, what would make [WriteFile] and its like refuse
// path and opts: the folder, permissions, or a format that they do not write. It changes nothing.
func CheckWritable(path string, opts *WriteOptions) error {
	_, err := opts.withDefaults(path)
	if err == nil {
		err = wholefile.Check(path)
	}
	return fault.In("matio.CheckWritable", err)
}

func toStream(op string, w io.Writer, opts *WriteOptions, write func(*output) error) error {
	full, err := opts.withDefaults("")
	switch {
	case err != nil:
	case w == nil:
		err = fault.New(fault.ErrInvalid, "the writer is nil")
	default:
		err = write(newOutput(w, full))
	}
	return fault.In(op, err)
}

func toFile(op, path string, opts *WriteOptions, write func(*output) error) error {
	full, err := opts.withDefaults(path)
	if err != nil {
		return fault.In(op, err)
	}
	return fault.In(op, wholefile.Write(path, func(w io.Writer) error {
		if !strings.EqualFold(filepath.Ext(path), ".gz") {
			return write(newOutput(w, full))
		}
		zipped := gzip.NewWriter(w)
		if err := write(newOutput(zipped, full)); err != nil {
			return err
		}
		return zipped.Close()
	}))
}

func newOutput(w io.Writer, opts WriteOptions) *output {
	opts.Symmetry = cmp.Or(opts.Symmetry, General)
	return &output{WriteOptions: opts, w: w}
}

// flushFull passes on a buffer that has grown full, and reports whether writing may go on.
func (out *output) flushFull() bool {
	return len(out.buffer) < writeBufferBytes || out.flush() == nil
}

func (out *output) flush() error {
	if out.err == nil && len(out.buffer) > 0 {
		_, out.err = out.w.Write(out.buffer)
		out.buffer = out.buffer[:0]
	}
	return out.err
}

// write writes all of t, and leaves its arrays as they are.
func (out *output) write(t *entries) error {
	if err := cmp.Or(out.checkShape(t.shape, t.layout != listed), t.checkFinite()); err != nil {
		return err
	}
	switch out.Format {
	case MatrixMarket:
		return out.writeMarket(t)
	case NPZ:
		return out.writeNPZ(t)
	default:
		if err := t.fillByRow(); err != nil {
			return fault.In(fmt.Sprintf("%s stores every element of the %d×%d matrix", out.Format, t.rows, t.cols), err)
		}
		out.denseHead(t)
		out.denseBody(t)
		return out.flush()
	}
}

// checkShape refuses an array that the format cannot hold.
func (o *WriteOptions) checkShape(shape []int, dense bool) error {
	switch rows, cols := asMatrix(shape); {
	case len(shape) > 2 && o.Format != NPY:
		return fault.New(fault.ErrShape, "%s holds matrices, but this array is %s; use .npy", o.Format, shapeText(shape))
	case !dense && (o.Format == NPY || o.Format.isTable()) && rows*cols > sparse.MaxIndex:
		return fault.New(fault.ErrTooLarge, "%s would store all %d elements of this sparse %d×%d matrix, and the limit is %d; use .mtx or .npz",
			o.Format, rows*cols, rows, cols, sparse.MaxIndex)
	}
	return nil
}

// denseHead starts an array of t's shape and kind, in a format that can go on in parts.
func (out *output) denseHead(t *entries) {
	switch out.Format {
	case MatrixMarket:
		out.marketHead(t, "array", t.rows, t.cols)
	case NPY:
		out.buffer = appendNPYHeader(out.buffer, t.descr(), t.shape)
	default:
	}
}

// denseBody writes the elements that follow denseHead.
func (out *output) denseBody(t *entries) {
	switch out.Format {
	case MatrixMarket:
		out.marketArray(t)
	case NPY:
		if out.flush() == nil {
			_, out.err = out.w.Write(t.val)
		}
	default:
		out.tableRows(t)
	}
}

// appendPart appends a part of an element of t to the buffer, as text.
func (out *output) appendPart(t *entries, part uint64) {
	width := t.width
	if out.asFloat64 {
		width = 8
	}
	out.buffer = t.format(out.buffer, part, width)
}
