package amg

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/basalt-go/basalt/internal/cpu/csrkernel"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// Operators are computed in float64. Rounding a transfer to float32 changes the energy of
// a coarse vector only by the square of that rounding, so transfers are kept short.
type (
	operator = sparse.CSR[float64]
	transfer = sparse.CSR[float32]
)

// array returns n zeros. The set-up of each level checks the host's budget beforehand.
func array[E any](n int) []E {
	s := make([]E, n)
	hostmem.PreferHugePages(elem.Bytes(s))
	return s
}

// chunking cuts rows into ranges that depend on their number alone.
type chunking struct{ rows, size, count, work int }

// chunksOf returns the chunks of rows that together cost about work bytes moved.
func chunksOf(rows, work int) chunking {
	size := max(1, rows/max(1, min(work>>17, 256)))
	return chunking{rows, size, (rows + size - 1) / size, work}
}

func (c chunking) each(team sparse.Team, run func(worker, chunk, lo, hi int)) {
	team.Each(c.count, c.work, func(worker, chunk int) { run(worker, chunk, chunk*c.size, min((chunk+1)*c.size, c.rows)) })
}

// piece collects the entries of consecutive rows.
type piece[V elem.Float] struct {
	column []int32
	values []V
	_      [128]byte // keeps workers' pieces on different cache lines
}

// extend adds n entries, and returns them.
func (p *piece[V]) extend(n int) ([]int32, []V) {
	at := len(p.column)
	p.column, p.values = slices.Grow(p.column, n)[:at+n], slices.Grow(p.values, n)[:at+n]
	return p.column[at:], p.values[at:]
}

// assemble builds a matrix whose rows have unknown lengths. fill adds the rows from lo to hi
// to a piece, and sets the length of each. It fails if there are more than budget entries.
func assemble[V elem.Float](team sparse.Team, chunks chunking, cols, budget int,
	fill func(worker, lo, hi int, out *piece[V], lengths []int32),
) (m sparse.CSR[V], fits bool) {
	m = sparse.CSR[V]{Rows: chunks.rows, Cols: cols, Start: array[int32](chunks.rows + 1)}
	pieces, scratch := make([]piece[V], chunks.count), make([]piece[V], team.Workers)
	var total atomic.Int64
	budget = min(budget, sparse.MaxIndex)
	chunks.each(team, func(worker, chunk, lo, hi int) {
		if s := &scratch[worker]; int(total.Load()) <= budget {
			s.column, s.values = s.column[:0], s.values[:0]
			fill(worker, lo, hi, s, m.Start[1:])
			pieces[chunk].column, pieces[chunk].values = slices.Clone(s.column), slices.Clone(s.values)
			total.Add(int64(len(s.column)))
		}
	})
	entries := int(total.Load())
	if entries > budget {
		return m, false
	}
	_, _ = sparse.Offsets(m.Start)                                                           // within the budget
	m.Column, m.Values = array[int32](entries), array[V](entries + csrkernel.Pick)[:entries] // csrkernel.Triple reads past a row
	chunks.each(team, func(_, chunk, lo, _ int) {
		copy(m.Column[m.Start[lo]:], pieces[chunk].column)
		copy(m.Values[m.Start[lo]:], pieces[chunk].values)
	})
	return m, true
}

// transpose gives each worker a range of columns, for which it reads only the chunks of
// rows that reach into that range.
func transpose(team sparse.Team, p *transfer) transfer {
	entries, chunks := len(p.Column), chunksOf(p.Rows, 32*len(p.Column))
	reach := make([][2]int32, chunks.count)
	chunks.each(team, func(_, chunk, lo, hi int) {
		first, last := int32(math.MaxInt32), int32(-1)
		for _, j := range p.Column[p.Start[lo]:p.Start[hi]] {
			first, last = min(first, j), max(last, j)
		}
		reach[chunk] = [2]int32{first, last}
	})
	eachReach := func(visit func(lo, hi int, first, end int32)) {
		team.Each(team.Workers, chunks.work, func(_, part int) {
			first, end := int32(part*p.Cols/team.Workers), int32((part+1)*p.Cols/team.Workers)
			for chunk, r := range reach {
				if r[0] < end && r[1] >= first {
					visit(chunk*chunks.size, min((chunk+1)*chunks.size, p.Rows), first, end)
				}
			}
		})
	}
	// Shifted by one, the row pointers serve as cursors, which end where they belong.
	shifted := array[int32](p.Cols + 2)
	eachReach(func(lo, hi int, first, end int32) {
		counts := shifted[first+2 : end+2]
		for _, j := range p.Column[p.Start[lo]:p.Start[hi]] {
			if at := uint(j - first); at < uint(len(counts)) {
				counts[at]++
			}
		}
	})
	_, _ = sparse.Offsets(shifted) // as many as p has
	t := transfer{Rows: p.Cols, Cols: p.Rows, Start: shifted[:p.Cols+1], Column: array[int32](entries), Values: array[float32](entries)}
	eachReach(func(lo, hi int, first, end int32) { scatterRows(&t, p, lo, hi, first, shifted[first+1:end+1]) })
	return t
}

func scatterRows(t, p *transfer, lo, hi int, first int32, cursors []int32) {
	rows, values := t.Column, t.Values[:len(t.Column)]
	for i := lo; i < hi; i++ {
		column, from := p.Row(i)
		for k, j := range column {
			if at := uint(j - first); at < uint(len(cursors)) {
				to := cursors[at]
				cursors[at], rows[to], values[to] = to+1, int32(i), from[k]
			}
		}
	}
}
