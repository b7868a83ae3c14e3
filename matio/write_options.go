package matio

import (
	"cmp"
	"errors"
	"slices"

	"github.com/basalt-go/basalt/internal/fault"
)

// WriteOptions adjusts writing. A nil pointer and zero fields give the defaults.
// A format ignores the options of others.
type WriteOptions struct {
	// Format is by default the one that the file's extension names. For
	// a stream, or an extension that names none, it is Matrix Market.
	Format Format

	// Symmetry makes a Matrix Market file store the lower triangle alone. A matrix that does not have
	// it exactly is refused. The default is General, and in [Convert] the input's.
	Symmetry Symmetry
	// Comment goes under the banner of a Matrix Market file. It may have several
	// lines. The default is none, and in [Convert] the input's.
	Comment string

	// Separator stands between the numbers of a table: ' ', ',', ';', '\t' or '|'.
	// The default is the format's own, which for CSV with decimal commas is ';'.
	Separator rune
	// Decimal is '.', the default, or ','.
	Decimal rune

	_ [0]func() // not comparable, so that it can gain fields of any type
}

// withDefaults settles the format and the marks for a path, which is empty for a stream.
func (o *WriteOptions) withDefaults(path string) (WriteOptions, error) {
	var full WriteOptions
	if o != nil {
		full = *o
	}
	if err := cmp.Or(full.Format.check("WriteOptions.Format"), checkMarks("WriteOptions", full.Separator, full.Decimal)); err != nil {
		return full, err
	}
	const writable = "use .mtx, .npy, .npz, .txt, .csv or .tsv"
	if full.Format == "" && slices.Contains(foreignExtensions, extension(path)) {
		return full, fault.New(errors.ErrUnsupported, "%s: %s files cannot be written; "+writable, path, extension(path))
	}
	full.Format, full.Decimal = cmp.Or(full.Format, FormatOf(path), MatrixMarket), cmp.Or(full.Decimal, '.')
	switch {
	case full.Separator != 0:
	case full.Format == Text:
		full.Separator = ' '
	case full.Format == TSV:
		full.Separator = '\t'
	case full.Decimal == ',':
		full.Separator = ';'
	default:
		full.Separator = ','
	}
	switch {
	case full.Format.isBoeing():
		return full, fault.New(errors.ErrUnsupported, "%s files can be read, but not written; "+writable, full.Format)
	case full.Symmetry != "" && !full.Symmetry.known():
		return full, malformed("WriteOptions.Symmetry is %q; it must be general, symmetric, skew-symmetric or hermitian", full.Symmetry)
	case full.Separator == full.Decimal:
		return full, malformed("WriteOptions.Separator and WriteOptions.Decimal cannot both be a comma")
	}
	return full, nil
}
