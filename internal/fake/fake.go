// Package fake is a device for tests that behaves as a GPU does: its addresses
// are opaque, and nothing runs until the host waits. It poisons fresh and freed
// memory, detects stray accesses, and fails on request. Its arithmetic is the
// CPU's, so it proves nothing about a GPU's kernels.
package fake

import (
	"errors"
	"fmt"
	"sync"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/cpu/kernel"
	"github.com/basalt-go/basalt/internal/driver"
)

var (
	// ErrInjected is what a call fails with after [Backend.FailCalls].
	ErrInjected = errors.New("injected fault")
	// ErrMisuse reports a breach of the driver's contract. Every later call returns it.
	ErrMisuse = errors.New("misuse of the device")
)

// Backend implements driver.Backend and driver.Recorder.
type Backend struct {
	cpu      *cpu.Backend
	counters driver.Counters

	// mu guards what follows, and is held while queued work runs.
	mu                  sync.Mutex
	memory              memory
	pending             []work
	calls               int
	failFrom, failUntil int
	misuse              error
	closed              bool
	recordings          int
	launches            int
}

// work is one queued operation. It panics with a breach if it strays.
type work func() error

// breach describes a misuse.
type breach string

// New returns a back end with the given bytes of memory.
func New(capacity int) *Backend {
	return &Backend{cpu: cpu.New(kernel.Best(), 1), memory: memory{capacity: capacity, next: firstAddress}}
}

// Open returns a device on a new back end.
func Open(capacity int) (*basalt.Device, *Backend) {
	b := New(capacity)
	return (*basalt.Device)(driver.NewDevice(b)), b
}

// FailCalls makes count calls fail with ErrInjected, after skip more have succeeded.
func (b *Backend) FailCalls(skip, count int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.failFrom, b.failUntil = b.calls+skip, b.calls+skip+count
}

// FailAllocations makes count allocations fail with ErrOutOfMemory, after skip more have been made.
func (b *Backend) FailAllocations(skip, count int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	m := &b.memory
	m.failFrom, m.failUntil = m.requests+skip, m.requests+skip+count
}

// State is what a test can see of a back end.
type State struct {
	Calls       int // so far, of those that can fail
	Allocations int // so far, with those that failed
	Pending     int // operations queued and not yet run
	Allocated   int // bytes
	Recordings  int // not yet freed
	Launches    int // of recordings
	Closed      bool
	Misuse      error
}

// State reads the state.
func (b *Backend) State() State {
	b.mu.Lock()
	defer b.mu.Unlock()
	return State{b.calls, b.memory.requests, len(b.pending), b.memory.allocated, b.recordings, b.launches, b.closed, b.misuse}
}

// Info implements driver.Backend.
func (b *Backend) Info() driver.Info { return driver.Info{Name: "fake", Description: "for tests"} }

// Counters implements driver.Backend.
func (b *Backend) Counters() *driver.Counters { return &b.counters }

// Close implements driver.Backend.
func (b *Backend) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.checked(func() error {
		if b.closed || b.memory.allocated > 0 {
			panic(breach("closed twice, or with memory in use"))
		}
		b.closed = true
		return errors.Join(b.drain(), b.cpu.Close())
	})
}

// call counts one call from the host and runs it under the lock, unless it is to fail.
func (b *Backend) call(run work) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.checked(func() error {
		b.calls++
		switch {
		case b.closed:
			panic(breach("called after Close"))
		case b.misuse != nil:
			return b.misuse
		case b.failFrom < b.calls && b.calls <= b.failUntil:
			return ErrInjected
		}
		return run()
	})
}

// checked turns a breach into a lasting error.
func (b *Backend) checked(run work) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case breach:
			b.misuse = fmt.Errorf("%w: %s", ErrMisuse, r)
			err = b.misuse
		default:
			panic(r)
		}
	}()
	return run()
}
