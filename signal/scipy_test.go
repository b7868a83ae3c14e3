package signal_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/testenv/scipy"
	"github.com/basalt-go/basalt/signal"
)

// comparison holds Basalt's results by the Python expressions that should equal them.
type comparison struct {
	device  *basalt.Device
	x, h    *vector
	results map[string][]float64
}

func (c *comparison) add(n int, run func(dst *vector) error, format string, args ...any) {
	dst := must(basalt.NewVector[float64](c.device, n))
	check(run(dst))
	c.results[fmt.Sprintf(format, args...)] = must(dst.ToSlice())
}

func TestAgreesWithSciPy(t *testing.T) {
	d, arrays := basalt.CPU(), map[string][]float64{"x": noise(2500), "h": noise(38)}
	c := &comparison{d, must(basalt.VectorOf(d, arrays["x"])), must(basalt.VectorOf(d, arrays["h"])), map[string][]float64{}}
	for _, add := range []func(){c.convolutions, c.windows, c.designs, c.filters, c.resampling, c.spectra, c.statistics} {
		add()
	}
	want := scipy.Evaluate(t, "scipy.signal", arrays, slices.Collect(maps.Keys(c.results)))
	for expression, got := range c.results {
		if gap := relativeGap(got, want[expression]); !(gap < 1e-12) {
			t.Errorf("%s: %d results for %d, with a relative gap of %.3g", expression, len(got), len(want[expression]), gap)
		}
	}
}

func (c *comparison) convolutions() {
	inputs := map[string]*vector{"x": c.x, "h": c.h, "h[:5]": c.h.Slice(0, 5)}
	for name, run := range map[string]func(dst, x, h *vector, o *signal.ConvolveOptions) error{
		"convolve": signal.Convolve[float64], "correlate": signal.Correlate[float64],
	} {
		for modeName, mode := range map[string]signal.Mode{"full": signal.Full, "same": signal.Same, "valid": signal.Valid} {
			for methodName, method := range map[string]signal.Method{"direct": signal.Direct, "fft": signal.FFT} {
				for _, pair := range []string{"x,h", "h,x", "h,h[:5]", "h[:5],h"} {
					first, second, _ := strings.Cut(pair, ",")
					x, h, o := inputs[first], inputs[second], &signal.ConvolveOptions{Mode: mode, Method: method}
					c.add(mode.Len(x.Len(), h.Len()), func(dst *vector) error { return run(dst, x, h, o) }, "%s(%s, %q, %q)", name, pair, modeName, methodName)
				}
			}
		}
	}
}

func (c *comparison) windows() {
	for name, w := range map[string]signal.Window{
		"'boxcar'": signal.Rectangular, "'bartlett'": signal.Bartlett, "'hann'": signal.Hann, "'hamming'": signal.Hamming,
		"'blackman'": signal.Blackman, "'blackmanharris'": signal.BlackmanHarris, "'flattop'": signal.FlatTop,
		"('kaiser', 8.6)": signal.Kaiser(8.6), "('kaiser', 40)": signal.Kaiser(40), "('tukey', 0.3)": signal.Tukey(0.3), "('tukey', 0)": signal.Tukey(0),
	} {
		for _, n := range []int{1, 16, 33} {
			c.add(n, func(dst *vector) error { return signal.SymmetricWindow(dst, w) }, "get_window(%s, %d, False)", name, n)
			c.add(n, func(dst *vector) error { return signal.PeriodicWindow(dst, w) }, "get_window(%s, %d)", name, n)
		}
	}
	c.add(21, func(dst *vector) error { return signal.SymmetricWindow(dst, signal.Gaussian(0.4)) }, "windows.gaussian(21, 4)")
}

func (c *comparison) designs() {
	for name, band := range map[string]signal.Band{
		"40, %s'lowpass'": signal.LowPass(40, 500), "60, %s'highpass'": signal.HighPass(60, 500),
		"[10, 200], %s'bandpass'": signal.BandPass(10, 200, 500), "[45, 55], %s'bandstop'": signal.BandStop(45, 55, 500),
	} {
		c.results["firwin(41, "+fmt.Sprintf(name, "pass_zero=")+", fs=500)"] = must(signal.WindowedSinc(41, band, nil))
		for _, order := range []int{1, 4, 7} {
			f := must(signal.NewBiquads[float64](c.device, must(signal.Butterworth(order, band))))
			c.add(c.x.Len(), func(dst *vector) error { return f.Filter(dst, c.x) },
				"sosfilt(butter(%d, %s, fs=500, output='sos'), x)", order, fmt.Sprintf(name, ""))
		}
	}
	c.results["firwin(20, [0.2, 0.5], pass_zero=False, window=('kaiser', 3))"] = must(signal.WindowedSinc(20, signal.BandPass(0.2, 0.5, 2), signal.Kaiser(3)))
}

func (c *comparison) filters() {
	fir := must(signal.NewFIR[float64](c.device, must(c.h.ToSlice()), nil))
	c.add(c.x.Len(), func(dst *vector) error { return fir.Filter(dst, c.x) }, "lfilter(h, 1, x)")

	const sos = "[[1, 0.5, 0.25, 1, -1.2, 0.5], [2, -1, 0.1, 1, 0.3, -0.4]]"
	f := must(signal.NewBiquads[float64](c.device, []signal.Section{
		{B: [3]float64{1, 0.5, 0.25}, A: [3]float64{1, -1.2, 0.5}}, {B: [3]float64{2, -1, 0.1}, A: [3]float64{1, 0.3, -0.4}},
	}))
	state := func() []float64 {
		z := must(f.State())
		return slices.Concat(z[0][:], z[1][:])
	}
	check(f.Settle(3))
	c.results["3*sosfilt_zi("+sos+")"] = state()
	check(f.SetState([][2]float64{{1, 2}, {3, 4}}))
	const filtered = "sosfilt(" + sos + ", x, zi=[[1, 2], [3, 4]])"
	c.add(c.x.Len(), func(dst *vector) error { return f.Filter(dst, c.x) }, filtered+"[0]")
	c.results[filtered+"[1]"] = state()
}

func (c *comparison) resampling() {
	for _, ratio := range [][2]int{{1, 5}, {4, 1}, {6, 4}, {160, 147}, {2, 2}} {
		up, down := ratio[0], ratio[1]
		for name, o := range map[string]*signal.ResampleOptions{"": nil, "window='hann'": {Window: signal.Hann}, "window=h": {Taps: must(c.h.ToSlice())}} {
			c.add(signal.ResampledLen(301, up, down), func(dst *vector) error { return signal.Resample(dst, c.x.Slice(0, 301), up, down, o) },
				"resample_poly(x[:301], %d, %d, %s)", up, down, name)
		}
	}
}

func (c *comparison) spectra() {
	for name, o := range map[string]*signal.WelchOptions{
		"":                                       nil,
		"fs=48e3, nperseg=101, detrend='linear'": {Rate: 48e3, Segment: 101, Detrend: signal.RemoveLine},
		"window='flattop', noverlap=200, nfft=600, scaling='spectrum'": {Window: signal.FlatTop, Hop: 56, Padded: 600, Scaling: signal.Power},
		"nperseg=2500, detrend=False":                                  {Segment: 2500, Detrend: signal.RemoveNothing},
	} {
		frequencies := must(o.Frequencies())
		c.results["welch(x, "+name+")[0]"] = frequencies
		c.add(len(frequencies), func(dst *vector) error { return signal.Welch(dst, c.x, o) }, "welch(x, %s)[1]", name)
	}
}

func (c *comparison) statistics() {
	n := c.x.Len()
	c.add(n, func(dst *vector) error { return signal.PrefixSum(dst, c.x) }, "np.cumsum(x)")
	c.add(n, func(dst *vector) error { return signal.ThresholdBelow(dst, c.x, 0.5, -1) }, "np.where(x < 0.5, -1, x)")
	mean, deviation, err := signal.MeanStdDev(c.x)
	check(err)
	c.results["[x.mean(), x.std()]"] = []float64{mean, deviation}
	counts := append(must(signal.Histogram(c.x, 17, -1, 2)), must(signal.HistogramEdges(c.x, []float64{math.Inf(-1), 0, 0.1, 1}))...)
	const histograms = "np.append(np.histogram(x, 17, (-1, 2))[0], np.histogram(x, [-np.inf, 0, 0.1, 1])[0])"
	for _, count := range counts {
		c.results[histograms] = append(c.results[histograms], float64(count))
	}
}
