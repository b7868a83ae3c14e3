package eigen

import (
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/funcs"
	"github.com/basalt-go/basalt/internal/inspect"
)

// DenseOptions adjusts [Symmetric] and [Generalized]. A nil pointer selects the defaults.
type DenseOptions struct {
	// LowerOnly reads the lower triangles alone, and skips the test of symmetry. For the
	// upper triangle, pass the matrix's T.
	LowerOnly bool

	_ [0]func() // not comparable, so that it can gain fields of any type
}

// Symmetric solves A·x = λ·x for a symmetric n×n matrix, on its device, and waits for that.
// It sets values to the n eigenvalues, ascending, and column j of the n×n vectors to a unit
// eigenvector for values[j]. The columns are orthogonal, also for equal values; their signs are
// arbitrary. With nil vectors it finds the values alone, which is faster.
//
// Each value is off by a small multiple of ε·‖A‖₂ at most. The destinations overlap neither
// each other nor a. A matrix that holds NaN or Inf, is not symmetric to rounding, or has an
// eigenvalue that overflows T is [basalt.ErrInvalid].
func Symmetric[T basalt.Float](values *basalt.Vector[T], vectors, a *basalt.Dense[T], opts *DenseOptions) error {
	p := newDenseProblem("eigen.Symmetric", values, vectors, opts)
	if matrix := p.operand("A", a); p.ready() {
		work := p.square()
		p.load("A", work, matrix)
		p.deliver(p.diagonalize(work), work)
	}
	return p.End()
}

// Generalized solves A·x = λ·B·x, as [Symmetric] does, for a symmetric A and a symmetric positive
// definite B. The eigenvectors X have Xᵀ·B·X = I. Errors in the values are of the size
// ε·‖A‖₂·‖B⁻¹‖₂, so the small ones lose accuracy if B is nearly singular.
//
// A B that is not positive definite gives a [*basalt.PivotError] with [basalt.ErrIndefinite]
// and the row in which that shows.
func Generalized[T basalt.Float](values *basalt.Vector[T], vectors, a, b *basalt.Dense[T], opts *DenseOptions) error {
	p := newDenseProblem("eigen.Generalized", values, vectors, opts)
	if stiffness, mass := p.operand("A", a), p.operand("B", b); p.ready() {
		// With B = L·Lᵀ, the vectors are L⁻ᵀ times those of L⁻¹·A·L⁻ᵀ.
		work, lower := p.square(), driver.Triangle[T]{Block: p.square()}
		if p.load("A", work, stiffness); p.LowerOnly {
			p.mirror(work, lower.Block)
		}
		p.load("B", lower.Block, mass)
		p.factor(lower.Block)
		driver.Trsm(&p.Call, work, 1, lower)
		driver.Trsm(&p.Call, work.T(), 1, lower)
		p.inRange("an eigenvalue", work)
		found := p.diagonalize(work)
		if p.wantVectors {
			driver.Trsm(&p.Call, work, 1, lower.T())
			p.inRange("an eigenvector", work)
		}
		p.deliver(found, work)
	}
	return p.End()
}

// denseProblem is a call with its destinations, which are written only once all has succeeded.
// Its methods do nothing after a failure.
type denseProblem[T basalt.Float] struct {
	driver.Call
	DenseOptions
	values      driver.Span[T]
	vectors     driver.Block[T]
	wantVectors bool
}

func newDenseProblem[T basalt.Float](op string, values *basalt.Vector[T], vectors *basalt.Dense[T], opts *DenseOptions) *denseProblem[T] {
	p := &denseProblem[T]{Call: driver.Call{Op: op, Kind: driver.SpanSolver}, wantVectors: vectors != nil}
	if opts != nil {
		p.DenseOptions = *opts
	}
	if p.values = driver.Write(&p.Call, "values", (*driver.Vector[T])(values)); p.wantVectors {
		p.vectors = driver.WriteDense(&p.Call, "vectors", (*driver.Dense[T])(vectors))
		driver.DisjointBlocks(&p.Call, "vectors", p.vectors, "values", driver.ColumnBlock(p.values))
	}
	return p
}

// operand holds a matrix, and checks it against the destinations.
func (p *denseProblem[T]) operand(name string, a *basalt.Dense[T]) driver.Block[T] {
	block := driver.ReadDense(&p.Call, name, (*driver.Dense[T])(a))
	switch n := block.Rows; {
	case block.Cols != n:
		p.Refuse(fault.ErrShape, "%s is %d×%d, not square", name, n, block.Cols)
	case p.values.Len != n:
		p.Refuse(fault.ErrShape, "%s is %d×%d, values has %d elements", name, n, n, p.values.Len)
	case p.wantVectors && (p.vectors.Rows != n || p.vectors.Cols != n):
		p.Refuse(fault.ErrShape, "%s is %d×%d, vectors is %d×%d", name, n, n, p.vectors.Rows, p.vectors.Cols)
	}
	driver.DisjointBlocks(&p.Call, "values", driver.ColumnBlock(p.values), name, block)
	driver.DisjointBlocks(&p.Call, "vectors", p.vectors, name, block)
	return block
}

// ready reports whether there is work to do.
func (p *denseProblem[T]) ready() bool { return p.Ready() && p.values.Len > 0 }

func (p *denseProblem[T]) square() driver.Block[T] {
	n := p.values.Len
	return inspect.Columns(driver.Scratch[T](&p.Call, n*n), n, n)
}

// load checks a matrix and copies it to dst.
func (p *denseProblem[T]) load(name string, dst, a driver.Block[T]) {
	var spares driver.Spares[T]
	defer spares.Free()
	if sums := inspect.Load(&p.Call, name, dst, a, p.LowerOnly, &spares); !p.LowerOnly {
		inspect.SymmetricGiven(&p.Call, name, a, sums)
	}
}

// mirror sets the upper triangle of a from the lower.
func (p *denseProblem[T]) mirror(a, scratch driver.Block[T]) {
	if p.Err() == nil {
		inspect.CopyLower(&p.Call, scratch, a, false)
		whole, lower, upper := a.Region(), scratch.Region(), scratch.T().Region()
		driver.ApplyFunc(&p.Call, funcs.Add, &whole, &lower, &upper)
		driver.Copy(&p.Call, inspect.Diagonal(a), inspect.Diagonal(scratch))
	}
}

// factor replaces the lower triangle of B by its Cholesky factor.
func (p *denseProblem[T]) factor(b driver.Block[T]) {
	if p.Err() != nil {
		return
	}
	row, err := driver.KernelsOf[T](p.Device()).Factor.Cholesky(p.Stream(), b)
	if p.Note(err); row >= 0 {
		p.Note(fault.Indefinite(row, "the pivot of B is not positive"))
	}
}

func (p *denseProblem[T]) inRange(what string, a driver.Block[T]) {
	if !(inspect.Largest(&p.Call, a) <= math.MaxFloat64) {
		p.Refuse(fault.ErrInvalid, "%s overflows %s", what, elem.Name[T]())
	}
}

// diagonalize returns the eigenvalues of work, and leaves the eigenvectors there if they are wanted.
func (p *denseProblem[T]) diagonalize(work driver.Block[T]) driver.Span[T] {
	values := driver.Scratch[T](&p.Call, work.Rows)
	if p.Err() == nil {
		p.Note(driver.KernelsOf[T](p.Device()).Spectral.Eigen(p.Stream(), values, work, p.wantVectors))
		p.inRange("an eigenvalue", driver.ColumnBlock(values))
	}
	return values
}

func (p *denseProblem[T]) deliver(values driver.Span[T], vectors driver.Block[T]) {
	if driver.Copy(&p.Call, p.values, values); p.wantVectors {
		inspect.Copy(&p.Call, p.vectors, vectors)
	}
}
