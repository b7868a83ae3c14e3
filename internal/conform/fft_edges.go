package conform

import (
	"errors"
	"fmt"
	"math"
	"math/cmplx"
	"sync"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/fft"
	"github.com/basalt-go/basalt/internal/fourier/engine"
)

func complexPlan(t *trial, options *fft.Options, dims ...int) *fft.Plan[complex128] {
	plan, err := fft.NewPlan[complex128](t.device, dims, options)
	t.ok(err)
	t.later(plan.Free)
	return plan
}

func realPlan(t *trial, options *fft.Options, dims ...int) *fft.RealPlan[float64, complex128] {
	plan, err := fft.NewRealPlan[float64, complex128](t.device, dims, options)
	t.ok(err)
	t.later(plan.Free)
	return plan
}

func blankTerms(t *trial, n int) *guarded[complex128] {
	return guard(t, poison[complex128](n), aligned)
}

func fourierEdgeCases(cases *caseList[float64]) {
	cases.add("transform/fft/odd-round-trip", func(t *trial) {
		plan, x, back := realPlan(t, nil, 3), guard(t, []float64{-9, 1, 3}, aligned), guard(t, poison[float64](3), aligned)
		spectrum := blankTerms(t, 2)
		t.ok(plan.Forward(spectrum.Vector, x.Vector))
		spectrum.data = spectrum.read()
		spectraAgree[float64](t, spectrum.data, []complex128{-5, complex(-11, math.Sqrt(3))})
		t.ok(plan.Inverse(back.Vector, spectrum.Vector))
		for i, v := range back.read() {
			within(t, "the round trip", v, x.data[i], 4e-15)
		}
		x.unchanged("the signal")
		spectrum.unchanged("the spectrum")
	})
	cases.add("transform/fft/prime-10007", func(t *trial) {
		const n = 10007
		x, want := make([]complex128, n), make([]complex128, n)
		for _, j := range []int{0, 1, 4999, n - 1} {
			x[j] = 1
			for k := range want {
				want[k] += cmplx.Rect(1, -2*math.Pi*float64(j*k%n)/n)
			}
		}
		v := guard(t, x, aligned)
		t.ok(complexPlan(t, nil, n).Forward(v.Vector, v.Vector))
		spectraAgree[float64](t, v.read(), want)
	})
	cases.add("transform/fft/ignored-parts", func(t *trial) {
		x, dst := guard(t, []complex128{complex(4, math.NaN()), 0, complex(8, math.Inf(1))}, aligned), guard(t, poison[float64](4), aligned)
		t.ok(realPlan(t, nil, 4).Inverse(dst.Vector, x.Vector))
		sameBits(t, "the signal", dst.read(), []float64{3, -1, 3, -1})
	})
	cases.add("transform/fft/overlapping-frames", func(t *trial) {
		p := fourierProblem{dims: []int{8}, real: true, Options: fft.Options{Batch: 4, Signal: fft.Layout{Distance: 3}}}
		plan, x, dst := realPlan(t, &p.Options, 8), guard(t, reals[float64](t, 20), aligned), blankTerms(t, 20)
		t.ok(plan.Forward(dst.Vector, x.Vector))
		spectraAgree[float64](t, dst.read(), p.reference(generate(32, func(i int) complex128 { return complex(x.data[i/8*3+i%8], 0) }), false))
		t.refused(plan.Inverse(x.Vector, dst.Vector), basalt.ErrOverlap)
		x.unchanged("the destination of a refused call")
	})
	cases.add("transform/fft/empty", func(t *trial) {
		t.ok(complexPlan(t, nil, 4, 0).Forward(blankTerms(t, 0).Vector, blankTerms(t, 0).Vector))
		t.ok(realPlan(t, nil, 0).Inverse(guard(t, []float64{}, aligned).Vector, blankTerms(t, 0).Vector))
	})
	cases.add("transform/fft/shared", checkSharedPlan)
	cases.add("transform/fft/refusal/plans", checkPlanRefusals)
	cases.add("transform/fft/refusal/calls", checkTransformRefusals)
}

func checkSharedPlan(t *trial) {
	const users, rows, cols = 4, 12, 34
	plan, p := realPlan(t, nil, rows, cols), fourierProblem{dims: []int{rows, cols}, real: true}
	var group sync.WaitGroup
	xs, dsts, errs := make([]*guarded[complex128], users), make([]*guarded[float64], users), make([]error, users)
	for i := range users {
		xs[i], dsts[i] = guard(t, randomTerms(t, rows*(cols/2+1), false), aligned), guard(t, poison[float64](rows*cols), shifted)
	}
	for i := range users {
		group.Go(func() {
			for range 5 {
				errs[i] = errors.Join(errs[i], plan.Inverse(dsts[i].Vector, xs[i].Vector))
			}
		})
	}
	group.Wait()
	t.ok(errors.Join(errs...))
	for i, dst := range dsts {
		got := dst.read()
		spectraAgree[float64](t, generate(len(got), func(j int) complex128 { return complex(got[j], 0) }), p.reference(xs[i].data, true))
	}
}

func checkPlanRefusals(t *trial) {
	for _, c := range []struct {
		dims    []int
		options fft.Options
		kind    error
	}{
		{nil, fft.Options{}, basalt.ErrShape},
		{[]int{2, 2, 2, 2}, fft.Options{}, basalt.ErrShape},
		{[]int{4, -1}, fft.Options{}, basalt.ErrShape},
		{[]int{1 << 30, 1 << 30, 1 << 30}, fft.Options{}, basalt.ErrTooLarge},
		{[]int{4}, fft.Options{Batch: -1}, basalt.ErrInvalid},
		{[]int{4}, fft.Options{Scaling: 9}, basalt.ErrInvalid},
		{[]int{4}, fft.Options{Signal: fft.Layout{Stride: -1}}, basalt.ErrInvalid},
		{[]int{4}, fft.Options{Signal: fft.Layout{Stride: math.MaxInt}}, basalt.ErrTooLarge},
		{[]int{4}, fft.Options{Spectrum: fft.Layout{Embed: []int{4, 4}}}, basalt.ErrShape},
		{[]int{4, 4}, fft.Options{Spectrum: fft.Layout{Embed: []int{4, 3}}}, basalt.ErrShape},
	} {
		t.step(fmt.Sprint(c.dims, c.options), func() { t.refused(errorOf(fft.NewPlan[complex128](t.device, c.dims, &c.options)), c.kind) })
	}
	t.refused(errorOf(fft.NewRealPlan[float32, complex128](t.device, []int{4}, nil)), basalt.ErrInvalid)
	t.refused(errorOf(fft.NewPlan[complex128](nil, []int{4}, nil)), basalt.ErrInvalid)
}

func checkTransformRefusals(t *trial) {
	plan, freed, memory := complexPlan(t, nil, 4), complexPlan(t, nil, 4), guard(t, randomTerms(t, 16, false), aligned)
	dst, x := memory.Vector.Slice(0, 4), memory.Vector.Slice(8, 12)
	freed.Free()
	t.refused(freed.Forward(dst, x), basalt.ErrFreed)
	t.refused((*fft.Plan[complex128])(nil).Forward(dst, x), basalt.ErrInvalid)
	t.refused(new(fft.Plan[complex128]).Inverse(dst, x), basalt.ErrInvalid)
	t.refused(plan.Forward(nil, x), basalt.ErrInvalid)
	t.refused(plan.Forward(dst, memory.Vector.Slice(8, 13)), basalt.ErrShape)
	t.refused(plan.Inverse(memory.Vector.Slice(0, 3), x), basalt.ErrShape)
	t.refused(plan.Forward(dst, memory.Vector.Slice(3, 7)), basalt.ErrOverlap)
	t.refused(complexPlan(t, &fft.Options{Signal: fft.Layout{Stride: 2}}, 4).Forward(dst, memory.Vector.Slice(8, 14)), basalt.ErrShape)
	clashing := fft.Options{Batch: 2, Spectrum: fft.Layout{Stride: 3, Distance: 3}}
	t.refused(complexPlan(t, &clashing, 2).Forward(memory.Vector.Slice(0, 7), x), basalt.ErrOverlap)
	t.refused(realPlan(t, nil, 6).ForwardInPlace(memory.Vector.Slice(0, 8).Every(2)), basalt.ErrShape)
	t.refused(fft.Shift(dst, x, []int{3}), basalt.ErrShape)
	t.refused(fft.Shift(dst, memory.Vector.Slice(1, 5), []int{4}), basalt.ErrOverlap)
	other := t.secondDevice()
	foreign := on(t, other, func() *fft.Plan[complex128] { return complexPlan(t, nil, 4) })
	t.refused(foreign.Forward(dst, x), basalt.ErrDeviceMismatch)
	t.ok(other.Close())
	t.refused(errorOf(fft.NewPlan[complex128](other, []int{4}, nil)), basalt.ErrFreed)
	memory.unchanged("an operand of a refused call")
	t.ok(plan.Forward(memory.Vector.Slice(0, 8).Every(2), memory.Vector.Slice(1, 9).Every(2)))
}

func shiftCases[T fft.Number](cases *caseList[T]) {
	for _, dims := range [][]int{{1}, {6}, {7}, {4, 5}, {3, 2, 5}} {
		cases.add(fmt.Sprintf("transform/shift/%dd/%d", len(dims), engine.Product(dims)), func(t *trial) {
			each := engine.Product(dims)
			places := generate(2*each, func(i int) int { return i })
			x, want := place[T](t, 2*each, places, randomTerms(t, 2*each, false), aligned), make([]T, 2*each)
			for e, v := range x.data {
				to, rest, step := e-e%each, e%each, 1
				for a := len(dims) - 1; a >= 0; a-- {
					to, rest, step = to+(rest+dims[a]/2)%dims[a]*step, rest/dims[a], step*dims[a]
				}
				want[to] = v
			}
			for _, at := range []placement{shifted, strided} {
				dst := guard(t, poison[T](2*each), at)
				t.ok(fft.Shift(dst.Vector, x.Vector, dims))
				sameBits(t, "the shifted arrays", dst.read(), want)
				t.ok(fft.InverseShift(dst.Vector, dst.Vector, dims))
				sameBits(t, "the arrays shifted back in place", dst.read(), x.data)
			}
		})
	}
}
