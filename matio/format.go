package matio

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/basalt-go/basalt/internal/fault"
)

// Format names a file format.
type Format string

// The formats. Text, CSV and TSV are tables: a row of a dense matrix, or an element of a vector, on each line.
const (
	MatrixMarket     Format = "Matrix Market"
	NPY              Format = "NumPy .npy"
	NPZ              Format = "SciPy .npz"        // a sparse matrix; in reading also an archive of numpy.savez
	HarwellBoeing    Format = "Harwell-Boeing"    // only read
	RutherfordBoeing Format = "Rutherford-Boeing" // only read
	Text             Format = "plain text"        // numbers between spaces
	CSV              Format = "CSV"
	TSV              Format = "TSV"
)

// String returns the name to show people, such as "Matrix Market".
func (f Format) String() string { return string(f) }

var (
	formats     = []Format{MatrixMarket, NPY, NPZ, Text, CSV, TSV, HarwellBoeing, RutherfordBoeing}
	formatNames = []string{"mtx", "npy", "npz", "txt", "csv", "tsv", "hb", "rb"}
)

// ParseFormat returns the format with the given extension, in any case: mtx, npy, npz, txt, csv, tsv, hb or rb.
func ParseFormat(name string) (Format, error) {
	if k := slices.Index(formatNames, strings.ToLower(strings.TrimPrefix(name, "."))); k >= 0 {
		return formats[k], nil
	}
	return "", fault.New(fault.ErrInvalid, "matio.ParseFormat: unknown format %q; the formats are %s", name, strings.Join(formatNames, ", "))
}

// FormatOf returns the format that a path's extension names, looking past ".gz", or "" if it names
// none. Harwell-Boeing files go by the type of their matrix too, as in ".rua".
func FormatOf(path string) Format {
	name := strings.TrimPrefix(extension(path), ".")
	if matrixType.MatchString(name) && !strings.HasSuffix(name, "e") {
		return HarwellBoeing
	}
	format, _ := ParseFormat(name)
	return format
}

func extension(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

func (f Format) isTable() bool  { return f == Text || f == CSV || f == TSV }
func (f Format) isBoeing() bool { return f == HarwellBoeing || f == RutherfordBoeing }

func (f Format) check(option string) error {
	if f != "" && !slices.Contains(formats, f) {
		return malformed("%s is %q, which is not one of this package's formats", option, f)
	}
	return nil
}

const (
	unpack    = "unpack the matrix first"
	saveAsCSV = "save the sheet as CSV"
)

// foreignFormats are what matrices often come in and this package cannot read.
var foreignFormats = []struct {
	name          string
	offset        int
	magic, advice string
}{
	{"a MATLAB file", 0, "MATLAB 5.0 MAT", "convert it with SciPy's loadmat and save_npz"},
	{"a MATLAB file", 0, "MATLAB 7.3 MAT", "convert it to Matrix Market first"},
	{"an HDF5 file", 0, "\x89HDF", "convert it to .npy or .npz first"},
	{"an Excel workbook", 0, "\xd0\xcf\x11\xe0", saveAsCSV},
	{"bzip2 data", 4, "1AY&SY", unpack},
	{"xz data", 0, "\xfd7zXZ", unpack},
	{"zstd data", 0, "\x28\xb5\x2f\xfd", unpack},
	{"gzip data inside gzip", 0, gzipMagic, unpack},
	{"a tar archive", 257, "ustar\x00", unpack},
	{"a tar archive", 257, "ustar  \x00", unpack},
}

func foreign(name, advice string) error {
	return fault.New(errors.ErrUnsupported, "this is %s, which cannot be read; %s", name, advice)
}

// foreignExtensions promise a format that this package does not write.
var foreignExtensions = strings.Fields(".mat .h5 .hdf5 .xls .xlsx .ods .json .parquet .pkl .tar .tgz .zip .bz2 .xz .zst")
