package conform

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/factor"
	"github.com/basalt-go/basalt/internal/elem"
)

func directFamilies() []testCase {
	return append(ofType[float32](directCases, directEdgeCases), ofType[float64](directCases, directEdgeCases)...)
}

var sparseMethods = []factor.Method{factor.MethodCholesky, factor.MethodLDL, factor.MethodLU, factor.MethodQR}

func addForSparseMethods[T basalt.Float](cases *caseList[T], name string, run func(*trial, factor.Method)) {
	for _, method := range sparseMethods {
		cases.add("direct/csr-"+string(method)+"/"+name, func(t *trial) { run(t, method) })
	}
}

// directMatrix is a matrix on a grid that needs all that the method has: it is
// indefinite for LDL, has a weak diagonal for LU, and is tall for QR.
func directMatrix[T basalt.Float](method factor.Method, side int) *matrix[T] {
	n, rows := side*side, side*side
	diagonal, wind := func(i int) T { return 4.25 + T(i%3) }, T(0)
	switch method {
	case factor.MethodLDL:
		diagonal = func(i int) T { return [...]T{6, -7, 0, 8, 5.5}[i%5] }
	case factor.MethodLU:
		diagonal, wind = func(i int) T { return [...]T{6, 7, 0, 8, 5.5}[i%5] }, 0.5
	case factor.MethodQR:
		rows, wind = n+side, 0.25
	}
	return fromRows(rows, n, func(i int, put func(int, T)) {
		if side > 1 {
			put(i-side, -1)
		}
		put(i-1, -1-wind)
		if d := diagonal(i); d != 0 {
			put(i, d)
		}
		put(i+1, -1+wind)
		if side > 1 {
			put(i+side, -1)
		}
	})
}

func (m *matrix[T]) times(x []T) []T {
	return generate(m.Rows, func(i int) T { return T(m.rowTimes(i, x).value()) })
}

func (m *matrix[T]) transposed() *matrix[T] {
	columns := make([][]int, m.Cols)
	for i := range m.Rows {
		for _, j := range m.Column[m.Start[i]:m.Start[i+1]] {
			columns[j] = append(columns[j], i)
		}
	}
	return fromRows(m.Cols, m.Rows, func(j int, put func(int, T)) {
		for _, i := range columns[j] {
			put(i, m.at(i, j))
		}
	})
}

func trySparse[T basalt.Float](t *trial, a *basalt.CSR[T], method factor.Method, opts factor.SparseOptions) (*factor.Sparse[T], error) {
	build := map[factor.Method]func(context.Context, *basalt.CSR[T], *factor.SparseOptions) (*factor.Sparse[T], error){
		factor.MethodCholesky: factor.NewSparseCholesky[T], factor.MethodLDL: factor.NewSparseLDL[T],
		factor.MethodLU: factor.NewSparseLU[T], factor.MethodQR: factor.NewSparseQR[T],
	}[method]
	f, err := build(context.Background(), a, &opts)
	t.later(f.Free)
	return f, err
}

func sparseFactors[T basalt.Float](t *trial, m *matrix[T], method factor.Method, opts factor.SparseOptions) *factor.Sparse[T] {
	f, err := trySparse(t, m.upload(t), method, opts)
	t.ok(err)
	return f
}

// expectBackwardError expects x to solve a system whose matrix and b are within slack roundings of m and b.
func expectBackwardError[T basalt.Float](t *trial, m *matrix[T], x, b []T, slack float64) {
	var residual, size float64
	for i := range m.Rows {
		r := m.rowTimes(i, x).plus(-1, float64(b[i]))
		residual, size = math.Hypot(residual, r.value()), math.Hypot(size, r.magnitude)
	}
	t.expect(residual <= slack*elem.Epsilon[T]()*size, "the residual is %.3g, from terms of %.3g", residual, size)
}

// expectSolves solves a consistent system, and returns x.
func expectSolves[T basalt.Float](t *trial, m *matrix[T], apply func(dst, b *basalt.Vector[T]) error, at placement, slack float64) []T {
	b, x := guard(t, m.times(reals[T](t, m.Cols)), at), guard(t, poison[T](m.Cols), at)
	t.ok(apply(x.Vector, b.Vector))
	b.unchanged("b")
	expectBackwardError(t, m, x.read(), b.data, slack)
	return x.read()
}

func directCases[T basalt.Float](cases *caseList[T]) {
	var defaults factor.SparseOptions
	addForSparseMethods(cases, "solve", func(t *trial, method factor.Method) {
		for _, side := range []int{0, 1, 2, 17} {
			t.step(fmt.Sprint("side ", side), func() {
				m := directMatrix[T](method, side)
				f := sparseFactors(t, m, method, defaults)
				expectSolves(t, m, f.Apply, aligned, 4)
				expectSolves(t, m, f.Apply, strided, 4)
				expectSolves(t, m.transposed(), f.ApplyTrans, aligned, 8)
				t.expect(f.Rank() == m.Cols && f.NNZ() >= m.Cols, "rank %d, %d entries", f.Rank(), f.NNZ())
			})
		}
	})
	addForSparseMethods(cases, "large", func(t *trial, method factor.Method) {
		m := directMatrix[T](method, 90)
		expectSolves(t, m, sparseFactors(t, m, method, defaults).Apply, aligned, 4)
	})
	addForSparseMethods(cases, "orderings", func(t *trial, method factor.Method) {
		m := directMatrix[T](method, 12)
		for _, ordering := range []basalt.Ordering{basalt.MinimumDegree, basalt.NestedDissection, basalt.ReverseCuthillMcKee, basalt.NaturalOrdering} {
			t.step(ordering.String(), func() {
				expectSolves(t, m, sparseFactors(t, m, method, factor.SparseOptions{Ordering: ordering, Refinements: -1}).Apply, aligned, 3000)
			})
		}
	})
	addForSparseMethods(cases, "many", func(t *trial, method factor.Method) {
		const columns = 35
		m := directMatrix[T](method, 7)
		f, bs := sparseFactors(t, m, method, defaults), generate(columns, func(int) []T { return m.times(reals[T](t, m.Cols)) })
		b, errB := guard(t, generate(columns*m.Rows, func(k int) T { return bs[k%columns][k/columns] }), aligned).Vector.AsDense(m.Rows, columns)
		xs := guard(t, poison[T](columns*m.Cols), aligned)
		x, errX := xs.Vector.AsDense(columns, m.Cols)
		t.ok(errors.Join(errB, errX))
		t.ok(f.ApplyDense(x.T(), b))
		all := xs.read()
		for j := range columns {
			expectBackwardError(t, m, all[j*m.Cols:][:m.Cols], bs[j], 4)
		}
	})
	addForSparseMethods(cases, "new-values", checkSparseRefactor[T])
	addForSparseMethods(cases, "concurrent", func(t *trial, method factor.Method) {
		m := directMatrix[T](method, 15)
		f, b := sparseFactors(t, m, method, defaults), guard(t, reals[T](t, m.Rows), aligned)
		xs := generate(3, func(int) *guarded[T] { return guard(t, poison[T](m.Cols), aligned) })
		errs := make([]error, len(xs))
		var solves sync.WaitGroup
		for i, x := range xs {
			solves.Go(func() { errs[i] = f.Apply(x.Vector, b.Vector) })
		}
		solves.Wait()
		t.ok(errors.Join(errs...))
		sameBits(t, "x of a concurrent solve", xs[1].read(), xs[0].read())
		sameBits(t, "x of a concurrent solve", xs[2].read(), xs[0].read())
	})
	addForSparseMethods(cases, "vendor", func(t *trial, method factor.Method) {
		m := directMatrix[T](method, 9)
		for _, library := range []factor.Library{factor.OwnLibrary, factor.VendorLibrary} {
			f, err := trySparse(t, m.upload(t), method, factor.SparseOptions{Library: library})
			if library == factor.OwnLibrary || !errors.Is(err, errors.ErrUnsupported) {
				t.ok(err)
				expectSolves(t, m, f.Apply, strided, 4)
			}
		}
	})
}

func checkSparseRefactor[T basalt.Float](t *trial, method factor.Method) {
	ctx, m := context.Background(), directMatrix[T](method, 9)
	a := m.upload(t)
	analysis, err := factor.Analyze(ctx, a, method, nil)
	t.ok(err)
	f, err := analysis.Factor(ctx, a)
	t.ok(err)
	t.later(f.Free)
	cost := analysis.Cost()
	t.expect(cost.Entries >= f.NNZ()/4 && cost.Bytes >= cost.Entries && cost.Flops > 0, "%+v for %d entries", cost, f.NNZ())

	// Rows and columns are scaled alike, which keeps a matrix symmetric.
	weight := func(i int) T { return T(1 + i%7) }
	scaled := fromRows(m.Rows, m.Cols, func(i int, put func(int, T)) {
		for _, j := range m.Column[m.Start[i]:m.Start[i+1]] {
			put(int(j), weight(i)*weight(int(j))*m.at(i, int(j)))
		}
	})
	t.ok(a.Values().CopyFrom(scaled.Values))
	expectSolves(t, m, f.Apply, aligned, 4)
	t.ok(f.Refactor(ctx, a))
	expectSolves(t, scaled, f.Apply, aligned, 4)

	t.refused(f.Refactor(ctx, directMatrix[T](method, 8).upload(t)), basalt.ErrShape)
	t.refused(f.Refactor(ctx, m.withValues(poison[T](len(m.Values))).upload(t)), basalt.ErrInvalid)
	expectSolves(t, scaled, f.Apply, aligned, 4)
	values, err := a.Values().ToSlice()
	t.ok(err)
	sameBits(t, "the matrix", values, scaled.Values)
}
