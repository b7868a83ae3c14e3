package main

import (
	"fmt"
	"math"
	"strconv"

	"github.com/basalt-go/basalt/eigen"
	"github.com/basalt-go/basalt/solve"
)

type eigsReport struct {
	Matrix       string       `json:"matrix"`
	Mass         string       `json:"mass,omitempty"`
	Rows         int          `json:"rows"`
	NNZ          int          `json:"nnz"`
	Which        string       `json:"which"`
	Sigma        *float64     `json:"sigma,omitempty"`
	Device       string       `json:"device"`
	Hardware     string       `json:"hardware"`
	Precision    string       `json:"precision"`
	Method       string       `json:"method"`
	Tolerance    float64      `json:"tol"`
	Converged    bool         `json:"converged"`
	Reason       solve.Reason `json:"reason"`
	Iterations   int          `json:"iterations"`
	Values       []float64    `json:"values"`
	Residuals    []float64    `json:"residuals"`
	ReadSeconds  float64      `json:"read_seconds"`
	SolveSeconds float64      `json:"solve_seconds"`
	Output       string       `json:"output,omitempty"`
}

// take leaves the values nil only if the search has failed.
func (r *eigsReport) take(result eigen.Result) {
	r.Method, r.Converged, r.Reason, r.Iterations = result.Choice.Why, result.Converged, result.Reason, result.Iterations
	if result.Reason != solve.Failed {
		r.Values, r.Residuals = append([]float64{}, result.Values...), append([]float64{}, result.Residuals...)
	}
}

func (r eigsReport) text() (t table) {
	t.add("matrix", "%s: %s, %s", r.Matrix, shape(r.Rows, r.Rows), counted(r.NNZ, "entry", "entries"))
	if r.Mass != "" {
		t.add("mass", "%s", r.Mass)
	}
	t.add("device", "%s", r.Hardware)
	t.add("method", "%s, %s", r.Method, r.Precision)
	if iterations := counted(r.Iterations, "iteration", "iterations"); r.Converged {
		t.add("result", "converged in %s", iterations)
	} else {
		t.add("result", "NOT converged after %s: %s", iterations, r.Reason)
	}
	t.add("time", "read %s, solve %s", duration(r.ReadSeconds), duration(r.SolveSeconds))
	if r.Output != "" {
		t.add("output", "%s", r.Output)
	}
	digits := map[string]int{"f64": 12, "f32": 6}[r.Precision]
	t.add(r.Which, "%-20s residual", "eigenvalue")
	for j, value := range r.Values {
		remark := ""
		if math.Abs(value) <= r.Residuals[j] && r.Converged {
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
	if q.output != "" && r.Output == "" {
		text += ". The eigenvectors were not written; --write-unconverged writes them regardless"
	}
	return text
}
