package conform

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/factor"
	"github.com/basalt-go/basalt/internal/elem"
)

func factorEdgeCases[T basalt.Float](cases *caseList[T]) {
	for _, m := range factorings {
		name := "factor/" + string(m)
		cases.add(name+"/scales", func(t *trial) { checkFactorScales[T](t, m) })
		cases.add(name+"/refactor", func(t *trial) { checkRefactor[T](t, m) })
		cases.add(name+"/concurrent", func(t *trial) { checkFactorConcurrently[T](t, m) })
		if m != byPivotedQR {
			cases.add(name+"/badly-scaled", func(t *trial) { checkBadlyScaled[T](t, m) })
		}
	}
	cases.add("factor/ldl/inertia", func(t *trial) {
		for negative, a := range []table{squareTable(2, 1, 1, 2), squareTable(0, 1, 1, 0), squareTable(0, 0, 3, 0, -1, 0, 3, 0, 0)} {
			f := factorTable[T](t, byLDL, a).(*factor.LDL[T])
			inertia, err := f.Inertia()
			t.ok(err)
			t.expect(inertia == factor.Inertia{Positive: a.rows - negative, Negative: negative}, "the inertia of %v is %+v", a.data, inertia)
			checkLogDet(t, f, math.Log([...]float64{3, 1, 9}[negative]), 1-negative%2*2)
		}
	})
	for _, m := range []factoring{byLU, byQR, byPivotedQR} {
		cases.add("factor/"+string(m)+"/determinant", func(t *trial) {
			checkLogDet(t, factorTable[T](t, m, squareTable(1, 2, 3, 4)), math.Ln2, -1)
			checkLogDet(t, factorTable[T](t, m, squareTable(0, 2, 0, 0, 0, 3, 1, 0, 0)), math.Log(6), 1)
			checkLogDet(t, factorTable[T](t, m, squareTable(1, 0, 0, 0, 0, 3, 0, 2, 0)), math.Log(6), -1)
			checkLogDet(t, factorTable[T](t, m, squareTable()), 0, 1)
		})
	}
	cases.add("factor/qr-pivoted/rank", checkRankDeficient[T])
	cases.add("factor/lu/one-call", func(t *trial) {
		a, b := guardTable[T](t, squareTable(0, 2, 4, 1), denseLayout{}), guardTable[T](t, squareTable(4, 2, 6, 5), denseLayout{})
		solve := func(x *basalt.Dense[T]) error { return factor.Solve(x.Col(0), a.Dense, b.Dense.Col(0)) }
		nearTable[T](t, "x", written(t, 2, 1, denseLayout{}, solve), table{2, 1, []float64{1, 2}}, 1)
		solve = func(x *basalt.Dense[T]) error { return factor.SolveDense(x, a.Dense, b.Dense) }
		nearTable[T](t, "X", written(t, 2, 2, denseLayout{}, solve), squareTable(1, 1, 2, 1), 1)
		t.ok(factor.Inverse(a.Dense, a.Dense))
		nearTable[T](t, "the inverse", readTable(a), squareTable(-0.125, 0.25, 0.5, 0), 1)
	})
}

func checkLogDet[T basalt.Float](t *trial, f factored[T], want float64, wantSign int) {
	got, sign := f.LogDet()
	near := got == want || math.Abs(got-want) <= 32*elem.Epsilon[T]()*max(1, math.Abs(want))
	t.expect(near && sign == wantSign, "LogDet gives %v and %d, want %v and %d", got, sign, want, wantSign)
}

// solveTable returns the operator's product with b.
func solveTable[T basalt.Float](t *trial, f factored[T], b ...float64) table {
	rows, _ := f.Dims()
	in := guardTable[T](t, table{len(b), 1, b}, denseLayout{})
	return written(t, rows, 1, denseLayout{}, func(x *basalt.Dense[T]) error { return f.Apply(x.Col(0), in.Dense.Col(0)) })
}

func checkFactorScales[T basalt.Float](t *trial, m factoring) {
	for _, s := range byPrecision[T]([]float64{1, 1e-30, 1e30}, []float64{1, 1e-290, 1e290}) {
		t.step(fmt.Sprint(s), func() {
			f := factorTable[T](t, m, squareTable(4, 1, 1, 3).scaled(s))
			nearTable[T](t, "x", solveTable(t, f, s, 2*s), table{2, 1, []float64{1. / 11, 7. / 11}}, 1)
			checkLogDet(t, f, math.Log(11)+2*math.Log(s), 1)
			cond, err := f.Cond()
			t.ok(err)
			within(t, "the condition number", cond, 25./11, 1e-5)
		})
	}
}

func checkBadlyScaled[T basalt.Float](t *trial, m factoring) {
	ones := func(n int) table { return table{n, 1, slices.Repeat([]float64{1}, n)} }
	nearTable[T](t, "x", solveTable(t, factorTable[T](t, m, squareTable(1, 0, 0, 1e-20)), 1, 1e-20), ones(2), 1)

	// D·T·D for a tridiagonal T and a graded D, which no single pass of equilibration undoes.
	const n = 6
	grade := func(i int) float64 { return math.Ldexp(1, byPrecision[T](-9, -40)*i) }
	a := tableOf(n, n, func(i, j int) float64 {
		entry := (4*kronecker(i, j) - kronecker(i, j+1) - kronecker(i+1, j)) * grade(j)
		if m == byQR {
			return entry
		}
		return entry * grade(i)
	})
	b := a.product(tableOf(n, 1, func(i, _ int) float64 { return 1 / grade(i) }))
	x := solveTable(t, factorTable[T](t, m, a), b.data...)
	nearTable[T](t, "D·x", tableOf(n, 1, func(i, _ int) float64 { return x.data[i] * grade(i) }), ones(n), 100)
	if m == byQR {
		wide := table{2, 3, []float64{1, 1, 1, 1e-20, 2e-20, 3e-20}}
		nearTable[T](t, "x", solveTable(t, factorTable[T](t, m, wide), 3, 6e-20), ones(3), 4)
	}
}

func checkRankDeficient[T basalt.Float](t *trial) {
	rankOf := func(f factored[T]) int { return f.(*factor.QR[T]).Rank() }
	f := factorTable[T](t, byPivotedQR, table{3, 2, []float64{1, 1, 2, 2, 3, 3}})
	t.expect(rankOf(f) == 1, "the rank is %d, want 1", rankOf(f))
	nearTable[T](t, "x", solveTable(t, f, 2, 4, 6), table{2, 1, []float64{1, 1}}, 1)

	f = factorTable[T](t, byPivotedQR, squareTable(0, 0, 0, 0))
	t.expect(rankOf(f) == 0, "the rank of zeros is %d", rankOf(f))
	nearTable[T](t, "x", solveTable(t, f, 1, 2), table{2, 1, []float64{0, 0}}, 0)
	checkLogDet(t, f, math.Inf(-1), 0)

	f, err := tryFactoring(t, byPivotedQR, guardTable[T](t, squareTable(1e-3, 0, 0, 1), denseLayout{}).Dense, factor.DenseOptions{RankTol: 1e-2})
	t.ok(err)
	nearTable[T](t, "x", solveTable(t, f, 1, 2), table{2, 1, []float64{0, 2}}, 1)

	for _, shape := range [][2]int{{50, 40}, {40, 50}} {
		const rank = 35
		left, right := byQR.sample(t, shape[0], rank), byQR.sample(t, rank, shape[1])
		f := factorTable[T](t, byPivotedQR, left.product(right))
		t.expect(rankOf(f) == rank, "the rank is %d, want %d", rankOf(f), rank)
		want := right.transposed().product(right.product(right.transposed()).solved(left.transposed().product(left).solved(left.transposed())))
		nearTable[T](t, "the pseudo-inverse", written(t, shape[1], shape[0], denseLayout{}, f.Inverse), want, 4*want.largest())
	}
}

func checkRefactor[T basalt.Float](t *trial, m factoring) {
	const n = 10
	f, b := factorTable[T](t, m, m.sample(t, n, n)), randomTable(t, n, 1).data
	second := m.sample(t, n, n)
	want := solveTable(t, factorTable[T](t, m, second), b...)
	refactor := func(a table) error { return f.Refactor(guardTable[T](t, a, denseLayout{}).Dense) }
	t.ok(refactor(second))
	t.refused(refactor(m.sample(t, n-1, n-1)), basalt.ErrShape)
	sameBits(t, "x", solveTable(t, f, b...).data, want.data)

	t.refused(refactor(second.scaled(math.NaN())), basalt.ErrInvalid)
	t.refused(f.Inverse(blankMatrix[T](t, n, n, denseLayout{}).Dense), basalt.ErrInvalid)
	t.ok(refactor(second))
	sameBits(t, "x", solveTable(t, f, b...).data, want.data)
}

func checkFactorConcurrently[T basalt.Float](t *trial, m factoring) {
	const n, users = 40, 4
	f, b := factorTable[T](t, m, m.sample(t, n, n)), guard(t, reals[T](t, n), aligned)
	solutions := generate(users+1, func(int) *guarded[T] { return guard(t, poison[T](n), aligned) })
	t.ok(f.Apply(solutions[users].Vector, b.Vector))
	var group sync.WaitGroup
	failures := make([]error, users)
	for i := range users {
		group.Go(func() {
			failures[i] = errors.Join(f.ApplyTrans(solutions[i].Vector, b.Vector), f.Apply(solutions[i].Vector, b.Vector))
		})
	}
	group.Wait()
	t.ok(errors.Join(failures...))
	for _, x := range solutions[:users] {
		sameBits(t, "x", x.read(), solutions[users].read())
	}
}
