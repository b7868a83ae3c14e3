package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/backend"
)

// deviceFlags are --device and --threads.
type deviceFlags struct {
	device  string
	threads int
}

// deviceNames are the values of --device, besides cuda:N.
var deviceNames = []string{auto, "cpu", "mkl", "openblas", "cuda"}

func (f *deviceFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.device, "device", "", "`DEVICE` to run on: "+strings.Join(deviceNames, ", ")+" or cuda:N (default $BASALT_DEVICE, else auto)")
	addThreadsFlag(cmd, &f.threads)
}

func addThreadsFlag(cmd *cobra.Command, threads *int) {
	cmd.Flags().IntVar(threads, "threads", 0, "use at most `N` CPU threads (default one for each processor)")
}

func (f *deviceFlags) check() error {
	return cmp.Or(checkThreads(f.threads), backend.CheckName(f.device))
}

func checkThreads(threads int) error {
	if threads < 0 {
		return fmt.Errorf("--threads is %d; it cannot be negative", threads)
	}
	return nil
}

// openAny returns the device for no matrix in particular: auto means a GPU if there is one.
func (f *deviceFlags) openAny() (*basalt.Device, error) {
	return backend.Open(f.device, basalt.Threads(f.threads))
}

// placement is the host, where matrices are assembled, and the device that works on them, which may be the same.
type placement struct {
	flags        *deviceFlags
	host, device *basalt.Device
}

// openPlacement opens at once a device that was asked for by name, so that its absence costs no reading.
func (f *deviceFlags) openPlacement() (placement, error) {
	p := placement{flags: f, host: basalt.CPU(basalt.Threads(f.threads))}
	p.device = p.host
	err := p.settle(0)
	return p, err
}

// settle lets auto leave the host, now that the entries of an iteration's products are known.
func (p *placement) settle(entries int) error {
	if p.device != p.host {
		return nil
	}
	chosen, err := backend.OpenFor(p.flags.device, backend.Work{Entries: entries}, basalt.Threads(p.flags.threads))
	switch {
	case err != nil:
	case chosen.Name() == p.host.Name():
		closeDevice(chosen)
	default:
		p.device = chosen
	}
	return err
}

// moveToDevice gives up a matrix on the host, or nil, for the same on the device.
func moveToDevice[T basalt.Float](p *placement, a *basalt.CSR[T]) (*basalt.CSR[T], error) {
	if a == nil || p.device == p.host {
		return a, nil
	}
	defer a.Free()
	return a.To(p.device)
}

func (p *placement) close() {
	closeDevice(p.device)
	closeDevice(p.host)
}

// librariesHelp says where the vendors' libraries come from.
const librariesHelp = `MKL and OpenBLAS are found on the loader's path, or under $MKLROOT or $CONDA_PREFIX.
$BASALT_MKL and $BASALT_OPENBLAS name another file or folder, and $BASALT_CUDA_TOOLKIT
the folder of the CUDA libraries, or "none".`

// closeDevice is for when the results are on the host, and a failure can spoil nothing.
func closeDevice(d *basalt.Device) { _ = d.Close() }
