package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/backend"
	"github.com/basalt-go/basalt/bench/internal/python"
	"github.com/basalt-go/basalt/bench/internal/report"
)

const unnamedProcessor = "unnamed processor"

// suite holds what benchmarks share, each thing made when first needed.
type suite struct {
	report.Run
	options
	scratch  string
	devices  map[string]*basalt.Device
	workers  map[string]*python.Worker
	matrices map[string]*matrix
}

func newSuite(o options) (*suite, error) {
	scratch, err := os.MkdirTemp("", "basalt-bench")
	return &suite{
		Run: report.Run{Threads: o.threads, Setting: map[string]string{
			"Host":   fmt.Sprintf("%s, %d cores, %s/%s, %s", processorName(), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version()),
			"Method": fmt.Sprintf("medians of %d interleaved rounds", o.rounds),
		}},
		options: o, scratch: scratch,
		devices: map[string]*basalt.Device{}, workers: map[string]*python.Worker{}, matrices: map[string]*matrix{},
	}, err
}

func (s *suite) close() {
	for _, w := range s.workers {
		w.Close()
	}
	for _, d := range s.devices {
		_ = d.Close() // the results are already in
	}
	_ = os.RemoveAll(s.scratch)
}

// libraryPath is where a device found its library, which says nothing to readers of the results.
var libraryPath = regexp.MustCompile(` at [^;]+;`)

// device returns the device that backend.Open knows by name.
func (s *suite) device(name string) *basalt.Device {
	if s.devices[name] == nil {
		s.devices[name] = must(backend.Open(name, basalt.Threads(s.threads)))
		s.Setting["Basalt on "+name] = libraryPath.ReplaceAllString(s.devices[name].String(), ";")
	}
	return s.devices[name]
}

// worker returns a running Python peer. With ranks > 0 it runs under MPI.
func (s *suite) worker(script string, ranks int) *python.Worker {
	if w := s.workers[script]; w == nil || w.Closed() {
		w = must(python.Start(s.prefix, script, ranks))
		s.workers[script], s.Setting[w.Name] = w, w.Version
	}
	return s.workers[script]
}

// vector returns a copy of data on d, which lasts as long as the trial.
func (t *trial) vector(d *basalt.Device, data []float64) *basalt.Vector[float64] {
	v := must(basalt.VectorOf(d, data))
	t.atEnd(v.Free)
	return v
}
