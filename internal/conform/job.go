package conform

import (
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/gallery"
)

// Workload is something that a program sets up once and uses often. The tests of load run each
// from many goroutines, many times, short of memory, and while its parts are freed.
type Workload struct {
	Name string
	// Large is a gallery matrix for which it takes a few hundred megabytes.
	Large string
	setUp func(t *trial, spec string) use
}

// use returns the same numbers each time. It changes nothing that the set-up made.
type use func(t *trial) []float64

// Job is a workload that has been set up.
type Job struct {
	made *trial
	use  use
}

// SetUp makes the job for a gallery matrix, or of its size. After an error nothing is left on d.
func (w Workload) SetUp(d *basalt.Device, spec string) (*Job, error) {
	j := &Job{made: &trial{device: d}}
	if err := j.made.catch(func(t *trial) { j.use = w.setUp(t, spec) }); err != nil {
		j.Free()
		return nil, err
	}
	return j, nil
}

// Use runs the job. Unless told to free what it makes, it leaves that to the collector.
// Any number of goroutines may call it.
func (j *Job) Use(free bool) (numbers []float64, err error) {
	t := &trial{device: j.made.device}
	if err = t.catch(func(t *trial) { numbers = j.use(t) }); free {
		t.cleanUpTo(0)
	}
	return numbers, err
}

// Frees returns the Free of each thing that the set-up made.
func (j *Job) Frees() []func() { return j.made.cleanups }

// Free calls them all.
func (j *Job) Free() {
	for _, free := range slices.Backward(j.Frees()) {
		free()
	}
}

func (t *trial) order(spec string) int {
	n, err := gallery.Order(spec)
	t.ok(err)
	return n
}

func (t *trial) galleryMatrix(spec string) *basalt.CSR[float64] {
	coo, err := gallery.Named[float64](spec)
	t.ok(err)
	return owned(basalt.NewCSR(t.device, coo))(t)
}

func (t *trial) zeros(n int) *basalt.Vector[float64] {
	return owned(basalt.NewVector[float64](t.device, n))(t)
}

// rough returns a vector without symmetries, and takes no other memory for it.
func (t *trial) rough(n int) *basalt.Vector[float64] {
	v := t.zeros(n)
	for _, step := range []int{1, 3, 7, 11, 101} {
		t.ok(v.Every(step).Fill(1 / float64(step)))
	}
	return v
}

// sample returns up to a few thousand elements from all over v.
func (t *trial) sample(v *basalt.Vector[float64]) []float64 {
	return toSlice(t, v.Every(1+v.Len()/8192))
}
