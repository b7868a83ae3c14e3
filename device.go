package basalt

import (
	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/cpu/kernel"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// Device is where arrays live and operations run: [CPU] makes one, and package
// backend opens the others. It is safe for concurrent use.
//
// Operations on a device take effect in the order of their calls. On a GPU a
// call may return before its work is done; one that returns data waits.
type Device driver.Device

// CPUOption adjusts a device that runs on the host.
type CPUOption cpu.Option

// Threads caps the threads that one operation uses. The default, which any
// n < 1 also selects, is GOMAXPROCS. The count changes no bit of any result.
func Threads(n int) CPUOption { return CPUOption(cpu.Threads(n)) }

// CPU returns a device that runs Basalt's own code on the host, with the best
// instruction set that the processor has. BASALT_ISA=generic, avx2 or avx512
// caps that choice. An idle device uses no processor time.
func CPU(opts ...CPUOption) *Device {
	return (*Device)(driver.NewDevice(cpu.New(kernel.Best(), cpu.ThreadsOf(opts))))
}

func (d *Device) inner() *driver.Device { return (*driver.Device)(d) }

// Name returns the name that backend.Open knows the device by, such as "cpu" or "cuda:0".
func (d *Device) Name() string { return d.inner().Info().Name }

// String returns the name and the hardware, such as "cpu (avx2, 8 threads)".
func (d *Device) String() string {
	info := d.inner().Info()
	return info.Name + " (" + info.Description + ")"
}

// IsHost reports whether the device's arrays are in host memory.
func (d *Device) IsHost() bool { return d.inner().Info().Host }

// Sync waits until the work of all earlier calls is done, and returns any error that it met.
func (d *Device) Sync() error { return fault.In("basalt.Device.Sync", d.inner().Sync()) }

// Close releases the device and everything made on it. Calls under way finish;
// later ones get [ErrFreed]. Closing again does nothing.
func (d *Device) Close() error { return fault.In("basalt.Device.Close", d.inner().Close()) }

// Stats counts what a device has done since it was opened. A host device makes
// no transfers and never waits.
type Stats struct {
	Uploads, Downloads             int64 // copies from and to the host
	UploadedBytes, DownloadedBytes int64
	Waits                          int64 // times that the host waited for the device
	LiveBytes                      int64 // in arrays, tuned layouts and workspaces not yet freed
}

// Stats returns the device's counts so far.
func (d *Device) Stats() Stats { return Stats(d.inner().Stats()) }

// SetHostMemoryLimit sets the size in bytes past which Basalt's allocations may
// not grow the Go heap; they fail with [ErrOutOfMemory] instead. Small ones are
// checked together, once in 16 MiB. It returns the previous limit. With 0, the
// default, only the limits of the machine and the process apply, which Basalt
// reads on Linux.
func SetHostMemoryLimit(bytes int64) int64 { return hostmem.SetLimit(bytes) }
