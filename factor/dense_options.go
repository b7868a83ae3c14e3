package factor

import (
	"math"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
)

// DenseOptions adjusts a dense factorization. A nil pointer selects the defaults. A field
// that does not apply to the method is [basalt.ErrInvalid].
type DenseOptions struct {
	// LowerOnly makes Cholesky and LDL read the lower triangle alone, and skip the test of
	// symmetry. For the upper triangle, pass the matrix's T.
	LowerOnly bool
	// Pivot makes QR order the columns by size, which reveals the rank.
	Pivot bool
	// RankTol is the size, relative to the first, up to which pivoted QR counts a diagonal
	// element of R as zero. The default is 4·√max(rows, cols)·ε.
	RankTol float64
	// AllowIllConditioned skips the tests that refuse a matrix as singular to working precision,
	// or LU as unstable. Solutions may then have no correct digit. A zero pivot is still an error.
	AllowIllConditioned bool

	_ [0]func() // not comparable, so that it can gain fields of any type
}

func (f *dense[T]) checkRequest(c *driver.Call) {
	switch o := f.options; {
	case f.kind != driver.QR && f.rows != f.cols:
		c.Refuse(fault.ErrShape, "the matrix is %d×%d, not square; QR takes any shape", f.rows, f.cols)
	case max(f.rows, f.cols) > math.MaxInt32:
		c.Refuse(fault.ErrTooLarge, "the matrix is %d×%d; a dimension is at most %d", f.rows, f.cols, math.MaxInt32)
	case o.LowerOnly && !f.symmetric():
		c.Refuse(fault.ErrInvalid, "LowerOnly is an option of Cholesky and LDL")
	case o.Pivot && f.kind != driver.QR:
		c.Refuse(fault.ErrInvalid, "Pivot is an option of QR")
	case o.RankTol != 0 && !o.Pivot:
		c.Refuse(fault.ErrInvalid, "RankTol is an option of QR with Pivot")
	case !(o.RankTol >= 0 && o.RankTol < 1):
		c.Refuse(fault.ErrInvalid, "RankTol is %v; it must be at least 0 and below 1", o.RankTol)
	}
}
