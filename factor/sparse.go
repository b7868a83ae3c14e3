package factor

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/inspect"
)

// Sparse is a factored sparse matrix A, as the operator A⁻¹. It keeps a copy of A for
// iterative refinement, so later changes to A do not reach it. For a matrix on a GPU it is
// made on the host and applied on the GPU. Any number of goroutines may solve with it.
type Sparse[T basalt.Float] struct {
	analysis *Analysis[T]
	state    *sparseState[T]
}

// NewSparseCholesky factors a symmetric positive definite matrix, of which both triangles are
// stored. Any other symmetric matrix gives a [*basalt.PivotError].
func NewSparseCholesky[T basalt.Float](ctx context.Context, a *basalt.CSR[T], opts *SparseOptions) (*Sparse[T], error) {
	return newSparse(ctx, "factor.NewSparseCholesky", a, MethodCholesky, opts)
}

// NewSparseLDL factors a symmetric matrix, of which both triangles are stored, with pivots of
// order 1 and 2. It suits saddle-point matrices. A singular one gives a [*basalt.PivotError].
func NewSparseLDL[T basalt.Float](ctx context.Context, a *basalt.CSR[T], opts *SparseOptions) (*Sparse[T], error) {
	return newSparse(ctx, "factor.NewSparseLDL", a, MethodLDL, opts)
}

// NewSparseLU factors a square matrix, with matching, scaling and threshold pivoting. A singular
// one gives a [*basalt.PivotError].
func NewSparseLU[T basalt.Float](ctx context.Context, a *basalt.CSR[T], opts *SparseOptions) (*Sparse[T], error) {
	return newSparse(ctx, "factor.NewSparseLU", a, MethodLU, opts)
}

// NewSparseQR factors a matrix of any shape and rank. Its solves give the x of least norm
// among those that minimise ‖b − A·x‖₂. [Sparse.Rank] tells the rank.
func NewSparseQR[T basalt.Float](ctx context.Context, a *basalt.CSR[T], opts *SparseOptions) (*Sparse[T], error) {
	return newSparse(ctx, "factor.NewSparseQR", a, MethodQR, opts)
}

func newSparse[T basalt.Float](ctx context.Context, op string, a *basalt.CSR[T], method Method, opts *SparseOptions) (f *Sparse[T], err error) {
	c := driver.Call{Op: op, Kind: driver.SpanSolver}
	if an, m := analyze(ctx, &c, a, method, opts); an != nil {
		f = an.factor(ctx, &c, a, m)
	}
	return f, c.End()
}

func (f *Sparse[T]) orEmpty() *Sparse[T] {
	if f == nil || f.state == nil {
		return &Sparse[T]{new(Analysis[T]), new(sparseState[T])}
	}
	return f
}

// Refactor factors new values on the same pattern, without a new analysis. If it fails, the
// old factors stay. No other goroutine may use f meanwhile.
func (f *Sparse[T]) Refactor(ctx context.Context, a *basalt.CSR[T]) error {
	c := driver.Call{Op: "factor.Sparse.Refactor", Kind: driver.SpanSolver}
	driver.ReadRows(&c, "the factorization", f.orEmpty().state.matrix)
	if fresh := f.Analysis().factorChecked(ctx, &c, a); fresh != nil {
		f.Free()
		f.state = fresh.state
	}
	return c.End()
}

// Analysis returns the analysis, which can factor other matrices of the same pattern.
func (f *Sparse[T]) Analysis() *Analysis[T] { return f.orEmpty().analysis }

// Dims returns the shape of the inverse, which is that of Aᵀ.
func (f *Sparse[T]) Dims() (rows, cols int) {
	return f.Analysis().pattern.Cols, f.Analysis().pattern.Rows
}

// Device returns the device of A.
func (f *Sparse[T]) Device() *basalt.Device { return (*basalt.Device)(f.Analysis().device) }

// Apply solves A·dst = b. The two do not overlap. It refines the solution with residuals of
// twice the precision, and waits for the device. A solution that overflows is [basalt.ErrSingular].
func (f *Sparse[T]) Apply(dst, b *basalt.Vector[T]) error {
	return f.applyVector("factor.Sparse.Apply", dst, b, false)
}

// ApplyTrans solves Aᵀ·dst = b, as Apply does.
func (f *Sparse[T]) ApplyTrans(dst, b *basalt.Vector[T]) error {
	return f.applyVector("factor.Sparse.ApplyTrans", dst, b, true)
}

func (f *Sparse[T]) applyVector(op string, dst, b *basalt.Vector[T], transposed bool) error {
	c := driver.Call{Op: op}
	out, in := driver.Write(&c, "dst", (*driver.Vector[T])(dst)), driver.Read(&c, "b", (*driver.Vector[T])(b))
	f.orEmpty().state.solve(&c, driver.ColumnBlock(out), driver.ColumnBlock(in), transposed)
	return c.End()
}

// ApplyDense solves A·dst = B for all columns of B, as Apply does.
func (f *Sparse[T]) ApplyDense(dst, b *basalt.Dense[T]) error {
	c := driver.Call{Op: "factor.Sparse.ApplyDense"}
	out, in := driver.WriteDense(&c, "dst", (*driver.Dense[T])(dst)), driver.ReadDense(&c, "b", (*driver.Dense[T])(b))
	f.orEmpty().state.solve(&c, out, in, false)
	return c.End()
}

// NNZ returns the number of entries in the factors.
func (f *Sparse[T]) NNZ() int { return f.orEmpty().state.facts.Entries }

// Rank returns the rank that QR has found. For the other methods it is the order of A.
func (f *Sparse[T]) Rank() int { return f.orEmpty().state.facts.Rank }

// LogDet returns log |det A| and the sign of det A. After QR they are NaN and 0. PARDISO's LDL
// and LU do not tell them, so then the first call factors A again; if that fails they are NaN and 0.
func (f *Sparse[T]) LogDet() (logAbs float64, sign int) {
	if method := f.Analysis().method; !method.symmetric() && method != MethodLU {
		return math.NaN(), 0
	}
	if f.state.facts.Sign == 0 {
		f.state.determinant.Do(f.findDeterminant)
		return f.state.determinant.LogDet, f.state.determinant.Sign
	}
	return f.state.facts.LogDet, f.state.facts.Sign
}

// findDeterminant factors A again with Basalt's own code.
func (f *Sparse[T]) findDeterminant() {
	options := f.analysis.options
	options.Library = OwnLibrary
	own, err := newSparse(context.Background(), "factor.Sparse.LogDet", (*basalt.CSR[T])(f.state.matrix), f.analysis.method, &options)
	if f.state.determinant.LogDet = math.NaN(); err == nil {
		f.state.determinant.Facts = own.state.facts
		own.Free()
	}
}

// Cond estimates the condition number, as [LU.Cond] does. It is +Inf if the rank is not full.
func (f *Sparse[T]) Cond() (float64, error) {
	c := driver.Call{Op: "factor.Sparse.Cond", Kind: driver.SpanSolver}
	m := driver.RowsOnHost(&c, driver.ReadRows(&c, "the factorization", f.orEmpty().state.matrix))
	if err := c.End(); err != nil || min(m.Rows, m.Cols) == 0 {
		return 1, err
	}
	if f.Rank() < min(m.Rows, m.Cols) {
		return math.Inf(1), nil
	}
	sums := make([]float64, m.Cols)
	for k, v := range m.Values {
		sums[m.Column[k]] += math.Abs(float64(v))
	}
	cond, err := inspect.Condition[T](f.Device(), f, slices.Max(sums))
	return cond, fault.In(c.Op, err)
}

// Inertia counts the eigenvalues of A by their signs. After LU and QR it is [errors.ErrUnsupported].
func (f *Sparse[T]) Inertia() (Inertia, error) {
	if !f.Analysis().method.symmetric() {
		return Inertia{}, fault.New(errors.ErrUnsupported, "factor.Sparse.Inertia: it needs cholesky or ldl factors")
	}
	return Inertia{Positive: f.analysis.pattern.Rows - f.state.facts.Negative, Negative: f.state.facts.Negative}, nil
}

// Free releases the factors, as [basalt.Vector.Free] does. The analysis stays usable.
func (f *Sparse[T]) Free() { f.orEmpty().state.free() }
