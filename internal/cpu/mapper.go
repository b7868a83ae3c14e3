package cpu

import (
	"sync"

	"github.com/basalt-go/basalt/internal/cpu/vmath"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/funcs"
)

// mapper is the state of driver.Mapper.
type mapper struct {
	resolving sync.Once
	kernels   []funcs.Kernel // by the routine's ID
	passes    sync.Pool
	folds     [2]sync.Pool // by precision
}

// SubstituteKernels lets a vendor's back end replace the kernels of elementwise
// functions before the device is used. choose gets each row in each precision
// with Basalt's own kernel, and returns the kernel to use, or nil for that one.
// Kernels are called from the device's threads, on at most a few thousand elements.
func (b *Backend) SubstituteKernels(choose func(f *funcs.Func, double bool, own funcs.Kernel) funcs.Kernel) {
	kernels := b.MapKernels()
	for _, r := range funcs.Routines() {
		if r.Func == nil {
			continue
		}
		if k := choose(r.Func, r.Double, kernels[r.ID]); k != nil {
			kernels[r.ID] = k
		}
	}
}

// MapKernels implements driver.HostMapper.
func (b *Backend) MapKernels() []funcs.Kernel {
	b.mapper.resolving.Do(func() {
		for _, r := range funcs.Routines() {
			k := vmath.Lookup(b.isa.Name, r.Name, r.Double)
			if k == nil {
				k = r.Kernel
			}
			b.mapper.kernels = append(b.mapper.kernels, k)
		}
	})
	return b.mapper.kernels
}

// Map implements driver.Mapper.
func (b *Backend) Map(_ driver.Stream, w *driver.Sweep) error {
	if n := w.Dims[1]; n <= driver.DirectElements && isDirect(w) {
		for i := range w.Operands {
			w.Args[i] = hostAddress(w.Operands[i].Ptr)
		}
		b.MapKernels()[w.Program.Steps[0].ID](n, &w.Args)
		return nil
	}
	p := b.beginMap(w, false)
	b.pool.run(p, p.chunks, p.work)
	b.endMap(p)
	return nil
}

// isDirect reports whether a sweep is one kernel on one run of adjacent elements.
func isDirect(w *driver.Sweep) bool {
	direct := w.Rank == 2 && w.Dims[0] == 1 && w.Program == w.Program.Steps[0].Program
	for i := range w.Operands {
		direct = direct && w.Operands[i].Strides[1] == 1
	}
	return direct
}

// Reduce implements driver.Mapper.
func (b *Backend) Reduce(_ driver.Stream, w *driver.Sweep, how driver.Reduction) (float64, int, error) {
	p := b.beginMap(w, true)
	p.how = how
	b.pool.run(p, p.chunks, p.work)
	result := p.partials[0]
	for _, part := range p.partials[1:p.chunks] {
		result.merge(how, part)
	}
	b.endMap(p)
	return result.value, result.position, nil
}
