package dist

import (
	"cmp"
	"context"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/krylov"
	choice "github.com/basalt-go/basalt/internal/plan"
	"github.com/basalt-go/basalt/internal/shard"
	"github.com/basalt-go/basalt/solve"
)

// System is [solve.System] over the ranks: it solves for one b after another, and keeps the choice,
// the preconditioner and the workspace. It refers to its matrix, which must outlive it.
// One call at a time may use it.
type System[T basalt.Float] struct {
	a      Operator[T]
	id     float64
	search choice.Search
	freed  bool

	emptyRows      []int // the rank's own
	preconditioner *Preconditioner[T]
	ones           *basalt.Dense[T]
	copies         [choice.Zero]*basalt.Vector[T]
	workspace      solve.Workspace[T]
}

// NewSystem is [solve.NewSystem], with the names of [ByName]. It is collective.
func NewSystem[T basalt.Float](a Operator[T], opts *solve.SystemOptions) (*System[T], error) {
	c, o, given := driver.Call{Op: "dist.NewSystem"}, operatorOf(a), cmp.Or(opts, new(solve.SystemOptions))
	asked := choice.Name{Method: cmp.Or(given.Method, choice.Auto), Precond: cmp.Or(given.Precond, choice.Auto)}
	if c.Note(asked.Check(MethodNames(), PrecondNames())); !o.partition.made() {
		refuseUnmade(&c, "the matrix")
	}
	if given.Solves < 0 {
		c.Refuse(fault.ErrInvalid, "Solves is %d; it cannot be negative", given.Solves)
	}
	if err := o.partition.begin(&c, o.fact(), namesFact(asked), shard.Number("Solves", float64(given.Solves))); err != nil {
		return nil, err
	}
	id, _, err := shard.Identify(o.partition.group(), 0, nil)
	if err != nil {
		return nil, fault.In(c.Op, err)
	}
	return &System[T]{a: a, id: id, search: choice.Search{Asked: asked, Solves: given.Solves, Spread: true}}, nil
}

func namesFact(n choice.Name) shard.Fact {
	return shard.Token("the method or the preconditioner", shard.Fingerprint([]byte(n.String())))
}

// Solve is [solve.System.Solve], under the rules of a [Solver]. It is collective.
func (s *System[T]) Solve(ctx context.Context, x, b *Vector[T], opts *solve.Options[T]) (solve.Result, error) {
	c := driver.Call{Op: "dist.System.Solve"}
	return s.checked(&c).solve(ctx, &c, x, b, opts)
}

// Update makes a the system's matrix. It has the same partition, and may be the same matrix with
// new values; call Update after every such change. The next solve looks at a again, keeps the
// choice if it still suits, and makes the preconditioner anew. Update is collective.
func (s *System[T]) Update(a Operator[T]) error {
	c, o := driver.Call{Op: "dist.System.Update"}, operatorOf(a)
	s = s.checked(&c)
	p := firstMade(operatorOf(s.a).partition, o.partition)
	p.match(&c, "the matrix", o.partition)
	if err := p.begin(&c, s.fact(), o.fact()); err != nil {
		return err
	}
	s.a = a
	s.search.Outdate()
	return nil
}

// Free releases this rank's memory, as [basalt.Vector.Free] does. It leaves the matrix alone.
func (s *System[T]) Free() {
	if s == nil {
		return
	}
	s.freed = true
	s.preconditioner.Free()
	s.ones.Free()
	s.workspace.Free()
	for _, v := range s.copies {
		v.Free()
	}
}

// checked refuses a system that cannot be used, and returns one that is not nil.
func (s *System[T]) checked(c *driver.Call) *System[T] {
	if s == nil || s.a == nil {
		refuseUnmade(c, "the system")
		return new(System[T])
	}
	if s.freed {
		c.Refuse(fault.ErrFreed, "the system has been freed")
	}
	return s
}

func (s *System[T]) fact() shard.Fact { return shard.Token("the system that they have given", s.id) }

func solveOnce[T basalt.Float](ctx context.Context, op string, asked choice.Name, x *Vector[T], a Operator[T], b *Vector[T], opts *solve.Options[T]) (solve.Result, error) {
	s := &System[T]{a: a, search: choice.Search{Asked: asked, Spread: true}}
	defer s.Free()
	return s.solve(ctx, &driver.Call{Op: op}, x, b, opts)
}

// solve ends the call.
func (s *System[T]) solve(ctx context.Context, c *driver.Call, x, b *Vector[T], opts *solve.Options[T]) (solve.Result, error) {
	defer c.Abandon()
	o, matrix := *cmp.Or(opts, new(solve.Options[T])), operatorOf(s.a)
	p := firstMade(matrix.partition, x.Partition(), b.Partition())
	problem := pose(ctx, c, p, x, matrix, b, &o)
	if o.Precond != nil {
		c.Note(s.search.Asked.CheckGiven())
	}
	if err := p.begin(c, append(problemFacts(&problem, &o), matrix.fact(), s.fact(), namesFact(s.search.Asked))...); err != nil {
		return resultOf(krylov.Failure()), err
	}
	o.Workspace = cmp.Or(o.Workspace, &s.workspace)
	u := &subject[T]{s, ctx, p, x, b, o}
	outcome, err := s.search.Solve(ctx, u, choice.Goal{
		Terms:  choice.Terms{Precond: o.Precond != nil, NullSpace: o.NullSpace != nil},
		Device: c.Device(), Single: elem.Size[T]() == 4, RelTol: problem.RelTol, AbsTol: o.AbsTol, MaxIter: o.MaxIter, Restart: o.Restart,
		Flexible: o.Flexible, History: o.History, Callback: problem.Callback,
	})
	if u.mayBeInconsistent(&outcome) {
		err = cmp.Or(u.proveInconsistent(&outcome), err)
	}
	result := resultOf(outcome.Result)
	result.Choice = solve.Choice{Method: outcome.Method, Precond: outcome.Precond, Why: outcome.Why(), Setup: outcome.Setup}
	return result, fault.In(c.Op, err)
}
