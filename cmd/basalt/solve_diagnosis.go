package main

import (
	"fmt"

	"github.com/basalt-go/basalt/solve"
)

// lacksIterate reports whether the solve has ended in its set-up.
func lacksIterate(reason solve.Reason) bool {
	return reason == solve.Singular || reason == solve.Indefinite
}

// diagnosis says why the system is unsolved, what to try, and what became of x.
func (r solveReport) diagnosis(q *solveRequest, cause error) string {
	text := explain(cause)
	if len(r.Solves) > 1 && !lacksIterate(r.Reason) {
		text = fmt.Sprintf("%s of %s right-hand sides failed. Column %d: %s", grouped(r.failures()), grouped(len(r.Solves)), r.worst+1, text)
	}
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
	case q.output.path == "" || r.Output != "":
		return text
	case lacksIterate(r.Reason):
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
