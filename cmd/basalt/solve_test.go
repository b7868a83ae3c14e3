package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/basalt-go/basalt/matio"
	"github.com/basalt-go/basalt/solve"
)

func wantSolution(t *testing.T, text string, want ...float64) {
	t.Helper()
	x, err := matio.ReadVector[float64](strings.NewReader(text), nil)
	if err != nil || len(x) != len(want) {
		t.Fatalf("x is %v (%v), want %v", x, err, want)
	}
	for i := range x {
		if !(math.Abs(x[i]-want[i]) < 1e-4) {
			t.Fatalf("x is %v, want %v", x, want)
		}
	}
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestEveryMethodSolves(t *testing.T) {
	inSampleFolder(t)
	for precision, tolerance := range defaultTolerances {
		solves := func(method, precond string) {
			output := precision + method + precond
			execute(t, fmt.Sprintf("solve spd b --json --precision %s --method %s --precond %s -o %s", precision, method, precond, output)).
				want(statusDone, "").
				wantJSON(fields{"converged": true, "device": "cpu", "method": method, "precond": precond, "tol": tolerance})
			wantSolution(t, contents(t, output), 1, 2)
		}
		for _, method := range solve.MethodNames()[1:] {
			solves(method, "none")
		}
		for _, precond := range solve.PrecondNames()[1:] {
			solves("gmres", precond)
		}
	}
}

func TestAutomaticChoice(t *testing.T) {
	inSampleFolder(t)
	for line, want := range map[string][2]string{
		"poisson3d:5":                   {"cholesky", "none"},
		"poisson3d:24":                  {"cg", "jacobi"},
		"empty":                         {"ldl", "none"},
		"convection3d:5":                {"lu", "none"},
		"negative":                      {"ldl", "none"},
		"swap":                          {"lu", "none"},
		"tiny":                          {"lu", "none"},
		"tall":                          {"qr", "none"},
		"tall --damp 0.5":               {"lsmr", "jacobi"},
		"poisson3d:5 --precond ic0":     {"cg", "ic0"},
		"convection3d:5 --precond ssor": {"bicgstab", "ssor"},
		"poisson3d:5 --method minres":   {"minres", "jacobi"},
		"swap --method gmres":           {"gmres", "ilut"},
	} {
		execute(t, "solve --device auto --json "+line).want(statusDone, "").wantJSON(fields{"method": want[0], "precond": want[1]})
	}
	execute(t, "solve negative").wantText("the matrix is symmetric")
}

func TestLeastSquares(t *testing.T) {
	inSampleFolder(t)
	got := execute(t, "solve tall b -o -").want(statusDone, "of a least-squares solution")
	wantSolution(t, got.stdout, 4)
	wantSolution(t, execute(t, "solve tall b --damp 1 -o -").stdout, 20.0/6)
}

func TestVectorsInAndOut(t *testing.T) {
	inSampleFolder(t)
	wantSolution(t, execute(t, "solve spd -o -").want(statusDone, "b = A·1").stdout, 1, 1)
	wantSolution(t, executeWith(t.Context(), t, spd, "solve", "-", "b", "-o", "-").stdout, 1, 2)
	wantSolution(t, executeWith(t.Context(), t, rhs, "solve", "spd", "-", "-o", "-").stdout, 1, 2)
	wantSolution(t, execute(t, "solve spd --x0 exact -o -").stdout, 1, 1)
	execute(t, "solve spd b --x0 exact -o exact").want(statusDone, "").wantText("converged in 0 iterations")
}

func TestWarnings(t *testing.T) {
	inSampleFolder(t)
	execute(t, "solve convection3d:5 --method CG --max-iter 2").want(statusUnsolved, "warning: cg needs a symmetric matrix")
	execute(t, "solve laplacian").want(statusDone, "warning: every row sums to zero")
}

func TestUnsolvedSystems(t *testing.T) {
	inSampleFolder(t)
	for _, c := range []struct{ line, reason, complaint string }{
		{"poisson2d:10 --method cg --max-iter 2", "iteration limit", "a larger --max-iter"},
		{"diffusion3d:6 --precision f32 --tol 1e-12", "stagnation", "use float64"},
		{"diffusion3d:6 --method cg --precision f32 --tol 1e-12", "stagnation", "--precision f64"},
		{"swap --precond jacobi --write-unconverged", "singular", "in row 2; try leaving out"},
		{"tiny --precond jacobi", "singular", "too small to invert"},
		{"hollow b --method cg --precond jacobi", "singular", "1 empty row"},
		{"hollow b", "inconsistent", "no nonzero entry in row 2; there is no solution"},
		{"laplacian b", "inconsistent", "every row sums to zero"},
		{"laplacian b --method lu", "singular", "matrix is singular"},
		{"negative --method cholesky", "indefinite", "not positive definite"},
	} {
		got := execute(t, "solve --json -o exact "+c.line).want(statusUnsolved, c.complaint).want(statusUnsolved, "x was not written").
			wantJSON(fields{"converged": false, "reason": c.reason})
		for key := range strings.FieldsSeq("rows cols nnz device method precond iterations residual read_seconds setup_seconds solve_seconds") {
			if got[key] == nil {
				t.Errorf("%s: no %s", c.line, key)
			}
		}
		wantSolution(t, contents(t, "exact"), 1, 2)
	}
}

func TestResumeFromUnconvergedIterate(t *testing.T) {
	inSampleFolder(t)
	first := execute(t, "solve poisson2d:10 --json --method cg --max-iter 5 -o x.mtx.gz --write-unconverged").
		want(statusUnsolved, "iteration limit").wantJSON(fields{"iterations": 5.0})
	execute(t, "solve poisson2d:10 --json --x0 x.mtx.gz --tol 0.9").want(statusDone, "").
		wantJSON(fields{"iterations": 0.0, "residual": first["residual"]})
}

func TestCancelledSolveStillReports(t *testing.T) {
	inSampleFolder(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	executeWith(ctx, t, "", "solve", "poisson2d:50", "--json").want(statusUnsolved, "interrupted").wantJSON(fields{"reason": "stopped"})
}
