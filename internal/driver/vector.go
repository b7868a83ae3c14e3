package driver

import (
	"errors"
	"fmt"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// Vector is evenly spaced elements of a buffer. *basalt.Vector converts to and from it.
type Vector[T elem.Element] struct {
	_                      [0]T
	_                      vectorMark
	buffer                 *Buffer
	offset, length, stride int
	owner                  bool
}

func whole[T elem.Element](b *Buffer, n int, err error) (*Vector[T], error) {
	if err != nil {
		return nil, err
	}
	return &Vector[T]{buffer: b, length: n, stride: 1, owner: true}, nil
}

// Alloc returns a vector of n elements with any values.
func Alloc[T elem.Element](d *Device, n int) (*Vector[T], error) {
	b, err := d.alloc(n, elem.Size[T]())
	return whole[T](b, n, err)
}

// Make returns a new vector that fill has written, or an error under the name op.
func Make[T elem.Element](op string, d *Device, n int, fill func(c *Call, dst Span[T])) (*Vector[T], error) {
	v, err := Alloc[T](d, n)
	if err != nil {
		return nil, fault.In(op, err)
	}
	c := Call{Op: op}
	if dst := Write(&c, "the new vector", v); c.Ready() {
		fill(&c, dst)
	}
	if err := c.End(); err != nil {
		v.Free()
		return nil, err
	}
	v.buffer.noteMade()
	return v, nil
}

// Zeros is Make for a vector of zeros.
func Zeros[T elem.Element](op string, d *Device, n int) (*Vector[T], error) {
	return Make(op, d, n, func(c *Call, dst Span[T]) {
		if !d.info.Host {
			Fill(c, dst, 0)
		}
	})
}

// VectorOf is Make for a copy of data.
func VectorOf[T elem.Element](op string, d *Device, data []T) (*Vector[T], error) {
	return Make(op, d, len(data), func(c *Call, dst Span[T]) { Upload(c, dst, data) })
}

// Clone is Make for a copy of v, which may be on any device.
func Clone[T elem.Element](op string, d *Device, v *Vector[T]) (*Vector[T], error) {
	source := Call{Op: op}
	src := Read(&source, "the source", v)
	if source.err != nil {
		return nil, source.End()
	}
	defer source.Abandon()
	return Make(op, d, src.Len, func(c *Call, dst Span[T]) {
		switch {
		case d == source.device:
			Copy(c, dst, src)
		case d.info.Host:
			Download(&source, dst.Host(), src)
		default:
			if data := OnHost(&source, src); source.err == nil {
				Upload(c, dst, data)
			}
		}
		c.Note(source.err)
	})
}

// Wrap returns a vector that shares data, on a host device. It counts among the
// live bytes if the caller gives data away.
func Wrap[T elem.Element](d *Device, data []T, given bool) (*Vector[T], error) {
	if err := d.enter(); err != nil {
		return nil, err
	}
	if !d.info.Host {
		_ = d.leave()
		return nil, fault.New(errors.ErrUnsupported, "%s cannot share host memory; VectorOf copies it", d.info.Name)
	}
	bytes := 0
	if given {
		bytes = cap(data) * elem.Size[T]()
	}
	b, err := d.track(HostSpan(data).Ptr, bytes)
	return whole[T](b, len(data), err)
}

// Len returns the number of elements; 0 for nil.
func (v *Vector[T]) Len() int {
	if v == nil {
		return 0
	}
	return v.length
}

// Device returns the device, or nil for a vector that was never made.
func (v *Vector[T]) Device() *Device {
	if v == nil {
		return nil
	}
	return v.buffer.deviceOrNil()
}

// View returns every step-th element from lo up to hi. It panics out of range.
func (v *Vector[T]) View(lo, hi, step int) *Vector[T] {
	if lo < 0 || hi < lo || hi > v.Len() || step < 1 {
		panic(fmt.Sprintf("basalt: view [%d:%d] with step %d is out of range for %d elements", lo, hi, step, v.Len()))
	}
	if v == nil {
		return nil
	}
	view := &Vector[T]{buffer: v.buffer, offset: v.offset + lo*v.stride, length: min(hi-lo, 1), stride: 1}
	if hi-lo > step {
		view.length, view.stride = (hi-lo-1)/step+1, v.stride*step
	}
	return view
}

// NoteWrite outdates what is cached from the vector's buffer. Write does so when
// a call begins; a call that runs outside code before it writes does so again.
func (v *Vector[T]) NoteWrite() {
	if v != nil {
		v.buffer.noteWrite()
	}
}

// Free frees the buffer of a vector that is no view.
func (v *Vector[T]) Free() {
	if v != nil && v.owner {
		v.buffer.Free()
	}
}

// Upload copies src to dst, of the same length, unless the call has failed.
func Upload[T elem.Element](c *Call, dst Span[T], src []T) {
	if c.err != nil {
		return
	}
	if c.device.info.Host {
		Elementwise(c, "the vector", dst, "the slice", HostSpan(src))
		Copy(c, dst, HostSpan(src))
		return
	}
	packed := dst
	if dst.Stride != 1 {
		packed = Scratch[T](c, dst.Len)
	}
	if c.err == nil {
		c.err = c.device.worker().Upload(c.Stream(), packed.Ptr, elem.Bytes(src))
	}
	Copy(c, dst, packed)
}

// Download copies src to dst, of the same length, unless the call has failed.
func Download[T elem.Element](c *Call, dst []T, src Span[T]) {
	if c.err != nil {
		return
	}
	if c.device.info.Host {
		Elementwise(c, "the slice", HostSpan(dst), "the vector", src)
		Copy(c, HostSpan(dst), src)
	} else if src = Packed(c, src); c.err == nil {
		c.err = c.device.worker().Download(c.Stream(), elem.Bytes(dst), src.Ptr)
	}
}

// ToSlice returns a copy of src on the host, or nil if the call fails.
func ToSlice[T elem.Element](c *Call, src Span[T]) []T {
	if c.err != nil {
		return nil
	}
	dst, err := hostmem.Make[T](src.Len)
	c.Note(err)
	if Download(c, dst, src); c.err != nil {
		return nil
	}
	return dst
}

// OnHost returns the elements of src for reading: in place where that is
// possible, or else a copy.
func OnHost[T elem.Element](c *Call, src Span[T]) []T {
	if c.err == nil && c.device.info.Host && src.Stride == 1 {
		return src.Host()
	}
	return ToSlice(c, src)
}
