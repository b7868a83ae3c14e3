package conform

import (
	"context"
	"math"
	"strings"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/factor"
	"github.com/basalt-go/basalt/solve"
)

func autoCases[T basalt.Float](cases *caseList[T]) {
	auto, defaults := solver[T]{name: "auto", solve: solve.Auto[T]}, solve.Options[T]{}
	cases.add("solve/auto/choice", func(t *trial) {
		for _, c := range []struct {
			m           *matrix[T]
			method, why string
		}{
			{directMatrix[T](factor.MethodCholesky, 6), "cholesky", "factoring it is cheap"},
			{directMatrix[T](factor.MethodLDL, 6), "ldl", "zeros on the diagonal"},
			{directMatrix[T](factor.MethodLU, 6), "lu", "nonsymmetric"},
			{directMatrix[T](factor.MethodQR, 6), "qr", "overdetermined"},
			{fromDense([]T{1, 2}, []T{2, 1}), "ldl", "cholesky found it indefinite"},
			{fromDense([]T{1, 2}, []T{3, 6}), "qr", "lu found it singular"},
			{directMatrix[T](factor.MethodCholesky, 150), "cg", "diagonally dominant"},
		} {
			p := newSystem(t, c.m, c.m.times(reals[T](t, c.m.Cols))...)
			choice := p.converge(auto, p.a, defaults).Choice
			t.expect(choice.Method == c.method && strings.Contains(choice.Why, c.why), "%+v; want %s, and %q", choice, c.method, c.why)
			again := p.converge(auto, p.a, defaults)
			t.expect(again.Iterations == 0, "%d iterations from the solution", again.Iterations)
		}
	})
	cases.add("solve/auto/moves-on/large", func(t *trial) {
		// A shifted Laplacian has a positive diagonal, and is indefinite.
		const side, n = 110, 110 * 110
		m := fromRows(n, n, func(i int, put func(int, T)) {
			put(i-side, -1)
			put(i-1, -1)
			put(i, 3.3)
			put(i+1, -1)
			put(i+side, -1)
		})
		p, calls := newSystem(t, m, m.times(reals[T](t, n))...), 0
		result := p.converge(auto, p.a, solve.Options[T]{History: true, Callback: func(at solve.Progress) error {
			calls++
			t.expect(at.Iteration == calls, "call %d is for iteration %d", calls, at.Iteration)
			return nil
		}})
		t.expect(result.Choice.Method == "ldl" && len(result.History) == result.Iterations+1, "%+v after %d iterations", result.Choice, result.Iterations)
	})
	cases.add("solve/auto/no-solution", func(t *trial) {
		for _, c := range []struct {
			m         *matrix[T]
			b         []T
			complaint string
			residual  float64
		}{
			{neumann[T](3), []T{1, 0, 0}, "sums to zero", math.Sqrt(1.0 / 3)},
			{fromDense([]T{1, 2}, []T{3, 6}), []T{1, 0}, "rank is 1 of 2", math.Sqrt(0.9)},
			{diagonalMatrix[T](0, 1, 0), []T{0, 1, 1}, "no nonzero entry in row 2", 1},
		} {
			p := newSystem(t, c.m, c.b...)
			result, err := p.run(context.Background(), auto, p.a, defaults)
			t.refused(err, basalt.ErrNotConverged)
			t.expect(result.Reason == solve.Inconsistent && strings.Contains(err.Error(), c.complaint), "%q: %v; want %q", result.Reason, err, c.complaint)
			within(t, "the residual", result.Residual, c.residual, 1e-4)
			result, err = p.run(context.Background(), auto, p.dense(), defaults)
			t.expect(result.Reason == solve.Inconsistent, "as a Dense, %q: %v", result.Reason, err)

			p = newSystem(t, c.m, c.m.times(reals[T](t, c.m.Cols))...)
			p.converge(auto, p.a, defaults)
		}
	})
	cases.add("solve/auto/heavy-rows", func(t *trial) {
		// A penalty holds the first row of a grid at 1, and nothing else pulls on it.
		const side, n, penalty = 70, 70 * 70, 1e20
		line := neumann[T](side)
		m := fromRows(n, n, func(i int, put func(int, T)) {
			put(i-side, -1)
			for j := max(i%side-1, 0); j < min(i%side+2, side); j++ {
				v := line.at(i%side, j)
				if j == i%side {
					v += line.at(i/side, i/side) + T(penalty*float64(1-min(i/side, 1)))
				}
				put(i-i%side+j, v)
			}
			put(i+side, -1)
		})
		p := newSystem(t, m, generate(n, func(i int) T { return T(penalty * float64(1-min(i/side, 1))) })...)
		p.converge(auto, p.a, defaults)
		within(t, "the far corner", float64(p.x.read()[n-1]), 1, byPrecision[T](0.02, 1e-4))

		// Differences along a line, with a heavy row that holds its first point at 0.
		m = fromRows(3001, 3000, func(i int, put func(int, T)) {
			if put(i%3000-1, -1); i < 3000 {
				put(i, 1)
			} else {
				put(0, 1e8)
			}
		})
		p = newSystem(t, m, generate(3001, func(i int) T { return T(1 - i/3000) })...)
		p.converge(auto, p.a, defaults)
		within(t, "the last point", float64(p.x.read()[2999]), 2999, 1e-3)
	})
	cases.add("solve/auto/scale", func(t *trial) { checkScales(t, auto) })
	cases.add("solve/auto/limits", func(t *trial) {
		p := auto.gridSystem(t, 8)
		result, err := p.run(context.Background(), auto, p.a, solve.Options[T]{RelTol: 1e-30})
		t.expect(result.Reason == solve.Stagnation && strings.Contains(err.Error(), "larger tolerance"), "%q: %v", result.Reason, err)
		t.ok(p.x.Vector.Fill(0))
		result, _ = p.run(context.Background(), auto, opaque[T](p.a), solve.Options[T]{MaxIter: 3})
		t.expect(result.Reason == solve.IterationLimit && result.Iterations == 3, "%+v", result)
		ctx, cancel := context.WithCancel(context.Background())
		cancel()
		result, err = p.run(ctx, auto, p.a, defaults)
		t.refused(err, context.Canceled)
		t.expect(result.Reason == solve.Stopped, "ends with %q", result.Reason)

		for _, p := range []*system[T]{newSystem(t, diagonalMatrix[T](1, 2), 1, T(math.NaN())), newSystem(t, diagonalMatrix(1, T(math.Inf(1))), 1, 1)} {
			t.refused(errorOf(solve.Auto(context.Background(), p.x.Vector, p.a, p.b.Vector, nil)), basalt.ErrInvalid)
			p.x.unchanged("x")
		}
		p = newSystem(t, secondDifference[T](0))
		p.converge(auto, p.a, defaults)
	})
}
