package factor

import (
	"cmp"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/inspect"
)

// LeastSquaresOptions adjusts [LeastSquares]. A nil pointer selects the defaults.
type LeastSquaresOptions struct {
	// RankTol is the size, relative to the largest, up to which a singular value counts as
	// zero. For measured data, set it to their relative error. The default is 4·√max(m, n)·ε.
	RankTol float64

	_ [0]func() // not comparable, so that it can gain fields of any type
}

// LeastSquaresResult is what [LeastSquares] has found out about the matrix.
type LeastSquaresResult struct {
	// Rank is the number of singular values above RankTol.
	Rank int
}

// LeastSquares sets x to the shortest of the vectors that minimise ‖b − A·x‖₂, for an A of any
// shape and rank. It works by [NewSVD], whose errors it shares, and waits for the device.
// x overlaps neither a nor b.
//
// The rank depends on the columns' scales, so give them comparable units. For a matrix
// that is known to have full rank, [NewQR] is faster.
func LeastSquares[T basalt.Float](x *basalt.Vector[T], a *basalt.Dense[T], b *basalt.Vector[T], opts *LeastSquaresOptions) (LeastSquaresResult, error) {
	c := driver.Call{Op: "factor.LeastSquares", Kind: driver.SpanSolver}
	out, in := driver.Write(&c, "x", (*driver.Vector[T])(x)), driver.Read(&c, "b", (*driver.Vector[T])(b))
	return leastSquares(&c, driver.ColumnBlock(out), a, driver.ColumnBlock(in), opts)
}

// LeastSquaresDense is [LeastSquares] for the columns of B.
func LeastSquaresDense[T basalt.Float](x, a, b *basalt.Dense[T], opts *LeastSquaresOptions) (LeastSquaresResult, error) {
	c := driver.Call{Op: "factor.LeastSquaresDense", Kind: driver.SpanSolver}
	return leastSquares(&c, driver.WriteDense(&c, "x", (*driver.Dense[T])(x)), a, driver.ReadDense(&c, "b", (*driver.Dense[T])(b)), opts)
}

// leastSquares ends the call.
func leastSquares[T basalt.Float](c *driver.Call, x driver.Block[T], matrix *basalt.Dense[T], b driver.Block[T], opts *LeastSquaresOptions) (LeastSquaresResult, error) {
	a := driver.ReadDense(c, theMatrix, (*driver.Dense[T])(matrix))
	switch {
	case x.Rows == a.Cols && b.Rows == a.Rows && x.Cols == b.Cols:
	case x.Cols == 1 && b.Cols == 1:
		c.Refuse(fault.ErrShape, "the matrix is %d×%d, x has %d elements and b %d", a.Rows, a.Cols, x.Rows, b.Rows)
	default:
		c.Refuse(fault.ErrShape, "the matrix is %d×%d, x is %d×%d and b %d×%d", a.Rows, a.Cols, x.Rows, x.Cols, b.Rows, b.Cols)
	}
	driver.DisjointBlocks(c, "x", x, theMatrix, a)
	driver.DisjointBlocks(c, "x", x, "b", b)
	inspect.Finite(c, "b", b)
	f := newSVD(c, a, SVDOptions{RankTol: cmp.Or(opts, &LeastSquaresOptions{}).RankTol})
	defer f.Free()
	if f.solve(c, x, b, false); c.Err() != nil {
		return LeastSquaresResult{}, c.End()
	}
	return LeastSquaresResult{Rank: f.rank}, c.End()
}
