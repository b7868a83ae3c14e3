package signal_test

import (
	"errors"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/signal"
)

type vector = basalt.Vector[float64]

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[V any](v V, err error) V {
	check(err)
	return v
}

func noise(n int) []float64 {
	x, source := make([]float64, n), rand.New(rand.NewPCG(uint64(n), 0))
	for i := range x {
		x[i] = 0.3 + source.NormFloat64()
	}
	return x
}

// relativeGap returns the largest difference over the largest wanted value; NaN for other lengths.
func relativeGap(got, want []float64) float64 {
	if len(got) != len(want) {
		return math.NaN()
	}
	gap, largest := 0.0, 0.0
	for i, v := range want {
		gap, largest = max(gap, math.Abs(got[i]-v)), max(largest, math.Abs(v))
	}
	return gap / largest
}

func TestThreadsChangeNoBit(t *testing.T) {
	const n = 200001
	results := func(threads int) (all [][]float64) {
		d := basalt.CPU(basalt.Threads(threads))
		defer func() { check(d.Close()) }()
		x, y := must(basalt.VectorOf(d, noise(n))), must(basalt.NewVector[float64](d, n))
		keep := func(err error) {
			check(err)
			all = append(all, must(y.ToSlice()))
		}
		keep(signal.Convolve(y, x, x.Slice(0, 40), &signal.ConvolveOptions{Mode: signal.Same, Method: signal.Direct}))
		keep(signal.Convolve(y, x, x.Slice(0, 999), &signal.ConvolveOptions{Mode: signal.Same, Method: signal.FFT}))
		keep(must(signal.NewBiquads[float64](d, must(signal.Butterworth(4, signal.LowPass(1, 999))))).Filter(y, x))
		keep(signal.Resample(y.Slice(0, signal.ResampledLen(n, 2, 3)), x, 2, 3, nil))
		keep(signal.Welch(y.Slice(0, 129), x, nil))
		keep(signal.PrefixSum(y, x))
		return all
	}
	alone, together := results(1), results(3)
	for i := range alone {
		if !slices.Equal(alone[i], together[i]) {
			t.Errorf("result %d depends on the threads", i)
		}
	}
}

func TestButterworthGains(t *testing.T) {
	const half = math.Sqrt2 / 2
	for band, gains := range map[signal.Band]map[float64]float64{
		signal.LowPass(2, 1000):        {0: 1, 2: half, 500: 0},
		signal.HighPass(480, 1000):     {0: 0, 480: half, 500: 1},
		signal.BandPass(1, 490, 1000):  {0: 0, 1: half, 490: half, 500: 0},
		signal.BandStop(49, 51, 1000):  {0: 1, 49: half, 51: half, 500: 1},
		signal.BandPass(99, 101, 1000): {99: half, 101: half},
	} {
		for _, order := range []int{1, 2, 9, 64} {
			sections := must(signal.Butterworth(order, band))
			for frequency, want := range gains {
				z, gain := cmplx.Rect(1, -2*math.Pi*frequency/1000), 1.0
				at := func(p [3]float64) complex128 { return complex(p[0], 0) + z*(complex(p[1], 0)+z*complex(p[2], 0)) }
				for _, s := range sections {
					gain *= cmplx.Abs(at(s.B) / at(s.A))
				}
				if !(math.Abs(gain-want) < 1e-9) {
					t.Errorf("%v of order %d has the gain %v at %v, want %v", band, order, gain, frequency, want)
				}
			}
		}
	}
}

// Rounded coefficients would give a low-pass at 10⁻⁹ of the rate the gain 0.36 for a constant.
func TestButterworthIsAccurateOrRefused(t *testing.T) {
	for edge := 1e-3; edge > 1e-300; edge /= 3 {
		for _, band := range []signal.Band{
			signal.LowPass(edge, 1), signal.HighPass(0.5-edge, 1), signal.BandStop(edge, 2*edge, 1), signal.BandStop(0.2, 0.2+edge*edge, 1),
		} {
			sections, err := signal.Butterworth(5, band)
			if err != nil {
				if edge > 1e-6 || !errors.Is(err, basalt.ErrInvalid) {
					t.Errorf("%v: %v", band, err)
				}
				continue
			}
			atZero, atHalf := 1.0, 1.0
			for _, s := range sections {
				atZero *= (s.B[0] + s.B[1] + s.B[2]) / (s.A[0] + s.A[1] + s.A[2])
				atHalf *= (s.B[0] - s.B[1] + s.B[2]) / (s.A[0] - s.A[1] + s.A[2])
			}
			for _, gain := range []float64{atZero, atHalf} {
				if gain != 0 && !(math.Abs(gain-1) < 2e-3) || atZero+atHalf == 0 {
					t.Errorf("%v has the gains %v and %v at its ends", band, atZero, atHalf)
				}
			}
		}
	}
}

// The scale of a window does not show in a spectrum or in a design.
func TestWindowsMayHaveAnyScale(t *testing.T) {
	d := basalt.CPU()
	x, spectrum := must(basalt.VectorOf(d, noise(300))), must(basalt.NewVector[float64](d, 129))
	results := func(scale float64) []float64 {
		w := func(distance float64) float64 { return scale * signal.Hann(distance) }
		check(signal.Welch(spectrum, x, &signal.WelchOptions{Window: w}))
		return append(must(spectrum.ToSlice()), must(signal.WindowedSinc(9, signal.LowPass(1, 4), w))...)
	}
	for _, scale := range []float64{1e-200, 1e200} {
		if gap := relativeGap(results(scale), results(1)); !(gap < 1e-14) {
			t.Errorf("a scale of %v makes a gap of %v", scale, gap)
		}
	}
}

func TestStateCanBeResetAndMoved(t *testing.T) {
	d := basalt.CPU()
	newFIR := func() *signal.FIR[float64] { return must(signal.NewFIR[float64](d, []float64{1, 10, 100}, nil)) }
	response := func(filter func(dst, x *vector) error, samples ...float64) []float64 {
		check(filter(must(basalt.WrapVector(d, samples)), must(basalt.VectorOf(d, samples))))
		return samples
	}
	expect := func(got []float64, want ...float64) {
		if t.Helper(); !(relativeGap(got, want) < 1e-14) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	first, second := newFIR(), newFIR()
	expect(response(first.Filter, 1, 2, 3), 1, 12, 123)
	check(errors.Join(second.SetState(must(first.State())), first.Reset()))
	expect(response(second.Filter, 4), 234)
	expect(response(first.Filter, 4), 4)

	f := must(signal.NewBiquads[float64](d, must(signal.Butterworth(5, signal.LowPass(1, 20)))))
	fromRest := response(f.Filter, 7, 7, 7)
	check(f.Settle(7))
	expect(response(f.Filter, 7, 7, 7), 7, 7, 7)
	check(f.Reset())
	expect(response(f.Filter, 7, 7, 7), fromRest...)
}

func TestResampledLen(t *testing.T) {
	for args, want := range map[[3]int]int{{10, 3, 4}: 8, {8, 3, 4}: 6, {0, 1, 1}: 0, {5, 1, 0}: 0, {1 << 40, 1 << 40, 1 << 41}: 1 << 39, {1 << 40, 1 << 40, 3}: math.MaxInt} {
		if got := signal.ResampledLen(args[0], args[1], args[2]); got != want {
			t.Errorf("%v: got %d, want %d", args, got, want)
		}
	}
}

func errorOf[V any](_ V, err error) error { return err }

func TestErrorsNameTheCause(t *testing.T) {
	d := basalt.CPU()
	x, y := must(basalt.NewVector[float64](d, 6)), must(basalt.NewVector[float64](d, 6))
	biquads := func(s ...signal.Section) error { return errorOf(signal.NewBiquads[float64](d, s)) }
	frequencies := func(o signal.WelchOptions) error { return errorOf(o.Frequencies()) }
	for kind, errs := range map[error]map[string]error{
		basalt.ErrShape: {
			"signal.Convolve: x has 6 elements and h 6, so in mode Full the result has 11, but dst has 6": signal.Convolve(y, x, x, nil),

			"there are no taps": errorOf(signal.NewFIR[float64](d, nil, nil)), "there are no sections": biquads(),
			"0 taps are too few": errorOf(signal.WindowedSinc(0, signal.LowPass(1, 4), nil)),
		},
		basalt.ErrInvalid: {
			"tap 1 is NaN":                      errorOf(signal.NewFIR[float64](d, []float64{1, math.NaN()}, nil)),
			"the device is nil":                 errorOf(signal.NewFIR[float64](nil, []float64{1}, nil)),
			"FIR.Filter: the filter is nil":     (*signal.FIR[float64])(nil).Filter(y, x),
			"Biquads.Reset: the filter is nil":  new(signal.Biquads[float64]).Reset(),
			"section 0 has A[0] = 0":            biquads(signal.Section{}),
			"section 0 is unstable":             biquads(signal.Section{A: [3]float64{1, -2.1, 1}}),
			"not all finite":                    biquads(signal.Section{B: [3]float64{math.Inf(1)}, A: [3]float64{1}}),
			"between 0 and 50, half the rate":   errorOf(signal.Butterworth(2, signal.LowPass(50, 100))),
			"low edge, 9, is not below":         errorOf(signal.Butterworth(2, signal.BandPass(9, 3, 100))),
			"the band was not made by":          errorOf(signal.WindowedSinc(3, signal.Band{}, nil)),
			"the order is 0":                    errorOf(signal.Butterworth(0, signal.LowPass(1, 4))),
			"take an odd number":                errorOf(signal.WindowedSinc(4, signal.HighPass(1, 4), nil)),
			"2 taps pass nothing":               errorOf(signal.WindowedSinc(2, signal.LowPass(1, 4), signal.Hann)),
			"its parameter may be out of range": signal.SymmetricWindow(y, signal.Gaussian(0)),
			"both Window and Taps":              signal.Resample(y, x, 1, 1, &signal.ResampleOptions{Window: signal.Hann, Taps: []float64{1}}),
			"the rate is -1":                    frequencies(signal.WelchOptions{Rate: -1}),
			"Padded is 9":                       frequencies(signal.WelchOptions{Padded: 9}),
		},
		basalt.ErrTooLarge: {
			"at most 64":  biquads(make([]signal.Section, 65)...),
			"at most 128": errorOf(signal.Butterworth(1<<40, signal.LowPass(1, 4))), "neither may pass": signal.Resample(y, x, 1<<21+1, 1<<21, nil),
		},
		basalt.ErrOutOfMemory: {"on the host": errorOf(signal.WindowedSinc(1<<50, signal.LowPass(1, 4), nil))},
	} {
		for words, err := range errs {
			if !errors.Is(err, kind) || !strings.Contains(err.Error(), words) {
				t.Errorf("got %v, want %q with %q", err, kind, words)
			}
		}
	}
}
