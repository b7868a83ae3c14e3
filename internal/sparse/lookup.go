package sparse

import (
	"slices"
	"sync"

	"github.com/basalt-go/basalt/internal/hostmem"
)

// lookup finds a COO's triplets by position. It catches up with the list when it is
// asked, so adding costs nothing; the lock lets readers of the list do that at once.
type lookup struct {
	mu      sync.Mutex
	latest  map[[2]int32]int32 // one more than the number of the last triplet at a position
	earlier []int32            // for each triplet, likewise for the one before it; 0 for none
}

func (l *lookup) reset() { l.latest, l.earlier = nil, nil }

// find appends the numbers of the triplets at (i, j), in the list's order.
func (l *lookup) find(found, row, col []int32, i, j int) ([]int32, error) {
	const bytesPerTriplet = 80 // with what the map leaves behind as it grows
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := hostmem.Check(len(row)-len(l.earlier), bytesPerTriplet); err != nil {
		return nil, err
	}
	if l.latest == nil {
		l.latest = map[[2]int32]int32{}
	}
	for k := len(l.earlier); k < len(row); k++ {
		position := [2]int32{row[k], col[k]}
		l.earlier = append(l.earlier, l.latest[position])
		l.latest[position] = int32(k + 1)
	}
	for next := l.latest[[2]int32{int32(i), int32(j)}]; next > 0; next = l.earlier[next-1] {
		found = append(found, next-1)
	}
	slices.Reverse(found)
	return found, nil
}

// At returns the sum of the triplets at (i, j).
func (m *COO[T]) At(i, j int) (sum T, err error) {
	if m.err != nil {
		return sum, m.err
	}
	if !m.contains(i, j) {
		return sum, m.outside(i, j)
	}
	found, err := m.lookup.find(make([]int32, 0, 8), m.row, m.col, i, j)
	for _, k := range found {
		sum += m.val[k]
	}
	return sum, err
}

// Set makes v the sum of the triplets at (i, j). A refusal is also kept for Err.
func (m *COO[T]) Set(i, j int, v T) error {
	var found []int32
	if m.err == nil && m.contains(i, j) {
		found, m.err = m.lookup.find(make([]int32, 0, 8), m.row, m.col, i, j)
	}
	if len(found) == 0 {
		return m.Add(i, j, v)
	}
	for _, k := range found {
		m.val[k] = 0
	}
	m.val[found[0]] = v
	return nil
}
