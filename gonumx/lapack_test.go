package gonumx_test

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"
)

func randomDense(rows, cols int) *mat.Dense {
	return mat.NewDense(rows, cols, randomArray(rand.New(rand.NewPCG(uint64(rows), uint64(cols))), rows*cols).elements())
}

// product multiplies on gonum's own BLAS.
func product(factors ...mat.Matrix) *mat.Dense {
	var result mat.Dense
	result.Product(factors...)
	return &result
}

func using(impl blas.Float64, run func()) {
	defer blas64.Use(blas64.Implementation())
	blas64.Use(impl)
	run()
}

func near(t *testing.T, what string, got, want mat.Matrix) {
	t.Helper()
	if !mat.EqualApprox(got, want, 1e-10) {
		t.Errorf("%s:\n%.4g\nwant\n%.4g", what, mat.Formatted(got, mat.Excerpt(3)), mat.Formatted(want, mat.Excerpt(3)))
	}
}

// The order is past that from which gonum's LAPACK works in blocks.
func TestFactorizationsAfterUse(t *testing.T) {
	const n = 140
	square, tall, x := randomDense(n, n), randomDense(n+15, n), randomDense(n, 9)
	var definite mat.SymDense
	definite.SymOuterK(1, tall.T())
	for _, each := range implementations() {
		t.Run(each.name, func(t *testing.T) {
			var (
				lu                     mat.LU
				cholesky               mat.Cholesky
				qr                     mat.QR
				eigen                  mat.EigenSym
				svd                    mat.SVD
				upper                  mat.TriDense
				solved, q, r, w, u, v  mat.Dense
				inverse, fromSymmetric mat.Dense
			)
			b := product(square, x)
			using(each.double, func() {
				lu.Factorize(square)
				qr.Factorize(tall)
				if lu.SolveTo(&solved, false, b) != nil || inverse.Inverse(square) != nil ||
					!cholesky.Factorize(&definite) || !eigen.Factorize(&definite, true) || !svd.Factorize(tall, mat.SVDThin) {
					t.Fatal("a factorization failed")
				}
				cholesky.UTo(&upper)
				qr.QTo(&q)
				qr.RTo(&r)
				eigen.VectorsTo(&w)
				svd.UTo(&u)
				svd.VTo(&v)
				fromSymmetric.Mul(&definite, x)
			})
			near(t, "LU", &solved, x)
			near(t, "inverse", product(&inverse, b), x)
			near(t, "Cholesky", product(upper.T(), &upper), &definite)
			near(t, "QR", product(&q, &r), tall)
			near(t, "EigenSym", product(&w, mat.DenseCopyOf(mat.NewDiagDense(n, eigen.Values(nil))), w.T()), &definite)
			near(t, "SVD", product(&u, mat.DenseCopyOf(mat.NewDiagDense(n, svd.Values(nil))), v.T()), tall)
			near(t, "Mul", &fromSymmetric, product(&definite, x))
			for _, orthogonal := range []*mat.Dense{&w, &u, &v} {
				near(t, "orthogonality", product(orthogonal.T(), orthogonal, x), x)
			}
		})
	}
}
