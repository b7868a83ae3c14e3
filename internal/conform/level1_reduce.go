package conform

import (
	"fmt"
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/internal/elem"
)

func reductionCases[T basalt.Float](cases *caseList[T]) {
	cases.addSized("level1/sums/rounded", func(t *trial, n int, at [3]placement) {
		checkSums(t, guard(t, reals[T](t, n), at[0]), guard(t, reals[T](t, n), at[1]), near[T])
	})
	cases.addSized("level1/sums/exact", func(t *trial, n int, at [3]placement) {
		checkSums(t, guard(t, integers[T](t, n), at[0]), guard(t, integers[T](t, n), at[1]),
			func(t *trial, name string, got float64, want exact) { within(t, name, got, want.value(), 0) })
	})
	cases.addSized("level1/iamax", checkLargest[T])
	cases.add("level1/nrm2/range", checkNormRange[T])
	cases.add("level1/not-finite", func(t *trial) { eachSize(t, []int{3, 70, 5000}, checkNotFinite[T]) })
	if elem.Size[T]() == 4 {
		cases.add("level1/long-sum/large", checkLongSum[T])
	}
}

func checkSums[T basalt.Float](t *trial, x, y *guarded[T], compare func(*trial, string, float64, exact)) {
	var sum, magnitudes exact
	for _, v := range x.data {
		sum, magnitudes = sum.plus(1, float64(v)), magnitudes.plus(1, math.Abs(float64(v)))
	}
	squares := dot(x.data, x.data)
	product := func(x *basalt.Vector[T]) (T, error) { return blas.Dot(x, y.Vector) }
	compare(t, "Dot(x, y)", reduced(t, product, x), dot(x.data, y.data))
	compare(t, "Dot(y, y)", reduced(t, product, y), dot(y.data, y.data))
	compare(t, "Sum", reduced(t, blas.Sum[T], x), sum)
	compare(t, "Asum", reduced(t, blas.Asum[T], x), magnitudes)
	compare(t, "Nrm1", reduced(t, blas.Nrm1[T], x), magnitudes)
	within(t, "Nrm2", reduced(t, blas.Nrm2[T], x), math.Sqrt(squares.value()), longestRun/2*elem.Epsilon[T]())
	x.unchanged("x")
}

func reduced[T basalt.Float, R basalt.Float | int](t *trial, reduce func(*basalt.Vector[T]) (R, error), x *guarded[T]) float64 {
	result, err := reduce(x.Vector)
	t.ok(err)
	return float64(result)
}

func checkLargest[T basalt.Float](t *trial, n int, at [3]placement) {
	x := guard(t, reals[T](t, n), at[0])
	expect := func(index int, magnitude float64) {
		within(t, "Iamax", reduced(t, blas.Iamax[T], x), float64(index), 0)
		within(t, "NrmInf", reduced(t, blas.NrmInf[T], x), magnitude, 0)
	}
	if n == 0 {
		expect(-1, 0)
		return
	}
	// Each new place ties with the earlier ones and comes before them.
	for k, i := range []int{n - 1, n/2 + t.random.IntN(n-n/2), t.random.IntN(n/2 + 1), 0} {
		t.ok(x.Vector.Slice(i, i+1).Fill(T(4*(k%2) - 2)))
		expect(i, 2)
	}
	t.ok(x.Vector.Fill(0))
	expect(0, 0)
}

func checkNormRange[T basalt.Float](t *trial) {
	tiniest := byPrecision[T, float64](math.SmallestNonzeroFloat32, math.SmallestNonzeroFloat64)
	scales := byPrecision[T]([]float64{2e20, 2e-28, 1e-21, 5e37}, []float64{1e200, 1e-200, 1e-160, 3e307})
	for _, s := range append(scales, 1024*tiniest, tiniest, 0) {
		t.step(fmt.Sprint("scale ", s), func() {
			norm := func(data ...T) float64 { return reduced(t, blas.Nrm2[T], guard(t, data, aligned)) }
			within(t, "‖(3, 4)·s‖", norm(T(3*s), T(4*s)), 5*s, 4*elem.Epsilon[T]())
			within(t, "‖s‖", norm(T(s)), s, 4*elem.Epsilon[T]())
			if s < elem.Largest[T]()/100 {
				within(t, "‖10000 times s‖", norm(slices.Repeat([]T{T(s)}, 10000)...), 100*s, 256*elem.Epsilon[T]())
			}
		})
	}
}

func checkNotFinite[T basalt.Float](t *trial, n int, at [3]placement) {
	data := reals[T](t, n)
	data[1], data[n-1] = T(math.Inf(-1)), T(math.Inf(-1))
	x := guard(t, data, at[0])
	norms := []func(*basalt.Vector[T]) (float64, error){blas.Nrm1[T], blas.Nrm2[T], blas.NrmInf[T]}
	for _, norm := range norms {
		within(t, "a norm of a vector with −Inf", reduced(t, norm, x), math.Inf(1), 0)
	}
	within(t, "Sum", reduced(t, blas.Sum[T], x), math.Inf(-1), 0)
	within(t, "Iamax", reduced(t, blas.Iamax[T], x), 1, 0)
	for _, i := range []int{n - 1, n/2 + 1} {
		t.ok(x.Vector.Slice(i, i+1).Fill(T(math.NaN())))
		for _, norm := range norms {
			got := reduced(t, norm, x)
			t.expect(math.IsNaN(got), "a norm of a vector with NaN is %v", got)
		}
		within(t, "Iamax with NaN", reduced(t, blas.Iamax[T], x), float64(i), 0)
	}
}

func checkLongSum[T basalt.Float](t *trial) {
	const n = 1 << 25
	ones, err := basalt.NewVector[T](t.device, n)
	t.ok(err)
	t.later(ones.Free)
	t.ok(ones.Fill(1))
	sum, err := blas.Sum(ones)
	t.ok(err)
	product, err := blas.Dot(ones, ones)
	t.ok(err)
	t.expect(sum == n && product == n, "Sum and Dot of 2²⁵ ones are %v and %v", sum, product)
}
