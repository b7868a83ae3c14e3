package signal

import (
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/dsp"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

// FIR is the filter y[i] = Σ taps[k]·x[i−k] for one stream of samples, which it takes in
// blocks of any lengths. Its state is the last len(taps)−1 samples, at first zeros.
// Calls from several goroutines take turns.
type FIR[T basalt.Float] fir

type fir struct {
	storage      // the taps from last to first, and two places for the state
	taps, active int
	method       Method
}

// FIROptions adjusts a [FIR]. A nil pointer and zero fields give the defaults.
type FIROptions struct {
	Method Method

	_ [0]func() // not comparable, so that it can gain fields of any type
}

// NewFIR copies the taps to the device, rounded to T. There is at least one, and all are finite.
func NewFIR[T basalt.Float](d *basalt.Device, taps []float64, opts *FIROptions) (*FIR[T], error) {
	f, err := newFIR(begin[T]("signal.NewFIR"), allocatorIn[T](d), taps, *orEmpty(opts))
	return (*FIR[T])(f), err
}

func newFIR(c *call, allocate allocator, taps []float64, o FIROptions) (*fir, error) {
	c.checkTaps(taps)
	c.checkChoice("Method", int(o.Method), int(FFT))
	f := &fir{taps: len(taps), method: o.Method}
	err := f.create(c, allocate, 3*len(taps)*c.kind.Size(), func(memory driver.Ptr) {
		reversed := slices.Clone(taps)
		slices.Reverse(reversed)
		c.upload(memory, c.inPrecision(reversed))
		c.clear(f.state(c, memory, f.active))
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (f *FIR[T]) inner() *fir { return orEmpty((*fir)(f)) }

func (f *fir) state(c *call, memory driver.Ptr, place int) driver.Cells {
	return packed(memory.Add((1+place)*f.taps*c.kind.Size()), f.taps-1, c.kind.Size())
}

// Filter sets dst to the response to the next block, x. dst is the same view as x, which
// costs a copy, or disjoint from it. A call that is refused leaves the state as it was.
func (f *FIR[T]) Filter(dst, x *basalt.Vector[T]) error {
	c := begin[T]("signal.FIR.Filter")
	return f.inner().filter(c, write(c, dst), read(c, "x", x))
}

func (f *fir) filter(c *call, dst, x driver.Cells) error {
	c.elementwise(dst, x)
	return f.use(c, func(memory driver.Ptr) {
		if x.Len == 0 {
			return
		}
		if dst.Ptr.Address() == x.Ptr.Address() {
			x = c.samples(x.Len)
			c.copy(x, dst)
		}
		signal := dsp.Signal{Line: dsp.Line{Cells: x}, Past: f.state(c, memory, f.active)}
		if next := f.state(c, memory, 1-f.active); next.Len > 0 {
			c.cutFrames(&dsp.Frames{Dst: next.Ptr, X: signal, Count: 1, Len: next.Len, Origin: x.Len - next.Len, Width: next.Len})
		}
		c.convolveFrom(dst, signal, dsp.Line{Cells: packed(memory, f.taps, x.Size), Reversed: true}, 0, f.method)
		if !c.failed() {
			f.active = 1 - f.active
		}
	})
}

// Reset makes the state zeros, for a new stream.
func (f *FIR[T]) Reset() error { return f.inner().reset(begin[T]("signal.FIR.Reset")) }

func (f *fir) reset(c *call) error {
	return f.use(c, func(memory driver.Ptr) { c.clear(f.state(c, memory, f.active)) })
}

// State returns the last len(taps)−1 samples, oldest first. It waits for the device.
func (f *FIR[T]) State() ([]T, error) {
	past := make([]T, max(f.inner().taps-1, 0))
	if err := f.inner().readState(begin[T]("signal.FIR.State"), elem.Bytes(past)); err != nil {
		return nil, err
	}
	return past, nil
}

func (f *fir) readState(c *call, past []byte) error {
	return f.use(c, func(memory driver.Ptr) { c.download(past, f.state(c, memory, f.active).Ptr) })
}

// SetState replaces what [FIR.State] returns. It waits for the device.
func (f *FIR[T]) SetState(past []T) error {
	return f.inner().writeState(begin[T]("signal.FIR.SetState"), elem.Bytes(past))
}

func (f *fir) writeState(c *call, past []byte) error {
	return f.use(c, func(memory driver.Ptr) {
		if n := len(past) / c.kind.Size(); n != f.taps-1 {
			c.Refuse(fault.ErrShape, "the state of %d taps has %d samples, not %d", f.taps, f.taps-1, n)
		}
		c.upload(f.state(c, memory, f.active).Ptr, past)
	})
}

// Device returns the device on which the filter runs.
func (f *FIR[T]) Device() *basalt.Device { return f.inner().device }

// Free releases the filter's memory without waiting for the collector. Later calls give [basalt.ErrFreed].
func (f *FIR[T]) Free() { f.inner().release() }
