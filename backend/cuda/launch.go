package cuda

import (
	"embed"
	"fmt"
	"math"
	"unsafe"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
)

//go:embed ptx/*.ptx
var ptxFiles embed.FS

// blockThreads is BLOCK of kernels/common.cuh.
const blockThreads = 256

// function is a kernel of one device. The device's lock guards what load sets.
type function struct {
	module, name string
	handle       uintptr
	resident     int // blocks that the GPU runs at once
}

// functionsOf returns what names the kernels of a source file in precision T.
func functionsOf[T elem.Float](source string) func(name string) *function {
	return func(name string) *function { return &function{module: source + "_" + elem.Name[T](), name: name} }
}

// load finds the kernel, and has the driver compile its module if this is the first.
func (d *device) load(f *function) error {
	module, loaded := d.modules[f.module]
	if !loaded {
		ptx, err := ptxFiles.ReadFile("ptx/" + f.module + ".ptx")
		if err == nil {
			err = d.callOut(d.cu.moduleLoadData, uintptr(unsafe.Pointer(&module)), uintptr(unsafe.Pointer(&append(ptx, 0)[0])))
		}
		if err != nil {
			return fmt.Errorf("loading the kernels %s: %w", f.module, err)
		}
		d.modules[f.module] = module
	}
	var handle uintptr
	var resident int32
	name := append([]byte(f.name), 0)
	err := d.callOut(d.cu.moduleGetFunction, uintptr(unsafe.Pointer(&handle)), module, uintptr(unsafe.Pointer(&name[0])))
	if err == nil {
		err = d.callOut(d.cu.occupancy, uintptr(unsafe.Pointer(&resident)), handle, blockThreads, 0)
	}
	if err != nil {
		d.retire(f, err)
		return fmt.Errorf("loading the kernel %s of %s: %w", f.name, f.module, err)
	}
	f.handle, f.resident = handle, max(1, min(int(resident), maxResident))*d.multiprocessors
	return nil
}

// retire has f loaded from a new copy of its module if err may have spoilt it. The driver
// loads a kernel at its first use; if memory lacks then, that kernel gives an unknown error ever after.
func (d *device) retire(f *function, err error) {
	if !hasStatus(err, statusOutOfMemory) && !hasStatus(err, statusUnknown) {
		return
	}
	if module, loaded := d.modules[f.module]; loaded {
		d.retired = append(d.retired, module) // other kernels and graphs still use it
		delete(d.modules, f.module)
	}
	f.handle = 0
}

const (
	maxParams = 12
	maxWords  = 40
)

// launch is a kernel with its grid and its parameters. It is comparable.
type launch struct {
	function *function
	// The grid has this many blocks, but no more than fill the GPU waves times,
	// unless that is 0. A kernel with such a limit loops over its work.
	blocks, waves int

	params, used int
	offsets      [maxParams]uint8
	words        [maxWords]uint64
}

// over returns a launch with up to one thread for each of n pieces of work.
func (f *function) over(n int) launch {
	return launch{function: f, blocks: max(1, (n+blockThreads-1)/blockThreads), waves: 8}
}

// sweep is over for a kernel that sweeps n elements of T.
func sweep[T elem.Float](f *function, n int) launch { return f.over(n * elem.Size[T]() / 16) }

// param adds one parameter: a word, or a struct of them.
func (l *launch) param(words ...uint64) *launch {
	l.offsets[l.params] = uint8(l.used)
	l.params++
	l.used += copy(l.words[l.used:l.used+len(words)], words)
	return l
}

func word(p driver.Ptr) uint64 { return uint64(p.Address()) }

func (l *launch) int(v int) *launch           { return l.param(uint64(v)) }
func (l *launch) reg(r driver.Reg) *launch    { return l.int(int(r)) }
func (l *launch) float(v float64) *launch     { return l.param(math.Float64bits(v)) }
func (l *launch) ptr(p driver.Ptr) *launch    { return l.param(word(p)) }
func (l *launch) view(v driver.Cells) *launch { return l.param(word(v.Ptr), uint64(v.Stride)) }

func (l *launch) flag(set bool) *launch {
	if set {
		return l.int(1)
	}
	return l.int(0)
}

// program extends the last parameter by a Program.
func (l *launch) program(steps []driver.Instr) *launch {
	room := l.words[l.used:][:1+2*driver.MaxProgram]
	room[0] = uint64(len(steps))
	copy(elem.Bytes(room[1:][:2*len(steps)]), elem.Bytes(steps))
	l.used += len(room)
	return l
}

// finish adds the Finish of a reduction, whose blocks must fit the scratch memory.
func (l *launch) finish(d *device, regs, out driver.Ptr, then []driver.Instr) *launch {
	l.waves = 1
	return l.param(word(regs), word(out), uint64(d.scratch)).program(then)
}

// sums is finish for a solver's primitive.
func (l *launch) sums(d *device, f driver.Frame, sums driver.Sums) *launch {
	var out driver.Ptr
	if sums.Out != driver.None {
		out = f.Regs.Ptr.Add(8 * int(sums.Out))
	}
	return l.finish(d, f.Regs.Ptr, out, sums.Then)
}

// staging holds a launch where the driver can read it.
type staging struct {
	words    [maxWords]uint64
	pointers [maxParams]uintptr
}

// stage readies l, and returns its grid and the address of its parameters'
// addresses. The caller holds the lock.
func (d *device) stage(l *launch) (blocks, params uintptr, err error) {
	if l.function.handle == 0 {
		if err := d.load(l.function); err != nil {
			return 0, 0, err
		}
	}
	d.staged.words = l.words
	for i, offset := range l.offsets[:l.params] {
		d.staged.pointers[i] = uintptr(unsafe.Pointer(&d.staged.words[offset]))
	}
	grid := l.blocks
	if l.waves > 0 {
		grid = min(grid, l.waves*l.function.resident)
	}
	return uintptr(grid), uintptr(unsafe.Pointer(&d.staged.pointers)), nil
}

// queue puts launches on s, with nothing between them.
func (d *device) queue(s driver.Stream, launches ...*launch) error {
	if r, ok := s.(*recording); ok {
		for _, l := range launches {
			r.launches = append(r.launches, *l)
		}
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, l := range launches {
		err := d.launchOnce(l)
		if err != nil && hasStatus(err, statusUnknown) { // the pool has made room, too late for that copy of the kernel
			err = d.launchOnce(l)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (d *device) launchOnce(l *launch) error {
	blocks, params, err := d.stage(l)
	if err != nil {
		return err
	}
	if err := d.call(d.cu.launchKernel, l.function.handle, blocks, 1, 1, blockThreads, 1, 1, 0, d.stream, params, 0); err != nil {
		d.retire(l.function, err)
		return fmt.Errorf("launching %s of %s: %w", l.function.name, l.function.module, err)
	}
	return nil
}
