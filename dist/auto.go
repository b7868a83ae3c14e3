package dist

import (
	"context"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/fault"
	choice "github.com/basalt-go/basalt/internal/plan"
	"github.com/basalt-go/basalt/solve"
)

// Auto is [solve.Auto] over the ranks, among the iterative methods. It starts with the cheapest
// that suits the matrix, watches the residual, and moves on to a stronger preconditioner or a
// sturdier method when that looks cheaper or the attempt fails. The result's Choice tells how it
// went, and MaxIter counts the iterations of all attempts. A [System] keeps the set-up for further solves.
//
// The reason is [solve.Inconsistent] where an empty row, or a null vector of a symmetric matrix,
// shows that there is no solution. For any other such system it is that of the last attempt.
func Auto[T basalt.Float](ctx context.Context, x *Vector[T], a Operator[T], b *Vector[T], opts *solve.Options[T]) (solve.Result, error) {
	return solveOnce(ctx, "dist.Auto", choice.Name{Method: choice.Auto, Precond: choice.Auto}, x, a, b, opts)
}

// MethodNames returns "auto" and the methods that run over ranks.
func MethodNames() []string {
	return []string{choice.Auto, choice.BiCGSTAB, choice.CG, choice.GMRES, choice.MINRES}
}

// PrecondNames returns "auto", "none" and the preconditioners that run over ranks.
func PrecondNames() []string { return solve.PrecondNames() }

// ByName is [solve.ByName] over the ranks, for one of [MethodNames] and one of [PrecondNames].
// "ssor", "ic0", "ilu0" and "ilut" are a [Block] on each rank, with the coarse correction if there
// are several ranks and the matrix is like a diffusion problem.
func ByName[T basalt.Float](method, preconditioner string) (Solver[T], error) {
	const op = "dist.ByName"
	asked := choice.Name{Method: method, Precond: preconditioner}
	if err := asked.Check(MethodNames(), PrecondNames()); err != nil {
		return nil, fault.In(op, err)
	}
	return func(ctx context.Context, x *Vector[T], a Operator[T], b *Vector[T], opts *solve.Options[T]) (solve.Result, error) {
		return solveOnce(ctx, op, asked, x, a, b, opts)
	}, nil
}
