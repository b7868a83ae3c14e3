package factor

import (
	"math"
	"strconv"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
)

// Method is a kind of sparse factorization.
type Method string

// The methods. The function named for each says what it takes.
const (
	MethodCholesky Method = "cholesky" // [NewSparseCholesky]
	MethodLDL      Method = "ldl"      // [NewSparseLDL]
	MethodLU       Method = "lu"       // [NewSparseLU]
	MethodQR       Method = "qr"       // [NewSparseQR]
)

var driverMethods = map[Method]driver.Method{
	MethodCholesky: driver.Cholesky, MethodLDL: driver.LDL, MethodLU: driver.LU, MethodQR: driver.QR,
}

// String returns the name, as the basalt command spells it.
func (m Method) String() string { return string(m) }

func (m Method) symmetric() bool { return m == MethodCholesky || m == MethodLDL }

// Library says whose code factors a sparse matrix.
type Library int

// The libraries.
const (
	// DefaultLibrary is what `basalt ops` shows for the device.
	DefaultLibrary Library = iota
	// OwnLibrary is Basalt's code, on every device.
	OwnLibrary
	// VendorLibrary is PARDISO on mkl, and the deprecated sparse Cholesky and QR of
	// cuSOLVER on cuda. Where there is none the error is [errors.ErrUnsupported].
	VendorLibrary
)

// String returns "default", "own" or "vendor".
func (l Library) String() string {
	if l < DefaultLibrary || l > VendorLibrary {
		return "Library(" + strconv.Itoa(int(l)) + ")"
	}
	return [...]string{"default", "own", "vendor"}[l]
}

const defaultRefinements = 5

// SparseOptions adjusts a sparse factorization. A zero field, or a nil *SparseOptions, selects the default.
type SparseOptions struct {
	// Ordering is any but [basalt.Multicolor]. The default takes minimum degree or nested
	// dissection, whichever leaves less work.
	Ordering basalt.Ordering
	// PivotThreshold, up to 1, is the least size of a pivot of LU or LDL, as a fraction of the
	// largest entry in its column. A larger one is more stable, and gives larger factors.
	// The default is 0.01, or 0.1 in float32.
	PivotThreshold float64
	// RankTol is the fraction of a column's norm up to which QR counts what is left of it as zero.
	// The default is 10·√(rows+cols)·ε. QR loosens it up to 16 times where rounding noise keeps passing it.
	RankTol float64
	// Refinements limits the steps of iterative refinement in a solve. The default is 5, of
	// which most solves take one. A negative number turns refinement off.
	Refinements int
	// Library says whose code factors.
	Library Library

	_ [0]func() // not comparable, so that it can gain fields of any type
}

func (o *SparseOptions) check(c *driver.Call) {
	switch {
	case o.Ordering < basalt.AutoOrdering || o.Ordering > basalt.NaturalOrdering:
		c.Refuse(basalt.ErrInvalid, "Ordering is %s, which a complete factorization does not take", o.Ordering)
	case o.Library < DefaultLibrary || o.Library > VendorLibrary:
		c.Refuse(basalt.ErrInvalid, "Library is %d, which is none of the libraries", int(o.Library))
	case !(math.Min(o.PivotThreshold, o.RankTol) >= 0 && o.PivotThreshold <= 1 && o.RankTol < 1):
		c.Refuse(basalt.ErrInvalid, "PivotThreshold is %g and RankTol is %g; both must lie between 0 and 1", o.PivotThreshold, o.RankTol)
	}
}
