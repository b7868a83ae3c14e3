package conform

import (
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
)

func denseDiagonalCases[T basalt.Element](cases *caseList[T]) {
	cases.add("containers/diagonal", func(t *trial) {
		eachMatrixShape(t, [][2]int{{0, 2}, {1, 1}, {5, 9}, {35, 17}}, 2, func(rows, cols int, at [3]denseLayout) {
			a := guardMatrix(t, rows, cols, smallNumbers[T](t, rows*cols), at[0])
			d := guard(t, generate(min(rows, cols), func(i int) T { return [...]T{2, 4, 8}[i%3] }), strided)
			want := slices.Clone(a.data)
			for _, update := range []struct {
				name string
				call func(*basalt.Vector[T]) error
				f    func(x, y T) T
			}{
				{"AddDiagonal", a.Dense.AddDiagonal, func(x, y T) T { return x + y }},
				{"DivDiagonal", a.Dense.DivDiagonal, func(x, y T) T { return x / y }},
				{"SubDiagonal", a.Dense.SubDiagonal, func(x, y T) T { return x - y }},
				{"MulDiagonal", a.Dense.MulDiagonal, func(x, y T) T { return x * y }},
			} {
				t.ok(update.call(d.Vector))
				for i, v := range d.data {
					want[i*cols+i] = update.f(want[i*cols+i], v)
				}
				t.expect(slices.Equal(a.read(), want), "the matrix is wrong after %s", update.name)
			}
			d.unchanged("d")
		})
	})
}

func denseUpdateCases[T basalt.Float](cases *caseList[T]) {
	large := [][2]int{{515, 517}}
	cases.add("containers/dense-scale", func(t *trial) { checkLineUpdates[T](t, matrixShapes) })
	cases.add("containers/dense-scale/large", func(t *trial) { checkLineUpdates[T](t, large) })
	cases.add("containers/dense-add", func(t *trial) { checkMatAdd[T](t, matrixShapes, 3) })
	cases.add("containers/dense-add/large", func(t *trial) { checkMatAdd[T](t, large, 2) })
	cases.add("containers/csr-scale", func(t *trial) {
		a := fromDense([]T{1, 0, 2}, []T{0, 3, 4}).upload(t)
		t.ok(blas.MatScale(a, 2))
		t.ok(blas.ScaleRows(a, guard(t, []T{1, -1}, strided).Vector))
		t.ok(blas.ScaleCols(a, guard(t, []T{1, 10, 100}, strided).Vector))
		holds(t, "the values", a.Values(), []T{2, 400, -60, -800})
	})
}

func checkLineUpdates[T basalt.Float](t *trial, shapes [][2]int) {
	eachMatrixShape(t, shapes, 2, func(rows, cols int, at [3]denseLayout) {
		a := guardMatrix(t, rows, cols, integers[T](t, rows*cols), at[0])
		byRow, byCol := guard(t, integers[T](t, rows), placement{1, 1 + at[1].gap%2}), guard(t, integers[T](t, cols), placement{1, 1 + at[2].gap%2})
		t.ok(blas.ScaleRows(a.Dense, byRow.Vector))
		t.ok(blas.AddToRows(a.Dense, byCol.Vector))
		t.ok(blas.MatScale(a.Dense, -1.5))
		t.ok(blas.ScaleCols(a.Dense, byCol.Vector))
		t.ok(blas.AddToCols(a.Dense, byRow.Vector))
		allNear(t, "A", a.read(), func(k int) exact {
			r, c := byRow.data[k/cols], byCol.data[k%cols]
			return linear(-1.5*(a.data[k]*r+c), c, 1, r)
		})
		byRow.unchanged("the vector for the rows")
		byCol.unchanged("the vector for the columns")
	})
}

// weighted returns a·x + b·y, without a term whose coefficient is 0.
func weighted[T basalt.Float](a, x, b, y T) exact { return scaledDot(a, []T{1}, []T{x}, 1, b, y) }

func checkMatAdd[T basalt.Float](t *trial, shapes [][2]int, times int) {
	scalars, number := [][2]T{{1.7, -0.3}, {1, 1}, {0, 2}, {-2, 0}, {1, 0}, {0, 0}, {1, -1}}, 0
	eachMatrixShape(t, shapes, times, func(rows, cols int, at [3]denseLayout) {
		alpha, beta, n := scalars[number%len(scalars)][0], scalars[number%len(scalars)][1], rows*cols
		number++
		c := guardMatrix(t, rows, cols, poison[T](n), at[0])
		a, b := guardMatrix(t, rows, cols, realsUnlessZero(t, n, alpha), at[1]), guardMatrix(t, rows, cols, realsUnlessZero(t, n, beta), at[2])
		t.ok(blas.MatAdd(c.Dense, alpha, a.Dense, beta, b.Dense))
		sum := c.read()
		allNear(t, "C", sum, func(k int) exact { return weighted(alpha, a.data[k], beta, b.data[k]) })
		t.ok(blas.MatSub(c.Dense, a.Dense, c.Dense))
		allNear(t, "C after C = A − C", c.read(), func(k int) exact { return linear(1, a.data[k], -1, sum[k]) })
		a.unchanged("A")
		b.unchanged("B")
	})
}
