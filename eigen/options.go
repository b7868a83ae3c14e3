package eigen

import (
	"math"
	"strconv"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/solve"
)

// Which names an end of the spectrum, in algebraic order: −5 is smaller than 1.
type Which int

// The ends.
const (
	Smallest Which = iota
	Largest
)

// String returns "smallest" or "largest".
func (w Which) String() string {
	switch w {
	case Smallest:
		return "smallest"
	case Largest:
		return "largest"
	}
	return "Which(" + strconv.Itoa(int(w)) + ")"
}

const defaultMaxIter = 10000

// Options adjusts [LOBPCG], [ShiftInvert] and [Auto]. A zero field, or a nil *Options, selects the default.
type Options[T basalt.Float] struct {
	// Which is the end of the spectrum that is wanted. The default is [Smallest].
	Which Which
	// Mass is the B of A·x = λ·B·x, symmetric and positive definite. The default is the identity.
	Mass basalt.Operator[T]

	// RelTol is the residual to reach, as a fraction of |λ|. The default is [solve.DefaultRelTol].
	RelTol float64
	// AbsTol is a residual that is small enough whatever λ is.
	AbsTol float64
	// MaxIter limits the iterations, over all methods that are tried. The default is 10000.
	MaxIter int

	// Precond is positive definite, and applies an approximate inverse of A − σ·B for a σ below the
	// spectrum; for [Largest], of σ·B − A for one above it. It has no part in the stopping rule.
	Precond basalt.Operator[T]
	// Constraints has columns to which the eigenvectors are kept orthogonal in B, such as a null
	// space or the eigenvectors of an earlier call. They need not be independent.
	Constraints *basalt.Dense[T]
	// Start has any number of columns that approximate eigenvectors, and may be the destination.
	// What it lacks is made up with fixed pseudo-random vectors. A start that consists of other
	// eigenvectors than the wanted ones may be taken for the answer.
	Start *basalt.Dense[T]
	// Guard is the number of vectors that are iterated beside the wanted ones, to speed up the
	// last of those. The default is a quarter as many, and at least 2. A negative number means none.
	Guard int

	// Callback is told of every iteration, on the calling goroutine. If it returns an error the
	// call ends as [solve.Stopped], and wraps that error.
	Callback func(Progress) error
}

func (o *Options[T]) check(c *driver.Call) {
	if o.Which != Smallest && o.Which != Largest {
		c.Refuse(basalt.ErrInvalid, "Which is %d, neither Smallest nor Largest", o.Which)
	}
	if !(o.RelTol >= 0 && o.AbsTol >= 0 && o.RelTol+o.AbsTol <= math.MaxFloat64) {
		c.Refuse(basalt.ErrInvalid, "RelTol is %g and AbsTol is %g; both must be finite and not negative", o.RelTol, o.AbsTol)
	}
	if o.MaxIter < 0 {
		c.Refuse(basalt.ErrInvalid, "MaxIter is %d; it cannot be negative", o.MaxIter)
	}
}

func (o *Options[T]) guard(wanted int) int {
	if o.Guard == 0 {
		return max(2, wanted/4)
	}
	return max(0, o.Guard)
}

// Progress describes an iteration to [Options.Callback].
type Progress struct {
	Iteration int // counting from 1
	Converged int // pairs
	// Residual is the largest among the other pairs, as a fraction of |λ|.
	Residual float64
}

// Result describes the eigenpairs that a call has left.
type Result struct {
	// Values ascend. Value j belongs to column j of the destination.
	Values []float64
	// Residuals holds the true ‖A·x − λ·B·x‖₂ / ‖B·x‖₂ of each pair. Without a mass matrix or
	// constraints, an eigenvalue lies within that distance of the value.
	Residuals  []float64
	Converged  bool
	Reason     solve.Reason
	Iterations int
	// Choice is what ran last. Its Method is "dense", "lobpcg" or "shift-invert", and its Precond
	// "none", "given", "jacobi", "amg", "cholesky" or "ldl". Why lists in words all that ran.
	Choice solve.Choice
}
