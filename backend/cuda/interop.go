package cuda

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

// Context returns the device's CUcontext. It is the GPU's primary context, which the CUDA runtime uses too.
func Context(d *basalt.Device) (context uintptr, err error) {
	err = onDevice("cuda.Context", d, func(r resource) error { context = r.d.context; return nil })
	return context, err
}

// Trim gives the memory that d keeps for reuse back to the driver, for other code to allocate. It waits for the device.
func Trim(d *basalt.Device) error {
	return onDevice("cuda.Trim", d, func(r resource) error { return r.d.reclaim() })
}

// Shared is an array as other CUDA code takes it. The element with the indices i
// lies Σ i[axis]·Strides[axis] elements after Pointer.
type Shared struct {
	Pointer        uintptr
	Shape, Strides []int
}

// Share hands out the address of an array, which is any that [Kernel.Launch] takes. It holds until the array is freed
// or collected; a deferred Free prevents both. Share does not wait: other code must queue its work on
// the stream of [StreamOf], or order it with that one, and be done with it before the array is freed.
//
// Basalt cannot see writes through the address. So a sparse matrix whose values have been shared builds its tuned
// layout anew in each product or solve, for the rest of its life, unless they were shared as [ReadOnly].
func Share(array any) (Shared, error) {
	c, a := driver.Call{Op: "cuda.Share"}, argOf(array)
	if _, _, isArray := ReadOnly(a).lend(&c, "the array", driver.Reads); !isArray {
		refuseNonArray(&c, "the array", a.array)
	} else if c.Err() == nil {
		_, err := cudaDevice(c.Device())
		c.Note(err)
	}
	r, _, _ := a.lend(&c, "the array", driver.KeepsHold)
	if err := c.End(); err != nil {
		return Shared{}, err
	}
	return Shared{r.Ptr.Address(), slices.Clone(r.Dims[:r.Rank]), slices.Clone(r.Strides[:r.Rank])}, nil
}

// Adopt returns a vector of the n elements at pointer, in memory of d's GPU that other code allocated, such as
// with cudaMalloc. It copies nothing, and checks with the driver that they lie in one allocation. Views give
// it other shapes: AsDense and Slice for a matrix with a pitch, for one.
//
// The memory stays its owner's, who may release it after the vector's Free and the device's Sync.
func Adopt[T basalt.Element](d *basalt.Device, pointer uintptr, n int) (*basalt.Vector[T], error) {
	const op = "cuda.Adopt"
	if err := checkAdoption(op, d, pointer, n, elem.Size[T]()); err != nil {
		return nil, err
	}
	v, err := driver.Adopt[T]((*driver.Device)(d), driver.DevicePtr(pointer), n)
	return (*basalt.Vector[T])(v), fault.In(op, err)
}

func checkAdoption(op string, dev *basalt.Device, pointer uintptr, count, size int) error {
	return onDevice(op, dev, func(r resource) error {
		switch {
		case count < 0:
			return fault.New(fault.ErrShape, "length %d is negative", count)
		case count == 0:
			return nil
		case pointer%uintptr(size) != 0:
			return fault.New(fault.ErrInvalid, "the pointer %#x is not a multiple of the elements' %d bytes", pointer, size)
		}
		room, err := r.d.roomAt(pointer)
		if err == nil && count > room/size {
			err = fault.New(fault.ErrShape, "%d elements of %d bytes are asked for, but the allocation ends %d bytes after %#x", count, size, room, pointer)
		}
		return err
	})
}

// Values of CUpointer_attribute.
const (
	pointerMemoryType = 2
	pointerIsManaged  = 8
	pointerOrdinal    = 9
	pointerRangeStart = 11
	pointerRangeSize  = 12
)

// roomAt returns the bytes from pointer to the end of its allocation, which must be on this GPU.
func (d *device) roomAt(pointer uintptr) (bytes int, err error) {
	attribute := func(which uintptr) (value uintptr) { // the narrower ones fill its low bytes
		err = cmp.Or(err, d.callOut(d.cu.pointerGetAttribute, uintptr(unsafe.Pointer(&value)), which, pointer))
		return value
	}
	kind, managed, ordinal := attribute(pointerMemoryType), attribute(pointerIsManaged) != 0, int(attribute(pointerOrdinal))
	end := attribute(pointerRangeStart) + attribute(pointerRangeSize)
	switch {
	case hasStatus(err, statusInvalidValue), err == nil && kind != memoryTypeDevice && !managed:
		return 0, fault.New(fault.ErrInvalid, "the pointer %#x is not in a GPU's memory", pointer)
	case err == nil && ordinal != d.properties.Ordinal && !managed:
		return 0, fault.New(fault.ErrDeviceMismatch, "the pointer %#x is in the memory of GPU %d, the device is %s", pointer, ordinal, d.info.Name)
	}
	return int(min(end-pointer, math.MaxInt)), err
}

// AdoptStream wraps a CUstream or cudaStream_t that other code made in the GPU's primary context; 0 is CUDA's
// default stream. It stays its owner's, who may destroy it once nothing more is asked of the result. CUDA cannot
// check a handle: one that is no stream may crash the process.
func AdoptStream(d *basalt.Device, stream uintptr) (s *Stream, err error) {
	err = onDevice("cuda.AdoptStream", d, func(r resource) error {
		if stream, err = r.d.checkStream(stream); err == nil {
			s, err = r.newStream(stream, false)
		}
		return err
	})
	return s, err
}

// UseStream puts all of the device's work on a stream that other code made, as [AdoptStream] takes it, so that
// the work of both is in order without further calls. The stream must last until the device is closed.
func UseStream(stream uintptr) Option { return Option{func(s *settings) { s.stream = &stream }} }

// checkStream returns a handle, never 0, for a stream of the device's context.
func (d *device) checkStream(stream uintptr) (uintptr, error) {
	const legacy, perThread = 1, 2 // CU_STREAM_…
	if stream == perThread {
		return 0, fault.New(fault.ErrInvalid, "the per-thread default stream cannot be used, since goroutines change threads")
	}
	var context uintptr
	stream = cmp.Or(stream, legacy)
	if err := d.callOut(d.cu.streamGetCtx, stream, uintptr(unsafe.Pointer(&context))); err != nil {
		return 0, err
	}
	if context != d.context {
		return 0, fault.New(fault.ErrDeviceMismatch, "the stream is not of the primary context of %s", d.info.Name)
	}
	return stream, nil
}
