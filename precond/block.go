package precond

import (
	"cmp"
	"context"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/chain"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/incomplete"
	"github.com/basalt-go/basalt/internal/sparse"
)

// BlockJacobiOptions adjusts [BlockJacobi]. A nil pointer selects the defaults. At most one field is
// set, and a block has at most 1024 rows.
type BlockJacobiOptions struct {
	// Size is the number of rows in each block but the last, which may have fewer. The default is 4.
	Size int
	// Sizes is the number of rows in each block. They add up to the matrix's.
	Sizes []int
}

const largestBlock = 1024

// BlockDiagonal is the inverse of a block-diagonal matrix M.
type BlockDiagonal[T basalt.Float] driver.Own[T]

// BlockJacobi returns the inverse of the diagonal blocks of a, which is square and finite. It
// inverts them on the host, with pivoting, and waits for the device. A singular block gives a
// [*basalt.PivotError]. The result is symmetric if a is, and later changes to a do not reach it.
func BlockJacobi[T basalt.Float](a basalt.Matrix[T], opts *BlockJacobiOptions) (*BlockDiagonal[T], error) {
	c, o := driver.Call{Op: "precond.BlockJacobi", Kind: driver.SpanSolver}, orZero(opts)
	sizes := o.Sizes
	if sizes == nil {
		sizes = []int{cmp.Or(o.Size, 4)}
	} else if o.Size != 0 {
		c.Refuse(basalt.ErrInvalid, "both Size and Sizes are set")
	}
	for _, size := range sizes {
		if size < 1 {
			c.Refuse(basalt.ErrInvalid, "a block has %d rows", size)
		} else if size > largestBlock {
			c.Refuse(basalt.ErrTooLarge, "a block has %d rows, and the limit is %d", size, largestBlock)
		}
	}
	var bounds []int
	own, err := newChained(context.Background(), &c, a, true, func(_ context.Context, team sparse.Team, a sparse.CSR[T]) (f factoring[T], err error) {
		if bounds == nil {
			if bounds, err = blockBounds(a.Rows, sizes, o.Sizes == nil); err != nil {
				return f, err
			}
		}
		m, err := incomplete.InvertBlocks(team, a, bounds)
		return factoring[T]{links: []chain.Link[T]{{Matrix: m}}}, err
	})
	return (*BlockDiagonal[T])(own), err
}

// blockBounds returns the first row of each block, and then n.
func blockBounds(n int, sizes []int, repeat bool) ([]int, error) {
	if repeat {
		sizes = slices.Repeat(sizes, (n+sizes[0]-1)/sizes[0])
	}
	bounds := make([]int, len(sizes)+1)
	for b, size := range sizes {
		bounds[b+1] = bounds[b] + size
	}
	if total := bounds[len(sizes)]; !repeat && total != n {
		return nil, fault.New(basalt.ErrShape, "the blocks have %d rows in all, the matrix %d", total, n)
	}
	bounds[len(sizes)] = n
	return bounds, nil
}

func (m *BlockDiagonal[T]) own() *driver.Own[T] { return (*driver.Own[T])(m) }

// Dims returns the shape.
func (m *BlockDiagonal[T]) Dims() (rows, cols int) { return m.own().Dims() }

// Apply sets dst = M⁻¹·x. The two do not overlap.
func (m *BlockDiagonal[T]) Apply(dst, x *basalt.Vector[T]) error {
	return m.own().Apply("precond.BlockDiagonal.Apply", (*driver.Vector[T])(dst), (*driver.Vector[T])(x), false)
}

// ApplyTrans sets dst = M⁻ᵀ·x. The first call transposes the blocks on the host.
func (m *BlockDiagonal[T]) ApplyTrans(dst, x *basalt.Vector[T]) error {
	return m.own().Apply("precond.BlockDiagonal.ApplyTrans", (*driver.Vector[T])(dst), (*driver.Vector[T])(x), true)
}

// ApplyDense sets dst = M⁻¹·X.
func (m *BlockDiagonal[T]) ApplyDense(dst, x *basalt.Dense[T]) error {
	return m.own().ApplyDense("precond.BlockDiagonal.ApplyDense", (*driver.Dense[T])(dst), (*driver.Dense[T])(x))
}

// Update inverts the blocks of new values, as [Factored.Update] factors them.
func (m *BlockDiagonal[T]) Update(ctx context.Context, a basalt.Operator[T]) error {
	return update(ctx, "precond.BlockDiagonal.Update", m.own(), a)
}

// Device returns the device that holds the preconditioner.
func (m *BlockDiagonal[T]) Device() *basalt.Device { return (*basalt.Device)(m.own().Device()) }

// Free releases the preconditioner's memory, as [basalt.Vector.Free] does.
func (m *BlockDiagonal[T]) Free() { m.own().Free() }
