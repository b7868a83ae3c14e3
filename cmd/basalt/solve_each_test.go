package main

import (
	"context"
	"os"
	"strings"
	"testing"
)

// wantSolves checks the reason of each column.
func (o outcome) wantSolves(want fields, reasons ...string) {
	o.t.Helper()
	solves := o.wantJSON(want)["solves"].([]any)
	for j, s := range solves {
		if s := s.(fields); len(solves) != len(reasons) || s["column"] != float64(j+1) || s["reason"] != reasons[j] {
			o.t.Fatalf("%q: %v, want %q", o.args, solves, reasons)
		}
	}
}

func TestSeveralRightHandSides(t *testing.T) {
	inSampleFolder(t)
	for _, flags := range []string{"", "--method cg --x0 exact", "--method gmres --precision f32 --x0 two"} {
		execute(t, "solve spd two --json -o x "+flags).want(statusDone, "").wantSolves(fields{"rhs_source": "given"}, "converged", "converged")
		wantColumns(t, "x", 2, 1, 2, 1, -1)
	}
	execute(t, "solve tall two -o x").want(statusDone, "").wantText("two: 2 right-hand sides", "column 2   converged", "2 of 2 converged")
	wantColumns(t, "x", 1, 4, -0.2)

	setUps := func(rhs string) int {
		execute(t, "solve spd "+rhs+" --method lu --trace t --report r").want(statusDone, "")
		return strings.Count(contents(t, "t"), `"sparse lu"`)
	}
	if one, two := setUps("b"), setUps("two"); one == 0 || two != one {
		t.Errorf("%d factorizations for one column, and %d for two", one, two)
	}
	wantFile(t, "r", "<dt>column 2</dt>", "those of the worst")
}

func TestOneColumnFails(t *testing.T) {
	inSampleFolder(t)
	must(t, os.WriteFile("three", []byte("1,6,0\n-1,7,0\n"), 0o600))
	execute(t, "solve laplacian three --json -o x").want(statusUnsolved, "1 of 3 right-hand sides failed. Column 2: ").want(statusUnsolved, "x was not written").
		wantSolves(fields{"converged": false, "reason": "inconsistent"}, "converged", "inconsistent", "converged")
	execute(t, "solve negative two --method cholesky --json").want(statusUnsolved, "not positive definite").wantSolves(nil, "indefinite", "indefinite")

	// Columns that an interrupted run never reaches keep their guess.
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	executeWith(ctx, t, "", strings.Fields("solve spd three --method cg --x0 b --json -o x --write-unconverged")...).
		want(statusUnsolved, "interrupted").wantSolves(fields{"reason": "stopped"}, "stopped", "stopped", "stopped")
	wantColumns(t, "x", 2, 6, 7, 6, 7, 6, 7)
}

func TestEmbeddedRightHandSides(t *testing.T) {
	inSampleFolder(t)
	execute(t, "solve embedded -o x").want(statusDone, "").wantText("the matrix file's own 2 right-hand sides, since no RHS was given")
	wantColumns(t, "x", 2, 1, 2, 1, -1)
	executeWith(t.Context(), t, embedded, "solve", "-", "--x0", "x", "--json").wantSolves(fields{"rhs_source": "embedded"}, "converged", "converged")
	wantSolution(t, execute(t, "solve embedded b -o -").stdout, 1, 2)
	execute(t, "info embedded --json").wantJSON(fields{"format": "hb", "right_hand_sides": 2.0})
}
