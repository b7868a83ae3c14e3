package conform_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/conform"
)

var (
	capList  = flag.String("caps", "", "MiB of room, such as 100,200, for every workload under each kind of cap")
	capSpec  = flag.String("matrix", "", "the gallery matrix for -caps, in place of each workload's own")
	capChild = flag.String("capped", "", "internal: the kind of cap, its MiB and the matrix of this process")
)

// A capped process either dies by itself or, where nothing enforces the cap, looks at its peak.
// The cap on resident memory stands in for a control group, which needs privileges.
func runCapped(t *testing.T, w conform.Workload) {
	var kind, spec string
	var room int
	must(fmt.Sscan(*capChild, &kind, &room, &spec))
	room <<= 20
	limit := func(resource, bytes int) {
		must(0, syscall.Setrlimit(resource, &syscall.Rlimit{Cur: uint64(bytes), Max: uint64(bytes)}))
	}
	const rlimitRSS = 5
	peak := statusBytes("VmRSS") + room
	switch kind {
	case "virtual":
		limit(syscall.RLIMIT_AS, statusBytes("VmSize")+room+128<<20)
		peak = 1 << 40
	case "resident":
		limit(rlimitRSS, peak)
	default:
		basalt.SetHostMemoryLimit(int64(room))
		peak += room + 64<<20 // it bounds objects, and not the freed pages between them
	}
	d := openNamed(t, "cpu")
	_, err := once(d, w, spec)
	if err != nil && !errors.Is(err, basalt.ErrOutOfMemory) {
		t.Error(err)
	}
	if reached := statusBytes("VmHWM"); reached > peak {
		t.Errorf("%d MiB were resident, past the cap of %d", reached>>20, peak>>20)
	}
	fmt.Printf("outcome: %v\n", err)
	// Address space does not come back, and the C library's threads may have taken the last of it.
	if _, err := once(d, w, smallMatrix); err != nil && (kind != "virtual" || !errors.Is(err, basalt.ErrOutOfMemory)) {
		t.Errorf("afterwards: %v", err)
	}
}

func TestLoadHostCaps(t *testing.T) {
	if *capChild != "" {
		eachWorkload(t, nil, runCapped)
		return
	}
	if brief() || !everything {
		t.Skip("it belongs to a run of everything, and not a brief one")
	}
	turn := 0
	eachWorkload(t, nil, func(t *testing.T, w conform.Workload) {
		kinds, caps := []string{"virtual", "resident", "limit"}, strings.Split(*capList, ",")
		if turn++; *capList == "" {
			kinds, caps = kinds[turn%3:][:1], []string{"130"}
		}
		spec := w.Large
		if *capSpec != "" {
			spec = *capSpec
		}
		for _, kind := range kinds {
			for _, mebibytes := range caps {
				child := exec.CommandContext(t.Context(), os.Args[0], "-test.run", "^TestLoadHostCaps$/^"+regexp.QuoteMeta(w.Name)+"$",
					"-capped", kind+" "+mebibytes+" "+spec)
				output, err := child.CombinedOutput()
				outcome := regexp.MustCompile(`outcome: (.*)`).FindSubmatch(output)
				if err != nil || outcome == nil {
					t.Errorf("%s cap of %s MiB: %v\n%.3000s", kind, mebibytes, err, output)
					continue
				}
				t.Logf("%s cap of %s MiB: %s", kind, mebibytes, outcome[1])
				if string(outcome[1]) == "<nil>" {
					break
				}
			}
		}
	})
}
