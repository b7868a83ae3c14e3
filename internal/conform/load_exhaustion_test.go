package conform_test

import (
	"errors"
	"math"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/backend/cuda"
	"github.com/basalt-go/basalt/internal/conform"
	"github.com/basalt-go/basalt/internal/fake"
)

// starved sets a workload up and uses it while memory is short. After relieve, the same job, or
// a new one if the set-up failed, must give the wanted bits. It reports whether memory ran out.
func starved(t *testing.T, d *basalt.Device, w conform.Workload, spec string, want []float64, relieve func()) (ranOut bool) {
	t.Helper()
	job, err := w.SetUp(d, spec)
	if err == nil {
		var got []float64
		if got, err = job.Use(true); err == nil {
			err = differs(got, want, 1e-3) // an automatic choice may have fallen on a leaner method
		}
	}
	if ranOut = errors.Is(err, basalt.ErrOutOfMemory); err != nil && !ranOut {
		t.Errorf("short of memory: %v", err)
	}
	if relieve(); job == nil {
		job = must(w.SetUp(d, spec))
	}
	if got, err := job.Use(true); err != nil || differs(got, want, 1e-9) != nil {
		t.Errorf("with memory again: %v, %v", err, differs(got, want, 1e-9))
	}
	if job.Free(); d.Stats().LiveBytes != 0 {
		t.Errorf("%d bytes are live", d.Stats().LiveBytes)
	}
	return ranOut
}

// Each allocation fails in turn: with the attempt that follows a collection, and with all that follow.
func TestLoadFailingAllocations(t *testing.T) {
	if brief() {
		t.Skip("it has one goroutine")
	}
	eachWorkload(t, []string{"cg+jacobi"}, func(t *testing.T, w conform.Workload) {
		d := openNamed(t, "fake")
		b, want := backendOf(d).(*fake.Backend), alone(t, d, w, smallMatrix)
		allocations, refusals := b.State().Allocations, 0
		for i := range allocations {
			for _, count := range []int{2, math.MaxInt32} {
				b.FailAllocations(i, count)
				if starved(t, d, w, smallMatrix, want, func() { b.FailAllocations(0, 0) }) {
					refusals++
				}
				if t.Failed() {
					t.Fatalf("%d allocations failed, from number %d of %d", count, i, allocations)
				}
			}
		}
		if refusals < allocations {
			t.Errorf("%d allocations gave only %d refusals", allocations, refusals)
		}
	})
}

// occupy takes the GPU's free memory but for about so many bytes, and returns what gives it back.
func occupy(d *basalt.Device, leave int) (free func()) {
	const page = 2 << 20
	b, gpu := backendOf(d), must(cuda.GPUs())[0]
	var frees []func()
	for size := 1 << 36; size >= page; size /= 2 {
		for int(must(gpu.FreeMemory())) >= leave+size {
			p, err := b.Alloc(size)
			if err != nil {
				break
			}
			taken := size
			frees = append(frees, func() { b.Free(p, taken) })
		}
	}
	return func() {
		for _, free := range frees {
			free()
		}
	}
}

// The card is full but for more and more, until the workload fits. A new device each time has
// yet to load its modules and libraries, and the memory comes back by way of its pool.
func TestLoadFullGPU(t *testing.T) {
	reference := openNamed(t, "cuda")
	if !gpuAlone {
		t.Skip("it takes all of the GPU's memory; set BASALT_GPU_ALONE=1 when nothing else needs any")
	}
	defer occupy(reference, 4<<30)() // the rest is taken anew each time
	eachWorkload(t, []string{"cg+jacobi", "gmres+ilu0"}, func(t *testing.T, w conform.Workload) {
		spec := "diffusion3d:16"
		if w.Name == "cg+jacobi" || w.Name == "gmres+ilu0" { // their vectors must take more than a step of leave
			spec = "diffusion3d:60"
		}
		want, refusals := alone(t, reference, w, spec), 0
		for leave := 0; !t.Failed(); leave += max(4<<20, leave/2) {
			d := openNamed(t, "cuda")
			ranOut := starved(t, d, w, spec, want, occupy(d, leave))
			if expectReleased(t, d); !ranOut {
				t.Logf("%d refusals; it fits in %d MiB", refusals, leave>>20)
				break
			}
			refusals++
		}
	})
}
