package cuda

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/signal"
)

// The conformance cases are too short for long spans, several batches, or a second turn of a grid.
func TestLongSignalsAgreeWithTheHost(t *testing.T) {
	const n = 9_000_001
	type vector = basalt.Vector[float64]
	gpu, samples, source := openGPU(t), make([]float64, n), rand.New(rand.NewPCG(1, 0))
	for i := range samples {
		samples[i] = source.Float64() - 0.4
	}
	inputs := []*vector{must(basalt.VectorOf(gpu, samples)), must(basalt.WrapVector(basalt.CPU(), samples))}
	convolve := func(method signal.Method) func(dst, x *vector) error {
		return func(dst, x *vector) error {
			return signal.Convolve(dst, x, x.Slice(0, 300), &signal.ConvolveOptions{Mode: signal.Same, Method: method})
		}
	}
	for name, c := range map[string]struct {
		results int
		run     func(dst, x *vector) error
	}{
		"direct": {n, convolve(signal.Direct)}, "by FFT": {n, convolve(signal.FFT)}, "prefix sum": {n, signal.PrefixSum[float64]},
		"resample": {signal.ResampledLen(n, 7, 9), func(dst, x *vector) error { return signal.Resample(dst, x, 7, 9, nil) }},
		"Welch":    {129, func(dst, x *vector) error { return signal.Welch(dst, x, nil) }},
		"biquads": {n, func(dst, x *vector) error {
			return must(signal.NewBiquads[float64](x.Device(), must(signal.Butterworth(5, signal.HighPass(1e-5, 1))))).Filter(dst, x)
		}},
		"histogram": {50, func(dst, x *vector) error {
			counts, err := signal.Histogram(x, dst.Len(), 0, 0.5)
			for b := 0; b < len(counts) && err == nil; b++ {
				err = dst.Set(b, float64(counts[b]))
			}
			return err
		}},
	} {
		t.Run(name, func(t *testing.T) {
			var results [2][]float64
			for i, x := range inputs {
				dst := must(basalt.NewVector[float64](x.Device(), c.results))
				defer dst.Free()
				if err := c.run(dst, x); err != nil {
					t.Fatal(err)
				}
				results[i] = must(dst.ToSlice())
			}
			for i, want := range results[1] {
				if got := results[0][i]; !(math.Abs(got-want) <= 1e-10*max(1, math.Abs(want))) {
					t.Fatalf("dst[%d] is %v, and on the host %v", i, got, want)
				}
			}
		})
	}
}
