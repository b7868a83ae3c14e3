package lobpcg

import (
	"context"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
)

// Problem is A·x = λ·B·x, with arguments that have been checked and that the call holds.
type Problem[T elem.Float] struct {
	A, B basalt.Operator[T] // B is nil for the identity
	// Start and Constraints may have no columns.
	Start, Constraints driver.Block[T]
	N, Wanted, Guard   int
	// Interior makes room for an Aim that is, and says that every preconditioner is the inverse of an A − σ·B.
	Interior       bool
	RelTol, AbsTol float64
	Done           int // the iterations of earlier solvers, from which this one counts on
	// Callback may be nil. Its error stops the solver.
	Callback func(converged int, residual float64) error
}

// Outcome says why Iterate returned.
type Outcome int

// The outcomes. After Stopped, Solver.Cause says why; after Failed, the call has the error.
const (
	Unfinished Outcome = iota
	Converged
	Stagnated
	Stopped
	Failed
)

// Solver holds the iterates. Between calls of Iterate it may be given another preconditioner.
type Solver[T elem.Float] interface {
	// Use sets the aim and the preconditioner, which may be nil.
	Use(aim Aim, m basalt.Operator[T])
	// Purify restarts from a step of inverse iteration. The preconditioner must be the inverse of A − σ·B.
	Purify()
	// Restart forgets the iterates. The next ones start from the given block, which may have no columns.
	Restart(start driver.Block[T])
	// Iterate takes up to so many steps.
	Iterate(ctx context.Context, steps int) Outcome
	Iterations() int
	Cause() error

	// Values returns the Ritz values of all iterates, the best first, with their last residuals,
	// and how many have converged.
	Values() (values, residuals []float64, converged int)
	// Scale returns the size of a typical eigenvalue.
	Scale() float64
	// Rounding returns the residual that rounding errors in the entries of iterate j explain.
	// It follows the rows where x is large, so huge rows elsewhere do not excuse a poor x.
	Rounding(j int) float64
	// DigitsToGo returns how many digits the worst residual has yet to lose.
	DigitsToGo() float64

	// Finish copies the wanted vectors to dst, and returns their values, ascending, and true residuals.
	Finish(dst driver.Block[T], outcome Outcome) (values, residuals []float64)
	Free()
}

// New returns a solver, which has to be freed even if the call has failed.
func New[T elem.Float](c *driver.Call, p Problem[T]) Solver[T] {
	return elem.Pick[func(*driver.Call, Problem[T]) Solver[T]](constructors())(c, p)
}

//go:noinline
func constructors() (single, double any) { return newSolver[float32], newSolver[float64] }
