package dist

import (
	"cmp"
	"context"
	"reflect"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/krylov"
	"github.com/basalt-go/basalt/internal/shard"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

// Solver is the form of the iterative methods. They are those of package solve, with its
// stopping rule, and are collective: every rank gets the same Result and the same error.
//
// The options mean what they do there, for the rank's own rows. Precond is a [*Preconditioner],
// or any operator on those rows; NullSpace has those rows of each vector. Tolerances and limits
// must be the same on all ranks. A context or a Callback that stops one rank stops all, after
// one more iteration at most.
type Solver[T basalt.Float] func(ctx context.Context, x *Vector[T], a Operator[T], b *Vector[T], opts *solve.Options[T]) (solve.Result, error)

// CG is [solve.CG] over the ranks. An iteration takes one exchange and two reductions.
func CG[T basalt.Float](ctx context.Context, x *Vector[T], a Operator[T], b *Vector[T], opts *solve.Options[T]) (solve.Result, error) {
	return iterate(ctx, "dist.CG", krylov.CG[T]{}, x, a, b, opts)
}

// BiCGSTAB is [solve.BiCGSTAB] over the ranks. An iteration takes two exchanges and three reductions.
func BiCGSTAB[T basalt.Float](ctx context.Context, x *Vector[T], a Operator[T], b *Vector[T], opts *solve.Options[T]) (solve.Result, error) {
	return iterate(ctx, "dist.BiCGSTAB", krylov.BiCGSTAB[T]{}, x, a, b, opts)
}

// GMRES is [solve.GMRES] over the ranks. An iteration takes one exchange and three reductions,
// whatever the length of the basis.
func GMRES[T basalt.Float](ctx context.Context, x *Vector[T], a Operator[T], b *Vector[T], opts *solve.Options[T]) (solve.Result, error) {
	o := cmp.Or(opts, new(solve.Options[T]))
	return iterate(ctx, "dist.GMRES", krylov.NewGMRES[T](o.Restart, o.MaxIter, o.Flexible), x, a, b, opts)
}

// MINRES is [solve.MINRES] over the ranks. An iteration takes one exchange and two reductions,
// or three with a preconditioner.
func MINRES[T basalt.Float](ctx context.Context, x *Vector[T], a Operator[T], b *Vector[T], opts *solve.Options[T]) (solve.Result, error) {
	return iterate(ctx, "dist.MINRES", krylov.MINRES[T]{}, x, a, b, opts)
}

func iterate[T basalt.Float](ctx context.Context, op string, method krylov.Method[T], x *Vector[T], a Operator[T], b *Vector[T], opts *solve.Options[T]) (solve.Result, error) {
	result, err := job[T]{op: op, method: method}.solve(ctx, x, a, b, cmp.Or(opts, new(solve.Options[T])))
	return resultOf(result), err
}

func resultOf(r krylov.Result) solve.Result {
	return solve.Result{
		Converged: r.Reason == krylov.Converged, Reason: solve.Reason(r.Reason), Iterations: r.Iterations,
		Residual: r.Residual, ResidualNorm: r.ResidualNorm, History: r.History,
	}
}

// job is one run of a method. callback, if it is set, takes the place of the options' Callback.
type job[T basalt.Float] struct {
	op       string
	method   krylov.Method[T]
	callback func(iteration int, residual float64) error
	watch    func(residual float64) error
}

// solve gives every rank the error of the one that has ended it.
func (j job[T]) solve(ctx context.Context, x *Vector[T], a Operator[T], b *Vector[T], o *solve.Options[T]) (krylov.Result, error) {
	c, matrix := driver.Call{Op: j.op, Kind: driver.SpanSolver}, operatorOf(a)
	defer c.Abandon() // an operator or the callback may panic
	p := firstMade(matrix.partition, x.Partition(), b.Partition())
	problem := pose(ctx, &c, p, x, matrix, b, o)
	identity := precondition(&c, p, &problem, o.Precond)
	space := krylov.Borrow(&c, (*krylov.Workspace[T])(o.Workspace))
	defer space.Release()
	if err := p.begin(&c, append(problemFacts(&problem, o), matrix.fact(), identity)...); err != nil {
		return krylov.Failure(), err
	}
	defer x.local.NoteWrite()
	if problem.Reducer, problem.Watch = p.group(), j.watch; j.callback != nil {
		problem.Callback = j.callback
	}
	result := krylov.Solve(ctx, &c, space, j.method, problem)
	return result, fault.In(c.Op, cmp.Or(shard.Agree(p.group(), result.Cause), c.Err()))
}

// problemFacts returns the options that must be alike on all ranks.
func problemFacts[T basalt.Float](problem *krylov.Problem[T], o *solve.Options[T]) []shard.Fact {
	return []shard.Fact{
		shard.Flag("whether they have a preconditioner", o.Precond != nil),
		shard.Number("RelTol", problem.RelTol), shard.Number("AbsTol", o.AbsTol), shard.Number("MaxIter", float64(o.MaxIter)),
		shard.Number("Restart", float64(o.Restart)), shard.Flag("Flexible", o.Flexible),
		shard.Flag("whether they have a NullSpace", o.NullSpace != nil), shard.Number("the columns of NullSpace", float64(problem.NullSpace.Cols)),
	}
}

// pose checks the arguments of a solve, apart from the preconditioner.
func pose[T basalt.Float](ctx context.Context, c *driver.Call, p *Partition, x *Vector[T], a *operator[T], b *Vector[T], o *solve.Options[T]) krylov.Problem[T] {
	if ctx == nil {
		c.Refuse(fault.ErrInvalid, "the context is nil")
	}
	if krylov.CheckLimits(c, o.RelTol, o.AbsTol, o.MaxIter, o.Restart); o.Damp != 0 {
		c.Refuse(fault.ErrInvalid, "Damp is %g; only least squares takes it", o.Damp)
	}
	a.bind(c, "the matrix")
	problem := krylov.Problem[T]{
		X: x.write(c, p, "x"), B: b.read(c, p, "b"),
		RelTol: cmp.Or(o.RelTol, solve.DefaultRelTol[T]()), AbsTol: o.AbsTol, MaxIter: o.MaxIter, History: o.History,
	}
	driver.Disjoint(c, "x", problem.X, "b", problem.B)
	if r := a.stored; r != nil {
		problem.A = krylov.Operator[T]{Layout: r.block.layout, Rows: r.block.arrays, Border: r}
	} else {
		problem.A.Foreign = foreign[T](a.function)
	}
	if callback := o.Callback; callback != nil {
		problem.Callback = func(iteration int, residual float64) error {
			return callback(solve.Progress{Iteration: iteration, Residual: residual})
		}
	}
	if o.NullSpace != nil {
		null := driver.ReadDense(c, "NullSpace", (*driver.Dense[T])(o.NullSpace))
		if problem.NullSpace = null; null.Rows != p.count() || null.Cols > p.Len() {
			c.Refuse(fault.ErrShape, "NullSpace is %d×%d; its columns must be like the rank's part of x, of %d elements", null.Rows, null.Cols, p.count())
		}
		driver.DisjointBlocks(c, "x", driver.ColumnBlock(problem.X), "NullSpace", null)
	}
	return problem
}

// precondition sets the problem's M, and returns what must be alike on all ranks.
func precondition[T basalt.Float](c *driver.Call, p *Partition, problem *krylov.Problem[T], m basalt.Operator[T]) shard.Fact {
	const name = "the preconditioner"
	identity := preconditionerFact(0)
	if shared, ok := m.(*Preconditioner[T]); ok {
		if p.match(c, name, shared.Partition()); c.Err() != nil {
			return identity
		}
		if m, identity = shared.local, preconditionerFact(shared.id); shared.plan != nil {
			shared.plan.bind(c)
		}
	}
	if diagonal, ok := m.(*precond.Diagonal[T]); ok {
		problem.M.Diagonal = new(driver.Read(c, name, (*driver.Diagonal[T])(diagonal).Entries()))
	} else if problem.M.Routine = bindRoutine(c, m); m != nil && problem.M.Routine.Run == nil {
		problem.M.Foreign = foreign(m)
	}
	if m != nil {
		checkLocal(c, p, m.Dims)
	}
	return identity
}

// bindRoutine readies one of package precond's operators to run without its Apply, which allocates.
// Any other gets no Run. Reflection finds them since naming their types would compile them.
func bindRoutine[T basalt.Float](c *driver.Call, m basalt.Operator[T]) driver.Bound[T] {
	v, own := reflect.ValueOf(m), reflect.TypeFor[*driver.Own[T]]()
	if m == nil || !v.CanConvert(own) {
		return driver.Bound[T]{}
	}
	return v.Convert(own).Interface().(*driver.Own[T]).Bind(c, "the preconditioner", false)
}

// checkLocal refuses a preconditioner that does not fit the rank's rows.
func checkLocal(c *driver.Call, p *Partition, dims func() (rows, cols int)) {
	if rows, cols := dims(); rows != p.count() || cols != rows {
		c.Refuse(fault.ErrShape, "the preconditioner is %d×%d, and the rank owns %d rows", rows, cols, p.count())
	}
}

func foreign[T basalt.Float](o basalt.Operator[T]) func(dst, x *driver.Vector[T]) error {
	return func(dst, x *driver.Vector[T]) error { return o.Apply((*basalt.Vector[T])(dst), (*basalt.Vector[T])(x)) }
}
