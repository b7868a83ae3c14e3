package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/backend"
)

// deviceFlags are --device and --threads.
type deviceFlags struct {
	device  string
	threads int
}

func (f *deviceFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.device, "device", "", "`NAME` of the device: auto, cpu, mkl, openblas, cuda or cuda:N (default $BASALT_DEVICE, else auto)")
	cmd.Flags().IntVar(&f.threads, "threads", 0, "use at most `N` CPU threads (default one for each processor)")
}

func (f *deviceFlags) check() error {
	if f.threads < 0 {
		return fmt.Errorf("--threads is %d; it cannot be negative", f.threads)
	}
	return backend.CheckName(f.device)
}

// open returns the device for a matrix with so many entries. With 0, auto means
// the CPU, so only a device that was asked for by name can fail.
func (f *deviceFlags) open(entries int) (*basalt.Device, error) {
	return backend.OpenFor(f.device, backend.Work{Entries: entries}, basalt.Threads(f.threads))
}

// openAny returns the device for no matrix in particular: auto means a GPU if there is one.
func (f *deviceFlags) openAny() (*basalt.Device, error) {
	return backend.Open(f.device, basalt.Threads(f.threads))
}

// librariesHelp says where the vendors' libraries come from.
const librariesHelp = `MKL and OpenBLAS are found on the loader's path, or under $MKLROOT or $CONDA_PREFIX.
$BASALT_MKL and $BASALT_OPENBLAS name another file or folder, and $BASALT_CUDA_TOOLKIT
the folder of the CUDA libraries, or "none".`

// closeDevice is for when the results are on the host, and a failure can spoil nothing.
func closeDevice(d *basalt.Device) { _ = d.Close() }
