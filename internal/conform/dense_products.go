package conform

import (
	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
)

func denseProductCases[T basalt.Float](cases *caseList[T]) {
	addDense(cases, "gemv", checkGemv[T], 4, [3]int{515, 0, 301}, [3]int{3, 0, 40001}, [3]int{20011, 0, 7}, [3]int{37, 0, 4500})
	addDense(cases, "ger", checkGer[T], 2, [3]int{515, 301}, [3]int{3, 20011}, [3]int{20011, 7})
	addDense(cases, "gemm", checkGemm[T], 3,
		[3]int{257, 261, 530}, [3]int{131, 127, 67}, [3]int{2100, 150, 33}, [3]int{140, 4200, 35},
		[3]int{9001, 16, 16}, [3]int{13, 9001, 17}, [3]int{16, 15, 20011}, [3]int{700, 9, 600}, [3]int{5, 700, 600})
	addDense(cases, "syrk", checkSyrk[T], 4, [3]int{263, 0, 20}, [3]int{50, 0, 530}, [3]int{9, 0, 20011}, [3]int{520, 0, 3})
	cases.add("dense/gemv/operator", checkDenseOperator[T])
}

func checkGemv[T basalt.Float](t *trial, p denseProblem[T]) {
	y := guard(t, realsUnlessZero(t, p.m, p.beta), p.vectorAt(1))
	a := guardMatrix(t, p.m, p.k, realsUnlessZero(t, p.m*p.k, p.alpha), p.at[0])
	x := guard(t, realsUnlessZero(t, p.k, p.alpha), p.vectorAt(2))
	t.ok(blas.MatVec(y.Vector, p.alpha, a.Dense, x.Vector, p.beta))
	allNear(t, "y", y.read(), func(i int) exact { return scaledDot(p.alpha, a.data[i*p.k:][:p.k], x.data, 1, p.beta, y.data[i]) })
	a.unchanged("A")
	x.unchanged("x")
}

func checkGer[T basalt.Float](t *trial, p denseProblem[T]) {
	a := guardMatrix(t, p.m, p.n, reals[T](t, p.m*p.n), p.at[0])
	x, y := guard(t, realsUnlessZero(t, p.m, p.alpha), p.vectorAt(1)), guard(t, realsUnlessZero(t, p.n, p.alpha), p.vectorAt(2))
	t.ok(blas.Ger(a.Dense, p.alpha, x.Vector, y.Vector))
	allNear(t, "A", a.read(), func(i int) exact { return scaledDot(p.alpha, x.data[i/p.n:][:1], y.data[i%p.n:], 1, 1, a.data[i]) })
	x.unchanged("x")
	y.unchanged("y")
}

// mostRoundedProducts bounds the multiplications of a reference in higher precision.
const mostRoundedProducts = 1 << 21

func checkGemm[T basalt.Float](t *trial, p denseProblem[T]) {
	values, large := realsUnlessZero[T], p.m*p.n*p.k > mostRoundedProducts
	if large {
		values = integersUnlessZero[T]
	}
	c := guardMatrix(t, p.m, p.n, values(t, p.m*p.n, p.beta), p.at[0])
	a := guardMatrix(t, p.m, p.k, values(t, p.m*p.k, p.alpha), p.at[1])
	b := guardMatrix(t, p.k, p.n, values(t, p.k*p.n, p.alpha), p.at[2])
	t.ok(blas.MatMul(c.Dense, p.alpha, a.Dense, b.Dense, p.beta))
	if large {
		p.expectIntegerProduct(t, c.read(), a.data, b.data, c.data)
	} else {
		p.expectProduct(t, c.read(), a.data, b.data, c.data)
	}
	a.unchanged("A")
	b.unchanged("B")
}

func (p denseProblem[T]) expectProduct(t *trial, got, a, b, old []T) {
	allNear(t, "C", got, func(i int) exact {
		return scaledDot(p.alpha, a[i/p.n*p.k:][:p.k], columnOf(b, i%p.n), p.n, p.beta, old[i])
	})
}

// expectIntegerProduct multiplies both sides by a random vector (Freivalds' check).
// Every sum is exact, so one wrong element shows.
func (p denseProblem[T]) expectIntegerProduct(t *trial, got, a, b, old []T) {
	times := func(matrix []T, x []float64) []float64 {
		return generate(len(matrix)/len(x), func(i int) (sum float64) {
			for j, v := range x {
				sum += float64(matrix[i*len(x)+j]) * v
			}
			return sum
		})
	}
	probe := generate(p.n, func(int) float64 { return float64(1 + t.random.IntN(1<<16)) })
	product, before := times(a, times(b, probe)), times(old, probe)
	for i, sum := range times(got, probe) {
		want := float64(p.alpha) * product[i]
		if p.beta != 0 {
			want += float64(p.beta) * before[i]
		}
		t.expect(sum == want, "row %d of C has the weighted sum %v, want %v", i, sum, want)
	}
}

func checkSyrk[T basalt.Float](t *trial, p denseProblem[T]) {
	part := blas.Triangle(p.number / 2 % 2)
	old := realsUnlessZero(t, p.m*p.m, p.beta)
	for i := range old {
		if !inTriangle(part, i/p.m, i%p.m) {
			old[i] = T(i)
		}
	}
	c := guardMatrix(t, p.m, p.m, old, p.at[2])
	values := realsUnlessZero[T]
	if p.k > 200 { // the rounding errors of a long sum of squares outgrow the bound
		values = integersUnlessZero[T]
	}
	a := guardMatrix(t, p.m, p.k, values(t, p.m*p.k, p.alpha), p.at[0])
	t.ok(blas.Syrk(c.Dense, part, p.alpha, a.Dense, p.beta))
	allNear(t, "C", c.read(), func(i int) exact {
		if !inTriangle(part, i/p.m, i%p.m) {
			return exact{hi: float64(i)}
		}
		return scaledDot(p.alpha, a.data[i/p.m*p.k:][:p.k], a.data[i%p.m*p.k:], 1, p.beta, old[i])
	})
	a.unchanged("A")
}

func checkDenseOperator[T basalt.Float](t *trial) {
	a := guardMatrix(t, 2, 3, []T{1, 2, 3, 4, 5, 6}, denseLayout{gap: 1})
	two, three := guard(t, poison[T](2), strided), guard(t, []T{1, 0, -2}, shifted)
	t.ok(a.Dense.Apply(two.Vector, three.Vector))
	sameBits(t, "A·x", two.read(), []T{-5, -8})
	t.ok(a.Dense.ApplyTrans(three.Vector, two.Vector))
	sameBits(t, "Aᵀ·x", three.read(), []T{-37, -50, -63})
	t.ok(a.Dense.Diagonal(two.Vector))
	sameBits(t, "the diagonal", two.read(), []T{1, 5})
	t.refused(a.Dense.Diagonal(three.Vector), basalt.ErrShape)
	square := guardMatrix(t, 2, 2, poison[T](4), denseLayout{})
	t.ok(a.Dense.ApplyDense(square.Dense, a.Dense.T()))
	sameBits(t, "A·Aᵀ", square.read(), []T{14, 32, 32, 77})
}
