package gonumx

import (
	"math"
	"runtime"

	"gonum.org/v1/gonum/blas"

	"github.com/basalt-go/basalt/internal/cpu/kernel"
)

// crossover says from a call's shape whether Basalt's kernels beat gonum, whose loops start
// sooner. Its methods are inlined, so a call that stays with gonum costs little more.
// The benchmarks cpu/gonum/worst check them.
type crossover struct {
	leastSide    int // of a product of level 3
	simd, single bool
	always       bool // for tests
}

// crossoverFor allows for portable kernels, which beat gonum's Go loops only in large
// products, and never its assembly for amd64.
func crossoverFor(isa kernel.ISA, single bool) crossover {
	switch {
	case isa.Name != "generic":
		return crossover{simd: true, single: single}
	case runtime.GOARCH == "amd64":
		return crossover{leastSide: math.MaxInt}
	}
	return crossover{leastSide: 128}
}

func (c *crossover) stream(pays bool) bool { return pays && c.simd || c.always }

func (c *crossover) dot(n, incX, incY int) bool  { return c.stream(n >= 64 && incX|incY == 1) }
func (c *crossover) axpy(n, incX, incY int) bool { return c.stream(n >= 64 && incX|incY == 1) }
func (c *crossover) swap(n, incX, incY int) bool { return c.stream(n >= 24 && incX|incY == 1) }
func (c *crossover) rot(n, incX, incY int) bool  { return c.stream(n >= 16 && incX|incY == 1) }
func (c *crossover) scal(n, incX int) bool       { return c.stream(n >= 64 && incX == 1) }
func (c *crossover) nrm2(n, incX int) bool       { return c.stream(n >= 6 && incX == 1) }
func (c *crossover) asum(n, incX int) bool       { return c.stream(n >= 16 && incX == 1) }
func (c *crossover) iamax(n, incX int) bool      { return c.stream(n >= 4096 && incX == 1) }
func (c *crossover) trsv(n int) bool             { return c.stream(n >= 48) }
func (c *crossover) symv(n int) bool             { return c.stream(n >= 16) }

// gonum has assembly for gemv in float64, and in float32 calls a kernel for each row.
func (c *crossover) gemv(m, n int) bool {
	if c.single {
		return c.stream(m >= 16 || m >= 8 && n >= 64)
	}
	return c.stream(m >= 12 && n >= 16 && m*n >= 2048)
}

// ger is bound by memory, so only threads pay. gonum's assembly gets negative increments wrong.
func (c *crossover) ger(m, n, incX, incY int) bool {
	return c.stream(min(m, n) >= 64 && m*n >= 1<<18) || incX|incY < 0
}

// gonum calls a kernel for each element of C in A·Bᵀ, and otherwise for each of A.
func (c *crossover) gemm(tA, tB blas.Transpose, m, n, k int) bool {
	side, pays := min(m, n, k), m*k >= 32
	if tB == blas.NoTrans {
		pays = pays || m*k >= 16 && side > 1
	} else if tA == blas.NoTrans {
		pays = m*n >= 40 || side >= 4 && k >= 64
	}
	return pays && side >= c.leastSide || c.always
}

func (c *crossover) product(m, n int, pays bool) bool {
	return pays && min(m, n) >= c.leastSide || c.always
}

func (c *crossover) syrk(t blas.Transpose, n, k int) bool {
	return c.product(n, k, t == blas.NoTrans && n >= 12 || t != blas.NoTrans && k >= 4 && n*k >= 64)
}

func (c *crossover) syr2k(t blas.Transpose, n, k int) bool {
	return c.product(n, k, t == blas.NoTrans && n >= 4 && n*n*k >= 768 || t != blas.NoTrans && min(n, k) >= 3 && n*k >= 48)
}

func (c *crossover) symm(s blas.Side, m, n int) bool {
	return c.product(m, n, s == blas.Left && m >= 6 || s == blas.Right && min(m, n) >= 2 && m*n >= 32)
}

func (c *crossover) trsm(s blas.Side, m, n int) bool {
	return c.product(m, n, s == blas.Left && m >= 12 || s == blas.Right && min(m, n) >= 3 && m*n >= 64)
}

func (c *crossover) trmm(s blas.Side, m, n int) bool { return c.trsm(s, m, n) }
