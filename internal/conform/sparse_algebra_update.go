package conform

import (
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
)

func sparseUpdateCases[T basalt.Float](cases *caseList[T]) {
	// changed expects f of each entry, exactly, and returns the new matrix.
	changed := func(t *trial, a *basalt.CSR[T], m *matrix[T], f func(i, j int, v T) T) *matrix[T] {
		var want []T
		m.eachEntry(func(i, j int, v T) { want = append(want, f(i, j, v)) })
		sameBits(t, "the values", storedValues(t, a, m), want)
		return m.withValues(want)
	}
	cases.add("sparse/csr-scale", func(t *trial) {
		eachAlgebraPattern(t, func(m *matrix[T]) {
			a, r, c := m.upload(t), guard(t, reals[T](t, m.Rows), strided), guard(t, reals[T](t, m.Cols), shifted)
			t.ok(a.Prepare())
			t.ok(blas.MatScale(a, 3))
			t.ok(blas.ScaleRows(a, r.Vector))
			t.ok(blas.ScaleCols(a, c.Vector))
			t.ok(blas.ScaleRows(a.T(), c.Vector))
			m = changed(t, a, m, func(i, j int, v T) T { return v * 3 * r.data[i] * c.data[j] * c.data[j] })
			checkProduct(t, m, a, 1, reals[T](t, m.Cols), 0, aligned)
		})
	})
	cases.add("sparse/csr-scale/diagonal", func(t *trial) {
		d := guard(t, reals[T](t, 300), strided)
		onDiagonal := func(f func(v, d T) T) func(i, j int, v T) T {
			return func(i, j int, v T) T {
				if i == j {
					return f(v, d.data[i])
				}
				return v
			}
		}
		m := realize(t, pattern{"", 300, 310, banded(-1, 0, 4)}, reals[T])
		a := m.upload(t)
		t.ok(a.AddDiagonal(d.Vector))
		m = changed(t, a, m, onDiagonal(func(v, d T) T { return v + d }))
		t.ok(a.SubDiagonal(d.Vector))
		changed(t, a, m, onDiagonal(func(v, d T) T { return v - d }))

		m = realize(t, pattern{"", 310, 300, holed(banded(-1, 0, 4))}, reals[T])
		a = m.upload(t)
		t.refused(a.AddDiagonal(d.Vector), basalt.ErrShape)
		t.ok(a.MulDiagonal(d.Vector))
		m = changed(t, a, m, onDiagonal(func(v, d T) T { return v * d }))
		t.ok(a.DivDiagonal(d.Vector))
		changed(t, a, m, onDiagonal(func(v, d T) T { return v / d }))
	})
	cases.add("sparse/csr-convert/assembly", func(t *trial) {
		const n, triplets = 40, 3000
		row, col := generate(triplets, func(int) int { return t.random.IntN(n) }), generate(triplets, func(int) int { return t.random.IntN(n) })
		assemble := func(values []T) (*basalt.COO[T], *basalt.CSR[T]) {
			m, err := basalt.COOOf(n, n, row, col, values)
			t.ok(err)
			return m, sparseResult(basalt.NewCSR(t.device, m))(t)
		}
		first, a := assemble(reals[T](t, triplets))
		assembly := sparseResult(basalt.NewAssembly(a, first))(t)
		values := guard(t, reals[T](t, triplets), strided)
		_, want := assemble(values.data)
		t.ok(assembly.Refill(values.Vector))
		sameBits(t, "the values", sparseValues(t, a), sparseValues(t, want))
		again, want := assemble(reals[T](t, triplets))
		t.ok(assembly.RefillFrom(again))

		slices.Reverse(row)
		moved, _ := assemble(values.data)
		t.refused(assembly.RefillFrom(moved), basalt.ErrShape)
		t.refused(assembly.Refill(values.Vector.Slice(1, triplets)), basalt.ErrShape)
		t.refused(errorOf(basalt.NewAssembly(secondDifference[T](n).upload(t), first)), basalt.ErrShape)
		sameBits(t, "the values from a COO", sparseValues(t, a), sparseValues(t, want))
	})
	cases.add("sparse/csr-convert/precision", func(t *trial) {
		m := realize(t, pattern{"", 30, 30, banded(-1, 2)}, reals[T])
		single := sparseResult(basalt.ConvertCSR[float32](m.upload(t)))(t)
		double := sparseResult(basalt.ConvertCSC[float64](single.T()))(t)
		single.Free()
		sameBits(t, "the values", sparseValues(t, double.T()), generate(len(m.Values), func(k int) float64 { return float64(float32(m.Values[k])) }))
	})
	cases.add("sparse/csr-convert/equal", func(t *trial) {
		m := fromDense([]T{1, 0}, []T{0, 4})
		a, full := m.upload(t), fromDense([]T{1, 1}, []T{1, 1})
		for n, c := range []struct {
			other       *matrix[T]
			equal, near bool
		}{
			{m, true, true},
			{full.withValues([]T{1, 0, 0, 4}), true, true},
			{full.withValues([]T{1, 1e-4, 0, 4}), false, true},
			{m.withValues([]T{1, 4.03}), false, true},
			{m.withValues([]T{1, 4.1}), false, false},
			{m.withValues([]T{1, T(math.NaN())}), false, false},
			{fromDense([]T{0, 1}, []T{4, 0}), false, false},
			{fromDense([]T{1, 0, 0}, []T{0, 4, 0}), false, false},
		} {
			b := c.other.upload(t)
			equal, err := a.Equal(b)
			t.ok(err)
			near, err := b.ApproxEqual(a, 1e-2, 1e-3)
			t.ok(err)
			t.expect(equal == c.equal && near == c.near, "pair %d: equal is %v and near is %v", n, equal, near)
		}
	})
	cases.add("sparse/sparse-vector/arithmetic", func(t *trial) {
		for _, stored := range []int{0, 1, 33, 5000} {
			n := 2*stored + 1
			index, values := t.random.Perm(n)[:stored], reals[T](t, stored)
			x, y := sparseResult(basalt.SparseVectorOf(t.device, n, index, values))(t), guard(t, reals[T](t, n), strided)
			got, err := blas.SparseDot(x, y.Vector)
			t.ok(err)
			near[T](t, "the dot product", float64(got), dot(values, generate(stored, func(k int) T { return y.data[index[k]] })))
			t.ok(blas.SparseAxpy(y.Vector, -1.5, x))
			full := make([]T, n)
			for k, i := range index {
				full[i] = values[k]
			}
			allNear(t, "y", y.read(), func(i int) exact { return linear(1, y.data[i], -1.5, full[i]) })
		}
	})
}

func sparseValues[T basalt.Element](t *trial, a *basalt.CSR[T]) []T {
	_, _, values, err := basalt.CSRArrays[int32](a)
	t.ok(err)
	return values
}
