package factor

import (
	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/funcs"
	"github.com/basalt-go/basalt/internal/inspect"
)

// LDL is the factorization P·A·Pᵀ = L·D·Lᵀ of a symmetric matrix, which may be indefinite.
// D has blocks of 1×1 and 2×2. As an operator it is A⁻¹. Any number of goroutines may use one.
type LDL[T basalt.Float] dense[T]

// NewLDL factors a copy of the lower triangle of a, in ⅓·n³ operations on its device, and
// waits for that. The choice of pivots, and so the factors, may differ between back ends.
//
// A matrix that is not symmetric to rounding is [basalt.ErrInvalid], unless opts says LowerOnly.
// The other errors are those of [NewLU], and name a row.
func NewLDL[T basalt.Float](a *basalt.Dense[T], opts *DenseOptions) (*LDL[T], error) {
	f, err := newDense("factor.NewLDL", driver.LDL, new(ldlMethod[T]), a, opts)
	return (*LDL[T])(f), err
}

func (f *LDL[T]) inner() *dense[T] { return (*dense[T])(f) }

// Refactor replaces the factors by those of a, as [LU.Refactor] does.
func (f *LDL[T]) Refactor(a *basalt.Dense[T]) error {
	return f.inner().refactor("factor.LDL.Refactor", a)
}

// Dims returns the shape.
func (f *LDL[T]) Dims() (rows, cols int) { return f.inner().inverseDims() }

// Device returns the device that holds the factors.
func (f *LDL[T]) Device() *basalt.Device { return f.inner().device() }

// Free releases the factors' memory, as [basalt.Vector.Free] does.
func (f *LDL[T]) Free() { f.inner().free() }

// Apply sets dst = A⁻¹·x, under the rules of [LU.Apply].
func (f *LDL[T]) Apply(dst, x *basalt.Vector[T]) error {
	return f.inner().apply("factor.LDL.Apply", dst, x, false)
}

// ApplyTrans is Apply, since the matrix is symmetric.
func (f *LDL[T]) ApplyTrans(dst, x *basalt.Vector[T]) error {
	return f.inner().apply("factor.LDL.ApplyTrans", dst, x, true)
}

// ApplyDense is Apply for the columns of X.
func (f *LDL[T]) ApplyDense(dst, x *basalt.Dense[T]) error {
	return f.inner().applyDense("factor.LDL.ApplyDense", dst, x)
}

// Inverse sets dst = A⁻¹, and waits for the device.
func (f *LDL[T]) Inverse(dst *basalt.Dense[T]) error {
	return f.inner().inverse("factor.LDL.Inverse", dst)
}

// Cond estimates the condition number, as [LU.Cond] does.
func (f *LDL[T]) Cond() (float64, error) { return f.inner().cond("factor.LDL.Cond") }

// LogDet returns log |det A| and the sign of det A.
func (f *LDL[T]) LogDet() (logAbs float64, sign int) { return f.inner().logDet() }

// L sets dst to the lower triangle L, which has ones on its diagonal.
func (f *LDL[T]) L(dst *basalt.Dense[T]) error {
	return f.inner().triangle("factor.LDL.L", dst, false, true)
}

// D sets dst to the block-diagonal matrix D.
func (f *LDL[T]) D(dst *basalt.Dense[T]) error {
	c := driver.Call{Op: "factor.LDL.D"}
	return f.inner().use(&c, func(work driver.Block[T]) {
		n := work.Rows
		if out := destination(&c, dst, n, n); c.Ready() && n > 0 {
			coupling := f.method.(*ldlMethod[T]).coupling[:n-1]
			inspect.Zero(&c, out)
			driver.Copy(&c, inspect.Diagonal(out), inspect.Diagonal(work))
			driver.Upload(&c, inspect.Diagonal(out.Sub(1, 0, n-1, n)), coupling)
			driver.Upload(&c, inspect.Diagonal(out.Sub(0, 1, n, n-1)), coupling)
		}
	})
}

// Permutation returns P as a new slice p: element (i, j) of L·D·Lᵀ is element (p[i], p[j]) of A.
func (f *LDL[T]) Permutation() []int { return f.inner().permutation() }

// Inertia counts the eigenvalues of A by their signs.
func (f *LDL[T]) Inertia() (inertia Inertia, err error) {
	err = f.inner().use(&driver.Call{Op: "factor.LDL.Inertia"}, func(driver.Block[T]) {
		for _, pivot := range f.pivots {
			if pivot < 0 {
				inertia.Negative++
			} else {
				inertia.Positive++
			}
		}
	})
	return inertia, err
}

// ldlMethod keeps D⁻¹ in the two extra vectors: its diagonal, and what lies beside that.
type ldlMethod[T basalt.Float] struct{ coupling []T }

func (m *ldlMethod[T]) Factor(c *driver.Call, f *dense[T], work, _ driver.Block[T]) {
	n := work.Rows
	m.coupling = make([]T, n)
	c.Note(driver.KernelsOf[T](c.Device()).Factor.LDL(c.Stream(), work, f.order, m.coupling))
	f.readPivots(c, work)
	diagonal, beside := make([]T, n), make([]T, n)
	for i := 0; i < len(f.pivots); i++ {
		off := float64(m.coupling[i])
		if off == 0 {
			diagonal[i] = T(1 / f.pivots[i])
			continue
		}
		// Either rule of pivoting takes a 2×2 block only if its determinant, off·rest, is negative.
		first, second := f.pivots[i]/off, f.pivots[i+1]/off
		rest := (first*second - 1) * off
		diagonal[i], diagonal[i+1], beside[i] = T(second/rest), T(first/rest), T(-1/rest)
		f.pivots[i], f.pivots[i+1] = off, rest
		i++
	}
	driver.Upload(c, f.extra(work, 0), diagonal)
	driver.Upload(c, f.extra(work, 1), beside)
}

var multiplyAdd = funcs.Named("FMA")

// Solve uses the memory after x for a second block of its size.
func (*ldlMethod[T]) Solve(c *driver.Call, f *dense[T], work, x driver.Block[T], _ bool) {
	n, l := x.Rows, driver.Triangle[T]{Block: work, Unit: true}
	substitute(c, x, l, false)
	y := x.Sub(0, x.Cols, n, x.Cols)
	inspect.Copy(c, y, x)
	to, from, diagonal := x.Region(), y.Region(), inspect.Repeated(f.extra(work, 0), x.Cols)
	driver.ApplyFunc(c, funcs.Mul, &to, &diagonal, &from)
	beside := inspect.Repeated(f.extra(work, 1).Slice(0, n-1), x.Cols)
	for row := range 2 {
		to, from = x.Sub(row, 0, n-1, x.Cols).Region(), y.Sub(1-row, 0, n-1, x.Cols).Region()
		driver.ApplyFunc(c, multiplyAdd, &to, &beside, &from, &to)
	}
	substitute(c, x, l, true)
}
