package conform_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/backend"
	"github.com/basalt-go/basalt/internal/conform"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fake"
	"github.com/basalt-go/basalt/internal/ops"
	"github.com/basalt-go/basalt/internal/testenv"
)

// Matrices for the workloads. The larger has work for several threads, and levels for multigrid.
const smallMatrix, mediumMatrix = "poisson2d:12", "diffusion3d:15"

var raceRounds = flag.Int("rounds", 6, "of Free and Close for each workload")

// brief says that this run repeats another with the race detector or other kernels, and needs only what has goroutines.
func brief() bool { return raceDetector || testing.Short() }

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

// openNamed returns a device that is closed when the test ends.
func openNamed(t *testing.T, name string) *basalt.Device {
	var d *basalt.Device
	var err error
	if name == "fake" {
		d, _ = fake.Open(1 << 30)
	} else {
		d, err = backend.Open(name, basalt.Threads(2))
	}
	switch unavailable := errors.Is(err, basalt.ErrUnavailable); {
	case unavailable && name != "cuda":
		testenv.Missing(t, "%v", err)
	case unavailable && os.Getenv("BASALT_REQUIRE_GPU") != "1":
		t.Skip(err)
	case err != nil:
		t.Fatal(err)
	}
	t.Cleanup(func() { expectReleased(t, d) })
	return d
}

func backendOf(d *basalt.Device) driver.Backend { return (*driver.Device)(d).Backend() }

// expectReleased closes d, on which no call is under way.
func expectReleased(t *testing.T, d *basalt.Device) {
	if err := d.Close(); err != nil || d.Stats().LiveBytes != 0 {
		t.Errorf("Close: %v, with %d bytes live", err, d.Stats().LiveBytes)
	}
	if b, ok := backendOf(d).(*fake.Backend); ok {
		if s := b.State(); !s.Closed || s.Allocated != 0 || s.Recordings != 0 || s.Misuse != nil {
			t.Errorf("after Close: %+v", s)
		}
	}
}

// eachWorkload runs those with $BASALT_CASES in their name. A run that is not of everything takes the few named.
func eachWorkload(t *testing.T, few []string, run func(*testing.T, conform.Workload)) {
	only := os.Getenv("BASALT_CASES")
	for _, w := range conform.Workloads() {
		if strings.Contains(w.Name, only) && (everything || only != "" || slices.Contains(few, w.Name)) {
			t.Run(w.Name, func(t *testing.T) { run(t, w) })
		}
	}
}

// eachDevice leaves the vendors' back ends on the host to a run of everything, and has small calls reach their libraries.
func eachDevice(t *testing.T, run func(t *testing.T, name string)) {
	names := []string{"cpu", "fake", "cuda"}
	if everything && !brief() {
		names = append(names, "mkl", "openblas")
		defer ops.MKL.DropThresholds()()
		defer ops.OpenBLAS.DropThresholds()()
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) { openNamed(t, name); run(t, name) })
	}
}

// once sets a workload up, uses it and frees it.
func once(d *basalt.Device, w conform.Workload, spec string) ([]float64, error) {
	job, err := w.SetUp(d, spec)
	if err != nil {
		return nil, err
	}
	defer job.Free()
	return job.Use(true)
}

// alone returns what once gives on an idle device.
func alone(t *testing.T, d *basalt.Device, w conform.Workload, spec string) []float64 {
	want, err := once(d, w, spec)
	if errors.Is(err, errors.ErrUnsupported) && !d.IsHost() {
		t.Skip(err) // a GPU without its toolkit
	}
	if err != nil || len(want) == 0 || slices.ContainsFunc(want, math.IsNaN) {
		t.Fatalf("alone: %d numbers, %v", len(want), err)
	}
	return want
}

// differs describes the first number that is not within a fraction of the largest wanted.
func differs(got, want []float64, fraction float64) error {
	if len(got) != len(want) {
		return fmt.Errorf("got %d numbers, want %d", len(got), len(want))
	}
	slack := fraction * max(slices.Max(want), -slices.Min(want))
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= slack) {
			return fmt.Errorf("number %d is %v, want %v", i, got[i], want[i])
		}
	}
	return nil
}

// slackOn is 0 where the same call is promised to give the same bits.
func slackOn(name string) float64 {
	if name == "mkl" || name == "openblas" {
		return 1e-6
	}
	return 0
}

func TestLoadManyGoroutines(t *testing.T) {
	eachDevice(t, func(t *testing.T, name string) {
		goroutines, spec := 4, smallMatrix
		if name == "cuda" {
			goroutines = 32
		}
		if name == "cuda" || name == "cpu" && everything && !brief() {
			spec = mediumMatrix
		}
		eachWorkload(t, []string{"cg+amg", "gmres+ilu0", "auto", "lu", "lobpcg"}, func(t *testing.T, w conform.Workload) {
			want, d := alone(t, openNamed(t, name), w, spec), openNamed(t, name)
			job, start := must(w.SetUp(d, spec)), make(chan struct{})
			var all sync.WaitGroup
			for i := range goroutines {
				all.Go(func() {
					<-start
					got, err := job.Use(true)
					if i%2 == 1 && err == nil && differs(got, want, slackOn(name)) == nil { // set-up beside the others' work
						got, err = once(d, w, spec)
					}
					if err == nil {
						err = differs(got, want, slackOn(name))
					}
					if err != nil {
						t.Errorf("goroutine %d: %v", i, err)
					}
				})
			}
			close(start)
			all.Wait()
			if job.Free(); d.Stats().LiveBytes != 0 {
				t.Errorf("%d bytes are live after Free", d.Stats().LiveBytes)
			}
		})
	})
}

// Each round frees one part of a job, or closes the device, at another moment of the work.
func TestLoadFreeAndClose(t *testing.T) {
	rounds := *raceRounds
	if raceDetector {
		rounds /= 2
	}
	eachDevice(t, func(t *testing.T, name string) {
		eachWorkload(t, []string{"cg+jacobi", "lu", "products", "fft"}, func(t *testing.T, w conform.Workload) {
			d := openNamed(t, name)
			want, begun := alone(t, d, w, smallMatrix), time.Now()
			alone(t, d, w, smallMatrix)
			lasts := time.Since(begun)
			for round := range rounds {
				job := must(w.SetUp(d, smallMatrix))
				closing, frees := round%3 == 2, job.Frees()
				interrupt, uses := frees[(round-round/3)%len(frees)], func() ([]float64, error) { return job.Use(true) }
				work := []func() ([]float64, error){uses, uses, func() ([]float64, error) { return once(d, w, smallMatrix) }}
				if closing {
					interrupt = func() { _ = d.Close() } // an error that comes with the last call is lost anyway
				}
				for _, err := range interrupted(work, lasts*time.Duration(2*round)/time.Duration(rounds), interrupt, want, slackOn(name)) {
					t.Errorf("round %d, closing %v: %v", round, closing, err)
				}
				if job.Free(); d.Stats().LiveBytes != 0 {
					t.Fatalf("round %d, closing %v: %d bytes are live", round, closing, d.Stats().LiveBytes)
				}
				if closing {
					expectReleased(t, d)
					d = openNamed(t, name)
				}
			}
		})
	})
}

// interrupted repeats each piece of work on a goroutine until interrupt has run. It returns
// what was neither the wanted result nor ErrFreed.
func interrupted(work []func() ([]float64, error), after time.Duration, interrupt func(), want []float64, slack float64) []error {
	errs := make([]error, len(work))
	done := make(chan struct{})
	var all sync.WaitGroup
	for i, run := range work {
		all.Go(func() {
			for last := false; !last && errs[i] == nil; {
				select {
				case <-done:
					last = true
				default:
					runtime.Gosched()
				}
				if got, err := run(); err == nil {
					errs[i] = differs(got, want, slack)
				} else if !errors.Is(err, basalt.ErrFreed) {
					errs[i] = err
				}
			}
		})
	}
	time.Sleep(after)
	interrupt()
	close(done)
	all.Wait()
	return slices.DeleteFunc(errs, func(err error) bool { return err == nil })
}
