package main

import (
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/basalt-go/basalt/dist"
	"github.com/basalt-go/basalt/internal/mpi/mpitest"
	"github.com/basalt-go/basalt/matio"
	"github.com/basalt-go/basalt/solve"
)

// ranks runs command lines within an MPI job. Each rank has a sample folder of its own.
type ranks struct {
	t     *testing.T
	world *dist.Comm
}

func onRanks(t *testing.T) ranks {
	mpitest.World(t)
	world, err := dist.Start()
	if err != nil {
		t.Fatal(err)
	}
	device := os.Getenv("BASALT_DEVICE")
	if inSampleFolder(t); device != "" {
		t.Setenv("BASALT_DEVICE", device)
	}
	return ranks{t, world}
}

// compare runs a line with --mpi, which must give the status on every rank. The root then gets
// that outcome and the one of a single process, which writes to "alone" in place of "x".
func (r ranks) compare(stdin, line string, status int, check func(shared, alone outcome)) {
	r.t.Helper()
	shared := executeWith(r.t.Context(), r.t, stdin, strings.Fields(line+" --mpi")...)
	if shared.status != status {
		r.t.Errorf("%s: status %d, want %d: %s", line, shared.status, status, shared.stderr)
	} else if r.world.Rank() == root {
		check(shared, executeWith(r.t.Context(), r.t, stdin, strings.Fields(strings.Replace(line, "-o x", "-o alone", 1))...))
	}
}

func (r ranks) wantSameX(line string, tolerance float64) {
	x, errX := matio.ReadVectorFile[float64]("x", nil)
	alone, errAlone := matio.ReadVectorFile[float64]("alone", nil)
	if errX != nil || errAlone != nil || !slices.EqualFunc(x, alone, func(a, b float64) bool { return math.Abs(a-b) <= tolerance*(1+math.Abs(b)) }) {
		r.t.Errorf("%s: x is %.5v (%v), and in one process %.5v (%v)", line, x[:min(len(x), 9)], errX, alone[:min(len(alone), 9)], errAlone)
	}
}

// ramp returns a vector file of n different values.
func ramp(n int) string {
	text := fmt.Sprintf("%s%d 1\n", array, n)
	for i := range n {
		text += fmt.Sprintln(i%17 - 5)
	}
	return text
}

func TestRanksMatchOneProcess(t *testing.T) {
	r := onRanks(t)
	const symmetric = "%%MatrixMarket matrix coordinate real symmetric\n"
	for name, text := range map[string]string{
		"ramp":   ramp(343),
		"mixed":  symmetric + "3 3 6\n1 1 4\n1 3 1\n2 1 1\n2 2 2\n3 3 5\n2 2 2\n",
		"saddle": symmetric + "3 3 4\n1 1 2\n2 2 3\n3 1 1\n3 2 1\n",
		"row":    coordinate + "1 3 3\n1 3 1\n1 1 2\n1 3 4\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// These do the same arithmetic as one process, so they take as many iterations.
	same := []string{
		"poisson3d:7 ramp --method cg --precond jacobi", "poisson3d:7 --x0 ramp --method minres --precond none",
		"convection3d:7 ramp --method gmres --precond jacobi --restart 9", "- b --method cg --precond none",
		"mixed row --method cg --precond jacobi", "saddle row --method minres --precond jacobi", "spd b --x0 exact --method cg", "empty --method cg",
		"poisson3d:7 ramp --method cg --precond jacobi --precision f32",
	}
	others := []string{"poisson3d:7 ramp", "convection3d:7 ramp", "saddle row", "swap b", "swap b --method gmres", "negative b", "elasticity3d:5 --precond amg"}
	for _, precond := range solve.PrecondNames()[3:] {
		others = append(others, "poisson3d:7 ramp --method bicgstab --precond "+precond)
	}
	for _, args := range slices.Concat(same, others) {
		r.compare(spd, "solve --json -o x "+args, statusDone, func(shared, alone outcome) {
			want := alone.wantJSON(nil)
			got := shared.want(statusDone, "").wantJSON(fields{"ranks": float64(r.world.Size()), "converged": true,
				"matrix": want["matrix"], "rhs": want["rhs"], "rows": want["rows"], "cols": want["cols"], "nnz": want["nnz"]})
			if a, b := got["iterations"].(float64), want["iterations"].(float64); slices.Contains(same, args) && math.Abs(a-b) > 1 {
				t.Errorf("%s: %v iterations, and %v in one process", args, a, b)
			}
			r.wantSameX(args, 100*want["tol"].(float64))
		})
	}
	r.compare("", "solve spd b -o -", statusDone, func(shared, _ outcome) { wantSolution(t, shared.want(statusDone, "converged").stdout, 1, 2) })
	// On a GPU, iterations are cheap enough for Jacobi to finish.
	r.compare("", "solve poisson2d:50 --device cpu --json", statusDone, func(shared, _ outcome) {
		if why := shared.wantJSON(fields{"method": "cg", "precond": "amg"})["why"].(string); !strings.Contains(why, "cg with jacobi was too slow") {
			t.Errorf("why is %q", why)
		}
	})
}

func TestRanksTakeEveryFormatAndSeveralColumns(t *testing.T) {
	r := onRanks(t)
	lines := map[string]string{"embedded --x0 exact": "x"}
	for _, format := range writtenFormats[1:] {
		if !fullRun && format != "npy" {
			continue
		}
		execute(t, "convert spd a."+format).want(statusDone, "")
		execute(t, "convert two b."+format).want(statusDone, "")
		execute(t, "convert b c."+format).want(statusDone, "")
		lines[fmt.Sprintf("a.%s b.%[1]s --x0 c.%[1]s", format)] = "x." + format
		r.compare("", fmt.Sprintf("solve spd c.%s -o - --output-format %[1]s", format), statusDone, func(shared, _ outcome) { wantSolution(t, shared.stdout, 1, 2) })
	}
	for _, args := range slices.Sorted(maps.Keys(lines)) {
		r.compare("", "solve --json --report page -o "+lines[args]+" "+args, statusDone, func(shared, alone outcome) {
			shared.wantSolves(fields{"rhs": alone.wantJSON(nil)["rhs"]}, "converged", "converged")
			wantColumns(t, lines[args], 2, 1, 2, 1, -1)
		})
	}
}

func TestRanksFailAsOneProcess(t *testing.T) {
	r := onRanks(t)
	for status, lines := range [][]string{
		statusFailed: {
			"absent", "broken", "-", "complex", "poison3d:10", "spd complex", "spd long", "spd --x0 long", "spd broken", "spd -", "spd -o absent/x",
			"overflow", "huge", "spd b --x0 two", "spd --max-dim 1", "poisson2d:3 --max-entries 32", "spd --device cuda:999",
		},
		statusUnsolved: {"hollow b", "laplacian b", "swap b --method gmres --precond jacobi", "poisson3d:7 --method cg --precond none --max-iter 3 -o x"},
	} {
		for _, args := range lines {
			r.compare(coordinate+"2 2 1\n1 1 x\n", "solve "+args, status, func(shared, alone outcome) {
				if shared.want(alone.status, alone.stderr); (shared.stdout == "") != (alone.stdout == "") {
					t.Errorf("%s printed %q, and in one process %q", args, shared.stdout, alone.stdout)
				}
			})
		}
	}
	if _, err := os.Stat("x"); err == nil {
		t.Error("an unconverged x was written")
	}
	for _, c := range []struct {
		args      string
		status    int
		complaint string
	}{
		{"spd --method lu", statusUsage, "one process only; with --mpi the methods are auto, bicgstab, cg, gmres and minres"},
		{"spd --damp 1", statusUsage, "leave out --mpi"},
		{"tall", statusFailed, "--mpi needs a square one"},
	} {
		executeWith(t.Context(), t, "", strings.Fields("solve --mpi "+c.args)...).want(c.status, c.complaint)
	}
}

// The two entries of a pair lie in different parts of the input.
func TestRanksRefuseBothTriangles(t *testing.T) {
	r := onRanks(t)
	text := "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n3 2 1\n" + strings.Repeat("%"+strings.Repeat(" ", 1<<16)+"\n", 80) + "2 3 1\n"
	r.compare(text, "solve -", statusFailed, func(shared, _ outcome) {
		shared.want(statusFailed, "basalt: standard input: ").want(statusFailed, "stores both (3,2) and (2,3)")
	})
	must(t, os.WriteFile("both", []byte(text), 0o600))
	r.compare("", "solve both", statusFailed, func(shared, _ outcome) {
		shared.want(statusFailed, "basalt: both: line 84: this symmetric file stores both")
	})
}

func TestRanksDrawTheWholePattern(t *testing.T) {
	r := onRanks(t)
	picture := func() string {
		_, rest, found := strings.Cut(contents(t, "page"), "data:image/png")
		if !found {
			t.Error("the page has no picture")
		}
		return rest[:max(0, strings.IndexByte(rest, '"'))]
	}
	status := executeWith(t.Context(), t, "", "solve", "band:500", "--mpi", "--report", "page", "--trace", "trace").status
	if r.world.Rank() == root {
		shared := picture()
		if !strings.Contains(contents(t, "trace"), "dist.CG") {
			t.Error("the trace lacks the solver")
		}
		if execute(t, "solve band:500 --report page"); status != statusDone || shared != picture() {
			t.Errorf("status %d, or another picture than that of one process", status)
		}
	}
}

// cancelling is cancelled by the time that a solver has looked at it a few times.
type cancelling struct {
	context.Context
	looks *int
}

func (c cancelling) Err() error {
	if *c.looks++; *c.looks > 5 {
		return context.Canceled
	}
	return nil
}

func TestOneRankStopsTheSolve(t *testing.T) {
	r := onRanks(t)
	ctx := context.Background()
	if r.world.Rank() == r.world.Size()-1 {
		ctx = cancelling{ctx, new(int)}
	}
	executeWith(ctx, t, "", "solve", "toeplitz:5000", "--mpi", "--json").want(statusUnsolved, "interrupted").wantJSON(fields{"reason": "stopped"})
}

func TestJobsPrintOnce(t *testing.T) {
	onlyInFullRun(t)
	for _, l := range mpitest.Launchers(t) {
		for _, c := range []struct {
			line, stdin    string
			status         int
			stdout, stderr string
		}{
			{"solve - --mpi --device cpu", spd, statusDone, "converged in", ""},
			{"solve poisson3d:7 --mpi --device cpu --max-iter 2", "", statusUnsolved, "NOT converged", ": not converged at iteration 2"},
			{"solve --mpi --fast", "", statusUsage, "", ": unknown flag: --fast\nRun 'basalt solve --help'"},
		} {
			cmd := l.Command(t.Context(), 2, append([]string{os.Args[0]}, strings.Fields(c.line)...)...)
			var stdout, stderr strings.Builder
			cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = append(cmd.Env, asCommand+"=1"), strings.NewReader(c.stdin), &stdout, &stderr
			_ = cmd.Run() // the status tells
			once := func(text, part string) bool { return part == "" || strings.Count(text, part) == 1 }
			if cmd.ProcessState.ExitCode() != c.status || !once(stdout.String(), c.stdout) || !once(stderr.String(), c.stderr) || strings.Contains(stderr.String(), ": rank ") {
				t.Errorf("%v, %s: %v\n%s%s", l, c.line, cmd.ProcessState, &stdout, &stderr)
			}
		}
	}
}
