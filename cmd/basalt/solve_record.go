package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/figures"
	"github.com/basalt-go/basalt/internal/plan"
	"github.com/basalt-go/basalt/internal/wholefile"
	"github.com/basalt-go/basalt/matio"
	"github.com/basalt-go/basalt/trace"
)

// recordFlags are --report and --trace.
type recordFlags struct{ page, trace string }

func (f *recordFlags) addRecordFlags(cmd *cobra.Command) {
	inSection(cmd, "Writing", func() {
		cmd.Flags().StringVar(&f.page, "report", "", "write a web page on the solve to `FILE`: pattern, convergence and time by operation")
		cmd.Flags().StringVar(&f.trace, "trace", "", "write the timeline of the solve to `FILE`, as JSON for Perfetto or Chrome")
	})
}

// checkRecordFlags refuses bad usage.
func (q *solveRequest) checkRecordFlags(cmd *cobra.Command, read []operand) error {
	files := append(read, operand{"solution", q.output.path})
	return cmp.Or(checkDestination(cmd, "trace", files...), checkDestination(cmd, "report", append(files, operand{"trace", q.trace})...))
}

// recording gathers what --report and --trace show.
type recording struct {
	recordFlags
	comments string
	pattern  *figures.Pattern
	history  []float64    // of the worst column
	tracer   *trace.Trace // nil unless a file was asked for
}

// start traces d, and returns the seconds that starting took, which are no part of the solve.
func (k *recording) start(d *basalt.Device) (seconds float64, err error) {
	if k.recordFlags == (recordFlags{}) {
		return 0, nil
	}
	var opts trace.Options
	if k.trace == "" {
		opts.MaxEvents = -1
	}
	began := time.Now()
	k.tracer, err = trace.Start(d, &opts)
	return time.Since(began).Seconds(), err
}

// write writes the files that were asked for. diagnosis is empty if the system is solved.
func (k *recording) write(r solveReport, diagnosis string) error {
	if k.tracer == nil {
		return nil
	}
	err := k.tracer.Stop()
	if k.trace != "" {
		err = cmp.Or(err, wholefile.Write(k.trace, k.tracer.WriteJSON))
	}
	if k.page != "" {
		err = cmp.Or(err, wholefile.Write(k.page, k.describe(r, diagnosis).WriteHTML))
	}
	return err
}

func (k *recording) describe(r solveReport, diagnosis string) *figures.Page {
	seconds := func(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
	var comments strings.Builder
	for line := range strings.SplitSeq(k.comments, "\n") {
		fmt.Fprintln(&comments, printable(strings.ReplaceAll(line, "\t", "    ")))
	}
	r.Why = cmp.Or(r.Why, "the command line left nothing to choose")
	return &figures.Page{
		Title:    printable(r.Matrix),
		Subtitle: r.size(),
		Solved:   r.Converged, Verdict: string(r.Reason), Diagnosis: printable(diagnosis),
		Choice: facts(r.text(), "method", "why", "device"),
		Matrix: slices.Concat(
			facts(newInfoReport(r.Matrix, matio.Header{}, r.summary).text(), "symmetry", "diagonal", "rows", "empty", "bandwidth", "magnitude"),
			facts(r.text(), "rhs", "output")),
		Comments: strings.Trim(comments.String(), "\n"), Pattern: k.pattern,
		Direct: plan.IsDirect(r.Method), Iterations: r.Iterations, History: k.history, Residual: float64(r.Residual), Tolerance: r.Tolerance,
		Columns: r.pageColumns(), ColumnCount: len(r.Solves), Worst: r.worst + 1,
		Trace: k.tracer.Summary(),
		Stages: []figures.Stage{
			{Name: "read", Time: seconds(r.ReadSeconds)}, {Name: "set-up", Time: seconds(r.SetupSeconds)}, {Name: "solve", Time: seconds(r.SolveSeconds)},
		},
	}
}

// pageColumns is empty for one right-hand side.
func (r solveReport) pageColumns() (list []figures.Fact) {
	if len(r.Solves) < 2 {
		return nil
	}
	for _, s := range r.shownSolves() {
		list = append(list, figures.Fact{Label: s.label(), Text: s.text(r)})
	}
	return list
}

// facts returns the lines of a summary that have the labels, in that order.
func facts(t table, labels ...string) (list []figures.Fact) {
	for _, label := range labels {
		for _, line := range t {
			if text, ok := strings.CutPrefix(line, label+" "); ok {
				list = append(list, figures.Fact{Label: label, Text: strings.TrimSpace(text)})
			}
		}
	}
	return list
}
