package matio

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// layout says where the values of entries belong.
type layout uint8

const (
	listed   layout = iota // at the positions in row and col
	byRow                  // everywhere, with the last index running fastest
	byColumn               // everywhere, with the first index running fastest
)

// entries is an array on the host, as every format reads and writes it.
type entries struct {
	*codec
	shape      []int
	rows, cols int
	layout     layout
	row, col   []int32
	val        []byte
}

// newEntries returns entries of the given shape that have no values yet.
func newEntries(c *codec, shape ...int) *entries {
	t := &entries{codec: c, shape: shape}
	t.rows, t.cols = asMatrix(shape)
	return t
}

// asMatrix returns the first axis and the product of the others.
func asMatrix(shape []int) (rows, cols int) {
	if len(shape) == 0 {
		return 1, 1
	}
	cols = 1
	for _, n := range shape[1:] {
		cols *= n
	}
	return shape[0], cols
}

func (t *entries) len() int           { return len(t.val) / t.size }
func (t *entries) at(k int) value     { return t.load(t.val, k) }
func (t *entries) bytes(k int) []byte { return t.val[k*t.size : (k+1)*t.size] }

// reserve makes room for n entries in all.
func (t *entries) reserve(n int) (err error) {
	if t.layout == listed {
		if t.row, err = withCapacity(t.row, n); err == nil {
			t.col, err = withCapacity(t.col, n)
		}
	}
	if err == nil {
		t.val, err = withCapacity(t.val, n*t.size)
	}
	return err
}

// resize sets the number of entries, for which there is room.
func (t *entries) resize(n int) {
	if t.val = t.val[:n*t.size]; t.layout == listed {
		t.row, t.col = t.row[:n], t.col[:n]
	}
}

// slice returns a view of listed entries.
func (t *entries) slice(lo, hi int) *entries {
	view := *t
	view.row, view.col, view.val = t.row[lo:hi:hi], t.col[lo:hi:hi], t.val[lo*t.size:hi*t.size:hi*t.size]
	return &view
}

// position returns the row and the column of the k-th value.
func (t *entries) position(k int) (i, j int) {
	switch t.layout {
	case byRow:
		return k / t.cols, k % t.cols
	case byColumn:
		return k % t.rows, k / t.rows
	default:
		return int(t.row[k]), int(t.col[k])
	}
}

// offset undoes position, where the values are not listed.
func (t *entries) offset(i, j int) int {
	if t.layout == byColumn {
		return j*t.rows + i
	}
	return i*t.cols + j
}

// list gives every value its position.
func (t *entries) list() error {
	if t.layout == listed {
		return nil
	}
	n, dense := t.len(), *t
	t.layout = listed
	if err := t.reserve(n); err != nil {
		return err
	}
	t.resize(n)
	for k := range n {
		i, j := dense.position(k)
		t.row[k], t.col[k] = int32(i), int32(j)
	}
	return nil
}

// fill sums listed entries into an array of zeros.
func (t *entries) fill() error {
	if t.layout != listed {
		return nil
	}
	if err := hostmem.Check(t.rows*t.cols, t.size); err != nil {
		return err
	}
	all := make([]byte, t.rows*t.cols*t.size)
	for k := range t.row {
		if err := t.addTo(all, int(t.row[k])*t.cols+int(t.col[k]), k); err != nil {
			return err
		}
	}
	t.layout, t.row, t.col, t.val = byRow, nil, nil, all
	return nil
}

// addTo adds the k-th listed entry to an element of sums.
func (t *entries) addTo(sums []byte, at, k int) error {
	v, ok := t.at(k), true
	if sum := t.load(sums, at); !t.isZero(sum) { // 0 + v would lose the sign of a zero
		v, ok = t.add(sum, v)
	}
	if !ok {
		position := fmt.Sprintf("(%d,%d)", t.row[k]+1, t.col[k]+1)
		if t.rows == 1 || t.cols == 1 {
			position = fmt.Sprint("index ", t.row[k]+t.col[k]+1)
		}
		return fault.New(errors.ErrUnsupported, "the sum of the entries at %s overflows %s", position, t.kind)
	}
	t.store(sums, at, v)
	return nil
}

// fillByRow brings entries of any layout and rank into row-major order.
func (t *entries) fillByRow() error {
	if t.layout != byColumn {
		return t.fill()
	}
	if t.layout = byRow; len(t.val) == 0 || slices.Contains(t.shape, t.len()) {
		return nil
	}
	ordered, err := hostmem.Make[byte](len(t.val))
	if err != nil {
		return err
	}
	index, strides, from := make([]int, len(t.shape)), make([]int, len(t.shape)), 0
	for axis, stride := 0, 1; axis < len(t.shape); axis++ {
		strides[axis], stride = stride, stride*t.shape[axis]
	}
	for to := 0; to < len(ordered); to += t.size {
		copy(ordered[to:], t.bytes(from))
		for axis := len(index) - 1; axis >= 0; axis-- {
			from += strides[axis]
			if index[axis]++; index[axis] < t.shape[axis] {
				break
			}
			from, index[axis] = from-index[axis]*strides[axis], 0
		}
	}
	t.val = ordered
	return nil
}

// checkFinite refuses NaN and infinities.
func (t *entries) checkFinite() error {
	if k := t.firstNotFinite(t.val); k >= 0 {
		return notFiniteAt(t.describe(k), t.show(t.at(k)))
	}
	return nil
}

func notFiniteAt(place string, v any) error {
	return malformed("%s is %v, not a finite number", place, v)
}

// describe names the place of the k-th value, with indices from 0.
func (t *entries) describe(k int) string {
	if t.layout == listed {
		return fmt.Sprintf("entry (%d, %d)", t.row[k], t.col[k])
	}
	if len(t.shape) < 2 {
		return fmt.Sprint("element ", k)
	}
	index := make([]string, len(t.shape))
	for axis := range index {
		if t.layout == byRow {
			axis = len(index) - 1 - axis
		}
		index[axis], k = fmt.Sprint(k%t.shape[axis]), k/t.shape[axis]
	}
	return "element (" + strings.Join(index, ", ") + ")"
}
