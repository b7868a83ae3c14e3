package krylov

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

const (
	// gain is the register with the power of two that methods see A multiplied by.
	gain = driver.FirstFree + iota
	// sum0 and sum1 receive the two sums of a primitive.
	sum0
	sum1
	firstMethodReg
)

// foreignBatch is the iterations between polls of a device when they call
// outside code, which runs in vain once the device has halted.
const foreignBatch = 4

// routineWork is the unknowns, summed over iterations, that outweigh a poll of the device
// when a routine runs, which does not halt either.
const routineWork = 1 << 20

// engine is the state of one solve. An error sticks in its call and turns the
// primitives into no-ops until the next poll, so methods handle no errors.
type engine[T elem.Float] struct {
	Problem[T]
	ctx   context.Context
	call  *driver.Call
	space *Workspace[T]
	k     *driver.Kernels[T]
	frame driver.Frame
	// host mirrors the registers. Between processes it leads: programs run on it, so that all
	// take the same course, whatever their devices and whichever of those fails.
	host []float64

	d, r    vector[T]
	vectors []vector[T]    // the method's; the first follows r in memory
	scratch driver.Span[T] // for routines

	null     []vector[T] // an orthonormal basis of the null space
	nullRegs driver.Reg  // a register for each, after the method's

	traits         Traits
	aNorm, caution float64
	unknowns       int // over all processes
	bNorm, target  float64
	scale, gain    float64
	setbacks       int
	history        []float64

	records           bool // whether batches may be recorded and replayed
	batch             int
	iterations, steps int // in the solve, and in this correction
	status            int
	// failed and stop are the same on all processes.
	failed bool
	stop   error
	// wish is this process's reason to stop, until the others have heard of it.
	wish        error
	watchWishes bool // wish came from Watch
	program     []driver.Instr
}

func (e *engine[T]) start(ctx context.Context, c *driver.Call, w *Workspace[T], m Method[T], p Problem[T]) {
	*e = engine[T]{Problem: p, ctx: ctx, call: c, space: w, k: driver.KernelsOf[T](c.Device()), gain: 1, traits: m.Traits()}
	e.frame.Stream = c.Stream()
	e.unknowns = int(e.agree(float64(p.X.Len))[0])
	if e.MaxIter == 0 {
		e.MaxIter = max(1000, 10*e.unknowns)
	}
	vectors, registers := m.Needs(e.unknowns, !p.M.isIdentity())
	if p.LeastSquares {
		vectors = max(vectors, 2) // for the stopping rule
	} else if p.A.Border != nil {
		vectors = max(vectors, 1) // for the residual
	}
	registers += int(firstMethodReg)
	all, regs := w.prepare(c, max(p.B.Len, p.X.Len), 2+vectors+p.NullSpace.Cols, registers+p.NullSpace.Cols)
	e.scratch = w.prepareScratch(c, max(p.A.Routine.Scratch, p.M.Routine.Scratch, p.Trans.Routine.Scratch))
	if e.agree(); e.failed {
		return
	}
	e.d, e.r, e.vectors = e.cut(all[0], p.X.Len), e.cut(all[1], p.B.Len), all[2:2+vectors]
	e.frame.Regs, e.host, e.nullRegs = regs, w.host, driver.Reg(registers)
	for _, v := range all[2+vectors:] {
		e.null = append(e.null, e.cut(v, p.X.Len))
	}
	onHost, foreign := c.Device().Info().Host, p.A.Foreign != nil || p.M.Foreign != nil
	if foreign && !onHost {
		// Halted kernels write nothing, and outside code must not be handed raw memory.
		driver.Fill(c, driver.SpanAt[T](e.d.span.Ptr, len(all)*w.pitch), 0)
	}
	switch {
	case p.Reducer != nil:
		if e.batch, w.message = 1, slices.Grow(w.message, vectors+len(e.null)); onHost {
			e.host = regs.Host()
		}
	case onHost:
		e.batch = 1
	case foreign:
		e.batch = foreignBatch
	case p.A.Routine.Run != nil || p.M.Routine.Run != nil:
		e.batch, e.records = max(1, min(routineWork/max(1, p.B.Len), foreignBatch)), true
	default:
		e.batch, e.records = driver.HistoryLen, true
	}
}

// cut returns the first n elements of a vector of the workspace.
func (e *engine[T]) cut(v vector[T], n int) vector[T] {
	if n == v.span.Len {
		return v
	}
	return vector[T]{v.span.Slice(0, n), v.view.View(0, n, 1)}
}

func (e *engine[T]) ok() bool { return e.call.Err() == nil }

// refuse fails the solve for a cause that every process sees.
func (e *engine[T]) refuse(message string) {
	e.call.Refuse(fault.ErrInvalid, "%s", message)
	e.failed = true
}

var (
	errPeerFailed  = errors.New("another process failed")
	errPeerStopped = errors.New("another process asked to stop")
)

// agree returns the sums of a few values over the processes, and settles among
// them whether one has failed or wishes to stop. Once they know of a failure they
// exchange nothing more, since their states may differ.
func (e *engine[T]) agree(values ...float64) []float64 {
	if e.wish == nil && e.ctx.Err() != nil {
		e.wish = context.Cause(e.ctx)
	}
	message := append(append(e.space.message[:0], flag(!e.ok()), flag(e.wish != nil)), values...)
	if e.space.message = message; e.Reducer != nil && !e.failed {
		e.call.Note(e.Reducer.Sum(message))
	}
	if message[0] > 0 {
		e.call.Note(errPeerFailed)
	}
	if e.failed = !e.ok(); message[1] > 0 && e.stop == nil {
		if e.stop = e.wish; e.stop == nil {
			e.stop = errPeerStopped
		}
	}
	return message[2:]
}

func flag(set bool) float64 {
	if set {
		return 1
	}
	return 0
}

// norm returns the 2-norm of x over all processes, or NaN once the solve has failed.
func (e *engine[T]) norm(x driver.Span[T]) float64 {
	var local float64
	if e.ok() {
		var err error
		local, err = driver.Norm2(e.k.Level1, e.frame.Stream, x)
		e.call.Note(err)
	}
	// Each process adds its square at the one of three scales that keeps it in range.
	scales, band := [3]float64{0x1p-600, 1, 0x1p600}, 1
	if local > 0x1p300 {
		band = 0
	} else if local < 0x1p-300 {
		band = 2
	}
	var squares [3]float64
	squares[band] = (local * scales[band]) * (local * scales[band])
	total := 0.0
	for i, sum := range e.agree(squares[:]...) {
		total = math.Hypot(total, math.Sqrt(sum)/scales[i])
	}
	if e.failed {
		return math.NaN()
	}
	return total
}

// iterate calls step(0), step(1) and so on until the correction has a status,
// the solve must stop, or period steps are done. With period 0 there is no such
// limit, and a step queues the same work as the last but one.
func (e *engine[T]) iterate(period int, step func(j int)) {
	for e.status == driver.Running && !e.failed && e.stop == nil && e.iterations < e.MaxIter {
		batch, slot := e.batch, e.steps%2
		if period > 0 {
			batch, slot = min(batch, period-e.steps), e.steps/batch
		}
		if batch == 0 {
			return
		}
		span, first, queued := e.call.Device().Begin(driver.SpanSolver, "iterations"), e.steps, min(batch, e.MaxIter-e.iterations)
		queue := func() {
			for j := range queued {
				step(e.steps + j)
			}
		}
		// Recording pays only once a solve has proved to be long.
		if e.records && e.iterations >= max(period, batch) && e.iterations+batch <= e.MaxIter {
			e.replay(slot, queue)
		} else {
			queue()
		}
		e.poll()
		span.Halted(e.steps-first, queued)
		span.End()
	}
}

// replay launches what queue does, which is the same each time for one slot.
func (e *engine[T]) replay(slot int, queue func()) {
	recording, fresh := e.space.recording(slot, e.call.Span())
	if recording.followed == nil {
		queue()
		return
	}
	if !fresh {
		recording.followed.Reset()
		e.frame.Stream = recording.Recording
		queue()
		e.frame.Stream = e.call.Stream()
	}
	if e.ok() {
		e.call.Note(recording.followed.Launch())
	}
}

// poll learns how the iterations since the last poll have gone. Processes know that
// already, and a failure or a wish to stop travels with their next sum.
func (e *engine[T]) poll() {
	regs := e.host[:driver.FirstFree]
	if e.Reducer == nil {
		driver.Download(e.call, regs, e.frame.Regs.Slice(0, len(regs)))
		e.failed = !e.ok()
	}
	if e.failed {
		return
	}
	e.status = int(regs[driver.Status])
	for ; e.steps < int(regs[driver.Iterations]); e.steps++ {
		e.iterations++
		e.report(regs[int(driver.History)+e.steps%driver.HistoryLen] / e.scale / e.bNorm)
	}
	if e.Reducer == nil {
		e.agree()
	}
}

func (e *engine[T]) report(residual float64) {
	if e.History {
		e.history = append(e.history, residual)
	}
	if e.Callback != nil && (e.wish == nil || e.watchWishes) {
		if err := e.Callback(e.iterations, residual); err != nil {
			e.wish, e.watchWishes = err, false
		}
	}
	if e.Watch != nil && e.wish == nil {
		e.wish = e.Watch(residual)
		e.watchWishes = e.wish != nil
	}
}
