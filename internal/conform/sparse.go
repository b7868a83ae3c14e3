package conform

import (
	"fmt"
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
)

func sparseCases[T basalt.Float](cases *caseList[T]) {
	for _, p := range patterns {
		cases.add("sparse/"+p.name, func(t *trial) { checkPattern[T](t, p) })
	}
	cases.add("sparse/alpha-zero", func(t *trial) {
		a := diagonalMatrix(poison[T](3)...).upload(t)
		x, y := guard(t, poison[T](3), aligned), guard(t, []T{1, 2, 3}, strided)
		t.ok(blas.MatVec(y.Vector, 0, a, x.Vector, 2))
		sameBits(t, "y", y.read(), []T{2, 4, 6})
		t.ok(blas.MatVec(x.Vector, 0, a, y.Vector, 0))
		sameBits(t, "a destination that held NaN", x.read(), []T{0, 0, 0})
	})
	cases.add("sparse/duplicates", func(t *trial) {
		coo, err := basalt.COOOf(4, 3, []int{2, 0, 2}, []int{0, 1, 0}, []T{5, 1, 2})
		t.ok(err)
		a, err := basalt.NewCSR(t.device, coo)
		t.ok(err)
		t.later(a.Free)
		start, column, values, err := basalt.CSRArrays[int32](a)
		t.ok(err)
		sameBits(t, "the row pointers", start, []int32{0, 1, 1, 2, 2})
		sameBits(t, "the columns", column, []int32{1, 0})
		sameBits(t, "the values", values, []T{1, 7})
	})
	cases.add("sparse/index-range", func(t *trial) {
		for _, column := range []int64{1 << 31, 1 << 32, -1} {
			t.refused(errorOf(basalt.CSROf(t.device, 1, math.MaxInt32, []int64{0, 1}, []int64{column}, []T{1})), basalt.ErrShape)
		}
		t.refused(errorOf(basalt.NewCSR(t.device, basalt.NewCOO[T](1, math.MaxInt))), basalt.ErrTooLarge)
	})
}

// checkPattern takes one matrix through values that float32 holds exactly and
// values that it does not. Each change of values must drop the tuned layout.
func checkPattern[T basalt.Float](t *trial, p pattern) {
	m := realize(t, p, integers[T])
	a := m.upload(t)
	t.step("integer values", func() {
		x, y := guard(t, integers[T](t, m.Cols), aligned), guard(t, poison[T](m.Rows), aligned)
		t.ok(a.Apply(y.Vector, x.Vector))
		for i, got := range y.read() {
			if want := m.rowTimes(i, x.data).value(); float64(got) != want {
				t.failf("y[%d] is %v, want exactly %v", i, got, want)
			}
		}
	})
	t.step("values doubled in place", func() {
		t.ok(blas.Scal(a.Values(), 2))
		m = m.withValues(generate(len(m.Values), func(k int) T { return 2 * m.Values[k] }))
		checkProduct(t, m, a, 0.7, reals[T](t, m.Cols), -1.3, shifted)
	})
	t.step("values replaced", func() {
		m = m.withValues(reals[T](t, len(m.Values)))
		t.ok(a.Values().CopyFrom(m.Values))
		checkProduct(t, m, a, -1.5, reals[T](t, m.Cols), 0, shifted)
		checkProduct(t, m, a, 1, reals[T](t, m.Cols), 1, strided)
	})
	t.step("Inf and NaN in x", func() {
		x := reals[T](t, m.Cols)
		for j := 0; j < len(x); j += 1 + t.random.IntN(1+len(x)/8) {
			x[j] = T([]float64{math.Inf(1), math.NaN(), math.Inf(-1)}[j%3])
		}
		checkProduct(t, m, a, 1, x, 0, aligned)
	})
	t.step("residual", func() { checkResidual(t, m, a) })
	t.step("diagonal", func() {
		d := guard(t, poison[T](min(m.Rows, m.Cols)), strided)
		t.ok(a.Diagonal(d.Vector))
		sameBits(t, "the diagonal", d.read(), generate(d.Vector.Len(), func(i int) T { return m.at(i, i) }))
	})
}

func checkProduct[T basalt.Float](t *trial, m *matrix[T], a *basalt.CSR[T], alpha T, input []T, beta T, at placement) {
	t.step(fmt.Sprintf("alpha = %v, beta = %v, {offset stride} = %v", alpha, beta, at), func() {
		before := poison[T](m.Rows)
		if beta != 0 {
			before = reals[T](t, m.Rows)
		}
		x, y := guard(t, input, at), guard(t, before, at)
		t.ok(blas.MatVec(y.Vector, alpha, a, x.Vector, beta))
		allNear(t, "y", y.read(), func(i int) exact {
			s := m.rowTimes(i, input).times(float64(alpha))
			if beta != 0 {
				s = s.plus(float64(beta), float64(before[i]))
			}
			return s
		})
		x.unchanged("x")
	})
}

// checkResidual takes b = A·x rounded to T, so that the residual is nothing but
// that rounding, which working precision cannot see.
func checkResidual[T basalt.Float](t *trial, m *matrix[T], a *basalt.CSR[T]) {
	x := guard(t, reals[T](t, m.Cols), aligned)
	products := generate(m.Rows, func(i int) exact { return m.rowTimes(i, x.data) })
	b := guard(t, generate(m.Rows, func(i int) T { return T(products[i].value()) }), strided)
	r := guard(t, poison[T](m.Rows), aligned)
	var c driver.Call
	span := func(v *guarded[T]) driver.Span[T] { return driver.Read(&c, "v", (*driver.Vector[T])(v.Vector)) }
	rows := driver.ReadRows(&c, "the matrix", (*driver.CSR[T])(a))
	c.Note(driver.KernelsOf[T](c.Device()).Sparse.Residual(c.Stream(), span(r), span(b), rows, span(x)))
	t.ok(c.End())
	for i, got := range r.read() {
		want := (float64(b.data[i]) - products[i].hi) - products[i].lo
		if !(math.Abs(float64(got)-want) <= 1e-6*elem.Epsilon[T]()*products[i].magnitude) {
			t.failf("r[%d] is %v, want %v", i, got, want)
		}
	}
}
