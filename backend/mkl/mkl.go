// Package mkl opens a device that runs dense and sparse BLAS, LAPACK, PARDISO and
// elementwise mathematics through Intel's MKL, and all else through Basalt's own code. The
// library is loaded at run time, without cgo. docs/backends.md describes
// installation, threads and repeatability.
package mkl

import (
	"errors"
	"maps"
	"math"
	"regexp"
	"runtime"
	"unsafe"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/dl"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostblas"
	"github.com/basalt-go/basalt/internal/ops"
)

// Option adjusts [Open].
type Option struct{ adjust func(*hostblas.Settings) }

// Path names the file libmkl_rt, its folder, or the root of an installation. The default, which
// "" also selects, is $BASALT_MKL; without that, the loader's path, $MKLROOT and $CONDA_PREFIX.
func Path(path string) Option { return Option{func(s *hostblas.Settings) { s.Path = path }} }

// Threads caps the threads that one operation uses; the default, and any n < 1, is GOMAXPROCS.
// Each device has its own count.
func Threads(n int) Option { return Option{func(s *hostblas.Settings) { s.Threads = n }} }

var product = hostblas.Product{
	Name: "MKL", Variable: "BASALT_MKL", Roots: []string{"MKLROOT", "CONDA_PREFIX"},
	Files: map[string][]string{
		"linux":   {"libmkl_rt.so.3", "libmkl_rt.so.2", "libmkl_rt.so"},
		"darwin":  {"libmkl_rt.2.dylib"},
		"windows": {"mkl_rt.3.dll", "mkl_rt.2.dll"},
	}[runtime.GOOS],
	Install: []string{"conda install -c conda-forge mkl"},
}

// Open returns a device that uses MKL. Without the library the error is
// [basalt.ErrUnavailable], and says how to install it. Open selects MKL's interface with
// 32-bit integers, and gives that error too if the process already uses the other, ILP64.
func Open(opts ...Option) (*basalt.Device, error) {
	settings := hostblas.SettingsOf(opts, func(o Option) func(*hostblas.Settings) { return o.adjust })
	b, err := newBackend(settings.Path, settings.Threads)
	if err != nil {
		return nil, fault.In("mkl.Open", err)
	}
	return (*basalt.Device)(driver.NewDevice(b)), nil
}

type backend struct {
	*hostblas.Backend
	team        *team
	transpose32 transposer[float32]
	transpose64 transposer[float64]
}

// The interface layers, as in mkl_service.h.
const lp64, ilp64 = 0, 1

func newBackend(path string, threads int) (*backend, error) {
	if runtime.GOOS == "linux" {
		// MKL calls the C mathematics library without linking to it.
		if _, err := dl.OpenWith("libm.so.6", dl.Global); err != nil {
			return nil, product.Unavailable("%v", err)
		}
	}
	loaded, err := product.Load(path)
	if err != nil {
		return nil, err
	}
	setInterface, err := loaded.Func("MKL_Set_Interface_Layer")
	if err != nil {
		return nil, product.Unavailable("%v, so it is not libmkl_rt", err)
	}
	if int32(setInterface.Call(lp64))&ilp64 != 0 {
		return nil, product.Unavailable("this process already uses its ILP64 interface, with 64-bit integers, and Basalt needs LP64")
	}
	getVersion, err1 := loaded.Func("MKL_Get_Version_String")
	setThreads, err2 := loaded.Func("MKL_Set_Num_Threads_Local")
	if err := errors.Join(err1, err2); err != nil {
		return nil, product.Unavailable("%v", err)
	}
	b := &backend{team: newTeam(setThreads, threads)}
	l := &hostblas.Library{Library: loaded, MaxIndex: math.MaxInt32, Routes: maps.Clone(ops.MKL), Team: b.team}
	l.Version, l.File = version(getVersion), getVersion.File()
	b.Backend = hostblas.NewBackend("mkl", "MKL "+l.Version+" at "+l.File, l, threads)
	b.Single.Algebra, b.Double.Algebra = newAlgebra(l, b.Single.Algebra), newAlgebra(l, b.Double.Algebra)
	b.Single.Direct, b.Double.Direct = newDirect[float32](l, threads), newDirect[float64](l, threads)
	b.transpose32.bind(l)
	b.transpose64.bind(l)
	b.SubstituteKernels(b.vectorKernel)
	if err := b.Incomplete(); err != nil {
		return nil, product.Unavailable("%v", err)
	}
	return b, nil
}

// version returns the release's number, such as 2026.1.
func version(getVersion dl.Func) string {
	var text [256]byte
	getVersion.CallOut(uintptr(unsafe.Pointer(&text[0])), uintptr(len(text)-1))
	return regexp.MustCompile(`\d+(\.\d+)+`).FindString(dl.String(&text[0]))
}
