package main

import (
	"fmt"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/solve"
)

// defaultRHS is how reports name b when no file gave it.
const defaultRHS = "A·1"

type solveReport struct {
	Matrix       string       `json:"matrix"`
	RHS          string       `json:"rhs"`
	Rows         int          `json:"rows"`
	Cols         int          `json:"cols"`
	NNZ          int          `json:"nnz"`
	Device       string       `json:"device"`
	Hardware     string       `json:"hardware"`
	Ranks        int          `json:"ranks,omitempty"`
	Precision    string       `json:"precision"`
	Method       string       `json:"method"`
	Precond      string       `json:"precond"`
	Why          string       `json:"why"`
	Tolerance    float64      `json:"tol"`
	Converged    bool         `json:"converged"`
	Reason       solve.Reason `json:"reason"`
	Iterations   int          `json:"iterations"`
	Residual     number       `json:"residual"`
	ReadSeconds  float64      `json:"read_seconds"`
	SetupSeconds float64      `json:"setup_seconds"`
	SolveSeconds float64      `json:"solve_seconds"`
	Output       string       `json:"output,omitempty"`

	summary basalt.Summary
}

func (r solveReport) text() (t table) {
	t.add("matrix", "%s: %s", r.Matrix, r.size())
	if r.RHS == defaultRHS {
		t.add("rhs", "b = %s, since no RHS was given", defaultRHS)
	} else {
		t.add("rhs", "%s", r.RHS)
	}
	if r.Ranks > 0 {
		t.add("device", "%s; rank 0 has %s", counted(r.Ranks, "rank", "ranks"), r.Hardware)
	} else {
		t.add("device", "%s", r.Hardware)
	}
	t.add("method", "%s, preconditioner %s, %s", r.Method, r.Precond, r.Precision)
	if r.Why != "" {
		t.add("why", "%s", r.Why)
	}
	if iterations := counted(r.Iterations, "iteration", "iterations"); r.Converged {
		t.add("result", "converged in %s", iterations)
	} else {
		t.add("result", "NOT converged after %s: %s", iterations, r.Reason)
	}
	if r.Converged && float64(r.Residual) > r.Tolerance {
		t.add("residual", "%.2e, of a least-squares solution (tolerance %g)", r.Residual, r.Tolerance)
	} else {
		t.add("residual", "%.2e (tolerance %g)", r.Residual, r.Tolerance)
	}
	t.add("time", "read %s, set-up %s, solve %s", duration(r.ReadSeconds), duration(r.SetupSeconds), duration(r.SolveSeconds))
	if r.Output != "" {
		t.add("output", "%s", r.Output)
	}
	return t
}

func (r solveReport) size() string {
	return shape(r.Rows, r.Cols) + ", " + counted(r.NNZ, "entry", "entries") + ", " + symmetryOf(r.summary)
}

// diagnosis says why the system is unsolved, what to try, and what became of x.
func (r solveReport) diagnosis(q *solveRequest, cause error) string {
	text := explain(cause)
	if tries := r.remedies(q); r.Reason == solve.Stopped {
		text = "interrupted"
	} else if len(tries) > 0 {
		text += "; try " + listed(tries, "or")
	}
	if s := r.summary; q.method != auto && s.Rows == s.Cols && s.EmptyRows+s.EmptyCols > 0 {
		text += fmt.Sprintf(". The matrix is singular, with %s and %s, so there may be no solution",
			counted(s.EmptyRows, "empty row", "empty rows"), counted(s.EmptyCols, "empty column", "empty columns"))
	}
	switch {
	case q.output == "" || r.Output != "":
		return text
	case r.Reason == solve.Singular, r.Reason == solve.Indefinite:
		return text + ". x was not written"
	}
	return text + ". x was not written; --write-unconverged writes it regardless"
}

// remedies returns flags that may help.
func (r solveReport) remedies(q *solveRequest) (tries []string) {
	if q.method == auto && q.precond == auto && q.damp == 0 {
		return nil // solve.Auto has given its own advice
	}
	// Below this a residual that stops falling has probably met the limit of the precision.
	roundingLevel := map[string]number{"f64": 1e-6, "f32": 1e-2}[r.Precision]
	rounding := r.Reason == solve.Stagnation && r.Residual < roundingLevel
	if r.Reason == solve.IterationLimit {
		tries = append(tries, "a larger --max-iter")
	}
	if rounding {
		tries = append(tries, fmt.Sprintf("--tol %.0e", 2*r.Residual))
	}
	if r.Precision != "f64" && r.Reason != solve.Inconsistent {
		tries = append(tries, "--precision f64")
	}
	if q.method != auto || q.precond != auto {
		tries = append(tries, "leaving out --method and --precond")
	}
	return tries
}
