package fake_test

import (
	"errors"
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/gallery"
)

func TestOutOfMemoryLeavesTheDeviceUsable(t *testing.T) {
	d, _ := open(t, 1000)
	kept := must(basalt.NewVector[float64](d, 100))
	if _, err := basalt.NewVector[float64](d, 100); !errors.Is(err, basalt.ErrOutOfMemory) {
		t.Fatalf("got %v", err)
	}
	kept.Free()
	if sum := must(blas.Sum(must(basalt.VectorOf(d, append(make([]float64, 99), 7))))); sum != 7 {
		t.Errorf("the sum is %v", sum)
	}
}

func TestExhaustionIsRetriedAfterACollection(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	d, _ := open(t, 1000)
	for range 20 {
		if _, err := basalt.NewVector[float64](d, 100); err != nil {
			t.Fatal(err)
		}
	}
}

func TestForgottenBuffersAreFreedButViewsKeepTheirs(t *testing.T) {
	d, b := open(t, 1<<20)
	view := must(basalt.VectorOf(d, []float64{1, 2, 3})).Slice(1, 3)
	if err := must(basalt.NewCSR(d, must(gallery.Poisson2D[float64](20)))).Prepare(); err != nil {
		t.Fatal(err)
	}
	for start := time.Now(); d.Stats().LiveBytes != 24; time.Sleep(time.Millisecond) {
		if runtime.GC(); time.Since(start) > 20*time.Second {
			t.Fatalf("%d bytes are live", d.Stats().LiveBytes)
		}
	}
	if allocated, sum := b.State().Allocated, must(blas.Sum(view)); allocated != 24 || sum != 5 {
		t.Errorf("%d bytes are allocated, and the view sums to %v", allocated, sum)
	}
}

func TestQueuedWorkKeepsItsBuffers(t *testing.T) {
	d, b := open(t, 1000)
	x, y := must(basalt.VectorOf(d, []float64{1, 2})), must(basalt.NewVector[float64](d, 2))
	if err := blas.Axpy(y, 2, x); err != nil || b.State().Pending == 0 {
		t.Fatalf("%v, %+v", err, b.State())
	}
	x.Free()
	if sum := must(blas.Sum(y)); sum != 6 {
		t.Errorf("the sum is %v", sum)
	}
}
