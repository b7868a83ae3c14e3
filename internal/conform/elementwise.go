package conform

import (
	"fmt"
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/vml"
)

func elementwiseFamilies() []testCase {
	return slices.Concat(
		elementwiseFloatFamilies[float32](), elementwiseFloatFamilies[float64](),
		ofType[uint8](elementwiseCopyCases), ofType[int16](elementwiseCopyCases), ofType[complex128](elementwiseCopyCases),
		ofType[complex64](complexCases[float32]), ofType[complex128](complexCases[float64]), conversionCases(),
	)
}

func elementwiseFloatFamilies[T basalt.Float]() []testCase {
	return ofType[T](
		arithmeticCases, elementwiseViewCases, elementwiseCopyCases, elementwiseSparseCases,
		elementwiseRefusalCases, extremeCases, foldCases, expressionCases,
	)
}

// sameNumbers is sameBits, but for taking one NaN as good as another.
func sameNumbers[T basalt.Float](t *trial, name string, got []T, want func(i int) T) {
	for i, v := range got {
		if w := want(i); math.Float64bits(float64(v)) != math.Float64bits(float64(w)) && (v == v || w == w) {
			t.failf("%s[%d] is %v, want %v", name, i, v, w)
		}
	}
}

// awkwardPairs returns every pair of some special and some ordinary numbers.
func awkwardPairs[T basalt.Float]() (x, y []T) {
	least := T(byPrecision[T](math.SmallestNonzeroFloat32, math.SmallestNonzeroFloat64))
	values := []T{T(math.NaN())}
	for _, v := range []T{0, least, 0.1, 1, 3, T(elem.Largest[T]()), T(math.Inf(1))} {
		values = append(values, v, -v)
	}
	n := len(values)
	return generate(n*n, func(i int) T { return values[i/n] }), generate(n*n, func(i int) T { return values[i%n] })
}

func either[T any](first bool, x, y T) T {
	if first {
		return x
	}
	return y
}

func arithmeticCases[T basalt.Float](cases *caseList[T]) {
	type A = basalt.Array[T]
	withPairs := func(name string, run func(t *trial, dst, x, y *guarded[T])) {
		cases.add("elementwise/"+name, func(t *trial) {
			x, y := awkwardPairs[T]()
			run(t, guard(t, poison[T](len(x)), aligned), guard(t, x, aligned), guard(t, y, shifted))
		})
	}
	for _, f := range []struct {
		name   string
		arrays func(dst, x, y A) error
		right  func(dst, x A, y T) error
		left   func(dst A, x T, y A) error
		want   func(x, y T) T
	}{
		{"add", vml.Add[T], vml.AddScalar[T], vml.ScalarAdd[T], func(x, y T) T { return x + y }},
		{"sub", vml.Sub[T], vml.SubScalar[T], vml.ScalarSub[T], func(x, y T) T { return x - y }},
		{"mul", vml.Mul[T], vml.MulScalar[T], vml.ScalarMul[T], func(x, y T) T { return x * y }},
		{"div", vml.Div[T], vml.DivScalar[T], vml.ScalarDiv[T], func(x, y T) T { return x / y }},
		{"max", vml.Max[T], vml.MaxScalar[T], vml.ScalarMax[T], func(x, y T) T { return max(x, y) }},
		{"min", vml.Min[T], vml.MinScalar[T], vml.ScalarMin[T], func(x, y T) T { return min(x, y) }},
	} {
		withPairs(f.name, func(t *trial, dst, x, y *guarded[T]) {
			t.ok(f.arrays(dst.Vector, x.Vector, y.Vector))
			sameNumbers(t, "x with y", dst.read(), func(i int) T { return f.want(x.data[i], y.data[i]) })
			t.ok(f.right(dst.Vector, x.Vector, 3))
			sameNumbers(t, "x with 3", dst.read(), func(i int) T { return f.want(x.data[i], 3) })
			t.ok(f.left(dst.Vector, 3, y.Vector))
			sameNumbers(t, "3 with y", dst.read(), func(i int) T { return f.want(3, y.data[i]) })
		})
	}
	for _, f := range []struct {
		name string
		call func(dst, x A) error
		want func(x T) T
	}{
		{"neg", vml.Neg[T], func(x T) T { return -x }},
		{"sign", vml.Sign[T], func(x T) T { return either(x > 0, 1, either(x < 0, -1, x)) }},
		{"reciprocal", vml.Reciprocal[T], func(x T) T { return 1 / x }},
		{"clamp", func(dst, x A) error { return vml.Clamp(dst, x, 0, 2) }, func(x T) T { return min(max(x, 0), 2) }},
		{"leaky-relu", func(dst, x A) error { return vml.LeakyReLU(dst, x, 0.25) }, func(x T) T { return either(x < 0, x/4, x) }},
	} {
		withPairs(f.name, func(t *trial, dst, x, _ *guarded[T]) {
			t.ok(f.call(dst.Vector, x.Vector))
			sameNumbers(t, "dst", dst.read(), func(i int) T { return f.want(x.data[i]) })
		})
	}
	for _, f := range []struct {
		name  string
		call  func(dst basalt.Array[uint8], x, y A) error
		holds func(x, y T) bool
	}{
		{"equal", vml.Equal[T], func(x, y T) bool { return x == y }},
		{"not-equal", vml.NotEqual[T], func(x, y T) bool { return x != y }},
		{"less", vml.Less[T], func(x, y T) bool { return x < y }},
		{"less-equal", vml.LessEqual[T], func(x, y T) bool { return x <= y }},
		{"greater", vml.Greater[T], func(x, y T) bool { return x > y }},
		{"greater-equal", vml.GreaterEqual[T], func(x, y T) bool { return x >= y }},
	} {
		withPairs(f.name, func(t *trial, _, x, y *guarded[T]) {
			mask := guard(t, poison[uint8](x.Vector.Len()), aligned)
			t.ok(f.call(mask.Vector, x.Vector, y.Vector))
			sameBits(t, "the mask", mask.read(), generate(x.Vector.Len(), func(i int) uint8 { return either[uint8](f.holds(x.data[i], y.data[i]), 1, 0) }))
		})
	}
	withPairs("select", func(t *trial, dst, x, y *guarded[T]) {
		mask := guard(t, generate(x.Vector.Len(), func(i int) uint8 { return [...]uint8{0, 1, 0, 128, 255, 2, 0}[i%7] }), aligned)
		t.ok(vml.Select(dst.Vector, mask.Vector, x.Vector, y.Vector))
		sameNumbers(t, "dst", dst.read(), func(i int) T { return either(mask.data[i] != 0, x.data[i], y.data[i]) })
	})
}

func complexCases[T basalt.Float, C basalt.Complex](cases *caseList[C]) {
	cases.add("elementwise/complex", func(t *trial) {
		const n = 1031
		number := func(re, im []T) *guarded[C] {
			return guard(t, generate(n, func(i int) C { return C(complex(float64(re[i]), float64(im[i]))) }), shifted)
		}
		re, im := guard(t, reals[T](t, n), aligned), guard(t, reals[T](t, n), strided)
		x, y := number(re.data, im.data), number(reals[T](t, n), reals[T](t, n))
		dst, part := guard(t, poison[C](n), aligned), guard(t, poison[T](n), aligned)
		expect := func(name string, err error, want func(x, y complex128) complex128) {
			t.ok(err)
			for i, v := range dst.read() {
				w := want(complex128(x.data[i]), complex128(y.data[i]))
				miss := complex128(v) - w
				t.expect(math.Hypot(real(miss), imag(miss)) <= 3*elem.Epsilon[T]()*math.Hypot(real(w), imag(w)), "%s[%d] is %v, want %v", name, i, v, w)
			}
		}
		expect("Complex", vml.Complex(dst.Vector, re.Vector, im.Vector), func(x, _ complex128) complex128 { return x })
		expect("Add", vml.Add(dst.Vector, x.Vector, y.Vector), func(x, y complex128) complex128 { return x + y })
		expect("Sub", vml.Sub(dst.Vector, x.Vector, y.Vector), func(x, y complex128) complex128 { return x - y })
		expect("Mul", vml.Mul(dst.Vector, x.Vector, y.Vector), func(x, y complex128) complex128 { return x * y })
		expect("Div", vml.Div(dst.Vector, x.Vector, y.Vector), func(x, y complex128) complex128 { return x / y })
		expect("MulScalar", vml.MulScalar(dst.Vector, x.Vector, 2-3i), func(x, _ complex128) complex128 { return x * (2 - 3i) })
		expect("Neg", vml.Neg(dst.Vector, x.Vector), func(x, _ complex128) complex128 { return -x })
		expect("Conj", vml.Conj(dst.Vector, x.Vector), func(x, _ complex128) complex128 { return complex(real(x), -imag(x)) })

		t.ok(vml.Real(part.Vector, x.Vector))
		sameBits(t, "Real", part.read(), re.data)
		t.ok(vml.Imag(part.Vector, x.Vector))
		sameBits(t, "Imag", part.read(), im.data)
		t.ok(vml.Modulus(part.Vector, x.Vector))
		for i, v := range part.read() {
			within(t, fmt.Sprintf("Modulus[%d]", i), float64(v), math.Hypot(float64(re.data[i]), float64(im.data[i])), 4*elem.Epsilon[T]())
		}
		t.ok(vml.Phase(part.Vector, x.Vector))
		for i, v := range part.read() {
			within(t, fmt.Sprintf("Phase[%d]", i), float64(v), math.Atan2(float64(im.data[i]), float64(re.data[i])), 4*elem.Epsilon[T]())
		}
	})
	cases.add("elementwise/complex-range", func(t *trial) {
		huge, tiny := math.Ldexp(1, elem.MaxExponent[T]()-1), byPrecision[T](math.SmallestNonzeroFloat32, math.SmallestNonzeroFloat64)
		inf := math.Inf(1)
		list := func(z ...complex128) []C { return generate(len(z), func(i int) C { return C(z[i]) }) }
		x := guard(t, list(complex(huge, huge), complex(5*tiny, 5*tiny), 1+1i, 1+1i, complex(inf, inf)), aligned)
		y := guard(t, list(complex(huge, huge), complex(2*tiny, tiny), 0, complex(inf, inf), 1), aligned)
		t.ok(vml.Div(x.Vector, x.Vector, y.Vector))
		got, want := x.read(), list(1, 3+1i, complex(inf, inf), 0, complex(inf, inf))
		t.expect(slices.Equal(got, want), "the quotients are %v, want %v", got, want)

		moduli := guard(t, poison[T](2), aligned)
		t.ok(vml.Modulus(moduli.Vector, guard(t, list(complex(huge/4*3, huge), complex(3*tiny, 4*tiny)), aligned).Vector))
		within(t, "a huge modulus", float64(moduli.read()[0]), huge/4*5, 4*elem.Epsilon[T]())
		within(t, "a tiny modulus", float64(moduli.read()[1]), 5*tiny, 0.21)
	})
}
