package conform

import (
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/vml"
)

func elementwiseRefusalCases[T basalt.Float](cases *caseList[T]) {
	cases.add("elementwise/refusals", func(t *trial) {
		const n = 6
		vector := func(n int) *basalt.Vector[T] { return guard(t, reals[T](t, n), aligned).Vector }
		dst, square := guard(t, reals[T](t, n), aligned), guardMatrix(t, n, n, reals[T](t, n*n), denseLayout{})
		freed, err := basalt.NewVector[T](t.device, n)
		t.ok(err)
		freed.Free()
		negated, err := vml.Fuse(vml.Arg[T](0).Neg().Neg())
		t.ok(err)
		for _, bad := range []struct {
			name string
			x    basalt.Array[T]
			kind error
		}{
			{"no array", nil, basalt.ErrInvalid},
			{"a nil vector", (*basalt.Vector[T])(nil), basalt.ErrInvalid},
			{"a zero Dense", new(basalt.Dense[T]), basalt.ErrInvalid},
			{"a zero CSR", new(basalt.CSR[T]), basalt.ErrInvalid},
			{"a nil sparse tensor", (*basalt.SparseTensor[T])(nil), basalt.ErrInvalid},
			{"a freed vector", freed, basalt.ErrFreed},
			{"another device", on(t, t.secondDevice(), func() *basalt.Vector[T] { return vector(n) }), basalt.ErrDeviceMismatch},
			{"another length", vector(n + 1), basalt.ErrShape},
			{"another rank", square.Dense.Slice(0, 1, 0, n), basalt.ErrShape},
			{"a shifted view", dst.whole.Slice(dst.first+1, dst.first+1+n), basalt.ErrOverlap},
		} {
			t.step(bad.name, func() {
				t.refused(vml.Add(dst.Vector, dst.Vector, bad.x), bad.kind)
				t.refused(vml.Neg(bad.x, dst.Vector), bad.kind)
				t.refused(negated.Eval(dst.Vector, bad.x), bad.kind)
			})
		}
		t.refused(errorOf(vml.Mean(freed)), basalt.ErrFreed)
		t.refused(vml.Neg(square.Dense, square.Dense.T()), basalt.ErrOverlap)
		t.refused(vml.Neg(square.Dense.Row(1), square.Dense.Col(2)), basalt.ErrOverlap)
		t.refused(vml.Sincos(dst.Vector, dst.Vector, vector(n)), basalt.ErrOverlap)
		t.refused(vml.Clamp(dst.Vector, dst.Vector, 2, 1), basalt.ErrInvalid)
		t.refused(vml.Clamp(dst.Vector, dst.Vector, 0, T(math.NaN())), basalt.ErrInvalid)

		t.refused(vml.SumAlong(dst.Vector, square.Dense, 2), basalt.ErrShape)
		t.refused(vml.SumAlong(dst.Vector, square.Dense, -1), basalt.ErrShape)
		t.refused(vml.SumAlong(dst.Vector, square.Dense.Slice(0, n, 0, 2), 0), basalt.ErrShape)
		t.refused(vml.SumAlong(square.Dense.Row(0), square.Dense, 0), basalt.ErrOverlap)

		band, diagonal := secondDifference[T](n).upload(t), diagonalMatrix[T](1, 2, 3, 4, 5, 6).upload(t)
		rotated := fromRows(n, n, func(i int, put func(int, T)) { put((i+1)%n, 1) }).upload(t)
		t.refused(vml.Neg(band, diagonal), basalt.ErrShape)
		t.refused(vml.Neg(rotated, diagonal), basalt.ErrShape)
		t.refused(vml.Neg(band, band.T()), basalt.ErrShape)
		t.refused(vml.Neg(band, square.Dense.Slice(0, n, 0, 2)), basalt.ErrShape)
		t.refused(vml.Neg(square.Dense, band), basalt.ErrShape)
		t.refused(vml.Neg(dst.Vector, diagonal), basalt.ErrShape)
		dst.unchanged("dst")
		square.unchanged("the matrix")

		// Views that interleave are disjoint.
		t.ok(vml.Neg(square.Dense.Slice(0, n, 0, 3), square.Dense.Slice(0, n, 3, 6)))
		sameNumbers(t, "the matrix", square.read(), func(i int) T { return either(i%n < 3, -square.data[i-i%n+3+i%3], square.data[i]) })
	})
}
