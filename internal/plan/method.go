package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/krylov"
)

// The names of methods and preconditioners.
const (
	Auto  = "auto"
	None  = "none"
	Given = "given"

	CG       = "cg"
	BiCGSTAB = "bicgstab"
	GMRES    = "gmres"
	MINRES   = "minres"
	LSMR     = "lsmr"
	SOR      = "sor"
	Cholesky = "cholesky"
	LDL      = "ldl"
	LU       = "lu"
	QR       = "qr"

	Jacobi    = "jacobi"
	SSOR      = "ssor"
	ILU0      = "ilu0"
	ILUT      = "ilut"
	IC0       = "ic0"
	Chebyshev = "chebyshev"
	AMG       = "amg"
)

// IsDirect reports whether a method is a factorization.
func IsDirect(method string) bool {
	return slices.Contains([]string{Cholesky, LDL, LU, QR}, method)
}

// TakesPrecond reports whether a method can be given a preconditioner.
func TakesPrecond(method string) bool { return !IsDirect(method) && method != Jacobi && method != SOR }

// Name is a method with a preconditioner.
type Name struct{ Method, Precond string }

func (n Name) String() string {
	if n.Precond == None {
		return n.Method
	}
	return n.Method + " with " + n.Precond
}

// Check refuses names that are not listed, or do not go together.
func (n Name) Check(methods, preconds []string) error {
	switch named := n.Precond != Auto && n.Precond != None; {
	case !slices.Contains(methods, n.Method):
		return fault.New(fault.ErrInvalid, "the method is %q, not one of %s", n.Method, strings.Join(methods, ", "))
	case !slices.Contains(preconds, n.Precond):
		return fault.New(fault.ErrInvalid, "the preconditioner is %q, not one of %s", n.Precond, strings.Join(preconds, ", "))
	case named && !TakesPrecond(n.Method):
		return fault.New(fault.ErrInvalid, "the method %s takes no preconditioner", n.Method)
	case named && n.Method == LSMR && n.Precond != Jacobi:
		return fault.New(fault.ErrInvalid, "the method lsmr takes no preconditioner but jacobi")
	}
	return nil
}

// CheckGiven refuses names that leave no room for a user's own preconditioner.
func (n Name) CheckGiven() error {
	if n.Precond != Auto || !TakesPrecond(n.Method) {
		return fault.New(fault.ErrInvalid, "the options have a Precond, but the method is %s and the preconditioner %s", n.Method, n.Precond)
	}
	return nil
}

// Run is one call of an iterative method, or for a factorization of refinement, from the present x.
type Run struct {
	Method string
	// Measuring asks for the true residual alone.
	Measuring        bool
	MaxIter, Restart int
	Flexible         bool
	Omega            float64
	// Constants says that they are the null space.
	Constants bool
	// Callback and Watch are those of a krylov.Problem.
	Callback func(iteration int, residual float64) error
	Watch    func(residual float64) error
}

// Iteration returns the method of a run, and the name of the public function that has it.
func Iteration[T elem.Float](r *Run) (method krylov.Method[T], function string) {
	switch r.Method {
	case CG:
		return krylov.CG[T]{}, "CG"
	case BiCGSTAB:
		return krylov.BiCGSTAB[T]{}, "BiCGSTAB"
	case GMRES:
		return krylov.NewGMRES[T](r.Restart, r.MaxIter, r.Flexible), "GMRES"
	case MINRES:
		return krylov.MINRES[T]{}, "MINRES"
	case LSMR:
		return krylov.LSMR[T]{}, "LSMR"
	case Jacobi:
		return krylov.Richardson[T]{Omega: cmp.Or(r.Omega, 1)}, "Jacobi"
	case SOR:
		return krylov.Richardson[T]{Omega: 1}, "SOR"
	}
	return krylov.Refinement[T]{}, "Refine"
}
