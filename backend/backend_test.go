package backend_test

import (
	"errors"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/backend"
)

func ExampleOpen() {
	dev, err := backend.Open("cpu") // or "auto", "cuda", "cuda:1"
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(dev.Name(), dev.IsHost(), dev.Close())
	// Output: cpu true <nil>
}

func TestNamesOfTheCPU(t *testing.T) {
	for _, c := range [][2]string{{"cpu", "cuda"}, {" CPU\n", ""}, {"", "cpu"}, {"auto", ""}, {"", ""}} {
		t.Setenv("BASALT_DEVICE", c[1])
		d, err := backend.OpenFor(c[0], backend.Work{Entries: 100}, basalt.Threads(1))
		if err != nil || d.Name() != "cpu" || !strings.Contains(d.String(), "1 thread") {
			t.Errorf("%q with BASALT_DEVICE=%q: %v, %v", c[0], c[1], d, err)
		}
	}
}

func TestUnknownNames(t *testing.T) {
	for _, name := range []string{"gpu", "cuda:", "cuda:-1", "cuda:x", "cuda:0:1", "cpu:0", "auto:1"} {
		_, err := backend.Open(name)
		if !errors.Is(err, basalt.ErrInvalid) || !strings.Contains(err.Error(), name) || backend.CheckName(name) == nil {
			t.Errorf("%q: got %v", name, err)
		}
	}
	t.Setenv("BASALT_DEVICE", "gpu")
	if _, err := backend.Open(""); err == nil || !strings.Contains(err.Error(), "BASALT_DEVICE") {
		t.Errorf("got %v", err)
	}
}

func TestAbsentGPU(t *testing.T) {
	if _, err := backend.Open("CUDA:999"); !errors.Is(err, basalt.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
	d, err := backend.Open("auto")
	if err = errors.Join(err, d.Close()); err != nil {
		t.Error(err)
	}
}
