package conform

import (
	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/vml"
)

func expressionCases[T basalt.Float](cases *caseList[T]) {
	a, b, c := vml.Arg[T](0), vml.Arg[T](1), vml.Arg[T](2)
	fuse := func(t *trial, e vml.Expr[T]) vml.Fused[T] {
		f, err := vml.Fuse(e)
		t.ok(err)
		return f
	}
	cases.add("elementwise/fused/stepwise", func(t *trial) {
		f := fuse(t, a.Sin().Mul(b).Add(c.Neg().Exp()))
		eachShape(t, [][]int{{0}, {1}, {5003}, {70, 67}, {300, 3}}, func(shape []int, n int, place func() storage) {
			array := func() *shuffledTensor[T] { return shuffle(t, shape, reals[T](t, n), place()) }
			dst, x, y, z := array(), array(), array(), array()
			live := t.device.Stats().LiveBytes
			t.ok(f.Eval(dst.Tensor, x.Tensor, y.Tensor, z.Tensor))
			sum, err := f.Sum(x.Tensor, y.Tensor, z.Tensor)
			t.ok(err)
			t.expect(t.device.Stats().LiveBytes <= live, "the expression kept memory")

			t.ok(vml.Sin(x.Tensor, x.Tensor))
			t.ok(vml.Mul(x.Tensor, x.Tensor, y.Tensor))
			t.ok(vml.Neg(z.Tensor, z.Tensor))
			t.ok(vml.Exp(z.Tensor, z.Tensor))
			t.ok(vml.Add(x.Tensor, x.Tensor, z.Tensor))
			want := x.read()
			got := dst.read()
			allNear(t, "dst", got, func(i int) exact { return exact{hi: float64(want[i]), magnitude: 8, terms: 1} })
			near[T](t, "the sum", float64(sum), dot(got, generate(n, func(int) T { return 1 })))
		})
	})
	cases.addSized("elementwise/fused/in-place", func(t *trial, n int, at [3]placement) {
		difference := a.Sub(b).Mul(vml.Param[T](0))
		f := fuse(t, difference.Less(b).Select(difference.Mul(difference), vml.Param[T](1)).Add(a).MaxScalar(-1))
		x, y := guard(t, reals[T](t, n), at[0]), guard(t, reals[T](t, n), at[1])
		scale, floor := T(1+n%7), T(n%3)
		t.ok(f.With(scale, floor).Eval(x.Vector, x.Vector, y.Vector))
		sameNumbers(t, "x", x.read(), func(i int) T {
			d := T((x.data[i] - y.data[i]) * scale)                        //nolint:unconvert // it forbids an FMA
			return max(either(d < y.data[i], T(d*d), floor)+x.data[i], -1) //nolint:unconvert // likewise
		})
	})
	cases.add("elementwise/fused/leaves", func(t *trial) {
		dst, x := guard(t, poison[T](77), aligned), guard(t, reals[T](t, 77), strided)
		t.ok(fuse(t, a).Eval(dst.Vector, x.Vector))
		sameBits(t, "a copy", dst.read(), x.data)
		t.ok(fuse(t, vml.Const[T](3).LdexpScalar(2)).Eval(dst.Vector))
		sameNumbers(t, "a constant", dst.read(), func(int) T { return 12 })
	})
	cases.add("elementwise/fused/limits", func(t *trial) {
		const n = 9
		m := secondDifference[T](n)
		dst, e, want := m.upload(t), vml.Const[T](0), make([]T, len(m.Values))
		var arrays []basalt.Array[T]
		for i := range 12 {
			dense := guardMatrix(t, n, n, integers[T](t, n*n), denseLayouts(i)[0])
			arrays, e = append(arrays, dense.Dense), e.Add(vml.Arg[T](i))
			for row := range n {
				for k := m.Start[row]; k < m.Start[row+1]; k++ {
					want[k] += dense.data[row*n+int(m.Column[k])]
				}
			}
		}
		for i := range 48 {
			e = e.AddScalar(T(i))
		}
		t.ok(fuse(t, e).Eval(dst, arrays...))
		got, err := dst.Values().ToSlice()
		t.ok(err)
		sameNumbers(t, "dst", got, func(k int) T { return want[k] + 48*47/2 })
	})
}
