package cuda

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/basalt-go/basalt/internal/dl"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/nvidia"
)

// device implements driver.Backend, and driver.Stream as its one stream. Since
// all of Basalt's work is in one order, kernels share their scratch memory, and freed memory
// can be used again at once.
type device struct {
	cu              *api
	info            driver.Info
	counters        driver.Counters
	gpu             int32
	properties      GPU
	multiprocessors int
	context, stream uintptr
	ownsStream      bool
	sides           sideStreams // users' further streams
	tf32, debug     bool

	timer atomic.Pointer[timer] // during a trace

	pool pool
	// borrow allocates temporary memory, for Free.
	borrow     func(bytes int) (driver.Ptr, error)
	mapper     mapper
	libraries  libraries
	random     randomSets
	npp        nppCaller
	painter    painter
	copy, fill *function
	// moveSingle and moveDouble copy between the layouts of Fourier transforms.
	moveSingle, moveDouble *function
	// scratch is the kernels' Scratch, for the parts of reductions.
	scratch uintptr
	// result is host memory that a reduction writes to, one at a time.
	resultMu sync.Mutex
	result   *[2]float64

	// mu keeps launches that belong together adjacent, and guards the rest.
	mu      sync.Mutex
	staged  staging
	modules map[string]uintptr
	retired []uintptr // modules that a newer copy has replaced
	graphs  map[*graph]struct{}
}

// maxResident is the most blocks that a launch with a reduction puts on a multiprocessor.
const maxResident = 8

func open(ordinal int, options []Option) (*device, error) {
	cu, err := loadDriver()
	if err != nil {
		return nil, err
	}
	return cu.open(ordinal, options...)
}

func (cu *api) open(ordinal int, options ...Option) (*device, error) {
	d := &device{cu: cu, modules: map[string]uintptr{}, graphs: map[*graph]struct{}{}}
	settings := newSettings(options)
	if err := settings.toolkit.Check(); err != nil {
		return nil, err
	}
	d.tf32, d.libraries.toolkit, d.libraries.bindings = settings.tf32, settings.toolkit, map[*library]*binding{}
	d.debug = settings.debug
	d.painter.d, d.painter.functions = d, map[imageKernel]*function{}
	d.copy, d.fill = &function{module: "memory", name: "copy"}, &function{module: "memory", name: "fill"}
	d.moveSingle, d.moveDouble = functionsOf[float32]("fft")("move"), functionsOf[float64]("fft")("move")
	if err := d.identify(ordinal); err != nil {
		return nil, err
	}
	if err := d.retainContext(); err != nil {
		return nil, err
	}
	if err := d.start(settings.stream); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

func (d *device) identify(ordinal int) (err error) {
	if d.properties, d.gpu, err = d.cu.properties(ordinal); err != nil {
		return err
	}
	g := &d.properties
	d.info = driver.Info{Name: fmt.Sprintf("cuda:%d", ordinal), Description: g.Name}
	d.multiprocessors, d.pool.mostIdle = g.Multiprocessors, int(g.Memory/4)
	d.libraries.toolkit.Newest = nvidia.NewestRelease(d.cu.release, g.Major, g.Minor)
	if g.Major < nvidia.OldestMajor {
		return fault.New(fault.ErrUnavailable, "GPU %d, %s, has compute capability %d.%d; Basalt needs 7.0 or later",
			ordinal, g.Name, g.Major, g.Minor)
	}
	return nil
}

// scratchHeader is the bytes of the kernels' Scratch before its parts.
const scratchHeader = 256

// scratchPartsBytes has room for the sums of a basis from every block, and for
// two tiles of a dense product from every multiprocessor.
func (d *device) scratchPartsBytes() int {
	return 8 * max(driver.MaxBasis*maxResident, 2*smallTile*smallTile) * d.multiprocessors
}

func (d *device) start(foreignStream *uintptr) (err error) {
	scratchBytes := uintptr(scratchHeader + d.scratchPartsBytes())
	if d.ownsStream = foreignStream == nil; d.ownsStream {
		err = d.callOut(d.cu.streamCreate, uintptr(unsafe.Pointer(&d.stream)), streamNonBlocking)
	} else {
		d.stream, err = d.checkStream(*foreignStream)
	}
	if err == nil {
		err = d.callOut(d.cu.memHostAlloc, uintptr(unsafe.Pointer(&d.result)), unsafe.Sizeof(*d.result), 0)
	}
	if err == nil {
		err = d.callOut(d.cu.memAlloc, uintptr(unsafe.Pointer(&d.scratch)), scratchBytes)
	}
	if err == nil {
		err = d.call(d.cu.memset, d.scratch, 0, scratchBytes, d.stream)
	}
	return err
}

func (d *device) Info() driver.Info          { return d.info }
func (d *device) Stream() driver.Stream      { return d }
func (d *device) Counters() *driver.Counters { return &d.counters }

func (d *device) Wait() error {
	d.counters.Waits.Add(1)
	return d.synchronize()
}

func (d *device) synchronize() error { return d.call(d.cu.streamSynchronize, d.stream) }

func (d *device) Kernels() (*driver.Kernels[float32], *driver.Kernels[float64]) {
	return newKernels[float32](d), newKernels[float64](d)
}

func newKernels[T elem.Float](d *device) *driver.Kernels[T] {
	sparse := newSparse[T](d)
	return &driver.Kernels[T]{
		Level1: newLevel1[T](d), Level3: newLevel3[T](d),
		Sparse: sparse, Algebra: newAlgebra(sparse), Fused: newFused(d, sparse),
		Factor: newFactor[T](d), Spectral: newSpectral[T](d), Sweeps: newSweeps(sparse), Multigrid: newMultigrid(sparse),
		Direct: direct[T]{d},
	}
}

// Close releases everything, and returns the first error.
func (d *device) Close() (first error) {
	note := func(err error) {
		if first == nil {
			first = err
		}
	}
	release := func(f dl.Func, handle uintptr) {
		if handle != 0 {
			note(d.call(f, handle))
		}
	}
	if d.stream != 0 {
		d.painter.weights.free(d)
		note(d.releaseIdle())
		note(d.libraries.close())
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for g := range d.graphs {
		note(g.destroy())
	}
	for _, module := range slices.AppendSeq(d.retired, maps.Values(d.modules)) {
		release(d.cu.moduleUnload, module)
	}
	release(d.cu.memFree, d.scratch)
	release(d.cu.memFreeHost, uintptr(unsafe.Pointer(d.result)))
	if d.ownsStream {
		release(d.cu.streamDestroy, d.stream)
	}
	d.result = nil
	note(d.releaseContext())
	return first
}
