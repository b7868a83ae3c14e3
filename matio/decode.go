package matio

import (
	"errors"
	"fmt"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// Decode reads the entries. They keep the file's order, stored zeros and
// repeats included; the mirror images of a symmetric file follow them.
//
// Complex data needs a complex T. That refusal consumes nothing, so Decode can
// be called again with another type. Nor does a refusal of the shape.
func Decode[T basalt.Element](r *Reader) (*basalt.COO[T], error) {
	return asCOO[T](r.decodeAs("matio.Decode", target{form: cooForm, kind: elem.KindOf[T]()}))
}

// DecodeVector is [Decode] for an n×1 or 1×n matrix. Repeated entries are
// summed, and absent ones are zero.
func DecodeVector[T basalt.Element](r *Reader) ([]T, error) {
	return asSlice[T](r.decodeAs("matio.DecodeVector", target{form: vectorForm, kind: elem.KindOf[T]()}))
}

// DecodeDense is [Decode] into a new matrix on d. Repeated entries are summed, and
// absent ones are zero. The elements pass through a copy on the host.
//
// A matrix too large for the host is refused with [basalt.ErrOutOfMemory]
// before any entry is read, so that Decode can still be called.
func DecodeDense[T basalt.Element](d *basalt.Device, r *Reader) (*basalt.Dense[T], error) {
	return asDense[T](r.decodeAs("matio.DecodeDense", target{denseForm, elem.KindOf[T](), d}))
}

// DecodeTensor is [DecodeDense] into a tensor of the shape [Reader.Shape]. It alone takes more than two axes.
func DecodeTensor[T basalt.Element](d *basalt.Device, r *Reader) (*basalt.Tensor[T], error) {
	return asTensor[T](r.decodeAs("matio.DecodeTensor", target{tensorForm, elem.KindOf[T](), d}))
}

// target is what a caller asks of an input.
type target struct {
	form   form
	kind   elem.Kind
	device *basalt.Device
}

type form uint8

const (
	cooForm form = iota
	vectorForm
	denseForm
	tensorForm
)

// decoded is the outcome of an operation, which a thin generic function turns into its result.
type decoded struct {
	*entries
	device *basalt.Device
	op     string
	err    error
}

func asCOO[T elem.Element](d decoded) (*basalt.COO[T], error) {
	if d.err != nil {
		return nil, d.err
	}
	return adopt[T](d.entries), nil
}

func adopt[T elem.Element](t *entries) *basalt.COO[T] {
	n := len(t.row) // a COO takes its arrays to have one capacity
	return (*basalt.COO[T])(sparse.Adopt(t.rows, t.cols, t.row[:n:n], t.col[:n:n], elem.FromBytes[T](t.val)))
}

func asSlice[T elem.Element](d decoded) ([]T, error) {
	if d.err != nil {
		return nil, d.err
	}
	return elem.FromBytes[T](d.val), nil
}

func asDense[T elem.Element](d decoded) (*basalt.Dense[T], error) {
	if d.err != nil {
		return nil, d.err
	}
	a, err := basalt.NewDense[T](d.device, d.rows, d.cols)
	if err != nil {
		return nil, fault.In(d.op, err)
	}
	view := a
	if d.layout == byColumn {
		view = a.T()
	}
	if err := view.CopyFrom(elem.FromBytes[T](d.val)); err != nil {
		a.Free()
		return nil, fault.In(d.op, err)
	}
	return a, nil
}

func asTensor[T elem.Element](d decoded) (*basalt.Tensor[T], error) {
	if d.err != nil {
		return nil, d.err
	}
	t, err := basalt.TensorOf(d.device, d.shape, elem.FromBytes[T](d.val))
	return t, fault.In(d.op, err)
}

func (r *Reader) decodeAs(op string, want target) decoded {
	t, err := r.decode(want)
	return decoded{t, want.device, op, r.failed(op, err)}
}

func (r *Reader) decode(want target) (*entries, error) {
	if err := r.checkDecodable(want); err != nil {
		return nil, err
	}
	t, err := r.mirrored(want.kind, false)
	switch {
	case err != nil:
		return nil, err
	case want.form == cooForm:
		return t, t.list()
	case want.form == tensorForm:
		return t, t.fillByRow()
	}
	return t, t.fill()
}

// checkDecodable reports what its header has against decoding r. It consumes nothing.
func (r *Reader) checkDecodable(want target) error {
	if err := r.checkUnspent(); err != nil {
		return err
	}
	h, copies := r.header, 1
	switch {
	case h.Complex && codecOf(want.kind).parts == 1:
		return fault.New(errors.ErrUnsupported, "the data is complex, which %s cannot hold; read it as complex128 or complex64", want.kind)
	case len(r.shape) > 2 && want.form != tensorForm:
		return fault.New(fault.ErrShape, "a matrix has two axes, but this array is %s", shapeText(r.shape))
	case want.form == cooForm:
		return nil
	case want.form == vectorForm && h.Rows != 1 && h.Cols != 1:
		return fault.New(fault.ErrShape, "a vector has one column or one row, but this matrix is %d×%d%s", h.Rows, h.Cols, r.doubts.asHints())
	case want.form == vectorForm:
	case want.device == nil:
		return fault.New(fault.ErrInvalid, "the device is nil")
	case (*driver.Device)(want.device).Info().Host:
		copies = 2
	}
	if err := hostmem.Check(h.Rows*h.Cols, copies*want.kind.Size()); err != nil {
		return fault.In(fmt.Sprintf("a dense %d×%d matrix", h.Rows, h.Cols), err)
	}
	return r.opts.checkElements(h.Rows, h.Cols)
}

// stored consumes r and returns the entries that it stores.
func (r *Reader) stored(kind elem.Kind, widen bool) (*entries, error) {
	r.spent = errDecoded
	t := newEntries(codecOf(kind), r.shape...)
	return t, r.body.decode(t, widen)
}

// mirrored is stored with the mirror images.
func (r *Reader) mirrored(kind elem.Kind, widen bool) (*entries, error) {
	t, err := r.stored(kind, widen)
	if err != nil {
		return nil, err
	}
	return t, t.mirror(r.header.Symmetry, r.opts.MaxEntries)
}
