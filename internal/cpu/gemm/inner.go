package gemm

import (
	"unsafe"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
)

// Inner is the parts of the engine that factorizations need beside Level3. Its matrices lie
// by column, and are given by their first element and their pitch. No dimension is 0.
type Inner[T elem.Float] struct{ e *engine[T] }

// InnerOf takes what New returned.
func InnerOf[T elem.Float](level3 driver.Level3[T]) Inner[T] { return Inner[T]{level3.(*engine[T])} }

// SubtractLower subtracts A·B from the lower triangle of a square C.
func (in Inner[T]) SubtractLower(c, a, b driver.Block[T]) {
	in.e.product(&product[T]{c.Rows, c.Cols, a.Cols, viewOf(&c), viewOf(&a), viewOf(&b), -1, 1, lower})
}

// SubtractThin sets C −= A·B on the calling thread and without packing, which suits a small n or k.
// C is m×n, and B[p][j] lies at p·bRow + j·bCol.
func (in Inner[T]) SubtractThin(m, n, k int, c *T, cPitch int, a *T, aPitch int, b *T, bRow, bCol int) {
	e, height := in.e, m
	if m*k > thinElements {
		height = roundUp(ceilDiv(thinElements, k), 4*e.cols)
	}
	for i := 0; i < m; i += height {
		for j := 0; j < n; {
			cols := e.stripHeight(n - j)
			e.strips[cols-1](k, min(height, m-i), advance(b, j*bCol), bCol, bRow, advance(a, i), aPitch, e.cols, advance(c, i+j*cPitch), cPitch, -1, 1)
			j += cols
		}
	}
}

// thinElements is the piece of an unpacked factor that stays in the first-level cache.
const thinElements = 2048

// AddDots adds Aᵀ·x to sums, on the calling thread.
func (in Inner[T]) AddDots(sums []T, a *T, pitch int, x []T) {
	for i := 0; i < len(x); i += 2 * thinElements {
		in.e.dots(len(sums), min(2*thinElements, len(x)-i), advance(a, i), pitch, &x[i], &sums[0], 1, 1)
	}
}

// Packed is a matrix A in the form that the microkernel reads, for many products A·B.
type Packed[T elem.Float] struct {
	first      *T
	rows, cols int
	next       int // from one panel to the next
}

// TileMultiple is a multiple of both sides of every tile.
const TileMultiple = 48

// PackedSize returns the elements that Pack needs for an m×k matrix, and SubtractPacked for a k×m one.
func PackedSize(m, k int) int { return roundUp(m, TileMultiple)*(k+cacheLine/8) + cacheLine }

// Pack copies an m×k matrix to memory, on the calling thread.
func (in Inner[T]) Pack(memory []T, m, k int, a *T, pitch int) Packed[T] {
	e, size := in.e, elem.Size[T]()
	first := &memory[-uintptr(unsafe.Pointer(&memory[0]))%cacheLine/uintptr(size)]
	p := Packed[T]{first, m, k, roundUp(k*e.cols, cacheLine/size) + cacheLine/size}
	for i, height := 0, 4*TileMultiple; i < m; i += height {
		e.pack(advance(first, i/e.cols*p.next), p.next, e.cols, e.spreadB, view[T]{advance(a, i), pitch, 1}, k, min(height, m-i))
	}
	return p
}

// SubtractPacked sets C −= A·B on the calling thread, for the rows of A from top on, which
// is a multiple of TileMultiple. C has n columns, and B is as for SubtractThin.
func (in Inner[T]) SubtractPacked(n int, c *T, cPitch int, a Packed[T], top int, b *T, bRow, bCol int, memory []T) {
	e, k := in.e, a.cols
	e.pack(&memory[0], k*e.rows, e.rows, e.spreadA, view[T]{b, bRow, bCol}, k, n)
	height := evenPiece(a.rows-top, e.bBytes/elem.Size[T]()/k, e.cols)
	for i := top; i < a.rows; i += height {
		panels, rows := advance(a.first, i/e.cols*a.next), min(height, a.rows-i)
		for j := 0; j < n; j += e.rows {
			kernel := e.packedStrip
			if n-j < e.rows {
				kernel = e.strips[n-j-1]
			}
			kernel(k, rows, &memory[j*k], 1, e.rows, panels, e.cols, a.next, advance(c, i-top+j*cPitch), cPitch, -1, 1)
		}
	}
}
