package amg

import (
	"sort"

	"github.com/basalt-go/basalt/internal/cpu/csrkernel"
	"github.com/basalt-go/basalt/internal/sparse"
)

// reproject is refreshOperator along the level's routes. It reads A once and in order, where rows
// of R·A gather from all over it. Each worker has a share of the coarse rows, and every entry is
// summed in the order of the fine rows, wherever the shares end.
func (l *level) reproject(team sparse.Team, kernels csrkernel.Triple, coarse *operator) {
	chunks := l.galerkinChunks()
	shares := min(team.Workers, chunks.count)
	bound := func(share int) int {
		return sort.Search(coarse.Rows, func(i int) bool { return (int(l.r.Start[i])+i)*shares >= share*(len(l.r.Column)+coarse.Rows) })
	}
	team.Each(shares, chunks.work, func(_, share int) { l.reprojectRows(kernels, coarse, bound(share), bound(share+1)) })
}

func (l *level) reprojectRows(kernels csrkernel.Triple, coarse *operator, lo, hi int) {
	const longestRun = 32
	clear(coarse.Values[coarse.Start[lo]:coarse.Start[hi]])
	r, a, p, out := l.routes, raw(&l.a), raw(&l.p), raw(coarse)
	needed := func(i int) bool {
		for q := *at(p.start, i); q < *at(p.start, i+1); q++ {
			if uint(int(*at(p.column, q))-lo) < uint(hi-lo) {
				return true
			}
		}
		return false
	}
	sums := make([]float64, longestRun*noSlot)
	for i, end := l.reach(lo, hi); i < end; {
		rows := 0
		for rows < min(longestRun, end-i) && needed(i+rows) {
			rows++
		}
		if rows > 0 {
			kernels.Interpolate(rows, &sums[0], &r.groups[i], &r.first[i], &r.words[0], at(a.start, i), a.column, a.values, p.start, p.values)
			kernels.Spread(rows, &sums[0], &r.groups[i], &r.first[i], &r.words[0], at(p.start, i), p.column, p.values, out.start, out.values, lo, hi-lo)
		}
		i += max(rows, 1)
	}
}
