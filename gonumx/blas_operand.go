package gonumx

import (
	"math/bits"
	"unsafe"

	"gonum.org/v1/gonum/blas"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
)

// operand is a matrix argument as it is stored, with its rows pitch elements apart.
// A vector is one column. It fits in registers.
type operand[T elem.Float] struct {
	first             *T // nil if the argument is bad, is empty or runs backwards
	rows, cols, pitch int
}

func matrixIn[T elem.Float](data []T, rows, cols, pitch int) operand[T] {
	overflow, lastRow := bits.Mul(uint(rows-1), uint(pitch))
	if rows < 1 || cols < 1 || pitch < cols || len(data) < cols || overflow != 0 || lastRow > uint(len(data)-cols) {
		return operand[T]{}
	}
	return operand[T]{&data[0], rows, cols, pitch}
}

// factorIn is matrixIn for an argument that is rows×cols once t has been applied.
func factorIn[T elem.Float](data []T, t blas.Transpose, rows, cols, pitch int) operand[T] {
	if t == blas.Trans || t == blas.ConjTrans {
		rows, cols = cols, rows
	} else if t != blas.NoTrans {
		rows = 0
	}
	return matrixIn(data, rows, cols, pitch)
}

// gathered copies a vector with any increment to dst, and returns that.
func gathered[T elem.Float](dst, x []T, inc int) operand[T] {
	first := max(0, (1-len(dst))*inc)
	for i := range dst {
		dst[i] = x[first+i*inc]
	}
	return operand[T]{&dst[0], len(dst), 1, 1}
}

func isUplo(ul blas.Uplo) bool { return ul == blas.Upper || ul == blas.Lower }
func isDiag(d blas.Diag) bool  { return d == blas.Unit || d == blas.NonUnit }

// orderOn returns the order of the square matrix on side s of an m×n one, or 0 for a bad s.
func orderOn(s blas.Side, m, n int) int {
	switch s {
	case blas.Left:
		return m
	case blas.Right:
		return n
	}
	return 0
}

func (a operand[T]) span() driver.Span[T] {
	return driver.Span[T]{Ptr: driver.HostSpan(unsafe.Slice(a.first, 1)).Ptr, Len: a.rows, Stride: a.pitch}
}

func (a operand[T]) block(transposed bool) driver.Block[T] {
	if transposed {
		a.rows, a.cols = a.cols, a.rows
	}
	return driver.Block[T]{Ptr: driver.HostSpan(unsafe.Slice(a.first, 1)).Ptr, Rows: a.rows, Cols: a.cols, Pitch: a.pitch, ByColumn: transposed}
}

// extent returns the elements from the first to the last, gaps included.
func (a operand[T]) extent() int { return (a.rows-1)*a.pitch + a.cols }

// apart reports whether both operands are good and surely share no element. LAPACK passes
// blocks of one matrix in every call, so those are told apart, with one division.
func apart[T elem.Float](a, b operand[T]) bool {
	if a.first == nil || b.first == nil {
		return false
	}
	distance := int(uintptr(unsafe.Pointer(b.first))-uintptr(unsafe.Pointer(a.first))) / int(unsafe.Sizeof(*a.first))
	if distance < 0 {
		a, b, distance = b, a, -distance
	}
	if distance >= a.extent() {
		return true
	}
	width := b.cols
	if b.pitch != a.pitch {
		width = b.extent()
	}
	column := distance % a.pitch
	return column >= a.cols && column+width <= a.pitch
}

const (
	// samples is the most elements that mostlyZero reads, and denseSamples how many
	// of those are not 0 in a matrix that gonum no longer multiplies faster.
	samples, denseSamples = 64, 6
	// sampledFrom is the multiplications that outweigh reading those.
	sampledFrom = 1 << 15
)

// mostlyZero guesses from a fixed sample whether nearly all of a part of a is 0.
// gonum skips such elements, each of which has so many uses, and that beats any dense kernel.
func (a operand[T]) mostlyZero(part blas.Uplo, uses int) bool {
	if a.rows*a.cols*uses < sampledFrom {
		return false
	}
	// The steps, from the plastic number, spread points evenly over a square.
	const rowStep, colStep = 0xC13FA9A902A6328F, 0x91E10DA5C79E7B1D
	data, found := unsafe.Slice(a.first, a.extent()), 0
	for s := uint64(1); s <= samples && found < denseSamples; s++ {
		i, _ := bits.Mul64(s*rowStep, uint64(a.rows))
		j, _ := bits.Mul64(s*colStep, uint64(a.cols))
		if part == blas.Upper && i > j || part == blas.Lower && i < j {
			i, j = j, i
		}
		if data[int(i)*a.pitch+int(j)] != 0 {
			found++
		}
	}
	return found < denseSamples
}
