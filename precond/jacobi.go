package precond

import (
	"context"
	"errors"
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/inspect"
)

// Diagonal is a preconditioner that scales each element. Solvers merge it into
// their own passes over memory.
type Diagonal[T basalt.Float] driver.Diagonal[T]

// Jacobi returns the inverse of the diagonal of a, which is square and a
// [basalt.Diagonaler]. A diagonal entry that is absent, zero or too small to
// invert gives a [*basalt.PivotError]. Later changes to a do not reach the
// result. Jacobi waits for the device.
func Jacobi[T basalt.Float](a basalt.Operator[T]) (*Diagonal[T], error) {
	return jacobi("precond.Jacobi", a)
}

// Update makes m anew, as it was first made, from an a with the first matrix's order and device.
// If it fails, the old one stays. No other goroutine may use m meanwhile.
func (m *Diagonal[T]) Update(ctx context.Context, a basalt.Operator[T]) error {
	const op = "precond.Diagonal.Update"
	if err := inspect.Context(ctx); err != nil {
		return fault.In(op, err)
	}
	fresh, err := m.remade(op, a)
	if err != nil {
		return err
	}
	defer fresh.Free()
	c := driver.Call{Op: op}
	dst, src := driver.Write(&c, preconditioner, m.entries()), driver.Read(&c, "the matrix", fresh.entries())
	driver.SameLength(&c, preconditioner, dst, "the matrix's diagonal", src)
	driver.Copy(&c, dst, src)
	return c.End()
}

func (m *Diagonal[T]) remade(op string, a basalt.Operator[T]) (*Diagonal[T], error) {
	recipe := (*driver.Diagonal[T])(m).Recipe()
	if recipe == nil {
		return jacobi(op, a)
	}
	rows, release, err := byRows(a)
	if err != nil {
		return nil, fault.In(op, err)
	}
	defer release()
	fresh, err := recipe(op, (*driver.CSR[T])(rows))
	return (*Diagonal[T])(fresh), err
}

func jacobi[T basalt.Float](op string, a basalt.Operator[T]) (*Diagonal[T], error) {
	if a == nil {
		return nil, fault.New(basalt.ErrInvalid, "%s: the matrix is nil", op)
	}
	source, ok := a.(basalt.Diagonaler[T])
	if !ok {
		return nil, fault.New(errors.ErrUnsupported, "%s: %T has no methods Diagonal and Device", op, a)
	}
	rows, cols := a.Dims()
	if rows != cols {
		return nil, fault.New(basalt.ErrShape, "%s: matrix is %d×%d, not square", op, rows, cols)
	}
	defer (*driver.Device)(source.Device()).Begin(driver.SpanSolver, op).End()
	entries, err := basalt.NewVector[T](source.Device(), rows)
	if err == nil {
		err = source.Diagonal(entries)
	}
	if err = fault.In(op, err); err == nil {
		err = invert(op, (*driver.Vector[T])(entries))
	}
	if err != nil {
		entries.Free()
		return nil, err
	}
	return (*Diagonal[T])(driver.NewDiagonal((*driver.Vector[T])(entries), nil)), nil
}

func invert[T basalt.Float](op string, entries *driver.Vector[T]) error {
	c := driver.Call{Op: op, Kind: driver.SpanSolver}
	d := driver.Write(&c, "the diagonal", entries)
	if !c.Ready() {
		return c.End()
	}
	k := driver.KernelsOf[T](c.Device()).Level1
	firstNotFinite := func() (int, bool) {
		row, largest, err := k.MaxAbs(c.Stream(), d)
		c.Note(err)
		return row, !(largest <= math.MaxFloat64)
	}
	if row, found := firstNotFinite(); found {
		c.Note(notFinite(row))
	}
	c.Note(k.Reciprocal(c.Stream(), d, d))
	if row, found := firstNotFinite(); found {
		c.Note(fault.Singular(row, tooSmall[T]()))
	}
	return c.End()
}

func notFinite(row int) error {
	return fault.New(basalt.ErrInvalid, "the diagonal entry of row %d (counting from 0) is not finite", row)
}

func tooSmall[T basalt.Float]() string {
	return "the diagonal entry is zero or too small to invert as a " + elem.Name[T]()
}

func (m *Diagonal[T]) entries() *driver.Vector[T] { return (*driver.Diagonal[T])(m).Entries() }

// Dims returns the shape.
func (m *Diagonal[T]) Dims() (rows, cols int) { return m.entries().Len(), m.entries().Len() }

// Apply sets dst to x, scaled. dst may be x.
func (m *Diagonal[T]) Apply(dst, x *basalt.Vector[T]) error {
	c := driver.Call{Op: "precond.Diagonal.Apply"}
	d := driver.Read(&c, preconditioner, m.entries())
	out, in := driver.Write(&c, "dst", (*driver.Vector[T])(dst)), driver.Read(&c, "x", (*driver.Vector[T])(x))
	driver.SameLength(&c, preconditioner, d, "x", in)
	if driver.Elementwise(&c, "dst", out, "x", in); c.Ready() {
		c.Note(driver.KernelsOf[T](c.Device()).Level1.Multiply(c.Stream(), out, d, in))
	}
	return c.End()
}

// ApplyTrans is Apply, since the matrix is symmetric.
func (m *Diagonal[T]) ApplyTrans(dst, x *basalt.Vector[T]) error { return m.Apply(dst, x) }

// ApplyDense sets dst to x with its rows scaled. dst may be x.
func (m *Diagonal[T]) ApplyDense(dst, x *basalt.Dense[T]) error {
	const op = "precond.Diagonal.ApplyDense"
	c := driver.Call{Op: op}
	d, in := driver.Read(&c, preconditioner, m.entries()), driver.ReadDense(&c, "x", (*driver.Dense[T])(x))
	if in.Rows != d.Len {
		c.Refuse(basalt.ErrShape, "the preconditioner has %d columns, x is %d×%d", d.Len, in.Rows, in.Cols)
	}
	if err := c.End(); err != nil {
		return err
	}
	if err := dst.Copy(x); err != nil {
		return fault.In(op, err)
	}
	return fault.In(op, blas.ScaleRows[T](dst, (*basalt.Vector[T])(m.entries())))
}

// Diagonal sets dst to the factors by which elements are scaled.
func (m *Diagonal[T]) Diagonal(dst *basalt.Vector[T]) error {
	return fault.In("precond.Diagonal.Diagonal", blas.Copy(dst, (*basalt.Vector[T])(m.entries())))
}

// Device returns the device that holds the preconditioner.
func (m *Diagonal[T]) Device() *basalt.Device { return (*basalt.Device)(m.entries().Device()) }

// Free releases the preconditioner's memory, as [basalt.Vector.Free] does.
func (m *Diagonal[T]) Free() { m.entries().Free() }
