package solve

import (
	"cmp"
	"context"
	"errors"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/krylov"
	"github.com/basalt-go/basalt/internal/plan"
	"github.com/basalt-go/basalt/precond"
)

// Richardson solves A·x = b by the stationary iteration x += Omega·M·(b − A·x), where M is the
// preconditioner. It converges only if M is close enough to the inverse of A, as multigrid is.
// It keeps 4 vectors, and an iteration takes one product.
func Richardson[T basalt.Float](ctx context.Context, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T]) (Result, error) {
	method := krylov.Richardson[T]{Omega: cmp.Or(opts.orDefault().Omega, 1)}
	return job[T]{op: "solve.Richardson", method: method}.run(ctx, x, a, b, opts)
}

// Jacobi solves A·x = b by Jacobi's iteration, damped by Omega. A is a [basalt.Diagonaler]. It
// converges if A is diagonally dominant. The options have no Precond.
func Jacobi[T basalt.Float](ctx context.Context, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T]) (Result, error) {
	return split(ctx, plan.Jacobi, x, a, b, opts)
}

// SOR solves A·x = b by successive over-relaxation, with an Omega below 2; 1 gives Gauss-Seidel.
// It converges if A is symmetric and positive definite. It needs the entries of A: for matrix-free
// code, give [Richardson] a sweep of your own. The options have no Precond.
func SOR[T basalt.Float](ctx context.Context, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T]) (Result, error) {
	return split(ctx, plan.SOR, x, a, b, opts)
}

// splitting returns the preconditioner with which Richardson's iteration is the method Jacobi or SOR.
func splitting[T basalt.Float](method string, a basalt.Operator[T], omega float64) (inverse[T], error) {
	if method == plan.Jacobi {
		return made(precond.Jacobi(a))
	}
	stored, ok := a.(basalt.Matrix[T])
	if !ok {
		return nil, needsEntries(method, a)
	}
	return made(precond.SOR(stored, &precond.SOROptions{Omega: omega, Ordering: basalt.NaturalOrdering}))
}

func split[T basalt.Float](ctx context.Context, name string, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T]) (Result, error) {
	o := opts.orDefault()
	method, function := plan.Iteration[T](&plan.Run{Method: name, Omega: o.Omega})
	c := driver.Call{Op: "solve." + function}
	if pose(ctx, &c, x, a, b, &o, false); o.Precond != nil {
		c.Refuse(basalt.ErrInvalid, "it takes no Precond; Richardson does")
	}
	if err := c.End(); err != nil {
		return failure(), err
	}
	m, err := splitting(name, a, o.Omega)
	if err != nil {
		result := failure()
		if errors.Is(err, basalt.ErrSingular) {
			result.Reason = Singular
		}
		return result, fault.In(c.Op, err)
	}
	defer m.Free()
	o.Precond = m
	return job[T]{op: c.Op, method: method}.run(ctx, x, a, b, &o)
}
