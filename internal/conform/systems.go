package conform

import (
	"cmp"
	"context"
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

type solver[T basalt.Float] struct {
	name  string
	solve solve.Solver[T]
	wind  T // the asymmetry that it can take
}

func solvers[T basalt.Float]() []solver[T] {
	return []solver[T]{
		{"cg", solve.CG[T], 0}, {"bicgstab", solve.BiCGSTAB[T], 0.3}, {"gmres", solve.GMRES[T], 0.3}, {"minres", solve.MINRES[T], 0},
	}
}

// addForSolvers adds a case for each solver.
func addForSolvers[T basalt.Float](cases *caseList[T], name string, run func(*trial, solver[T])) {
	for _, s := range solvers[T]() {
		cases.add("solve/"+s.name+"/"+name, func(t *trial) { run(t, s) })
	}
}

// operatorFunc is a matrix-free operator of order n.
type operatorFunc[T basalt.Float] struct {
	n     int
	apply func(dst, x *basalt.Vector[T]) error
}

func (o operatorFunc[T]) Dims() (rows, cols int)               { return o.n, o.n }
func (o operatorFunc[T]) Apply(dst, x *basalt.Vector[T]) error { return o.apply(dst, x) }

// opaque hides what an operator is from the solvers.
func opaque[T basalt.Float](o basalt.Operator[T]) basalt.Operator[T] {
	n, _ := o.Dims()
	return operatorFunc[T]{n, o.Apply}
}

func jacobi[T basalt.Float](t *trial, a *basalt.CSR[T]) *precond.Diagonal[T] {
	m, err := precond.Jacobi(a)
	t.ok(err)
	t.later(m.Free)
	return m
}

// system is A·x = b on the host and on the device.
type system[T basalt.Float] struct {
	t    *trial
	host *matrix[T]
	a    *basalt.CSR[T]
	x, b *guarded[T]
	// leastSquares lets success leave a residual.
	leastSquares bool
}

// newSystem starts from x = 0.
func newSystem[T basalt.Float](t *trial, m *matrix[T], b ...T) *system[T] {
	return &system[T]{t, m, m.upload(t), guard(t, make([]T, m.Cols), aligned), guard(t, b, aligned), m.Rows != m.Cols}
}

// gridSystem is convection and diffusion on a side×side grid with a random b,
// scaled so that Jacobi helps. It takes from 30 to 200 iterations.
func (s solver[T]) gridSystem(t *trial, side int) *system[T] {
	n := side * side
	scale := func(i int) T { return 1 + T(max(i, 0)%5)/4 }
	return newSystem(t, fromRows(n, n, func(i int, put func(int, T)) {
		link := func(j int, v T) { put(j, scale(i)*scale(j)*v) }
		link(i-side, -1)
		link(i-1, -1-s.wind)
		link(i, 4.125)
		link(i+1, -1+s.wind)
		link(i+side, -1)
	}), reals[T](t, n)...)
}

// run solves from the present x, and checks the result against the residual on the host.
func (p *system[T]) run(ctx context.Context, s solver[T], a basalt.Operator[T], opts solve.Options[T]) (solve.Result, error) {
	result, err := s.solve(ctx, p.x.Vector, a, p.b.Vector, &opts)
	if result.Reason == solve.Failed {
		p.t.ok(err)
	}
	p.verify(result, opts)
	p.t.expect(result.Converged == (err == nil) && result.Converged == (result.Reason == solve.Converged),
		"Converged is %v, the reason %q and the error %v", result.Converged, result.Reason, err)
	return result, err
}

func (p *system[T]) verify(result solve.Result, opts solve.Options[T]) {
	x := p.x.read()
	p.b.unchanged("b")
	for i, v := range x {
		if !(math.Abs(float64(v)) <= math.MaxFloat64) {
			p.t.failf("x[%d] is %v", i, v)
		}
	}
	var norm, bNorm, rounding float64
	for i, b := range p.b.data {
		r := p.host.rowTimes(i, x).plus(-1, float64(b))
		norm, bNorm = math.Hypot(norm, r.value()), math.Hypot(bNorm, float64(b))
		rounding = math.Hypot(rounding, elem.Epsilon[T]()*r.magnitude)
	}
	p.t.expect(math.Abs(result.ResidualNorm-norm) <= rounding+1e-4*norm,
		"the reported residual norm is %v, the true one %v", result.ResidualNorm, norm)
	if bNorm > 0 {
		within(p.t, "the relative residual", result.Residual, result.ResidualNorm/bNorm, 1e-4)
	}
	target := max(cmp.Or(opts.RelTol, byPrecision[T](1e-5, 1e-8))*bNorm, opts.AbsTol)
	p.t.expect(!result.Converged || p.leastSquares || norm <= target+min(rounding, target), "converged at a true residual of %v, above %v", norm, target)
}

// converge solves from the present x, and expects success.
func (p *system[T]) converge(s solver[T], a basalt.Operator[T], opts solve.Options[T]) solve.Result {
	result, err := p.run(context.Background(), s, a, opts)
	p.t.ok(err)
	return result
}

// fromZero is converge from x = 0.
func (p *system[T]) fromZero(s solver[T], a basalt.Operator[T], opts solve.Options[T]) solve.Result {
	p.t.ok(p.x.Vector.Fill(0))
	return p.converge(s, a, opts)
}

// expectSolution compares x with want, relative to the largest element of that.
func (p *system[T]) expectSolution(want ...float64) {
	largest := 0.0
	for _, v := range want {
		largest = max(largest, math.Abs(v))
	}
	for i, v := range p.x.read() {
		p.t.expect(math.Abs(float64(v)-want[i]) <= byPrecision[T](1e-4, 1e-7)*largest, "x[%d] is %v, want %v", i, v, want[i])
	}
}
