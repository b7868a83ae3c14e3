package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/basalt-go/basalt/matio"
)

// convertRequest is the command line of convert.
type convertRequest struct {
	input                 inputFlags
	output                output
	source, rhs, symmetry string
	threads               int
}

func convertCommand(c console) *cobra.Command {
	var q convertRequest
	cmd := &cobra.Command{
		Use:   "convert IN OUT",
		Short: "Write a matrix or a vector in another format",
		Long: `Write a matrix or a vector in the format that the extension of OUT names: .mtx, .npy,
.npz, .txt, .csv or .tsv, gzipped if .gz follows. OUT may be - for standard output.
Every value is kept exactly. A warning names what the output has no place for.

` + matrixHelp("IN"),
		Example: `  basalt convert A.mtx.gz A.npz
  basalt convert poisson3d:50 A.mtx.gz --symmetry symmetric
  basalt convert A.rua A.mtx --rhs-output b.mtx
  basalt convert x.npy - --output-format csv
  basalt convert b.csv b.npy --separator semicolon --decimal comma`,
		Args:              matrixFirst("IN", "OUT"),
		ValidArgsFunction: completeArguments(completeMatrix, completeFile),
		PreRunE:           q.complete,
		RunE: work(func(context.Context, []string) error {
			return q.input.withinMemory(func() error { return q.convert(c) })
		}),
	}
	addThreadsFlag(cmd, &q.threads)
	q.output.addTo(cmd)
	inSection(cmd, "Writing", func() {
		symmetries := []string{auto, string(matio.General), string(matio.Symmetric), string(matio.SkewSymmetric), string(matio.Hermitian)}
		addChoice(cmd, &q.symmetry, "symmetry", symmetries, "symmetry by which an mtx file stores one triangle, for auto that of IN")
		cmd.Flags().StringVar(&q.rhs, "rhs-output", "", "write the right-hand sides of a Harwell-Boeing file to `FILE`")
	})
	q.input.addTo(cmd)
	return cmd
}

// complete fills in the arguments, and refuses bad usage.
func (q *convertRequest) complete(cmd *cobra.Command, args []string) error {
	if len(args) < 2 {
		return errors.New("OUT is missing: give a file, such as A.npz, or - for standard output")
	}
	q.source, q.output.path, q.output.symmetry = args[0], args[1], matio.Symmetry(strings.TrimPrefix(q.symmetry, auto))
	switch {
	case q.symmetry != auto && q.output.chosenFormat() != matio.MatrixMarket:
		return fmt.Errorf("--symmetry is for mtx, but the output is %s", q.output.chosenFormat())
	case q.rhs == standardStream && q.output.path == standardStream:
		return errors.New("OUT and --rhs-output cannot share standard output")
	}
	read := operand{"input", q.source}
	return cmp.Or(
		refuseOverwriting(operand{"OUT", q.output.path}, read), refuseEmpty(cmd, "rhs-output"),
		refuseOverwriting(operand{"--rhs-output", q.rhs}, read, operand{"matrix", q.output.path}),
		q.output.check(cmd), refuseUnknownExtension(&q.output), refuseUnknownExtension(q.rhsOutput()), checkThreads(q.threads), q.input.check())
}

// rhsOutput goes by the flags for OUT, unless its extension names a format.
func (q *convertRequest) rhsOutput() *output {
	o := q.output
	if o.path, o.symmetry = q.rhs, ""; matio.FormatOf(o.path) != "" {
		o.format = auto
	}
	return &o
}

// refuseUnknownExtension keeps a slip of the hand from being written as Matrix Market.
func refuseUnknownExtension(o *output) error {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(o.path), ".gz"))
	if o.format != auto || extension == "" || matio.FormatOf(o.path) != "" {
		return nil
	}
	return fmt.Errorf("the extension of %s names no format that can be written; use .%s, or give --output-format",
		o.path, strings.Join(writtenFormats[1:], ", ."))
}

func (q *convertRequest) convert(c console) error {
	if err := cmp.Or(q.output.checkWritable(c), q.rhsOutput().checkWritable(c)); err != nil {
		return err
	}
	from := newInputs(c, &q.input, q.threads, false)
	defer from.progress.clear()
	in, err := from.openMatrix(q.source)
	if err != nil {
		return err
	}
	defer in.close()
	embedded := in.header.RightHandSides
	switch {
	case q.rhs != "" && embedded == 0:
		return fmt.Errorf("%s holds no right-hand side for --rhs-output", in.name)
	case in.reader == nil:
		entries, err := generate[float64](from, in)
		if err != nil {
			return err
		}
		return write(&q.output, c.stdout, entries, matio.Write, matio.WriteFile)
	}
	if err := q.output.convert(c, in); err != nil {
		return err
	}
	from.progress.clear()
	if format := q.output.chosenFormat(); format != matio.MatrixMarket && strings.TrimSpace(in.comments()) != "" {
		c.complain(fmt.Sprintf("warning: the comments or titles in %s were not written, since only mtx has a place for them", in.name))
	}
	if q.rhs == "" {
		if embedded > 0 {
			c.complain(fmt.Sprintf("warning: %s also holds %s, which only --rhs-output writes", in.name, counted(embedded, roleRHS, roleRHS+"s")))
		}
		return nil
	}
	if in, err = in.openEmbedded(); err != nil {
		return err
	}
	return q.rhsOutput().convert(c, in)
}

func (o *output) convert(c console, in *input) error {
	err := write(o, c.stdout, in.reader, matio.Convert, matio.ConvertFile)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure
	}
	return in.blame(err)
}
