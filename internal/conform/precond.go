package conform

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/precond"
)

func precondFamilies() []testCase {
	return slices.Concat(
		ofType[float32](precondCases, precondEdgeCases, chainCases), ofType[float64](precondCases, precondEdgeCases, chainCases),
	)
}

// approximateInverse is what all preconditioners have.
type approximateInverse[T basalt.Float] interface {
	basalt.TransApplier[T]
	basalt.DenseApplier[T]
	Update(ctx context.Context, a basalt.Operator[T]) error
	Device() *basalt.Device
	Free()
}

// precondKind is a preconditioner with its options, and its definition.
type precondKind[T basalt.Float] struct {
	name      string
	symmetric bool // whether the matrix must be
	build     func(a basalt.Matrix[T]) (approximateInverse[T], error)
	inverse   func(a square) square
}

func precondKinds[T basalt.Float]() []precondKind[T] {
	type (
		M = basalt.Matrix[T]
		P = approximateInverse[T]
	)
	const omega = 1.25
	colored := basalt.Multicolor
	return []precondKind[T]{
		{"jacobi", false, func(a M) (P, error) { return precond.Jacobi[T](a) }, func(a square) square { return a.blocks(1).inverse() }},
		{
			"block-jacobi", false, func(a M) (P, error) { return precond.BlockJacobi(a, &precond.BlockJacobiOptions{Size: 7}) },
			func(a square) square { return a.blocks(7).inverse() },
		},
		{
			"sor", false, func(a M) (P, error) { return precond.SOR(a, &precond.SOROptions{Omega: omega}) },
			func(a square) square { return a.relaxed(omega).inverse() },
		},
		{
			"ssor", false, func(a M) (P, error) { return precond.SSOR(a, &precond.SOROptions{Omega: omega}) },
			func(a square) square {
				middle := a.mapped(func(_, _ int, v float64) float64 { return v * (2 - omega) / omega }).blocks(1)
				return a.transposed().relaxed(omega).transposed().inverse().times(middle).times(a.relaxed(omega).inverse())
			},
		},
		{"ilu0", false, func(a M) (P, error) { return precond.ILU0(a, nil) }, square.inverseWithoutFill},
		{"ilu0-multicolor", false, func(a M) (P, error) { return precond.ILU0(a, &precond.ILU0Options{Ordering: colored}) }, square.inverseByColors},
		{"ic0", true, func(a M) (P, error) { return precond.IC0(a, nil) }, square.inverseWithoutFill},
		{"ic0-multicolor", true, func(a M) (P, error) { return precond.IC0(a, &precond.IC0Options{Ordering: colored}) }, square.inverseByColors},
		{"ilut", false, func(a M) (P, error) {
			return precond.ILUT(context.Background(), a, &precond.ILUTOptions{DropTol: 1e-30, FillLimit: math.Inf(1), PivotThreshold: 1})
		}, square.inverse},
		{"chebyshev", true, func(a M) (P, error) {
			return precond.Chebyshev[T](a, &precond.ChebyshevOptions{Degree: 3, Smallest: 0.2, Largest: 2})
		}, func(a square) square { return a.chebyshev(a.blocks(1).inverse(), 3, 0.2, 2) }},
	}
}

func (k precondKind[T]) of(t *trial, a basalt.Matrix[T]) approximateInverse[T] {
	return owned(k.build(a))(t)
}

// sample returns a diagonally dominant matrix of order n, whose pattern depends on n alone.
func (k precondKind[T]) sample(t *trial, n int, scale T) *matrix[T] {
	values := reals[T](t, n*n)
	return fromRows(n, n, func(i int, put func(int, T)) {
		for j := range n {
			lo, hi := min(i, j), max(i, j)
			switch linked := hi-lo == 1 || hi-lo == 5 || (3*lo+hi*hi)%17 == 0; {
			case i == j:
				put(j, scale*(12+values[i*n+i]))
			case linked && k.symmetric:
				put(j, scale*values[lo*n+hi])
			case linked && (i+2*j)%7 != 0:
				put(j, scale*values[i*n+j])
			}
		}
	})
}

// applies expects apply to multiply by want.
func applies[T basalt.Float](t *trial, apply func(dst, x *basalt.Vector[T]) error, want square, at placement) {
	x, y := guard(t, reals[T](t, len(want)), at), guard(t, poison[T](len(want)), at)
	t.ok(apply(y.Vector, x.Vector))
	isProduct(t, y.read(), want, x.data)
	x.unchanged("x")
}

func isProduct[T basalt.Float](t *trial, got []T, a square, x []T) {
	want, largest := make([]float64, len(a)), 0.0
	for i, row := range a {
		for j, v := range row {
			want[i] += v * float64(x[j])
		}
		largest = max(largest, math.Abs(want[i]))
	}
	for i, v := range got {
		t.expect(math.Abs(float64(v)-want[i]) <= byPrecision[T](2e-5, 1e-13)*largest, "element %d is %v, want %v", i, v, want[i])
	}
}

func precondCases[T basalt.Float](cases *caseList[T]) {
	const order = 30
	for _, k := range precondKinds[T]() {
		add := func(name string, run func(*trial)) { cases.add("precond/"+k.name+"/"+name, run) }
		add("definition", func(t *trial) {
			for i, n := range []int{0, 1, order} {
				t.step(fmt.Sprint("order ", n), func() { k.checkDefinition(t, k.sample(t, n, 1), i == 2) })
			}
			for _, scale := range byPrecision[T]([]float64{1e-15, 1e15}, []float64{1e-150, 1e150}) {
				a := k.sample(t, 9, T(scale))
				t.step(fmt.Sprint("scale ", scale), func() { applies(t, k.of(t, a.upload(t)).Apply, k.inverse(squareFrom(a)), aligned) })
			}
		})
		add("update", func(t *trial) {
			second := k.sample(t, order, 3)
			m, want := k.of(t, k.sample(t, order, 1).upload(t)), k.inverse(squareFrom(second))
			x, y := guard(t, reals[T](t, order), aligned), guard(t, poison[T](order), aligned)
			t.ok(m.ApplyTrans(y.Vector, x.Vector))
			t.ok(m.Update(context.Background(), second.upload(t)))
			t.refused(m.Update(context.Background(), k.sample(t, order-1, 1).upload(t)), basalt.ErrShape)
			t.refused(m.Update(context.Background(), second.withValues(poison[T](len(second.Values))).upload(t)), basalt.ErrInvalid)
			failedPivot(t, m.Update(context.Background(), second.withValues(make([]T, len(second.Values))).upload(t)), -1)
			if k.name != "jacobi" && k.name != "chebyshev" {
				t.refused(m.Update(context.Background(), secondDifference[T](order).upload(t)), basalt.ErrShape)
			}
			applies(t, m.Apply, want, aligned)
			applies(t, m.ApplyTrans, want.transposed(), aligned)
		})
		add("goroutines", func(t *trial) { k.checkGoroutines(t, k.sample(t, order, 1)) })
		add("refusals", k.checkRefusals)
	}
}

func (k precondKind[T]) checkDefinition(t *trial, a *matrix[T], byColumn bool) {
	stored := a.uploadAs(t, byColumn)
	m, want := k.of(t, stored), k.inverse(squareFrom(a))
	rows, cols := m.Dims()
	t.expect(rows == a.Rows && cols == a.Rows && m.Device() == t.device, "the shape is %d×%d, or the device another", rows, cols)
	applies(t, m.Apply, want, shifted)
	applies(t, m.ApplyTrans, want.transposed(), strided)
	columns := [][]T{reals[T](t, a.Rows), reals[T](t, a.Rows)}
	x, _ := paddedLines(t, a.Rows, columns, false)
	y, read := paddedLines(t, a.Rows, columns, true)
	t.ok(m.ApplyDense(y, x))
	for j, got := range read() {
		isProduct(t, got, want, columns[j])
	}
}

// checkGoroutines updates with the same values meanwhile, where that is allowed.
func (k precondKind[T]) checkGoroutines(t *trial, host *matrix[T]) {
	a := host.upload(t)
	m, want, x := k.of(t, a), k.inverse(squareFrom(host)), guard(t, reals[T](t, host.Rows), aligned)
	results := generate(3, func(int) *guarded[T] { return guard(t, poison[T](host.Rows), aligned) })
	failures := make([]error, len(results)+1)
	var group sync.WaitGroup
	group.Go(func() { failures[0] = m.Apply(results[0].Vector, x.Vector) })
	for i := 1; i < len(results); i++ {
		group.Go(func() { failures[i] = m.ApplyTrans(results[i].Vector, x.Vector) })
	}
	if k.name != "jacobi" {
		failures[len(results)] = m.Update(context.Background(), a)
	}
	group.Wait()
	for _, err := range failures {
		t.ok(err)
	}
	isProduct(t, results[0].read(), want, x.data)
	isProduct(t, results[1].read(), want.transposed(), x.data)
	sameBits(t, "the second transposed result", results[2].read(), results[1].read())
}

func (k precondKind[T]) checkRefusals(t *trial) {
	host := secondDifference[T](3)
	a := host.upload(t)
	t.refused(errorOf(k.build(nil)), basalt.ErrInvalid)
	t.refused(errorOf(k.build((*basalt.CSR[T])(nil))), basalt.ErrInvalid)
	t.refused(errorOf(k.build(fromDense([]T{1, 2}).upload(t))), basalt.ErrShape)
	t.refused(errorOf(k.build(diagonalMatrix(1, T(math.Inf(1))).upload(t))), basalt.ErrInvalid)
	failedPivot(t, errorOf(k.build(diagonalMatrix[T](1, 1, 0, 1).upload(t))), 2)
	if k.symmetric {
		t.refused(errorOf(k.build(fromDense([]T{4, 1}, []T{2, 4}).upload(t))), basalt.ErrInvalid)
	}
	m, x, y := k.of(t, a), guard(t, reals[T](t, 3), aligned), guard(t, reals[T](t, 3), aligned)
	t.refused(m.Apply(y.Vector.Slice(0, 2), x.Vector), basalt.ErrShape)
	t.refused(m.Apply(y.Vector, nil), basalt.ErrInvalid)
	if k.name != "jacobi" {
		t.refused(m.ApplyTrans(y.Vector, y.Vector), basalt.ErrOverlap)
	}
	m.Free()
	t.refused(m.Apply(y.Vector, x.Vector), basalt.ErrFreed)
	t.refused(m.Update(context.Background(), a), basalt.ErrFreed)
	y.unchanged("dst")
}
