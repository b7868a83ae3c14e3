package cpu

import (
	"slices"
	"unsafe"

	"github.com/basalt-go/basalt/internal/cpu/kernel"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/funcs"
)

const (
	// foldTile is the most elements that a fold merges in one call of a kernel.
	foldTile = 1024
	// foldRun is how many tiles are merged in T before the results move to float64.
	foldRun = 32
	// foldPieces is how many pieces of work a large fold should have, for threads to share.
	foldPieces = 64
	// shortLine is the length below which lines are folded side by side, however they lie.
	shortLine = 24
)

// foldPass reduces groups of adjacent lines. It merges tiles of depth elements of
// each of width lines, elementwise, and then the rows of that tile. Where there are
// few groups, lines are cut into parts, by their shape alone. Passes are reused.
type foldPass[T elem.Float] struct {
	driver.Fold
	sweep   *driver.Sweep
	set     *kernel.Set[T]
	merge   funcs.Kernel
	workers []*foldWorker[T]

	width, depth          int
	across, groups, parts int
	chunks                int
	partials              []float64 // for each part, group and line
}

type foldWorker[T elem.Float] struct {
	merged, gathered [foldTile]T
	results          [foldTile]float64
	args             funcs.Args
}

// Fold implements driver.Mapper.
func (b *Backend) Fold(_ driver.Stream, w *driver.Sweep, f driver.Fold) error {
	if w.Operands[0].Kind == elem.Float32 {
		fold(b, b.isa.Single, w, f)
	} else {
		fold(b, b.isa.Double, w, f)
	}
	return nil
}

// mergeKernel returns the function of two arrays that a reduction repeats.
func (b *Backend) mergeKernel(how driver.Reduction, kind elem.Kind) funcs.Kernel {
	f := [...]*funcs.Func{driver.Total: funcs.Add, driver.Maximum: funcs.Max, driver.Minimum: funcs.Min}[how]
	return b.MapKernels()[f.For(kind).ID]
}

func fold[T elem.Float](b *Backend, set *kernel.Set[T], w *driver.Sweep, f driver.Fold) {
	idle := &b.mapper.folds[elem.Size[T]()/8]
	p, _ := idle.Get().(*foldPass[T])
	if p == nil {
		p = &foldPass[T]{set: set, workers: make([]*foldWorker[T], b.pool.threads)}
	}
	p.Fold, p.sweep, p.merge = f, w, b.mergeKernel(f.How, elem.KindOf[T]())
	cols, apart, n := w.Dims[1], w.Operands[1].Strides[1], w.Len()*f.Len
	switch p.width, p.depth = min(cols, foldTile), 1; {
	case f.Starts.Len > 0:
		p.width, p.depth = 1, foldTile
	case cols == 1 || f.Stride < apart && f.Len >= shortLine:
		p.width, p.depth = 1, min(f.Len, foldTile)
	case cols < shortRow || f.Stride == cols*apart:
		p.depth = min(f.Len, foldTile/p.width)
	}
	p.across = ceilDiv(cols, p.width)
	p.groups = w.Dims[0] * p.across
	if p.parts = max(1, min(foldPieces/p.groups, f.Len/(foldRun*p.depth))); f.Starts.Len > 0 {
		p.parts = 1
	} else if p.parts > 1 {
		p.partials = slices.Grow(p.partials[:0], p.parts*p.groups*p.width)
	}
	p.chunks = min(p.groups*p.parts, ceilDiv(n, tile), maxChunks)
	b.pool.run(p, p.chunks, n*elem.Size[T]())
	for group := 0; p.parts > 1 && group < p.groups; group++ {
		results := p.partialsOf(group, 0)
		for part := 1; part < p.parts; part++ {
			mergeInto(f.How, results, p.partialsOf(group, part))
		}
		p.store(group, f.Len, results)
	}
	p.sweep, p.Fold = nil, driver.Fold{}
	idle.Put(p)
}

func (p *foldPass[T]) widthOf(group int) int {
	return min(p.width, p.sweep.Dims[1]-group%p.across*p.width)
}

func (p *foldPass[T]) partialsOf(group, part int) []float64 {
	first := (part*p.groups + group) * p.width
	return p.partials[first : first+p.widthOf(group)]
}

// groupIn returns a group's elements of array i.
func (p *foldPass[T]) groupIn(i, group int) driver.Span[T] {
	o := &p.sweep.Operands[i]
	offset := group/p.across*o.Strides[0] + group%p.across*p.width*o.Strides[1]
	return driver.Span[T]{Ptr: o.Ptr.Add(offset * elem.Size[T]()), Stride: o.Strides[1]}
}

func (p *foldPass[T]) store(group, length int, results []float64) {
	dst := p.groupIn(0, group)
	for i, v := range results {
		if p.Mean {
			v /= float64(length)
		}
		*dst.At(i) = T(v)
	}
}

func (p *foldPass[T]) run(worker, chunk int) {
	if p.workers[worker] == nil {
		p.workers[worker] = new(foldWorker[T])
	}
	k, pieces := p.workers[worker], p.groups*p.parts
	for piece := chunk * pieces / p.chunks; piece < (chunk+1)*pieces/p.chunks; piece++ {
		group, part := piece%p.groups, piece/p.groups
		results, lines := k.results[:p.widthOf(group)], p.groupIn(1, group)
		if p.parts > 1 {
			results = p.partialsOf(group, part)
		}
		first, end := part*p.Len/p.parts, (part+1)*p.Len/p.parts
		if p.Starts.Len > 0 {
			first, end, results[0] = int(*p.Starts.At(group)), int(*p.Starts.At(group + 1)), p.How.OfNothing()
		}
		for lo := first; lo < end; lo += foldRun * p.depth {
			merged := p.mergeRun(k, lines, len(results), lo, min(lo+foldRun*p.depth, end))
			if lo > first {
				mergeInto(p.How, results, merged)
				continue
			}
			for i, v := range merged {
				results[i] = float64(v)
			}
		}
		if p.parts == 1 {
			p.store(group, end-first, results)
		}
	}
	k.args = funcs.Args{}
}

// mergeRun returns the reductions of elements first to end−1 of width lines.
func (p *foldPass[T]) mergeRun(k *foldWorker[T], lines driver.Span[T], width, first, end int) []T {
	if width == 1 && end-first < shortLine {
		line := driver.Span[T]{Ptr: lines.Ptr, Stride: p.Stride}
		result := float64(*line.At(first))
		for i := first + 1; i < end; i++ {
			result = mergeTwo(p.How, result, float64(*line.At(i)))
		}
		k.merged[0] = T(result)
		return k.merged[:1]
	}
	var merged []T
	for lo := first; lo < end; lo += p.depth {
		t := tileAt{rows: min(p.depth, end-lo), cols: width}
		g, n := grid{hostAddress(lines.Ptr.Add(lo * p.Stride * elem.Size[T]())), p.Stride, lines.Stride}, t.rows*width
		values := k.gathered[:n]
		if lo == first {
			values = k.merged[:n]
		}
		if t.isAdjacent(g) {
			values = unsafe.Slice((*T)(g.first), n)
		} else {
			copyGrid(elem.Size[T](), grid{unsafe.Pointer(&values[0]), width, 1}, g, t.rows, width)
		}
		if lo == first {
			merged = values
		} else {
			mergeValues(p.merge, &k.args, k.merged[:], merged, values)
			merged = k.merged[:len(merged)]
		}
	}
	if width == 1 && p.How == driver.Total {
		k.merged[0], _ = p.set.Sum(len(merged), &merged[0], nil, nil, nil, 0, 0, 0)
		return k.merged[:1]
	}
	return mergeRows(p.merge, &k.args, k.merged[:], merged, width)
}

// mergeValues sets dst to x, with y merged into its first elements.
func mergeValues[T elem.Float](merge funcs.Kernel, args *funcs.Args, dst, x, y []T) {
	*args = funcs.Args{unsafe.Pointer(&dst[0]), unsafe.Pointer(&x[0]), unsafe.Pointer(&y[0])}
	if merge(len(y), args); &dst[0] != &x[0] {
		copy(dst[len(y):], x[len(y):])
	}
}

// mergeRows merges rows of the given width by halves, in scratch, which may be
// the rows themselves. It returns the one that is left.
func mergeRows[T elem.Float](merge funcs.Kernel, args *funcs.Args, scratch, rows []T, width int) []T {
	for count := len(rows) / width; count > 1; {
		count = (count + 1) / 2
		mergeValues(merge, args, scratch, rows[:count*width], rows[count*width:])
		rows = scratch[:count*width]
	}
	return rows
}

func mergeTwo(how driver.Reduction, x, y float64) float64 {
	switch how {
	case driver.Total:
		return x + y
	case driver.Maximum:
		return max(x, y)
	}
	return min(x, y)
}

func mergeInto[T elem.Float](how driver.Reduction, results []float64, values []T) {
	for i, v := range values {
		results[i] = mergeTwo(how, results[i], float64(v))
	}
}
