package driver

import (
	"reflect"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

// This file lends arrays to code outside Basalt, such as a user's kernel, and adopts such code's memory.

// The struct of an array opens with two fields of no size: an array of its element type, and one of these marks.
type (
	vectorMark struct{}
	denseMark  struct{}
	sparseMark struct{}
)

// DescribeAny makes a the public vector, matrix or dense tensor v, and reports whether v is one.
// It goes by the marks, since a switch would compile every array in every element type. The
// layout of these structs does not depend on that type.
func (a *Argument) DescribeAny(v any) bool {
	t := reflect.TypeOf(v)
	if t == nil || t.Kind() != reflect.Pointer || t.Elem().Kind() != reflect.Struct || t.Elem().NumField() < 2 {
		return false
	}
	p := reflect.ValueOf(v).UnsafePointer()
	var vector *Vector[uint8]
	switch t = t.Elem(); t.Field(1).Type {
	case reflect.TypeFor[vectorMark]():
		vector = (*Vector[uint8])(p)
	case reflect.TypeFor[denseMark]():
		(*Dense[uint8])(p).Describe(a)
	case reflect.TypeFor[sparseMark]():
		if m := (*CSR[uint8])(p); m != nil {
			vector, a.pattern = m.values, m.pattern
		}
	default:
		isTensor := t.ConvertibleTo(reflect.TypeFor[Tensor]())
		if isTensor {
			(*Tensor)(p).Describe(a)
		}
		return isTensor
	}
	vector.Describe(a)
	a.region.Kind = elem.KindOfType(t.Field(0).Type.Elem())
	if vector != nil {
		a.region.Ptr = Ptr{}.Add(vector.offset * a.region.Kind.Size())
	}
	return true
}

// SelectIndices makes a the starts of a sparse matrix's rows, or else its columns.
func (a *Argument) SelectIndices(c *Call, starts bool) {
	switch {
	case a.buffer == nil:
	case a.pattern == nil:
		c.Refuse(fault.ErrInvalid, "%s asks for the indices of an array that is not sparse", a.Name)
	case a.buffer.memory.Load() == nil: // another matrix may still have the pattern
	case starts:
		a.pattern.start.Describe(a)
	default:
		a.pattern.column.Describe(a)
	}
}

// Access is what outside code may do with an array.
type Access uint8

// The accesses.
const (
	Reads     Access = iota
	Writes           // during the call
	KeepsHold        // it writes at any later time, so nothing is cached from the array any more
)

// Lend returns the elements of the array, which c holds, and the Serial of its making.
func (a *Argument) Lend(c *Call, access Access) (r Region, serial uint64) {
	if a.hold(c); c.err != nil {
		return Region{}, 0
	}
	if access == KeepsHold {
		a.buffer.exposed.Store(true)
	}
	if access != Reads {
		a.buffer.noteWrite()
	}
	return a.region, a.buffer.serial
}

// Serial returns a number that grows with each array. What fills a new array has been
// queued on the device's stream by the time that the array gets its number.
func (d *Device) Serial() uint64 { return d.serial.Load() }

// noteMade gives a new array its number, once what fills it has been queued.
func (b *Buffer) noteMade() { b.serial = b.device.serial.Add(1) }

// Adopt returns a vector in device memory that stays its owner's.
func Adopt[T elem.Element](d *Device, p Ptr, n int) (*Vector[T], error) {
	if err := d.enter(); err != nil {
		return nil, err
	}
	b, err := d.track(p, 0)
	return whole[T](b, n, err)
}

// Enter starts c on d with something that d tracks, which c holds.
func (c *Call) Enter(d *Device, h *Handle, name string) {
	switch {
	case h == nil:
		c.refuseNil(name)
	case d.closed.Load():
		c.Refuse(fault.ErrFreed, "the device of %s is closed", name)
	case h.buffer.memory.Load() == nil:
		c.Refuse(fault.ErrFreed, "%s has been freed", name)
	case c.device != nil && c.device != d:
		c.Refuse(fault.ErrDeviceMismatch, "%s is on a different device (%s) from the other arguments (%s); each call of Open makes a new one",
			name, d.info.Name, c.device.info.Name)
	default:
		c.device = d
		h.Hold(c, name)
	}
}

// Detach returns a call that holds, until its Abandon, what c held: for work that outlasts c.
func (c *Call) Detach() Call {
	kept := Call{count: c.count, held: c.held, overflow: c.overflow}
	c.count, c.overflow = 0, nil
	return kept
}

// Streamer is a Backend that has further streams beside the one of all operations.
type Streamer interface {
	// WaitAll returns once the work on all of them is done.
	WaitAll() error
}
