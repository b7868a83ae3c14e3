package conform_test

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/backend/cuda"
	"github.com/basalt-go/basalt/internal/conform"
	"github.com/basalt-go/basalt/internal/fake"
)

// gpuAlone says that nothing else uses the GPU, so that a test may read its free memory, or fill it.
var gpuAlone = os.Getenv("BASALT_GPU_ALONE") == "1"

var repeats = flag.Int("repeats", 40, "of each workload in the test of endurance; a run of everything has 10,000 of cg+jacobi")

// statusBytes reads a size from Linux's account of this process. Elsewhere it is 0.
func statusBytes(key string) (kibibytes int) {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), key+":")
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes << 10
}

// holdings is what a process must not gather.
type holdings struct {
	heap, objects, goroutines int
	live, pooled, recordings  int
	resident                  int // with what the vendors' libraries hold
	card                      int // less its free memory
}

// held reads the holdings once collections and their cleanups release no more.
func held(d *basalt.Device) (h holdings) {
	for before, settled := h, 0; settled < 2; before = h {
		runtime.GC()
		time.Sleep(200 * time.Microsecond)
		must(0, d.Sync())
		var m runtime.MemStats
		runtime.ReadMemStats(&m)
		h = holdings{heap: int(m.HeapAlloc), objects: int(m.HeapObjects), goroutines: runtime.NumGoroutine(), live: int(d.Stats().LiveBytes)}
		switch b := backendOf(d).(type) {
		case *fake.Backend:
			h.recordings = b.State().Recordings
		case interface{ Holdings() (int, int) }:
			if h.pooled, h.recordings = b.Holdings(); gpuAlone {
				h.card = -int(must(must(cuda.GPUs())[0].FreeMemory()))
			}
		}
		if settled++; h.objects < before.objects || h.live < before.live || h.goroutines < before.goroutines {
			settled = 0
		}
	}
	debug.FreeOSMemory()
	h.resident = statusBytes("RssAnon")
	return h
}

// expectSteady runs step n times, after a few that fill the caches.
func expectSteady(t *testing.T, d *basalt.Device, n int, free bool, step func()) {
	read := func() holdings {
		if !free && d.Name() == "cuda:0" {
			held(d)
			must(0, cuda.Trim(d)) // how much is forgotten between two collections varies
		}
		return held(d)
	}
	for range 3 + n/20 {
		step()
	}
	before := read()
	for range n {
		step()
	}
	after := read()
	records := 30 + n/20
	if d.Name() == "cuda:0" {
		records += 100 // for the threads that waiting in the driver starts
	}
	// The runtime keeps a few records of its own, and maps keep their largest size. One object a step is a leak.
	if after.objects > before.objects+records || after.heap > before.heap+1<<20 || after.resident > before.resident+16<<20 ||
		after.goroutines > before.goroutines+1 ||
		after.live > before.live || after.pooled > before.pooled || after.recordings > before.recordings || after.card > before.card+2<<20 {
		t.Errorf("over %d steps, %+v became %+v", n, before, after)
	}
}

func TestLoadEndurance(t *testing.T) {
	if brief() {
		t.Skip("it has one goroutine")
	}
	eachDevice(t, func(t *testing.T, name string) {
		eachWorkload(t, []string{"cg+jacobi"}, func(t *testing.T, w conform.Workload) {
			n := *repeats
			switch host := name != "fake" && name != "cuda"; {
			case everything && w.Name == "cg+jacobi" && (name == "cpu" || name == "cuda"):
				n = 10000
			case host && n < 1000 && !slices.Contains([]string{"cg+jacobi", "lu", "products", "fft"}, w.Name):
				t.Skip("the fake device covers it, and so does -repeats 1000")
			}
			const spec = "poisson2d:9"
			d := openNamed(t, name)
			want := alone(t, d, w, spec)
			for _, free := range []bool{true, false} {
				check := func(job *conform.Job) {
					if got, err := job.Use(free); err != nil || differs(got, want, slackOn(name)) != nil {
						t.Fatalf("free %v: %v, the same: %v", free, err, slices.Equal(got, want))
					}
				}
				job := must(w.SetUp(d, spec))
				expectSteady(t, d, n, free, func() { check(job) })
				job.Free()
				expectSteady(t, d, n, free, func() {
					job := must(w.SetUp(d, spec))
					if check(job); free {
						job.Free()
					}
				})
			}
		})
	})
}
