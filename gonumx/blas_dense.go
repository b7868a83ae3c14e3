package gonumx

import (
	"gonum.org/v1/gonum/blas"

	"github.com/basalt-go/basalt/internal/driver"
)

// This file has the routines of levels 2 and 3 that are each one of Basalt's.

func (r *routines[T]) gemv(tA blas.Transpose, m, n int, alpha T, a []T, lda int, x []T, incX int, beta T, y []T, incY int) bool {
	if tA != blas.NoTrans {
		m, n = n, m
	}
	matrix, in, out := factorIn(a, tA, m, n, lda), matrixIn(x, n, 1, incX), matrixIn(y, m, 1, incY)
	if alpha == 0 || !apart(out, matrix) || !apart(out, in) {
		return false
	}
	_ = r.level3.Gemv(nil, out.span(), alpha, matrix.block(tA != blas.NoTrans), in.span(), beta)
	return true
}

func (r *routines[T]) ger(m, n int, alpha T, x []T, incX int, y []T, incY int, a []T, lda int) bool {
	out, column, row := matrixIn(a, m, n, lda), matrixIn(x, m, 1, max(incX, -incX)), matrixIn(y, n, 1, max(incY, -incY))
	if alpha == 0 || out.first == nil || column.first == nil || row.first == nil {
		return false
	}
	if incX < 0 || incY < 0 {
		scratch := r.scratch.take(m + n)
		defer r.scratch.give(scratch)
		column, row = gathered((*scratch)[:m], x, incX), gathered((*scratch)[m:], y, incY)
	}
	if !apart(out, column) || !apart(out, row) {
		return false
	}
	_ = r.level3.Ger(nil, out.block(false), alpha, column.span(), row.span())
	return true
}

func (r *routines[T]) trsv(ul blas.Uplo, tA blas.Transpose, d blas.Diag, n int, a []T, lda int, x []T, incX int) bool {
	matrix, out := factorIn(a, tA, n, n, lda), matrixIn(x, n, 1, incX)
	if !isUplo(ul) || !isDiag(d) || !apart(out, matrix) {
		return false
	}
	_ = r.level3.Trsv(nil, out.span(), matrix.triangle(ul, d, tA != blas.NoTrans))
	return true
}

func (r *routines[T]) gemm(tA, tB blas.Transpose, m, n, k int, alpha T, a []T, lda int, b []T, ldb int, beta T, c []T, ldc int) bool {
	left, right, out := factorIn(a, tA, m, k, lda), factorIn(b, tB, k, n, ldb), matrixIn(c, m, n, ldc)
	skipsZeros := tA != blas.NoTrans || tB == blas.NoTrans
	if alpha == 0 || !apart(out, left) || !apart(out, right) || skipsZeros && left.mostlyZero(blas.All, n) {
		return false
	}
	_ = r.level3.Gemm(nil, out.block(false), alpha, left.block(tA != blas.NoTrans), right.block(tB != blas.NoTrans), beta)
	return true
}

func (r *routines[T]) syrk(ul blas.Uplo, t blas.Transpose, n, k int, alpha T, a []T, lda int, beta T, c []T, ldc int) bool {
	in, out := factorIn(a, t, n, k, lda), matrixIn(c, n, n, ldc)
	if alpha == 0 || !isUplo(ul) || !apart(out, in) || t != blas.NoTrans && in.mostlyZero(blas.All, n) {
		return false
	}
	_ = r.level3.Syrk(nil, out.block(false), ul == blas.Upper, alpha, in.block(t != blas.NoTrans), beta)
	return true
}

func (r *routines[T]) trsm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha T, a []T, lda int, b []T, ldb int) bool {
	return r.triangular(true, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
}

func (r *routines[T]) trmm(s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha T, a []T, lda int, b []T, ldb int) bool {
	return r.triangular(false, s, ul, tA, d, m, n, alpha, a, lda, b, ldb)
}

// triangular is trmm, or with inverse trsm. It puts A on the left, by transposing both if need be.
func (r *routines[T]) triangular(inverse bool, s blas.Side, ul blas.Uplo, tA blas.Transpose, d blas.Diag, m, n int, alpha T, a []T, lda int, b []T, ldb int) bool {
	order, onRight, transposed := orderOn(s, m, n), s == blas.Right, tA != blas.NoTrans
	matrix, out := factorIn(a, tA, order, order, lda), matrixIn(b, m, n, ldb)
	switch {
	case alpha == 0 || !isUplo(ul) || !isDiag(d) || !apart(out, matrix),
		!onRight && matrix.mostlyZero(ul, n),
		onRight && !transposed && !inverse && out.mostlyZero(blas.All, n):
		return false
	case inverse:
		_ = r.level3.Trsm(nil, out.block(onRight), alpha, matrix.triangle(ul, d, transposed != onRight))
	default:
		_ = r.level3.Trmm(nil, out.block(onRight), alpha, matrix.triangle(ul, d, transposed != onRight))
	}
	return true
}

func (a operand[T]) triangle(ul blas.Uplo, d blas.Diag, transposed bool) driver.Triangle[T] {
	return driver.Triangle[T]{Block: a.block(transposed), Upper: (ul == blas.Upper) != transposed, Unit: d == blas.Unit}
}
