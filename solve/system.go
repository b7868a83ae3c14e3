package solve

import (
	"cmp"
	"context"
	"sync"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/plan"
)

// SystemOptions adjusts [NewSystem]. A zero field, or a nil *SystemOptions, selects the default.
type SystemOptions struct {
	// Method is one of [MethodNames], and Precond one of [PrecondNames], as for [ByName].
	// The default of each is "auto".
	Method, Precond string
	// Solves is how many right-hand sides are expected before the values of A change. The cost
	// of a set-up is weighed against them all. Past that number, or without one, as many
	// solves are taken to follow as have passed.
	Solves int

	_ [0]func() // not comparable, so that it can gain fields of any type
}

// System solves A·x = b for one b after another, with a set-up that it keeps: the study of A, the
// choice of a method, the preconditioner or the factors, and the workspace. It refers to A,
// which must outlive it, and serves one call at a time.
type System[T basalt.Float] struct {
	// mutex guards busy and freed. The call that has set busy owns the rest.
	mutex       sync.Mutex
	busy, freed bool

	search plan.Search
	stock[T]
}

// NewSystem returns the system of a, which is any operator that [Auto] takes. It does no work:
// the first solve that needs a part of the set-up makes it.
func NewSystem[T basalt.Float](a basalt.Operator[T], opts *SystemOptions) (*System[T], error) {
	c, o := driver.Call{Op: "solve.NewSystem"}, cmp.Or(opts, new(SystemOptions))
	asked := plan.Name{Method: cmp.Or(o.Method, plan.Auto), Precond: cmp.Or(o.Precond, plan.Auto)}
	if c.Note(asked.Check(MethodNames(), PrecondNames())); a == nil {
		c.Refuse(basalt.ErrInvalid, "the matrix is nil")
	}
	if o.Solves < 0 {
		c.Refuse(basalt.ErrInvalid, "Solves is %d; it cannot be negative", o.Solves)
	}
	if err := c.End(); err != nil {
		return nil, err
	}
	return &System[T]{search: plan.Search{Asked: asked, Solves: o.Solves}, stock: stock[T]{a: a}}, nil
}

// Solve is [Auto], or the named method, for one right-hand side. x is the initial guess, and
// the answer is confirmed on its own true residual.
//
// It starts with the choice that has succeeded last. Where the names leave that open, it still
// moves on if the choice fails for this b, or if more set-up now pays. A failure leaves the system
// usable. The options may differ from call to call, but another Damp or Omega, or adding or
// dropping Precond or NullSpace, starts the set-up again.
func (s *System[T]) Solve(ctx context.Context, x, b *basalt.Vector[T], opts *Options[T]) (Result, error) {
	const op = "solve.System.Solve"
	if err := s.claim(); err != nil {
		return failure(), fault.In(op, err)
	}
	defer s.release()
	return s.solve(ctx, op, x, b, opts.orDefault())
}

// Update makes a the system's matrix. It has the same shape, and is as a rule the same matrix with
// new values. The next solve looks at a again. If the choice still suits it, that solve only
// refreshes the preconditioner, or factors without a new analysis.
//
// Call Update after every change. Without it a success is still true of the new values, but
// a solve may be slow, or fail for a reason that held for the old ones.
func (s *System[T]) Update(a basalt.Operator[T]) error {
	const op = "solve.System.Update"
	if err := s.claim(); err != nil {
		return fault.In(op, err)
	}
	defer s.release()
	if a == nil {
		return fault.New(basalt.ErrInvalid, "%s: the matrix is nil", op)
	}
	rows, cols := s.a.Dims()
	if newRows, newCols := a.Dims(); newRows != rows || newCols != cols {
		return fault.New(basalt.ErrShape, "%s: the matrix is %d×%d, and the system %d×%d", op, newRows, newCols, rows, cols)
	}
	s.a = a
	s.search.Outdate()
	return nil
}

// Free releases the set-up, as [basalt.Vector.Free] does. It leaves A alone.
func (s *System[T]) Free() {
	if s == nil {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.freed = true; !s.busy {
		s.free()
	}
}

func (s *System[T]) claim() error {
	if s == nil || s.search.Asked.Method == "" {
		return fault.New(basalt.ErrInvalid, "the system is nil or was not made by NewSystem")
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case s.freed:
		return fault.New(basalt.ErrFreed, "the system has been freed")
	case s.busy:
		return fault.New(basalt.ErrInvalid, "the system is in use by another call")
	}
	s.busy = true
	return nil
}

func (s *System[T]) release() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.busy = false; s.freed {
		s.free()
	}
}

func solveOnce[T basalt.Float](ctx context.Context, op string, asked plan.Name, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T]) (Result, error) {
	s := &System[T]{search: plan.Search{Asked: asked}, stock: stock[T]{a: a}}
	defer s.free()
	return s.solve(ctx, op, x, b, opts.orDefault())
}

func (s *System[T]) solve(ctx context.Context, op string, x, b *basalt.Vector[T], o Options[T]) (Result, error) {
	c, asked := driver.Call{Op: op}, s.search.Asked
	if pose(ctx, &c, x, s.a, b, &o, asked.Method == plan.Auto || asked.Method == plan.LSMR || asked.Method == plan.QR); o.Precond != nil {
		c.Note(asked.CheckGiven())
	}
	if err := c.End(); err != nil {
		return failure(), err
	}
	o.RelTol, o.Workspace = cmp.Or(o.RelTol, DefaultRelTol[T]()), cmp.Or(o.Workspace, &s.workspace)
	u := &subject[T]{stock: &s.stock, ctx: ctx, x: x, b: b, opts: o}
	defer u.step(op).End()
	outcome, err := s.search.Solve(ctx, u, u.goal())
	if q := s.search.Request(); err == nil && q.Graded && q.Rows == q.Cols && q.Unaided() && o.AbsTol == 0 {
		err = u.balance(&s.search, &outcome)
	}
	result := resultOf(outcome.Result)
	result.Choice = Choice{Method: outcome.Method, Precond: outcome.Precond, Why: outcome.Why(), Setup: outcome.Setup}
	return result, fault.In(op, err)
}

func (u *subject[T]) goal() plan.Goal {
	o := &u.opts
	return plan.Goal{
		Terms:  plan.Terms{Damp: o.Damp, Omega: o.Omega, Precond: o.Precond != nil, NullSpace: o.NullSpace != nil},
		Device: (*driver.Device)(u.x.Device()), Single: elem.Size[T]() == 4, RelTol: o.RelTol, AbsTol: o.AbsTol, MaxIter: o.MaxIter, Restart: o.Restart,
		Flexible: o.Flexible, History: o.History, Callback: o.listener(),
	}
}
