package gonumx

import "gonum.org/v1/gonum/blas"

// crossover says from a call's shape whether Basalt's kernels beat gonum, whose loops start
// sooner. Its methods are inlined, so a call that stays with gonum costs little more.
// The benchmarks cpu/gonum/worst check them.
type crossover struct {
	single bool // the precision
	always bool // for tests
}

func (c crossover) adjacent(n, incs, from int) bool { return n >= from && incs == 1 || c.always }

func (c crossover) dot(n, incX, incY int) bool  { return c.adjacent(n, incX|incY, 64) }
func (c crossover) axpy(n, incX, incY int) bool { return c.adjacent(n, incX|incY, 64) }
func (c crossover) swap(n, incX, incY int) bool { return c.adjacent(n, incX|incY, 24) }
func (c crossover) rot(n, incX, incY int) bool  { return c.adjacent(n, incX|incY, 16) }
func (c crossover) scal(n, incX int) bool       { return c.adjacent(n, incX, 64) }
func (c crossover) nrm2(n, incX int) bool       { return c.adjacent(n, incX, 6) }
func (c crossover) asum(n, incX int) bool       { return c.adjacent(n, incX, 16) }
func (c crossover) iamax(n, incX int) bool      { return c.adjacent(n, incX, 4096) }

// gonum has assembly for gemv in float64, and in float32 calls a kernel for each row.
func (c crossover) gemv(m, n int) bool {
	if c.single {
		return m >= 16 || m >= 8 && n >= 64 || c.always
	}
	return m >= 12 && n >= 16 && m*n >= 2048 || c.always
}

// ger is bound by memory, so only threads pay. gonum's assembly gets negative increments wrong.
func (c crossover) ger(m, n, incX, incY int) bool {
	return min(m, n) >= 64 && m*n >= 1<<18 || incX|incY < 0 || c.always
}

func (c crossover) trsv(n int) bool { return n >= 48 || c.always }
func (c crossover) symv(n int) bool { return n >= 16 || c.always }

// gonum calls a kernel for each element of C in A·Bᵀ, and otherwise for each of A.
func (c crossover) gemm(tA, tB blas.Transpose, m, n, k int) bool {
	if tA == blas.NoTrans && tB != blas.NoTrans {
		return m*n >= 40 || min(m, n, k/16) >= 4 || c.always
	}
	return m*k >= 32 || m*k >= 16 && m > 1 && k > 1 && tB == blas.NoTrans || c.always
}

func (c crossover) syrk(t blas.Transpose, n, k int) bool {
	if t == blas.NoTrans {
		return n >= 12 || c.always
	}
	return k >= 4 && n*k >= 64 || c.always
}

func (c crossover) syr2k(t blas.Transpose, n, k int) bool {
	if t == blas.NoTrans {
		return n >= 4 && n*n*k >= 768 || c.always
	}
	return k >= 3 && n*k >= 48 || c.always
}

func (c crossover) symm(s blas.Side, m, n int) bool {
	if s == blas.Left {
		return m >= 6 || c.always
	}
	return m >= 2 && n >= 2 && m*n >= 32 || c.always
}

func (c crossover) trsm(s blas.Side, m, n int) bool {
	if s == blas.Left {
		return m >= 12 || c.always
	}
	return m >= 3 && n >= 3 && m*n >= 64 || c.always
}

func (c crossover) trmm(s blas.Side, m, n int) bool { return c.trsm(s, m, n) }
