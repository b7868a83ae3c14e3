package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/figures"
	"github.com/basalt-go/basalt/internal/wholefile"
)

// infoRequest is the command line of info.
type infoRequest struct {
	input   inputFlags
	plot    string
	threads int
	asJSON  bool
}

func infoCommand(c console) *cobra.Command {
	var q infoRequest
	cmd := &cobra.Command{
		Use:   "info MATRIX",
		Short: "Describe a matrix",
		Long:  "Describe a matrix: its size, symmetry, diagonal, pattern and values.\n\n" + matrixHelp("MATRIX"),
		Example: `  basalt info A.mtx.gz
  basalt info mesh:10000 --json
  basalt info A.npz --plot A.png`,
		Args:              matrixFirst("MATRIX"),
		ValidArgsFunction: completeArguments(completeMatrix),
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if extension := filepath.Ext(q.plot); extension != "" && !strings.EqualFold(extension, ".png") {
				return fmt.Errorf("--plot writes a PNG image, so %s should end in .png", q.plot)
			}
			return cmp.Or(checkDestination(cmd, "plot", operand{"matrix", args[0]}), checkThreads(q.threads), q.input.check())
		},
		RunE: work(func(_ context.Context, args []string) error {
			return q.input.withinMemory(func() error { return q.describe(c, args[0]) })
		}),
	}
	addJSONFlag(cmd, &q.asJSON)
	cmd.Flags().StringVar(&q.plot, "plot", "", "draw the pattern in the PNG image `FILE`")
	addThreadsFlag(cmd, &q.threads)
	q.input.addTo(cmd)
	return cmd
}

func (q *infoRequest) describe(c console, matrix string) error {
	if err := checkWritable(q.plot); err != nil {
		return err
	}
	from := newInputs(c, &q.input, q.threads, false)
	defer from.progress.clear()
	in, err := from.openMatrix(matrix)
	if err != nil {
		return err
	}
	defer in.close()
	host := basalt.CPU(basalt.Threads(q.threads))
	defer closeDevice(host)
	var s basalt.Summary
	if in.header.Complex {
		s, err = summarize[complex128](q.plot)(assembleFile[complex128](host, in))
	} else {
		s, err = summarize[float64](q.plot)(assembleReal[float64](from, host, in))
	}
	if from.progress.clear(); err != nil {
		return err
	}
	return printReport(c.stdout, newInfoReport(in.name, in.header, s), q.asJSON)
}

// summarize returns what describes a matrix, and draws its pattern unless plot is empty.
func summarize[T basalt.Element](plot string) func(*basalt.CSR[T], error) (basalt.Summary, error) {
	return func(a *basalt.CSR[T], err error) (s basalt.Summary, _ error) {
		if err == nil {
			s, err = a.Summary()
		}
		if err != nil || plot == "" {
			return s, err
		}
		pattern, err := figures.PatternOf((*driver.CSR[T])(a))
		if err != nil {
			return s, err
		}
		return s, wholefile.Write(plot, pattern.WritePNG)
	}
}
