package fake_test

import (
	"errors"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/signal"
)

func TestFaultsInSignals(t *testing.T) {
	d, b := open(t, 1<<20)
	x, y := must(basalt.NewVector[float64](d, 64)), must(basalt.NewVector[float64](d, 64))
	sections := must(signal.Butterworth(3, signal.LowPass(1, 8)))
	sweep(t, d, b, func() error {
		fir, errFIR := signal.NewFIR[float64](d, []float64{1, 2, 3}, nil)
		defer fir.Free()
		biquads, errBiquads := signal.NewBiquads[float64](d, sections)
		defer biquads.Free()
		_, _, errMoments := signal.MeanStdDev(x)
		_, errHistogram := signal.Histogram(x, 3, 0, 1)
		return errors.Join(errFIR, errBiquads, errMoments, fir.Filter(y, y), biquads.Filter(y, x), biquads.Settle(1), signal.PrefixSum(y, x),
			signal.Resample(y, x.Every(2), 2, 1, nil), signal.ThresholdAbove(y, x, 0, 0), errHistogram)
	}, func() {})
}

func TestStreamsOfBlocksNeitherWaitNorTransfer(t *testing.T) {
	d, _ := open(t, 1<<20)
	x, y := must(basalt.NewVector[float64](d, 64)), must(basalt.NewVector[float64](d, 64))
	fir := must(signal.NewFIR[float64](d, []float64{1, 2, 3}, &signal.FIROptions{Method: signal.FFT}))
	biquads := must(signal.NewBiquads[float64](d, must(signal.Butterworth(3, signal.LowPass(1, 8)))))
	before := d.Stats()
	err := errors.Join(fir.Filter(y, x), biquads.Filter(y, y), fir.Reset(), biquads.Reset(), signal.PrefixSum(y, y),
		signal.ThresholdBelow(y, y, 0, 0), signal.Correlate(y, x, x, &signal.ConvolveOptions{Mode: signal.Same}))
	if after := d.Stats(); err != nil || after != before {
		t.Errorf("%v; %+v became %+v", err, before, after)
	}
}
