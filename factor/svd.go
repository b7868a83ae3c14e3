package factor

import (
	"cmp"
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/inspect"
)

// SVDOptions adjusts [NewSVD]. A nil pointer selects the defaults.
type SVDOptions struct {
	// Full makes U and V square. By default they have min(m, n) columns.
	Full bool
	// ValuesOnly leaves out U and V, which is faster. It excludes Full.
	ValuesOnly bool
	// RankTol is the size, relative to the largest, up to which a singular value counts
	// as zero. The default is 4·√max(m, n)·ε.
	RankTol float64

	_ [0]func() // not comparable, so that it can gain fields of any type
}

// SVD is the singular value decomposition A = U·Σ·Vᵀ of an m×n matrix. As an operator it is the
// pseudo-inverse A⁺. Any number of goroutines may use one.
type SVD[T basalt.Float] struct {
	rows, cols int
	options    SVDOptions
	rank       int
	cond       float64
	// memory holds the values, and then the vectors of the longer and of the shorter side.
	memory *driver.Vector[T]
	spares driver.Spares[T]
}

// NewSVD decomposes a copy of a, of any shape and rank, on its device, and waits for that. Each
// singular value is off by a small multiple of ε·‖A‖₂ at most. A matrix that holds NaN or Inf,
// or has a singular value that overflows T, is [basalt.ErrInvalid].
func NewSVD[T basalt.Float](a *basalt.Dense[T], opts *SVDOptions) (*SVD[T], error) {
	c := driver.Call{Op: "factor.NewSVD", Kind: driver.SpanSolver}
	f := newSVD(&c, driver.ReadDense(&c, theMatrix, (*driver.Dense[T])(a)), *cmp.Or(opts, &SVDOptions{}))
	if err := c.End(); err != nil {
		f.Free()
		return nil, err
	}
	return f, nil
}

func newSVD[T basalt.Float](c *driver.Call, a driver.Block[T], o SVDOptions) *SVD[T] {
	f := &SVD[T]{rows: a.Rows, cols: a.Cols, options: o, cond: 1}
	switch {
	case max(a.Rows, a.Cols) > math.MaxInt32:
		c.Refuse(fault.ErrTooLarge, "the matrix is %d×%d; a dimension is at most %d", a.Rows, a.Cols, math.MaxInt32)
	case o.Full && o.ValuesOnly:
		c.Refuse(fault.ErrInvalid, "Full and ValuesOnly exclude each other")
	case !(o.RankTol >= 0 && o.RankTol < 1):
		c.Refuse(fault.ErrInvalid, "RankTol is %v; it must be at least 0 and below 1", o.RankTol)
	}
	if c.Ready() {
		var err error
		_, _, size := f.layout()
		f.memory, err = driver.Alloc[T](c.Device(), size)
		c.Note(err)
		f.decompose(c, a)
	}
	return f
}

// layout returns where in memory the vectors of the longer and of the shorter side start, and its size.
func (f *SVD[T]) layout() (longAt, shortAt, size int) {
	long, short := max(f.rows, f.cols), min(f.rows, f.cols)
	if f.options.ValuesOnly {
		return short, short, short
	}
	longAt = driver.Aligned[T](short)
	shortAt = longAt + driver.Aligned[T](long*f.longCols())
	return longAt, shortAt, shortAt + short*short
}

func (f *SVD[T]) longCols() int {
	if f.options.Full {
		return max(f.rows, f.cols)
	}
	return min(f.rows, f.cols)
}

// parts holds the factors until c ends. With ValuesOnly, u and v are zero.
func (f *SVD[T]) parts(c *driver.Call) (values driver.Span[T], u, v driver.Block[T]) {
	long, short := max(f.rows, f.cols), min(f.rows, f.cols)
	memory := driver.Read(c, theFactorization, f.memory)
	if longAt, shortAt, size := f.layout(); !f.options.ValuesOnly {
		u = inspect.Columns(memory.Slice(longAt, shortAt), long, f.longCols())
		v = inspect.Columns(memory.Slice(shortAt, size), short, short).T()
	}
	if f.rows < f.cols {
		u, v = v, u
	}
	return memory.Slice(0, short), u, v
}

// withVectors is parts for an operation that needs U and V.
func (f *SVD[T]) withVectors(c *driver.Call) (values driver.Span[T], u, v driver.Block[T]) {
	if f.options.ValuesOnly {
		c.Refuse(fault.ErrInvalid, "the decomposition was made with ValuesOnly")
	}
	return f.parts(c)
}

func (f *SVD[T]) decompose(c *driver.Call, a driver.Block[T]) {
	values, u, v := f.parts(c)
	if values.Len == 0 {
		inspect.Identity(c, u)
		inspect.Identity(c, v)
		return
	}
	inspect.Finite(c, theMatrix, a)
	if a.Rows < a.Cols {
		a, u, v = a.T(), v, u
	}
	pitch := pitchFor[T](a.Rows)
	work := inspect.Columns(driver.Scratch[T](c, pitch*a.Cols), pitch, a.Cols).Sub(0, 0, a.Rows, a.Cols)
	if inspect.Copy(c, work, a); c.Err() != nil {
		return
	}
	if !f.options.ValuesOnly {
		v = v.T()
	}
	c.Note(driver.KernelsOf[T](c.Device()).Spectral.SVD(c.Stream(), values, u, v, work))
	if onHost := driver.OnHost(c, values); c.Err() == nil {
		f.measure(c, onHost)
	}
}

// measure sets the rank and the condition number.
func (f *SVD[T]) measure(c *driver.Call, values []T) {
	largest, least := float64(values[0]), float64(values[len(values)-1])
	if !(largest <= math.MaxFloat64) {
		c.Refuse(fault.ErrInvalid, "a singular value overflows %s", elem.Name[T]())
	}
	cutoff := largest * cmp.Or(f.options.RankTol, 4*math.Sqrt(float64(max(f.rows, f.cols)))*elem.Epsilon[T]())
	if f.rank = slices.IndexFunc(values, func(v T) bool { return float64(v) <= cutoff }); f.rank < 0 {
		f.rank = len(values)
	}
	if f.cond = math.Inf(1); least > 0 {
		f.cond = largest / least
	}
}

func (f *SVD[T]) orEmpty() *SVD[T] {
	if f == nil {
		return new(SVD[T])
	}
	return f
}

// Values sets dst to the min(m, n) singular values, descending.
func (f *SVD[T]) Values(dst *basalt.Vector[T]) error {
	c := driver.Call{Op: "factor.SVD.Values"}
	values, _, _ := f.orEmpty().parts(&c)
	out := driver.Write(&c, "dst", (*driver.Vector[T])(dst))
	if driver.SameLength(&c, "dst", out, "the result", values); c.Ready() {
		driver.Copy(&c, out, values)
	}
	return c.End()
}

// U sets dst, which has m rows, to the first columns of U: at most min(m, n) of them, or with
// Full m. The columns are orthonormal. Those past [SVD.Rank] lie in the null space of Aᵀ.
func (f *SVD[T]) U(dst *basalt.Dense[T]) error {
	c := driver.Call{Op: "factor.SVD.U"}
	_, u, _ := f.orEmpty().withVectors(&c)
	return copyLeading(&c, dst, "U", u)
}

// V is [SVD.U] for V, not its transpose, which has n rows. The columns past [SVD.Rank] lie in
// the null space of A, and with Full they span it.
func (f *SVD[T]) V(dst *basalt.Dense[T]) error {
	c := driver.Call{Op: "factor.SVD.V"}
	_, _, v := f.orEmpty().withVectors(&c)
	return copyLeading(&c, dst, "V", v)
}

// copyLeading fills dst from the first columns of vectors, and ends the call.
func copyLeading[T basalt.Float](c *driver.Call, dst *basalt.Dense[T], name string, vectors driver.Block[T]) error {
	out := driver.WriteDense(c, "dst", (*driver.Dense[T])(dst))
	if out.Rows != vectors.Rows || out.Cols > vectors.Cols {
		c.Refuse(fault.ErrShape, "dst is %d×%d, %s is %d×%d", out.Rows, out.Cols, name, vectors.Rows, vectors.Cols)
	}
	if c.Ready() {
		inspect.Copy(c, out, vectors.Sub(0, 0, out.Rows, out.Cols))
	}
	return c.End()
}

// Rank returns the number of singular values above RankTol.
func (f *SVD[T]) Rank() int { return f.orEmpty().rank }

// Cond returns the condition number in the 2-norm: the largest singular value over the least.
// It is +Inf if that is 0, and 1 for an empty matrix. A value near 1/ε or above has no correct digit.
func (f *SVD[T]) Cond() (float64, error) {
	c := driver.Call{Op: "factor.SVD.Cond"}
	if f.orEmpty().parts(&c); c.Err() != nil {
		return 0, c.End()
	}
	return f.cond, c.End()
}

// Dims returns the shape of A⁺, which is that of Aᵀ.
func (f *SVD[T]) Dims() (rows, cols int) { return f.orEmpty().cols, f.orEmpty().rows }

// Device returns the device that holds the factors.
func (f *SVD[T]) Device() *basalt.Device { return (*basalt.Device)(f.orEmpty().memory.Device()) }

// Free releases the factors' memory, as [basalt.Vector.Free] does.
func (f *SVD[T]) Free() {
	f.orEmpty().memory.Free()
	f.orEmpty().spares.Free()
}
