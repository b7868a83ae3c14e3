package gonumx

import (
	"gonum.org/v1/gonum/blas"

	"github.com/basalt-go/basalt/internal/cpu/kernel"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
)

// This file has the routines for a symmetric matrix of which one triangle is stored. Those of
// level 3 halve it, so that nearly all work is gemm, and pass small blocks on the diagonal through scratch memory.

// leafOrder is the largest such block.
const leafOrder = 48

// halfOf returns where a matrix of order n > leafOrder is cut, at a multiple of every tile's height.
func halfOf(n int) int { return (n/2 + 23) / 24 * 24 }

func (r *routines[T]) symm(s blas.Side, ul blas.Uplo, m, n int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) bool {
	order, onRight := orderOn(s, m, n), s == blas.Right
	matrix, in, out := matrixIn(a, order, order, lda), matrixIn(b, m, n, ldb), matrixIn(c, m, n, ldc)
	if alpha == 0 || !isUplo(ul) || !apart(out, matrix) || !apart(out, in) {
		return false
	}
	scratch := r.scratch.take(leafOrder * leafOrder)
	r.symmLower(out.block(onRight), alpha, matrix.block(ul == blas.Upper), in.block(onRight), beta, *scratch)
	r.scratch.give(scratch)
	return true
}

// symmLower sets C = alpha·A·B + beta·C from the lower triangle of A.
func (r *routines[T]) symmLower(c driver.Block[T], alpha T, a, b driver.Block[T], beta T, scratch []T) {
	n := a.Rows
	if n <= leafOrder {
		stored := a.Hull().Host()
		row, col := a.Strides()
		for i := range n {
			for j := range i + 1 {
				scratch[i*n+j], scratch[j*n+i] = stored[i*row+j*col], stored[i*row+j*col]
			}
		}
		_ = r.level3.Gemm(nil, c, alpha, matrixIn(scratch, n, n, n).block(c.ByColumn), b, beta)
		return
	}
	half := halfOf(n)
	rest, cols := n-half, c.Cols
	cTop, cBottom, bTop, bBottom := c.Sub(0, 0, half, cols), c.Sub(half, 0, rest, cols), b.Sub(0, 0, half, cols), b.Sub(half, 0, rest, cols)
	r.symmLower(cTop, alpha, a.Sub(0, 0, half, half), bTop, beta, scratch)
	r.symmLower(cBottom, alpha, a.Sub(half, half, rest, rest), bBottom, beta, scratch)
	corner := a.Sub(half, 0, rest, half)
	_ = r.level3.Gemm(nil, cBottom, alpha, corner, bTop, 1)
	_ = r.level3.Gemm(nil, cTop, alpha, corner.T(), bBottom, 1)
}

func (r *routines[T]) syr2k(ul blas.Uplo, t blas.Transpose, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) bool {
	left, right, out, transposed := factorIn(a, t, n, k, lda), factorIn(b, t, n, k, ldb), matrixIn(c, n, n, ldc), t != blas.NoTrans
	if alpha == 0 || !isUplo(ul) || !apart(out, left) || !apart(out, right) ||
		transposed && left.mostlyZero(blas.All, n) && right.mostlyZero(blas.All, n) {
		return false
	}
	scratch := r.scratch.take(leafOrder * leafOrder)
	r.syr2kLower(out.block(ul == blas.Upper), alpha, left.block(transposed), right.block(transposed), beta, *scratch)
	r.scratch.give(scratch)
	return true
}

// syr2kLower sets the lower triangle of C to that of alpha·(A·Bᵀ + B·Aᵀ) + beta·C.
func (r *routines[T]) syr2kLower(c driver.Block[T], alpha T, a, b driver.Block[T], beta T, scratch []T) {
	n, k := a.Rows, a.Cols
	if n <= leafOrder {
		_ = r.level3.Gemm(nil, matrixIn(scratch, n, n, n).block(false), alpha, a, b.T(), 0)
		stored := c.Hull().Host()
		row, col := c.Strides()
		for i := range n {
			for j := range i + 1 {
				stored[i*row+j*col] = plusScaled(scratch[i*n+j]+scratch[j*n+i], beta, stored[i*row+j*col])
			}
		}
		return
	}
	half := halfOf(n)
	rest := n - half
	aTop, aBottom, bTop, bBottom := a.Sub(0, 0, half, k), a.Sub(half, 0, rest, k), b.Sub(0, 0, half, k), b.Sub(half, 0, rest, k)
	r.syr2kLower(c.Sub(0, 0, half, half), alpha, aTop, bTop, beta, scratch)
	r.syr2kLower(c.Sub(half, half, rest, rest), alpha, aBottom, bBottom, beta, scratch)
	corner := c.Sub(half, 0, rest, half)
	_ = r.level3.Gemm(nil, corner, alpha, aBottom, bTop.T(), beta)
	_ = r.level3.Gemm(nil, corner, alpha, bBottom, aTop.T(), 1)
}

// plusScaled returns sum + beta·old, in which beta = 0 hides even NaN.
func plusScaled[T elem.Float](sum, beta, old T) T {
	if beta == 0 {
		return sum
	}
	return sum + beta*old
}

func (r *routines[T]) symv(ul blas.Uplo, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) bool {
	out := matrixIn(y, n, 1, incY)
	if alpha == 0 || !isUplo(ul) || !apart(out, matrixIn(a, n, n, lda)) || !apart(out, matrixIn(x, n, 1, incX)) {
		return false
	}
	scratch := r.scratch.take(2 * n)
	in, sums := (*scratch)[:n], (*scratch)[n:]
	gathered(in, x, incX)
	clear(sums)
	r.addSymmetric(sums, ul == blas.Upper, a, lda, in)
	for i, sum := range sums {
		y[i*incY] = plusScaled(alpha*sum, beta, y[i*incY])
	}
	r.scratch.give(scratch)
	return true
}

// addSymmetric adds A·x to y, and reads each stored element once. Rows go in groups; the one
// group that may be short is that with nothing beside its block on the diagonal.
func (r *routines[T]) addSymmetric(y []T, upper bool, a []T, lda int, x []T) {
	const group = kernel.MirrorColumns
	n, top := len(x), 0
	if !upper {
		top = (n-1)%group + 1 - group
	}
	for ; top < n; top += group {
		first, end := max(top, 0), min(top+group, n)
		lo, hi := 0, first
		if upper {
			lo, hi = end, n
		}
		if lo < hi {
			f, out := (*[group]T)(x[first:]), (*[group]T)(y[first:])
			s0, s1, s2, s3 := r.set.Mirror(hi-lo, &a[first*lda+lo], lda, &x[lo], &y[lo], f[0], f[1], f[2], f[3])
			out[0], out[1], out[2], out[3] = out[0]+s0, out[1]+s1, out[2]+s2, out[3]+s3
		}
		for i := first; i < end; i++ {
			lo, hi = first, i
			if upper {
				lo, hi = i+1, end
			}
			sum := a[i*lda+i] * x[i]
			for j := lo; j < hi; j++ {
				sum += a[i*lda+j] * x[j]
				y[j] += a[i*lda+j] * x[i]
			}
			y[i] += sum
		}
	}
}
