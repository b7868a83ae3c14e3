package amg

import (
	"encoding/binary"
	"slices"
	"sync/atomic"

	"github.com/basalt-go/basalt/internal/cpu/csrkernel"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/sparse"
)

const (
	group = csrkernel.Group
	// noSlot is the slot of a column that a row of A·P lacks. No coarse row may be longer,
	// so that slots and places fit in a byte.
	noSlot = 256 - group
	// mostWords bounds the routes, for each entry of A. Stencils take two, and meshes three.
	mostWords = 4
)

// routes says where each term of a level's R·A·P goes, in the form of csrkernel.Triple.
// It depends on the patterns alone.
type routes struct {
	groups []uint8
	first  []int32
	words  []uint32
}

// router is one worker's scratch.
type router struct {
	// slotOf holds the slot of each coarse column in the present row of A·P, and columns the inverse.
	slotOf  []uint8
	columns [256]int32
	// words is zero past its length.
	words []uint32
	_     [128]byte
}

// findRoutes returns the routes into the next level, or nil if rows are too long or memory too
// short for them. No row of P may be longer than csrkernel.Pick.
func (l *level) findRoutes(team sparse.Team, next *level) *routes {
	budget := min(mostWords*len(l.a.Column), sparse.MaxIndex)
	if next.longest > noSlot || hostmem.Check(budget+l.a.Rows, 8) != nil {
		return nil
	}
	r := &routes{groups: array[uint8](l.a.Rows), first: array[int32](l.a.Rows + 1)}
	chunks, scratch := l.chunks(), make([]router, team.Workers)
	pieces := make([][]uint32, chunks.count)
	var total atomic.Int64
	chunks.each(team, func(worker, chunk, lo, hi int) {
		s := &scratch[worker]
		if s.slotOf == nil {
			s.slotOf = slices.Repeat([]uint8{noSlot}, next.a.Cols)
		}
		for i, room := lo, budget-int(total.Load()); i < hi && len(s.words) <= room; i++ {
			if rows, _ := l.p.Row(i); len(rows) > 0 {
				before := len(s.words)
				column, _ := l.a.Row(i)
				slots := s.addPicks(column, raw(&l.p))
				s.addPlaces(slots, rows, &next.a)
				r.groups[i], r.first[i+1] = uint8(groupsOf(slots)), int32(len(s.words)-before)
			}
		}
		pieces[chunk] = slices.Clone(s.words)
		total.Add(int64(len(s.words)))
		clear(s.words)
		s.words = s.words[:0]
	})
	if int(total.Load()) > budget {
		return nil
	}
	words, _ := sparse.Offsets(r.first) // within the budget
	r.words = array[uint32](words)
	chunks.each(team, func(_, chunk, lo, _ int) { copy(r.words[r.first[lo]:], pieces[chunk]) })
	return r
}

func groupsOf(slots int) int { return (slots + group - 1) / group }

// addPicks gives the columns of a row of A·P their slots as they appear, and returns how many there are.
func (s *router) addPicks(column []int32, p rawRows[float32]) (slots int) {
	before, length := len(s.words), len(column)
	s.words = slices.Grow(s.words, length*groupsOf(min(noSlot, csrkernel.Pick*length)))
	slotOf, picks := &s.slotOf[0], &s.words[:before+1][before]
	for k, j := range column {
		for q, end, pick := *at(p.start, j), *at(p.start, j+1), uint32(csrkernel.Pick); q < end; q, pick = q+1, pick+1 {
			aggregate := *at(p.column, q)
			known := uint(*at(slotOf, aggregate))
			slot := min(known, uint(slots))
			*at(slotOf, aggregate), s.columns[uint8(slot)] = uint8(slot), aggregate
			*at(picks, int(slot/group)*length+k) |= pick << (slot % group * 4)
			slots += int(known+group) >> 8 // 1 for noSlot, without a branch
		}
	}
	s.words = s.words[:before+length*groupsOf(slots)]
	return slots
}

// addPlaces finds the slots in the given coarse rows, and frees them.
func (s *router) addPlaces(slots int, rows []int32, coarse *operator) {
	before, added := len(s.words), 2*groupsOf(slots)*len(rows)
	s.words = slices.Grow(s.words, added)[:before+added]
	var placeOf [256]uint8
	slotOf := &s.slotOf[0]
	for k, i := range rows {
		column, _ := coarse.Row(int(i))
		// The last group's padding adds zeros. Sums that go to one place wait for each other.
		var padding [group]uint8
		if len(column) >= group {
			padding = [group]uint8{0, 1, 2, 3, 4, 5, 6, 7}
		}
		*(*[group]uint8)(placeOf[slots:]) = padding
		for place, j := range column {
			placeOf[*at(slotOf, j)] = uint8(place)
		}
		for to, slot := before+2*k, 0; slot < slots; to, slot = to+2*len(rows), slot+group {
			s.words[to], s.words[to+1] = binary.NativeEndian.Uint32(placeOf[slot:]), binary.NativeEndian.Uint32(placeOf[slot+4:])
		}
	}
	for _, j := range s.columns[:slots] {
		*at(slotOf, j) = noSlot
	}
}
