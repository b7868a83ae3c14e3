// Package gemm is the dense BLAS of the built-in back end. Everything but the
// matrix-vector product runs on one microkernel, a strip, under the blocking of
// Goto and van de Geijn as BLIS arranges it.
//
// The order in which an element's terms are added depends on the shapes and
// layouts alone, so threads may share the elements in any way without changing a bit.
package gemm

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// Runner calls task for every chunk, perhaps on several workers, and returns when
// all are done. Work is the bytes that could be moved in the time they take. A
// task may call the Runner again.
type Runner func(chunks, work int, task func(worker, chunk int))

// engine implements driver.Level3.
type engine[T elem.Float] struct {
	kernels[T]
	blocking
	threads int
	run     Runner

	mu   sync.Mutex
	idle []*job[T]
}

// New returns the dense BLAS for the named instruction set, which the processor
// must have, on workers numbered below threads.
func New[T elem.Float](isa string, threads int, run Runner) driver.Level3[T] {
	return &engine[T]{kernels: *kernelsOf[T](isa), blocking: blockings[isa][elem.Size[T]()/8], threads: threads, run: run}
}

func (e *engine[T]) Gemv(_ driver.Stream, y driver.Span[T], alpha T, a driver.Block[T], x driver.Span[T], beta T) error {
	e.product(&product[T]{y.Len, 1, x.Len, columnOf(y), viewOf(&a), columnOf(x), alpha, beta, whole})
	return nil
}

func (e *engine[T]) Ger(_ driver.Stream, a driver.Block[T], alpha T, x, y driver.Span[T]) error {
	e.product(&product[T]{x.Len, y.Len, 1, viewOf(&a), columnOf(x), columnOf(y).transposed(), alpha, 1, whole})
	return nil
}

func (e *engine[T]) Gemm(_ driver.Stream, c driver.Block[T], alpha T, a, b driver.Block[T], beta T) error {
	e.product(&product[T]{c.Rows, c.Cols, a.Cols, viewOf(&c), viewOf(&a), viewOf(&b), alpha, beta, whole})
	return nil
}

func (e *engine[T]) GemmBatch(_ driver.Stream, batch driver.Batch, c driver.Block[T], alpha T, a, b driver.Block[T], beta T) error {
	e.batch(batch, &product[T]{c.Rows, c.Cols, a.Cols, viewOf(&c), viewOf(&a), viewOf(&b), alpha, beta, whole})
	return nil
}

func (e *engine[T]) Syrk(_ driver.Stream, c driver.Block[T], isUpper bool, alpha T, a driver.Block[T], beta T) error {
	p := product[T]{c.Rows, c.Cols, a.Cols, viewOf(&c), viewOf(&a), viewOf(&a).transposed(), alpha, beta, lower}
	if isUpper {
		p.part = upper
	}
	e.product(&p)
	return nil
}

func (e *engine[T]) Trsv(_ driver.Stream, x driver.Span[T], a driver.Triangle[T]) error {
	e.triangular(triangular[T]{x.Len, 1, columnOf(x), viewOf(&a.Block), 1, a.Upper, a.Unit, true})
	return nil
}

func (e *engine[T]) Trsm(_ driver.Stream, b driver.Block[T], alpha T, a driver.Triangle[T]) error {
	e.triangular(triangular[T]{b.Rows, b.Cols, viewOf(&b), viewOf(&a.Block), alpha, a.Upper, a.Unit, true})
	return nil
}

func (e *engine[T]) Trmm(_ driver.Stream, b driver.Block[T], alpha T, a driver.Triangle[T]) error {
	e.triangular(triangular[T]{b.Rows, b.Cols, viewOf(&b), viewOf(&a.Block), alpha, a.Upper, a.Unit, false})
	return nil
}

// job is the memory and the state of one parallel operation. Jobs are reused, so calls do not allocate.
type job[T elem.Float] struct {
	*engine[T]
	memory  []T
	private int // elements at the start of memory for each worker
	// packed is the block of B that each worker's memory holds, counting from 1.
	packed []struct {
		block int
		_     [cacheLine - 8]byte
	}
	one T

	// Only one of these is in use. It is zeroed afterwards, to keep no array alive.
	pass   pass[T]
	matVec matVec[T]
	leaf   leaf[T]
	parts  parts[T]

	// The tasks, bound once.
	packTask, passTask, matVecTask, bandTask, leafTask, partsTask func(worker, chunk int)
}

const (
	cacheLine = 64
	page      = 4 << 10
	hugePage  = 2 << 20
)

// begin returns a job with so many elements for each worker, and then so many that they share.
func (e *engine[T]) begin(private, shared int) *job[T] {
	var j *job[T]
	e.mu.Lock()
	if last := len(e.idle) - 1; last >= 0 {
		j, e.idle = e.idle[last], e.idle[:last]
	}
	e.mu.Unlock()
	if j == nil {
		j = &job[T]{engine: e, one: 1}
		j.packed = slices.Grow(j.packed, e.threads)[:e.threads]
		j.packTask, j.passTask, j.leafTask, j.partsTask = j.packChunk, j.passChunk, j.leafChunk, j.partsChunk
		j.matVecTask, j.bandTask = j.matVecChunk, j.bandChunk
	}
	j.private = roundUp(private, cacheLine/elem.Size[T]())
	if need := e.threads*j.private + shared; need > len(j.memory) {
		j.memory = alignedMemory[T](max(need, 2*len(j.memory)))
	}
	return j
}

func (j *job[T]) end() {
	j.mu.Lock()
	j.idle = append(j.idle, j)
	j.mu.Unlock()
}

func (j *job[T]) memoryOf(worker int) []T { return j.memory[worker*j.private:][:j.private] }
func (j *job[T]) sharedMemory() []T       { return j.memory[j.threads*j.private:] }

// alignedMemory returns at least n elements. Large blocks get huge pages, without
// which they map unevenly onto the sets of the second-level cache.
func alignedMemory[T elem.Float](n int) []T {
	size, alignment := elem.Size[T](), cacheLine
	if n*size >= hugePage/8 {
		alignment = hugePage
	}
	n = roundUp(n*size, alignment) / size
	memory := make([]T, n+alignment/size)
	hostmem.PreferHugePages(elem.Bytes(memory))
	return memory[int(-uintptr(unsafe.Pointer(&memory[0]))%uintptr(alignment))/size:][:n]
}
