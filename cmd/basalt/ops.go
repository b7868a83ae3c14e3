package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/basalt-go/basalt/backend"
)

func opsCommand(c console) *cobra.Command {
	var flags deviceFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "ops",
		Short: "Show which library serves each operation on a device",
		Long: `Show which library serves each operation on a device, as installed here.

A ? in a routine stands for the letter of the precision. "from N" is the least work, in
elements or multiplications, for which it is called; below that Basalt's own kernel runs.

` + librariesHelp,
		Example: `  basalt ops --device openblas
  basalt ops --device cuda --json`,
		Args:    onlyFlags,
		PreRunE: func(*cobra.Command, []string) error { return flags.check() },
		RunE: work(func(context.Context, []string) error {
			r, err := listOperations(&flags)
			if err != nil {
				return err
			}
			return printReport(c.stdout, r, asJSON)
		}),
	}
	flags.addTo(cmd)
	addJSONFlag(cmd, &asJSON)
	return cmd
}

type opsReport struct {
	Device     string      `json:"device"`
	Hardware   string      `json:"hardware"`
	Operations []operation `json:"operations"`
}

type operation struct {
	Name      string `json:"name"`
	Meaning   string `json:"meaning"`
	Supported bool   `json:"supported"`
	Library   string `json:"library"`
	Routine   string `json:"routine,omitempty"`
	MinWork   int    `json:"min_work,omitempty"`
	Note      string `json:"note,omitempty"`
	Missing   string `json:"missing,omitempty"`
}

func listOperations(flags *deviceFlags) (report, error) {
	d, err := flags.openAny()
	if err != nil {
		return nil, err
	}
	defer closeDevice(d)
	list, err := backend.Operations(d)
	r := opsReport{Device: d.Name(), Hardware: d.String()}
	for _, o := range list {
		row := operation{o.Name, o.Meaning, o.Library != "", o.Library, o.Routine, o.From, o.Note, ""}
		if o.Missing != nil {
			row.Missing = explain(o.Missing)
		}
		r.Operations = append(r.Operations, row)
	}
	return r, err
}

func (r opsReport) text() (t table) {
	t.add("device", "%s", r.Hardware)
	var grid strings.Builder
	var missing []string
	columns := tabwriter.NewWriter(&grid, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "\noperation\tlibrary\troutine\tremarks")
	for _, o := range r.Operations {
		var remarks []string
		if o.MinWork > 0 {
			remarks = append(remarks, "from "+grouped(o.MinWork))
		}
		if o.Note != "" {
			remarks = append(remarks, o.Note)
		}
		if o.Missing != "" {
			remarks = append(remarks, "a library is missing")
			if !slices.Contains(missing, o.Missing) {
				missing = append(missing, o.Missing)
				t.add("missing", "%s", o.Missing)
			}
		}
		fmt.Fprintf(columns, "%s\t%s\t%s\t%s\n", o.Name, cmp.Or(o.Library, "not supported"), o.Routine, strings.Join(remarks, "; "))
	}
	_ = columns.Flush() // a Builder takes everything
	for line := range strings.Lines(grid.String()) {
		t = append(t, strings.TrimRight(line, " \n")+"\n")
	}
	return t
}
