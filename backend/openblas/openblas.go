// Package openblas opens a device that runs dense BLAS and LAPACK through OpenBLAS,
// and all else through Basalt's own code. The library is loaded at run time, without cgo.
// docs/backends.md describes installation, threads and repeatability.
package openblas

import (
	"maps"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/dl"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostblas"
	"github.com/basalt-go/basalt/internal/ops"
)

// Option adjusts [Open].
type Option struct{ adjust func(*hostblas.Settings) }

// Path names the library's file, its folder, or the root of an installation. The default, which
// "" also selects, is $BASALT_OPENBLAS; without that, the loader's path and then $CONDA_PREFIX.
func Path(path string) Option { return Option{func(s *hostblas.Settings) { s.Path = path }} }

// Threads caps the threads that one operation uses; the default, and any n < 1, is GOMAXPROCS.
// OpenBLAS has one count for the whole process, which each call sets: the calls of devices
// with different counts take turns, and other users of the same library see it change.
func Threads(n int) Option { return Option{func(s *hostblas.Settings) { s.Threads = n }} }

var product = hostblas.Product{
	Name: "OpenBLAS", Variable: "BASALT_OPENBLAS", Roots: []string{"CONDA_PREFIX"},
	Files: map[string][]string{
		"linux":   {"libopenblas.so.0", "libopenblas.so", "libopenblas64.so.0", "libopenblas64_.so.0"},
		"darwin":  {"libopenblas.0.dylib", "libopenblas.dylib"},
		"windows": {"libopenblas.dll", "openblas.dll"},
	}[runtime.GOOS],
	Install: []string{"apt install libopenblas0-pthread", "conda install -c conda-forge libopenblas"},
	Binding: dl.Deep, // or its calls to itself would go to an MKL that is loaded already
}

// Open returns a device that uses OpenBLAS, built with 32-bit or 64-bit integers.
// Without the library the error is [basalt.ErrUnavailable], and says how to install it.
func Open(opts ...Option) (*basalt.Device, error) {
	settings := hostblas.SettingsOf(opts, func(o Option) func(*hostblas.Settings) { return o.adjust })
	b, err := newBackend(settings.Path, settings.Threads)
	if err != nil {
		return nil, fault.In("openblas.Open", err)
	}
	return (*basalt.Device)(driver.NewDevice(b)), nil
}

func newBackend(path string, threads int) (*hostblas.Backend, error) {
	loaded, err := product.Load(path)
	if err != nil {
		return nil, err
	}
	l := &hostblas.Library{Library: loaded, MaxIndex: math.MaxInt32, Routes: maps.Clone(ops.OpenBLAS)}
	if _, err := loaded.Func("openblas_get_config64_"); err == nil {
		l.Suffix = "64_"
	}
	getConfig, err := loaded.Func("openblas_get_config" + l.Suffix)
	if err != nil {
		return nil, product.Unavailable("%v, so it is another library", err)
	}
	config := strings.Fields(dl.Typed[func() string](getConfig)())
	if slices.Contains(config, "USE64BITINT") {
		l.MaxIndex = math.MaxInt
	}
	if l.File = getConfig.File(); len(config) > 1 && config[0] == "OpenBLAS" {
		l.Version = config[1]
	}
	if l.Team, err = newTeam(l, l.File, threads); err != nil {
		return nil, product.Unavailable("%v", err)
	}
	b := hostblas.NewBackend("openblas", strings.Join(config, " ")+" at "+l.File, l, threads)
	if err := b.Incomplete(); err != nil {
		return nil, product.Unavailable("%v", err)
	}
	return b, nil
}
