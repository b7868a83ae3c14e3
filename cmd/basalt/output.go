package main

import (
	"cmp"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/basalt-go/basalt/matio"
)

// output is where a matrix or a vector is written, and how.
type output struct {
	path                       string // empty for nowhere
	format, separator, decimal string
	symmetry                   matio.Symmetry
}

func (o *output) addTo(cmd *cobra.Command) {
	inSection(cmd, "Writing", func() {
		addChoice(cmd, &o.format, "output-format", writtenFormats, "format of the output, which auto takes from its extension, else mtx")
		addChoice(cmd, &o.separator, "output-separator", separators, "between a table's numbers")
		addChoice(cmd, &o.decimal, "output-decimal", []string{"point", "comma"}, "decimal mark in a table")
	})
}

func (o *output) options() *matio.WriteOptions {
	return &matio.WriteOptions{Format: formatNamed(o.format), Separator: marks[o.separator], Decimal: marks[o.decimal], Symmetry: o.symmetry}
}

// chosenFormat is the one that will be written.
func (o *output) chosenFormat() matio.Format {
	return cmp.Or(formatNamed(o.format), matio.FormatOf(o.path), matio.MatrixMarket)
}

// check refuses flags that would have no effect.
func (o *output) check(cmd *cobra.Command) error {
	for _, flag := range []string{"output-format", "output-separator", "output-decimal"} {
		switch {
		case !cmd.Flags().Changed(flag):
		case o.path == "":
			return fmt.Errorf("--%s needs -o", flag)
		case flag != "output-format" && !isTable(o.chosenFormat()):
			return fmt.Errorf("--%s is for txt, csv and tsv, but the output is %s", flag, o.chosenFormat())
		}
	}
	return nil
}

// checkWritable finds out before the work what would stop the output after it.
func (o *output) checkWritable(c console) error {
	switch format := o.chosenFormat(); {
	case o.path == "":
	case o.path != standardStream:
		return matio.CheckWritable(o.path, o.options())
	case (format == matio.NPY || format == matio.NPZ) && isTerminal(c.stdout):
		return fmt.Errorf("%s is binary, and standard output is a terminal; name a file, or redirect it", format)
	}
	return nil
}

// write calls the one of a pair of matio's functions that suits the output.
func write[V any](o *output, stdout io.Writer, value V,
	toStream func(io.Writer, V, *matio.WriteOptions) error, toFile func(string, V, *matio.WriteOptions) error) error {
	if o.path == standardStream {
		return toStream(stdout, value, o.options())
	}
	return toFile(o.path, value, o.options())
}
