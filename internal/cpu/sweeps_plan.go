package cpu

import (
	"math/bits"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// A sweepPlan cuts a triangle into blocks of consecutive rows, and a block into runs. In
// index, a run is its number of rows and then
//
//   - for a stencil, whose rows all lie alike about the diagonal, their width and offsets;
//   - or else mixed, and the width and offsets of each row.
//
// An offset is a column less the row, and the farthest comes first. Nothing depends on
// the number of threads.
type sweepPlan struct {
	first, step int // the row of turn t is first + t·step
	unit        bool
	index       []int32
	blocks      []sweepBlock // and one that marks the end
	needs       []int32      // the blocks that each waits for
	// order lists the blocks by level. It is nil where threads would mostly wait.
	order []int32
}

// sweepBlock says where a block starts.
type sweepBlock struct{ turn, index, value, needs int }

const (
	mixed = -1
	// shortestStencil is the fewest rows that pay for a run of their own.
	shortestStencil = 4
	// A block's work, in rows and entries, lies between these where it can.
	leastBlockWork, mostBlockWork = 1 << 10, 1 << 14
	// blocksInReach is how many blocks lie between a typical row and the farthest that it
	// needs. On a grid, that many threads can follow each other through the planes.
	blocksInReach = 6
	// handOverWork is what it costs one thread to learn that another has finished a block.
	handOverWork = 300
)

// sweepPlanner is a plan in the making. Its arrays are by turn.
type sweepPlanner struct {
	sweepPlan
	driver.Substitution
	width []int32
	// slack is the logarithm of the distance to the nearest row that is needed.
	slack   []uint8
	blockOf []int32
	// neededBy is one more than the last block that needed each.
	neededBy []int32
}

func planSweep(t driver.Substitution) (*sweepPlan, error) {
	if err := hostmem.Check(t.Rows, 9); err != nil {
		return nil, err
	}
	p := sweepPlanner{Substitution: t, width: make([]int32, t.Rows), slack: make([]uint8, t.Rows), blockOf: make([]int32, t.Rows)}
	p.first, p.step = t.Direction()
	p.unit = t.Part.Unit()
	p.cut(p.measure())
	p.neededBy = make([]int32, len(p.blocks))
	for b := range p.blocks {
		p.blocks[b].index, p.blocks[b].needs = len(p.index), len(p.needs)
		if b+1 < len(p.blocks) {
			if err := p.makeRoom(b); err != nil {
				return nil, err
			}
			p.describe(b)
		}
	}
	err := p.schedule()
	return new(p.sweepPlan), err
}

// measure returns the work that a block should have.
func (p *sweepPlanner) measure() int {
	reach, work := 0, p.Rows
	for turn := range p.Rows {
		i := p.first + turn*p.step
		width, nearest := p.Needs(i), p.Rows
		if k := p.Farthest(i); width > 0 {
			reach += (i - int(p.Column[k])) * p.step
			nearest = (i - int(p.Column[k+(width-1)*p.step])) * p.step
		}
		p.width[turn], p.slack[turn] = int32(width), uint8(bits.Len(uint(nearest)))
		work += width
	}
	return max(leastBlockWork, min(reach/p.Rows*(work/p.Rows+1)/blocksInReach, mostBlockWork))
}

// cut ends each block before the last row with the most slack, such as the first of a
// grid's plane, so that the next block may not need it.
func (p *sweepPlanner) cut(blockWork int) {
	value := 0
	for turn := 0; turn < p.Rows; {
		end := turn + 1
		for next, work := end, int(p.width[turn]); work < blockWork; next++ {
			if next == p.Rows {
				end = next
				break
			}
			if p.slack[next] >= p.slack[end] {
				end = next
			}
			work += int(p.width[next]) + 1
		}
		p.blocks = append(p.blocks, sweepBlock{turn: turn, value: value})
		if !p.unit {
			value += end - turn
		}
		for ; turn < end; turn++ {
			p.blockOf[turn] = int32(len(p.blocks) - 1)
			value += int(p.width[turn])
		}
	}
	p.blocks = append(p.blocks, sweepBlock{turn: p.Rows, value: value})
}

// makeRoom grows index and needs for block b, by doubling.
func (p *sweepPlanner) makeRoom(b int) error {
	most := 3 * (p.blocks[b+1].work() - p.blocks[b].work())
	for _, list := range []*[]int32{&p.index, &p.needs} {
		if cap(*list)-len(*list) < most {
			grown, err := hostmem.Make[int32](2*len(*list) + most)
			if err != nil {
				return err
			}
			*list = grown[:copy(grown, *list)]
		}
	}
	return nil
}

// describe lists the runs of block b, and the blocks that it needs.
func (p *sweepPlanner) describe(b int) {
	open := -1 // the mixed run that takes further rows
	for turn, end := p.blocks[b].turn, p.blocks[b+1].turn; turn < end; {
		rows := p.alike(turn, end)
		switch {
		case rows >= shortestStencil:
			p.index, open = append(p.index, int32(rows)), -1
		case open < 0:
			p.index, open, rows = append(p.index, 1, mixed), len(p.index), 1
		default:
			p.index[open]++
			rows = 1
		}
		i := p.first + turn*p.step
		p.index = append(p.index, p.width[turn])
		for k, left := p.Farthest(i), p.width[turn]; left > 0; k, left = k+p.step, left-1 {
			offset := int(p.Column[k]) - i
			p.index = append(p.index, int32(offset))
			from := turn + offset*p.step
			for other, last := p.blockOf[from], p.blockOf[from+rows-1]; other <= last && int(other) < b; other++ {
				if int(p.neededBy[other]) != b+1 {
					p.neededBy[other], p.needs = int32(b+1), append(p.needs, other)
				}
			}
		}
		turn += rows
	}
}

// alike returns how many rows from turn on have the same offsets.
func (p *sweepPlanner) alike(turn, end int) (rows int) {
	i, width, step, column := p.first+turn*p.step, int(p.width[turn]), p.step, p.Column
	model := p.Farthest(i)
	for rows = 1; turn+rows < end && int(p.width[turn+rows]) == width; rows++ {
		k, shift := p.Farthest(i+rows*step), int32(rows*step)
		for e := range width {
			if column[k+e*step] != column[model+e*step]+shift {
				return rows
			}
		}
	}
	return rows
}

// schedule orders the blocks for threads, if the longest path through them is short enough.
func (p *sweepPlanner) schedule() (err error) {
	count := len(p.blocks) - 1
	level, finish := make([]int32, count), make([]int, count)
	levels, longest := 0, 0
	for b := range count {
		this, next := p.blocks[b], p.blocks[b+1]
		for _, other := range p.needs[this.needs:next.needs] {
			level[b], finish[b] = max(level[b], level[other]+1), max(finish[b], finish[other])
		}
		finish[b] += next.work() - this.work() + handOverWork
		levels, longest = max(levels, int(level[b])+1), max(longest, finish[b])
	}
	if work := p.blocks[count].work(); 2*longest <= work && 2*count*handOverWork <= work {
		p.order, _, err = sparse.Group(level, levels)
	}
	return err
}

// work returns the work of the blocks before b.
func (b sweepBlock) work() int { return b.turn + b.value }
