package conform

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

func solverCases[T basalt.Float](cases *caseList[T]) {
	addForSolvers(cases, "operators", checkOperators[T])
	addForSolvers(cases, "many-unknowns/large", func(t *trial, s solver[T]) {
		p := s.gridSystem(t, 260)
		p.converge(s, p.a, solve.Options[T]{Precond: jacobi(t, p.a), RelTol: 1e-4, Restart: 10})
	})
	addForSolvers(cases, "warm-start", func(t *trial, s solver[T]) {
		p := s.gridSystem(t, 20)
		cold := p.converge(s, p.a, solve.Options[T]{})
		p.fromZero(s, p.a, solve.Options[T]{RelTol: 1e-3})
		warm := p.converge(s, p.a, solve.Options[T]{})
		t.expect(0 < warm.Iterations && warm.Iterations < cold.Iterations, "%d iterations from near, %d from 0", warm.Iterations, cold.Iterations)
		again := p.converge(s, p.a, solve.Options[T]{})
		t.expect(again.Iterations == 0, "%d iterations from the solution", again.Iterations)
	})
	addForSolvers(cases, "strided", func(t *trial, s solver[T]) {
		p := s.gridSystem(t, 13)
		p.x, p.b = guard(t, reals[T](t, p.x.Vector.Len()), strided), guard(t, p.b.data, placement{1, 2})
		p.converge(s, p.a, solve.Options[T]{})
	})
	addForSolvers(cases, "absolute-tolerance", func(t *trial, s solver[T]) {
		p := s.gridSystem(t, 13)
		result := p.converge(s, p.a, solve.Options[T]{AbsTol: 0.1})
		t.expect(result.ResidualNorm > 1e-3, "went on to a residual of %v", result.ResidualNorm)
	})
	addForSolvers(cases, "concurrent", checkConcurrentSolves[T])
	cases.add("solve/gmres/restart", checkRestarts[T])
	cases.add("solve/gmres/flexible", checkFlexible[T])
	cases.add("solve/workspace", checkWorkspace[T])
	cases.add("precond/jacobi", checkJacobi[T])
}

// checkOperators expects the fused and the matrix-free paths to take the same course.
func checkOperators[T basalt.Float](t *trial, s solver[T]) {
	p := s.gridSystem(t, 23)
	m := jacobi(t, p.a)
	iterations := func(name string, a, m basalt.Operator[T]) (count float64) {
		t.step(name, func() { count = float64(p.fromZero(s, a, solve.Options[T]{Precond: m}).Iterations) })
		return count
	}
	plain, scaled := iterations("plain", p.a, nil), iterations("Jacobi", p.a, m)
	t.expect(scaled < plain, "%v iterations with Jacobi, %v without", scaled, plain)
	for _, c := range []struct {
		name string
		a, m basalt.Operator[T]
		want float64
	}{
		{"matrix-free", opaque[T](p.a), nil, plain},
		{"matrix-free with Jacobi", opaque[T](p.a), m, scaled},
		{"matrix-free preconditioner", p.a, opaque[T](m), scaled},
		{"a CSR as preconditioner", p.a, diagonalMatrix(generate(p.x.Vector.Len(), func(i int) T { return 1 / p.host.at(i, i) })...).upload(t), scaled},
	} {
		within(t, c.name+": the count of iterations", iterations(c.name, c.a, c.m), c.want, 0.25)
	}
}

func checkConcurrentSolves[T basalt.Float](t *trial, s solver[T]) {
	p := s.gridSystem(t, 30)
	opts := solve.Options[T]{Precond: jacobi(t, p.a)}
	xs := generate(4, func(int) *guarded[T] { return guard(t, p.x.data, aligned) })
	errs := make([]error, len(xs))
	var solves sync.WaitGroup
	for i, x := range xs {
		solves.Go(func() { _, errs[i] = s.solve(context.Background(), x.Vector, p.a, p.b.Vector, &opts) })
	}
	solves.Wait()
	t.ok(errors.Join(errs...))
	p.converge(s, p.a, opts)
	for _, x := range xs {
		sameBits(t, "x of a concurrent solve", x.read(), p.x.read())
	}
}

func gmres[T basalt.Float]() solver[T] { return solvers[T]()[2] }

func checkRestarts[T basalt.Float](t *trial) {
	s := gmres[T]()
	p := s.gridSystem(t, 12)
	for _, restart := range []int{1, 5, 16, 17, 1000} {
		t.step(fmt.Sprint("Restart ", restart), func() { p.fromZero(s, p.a, solve.Options[T]{Restart: restart, RelTol: 1e-4}) })
	}
	// On a cyclic shift the residual stays as it is until the basis is complete.
	const n = 140
	b := make([]T, n)
	b[0] = 1
	p = newSystem(t, fromRows(n, n, func(i int, put func(int, T)) { put((i+1)%n, 1) }), b...)
	within(t, "the count of iterations", float64(p.converge(s, p.a, solve.Options[T]{Restart: n}).Iterations), n, 0)
	t.ok(p.x.Vector.Fill(0))
	result, err := p.run(context.Background(), s, p.a, solve.Options[T]{Restart: 70})
	t.refused(err, basalt.ErrNotConverged)
	t.expect(result.Reason == solve.Stagnation, "a short cycle ends with %q", result.Reason)
}

func checkFlexible[T basalt.Float](t *trial) {
	s := gmres[T]()
	p := s.gridSystem(t, 15)
	m, calls := jacobi(t, p.a), 0
	varying := operatorFunc[T]{p.x.Vector.Len(), func(dst, x *basalt.Vector[T]) error {
		calls++
		return errors.Join(m.Apply(dst, x), blas.Scal(dst, T(1+calls%3)))
	}}
	fixed := p.fromZero(s, p.a, solve.Options[T]{Precond: m, Restart: 80})
	flexible := p.fromZero(s, p.a, solve.Options[T]{Precond: varying, Restart: 80, Flexible: true})
	within(t, "the count of iterations", float64(flexible.Iterations), float64(fixed.Iterations), 0.1)

	inner := operatorFunc[T]{p.x.Vector.Len(), func(dst, x *basalt.Vector[T]) error {
		t.ok(dst.Fill(0))
		return errorOf(solve.BiCGSTAB(context.Background(), dst, p.a, x, &solve.Options[T]{RelTol: 0.1}))
	}}
	nested := p.fromZero(s, p.a, solve.Options[T]{Precond: inner, Flexible: true})
	t.expect(nested.Iterations <= 9, "%d iterations that each gain a digit", nested.Iterations)
}

func checkWorkspace[T basalt.Float](t *trial) {
	var space solve.Workspace[T]
	t.later(space.Free)
	for _, side := range []int{18, 7, 25} {
		for _, s := range solvers[T]() {
			t.step(fmt.Sprintf("%s on %d² unknowns", s.name, side), func() {
				p := s.gridSystem(t, side)
				p.converge(s, p.a, solve.Options[T]{})
				alone := p.x.read()
				p.fromZero(s, p.a, solve.Options[T]{Workspace: &space})
				sameBits(t, "x with a used workspace", p.x.read(), alone)
				m := jacobi(t, p.a)
				p.fromZero(s, p.a, solve.Options[T]{Workspace: &space, Precond: m})
				live := t.device.Stats().LiveBytes
				p.fromZero(s, p.a, solve.Options[T]{Workspace: &space, Precond: m})
				t.expect(t.device.Stats().LiveBytes <= live, "the workspace grew in a repeated solve")
			})
		}
	}
}

func checkJacobi[T basalt.Float](t *trial) {
	eachSize(t, []int{0, 1, 7, 33, 2049, 70001}, func(t *trial, n int, at [3]placement) {
		entries := reals[T](t, n)
		m, x, dst := jacobi(t, diagonalMatrix(entries...).upload(t)), guard(t, reals[T](t, n), at[0]), guard(t, poison[T](n), at[1])
		t.ok(m.Apply(dst.Vector, x.Vector))
		allNear(t, "dst", dst.read(), func(i int) exact { return linear(1, x.data[i]).times(1 / float64(entries[i])) })
		t.ok(m.Apply(x.Vector, x.Vector))
		sameBits(t, "x scaled in place", x.read(), dst.read())
	})
	t.refused(errorOf(precond.Jacobi(fromDense([]T{1, 1}, []T{1, 0}).upload(t))), basalt.ErrSingular)
	t.refused(errorOf(precond.Jacobi(diagonalMatrix[T](1, 0).upload(t))), basalt.ErrSingular)
	t.refused(errorOf(precond.Jacobi(diagonalMatrix(poison[T](2)...).upload(t))), basalt.ErrInvalid)
}
