package signal

import (
	"math"
	"math/bits"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/dsp"
	"github.com/basalt-go/basalt/internal/fault"
)

// maxFactor bounds up and down of [Resample], in lowest terms.
const maxFactor = 1 << 20

// ResampleOptions adjusts [Resample]. A nil pointer and zero fields give the defaults.
type ResampleOptions struct {
	// Window shapes the low-pass filter, which has 20·max(up, down) + 1 taps and its edge
	// at half the lower rate. The default is Kaiser(5).
	Window Window
	// Taps, if there are any, are the filter instead, and then Window must be nil. They work at
	// up times the rate of x, with up in lowest terms, and have their centre at (len(Taps)−1)/2.
	// A sum of 1 keeps the signal's level.
	Taps []float64
}

// ResampledLen returns ⌈n·up/down⌉, the length of [Resample]'s result. It is 0 for
// arguments that are not positive, and the largest int where that is too small.
func ResampledLen(n, up, down int) int {
	if n < 1 || up < 1 || down < 1 {
		return 0
	}
	high, low := bits.Mul64(uint64(n), uint64(up))
	if high >= uint64(down) {
		return math.MaxInt
	}
	whole, rest := bits.Div64(high, low, uint64(down))
	return int(min(whole, math.MaxInt-1) + min(rest, 1))
}

// Resample sets dst to x at up/down times its rate, by a polyphase filter without delay:
// dst[i] lies at x[i·down/up]. The signal counts as 0 beyond its ends, and if up = down it is copied.
// dst has the length that [ResampledLen] gives, and is disjoint from x. The filter is made on
// the host, and the call waits for the device to take it. It is SciPy's resample_poly.
//
// In lowest terms, up and down are at most 2²⁰.
func Resample[T basalt.Float](dst, x *basalt.Vector[T], up, down int, opts *ResampleOptions) error {
	c := begin[T]("signal.Resample")
	c.resample(write(c, dst), read(c, "x", x), up, down, *orEmpty(opts))
	return c.end()
}

func (c *call) resample(dst, x driver.Cells, up, down int, o ResampleOptions) {
	up, down = c.lowestTerms(up, down)
	if n := ResampledLen(x.Len, up, down); dst.Len != n {
		c.Refuse(fault.ErrShape, "x has %d elements, so at %d/%d of its rate the result has %d, but dst has %d", x.Len, up, down, n, dst.Len)
	}
	c.disjoint(dst, "x", x)
	taps := o.Taps
	if len(taps) > 0 {
		if c.checkTaps(taps); o.Window != nil {
			c.Refuse(fault.ErrInvalid, "both Window and Taps are set; the window only shapes the default taps")
		}
	}
	if !c.Ready() || x.Len == 0 {
		return
	}
	if up == down {
		c.copy(dst, x)
		return
	}
	if factor := max(up, down); len(taps) == 0 {
		taps = c.windowedSinc(20*factor+1, LowPass(1, float64(2*factor)), o.Window.or(Kaiser(5)))
	}
	// Row p of the bank has every up-th tap from the p-th on, from last to first.
	width, centre := ceilDiv(len(taps), up), (len(taps)-1)/2
	bank := c.floats(up * width)
	if c.failed() {
		return
	}
	for i, tap := range taps {
		bank[i%up*width+width-1-i/up] = float64(up) * tap
	}
	c.correlate(&dsp.Correlation{
		Dst: dst, X: dsp.Signal{Line: dsp.Line{Cells: x}}, Taps: dsp.Line{Cells: c.onDevice(bank)},
		Origin: centre/up - (width - 1), Up: up, Down: down, Phase: centre % up,
	})
}

func (c *call) lowestTerms(up, down int) (int, int) {
	if up < 1 || down < 1 {
		c.Refuse(fault.ErrInvalid, "up is %d and down %d; both must be positive", up, down)
		return 1, 1
	}
	divisor := up
	for rest := down; rest != 0; {
		divisor, rest = rest, divisor%rest
	}
	if up, down = up/divisor, down/divisor; max(up, down) > maxFactor {
		c.Refuse(fault.ErrTooLarge, "the ratio is %d/%d in lowest terms; neither may pass %d", up, down, maxFactor)
	}
	return up, down
}
