package amg

import (
	"math"
	"slices"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// level is one matrix of a hierarchy on the host.
type level struct {
	a operator
	// p interpolates from the next level, and r is its transpose. The last level has neither.
	p, r transfer
	// refreshes counts how often the next level has got new values. Its routes may be nil.
	refreshes int
	routes    *routes
	// mass bounds the sum of the magnitudes that went into each diagonal entry. A row whose
	// diagonal is only their rounding error, or negative, is dead: it takes no part in a cycle.
	mass []float64
	// root holds the reciprocal square roots of the diagonal, and 0 for a dead row.
	root []float64
	// norm holds the rows' ℓ1 norms, and 0 for a dead row. Dividing the rows by them leaves
	// no eigenvalue above 1, so smoothing needs no estimate and cannot diverge.
	norm []float64
	// balanced says that the norms are those of the matrix scaled to a unit diagonal,
	// multiplied by the diagonal. They are the smaller ones where unknowns differ in units.
	balanced bool
	// bandwidth is the farthest that an entry lies from the diagonal, and longest the most entries in a row.
	bandwidth, longest int
}

func (l *level) chunks() chunking { return chunksOf(l.a.Rows, 32*len(l.a.Column)) }

// survey is what measure finds. The rows are the first of their kind, or math.MaxInt.
type survey struct {
	notFinite, noPivot, negative int
	bandwidth, longest           int
	// least and most are the extreme norms of the live rows.
	least, most float64
}

func (s survey) with(t survey) survey {
	return survey{
		min(s.notFinite, t.notFinite), min(s.noPivot, t.noPivot), min(s.negative, t.negative),
		max(s.bandwidth, t.bandwidth), max(s.longest, t.longest), min(s.least, t.least), max(s.most, t.most),
	}
}

var emptySurvey = survey{math.MaxInt, math.MaxInt, math.MaxInt, 0, 0, math.Inf(1), 0}

// measure sets root, the plain norms and the bandwidth. A diagonal entry up to noise times its mass is dead.
func (l *level) measure(team sparse.Team, noise float64) survey {
	if l.norm == nil {
		l.root, l.norm = array[float64](l.a.Rows), array[float64](l.a.Rows)
	}
	chunks := l.chunks()
	parts := make([]survey, chunks.count)
	chunks.each(team, func(_, chunk, lo, hi int) { parts[chunk] = l.measureRows(lo, hi, noise) })
	total := emptySurvey
	for _, part := range parts {
		total = total.with(part)
	}
	l.bandwidth, l.longest = total.bandwidth, total.longest
	return total
}

func (l *level) measureRows(lo, hi int, noise float64) survey {
	const smallest = 0x1p-1020
	s := emptySurvey
	for i := lo; i < hi; i++ {
		column, values := l.a.Row(i)
		values = values[:len(column)]
		var diagonal, norm float64
		for k, j := range column {
			if norm += math.Abs(values[k]); int(j) == i {
				diagonal = values[k]
			}
		}
		if len(column) > 0 {
			s.bandwidth = max(s.bandwidth, i-int(column[0]), int(column[len(column)-1])-i)
		}
		s.longest = max(s.longest, len(column))
		l.root[i], l.norm[i] = 0, 0
		switch {
		case !(norm <= math.MaxFloat64):
			s.notFinite = min(s.notFinite, i)
		case diagonal <= -smallest:
			s.negative = min(s.negative, i)
		case diagonal < smallest || l.mass != nil && diagonal <= noise*l.mass[i]:
			s.noPivot = min(s.noPivot, i)
		default:
			l.root[i], l.norm[i] = 1/math.Sqrt(diagonal), norm
			if norm < s.least {
				s.least = norm
			}
			if norm > s.most {
				s.most = norm
			}
		}
	}
	return s
}

// weigh returns the graph of the unknowns, and takes the balanced norms if they are
// clearly the smaller.
func (l *level) weigh(team sparse.Team) *graph {
	chunks := l.chunks()
	sums := make([][2]float64, chunks.count)
	g := graph{l.a, l.root, array[float32](l.a.Rows), l.bandwidth}
	chunks.each(team, func(_, chunk, lo, hi int) {
		var plain, balanced float64
		for i := lo; i < hi; i++ {
			balanced += g.measureRow(i)
			plain += l.norm[i] * l.root[i] * l.root[i]
		}
		sums[chunk] = [2]float64{plain, balanced}
	})
	var plain, balanced float64
	for _, sum := range sums {
		plain, balanced = plain+sum[0], balanced+sum[1]
	}
	l.balanced = balanced < 0.9*plain
	l.balance(team)
	return &g
}

// balance replaces the plain norms if the level is balanced.
func (l *level) balance(team sparse.Team) {
	if !l.balanced {
		return
	}
	l.chunks().each(team, func(_, _, lo, hi int) {
		for i := lo; i < hi; i++ {
			column, values := l.a.Row(i)
			var sum float64
			for k, j := range column {
				sum += math.Abs(values[k]) * l.root[j]
			}
			if l.root[i] != 0 {
				l.norm[i] = sum / l.root[i]
			}
		}
	})
}

// weight returns the reciprocal of a norm, or 0 for that of a dead row.
func weight(norm float64) float64 {
	if norm == 0 {
		return 0
	}
	return 1 / norm
}

// weighted returns the values of the level's matrix, each row divided by its norm.
func weighted[H elem.Float](team sparse.Team, l *level) []H {
	all := array[H](len(l.a.Values))
	l.chunks().each(team, func(_, _, lo, hi int) { weighRows(all, nil, l, lo, hi) })
	return all
}

// weighRows sets the rows from lo to hi of the weighted values, and their sums unless that is nil.
func weighRows[H elem.Float](all []H, sums []float32, l *level, lo, hi int) {
	values, ends, q := l.a.Values, l.a.Start[lo+1:hi+1], int(l.a.Start[lo])
	all = all[:len(values)]
	for k, norm := range l.norm[lo:hi] {
		var sum float64
		w := weight(norm)
		for end := int(ends[k]); q < end; q++ {
			all[q], sum = H(w*values[q]), sum+values[q]
		}
		if sums != nil {
			sums[lo+k] = float32(w * sum)
		}
	}
}

// flipNegativeRows negates the rows with a negative diagonal entry in a copy of the
// matrix, and marks them.
func (l *level) flipNegativeRows(team sparse.Team) (flipped []bool) {
	l.a.Values, flipped = slices.Clone(l.a.Values), make([]bool, l.a.Rows)
	pattern := l.a.Pattern()
	l.chunks().each(team, func(_, _, lo, hi int) {
		for i := lo; i < hi; i++ {
			if flipped[i] = l.a.Values[pattern.Find(i, i)] < 0; flipped[i] {
				_, values := l.a.Row(i)
				for k := range values {
					values[k] = -values[k]
				}
			}
		}
	})
	return flipped
}
