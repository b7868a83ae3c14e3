package precond

import (
	"cmp"
	"context"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/direct/matching"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/incomplete"
	"github.com/basalt-go/basalt/internal/sparse"
)

// ILUTOptions adjusts [ILUT]. A nil pointer, or a zero field, selects the default.
type ILUTOptions struct {
	// DropTol is the size, relative both to the largest entry of its row in the scaled matrix
	// and to its pivot, up to which an entry is dropped. The default is 1e-4. It rises while
	// FillLimit binds.
	DropTol float64
	// FillLimit is the most entries that the factors have, as a multiple of the matrix's. It is
	// at least 1, may be +Inf, and by default is 10.
	FillLimit float64
	// PivotThreshold is the least size of a pivot, as a fraction of the largest candidate in
	// its row. It is at most 1, and by default 0.1.
	PivotThreshold float64
	// NoMatching leaves out the first step, which permutes large entries to the diagonal and
	// scales the columns.
	NoMatching bool
	Ordering   basalt.Ordering

	_ [0]func() // not comparable, so that it can gain fields of any type
}

// ILUT returns incomplete LU factors that keep the large entries, wherever they fall. It
// matches, scales, orders and pivots, and so suits hard nonsymmetric matrices, zeros on the
// diagonal included. A pivot that dropping has made zero is replaced by a small number.
// M is not symmetric. [Factored.Update] keeps the matching and the ordering, and pivots anew.
func ILUT[T basalt.Float](ctx context.Context, a basalt.Matrix[T], opts *ILUTOptions) (*Factored[T], error) {
	c, o := driver.Call{Op: "precond.ILUT", Kind: driver.SpanSolver}, orZero(opts)
	t := incomplete.Thresholds{Drop: cmp.Or(o.DropTol, 1e-4), Fill: cmp.Or(o.FillLimit, 10), Pivot: cmp.Or(o.PivotThreshold, 0.1)}
	switch checkOrdering(&c, o.Ordering); {
	case !(t.Drop > 0 && t.Drop <= 1):
		c.Refuse(basalt.ErrInvalid, "DropTol is %v, not between 0 and 1", t.Drop)
	case !(t.Fill >= 1):
		c.Refuse(basalt.ErrInvalid, "FillLimit is %v, not at least 1", t.Fill)
	case !(t.Pivot > 0 && t.Pivot <= 1):
		c.Refuse(basalt.ErrInvalid, "PivotThreshold is %v, not between 0 and 1", t.Pivot)
	}
	var start incomplete.Placement[T]
	own, err := newChained(ctx, &c, a, false, func(ctx context.Context, team sparse.Team, a sparse.CSR[T]) (f factoring[T], err error) {
		if start.Rows == nil {
			if start, err = placeForILUT(ctx, team, a, o); err != nil {
				return f, err
			}
		}
		m, final, err := incomplete.ILUT(ctx, a, start, t)
		if err != nil {
			return f, err
		}
		return sweepsOf(m, final, bothParts...)
	})
	return (*Factored[T])(own), err
}

// placeForILUT matches rows to columns, and orders the pairs.
func placeForILUT[T basalt.Float](ctx context.Context, team sparse.Team, a sparse.CSR[T], o ILUTOptions) (p incomplete.Placement[T], err error) {
	if err := hostmem.Check(a.Rows, 16); err != nil {
		return p, err
	}
	p.Rows, p.Cols, p.ColScale = make([]int32, a.Rows), make([]int32, a.Rows), slices.Repeat([]T{1}, a.Rows)
	for i := range int32(a.Rows) {
		p.Rows[i], p.Cols[i] = i, i
	}
	paired := a.Pattern()
	if !o.NoMatching && a.Rows > 0 {
		match, err := matching.Find(ctx, a)
		if err := cmp.Or(err, hostmem.Check(a.Rows+len(a.Column), 4)); err != nil {
			return p, err
		}
		for i, j := range match.Column {
			p.Rows[j] = int32(i)
		}
		p.ColScale, paired.Start, paired.Column = match.ColScale, make([]int32, 1, a.Rows+1), make([]int32, 0, len(a.Column))
		for _, i := range p.Rows {
			paired.Column = append(paired.Column, a.Column[a.Start[i]:a.Start[i+1]]...)
			paired.Start = append(paired.Start, int32(len(paired.Column)))
		}
	}
	permutation, err := ordered(ctx, team, paired, cmp.Or(o.Ordering, basalt.MinimumDegree))
	partner := slices.Clone(p.Rows)
	for k, j := range permutation {
		p.Rows[k], p.Cols[k] = partner[j], j
	}
	return p, err
}
