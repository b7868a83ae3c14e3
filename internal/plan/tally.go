package plan

import (
	"math"
	"math/bits"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// tally is what some rows have shown. Nothing in it depends on their order.
type tally struct {
	rows, entries    int
	zeros, negatives int // on the diagonal
	diffusive        int
	// Rows that sum to zero within rounding count as balanced, and by the sign of that sum.
	balanced, above, below int
	// heaviest and lightest are 1-norms. The first is NaN or Inf if an entry is, and the second skips zeros.
	dominance, heaviest, lightest float64
	// skew is a checksum in which an entry and its equal mirror image cancel.
	skew uint64
}

func (t *tally) add(u *tally) {
	t.rows, t.entries, t.zeros, t.negatives = t.rows+u.rows, t.entries+u.entries, t.zeros+u.zeros, t.negatives+u.negatives
	t.diffusive, t.balanced, t.above, t.below = t.diffusive+u.diffusive, t.balanced+u.balanced, t.above+u.above, t.below+u.below
	t.dominance, t.heaviest, t.skew = max(t.dominance, u.dominance), max(t.heaviest, u.heaviest), t.skew+u.skew
	if t.lightest == 0 || 0 < u.lightest && u.lightest < t.lightest {
		t.lightest = u.lightest
	}
}

func tallyRows[T elem.Float](team sparse.Team, m sparse.CSR[T], epsilon float64) (all tally) {
	seen, pattern := make([]tally, team.Workers), m.Pattern()
	team.EachRows(&pattern, 12, func(worker, lo, hi int) {
		t := tally{rows: hi - lo, entries: int(m.Start[hi] - m.Start[lo])}
		for i := lo; i < hi; i++ {
			diagonal, sum, weight, skew := sumRow(uint64(i), m.Column[m.Start[i]:m.Start[i+1]], m.Values[m.Start[i]:])
			t.skew += skew
			t.count(diagonal, sum, weight, 4*epsilon)
		}
		seen[worker].add(&t)
	})
	for worker := range seen {
		all.add(&seen[worker])
	}
	return all
}

func sumRow[T elem.Float](i uint64, columns []int32, values []T) (diagonal, sum, weight float64, skew uint64) {
	values = values[:len(columns)]
	for k, column := range columns {
		j, v := uint64(column), float64(values[k])
		if sum, weight = sum+v, weight+math.Abs(v); j == i {
			diagonal = v
			continue
		}
		skew += (j - i) * fold(fold(i*j^0x9e3779b97f4a7c15, (i+j)^0xd1b54a32d192ed03), math.Float64bits(v))
	}
	return diagonal, sum, weight, skew
}

// fold mixes two words, and is zero if either is.
func fold(a, b uint64) uint64 {
	high, low := bits.Mul64(a, b)
	return high ^ low
}

func (t *tally) count(diagonal, sum, weight, rounding float64) {
	size, opposed := diagonal, diagonal-sum
	if diagonal < 0 {
		size, opposed, t.negatives = -size, -opposed, t.negatives+1
	} else if diagonal == 0 {
		t.zeros++
	}
	rest := weight - size
	if rest > t.dominance*size {
		t.dominance = rest / size
	}
	if opposed >= 0.6*rest && rest <= 1.5*size {
		t.diffusive++
	}
	if math.Abs(sum) <= rounding*weight {
		if t.balanced++; sum > 0 {
			t.above++
		} else if sum < 0 {
			t.below++
		}
	}
	if !(weight <= t.heaviest) {
		t.heaviest = max(t.heaviest, weight)
	}
	if weight > 0 && (weight < t.lightest || t.lightest == 0) {
		t.lightest = weight
	}
}
