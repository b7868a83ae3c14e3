package order

import (
	"context"
	"math"
)

const none = -1

// node is a variable of a quotient graph, or an element: a clique that elimination has made.
type node struct {
	// The node's list in the pool. That of a variable holds elements, then variables.
	// That of an element holds its variables.
	start, length, elements int32
	// weight is how many vertices a variable stands for, negated while it belongs to the
	// pivot's element. It is 0 for all other nodes.
	weight int32
	// degree is a bound on the weight of a variable's neighbours, or that of an element's variables.
	degree int32
	// mark is 0 for an absorbed element. Less the epoch, it is the weight that an element
	// has outside the pivot's.
	mark int32
	// The variable's neighbours in the list of its degree. While it belongs to the pivot's
	// element: the next of its hash, and that hash.
	next, previous int32
}

// quotient finds an approximate minimum degree ordering (Amestoy, Davis and Duff, 1996).
type quotient struct {
	nodes       []node
	pool, spare []int32
	// The variables from free on are a halo: they count in degrees, and are never eliminated.
	free, variables int32
	byDegree        []int32 // the first variable of each degree
	byHash          []int32
	ring            []int32 // links the variables that are eliminated together
	least           int32   // no degree is smaller
	remaining       int32   // the weight of all variables
	epoch, widest   int32
	work            int // the entries of lists that have been read
	// The size of the factor so far, and the flops to compute it.
	entries, flops float64
}

// reset makes room for variables, followed by elements. The caller gives them lists, weights and degrees.
func (q *quotient) reset(free, variables, elements, entries int) {
	q.free, q.variables = int32(free), int32(variables)
	q.nodes = resized(q.nodes, variables+elements)
	clear(q.nodes)
	q.pool = resized(q.pool, min(entries+entries/2+2*variables, math.MaxInt32))[:0]
}

// linkHalo gives the halo its lists, from those of the free variables, which fill the pool.
func (q *quotient) linkHalo() {
	for _, j := range q.pool {
		if j >= q.free {
			q.nodes[j].length++
		}
	}
	end := int32(len(q.pool))
	for j := q.free; j < q.variables; j++ {
		end += q.nodes[j].length
		q.nodes[j].start = end
	}
	q.pool = q.pool[:end]
	for i := range q.free {
		for _, j := range q.listOf(&q.nodes[i]) {
			if j >= q.free {
				q.nodes[j].start--
				q.pool[q.nodes[j].start] = i
			}
		}
	}
}

// eliminate appends the free variables of positive weight to order.
func (q *quotient) eliminate(ctx context.Context, order []int32) ([]int32, error) {
	wanted, budget := q.prepare(), readsPerEntry*len(q.pool)
	for steps := 0; len(order) < wanted; steps++ {
		if steps%1024 == 1023 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		for q.byDegree[q.least] == none {
			q.least++
		}
		if q.work > budget && q.least >= crowded && q.remaining >= hugeRest {
			return q.finishByDegree(order), nil
		}
		pivot := q.byDegree[q.least]
		q.unlist(&q.nodes[pivot])
		before := q.remaining
		members := q.formElement(pivot)
		q.measureElements(members)
		q.updateVariables(pivot, members)
		q.mergeTwins(members)
		q.relist(pivot, members)
		q.count(float64(before-q.remaining), float64(q.nodes[pivot].degree))
		order = q.appendRing(order, pivot)
	}
	return order, nil
}

// On a graph without small separators, each late pivot reads much of the graph again, while the
// rest is bound to fill in whatever its order. So the search ends once it has read the lists
// readsPerEntry times, a mesh needing about 4, and a rest of hugeRest has no degree under crowded.
const readsPerEntry, hugeRest, crowded = 32, 1 << 15, 256

// finishByDegree appends the other variables by their present degrees, and counts them as one front.
func (q *quotient) finishByDegree(order []int32) []int32 {
	for _, first := range q.byDegree {
		for i := first; i != none; i = q.nodes[i].next {
			order = q.appendRing(order, i)
		}
	}
	q.count(float64(q.remaining), 0)
	return order
}

// appendRing appends i and the variables that are eliminated with it.
func (q *quotient) appendRing(order []int32, i int32) []int32 {
	order = append(order, i)
	for v := q.ring[i]; v != i; v = q.ring[v] {
		order = append(order, v)
	}
	return order
}

// prepare lists the variables by degree, and returns how many are to be eliminated.
func (q *quotient) prepare() (wanted int) {
	q.remaining, q.least, q.epoch, q.widest, q.work, q.entries, q.flops = 0, 0, 2, 0, 0, 0, 0
	for i := range q.nodes {
		v := &q.nodes[i]
		v.mark = 1
		q.remaining += v.weight
		if int32(i) >= q.variables {
			q.widest = max(q.widest, v.degree)
		}
	}
	q.byDegree = filled(q.byDegree, int(q.remaining)+1, none)
	q.byHash = filled(q.byHash, int(q.variables), none)
	q.ring = resized(q.ring, int(q.variables))
	for i := range q.variables {
		q.ring[i] = i
		if v := &q.nodes[i]; v.weight > 0 && i < q.free {
			v.degree = min(v.degree, q.remaining-v.weight)
			q.list(i)
			wanted++
		}
	}
	return wanted
}

func (q *quotient) listOf(v *node) []int32 { return q.pool[v.start : v.start+v.length] }

func (q *quotient) list(i int32) {
	v := &q.nodes[i]
	v.next, v.previous = q.byDegree[v.degree], none
	if v.next != none {
		q.nodes[v.next].previous = i
	}
	q.byDegree[v.degree] = i
	q.least = min(q.least, v.degree)
}

func (q *quotient) unlist(v *node) {
	if v.next != none {
		q.nodes[v.next].previous = v.previous
	}
	if v.previous != none {
		q.nodes[v.previous].next = v.next
	} else {
		q.byDegree[v.degree] = v.next
	}
}

// join has the variable j eliminated together with i.
func (q *quotient) join(i, j int32) {
	q.ring[i], q.ring[j] = q.ring[j], q.ring[i]
	q.nodes[j].weight, q.nodes[j].length = 0, 0
}

// compact drops the lists that are out of use.
func (q *quotient) compact() {
	kept := resized(q.spare, cap(q.pool))[:0]
	for i := range q.nodes {
		v := &q.nodes[i]
		list := q.listOf(v)
		v.start = int32(len(kept))
		kept = append(kept, list...)
	}
	q.pool, q.spare = kept, q.pool
}

// formElement turns the pivot into the element of its neighbours, which absorbs its elements.
func (q *quotient) formElement(pivot int32) (members []int32) {
	nodes, p := q.nodes, &q.nodes[pivot]
	if len(q.pool)+int(min(p.degree, q.variables)) > cap(q.pool) {
		q.compact()
	}
	q.remaining -= p.weight
	own, pool, start := q.listOf(p), q.pool, len(q.pool)
	p.weight, p.degree = 0, 0
	for k := range p.elements + 1 {
		list := own[p.elements:]
		if k < p.elements {
			e := &nodes[own[k]]
			list = q.listOf(e)
			e.mark, e.length = 0, 0
		}
		for _, i := range list {
			if v := &nodes[i]; v.weight > 0 {
				p.degree += v.weight
				v.weight = -v.weight
				pool = append(pool, i)
				if i < q.free {
					q.unlist(v)
				}
			}
		}
	}
	q.pool, p.start = pool, int32(start)
	q.widest = max(q.widest, p.degree)
	return pool[start:]
}

// measureElements marks the elements of the members with their weight outside the pivot's.
func (q *quotient) measureElements(members []int32) {
	if int(q.epoch)+int(q.widest)+len(members) >= math.MaxInt32-2 {
		for i := range q.nodes {
			q.nodes[i].mark = min(q.nodes[i].mark, 1)
		}
		q.epoch = 2
	}
	nodes, epoch := q.nodes, q.epoch
	for _, i := range members {
		v := &nodes[i]
		weight := -v.weight
		for _, j := range q.pool[v.start : v.start+v.elements] {
			if e := &nodes[j]; e.mark >= epoch {
				e.mark -= weight
			} else if e.mark != 0 {
				e.mark = epoch + e.degree - weight
			}
		}
	}
}

// updateVariables prunes the members' lists, bounds their degrees outside the pivot's
// element and hashes them. A member without other neighbours is eliminated with the pivot.
func (q *quotient) updateVariables(pivot int32, members []int32) {
	nodes, epoch := q.nodes, q.epoch
	for _, i := range members {
		v := &nodes[i]
		list := q.listOf(v)
		q.work += len(list)
		kept, degree, hash := 0, 0, uint32(0)
		for _, j := range list[:v.elements] {
			if e := &nodes[j]; e.mark > epoch {
				degree += int(e.mark - epoch)
				hash += uint32(j)
				list[kept] = j
				kept++
			} else {
				e.mark, e.length = 0, 0
			}
		}
		elements := kept
		for _, j := range list[v.elements:] {
			if weight := nodes[j].weight; weight > 0 {
				degree += int(weight)
				hash += uint32(j)
				list[kept] = j
				kept++
			}
		}
		if kept == 0 && i < q.free {
			nodes[pivot].degree += v.weight
			q.remaining += v.weight
			q.join(pivot, i)
			continue
		}
		// The pivot, or an element that it absorbed, has left room for the new element.
		list[kept] = list[elements]
		list[elements] = list[0]
		list[0] = pivot
		v.elements, v.length = int32(elements+1), int32(kept+1)
		if i < q.free {
			v.degree = int32(min(int(v.degree), degree))
			v.previous = int32(hash % uint32(q.variables))
			v.next, q.byHash[v.previous] = q.byHash[v.previous], i
		}
	}
	q.epoch += q.widest + 1
}

// mergeTwins makes one variable of members that have the same neighbours.
func (q *quotient) mergeTwins(members []int32) {
	nodes := q.nodes
	for _, member := range members {
		if nodes[member].weight == 0 || member >= q.free {
			continue
		}
		first := &q.byHash[nodes[member].previous]
		for i := *first; i != none && nodes[i].next != none; i = nodes[i].next {
			v := &nodes[i]
			for _, j := range q.listOf(v)[1:] {
				nodes[j].mark = q.epoch
			}
			for link := &v.next; *link != none; {
				j := *link
				if u := &nodes[j]; u.length == v.length && u.elements == v.elements && q.allMarked(q.listOf(u)[1:]) {
					v.weight += u.weight
					*link = u.next
					q.join(i, j)
				} else {
					link = &u.next
				}
			}
			q.epoch++
		}
		*first = none
	}
}

func (q *quotient) allMarked(list []int32) bool {
	for _, j := range list {
		if q.nodes[j].mark != q.epoch {
			return false
		}
	}
	return true
}

// relist completes the degrees of the members that are left, and the pivot's element.
func (q *quotient) relist(pivot int32, members []int32) {
	p, kept := &q.nodes[pivot], int32(0)
	for _, i := range members {
		v := &q.nodes[i]
		if v.weight == 0 {
			continue
		}
		v.weight = -v.weight
		if i < q.free {
			v.degree = int32(min(int(v.degree)+int(p.degree), int(q.remaining))) - v.weight
			q.list(i)
		}
		members[kept] = i
		kept++
	}
	p.length = kept
	q.pool = q.pool[:p.start+kept]
}

// count adds the cost of a front with so many pivots and further rows.
func (q *quotient) count(pivots, rest float64) {
	q.entries += pivots*rest + pivots*(pivots+1)/2
	q.flops += pivots*rest*(rest+pivots+1) + pivots*(pivots+1)*(2*pivots+1)/6
}
