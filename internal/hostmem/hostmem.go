// Package hostmem checks host allocations against a budget before they are
// made, because Go cannot recover from a full heap.
package hostmem

import (
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/basalt-go/basalt/internal/fault"
)

// A survey reads several system files. Only a request of surveyedFrom bytes has
// one to itself; smaller ones draw on the credit that the last survey left.
const surveyedFrom, mostCredit = 16 << 20, 256 << 20

// addressable bounds a request where the system's limits are unknown.
const addressable = min(1<<46, math.MaxInt)

var (
	limit, sharers atomic.Int64
	overdrawn      atomic.Int64 // small requests pass while this is under surveyedFrom

	surveying sync.Mutex
	promised  atomic.Int64 // granted by a survey to Make, and not yet allocated
)

// SetLimit caps the heap that checked allocations may grow to and returns the
// previous cap. Zero leaves only the limits of the machine and the process.
func SetLimit(bytes int64) int64 {
	overdrawn.Store(0)
	return limit.Swap(max(bytes, 0))
}

// Share says that so many processes on this machine allocate in step. Unless it
// has a limit, this one then counts on its part of the free memory only.
func Share(processes int) { sharers.Store(int64(processes)) }

// Check returns ErrOutOfMemory unless count elements of the given size fit.
func Check(count, size int) error {
	granted, err := promise(count, size)
	settle(granted)
	return err
}

// Make is make([]T, n) after Check. Goroutines that call it together are not granted the same room.
func Make[T any](n int) ([]T, error) {
	var element T
	granted, err := promise(n, int(unsafe.Sizeof(element)))
	if err != nil {
		return nil, err
	}
	defer settle(granted)
	return make([]T, n), nil
}

// promise returns the bytes to settle once they are allocated.
func promise(count, size int) (int64, error) {
	want := max(0, float64(count)*float64(size))
	if want < surveyedFrom && overdrawn.Add(int64(want)) < surveyedFrom {
		return 0, nil
	}
	bytes := int64(min(want, addressable+1))
	surveying.Lock()
	defer surveying.Unlock()
	waiting := promised.Load() // before the survey, so that nothing escapes both
	r := survey()
	if !r.holds(bytes + waiting) {
		r, waiting = surveyTidied(bytes), 0
	}
	if !r.holds(bytes + waiting) {
		have := r.total
		if bytes <= have {
			have = r.unbroken
		}
		return 0, fault.New(fault.ErrOutOfMemory, "out of memory: %s needed on the host, %s available", Size(want), Size(float64(max(have, 0))))
	}
	overdrawn.Store(min(0, surveyedFrom-min((r.total-bytes)/16, mostCredit)))
	promised.Add(bytes)
	return bytes, nil
}

func settle(granted int64) {
	if granted > 0 {
		promised.Add(-granted)
	}
}

// surveyTidied is survey once other goroutines have taken what they were promised, and garbage is gone.
func surveyTidied(want int64) room {
	if want > addressable {
		return survey()
	}
	for promised.Load() > 0 {
		runtime.Gosched()
	}
	debug.FreeOSMemory()
	r := survey()
	if want <= r.total && !r.holds(want) {
		r.unbroken = max(r.unbroken, longestGap(want))
		debug.FreeOSMemory()
	}
	return r
}

// Size formats a number of bytes for a message.
func Size(bytes float64) string {
	units := []string{"B", "kB", "MB", "GB", "TB", "PB"}
	for len(units) > 1 && bytes >= 999.5 {
		bytes, units = bytes/1000, units[1:]
	}
	return fmt.Sprintf("%.3g %s", bytes, units[0])
}
