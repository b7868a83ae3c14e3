package conform

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/factor"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

func byName[T basalt.Float](t *trial, method, preconditioner string) solver[T] {
	s, err := solve.ByName[T](method, preconditioner)
	t.ok(err)
	if slices.Contains([]string{"cg", "minres", "cholesky", "ldl"}, method) || preconditioner == "ic0" {
		return solver[T]{method, s, 0}
	}
	return solver[T]{method, s, 0.1}
}

func (p *system[T]) dense() *basalt.Dense[T] {
	a, err := p.a.ToDense()
	p.t.ok(err)
	p.t.later(a.Free)
	return a
}

// matrixFree hides the entries of a matrix, but not its transpose or diagonal.
func (p *system[T]) matrixFree() basalt.Operator[T] {
	a, err := basalt.ScaledOperator[T](1, p.a)
	p.t.ok(err)
	p.t.later(a.Free)
	return a
}

// methodCases pair the methods with preconditioners and kinds of operator.
func methodCases[T basalt.Float](cases *caseList[T]) {
	for _, method := range solve.MethodNames() {
		cases.add("solve/"+method+"/preconditioners", func(t *trial) {
			plain := 0
			for _, name := range slices.Concat([]string{"none", "auto"}, solve.PrecondNames()[2:]) {
				if _, err := solve.ByName[T](method, name); err != nil || name == "ilut" && (method == "cg" || method == "minres") {
					continue
				}
				t.step(name, func() {
					s := byName[T](t, method, name)
					if name == "chebyshev" && s.wind != 0 {
						return // it takes only symmetric matrices
					}
					p := s.gridSystem(t, 12)
					result := p.converge(s, p.a, solve.Options[T]{MaxIter: 3000})
					if name == "none" {
						plain = result.Iterations
					}
					t.expect(result.Iterations <= plain+plain/10 && (name == "auto" || result.Choice.Precond == name), "%+v; %d iterations with none", result, plain)
				})
			}
		})
		cases.add("solve/"+method+"/kinds-of-operator", func(t *trial) {
			s := byName[T](t, method, "auto")
			p, opts := s.gridSystem(t, 5), solve.Options[T]{MaxIter: 3000}
			csc, err := p.a.ToCSC()
			t.ok(err)
			t.later(csc.Free)
			t.step("Dense", func() { p.fromZero(s, p.dense(), opts) })
			t.step("CSC", func() { p.fromZero(s, csc, opts) })
			if slices.Contains([]string{"sor", "cholesky", "ldl", "lu", "qr"}, method) {
				t.ok(p.x.Vector.Fill(0))
				t.refused(errorOf(s.solve(context.Background(), p.x.Vector, p.matrixFree(), p.b.Vector, nil)), errors.ErrUnsupported)
			} else {
				t.step("matrix-free", func() { p.fromZero(s, p.matrixFree(), opts) })
			}
		})
	}
	cases.add("solve/minres/indefinite", func(t *trial) {
		p := newSystem(t, directMatrix[T](factor.MethodLDL, 9), reals[T](t, 81)...)
		plain, scaled := p.fromZero(byName[T](t, "minres", "none"), p.a, solve.Options[T]{}), p.fromZero(byName[T](t, "minres", "jacobi"), p.a, solve.Options[T]{})
		t.expect(scaled.Iterations < plain.Iterations, "%d iterations with scaling, %d without", scaled.Iterations, plain.Iterations)
	})
	cases.add("solve/stationary", checkStationary[T])
	cases.add("solve/refine/mixed-precision", func(t *trial) {
		if byPrecision[T](true, false) {
			checkMixedPrecision[T, float64](t)
		} else {
			checkMixedPrecision[T, float32](t)
		}
	})
}

func checkStationary[T basalt.Float](t *trial) {
	// On T(n) a sweep of Gauss-Seidel is worth two of Jacobi, and SOR's best ω is known.
	const n = 12
	p := newSystem(t, secondDifference[T](n), reals[T](t, n)...)
	count := func(s solve.Solver[T], omega float64) float64 {
		return float64(p.fromZero(solver[T]{solve: s}, p.a, solve.Options[T]{Omega: omega, RelTol: 1e-4}).Iterations)
	}
	jacobi, seidel := count(solve.Jacobi[T], 0), count(solve.SOR[T], 0)
	within(t, "the iterations of Gauss-Seidel", seidel, jacobi/2, 0.3)
	within(t, "the iterations of Richardson", count(solve.Richardson[T], 0.5), jacobi, 0.02)
	best := count(solve.SOR[T], 2/(1+math.Sin(math.Pi/(n+1))))
	t.expect(best < seidel/3, "%v iterations of SOR, %v of Gauss-Seidel", best, seidel)

	t.ok(p.x.Vector.Fill(0))
	result, err := p.run(context.Background(), solver[T]{solve: solve.Richardson[T]}, p.a, solve.Options[T]{})
	t.refused(err, basalt.ErrNotConverged)
	t.expect(result.Reason == solve.Divergence, "ends with %q", result.Reason)
	p = newSystem(t, fromDense([]T{1, 1}, []T{1, 0}), 1, 1)
	for _, s := range []solve.Solver[T]{solve.Jacobi[T], solve.SOR[T]} {
		result, err = s(context.Background(), p.x.Vector, p.a, p.b.Vector, nil)
		t.expect(pivotOf(t, err).Index == 1 && result.Reason == solve.Singular, "%q: %v", result.Reason, err)
	}
}

func checkMixedPrecision[T, U basalt.Float](t *trial) {
	ctx, p := context.Background(), solvers[T]()[0].gridSystem(t, 12)
	other, err := basalt.ConvertCSR[U](p.a)
	t.ok(err)
	t.later(other.Free)
	factors, err := trySparse(t, other, factor.MethodCholesky, factor.SparseOptions{Refinements: -1})
	t.ok(err)
	for _, inverse := range []basalt.Operator[U]{factors, solve.Inner(ctx, solve.CG[U], other, &solve.Options[U]{RelTol: 1e-4})} {
		result := p.fromZero(solver[T]{solve: func(ctx context.Context, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], o *solve.Options[T]) (solve.Result, error) {
			return solve.Refine(ctx, x, a, b, inverse, o)
		}}, p.a, solve.Options[T]{RelTol: byPrecision[T](1e-5, 1e-14), History: true})
		t.expect(result.Iterations <= 4 && len(result.History) == result.Iterations+1, "%+v", result)
	}
}

func leastSquaresCases[T basalt.Float](cases *caseList[T]) {
	for _, method := range []string{"lsmr", "qr", "auto"} {
		cases.add("solve/"+method+"/least-squares", func(t *trial) {
			s, extreme := byName[T](t, method, "auto"), byPrecision[T](1e-20, 1e170)
			for _, scale := range []T{1, T(extreme)} {
				p := newSystem(t, fromDense([]T{scale, 0}, []T{scale, scale}, []T{scale, 2 * scale}), 6*scale, 0, 0)
				p.converge(s, p.a, solve.Options[T]{})
				p.expectSolution(5, -3)
				p.fromZero(s, p.dense(), solve.Options[T]{})
				p.expectSolution(5, -3)
			}
			p := newSystem(t, fromDense([]T{1, 1, 0}, []T{0, 1, 1}), 3, 3)
			p.converge(s, p.a, solve.Options[T]{})
			p.expectSolution(1, 2, 1)
			p = newSystem(t, fromDense([]T{1, 1}, []T{2, 2}, []T{3, 3}), 2, 4, 6)
			p.converge(s, p.a, solve.Options[T]{})
			p.expectSolution(1, 1)
			p = newSystem(t, fromDense([]T{1}, []T{0}), 0, 1) // b is orthogonal to the range
			p.converge(s, p.a, solve.Options[T]{})
			sameBits(t, "x", p.x.read(), []T{0})
		})
	}
	cases.add("solve/lsmr/damping", func(t *trial) {
		m, s := directMatrix[T](factor.MethodQR, 10), solver[T]{solve: solve.LSMR[T]}
		p := newSystem(t, m, reals[T](t, m.Rows)...)
		for _, damp := range []float64{0, 0.5, 30} {
			scaling, err := precond.NormalJacobi(p.a, damp)
			t.ok(err)
			t.later(scaling.Free)
			for _, c := range []struct{ a, m basalt.Operator[T] }{{p.a, nil}, {p.a, scaling}, {p.matrixFree(), nil}} {
				t.ok(p.x.Vector.CopyFrom(reals[T](t, m.Cols)))
				result := p.converge(s, c.a, solve.Options[T]{Damp: damp, Precond: c.m, History: true})
				p.expectNormalEquations(damp)
				if damp == 0 {
					within(t, "the last estimate", result.History[result.Iterations], result.Residual, 1e-3)
				}
			}
		}
		t.refused(errorOf(solve.LSMR(context.Background(), p.x.Vector, opaque[T](secondDifference[T](m.Cols).upload(t)), guard(t, reals[T](t, m.Cols), aligned).Vector, nil)), errors.ErrUnsupported)
		t.refused(errorOf(solve.CG(context.Background(), p.x.Vector, p.a, p.b.Vector, nil)), basalt.ErrShape)
	})
}

// expectNormalEquations expects Aᵀr = damp²·x, to the default tolerance.
func (p *system[T]) expectNormalEquations(damp float64) {
	x, slopes := p.x.read(), make([]float64, p.host.Cols)
	var residual, slope float64
	for i, b := range p.b.data {
		r := -p.host.rowTimes(i, x).plus(-1, float64(b)).value()
		residual = math.Hypot(residual, r)
		for k := p.host.Start[i]; k < p.host.Start[i+1]; k++ {
			slopes[p.host.Column[k]] += float64(p.host.Values[k]) * r
		}
	}
	for j, v := range x {
		slope, residual = math.Hypot(slope, slopes[j]-damp*damp*float64(v)), math.Hypot(residual, damp*float64(v))
	}
	const norm = 10.25 // a bound for directMatrix
	p.t.expect(slope <= 1.1*solve.DefaultRelTol[T]()*math.Hypot(norm, damp)*residual, "‖Aᵀr‖ is %.3g, and ‖r‖ %.3g", slope, residual)
}

func nullSpaceCases[T basalt.Float](cases *caseList[T]) {
	const n = 20
	for _, method := range []string{"cg", "minres", "gmres", "bicgstab", "lsmr", "sor"} {
		cases.add("solve/"+method+"/null-space", func(t *trial) {
			s, m := byName[T](t, method, "auto"), neumann[T](n)
			want := generate(n, func(i int) float64 { return float64(i*i%7) - 1.75 })
			mean := 0.0
			for _, v := range want {
				mean += v / n
			}
			p := newSystem(t, m, m.times(generate(n, func(i int) T { return T(want[i]) }))...)
			null, err := guard(t, generate(n, func(int) T { return 3 }), aligned).Vector.AsDense(n, 1)
			t.ok(err)
			opts := solve.Options[T]{NullSpace: null, MaxIter: 5000, RelTol: byPrecision[T](2e-6, 1e-11)}
			t.ok(p.x.Vector.Fill(100))
			p.converge(s, p.a, opts)
			centred := generate(n, func(i int) float64 { return want[i] - mean })
			p.expectSolution(centred...)
			if method != "cg" && method != "minres" {
				return
			}

			p = newSystem(t, m, generate(n, func(i int) T { return p.b.data[i] + 0.5 })...)
			result, err := p.run(context.Background(), s, p.a, opts)
			t.refused(err, basalt.ErrNotConverged)
			t.expect(result.Reason == solve.Inconsistent, "ends with %q", result.Reason)
			p.expectSolution(centred...)

			t.refused(errorOf(s.solve(context.Background(), p.x.Vector, secondDifference[T](n).upload(t), p.b.Vector, &opts)), basalt.ErrInvalid)
			t.ok(null.Fill(0))
			t.refused(errorOf(s.solve(context.Background(), p.x.Vector, p.a, p.b.Vector, &opts)), basalt.ErrInvalid)
			t.refused(errorOf(s.solve(context.Background(), p.x.Vector, p.a, p.b.Vector, &solve.Options[T]{NullSpace: null.T()})), basalt.ErrShape)
		})
	}
}
