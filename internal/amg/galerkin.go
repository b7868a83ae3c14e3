package amg

import (
	"math"
	"unsafe"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// A row of R·A·P is computed in one go: first that row of R·A, in a window of the fine
// unknowns that stays in cache, and from it the result. No product of two is ever stored.

// galerkin is one worker's scratch. Between rows its sums are zero.
type galerkin struct {
	fine    []float64 // from the unknown base
	base    int32
	reached []int32

	p rawRows[float32] // from row base

	coarse []cell
	found  []int32
	sorter sparse.ColumnSorter
	_      [128]byte
}

// cell is one column of a coarse row.
type cell struct {
	sum  float64
	mark int // one more than the last row that had the column
}

func (l *level) galerkinChunks() chunking {
	return chunksOf(l.r.Rows, 64*(len(l.a.Column)+len(l.r.Column)))
}

// reach returns the range of the fine rows that the coarse rows from lo to hi restrict.
func (l *level) reach(lo, hi int) (first, end int) {
	first = l.a.Rows
	for i := lo; i < hi; i++ {
		if column, _ := l.r.Row(i); len(column) > 0 {
			first, end = min(first, int(column[0])), max(end, int(column[len(column)-1])+1)
		}
	}
	return first, end
}

// open places the window for the coarse rows from lo to hi.
func (g *galerkin) open(l *level, lo, hi int) {
	first, last := l.reach(lo, hi)
	first, last = max(0, first-l.bandwidth), min(l.a.Rows, last+l.bandwidth)
	if g.base = int32(first); len(g.fine) < last-first {
		g.fine = array[float64](min(l.a.Rows, 3*(last-first)/2))
	}
	if g.coarse == nil {
		g.coarse = make([]cell, l.p.Cols)
	}
	g.p = raw(&l.p)
	g.p.start = &l.p.Start[first]
}

// at returns element i of the array at p. The loops below spend a third of their time
// on bounds otherwise, and their indices are those of checked matrices.
func at[E any, I int | int32](p *E, i I) *E {
	return (*E)(unsafe.Add(unsafe.Pointer(p), int(i)*int(unsafe.Sizeof(*p))))
}

// rawRows is the arrays of a matrix, for at.
type rawRows[V elem.Float] struct {
	start, column *int32
	values        *V
}

func raw[V elem.Float](m *sparse.CSR[V]) rawRows[V] {
	return rawRows[V]{unsafe.SliceData(m.Start), unsafe.SliceData(m.Column), unsafe.SliceData(m.Values)}
}

// restrictRow adds up row i of R·A. It returns the columns, each at least once, counted from base.
func (g *galerkin) restrictRow(l *level, i int) []int32 {
	rows, factors := l.r.Row(i)
	need := len(rows) * l.longest
	if need > len(g.reached) {
		need = 0
		for _, k := range rows {
			need += int(l.a.Start[k+1] - l.a.Start[k])
		}
	}
	if need > len(g.reached) {
		g.reached = make([]int32, 2*need)
	}
	return g.reached[:addRows(unsafe.SliceData(g.fine), unsafe.SliceData(g.reached), g.base, raw(&l.a), rows, factors)]
}

// addRows has no branch on the sums: it lists every column, and moves on if its sum was zero.
//
//go:noinline
func addRows(sums *float64, reached *int32, base int32, a rawRows[float64], rows []int32, factors []float32) (count int) {
	factors = factors[:len(rows)]
	for p, k := range rows {
		factor := float64(factors[p])
		for q, end := int(*at(a.start, k)), int(*at(a.start, k+1)); q < end; q++ {
			j := *at(a.column, q) - base
			sum := at(sums, j)
			var fresh int
			if *(*uint64)(unsafe.Pointer(sum)) == 0 {
				fresh = 1
			}
			*sum += factor * *at(a.values, q)
			*at(reached, count) = j
			count += fresh
		}
	}
	return count
}

// prolongRow adds the row of R·A times P to the coarse sums, and clears it. The rows of p count from base.
//
//go:noinline
func prolongRow(coarse *cell, fine *float64, p rawRows[float32], reached []int32) {
	for _, k := range reached {
		factor := *at(fine, k)
		*at(fine, k) = 0
		for q, end := int(*at(p.start, k)), int(*at(p.start, k+1)); q < end; q++ {
			at(coarse, *at(p.column, q)).sum += factor * float64(*at(p.values, q))
		}
	}
}

// prolongNewRow is prolongRow, and lists in found the columns that lacked the mark.
//
//go:noinline
func prolongNewRow(coarse *cell, fine *float64, p rawRows[float32], reached []int32, found *int32, mark int) (count int) {
	for _, k := range reached {
		factor := *at(fine, k)
		*at(fine, k) = 0
		for q, end := int(*at(p.start, k)), int(*at(p.start, k+1)); q < end; q++ {
			j := *at(p.column, q)
			c := at(coarse, j)
			if c.sum += factor * float64(*at(p.values, q)); c.mark != mark {
				c.mark, *at(found, count) = mark, j
				count++
			}
		}
	}
	return count
}

func (g *galerkin) take(column []int32, values []float64) {
	for k, j := range column {
		values[k], g.coarse[j].sum = g.coarse[j].sum, 0
	}
}

// coarseOperator returns R·A·P, unless that has more than budget entries.
func (l *level) coarseOperator(team sparse.Team, budget int) (operator, bool) {
	scratch, cols := make([]galerkin, team.Workers), l.p.Cols
	return assemble(team, l.galerkinChunks(), cols, budget, func(worker, lo, hi int, out *piece[float64], lengths []int32) {
		g := &scratch[worker]
		if g.open(l, lo, hi); g.found == nil {
			g.found, g.sorter = make([]int32, cols), sparse.NewColumnSorter(cols)
		}
		for i := lo; i < hi && len(out.column) <= budget; i++ {
			found := g.found[:prolongNewRow(&g.coarse[0], unsafe.SliceData(g.fine), g.p, g.restrictRow(l, i), &g.found[0], i+1)]
			column, values := out.extend(len(found))
			g.sorter.Sort(column, found)
			g.take(column, values)
			lengths[i] = int32(len(found))
		}
	})
}

// refreshOperator sets the values of what coarseOperator returned.
func (l *level) refreshOperator(team sparse.Team, coarse *operator) {
	scratch := make([]galerkin, team.Workers)
	l.galerkinChunks().each(team, func(worker, _, lo, hi int) {
		g := &scratch[worker]
		g.open(l, lo, hi)
		for i := lo; i < hi; i++ {
			prolongRow(&g.coarse[0], unsafe.SliceData(g.fine), g.p, g.restrictRow(l, i))
			g.take(coarse.Row(i))
		}
	})
}

// masses returns the level's masses, which on the finest are its norms.
func (l *level) masses() []float64 {
	if l.mass == nil {
		return l.norm
	}
	return l.mass
}

// restrictMasses sets the next level's masses to the row sums of |R|·mass·|P|. A row of P
// adds up to about 1 where it interpolates constants, and otherwise to a few of its entries.
func (l *level) restrictMasses(team sparse.Team, coarse []float64, constants bool) {
	mass := l.masses()
	chunksOf(l.r.Rows, 16*len(l.r.Column)).each(team, func(_, _, lo, hi int) {
		for i := lo; i < hi; i++ {
			column, values := l.r.Row(i)
			var sum, squares float64
			for k, j := range column {
				v := math.Abs(float64(values[k]))
				sum, squares = sum+v*mass[j], squares+v*v*mass[j]
			}
			if coarse[i] = sum; !constants {
				coarse[i] = 2 * squares
			}
		}
	})
}
