package conform_test

import (
	"errors"
	"flag"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/backend/cuda"
	"github.com/basalt-go/basalt/internal/conform"
	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/cpu/kernel"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fake"
	"github.com/basalt-go/basalt/internal/ops"
)

// raceCases are those that share work between goroutines or manage lifetimes.
var raceCases = regexp.MustCompile(`^(solve/|refusal/|repeat/(sums|gmres)|sparse/(stencil|power-law)|memory/between|.*/concurrent/)`)

// portableRaceCases are fewer, because the detector slows kernels in Go greatly.
var portableRaceCases = regexp.MustCompile(`^(solve/cg/concurrent|repeat/sums|sparse/power-law)/`)

// everything says that every back end runs all cases. Otherwise, to keep go test short, only a
// GPU runs the large ones, and of the others only cpu with its best instruction set runs float32.
var everything = os.Getenv("BASALT_REQUIRE_ALL") == "1"

var (
	shards = flag.Int("shards", 1, "deal the cases out to this many processes")
	shard  = flag.Int("shard", 0, "which of those this is, from 0")
)

// The cases that are left out of a run which is not of everything.
var (
	leaveNone       = regexp.MustCompile(`^$`)
	leaveLarge      = regexp.MustCompile(`/large/`)
	leaveLargeOrF32 = regexp.MustCompile(`/large/|/float32$`)
)

// runSuite runs the cases with $BASALT_CASES in their name. It leaves out the
// large ones under -short, and under the race detector all but underRace too.
func runSuite(t *testing.T, left, underRace *regexp.Regexp, open func() (*basalt.Device, error)) {
	seen := 0
	filter := func(name string) bool {
		if seen++; seen%*shards != *shard || raceDetector && !underRace.MatchString(name) {
			return false
		}
		if (testing.Short() || raceDetector) && leaveLarge.MatchString(name) {
			return false
		}
		if only := os.Getenv("BASALT_CASES"); only != "" {
			return strings.Contains(name, only)
		}
		return everything || !left.MatchString(name)
	}
	counts := map[conform.Status]int{}
	err := conform.Run(open, filter, func(o conform.Outcome) {
		counts[o.Status]++
		if o.Status == conform.Failed {
			t.Errorf("%s: %v", o.Name, o.Err)
		} else if testing.Verbose() {
			t.Logf("%s: %s in %.2f s", o.Name, o.Status, o.Elapsed.Seconds())
		}
	})
	if err != nil || counts[conform.Passed] == 0 {
		t.Errorf("error: %v; passed: %d", err, counts[conform.Passed])
	}
	t.Log(counts)
}

func opener(backend func() driver.Computer) func() (*basalt.Device, error) {
	return func() (*basalt.Device, error) { return (*basalt.Device)(driver.NewDevice(backend())), nil }
}

func TestCPU(t *testing.T) {
	lacking := []string{"avx2", "avx512"}
	for _, isa := range kernel.Available() {
		lacking = slices.DeleteFunc(lacking, func(name string) bool { return name == isa.Name })
		underRace := raceCases
		if isa.Name == "generic" {
			underRace = portableRaceCases
		}
		left := leaveLargeOrF32
		if isa.Name == kernel.Best().Name {
			left = leaveLarge
		}
		t.Run(isa.Name, func(t *testing.T) {
			runSuite(t, left, underRace, opener(func() driver.Computer { return cpu.New(isa, 2) }))
		})
	}
	t.Logf("not in this processor or build: %v", lacking)
}

func TestCUDA(t *testing.T) {
	open := func() (*basalt.Device, error) { return cuda.Open(0) }
	gpu, err := open()
	if errors.Is(err, basalt.ErrUnavailable) && os.Getenv("BASALT_REQUIRE_GPU") != "1" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Log(gpu)
	defer ops.CUDA.DropThresholds("cuSOLVER")() // BASALT_CUDA_TOOLKIT=none tests the way through the host
	runSuite(t, leaveNone, raceCases, open)
	if err := gpu.Close(); err != nil {
		t.Error(err)
	}
}

func TestFake(t *testing.T) {
	runSuite(t, leaveLargeOrF32, raceCases, opener(func() driver.Computer { return fake.New(1 << 30) }))
}
