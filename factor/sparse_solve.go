package factor

import (
	"cmp"
	"context"
	"errors"
	"math"
	"sync"
	"sync/atomic"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/chain"
	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/direct/frontal"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/inspect"
	"github.com/basalt-go/basalt/internal/sparse"
)

// sparsePanel is how many right-hand sides are solved and refined together.
const sparsePanel = 32

// sparseState is the factors of one matrix, where its device can apply them.
type sparseState[T basalt.Float] struct {
	matrix      *driver.CSR[T]
	facts       driver.Facts
	refinements int
	entriesRead int // by one substitution, which takes a symmetric matrix's factor twice
	// determinant is found when it is asked for, if the facts lack it and so have a Sign of 0.
	determinant struct {
		sync.Once
		driver.Facts
	}
	// Either factors or steps is set, unless the matrix is empty.
	factors atomic.Pointer[driver.Factors[T]]
	handle  *driver.Handle // of a vendor's factors
	steps   *driver.Own[T]
	spares  driver.Spares[T]
}

// build factors a, which is m on the host.
func (s *sparseState[T]) build(ctx context.Context, an *Analysis[T], a *driver.CSR[T], m sparse.CSR[T]) (err error) {
	const op = "placing the factors"
	s.refinements = cmp.Or(an.options.Refinements, defaultRefinements)
	s.matrix, err = driver.OnPattern(op, a, func(c *driver.Call, dst driver.Span[T], a driver.Rows[T]) { driver.Copy(c, dst, a.Values) })
	if err != nil || an.inner == nil {
		return err
	}
	h, done := cpu.Beside[T](an.device)
	defer done()
	span := an.device.Begin(driver.SpanKernel, "sparse "+string(an.method))
	span.Add(driver.Work{Sizes: [3]int{m.Rows, m.Cols, len(m.Values)}, Flops: int(an.inner.Cost().Flops)})
	factors, err := an.inner.Factor(ctx, h, m)
	span.End()
	if singular, ok := errors.AsType[*frontal.SingularError](err); ok {
		if known := inspect.StudiedIn(ctx, a); known != nil && known.Lenient {
			factors, known.Passed, err = singular.Factors.(driver.Factors[T]), singular.Pivot, nil
		} else {
			err = singular.Pivot
		}
	}
	if err != nil {
		return err
	}
	if r, ok := factors.(driver.Releaser); ok {
		if s.handle, err = an.device.Track(r); err != nil {
			return err
		}
	}
	s.facts = factors.Facts()
	if s.entriesRead = s.facts.Entries; an.method.symmetric() {
		s.entriesRead *= 2
	}
	var steps []driver.Step[T]
	if !an.device.Info().Host {
		steps, err = factors.Steps(h, m)
	}
	if steps == nil || err != nil {
		s.factors.Store(&factors)
		return err
	}
	routine, err := chain.New(op, an.device, h, steps)
	if err == nil {
		s.steps = driver.NewOwn(routine)
	}
	return err
}

func (s *sparseState[T]) free() {
	s.matrix.Free()
	s.factors.Store(nil)
	s.handle.Free()
	s.steps.Free()
	s.spares.Free()
}

// solve sets dst = A⁻¹·B or A⁻ᵀ·B.
func (s *sparseState[T]) solve(c *driver.Call, dst, b driver.Block[T], transposed bool) {
	const name = "the factorization"
	factors := s.factors.Load() // before the check, so that Free cannot come between
	rows, cols := driver.Oriented[T]{Matrix: s.matrix, Transposed: transposed}.Dims()
	r := sparseSolve[T]{c: c, state: s, transposed: transposed}
	r.a = driver.ReadOriented(c, name, driver.Oriented[T]{Matrix: s.matrix, Transposed: transposed && s.refinements > 0})
	s.handle.Hold(c, name)
	if driver.CheckApplied(c, cols, rows, dst, b); !c.Ready() {
		return
	}
	width, pitch, scratch := min(b.Cols, sparsePanel), driver.Aligned[T](max(rows, cols)), 0
	if pitch == 0 || width == 0 {
		return
	}
	if factors != nil && c.Device().Info().Host {
		scratch = max((*factors).Scratch(width), (*factors).Scratch((b.Cols-1)%width+1))
	}
	if factors != nil {
		r.factors = *factors
	}
	spare, memory := s.spares.Take(c, 3*width*pitch+scratch)
	defer s.spares.Return(spare)
	for first := 0; first < b.Cols && c.Err() == nil; first += width {
		count := min(width, b.Cols-first)
		block := func(k, rows int) driver.Block[T] {
			return driver.Block[T]{Ptr: memory.Slice(k*width*pitch, memory.Len).Ptr, Rows: rows, Cols: count, Pitch: pitch, ByColumn: true}
		}
		r.x, r.residual, r.correction, r.scratch = block(0, cols), block(1, rows), block(2, cols), memory.Slice(3*width*pitch, memory.Len)
		r.refined(b.Sub(0, first, rows, count))
		for j := range count {
			driver.Copy(c, dst.Col(first+j), r.x.Col(j))
		}
	}
}

// sparseSolve is one solve, with the memory for a panel of right-hand sides.
type sparseSolve[T basalt.Float] struct {
	c          *driver.Call
	state      *sparseState[T]
	factors    driver.Factors[T]
	a          driver.Rows[T]
	transposed bool

	x, residual, correction driver.Block[T]
	scratch                 driver.Span[T]
}

// refined sets x = A⁻¹·B. A correction measures the error of the x before it, so one of
// relative size √ε leaves an error of about ε, and one that has not shrunk is of no use.
func (r *sparseSolve[T]) refined(b driver.Block[T]) {
	var size, limit [sparsePanel]float64 // of each x, and of its next correction; 0 when it is done
	r.substitute(r.x, b)
	for j := range b.Cols {
		if size[j] = r.largest(r.x.Col(j)); !(size[j] <= math.MaxFloat64) {
			r.refuseNotFinite(b.Col(j))
		}
		limit[j] = size[j] / 2
	}
	k := driver.KernelsOf[T](r.c.Device())
	for step := 0; step < r.state.refinements && limit != [sparsePanel]float64{} && r.c.Err() == nil; step++ {
		for j := range b.Cols {
			r.c.Note(k.Sparse.Residual(r.c.Stream(), r.residual.Col(j), b.Col(j), r.a, r.x.Col(j)))
		}
		r.substitute(r.correction, r.residual)
		for j := range b.Cols {
			change := r.largest(r.correction.Col(j))
			useful := change < limit[j]
			if limit[j] = 0; useful {
				r.c.Note(k.Level1.Axpy(r.c.Stream(), r.x.Col(j), 1, r.correction.Col(j)))
			}
			if useful && change > math.Sqrt(elem.Epsilon[T]())*size[j] {
				limit[j] = change / 2
			}
		}
	}
}

// substitute sets x = A⁻¹·B by the factors alone.
func (r *sparseSolve[T]) substitute(x, b driver.Block[T]) {
	switch c := r.c; {
	case c.Err() != nil:
	case r.state.steps != nil:
		r.state.steps.ApplyBlock(c, x, b, r.transposed)
	case r.factors == nil:
		driver.Fill(c, x.Hull(), 0)
	case c.Device().Info().Host:
		defer beginSubstitution(c.Device(), r.state.entriesRead, x.Rows, x.Cols, elem.Size[T]()).End()
		h, _ := cpu.Beside[T](c.Device())
		c.Note(r.factors.Solve(h, x, b, r.transposed, r.scratch.Host()))
	default:
		r.substituteThroughHost(x, b)
	}
}

// beginSubstitution opens the span of a solve with factors on the host.
func beginSubstitution(d *driver.Device, entries, rows, columns, size int) driver.Mark {
	span := d.Begin(driver.SpanKernel, "sparse substitution")
	span.Add(driver.Work{Sizes: [3]int{rows, columns, entries}, Bytes: (entries + 2*rows*columns) * size, Flops: 2 * entries * columns})
	return span
}

// substituteThroughHost serves a vendor's factors that take host memory.
func (r *sparseSolve[T]) substituteThroughHost(x, b driver.Block[T]) {
	h, done := cpu.Beside[T](r.c.Device())
	defer done()
	column := func(values []T) driver.Block[T] { return driver.ColumnBlock(driver.HostSpan(values)) }
	out, scratch := make([]T, x.Rows), make([]T, r.factors.Scratch(1))
	for j := range b.Cols {
		if in := driver.ToSlice(r.c, b.Col(j)); r.c.Err() == nil {
			r.c.Note(r.factors.Solve(h, column(out), column(in), r.transposed, scratch))
			driver.Upload(r.c, x.Col(j), out)
		}
	}
}

// largest returns max |x|, or NaN once the call has failed.
func (r *sparseSolve[T]) largest(x driver.Span[T]) float64 {
	if r.c.Err() != nil {
		return math.NaN()
	}
	_, size, err := driver.KernelsOf[T](r.c.Device()).Level1.MaxAbs(r.c.Stream(), x)
	r.c.Note(err)
	return size
}

func (r *sparseSolve[T]) refuseNotFinite(b driver.Span[T]) {
	if !(r.largest(b) <= math.MaxFloat64) {
		r.c.Refuse(basalt.ErrInvalid, "b holds NaN or Inf")
	}
	r.c.Refuse(basalt.ErrSingular, "the solution overflows %s: the matrix is nearly singular, or b is too large for it", elem.Name[T]())
}
