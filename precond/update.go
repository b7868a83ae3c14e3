package precond

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/chain"
	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/inspect"
	"github.com/basalt-go/basalt/internal/sparse"
)

// preconditioner is what messages call one.
const preconditioner = "the preconditioner"

// edition is a preconditioner for one set of values.
type edition[T basalt.Float] struct {
	driver.Routine[T]
	entries                  int
	shift, smallest, largest float64
}

// updatable is a driver.Routine whose edition can be replaced while it is in use. A call that
// has bound the old one keeps it.
type updatable[T basalt.Float] struct {
	// build makes an edition, unless the call fails.
	build    func(ctx context.Context, c *driver.Call, a basalt.Operator[T]) edition[T]
	building sync.Mutex
	// spares serves editions that run outside their Own.
	spares driver.Spares[T]

	mutex   sync.RWMutex
	current edition[T]
	freed   atomic.Bool
}

// newUpdatable builds the first edition, and ends the call.
func newUpdatable[T basalt.Float](ctx context.Context, c *driver.Call, a basalt.Operator[T],
	build func(context.Context, *driver.Call, basalt.Operator[T]) edition[T],
) (*driver.Own[T], error) {
	u := &updatable[T]{build: build}
	if c.Note(inspect.Context(ctx)); c.Err() == nil {
		u.current = build(ctx, c, a)
	}
	if err := c.End(); err != nil {
		return nil, err
	}
	return driver.NewOwn[T](u), nil
}

func update[T basalt.Float](ctx context.Context, op string, m *driver.Own[T], a basalt.Operator[T]) error {
	c := driver.Call{Op: op, Kind: driver.SpanSolver}
	defer c.Abandon()
	u, ok := m.Routine().(*updatable[T])
	if !ok {
		refuseUnmade(&c)
	}
	if c.Note(inspect.Context(ctx)); c.Err() != nil {
		return c.End()
	}
	u.building.Lock()
	defer u.building.Unlock()
	if u.freed.Load() {
		c.Refuse(basalt.ErrFreed, "%s has been freed", preconditioner)
	} else if spare := u.build(ctx, &c, a); c.Err() == nil {
		u.mutex.Lock()
		if !u.freed.Load() {
			u.current, spare = spare, u.current
		}
		u.mutex.Unlock()
		spare.Free()
	}
	return c.End()
}

func refuseUnmade(c *driver.Call) {
	c.Refuse(basalt.ErrInvalid, "%s is nil or was not made by a constructor", preconditioner)
}

// currentEdition returns zero for a preconditioner that was never made.
func currentEdition[T basalt.Float](m *driver.Own[T]) (e edition[T]) {
	if u, ok := m.Routine().(*updatable[T]); ok {
		e = u.edition()
	}
	return e
}

func (u *updatable[T]) edition() edition[T] {
	u.mutex.RLock()
	defer u.mutex.RUnlock()
	return u.current
}

func (u *updatable[T]) Dims() (rows, cols int) { return u.edition().Dims() }
func (u *updatable[T]) Device() *driver.Device { return u.edition().Device() }

func (u *updatable[T]) Bind(c *driver.Call, transposed bool) driver.Bound[T] {
	u.mutex.RLock()
	defer u.mutex.RUnlock()
	return u.current.Bind(c, transposed)
}

func (u *updatable[T]) Free() {
	u.mutex.Lock()
	defer u.mutex.Unlock()
	u.freed.Store(true)
	u.current.Free()
	u.spares.Free()
}

// factoring is what the host computes for an edition.
type factoring[T basalt.Float] struct {
	links     []chain.Link[T]
	symmetric bool
	entries   int
	shift     float64
}

// newChained is newUpdatable for a preconditioner that factor computes from a stored matrix.
// All matrices that it is given have one pattern. With fixed set, so have the links.
func newChained[T basalt.Float](ctx context.Context, c *driver.Call, a basalt.Matrix[T], fixed bool,
	factor func(context.Context, sparse.Team, sparse.CSR[T]) (factoring[T], error),
) (*driver.Own[T], error) {
	var pattern *sparse.Pattern
	var device *driver.Device
	var plans []driver.SweepPlan
	return newUpdatable(ctx, c, a, func(ctx context.Context, c *driver.Call, a basalt.Operator[T]) (e edition[T]) {
		m := squareOnHost(c, a)
		if device != nil && c.Device() != device {
			c.Refuse(basalt.ErrDeviceMismatch, "the matrix is on a different device from the preconditioner")
		}
		if p := pattern; p != nil && (!slices.Equal(m.Start, p.Start) || !slices.Equal(m.Column, p.Column)) {
			c.Refuse(basalt.ErrShape, "the matrix (%d×%d, %d entries) has another pattern than the first (%d×%d, %d entries)",
				m.Rows, m.Cols, len(m.Column), p.Rows, p.Cols, len(p.Column))
		}
		if c.Err() != nil {
			return e
		}
		h, done := cpu.Beside[T](c.Device())
		defer done()
		f, err := factor(ctx, h.Team, m)
		if c.Note(err); err != nil {
			return e
		}
		for i, plan := range plans {
			f.links[i].Plan = plan
		}
		joined, err := chain.Join(c.Device(), h.Team, f.links, f.symmetric)
		if c.Note(err); err != nil {
			return e
		}
		for i := len(plans); fixed && i < len(f.links); i++ {
			plans = append(plans, f.links[i].Plan)
		}
		pattern, device = new(m.Pattern()), c.Device()
		return edition[T]{Routine: joined, entries: f.entries, shift: f.shift}
	})
}

// orZero returns a copy of the options, in which nil stands for the defaults.
func orZero[O any](opts *O) (o O) {
	if opts != nil {
		o = *opts
	}
	return o
}
