package driver

import (
	"sync"
	"unsafe"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/funcs"
)

// HostMapper is a host Backend whose elementwise kernels may be called without a sweep.
type HostMapper interface {
	// MapKernels returns the kernel of each routine, by its ID.
	MapKernels() []funcs.Kernel
}

// DirectElements is the most elements in one call of such a kernel.
const DirectElements = 4096

var directArgs = sync.Pool{New: func() any { return new(funcs.Args) }}

// MapDirectly is a short cut past Call and Sweep, which cost as much as adding a thousand
// elements. It runs a routine with one result on vectors, that one first, where PlainPair's
// conditions hold and one call of the kernel is enough. Otherwise it returns false.
func MapDirectly[T elem.Element](r *funcs.Routine, vectors []*Vector[T]) bool {
	dst := vectors[0]
	if dst == nil || dst.buffer == nil || dst.buffer.watched || uint(dst.length-1) >= DirectElements {
		return false
	}
	d := dst.buffer.device
	if d.hostMapper == nil || d.tracing.Load() != nil {
		return false
	}
	var starts funcs.Args
	size := int(unsafe.Sizeof(*new(T)))
	for i, v := range vectors {
		if v == nil || v.buffer == nil || v.buffer.device != d || v.length != dst.length || v.stride != 1 {
			return false
		}
		memory := v.buffer.memory.Load()
		if memory == nil {
			return false
		}
		starts[i] = unsafe.Add(memory.base, int(memory.offset)+v.offset*size)
		if gap := int(uintptr(starts[i]) - uintptr(starts[0])); gap != 0 && max(gap, -gap) < v.length*size {
			return false
		}
	}
	args := directArgs.Get().(*funcs.Args)
	args[0], args[1], args[2], args[3] = starts[0], starts[1], starts[2], starts[3]
	d.hostMapper.MapKernels()[r.ID](dst.length, args)
	*args = funcs.Args{}
	directArgs.Put(args)
	return true
}
