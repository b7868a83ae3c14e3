package matio

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// checkMirrorable returns the first entry that cannot be mirrored, and why.
func (t *entries) checkMirrorable(symmetry Symmetry) (entry int, err error) {
	if symmetry == General {
		return 0, nil
	}
	entry, err = t.checkValues(symmetry)
	pair, pairErr := checkPairs(t.row[:entry], t.col[:entry], symmetry)
	if pairErr != nil {
		return pair, pairErr
	}
	return entry, err
}

// checkValues returns the first entry whose value contradicts the symmetry, or
// else the number of entries.
func (t *entries) checkValues(symmetry Symmetry) (entry int, err error) {
	for k := 0; k < len(t.row) && symmetry != Symmetric; k++ {
		i, j, v := t.row[k]+1, t.col[k]+1, t.at(k)
		switch image, fits := t.image(v, symmetry); {
		case i == j && symmetry == SkewSymmetric && !t.isZero(v):
			return k, malformed("the diagonal of a skew-symmetric matrix is zero, but (%d,%d) is %v", i, j, t.show(v))
		case i == j && !t.equal(v, image):
			return k, malformed("the diagonal of a hermitian matrix is real, but (%d,%d) is %v", i, j, t.show(v))
		case !fits:
			return k, fault.New(errors.ErrUnsupported, "%s cannot hold the negative of %v, which skew symmetry puts at (%d,%d)",
				t.kind, t.show(v), j, i)
		}
	}
	return len(t.row), nil
}

// checkPairs returns the first entry whose mirror image is stored ahead of it.
func checkPairs(row, col []int32, symmetry Symmetry) (entry int, err error) {
	above, below := 0, 0
	for k, i := range row {
		if i < col[k] {
			above++
		}
		if i > col[k] {
			below++
		}
	}
	if above == 0 || below == 0 {
		return 0, nil
	}
	if above > below {
		// Transposing makes the triangle to be sorted the smaller one.
		entry, err = firstPair(col, row, below)
	} else {
		entry, err = firstPair(row, col, above)
	}
	if err != nil || entry == len(row) {
		return 0, err
	}
	low, high := min(row[entry], col[entry])+1, max(row[entry], col[entry])+1
	return entry, malformed("this %s file stores both (%d,%d) and (%d,%d), which mirroring would double; "+
		"keep one triangle, or declare the matrix general", symmetry, high, low, low, high)
}

// firstPair does the search for checkPairs, given how many entries lie above
// the diagonal. Without a pair it returns len(row).
func firstPair(row, col []int32, above int) (int, error) {
	type placed struct{ row, col, entry int32 }
	compare := func(a, b placed) int {
		return cmp.Or(cmp.Compare(a.row, b.row), cmp.Compare(a.col, b.col), cmp.Compare(a.entry, b.entry))
	}
	upper, err := hostmem.Make[placed](above)
	if err != nil {
		return 0, err
	}
	upper = upper[:0]
	for k, i := range row {
		if i < col[k] {
			upper = append(upper, placed{i, col[k], int32(k)})
		}
	}
	slices.SortFunc(upper, compare)
	first := len(row)
	for k := 0; k < first; k++ {
		if i, j := row[k], col[k]; i > j {
			at, _ := slices.BinarySearchFunc(upper, placed{row: j, col: i}, compare)
			if at < len(upper) && upper[at].row == j && upper[at].col == i {
				first = min(first, max(k, int(upper[at].entry)))
			}
		}
	}
	return first, nil
}

// mirror appends the image of each entry off the diagonal.
func (t *entries) mirror(symmetry Symmetry, maxEntries int) error {
	if symmetry == General {
		return nil
	}
	stored, total := len(t.row), len(t.row)
	for k, i := range t.row {
		if i != t.col[k] {
			total++
		}
	}
	if total > maxEntries {
		return pastLimit(fmt.Sprintf("the matrix has %d entries after mirroring", total), maxEntries, "MaxEntries")
	}
	if err := t.reserve(total); err != nil {
		return err
	}
	t.resize(total)
	row, col, next := t.row, t.col, stored
	var words []uint64 // the values, where an image is a copy of eight bytes
	if symmetry == Symmetric && t.size == 8 {
		words = elem.FromBytes[uint64](t.val)
	}
	for k, i := range row[:stored] {
		if i == col[k] {
			continue
		}
		if row[next], col[next] = col[k], i; words != nil {
			words[next] = words[k]
		} else {
			image, _ := t.image(t.at(k), symmetry)
			t.store(t.val, next, image)
		}
		next++
	}
	return nil
}

// mirroredCapacity returns the room that stored entries may come to need.
func (s Symmetry) mirroredCapacity(stored int) int {
	if s == General {
		return stored
	}
	return min(2*stored, DefaultMaxEntries)
}

// firstRow returns where column j of a stored triangle begins.
func (s Symmetry) firstRow(j int) int {
	switch s {
	case General:
		return 0
	case SkewSymmetric:
		return j + 1
	default:
		return j
	}
}

// confirm refuses a whole matrix that lacks the symmetry. It returns listed entries sorted and summed.
func (t *entries) confirm(symmetry Symmetry) (_ *entries, err error) {
	if err := symmetry.checkSquare(t.rows, t.cols); err != nil {
		return nil, err
	}
	var pointers []int32
	if t.layout == listed {
		if t, pointers, err = t.compress(); err != nil {
			return nil, err
		}
	}
	for k := range t.len() {
		var opposite value
		i, j := t.position(k)
		if t.layout != listed {
			opposite = t.at(t.offset(j, i))
		} else if at, found := slices.BinarySearch(t.col[pointers[j]:pointers[j+1]], int32(i)); found {
			opposite = t.at(int(pointers[j]) + at)
		}
		if image, fits := t.image(t.at(k), symmetry); !fits || !t.equal(image, opposite) {
			return nil, malformed("the matrix is not %s: (%d,%d) is %v and (%d,%d) is %v, counting from 1",
				symmetry, i+1, j+1, t.show(t.at(k)), j+1, i+1, t.show(opposite))
		}
	}
	return t, nil
}
