package conform

import (
	"fmt"
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/signal"
)

func signalFamilies() (cases []testCase) {
	for _, k := range []signalKit{signalKitIn[float32]{}, signalKitIn[float64]{}} {
		add := func(name string, run func(t *trial, k signalKit)) {
			cases = append(cases, testCase{"signal/" + name + "/" + k.precision().name, func(t *trial) { run(t, k) }})
		}
		for _, family := range []func(addSignalCase){convolutionCases, biquadCases, spectrumCases, statisticsCases} {
			family(add)
		}
	}
	return append(cases, testCase{"signal/refusals/float64", signalRefusals}, testCase{"signal/concurrent/float64", signalSharing})
}

type addSignalCase func(name string, run func(t *trial, k signalKit))

// signalKit calls package signal in one precision, so that the cases are compiled once. Inputs
// must suit that precision. They lie among guard cells, at[0] for the result and the others in order.
type signalKit interface {
	precision() samplePrecision
	convolve(t *trial, x, h []float64, correlate bool, o signal.ConvolveOptions, at [3]placement) []float64
	// fir and biquads filter x in blocks of the given lengths, every second one in place, and also return the state.
	fir(t *trial, taps []float64, method signal.Method, x []float64, blocks []int, at [3]placement) (y, past []float64)
	biquads(t *trial, sections []signal.Section, x []float64, blocks []int, at [3]placement) (y []float64, delays [][2]float64)
	resample(t *trial, x []float64, up, down int, taps []float64, at [3]placement) []float64
	welch(t *trial, x []float64, o signal.WelchOptions, at [3]placement) []float64
	window(t *trial, n int, w signal.Window, periodic bool) []float64
	prefixSum(t *trial, x []float64, inPlace bool, at [3]placement) []float64
	threshold(t *trial, x []float64, above bool, level, value float64, inPlace bool, at [3]placement) []float64
	meanStdDev(t *trial, x []float64, at placement) (mean, deviation float64)
	// histogram takes two edges as the range of equal bins.
	histogram(t *trial, x []float64, bins int, edges []float64, at placement) []int64
}

type samplePrecision struct {
	name             string
	epsilon, largest float64
	round            func(float64) float64
	matches          func(float64, exact) bool
}

// noise returns n random samples about a level.
func (p samplePrecision) noise(t *trial, n int, level float64) []float64 {
	x := reals[float64](t, n)
	for i, v := range x {
		x[i] = p.round(level + v)
	}
	return x
}

// allMatch is allNear in this precision.
func (p samplePrecision) allMatch(t *trial, got []float64, want func(i int) exact) {
	for i, v := range got {
		if s := want(i); !p.matches(v, s) {
			t.failf("dst[%d] is %v, want %v", i, v, s.value())
		}
	}
}

// allWithin expects each result within so many roundings of the largest one.
func (p samplePrecision) allWithin(t *trial, got, want []float64, roundings float64) {
	bound := roundings * p.epsilon * max(slices.Max(want), -slices.Min(want))
	for i, v := range got {
		if !(math.Abs(v-want[i]) <= bound) {
			t.failf("dst[%d] is %v, want %v to within %.3g", i, v, want[i], bound)
		}
	}
}

// eachPlaced calls run for each index below n, with the operands placed in turn in each way.
func eachPlaced(t *trial, n int, name func(i int) any, run func(i int, at [3]placement)) {
	for i := range n {
		at := [3]placement{aligned, aligned, aligned}
		if i%2 == 1 {
			at = mixedPlacements[i/2%len(mixedPlacements)]
		}
		t.step(fmt.Sprintf("%+v at %v", name(i), at), func() { run(i, at) })
	}
}

type signalKitIn[T basalt.Float] struct{}

func (signalKitIn[T]) precision() samplePrecision {
	return samplePrecision{elem.Name[T](), elem.Epsilon[T](), elem.Largest[T](), func(v float64) float64 { return float64(T(v)) }, matches[T]}
}

func recastSamples[To, From basalt.Float](x []From) []To {
	y := make([]To, len(x))
	for i, v := range x {
		y[i] = To(v)
	}
	return y
}

// apply returns the n results of run on x.
func (signalKitIn[T]) apply(t *trial, n int, x []float64, inPlace bool, at [3]placement, run func(dst, x *basalt.Vector[T]) error) []float64 {
	in := guard(t, recastSamples[T](x), at[1])
	out := in
	if !inPlace {
		out = guard(t, poison[T](n), at[0])
	}
	if t.ok(run(out.Vector, in.Vector)); !inPlace {
		in.unchanged("x")
	}
	return recastSamples[float64](out.read())
}

func (k signalKitIn[T]) convolve(t *trial, x, h []float64, correlate bool, o signal.ConvolveOptions, at [3]placement) []float64 {
	taps, run := guard(t, recastSamples[T](h), at[2]), signal.Convolve[T]
	if correlate {
		run = signal.Correlate[T]
	}
	return k.apply(t, o.Mode.Len(len(x), len(h)), x, false, at, func(dst, x *basalt.Vector[T]) error { return run(dst, x, taps.Vector, &o) })
}

func (k signalKitIn[T]) stream(t *trial, x []float64, blocks []int, at [3]placement, filter func(dst, x *basalt.Vector[T]) error) []float64 {
	return k.apply(t, len(x), x, false, at, func(dst, x *basalt.Vector[T]) error {
		done := 0
		for i, n := range blocks {
			out, in := dst.Slice(done, done+n), x.Slice(done, done+n)
			if done += n; i%2 == 1 {
				t.ok(out.Copy(in))
				in = out
			}
			t.ok(filter(out, in))
		}
		return filter(dst.Slice(done, x.Len()), x.Slice(done, x.Len()))
	})
}

func (k signalKitIn[T]) fir(t *trial, taps []float64, method signal.Method, x []float64, blocks []int, at [3]placement) (y, past []float64) {
	f, err := signal.NewFIR[T](t.device, taps, &signal.FIROptions{Method: method})
	t.ok(err)
	defer f.Free()
	y = k.stream(t, x, blocks, at, f.Filter)
	state, err := f.State()
	t.ok(err)
	return y, recastSamples[float64](state)
}

func (k signalKitIn[T]) biquads(t *trial, sections []signal.Section, x []float64, blocks []int, at [3]placement) (y []float64, delays [][2]float64) {
	f, err := signal.NewBiquads[T](t.device, sections)
	t.ok(err)
	defer f.Free()
	y = k.stream(t, x, blocks, at, f.Filter)
	delays, err = f.State()
	t.ok(err)
	return y, delays
}

func (k signalKitIn[T]) resample(t *trial, x []float64, up, down int, taps []float64, at [3]placement) []float64 {
	return k.apply(t, signal.ResampledLen(len(x), up, down), x, false, at, func(dst, x *basalt.Vector[T]) error {
		return signal.Resample(dst, x, up, down, &signal.ResampleOptions{Taps: taps})
	})
}

func (k signalKitIn[T]) welch(t *trial, x []float64, o signal.WelchOptions, at [3]placement) []float64 {
	return k.apply(t, o.Padded/2+1, x, false, at, func(dst, x *basalt.Vector[T]) error { return signal.Welch(dst, x, &o) })
}

func (signalKitIn[T]) window(t *trial, n int, w signal.Window, periodic bool) []float64 {
	dst, fill := guard(t, poison[T](n), strided), signal.SymmetricWindow[T]
	if periodic {
		fill = signal.PeriodicWindow[T]
	}
	t.ok(fill(dst.Vector, w))
	return recastSamples[float64](dst.read())
}

func (k signalKitIn[T]) prefixSum(t *trial, x []float64, inPlace bool, at [3]placement) []float64 {
	return k.apply(t, len(x), x, inPlace, at, signal.PrefixSum[T])
}

func (k signalKitIn[T]) threshold(t *trial, x []float64, above bool, level, value float64, inPlace bool, at [3]placement) []float64 {
	run := signal.ThresholdBelow[T]
	if above {
		run = signal.ThresholdAbove[T]
	}
	return k.apply(t, len(x), x, inPlace, at, func(dst, x *basalt.Vector[T]) error { return run(dst, x, T(level), T(value)) })
}

func (signalKitIn[T]) meanStdDev(t *trial, x []float64, at placement) (mean, deviation float64) {
	mean, deviation, err := signal.MeanStdDev(guard(t, recastSamples[T](x), at).Vector)
	t.ok(err)
	return mean, deviation
}

func (signalKitIn[T]) histogram(t *trial, x []float64, bins int, edges []float64, at placement) []int64 {
	var counts []int64
	var err error
	if in := guard(t, recastSamples[T](x), at).Vector; len(edges) == 2 {
		counts, err = signal.Histogram(in, bins, T(edges[0]), T(edges[1]))
	} else {
		counts, err = signal.HistogramEdges(in, recastSamples[T](edges))
	}
	t.ok(err)
	return counts
}
