package main

import (
	"context"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/basalt-go/basalt/doctor"
)

func doctorCommand(c console) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Show what is installed, what is missing and what to do",
		Long: `Show the processor, the GPUs, NVIDIA's driver, the CUDA toolkits and every optional
library, and compute on each back end. For whatever is missing, say what that costs
and what to install. The status is 1 only if a computation fails or a setting is
wrong; a missing GPU or library is no failure.

` + librariesHelp,
		Example: `  basalt doctor
  basalt doctor --json`,
		Args: cobra.NoArgs,
		RunE: work(func(ctx context.Context, _ []string) error {
			r, err := doctor.Examine(ctx)
			if err != nil {
				return err
			}
			if err := printReport(c.stdout, doctorReport{r}, asJSON); err != nil || r.OK() {
				return err
			}
			return errors.New(r.Findings[0].Problem)
		}),
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

type doctorReport struct{ *doctor.Report }

func (r doctorReport) text() (t table) {
	for line := range strings.Lines(r.String()) {
		t = append(t, printable(strings.TrimSuffix(line, "\n"))+"\n")
	}
	return t
}
