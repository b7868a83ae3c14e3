package tree

import (
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// Fronts is a tree of supernodes in postorder. A front is a dense matrix on its pivots,
// which are consecutive columns of L, and on its border, the later rows that those reach.
type Fronts struct {
	Order    []int32 // column k of L belongs to vertex Order[k]
	Position []int32 // the inverse of Order
	First    []int32 // front f has the pivots from First[f] up to First[f+1]
	Parent   []int32
	Border   []int32 // the number of rows in each border

	child, childStart []int32
}

// Len returns the number of fronts.
func (s *Fronts) Len() int { return len(s.Parent) }

// Shape returns the numbers of pivots and of border rows in a front.
func (s *Fronts) Shape(f int) (pivots, border int) {
	return int(s.First[f+1] - s.First[f]), int(s.Border[f])
}

// Children returns the children of a front, ascending.
func (s *Fronts) Children(f int) []int32 { return s.child[s.childStart[f]:s.childStart[f+1]] }

// Fronts groups the columns, and stores some zeros to make fewer and larger groups.
// A vertex that is marked in glued, which may be nil, shares the front of its parent.
func (t *Tree) Fronts(glued []bool) (*Fronts, error) {
	n := len(t.Parent)
	if err := hostmem.Check(n, 28*4); err != nil {
		return nil, err
	}
	groups, groupOf := t.supernodes(glued)
	if err := amalgamate(groups); err != nil {
		return nil, err
	}
	groups, frontOf := survivors(groups)
	place, err := leastStackOrder(groups)
	if err != nil {
		return nil, err
	}
	s := &Fronts{Order: make([]int32, n), First: make([]int32, len(groups)+1), Parent: make([]int32, len(groups)), Border: make([]int32, len(groups))}
	for i, g := range groups {
		s.Parent[place[i]], s.Border[place[i]], s.First[place[i]+1] = renumber(g.parent, place), g.border, g.pivots
	}
	for f := range groups {
		s.First[f+1] += s.First[f]
	}
	next := append([]int32(nil), s.First...)
	for k, g := range groupOf {
		f := place[frontOf[g]]
		s.Order[next[f]] = t.Order[k]
		next[f]++
	}
	s.Position = Invert(s.Order)
	s.child, s.childStart, err = children(s.Len(), func(f int) int32 { return s.Parent[f] })
	return s, err
}

// children lists the children of each of n nodes, and then the roots.
func children(n int, parent func(int) int32) (child, start []int32, err error) {
	keys := make([]int32, n)
	for i := range keys {
		if keys[i] = parent(i); keys[i] == None {
			keys[i] = int32(n)
		}
	}
	return sparse.Group(keys, n+1)
}

func trapezoid(pivots, border int) int { return pivots*(pivots+1)/2 + pivots*border }

// Flops returns those of a Cholesky factorization of a front's pivots. LU takes twice as many.
func Flops(pivots, border int) float64 {
	p, b := float64(pivots), float64(border)
	return p*(p+1)*(2*p+1)/6 + p*b*(p+1+b)
}

// Cost is the size of a multifrontal Cholesky factorization, in elements. LU needs twice
// the Entries, Flops and Stack.
type Cost struct {
	Entries int // of L, with the stored zeros
	Panels  int // the same with square diagonal blocks
	Borders int // the rows of all borders
	Widest  int // border
	Stack   int // the most that one thread's triangular updates, waiting for their parents, take
	Flops   float64
}

// Cost takes time in proportion to the number of fronts.
func (s *Fronts) Cost() Cost {
	var c Cost
	stack := 0
	for f := range s.Len() {
		pivots, border := s.Shape(f)
		c.Entries += trapezoid(pivots, border)
		c.Panels += pivots * (pivots + border)
		c.Borders += border
		c.Flops += Flops(pivots, border)
		for _, child := range s.Children(f) {
			stack -= trapezoid(int(s.Border[child]), 0)
		}
		stack += trapezoid(border, 0)
		c.Widest, c.Stack = max(c.Widest, border), max(c.Stack, stack)
	}
	return c
}
