package main

import (
	"fmt"
	"strconv"

	"github.com/basalt-go/basalt/eigen"
	"github.com/basalt-go/basalt/solve"
)

type eigsReport struct {
	Matrix     string       `json:"matrix"`
	Mass       string       `json:"mass,omitempty"`
	Rows       int          `json:"rows"`
	Cols       int          `json:"cols"`
	NNZ        int          `json:"nnz"`
	Which      string       `json:"which"`
	Sigma      *float64     `json:"sigma,omitempty"`
	Device     string       `json:"device"`
	Hardware   string       `json:"hardware"`
	Precision  string       `json:"precision"`
	Method     string       `json:"method"`
	Precond    string       `json:"precond"`
	Why        string       `json:"why"`
	Tolerance  float64      `json:"tol"`
	Converged  bool         `json:"converged"`
	Reason     solve.Reason `json:"reason"`
	Iterations int          `json:"iterations"`
	Values     []number     `json:"values"`
	Residuals  []number     `json:"residuals"`
	timings
	Output string `json:"output,omitempty"`
}

// take leaves the values nil only if the search has failed.
func (r *eigsReport) take(result eigen.Result) {
	r.Method, r.Precond, r.Why = result.Choice.Method, result.Choice.Precond, result.Choice.Why
	r.Converged, r.Reason, r.Iterations = result.Converged, result.Reason, result.Iterations
	r.moveToSetup(result.Choice.Setup)
	if result.Reason != solve.Failed {
		r.Values, r.Residuals = numbers(result.Values), numbers(result.Residuals)
	}
}

func (r eigsReport) text() (t table) {
	t.add("matrix", "%s: %s, %s", r.Matrix, shape(r.Rows, r.Rows), counted(r.NNZ, "entry", "entries"))
	if r.Mass != "" {
		t.add("mass", "%s", r.Mass)
	}
	t.add("device", "%s", r.Hardware)
	t.addChoice(r.Method, r.Precond, r.Precision, r.Why)
	t.add("result", "%s", verdict(r.Converged, r.Reason, r.Iterations))
	t.add("time", "%s", r.times())
	if r.Output != "" {
		t.add("output", "%s", r.Output)
	}
	digits := map[string]int{"f64": 12, "f32": 6}[r.Precision]
	t.add(r.Which, "%-20s residual", "eigenvalue")
	for j, value := range r.Values {
		remark := ""
		if max(value, -value) <= r.Residuals[j] && r.Converged {
			remark = "  (zero, to the precision)"
		}
		t.add(strconv.Itoa(j+1), "%-20.*g %.1e%s", digits, value, r.Residuals[j], remark)
	}
	return t
}

// diagnosis says why the pairs have not converged, what to try, and what became of the vectors.
func (r eigsReport) diagnosis(q *eigsRequest) string {
	tries := []string{"a larger --tol"}
	if r.Reason == solve.IterationLimit {
		tries = append(tries, "a larger --max-iter")
	}
	if r.Precision != "f64" {
		tries = append(tries, "--precision f64")
	}
	if r.Sigma == nil {
		tries = append(tries, "a --sigma near the wanted eigenvalues")
	}
	text := fmt.Sprintf("not converged (%s); try %s", r.Reason, listed(tries, "or"))
	if r.Reason == solve.Stopped {
		text = "interrupted"
	}
	if q.output.path != "" && r.Output == "" {
		text += ". The eigenvectors were not written; --write-unconverged writes them regardless"
	}
	return text
}
