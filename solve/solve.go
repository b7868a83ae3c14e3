package solve

import (
	"context"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/krylov"
)

// Solver is the form of [Auto] and of the iterative methods.
type Solver[T basalt.Float] func(ctx context.Context, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T]) (Result, error)

// CG solves A·x = b by conjugate gradients. A and the preconditioner are
// symmetric and positive definite. It keeps 4 vectors, and an iteration takes
// one product.
func CG[T basalt.Float](ctx context.Context, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T]) (Result, error) {
	return job[T]{op: "solve.CG", method: krylov.CG[T]{}}.run(ctx, x, a, b, opts)
}

// BiCGSTAB solves A·x = b for any square A, by stabilised biconjugate gradients.
// It keeps up to 8 vectors, and an iteration takes two products. After a breakdown
// it starts again with a fixed pseudo-random shadow residual.
func BiCGSTAB[T basalt.Float](ctx context.Context, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T]) (Result, error) {
	return job[T]{op: "solve.BiCGSTAB", method: krylov.BiCGSTAB[T]{}}.run(ctx, x, a, b, opts)
}

// GMRES solves A·x = b for any square A, by restarted generalised minimal
// residuals. Its residual never grows. It keeps Restart + 3 vectors, or
// 2·Restart + 2 when flexible, and an iteration takes one product.
func GMRES[T basalt.Float](ctx context.Context, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T]) (Result, error) {
	o := opts.orDefault()
	return job[T]{op: "solve.GMRES", method: krylov.NewGMRES[T](o.Restart, o.MaxIter, o.Flexible)}.run(ctx, x, a, b, opts)
}

// MINRES solves A·x = b for a symmetric A, definite or not, by minimal residuals. The
// preconditioner is symmetric and positive definite. It keeps 8 vectors, and an iteration
// takes one product.
func MINRES[T basalt.Float](ctx context.Context, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T]) (Result, error) {
	return job[T]{op: "solve.MINRES", method: krylov.MINRES[T]{}}.run(ctx, x, a, b, opts)
}

// LSMR minimises ‖b − A·x‖₂² + Damp²·‖x‖₂² for an A of any shape and rank, which is a
// [basalt.TransApplier]. From x = 0 and without a preconditioner it finds the minimiser of
// least norm. A preconditioner is symmetric and positive definite, and approximates the inverse
// of AᵀA + Damp². It keeps 9 vectors, and an iteration takes a product with A and one with Aᵀ.
//
// With damping, the stopping rule is that of A stacked on Damp·I, and of b on zeros.
func LSMR[T basalt.Float](ctx context.Context, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T]) (Result, error) {
	return job[T]{op: "solve.LSMR", method: krylov.LSMR[T]{}, leastSquares: true}.run(ctx, x, a, b, opts)
}
