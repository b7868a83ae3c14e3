package conform

import (
	"fmt"
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/eigen"
	"github.com/basalt-go/basalt/solve"
)

func lobpcgFamilies() []testCase {
	return slices.Concat(ofType[float32](lobpcgCases, fewPairsCases), ofType[float64](lobpcgCases, fewPairsCases))
}

func lobpcgCases[T basalt.Float](cases *caseList[T]) {
	var defaults eigen.Options[T]
	cases.add("eigs/lobpcg/tiny", func(t *trial) {
		p := newEigenproblem(t, secondDifference[T](5), nil, 3)
		p.finds(1, 0.26794919243112271, 1, 2)(p.lobpcg(p.a, defaults))
		for _, size := range [][2]int{{1, 1}, {4, 4}, {7, 4}, {3, 0}, {0, 0}} {
			p := newEigenproblem(t, secondDifference[T](size[0]), nil, size[1])
			p.finds(1, tridiagonalValues(t, max(1, size[0]), 2, -1)[:size[1]]...)(p.lobpcg(p.a, defaults))
		}
	})
	cases.add("eigs/lobpcg/repeated", func(t *trial) {
		for _, size := range []int{10, 20} { // the second is multiplied as a block
			p := newEigenproblem(t, cliques[T](3, size), nil, 4)
			p.finds(float64(size), 0, 0, 0, float64(size))(p.lobpcg(p.a, defaults))
		}
	})
	cases.add("eigs/lobpcg/operators", func(t *trial) {
		p, values := poissonProblem[T](t, 5, 3)
		dense, err := p.a.ToDense()
		t.ok(err)
		t.later(dense.Free)
		p.finds(1, values[:3]...)(p.lobpcg(dense, eigen.Options[T]{Precond: jacobi(t, p.a)}))
		p.finds(1, values[22:]...)(p.lobpcg(opaque[T](p.a), eigen.Options[T]{Which: eigen.Largest}))
	})
	cases.add("eigs/lobpcg/generalized", func(t *trial) {
		huge := byPrecision[T](0x1p50, 0x1p500)
		for _, scales := range [][2]float64{{1, 1}, {huge, 1 / huge}, {1 / huge, huge}} {
			t.step(fmt.Sprint("scales ", scales), func() {
				p, values := stringProblem[T](t, 14, 2, scales[0], scales[1])
				p.finds(values[3], values[:2]...)(p.lobpcg(p.a, eigen.Options[T]{Precond: jacobi(t, p.a)}))
			})
		}
	})
	cases.add("eigs/lobpcg/constraints", func(t *trial) {
		first, values := stringProblem[T](t, 14, 2, 1, 1)
		first.finds(1, values[:2]...)(first.lobpcg(first.a, eigen.Options[T]{RelTol: 1e-30}))
		next, _ := stringProblem[T](t, 14, 2, 1, 1)
		next.finds(1, values[2:4]...)(next.lobpcg(next.a, eigen.Options[T]{Constraints: first.x}))
	})
	cases.add("eigs/lobpcg/traffic", func(t *trial) {
		p, _ := poissonProblem[T](t, 12, 2)
		var stats []basalt.Stats
		r, err := p.lobpcg(p.a, eigen.Options[T]{MaxIter: 6, Callback: func(eigen.Progress) error {
			stats = append(stats, t.device.Stats())
			return nil
		}})
		t.refused(err, basalt.ErrNotConverged)
		t.expect(r.Reason == solve.IterationLimit && r.Iterations == 6 && len(stats) == 6 && len(r.Values) == 2, "%+v", r)
		t.expect(stats[5].Waits-stats[0].Waits <= 2*5 && stats[5].LiveBytes == stats[0].LiveBytes, "from %+v to %+v", stats[0], stats[5])
	})
}

func fewPairsCases[T basalt.Float](cases *caseList[T]) {
	var defaults eigen.Options[T]
	cases.add("eigs/shift-invert/on-an-eigenvalue", func(t *trial) {
		p, _ := poissonProblem[T](t, 5, 9) // 4 is a fivefold eigenvalue, and 5 − √3 and 3 + √3 are double
		below, above := 5-math.Sqrt(3), 3+math.Sqrt(3)
		p.finds(1, below, below, 4, 4, 4, 4, 4, above, above)(p.nearest(4, defaults))
	})
	cases.add("eigs/shift-invert/generalized", func(t *trial) {
		p, values := stringProblem[T](t, 40, 2, 1, 1)
		p.finds(1, values[20:22]...)(p.nearest(0.6*values[20]+0.4*values[21], defaults))
	})
	cases.add("eigs/auto/dense", func(t *trial) {
		p, values := stringProblem[T](t, 20, 3, 1, 1)
		r := p.finds(1, values[17:]...)(p.auto(opaque[T](p.a), eigen.Options[T]{Which: eigen.Largest}))
		t.expect(r.Choice.Method == "dense", "the choice is %+v", r.Choice)
	})
	cases.add("eigs/auto/large/factors", func(t *trial) {
		p, values := poissonProblem[T](t, 15, 3)
		r := p.finds(1, values[:3]...)(p.auto(p.a, defaults))
		t.expect(r.Choice.Why == "LOBPCG with sparse factors", "the choice is %+v", r.Choice)
	})
}
