package main

import (
	"cmp"
	"fmt"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/matio"
)

func newInfoReport(name string, h matio.Header, s basalt.Summary) infoReport {
	return infoReport{
		Matrix: name, Format: formatName(h.Format), RightHandSides: h.RightHandSides,
		Rows: s.Rows, Cols: s.Cols, NNZ: s.NNZ, Complex: h.Complex,
		Symmetric: s.Symmetric, Hermitian: s.Hermitian, NearlySymmetric: s.NearlySymmetric, Asymmetry: number(s.Asymmetry),
		Frobenius: number(s.Frobenius), Sum: number(real(s.Sum)), SumImag: number(imag(s.Sum)),
		Smallest: number(s.Smallest), Largest: number(s.Largest), StoredZeros: s.StoredZeros,
		ZeroDiagonal: s.ZeroDiagonal, NegativeDiagonal: s.NegativeDiagonal,
		EmptyRows: s.EmptyRows, EmptyCols: s.EmptyCols, ShortestRow: s.ShortestRow, LongestRow: s.LongestRow,
		LowerBandwidth: s.LowerBandwidth, UpperBandwidth: s.UpperBandwidth,
		symmetry: symmetryOf(s), source: cmp.Or(string(h.Format), fromGallery),
	}
}

// fromGallery stands in place of the format of a generated matrix.
const fromGallery = "gallery"

// formatName returns the format as --input-format takes it.
func formatName(f matio.Format) string {
	for _, name := range readFormats {
		if f != "" && formatNamed(name) == f {
			return name
		}
	}
	return fromGallery
}

func symmetryOf(s basalt.Summary) string {
	switch {
	case s.Rows != s.Cols:
		return "not square"
	case s.Symmetric:
		return "symmetric"
	case s.Hermitian:
		return "Hermitian"
	case s.NearlySymmetric:
		return "symmetric to rounding"
	}
	return "nonsymmetric"
}

type infoReport struct {
	Matrix           string `json:"matrix"`
	Format           string `json:"format"`
	Rows             int    `json:"rows"`
	Cols             int    `json:"cols"`
	NNZ              int    `json:"nnz"`
	Complex          bool   `json:"complex"`
	Symmetric        bool   `json:"symmetric"`
	Hermitian        bool   `json:"hermitian"`
	NearlySymmetric  bool   `json:"nearly_symmetric"`
	Asymmetry        number `json:"asymmetry"`
	Frobenius        number `json:"frobenius"`
	Sum              number `json:"sum"`
	SumImag          number `json:"sum_imag"`
	Smallest         number `json:"smallest"`
	Largest          number `json:"largest"`
	StoredZeros      int    `json:"stored_zeros"`
	ZeroDiagonal     int    `json:"zero_diagonal"`
	NegativeDiagonal int    `json:"negative_diagonal"`
	EmptyRows        int    `json:"empty_rows"`
	EmptyCols        int    `json:"empty_cols"`
	ShortestRow      int    `json:"shortest_row"`
	LongestRow       int    `json:"longest_row"`
	LowerBandwidth   int    `json:"lower_bandwidth"`
	UpperBandwidth   int    `json:"upper_bandwidth"`
	RightHandSides   int    `json:"right_hand_sides"`

	symmetry, source string
}

func (r infoReport) text() (t table) {
	field, sum := "real", fmt.Sprintf("%.6g", r.Sum)
	if r.Complex {
		field, sum = "complex", fmt.Sprintf("%.6g%+.6gi", r.Sum, r.SumImag)
	}
	t.add("matrix", "%s", r.Matrix)
	t.add("format", "%s", r.source)
	t.add("size", "%s, %s", shape(r.Rows, r.Cols), field)
	t.add("entries", "%s (%s)", grouped(r.NNZ), counted(r.StoredZeros, "stored zero", "stored zeros"))
	if r.Rows == r.Cols && !r.Symmetric && !r.Hermitian {
		t.add("symmetry", "%s (asymmetry %.2g)", r.symmetry, r.Asymmetry)
	} else {
		t.add("symmetry", "%s", r.symmetry)
	}
	t.add("diagonal", "%s zero, %s negative", grouped(r.ZeroDiagonal), grouped(r.NegativeDiagonal))
	t.add("rows", "%s to %s each", grouped(r.ShortestRow), counted(r.LongestRow, "entry", "entries"))
	if r.EmptyRows+r.EmptyCols > 0 {
		t.add("empty", "%s, %s", counted(r.EmptyRows, "row", "rows"), counted(r.EmptyCols, "column", "columns"))
	}
	t.add("bandwidth", "%s below the diagonal, %s above", grouped(r.LowerBandwidth), grouped(r.UpperBandwidth))
	t.add("magnitude", "%.6g to %.6g", r.Smallest, r.Largest)
	t.add("frobenius", "%.6g", r.Frobenius)
	t.add("sum", "%s", sum)
	if r.RightHandSides > 0 {
		t.add("rhs", "%s in the file", counted(r.RightHandSides, roleRHS, roleRHS+"s"))
	}
	return t
}
