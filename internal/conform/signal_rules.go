package conform

import (
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/signal"
)

func signalRefusals(t *trial) {
	a, b := guard(t, reals[float64](t, 8), aligned), guard(t, reals[float64](t, 8), aligned)
	dst, x, h := a.Vector, b.Vector, b.Vector.Slice(0, 3)
	elsewhere := on(t, t.secondDevice(), func() *guarded[float64] { return guard(t, b.data, aligned) }).Vector
	fir, err := signal.NewFIR[float64](t.device, []float64{1, 2}, nil)
	t.ok(err)
	t.later(fir.Free)
	biquads, err := signal.NewBiquads[float64](t.device, []signal.Section{{B: [3]float64{1}, A: [3]float64{1, -1}}})
	t.ok(err)
	t.later(biquads.Free)
	t.ok(errors.Join(fir.SetState([]float64{5}), biquads.SetState([][2]float64{{3, 0}})))
	same, early, late := &signal.ConvolveOptions{Mode: signal.Same}, dst.Slice(0, 7), dst.Slice(1, 8)
	for kind, errs := range map[error][]error{
		basalt.ErrShape: {
			signal.Convolve(dst, x, h, nil), signal.Resample(dst, x, 2, 1, nil), signal.Welch(dst, x, nil),
			signal.Welch(dst, x, &signal.WelchOptions{Segment: 14}), signal.PrefixSum(dst, h), signal.ThresholdAbove(dst, h, 0, 0),
			second(signal.HistogramEdges(x, []float64{0})),
			fir.Filter(dst, h), fir.SetState(nil), biquads.Filter(dst, h), biquads.SetState(nil),
		},
		basalt.ErrOverlap: {
			signal.Convolve(dst, dst, h, same), signal.Correlate(dst, x, early, same), signal.Resample(dst, dst.Slice(0, 4), 2, 1, nil),
			signal.Welch(dst.Slice(0, 3), dst, &signal.WelchOptions{Segment: 4}), signal.PrefixSum(early, late),
			signal.ThresholdBelow(early, late, 0, 0), fir.Filter(early, late), biquads.Filter(early, late),
		},
		basalt.ErrInvalid: {
			signal.Convolve(dst, nil, h, same), signal.Convolve(dst, x, h, &signal.ConvolveOptions{Mode: 3}),
			signal.Resample(dst, x, 0, 1, nil), signal.Resample(dst, h.Slice(0, 2), 4, 1, &signal.ResampleOptions{Window: signal.Kaiser(-1)}),
			signal.Welch(dst.Slice(0, 3), x, &signal.WelchOptions{Segment: 4, Window: signal.Tukey(2)}),
			signal.PeriodicWindow(dst, nil), signal.ThresholdBelow(dst, x, math.NaN(), 0), second(signal.Histogram(x, 2, 1, 1)), second(signal.Histogram(x, 0, 0, 1)),
			second(signal.Histogram(x, 2, 1, 1+0x1p-52)), second(signal.HistogramEdges(x, []float64{0, 2, 1})), biquads.Settle(1),
		},
		basalt.ErrDeviceMismatch: {signal.Convolve(dst, elsewhere, h, same), fir.Filter(elsewhere, elsewhere), biquads.Filter(elsewhere, elsewhere)},
	} {
		for i, err := range errs {
			t.step(fmt.Sprint("call ", i), func() { t.refused(err, kind) })
		}
	}
	a.unchanged("dst")
	past, errFIR := fir.State()
	delays, errBiquads := biquads.State()
	t.ok(errors.Join(errFIR, errBiquads))
	t.expect(past[0] == 5 && delays[0] == [2]float64{3, 0}, "refused calls left the states %v and %v", past, delays)
	fir.Free()
	biquads.Free()
	t.refused(fir.Filter(dst, x), basalt.ErrFreed)
	t.refused(biquads.Reset(), basalt.ErrFreed)
}

// signalSharing has goroutines share plans, and take turns at one filter.
func signalSharing(t *trial) {
	const workers, n = 4, 1500
	x, h := guard(t, integers[float64](t, n), aligned), guard(t, reals[float64](t, 300), aligned)
	integrator, err := signal.NewBiquads[float64](t.device, []signal.Section{{B: [3]float64{1}, A: [3]float64{1, -1}}})
	t.ok(err)
	t.later(integrator.Free)
	results, errs := generate(workers, func(int) *guarded[float64] { return guard(t, poison[float64](n), aligned) }), make([]error, workers)
	var group sync.WaitGroup
	for i, dst := range results {
		group.Go(func() {
			errs[i] = errors.Join(integrator.Filter(dst.Vector, x.Vector), signal.Convolve(dst.Vector, x.Vector, h.Vector, &signal.ConvolveOptions{Mode: signal.Same}))
		})
	}
	group.Wait()
	delays, err := integrator.State()
	t.ok(errors.Join(append(errs, err)...))
	want := workers * dot(x.data, generate(n, func(int) float64 { return 1 })).value()
	t.expect(delays[0][0] == want, "the integrator holds %v, want %v", delays[0][0], want)
	for _, dst := range results[1:] {
		sameBits(t, "a concurrent result", dst.read(), results[0].read())
	}
}
