package conform

import (
	"context"
	"fmt"
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/solve"
)

// solverEdgeCases are the systems that textbook solvers get wrong.
func solverEdgeCases[T basalt.Float](cases *caseList[T]) {
	var defaults solve.Options[T]
	addForSolvers(cases, "nothing-to-do", func(t *trial, s solver[T]) {
		for _, c := range []struct{ b, guess, want []T }{
			{[]T{0, 0, 0}, []T{0, 0, 0}, []T{0, 0, 0}},
			{[]T{0, 0, 0}, []T{1, 2, 3}, []T{0, 0, 0}},
			{[]T{1, 0, 1}, []T{1, 1, 1}, []T{1, 1, 1}},
			{},
		} {
			p := newSystem(t, secondDifference[T](len(c.b)), c.b...)
			t.ok(p.x.Vector.CopyFrom(c.guess))
			result := p.converge(s, p.a, solve.Options[T]{History: true})
			t.expect(result.Iterations == 0 && result.Residual == 0, "b = %v: %+v", c.b, result)
			sameBits(t, "the history", result.History, []float64{0})
			sameBits(t, "x", p.x.read(), c.want)
		}
	})
	cases.add("solve/x-within-the-operator", func(t *trial) {
		a, b := diagonalMatrix[T](4, 3).upload(t), guard(t, []T{1, 2}, aligned)
		dense, err := a.ToDense()
		t.ok(err)
		t.later(dense.Free)
		sum, err := basalt.SumOperator[T](a, dense)
		t.ok(err)
		t.later(sum.Free)
		for _, c := range []struct {
			x *basalt.Vector[T]
			a basalt.Operator[T]
		}{{a.Values(), a}, {a.Values(), a.T()}, {dense.Col(0), dense}, {dense.Diag(), sum}} {
			t.refused(errorOf(solve.CG(context.Background(), c.x, c.a, b.Vector, nil)), basalt.ErrOverlap)
		}

		// Outside code may use the matrix, and so cache its layout, before x is written.
		other, y := diagonalMatrix[T](1, 1).upload(t), guard(t, poison[T](2), aligned)
		callback := func(solve.Progress) error { return other.ApplyTrans(y.Vector, b.Vector) }
		t.ok(errorOf(solve.CG[T](context.Background(), other.Values(), a.T(), b.Vector, &solve.Options[T]{Callback: callback})))
		t.ok(callback(solve.Progress{}))
		within(t, "y[1]", float64(y.read()[1]), 4.0/3, 1e-4)
	})
	cases.add("precond/jacobi/as-an-operand", func(t *trial) {
		m, d := jacobi(t, diagonalMatrix[T](2, 4).upload(t)), guard(t, poison[T](2), strided)
		t.ok(m.Diagonal(d.Vector))
		t.ok(m.ApplyTrans(d.Vector, d.Vector))
		sameBits(t, "the diagonal, scaled", d.read(), []T{0.25, 0.0625})
		x := guard(t, []T{2, 4, 8, 16}, aligned)
		square, err := x.Vector.AsDense(2, 2)
		t.ok(err)
		t.ok(m.ApplyDense(square, square))
		t.refused(m.ApplyDense(square.Slice(0, 1, 0, 2), square.Slice(1, 2, 0, 2)), basalt.ErrShape)
		sameBits(t, "the scaled rows", x.read(), []T{1, 2, 2, 4})
	})
	addForSolvers(cases, "exact-step", func(t *trial, s solver[T]) {
		p := newSystem(t, diagonalMatrix[T](1, 1, 1), 1, 2, 3)
		within(t, "the count of iterations", float64(p.converge(s, p.a, defaults).Iterations), 1, 0)
		p.expectSolution(1, 2, 3)
		p = newSystem(t, diagonalMatrix[T](2, 4, 8), 2, 8, 24)
		within(t, "the count of iterations", float64(p.converge(s, p.a, solve.Options[T]{Precond: jacobi(t, p.a)}).Iterations), 1, 0)
		p.expectSolution(1, 2, 3)
	})
	addForSolvers(cases, "breakdown", func(t *trial, s solver[T]) {
		p := newSystem(t, fromDense([]T{0, 1}, []T{1, 0}), 1, 0)
		if result, err := p.run(context.Background(), s, p.a, defaults); err == nil || s.name == "gmres" {
			p.expectSolution(0, 1)
		} else {
			t.expect(result.Reason == solve.Breakdown, "ends with %q", result.Reason)
		}
	})
	addForSolvers(cases, "scale", checkScales[T])
	addForSolvers(cases, "preconditioned-residual", func(t *trial, s solver[T]) {
		p := newSystem(t, diagonalMatrix[T](1, 1), 1, 1)
		p.converge(s, p.a, solve.Options[T]{Precond: diagonalMatrix[T](1, 1e-12).upload(t)})
		p.expectSolution(1, 1)
	})
	addForSolvers(cases, "singular", func(t *trial, s solver[T]) {
		m := fromDense([]T{1, -1, 0}, []T{-1, 2, -1}, []T{0, -1, 1})
		p := newSystem(t, m, 1, 0, -1)
		p.converge(s, p.a, defaults)
		constant := float64(p.x.read()[1])
		p.expectSolution(constant+1, constant, constant-1)
		for _, p := range []*system[T]{newSystem(t, m, 1, 0, 0), newSystem(t, diagonalMatrix[T](0, 0), 1, 1)} {
			t.refused(errorOf(p.run(context.Background(), s, p.a, defaults)), basalt.ErrNotConverged)
		}
	})
	addForSolvers(cases, "unreachable-tolerance", func(t *trial, s solver[T]) {
		p := s.gridSystem(t, 8)
		result, err := p.run(context.Background(), s, p.a, solve.Options[T]{RelTol: 1e-30, MaxIter: 5000})
		t.refused(err, basalt.ErrNotConverged)
		t.expect(result.Reason == solve.Stagnation && result.Residual < byPrecision[T](1e-5, 1e-13), "%+v", result)
	})
	addForSolvers(cases, "not-finite", func(t *trial, s solver[T]) {
		for _, bad := range []T{T(math.NaN()), T(math.Inf(1))} {
			guess := newSystem(t, diagonalMatrix[T](1, 2), 1, 1)
			guess.x = guard(t, []T{0, bad}, aligned)
			for _, p := range []*system[T]{guess, newSystem(t, diagonalMatrix[T](1, 2), 1, bad), newSystem(t, diagonalMatrix(1, bad), 1, 1)} {
				t.refused(errorOf(s.solve(context.Background(), p.x.Vector, p.a, p.b.Vector, nil)), basalt.ErrInvalid)
				p.x.unchanged("x")
			}
		}
	})
}

func checkScales[T basalt.Float](t *trial, s solver[T]) {
	extremes := byPrecision[T]([2]float64{1e-25, 1e20}, [2]float64{1e-170, 1e170})
	for _, extreme := range extremes {
		for _, scales := range [][2]float64{{1, extreme}, {extreme, 1}, {extreme, extreme}} {
			t.step(fmt.Sprintf("A scaled by %g, b by %g", scales[0], scales[1]), func() {
				a, b, x := T(scales[0]), T(scales[1]), scales[1]/scales[0]
				p := newSystem(t, fromDense([]T{4 * a, a}, []T{a, 3 * a}), b, 2*b)
				for i, c := range []struct{ a, m basalt.Operator[T] }{{p.a, nil}, {opaque[T](p.a), nil}, {p.a, jacobi(t, p.a)}} {
					t.step([]string{"plain", "matrix-free", "Jacobi"}[i], func() {
						p.fromZero(s, c.a, solve.Options[T]{Precond: c.m})
						p.expectSolution(x/11, 7*x/11)
					})
				}
			})
		}
	}
}
