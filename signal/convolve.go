package signal

import (
	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/dsp"
	"github.com/basalt-go/basalt/internal/fault"
)

// Mode says which part of the convolution of n samples with m is wanted.
type Mode int

// The modes.
const (
	Full  Mode = iota // all n + m − 1 samples
	Same              // n samples, from index (m−1)/2 of Full on
	Valid             // the |n − m| + 1 samples that use all of the shorter input
)

// Len returns the length of the result for inputs of n and m samples.
// In the modes Full and Valid it is 0 if either is.
func (mode Mode) Len(n, m int) int {
	switch {
	case mode == Same:
		return n
	case n <= 0 || m <= 0:
		return 0
	case mode == Valid:
		return max(n, m) - min(n, m) + 1
	}
	return n + m - 1
}

// Method says how sums of products are formed.
type Method int

// The methods.
const (
	// Auto takes the faster method, judged by the lengths and the kind of device alone.
	// On a GPU without cuFFT that is Direct.
	Auto Method = iota
	// Direct adds the products. The error of each result is relative to its own terms,
	// and a NaN or an infinity reaches only the results of which it is a factor.
	Direct
	// FFT multiplies the spectra of overlapping blocks. The error is relative to the largest
	// samples in a block, and a NaN or an infinity spoils whole blocks. On cuda it needs cuFFT.
	FFT
)

// ConvolveOptions adjusts [Convolve] and [Correlate]. A nil pointer and zero fields give the defaults.
type ConvolveOptions struct {
	Mode   Mode
	Method Method

	_ [0]func() // not comparable, so that it can gain fields of any type
}

// Convolve sets dst to the convolution of x and h, which in mode Full is dst[i] = Σ x[i−k]·h[k].
// dst has the length that [Mode.Len] gives, and is disjoint from x and h.
func Convolve[T basalt.Float](dst, x, h *basalt.Vector[T], opts *ConvolveOptions) error {
	c := begin[T]("signal.Convolve")
	c.convolve(write(c, dst), dsp.Line{Cells: read(c, "x", x)}, dsp.Line{Cells: read(c, "h", h)}, opts)
	return c.end()
}

// Correlate is [Convolve] with h reversed. In mode Full, dst[i] = Σ x[k+lag]·h[k] with
// lag = i − (h.Len()−1). In mode Valid, with h no longer than x, the lag is i.
func Correlate[T basalt.Float](dst, x, h *basalt.Vector[T], opts *ConvolveOptions) error {
	c := begin[T]("signal.Correlate")
	c.convolve(write(c, dst), dsp.Line{Cells: read(c, "x", x)}, dsp.Line{Cells: read(c, "h", h), Reversed: true}, opts)
	return c.end()
}

func (c *call) convolve(dst driver.Cells, x, h dsp.Line, o *ConvolveOptions) {
	if o == nil {
		o = new(ConvolveOptions)
	}
	c.checkChoice("Mode", int(o.Mode), int(Valid))
	c.checkChoice("Method", int(o.Method), int(FFT))
	if n := o.Mode.Len(x.Len, h.Len); !c.failed() && dst.Len != n {
		c.Refuse(fault.ErrShape, "x has %d elements and h %d, so in mode %s the result has %d, but dst has %d",
			x.Len, h.Len, [...]string{"Full", "Same", "Valid"}[o.Mode], n, dst.Len)
	}
	c.disjoint(dst, "x", x.Cells)
	c.disjoint(dst, "h", h.Cells)
	if !c.Ready() {
		return
	}
	if x.Len == 0 || h.Len == 0 {
		c.clear(dst)
		return
	}
	first := [...]int{Full: 0, Same: (h.Len - 1) / 2, Valid: min(x.Len, h.Len) - 1}[o.Mode]
	if h.Len > x.Len {
		x, h = h, x
	}
	c.convolveFrom(dst, dsp.Signal{Line: x}, h, first, o.Method)
}

// convolveFrom sets dst[i] = Σ x[first+i−k]·h[k], where first ≥ 0. Nothing is empty.
func (c *call) convolveFrom(dst driver.Cells, x dsp.Signal, h dsp.Line, first int, method Method) {
	sums := dsp.Correlation{Dst: dst, X: x, Taps: h.Reverse(), Origin: first - (h.Len - 1), Up: 1, Down: 1}
	if blocks, chosen := c.chooseBlocks(&sums, method); chosen {
		c.convolveBlocks(dst, blocks, h)
	} else {
		c.correlate(&sums)
	}
}

func (c *call) correlate(sums *dsp.Correlation) {
	c.process(func(p dsp.Processor, s driver.Stream) error { return p.Correlate(s, *sums) })
}

func (c *call) cutFrames(f *dsp.Frames) {
	c.process(func(p dsp.Processor, s driver.Stream) error { return p.CutFrames(s, *f) })
}
