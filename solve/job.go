package solve

import (
	"cmp"
	"context"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/krylov"
)

// job is what sets one of the public solvers apart.
type job[T basalt.Float] struct {
	op     string
	method krylov.Method[T]
	// anyShape lets the matrix be rectangular, as leastSquares does, under the usual stopping rule.
	leastSquares, anyShape bool
	// callback and watch are those of a krylov.Problem.
	callback func(iteration int, residual float64) error
	watch    func(residual float64) error
}

func (j job[T]) run(ctx context.Context, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], given *Options[T]) (Result, error) {
	opts := given.orDefault()
	j.callback = opts.listener()
	result, err := j.solve(ctx, x, a, b, &opts)
	return resultOf(result), err
}

func (j job[T]) solve(ctx context.Context, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T]) (krylov.Result, error) {
	c := driver.Call{Op: j.op, Kind: driver.SpanSolver}
	defer c.Abandon() // an operator or the callback may panic
	p := j.problem(ctx, &c, x, a, b, opts)
	space := krylov.Borrow(&c, (*krylov.Workspace[T])(opts.Workspace))
	defer space.Release()
	if !c.Ready() {
		return krylov.Failure(), c.End()
	}
	defer (*driver.Vector[T])(x).NoteWrite()
	result := krylov.Solve(ctx, &c, space, j.method, p)
	return result, c.End()
}

// problem checks the arguments of a solve.
func (j job[T]) problem(ctx context.Context, c *driver.Call, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T]) krylov.Problem[T] {
	p := pose(ctx, c, x, a, b, opts, j.leastSquares || j.anyShape)
	if p.LeastSquares = j.leastSquares; !c.Ready() {
		return p
	}
	if opts.Damp != 0 && (!j.leastSquares || j.method.Traits().Direct) {
		c.Refuse(basalt.ErrInvalid, "Damp is %g; only LSMR and Auto take it", opts.Damp)
	}
	p.A, p.Callback, p.Watch = operator(c, "the matrix", a), j.callback, j.watch
	if j.leastSquares {
		p.Trans = transposed(c, a)
	}
	if m := opts.Precond; m != nil {
		name, inputs := "the preconditioner", p.X.Len
		if j.method.Traits().Direct {
			name, inputs = "the inverse", p.B.Len
		}
		checkStored(c, name, m, p.X)
		if rows, cols := m.Dims(); rows != p.X.Len || cols != inputs {
			c.Refuse(basalt.ErrShape, "%s is %d×%d, not %d×%d", name, rows, cols, p.X.Len, inputs)
		}
		p.M = operator(c, name, m)
	}
	return p
}

// pose checks what all solvers have in common, and returns that part of the problem.
func pose[T basalt.Float](ctx context.Context, c *driver.Call, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T], anyShape bool) krylov.Problem[T] {
	if ctx == nil {
		c.Refuse(basalt.ErrInvalid, "the context is nil")
	}
	opts.check(c)
	p := krylov.Problem[T]{
		X: driver.Write(c, "x", (*driver.Vector[T])(x)), B: driver.Read(c, "b", (*driver.Vector[T])(b)),
		RelTol: cmp.Or(opts.RelTol, DefaultRelTol[T]()), AbsTol: opts.AbsTol, MaxIter: opts.MaxIter, History: opts.History,
		Damp: opts.Damp,
	}
	if a == nil {
		c.Refuse(basalt.ErrInvalid, "the matrix is nil")
		return p
	}
	driver.Disjoint(c, "x", p.X, "b", p.B)
	checkStored(c, "the matrix", a, p.X)
	switch rows, cols := a.Dims(); {
	case rows != cols && !anyShape:
		c.Refuse(basalt.ErrShape, "matrix is %d×%d, not square", rows, cols)
	case p.B.Len != rows:
		c.Refuse(basalt.ErrShape, "matrix is %d×%d, b has %d elements", rows, cols, p.B.Len)
	case p.X.Len != cols:
		c.Refuse(basalt.ErrShape, "matrix is %d×%d, x has %d elements", rows, cols, p.X.Len)
	}
	if opts.NullSpace != nil {
		p.NullSpace = driver.ReadDense(c, "NullSpace", (*driver.Dense[T])(opts.NullSpace))
		if null := p.NullSpace; null.Rows != p.X.Len || null.Cols > null.Rows {
			c.Refuse(basalt.ErrShape, "NullSpace is %d×%d; its columns must be vectors like x, of %d elements", null.Rows, null.Cols, p.X.Len)
		}
		driver.DisjointBlocks(c, "x", driver.ColumnBlock(p.X), "NullSpace", p.NullSpace)
	}
	return p
}
