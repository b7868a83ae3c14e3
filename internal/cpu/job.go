package cpu

import (
	"slices"
	"sync"

	"github.com/basalt-go/basalt/internal/cpu/kernel"
	"github.com/basalt-go/basalt/internal/elem"
)

const (
	// tile is the elements in a piece of scratch memory, and in the smallest chunk.
	tile = 2048
	// maxChunks bounds the partial sums of a reduction. Chunks depend on the size
	// of the problem alone and are summed in order, so the thread count changes no bit.
	maxChunks = 256
)

// stretch returns the most elements in one call of a kernel. Sums within a call
// are formed in T, and those of calls in float64.
func stretch[T elem.Float]() int {
	if elem.Size[T]() == 4 {
		return 2 * tile
	}
	return 8 * tile
}

// kernels implements every family of driver.Kernels.
type kernels[T elem.Float] struct {
	owner *Backend // whose cleanup stops the pool
	set   *kernel.Set[T]
	pool  *pool

	mu   sync.Mutex
	idle []*job[T]
}

// job is the memory that one call needs. Jobs are reused, so calls do not allocate.
type job[T elem.Float] struct {
	set      *kernel.Set[T]
	partials []float64
	width    int           // partial sums for each chunk
	tiles    []*[4][tile]T // for each worker, made on first use

	pass     pass[T]
	product  product[T]
	project  project[T]
	residual residual[T]
	entry    entry[T]
	stage    stage[T]
}

// begin returns a job with width zeroed partial sums for each chunk.
func (k *kernels[T]) begin(chunks, width int) *job[T] {
	var j *job[T]
	k.mu.Lock()
	if last := len(k.idle) - 1; last >= 0 {
		j, k.idle = k.idle[last], k.idle[:last]
	}
	k.mu.Unlock()
	if j == nil {
		j = &job[T]{set: k.set, tiles: make([]*[4][tile]T, k.pool.threads)}
	}
	j.width, j.partials = width, slices.Grow(j.partials[:0], chunks*width)[:chunks*width]
	clear(j.partials)
	return j
}

// end takes back a job whose task has been zeroed, so that it keeps no array alive.
func (k *kernels[T]) end(j *job[T]) {
	k.mu.Lock()
	k.idle = append(k.idle, j)
	k.mu.Unlock()
}

func (j *job[T]) scratch(worker int) *[4][tile]T {
	if j.tiles[worker] == nil {
		j.tiles[worker] = new([4][tile]T)
	}
	return j.tiles[worker]
}

func (j *job[T]) sumsOf(chunk int) []float64 { return j.partials[chunk*j.width:][:j.width] }

// total returns the sum over the chunks of partial sum i.
func (j *job[T]) total(i int) (sum float64) {
	for ; i < len(j.partials); i += j.width {
		sum += j.partials[i]
	}
	return sum
}

// chunking cuts n elements into count chunks, which but for the last are of one size.
type chunking struct{ n, size, count int }

// chunksOf returns chunks that depend on n alone. Past four tiles they come in fours, so that
// threads get even shares, and grow to eight tiles before there are more.
func chunksOf(n int) chunking {
	if n <= 4*tile {
		return chunking{n, tile, ceilDiv(n, tile)}
	}
	return evenChunks(n, min(4*ceilDiv(n, 4*8*tile), maxChunks))
}

// evenChunks returns at most count chunks of whole cache lines and unrolled steps.
func evenChunks(n, count int) chunking {
	const unit = 128
	size := unit * max(1, ceilDiv(n, unit*count))
	return chunking{n, size, ceilDiv(n, size)}
}

func (c chunking) bounds(chunk int) (lo, hi int) { return chunk * c.size, min((chunk+1)*c.size, c.n) }

func ceilDiv(a, b int) int { return (a + b - 1) / b }
