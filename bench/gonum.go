package main

import (
	"errors"
	"fmt"
	"runtime"
	"time"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/gonumx"
)

// gonumProgram is work for gonum on two random matrices of one order. It returns
// the call to time, and a function that gives the call's result.
type gonumProgram func(a, b *mat.Dense) (call func() error, result func() mat.Matrix)

func gonumBenchmarks() (table []benchmark) {
	add := func(name, work string, target float64, program gonumProgram, orders ...int) {
		for _, n := range orders {
			table = append(table, benchmark{fmt.Sprintf("cpu/gonum/%s/%d", name, n), work + " after blas64.Use", "gonum", target, "",
				func(t *trial) figures { return withAndWithoutUse(t, n, program) }})
		}
	}
	add("mul", "mat.Dense.Mul", 8, gonumMul, 1024)
	add("mul", "mat.Dense.Mul", 0, gonumMul, 3, 8, 64)
	add("mulvec", "mat.VecDense.MulVec", 0, gonumMulVec, 1000)
	add("lu", "mat.LU.Factorize", 0, gonumLU, 1000)
	add("cholesky", "mat.Cholesky.Factorize", 0, gonumCholesky, 1000)
	add("qr", "mat.QR.Factorize", 0, gonumQR, 1000)
	add("eigenvalues", "mat.EigenSym.Factorize without vectors", 0, gonumEigenvalues, 1000)
	return append(table, worstCallBenchmarks()...)
}

func withAndWithoutUse(t *trial, n int, program gonumProgram) figures {
	a, b := mat.NewDense(n, n, randomValues(n*n, 1)), mat.NewDense(n, n, randomValues(n*n, 2))
	on := func(impl blas.Float64) (side, []float64) {
		call, result := program(a, b)
		calls := repeat(t.device("cpu"), call)
		using := func(count int) time.Duration {
			defer blas64.Use(blas64.Implementation())
			blas64.Use(impl)
			return calls(count)
		}
		using(1)
		return using, mat.DenseCopyOf(result()).RawMatrix().Data
	}
	ours, ourResult := on(gonumx.NewFloat64(basalt.Threads(t.threads)))
	peer, peerResult := on(gonum.Implementation{})
	check(agree(ourResult, peerResult, within(1e-12*float64(n))))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(t.threads)) // gonum's only limit on its threads
	return t.race(ours, peer, 0)
}

func gonumMul(a, b *mat.Dense) (func() error, func() mat.Matrix) {
	var c mat.Dense
	return func() error { c.Mul(a, b); return nil }, func() mat.Matrix { return &c }
}

func gonumMulVec(a, b *mat.Dense) (func() error, func() mat.Matrix) {
	var y mat.VecDense
	x := b.RowView(0)
	return func() error { y.MulVec(a, x); return nil }, func() mat.Matrix { return &y }
}

func gonumLU(a, _ *mat.Dense) (func() error, func() mat.Matrix) {
	var lu mat.LU
	var upper mat.TriDense
	return func() error { lu.Factorize(a); return nil }, func() mat.Matrix { lu.UTo(&upper); return &upper }
}

func gonumQR(a, _ *mat.Dense) (func() error, func() mat.Matrix) {
	var qr mat.QR
	var r mat.Dense
	return func() error { qr.Factorize(a); return nil }, func() mat.Matrix { qr.RTo(&r); return &r }
}

func gonumCholesky(a, _ *mat.Dense) (func() error, func() mat.Matrix) {
	var cholesky mat.Cholesky
	definite := dominantSymmetric(a)
	return func() error { return factorized(cholesky.Factorize(definite)) }, func() mat.Matrix { return cholesky.RawU() }
}

func gonumEigenvalues(a, _ *mat.Dense) (func() error, func() mat.Matrix) {
	var eigen mat.EigenSym
	symmetric := dominantSymmetric(a)
	return func() error { return factorized(eigen.Factorize(symmetric, false)) },
		func() mat.Matrix { return mat.NewVecDense(symmetric.SymmetricDim(), eigen.RawValues()) }
}

// dominantSymmetric returns the upper triangle of a with a diagonal that makes it definite.
func dominantSymmetric(a *mat.Dense) *mat.SymDense {
	n, _ := a.Dims()
	s := mat.NewSymDense(n, mat.DenseCopyOf(a).RawMatrix().Data)
	for i := range n {
		s.SetSym(i, i, float64(n))
	}
	return s
}

func factorized(ok bool) error {
	if !ok {
		return errors.New("gonum's factorization failed")
	}
	return nil
}
