package conform

import (
	"fmt"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/factor"
)

func svdLeastSquaresCases[T basalt.Float](cases *caseList[T]) {
	expect := func(t *trial, a table, b, want []float64, rankTol float64, wantRank int) {
		x := guard(t, poison[T](a.cols), strided)
		got, err := factor.LeastSquares(x.Vector, guardTable[T](t, a, denseLayout{}).Dense, guard(t, recast[T](b), strided).Vector, &factor.LeastSquaresOptions{RankTol: rankTol})
		t.ok(err)
		t.expect(got.Rank == wantRank, "the rank is %d, want %d", got.Rank, wantRank)
		allWithin(t, "x", recast[float64](x.read()), want, spectralSlack[T](3)*peakOf(want))
	}
	cases.add("spectral/svd/least-squares/known", func(t *trial) {
		deficient := table{3, 2, []float64{1, 1, 2, 2, 3, 3}}
		t.step("rank one", func() { expect(t, deficient, []float64{2, 4, 6}, []float64{1, 1}, 0, 1) })
		t.step("a line", func() {
			expect(t, table{3, 2, []float64{1, 0, 1, 1, 1, 2}}, []float64{6, 0, 0}, []float64{5, -3}, 0, 2)
		})
		t.step("one equation", func() { expect(t, table{1, 3, []float64{1, 2, 2}}, []float64{9}, []float64{1, 2, 2}, 0, 1) })
		t.step("a tolerance", func() { expect(t, diagonalTable(2, 2, []float64{2, 1e-3}), []float64{2, 1}, []float64{1, 0}, 1e-2, 1) })
		for _, scale := range spectralScales[T]() {
			t.step(fmt.Sprint("scale ", scale), func() {
				expect(t, deficient.scaled(scale), []float64{2 * scale, 4 * scale, 6 * scale}, []float64{1, 1}, 0, 1)
				expect(t, deficient.scaled(scale), []float64{2, 4, 6}, []float64{1 / scale, 1 / scale}, 0, 1)
			})
		}
	})
	cases.add("spectral/svd/least-squares/pseudo-inverse", func(t *trial) {
		for number, s := range [][4]int{
			{0, 0, 0, 2}, {0, 3, 0, 1}, {3, 0, 0, 2}, {4, 3, 3, 0}, {4, 3, 0, 2}, {1, 1, 1, 1},
			{40, 7, 7, 3}, {7, 40, 7, 3}, {33, 33, 33, 9}, {60, 30, 11, 5}, {30, 41, 29, 5},
		} {
			t.step(fmt.Sprintf("%d×%d of rank %d, %d right-hand sides", s[0], s[1], s[2], s[3]), func() { checkPseudoInverse[T](t, s[0], s[1], s[2], s[3], number) })
		}
	})
}

// checkPseudoInverse builds a matrix and its pseudo-inverse from the same factors.
func checkPseudoInverse[T basalt.Float](t *trial, m, n, rank, columns, layout int) {
	p, q, at := reflectionTable(t, m), reflectionTable(t, n), denseLayouts(layout)
	sigma := generate(rank, func(i int) float64 { return 1 + float64(i)/float64(rank) })
	inverse := q.times(diagonalTable(n, m, generate(rank, func(i int) float64 { return 1 / sigma[i] }))).times(p)
	a := guardTable[T](t, p.times(diagonalTable(m, n, sigma)).times(q), at[0])
	b := guardTable[T](t, randomTable(t, m, columns), at[1])
	slack := 4 * spectralSlack[T](max(m, n))
	expect := func(name string, want table, compute func(dst *basalt.Dense[T]) error) {
		dst := blankMatrix[T](t, want.rows, want.cols, at[2])
		t.ok(compute(dst.Dense))
		allWithin(t, name, readTable(dst).data, want.data, slack)
	}
	solution, f := inverse.times(readTable(b)), decomposed(t, a.Dense, factor.SVDOptions{Full: layout%2 == 1})
	expect("LeastSquaresDense", solution, func(x *basalt.Dense[T]) error {
		got, err := factor.LeastSquaresDense(x, a.Dense, b.Dense, nil)
		t.expect(err != nil || got.Rank == rank, "the rank is %d", got.Rank)
		return err
	})
	expect("ApplyDense", solution, func(x *basalt.Dense[T]) error { return f.ApplyDense(x, b.Dense) })
	expect("Inverse", inverse, f.Inverse)
	long, short := guardTable[T](t, randomTable(t, m, 1), at[1]), guardTable[T](t, randomTable(t, n, 1), at[1])
	expect("Apply", inverse.times(readTable(long)), func(x *basalt.Dense[T]) error { return f.Apply(x.Col(0), long.Dense.Col(0)) })
	expect("ApplyTrans", inverse.transposed().times(readTable(short)), func(x *basalt.Dense[T]) error { return f.ApplyTrans(x.Col(0), short.Dense.Col(0)) })
	rows, cols := f.Dims()
	t.expect(rows == n && cols == m && f.Device() == t.device, "the operator is %d×%d, on %v", rows, cols, f.Device())
	a.unchanged("the matrix")
	b.unchanged("the right-hand side")
}
