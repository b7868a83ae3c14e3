package solve

import (
	"time"

	"github.com/basalt-go/basalt/internal/krylov"
)

// Result describes a solve and the x that it left.
type Result struct {
	Converged  bool
	Reason     Reason
	Iterations int
	// Residual is the true relative residual ‖b − A·x‖₂ / ‖b‖₂, and ResidualNorm its
	// numerator. They are NaN where a failure kept them from being computed.
	Residual, ResidualNorm float64
	// History, if asked for, holds the initial relative residual and then the
	// method's estimate of it after each iteration.
	History []float64
	// Choice is filled in by [Auto], [ByName] and a [System].
	Choice Choice
}

// Choice is how [Auto] found x, or tried to.
type Choice struct {
	// Method and Precond are among [MethodNames] and [PrecondNames], such as "cg" and "amg",
	// or "cholesky" and "none". A preconditioner from the options is "given".
	Method, Precond string
	// Why is one line on the matrix, and on any choices that were given up. It is empty
	// where there was nothing to choose.
	Why string
	// Setup is the time that this call has spent on analysis, preconditioners and factorizations.
	Setup time.Duration
}

func resultOf(r krylov.Result) Result {
	return Result{
		Converged: r.Reason == krylov.Converged, Reason: Reason(r.Reason), Iterations: r.Iterations,
		Residual: r.Residual, ResidualNorm: r.ResidualNorm, History: r.History,
	}
}

// failure is the Result of a solve that has not started.
func failure() Result { return resultOf(krylov.Failure()) }

// Reason says why a solve ended.
type Reason string

// String returns the reason in words.
func (r Reason) String() string { return string(r) }

// The reasons.
const (
	// Converged: the true residual meets the tolerance.
	Converged Reason = "converged"
	// IterationLimit: MaxIter iterations were not enough.
	IterationLimit Reason = "iteration limit"
	// Stagnation: the true residual has stopped falling. The tolerance is below what
	// the precision allows, the system has no solution, or GMRES restarts too soon.
	Stagnation Reason = "stagnation"
	// Breakdown: the method had to divide by zero. It does not suit the matrix.
	Breakdown Reason = "breakdown"
	// Divergence: the residual grew until no digit of it could be trusted.
	Divergence Reason = "divergence"
	// Inconsistent: A is singular and b is not in its range, so there is no solution.
	Inconsistent Reason = "inconsistent"
	// Singular: a factorization or a preconditioner met a pivot that it could not use.
	// The error wraps a [*basalt.PivotError].
	Singular Reason = "singular"
	// Indefinite: a factorization or a preconditioner that needs a positive definite matrix
	// found that it is not. The error wraps [basalt.ErrIndefinite].
	Indefinite Reason = "indefinite"
	// Stopped: the context ended, or the callback returned an error.
	Stopped Reason = "stopped"
	// Failed: an argument was refused, or an operator or the device returned an error.
	Failed Reason = "failed"
)
