package solve

import (
	"cmp"
	"context"
	"errors"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/krylov"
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
	return split(ctx, "solve.Jacobi", x, a, b, opts, func(omega float64) (inverse[T], float64, error) {
		m, err := precond.Jacobi(a)
		return m, omega, err
	})
}

// SOR solves A·x = b by successive over-relaxation, with an Omega below 2; 1 gives Gauss-Seidel.
// It converges if A is symmetric and positive definite. It needs the entries of A: for matrix-free
// code, give [Richardson] a sweep of your own. The options have no Precond.
func SOR[T basalt.Float](ctx context.Context, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T]) (Result, error) {
	return split(ctx, "solve.SOR", x, a, b, opts, func(omega float64) (inverse[T], float64, error) {
		stored, ok := a.(basalt.Matrix[T])
		if !ok {
			return nil, 0, fault.New(errors.ErrUnsupported, "it needs the entries of the matrix, and %T has none", a)
		}
		m, err := precond.SOR(stored, &precond.SOROptions{Omega: omega, Ordering: basalt.NaturalOrdering})
		return m, 1, err
	})
}

// inverse is a preconditioner or a factorization that a solver makes for itself.
type inverse[T basalt.Float] interface {
	basalt.Operator[T]
	Free()
}

// split runs Richardson's iteration with the preconditioner, and the factor, that build returns.
func split[T basalt.Float](ctx context.Context, op string, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T],
	build func(omega float64) (inverse[T], float64, error),
) (Result, error) {
	o, c := opts.orDefault(), driver.Call{Op: op}
	if system(ctx, &c, x, a, b, &o, false); o.Precond != nil {
		c.Refuse(basalt.ErrInvalid, "it takes no Precond; Richardson does")
	}
	if err := c.End(); err != nil {
		return failure(), err
	}
	m, omega, err := build(cmp.Or(o.Omega, 1))
	if err != nil {
		result := failure()
		if errors.Is(err, basalt.ErrSingular) {
			result.Reason = Singular
		}
		return result, fault.In(op, err)
	}
	defer m.Free()
	o.Precond = m
	return job[T]{op: op, method: krylov.Richardson[T]{Omega: omega}}.run(ctx, x, a, b, &o)
}
