package dist

import (
	"cmp"
	"context"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/amg"
	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/inspect"
	"github.com/basalt-go/basalt/internal/shard"
	"github.com/basalt-go/basalt/internal/sparse"
	"github.com/basalt-go/basalt/precond"
)

// BlockOptions adjusts [Block]. A nil pointer, or a zero field, selects the default.
type BlockOptions[T basalt.Float] struct {
	// NoCoarse leaves out the coarse correction. The ranks then exchange nothing, but
	// iterations grow with their number. It suits a matrix that [AMG] does not.
	NoCoarse bool
	// Coarse adjusts the coarse levels, as the options of [AMG] do.
	Coarse precond.AMGOptions[T]

	_ [0]func() // not comparable, so that it can gain fields of any type
}

// Block returns the preconditioner in which each rank applies what local makes of its
// [CSR.Block], such as precond.IC0, ILU0 or AMG. Around that, a correction from the levels of
// [AMG] restores what the blocks leave out, so that iterations stay nearly level as ranks are
// added. The result is symmetric and definite if a and the local ones are.
//
// A rank without rows does not call local. Free also frees what local has returned. The result
// refers to a, which must outlive it.
func Block[T basalt.Float](ctx context.Context, a *CSR[T], local func(block *basalt.CSR[T]) (basalt.Operator[T], error), opts *BlockOptions[T]) (*Preconditioner[T], error) {
	c, o, given := driver.Call{Op: "dist.Block", Kind: driver.SpanSolver}, a.inner(), cmp.Or(opts, new(BlockOptions[T]))
	defer c.Abandon()
	p, settings := o.partition, coarseSettings(ctx, &c, o, &given.Coarse)
	if local == nil {
		c.Refuse(fault.ErrInvalid, "the function is nil")
	}
	if err := p.begin(&c, append(settingsFacts(&settings), o.fact(), shard.Flag("NoCoarse", given.NoCoarse))...); err != nil {
		return nil, err
	}
	own := makeLocal(&c, o, local)
	if given.NoCoarse {
		return (&Preconditioner[T]{partition: p, local: own}).complete(c.Op, c.Err())
	}
	h, err := coarsen(ctx, &c, o, settings)
	if err != nil {
		free(own)
		return nil, err
	}
	return planned(c.Op, o, h.BlockPlan(settings.Degree), own, nil)
}

func makeLocal[T basalt.Float](c *driver.Call, a *operator[T], local func(*basalt.CSR[T]) (basalt.Operator[T], error)) basalt.Operator[T] {
	if a.partition.count() == 0 {
		return noRows[T]{}
	}
	own, err := local(a.block())
	switch {
	case err != nil:
		c.Note(a.partition.locate(err))
		return nil
	case own == nil:
		c.Refuse(fault.ErrInvalid, "the function has returned no preconditioner")
	default:
		checkLocal(c, a.partition, own.Dims)
	}
	return own
}

// AMG returns one V-cycle of [precond.AMG] for the whole matrix, with every level spread over the
// ranks. Applying it takes exchanges between neighbours and no reduction. The levels are kept in T.
//
// NearNull has the rank's rows, and every rank owns whole nodes of BlockSize. A context that ends on
// one rank stops all. The result refers to a, which must outlive it.
func AMG[T basalt.Float](ctx context.Context, a *CSR[T], opts *precond.AMGOptions[T]) (*Preconditioner[T], error) {
	c, o := driver.Call{Op: "dist.AMG", Kind: driver.SpanSolver}, a.inner()
	defer c.Abandon()
	settings := coarseSettings(ctx, &c, o, opts)
	if err := o.partition.begin(&c, append(settingsFacts(&settings), o.fact())...); err != nil {
		return nil, err
	}
	h, err := coarsen(ctx, &c, o, settings)
	if err != nil {
		return nil, err
	}
	return planned(c.Op, o, h.MultigridPlan(settings.Degree), nil, nil)
}

func coarseSettings[T basalt.Float](ctx context.Context, c *driver.Call, a *operator[T], opts *precond.AMGOptions[T]) amg.Settings {
	if c.Note(inspect.Context(ctx)); a.stored == nil {
		refuseUnmade(c, "the matrix")
	}
	if opts != nil && opts.BlockSize > 0 && a.partition.count()%opts.BlockSize != 0 {
		c.Refuse(fault.ErrShape, "the rank owns %d rows, which is no multiple of the BlockSize %d", a.partition.count(), opts.BlockSize)
	}
	return (*amg.Options[T])(opts).Settings(c, a.partition.count())
}

func settingsFacts(s *amg.Settings) []shard.Fact {
	return []shard.Fact{
		shard.Number("BlockSize", float64(s.BlockSize)), shard.Number("the columns of NearNull", float64(len(s.NearNull))),
		shard.Number("Threshold", s.Threshold), shard.Number("Degree", float64(s.Degree)), shard.Number("CoarsestRows", float64(s.CoarsestRows)),
	}
}

// coarsen builds the levels, unless the call has failed on a rank.
func coarsen[T basalt.Float](ctx context.Context, c *driver.Call, a *operator[T], settings amg.Settings) (*shard.Hierarchy, error) {
	p, split := a.partition, a.onHost(c)
	if err := p.end(c, nil); err != nil {
		return nil, err
	}
	host, done := cpu.Beside[T]((*driver.Device)(a.device))
	defer done()
	h, err := shard.NewHierarchy(ctx, p.group(), p.ranges, a.stored.plan, split, settings.BlockSize, func(rows sparse.CSR[float64]) (*amg.Part, error) {
		finest, err := amg.NewPart[T](host.Team, rows, settings)
		return finest, p.locate(err)
	})
	return h, fault.In(c.Op, err)
}
