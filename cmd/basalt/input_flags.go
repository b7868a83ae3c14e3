package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/basalt-go/basalt/matio"
)

// The values of the flags for formats and tables.
var (
	writtenFormats = []string{auto, "mtx", "npy", "npz", "txt", "csv", "tsv"}
	readFormats    = slices.Concat(writtenFormats, []string{"hb", "rb"})
	separators     = []string{auto, "space", "comma", "semicolon", "tab", "bar"}
	presences      = []string{auto, string(matio.Present), string(matio.Absent)}
)

// formatNamed returns "" for auto.
func formatNamed(name string) matio.Format { return matio.FormatOf("." + name) }

func isTable(f matio.Format) bool { return f == matio.Text || f == matio.CSV || f == matio.TSV }

// optionFlags turns the options that the library's messages name into the flags that set them.
var optionFlags = strings.NewReplacer(
	"ReadOptions.Format", "--input-format", "ReadOptions.Member", "--member",
	"ReadOptions.Separator", "--separator", "ReadOptions.Decimal", "--decimal", "ReadOptions.HeaderRow", "--header-row",
	"ReadOptions.IndexColumn", "--index-column", "ReadOptions.SkipLines", "--skip-lines",
	"ReadOptions.MaxDim", "--max-dim", "ReadOptions.MaxEntries", "--max-entries",
	"ReadOptions.MaxLineBytes", "--max-line-bytes", "ReadOptions.MaxBytes", "--max-bytes",
	"WriteOptions.Format", "--output-format", "WriteOptions.Symmetry", "--symmetry",
	"WriteOptions.Separator", "--output-separator", "WriteOptions.Decimal", "--output-decimal",
)

// inputFlags say how files are read, and how large a problem may be. They apply to every input.
type inputFlags struct {
	format, member                                        string
	separator, decimal, headerRow, indexColumn            string
	skipLines                                             int
	maxDim, maxEntries, maxLineBytes, maxBytes, maxMemory int64
}

func (f *inputFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	inSection(cmd, "Reading, where the content leaves it open", func() {
		addChoice(cmd, &f.format, "input-format", readFormats, "format of the input")
		flags.StringVar(&f.member, "member", "", "take the array `NAME` from an .npz archive that has several")
		addChoice(cmd, &f.separator, "separator", separators, "between a table's numbers")
		addChoice(cmd, &f.decimal, "decimal", []string{auto, "point", "comma"}, "decimal mark in a table")
		addChoice(cmd, &f.headerRow, "header-row", presences, "a first row that names the columns")
		addChoice(cmd, &f.indexColumn, "index-column", presences, "a first column that labels the rows")
		flags.IntVar(&f.skipLines, "skip-lines", 0, "pass over the first `N` lines of a table")
	})
	inSection(cmd, "Limits, such as 1e6, 500MB or 2GiB", func() {
		flags.Var(limit{&f.maxDim, ""}, "max-dim", "most rows or columns (default 2³⁰)")
		flags.Var(limit{&f.maxEntries, ""}, "max-entries", "most entries, after mirroring (default 2³¹−1)")
		flags.Var(limit{&f.maxLineBytes, "B"}, "max-line-bytes", "longest line (default 1MiB, in a table 256MiB)")
		flags.Var(limit{&f.maxBytes, "B"}, "max-bytes", "most input from a file, after decompression (default 256GiB)")
		flags.Var(limit{&f.maxMemory, "B"}, "max-memory", "most memory on the host (default what the system has free)")
	})
}

func (f *inputFlags) check() error {
	if f.skipLines < 0 {
		return fmt.Errorf("--skip-lines is %d; it cannot be negative", f.skipLines)
	}
	return nil
}

func (f *inputFlags) options() matio.ReadOptions {
	narrow := func(n int64) int { return int(min(n, math.MaxInt)) }
	presence := func(name string) matio.Presence { return matio.Presence(strings.TrimPrefix(name, auto)) }
	return matio.ReadOptions{
		Format: formatNamed(f.format), Member: f.member, Separator: marks[f.separator], Decimal: marks[f.decimal],
		HeaderRow: presence(f.headerRow), IndexColumn: presence(f.indexColumn), SkipLines: f.skipLines,
		MaxDim: narrow(f.maxDim), MaxEntries: narrow(f.maxEntries), MaxLineBytes: narrow(f.maxLineBytes), MaxBytes: f.maxBytes,
	}
}

// cuttingFlag returns a flag that is given and leaves out a part of every table, or "".
func cuttingFlag(opts matio.ReadOptions) string {
	switch {
	case opts.IndexColumn == matio.Present:
		return "--index-column present"
	case opts.HeaderRow == matio.Present:
		return "--header-row present"
	case opts.SkipLines > 0:
		return fmt.Sprint("--skip-lines ", opts.SkipLines)
	}
	return ""
}
