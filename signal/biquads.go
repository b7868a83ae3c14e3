package signal

import (
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/dsp"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

// Section is the filter (B[0] + B[1]·z⁻¹ + B[2]·z⁻²) / (A[0] + A[1]·z⁻¹ + A[2]·z⁻²).
// B and A are the halves of a row of SciPy's sos.
type Section struct{ B, A [3]float64 }

// Biquads is a cascade of second-order sections for one stream of samples, which it takes in
// blocks of any lengths. It starts at rest. Its coefficients, state and arithmetic are float64
// whatever T is. A NaN or an infinity spoils all later results, until the state is replaced.
// Calls from several goroutines take turns.
type Biquads[T basalt.Float] biquads

type biquads struct {
	storage  // the state, the sections and their powers
	sections []dsp.Section
	gains    []float64 // of each section, for a constant
	powers   int
}

// NewBiquads copies 1 to 64 sections to the device; samples meet the first one first.
// It refuses a pole outside the unit circle, with which the results would grow without bound.
func NewBiquads[T basalt.Float](d *basalt.Device, sections []Section) (*Biquads[T], error) {
	f, err := newBiquads(begin[T]("signal.NewBiquads"), allocatorIn[T](d), sections)
	return (*Biquads[T])(f), err
}

func newBiquads(c *call, allocate allocator, sections []Section) (*biquads, error) {
	if len(sections) == 0 {
		c.Refuse(fault.ErrShape, "there are no sections")
	} else if len(sections) > dsp.MostSections {
		c.Refuse(fault.ErrTooLarge, "there are %d sections; a filter has at most %d", len(sections), dsp.MostSections)
	}
	f := new(biquads)
	for i := 0; i < len(sections) && !c.failed(); i++ {
		f.add(c, i, sections[i])
	}
	if c.failed() {
		return nil, c.end()
	}
	powers := dsp.PowersOf(f.sections)
	f.powers = len(powers)
	err := f.create(c, allocate, 8*(2*len(sections)+len(powers))+len(elem.Bytes(f.sections)), func(memory driver.Ptr) {
		cascade := f.cascade(memory)
		c.clear(cascade.State.Cells())
		c.upload(cascade.Sections.Ptr, elem.Bytes(f.sections))
		c.upload(cascade.Powers.Ptr, elem.Bytes(powers))
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (f *biquads) add(c *call, index int, s Section) {
	const roundedOne = 1 + 0x1p-50 // a pole on the circle may have been rounded out of it
	b0, b1, b2, a1, a2 := s.B[0]/s.A[0], s.B[1]/s.A[0], s.B[2]/s.A[0], s.A[1]/s.A[0], s.A[2]/s.A[0]
	switch {
	case s.A[0] == 0:
		c.Refuse(fault.ErrInvalid, "section %d has A[0] = 0; it is usually 1", index)
	case !elem.IsFinite(s.A[0]) || !elem.IsFinite(b0) || !elem.IsFinite(b1) || !elem.IsFinite(b2) || !elem.IsFinite(a1) || !elem.IsFinite(a2):
		c.Refuse(fault.ErrInvalid, "section %d has B = %v and A = %v, which over A[0] are not all finite", index, s.B, s.A)
	case a2 > roundedOne || math.Abs(a1) > roundedOne+a2:
		c.Refuse(fault.ErrInvalid, "section %d is unstable: A = %v has a pole outside the unit circle", index, s.A)
	default:
		f.sections, f.gains = append(f.sections, dsp.SectionOf(b0, b1, b2, a1, a2)), append(f.gains, (b0+b1+b2)/(1+a1+a2))
	}
}

func (f *Biquads[T]) inner() *biquads { return orEmpty((*biquads)(f)) }

func (f *biquads) cascade(memory driver.Ptr) dsp.Cascade {
	n := len(f.sections)
	sections := memory.Add(8 * 2 * n)
	return dsp.Cascade{
		State: driver.SpanAt[float64](memory, 2*n), Sections: driver.SpanAt[dsp.Section](sections, n),
		Powers: driver.SpanAt[float64](sections.Add(len(elem.Bytes(f.sections))), f.powers),
	}
}

// Filter sets dst to the response to the next block, x. dst is the same view as x or
// disjoint from it. A call that is refused leaves the state as it was.
func (f *Biquads[T]) Filter(dst, x *basalt.Vector[T]) error {
	c := begin[T]("signal.Biquads.Filter")
	return f.inner().filter(c, write(c, dst), read(c, "x", x))
}

func (f *biquads) filter(c *call, dst, x driver.Cells) error {
	c.elementwise(dst, x)
	return f.use(c, func(memory driver.Ptr) {
		cascade := f.cascade(memory)
		if cascade.Dst, cascade.X = dst, x; x.Len > 0 {
			c.Note(dsp.Of(c.Device()).RunCascade(c.Stream(), cascade))
		}
	})
}

// Reset puts the filter at rest, for a new stream.
func (f *Biquads[T]) Reset() error { return f.inner().reset(begin[T]("signal.Biquads.Reset")) }

func (f *biquads) reset(c *call) error {
	return f.use(c, func(memory driver.Ptr) { c.clear(f.cascade(memory).State.Cells()) })
}

// Settle gives the filter the state that a constant level would have left, so that a stream
// which starts there causes no transient. A filter with a pole at 1 has no such state. It waits for the device.
func (f *Biquads[T]) Settle(level T) error {
	return f.inner().settle(begin[T]("signal.Biquads.Settle"), float64(level))
}

func (f *biquads) settle(c *call, x float64) error {
	if !elem.IsFinite(x) {
		c.Refuse(fault.ErrInvalid, "the level is %v; it must be finite", x)
	}
	return f.use(c, func(memory driver.Ptr) {
		var state []float64
		for i, s := range f.sections {
			if !elem.IsFinite(f.gains[i]) {
				c.Refuse(fault.ErrInvalid, "section %d has a pole at 1, so it never settles", i)
			}
			y := f.gains[i] * x
			u := y - s.Gain*x
			state, x = append(state, u, (1-s.Centre)*u-s.ToU*x), y
		}
		c.upload(memory, elem.Bytes(state))
	})
}

// State returns the two delays of each section in transposed direct form II, which
// are zi of SciPy's sosfilt. It waits for the device.
func (f *Biquads[T]) State() ([][2]float64, error) {
	return f.inner().readState(begin[T]("signal.Biquads.State"))
}

func (f *biquads) readState(c *call) ([][2]float64, error) {
	delays := make([][2]float64, len(f.sections))
	if err := f.use(c, func(memory driver.Ptr) { c.download(elem.Bytes(delays), memory) }); err != nil {
		return nil, err
	}
	for i, s := range f.sections {
		delays[i][1] -= s.Centre * delays[i][0]
	}
	return delays, nil
}

// SetState replaces what [Biquads.State] returns, to within rounding. It waits for the device.
func (f *Biquads[T]) SetState(delays [][2]float64) error {
	return f.inner().writeState(begin[T]("signal.Biquads.SetState"), delays)
}

func (f *biquads) writeState(c *call, delays [][2]float64) error {
	return f.use(c, func(memory driver.Ptr) {
		if len(delays) != len(f.sections) {
			c.Refuse(fault.ErrShape, "the filter has %d sections, the state %d", len(f.sections), len(delays))
			return
		}
		var state []float64
		for i, z := range delays {
			state = append(state, z[0], z[1]+f.sections[i].Centre*z[0])
		}
		c.upload(memory, elem.Bytes(state))
	})
}

// Device returns the device on which the filter runs.
func (f *Biquads[T]) Device() *basalt.Device { return f.inner().device }

// Free releases the filter's memory without waiting for the collector. Later calls give [basalt.ErrFreed].
func (f *Biquads[T]) Free() { f.inner().release() }
