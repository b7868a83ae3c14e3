package matio

import (
	"cmp"
	"slices"

	"github.com/basalt-go/basalt/internal/sparse"
)

// checkPointers returns the first pointer that is out of order, or −1. They start at 0 and never fall.
func checkPointers(pointers []int32) int {
	for k, p := range pointers {
		if k == 0 && p != 0 || k > 0 && p < pointers[k-1] {
			return k
		}
	}
	return -1
}

// expand returns the row of each entry, given checked pointers to where the rows start.
func expand(pointers []int32, capacity int) ([]int32, error) {
	rows, err := withCapacity[int32](nil, capacity)
	if err != nil {
		return nil, err
	}
	rows = rows[:pointers[len(pointers)-1]]
	for i, end := range pointers[1:] {
		for k := pointers[i]; k < end; k++ {
			rows[k] = int32(i)
		}
	}
	return rows, nil
}

// compress returns listed entries in order with repeats summed, and where their rows start.
func (t *entries) compress() (sorted *entries, pointers []int32, err error) {
	order, pointers, err := sparse.Group(t.row, t.rows)
	if err != nil {
		return nil, nil, err
	}
	sorted = newEntries(t.codec, t.rows, t.cols)
	if err := sorted.reserve(len(order)); err != nil {
		return nil, nil, err
	}
	sorted.resize(len(order))
	inOrder := func(a, b int32) int { return cmp.Or(cmp.Compare(t.col[a], t.col[b]), cmp.Compare(a, b)) }
	n := 0
	for i := range t.rows {
		row := order[pointers[i]:pointers[i+1]]
		pointers[i] = int32(n)
		slices.SortFunc(row, inOrder)
		for at, k := range row {
			if at == 0 || t.col[k] != t.col[row[at-1]] {
				sorted.row[n], sorted.col[n] = int32(i), t.col[k]
				n++
			}
			if err := t.addTo(sorted.val, n-1, int(k)); err != nil {
				return nil, nil, err
			}
		}
	}
	pointers[t.rows] = int32(n)
	sorted.resize(n)
	return sorted, pointers, nil
}
