package precond

import (
	"context"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/chain"
	"github.com/basalt-go/basalt/internal/direct/order"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/incomplete"
	"github.com/basalt-go/basalt/internal/sparse"
)

// Factored is the inverse of a product M of sparse triangles: what [SOR], [SSOR], [ILU0],
// [ILUT] and [IC0] return. They take a square matrix of finite values, work on the host, and
// wait for the device. A pivot that they cannot use gives a [*basalt.PivotError]. Later
// changes to the matrix do not reach the result.
//
// Their option Ordering changes M. The default is [basalt.MinimumDegree] for ILUT, and the
// matrix's own order for the others. On a GPU those take [basalt.ReverseCuthillMcKee] instead,
// if a sweep has a chain of more than 1000 rows and this makes it four times shorter.
type Factored[T basalt.Float] driver.Own[T]

func (m *Factored[T]) own() *driver.Own[T] { return (*driver.Own[T])(m) }

// Dims returns the shape.
func (m *Factored[T]) Dims() (rows, cols int) { return m.own().Dims() }

// Apply sets dst = M⁻¹·x. The two do not overlap.
func (m *Factored[T]) Apply(dst, x *basalt.Vector[T]) error {
	return m.own().Apply("precond.Factored.Apply", (*driver.Vector[T])(dst), (*driver.Vector[T])(x), false)
}

// ApplyTrans sets dst = M⁻ᵀ·x. Except after IC0, the first call transposes the factors on the host.
func (m *Factored[T]) ApplyTrans(dst, x *basalt.Vector[T]) error {
	return m.own().Apply("precond.Factored.ApplyTrans", (*driver.Vector[T])(dst), (*driver.Vector[T])(x), true)
}

// ApplyDense sets dst = M⁻¹·X.
func (m *Factored[T]) ApplyDense(dst, x *basalt.Dense[T]) error {
	return m.own().ApplyDense("precond.Factored.ApplyDense", (*driver.Dense[T])(dst), (*driver.Dense[T])(x))
}

// Update factors new values, with the first matrix's options and analysis. Another pattern is
// [basalt.ErrShape]. If it fails, the old factors stay; a solve under way keeps them anyway.
func (m *Factored[T]) Update(ctx context.Context, a basalt.Operator[T]) error {
	return update(ctx, "precond.Factored.Update", m.own(), a)
}

// NNZ returns the number of entries in the factors, where the diagonal counts once.
func (m *Factored[T]) NNZ() int { return currentEdition(m.own()).entries }

// Shift returns the s for which [IC0] has factored A + s·diag(A). For the others it is 0.
func (m *Factored[T]) Shift() float64 { return currentEdition(m.own()).shift }

// Device returns the device that holds the preconditioner.
func (m *Factored[T]) Device() *basalt.Device { return (*basalt.Device)(m.own().Device()) }

// Free releases the preconditioner's memory, as [basalt.Vector.Free] does.
func (m *Factored[T]) Free() { m.own().Free() }

func checkOrdering(c *driver.Call, o basalt.Ordering) {
	if o < basalt.AutoOrdering || o > basalt.Multicolor {
		c.Refuse(basalt.ErrInvalid, "Ordering is %d, which is none of the orderings", int(o))
	}
}

// ordered returns the rows of p in an order, or nil for their own.
func ordered(ctx context.Context, team sparse.Team, p sparse.Pattern, o basalt.Ordering) ([]int32, error) {
	if o == basalt.AutoOrdering || o == basalt.NaturalOrdering || p.Rows == 0 {
		return nil, nil
	}
	graph, err := order.Graph(p)
	if err != nil {
		return nil, err
	}
	if o == basalt.Multicolor {
		return incomplete.Colors(graph)
	}
	permutation, _, err := order.Symmetric(ctx, team, graph, sparse.Ordering(o))
	return permutation, err
}

// withoutLongChains is AutoOrdering for factors without fill on a GPU, where each row of a
// chain costs about a microsecond.
func withoutLongChains(ctx context.Context, team sparse.Team, p sparse.Pattern) ([]int32, error) {
	const longChain, gain = 1000, 4
	depth := incomplete.Depth(p, nil)
	if depth <= longChain {
		return nil, nil
	}
	permutation, err := ordered(ctx, team, p, basalt.ReverseCuthillMcKee)
	if err != nil || gain*incomplete.Depth(p, permutation) > depth {
		return nil, err
	}
	return permutation, nil
}

// sweepsOf returns the links that solve with the parts of m, which is a matrix placed by p.
// Without Rows, p leaves the matrix as it is.
func sweepsOf[T basalt.Float](m sparse.CSR[T], p incomplete.Placement[T], parts ...driver.Use) (f factoring[T], err error) {
	f.entries = len(m.Values)
	for _, part := range parts {
		f.links = append(f.links, chain.Link[T]{Matrix: m, Solves: true, Part: part})
	}
	if p.Rows == nil {
		return f, nil
	}
	in, err := incomplete.Selection(p.Rows, p.RowScale, false)
	if err != nil {
		return f, err
	}
	out, err := incomplete.Selection(p.Cols, p.ColScale, true)
	f.links = append(append([]chain.Link[T]{{Matrix: in}}, f.links...), chain.Link[T]{Matrix: out})
	return f, err
}
