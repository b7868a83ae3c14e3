// Package mpitest starts a test binary again, as the ranks of an MPI job on this machine.
package mpitest

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/basalt-go/basalt/internal/mpi"
	"github.com/basalt-go/basalt/internal/testenv"
)

const (
	// launchersVariable lists, as PATH does, the launchers to test. "mpiexec=library" overrides
	// one's library. The default is mpiexec on PATH, and in a full run Debian's two as well.
	// "none" hides them all, as from a binary of another architecture than their libraries.
	launchersVariable = "BASALT_TEST_MPIEXEC"
	// Deadline ends a job.
	Deadline = 2 * time.Minute
)

// Launcher is an mpiexec.
type Launcher struct {
	Path    string
	Library string // "" leaves the choice to Basalt
	OpenMPI bool
}

func (l Launcher) String() string { return strings.TrimSuffix(l.Path+"="+l.Library, "=") }

// fullRun reports whether to spend seconds on every launcher and number of ranks, as CI does.
func fullRun() bool { return os.Getenv("BASALT_REQUIRE_ALL") == "1" }

var launchers = sync.OnceValue(func() (found []Launcher) {
	names := filepath.SplitList(os.Getenv(launchersVariable))
	if slices.Equal(names, []string{"none"}) {
		return nil
	}
	given := len(names) > 0
	if !given {
		if names = []string{"mpiexec"}; fullRun() {
			names = append(names, "mpiexec.openmpi", "mpiexec.mpich")
		}
	}
	seen := map[string]bool{}
	for _, name := range names {
		name, library, _ := strings.Cut(name, "=")
		path, err := exec.LookPath(name)
		if err != nil {
			if given {
				found = append(found, Launcher{Path: name}) // which fails, and says why
			}
			continue
		}
		if file, _ := filepath.EvalSymlinks(path); !seen[file+library] {
			seen[file+library] = true
			version, _ := exec.Command(path, "--version").CombinedOutput()
			found = append(found, Launcher{path, library, bytes.Contains(version, []byte("open-mpi.org")) || bytes.Contains(version, []byte("Open MPI"))})
		}
	}
	return found
})

// Launchers returns the installed launchers, or calls testenv.Missing.
func Launchers(tb testing.TB) []Launcher {
	tb.Helper()
	if len(launchers()) == 0 {
		testenv.Missing(tb, "mpiexec (put it on PATH, or set %s)", launchersVariable)
	}
	return launchers()
}

// Command returns a job that stays on this machine's loopback and shared memory, and whose
// ranks sleep when idle. It is ended after Deadline, or with ctx.
func (l Launcher) Command(ctx context.Context, ranks int, program ...string) *exec.Cmd {
	flags := []string{"-launcher", "fork", "-hosts", "127.0.0.1", "-iface", "lo"}
	if l.OpenMPI {
		flags = []string{"--allow-run-as-root", "--oversubscribe", "--bind-to", "none"}
	}
	ctx, cancel := context.WithCancel(ctx)
	time.AfterFunc(Deadline, cancel)
	cmd := exec.CommandContext(ctx, l.Path, append(append(flags, "-n", strconv.Itoa(ranks)), program...)...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // so that it ends its ranks
	cmd.WaitDelay = 5 * time.Second
	cmd.Env = append(os.Environ(), mpi.Variable+"="+l.Library, mpi.SpinVariable+"=10us",
		"OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader", "OMPI_MCA_osc=^ucx", "OMPI_MCA_coll=^hcoll,ucc", "OMPI_MCA_mpi_yield_when_idle=1",
		"OMPI_MCA_oob_tcp_if_include=lo", "OMPI_MCA_orte_execute_quiet=1",
		"OMPI_MCA_odls_base_sigkill_timeout=0", "PRTE_MCA_odls_base_sigkill_timeout=0",
		"UCX_TLS=self,sm", "FI_PROVIDER=tcp,sockets", "FI_TCP_IFACE=lo", "FI_SOCKETS_IFACE=lo", "HWLOC_COMPONENTS=-gl,-opencl,-pci")
	return cmd
}

// Job describes a launch in a message.
func (l Launcher) Job(ranks int) string { return fmt.Sprintf("%s -n %d", l, ranks) }
