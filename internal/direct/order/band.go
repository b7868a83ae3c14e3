package order

import (
	"cmp"
	"context"
	"slices"

	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// peripheralSweeps bounds the search for a vertex at the rim of a component.
const peripheralSweeps = 6

// reverseCuthillMcKee numbers each component by levels, from a pseudo-peripheral vertex
// (George and Liu, 1979), and reverses the result.
func reverseCuthillMcKee(ctx context.Context, g sparse.Pattern) ([]int32, error) {
	if err := hostmem.Check(g.Rows, 5); err != nil {
		return nil, err
	}
	byDegree := func(u, v int32) int { return cmp.Or(len(g.Row(int(u)))-len(g.Row(int(v))), int(u-v)) }
	order, seen := make([]int32, 0, g.Rows), make([]bool, g.Rows)
	// sweep lists the component of the root after the vertices that are ordered.
	sweep := func(root int32) (component, lastLevel []int32, depth int) {
		component, seen[root] = append(order[len(order):], root), true
		for done := 0; done < len(component); depth++ {
			lastLevel, done = component[done:], len(component)
			for _, v := range lastLevel {
				first := len(component)
				for _, u := range g.Row(int(v)) {
					if !seen[u] {
						component, seen[u] = append(component, u), true
					}
				}
				slices.SortFunc(component[first:], byDegree)
			}
		}
		return component, lastLevel, depth
	}
	for root := range int32(g.Rows) {
		if seen[root] {
			continue
		}
		component, lastLevel, depth := sweep(root)
		for tries, previous := 0, 1; depth > previous && tries < peripheralSweeps; tries++ {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			for _, v := range component {
				seen[v] = false
			}
			previous = depth
			component, lastLevel, depth = sweep(slices.MinFunc(lastLevel, byDegree))
		}
		order = order[:len(order)+len(component)]
	}
	slices.Reverse(order)
	return order, nil
}
