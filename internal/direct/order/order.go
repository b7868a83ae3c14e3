// Package order finds orderings that keep the factors of a sparse matrix small.
package order

import (
	"cmp"
	"context"

	"github.com/basalt-go/basalt/internal/direct/tree"
	"github.com/basalt-go/basalt/internal/sparse"
)

// Symmetric orders a Graph: vertex order[k] is eliminated kth. It also returns the method that it used.
func Symmetric(ctx context.Context, team sparse.Team, g sparse.Pattern, how sparse.Ordering) (order []int32, used sparse.Ordering, err error) {
	if err := ctx.Err(); err != nil {
		return nil, how, err
	}
	switch how {
	case sparse.NaturalOrdering:
		return identity(g.Rows), how, nil
	case sparse.ReverseCuthillMcKee:
		order, err = reverseCuthillMcKee(ctx, g)
		return order, how, err
	case sparse.NestedDissection:
		order, err = nestedDissection(ctx, team, g)
		return order, how, err
	case sparse.MinimumDegree:
		c, err := minimumDegree(ctx, g)
		return c.order, how, err
	}
	return race(ctx, team, g)
}

// mostGrowth is how many times the entries of A its AᵀA may have, for dissection to be tried unasked.
const mostGrowth = 32

// Columns orders the columns of A for a Cholesky factor of AᵀA. Minimum degree does not form that.
func Columns(ctx context.Context, team sparse.Team, a sparse.Pattern, how sparse.Ordering) (order []int32, used sparse.Ordering, err error) {
	if err := ctx.Err(); err != nil {
		return nil, how, err
	}
	switch how {
	case sparse.NaturalOrdering:
		return identity(a.Cols), how, nil
	case sparse.ReverseCuthillMcKee, sparse.NestedDissection:
		g, err := columnGraph(a, sparse.MaxIndex)
		if err != nil {
			return nil, how, err
		}
		return Symmetric(ctx, team, g, how)
	}
	c, err := columnMinimumDegree(ctx, a)
	if err != nil || how == sparse.MinimumDegree || c.suffices(a) {
		return c.order, sparse.MinimumDegree, err
	}
	g, err := columnGraph(a, min(mostGrowth*len(a.Column), sparse.MaxIndex))
	if err == nil {
		order, err = nestedDissection(ctx, team, g)
	}
	return cheaper(ctx, team, g, c.order, order, err)
}

// suffices reports whether the factor of a is so cheap that dissecting would take longer than it could save.
func (c candidate) suffices(a sparse.Pattern) bool {
	return c.flops <= 500*c.entries || c.flops <= 1000*float64(len(a.Column))
}

// race starts minimum degree and, on spare workers, nested dissection, which it calls off if the first suffices.
func race(ctx context.Context, team sparse.Team, g sparse.Pattern) (order []int32, used sparse.Ordering, err error) {
	if g.Rows <= jobSize {
		team = sparse.Alone
	}
	rival, callOff := context.WithCancel(ctx)
	defer callOff()
	var work jobs
	var c candidate
	d, failure := dissect(rival, &work, team.Workers, g)
	work.add(func(int) {
		if c, err = minimumDegree(ctx, g); err != nil || c.suffices(g) {
			callOff()
		}
	})
	work.finish(team)
	if err != nil || c.suffices(g) {
		return c.order, sparse.MinimumDegree, err
	}
	if failure == nil {
		order, failure = d.result()
	}
	return cheaper(ctx, team, g, c.order, order, failure)
}

// cheaper returns the order with fewer flops, or the first if dissection has failed for its size.
func cheaper(ctx context.Context, team sparse.Team, g sparse.Pattern, byDegree, dissected []int32, failure error) ([]int32, sparse.Ordering, error) {
	if failure != nil {
		return byDegree, sparse.MinimumDegree, ctx.Err()
	}
	var flops [2]float64
	var errs [2]error
	team.Each(2, tree.AllWorkers, func(_, k int) {
		var t *tree.Tree
		if t, errs[k] = tree.Symmetric(g, [2][]int32{byDegree, dissected}[k]); errs[k] == nil {
			_, flops[k] = t.Cost()
		}
	})
	err := cmp.Or(errs[:]...)
	if flops[1] < flops[0] {
		return dissected, sparse.NestedDissection, err
	}
	return byDegree, sparse.MinimumDegree, err
}
