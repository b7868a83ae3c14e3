// Package trace shows where a device's time goes: in which solver, operation or transfer, with
// the bytes that each moved and its flops. A trace gives a table, and a timeline for Perfetto.
//
// While no trace runs, the hooks cost a load and a branch. During a trace of a GPU, kernels and copies
// are timed on the GPU itself, and every span is also an NVTX range for NVIDIA's profilers.
package trace

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/metered"
	"github.com/basalt-go/basalt/internal/timing"
)

// Options adjusts a trace. Nil and zero values select the defaults.
type Options struct {
	// MaxEvents bounds the timeline, at about 100 bytes an event. Past it, the first half and the
	// latest half are kept. The default is 100,000, and a negative number keeps none. The summary
	// is complete in any case.
	MaxEvents int
	// NoCUPTI times a GPU with CUDA events even where CUPTI is installed. That leaves CUPTI
	// to another tool in the process.
	NoCUPTI bool

	_ [0]func() // not comparable, so that it can gain fields of any type
}

const defaultEvents = 100_000

// Trace is a record of what one device does, on all goroutines. It is safe for concurrent use.
type Trace struct {
	device *driver.Device
	name   string
	log    *logbook

	// control orders flushes and Stop, and guards what follows.
	control sync.Mutex
	stopped bool
	err     error
}

// Start traces d until [Trace.Stop] is called or d is closed. A device has one trace at a time; a
// second is [basalt.ErrInvalid]. Of calls that are under way it sees only a part.
func Start(d *basalt.Device, opts *Options) (*Trace, error) {
	o := *cmp.Or(opts, &Options{})
	t := &Trace{device: (*driver.Device)(d), log: newLogbook(max(0, cmp.Or(o.MaxEvents, defaultEvents)))}
	err := t.device.StartTracing(func() (*driver.Tracing, error) {
		t.name = d.String()
		if source, ok := t.device.Backend().(timing.Source); ok {
			if err := t.log.startTimer(source, o.NoCUPTI); err != nil {
				return nil, err
			}
		}
		running.Add(1)
		t.log.startClock()
		return metered.Wrap(t.device, tracer{t.log, t}), nil
	})
	if err != nil {
		return nil, fault.In("trace.Start", err)
	}
	return t, nil
}

// tracer implements driver.Tracer.
type tracer struct {
	*logbook
	*Trace
}

// Stop ends the trace and the spans that are still open. It waits for the device's work, and returns
// any error that this met. Stopping again returns the same.
func (t *Trace) Stop() error {
	t.control.Lock()
	defer t.control.Unlock()
	if !t.stopped {
		t.stopped = true
		if t.log.timer != nil {
			t.err = fault.In("trace.Stop", cmp.Or(t.err, t.log.timer.Stop()))
		}
		t.log.stop()
		t.device.EndTracing()
		running.Add(-1)
	}
	return t.err
}

// flush brings in the times of the work that a GPU has queued. An error waits for Stop.
func (t *Trace) flush() {
	t.control.Lock()
	defer t.control.Unlock()
	if !t.stopped && t.log.timer != nil {
		t.err = cmp.Or(t.err, t.log.timer.Flush())
	}
}

// Span is a stretch of the program's own code in a trace. The zero Span does nothing.
type Span struct{ mark driver.Mark }

// Begin opens a span on d, if that is being traced. What the calling goroutine does on d until
// [Span.End] lies within it:
//
//	defer trace.Begin(dev, "time step").End()
//
// The summary has a row for each name, so a name should hold no counter. Past some thousands, new
// names are gathered as "(other)".
func Begin(d *basalt.Device, name string) (s Span) {
	if running.Load() > 0 {
		s = begin(d, name)
	}
	return s
}

// running counts the traces of all devices. It keeps Begin small enough to inline.
var running atomic.Int32

//go:noinline
func begin(d *basalt.Device, name string) Span {
	return Span{(*driver.Device)(d).Begin(driver.SpanUser, name)}
}

// Count adds bytes moved and flops that the span's own code is responsible for.
func (s Span) Count(bytes, flops int) { s.mark.Add(driver.Work{Bytes: bytes, Flops: flops}) }

// End ends the span, and any that are still open within it. Ending it again does nothing.
func (s Span) End() { s.mark.End() }
