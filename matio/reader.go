package matio

import (
	"errors"
	"io"
	"os"
	"slices"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

// Reader is an input whose header has been read. [Decode], one of its variants or
// [Convert] reads the rest, once. One goroutine at a time may use a Reader.
type Reader struct {
	content
	opts  ReadOptions
	name  string   // of the file, if Open made the Reader
	file  *os.File // set when the Reader opened it
	spent error    // why it cannot be decoded any more
}

// content is what a format tells on being opened.
type content struct {
	header   Header
	shape    []int
	kind     elem.Kind // one that holds the values as they are stored
	comments comments
	doubts   doubts
	body     body
}

// body is the part of an input that follows its header.
type body interface {
	// decode reads the stored entries into t, and checks that its symmetry can mirror them.
	// With widen, an integer kind gives way to float64 at a value that it cannot hold.
	decode(t *entries, widen bool) error
}

// NewReader reads the header from r, and may read ahead of it. A table has no header, and
// an .npz archive has its own at the end, so those are read whole.
func NewReader(r io.Reader, opts *ReadOptions) (*Reader, error) {
	reader, err := newReader(r, opts)
	return reader, fault.In("matio.NewReader", err)
}

// Open is [NewReader] for a file. The caller closes the Reader.
func Open(path string, opts *ReadOptions) (*Reader, error) {
	reader, err := open(path, opts)
	return reader, fault.In("matio.Open", err)
}

// Header returns what the input declares. It is within the limits, but the
// entries have not confirmed it yet.
func (r *Reader) Header() Header { return r.header }

// Shape returns the extents of the axes: none for a scalar, one for a vector or a table of one column.
func (r *Reader) Shape() []int { return slices.Clone(r.shape) }

// Comments returns the lines of text that come before the entries: comments without their first % or #,
// titles, and the names of columns. Past 16 KiB they are cut off with "…". Bytes that are not UTF-8 become U+FFFD.
func (r *Reader) Comments() string { return r.comments.String() }

// Warnings returns the doubts about a table that was read in the usual way all the same, such as
// "1,2" taken for two numbers. Each names a line, and any options that settle it. Show them to the user.
// [Read] and its variants, which cannot, refuse such a table if its numbers are at stake.
func (r *Reader) Warnings() []string { return r.doubts.warnings() }

// RightHandSides returns a Reader of the right-hand sides that follow a Harwell-Boeing matrix, a column
// for each. Decode the matrix first, or it is passed over. The new Reader needs no Close.
// Where [Header.RightHandSides] is 0, the error is [basalt.ErrInvalid].
func (r *Reader) RightHandSides() (*Reader, error) {
	sides, err := r.rightHandSides()
	return sides, r.failed("matio.Reader.RightHandSides", err)
}

func (r *Reader) rightHandSides() (*Reader, error) {
	err := r.checkUnspent()
	switch {
	case err != nil && !errors.Is(err, errDecoded):
		return nil, err
	case r.header.RightHandSides == 0:
		return nil, malformed("the file has no right-hand sides")
	case err == nil:
		if _, err := r.stored(r.kind, false); err != nil {
			return nil, err
		}
	}
	sides, err := r.body.(*boeingMatrix).rightHandSides()
	if err != nil {
		return nil, err
	}
	return &Reader{content: sides, opts: r.opts, name: r.name}, nil
}

// Close closes the file that [Open] opened. It never closes the argument of
// [NewReader]. Closing again does nothing.
func (r *Reader) Close() error {
	if r == nil || errors.Is(r.spent, fault.ErrFreed) {
		return nil
	}
	r.spent, r.body = fault.New(fault.ErrFreed, "the Reader is closed"), nil
	if r.file == nil {
		return nil
	}
	return fault.In("matio.Reader.Close", r.file.Close())
}

func newReader(input io.Reader, opts *ReadOptions) (r *Reader, err error) {
	if input == nil {
		return nil, fault.New(fault.ErrInvalid, "the reader is nil")
	}
	r = new(Reader)
	if r.opts, err = opts.withDefaults(); err != nil {
		return nil, err
	}
	s, err := newSource(input, r.opts)
	if err != nil {
		return nil, err
	}
	if r.content, err = openContent(s, &r.opts); err != nil {
		return nil, err
	}
	return r, nil
}

func open(path string, opts *ReadOptions) (*Reader, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	r, err := newReader(file, opts)
	if err != nil {
		_ = file.Close() // it was only read
		return nil, fault.In(path, err)
	}
	r.name, r.file = path, file
	return r, nil
}

// failed prefixes err with the operation and the file's name.
func (r *Reader) failed(op string, err error) error { return fault.In(op, r.named(err)) }

// named prefixes err with the file's name, if there is one.
func (r *Reader) named(err error) error {
	if r == nil || r.name == "" {
		return err
	}
	return fault.In(r.name, err)
}

var errDecoded = fault.New(fault.ErrInvalid, "the Reader has been decoded already")

func (r *Reader) checkUnspent() error {
	if r == nil || r.body == nil && r.spent == nil {
		return fault.New(fault.ErrInvalid, "the Reader must come from NewReader or Open")
	}
	return r.spent
}

// textKind returns the kind that holds the values of a text file with this header.
func (h *Header) textKind() elem.Kind {
	switch {
	case h.Complex:
		return elem.Complex128
	case h.Integer:
		return elem.Int64
	}
	return elem.Float64
}
