package solve

import (
	"context"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/plan"
)

// Auto solves A·x = b, or least squares where A is not square, by a method that it chooses.
//
// For a sparse matrix it weighs iteration, with the preconditioners that suit the matrix, against
// a factorization. It watches the residual, and gives up a choice for a sturdier one when that
// looks cheaper. A Dense is factored. Any other operator, or a Precond in the options, leaves it
// the Krylov methods. The choice depends on the system and the kind of device alone.
// [Result.Choice] tells it, and MaxIter counts the iterations of all attempts.
//
// If A is singular and there is no solution, the reason is [Inconsistent]. The error says what
// was found and what to try, and wraps a [*basalt.PivotError] where a row or column shows it.
// A sparse matrix on a GPU is downloaded. A [System] keeps the set-up for further solves.
func Auto[T basalt.Float](ctx context.Context, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T]) (Result, error) {
	return solveOnce(ctx, "solve.Auto", plan.Name{Method: plan.Auto, Precond: plan.Auto}, x, a, b, opts)
}

// ByName returns the solver with one of [MethodNames] and one of [PrecondNames]. It builds the
// preconditioner or the factorization, with default options, in every call; a [System] keeps them.
// Either name may be "auto", which chooses as [Auto] does. With "minres" and "lsmr", "jacobi"
// stands for [precond.AbsJacobi] and [precond.NormalJacobi].
func ByName[T basalt.Float](method, preconditioner string) (Solver[T], error) {
	const op = "solve.ByName"
	asked := plan.Name{Method: method, Precond: preconditioner}
	if err := asked.Check(MethodNames(), PrecondNames()); err != nil {
		return nil, fault.In(op, err)
	}
	return func(ctx context.Context, x *basalt.Vector[T], a basalt.Operator[T], b *basalt.Vector[T], opts *Options[T]) (Result, error) {
		return solveOnce(ctx, op, asked, x, a, b, opts)
	}, nil
}

// MethodNames returns "auto", the iterative methods and the factorizations.
func MethodNames() []string {
	return []string{plan.Auto, plan.BiCGSTAB, plan.CG, plan.GMRES, plan.Jacobi, plan.LSMR, plan.MINRES, plan.SOR, plan.Cholesky, plan.LDL, plan.LU, plan.QR}
}

// PrecondNames returns "auto", "none" and the preconditioners.
func PrecondNames() []string {
	return []string{plan.Auto, plan.None, plan.Jacobi, plan.SSOR, plan.ILU0, plan.ILUT, plan.IC0, plan.Chebyshev, plan.AMG}
}
