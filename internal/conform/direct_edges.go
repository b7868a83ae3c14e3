package conform

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/factor"
)

func neumann[T basalt.Float](n int) *matrix[T] {
	return fromRows(n, n, func(i int, put func(int, T)) {
		put(i-1, -1)
		put(i, T(min(i, 1)+min(n-1-i, 1)))
		put(i+1, -1)
	})
}

// pivotOf expects a PivotError, and returns it.
func pivotOf(t *trial, err error) *basalt.PivotError {
	var pivot *basalt.PivotError
	t.expect(errors.As(err, &pivot), "want a PivotError, got: %v", err)
	return pivot
}

func directEdgeCases[T basalt.Float](cases *caseList[T]) {
	var defaults factor.SparseOptions
	addForSparseMethods(cases, "singular", func(t *trial, method factor.Method) {
		for name, m := range map[string]*matrix[T]{
			"Neumann": neumann[T](3), "long Neumann": neumann[T](200), "stored zero": diagonalMatrix[T](1, 0, 2),
			"empty row": fromDense([]T{2, 0, 1}, []T{0, 0, 0}, []T{1, 0, 2}),
		} {
			t.step(name, func() {
				f, err := trySparse(t, m.upload(t), method, defaults)
				if method == factor.MethodQR {
					t.ok(err)
					t.expect(f.Rank() == m.Cols-1, "rank %d", f.Rank())
					expectSolves(t, m, f.Apply, aligned, 1000)
				} else if pivot := pivotOf(t, err); m.at(1, 1) == 0 {
					t.expect(pivot.Index == 1, "%v; want index 1", pivot)
				}
			})
		}
	})
	cases.add("direct/csr-cholesky/indefinite", func(t *trial) {
		_, err := trySparse(t, fromDense([]T{4, 0, 1}, []T{0, -1, 0}, []T{1, 0, 3}).upload(t), factor.MethodCholesky, defaults)
		t.refused(err, basalt.ErrIndefinite)
		t.expect(pivotOf(t, err).Index == 1, "%v; want row 1", err)
	})
	cases.add("direct/csr-qr/least-squares", func(t *trial) {
		for _, c := range []struct {
			m    *matrix[T]
			b    []T
			want []float64
		}{
			{fromDense([]T{1, 0}, []T{1, 1}, []T{1, 2}), []T{6, 0, 0}, []float64{5, -3}},
			{fromDense([]T{1, 1, 0}, []T{0, 1, 1}), []T{3, 3}, []float64{1, 2, 1}},
			{fromDense([]T{1, 1}, []T{2, 2}, []T{3, 3}), []T{2, 4, 6}, []float64{1, 1}},
		} {
			p := newSystem(t, c.m, c.b...)
			t.ok(sparseFactors(t, c.m, factor.MethodQR, defaults).Apply(p.x.Vector, p.b.Vector))
			p.expectSolution(c.want...)
		}
	})
	cases.add("direct/csr-ldl/facts", func(t *trial) {
		// T(n) − 1.5·I has the eigenvalues 0.5 − 2·cos(kπ/(n+1)).
		const n = 30
		m, logDet, negative := fromRows(n, n, func(i int, put func(int, T)) { put(i-1, -1); put(i, 0.5); put(i+1, -1) }), 0.0, 0
		for k := range n {
			value := 0.5 - 2*math.Cos(float64(k+1)*math.Pi/(n+1))
			if logDet += math.Log(math.Abs(value)); value < 0 {
				negative++
			}
		}
		ldl := sparseFactors(t, m, factor.MethodLDL, defaults)
		inertia, err := ldl.Inertia()
		t.ok(err)
		t.expect(inertia == factor.Inertia{Positive: n - negative, Negative: negative}, "the inertia is %+v, want %d negative", inertia, negative)
		for _, f := range []*factor.Sparse[T]{ldl, sparseFactors(t, m, factor.MethodLU, defaults)} {
			got, sign := f.LogDet()
			t.expect(math.Abs(got-logDet) < 1e-3 && sign == 1-negative%2*2, "log |det| is %v with sign %d, want %v", got, sign, logDet)
		}
		cholesky := sparseFactors(t, secondDifference[T](n), factor.MethodCholesky, defaults)
		got, sign := cholesky.LogDet()
		within(t, "log det T(n)", got*float64(sign), math.Log(n+1), 1e-4)
		cond, err := cholesky.Cond()
		t.ok(err)
		within(t, "the condition number", cond, n*(n+2)/2, 0.01)
	})
	addForSparseMethods(cases, "scale", func(t *trial, method factor.Method) {
		for _, scale := range byPrecision[T]([]float64{1e-25, 1e20}, []float64{1e-170, 1e170}) {
			t.step(fmt.Sprint(scale), func() {
				s := T(scale)
				p := newSystem(t, fromDense([]T{4 * s, s}, []T{s, 3 * s}), s, 2*s)
				t.ok(sparseFactors(t, p.host, method, defaults).Apply(p.x.Vector, p.b.Vector))
				p.expectSolution(1.0/11, 7.0/11)
			})
		}
	})
	addForSparseMethods(cases, "refusals", checkSparseRefusals[T])
}

func checkSparseRefusals[T basalt.Float](t *trial, method factor.Method) {
	var defaults factor.SparseOptions
	refused := func(m *matrix[T], opts factor.SparseOptions, kind error) {
		t.refused(errorOf(trySparse(t, m.upload(t), method, opts)), kind)
	}
	m := secondDifference[T](3)
	refused(diagonalMatrix(1, T(math.Inf(1))), defaults, basalt.ErrInvalid)
	refused(m, factor.SparseOptions{PivotThreshold: 2}, basalt.ErrInvalid)
	refused(m, factor.SparseOptions{Ordering: 99}, basalt.ErrInvalid)
	t.refused(errorOf(trySparse[T](t, nil, method, defaults)), basalt.ErrInvalid)
	if method != factor.MethodQR {
		refused(fromDense([]T{1, 2}), defaults, basalt.ErrShape)
	}
	if method == factor.MethodCholesky || method == factor.MethodLDL {
		refused(fromDense([]T{2, 0}, []T{1, 2}), defaults, basalt.ErrInvalid)
	}
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	t.refused(errorOf(factor.Analyze(ctx, m.upload(t), method, nil)), context.Canceled)

	f, x := sparseFactors(t, m, method, defaults), guard(t, []T{1, 2, 3}, aligned)
	t.refused(f.Apply(x.Vector, x.Vector), basalt.ErrOverlap)
	t.refused(f.Apply(x.Vector, guard(t, []T{1, 2}, aligned).Vector), basalt.ErrShape)
	t.refused(f.Apply(x.Vector, guard(t, poison[T](3), aligned).Vector), basalt.ErrInvalid)
	huge := byPrecision[T](3e38, 1.5e308)
	t.refused(f.Apply(x.Vector, guard(t, []T{T(huge), T(huge), T(huge)}, aligned).Vector), basalt.ErrSingular)
	f.Free()
	t.refused(f.Apply(x.Vector, guard(t, []T{1, 2, 3}, aligned).Vector), basalt.ErrFreed)
	t.refused((*factor.Sparse[T])(nil).Apply(x.Vector, x.Vector), basalt.ErrInvalid)
	x.unchanged("x")
}
