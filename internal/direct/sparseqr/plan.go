package sparseqr

import (
	"slices"

	"github.com/basalt-go/basalt/internal/direct/tree"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// tall is the pattern of M.
type tall struct {
	sparse.Pattern
	transposed bool
	source     []int32 // if transposed, the entry of A for each of M
}

// entry returns the number in A of an entry of M.
func (m *tall) entry(e int32) int32 {
	if m.transposed {
		return m.source[e]
	}
	return e
}

// plan says where the entries of M go. Each row belongs to the front of its first column.
type plan struct {
	tall
	*tree.Structure
	// The rows whose first column is pivot k are byLead[leadStart[k]:leadStart[k+1]].
	byLead, leadStart []int32
	local             []int32 // the column of each entry in the front of its row
	widest            int     // front
}

func newPlan(m tall, fronts *tree.Fronts, stars sparse.Pattern) (p *plan, err error) {
	p = &plan{tall: m}
	if p.Structure, err = fronts.Structure(stars); err != nil {
		return nil, err
	}
	if p.local, err = hostmem.Make[int32](len(m.Column)); err != nil {
		return nil, err
	}
	if err := hostmem.Check(m.Rows, 4); err != nil {
		return nil, err
	}
	lead := make([]int32, m.Rows)
	for i := range lead {
		lead[i] = int32(m.Cols)
		for _, j := range m.Row(i) {
			lead[i] = min(lead[i], p.Position[j])
		}
	}
	if p.byLead, p.leadStart, err = sparse.Group(lead, m.Cols+1); err != nil {
		return nil, err
	}
	if err := hostmem.Check(m.Cols+10*p.Len(), 4); err != nil { // with what cost takes
		return nil, err
	}
	number := make([]int32, m.Cols)
	for f := range p.Len() {
		p.Number(f, number)
		p.widest = max(p.widest, p.width(f))
		for _, i := range p.ownRows(f) {
			for e := m.Start[i]; e < m.Start[i+1]; e++ {
				p.local[e] = number[p.Position[m.Column[e]]]
			}
		}
	}
	return p, nil
}

// border returns the columns of a front that follow its pivots.
func (p *plan) border(f int) []int32 { return p.Rows(f) }

func (p *plan) width(f int) int { return int(p.First[f+1] - p.First[f] + p.Border[f]) }

func (p *plan) ownRows(f int) []int32 {
	return p.byLead[p.leadStart[p.First[f]]:p.leadStart[p.First[f+1]]]
}

// staircase sorts the rows of a front by their first column: it returns for each column how
// many rows start before it, and then their number. leads gives the first columns of the rows
// that a child passes on, as places in its border.
func (p *plan) staircase(before []int32, f int, leads func(child int32) []int32) []int32 {
	before = resized(before, p.width(f)+1)
	clear(before)
	for k := p.First[f]; k < p.First[f+1]; k++ {
		before[k-p.First[f]+1] = p.leadStart[k+1] - p.leadStart[k]
	}
	for _, child := range p.Children(f) {
		relative := p.Relative(int(child))
		for _, lead := range leads(child) {
			before[relative[lead]+1]++
		}
	}
	for j := range p.width(f) {
		before[j+1] += before[j]
	}
	return before
}

// cost goes through the factorization of a matrix in which only the pattern kills columns.
func (p *plan) cost(workers, elementSize int) (c driver.Cost) {
	var before []int32
	leads, passed := make([][]int32, p.Len()), make([]int, p.Len())
	waiting, mostWaiting, largest, indices := 0, 0, 0, 0
	for f := range p.Len() {
		before = p.staircase(before, f, func(child int32) []int32 { return leads[child] })
		for _, child := range p.Children(f) {
			waiting, leads[child] = waiting-passed[child], nil
		}
		pivots, border := p.Shape(f)
		width, done := pivots+border, 0
		leads[f] = make([]int32, 0, min(border, int(before[width])))
		for j, end := range before[1:] {
			height := int(end) - done
			if height == 0 {
				continue
			}
			done++
			c.Entries += height
			c.Flops += 4 * float64(height) * float64(width-j)
			if j < pivots {
				c.Entries += width - j
			} else {
				leads[f], passed[f] = append(leads[f], int32(j-pivots)), passed[f]+width-j
			}
		}
		waiting += passed[f]
		mostWaiting, largest = max(mostWaiting, waiting), max(largest, int(before[width])*width)
		indices += int(before[width]) + 2*done + 32
	}
	// A worker's room grows by steps, and the collector frees the passed rows late.
	c.Bytes = (c.Entries+2*mostWaiting+min(workers+1, 4)*largest+2*p.Cols)*elementSize + 4*indices
	return c
}

// weigh is the tree.Weigher of QR.
func weigh(pivots, border int) float64 {
	return 2*tree.Factoring(pivots, border) + tree.Flops(border, 0)
}

// resized returns n elements of any value, in the memory of s if that suffices.
func resized[E any](s []E, n int) []E { return slices.Grow(s[:0], n)[:n] }
