package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/krylov"
)

// Outcome is a solve's result over all attempts, and the last choice.
type Outcome struct {
	krylov.Result
	Name
	Setup time.Duration
	// Findings are about the matrix and what was given up, and Ground is what else speaks for the choice.
	Findings []string
	Ground   string
}

// Count adds the iterations of a further run.
func (o *Outcome) Count(r krylov.Result) {
	if o.Iterations += r.Iterations; len(r.History) > 1 {
		o.History = append(o.History, r.History[1:]...)
	}
}

// Why returns one line on the choice.
func (o *Outcome) Why() string {
	if o.Ground == "" {
		return strings.Join(o.Findings, "; ")
	}
	return strings.Join(o.Findings, "; ") + "; " + o.Ground
}

func (c *climb) explain() {
	if c.named || c.Method == "" {
		return
	}
	c.Findings = []string{"the matrix is " + c.request.Describe()}
	for _, g := range c.notes {
		if text := g.String() + " " + g.outcome; !slices.Contains(c.Findings, text) {
			c.Findings = append(c.Findings, text)
		}
	}
	switch {
	case c.Reason != krylov.Converged:
	case c.Iterations > 0 && c.defect.Pivot != nil:
		c.Ground = "it is singular, and x is one of many solutions"
	case len(c.notes) > 0:
	case c.bNorm == 0:
		c.Ground = "b is zero, and so is x"
	case c.Iterations == 0:
		c.Ground = "the initial guess solves it"
	case c.Method == QR && c.request.Graded:
		c.Ground = "its entries differ too much in size for iteration"
	case IsDirect(c.Method) && (c.Solves > 1 || c.done > 1):
		c.Ground = "factoring it is cheap for several solves"
	case IsDirect(c.Method):
		c.Ground = "factoring it is cheap"
	case c.Precond == AMG:
		c.Ground = "multigrid costs least at this size"
	default:
		c.Ground = "few iterations cost less than more set-up"
	}
}

// diagnosis says what is wrong with a system that has not been solved, and what to try.
func (c *climb) diagnosis() error {
	precision, leastSquares := "float64", "; x is a least-squares solution. Check b and the boundary conditions"
	if c.goal.Single {
		precision, leastSquares = "float32", "; x is a least-squares solution. The matrix may be regular in float64: try that, or check b"
	}
	var text string
	switch q := &c.request; {
	case c.contradiction != nil:
		text = "there is no solution, since b is not zero in an empty row. Check the assembly, or use lsmr for least squares"
	case c.Reason == krylov.Inconsistent && q.Floating:
		text = fmt.Sprintf("there is no solution in %s: every row sums to zero, to rounding, and %.3g of b is out of the range",
			precision, c.Residual) + leastSquares
	case c.Reason == krylov.Inconsistent && c.rank != nil:
		text = fmt.Sprintf("there is no solution in %s: the numerical rank is %d of %d, and %.3g of b is out of the range",
			precision, *c.rank, q.Cols, c.Residual) + leastSquares
	case c.Reason == krylov.Inconsistent:
		text = fmt.Sprintf("there is no solution: %.3g of b lies in the null space", c.Residual) + leastSquares
	case q.Rows != q.Cols || q.Damped || c.Method == LSMR:
		text = fmt.Sprintf("not converged at iteration %d (%s): the relative residual is %.3g, and is not proved least to a tolerance of %.3g",
			c.Iterations, c.Reason, c.Residual, c.goal.RelTol) + c.advice()
	default:
		text = fmt.Sprintf("not converged at iteration %d (%s): the relative residual is %.3g, not %.3g",
			c.Iterations, c.Reason, c.Residual, c.target()/c.bNorm) + c.advice()
	}
	if pivot := cmp.Or(c.contradiction, c.pivot); pivot != nil {
		return fmt.Errorf("%w; %w", pivot, fault.New(fault.ErrNotConverged, "%s", text))
	}
	return fault.New(fault.ErrNotConverged, "%s", text)
}

func (c *climb) advice() string {
	q := &c.request
	switch singular := q.Singular || c.singular || c.numericallySingular; {
	case !q.Unaided():
		return ""
	case c.atFloor && c.goal.Single:
		return ". Rounding allows no better for this matrix: use float64, or a larger tolerance"
	case c.atFloor:
		return ". Rounding allows no better for this matrix: use a larger tolerance"
	case c.Reason == krylov.IterationLimit:
		return ". Allow more iterations"
	case q.Rows != q.Cols && !c.tooLarge:
		return ". Use a larger tolerance"
	case singular && c.goal.Single:
		return ". The matrix is singular, or too ill conditioned for float32: use float64"
	case singular:
		return ". The matrix is singular to working precision, and b may be out of its range: check the model, or use lsmr for least squares"
	case q.Spread:
		return ". Unless the matrix is singular, it needs a larger tolerance, a better preconditioner, or a factorization on one machine"
	case c.tooLarge:
		return ". A factorization needs more memory, and iteration a better preconditioner"
	}
	return ". Try a better preconditioner, or a factorization"
}
