// Package csrkernel holds the innermost loops of CSR × Dense and of Pᵀ·A·P, for each
// instruction set. Assembly cannot be preempted, so callers bound each call.
package csrkernel

//go:generate go run -C ../../gen ./csrkernels ../cpu/csrkernel

import (
	"math/bits"
	"unsafe"

	"github.com/basalt-go/basalt/internal/elem"
)

// Strip sets C = alpha·A·B + beta·C for a strip of width columns. Row i of A, for i
// below rows, has the entries from start[i] up to start[i+1] of column and values.
// The rows of B and C are contiguous, and their pitches are in bytes. With beta = 0,
// C is not read. At entry k, row ahead[k] of B is prefetched. A nil ahead says that
// the rows repeat, each one column further, so that B is read as a few streams.
type Strip[T elem.Float] func(rows, width int, start, column, ahead *int32, values, b *T, bPitch int, c *T, cPitch int, alpha, beta T)

// Lookahead is how many entries ahead should lie past column, where the array allows.
const Lookahead = 12

// Set holds the kernels of one instruction set and precision.
type Set[T elem.Float] struct {
	lanes int
	// whole[i] takes lanes<<i columns, and partial fewer than lanes.
	whole   []Strip[T]
	partial Strip[T]
}

// For returns the kernels of the instruction set with that name in package kernel.
func For[T elem.Float](isa string) *Set[T] {
	for _, set := range native[isa] {
		if set, ok := set.(*Set[T]); ok {
			return set
		}
	}
	return &Set[T]{portableLanes, []Strip[T]{portable[T]}, portable[T]}
}

// Widest returns the kernel that takes the most of cols > 0 columns, and how many.
func (s *Set[T]) Widest(cols int) (Strip[T], int) {
	if cols < s.lanes {
		return s.partial, cols
	}
	i := min(bits.Len(uint(cols/s.lanes)), len(s.whole)) - 1
	return s.whole[i], s.lanes << i
}

const portableLanes = 64

func portable[T elem.Float](rows, width int, start, column, _ *int32, values, b *T, bPitch int, c *T, cPitch int, alpha, beta T) {
	row := func(first *T, offset int) []T {
		return unsafe.Slice((*T)(unsafe.Add(unsafe.Pointer(first), offset)), width)
	}
	starts := unsafe.Slice(start, rows+1)
	columns, factors := unsafe.Slice(column, starts[rows]), unsafe.Slice(values, starts[rows])
	var room [portableLanes]T
	sums := room[:width]
	for i := range rows {
		clear(sums)
		for k := starts[i]; k < starts[i+1]; k++ {
			factor := factors[k]
			for j, v := range row(b, int(columns[k])*bPitch) {
				sums[j] += factor * v
			}
		}
		out := row(c, i*cPitch)
		for j, sum := range sums {
			if sum *= alpha; beta != 0 {
				sum += beta * out[j]
			}
			out[j] = sum
		}
	}
}
