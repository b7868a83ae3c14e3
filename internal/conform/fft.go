package conform

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/fft"
	"github.com/basalt-go/basalt/internal/elem"
)

func fftFamilies() []testCase {
	return slices.Concat(
		ofType[float32](fourierCases[float32, complex64]), ofType[float64](fourierCases[float64, complex128], fourierEdgeCases),
		ofType[float32](shiftCases), ofType[complex128](shiftCases),
	)
}

// fourierShapes has every radix in every place, tails of every vector width, large primes, and axes of length 1.
var fourierShapes = [][]int{
	{1}, {2}, {3}, {4}, {5}, {6}, {7}, {8}, {9}, {10}, {11}, {13}, {16}, {17}, {18}, {26}, {35}, {64}, {81}, {97}, {100}, {121}, {169}, {194},
	{243}, {256}, {343}, {360}, {625}, {1000}, {1001}, {1024}, {1331}, {2197}, {4096},
	{1, 1}, {1, 12}, {12, 1}, {2, 2}, {4, 6}, {5, 7}, {17, 20}, {30, 19}, {64, 48}, {13, 33},
	{2, 3, 4}, {5, 1, 6}, {3, 5, 1}, {7, 6, 9}, {16, 8, 10},
}

var fourierLayouts = map[string]fourierProblem{
	"batch":            {dims: []int{12}, Options: fft.Options{Batch: 5}},
	"batch-odd":        {dims: []int{15}, Options: fft.Options{Batch: 3}},
	"batch-2d":         {dims: []int{6, 10}, Options: fft.Options{Batch: 3}},
	"batch-3d":         {dims: []int{3, 4, 5}, Options: fft.Options{Batch: 2}},
	"batch-of-points":  {dims: []int{1}, Options: fft.Options{Batch: 4, Signal: fft.Layout{Distance: 3}}},
	"interleaved":      {dims: []int{10}, Options: fft.Options{Batch: 3, Signal: fft.Layout{Stride: 3, Distance: 1}, Spectrum: fft.Layout{Stride: 3, Distance: 1}}},
	"tangled":          {dims: []int{3}, Options: fft.Options{Batch: 2, Signal: fft.Layout{Stride: 2, Distance: 3}}},
	"spectrum-strided": {dims: []int{9}, Options: fft.Options{Batch: 2, Scaling: fft.ScaleForward, Spectrum: fft.Layout{Stride: 2}}},
	"embedded-2d":      {dims: []int{4, 6}, Options: fft.Options{Batch: 2, Signal: fft.Layout{Embed: []int{5, 9}}, Spectrum: fft.Layout{Distance: 40, Embed: []int{0, 7}}}},
	"embedded-3d":      {dims: []int{3, 4, 6}, Options: fft.Options{Batch: 2, Signal: fft.Layout{Stride: 2, Embed: []int{3, 5, 7}}, Spectrum: fft.Layout{Embed: []int{4, 4, 8}}}},
	"scale-forward":    {dims: []int{4, 6}, Options: fft.Options{Scaling: fft.ScaleForward}},
	"orthonormal":      {dims: []int{34}, Options: fft.Options{Scaling: fft.Orthonormal}},
	"unscaled":         {dims: []int{20}, Options: fft.Options{Scaling: fft.Unscaled}},
	"large/long":       {dims: []int{1 << 16}},
	"large/long-chirp": {dims: []int{3 * 5 * 5 * 13 * 19}},
	"large/long-tails": {dims: []int{3 * 3 * 3 * 5 * 5 * 7 * 7 * 2}},
	"large/plane":      {dims: []int{96, 200}},
}

func fourierCases[R basalt.Float, C basalt.Complex](cases *caseList[R]) {
	add := func(name string, p fourierProblem) {
		cases.add("transform/fft/complex/"+name, func(t *trial) { checkComplexPlan[R, C](t, p) })
		cases.add("transform/fft/real/"+name, func(t *trial) { checkRealPlan[R, C](t, p) })
	}
	for _, dims := range fourierShapes {
		add(strings.ReplaceAll(strings.Trim(fmt.Sprint(dims), "[]"), " ", "x"), fourierProblem{dims: dims})
	}
	for _, name := range slices.Sorted(maps.Keys(fourierLayouts)) {
		add(name, fourierLayouts[name])
	}
}

// placed is random values at some places of a vector that otherwise holds NaN.
type placed[T fft.Number] struct {
	*guarded[T]
	places []int
}

// place takes the parts of the elements from values, or with nil leaves NaN.
func place[T fft.Number](t *trial, length int, places []int, values []complex128, at placement) placed[T] {
	data := poison[T](length)
	for i, v := range values {
		switch p := any(&data[places[i]]).(type) {
		case *float32:
			*p = float32(real(v))
		case *float64:
			*p = real(v)
		case *complex64:
			*p = complex64(v)
		case *complex128:
			*p = v
		}
	}
	return placed[T]{guard(t, data, at), places}
}

// values returns the elements, after checking that those at neither its places nor spare ones are untouched.
func (p placed[T]) values(spare []int) []complex128 {
	data := p.read()
	values := generate(len(p.places), func(i int) complex128 { return elem.Widen(data[p.places[i]]) })
	for _, at := range slices.Concat(p.places, spare) {
		data[at] = p.data[at]
	}
	sameBits(p.t, "the gaps of the layout", data, p.data)
	return values
}

// randomTerms returns n numbers that are exact in float32.
func randomTerms(t *trial, n int, isReal bool) []complex128 {
	parts := reals[float32](t, 2*n)
	return generate(n, func(i int) complex128 {
		if isReal {
			return complex(float64(parts[i]), 0)
		}
		return complex(float64(parts[i]), float64(parts[n+i]))
	})
}

// checkTransform runs one direction on vectors of each placement, or if they are long, on aligned ones.
func checkTransform[R basalt.Float, D, S fft.Number](t *trial, run func(*basalt.Vector[D], *basalt.Vector[S]) error, to, from []int, x, want []complex128) {
	for _, at := range [][2]placement{{aligned, aligned}, {shifted, shifted}, {strided, aligned}, {aligned, strided}} {
		t.step(fmt.Sprint("dst and x at ", at), func() {
			dst, src := place[D](t, slices.Max(to)+1, to, nil, at[0]), place[S](t, slices.Max(from)+1, from, x, at[1])
			t.ok(run(dst.Vector, src.Vector))
			spectraAgree[R](t, dst.values(nil), want)
			src.unchanged("x")
		})
		if len(x) > 400 {
			return
		}
	}
}

func checkComplexPlan[R basalt.Float, C basalt.Complex](t *trial, p fourierProblem) {
	plan, err := fft.NewPlan[C](t.device, p.dims, &p.Options)
	t.ok(err)
	t.later(plan.Free)
	from, to := p.places(p.dims, p.Signal), p.places(p.dims, p.Spectrum)
	for inverse, run := range []func(dst, x *basalt.Vector[C]) error{plan.Forward, plan.Inverse} {
		t.step([]string{"forward", "inverse"}[inverse], func() {
			x := randomTerms(t, len(from), false)
			want := p.reference(x, inverse == 1)
			checkTransform[R](t, run, to, from, x, want)
			t.step("in place", func() {
				v := place[C](t, max(slices.Max(to), slices.Max(from))+1, from, x, shifted)
				t.ok(run(v.Vector.Slice(0, slices.Max(to)+1), v.Vector.Slice(0, slices.Max(from)+1)))
				v.places = to
				spectraAgree[R](t, v.values(from), want)
			})
		})
		to, from = from, to
	}
}

func checkRealPlan[R basalt.Float, C basalt.Complex](t *trial, p fourierProblem) {
	p.real = true
	plan, err := fft.NewRealPlan[R, C](t.device, p.dims, &p.Options)
	t.ok(err)
	t.later(plan.Free)
	signal, spectrum := p.places(p.dims, p.Signal), p.places(p.spectrumDims(), p.Spectrum)
	signalLen, spectrumLen := plan.Lens()
	t.expect(signalLen == slices.Max(signal)+1 && spectrumLen == slices.Max(spectrum)+1, "Lens are %d and %d", signalLen, spectrumLen)
	// The spectrum is random too, and so not Hermitian where it should be.
	x, y := randomTerms(t, len(signal), true), randomTerms(t, len(spectrum), false)
	forward, inverse := p.reference(x, false), p.reference(y, true)
	t.step("forward", func() { checkTransform[R](t, plan.Forward, spectrum, signal, x, forward) })
	t.step("inverse", func() { checkTransform[R](t, plan.Inverse, signal, spectrum, y, inverse) })
	if p.Spectrum.Stride > 1 {
		return
	}
	n := p.dims[len(p.dims)-1]
	element := func(i int) int { return i/n*(n/2+1) + i%n/2 }
	t.step("forward in place", func() {
		paired := make([]complex128, len(spectrum))
		for i, v := range x {
			paired[element(i)] += v * []complex128{1, 1i}[i%n%2]
		}
		v := place[C](t, spectrumLen, spectrum, paired, aligned)
		t.ok(plan.ForwardInPlace(v.Vector))
		spectraAgree[R](t, v.values(nil), forward)
	})
	t.step("inverse in place", func() {
		v := place[C](t, spectrumLen, spectrum, y, aligned)
		t.ok(plan.InverseInPlace(v.Vector))
		paired := v.values(nil)
		spectraAgree[R](t, generate(len(x), func(i int) complex128 {
			return complex([]float64{real(paired[element(i)]), imag(paired[element(i)])}[i%n%2], 0)
		}), inverse)
	})
}
