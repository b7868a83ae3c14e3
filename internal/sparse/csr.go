package sparse

import (
	"cmp"
	"slices"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// CSR is a matrix in compressed rows: row i has the entries from Start[i] up to
// Start[i+1], with strictly ascending columns.
type CSR[T elem.Element] struct {
	Rows, Cols    int
	Start, Column []int32
	Values        []T
	// Borrowed says that the arrays may belong to someone else, so they are only read.
	Borrowed bool
}

// Row returns the columns and values of row i.
func (m *CSR[T]) Row(i int) ([]int32, []T) {
	lo, hi := m.Start[i], m.Start[i+1]
	return m.Column[lo:hi], m.Values[lo:hi]
}

// NewCSR returns a matrix with room for the given entries, all of it zero.
func NewCSR[T elem.Element](rows, cols, entries int) (CSR[T], error) {
	if err := cmp.Or(CheckDims(rows, cols), CheckEntries(entries)); err != nil {
		return CSR[T]{}, err
	}
	if err := hostmem.Check(4*(rows+1)+entries*(4+elem.Size[T]()), 1); err != nil {
		return CSR[T]{}, err
	}
	return CSR[T]{
		Rows: rows, Cols: cols,
		Start: regrow[int32](nil, rows+1)[:rows+1], Column: regrow[int32](nil, entries)[:entries],
		Values: regrow[T](nil, entries)[:entries],
	}, nil
}

// Compress sorts the triplets and sums those at one position, in the order they
// were added. Triplets that are in order already are borrowed, not copied.
func (m *COO[T]) Compress() (CSR[T], error) {
	if m.err != nil {
		return CSR[T]{}, m.err
	}
	ordered, room := m.ordered(), len(m.val)
	if ordered {
		room = 0
	}
	a, err := NewCSR[T](m.rows, m.cols, room)
	if err != nil {
		return a, err
	}
	for _, i := range m.row {
		a.Start[i]++
	}
	for i := range m.rows {
		a.Start[i+1] += a.Start[i]
	}
	// Start[i] is now the end of row i.
	if ordered {
		copy(a.Start[1:], a.Start)
		a.Start[0], a.Column, a.Values, a.Borrowed = 0, m.col, m.val, true
		return a, nil
	}
	for k := len(m.val) - 1; k >= 0; k-- {
		at := a.Start[m.row[k]] - 1
		a.Start[m.row[k]], a.Column[at], a.Values[at] = at, m.col[k], m.val[k]
	}
	err = a.canonicalize()
	return a, err
}

func (m *COO[T]) ordered() bool {
	last := int64(-1)
	for k, i := range m.row {
		position := int64(i)<<32 | int64(m.col[k])
		if position <= last {
			return false
		}
		last = position
	}
	return true
}

// FromArrays checks and copies raw arrays, whose rows may be unsorted and hold duplicates.
func FromArrays[T elem.Element, I elem.Index](rows, cols int, start, column []I, values []T) (CSR[T], error) {
	return fromArrays(rows, cols, start, column, values, false)
}

// TransposeFromArrays is FromArrays for compressed columns. It returns the transpose.
func TransposeFromArrays[T elem.Element, I elem.Index](rows, cols int, start, row []I, values []T) (CSR[T], error) {
	return fromArrays(rows, cols, start, row, values, true)
}

func fromArrays[T elem.Element, I elem.Index](rows, cols int, start, index []I, values []T, byColumn bool) (CSR[T], error) {
	if err := CheckDims(rows, cols); err != nil {
		return CSR[T]{}, err
	}
	lines, width, line, other := rows, cols, "row", "column"
	if byColumn {
		lines, width, line, other = cols, rows, other, line
	}
	switch {
	case len(start) != lines+1:
		return CSR[T]{}, fault.New(fault.ErrShape, "%d %ss need %d %[2]s pointers, not %[4]d", lines, line, lines+1, len(start))
	case len(index) != len(values):
		return CSR[T]{}, fault.New(fault.ErrShape, "%d %s indices and %d values", len(index), other, len(values))
	case start[0] != 0 || int64(start[lines]) != int64(len(values)):
		return CSR[T]{}, fault.New(fault.ErrShape, "%s pointers run from %d to %d, not from 0 to the %d entries",
			line, start[0], start[lines], len(values))
	}
	a, err := NewCSR[T](lines, width, len(values))
	if err != nil {
		return a, err
	}
	for i := range lines {
		if start[i+1] < start[i] {
			return CSR[T]{}, fault.New(fault.ErrShape, "%s pointers fall from %d to %d at %[1]s %[4]d", line, start[i], start[i+1], i)
		}
		a.Start[i+1] = int32(start[i+1])
	}
	for k, j := range index {
		if j < 0 || int64(j) >= int64(width) {
			return CSR[T]{}, fault.New(fault.ErrShape, "entry %d has %s %d, outside the %d×%d matrix", k, other, j, rows, cols)
		}
		a.Column[k] = int32(j)
	}
	copy(a.Values, values)
	err = a.canonicalize()
	return a, err
}

// canonicalize sorts each row and sums its duplicates, in place.
func (m *CSR[T]) canonicalize() error {
	var sorter rowSorter[T]
	kept := int32(0)
	for i := range m.Rows {
		column, values := m.Row(i)
		if err := sorter.sort(column, values); err != nil {
			return err
		}
		m.Start[i] = kept
		for k, j := range column {
			if kept > m.Start[i] && m.Column[kept-1] == j {
				m.Values[kept-1] += values[k]
				continue
			}
			m.Column[kept], m.Values[kept] = j, values[k]
			kept++
		}
	}
	m.Start[m.Rows] = kept
	m.Column, m.Values = m.Column[:kept], m.Values[:kept]
	if int(kept) < cap(m.Values) && hostmem.Check(int(kept), 4+elem.Size[T]()) == nil { // or else it keeps its spare room
		m.Column, m.Values = regrow(m.Column, int(kept)), regrow(m.Values, int(kept))
	}
	return nil
}

// rowSorter sorts rows stably by column, and keeps its scratch between them.
type rowSorter[T elem.Element] struct {
	keys   []uint64
	values []T
}

func (s *rowSorter[T]) sort(column []int32, values []T) error {
	const shortRow = 32
	if len(column) <= shortRow {
		for k := 1; k < len(column); k++ {
			j, v, at := column[k], values[k], k
			for ; at > 0 && column[at-1] > j; at-- {
				column[at], values[at] = column[at-1], values[at-1]
			}
			column[at], values[at] = j, v
		}
		return nil
	}
	if slices.IsSorted(column) {
		return nil
	}
	if len(column) > cap(s.keys) {
		room := max(len(column), 2*cap(s.keys))
		if err := hostmem.Check(room, 8+elem.Size[T]()); err != nil {
			return err
		}
		s.keys, s.values = make([]uint64, room), make([]T, room)
	}
	s.keys, s.values = s.keys[:0], append(s.values[:0], values...)
	for k, j := range column {
		s.keys = append(s.keys, uint64(j)<<32|uint64(k))
	}
	slices.Sort(s.keys)
	for k, key := range s.keys {
		column[k], values[k] = int32(key>>32), s.values[uint32(key)]
	}
	return nil
}
