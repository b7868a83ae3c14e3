package cpu

import (
	"math"

	"github.com/basalt-go/basalt/internal/cpu/kernel"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
)

// pass runs a stream kernel over whole spans.
type pass[T elem.Float] struct {
	kernel kernel.Stream[T]
	// spans are the kernel's arrays; those it does not use are empty. It writes
	// the first few, as many as written says.
	spans              [4]driver.Span[T]
	written            int
	alpha, beta, gamma T
	// locate makes the second result the first element of the largest magnitude.
	locate bool

	job    *job[T]
	chunks chunking
	turns  int // in which the pool hands out the chunks
	step   int // elements in one call of the kernel
}

const (
	// turnWork is the work that outweighs the cost of taking it from the pool.
	turnWork = 1 << 20
	// longestCall is the most elements in one call of a kernel that forms no sums.
	longestCall = 32 * tile
)

// apply runs a kernel that has no results.
func (k *kernels[T]) apply(p *pass[T]) { k.end(k.start(p, 0)) }

// run returns the sums of the kernel's two results over the spans.
func (k *kernels[T]) run(p *pass[T]) (s0, s1 float64) {
	j := k.start(p, 2)
	s0, s1 = j.total(0), j.total(1)
	k.end(j)
	return s0, s1
}

// start runs p and returns the job that holds its partial results, of which each chunk has 2 or 0.
func (k *kernels[T]) start(p *pass[T], width int) *job[T] {
	n, arrays, step := p.spans[0].Len, p.written, stretch[T]()
	if width == 0 {
		step = longestCall
	}
	for i := range p.spans {
		if s := &p.spans[i]; s.Len > 0 {
			if arrays++; s.Stride != 1 || p.locate {
				step = tile
			}
		}
	}
	work, turns := arrays*n*elem.Size[T](), 1
	if work >= shareFrom {
		turns = k.pool.threads * max(1, work/k.pool.threads/turnWork)
	}
	chunks := evenChunks(n, turns)
	if width > 0 {
		chunks = chunksOf(n)
	}
	turns = min(turns, chunks.count)
	j := k.begin(chunks.count, width)
	j.pass = *p
	j.pass.job, j.pass.chunks, j.pass.turns, j.pass.step = j, chunks, turns, step
	k.pool.run(&j.pass, turns, work)
	j.pass = pass[T]{}
	return j
}

func (p *pass[T]) run(worker, turn int) {
	for chunk, end := turn*p.chunks.count/p.turns, (turn+1)*p.chunks.count/p.turns; chunk < end; chunk++ {
		p.runChunk(worker, chunk)
	}
}

func (p *pass[T]) runChunk(worker, chunk int) {
	var sum0, sum1 float64
	largest, where := -1.0, 0
	for lo, end := p.chunks.bounds(chunk); lo < end; lo += p.step {
		s0, s1 := p.runTile(worker, lo, min(lo+p.step, end))
		sum0, sum1 = sum0+float64(s0), sum1+float64(s1)
		if s0 != s0 {
			s1 = s0
		}
		if p.locate && exceeds(float64(s1), largest) {
			largest, where = float64(s1), lo
		}
	}
	if sums := p.job.sumsOf(chunk); p.locate {
		sums[0], sums[1] = largest, float64(where)
	} else if len(sums) > 0 {
		sums[0], sums[1] = sum0, sum1
	}
}

// exceeds orders magnitudes, with NaN above all others.
func exceeds(a, b float64) bool { return a > b || math.IsNaN(a) && !math.IsNaN(b) }

// runTile calls the kernel once. Strided spans go through scratch memory.
func (p *pass[T]) runTile(worker, lo, hi int) (s0, s1 T) {
	var first [4]*T
	packed := false
	for i := range p.spans {
		switch s := &p.spans[i]; {
		case s.Len == 0:
		case s.Stride == 1:
			first[i] = s.At(lo)
		default:
			scratch := p.job.scratch(worker)[i][:hi-lo]
			copySpan(driver.HostSpan(scratch), s.Slice(lo, hi))
			first[i], packed = &scratch[0], true
		}
	}
	s0, s1 = p.kernel(hi-lo, first[0], first[1], first[2], first[3], p.alpha, p.beta, p.gamma)
	if packed {
		for i, s := range p.spans[:p.written] {
			if s.Stride != 1 {
				copySpan(s.Slice(lo, hi), driver.HostSpan(p.job.scratch(worker)[i][:hi-lo]))
			}
		}
	}
	return s0, s1
}
