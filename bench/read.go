package main

import (
	"os"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/bench/internal/python"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/matio"
)

func readBenchmarks() []benchmark {
	// Six million entries with all 17 digits make 200 MB.
	return []benchmark{{"cpu/read/mtx", "reading a 200 MB Matrix Market file", "scipy.io.mmread", 1, "diffusion3d:95", readAgainstSciPy}}
}

// readAgainstSciPy goes from a file in the page cache to triplets on both sides.
func readAgainstSciPy(t *trial) figures {
	d, worker := t.device("cpu"), t.worker("scipy_peer", 0)
	path := t.input(nil)
	check(matio.WriteFile(path, t.matrix().coo, nil))
	peer := t.remote(worker, "mmread", python.Args{"path": path, "threads": t.threads})

	var coo *basalt.COO[float64]
	f := t.race(repeat(d, func() (err error) {
		coo, err = matio.ReadFile[float64](path, &matio.ReadOptions{Threads: t.threads})
		return err
	}), peer.run, 0)

	ours := make([]float64, 0, 3*coo.Len())
	for e := range coo.All() {
		ours = append(ours, float64(e.Row), float64(e.Col), e.Value)
	}
	peers, _ := peer.finish()
	check(agree(ours, peers, within(0)))
	size := must(os.Stat(path)).Size()
	f = f.withRate(int(size), "GB/s")
	f.Note += " of " + hostmem.Size(float64(size))
	return f
}
