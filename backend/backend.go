// Package backend opens a device by name, so that a program can choose at run
// time. Importing it links a Linux binary dynamically against the C library; a
// program that needs only [basalt.CPU] stays static without it.
package backend

import (
	"cmp"
	"errors"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/backend/cuda"
	"github.com/basalt-go/basalt/backend/mkl"
	"github.com/basalt-go/basalt/backend/openblas"
	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/fault"
)

// gpuFrom is the size of a matrix, in entries, from which a solve on a GPU tends to win back
// the third of a second that starting one takes, against multigrid on so many threads.
func gpuFrom(threads int) int { return 3_000_000 + 1_000_000*min(threads, 32) }

// Open returns the device with the given name, in any case:
//
//	cpu       Basalt's own code on the host
//	mkl       the host, with Intel's MKL; see [mkl.Open]
//	openblas  the host, with OpenBLAS; see [openblas.Open]
//	cuda      the first NVIDIA GPU
//	cuda:N    GPU number N, from 0
//	auto      a usable GPU if there is one, else cpu
//
// The empty name stands for $BASALT_DEVICE, or auto if that is not set. An
// unknown name is [basalt.ErrInvalid]. A missing library, driver or GPU is
// [basalt.ErrUnavailable], and the error says which. The options apply to
// devices on the host.
func Open(name string, opts ...basalt.CPUOption) (*basalt.Device, error) {
	return OpenFor(name, Work{Entries: math.MaxInt}, opts...)
}

// Work describes what a device is opened for.
type Work struct {
	// Entries is the size of the sparse matrix. With few, auto takes the CPU,
	// which finishes before a GPU would have started.
	Entries int
	// Turn numbers the processes that share a machine, from 0. For each, cuda and auto
	// start at the GPU of that number, counted round and round; cuda:N is still that GPU.
	Turn int

	_ [0]func() // not comparable, so that it can gain fields of any type
}

// OpenFor is [Open] for a known piece of work.
func OpenFor(name string, work Work, opts ...basalt.CPUOption) (*basalt.Device, error) {
	kind, ordinal, err := parse(name)
	switch {
	case err != nil:
		return nil, fault.In("backend.Open", err)
	case work.Turn < 0:
		return nil, fault.New(basalt.ErrInvalid, "backend.OpenFor: the turn is %d; it cannot be negative", work.Turn)
	case kind == "mkl":
		return mkl.Open(mkl.Threads(cpu.ThreadsOf(opts)))
	case kind == "openblas":
		return openblas.Open(openblas.Threads(cpu.ThreadsOf(opts)))
	case kind == "cuda" && ordinal == anyGPU:
		return cuda.Open(work.Turn % max(1, cuda.Count()))
	case kind == "cuda":
		return cuda.Open(ordinal)
	case kind == "auto" && work.Entries >= gpuFrom(cpu.ThreadsOf(opts)):
		for k, count := 0, cuda.Count(); k < count; k++ {
			// A GPU that is too old or too busy is passed over; a mistake in the settings is not.
			if gpu, err := cuda.Open((work.Turn%count + k) % count); err == nil || errors.Is(err, basalt.ErrInvalid) {
				return gpu, err
			}
		}
	}
	return basalt.CPU(opts...), nil
}

// CheckName returns the error that [Open] gives for an unknown name, and opens nothing.
func CheckName(name string) error {
	_, _, err := parse(name)
	return err
}

// anyGPU is the ordinal of a name without a number.
const anyGPU = -1

func parse(name string) (kind string, ordinal int, err error) {
	source := ""
	if name == "" {
		name, source = cmp.Or(os.Getenv("BASALT_DEVICE"), "auto"), " in BASALT_DEVICE"
	}
	kind, number, numbered := strings.Cut(strings.ToLower(strings.TrimSpace(name)), ":")
	if ordinal = anyGPU; numbered {
		ordinal, err = strconv.Atoi(number)
	}
	if kind == "cuda" && err == nil && ordinal >= 0 || !numbered && slices.Contains([]string{"auto", "cpu", "cuda", "mkl", "openblas"}, kind) {
		return kind, ordinal, nil
	}
	return "", 0, fault.New(basalt.ErrInvalid, "unknown device %q%s: the names are auto, cpu, mkl, openblas, cuda and cuda:N", name, source)
}
