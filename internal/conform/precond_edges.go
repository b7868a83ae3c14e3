package conform

import (
	"context"
	"errors"
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

// failedPivot expects a PivotError with the index, unless that is negative.
func failedPivot(t *trial, err error, index int) {
	pivot, ok := errors.AsType[*basalt.PivotError](err)
	t.expect(ok && (index < 0 || pivot.Index == index), "got %v, want a PivotError at %d", err, index)
}

func precondEdgeCases[T basalt.Float](cases *caseList[T]) {
	cg, gmres := solvers[T]()[0], solvers[T]()[2]
	cases.add("precond/zero-pivot", func(t *trial) {
		absent := fromDense([]T{0, 1}, []T{1, 1})
		dense := owned(basalt.DenseOf(t.device, 2, 2, []T{0, 1, 1, 1}))(t)
		stored := fromDense([]T{9, 1}, []T{1, 1}).withValues([]T{0, 1, 1, 1})
		for _, a := range []basalt.Matrix[T]{absent.upload(t), stored.upload(t), dense} {
			failedPivot(t, errorOf(precond.ILU0(a, nil)), 0)
			for _, opts := range []*precond.ILUTOptions{nil, {NoMatching: true, Ordering: basalt.NaturalOrdering}} {
				applies(t, owned(precond.ILUT(context.Background(), a, opts))(t).Apply, square{{-1, 1}, {1, 0}}, aligned)
			}
			applies(t, owned(precond.BlockJacobi(a, &precond.BlockJacobiOptions{Sizes: []int{2}}))(t).Apply, square{{-1, 1}, {1, 0}}, aligned)
		}
		applies(t, owned(precond.ILU0(fromDense([]T{1, 1}, []T{1, 0}).upload(t), nil))(t).Apply, square{{0, 1}, {1, -1}}, aligned)
		singular := fromDense([]T{1, 1, 0}, []T{1, 2, 1}, []T{0, 1, 1}).upload(t)
		failedPivot(t, errorOf(precond.ILU0(singular, nil)), 2)
		failedPivot(t, errorOf(precond.ILU0(singular, &precond.ILU0Options{Ordering: basalt.Multicolor})), 1)
		failedPivot(t, errorOf(precond.ILUT(context.Background(), singular, nil)), -1)
		huge := T(byPrecision[T](1e30, 1e300))
		failedPivot(t, errorOf(precond.ILU0(fromDense([]T{1 / huge, 1}, []T{huge, 1}).upload(t), nil)), 1)
	})
	cases.add("precond/ic0/shift", func(t *trial) {
		p := newSystem(t, fromDense([]T{3, -2, 0, 2}, []T{-2, 3, -2, 0}, []T{0, -2, 3, -2}, []T{2, 0, -2, 3}), 3, -1, -1, 3)
		err := errorOf(precond.IC0(p.a, &precond.IC0Options{NoRetry: true}))
		t.refused(err, basalt.ErrIndefinite)
		failedPivot(t, err, 3)
		m := owned(precond.IC0(p.a, nil))(t)
		t.expect(m.Shift() == 0.25 && m.NNZ() == 12, "the shift is %v, with %d entries", m.Shift(), m.NNZ())
		shifted := squareFrom(p.host).mapped(func(i, j int, v float64) float64 { return v * (1 + oneIf(i == j)*m.Shift()) })
		applies(t, m.Apply, shifted.inverseWithoutFill(), aligned)
		p.converge(cg, p.a, solve.Options[T]{Precond: m})
		p.expectSolution(1, 1, 1, 1)
		t.refused(errorOf(precond.IC0(fromDense([]T{1, 100}, []T{100, 1}).upload(t), nil)), basalt.ErrIndefinite)
		lopsided := fromDense([]T{2, 0}, []T{9, 4}).withValues([]T{2, 0, 4})
		applies(t, owned(precond.IC0(lopsided.upload(t), nil))(t).Apply, square{{0.5, 0}, {0, 0.25}}, aligned)
	})
	cases.add("precond/ilut/limits", func(t *trial) {
		p := gmres.gridSystem(t, 12)
		loose := owned(precond.ILUT(context.Background(), p.a, nil))(t)
		tight := owned(precond.ILUT(context.Background(), p.a, &precond.ILUTOptions{FillLimit: 1.5, Ordering: basalt.ReverseCuthillMcKee}))(t)
		t.expect(2*tight.NNZ() <= 3*p.a.NNZ() && tight.NNZ() < loose.NNZ(), "%d and %d entries for %d", tight.NNZ(), loose.NNZ(), p.a.NNZ())
		few, more := p.fromZero(gmres, p.a, solve.Options[T]{Precond: loose}), p.fromZero(gmres, p.a, solve.Options[T]{Precond: tight})
		t.expect(few.Iterations <= 5 && more.Iterations <= 20, "%d and %d iterations", few.Iterations, more.Iterations)
	})
	cases.add("precond/chebyshev/spectrum", func(t *trial) {
		const n = 40
		host := secondDifference[T](n)
		a, dense, top := host.upload(t), squareFrom(host), 1+math.Cos(math.Pi/(n+1))
		check := func(m *precond.Polynomial[T], w square, degree int, largest float64) {
			lo, hi := m.Interval()
			t.expect(lo > 0 && hi >= largest && hi <= 1.101*largest, "the interval is [%v, %v] for eigenvalues up to %v", lo, hi, largest)
			x, y := guard(t, reals[T](t, n), strided), guard(t, poison[T](n), strided)
			t.ok(m.Apply(y.Vector, x.Vector))
			got := generate(n, func(int) float32 { return 0 })
			for i, v := range y.read() {
				got[i] = float32(v)
			}
			isProduct(t, got, dense.chebyshev(w, degree, lo, hi), generate(n, func(i int) float32 { return float32(x.data[i]) }))
		}
		check(owned(precond.Chebyshev[T](a, &precond.ChebyshevOptions{Degree: 20}))(t), dense.blocks(1).inverse(), 20, top)
		check(owned(precond.Chebyshev(opaque[T](a), &precond.ChebyshevOptions{Device: t.device}))(t), dense.identity(), 4, 2*top)
		t.refused(errorOf(precond.Chebyshev(opaque[T](a), nil)), basalt.ErrInvalid)
		t.refused(errorOf(precond.Chebyshev[T](fromDense([]T{1, 3}, []T{3, 1}).upload(t), nil)), basalt.ErrIndefinite)
	})
	cases.add("precond/options", func(t *trial) {
		a, nan := secondDifference[T](3).upload(t), math.NaN()
		for _, err := range []error{
			errorOf(precond.SOR(a, &precond.SOROptions{Omega: 2})), errorOf(precond.SSOR(a, &precond.SOROptions{Omega: nan})),
			errorOf(precond.ILU0(a, &precond.ILU0Options{Ordering: 9})), errorOf(precond.IC0(a, &precond.IC0Options{Shift: -1})),
			errorOf(precond.ILUT(context.Background(), a, &precond.ILUTOptions{DropTol: -1})), errorOf(precond.ILUT(context.Background(), a, &precond.ILUTOptions{FillLimit: 0.5})),
			errorOf(precond.ILUT(context.Background(), a, &precond.ILUTOptions{PivotThreshold: nan})), errorOf(precond.BlockJacobi(a, &precond.BlockJacobiOptions{Size: -1})),
			errorOf(precond.BlockJacobi(a, &precond.BlockJacobiOptions{Size: 3, Sizes: []int{3}})),
			errorOf(precond.Chebyshev[T](a, &precond.ChebyshevOptions{Degree: 65})),
			errorOf(precond.Chebyshev[T](a, &precond.ChebyshevOptions{Smallest: 2, Largest: 1})),
			new(precond.Factored[T]).Update(context.Background(), a), (*precond.Polynomial[T])(nil).Update(context.Background(), a), (*precond.Diagonal[T])(nil).Update(context.Background(), a),
		} {
			t.refused(err, basalt.ErrInvalid)
		}
		t.refused(errorOf(precond.BlockJacobi(a, &precond.BlockJacobiOptions{Sizes: []int{1, 1}})), basalt.ErrShape)
		t.refused(errorOf(precond.BlockJacobi(a, &precond.BlockJacobiOptions{Size: 1025})), basalt.ErrTooLarge)
		foreign := on(t, t.secondDevice(), func() *basalt.CSR[T] { return secondDifference[T](3).upload(t) })
		t.refused(owned(precond.ILU0(a, nil))(t).Update(context.Background(), foreign), basalt.ErrDeviceMismatch)
		t.refused(owned(precond.Chebyshev[T](a, nil))(t).Update(context.Background(), foreign), basalt.ErrDeviceMismatch)
	})
}
