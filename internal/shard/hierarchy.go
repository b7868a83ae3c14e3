package shard

import (
	"cmp"
	"context"

	"github.com/basalt-go/basalt/internal/amg"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// leastRows is the fewest rows of a coarse level that are worth a rank's messages. Ranks that
// would have fewer leave theirs to an earlier one, so the last levels lie on one rank.
const leastRows = 1000

// Level is a level of a multigrid hierarchy. All but the finest are divided by the norms of
// their rows, and R takes a residual of this level to one of the next, as either is kept.
type Level struct {
	// A is nil on the finest level, which is the user's matrix.
	A, P, R *Matrix
	// Inverse, if not nil, is two factors to be applied in turn. They need no exchange.
	Inverse []*Matrix
	Rows    int
}

// Hierarchy is the levels of smoothed aggregation over all ranks.
type Hierarchy struct {
	Levels []Level
	// Weights are those of the finest level's smoother.
	Weights []float64
}

// peers implements amg.Peers.
type peers struct {
	group Group
	halo  *Halo
	err   error
}

func (p *peers) Fetch(width int, pack func(int, []float64)) []float64 {
	values, err := p.halo.Fetch(p.group, width, pack)
	p.err = cmp.Or(p.err, err)
	return values
}

func (p *peers) Ask(own int, items []int, width int, pack func(int, []float64)) []float64 {
	owners, err := RangesOf(p.group, own)
	asking := peers{group: p.group}
	if asking.halo, err = NewHalo(p.group, owners, items, err); err != nil {
		p.err = cmp.Or(p.err, err)
		return make([]float64, width*len(items))
	}
	answers := asking.Fetch(width, pack)
	p.err = cmp.Or(p.err, asking.err)
	return answers
}

func (p *peers) Sum(values ...float64) []float64 {
	if p.err = cmp.Or(p.err, p.group.Sum(values)); p.err != nil {
		clear(values)
	}
	return values
}

func (p *peers) Before(count int) int {
	ranges, err := RangesOf(p.group, count)
	p.err = cmp.Or(p.err, err)
	return ranges[p.group.Rank()]
}

// NewHierarchy builds the coarse levels of a square matrix, of which the rank has s and whose
// unknowns come in nodes of the given size. begin takes the rank's rows.
func NewHierarchy(ctx context.Context, g Group, rows Ranges, halo *Halo, s *Split, node int, begin func(sparse.CSR[float64]) (*amg.Part, error)) (*Hierarchy, error) {
	joined, err := s.Join()
	a, err := withWholeNodes(g, &Matrix{rows, rows, joined, halo}, node, err)
	if err != nil {
		return nil, err
	}
	part, err := begin(a.Local)
	if err = Agree(g, cmp.Or(err, context.Cause(ctx))); err != nil {
		return nil, err
	}
	neighbours := &peers{group: g, halo: a.Halo}
	h := &Hierarchy{Levels: []Level{{Rows: a.Local.Rows}}, Weights: part.Weigh(neighbours)}
	unweigh := part.Signs()
	for {
		l := &h.Levels[len(h.Levels)-1]
		if len(h.Levels) > 1 && a.Rows.Len() <= part.CoarsestRows {
			if lower, upper, ok := part.Invert(); ok {
				l.Inverse = []*Matrix{{Local: lower, Halo: new(Halo)}, {Local: upper, Halo: new(Halo)}}
			}
			return h, neighbours.err
		}
		c := part.Coarsen(neighbours)
		if c == nil || neighbours.err != nil {
			return h, neighbours.err
		}
		if err := Agree(g, context.Cause(ctx)); err != nil {
			return nil, err
		}
		coarse, carried, err := l.assemble(g, a.Rows, c, max(leastRows, part.CoarsestRows), unweigh)
		if err != nil {
			return nil, err
		}
		part, err = part.Next(coarse.Local, carried)
		if err = Agree(g, cmp.Or(err, context.Cause(ctx))); err != nil {
			return nil, err
		}
		a, neighbours.halo = coarse, coarse.Halo
		weights := part.Weigh(neighbours)
		weighted := *coarse
		weighted.Local.Values, unweigh = append([]float64(nil), coarse.Local.Values...), part.Norms()
		scaleRows(&weighted.Local, weights)
		scaleRows(&l.R.Local, weights)
		h.Levels = append(h.Levels, Level{A: &weighted, Rows: coarse.Local.Rows})
	}
}

// assemble sets the transfers, with the columns of R multiplied by unweigh, and returns the next
// matrix and what its rows carry.
func (l *Level) assemble(g Group, fine Ranges, c *amg.Coarsening, least int, unweigh []float64) (next *Matrix, carried []float64, err error) {
	coarse, err := RangesOf(g, c.Own)
	if err != nil {
		return nil, nil, err
	}
	coarse = coarse.merged(least)
	room, noRoom := hostmem.Make[Triplet](max(len(c.P.Values), len(c.Operator.Values), len(c.Carried)))
	// list makes the triplets of a matrix with the given row pointers.
	list := func(start []int32, entry func(i int, k int32) Triplet) []Triplet {
		triplets := room[:0]
		for i := 0; i+1 < len(start) && noRoom == nil; i++ {
			for k := start[i]; k < start[i+1]; k++ {
				triplets = append(triplets, entry(i, k))
			}
		}
		return triplets
	}
	p, a, first := &c.P, &c.Operator, fine[g.Rank()]
	l.P, err = Assemble(g, fine, coarse, 1, list(p.Start, func(i int, k int32) Triplet {
		return Triplet{first + i, c.Global(p.Column[k]), float64(p.Values[k])}
	}), noRoom)
	if err != nil {
		return nil, nil, err
	}
	l.R, err = Assemble(g, coarse, fine, 1, list(p.Start, func(i int, k int32) Triplet {
		return Triplet{c.Global(p.Column[k]), first + i, float64(p.Values[k]) * unweigh[i]}
	}), nil)
	if err != nil {
		return nil, nil, err
	}
	next, err = Assemble(g, coarse, coarse, c.Node, list(a.Start, func(i int, k int32) Triplet {
		return Triplet{c.Global(int32(i)), c.Global(a.Column[k]), a.Values[k]}
	}), nil)
	if err != nil {
		return nil, nil, err
	}
	for k, v := range c.Carried {
		room[k] = Triplet{c.Global(int32(k / c.Width)), k % c.Width, v}
	}
	carried, err = Accumulate(g, coarse, c.Width, room[:len(c.Carried)], nil)
	return next, carried, err
}

// merged gives the rows of consecutive ranks to the first of them, until each that has
// any has the least, or one has all.
func (r Ranges) merged(least int) Ranges {
	merged, first := make(Ranges, len(r)), 0
	for rank := 1; rank < len(r); rank++ {
		if rank == len(r)-1 || r[rank]-r[first] >= least && r.Len()-r[rank] >= least {
			for ; first < rank; first++ {
				merged[first+1] = r[rank]
			}
		}
	}
	return merged
}

func scaleRows(m *sparse.CSR[float64], factors []float64) {
	for i, factor := range factors {
		_, values := m.Row(i)
		for k := range values {
			values[k] *= factor
		}
	}
}

// withWholeNodes returns the matrix with ghosts in whole nodes of the given size.
func withWholeNodes(g Group, m *Matrix, node int, err error) (*Matrix, error) {
	if err = Agree(g, err); err != nil || node == 1 {
		return m, err
	}
	triplets, err := hostmem.Make[Triplet](len(m.Local.Values))
	first, own := m.Rows[g.Rank()], m.Own()
	for i := 0; i < m.Local.Rows && err == nil; i++ {
		for k := m.Local.Start[i]; k < m.Local.Start[i+1]; k++ {
			j := int(m.Local.Column[k])
			if triplets[k] = (Triplet{first + i, first + j, m.Local.Values[k]}); j >= own {
				triplets[k].Col = m.Halo.Ghosts[j-own]
			}
		}
	}
	return Assemble(g, m.Rows, m.Cols, node, triplets, err)
}
