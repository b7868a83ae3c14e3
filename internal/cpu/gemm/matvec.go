package gemm

import (
	"math/bits"

	"github.com/basalt-go/basalt/internal/elem"
)

// matVec is a product whose C has one column. A chunk is a range of its rows, or else a band of A's columns.
type matVec[T elem.Float] struct {
	product[T]
	height, depth int // of the block that one call of the kernel takes
	bands, pitch  int // their number, and the elements from one band's sums to the next
}

const (
	// longestLine is the bytes of a vector that stay in the first-level cache while a kernel sweeps the matrix.
	longestLine = 16 << 10
	// sweepElements bounds one call of a kernel.
	sweepElements = 1 << 17
	// smallMatrix is the bytes of a matrix that is not worth sharing.
	smallMatrix = 64 << 10
	// A band has enough columns and bytes to outweigh the cost of its own sums.
	leastBandColumns, leastBandBytes = 128, 128 << 10
)

// byColumn reports whether a matrix-vector product goes along A's columns.
func (p *product[T]) byColumn() bool { return p.a.col != 1 || p.a.row == 1 && p.m > 1 }

func (e *engine[T]) matVec(p *product[T]) {
	size := elem.Size[T]()
	line := longestLine / size
	height, depth := p.m, min(p.k, line)
	isSmall := max(p.m, p.k) <= line && p.m*p.k*size <= smallMatrix
	switch {
	case isSmall && p.byColumn() && p.c.row == 1: // yᵀ = xᵀ·Aᵀ, with the sums in registers
		e.strips[0](p.k, p.m, p.b.first, 0, p.b.row, p.a.first, p.a.col, e.cols, p.c.first, 0, p.alpha, p.beta)
		return
	case isSmall && p.c.row|p.b.row == 1:
		e.dots(p.m, p.k, p.a.first, p.a.row, p.b.first, p.c.first, p.alpha, p.beta)
		return
	case isSmall:
	case p.byColumn():
		// The depth sets the order of the terms, so it does not follow the height, which follows the threads.
		depth = min(depth, sweepElements/min(p.m, line)&^3)
		if bands := min(p.k/leastBandColumns, p.m*p.k*size/leastBandBytes, mostParts); bands > 1 && p.m <= line && p.c.row == 1 {
			e.matVecInBands(p, 1<<(bits.Len(uint(bands))-1), depth)
			return
		}
		height = evenPiece(p.m, min(line, max(p.m/e.threads, 1024/size)), 4*cacheLine/size)
	default:
		height = evenPiece(p.m, min(line, sweepElements/depth, max(p.m/(2*e.threads), 4096/depth)), 8)
	}
	j := e.begin(height+e.cols+depth, 0)
	if isSmall {
		j.setRows(p, j.memory, 0, height, depth)
	} else {
		j.matVec = matVec[T]{product: *p, height: height, depth: depth}
		e.run(ceilDiv(p.m, height), p.m*p.k*size, j.matVecTask)
		j.matVec = matVec[T]{}
	}
	j.end()
}

// matVecInBands gives each worker whole columns, which it reads much faster than pieces
// of short ones. The bands' sums are added in order.
func (e *engine[T]) matVecInBands(p *product[T], bands, depth int) {
	pitch := roundUp(p.m+e.cols, cacheLine)
	j := e.begin(depth, bands*pitch)
	j.matVec = matVec[T]{*p, p.m, depth, bands, pitch}
	e.run(bands, p.m*p.k*elem.Size[T](), j.bandTask)
	j.matVec = matVec[T]{}
	e.strips[0](bands, p.m, &j.one, 0, 0, &j.sharedMemory()[0], pitch, e.cols, p.c.first, 0, p.alpha, p.beta)
	j.end()
}

func (j *job[T]) bandChunk(worker, band int) {
	s := &j.matVec
	left, right := band*s.k/s.bands, (band+1)*s.k/s.bands
	part := product[T]{m: s.m, n: 1, k: right - left, a: s.a.from(0, left), b: s.b.from(left, 0)}
	j.sweep(&part, j.sharedMemory()[band*s.pitch:], j.memoryOf(worker), 0, s.m, s.depth)
}

func (j *job[T]) matVecChunk(worker, chunk int) {
	s := &j.matVec
	top := chunk * s.height
	j.setRows(&s.product, j.memoryOf(worker), top, min(s.height, s.m-top), s.depth)
}

// setRows does some rows of a matrix-vector product.
func (j *job[T]) setRows(p *product[T], memory []T, top, rows, depth int) {
	j.sweep(p, memory, memory[rows+j.cols:], top, rows, depth)
	if y := p.c.from(top, 0); y.row == 1 {
		j.strips[0](1, rows, &j.one, 0, 0, &memory[0], 0, j.cols, y.first, 0, p.alpha, p.beta)
	} else {
		update(y.transposed(), p.alpha, memory[:rows], p.beta)
	}
}

// sweep sets sums, which have a tile to spare, to some rows of A·x. A strided x goes through room.
func (j *job[T]) sweep(p *product[T], sums, room []T, top, rows, depth int) {
	clear(sums[:rows+j.cols])
	for done := 0; done < p.k; done += depth {
		cols, x := min(depth, p.k-done), p.b.at(done, 0)
		if p.b.row != 1 {
			x = &room[0]
			copyElements(view[T]{x, 1, 1}, p.b.from(done, 0), cols, 1)
		}
		if p.byColumn() {
			j.combine(cols, rows, p.a.at(top, done), p.a.col, x, &sums[0])
		} else {
			j.dots(rows, cols, p.a.at(top, done), p.a.row, x, &sums[0], 1, 1)
		}
	}
}
