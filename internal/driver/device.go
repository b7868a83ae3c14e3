package driver

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

// Device is a back end with the buffers made on it. *basalt.Device converts to
// and from it.
type Device struct {
	backend Backend
	info    Info
	stream  Stream
	// hostMapper is the back end, if it is one.
	hostMapper HostMapper
	// single and double are *Kernels. Their type is hidden so that a package that
	// only passes a device on does not compile all that they mention.
	single, double unsafe.Pointer
	tracing        atomic.Pointer[Tracing]
	starting       sync.Mutex // held while a trace starts

	// users counts the device itself until Close, each lease, and each call that
	// holds no lease. The last to leave closes the back end.
	users     refCount
	liveBytes atomic.Int64
	closed    atomic.Bool
	serial    atomic.Uint64

	mu     sync.Mutex
	leases map[*lease]struct{}
}

// Stats is a reading of a device's counters.
type Stats struct {
	Uploads, Downloads, UploadedBytes, DownloadedBytes, Waits, LiveBytes int64
}

var errClosed = fault.New(fault.ErrFreed, "the device is closed")

// NewDevice takes over a back end.
func NewDevice(b Computer) *Device {
	d := &Device{backend: b, info: b.Info(), stream: b.Stream(), leases: map[*lease]struct{}{}}
	single, double := b.Kernels()
	d.single, d.double = unsafe.Pointer(single), unsafe.Pointer(double)
	d.hostMapper, _ = b.(HostMapper)
	d.users.n.Store(1)
	if borrower, ok := b.(Borrower); ok {
		borrower.SetAllocator(d.allocOffHost)
	}
	return d
}

// Backend returns the back end.
func (d *Device) Backend() Backend { return d.backend }

// Info describes the back end; for nil it is empty.
func (d *Device) Info() Info {
	if d == nil {
		return Info{}
	}
	return d.info
}

// Stream returns the stream that orders the device's work.
func (d *Device) Stream() Stream { return d.stream }

// KernelsOf returns the device's arithmetic in T. It changes when a trace starts or
// stops, so it is not kept past a call.
func KernelsOf[T elem.Float](d *Device) *Kernels[T] {
	single, double := d.single, d.double
	if t := d.tracing.Load(); t != nil {
		single, double = t.Single, t.Double
	}
	if unsafe.Sizeof(T(0)) == 4 {
		return (*Kernels[T])(single)
	}
	return (*Kernels[T])(double)
}

// UntracedKernelsOf is KernelsOf for work that is part of a larger span, perhaps on other goroutines.
func UntracedKernelsOf[T elem.Float](d *Device) *Kernels[T] {
	if unsafe.Sizeof(T(0)) == 4 {
		return (*Kernels[T])(d.single)
	}
	return (*Kernels[T])(d.double)
}

// Stats reads the counters.
func (d *Device) Stats() Stats {
	if !d.opened() {
		return Stats{}
	}
	c := d.backend.Counters()
	return Stats{
		c.Uploads.Load(), c.Downloads.Load(), c.UploadedBytes.Load(), c.DownloadedBytes.Load(),
		c.Waits.Load(), d.liveBytes.Load(),
	}
}

// Sync waits for all queued work.
func (d *Device) Sync() error {
	if err := d.enter(); err != nil {
		return err
	}
	wait := d.stream.Wait
	if s, ok := d.backend.(Streamer); ok {
		wait = s.WaitAll
	}
	span := d.Begin(SpanCall, "basalt.Device.Sync")
	err := wait()
	span.End()
	_ = d.leave() // an error in closing belongs to Close
	return err
}

// Close stops a trace and frees every buffer. The back end closes when no call is under way; if
// that is later, its error is lost.
func (d *Device) Close() error {
	if !d.opened() || d.closed.Swap(true) {
		return nil
	}
	_ = d.stopTracer() // the trace keeps the error for its own Stop
	d.mu.Lock()
	leases := d.leases
	d.leases = nil
	d.mu.Unlock()
	for l := range leases {
		if b := l.buffer.Value(); b != nil {
			b.Free()
		}
		l.disown()
	}
	return d.leave()
}

func (d *Device) opened() bool { return d != nil && d.backend != nil }

func (d *Device) enter() error {
	if !d.opened() {
		return fault.New(fault.ErrInvalid, "the device is nil or was never opened")
	}
	if d.closed.Load() || !d.users.retain() {
		return errClosed
	}
	return nil
}

func (d *Device) leave() error {
	if d.users.release() {
		return d.backend.Close()
	}
	return nil
}

// refCount is a count of users that stays at zero once it gets there.
type refCount struct{ n atomic.Int64 }

func (r *refCount) retain() bool {
	for {
		n := r.n.Load()
		if n == 0 {
			return false
		}
		if r.n.CompareAndSwap(n, n+1) {
			return true
		}
	}
}

func (r *refCount) release() (last bool) { return r.n.Add(-1) == 0 }
