package hostmem

import (
	"errors"
	"math"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/basalt-go/basalt/internal/fault"
)

func TestLimits(t *testing.T) {
	defer SetLimit(SetLimit(0))
	for _, c := range []struct {
		limit       int64
		count, size int
		want        error
	}{
		{0, 4 << 20, 8, nil},
		{0, math.MaxInt, 16, fault.ErrOutOfMemory},
		{64 << 20, 4 << 20, 8, nil},
		{64 << 20, 8 << 20, 8, fault.ErrOutOfMemory},
		{1, surveyedFrom - 1, 1, nil},
	} {
		SetLimit(c.limit)
		if err := Check(c.count, c.size); !errors.Is(err, c.want) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

func TestGarbageDoesNotCountAgainstTheLimit(t *testing.T) {
	defer SetLimit(SetLimit(64 << 20))
	for range 4 {
		if _, err := Make[byte](40 << 20); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSmallRequestsAddUp(t *testing.T) {
	defer SetLimit(SetLimit(32 << 20))
	var kept [][]byte
	for {
		piece, err := Make[byte](1 << 20)
		if err != nil {
			break
		}
		if kept = append(kept, piece); len(kept) > 48 {
			t.Fatal("48 MiB were granted under a limit of 32")
		}
	}
	if len(kept) < 24 {
		t.Errorf("only %d MiB were granted", len(kept))
	}
	if _, err := Make[byte](1 << 20); err != nil {
		t.Errorf("once the others are garbage: %v", err)
	}
}

func TestGoroutinesAreNotGrantedTheSameRoom(t *testing.T) {
	defer SetLimit(SetLimit(50 << 20))
	var kept [8][]byte
	var granted atomic.Int32
	var all sync.WaitGroup
	for i := range kept {
		all.Go(func() {
			if kept[i], _ = Make[byte](20 << 20); kept[i] != nil {
				granted.Add(1)
			}
		})
	}
	if all.Wait(); granted.Load() != 2 {
		t.Errorf("%d requests for 20 MiB were granted under a limit of 50", granted.Load())
	}
	runtime.KeepAlive(&kept)
}

func TestRoom(t *testing.T) {
	const mib = 1 << 20
	open := system{addressable, addressable, addressable, addressable}
	h := heap{objects: 1500 * mib, inUse: 1600 * mib, spare: 300 * mib} // whose margin is 100 MiB
	for name, c := range map[string]struct {
		shared, touched, virtual, limit, sharers int64
		total                                    int64
	}{
		"all touched":        {shared: 1000, touched: 1600, total: 1000 - 100 - 48},
		"some never touched": {shared: 1000, touched: 1200, total: 1000 - 400 - 100 - 48},
		"four ranks":         {shared: 1000, touched: 1600, sharers: 4, total: 250 - 100 - 48},
		"ranks with a limit": {shared: 1000, touched: 1600, sharers: 4, limit: 2000, total: 500},
		"short of addresses": {shared: 1000, touched: 1600, virtual: 200, total: 200 - 128 + 300 - 100},
	} {
		s := open
		if s.shared, s.touched = c.shared*mib, c.touched*mib; c.virtual > 0 {
			s.virtual = c.virtual * mib
		}
		r := roomIn(s, h, c.limit*mib, c.sharers)
		if r.total != c.total*mib || c.virtual > 0 && (!r.holds(72*mib) || r.holds(73*mib)) {
			t.Errorf("%s: %+v, want a total of %d MiB", name, r, c.total)
		}
	}
}

func TestLongestGapSeesFragments(t *testing.T) {
	const piece = 256 << 20 // more than other tests leave free
	debug.FreeOSMemory()
	var pieces [4][]byte
	for i := range pieces {
		pieces[i] = make([]byte, piece)
	}
	pieces[0], pieces[2] = nil, nil
	debug.FreeOSMemory()
	spare := readHeap().spare
	if gap := longestGap(spare); gap < piece-3*probeBytes || gap > spare-piece {
		t.Errorf("the longest gap is %d bytes, in %d that hold two separate ones of %d", gap, spare, piece)
	}
	runtime.KeepAlive(&pieces)
}

func TestSize(t *testing.T) {
	for bytes, want := range map[float64]string{0: "0 B", 999: "999 B", 999.6e3: "1 MB", 1234e6: "1.23 GB"} {
		if got := Size(bytes); got != want {
			t.Errorf("Size(%v) = %q, want %q", bytes, got, want)
		}
	}
}
