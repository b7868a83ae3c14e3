package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/solve"
)

// defaultRHS is how reports name b when no file gave it.
const defaultRHS = "A·1"

// rhsSource is where the right-hand sides came from.
type rhsSource string

const (
	rhsGiven    rhsSource = "given"
	rhsEmbedded rhsSource = "embedded" // in the matrix's file
	rhsDefault  rhsSource = "default"
)

// mostListed is how many columns the summary and the page spell out, besides the worst.
const mostListed = 20

type solveReport struct {
	Matrix       string    `json:"matrix"`
	RHS          string    `json:"rhs"`
	RHSSource    rhsSource `json:"rhs_source"`
	Rows         int       `json:"rows"`
	Cols         int       `json:"cols"`
	NNZ          int       `json:"nnz"`
	Device       string    `json:"device"`
	Hardware     string    `json:"hardware"`
	Ranks        int       `json:"ranks,omitempty"`
	Precision    string    `json:"precision"`
	Tolerance    float64   `json:"tol"`
	Why          string    `json:"why"`
	solveFigures           // of the worst column
	timings
	Output string         `json:"output,omitempty"`
	Solves []columnReport `json:"solves"`

	summary basalt.Summary
	worst   int
}

// solveFigures is how one right-hand side has fared.
type solveFigures struct {
	Method     string       `json:"method"`
	Precond    string       `json:"precond"`
	Converged  bool         `json:"converged"`
	Reason     solve.Reason `json:"reason"`
	Iterations int          `json:"iterations"`
	Residual   number       `json:"residual"`
}

// worseThan puts a failure before a success, and then goes by the residual.
func (f solveFigures) worseThan(other solveFigures) bool {
	if f.Converged != other.Converged {
		return other.Converged
	}
	return f.Residual > other.Residual
}

type columnReport struct {
	Column int `json:"column"`
	solveFigures
}

func (c columnReport) label() string { return "column " + strconv.Itoa(c.Column) }

// text names the method only if it is not that of the whole report.
func (c columnReport) text(whole solveReport) string {
	text := verdict(c.Converged, c.Reason, c.Iterations)
	if !math.IsNaN(float64(c.Residual)) {
		text += fmt.Sprintf(", residual %.2e", c.Residual)
	}
	if c.Method != whole.Method || c.Precond != whole.Precond {
		text += fmt.Sprintf(", by %s with preconditioner %s", c.Method, c.Precond)
	}
	return text
}

func (r solveReport) shownSolves() []columnReport {
	shown := slices.Clip(r.Solves[:min(len(r.Solves), mostListed)])
	if r.worst >= mostListed {
		shown = append(shown, r.Solves[r.worst])
	}
	return shown
}

func (r solveReport) failures() (n int) {
	for _, s := range r.Solves {
		if !s.Converged {
			n++
		}
	}
	return n
}

func (r solveReport) text() (t table) {
	t.add("matrix", "%s: %s", r.Matrix, r.size())
	t.add("rhs", "%s", r.rhsText())
	if r.Ranks > 0 {
		t.add("device", "%s; rank 0 has %s", counted(r.Ranks, "rank", "ranks"), r.Hardware)
	} else {
		t.add("device", "%s", r.Hardware)
	}
	t.addChoice(r.Method, r.Precond, r.Precision, r.Why)
	result := verdict(r.Converged, r.Reason, r.Iterations)
	if all := len(r.Solves); all > 1 {
		shown := r.shownSolves()
		for _, s := range shown {
			t.add(s.label(), "%s", s.text(r))
		}
		if len(shown) < all {
			t.add("", "and %s more, which --json lists", grouped(all-len(shown)))
		}
		result = fmt.Sprintf("%s of %s converged; the worst, column %d: %s", grouped(all-r.failures()), grouped(all), r.worst+1, result)
	}
	t.add("result", "%s", result)
	if r.Converged && float64(r.Residual) > r.Tolerance {
		t.add("residual", "%.2e, of a least-squares solution (tolerance %g)", r.Residual, r.Tolerance)
	} else {
		t.add("residual", "%.2e (tolerance %g)", r.Residual, r.Tolerance)
	}
	t.add("time", "%s", r.times())
	if r.Output != "" {
		t.add("output", "%s", r.Output)
	}
	return t
}

func (r solveReport) rhsText() string {
	columns := counted(len(r.Solves), roleRHS, roleRHS+"s")
	switch {
	case r.RHSSource == rhsDefault:
		return "b = " + defaultRHS + ", since no RHS was given"
	case r.RHSSource == rhsEmbedded:
		return "the matrix file's own " + columns + ", since no RHS was given"
	case len(r.Solves) > 1:
		return r.RHS + ": " + columns
	}
	return r.RHS
}

func (r solveReport) size() string {
	return shape(r.Rows, r.Cols) + ", " + counted(r.NNZ, "entry", "entries") + ", " + symmetryOf(r.summary)
}
