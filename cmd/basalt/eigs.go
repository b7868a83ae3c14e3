package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/basalt-go/basalt/eigen"
)

// ends are the values of --which.
var ends = map[string]eigen.Which{"smallest": eigen.Smallest, "largest": eigen.Largest}

// nearest stands for --which when there is a --sigma.
const nearest = "nearest"

// eigsRequest is the command line of eigs.
type eigsRequest struct {
	problemRequest
	mass, which string
	count       int
	countGiven  bool
	sigma       float64
}

func eigsCommand(c console) *cobra.Command {
	var q eigsRequest
	cmd := &cobra.Command{
		Use:   "eigs MATRIX",
		Short: "Find some eigenvalues of a symmetric matrix",
		Long: `Find some eigenvalues of A x = λ x for a real symmetric matrix A, or with --mass of
A x = λ B x. Smallest and largest are algebraic: -5 is smaller than 1. For those
of the least magnitude, give --sigma 0.

` + matrixHelp("MATRIX") + `

Exit status: 0 done, 1 bad input or device failure, 2 bad usage, 3 not converged.`,
		Example: `  basalt eigs poisson3d:50
  basalt eigs K.mtx --mass M.mtx -k 10 -o modes.npy
  basalt eigs A.mtx.gz --which largest -k 1 --json
  basalt eigs A.mtx --sigma 2.5`,
		Args:              matrixFirst("MATRIX"),
		ValidArgsFunction: completeArguments(completeMatrix),
		PreRunE:           q.complete,
		RunE: work(func(ctx context.Context, _ []string) error {
			run := map[string]func(context.Context, console, *eigsRequest) error{"f64": runEigs[float64], "f32": runEigs[float32]}[q.precision]
			return q.input.withinMemory(func() error { return run(ctx, c, &q) })
		}),
	}
	flags := cmd.Flags()
	flags.IntVarP(&q.count, "count", "k", 6, "find `K` eigenvalues")
	addChoice(cmd, &q.which, "which", []string{"smallest", "largest"}, "end of the spectrum")
	flags.Float64Var(&q.sigma, "sigma", 0, "find those nearest to `VALUE` instead")
	flags.StringVar(&q.mass, "mass", "", "the positive definite `MATRIX` B (default the identity)")
	q.addTo(cmd, problemHelp{residual: "‖A x − λ B x‖ ≤ `TOL`·|λ|·‖B x‖, or at rounding level", maxIter: "10000", result: "the eigenvectors, as columns,"})
	return cmd
}

// complete fills in the arguments and defaults, and refuses bad usage.
func (q *eigsRequest) complete(cmd *cobra.Command, args []string) error {
	given := cmd.Flags().Changed
	q.matrix, q.countGiven = args[0], given("count")
	if given("sigma") {
		q.which = nearest
	}
	switch {
	case q.count < 1:
		return fmt.Errorf("-k is %d; it must be at least 1", q.count)
	case given("sigma") && given("which"):
		return errors.New("--sigma and --which exclude each other")
	case math.IsNaN(q.sigma) || math.IsInf(q.sigma, 0):
		return fmt.Errorf("--sigma is %g; it must be finite", q.sigma)
	}
	return cmp.Or(refuseEmpty(cmd, "mass"), q.problemRequest.complete(cmd, operand{"matrix", q.matrix}, operand{"mass matrix", q.mass}))
}
