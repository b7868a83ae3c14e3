package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/basalt-go/basalt/solve"
)

// solveRequest is the command line of solve.
type solveRequest struct {
	problemRequest
	recordFlags
	rhs, x0         string
	method, precond string
	omega, damp     float64
	restart         int
	mpi             bool
}

// solveRuns are for each value of --precision.
var solveRuns = map[string]struct {
	alone, onRanks func(context.Context, console, *solveRequest) error
}{
	"f64": {runSolve[float64], runSolveOnRanks[float64]},
	"f32": {runSolve[float32], runSolveOnRanks[float32]},
}

func solveCommand(c console) *cobra.Command {
	var q solveRequest
	cmd := &cobra.Command{
		Use:   "solve MATRIX [RHS]",
		Short: "Solve A x = b",
		Long: `Solve A x = b for a real matrix A, by least squares if it is not square. RHS is a
file with b, or with several as its columns, which share one set-up. Without it, a
Harwell-Boeing file's own right-hand sides are used, and otherwise b = A·1, so that
all ones are a solution. With no flags the method is chosen from the matrix, and
the summary says why.

` + matrixHelp("MATRIX") + `

Exit status: 0 solved, 1 bad input or device failure, 2 bad usage, 3 not
converged or singular.`,
		Example: `  basalt solve poisson3d:100
  basalt solve A.mtx b.mtx -o x.mtx
  basalt solve A.npz loads.csv -o x.npy
  basalt solve A.mtx.gz --device cuda --method bicgstab --tol 1e-10 --json
  basalt solve A.mtx --report r.html --trace t.json
  mpiexec -n 4 basalt solve A.mtx b.mtx --mpi
  xzcat A.mtx.xz | basalt solve - b.mtx --x0 guess.mtx -o - --output-format txt`,
		Args:              matrixFirst("MATRIX", "RHS"),
		ValidArgsFunction: completeArguments(completeMatrix, completeFile),
		PreRunE:           q.complete,
		RunE: work(func(ctx context.Context, _ []string) error {
			run := solveRuns[q.precision].alone
			if q.mpi {
				run = solveRuns[q.precision].onRanks
			}
			return q.input.withinMemory(func() error { return run(ctx, c, &q) })
		}),
	}
	flags := cmd.Flags()
	addChoice(cmd, &q.method, "method", solve.MethodNames(), "solver")
	addChoice(cmd, &q.precond, "precond", solve.PrecondNames(), "preconditioner")
	q.addTo(cmd, problemHelp{residual: "‖b − A x‖ ≤ `TOL`·‖b‖", maxIter: "10 for each row, at least 1000", result: "x"})
	flags.StringVar(&q.x0, "x0", "", "start from the vector in `FILE`, or from a column for each right-hand side (default zero)")
	flags.IntVar(&q.restart, "restart", 0, "restart GMRES every `N` iterations (default 30)")
	flags.Float64Var(&q.omega, "omega", 0, "relaxation `FACTOR` of the methods jacobi and sor (default 1)")
	flags.Float64Var(&q.damp, "damp", 0, "minimise ‖b − A x‖² + `D`²·‖x‖², by lsmr")
	flags.BoolVar(&q.mpi, "mpi", false, "solve on all the ranks that mpiexec or srun has started, each with a share of the rows")
	q.addRecordFlags(cmd)
	return cmd
}

// complete fills in the arguments and defaults, and refuses bad usage.
func (q *solveRequest) complete(cmd *cobra.Command, args []string) error {
	if q.matrix = args[0]; len(args) > 1 {
		q.rhs = args[1]
	}
	given := cmd.Flags().Changed
	switch {
	case given("restart") && q.restart < 1:
		return fmt.Errorf("--restart is %d; it must be at least 1", q.restart)
	case given("omega") && !q.methodIs("jacobi", "sor"):
		return errors.New("--omega needs --method jacobi or sor")
	case given("omega") && !(q.omega > 0 && q.omega < 2):
		return fmt.Errorf("--omega is %g; it must lie between 0 and 2", q.omega)
	case given("damp") && !q.methodIs(auto, "lsmr"):
		return errors.New("--damp needs --method lsmr or auto")
	case !(q.damp >= 0 && q.damp <= math.MaxFloat32):
		return fmt.Errorf("--damp is %g; it must be finite and not negative", q.damp)
	}
	_, errNames := solve.ByName[float64](q.method, q.precond)
	read := []operand{{"matrix", q.matrix}, {roleRHS, q.rhs}, {roleGuess, q.x0}}
	return cmp.Or(refuseEmpty(cmd, "x0"), errNames, q.checkMPI(given), q.problemRequest.complete(cmd, read...), q.checkRecordFlags(cmd, read))
}

// methodIs reports whether --method is one of the names.
func (q *solveRequest) methodIs(names ...string) bool { return slices.Contains(names, q.method) }

// checkOutputs finds out before the work what would stop a file from being written after it.
func (q *solveRequest) checkOutputs(c console) error {
	return cmp.Or(q.output.checkWritable(c), checkWritable(q.page, q.trace))
}

// checkHeader refuses a matrix by its field and shape.
func (q *solveRequest) checkHeader(in *input) error {
	switch h := in.header; {
	case h.Complex:
		return fmt.Errorf("the matrix in %s is complex; only real systems can be solved", in.name)
	case h.Rows != h.Cols && q.mpi:
		return fmt.Errorf("the matrix in %s is %s, and --mpi needs a square one", in.name, shape(h.Rows, h.Cols))
	case h.Rows != h.Cols && !q.methodIs(auto, "lsmr", "qr"):
		return fmt.Errorf("the matrix in %s is %s, and %s needs a square one; qr and lsmr take any", in.name, shape(h.Rows, h.Cols), q.method)
	}
	return nil
}
