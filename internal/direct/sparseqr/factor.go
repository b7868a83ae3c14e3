package sparseqr

import (
	"context"
	"math"

	"github.com/basalt-go/basalt/internal/cpu/lapack"
	"github.com/basalt-go/basalt/internal/direct/tree"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// factors implements driver.Factors. Q works in place: each row of R takes over a row of M.
type factors[T elem.Float] struct {
	*plan
	fronts        []front[T]
	schedule      tree.Schedule
	scale         []T       // D
	negligible    []float64 // by pivot: the norm up to which its remainder is dropped
	rank, entries int
	// null is the factors of a basis of M's null space, or nil at full rank.
	null *factors[T]
}

// front is a factored front. Reflector i starts in its row i, and the first of those rows become R's.
type front[T elem.Float] struct {
	rows    []int32 // of M
	heights []int32 // of the reflectors
	live    []int32 // the pivots that have a row of R, counted within the front
	// reflectors holds each with its tau in the place of the leading 1, and r each row from its pivot on.
	reflectors, r []T
}

// remainder is the rows that a front passes to its parent. They are its rows after R's.
type remainder[T elem.Float] struct {
	leads  []int32 // the first column of each, as a place in the border; ascending
	values []T     // by column, for the rows that have started
}

// factorer is a factorization in progress.
type factorer[T elem.Float] struct {
	*factors[T]
	values     []T
	remainders []remainder[T]
}

// worker is the memory of one thread.
type worker[T elem.Float] struct {
	reduction[T]
	memory []T
	places []int32
}

func (an *analysis[T]) factor(ctx context.Context, h driver.Host[T], values []T) (*factors[T], error) {
	const bytesPerFront, bytesPerColumn = 200, 24
	p, err := an.plan()
	if err == nil {
		err = hostmem.Check(bytesPerFront*p.Len()+bytesPerColumn*p.Cols, 1)
	}
	if err != nil {
		return nil, err
	}
	f := &factors[T]{plan: p, fronts: make([]front[T], p.Len()), schedule: p.Schedule(h.Team.Workers, weigh)}
	r := factorer[T]{factors: f, values: values, remainders: make([]remainder[T], p.Len())}
	r.measureColumns(an.rankTol)
	workers, kit := make([]*worker[T], h.Team.Workers), lapack.KitOf(h)
	err = f.schedule.Run(ctx, h.Team, func(id, k int) error {
		if workers[id] == nil {
			workers[id] = &worker[T]{reduction: reduction[T]{Kit: kit, ctx: ctx}}
		}
		w := workers[id]
		if err := r.assemble(w, k); err != nil {
			return err
		}
		if err := w.reduce(r.negligible[p.First[k]:p.First[k+1]]); err != nil {
			return err
		}
		return r.store(w, k)
	})
	for k := range f.fronts {
		done := &f.fronts[k]
		f.rank += len(done.live)
		f.entries += len(done.reflectors) + len(done.r)
	}
	return f, err
}

// measureColumns sets scale and negligible.
func (r *factorer[T]) measureColumns(rankTol float64) {
	r.scale, r.negligible = make([]T, r.Cols), make([]float64, r.Cols)
	for e, j := range r.Column {
		v := r.values[r.entry(int32(e))]
		r.scale[j] = max(r.scale[j], v, -v)
	}
	for j, largest := range r.scale {
		r.scale[j] = T(elem.Normalizer[T](float64(largest)))
	}
	for e, j := range r.Column {
		v := float64(r.values[r.entry(int32(e))] * r.scale[j])
		r.negligible[r.Position[j]] += v * v
	}
	for k, squares := range r.negligible {
		r.negligible[k] = rankTol * math.Sqrt(squares)
	}
}

// assemble stacks the front's own rows and its children's remainders as a staircase.
func (r *factorer[T]) assemble(w *worker[T], f int) (err error) {
	// Each row that is placed moves a mark, until the marks are the ends of the steps.
	next := r.staircase(w.stair, f, func(child int32) []int32 { return r.remainders[child].leads })
	width := len(next) - 1
	height := int(next[width])
	pitch := height | 8
	if size := pitch * width; size > len(w.memory) {
		if w.memory, err = hostmem.Make[T](size + size/4); err != nil {
			return err
		}
	}
	a, rows := lapack.Matrix[T]{Data: w.memory, Rows: height, Cols: width, Pitch: pitch}, make([]int32, height)
	for j, end := range next[1:] {
		clear(a.Col(j)[:end])
	}
	for k := r.First[f]; k < r.First[f+1]; k++ {
		for _, i := range r.byLead[r.leadStart[k]:r.leadStart[k+1]] {
			place := next[k-r.First[f]]
			next[k-r.First[f]]++
			rows[place] = i
			for e := r.Start[i]; e < r.Start[i+1]; e++ {
				*a.At(int(place), int(r.local[e])) = r.values[r.entry(e)] * r.scale[r.Column[e]]
			}
		}
	}
	for _, child := range r.Children(f) {
		rest, from := r.remainders[child], &r.fronts[child]
		places := w.places[:0]
		for k, j := range r.Relative(int(child)) {
			if i := len(places); i < len(rest.leads) && int(rest.leads[i]) == k {
				rows[next[j]], places = from.rows[len(from.live)+i], append(places, next[j])
				next[j]++
			}
			column := a.Col(int(j))
			for i, v := range rest.values[:len(places)] {
				column[places[i]] = v
			}
			rest.values = rest.values[len(places):]
		}
		w.places, r.remainders[child] = places, remainder[T]{}
	}
	w.a, w.stair, r.fronts[f].rows = a, next, rows
	return nil
}

// store takes the reflectors, the rows of R and the remainder out of a reduced front.
func (r *factorer[T]) store(w *worker[T], f int) (err error) {
	pivots, _ := r.Shape(f)
	a, done, rest, count := w.a, &r.fronts[f], &r.remainders[f], len(w.columns)
	indices := make([]int32, 2*count)
	done.heights = indices[:count]
	live, inQ, inR, passed := 0, 0, 0, 0
	for i, j := range w.columns {
		done.heights[i] = w.stair[j] - int32(i)
		inQ += int(done.heights[i])
		if indices[count+i] = j; int(j) < pivots {
			live, inR = live+1, inR+a.Cols-int(j)
		} else {
			indices[count+i] -= int32(pivots)
			passed += a.Cols - int(j)
		}
	}
	done.live, rest.leads = indices[count:count+live], indices[count+live:]
	memory, err := hostmem.Make[T](inQ + inR)
	if err != nil {
		return err
	}
	done.reflectors, done.r = memory[:0:inQ], memory[inQ:]
	for i := range w.columns {
		done.reflectors = append(append(done.reflectors, w.tau[i]), w.reflector(i)[1:]...)
	}
	row := done.r
	for i, first := range done.live {
		at := i + int(first)*a.Pitch
		for k := range row[:a.Cols-int(first)] {
			row[k] = a.Data[at+k*a.Pitch]
		}
		row = row[a.Cols-int(first):]
	}
	if rest.values, err = hostmem.Make[T](passed); err != nil {
		return err
	}
	for j, end, values := pivots, live, rest.values; j < a.Cols; j++ {
		if end < count && int(w.columns[end]) == j {
			end++
		}
		values = values[copy(values, a.Col(j)[live:end]):]
	}
	return nil
}

func (f *factors[T]) Facts() driver.Facts {
	facts := driver.Facts{Entries: f.entries, Rank: f.rank}
	if f.null != nil {
		facts.Entries += f.null.entries
	}
	return facts
}
