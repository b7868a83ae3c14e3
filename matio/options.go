package matio

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/basalt-go/basalt/internal/sparse"
)

// The limits that apply where [ReadOptions] leaves them zero.
const (
	DefaultMaxDim             = 1 << 30
	DefaultMaxEntries         = sparse.MaxIndex
	DefaultMaxLineBytes       = 1 << 20
	DefaultMaxRowBytes        = 256 << 20 // for a line of a table, which holds a whole row
	DefaultMaxBytes     int64 = 256 << 30
)

// ReadOptions adjusts reading. A nil pointer and zero fields give the defaults.
// Input past a limit is refused with [basalt.ErrTooLarge]. A format ignores the options of others.
type ReadOptions struct {
	// MaxDim limits the rows, the columns and any further axis. Values above 2³¹−1 mean 2³¹−1.
	MaxDim int
	// MaxEntries limits the entries, mirrored ones included, and the elements of a
	// dense result. Values above 2³¹−1 mean 2³¹−1.
	MaxEntries int
	// MaxLineBytes limits the length of a line, and of the header of a NumPy array.
	MaxLineBytes int
	// MaxBytes limits the size of the input after decompression.
	MaxBytes int64

	// Threads caps the goroutines that parse, by default at GOMAXPROCS. With 1,
	// all work stays on the calling goroutine. The result does not depend on it.
	Threads int
	// Progress is called on the calling goroutine as the input is read. Both
	// counts are bytes before decompression; total is −1 when unknown.
	Progress func(done, total int64)

	// Format is by default told from the content. Text, CSV and TSV all mean a
	// table, even one that looks like the triplets of a sparse matrix.
	Format Format
	// Member names the array to take from an archive of numpy.savez that has several.
	Member string

	// The other options describe a table. What they leave open is told from the
	// content, and where that is ambiguous the error names the option to set.

	// Separator is ',', ';', '\t', '|', or ' ' for any run of blanks.
	Separator rune
	// Decimal is '.' or ','. The other of the two may then group thousands.
	Decimal rune
	// HeaderRow says whether a row of names stands above the numbers.
	HeaderRow Presence
	// IndexColumn says whether the first column labels the rows.
	IndexColumn Presence
	// SkipLines is the number of lines to pass over at the start.
	SkipLines int
}

// Presence says whether a table has some part. The zero value leaves that to its content.
type Presence string

// The values of a Presence, besides "".
const (
	Present Presence = "present"
	Absent  Presence = "absent"
)

// String returns "present", "absent" or "".
func (p Presence) String() string { return string(p) }

func (p Presence) check(option string) error {
	if p != "" && p != Present && p != Absent {
		return malformed("%s is %q; it must be present or absent", option, p)
	}
	return nil
}

func (o *ReadOptions) withDefaults() (ReadOptions, error) {
	var full ReadOptions
	if o != nil {
		full = *o
	}
	err := cmp.Or(
		notNegative("MaxDim", int64(full.MaxDim)), notNegative("MaxEntries", int64(full.MaxEntries)),
		notNegative("MaxLineBytes", int64(full.MaxLineBytes)), notNegative("MaxBytes", full.MaxBytes),
		notNegative("Threads", int64(full.Threads)), notNegative("SkipLines", int64(full.SkipLines)),
		full.Format.check("ReadOptions.Format"), checkMarks("ReadOptions", full.Separator, full.Decimal),
		full.HeaderRow.check("ReadOptions.HeaderRow"), full.IndexColumn.check("ReadOptions.IndexColumn"))
	full.MaxDim = min(cmp.Or(full.MaxDim, DefaultMaxDim), sparse.MaxIndex)
	full.MaxEntries = min(cmp.Or(full.MaxEntries, DefaultMaxEntries), sparse.MaxIndex)
	full.MaxBytes = cmp.Or(full.MaxBytes, DefaultMaxBytes)
	full.Threads = cmp.Or(full.Threads, runtime.GOMAXPROCS(0))
	return full, err
}

func notNegative(option string, n int64) error {
	if n < 0 {
		return malformed("ReadOptions.%s is %d; it cannot be negative", option, n)
	}
	return nil
}

// separators lists those of tables, in the order of preference where several fit.
const separators = ";\t| ,"

func checkMarks(options string, separator, decimal rune) error {
	switch {
	case separator != 0 && !strings.ContainsRune(separators, separator):
		return malformed(`%s.Separator is %q; it must be ' ', ',', ';', '\t' or '|'`, options, separator)
	case decimal != 0 && decimal != '.' && decimal != ',':
		return malformed("%s.Decimal is %q; it must be '.' or ','", options, decimal)
	}
	return nil
}

func (o *ReadOptions) maxLine() int { return cmp.Or(o.MaxLineBytes, DefaultMaxLineBytes) }

// checkDeclared holds a count of rows, columns or entries to its limit. The text is the count as the file spells it.
func (o *ReadOptions) checkDeclared(count int64, text, name string) error {
	limit, option := o.MaxDim, "MaxDim"
	if name == "entries" {
		limit, option = o.MaxEntries, "MaxEntries"
	}
	switch {
	case count < 0:
		return malformed("the number of %s is negative: %.24s", name, text)
	case count > int64(limit):
		return pastLimit(fmt.Sprintf("the file declares %.24s %s", text, name), limit, option)
	}
	return nil
}

// parseDeclared reads a count of rows, columns or entries.
func (o *ReadOptions) parseDeclared(word, name string) (int, error) {
	count, err := parseWhole(word, "the number of "+name)
	if err == nil {
		err = o.checkDeclared(count, word, name)
	}
	return int(count), err
}

// checkElements holds the elements of a dense array to MaxEntries.
func (o *ReadOptions) checkElements(shape ...int) error {
	if count := countElements(shape); count > float64(o.MaxEntries) {
		return pastLimit(fmt.Sprintf("a %s array has %.0f entries", shapeText(shape), count), o.MaxEntries, "MaxEntries")
	}
	return nil
}

// countElements cannot wrap around, whatever a header says.
func countElements(shape []int) float64 {
	if slices.Contains(shape, 0) {
		return 0
	}
	count := 1.0
	for _, n := range shape {
		count *= float64(n)
	}
	return count
}
