package cpu

import (
	"slices"
	"unsafe"

	"github.com/basalt-go/basalt/internal/cpu/kernel"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/funcs"
)

const (
	// mapTileBytes is the size of one value's tile, so that a program's values stay in the first cache.
	mapTileBytes = 4096
	// crossedSide is the side of a tile that some input crosses.
	crossedSide = 64
	// shortRow is the length below which rows are gathered, so that a kernel gets several at once.
	shortRow = 48
	// stepWork is the bytes that take as long to move as an element of an average step.
	stepWork = 8
)

// mapPass runs a sweep tile by tile. A tile is a rectangle of the last two axes.
// Kernels work on an operand in place where its part of the tile is adjacent
// elements, and otherwise on a copy. Passes are reused, so calls do not allocate.
type mapPass struct {
	isa     kernel.ISA
	kernels []funcs.Kernel
	workers []mapWorker

	sweep        *driver.Sweep
	rows, cols   int // of a whole tile
	down, across int // tiles along the last two axes
	tiles        int
	slotBytes    int
	chunks, work int
	copies       bool
	byRow        bool // kernels take a tile's rows one by one, in place

	reduces  bool
	how      driver.Reduction
	partials [maxChunks]partial
}

// mapWorker is one thread's scratch memory.
type mapWorker struct {
	memory []complex128
	slots  []unsafe.Pointer // the scratch memory of each slot
	places []unsafe.Pointer // where the values of each slot are, for this tile
	args   funcs.Args
	ready  bool
	_      padding
}

func hostAddress(p driver.Ptr) unsafe.Pointer { return unsafe.Pointer(driver.SpanAt[byte](p, 1).At(0)) }

func (b *Backend) beginMap(w *driver.Sweep, reduces bool) *mapPass {
	p, _ := b.mapper.passes.Get().(*mapPass)
	if p == nil {
		p = &mapPass{isa: b.isa, kernels: b.MapKernels(), workers: make([]mapWorker, b.pool.threads)}
	}
	p.sweep, p.reduces, p.copies = w, reduces, w.Program.IsCopy()
	widest, n := 1, w.Len()
	for _, kind := range w.Program.Kinds {
		widest = max(widest, kind.Size())
	}
	rows, cols := w.Dims[w.Rank-2], w.Dims[w.Rank-1]
	switch elements := mapTileBytes / widest; {
	case w.Crossed:
		p.cols = min(cols, max(crossedSide, crossedSide*crossedSide/rows))
		p.rows = min(rows, crossedSide*crossedSide/p.cols)
	case cols < shortRow:
		p.rows, p.cols = min(rows, elements/cols), cols
	case isDirect(w):
		p.rows, p.cols = 1, driver.DirectElements
	default:
		p.rows, p.cols = 1, min(cols, elements)
	}
	if p.byRow = !reduces && cols >= shortRow && hasAdjacentRows(w); p.byRow {
		p.rows = min(rows, driver.DirectElements/p.cols)
	}
	p.down, p.across = ceilDiv(rows, p.rows), ceilDiv(cols, p.cols)
	p.tiles = n / (rows * cols) * p.down * p.across
	p.slotBytes = (ceilDiv(p.slotElements()*widest, 64) | 1) * 64 // odd, so that slots fall in different cache sets
	p.chunks = min(p.tiles, ceilDiv(n, tile), maxChunks)
	p.work = n * (widest*len(w.Operands) + stepWork*(len(w.Program.Steps)-1))
	return p
}

// hasAdjacentRows reports whether the rows of every array are adjacent elements.
func hasAdjacentRows(w *driver.Sweep) bool {
	for i := range w.Operands {
		if o := &w.Operands[i]; o.IsArray && o.Strides[w.Rank-1] != 1 {
			return false
		}
	}
	return true
}

func (p *mapPass) slotElements() int {
	if p.byRow {
		return p.cols
	}
	return p.rows * p.cols
}

// endMap takes back a pass, which must keep no array alive.
func (b *Backend) endMap(p *mapPass) {
	for i := range p.workers {
		if k := &p.workers[i]; k.ready {
			clear(k.places)
			k.args, k.ready = funcs.Args{}, false
		}
	}
	p.sweep = nil
	b.mapper.passes.Put(p)
}

// prepare lays out a worker's slots, and fills those of the scalars.
func (p *mapPass) prepare(k *mapWorker) {
	count := p.sweep.Program.Slots
	k.memory = slices.Grow(k.memory[:0], (count*p.slotBytes+64)/16)
	first := unsafe.Pointer(unsafe.SliceData(k.memory))
	first = unsafe.Add(first, -uintptr(first)%64)
	k.slots = k.slots[:0]
	for i := range count {
		k.slots = append(k.slots, unsafe.Add(first, i*p.slotBytes))
	}
	k.places, k.ready = append(k.places[:0], k.slots...), true
	for i := p.sweep.Program.Results; i < len(p.sweep.Operands); i++ {
		if o := &p.sweep.Operands[i]; !o.IsArray {
			repeatCell(k.slots[i], unsafe.Pointer(&o.Value), o.Kind.Size(), p.slotElements())
		}
	}
}

// tileAt is the place of a tile: the indices of its first element, and its size.
type tileAt struct {
	index      [driver.MaxRank]int
	rank       int
	rows, cols int
}

func (t *tileAt) offset(strides *[driver.MaxRank]int) (sum int) {
	for axis, i := range t.index[:t.rank] {
		sum += i * strides[axis]
	}
	return sum
}

// of returns an array's part of the tile.
func (t *tileAt) of(o *driver.Operand) grid {
	return grid{hostAddress(o.Ptr.Add(t.offset(&o.Strides) * o.Kind.Size())), o.Strides[t.rank-2], o.Strides[t.rank-1]}
}

func (t *tileAt) isAdjacent(g grid) bool {
	return (g.col == 1 || t.cols == 1) && (g.row == t.cols || t.rows == 1)
}

func (p *mapPass) run(worker, chunk int) {
	k, w := &p.workers[worker], p.sweep
	if !k.ready {
		p.prepare(k)
	}
	first, end := chunk*p.tiles/p.chunks, (chunk+1)*p.tiles/p.chunks
	t, row, col := tileAt{rank: w.Rank}, w.Rank-2, w.Rank-1
	t.index[col], t.index[row] = first%p.across*p.cols, first/p.across%p.down*p.rows
	for axis, rest := row-1, first/p.across/p.down; axis >= 0; axis-- {
		t.index[axis], rest = rest%w.Dims[axis], rest/w.Dims[axis]
	}
	result := noPartial
	for range end - first {
		t.rows, t.cols = min(p.rows, w.Dims[row]-t.index[row]), min(p.cols, w.Dims[col]-t.index[col])
		if p.byRow {
			p.runRows(k, &t)
		} else {
			p.runTile(k, &t, &result)
		}
		p.advance(&t)
	}
	p.partials[chunk] = result
}

func (p *mapPass) advance(t *tileAt) {
	step, next := p.cols, p.rows
	for axis := t.rank - 1; axis >= 0; axis-- {
		if t.index[axis] += step; t.index[axis] < p.sweep.Dims[axis] {
			return
		}
		t.index[axis], step, next = 0, next, 1
	}
}

// runSteps runs the program on n elements at the worker's places.
func (p *mapPass) runSteps(k *mapWorker, n int) {
	program := p.sweep.Program
	for s := range program.Steps {
		step := &program.Steps[s]
		for i, v := range step.Values {
			k.args[i] = k.places[program.Slot[v]]
		}
		p.kernels[step.ID](n, &k.args)
	}
}

func (p *mapPass) runRows(k *mapWorker, t *tileAt) {
	operands := p.sweep.Operands
	for row := range t.rows {
		for i := range operands {
			switch o := &operands[i]; {
			case !o.IsArray:
			case row == 0:
				k.places[i] = t.of(o).first
			default:
				k.places[i] = unsafe.Add(k.places[i], o.Strides[t.rank-2]*o.Kind.Size())
			}
		}
		p.runSteps(k, t.cols)
	}
}

func (p *mapPass) runTile(k *mapWorker, t *tileAt, result *partial) {
	program, operands := p.sweep.Program, p.sweep.Operands
	for i := range operands {
		o := &operands[i]
		if !o.IsArray {
			continue
		}
		if g := t.of(o); t.isAdjacent(g) {
			k.places[i] = g.first
		} else if k.places[i] = k.slots[i]; i >= program.Results {
			copyGrid(o.Kind.Size(), grid{k.slots[i], t.cols, 1}, g, t.rows, t.cols)
		}
	}
	if p.copies && (p.reduces || k.places[0] == k.slots[0]) {
		k.places[0] = k.places[1]
	} else {
		p.runSteps(k, t.rows*t.cols)
	}
	if p.reduces {
		p.reduceTile(k.places[0], t, result)
		return
	}
	for i := range program.Results {
		if g := t.of(&operands[i]); !t.isAdjacent(g) {
			copyGrid(operands[i].Kind.Size(), g, grid{k.places[i], t.cols, 1}, t.rows, t.cols)
		}
	}
}
