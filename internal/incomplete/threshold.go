package incomplete

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// Thresholds are the settings of ILUT, which precond.ILUTOptions documents.
type Thresholds struct{ Drop, Fill, Pivot float64 }

// Placement permutes and scales a matrix A: entry (r, c) becomes
// RowScale[i]·A[i, j]·ColScale[j], where i is Rows[r] and j is Cols[c].
type Placement[T elem.Float] struct {
	Rows, Cols         []int32
	RowScale, ColScale []T
}

// ILUT factors a with dropping by size and with column pivoting (Saad, Numer. Linear Algebra
// Appl. 1, 1994). It starts from p, less its RowScale, and returns the placement that it factored.
func ILUT[T elem.Float](ctx context.Context, a sparse.CSR[T], p Placement[T], t Thresholds) (m sparse.CSR[T], _ Placement[T], err error) {
	n := a.Rows
	if err := hostmem.Check(n, 96); err != nil {
		return m, p, err
	}
	p.Cols, p.RowScale = slices.Clone(p.Cols), make([]T, n)
	e := newEliminator(p.Cols, t, elem.Epsilon[T]())
	var scaled []float64
	for r, i := range p.Rows {
		if r%16 == 0 && ctx.Err() != nil {
			return m, p, context.Cause(ctx)
		}
		column, values := a.Row(int(i))
		largest := 0.0
		scaled = scaled[:0]
		for k, v := range values {
			scaled = append(scaled, float64(v)*float64(p.ColScale[column[k]]))
			largest = max(largest, math.Abs(scaled[k]))
		}
		scale := elem.Normalizer[T](largest)
		for k := range scaled {
			scaled[k] *= scale
		}
		if p.RowScale[i] = T(scale); largest == 0 || !e.eliminate(int32(r), column, scaled, largest*scale) {
			return m, p, fault.Singular(int(i), "the pivot is zero")
		}
		if err := e.store(); err != nil {
			return m, p, err
		}
	}
	if m, err = sparse.NewCSR[T](n, n, len(e.entries)); err != nil {
		return m, p, err
	}
	r := &Arrangement{Pattern: m.Pattern(), Order: p.Rows, diagonal: e.diagonal}
	copy(m.Start, e.start)
	for i := range n {
		upper := e.entries[e.diagonal[i]:e.start[i+1]]
		for k := range upper {
			upper[k].column = e.place[upper[k].column]
		}
		slices.SortFunc(upper, byColumn)
	}
	for k, entry := range e.entries {
		m.Column[k], m.Values[k] = entry.column, T(entry.value)
	}
	return m, p, checkRows(sparse.Alone, r, &m, false)
}

// highestDrop is how far the fill limit may raise the drop tolerance.
const highestDrop = 0.01

type entry struct {
	value  float64
	column int32
	size   float32 // by which it competes for room
}

func byColumn(a, b entry) int { return cmp.Compare(a.column, b.column) }

// eliminator holds the rows of the factors so far. The entries of L name places, which are
// final. Those of U name the matrix's columns, whose places pivoting may still change.
type eliminator struct {
	Thresholds
	epsilon         float64
	columnAt, place []int32
	entries         []entry
	start, diagonal []int32
	allowed         float64 // entries, up to the row at hand
	dropped         bool
	// drop is Drop, raised while rows exceed their room, which spares work on entries that would not stay.
	drop float64

	// The row at hand, by the matrix's columns; sum[j] is valid where row[j] is one more than its number.
	sum          []float64
	row          []int32
	pending      queue
	lower, upper []entry
	pivot        entry
}

func newEliminator(columnAt []int32, t Thresholds, epsilon float64) *eliminator {
	n := len(columnAt)
	e := &eliminator{
		Thresholds: t, drop: t.Drop, epsilon: epsilon, columnAt: columnAt, place: make([]int32, n),
		start: make([]int32, 1, n+1), diagonal: make([]int32, 0, n), sum: make([]float64, n), row: make([]int32, n), pending: newQueue(n),
	}
	for c, j := range columnAt {
		e.place[j] = int32(c)
	}
	return e
}

// eliminate computes row r from the matrix's, whose largest magnitude is norm. It fails
// only if the matrix is singular.
func (e *eliminator) eliminate(r int32, column []int32, values []float64, norm float64) bool {
	e.lower, e.upper = e.lower[:0], e.upper[:0]
	e.allowed += e.Fill * float64(len(column))
	for k, j := range column {
		e.admit(r, j, values[k])
	}
	tolerance := e.drop * norm
	// Unstable factors would fill the row. So once L is far past its room, ever larger entries go.
	sum, row, least, patience := e.sum, e.row, tolerance, 2*e.room()+32
	for c := e.pending.take(0, r); c >= 0; c = e.pending.take(c, r) {
		upper, rest := e.entries[e.diagonal[c]:e.start[c+1]], sum[e.columnAt[c]]
		factor := rest / upper[0].value
		size := max(math.Abs(rest), math.Abs(factor))
		if size <= least {
			e.dropped = e.dropped || size > 0
			continue
		}
		if e.lower = append(e.lower, entry{factor, c, float32(size)}); float64(len(e.lower)) > patience {
			least *= 1.25
		}
		for _, u := range upper[1:] {
			if row[u.column] == r+1 {
				sum[u.column] -= factor * u.value
			} else {
				e.admit(r, u.column, -factor*u.value)
			}
		}
	}
	if e.choosePivot(r); e.pivot.value == 0 && !e.dropped {
		return false
	}
	if math.Abs(e.pivot.value) <= e.epsilon*e.epsilon*norm {
		e.pivot.value = max(tolerance, math.Sqrt(e.epsilon)*norm)
	}
	kept := e.upper[:0]
	tolerance = min(tolerance, e.drop*math.Abs(e.pivot.value))
	for _, u := range e.upper {
		if v := sum[u.column]; u.column != e.pivot.column && !(math.Abs(v) <= tolerance) {
			kept = append(kept, entry{v, u.column, float32(math.Abs(v) / min(1, math.Abs(e.pivot.value)))})
		} else if v != 0 && u.column != e.pivot.column {
			e.dropped = true
		}
	}
	e.upper = kept
	return true
}

// admit gives row r an entry in the matrix's column j.
func (e *eliminator) admit(r, j int32, value float64) {
	e.row[j], e.sum[j] = r+1, value
	if c := e.place[j]; c < r {
		e.pending.add(c)
	} else {
		e.upper = append(e.upper, entry{column: j})
	}
}

// choosePivot brings the largest entry to the diagonal, unless the one there will do.
func (e *eliminator) choosePivot(r int32) {
	own := entry{column: e.columnAt[r]}
	if e.row[own.column] == r+1 {
		own.value = e.sum[own.column]
	}
	best := own
	for _, u := range e.upper {
		if v := e.sum[u.column]; math.Abs(v) > math.Abs(best.value) {
			best = entry{value: v, column: u.column}
		}
	}
	if e.pivot = own; math.Abs(own.value) < e.Pivot*math.Abs(best.value) {
		c := e.place[best.column]
		e.columnAt[r], e.columnAt[c] = best.column, own.column
		e.place[best.column], e.place[own.column] = r, c
		e.pivot = best
	}
}

// room returns how many entries the row at hand may have beside its pivot.
func (e *eliminator) room() float64 { return max(0, e.allowed-float64(len(e.entries)+1)) }

// store appends the row at hand, less its smallest entries if it is past the room that is left.
func (e *eliminator) store() error {
	if room := e.room(); room < float64(len(e.lower)+len(e.upper)) {
		all := int(room)
		lower := min(len(e.lower), max(all/2, all-len(e.upper)))
		e.lower, e.upper, e.dropped = largest(e.lower, lower), largest(e.upper, all-lower), true
		slices.SortFunc(e.lower, byColumn)
		e.drop = max(e.Drop, min(2*e.drop, highestDrop))
	} else {
		e.drop = max(e.Drop, e.drop/1.25)
	}
	if needed := len(e.entries) + len(e.lower) + 1 + len(e.upper); needed > cap(e.entries) {
		if err := cmp.Or(sparse.CheckEntries(needed), hostmem.Check(2*needed, elem.Size[entry]())); err != nil {
			return err
		}
		e.entries = append(make([]entry, 0, min(2*needed, math.MaxInt32)), e.entries...)
	}
	e.entries = append(e.entries, e.lower...)
	e.diagonal = append(e.diagonal, int32(len(e.entries)))
	e.entries = append(append(e.entries, e.pivot), e.upper...)
	e.start = append(e.start, int32(len(e.entries)))
	return nil
}

func largest(entries []entry, count int) []entry {
	if count >= len(entries) {
		return entries
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(b.size, a.size), byColumn(a, b)) })
	return entries[:count]
}

// queue is a set of places: a bit for each, and a bit for each word of those that is not zero.
type queue struct{ bits, words []uint64 }

func newQueue(n int) queue { return queue{make([]uint64, n>>6+1), make([]uint64, n>>12+1)} }

func (q queue) add(c int32) {
	q.bits[c>>6] |= 1 << (c & 63)
	q.words[c>>12] |= 1 << (c >> 6 & 63)
}

// take removes and returns the least place, or −1. All lie between lo and hi.
func (q queue) take(lo, hi int32) int32 {
	for group := lo >> 12; group <= hi>>12; group++ {
		if q.words[group] == 0 {
			continue
		}
		word := group<<6 + int32(bits.TrailingZeros64(q.words[group]))
		c := word<<6 + int32(bits.TrailingZeros64(q.bits[word]))
		if q.bits[word] &= q.bits[word] - 1; q.bits[word] == 0 {
			q.words[group] &= q.words[group] - 1
		}
		return c
	}
	return -1
}
