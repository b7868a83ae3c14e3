package precond

import (
	"context"
	"errors"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/chebyshev"
	"github.com/basalt-go/basalt/internal/driver"
)

// ChebyshevOptions adjusts [Chebyshev]. A nil pointer, or a zero field, selects the default.
type ChebyshevOptions struct {
	// Degree is that of the polynomial, and so the products with A in one application. It is at
	// most 64, and by default 4. An even one keeps the result positive definite even if Largest is too small.
	Degree int
	// Smallest and Largest bound the eigenvalues of D⁻¹·A that the polynomial is fitted to.
	// Largest is by default a tenth above the estimate of 30 Lanczos steps. Smallest is their
	// estimate too, but at least Largest/(2·(Degree+1)²), which is also its value if they do not run.
	Smallest, Largest float64
	// Device is where A works. It is needed only if A has no method Device that tells.
	Device *basalt.Device

	_ [0]func() // not comparable, so that it can gain fields of any type
}

// Polynomial is an approximate inverse M⁻¹ = p(D⁻¹·A)·D⁻¹ of an operator A.
type Polynomial[T basalt.Float] driver.Own[T]

// Chebyshev returns the polynomial p for which 1 − λ·p(λ) is least over an interval. It needs
// nothing but products with a, which is symmetric positive definite and may be matrix-free. D is
// the diagonal of a [basalt.Diagonaler], or else the identity. A diagonal entry that is not
// positive gives a [*basalt.PivotError], and a negative eigenvalue, if it is found,
// [basalt.ErrIndefinite]. Chebyshev waits for the device, and checks a stored matrix on the host.
//
// The result refers to a, which must outlive it, and needs [Polynomial.Update] if a changes.
func Chebyshev[T basalt.Float](a basalt.Operator[T], opts *ChebyshevOptions) (*Polynomial[T], error) {
	c, o := driver.Call{Op: "precond.Chebyshev", Kind: driver.SpanSolver}, orZero(opts)
	defer c.Abandon()
	shape := chebyshev.NewShape(&c, o.Degree, o.Smallest, o.Largest)
	order := -1
	own, err := newUpdatable(context.Background(), &c, a, func(_ context.Context, c *driver.Call, a basalt.Operator[T]) edition[T] {
		d := checkOperator(c, a, o.Device, order)
		e := fitPolynomial(c, d, a, shape)
		if c.Err() == nil {
			o.Device = (*basalt.Device)(d)
			order, _ = a.Dims()
		}
		return e
	})
	return (*Polynomial[T])(own), err
}

// checkOperator returns the device of a, unless a is unfit. A negative order allows any.
func checkOperator[T basalt.Float](c *driver.Call, a basalt.Operator[T], d *basalt.Device, order int) *driver.Device {
	switch a.(type) {
	case nil, *basalt.CSR[T], *basalt.CSC[T], *basalt.Dense[T]:
		if m := squareOnHost(c, a); c.Err() == nil {
			_, err := requireSymmetry(m)
			c.Note(err)
		}
	}
	if c.Err() != nil {
		return nil
	}
	if placed, ok := a.(interface{ Device() *basalt.Device }); ok && placed.Device() != nil {
		if d != nil && d != placed.Device() {
			c.Refuse(basalt.ErrDeviceMismatch, "the matrix is on a different device from the preconditioner")
		}
		d = placed.Device()
	}
	switch rows, cols := a.Dims(); {
	case rows != cols || rows < 0:
		c.Refuse(basalt.ErrShape, "matrix is %d×%d, not square", rows, cols)
	case order >= 0 && rows != order:
		c.Refuse(basalt.ErrShape, "the matrix has %d rows, the preconditioner %d", rows, order)
	case d == nil:
		c.Refuse(basalt.ErrInvalid, "%T does not tell its device, so the option Device must", a)
	}
	return (*driver.Device)(d)
}

// fitPolynomial does nothing once the call has failed.
func fitPolynomial[T basalt.Float](c *driver.Call, d *driver.Device, a basalt.Operator[T], shape chebyshev.Shape) (e edition[T]) {
	if c.Err() != nil {
		return e
	}
	n, _ := a.Dims()
	diagonal, err := chebyshev.DiagonalOrOnes(d, n, func(dst *driver.Vector[T]) error {
		if source, ok := a.(basalt.Diagonaler[T]); ok {
			return source.Diagonal((*basalt.Vector[T])(dst))
		}
		return errors.ErrUnsupported
	})
	apply := func(dst, x *driver.Vector[T]) error { return a.Apply((*basalt.Vector[T])(dst), (*basalt.Vector[T])(x)) }
	shape, err = chebyshev.Fit(d, shape, diagonal, apply, chebyshev.Alone(n), err)
	if c.Note(err); err != nil {
		return e
	}
	weights, err := driver.VectorOf("placing the diagonal", d, diagonal)
	c.Note(err)
	r := &richardson[T]{operator: a, weights: weights}
	for _, step := range shape.Steps() {
		r.steps = append(r.steps, T(step))
	}
	return edition[T]{Routine: r, smallest: shape.Smallest, largest: shape.Largest}
}

func (m *Polynomial[T]) own() *driver.Own[T] { return (*driver.Own[T])(m) }

// Dims returns the shape.
func (m *Polynomial[T]) Dims() (rows, cols int) { return m.own().Dims() }

// Apply sets dst = M⁻¹·x. The two do not overlap.
func (m *Polynomial[T]) Apply(dst, x *basalt.Vector[T]) error {
	c := driver.Call{Op: "precond.Polynomial.Apply"}
	out, in := driver.Write(&c, "dst", (*driver.Vector[T])(dst)), driver.Read(&c, "x", (*driver.Vector[T])(x))
	return m.apply(&c, driver.ColumnBlock(out), driver.ColumnBlock(in))
}

// ApplyTrans is Apply, since M is symmetric.
func (m *Polynomial[T]) ApplyTrans(dst, x *basalt.Vector[T]) error { return m.Apply(dst, x) }

// ApplyDense sets dst = M⁻¹·X.
func (m *Polynomial[T]) ApplyDense(dst, x *basalt.Dense[T]) error {
	c := driver.Call{Op: "precond.Polynomial.ApplyDense"}
	return m.apply(&c, driver.WriteDense(&c, "dst", (*driver.Dense[T])(dst)), driver.ReadDense(&c, "x", (*driver.Dense[T])(x)))
}

func (m *Polynomial[T]) apply(c *driver.Call, dst, x driver.Block[T]) error {
	defer c.Abandon()
	if u, ok := m.own().Routine().(*updatable[T]); ok && c.Err() == nil {
		u.mutex.RLock()
		r := u.current.Routine.(*richardson[T])
		weights := driver.Read(c, preconditioner, r.weights)
		u.mutex.RUnlock()
		r.applyBlock(c, dst, x, weights, &u.spares)
	} else {
		refuseUnmade(c)
	}
	return c.End()
}

// Update fits the polynomial to a, which takes the place of the first operator. It has the same
// order and device, and any pattern. If Update fails, the old polynomial stays.
func (m *Polynomial[T]) Update(ctx context.Context, a basalt.Operator[T]) error {
	return update(ctx, "precond.Polynomial.Update", m.own(), a)
}

// Interval returns the bounds that the polynomial is fitted to.
func (m *Polynomial[T]) Interval() (smallest, largest float64) {
	e := currentEdition(m.own())
	return e.smallest, e.largest
}

// Device returns the device that holds the preconditioner.
func (m *Polynomial[T]) Device() *basalt.Device { return (*basalt.Device)(m.own().Device()) }

// Free releases the preconditioner's memory, as [basalt.Vector.Free] does. It leaves A alone.
func (m *Polynomial[T]) Free() { m.own().Free() }
