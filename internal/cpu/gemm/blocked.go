package gemm

import (
	"unsafe"

	"github.com/basalt-go/basalt/internal/elem"
)

// pass is one step of a blocked product: some rows of A, at most one depth of its
// columns, times all columns of B. A chunk is a range of those rows times one block
// of B. Chunks of one block follow each other, so a worker seldom packs a new one.
type pass[T elem.Float] struct {
	product[T]     // whose A and B start at the pass's first column and row
	top, bottom    int
	packA, packB   bool
	aNext, bNext   int // from one packed panel to the next
	height, ranges int // of rows
	width          int // of a block of B
}

const (
	// chunksPerThread keeps the wait for a pass's last chunk short.
	chunksPerThread = 32
	// leastChunk is the multiplications that outweigh the cost of taking a chunk.
	leastChunk = 1 << 16
	// stripsPerPacking is the panels of A in one chunk of its packing.
	stripsPerPacking = 16
	// nearBytes is how far the rows of an unpacked block may spread before they crowd each other out of the cache.
	nearBytes = 64 << 10
)

// depthFor returns the most columns of A in a pass. Where both factors are long
// streams of short lines, a pass takes a page of each, so the processor's
// prefetcher fetches the next while this one is multiplied.
func (e *engine[T]) depthFor(p *product[T]) int {
	if p.k >= shortestPart && p.a.row == 1 && p.b.col == 1 {
		if lines := page / elem.Size[T]() / max(p.a.col, p.b.row); lines >= 32 {
			return min(lines, e.depth)
		}
	}
	return e.depth
}

// blocked runs a product whose C has contiguous rows.
func (e *engine[T]) blocked(p *product[T]) {
	size := elem.Size[T]()
	line := cacheLine / size
	depth := evenPiece(p.k, e.depthFor(p), 1)
	width := evenPiece(p.n, e.bBytes/size/max(depth, 32), e.cols)
	// Packing pays if the copy is used often, or if the original is scattered.
	packB := p.b.col != 1 || depth*p.b.row*size > nearBytes && (depth > 32 || p.m > 8*e.rows)
	packA := p.n > 32*e.cols && depth > 16 || p.a.col*depth*size > nearBytes && depth > 32
	// A spare line after each panel keeps the panels from falling on the same cache sets.
	aNext, bNext := roundUp(depth*e.rows, line)+line, roundUp(depth*e.cols, line)+line

	slab, private, shared := p.m, e.diagonalSize(), 0
	if packA {
		slab = evenPiece(p.m, (e.aBytes/size/depth/e.rows+1)*e.rows, e.rows)
		shared = slab / e.rows * aNext
	}
	if packB {
		private += width / e.cols * bNext
	}
	j := e.begin(private, shared)
	s := &j.pass
	*s = pass[T]{product: *p, packA: packA, packB: packB, aNext: aNext, bNext: bNext, width: width}
	blocks := ceilDiv(p.n, width)
	for s.top = 0; s.top < p.m; s.top = s.bottom {
		s.bottom = min(s.top+slab, p.m)
		rows := s.bottom - s.top
		s.height = roundUp(max(rows*blocks/(chunksPerThread*e.threads), 2*e.rows, leastChunk/(width*depth)), e.rows)
		s.ranges, s.beta = ceilDiv(rows, s.height), p.beta
		for done := 0; done < p.k; done += depth {
			s.k, s.a, s.b = min(depth, p.k-done), p.a.from(0, done), p.b.from(done, 0)
			if packA {
				e.run(ceilDiv(rows, stripsPerPacking*e.rows), 2*rows*s.k*size, j.packTask)
			}
			for worker := range j.packed {
				j.packed[worker].block = 0
			}
			e.run(blocks*s.ranges, s.work(), j.passTask)
			s.beta = 1
		}
	}
	*s = pass[T]{}
	j.end()
}

func (j *job[T]) packChunk(_, chunk int) {
	s := &j.pass
	top := s.top + chunk*stripsPerPacking*j.rows
	dst := &j.sharedMemory()[chunk*stripsPerPacking*s.aNext]
	j.pack(dst, s.aNext, j.rows, j.spreadA, s.a.from(top, 0).transposed(), s.k, min(stripsPerPacking*j.rows, s.bottom-top))
}

// panels is a block of B as a strip takes it, and its columns.
type panels[T elem.Float] struct {
	first       *T
	step, next  int
	left, right int
}

func (j *job[T]) passChunk(worker, chunk int) {
	s := &j.pass
	block, top := chunk/s.ranges, s.top+chunk%s.ranges*s.height
	left, bottom := block*s.width, min(top+s.height, s.bottom)
	b := panels[T]{s.b.at(0, left), s.b.row, j.cols, left, min(left+s.width, s.n)}
	if s.part == lower && bottom <= b.left || s.part == upper && top >= b.right {
		return
	}
	if s.packB {
		b.first, b.step, b.next = &j.memoryOf(worker)[j.diagonalSize()], j.cols, s.bNext
		if j.packed[worker].block != block+1 {
			j.packed[worker].block = block + 1
			j.pack(b.first, b.next, j.cols, j.spreadB, s.b.from(0, left), s.k, b.right-left)
		}
	}
	for i := top; i < bottom; i += j.rows {
		rows := min(j.rows, bottom-i)
		a, kernel := s.a.from(i, 0), j.strips[rows-1]
		if s.packA {
			a = view[T]{&j.sharedMemory()[(i-s.top)/j.rows*s.aNext], 1, j.rows}
			if s.packB && rows == j.rows {
				kernel = j.packedStrip
			}
		}
		if s.part == whole {
			kernel(s.k, b.right-left, a.first, a.row, a.col, b.first, b.step, b.next, s.c.at(i, left), s.c.row, s.alpha, s.beta)
		} else {
			j.triangleStrip(worker, kernel, i, rows, a, &b)
		}
	}
}

// diagonalPitch is wide enough for the tiles in which the diagonal crosses a strip.
func (e *engine[T]) diagonalPitch() int { return 2*e.cols + e.rows }
func (e *engine[T]) diagonalSize() int  { return roundUp(e.rows*e.diagonalPitch(), cacheLine) }

// triangleStrip sets what lies in the product's part of the strip at row i. The
// tiles on the diagonal go through the worker's memory.
func (j *job[T]) triangleStrip(worker int, kernel strip[T], i, rows int, a view[T], b *panels[T]) {
	s := &j.pass
	columns := func(lo, hi int, c view[T]) {
		kernel(s.k, hi-lo, a.first, a.row, a.col, advance(b.first, (lo-b.left)/j.cols*b.next), b.step, b.next, c.first, c.row, s.alpha, s.beta)
	}
	clamp := func(column int) int { return min(max(column, b.left), b.right) }
	lo, hi := clamp(i/j.cols*j.cols), clamp(roundUp(i+rows, j.cols))
	if s.part == lower && b.left < lo {
		columns(b.left, lo, s.c.from(i, b.left))
	}
	if lo < hi {
		memory := j.memoryOf(worker)[:j.diagonalSize()]
		copied := view[T]{&memory[0], j.diagonalPitch(), 1}
		clear(memory) // what is left there could be subnormal, and slow
		if s.beta != 0 {
			s.copyPart(copied, s.c.from(i, lo), i, rows, lo, hi)
		}
		columns(lo, hi, copied)
		s.copyPart(s.c.from(i, lo), copied, i, rows, lo, hi)
	}
	if s.part == upper && hi < b.right {
		columns(hi, b.right, s.c.from(i, hi))
	}
}

// copyPart copies what lies in the product's part, between matrices that stand for
// so many rows of C from i on, and its columns from lo up to hi.
func (p *product[T]) copyPart(dst, src view[T], i, rows, lo, hi int) {
	for r := range rows {
		first, end := p.columnsOf(i + r)
		if first, end = max(first, lo), min(end, hi); first < end {
			copy(unsafe.Slice(dst.at(r, first-lo), end-first), unsafe.Slice(src.at(r, first-lo), end-first))
		}
	}
}
