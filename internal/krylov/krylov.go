// Package krylov is the text of the iterative solvers, for every back end and
// for any number of processes.
//
// A method only solves for a correction: given a residual r of norm about 1, it
// finds d with A·d ≈ r. The outer loop of Solve does the rest. It scales the
// residual, confirms the tolerance on the true one, restarts the method while
// that helps, and lets no iterate into x that is not finite.
package krylov

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

// Operator is a matrix or a preconditioner. It has a layout with its
// rows, or a diagonal, or a routine, or is foreign; the identity has nothing.
type Operator[T elem.Float] struct {
	Layout   driver.Layout
	Rows     driver.Rows[T]
	Diagonal *driver.Span[T]
	Routine  driver.Bound[T]
	// Foreign is code from outside, which may wait for the device.
	Foreign func(dst, x *driver.Vector[T]) error
	// Border completes a layout that has only this process's columns.
	Border Border[T]
}

// Border is a process's entries in the columns of others. Its methods take their part in an
// exchange even when the call has failed, since other processes wait for that.
type Border[T elem.Float] interface {
	// Start begins to exchange elements of x.
	Start(c *driver.Call, x driver.Span[T])
	// Finish waits for them, and adds alpha times the border's product to y. It returns the
	// dot product of what it has added with w, which may be empty.
	Finish(c *driver.Call, y driver.Span[T], alpha T, w driver.Span[T]) float64
	// Residual is driver.Sparse.Residual for whole rows. It uses up spare, which is like r.
	Residual(c *driver.Call, r, b, x, spare driver.Span[T])
}

func (o *Operator[T]) isIdentity() bool {
	return o.Layout == nil && o.Diagonal == nil && o.Routine.Run == nil && o.Foreign == nil
}

// Reducer joins the processes that share a solve, each holding some of the rows.
type Reducer interface {
	// Sum replaces each value by its sum over the processes. All get the same bits.
	Sum(values []float64) error
}

// Problem is A·x = b, or this process's rows of it, with checked arguments.
type Problem[T elem.Float] struct {
	X, B    driver.Span[T]
	A, M    Operator[T]
	Reducer Reducer // nil on one process

	// LeastSquares asks for the least ‖b − A·x‖² + Damp²·‖x‖², and needs Trans, which is Aᵀ.
	LeastSquares bool
	Trans        Operator[T]
	Damp         float64
	// NullSpace has columns that A takes to zero. x is kept orthogonal to them.
	NullSpace driver.Block[T]

	RelTol, AbsTol float64
	MaxIter        int // 0 for the default
	History        bool
	Callback       func(iteration int, residual float64) error
	// Watch may stop the solve too. Callback still hears of the iterations that a device has done by then.
	Watch func(residual float64) error
}

// CheckLimits refuses tolerances and counts of iterations that make no sense.
func CheckLimits(c *driver.Call, relTol, absTol float64, maxIter, restart int) {
	if !(relTol >= 0 && absTol >= 0 && relTol+absTol <= math.MaxFloat64) {
		c.Refuse(fault.ErrInvalid, "RelTol is %g and AbsTol is %g; both must be finite and not negative", relTol, absTol)
	}
	if maxIter < 0 || restart < 0 {
		c.Refuse(fault.ErrInvalid, "MaxIter is %d and Restart is %d; neither may be negative", maxIter, restart)
	}
}

// Method is an iterative method.
type Method[T elem.Float] interface {
	// Needs returns how many vectors and registers the method uses besides the engine's own.
	Needs(unknowns int, preconditioned bool) (vectors, registers int)
	// Correct improves e.d, which starts at zero, toward A·d = e.r. It may overwrite e.r.
	Correct(e *engine[T])
	Traits() Traits
}

// Traits is what the outer loop knows of a method.
type Traits struct {
	// Varies: it takes another course after a setback.
	Varies bool
	// Symmetric: A is, so a residual's part in the null space cannot be reduced.
	Symmetric bool
	// Direct: a correction is one iteration, which has no estimate of its residual.
	Direct bool
}

// Reason says why a solve ended. Package solve documents the values.
type Reason string

// The reasons.
const (
	Converged      Reason = "converged"
	IterationLimit Reason = "iteration limit"
	Stagnation     Reason = "stagnation"
	Breakdown      Reason = "breakdown"
	Divergence     Reason = "divergence"
	Inconsistent   Reason = "inconsistent"
	Singular       Reason = "singular"
	Indefinite     Reason = "indefinite"
	Stopped        Reason = "stopped"
	Failed         Reason = "failed"
)

// Result describes the x that a solve left.
type Result struct {
	Reason                 Reason
	Iterations             int
	Residual, ResidualNorm float64
	History                []float64
	// Cause is the call's error, unless that only tells of another process's.
	Cause error
}

// Failure returns the Result of a solve that has not started.
func Failure() Result { return Result{Reason: Failed, Residual: math.NaN(), ResidualNorm: math.NaN()} }

// Solve runs m on p within the call c, which holds p's memory and receives any error.
func Solve[T elem.Float](ctx context.Context, c *driver.Call, w *Workspace[T], m Method[T], p Problem[T]) Result {
	e := &w.engine
	defer func() { *e = engine[T]{} }()
	c.Span().Add(driver.Work{Sizes: [3]int{p.B.Len, p.X.Len, p.A.Rows.Values.Len}})
	e.start(ctx, c, w, m, p)
	result := Result{Reason: Failed, ResidualNorm: math.NaN()}
	var last measure
	if !e.failed {
		result.Reason, last = e.refine(m)
		result.ResidualNorm = last.residual
	}
	if result.Reason != Converged && result.Reason != Stopped && !e.nullSpaceHolds() {
		result.Reason = Failed
	}
	result.Iterations, result.History = e.iterations, e.history
	if result.ResidualNorm != 0 {
		result.Residual = result.ResidualNorm / e.bNorm
	}
	switch result.Reason {
	case Converged, Failed:
	case Stopped:
		c.Note(fmt.Errorf("%w: stopped after %d iterations: %w", fault.ErrNotConverged, e.iterations, e.stop))
	case Inconsistent:
		c.Refuse(fault.ErrNotConverged, "the system has no solution: %.3g of b lies in the null space, and x solves for the rest", result.Residual)
	default:
		if e.LeastSquares {
			c.Refuse(fault.ErrNotConverged, "not converged after %d iterations (%s): ‖Aᵀr‖ is %.3g of ‖A‖·‖r‖, not %.3g",
				e.iterations, result.Reason, last.slope, e.RelTol)
		}
		c.Refuse(fault.ErrNotConverged, "not converged after %d iterations (%s): the relative residual is %.3g, not %.3g",
			e.iterations, result.Reason, result.Residual, e.target/e.bNorm)
	}
	if err := c.Err(); !errors.Is(err, errPeerFailed) && !errors.Is(err, errPeerStopped) {
		result.Cause = err
	}
	return result
}
