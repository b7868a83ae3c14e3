package conform

import (
	"bytes"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
)

// denseLayout is how a matrix lies: elements past an aligned address, elements
// between its lines, and whether those are its columns.
type denseLayout struct {
	offset, gap int
	byColumn    bool
}

// denseLayouts returns layouts for three operands. Any eight numbers in a row
// give every transposition, and the next eight change offsets and gaps.
func denseLayouts(number int) (at [3]denseLayout) {
	for i := range at {
		at[i] = [...]denseLayout{{}, {1, 3, false}, {}, {3, 0, false}, {0, 8, false}}[(number+number/8*i)%5]
		at[i].byColumn = number>>i&1 == 1
	}
	return at
}

// guardedMatrix is guarded for a Dense: the gaps between its lines are guard cells too.
type guardedMatrix[T basalt.Element] struct {
	Dense      *basalt.Dense[T]
	rows, cols int
	data       []T // what it held at first, row by row

	t                       *trial
	whole                   *basalt.Vector[T]
	first, rowStep, colStep int
}

// guardMatrix returns the rows×cols matrix that data lists row by row.
func guardMatrix[T basalt.Element](t *trial, rows, cols int, data []T, at denseLayout) *guardedMatrix[T] {
	margin := guardBytes / elem.Size[T]()
	g := &guardedMatrix[T]{rows: rows, cols: cols, data: data, t: t, first: margin + at.offset, rowStep: cols + at.gap, colStep: 1}
	lines, length := rows, cols
	if at.byColumn {
		lines, length, g.rowStep, g.colStep = cols, rows, 1, rows+at.gap
	}
	end := g.first + lines*(length+at.gap)
	image := poison[T](end + margin)
	g.eachCell(func(index, cell int) { image[cell] = data[index] })
	whole, err := basalt.VectorOf(t.device, image)
	t.ok(err)
	t.later(whole.Free)
	g.whole = whole
	g.Dense = (*basalt.Dense[T])(driver.AsDense((*driver.Vector[T])(whole.Slice(g.first, end)), lines, length+at.gap)).Slice(0, lines, 0, length)
	if at.byColumn {
		g.Dense = g.Dense.T()
	}
	return g
}

// eachCell visits each element's index in data and its place in memory.
func (g *guardedMatrix[T]) eachCell(visit func(index, cell int)) {
	for i := range g.rows {
		for j := range g.cols {
			visit(i*g.cols+j, g.first+i*g.rowStep+j*g.colStep)
		}
	}
}

// read returns the elements row by row, after checking the guard cells.
func (g *guardedMatrix[T]) read() []T {
	image, err := g.whole.ToSlice()
	g.t.ok(err)
	data, blank := make([]T, len(g.data)), poison[T](1)[0]
	g.eachCell(func(index, cell int) { data[index], image[cell] = image[cell], blank })
	if memory := elem.Bytes(image); bytes.Count(memory, []byte{0xFF}) != len(memory) {
		at := firstDifference(image, poison[T](len(image)))
		g.t.failf("the guard cell %d elements from the matrix's start was overwritten with %v", at-g.first, image[at])
	}
	return data
}

// unchanged expects the bits that the matrix began with.
func (g *guardedMatrix[T]) unchanged(name string) {
	sameBits(g.t, name+", which must not change,", g.read(), g.data)
}
