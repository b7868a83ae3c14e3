package frontal

import (
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// An arena's chunks have sizes between these.
const leastChunk, mostChunk = 1 << 14, 1 << 21

// allocate returns n zeros.
func allocate[E any](n int) ([]E, error) {
	memory, err := hostmem.Make[E](n)
	hostmem.PreferHugePages(elem.Bytes(memory))
	return memory, err
}

// arena hands out zeros that are never given back.
type arena[E any] struct {
	free         []E
	chunk, taken int
}

// newArena returns one worker's arena, where all of them are expected to take so many elements.
func newArena[E any](expected, workers int) arena[E] {
	return arena[E]{chunk: min(expected, max(leastChunk, min(expected/(8*workers), mostChunk)))}
}

func (a *arena[E]) take(n int) (part []E, err error) {
	a.taken += n
	if n > len(a.free) {
		chunk := max(a.chunk, min(a.taken/8, mostChunk))
		if n > chunk/2 {
			return allocate[E](n)
		}
		if a.free, err = allocate[E](chunk); err != nil {
			return nil, err
		}
	}
	part, a.free = a.free[:n:n], a.free[n:]
	return part, nil
}

// scratch is memory that is used again and again. It doubles, but stops at most elements while that is enough.
type scratch[T elem.Float] struct {
	memory []T
	most   int
}

// get returns n elements with any values.
func (s *scratch[T]) get(n int) (_ []T, err error) {
	if n > len(s.memory) {
		size := 2 * n
		if n <= s.most {
			size = min(size, s.most)
		}
		if s.memory, err = allocate[T](size); err != nil {
			return nil, err
		}
	}
	return s.memory[:n], nil
}

// stack holds the updates that one worker has made, in segments that never move.
type stack[T elem.Float] struct {
	segmentSize int
	segments    [][]T
	entries     []stackEntry
}

type stackEntry struct{ front, segment, end int }

// push drops the topmost updates that have been assembled, and returns n elements with any values.
func (s *stack[T]) push(front, n int, updates [][]T) (_ []T, err error) {
	var top stackEntry
	for ; len(s.entries) > 0; s.entries = s.entries[:len(s.entries)-1] {
		if last := s.entries[len(s.entries)-1]; updates[last.front] != nil {
			top = last
			break
		}
	}
	if top.end > 0 && top.end+n > len(s.segments[top.segment]) {
		top.segment, top.end = top.segment+1, 0
	}
	if top.segment == len(s.segments) {
		s.segments = append(s.segments, nil)
	}
	if n > len(s.segments[top.segment]) {
		if s.segments[top.segment], err = allocate[T](max(n+n/8, s.segmentSize)); err != nil {
			return nil, err
		}
	}
	s.entries = append(s.entries, stackEntry{front, top.segment, top.end + n})
	return s.segments[top.segment][top.end:][:n], nil
}
