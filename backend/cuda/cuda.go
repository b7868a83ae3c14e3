// Package cuda runs Basalt on an NVIDIA GPU. It needs the NVIDIA driver alone,
// of CUDA 12.0 or later, and a GPU of compute capability 7.0 or later.
//
// The kernels are embedded as PTX. The driver compiles each group of them on
// first use, and keeps the result in its own cache on disk. Libraries of the
// CUDA toolkit, release 12 or 13, are loaded one by one when first needed: cuBLAS
// speeds up dense products, cuSOLVER keeps dense factorizations on the GPU, and only the
// product of two sparse matrices needs cuSPARSE.
//
// [Compile], [CompileNVVM] and [Load] bring in kernels of your own, [Kernel.Launch] runs one on
// Basalt's arrays, and [NewOperator] gives one to a solver. [NewStream] and [NewPinned] let copies
// overlap computing. [Share], [Adopt] and [AdoptStream] work with code that uses the CUDA runtime.
// No call needs runtime.LockOSThread, and each leaves its thread's CUDA context as it was.
package cuda

//go:generate go run -C ../../internal/gen ./ptx ../../backend/cuda/kernels ../../backend/cuda/ptx

import (
	"os"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/nvidia"
)

// Open returns GPU number ordinal, counting from 0. Where the driver or the GPU
// is missing or too old, the error is [basalt.ErrUnavailable] and says which.
//
// The device uses the GPU's primary context, with a stream of its own.
func Open(ordinal int, opts ...Option) (*basalt.Device, error) {
	d, err := open(ordinal, opts)
	if err != nil {
		return nil, fault.In("cuda.Open", err)
	}
	return (*basalt.Device)(driver.NewDevice(d)), nil
}

// Option adjusts [Open].
type Option struct{ adjust func(*settings) }

type settings struct {
	toolkit nvidia.Search
	tf32    bool
	debug   bool
	stream  *uintptr // another's, to use as the device's
}

func newSettings(options []Option) settings {
	s := settings{toolkit: nvidia.DefaultSearch(), debug: os.Getenv(debugVariable) == "1"}
	for _, option := range options {
		if option.adjust != nil {
			option.adjust(&s)
		}
	}
	return s
}

// Toolkit takes libraries from one folder alone: a CUDA toolkit, a conda
// environment, the folder "nvidia" of pip's wheels, or one that holds the
// libraries themselves. It overrides the variable BASALT_CUDA_TOOLKIT, which
// means the same. The empty name asks for the usual search, and one that is no
// folder makes Open fail with [basalt.ErrInvalid].
func Toolkit(folder string) Option {
	return Option{func(s *settings) { s.toolkit = nvidia.Search{Folder: folder, NamedBy: "cuda.Toolkit"} }}
}

// NoToolkit uses the driver alone, as BASALT_CUDA_TOOLKIT=none does.
func NoToolkit() Option {
	return Option{func(s *settings) { s.toolkit = nvidia.Search{Folder: nvidia.Hidden, NamedBy: "cuda.NoToolkit"} }}
}

// TF32 lets cuBLAS round the factors of float32 matrix products to 11 significant
// bits, which is several times faster on GPUs of compute capability 8.0 and later.
func TF32() Option { return Option{func(s *settings) { s.tf32 = true }} }

// Debug makes every call wait for the GPU, so that a fault in a kernel is reported by the
// call that started it. Nothing overlaps then. BASALT_CUDA_DEBUG=1 means the same.
func Debug() Option { return Option{func(s *settings) { s.debug = true }} }

const debugVariable = "BASALT_CUDA_DEBUG"
