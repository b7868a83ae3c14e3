package conform

import (
	"fmt"
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/factor"
	"github.com/basalt-go/basalt/internal/elem"
)

func factorFamilies() []testCase {
	return append(
		ofType[float32](factorCases, factorEdgeCases, factorRefusalCases),
		ofType[float64](factorCases, factorEdgeCases, factorRefusalCases)...)
}

// factored is what the dense factorizations share.
type factored[T basalt.Float] interface {
	basalt.TransApplier[T]
	basalt.DenseApplier[T]
	Refactor(a *basalt.Dense[T]) error
	Inverse(dst *basalt.Dense[T]) error
	Cond() (float64, error)
	LogDet() (float64, int)
	Free()
}

// factoring is a dense factorization, by its row in the table of operations.
type factoring string

const (
	byLU        factoring = "lu"
	byCholesky  factoring = "cholesky"
	byLDL       factoring = "ldl"
	byQR        factoring = "qr"
	byPivotedQR factoring = "qr-pivoted"
)

var factorings = []factoring{byLU, byCholesky, byLDL, byQR, byPivotedQR}

func (m factoring) symmetric() bool { return m == byCholesky || m == byLDL }
func (m factoring) anyShape() bool  { return m == byQR || m == byPivotedQR }

// tryFactoring frees the result when the step ends.
func tryFactoring[T basalt.Float](t *trial, m factoring, a *basalt.Dense[T], opts factor.DenseOptions) (f factored[T], err error) {
	switch m {
	case byLU:
		f, err = factor.NewLU(a, &opts)
	case byCholesky:
		f, err = factor.NewCholesky(a, &opts)
	case byLDL:
		f, err = factor.NewLDL(a, &opts)
	default:
		opts.Pivot = m == byPivotedQR
		f, err = factor.NewQR(a, &opts)
	}
	t.later(f.Free)
	return f, err
}

func factorTable[T basalt.Float](t *trial, m factoring, a table) factored[T] {
	f, err := tryFactoring(t, m, guardTable[T](t, a, denseLayout{}).Dense, factor.DenseOptions{})
	t.ok(err)
	return f
}

// sample returns a matrix that suits the method, and is far from singular.
func (m factoring) sample(t *trial, rows, cols int) table {
	a := randomTable(t, rows, cols)
	boost := 3 * math.Sqrt(float64(max(rows, cols)))
	switch m {
	case byCholesky:
		return tableOf(rows, cols, func(i, j int) float64 { return a.at(max(i, j), min(i, j)) + 2*boost*kronecker(i, j) })
	case byLDL: // large entries across the diagonal call for 2×2 pivots
		return tableOf(rows, cols, func(i, j int) float64 { return a.at(max(i, j), min(i, j)) + 2*boost*kronecker(i+j, rows-1) })
	}
	order := t.random.Perm(min(rows, cols))
	for i, j := range order {
		a.data[i*cols+j] += 1.5 * boost
	}
	return a
}

func factorCases[T basalt.Float](cases *caseList[T]) {
	for _, m := range factorings {
		shapes, large := [][2]int{{0, 0}, {1, 1}, {2, 2}, {7, 7}, {9, 9}, {25, 25}, {49, 49}, {66, 66}}, [][2]int{{241, 241}}
		if m.anyShape() {
			shapes = [][2]int{{0, 0}, {3, 0}, {0, 3}, {1, 1}, {5, 1}, {1, 5}, {9, 9}, {40, 17}, {17, 40}, {66, 66}}
			large = [][2]int{{193, 130}, {70, 150}, {9000, 9}}
		}
		each := func(shapes [][2]int) func(*trial) {
			return func(t *trial) {
				for number, shape := range shapes {
					t.step(fmt.Sprint(shape), func() { checkFactoring[T](t, m, m.sample(t, shape[0], shape[1]), number) })
				}
			}
		}
		cases.add("factor/"+string(m)+"/shapes", each(shapes))
		cases.add("factor/"+string(m)+"/large", each(large))
	}
	cases.add("factor/qr-multiply/sides", func(t *trial) {
		for number, shape := range [][3]int{{1, 1, 1}, {9, 4, 1}, {4, 9, 3}, {30, 20, 0}, {37, 35, 5}, {70, 66, 20}} {
			t.step(fmt.Sprint(shape), func() { checkMulQ[T](t, shape[0], shape[1], shape[2], number) })
		}
	})
}

// checkFactoring factors a view, and checks the factors, the solves and the inverse.
func checkFactoring[T basalt.Float](t *trial, m factoring, values table, number int) {
	at := denseLayouts(number)
	given, opts := values, factor.DenseOptions{LowerOnly: m.symmetric() && number%3 == 0}
	if opts.LowerOnly {
		given = tableOf(values.rows, values.cols, func(i, j int) float64 { return [2]float64{values.at(i, j), math.NaN()}[max(0, min(j-i, 1))] })
	}
	input, a := guardTable[T](t, given, at[0]), roundedTable[T](values)
	f, err := tryFactoring(t, m, input.Dense, opts)
	t.ok(err)
	input.unchanged("A")
	rows, cols := f.Dims()
	t.expect(rows == a.cols && cols == a.rows, "the operator is %d×%d", rows, cols)
	checkRebuilt(t, f, a, at[1])

	for _, transposed := range []bool{false, true} {
		apply, matrix := f.Apply, a
		if transposed {
			apply, matrix = f.ApplyTrans, a.transposed()
		}
		b, x := guardTable[T](t, randomTable(t, matrix.rows, 1), at[1]), blankMatrix[T](t, matrix.cols, 1, at[2])
		t.ok(apply(x.Dense.Col(0), b.Dense.Col(0)))
		checkSolution[T](t, matrix, readTable(x), readTable(b))
	}
	b, x := guardTable[T](t, randomTable(t, a.rows, 6), at[2]), blankMatrix[T](t, a.cols, 6, at[1])
	t.ok(f.ApplyDense(x.Dense, b.Dense))
	b.unchanged("B")
	checkSolution[T](t, a, readTable(x), readTable(b))

	inverse := written(t, a.cols, a.rows, at[2], f.Inverse)
	left, right := inverse, a
	if a.rows < a.cols {
		left, right = a, inverse
	}
	size := min(a.rows, a.cols)
	nearTable[T](t, "the product with the inverse", left.product(right), identityTable(size), 10)
}

func checkRebuilt[T basalt.Float](t *trial, f factored[T], a table, at denseLayout) {
	m, n := a.rows, a.cols
	lower := func(get func(*basalt.Dense[T]) error) table {
		l := written(t, n, n, at, get)
		t.expect(l.transposed().isUpper(), "L is no lower triangle")
		return l
	}
	upper := func(get func(*basalt.Dense[T]) error) table {
		u := written(t, min(m, n), n, at, get)
		t.expect(u.isUpper(), "the upper factor is no triangle")
		return u
	}
	var product table
	rowOrder, colOrder := generate(m, func(i int) int { return i }), generate(n, func(j int) int { return j })
	switch f := f.(type) {
	case *factor.LU[T]:
		l := lower(f.L)
		t.expect(l.largest() <= 1+4*elem.Epsilon[T](), "L has an element of %v", l.largest())
		product, rowOrder = l.product(upper(f.U)), f.Permutation()
	case *factor.Cholesky[T]:
		l := lower(f.L)
		product = l.product(l.transposed())
	case *factor.LDL[T]:
		l := lower(f.L)
		product, rowOrder, colOrder = l.product(written(t, n, n, at, f.D).product(l.transposed())), f.Permutation(), f.Permutation()
	case *factor.QR[T]:
		q := written(t, m, min(m, n), at, f.Q)
		nearTable[T](t, "Qᵀ·Q", q.transposed().product(q), identityTable(q.cols), 1)
		t.expect(f.Rank() == min(m, n), "the rank is %d", f.Rank())
		product, colOrder = q.product(upper(f.R)), f.Permutation()
	}
	for _, order := range [][]int{rowOrder, colOrder} {
		t.expect(slices.Equal(slices.Sorted(slices.Values(order)), generate(len(order), func(i int) int { return i })), "%v is no permutation", order)
	}
	nearTable[T](t, "the product of the factors", product, tableOf(m, n, func(i, j int) float64 { return a.at(rowOrder[i], colOrder[j]) }), a.largest())
}

// checkSolution checks the backward error of X for A·X = B. For a tall A the residual must be
// orthogonal to its columns, and for a wide one X must lie in the span of its rows.
func checkSolution[T basalt.Float](t *trial, a, x, b table) {
	product, size := a.product(x), a.largest()*x.largest()+b.largest()
	switch {
	case a.rows > a.cols:
		nearTable[T](t, "Aᵀ·A·X", a.transposed().product(product), a.transposed().product(b), 4*a.largest()*size)
	case a.rows < a.cols:
		nearTable[T](t, "X", x, a.transposed().product(a.product(a.transposed()).solved(b)), 10*x.largest())
	default:
		nearTable[T](t, "A·X", product, b, 2*size)
	}
}

func checkMulQ[T basalt.Float](t *trial, m, n, cols, number int) {
	f, at := factorTable[T](t, byQR, byQR.sample(t, m, n)).(*factor.QR[T]), denseLayouts(number)
	q := written(t, m, m, at[0], f.Q)
	nearTable[T](t, "Qᵀ·Q", q.transposed().product(q), identityTable(m), 1)
	for i, multiply := range []func(*basalt.Dense[T]) error{f.MulQ, f.MulQTrans} {
		for _, byColumn := range []bool{false, true} {
			b := guardTable[T](t, randomTable(t, m, cols), denseLayout{at[1].offset, at[1].gap, byColumn})
			want := [2]table{q, q.transposed()}[i].product(readTable(b))
			t.ok(multiply(b.Dense))
			nearTable[T](t, "the product", readTable(b), want, 2)
		}
	}
	t.refused(f.MulQ(blankMatrix[T](t, m+1, 2, at[0]).Dense), basalt.ErrShape)
	t.refused(f.Q(blankMatrix[T](t, m, m+1, at[0]).Dense), basalt.ErrShape)
}
