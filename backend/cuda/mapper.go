package cuda

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/ptx"
)

// mapper is the state of driver.Mapper. The device's lock guards it.
type mapper struct {
	written map[ptx.Variant]*writtenKernel
	fixed   map[[2]string]*function
	params  []uint64
}

// writtenKernel is the kernel of one variant of a program, kept until the device closes.
type writtenKernel struct {
	*ptx.Kernel
	function
}

// Map implements driver.Mapper.
func (d *device) Map(s driver.Stream, w *driver.Sweep) error {
	if w.Program.IsCopy() {
		dst, src := &w.Operands[0], &w.Operands[1]
		if w.Len() == w.Dims[w.Rank-1] && dst.Strides[1] == 1 && src.Strides[1] == 1 {
			return d.call(d.cu.memcpyDtoD, dst.Ptr.Address(), src.Ptr.Address(), uintptr(w.Len()*dst.Kind.Size()), d.stream)
		}
		if isTransposition(w) {
			return d.transposeCells(s, w)
		}
	}
	return d.launchSweep(w, ptx.Mapping(w), false)
}

// Reduce implements driver.Mapper.
func (d *device) Reduce(_ driver.Stream, w *driver.Sweep, how driver.Reduction) (float64, int, error) {
	d.resultMu.Lock()
	defer d.resultMu.Unlock()
	err := d.launchSweep(w, ptx.Reducing(w, how), true)
	if err == nil {
		d.counters.CountDownload(8)
		err = d.synchronize()
	}
	if err != nil {
		return 0, -1, err
	}
	return d.result[0], int(math.Float64bits(d.result[1])), nil
}

func (d *device) launchSweep(w *driver.Sweep, v ptx.Variant, reduces bool) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	k := d.mapper.written[v]
	if k == nil {
		var err error
		if k, err = d.compileSweep(w, v); err != nil {
			return err
		}
	}
	var threads int
	d.mapper.params, threads = k.Params(d.mapper.params, w, uintptr(unsafe.Pointer(d.result)), d.scratch)
	blocks := min((threads+blockThreads-1)/blockThreads, math.MaxInt32)
	if reduces {
		blocks = min(blocks, k.resident)
	}
	d.staged.pointers[0] = uintptr(unsafe.Pointer(&d.mapper.params[0]))
	params := uintptr(unsafe.Pointer(&d.staged.pointers))
	if err := d.call(d.cu.launchKernel, k.handle, uintptr(blocks), 1, 1, blockThreads, 1, 1, 0, d.stream, params, 0); err != nil {
		if d.retire(&k.function, err); k.handle == 0 {
			delete(d.mapper.written, v)
		}
		return fmt.Errorf("launching an elementwise kernel: %w", err)
	}
	return nil
}

func (d *device) compileSweep(w *driver.Sweep, v ptx.Variant) (*writtenKernel, error) {
	layout, text := ptx.Write(w.Program, v)
	var module uintptr
	if err := d.callOut(d.cu.moduleLoadData, uintptr(unsafe.Pointer(&module)), uintptr(unsafe.Pointer(&append([]byte(text), 0)[0]))); err != nil {
		return nil, fmt.Errorf("compiling an elementwise kernel: %w", err)
	}
	k := &writtenKernel{layout, function{module: fmt.Sprint("elementwise ", len(d.modules)+len(d.retired)), name: ptx.Entry}}
	d.modules[k.module] = module
	if err := d.load(&k.function); err != nil {
		return nil, err
	}
	if d.mapper.written == nil {
		d.mapper.written = map[ptx.Variant]*writtenKernel{}
	}
	d.mapper.written[v] = k
	return k, nil
}

// fixedKernel returns a kernel of an embedded module.
func (d *device) fixedKernel(module, name string) *function {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.mapper.fixed == nil {
		d.mapper.fixed = map[[2]string]*function{}
	}
	key := [2]string{module, name}
	if d.mapper.fixed[key] == nil {
		d.mapper.fixed[key] = &function{module: module, name: name}
	}
	return d.mapper.fixed[key]
}
