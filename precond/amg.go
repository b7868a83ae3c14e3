package precond

import (
	"context"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/amg"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/inspect"
)

// Multigrid is a preconditioner that applies one V-cycle of algebraic multigrid.
type Multigrid[T basalt.Float] driver.Own[T]

// AMGOptions adjusts [AMG]. A nil pointer, or a zero field, selects the default.
type AMGOptions[T basalt.Float] struct {
	// BlockSize is the number of consecutive unknowns that belong to one node, such
	// as 3 for the displacements of a solid. The default is 1, and the most 64.
	BlockSize int
	// NearNull has up to 64 columns that the matrix maps to almost zero away from the
	// boundary, such as the rigid-body modes of a solid. It is copied, from any device.
	// The default is one constant column for each unknown of a node.
	NearNull *basalt.Dense[T]
	// Threshold is the fraction of a node's strongest coupling up to which another is too
	// weak to coarsen along. It lies below 1, and the default is 0.08.
	Threshold float64
	// Degree is that of the Chebyshev smoother before and after each coarse
	// correction. The default is 2, and the most 8.
	Degree int
	// CoarsestRows is the size from which a level is inverted. The default is 150, and the most 2000.
	CoarsestRows int
	// FullPrecision keeps the hierarchy of a float64 matrix in float64. By default it is
	// kept in float32 unless the matrix proves too ill-conditioned for that.
	FullPrecision bool
}

// AMG builds a smoothed-aggregation multigrid preconditioner for the square matrix a. It
// suits matrices that are definite, of either sign, or semidefinite, and mildly nonsymmetric
// ones. For a symmetric definite matrix it is symmetric and definite, so CG may use it.
//
// The set-up runs on the host's threads, copies a from a GPU, and waits for the device.
// Cycles run on the device alone. Later changes to a do not reach the result; see
// [Multigrid.Update]. A zero diagonal entry gives a [*basalt.PivotError]. The pattern of a
// Dense is its nonzero entries.
func AMG[T basalt.Float](ctx context.Context, a basalt.Matrix[T], opts *AMGOptions[T]) (*Multigrid[T], error) {
	c := driver.Call{Op: "precond.AMG", Kind: driver.SpanSolver}
	stored, release, err := byRows[T](a)
	if err != nil {
		return nil, fault.In(c.Op, err)
	}
	defer release()
	c.Note(inspect.Context(ctx))
	rows := driver.ReadRows(&c, "the matrix", (*driver.CSR[T])(stored))
	if rows.Rows != rows.Cols {
		c.Refuse(basalt.ErrShape, "matrix is %d×%d, not square", rows.Rows, rows.Cols)
	}
	var routine amg.Routine[T]
	if settings := (*amg.Options[T])(opts).Settings(&c, rows.Rows); c.Err() == nil {
		routine = amg.New(ctx, &c, (*driver.CSR[T])(stored), settings)
	}
	if err := c.End(); err != nil {
		return nil, err
	}
	return (*Multigrid[T])(driver.NewOwn[T](routine)), nil
}

func (m *Multigrid[T]) own() *driver.Own[T] { return (*driver.Own[T])(m) }

// Update makes m the preconditioner of a, which has the same pattern as the first matrix.
// It does as little as the change allows: it recomputes the first level alone if the values
// have moved by less than a quarter, apart from a common factor; every level but not the
// transfers between them if they have moved further; and everything if the couplings within
// a row have shifted fourfold. After an error m is as it was. Solves that are under way go
// on with the old values.
func (m *Multigrid[T]) Update(ctx context.Context, a basalt.Operator[T]) error {
	c := driver.Call{Op: "precond.Multigrid.Update", Kind: driver.SpanSolver}
	stored, release, err := byRows(a)
	if err != nil {
		return fault.In(c.Op, err)
	}
	defer release()
	routine, ok := m.own().Routine().(amg.Routine[T])
	if !ok {
		refuseUnmade(&c)
	}
	if c.Note(inspect.Context(ctx)); c.Err() == nil {
		routine.Update(ctx, &c, (*driver.CSR[T])(stored))
	}
	return c.End()
}

// Dims returns the shape.
func (m *Multigrid[T]) Dims() (rows, cols int) { return m.own().Dims() }

// Apply sets dst = M⁻¹·x, for disjoint vectors. It does not wait for the device.
func (m *Multigrid[T]) Apply(dst, x *basalt.Vector[T]) error {
	return m.own().Apply("precond.Multigrid.Apply", (*driver.Vector[T])(dst), (*driver.Vector[T])(x), false)
}

// ApplyTrans sets dst = M⁻ᵀ·x. The first call transposes the levels, and waits for that.
func (m *Multigrid[T]) ApplyTrans(dst, x *basalt.Vector[T]) error {
	return m.own().Apply("precond.Multigrid.ApplyTrans", (*driver.Vector[T])(dst), (*driver.Vector[T])(x), true)
}

// ApplyDense is Apply for each column.
func (m *Multigrid[T]) ApplyDense(dst, x *basalt.Dense[T]) error {
	return m.own().ApplyDense("precond.Multigrid.ApplyDense", (*driver.Dense[T])(dst), (*driver.Dense[T])(x))
}

// Device returns the device that holds the preconditioner.
func (m *Multigrid[T]) Device() *basalt.Device { return (*basalt.Device)(m.own().Device()) }

// Free releases the preconditioner's memory, as [basalt.Vector.Free] does.
func (m *Multigrid[T]) Free() { m.own().Free() }
