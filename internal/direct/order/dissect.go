package order

import (
	"context"

	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/sparse"
)

const (
	// leafSize is the number of vertices up to which a piece is left to minimum degree.
	leafSize = 160
	// jobSize is that above which a piece is offered to other workers.
	jobSize = 1000
)

// dissection is a nested dissection in progress: each separator follows the pieces that it parts.
type dissection struct {
	ctx     context.Context
	jobs    *jobs
	workers []dissector
	// whole is the graph without its dense vertices, and with twins merged. order holds
	// its vertices; each piece has a range of that to itself.
	whole weighted
	order []int32
	// image gives the vertex of whole for each of the caller's, or none.
	image []int32
}

// dissector is the memory of one worker.
type dissector struct {
	bisector
	quotient
	local          []int32 // by vertex of a piece
	inLeaf         []int32 // by vertex of the whole: 1 + its number in a leaf or its halo, or 0
	members, ranks []int32
}

// piece is a subgraph, and the range of the order, from offset on, that names its vertices.
type piece struct {
	weighted
	offset int
}

func nestedDissection(ctx context.Context, team sparse.Team, g sparse.Pattern) ([]int32, error) {
	var work jobs
	d, err := dissect(ctx, &work, team.Workers, g)
	if err != nil {
		return nil, err
	}
	work.finish(team)
	return d.result()
}

// dissect adds the jobs that order g.
func dissect(ctx context.Context, work *jobs, workers int, g sparse.Pattern) (*dissection, error) {
	if err := hostmem.Check(24*len(g.Column)+(48+workers)*g.Rows, 4); err != nil {
		return nil, err
	}
	d := &dissection{ctx: ctx, jobs: work, workers: make([]dissector, workers)}
	work.add(func(worker int) {
		if ctx.Err() != nil {
			return
		}
		d.reduce(&d.workers[worker], g)
		d.order = identity(d.whole.size())
		d.split(worker, &piece{weighted: d.whole}, &cut{side: make([]uint8, d.whole.size())})
	})
	return d, nil
}

// reduce sets whole and image.
func (d *dissection) reduce(w *dissector, g sparse.Pattern) {
	d.whole = weighted{start: g.Start, adjacent: g.Column, weight: filled(nil, g.Rows, 1), total: int32(g.Rows)}
	d.image = filled(nil, g.Rows, none)
	kept := make([]int32, 0, g.Rows)
	for v, aside := range denseVertices(g) {
		if !aside {
			d.image[v], kept = int32(len(kept)), append(kept, int32(v))
		}
	}
	if len(kept) < g.Rows {
		d.whole = d.whole.subgraph(kept, d.image)
	}
	if w.coarsener.matchTwins(&d.whole) {
		var merged weighted
		image := w.coarsener.contract(&merged, &d.whole, nil)
		for k, v := range kept {
			d.image[v] = image[k]
		}
		d.whole = merged
	}
}

// subgraph returns the graph of some vertices. local numbers them, and is none for their other neighbours.
func (g *weighted) subgraph(vertices, local []int32) weighted {
	room := 1
	for _, v := range vertices {
		room += len(g.neighbours(v))
	}
	n := len(vertices)
	memory := make([]int32, 2*n+1+room)
	s := weighted{start: memory[:n+1], weight: memory[n+1 : 2*n+1]}
	adjacent, used := memory[2*n+1:], int32(0)
	for k, v := range vertices {
		for _, u := range g.neighbours(v) {
			adjacent[used] = local[u]
			used += 1 + local[u]>>31
		}
		s.start[k+1], s.weight[k] = used, g.weight[v]
		s.total += g.weight[v]
	}
	s.adjacent = adjacent[:used]
	return s
}

// divide orders a connected piece.
func (d *dissection) divide(worker int, p *piece) {
	w := &d.workers[worker]
	c := w.bisect(d.ctx, &p.weighted, uint64(p.offset)<<32+uint64(p.size()))
	if d.ctx.Err() != nil {
		return
	}
	if min(c.weight[0], c.weight[1]) <= p.total/32 {
		d.orderLeaf(w, d.order[p.offset:][:p.size()])
		return
	}
	d.split(worker, p, c)
}

// split puts the separator last, and orders the components that it leaves.
func (d *dissection) split(worker int, p *piece, c *cut) {
	const unseen = -2
	w := &d.workers[worker]
	w.local = filled(w.local, p.size(), unseen)
	local, members := w.local, resized(w.members, p.size())[:0]
	for _, v := range c.separator {
		local[v] = none
	}
	var large []*piece
	var leaves [][]int32
	names, leafStart := d.order[p.offset:][:p.size()], 0
	for root := range int32(p.size()) {
		if local[root] != unseen {
			continue
		}
		// Numbering by levels keeps neighbours close in memory.
		first := len(members)
		local[root], members = 0, append(members, root)
		for done := first; done < len(members); done++ {
			for _, u := range p.neighbours(members[done]) {
				if local[u] == unseen {
					local[u], members = int32(len(members)-first), append(members, u)
				}
			}
		}
		// Small components share a leaf.
		if len(members)-first > leafSize {
			large = append(large, &piece{p.subgraph(members[first:], local), p.offset + first})
			leaves, leafStart = append(leaves, names[leafStart:first]), len(members)
		} else if len(members)-leafStart > leafSize {
			leaves, leafStart = append(leaves, names[leafStart:len(members)]), len(members)
		}
	}
	leaves = append(leaves, names[leafStart:len(members)])
	w.members = append(members, c.separator...)
	for k, v := range w.members {
		w.members[k] = names[v]
	}
	copy(names, w.members)
	for _, sub := range large {
		if sub.size() > jobSize {
			d.jobs.add(func(worker int) { d.divide(worker, sub) })
		} else {
			d.divide(worker, sub)
		}
	}
	for _, leaf := range leaves {
		d.orderLeaf(w, leaf)
	}
}

// orderLeaf sorts vertices by minimum degree. Their neighbours in separators count in
// the degrees (Pellegrini, Roman and Amestoy, 2000).
func (d *dissection) orderLeaf(w *dissector, leaf []int32) {
	if len(leaf) < 2 || d.ctx.Err() != nil {
		return
	}
	g, q := &d.whole, &w.quotient
	if w.inLeaf == nil {
		w.inLeaf = make([]int32, g.size())
	}
	members, entries := append(w.members[:0], leaf...), 0
	for k, v := range leaf {
		w.inLeaf[v] = int32(k + 1)
	}
	for _, v := range leaf {
		entries += len(g.neighbours(v))
		for _, u := range g.neighbours(v) {
			if w.inLeaf[u] == 0 {
				members = append(members, u)
				w.inLeaf[u] = int32(len(members))
			}
		}
	}
	q.reset(len(leaf), len(members), 0, 2*entries)
	for k, v := range leaf {
		own := &q.nodes[k]
		own.start, own.length, own.weight = int32(len(q.pool)), int32(len(g.neighbours(v))), g.weight[v]
		for _, u := range g.neighbours(v) {
			q.pool = append(q.pool, w.inLeaf[u]-1)
			own.degree += g.weight[u]
		}
	}
	q.linkHalo()
	for k, v := range members {
		q.nodes[k].weight, w.inLeaf[v] = g.weight[v], 0
	}
	w.members = members
	w.ranks, _ = q.eliminate(d.ctx, w.ranks[:0]) // the caller looks at the context
	for k, i := range w.ranks {
		leaf[k] = members[i]
	}
}

// result returns the order of the caller's vertices, once the jobs are done.
func (d *dissection) result() ([]int32, error) {
	if err := d.ctx.Err(); err != nil {
		return nil, err
	}
	place := make([]int32, len(d.order))
	for k, v := range d.order {
		place[v] = int32(k)
	}
	keys := filled(nil, len(d.image), int32(len(place)))
	for i, v := range d.image {
		if v != none {
			keys[i] = place[v]
		}
	}
	order, _, err := sparse.Group(keys, len(place)+1)
	return order, err
}
