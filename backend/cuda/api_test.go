package cuda

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/testenv/standin"
)

var buildLibrary = standin.Build

// standIn builds a driver library whose functions all succeed and do nothing,
// but for those that definitions gives in C.
func standIn(t *testing.T, definitions string) string {
	t.Helper()
	source := definitions + `
		int cuGetErrorName(int status, const char **text) { *text = "CUDA_ERROR_NAMED"; return 0; }
		int cuGetErrorString(int status, const char **text) { *text = "described"; return 0; }`
	for name := range new(api).symbols() {
		if !strings.Contains(source, name+"(") {
			source += fmt.Sprintf("\nint %s() { return 0; }", name)
		}
	}
	path := filepath.Join(t.TempDir(), "libcuda.so.1")
	buildLibrary(t, path, source)
	return path
}

const (
	oneGPU       = `int cuDeviceGetCount(int *n) { *n = 1; return 0; }`
	recentDriver = `int cuDriverGetVersion(int *v) { *v = 12000; return 0; }`
	recentGPU    = `int cuDeviceGetAttribute(int *v, int which, int gpu) { *v = 7; return 0; }`
)

func TestOpenSaysWhatIsMissing(t *testing.T) {
	t.Setenv("CUDA_VISIBLE_DEVICES", "none")
	for _, c := range []struct {
		definitions string
		ordinal     int
		want        string
	}{
		{`int cuInit(unsigned f) { return 100; }`, 0, `finds no GPU (CUDA_VISIBLE_DEVICES is "none")`},
		{recentDriver, 0, "finds no GPU"},
		{`int cuInit(unsigned f) { return 34; }`, 0, "is the toolkit's stub"},
		{`int cuInit(unsigned f) { return 803; }`, 0, "cuInit returned CUDA_ERROR_NAMED (803): described"},
		{oneGPU + `int cuDriverGetVersion(int *v) { *v = 11080; return 0; }`, 0, "for CUDA 11.8"},
		{oneGPU + recentDriver + `/* cuGraphLaunch() is absent */`, 0, "has no function cuGraphLaunch"},
		{oneGPU + recentDriver, 1, "there is no GPU 1"},
		{oneGPU + recentDriver + `int cuDeviceGetAttribute(int *v, int which, int gpu) { *v = 6; return 0; }`, 0, "compute capability 6.6"},
	} {
		cu, err := loadDriverFrom(standIn(t, c.definitions))
		if err == nil {
			_, err = cu.open(c.ordinal)
		}
		if !errors.Is(err, basalt.ErrUnavailable) || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want ErrUnavailable with %q", err, c.want)
		}
	}
}

func TestNoDriver(t *testing.T) {
	_, err := loadDriverFrom(filepath.Join(t.TempDir(), "absent"))
	if !errors.Is(err, basalt.ErrUnavailable) || !strings.Contains(err.Error(), "no NVIDIA driver") {
		t.Errorf("got %v", err)
	}
}

// The stand-in has room for one block. A kernel that is first launched beside it is spoilt for good.
func TestKernelSpoiltByAFullCardIsLoadedAgain(t *testing.T) {
	cu := must(loadDriverFrom(standIn(t, oneGPU+recentDriver+recentGPU+`
		static long full, modules, spoilt[9];
		int cuMemAlloc_v2(long *p, long bytes) { *p = bytes; full |= bytes == 4096; return 0; }
		int cuMemFree_v2(long p) { full &= p != 4096; return 0; }
		int cuMemGetInfo_v2(long *left, long *total) { *left = full ? 0 : 1 << 30; return 0; }
		int cuModuleLoadData(long *module) { *module = ++modules; return 0; }
		int cuModuleGetFunction(long *f, long module) { *f = module; return 0; }
		int cuLaunchKernel(long f) { return (spoilt[f] |= full) ? 999 : 0; }`)))
	d := must(cu.open(0))
	d.pool.mostIdle = 1 << 20
	block := must(d.Alloc(4096))
	fill := func() error { return d.Fill(d, driver.SpanAt[byte](block, 1).Cells(), [16]byte{1}) }
	if err := fill(); !errors.Is(err, basalt.ErrOutOfMemory) {
		t.Errorf("on a full card: %v", err)
	}
	if d.Free(block, 4096); fill() != nil || len(d.retired) != 2 {
		t.Errorf("with the block in the pool: %v, after %d copies of the module", fill(), len(d.retired))
	}
}

func TestStatusIsNamed(t *testing.T) {
	cu, err := loadDriverFrom(standIn(t, oneGPU+recentDriver+recentGPU+`int cuMemAlloc_v2() { return 2; }`))
	if err != nil {
		t.Fatal(err)
	}
	_, err = cu.open(0)
	status, ok := errors.AsType[*Error](err)
	if want := (Error{"cuMemAlloc_v2", 2, "CUDA_ERROR_NAMED", "described"}); !ok || *status != want || !errors.Is(err, basalt.ErrOutOfMemory) {
		t.Errorf("got %v, want %v as ErrOutOfMemory", err, &want)
	}
}

// openGPU skips the test where there is no GPU, unless BASALT_REQUIRE_GPU=1.
func openGPU(t *testing.T, options ...Option) *basalt.Device {
	t.Helper()
	d, err := Open(0, options...)
	if errors.Is(err, basalt.ErrUnavailable) && os.Getenv("BASALT_REQUIRE_GPU") != "1" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := d.Close(); err != nil {
			t.Error(err)
		}
	})
	return d
}
