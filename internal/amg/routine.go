package amg

import (
	"context"
	"sync"

	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/inspect"
	"github.com/basalt-go/basalt/internal/sparse"
)

// Level is the size of one level's matrix.
type Level struct{ Rows, Entries int }

// Report describes a hierarchy.
type Report struct {
	Levels []Level
	// Single says that it is kept in float32, and Inverted that its last level is solved exactly.
	Single, Inverted bool
	// Kept is what the last update kept.
	Kept Kept
}

// Routine is the V-cycle of a matrix.
type Routine[T elem.Float] interface {
	driver.Routine[T]
	// Update makes the cycle that of a. After an error, which it notes in c, it is as it was.
	Update(ctx context.Context, c *driver.Call, a *driver.CSR[T])
	// Report describes the hierarchy. Its levels are shared.
	Report() Report
}

type routine[T elem.Float] struct {
	rows     int
	device   *driver.Device
	settings Settings

	updating sync.Mutex
	host     *hierarchy
	// pattern has no values. It keeps the user's pattern, to compare later ones with.
	pattern *driver.CSR[T]

	// mu guards what follows, which is written with updating held too.
	mu       sync.RWMutex
	resident resident[T] // nil for an empty matrix
	report   Report
	freed    bool
}

// New builds the cycle of a, which c has read and which is square. It notes an error in c.
func New[T elem.Float](ctx context.Context, c *driver.Call, a *driver.CSR[T], settings Settings) Routine[T] {
	return elem.Pick[func(context.Context, *driver.Call, *driver.CSR[T], Settings) Routine[T]](constructors())(ctx, c, a, settings)
}

//go:noinline
func constructors() (single, double any) { return newRoutine[float32], newRoutine[float64] }

func newRoutine[T elem.Float](ctx context.Context, c *driver.Call, a *driver.CSR[T], settings Settings) Routine[T] {
	rows, _ := a.Dims()
	r := &routine[T]{rows: rows, device: c.Device(), settings: settings}
	if r.Update(ctx, c, a); c.Err() != nil {
		r.Free()
	}
	return r
}

func (r *routine[T]) Update(ctx context.Context, c *driver.Call, a *driver.CSR[T]) {
	r.updating.Lock()
	defer r.updating.Unlock()
	rows := driver.ReadRows(c, "the matrix", a)
	switch {
	case r.freed:
		c.Refuse(fault.ErrFreed, "the preconditioner has been freed")
	case c.Device() != r.device:
		c.Refuse(fault.ErrDeviceMismatch, "the matrix is on a different device from the preconditioner")
	case r.pattern != nil:
		if !driver.SamePattern(c, a, r.pattern) {
			c.Refuse(fault.ErrShape, "the matrix (%d×%d, %d entries) has another pattern than the preconditioner was built for",
				rows.Rows, rows.Cols, rows.Values.Len)
		}
	case c.Err() == nil:
		var err error
		r.pattern, err = driver.WithValues[T]("keeping the pattern", a, nil)
		c.Note(err)
	}
	if !c.Ready() || r.rows == 0 {
		return
	}
	beside, done := cpu.Beside[T](r.device)
	defer done()
	if matrix := r.download(c, beside.Team, rows); c.Err() == nil {
		c.Note(r.rebuild(ctx, beside.Team, a, matrix))
	}
}

// download returns the matrix in float64 on the host.
func (r *routine[T]) download(c *driver.Call, team sparse.Team, a driver.Rows[T]) (m operator) {
	if r.host != nil {
		m = r.host.levels[0].a
	} else {
		m = operator{Rows: a.Rows, Cols: a.Cols, Start: inspect.OnHost(c, team, a.Start), Column: inspect.OnHost(c, team, a.Column)}
	}
	values := inspect.OnHost(c, team, a.Values)
	if elem.Size[T]() == 4 {
		c.Note(hostmem.Check(len(values), 8))
	}
	if c.Err() == nil {
		m.Values = as[float64](team, values)
	}
	return m
}

// noiseOf returns the relative energy that a null vector gets from rounding: from that of
// the matrix in float32, and from that of the transfers in float64.
func noiseOf[T elem.Float]() float64 { return max(elem.Epsilon[T]()/2, 1e-14) }

func (r *routine[T]) rebuild(ctx context.Context, team sparse.Team, a *driver.CSR[T], matrix operator) (err error) {
	h, kept := r.host, KeptNothing
	if old := h; old != nil {
		defer func() {
			// After a failure the coarse levels on the host may be newer than those on the device.
			if old.forgetValues(); err != nil {
				old.restricted = snapshot{}
			}
		}()
		if kept, err = h.refresh(team, matrix); err != nil {
			return err
		}
	}
	if kept == KeptNothing {
		if h, err = newHierarchy(ctx, team, matrix, r.settings, noiseOf[T]()); err != nil {
			return err
		}
		defer h.forgetValues()
	}
	report := Report{Single: elem.Size[T]() == 4 || !h.FullPrecision && h.fitsSingles(), Inverted: h.inverse != nil, Kept: kept}
	for _, l := range h.levels {
		report.Levels = append(report.Levels, Level{l.a.Rows, len(l.a.Column)})
	}
	place := placeIn[T, T]
	if report.Single {
		place = placeIn[float32, T]
	}
	placed, err := place(team, h, a, r.resident, kept)
	if err == nil {
		r.replace(placed, h, report)
	}
	return err
}

func (r *routine[T]) replace(placed resident[T], h *hierarchy, report Report) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.resident != nil {
		r.resident.free(placed)
	}
	r.resident, r.host, r.report, r.freed = placed, h, report, placed == nil
}

func (r *routine[T]) Report() Report {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.report
}

func (r *routine[T]) Dims() (rows, cols int) { return r.rows, r.rows }

func (r *routine[T]) Device() *driver.Device { return r.device }

func (r *routine[T]) Bind(c *driver.Call, transposed bool) driver.Bound[T] {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if r.resident != nil {
		return r.resident.bind(c, transposed)
	}
	driver.Read(c, "the preconditioner", r.pattern.Values())
	return driver.Bound[T]{Run: func(driver.Stream, driver.Span[T], driver.Span[T], driver.Span[T]) error { return nil }}
}

func (r *routine[T]) Free() {
	r.updating.Lock()
	defer r.updating.Unlock()
	r.replace(nil, nil, Report{})
	r.pattern.Free()
}
