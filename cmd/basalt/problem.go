package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/basalt-go/basalt/solve"
)

// defaultTolerances are for each value of --precision.
var defaultTolerances = map[string]float64{"f64": solve.DefaultRelTol[float64](), "f32": solve.DefaultRelTol[float32]()}

// problemRequest is what the command lines of solve and eigs have in common.
type problemRequest struct {
	deviceFlags
	input                    inputFlags
	output                   output
	matrix, precision        string
	tolerance                float64
	maxIter                  int
	writeUnconverged, asJSON bool
	inputCount               int
}

// problemHelp has the descriptions of flags that differ between the two.
type problemHelp struct{ residual, maxIter, result string }

func (q *problemRequest) addTo(cmd *cobra.Command, help problemHelp) {
	flags := cmd.Flags()
	q.deviceFlags.addTo(cmd)
	addChoice(cmd, &q.precision, "precision", []string{"f64", "f32"}, "precision of the matrices and vectors")
	flags.Float64Var(&q.tolerance, "tol", 0, "stop when "+help.residual+" (default 1e-8, in f32 1e-5)")
	flags.IntVar(&q.maxIter, "max-iter", 0, "give up after `N` iterations (default "+help.maxIter+")")
	addJSONFlag(cmd, &q.asJSON)
	inSection(cmd, "Writing", func() {
		flags.StringVarP(&q.output.path, "output", "o", "", "write "+help.result+" to `FILE`, or with - to standard output")
		flags.BoolVar(&q.writeUnconverged, "write-unconverged", false, "write the last iterate even if it misses the tolerance")
	})
	q.output.addTo(cmd)
	q.input.addTo(cmd)
}

// complete fills in the defaults, and refuses bad usage. The output may replace the guess, but no other input.
func (q *problemRequest) complete(cmd *cobra.Command, inputs ...operand) error {
	given := cmd.Flags().Changed
	if !given("tol") {
		q.tolerance = defaultTolerances[q.precision]
	}
	var piped []string
	for _, in := range inputs {
		if in.path != "" {
			q.inputCount++
		}
		if in.path == standardStream {
			piped = append(piped, "the "+in.role)
		}
	}
	switch {
	case !(q.tolerance > 0 && q.tolerance < 1):
		return fmt.Errorf("--tol is %g; it must lie between 0 and 1, as 1e-8 does", q.tolerance)
	case given("max-iter") && q.maxIter < 1:
		return fmt.Errorf("--max-iter is %d; it must be at least 1", q.maxIter)
	case given("output") && q.output.path == "":
		return errors.New("-o is an empty string")
	case len(piped) > 1:
		return fmt.Errorf("only one of %s can be standard input", listed(piped, "and"))
	case q.writeUnconverged && q.output.path == "":
		return errors.New("--write-unconverged needs -o")
	case q.output.path == standardStream && q.asJSON:
		return errors.New("-o - and --json cannot share standard output")
	}
	kept := slices.DeleteFunc(slices.Clone(inputs), func(in operand) bool { return in.role == roleGuess })
	return cmp.Or(refuseOverwriting(operand{"-o", q.output.path}, kept...), q.output.check(cmd), q.input.check(), q.check())
}

func (q *problemRequest) inputs(c console) inputs {
	return newInputs(c, &q.input, q.threads, q.inputCount > 1)
}

// summaryStream is standard output, unless the result goes there.
func (q *problemRequest) summaryStream(c console) io.Writer {
	if q.output.path == standardStream {
		return c.stderr
	}
	return c.stdout
}
