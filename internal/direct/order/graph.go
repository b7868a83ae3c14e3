package order

import (
	"cmp"
	"slices"

	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// Graph returns the pattern of A + Aᵀ without its diagonal. A is square.
func Graph(a sparse.Pattern) (sparse.Pattern, error) {
	t, _, err := a.Transpose()
	if err != nil {
		return sparse.Pattern{}, err
	}
	room := len(a.Column)
	if !slices.Equal(a.Column, t.Column) || !slices.Equal(a.Start, t.Start) {
		room *= 2
	}
	if err := hostmem.Check(room+a.Rows, 4); err != nil {
		return sparse.Pattern{}, err
	}
	column := make([]int32, room)
	g := sparse.Pattern{Rows: a.Rows, Cols: a.Rows, Start: make([]int32, a.Rows+1)}
	used := 0
	for i := range a.Rows {
		for x, y := a.Row(i), t.Row(i); len(x)+len(y) > 0; {
			var j int32
			switch {
			case len(y) == 0 || len(x) > 0 && x[0] < y[0]:
				j, x = x[0], x[1:]
			case len(x) == 0 || y[0] < x[0]:
				j, y = y[0], y[1:]
			default:
				j, x, y = x[0], x[1:], y[1:]
			}
			if int(j) != i {
				column[used] = j
				used++
			}
		}
		g.Start[i+1] = int32(used)
	}
	g.Column = column[:used]
	return g, sparse.CheckEntries(used)
}

// columnGraph returns the pattern of AᵀA without its diagonal, and without what the
// dense rows of A would add. Its rows are not sorted. It refuses more than most entries.
func columnGraph(a sparse.Pattern, most int) (sparse.Pattern, error) {
	t, _, err := a.Transpose()
	if err := cmp.Or(err, hostmem.Check(a.Cols, 16)); err != nil {
		return sparse.Pattern{}, err
	}
	dense := denseLimit(a.Cols)
	seenBy := make([]int32, a.Cols)
	neighbours := func(list []int32, j int) []int32 {
		stamp := int32(j + 1)
		seenBy[j] = stamp
		for _, i := range t.Row(j) {
			if row := a.Row(int(i)); len(row) <= dense {
				for _, k := range row {
					if seenBy[k] != stamp {
						seenBy[k] = stamp
						list = append(list, k)
					}
				}
			}
		}
		return list
	}
	g := sparse.Pattern{Rows: a.Cols, Cols: a.Cols, Start: make([]int32, a.Cols+1)}
	var list []int32
	entries := 0
	for j := range a.Cols {
		list = neighbours(list[:0], j)
		if entries += len(list); entries > most {
			return sparse.Pattern{}, fault.New(fault.ErrTooLarge, "AᵀA has more than %d entries, which is the limit", most)
		}
		g.Start[j+1] = int32(entries)
	}
	if g.Column, err = hostmem.Make[int32](entries); err != nil {
		return sparse.Pattern{}, err
	}
	clear(seenBy)
	for j := range a.Cols {
		neighbours(g.Row(j)[:0], j)
	}
	return g, nil
}

func identity(n int) []int32 {
	order := make([]int32, n)
	for i := range order {
		order[i] = int32(i)
	}
	return order
}

// resized returns n elements of any value, in the memory of s if that suffices.
func resized[E any](s []E, n int) []E { return slices.Grow(s[:0], n)[:n] }

func filled(s []int32, n int, value int32) []int32 {
	s = resized(s, n)
	for i := range s {
		s[i] = value
	}
	return s
}
