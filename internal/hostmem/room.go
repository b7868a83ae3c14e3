package hostmem

import (
	"runtime"
	"runtime/metrics"
	"strings"
	"unsafe"
)

// Slack is kept for the runtime and for small allocations: memory, and address
// space, which the heap and the C library take 64 MiB at a time.
const residentSlack, virtualSlack = 48 << 20, 128 << 20

// system is what the operating system says, in bytes. What is unknown is addressable.
type system struct {
	shared  int64 // memory still free for this process and its neighbours
	own     int64 // memory that this process alone may still take
	virtual int64 // address space that it may still map
	touched int64 // its private memory that the first two have been charged with
}

// heap is what the runtime says, in bytes.
type heap struct {
	objects int64
	inUse   int64 // by objects, stacks and the runtime, or free and not yet given back
	spare   int64 // address space that the heap has mapped and can use again
	mapped  int64
}

func readHeap() heap {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/total:bytes"},
	}
	metrics.Read(samples)
	bytes := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	return heap{objects: bytes(0), inUse: bytes(3) - bytes(2), spare: bytes(1) + bytes(2), mapped: bytes(3)}
}

// room is the bytes that may be allocated: in all, and for certain in one piece.
type room struct{ total, unbroken int64 }

func (r room) holds(bytes int64) bool {
	return bytes <= r.total && (bytes <= r.unbroken || bytes < surveyedFrom)
}

func survey() room { return roomIn(readSystem(), readHeap(), limit.Load(), sharers.Load()) }

func roomIn(s system, h heap, limit, sharers int64) room {
	if limit == 0 && sharers > 1 {
		s.shared /= sharers
	}
	untouched := max(0, h.inUse-s.touched) // the system charges a page at its first write
	margin := h.inUse / 16                 // for the lesser arrays of an algorithm, which are not checked
	r := room{unbroken: s.virtual - virtualSlack}
	r.total = min(min(s.shared, s.own)-untouched-residentSlack, r.unbroken+h.spare) - margin
	if limit > 0 {
		r.total = min(r.total, limit-h.objects)
	}
	return r
}

const probeBytes = 4 << 20

// longestGap returns the bytes of the heap's longest run of spare addresses, or of one that
// holds want. The heap never unmaps, and maps a whole request afresh when no run holds it.
// The runtime does not tell its runs, so this fills them with pieces and reads their addresses.
func longestGap(want int64) (longest int64) {
	var pieces []*byte
	var run int64
	var end uintptr
	for mapped := readHeap().mapped; longest < want; {
		var b strings.Builder // whose memory is not cleared, and so stays untouched
		b.Grow(probeBytes)
		b.WriteByte(0)
		piece := unsafe.StringData(b.String())
		pieces = append(pieces, piece)
		if readHeap().mapped-mapped >= probeBytes {
			break // no run was left, and the heap has grown
		}
		if uintptr(unsafe.Pointer(piece)) != end { // the heap hands out the lowest addresses first
			run = 0
		}
		run, end = run+probeBytes, uintptr(unsafe.Pointer(piece))+probeBytes
		longest = max(longest, run-probeBytes) // small objects may take the start of it
	}
	runtime.KeepAlive(pieces)
	return longest
}
