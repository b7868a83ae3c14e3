package gemm

//go:generate go run -C ../../gen ./gemmkernels ../cpu/gemm

import "github.com/basalt-go/basalt/internal/elem"

// mostRows is the height of the tallest tile.
const mostRows = 8

// kernels is the innermost loops for one instruction set and precision. Strides
// count elements and may be negative. Assembly cannot be preempted, so callers
// bound each call.
type kernels[T elem.Float] struct {
	// rows×cols is the tile of C that is kept in registers.
	rows, cols int
	// strips[i] is for i+1 rows.
	strips [mostRows]strip[T]
	// packedStrip is for a tile's rows, with aRow = 1, aStep = rows and bStep = cols.
	packedStrip strip[T]
	// spreadA makes panels of a tile's height, and spreadB of its width.
	spreadA, spreadB spread[T]
	// transpose sets dst[j·dstPitch + i] = src[i·pitch + j], for i < 4 and j < n.
	transpose func(n int, src *T, pitch int, dst *T, dstPitch int)
	// dots sets sums[i] to alpha·Σⱼ a[i·pitch + j]·x[j] + beta·sums[i], for i < lines and j < n.
	// With beta = 0, the sums are not read.
	dots func(lines, n int, a *T, pitch int, x, sums *T, alpha, beta T)
	// combine adds Σᵢ x[i]·a[i·pitch + j] to sums[j], in an order that depends on lines alone.
	// It may spoil the sums past n, up to a whole tile.
	combine func(lines, n int, a *T, pitch int, x, sums *T)
	// solve sets X = A⁻¹·X, and multiply X = A·X.
	solve, multiply triangleKernel[T]
}

// strip sets a few rows of C, n wide and cRow apart, to alpha·A·B + beta·C. A has
// k ≥ 0 columns, with A[i][p] at i·aRow + p·aStep. B is cut into panels of a
// tile's width, which lie bNext apart and whose rows lie bStep apart. With
// beta = 0, C is not read. An element's bits do not depend on where in a strip it lies.
type strip[T elem.Float] func(k, n int, a *T, aRow, aStep int, b *T, bStep, bNext int, c *T, cRow int, alpha, beta T)

// spread copies lines > 0 that lie pitch apart into panels > 0 that lie next apart.
// Each panel gets its piece of every line, with no gaps.
type spread[T elem.Float] func(lines, panels int, src *T, pitch int, dst *T, next int)

// triangleKernel works with the lower triangle of A, which is laid out as for a
// strip and has 1 to a tile's rows. X is tiles > 0 wide, with rows xRow apart.
type triangleKernel[T elem.Float] func(rows, tiles int, a *T, aRow, aStep int, x *T, xRow int, unit bool)

// blocking is the sizes of the blocks that stay in the caches.
type blocking struct {
	// depth is the columns of A in one pass. A tile's rows of that length stay in the first level.
	depth int
	// bBytes is the size of a block of B, which stays in the second level.
	bBytes int
	// aBytes is the size of a packed block of A, which all threads share in the third.
	aBytes int
}

// blockings has an entry for each instruction set, for float32 and for float64.
var blockings = map[string][2]blocking{
	"generic": {{256, 128 << 10, 4 << 20}, {256, 128 << 10, 4 << 20}},
	"avx2":    {{512, 256 << 10, 4 << 20}, {256, 256 << 10, 4 << 20}},
	"avx512":  {{512, 576 << 10, 4 << 20}, {256, 576 << 10, 4 << 20}},
}

func kernelsOf[T elem.Float](isa string) *kernels[T] {
	for _, set := range assembled[isa] {
		if k, ok := set.(*kernels[T]); ok {
			return k
		}
	}
	return portable[T](4, 4)
}
