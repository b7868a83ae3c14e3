package order

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/basalt-go/basalt/internal/sparse"
)

var methods = []sparse.Ordering{sparse.AutoOrdering, sparse.MinimumDegree, sparse.NestedDissection, sparse.ReverseCuthillMcKee, sparse.NaturalOrdering}

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func pattern(rows, cols int, entries func(add func(i, j int))) sparse.Pattern {
	m := sparse.NewCOO[float64](rows, cols)
	entries(func(i, j int) { _ = m.Add(i, j, 1) })
	a := must(m.Compress())
	return a.Pattern()
}

func graphOf(n int, edges func(add func(i, j int))) sparse.Pattern {
	return must(Graph(pattern(n, n, edges)))
}

func gridEdges(x, y, z int) func(add func(i, j int)) {
	return func(add func(i, j int)) {
		for i := range x * y * z {
			for _, axis := range [][2]int{{1, x}, {x, y}, {x * y, z}} {
				if i/axis[0]%axis[1] > 0 {
					add(i, i-axis[0])
				}
			}
		}
	}
}

func grid(x, y, z int) sparse.Pattern { return graphOf(x*y*z, gridEdges(x, y, z)) }

func scattered(r *rand.Rand, rows, cols, entries int) sparse.Pattern {
	return pattern(rows, cols, func(add func(i, j int)) {
		for range entries {
			add(r.IntN(rows), r.IntN(cols))
		}
	})
}

// fill counts the entries of the Cholesky factor, row by row, and checks that order is a permutation.
func fill(t *testing.T, g sparse.Pattern, order []int32) int {
	t.Helper()
	if !slices.Equal(slices.Sorted(slices.Values(order)), identity(g.Rows)) {
		t.Fatalf("not a permutation of %d vertices: %v", g.Rows, order)
	}
	place, parent, seen := make([]int32, g.Rows), filled(nil, g.Rows, none), filled(nil, g.Rows, none)
	for k, v := range order {
		place[v] = int32(k)
	}
	entries := g.Rows
	for k := range int32(g.Rows) {
		for _, v := range g.Row(int(order[k])) {
			for j := place[v]; j < k && seen[j] != k; j = parent[j] {
				seen[j] = k
				entries++
				if parent[j] == none {
					parent[j] = k
				}
			}
		}
	}
	return entries
}

func fillBy(t *testing.T, g sparse.Pattern, how sparse.Ordering) int {
	t.Helper()
	order, _, err := Symmetric(t.Context(), sparse.Alone, g, how)
	return fill(t, g, must(order, err))
}

func TestGraph(t *testing.T) {
	g := graphOf(4, func(add func(i, j int)) { add(0, 0); add(0, 2); add(2, 0); add(3, 0) })
	if !slices.Equal(g.Start, []int32{0, 2, 2, 3, 4}) || !slices.Equal(g.Column, []int32{2, 3, 0, 0}) {
		t.Errorf("got %v", g)
	}
}

func TestPermutations(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for trial := range 60 {
		n := trial * trial / 6
		g := must(Graph(scattered(r, n, n, n*(trial%7)/2)))
		rows := 1 + r.IntN(2*n+1)
		a := scattered(r, rows, n, n*(trial%5))
		for _, how := range methods {
			fillBy(t, g, how)
			order, _, err := Columns(t.Context(), sparse.Alone, a, how)
			fill(t, must(columnGraph(a, sparse.MaxIndex)), must(order, err))
		}
	}
}

func TestFillOnGrids(t *testing.T) {
	for _, c := range []struct {
		g    sparse.Pattern
		how  sparse.Ordering
		most int
	}{
		{grid(100, 100, 1), sparse.MinimumDegree, 215_000},
		{grid(20, 20, 20), sparse.MinimumDegree, 900_000},
		{grid(100, 100, 1), sparse.NestedDissection, 180_000},
		{grid(20, 20, 20), sparse.NestedDissection, 600_000},
		{grid(100, 10, 1), sparse.ReverseCuthillMcKee, 11_000},
	} {
		if got := fillBy(t, c.g, c.how); got > c.most {
			t.Errorf("method %d on %d vertices: %d entries, want at most %d", c.how, c.g.Rows, got, c.most)
		}
	}
}

func TestColumnsOfGradient(t *testing.T) {
	const side = 60
	row := 0
	a := pattern(2*side*side, side*side, func(add func(i, j int)) {
		gridEdges(side, side, 1)(func(i, j int) { add(row, i); add(row, j); row++ })
		for j := range side * side {
			add(row, j)
		}
	})
	g := grid(side, side, 1)
	for _, how := range methods[:4] {
		order, _, err := Columns(t.Context(), sparse.Alone, a, how)
		if got, want := fill(t, g, must(order, err)), fillBy(t, g, how); got > want*115/100 {
			t.Errorf("method %d: %d entries, and %d from the graph itself", how, got, want)
		}
	}
}

func TestShapesWithoutFill(t *testing.T) {
	for name, g := range map[string]sparse.Pattern{
		"no edges": graphOf(5000, func(func(i, j int)) {}),
		"star": graphOf(5000, func(add func(i, j int)) {
			for i := range 5000 {
				add(7, i)
			}
		}),
		"small stars": graphOf(5000, func(add func(i, j int)) {
			for i := range 5000 {
				add(i/500*500, i)
			}
		}),
		"hubs": graphOf(5000, func(add func(i, j int)) {
			for i := range 5000 {
				add(i/625*625, i)
			}
		}),
		"cliques": graphOf(600, func(add func(i, j int)) {
			for k := range 600 * 200 {
				add(k/200, k/200/200*200+k%200)
			}
		}),
	} {
		for _, how := range methods[:3] {
			if got, want := fillBy(t, g, how), g.Rows+len(g.Column)/2; got != want {
				t.Errorf("%s, method %d: %d entries, want %d", name, how, got, want)
			}
		}
	}
}

// A random graph has no small separators, and the work on it would grow with the square of its size.
func TestHopelessGraphEndsEarly(t *testing.T) {
	if os.Getenv("BASALT_REQUIRE_ALL") != "1" {
		t.Skip("it takes a second")
	}
	const n = 2 * hugeRest
	g := must(Graph(scattered(rand.New(rand.NewPCG(1, 1)), n, n, 8*n)))
	var q quotient
	q.reset(n, n, 0, len(g.Column))
	q.pool = append(q.pool, g.Column...)
	for i := range n {
		length := int32(len(g.Row(i)))
		q.nodes[i] = node{start: g.Start[i], length: length, weight: 1, degree: length}
	}
	order := must(q.eliminate(t.Context(), nil))
	if slices.Sort(order); !slices.Equal(order, identity(n)) || q.work > (readsPerEntry+1)*len(g.Column) {
		t.Errorf("%d of %d vertices, after %d readings of the graph", len(order), n, q.work/len(g.Column))
	}
}

var three = sparse.Team{Workers: 3, Each: func(chunks, _ int, run func(worker, chunk int)) {
	var all sync.WaitGroup
	for worker := range 3 {
		all.Go(func() {
			for chunk := worker; chunk < chunks; chunk += 3 {
				run(worker, chunk)
			}
		})
	}
	all.Wait()
}}

func TestAutoOrderingOnAnyTeam(t *testing.T) {
	for want, g := range map[sparse.Ordering]sparse.Pattern{sparse.MinimumDegree: grid(80, 80, 1), sparse.NestedDissection: grid(25, 25, 25)} {
		alone, _, err := Symmetric(t.Context(), sparse.Alone, g, want)
		got, used, teamErr := Symmetric(t.Context(), three, g, sparse.AutoOrdering)
		if err != nil || teamErr != nil || used != want || !slices.Equal(got, alone) {
			t.Errorf("method %d, want the order of method %d (%v, %v)", used, want, err, teamErr)
		}
	}
}

// expiring is a context that ends after it has been asked some times.
type expiring struct {
	context.Context
	left int
}

func (c *expiring) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestCancel(t *testing.T) {
	g := grid(80, 80, 1)
	for how, moments := range map[sparse.Ordering]int{sparse.MinimumDegree: 3, sparse.ReverseCuthillMcKee: 2, sparse.NestedDissection: 80} {
		for left := 0; left < moments; left += 1 + left/8 {
			if _, _, err := Symmetric(&expiring{t.Context(), left}, sparse.Alone, g, how); !errors.Is(err, context.Canceled) {
				t.Errorf("method %d, ended at check %d: %v", how, left, err)
			}
		}
	}
}
