package conform

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

func multigridFamilies() []testCase {
	cases := append(ofType[float32](multigridCases, stageCases), ofType[float64](multigridCases, stageCases)...)
	return append(cases, ofType[float64](func(cases *caseList[float64]) { cases.add("amg/precision", checkMultigridPrecision) })...)
}

func multigridCases[T basalt.Float](cases *caseList[T]) {
	for _, problem := range multigridProblems[T]() {
		cases.add("amg/solve/"+problem.name, problem.check)
	}
	cases.add("amg/adjoint", checkMultigridAdjoint[T])
	cases.add("amg/apply", checkMultigridApply[T])
	cases.add("amg/update", checkMultigridUpdate[T])
	cases.add("amg/concurrent", checkMultigridConcurrently[T])
	cases.add("amg/refusals", checkMultigridRefusals[T])
}

func multigrid[T basalt.Float](t *trial, a *basalt.CSR[T], opts precond.AMGOptions[T]) *precond.Multigrid[T] {
	m, err := precond.AMG(context.Background(), a, &opts)
	t.ok(err)
	t.later(m.Free)
	return m
}

// consistentSystem has a b in the range of m, as a singular matrix needs.
func consistentSystem[T basalt.Float](t *trial, m *matrix[T]) *system[T] {
	x := generate(m.Cols, func(i int) T { return T(1 + math.Sin(float64(i)/50) + math.Sin(float64(i*i))/4) })
	return newSystem(t, m, generate(m.Rows, func(i int) T { return T(m.rowTimes(i, x).value()) })...)
}

// iterationsWith solves from zero, by GMRES if asked and otherwise by CG.
func (p *system[T]) iterationsWith(m basalt.Operator[T], gmres bool) int {
	s := solver[T]{solve: solve.CG[T]}
	if gmres {
		s.solve = solve.GMRES[T]
	}
	return p.fromZero(s, p.a, solve.Options[T]{Precond: m, RelTol: byPrecision[T](1e-3, 1e-8), MaxIter: 100}).Iterations
}

func (problem multigridProblem[T]) check(t *trial) {
	var opts precond.AMGOptions[T]
	if problem.opts != nil {
		opts = problem.opts(t)
	}
	p := consistentSystem(t, problem.matrix(t))
	m := multigrid(t, p.a, opts)
	iterations, h := p.iterationsWith(m, strings.Contains("convection diagonal", problem.name)), m.Hierarchy()
	t.expect(iterations <= byPrecision[T](problem.most/2+1, problem.most), "%d iterations with\n%v", iterations, h)
	t.expect(h.OperatorComplexity <= 3, "the levels are too large:\n%v", h)
}

// cycled returns what apply makes of x.
func cycled[T basalt.Float](t *trial, apply func(dst, x *basalt.Vector[T]) error, x []T, at placement) []T {
	in, out := guard(t, x, at), guard(t, poison[T](len(x)), at)
	t.ok(apply(out.Vector, in.Vector))
	in.unchanged("x")
	return out.read()
}

// checkMultigridAdjoint expects y·M·x = x·Mᵀ·y, and M to be symmetric and definite if the matrix is.
func checkMultigridAdjoint[T basalt.Float](t *trial) {
	for _, c := range []struct {
		spec string
		opts precond.AMGOptions[T]
	}{
		{"mesh:600", precond.AMGOptions[T]{CoarsestRows: 10}},
		{"elasticity3d:4", rigidModes[T](4)(t)},
		{"poisson2d:15", precond.AMGOptions[T]{NearNull: columnsOf(t, make([]T, 225), reals[T](t, 225))}},
		{"convection3d:8", precond.AMGOptions[T]{CoarsestRows: 20, Degree: 3}},
		{"convection3d:3", precond.AMGOptions[T]{}},
		{"band:300", precond.AMGOptions[T]{Degree: 1}},
	} {
		t.step(c.spec, func() {
			a := fromGallery[T](c.spec)(t)
			c.opts.FullPrecision = true
			m, x, y := multigrid(t, a.upload(t), c.opts), reals[T](t, a.Rows), reals[T](t, a.Rows)
			mx := cycled(t, m.Apply, x, aligned)
			want := dot(y, mx)
			agrees := func(name string, apply func(dst, x *basalt.Vector[T]) error) {
				got := dot(x, cycled(t, apply, y, aligned)).value()
				t.expect(math.Abs(got-want.value()) <= byPrecision[T](1e-5, 1e-13)*want.magnitude, "by %s %v, want %v", name, got, want.value())
			}
			if agrees("the transpose", m.ApplyTrans); !strings.HasPrefix(c.spec, "convection") {
				agrees("symmetry", m.Apply)
				t.expect(dot(x, mx).value() > 0, "x·M·x is not positive")
			}
		})
	}
}

// checkMultigridApply expects the same bits from every way to apply a cycle, and at every scale.
func checkMultigridApply[T basalt.Float](t *trial) {
	for _, n := range []int{0, 1, 2, 700} {
		m, x := multigrid(t, secondDifference[T](n).upload(t), precond.AMGOptions[T]{}), reals[T](t, n)
		want := cycled(t, m.Apply, x, aligned)
		if n == 1 {
			within(t, "the result", float64(want[0]), float64(x[0]/2), 1e-6)
		}
		sameBits(t, "a strided result", cycled(t, m.Apply, x, strided), want)
		for _, exponent := range []int{byPrecision[T](100, 900), byPrecision[T](-100, -900), -5000} {
			scaled := func(v []T) []T { return generate(n, func(i int) T { return T(math.Ldexp(float64(v[i]), exponent)) }) }
			for i, v := range cycled(t, m.Apply, scaled(x), aligned) {
				t.expect(v == T(math.Ldexp(float64(want[i]), exponent)), "at the scale 2^%d element %d is %v, unscaled %v", exponent, i, v, want[i])
			}
		}
		pairs := func(v []T) []T { return generate(2*n, func(k int) T { return v[k/2] * T(1+k%2) }) }
		in, inErr := basalt.DenseOf(t.device, n, 2, pairs(x))
		out, outErr := basalt.NewDense[T](t.device, n, 2)
		t.later(func() { in.Free(); out.Free() })
		t.ok(errors.Join(inErr, outErr, m.ApplyDense(out, in)))
		got, err := out.ToSlice()
		t.ok(err)
		sameBits(t, "a dense result", got, pairs(want))
	}
}

// checkMultigridPrecision expects float32 levels only where they cost no iterations.
func checkMultigridPrecision(t *trial) {
	for _, c := range []struct {
		matrix *matrix[float64]
		single bool
	}{
		{diffusionPlane[float64](1, islandLinks(1e4)), true},
		{diffusionPlane[float64](1e-6, evenLinks), true},
		{diffusionPlane[float64](1e-10, evenLinks), false},
		{withDirichletRows(1e100)(t), false},
	} {
		p := consistentSystem(t, c.matrix)
		chosen, full := multigrid(t, p.a, precond.AMGOptions[float64]{}), multigrid(t, p.a, precond.AMGOptions[float64]{FullPrecision: true})
		t.expect(chosen.Hierarchy().Float32 == c.single && !full.Hierarchy().Float32, "by default\n%v\nand in full\n%v", chosen.Hierarchy(), full.Hierarchy())
		got, want := p.iterationsWith(chosen, false), p.iterationsWith(full, false)
		t.expect(got <= want+1, "%d iterations, and %d in full precision", got, want)
	}
}

func checkMultigridUpdate[T basalt.Float](t *trial) {
	first := diffusionPlane[T](1, evenLinks)
	original := first.upload(t)
	m := multigrid(t, original, precond.AMGOptions[T]{})
	original.Free()
	lines := func(i, j int) float64 { return math.Pow(1e-3, float64(min(1, j-i-1))) }
	for _, c := range []struct {
		name              string
		matrix            *matrix[T]
		transfers, levels bool
	}{
		{"slight", diffusionPlane[T](1, roughLinks(0.1)), true, true},
		{"negated and scaled", first.scaled(-3e9), true, true},
		{"rough", diffusionPlane[T](1, roughLinks(0.45)), true, false},
		{"smooth", diffusionPlane[T](1, func(i, _ int) float64 { return math.Pow(1.08, float64(i%planeSide)) }), true, false},
		{"shifted", first.shifted(0.5), true, false},
		{"set free", diffusionPlane[T](0, evenLinks), false, false},
		{"barely held", diffusionPlane[T](byPrecision[T](1e-2, 1e-10), evenLinks), true, false},
		{"anisotropic", diffusionPlane[T](1, lines), false, false},
		{"dominant", first.shifted(100), false, false},
		{"islands", diffusionPlane[T](1, islandLinks(100)), false, false},
	} {
		t.step(c.name, func() {
			p := consistentSystem(t, c.matrix)
			t.ok(m.Update(context.Background(), p.a))
			h := m.Hierarchy()
			t.expect(h.KeptTransfers == c.transfers && h.KeptLevels == c.levels, "kept the transfers: %v, the levels: %v", h.KeptTransfers, h.KeptLevels)
			got, fresh := p.iterationsWith(m, false), p.iterationsWith(multigrid(t, p.a, precond.AMGOptions[T]{}), false)
			t.expect(got <= fresh+2, "%d iterations, and %d after a new set-up", got, fresh)
		})
	}
	x := reals[T](t, first.Rows)
	before := cycled(t, m.Apply, x, aligned)
	t.refused(m.Update(context.Background(), first.scaled(0).upload(t)), basalt.ErrSingular)
	t.refused(m.Update(context.Background(), first.shifted(T(math.NaN())).upload(t)), basalt.ErrInvalid)
	t.refused(m.Update(context.Background(), secondDifference[T](first.Rows).upload(t)), basalt.ErrShape)
	t.refused(m.Update(context.Background(), nil), basalt.ErrInvalid)
	t.refused(m.Update(context.Background(), on(t, t.secondDevice(), func() *basalt.CSR[T] { return first.upload(t) })), basalt.ErrDeviceMismatch)
	sameBits(t, "the result after refused updates", cycled(t, m.Apply, x, aligned), before)
}

// checkMultigridConcurrently applies a cycle while it is updated to the values that it has.
func checkMultigridConcurrently[T basalt.Float](t *trial) {
	a := diffusionPlane[T](1, evenLinks).upload(t)
	m, x := multigrid(t, a, precond.AMGOptions[T]{}), guard(t, reals[T](t, planeSide*planeSide), aligned)
	want := cycled(t, m.Apply, x.data, aligned)
	results := generate(3, func(int) *guarded[T] { return guard(t, poison[T](len(want)), aligned) })
	errs := make([]error, len(results))
	var group sync.WaitGroup
	for k, dst := range results {
		group.Go(func() {
			errs[k] = errors.Join(m.Apply(dst.Vector, x.Vector), m.Update(context.Background(), a), m.ApplyTrans(dst.Vector, x.Vector), m.Apply(dst.Vector, x.Vector))
		})
	}
	group.Wait()
	t.ok(errors.Join(errs...))
	for _, dst := range results {
		for i, v := range dst.read() {
			t.expect(math.Abs(float64(v-want[i])) < 1e-3, "element %d is %v, want %v", i, v, want[i])
		}
	}
}

func checkMultigridRefusals[T basalt.Float](t *trial) {
	nan, a := T(math.NaN()), secondDifference[T](4).upload(t)
	build := func(m *matrix[T]) error { return errorOf(precond.AMG(context.Background(), m.upload(t), nil)) }
	for _, m := range []*matrix[T]{fromDense([]T{1, 1}, []T{1, 0}), diagonalMatrix[T](-1, 0, 0)} {
		pivot, ok := errors.AsType[*basalt.PivotError](build(m))
		t.expect(ok && pivot.Index == 1, "got %v, want a PivotError in row 1", pivot)
	}
	t.refused(build(fromDense([]T{1, nan}, []T{0, 1})), basalt.ErrInvalid)
	t.refused(build(diagonalMatrix(1, T(math.Inf(-1)))), basalt.ErrInvalid)
	t.refused(build(fromDense([]T{1, 1})), basalt.ErrShape)
	t.refused(errorOf(precond.AMG[T](context.Background(), nil, nil)), basalt.ErrInvalid)
	for kind, all := range map[error][]precond.AMGOptions[T]{
		basalt.ErrShape: {{BlockSize: 3}, {NearNull: columnsOf(t, []T{1})}},
		basalt.ErrInvalid: {
			{BlockSize: -1}, {Degree: 9}, {CoarsestRows: 1 << 20}, {Threshold: 1}, {Threshold: math.NaN()},
			{NearNull: columnsOf(t, []T{1, 1, nan, 1})}, {NearNull: owned(basalt.NewDense[T](t.device, 4, 65))(t)},
		},
	} {
		for _, opts := range all {
			t.refused(errorOf(precond.AMG(context.Background(), a, &opts)), kind)
		}
	}

	x, y := guard(t, reals[T](t, 4), aligned), guard(t, reals[T](t, 4), aligned)
	m := multigrid(t, a, precond.AMGOptions[T]{})
	t.refused(m.Apply(x.Vector, x.Vector), basalt.ErrOverlap)
	t.refused(m.Apply(y.Vector.Slice(0, 3), x.Vector), basalt.ErrShape)
	m.Free()
	t.refused(m.Apply(y.Vector, x.Vector), basalt.ErrFreed)
	t.refused(m.Update(context.Background(), a), basalt.ErrFreed)
	var unmade *precond.Multigrid[T]
	t.refused(unmade.Apply(y.Vector, x.Vector), basalt.ErrInvalid)
	t.refused(unmade.Update(context.Background(), a), basalt.ErrInvalid)
	y.unchanged("dst")
}
