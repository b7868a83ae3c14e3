package solve

import (
	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/krylov"
)

// DefaultRelTol returns the RelTol of options that set none: 1e-8 in float64, 1e-5 in float32.
func DefaultRelTol[T basalt.Float]() float64 {
	if elem.Size[T]() == 4 {
		return 1e-5
	}
	return 1e-8
}

// Options adjusts a solve. A zero field, or a nil *Options, selects the default.
type Options[T basalt.Float] struct {
	// RelTol is the residual to reach, as a fraction of ‖b‖₂. The default is [DefaultRelTol].
	RelTol float64
	// AbsTol is a norm of the residual that is small enough whatever b is. Meeting
	// either tolerance ends the solve, so to go by AbsTol alone set a tiny RelTol.
	AbsTol float64
	// MaxIter limits the iterations, over all restarts. The default is ten for
	// each unknown, and at least 1000.
	MaxIter int
	// Precond applies an approximate inverse of A. It has no part in the stopping rule.
	Precond basalt.Operator[T]

	// Restart is the number of iterations after which GMRES starts again. The default is 30.
	Restart int
	// Flexible lets GMRES use a preconditioner that differs from call to call,
	// such as an inner solve.
	Flexible bool

	// Omega is the relaxation factor of Jacobi, SOR and Richardson. The default is 1.
	Omega float64
	// Damp is the weight of ‖x‖₂ in LSMR and Auto. The other solvers refuse it.
	Damp float64
	// NullSpace has independent columns that span the null space of a singular A, such as
	// one of ones for a Neumann problem. x is kept orthogonal to them. Where b has a part along
	// them, CG and MINRES solve for the rest, and end as [Inconsistent].
	NullSpace *basalt.Dense[T]
	// History asks for [Result.History].
	History bool
	// Callback is told of every iteration, in order, on the solving goroutine. If
	// it returns an error the solve ends as [Stopped], and wraps that error. On a
	// GPU the calls come in batches, so a few more iterations may have been done.
	// x is not up to date during a call.
	Callback func(Progress) error
	// Workspace keeps the solver's memory for the next solve.
	Workspace *Workspace[T]
}

// orDefault returns a copy.
func (o *Options[T]) orDefault() Options[T] {
	if o == nil {
		return Options[T]{}
	}
	return *o
}

func (o *Options[T]) check(c *driver.Call) {
	krylov.CheckLimits(c, o.RelTol, o.AbsTol, o.MaxIter, o.Restart)
	if !(o.Omega >= 0 && o.Damp >= 0 && o.Omega+o.Damp <= elem.Largest[T]()) {
		c.Refuse(basalt.ErrInvalid, "Omega is %g and Damp is %g; both must be finite and not negative", o.Omega, o.Damp)
	}
}

// listener returns the Callback in the form of a krylov.Problem's.
func (o *Options[T]) listener() func(iteration int, residual float64) error {
	callback := o.Callback
	if callback == nil {
		return nil
	}
	return func(iteration int, residual float64) error { return callback(Progress{iteration, residual}) }
}

// Progress describes an iteration to [Options.Callback].
type Progress struct {
	Iteration int     // counting from 1
	Residual  float64 // the method's own estimate of ‖b − A·x‖₂ / ‖b‖₂
}

// Workspace holds a solver's vectors between solves, so that a series of them
// allocates device memory once. The zero value is ready to use. It adapts to any
// method, size and device, and serves one solve at a time.
type Workspace[T basalt.Float] krylov.Workspace[T]

// Free releases the memory, unless a solve is using it. The workspace stays usable.
func (w *Workspace[T]) Free() {
	if inner := (*krylov.Workspace[T])(w); w != nil && inner.Claim() {
		inner.Free()
		inner.Release()
	}
}
