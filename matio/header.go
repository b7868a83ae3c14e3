package matio

import (
	"bytes"
	"strings"
)

// Header is what a file says about its matrix ahead of the entries.
type Header struct {
	Format Format
	// A vector has one column. Past rank 2, Cols is the product of all axes but the first.
	Rows, Cols int
	// Entries counts what the file stores, before mirroring and summing duplicates.
	Entries  int
	Symmetry Symmetry
	// Dense is set when the file lists values without positions.
	Dense bool
	// At most one of these is set; with none the values are real. Pattern means
	// positions without values, each of which counts as 1.
	Complex, Integer, Pattern bool
	// Type is the element type that a binary file stores: the name of a Go type,
	// "float16" or "bool". It is empty for text.
	Type string
	// RightHandSides counts those that follow the matrix in a Harwell-Boeing file.
	RightHandSides int
}

// Symmetry says how the entries that a file omits follow from those it stores.
type Symmetry string

// The symmetries have the names that Matrix Market gives them.
const (
	General       Symmetry = "general"        // nothing is mirrored
	Symmetric     Symmetry = "symmetric"      // a(j,i) = a(i,j)
	SkewSymmetric Symmetry = "skew-symmetric" // a(j,i) = −a(i,j)
	Hermitian     Symmetry = "hermitian"      // a(j,i) = conj a(i,j)
)

// String returns the name, such as "skew-symmetric".
func (s Symmetry) String() string { return string(s) }

func (s Symmetry) known() bool {
	return s == General || s == Symmetric || s == SkewSymmetric || s == Hermitian
}

func (s Symmetry) checkSquare(rows, cols int) error {
	if s != General && rows != cols {
		return malformed("a %s matrix must be square, but this one is %d×%d", s, rows, cols)
	}
	return nil
}

// maxComments is the most bytes of comments that a Reader gives.
const maxComments = 16 << 10

// comments holds lines with their ends, up to the first that passes maxComments.
type comments []byte

func (c *comments) add(line []byte) {
	if len(*c) <= maxComments {
		*c = append(append(*c, line[:min(len(line), maxComments+1)]...), '\n')
	}
}

func (c comments) String() string {
	text := string(bytes.TrimSuffix(c, []byte("\n")))
	if len(c) > maxComments {
		text = text[:maxComments] + "…"
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
