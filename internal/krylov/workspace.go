package krylov

import (
	"math"
	"sync/atomic"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

// Workspace is the memory of a solve. Its zero value is empty, and it grows to
// fit each solve that it serves.
type Workspace[T elem.Float] struct {
	inUse     atomic.Bool
	temporary bool

	memory     *driver.Vector[T]
	scratch    *driver.Vector[T]
	registers  *driver.Vector[float64]
	pitch      int // from one vector to the next
	vectors    []vector[T]
	recordings []recording

	engine  engine[T]
	host    []float64
	message []float64
	program [driver.MaxProgram]driver.Instr
}

// vector is one of a workspace's vectors, as kernels and as outside code take it.
type vector[T elem.Float] struct {
	span driver.Span[T]
	view *driver.Vector[T]
}

func (v vector[T]) times(coef driver.Reg) driver.Term[T] {
	return driver.Term[T]{Coef: coef, Vec: v.span}
}

type recording struct {
	driver.Recording
	followed driver.Recording // the same, as the solve's trace sees it; nil if there is to be no recording
	fresh    bool             // recorded in this solve
}

// Claim reserves the workspace for one solve, and reports whether it was free.
func (w *Workspace[T]) Claim() bool { return w.inUse.CompareAndSwap(false, true) }

// Borrow claims a user's workspace for the call, which it refuses if another solve has that.
// In place of one that is nil or in use it returns one that Release frees.
func Borrow[T elem.Float](c *driver.Call, given *Workspace[T]) *Workspace[T] {
	if given != nil && given.Claim() {
		return given
	}
	if given != nil {
		c.Refuse(fault.ErrInvalid, "the workspace is in use by another solve")
	}
	return &Workspace[T]{temporary: true}
}

// Release ends a Borrow, or a successful Claim.
func (w *Workspace[T]) Release() {
	if w.temporary {
		w.Free()
	}
	for i := range w.recordings {
		w.recordings[i].followed = nil // or the workspace would keep a trace
	}
	w.inUse.Store(false)
}

// Free releases the memory. The caller has claimed the workspace.
func (w *Workspace[T]) Free() {
	w.memory.Free()
	w.scratch.Free()
	w.registers.Free()
	for _, r := range w.recordings {
		r.Free()
	}
	w.memory, w.scratch, w.registers, w.vectors, w.recordings, w.host = nil, nil, nil, nil, nil, nil
}

// prepare returns count vectors of n elements and a register file, with any
// values, which last as long as the call.
func (w *Workspace[T]) prepare(c *driver.Call, n, count, registers int) ([]vector[T], driver.Span[float64]) {
	// An odd multiple of 256 bytes keeps the vectors aligned, and their elements
	// of one index out of each other's way in the caches.
	unit := 256 / elem.Size[T]()
	pitch := ((n+unit-1)/unit | 1) * unit
	if registers > math.MaxInt32 || count > math.MaxInt/pitch {
		c.Refuse(fault.ErrOutOfMemory, "out of memory: a workspace of %d vectors is too large", count)
		return nil, driver.Span[float64]{}
	}
	if w.memory.Device() != c.Device() || w.memory.Len() < count*pitch || w.registers.Len() < registers {
		if c.Note(w.allocate(c.Device(), count*pitch, registers)); c.Err() != nil {
			w.Free()
			return nil, driver.Span[float64]{}
		}
	}
	memory, regs := driver.Write(c, "the workspace", w.memory), driver.Write(c, "the workspace", w.registers)
	if len(w.vectors) > 0 && w.vectors[0].span.Len != n {
		w.vectors = w.vectors[:0]
	}
	w.pitch = pitch
	for i := len(w.vectors); i < count; i++ {
		w.vectors = append(w.vectors, vector[T]{memory.Slice(i*pitch, i*pitch+n), w.memory.View(i*pitch, i*pitch+n, 1)})
	}
	for i := range w.recordings {
		w.recordings[i].fresh = false
	}
	return w.vectors[:count], regs
}

// prepareScratch returns n elements with any bits. It follows prepare.
func (w *Workspace[T]) prepareScratch(c *driver.Call, n int) driver.Span[T] {
	if n > w.scratch.Len() && c.Err() == nil {
		w.scratch.Free()
		var err error
		w.scratch, err = driver.Alloc[T](c.Device(), n)
		c.Note(err)
	}
	if n == 0 || c.Err() != nil {
		return driver.SpanAt[T](driver.Ptr{}, 0)
	}
	return driver.Write(c, "the workspace", w.scratch)
}

func (w *Workspace[T]) allocate(d *driver.Device, elements, registers int) (err error) {
	w.Free()
	if w.memory, err = driver.Alloc[T](d, elements); err != nil {
		return err
	}
	if w.registers, err = driver.Zeros[float64]("workspace", d, registers); err != nil {
		return err
	}
	w.host = make([]float64, registers)
	return nil
}

// recording returns the recording in a slot, which is empty if the device makes none,
// and whether the solve, whose span is given, has had it before.
func (w *Workspace[T]) recording(slot int, solve driver.Mark) (_ recording, fresh bool) {
	recorder, ok := w.memory.Device().Backend().(driver.Recorder)
	if !ok {
		return recording{}, false
	}
	for len(w.recordings) <= slot {
		w.recordings = append(w.recordings, recording{Recording: recorder.NewRecording()})
	}
	r := &w.recordings[slot]
	if fresh, r.fresh = r.fresh, true; !fresh {
		r.followed = solve.Follow(r.Recording)
	}
	return *r, fresh
}
