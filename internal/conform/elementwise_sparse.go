package conform

import (
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/vml"
)

// raggedMatrix has small integers in rows of many lengths, empty and full ones among them.
func raggedMatrix[T basalt.Float](t *trial, rows, cols int) *matrix[T] {
	m := fromRows(rows, cols, func(i int, put func(int, T)) {
		for j := 1; j < cols; j++ {
			if i == 2 || i%4 != 0 && t.random.IntN(cols) < i {
				put(j, 0)
			}
		}
	})
	return m.withValues(integers[T](t, len(m.Values)))
}

func elementwiseSparseCases[T basalt.Float](cases *caseList[T]) {
	const rows, cols = 30, 1100
	valuesOf := func(t *trial, v *basalt.Vector[T]) []T {
		values, err := v.ToSlice()
		t.ok(err)
		return values
	}
	cases.add("elementwise/sparse", func(t *trial) {
		m := raggedMatrix[T](t, rows, cols)
		var places []int
		for i := range rows {
			for _, j := range m.Column[m.Start[i]:m.Start[i+1]] {
				places = append(places, i*cols+int(j))
			}
		}
		other, weights := m.withValues(reals[T](t, len(places))), reals[T](t, rows*cols)
		a, b, dst := m.upload(t), other.upload(t), m.upload(t)
		t.ok(dst.Prepare())

		t.ok(vml.Sub(dst, a, b))
		sameNumbers(t, "a − b", valuesOf(t, dst.Values()), func(k int) T { return m.Values[k] - other.Values[k] })
		x, y := guard(t, slices.Repeat([]T{1}, cols), aligned), guard(t, poison[T](rows), aligned)
		t.ok(dst.Apply(y.Vector, x.Vector))
		allNear(t, "the product with the new values", y.read(), func(i int) exact { return m.withValues(valuesOf(t, dst.Values())).rowTimes(i, x.data) })

		dense := guardMatrix(t, rows, cols, weights, denseLayout{1, 3, true})
		t.ok(vml.Sub(dst, dense.Dense, a))
		sameNumbers(t, "dense − a", valuesOf(t, dst.Values()), func(k int) T { return weights[places[k]] - m.Values[k] })
		t.ok(vml.Sub(dst.T(), a.T(), dense.Dense.T()))
		sameNumbers(t, "aᵀ − denseᵀ", valuesOf(t, dst.Values()), func(k int) T { return m.Values[k] - weights[places[k]] })

		shape := []int{5, rows / 5, cols}
		tensor, err := a.AsTensor().Reshape(shape...)
		t.ok(err)
		t.later(tensor.Free)
		t.ok(vml.Sub(tensor, tensor, shuffle(t, shape, weights, storage{[]int{1, 2, 0}, 1, 1}).Tensor))
		sameNumbers(t, "the tensor", valuesOf(t, tensor.Values()), func(k int) T { return m.Values[k] - weights[places[k]] })
		t.refused(vml.Neg(tensor, a), basalt.ErrShape)
	})
	cases.add("elementwise/sparse-reductions", func(t *trial) {
		for _, m := range []*matrix[T]{raggedMatrix[T](t, rows, cols), raggedMatrix[T](t, rows, 1)} {
			a := m.upload(t)
			checkExtremes(t, a, m.Values)
			byRow, byColumn := make([][]T, rows), make([][]T, m.Cols)
			for i := range rows {
				for k := m.Start[i]; k < m.Start[i+1]; k++ {
					byRow[i], byColumn[m.Column[k]] = append(byRow[i], m.Values[k]), append(byColumn[m.Column[k]], m.Values[k])
				}
			}
			checkLines(t, a, []int{rows, m.Cols}, 1, byRow)
			checkLines(t, a, []int{rows, m.Cols}, 0, byColumn)
			checkLines(t, a.T(), []int{m.Cols, rows}, 0, byRow)
			tensor, err := a.AsTensor().Reshape(5, rows/5, m.Cols)
			t.ok(err)
			t.later(tensor.Free)
			checkLines(t, tensor, tensor.Shape(), 2, byRow)
		}
	})
}
