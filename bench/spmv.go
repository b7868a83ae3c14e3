package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"time"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/bench/internal/native"
	"github.com/basalt-go/basalt/bench/internal/python"
	"github.com/basalt-go/basalt/bench/internal/report"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/matio"
)

const spmvWork = "y = A·x in float64"

func spmvBenchmarks(data string) []benchmark {
	cpu := func(spec string, target float64) benchmark {
		return benchmark{"cpu/spmv/" + spec, spmvWork, "MKL", target, spec, spmvAgainstMKL}
	}
	gpu := func(spec string, target float64) benchmark {
		return benchmark{"gpu/spmv/" + spec, spmvWork, "cuSPARSE", target, spec, spmvAgainstCuSPARSE}
	}
	return append([]benchmark{
		gpu("poisson3d:256", 1.5), gpu("diffusion3d:256", 1.2), gpu("mesh:4000000", 1), gpu("powerlaw:4000000", 1),
		cpu("poisson3d:128", 1.5), cpu("diffusion3d:128", 1.2), cpu("mesh:2000000", 1), cpu("powerlaw:2000000", 1),
	}, spmvOnFiles(filepath.Join(data, "matrices"))...)
}

// spmvOnFiles has a benchmark for each real matrix in folder, and one for their mean.
func spmvOnFiles(folder string) (table []benchmark) {
	const group = "cpu/spmv/files/"
	paths, _ := filepath.Glob(filepath.Join(folder, "*.mtx.gz"))
	for _, path := range paths {
		if !isComplex(path) {
			name := group + strings.TrimSuffix(filepath.Base(path), ".mtx.gz")
			table = append(table, benchmark{name, spmvWork, "MKL", 0, path, spmvAgainstMKL})
		}
	}
	files := len(table)
	return append(table, benchmark{group + "mean", "geometric mean over the files", "MKL", 1, "", func(t *trial) figures {
		if files == 0 {
			check(fault.New(basalt.ErrUnavailable, "no matrices in %s; name the shared data folder with -data", folder))
		}
		return geometricMean(t.Results, group, files)
	}})
}

// isComplex leaves a file that it cannot read for its benchmark to report.
func isComplex(path string) bool {
	r, err := matio.Open(path, nil)
	if err != nil {
		return false
	}
	defer func() { _ = r.Close() }()
	return r.Header().Complex
}

// geometricMean summarizes the results whose names start with group. It needs all of them.
func geometricMean(results []result, group string, members int) figures {
	var ours, peers float64
	count := 0
	for _, r := range results {
		if strings.HasPrefix(r.Name, group) && r.Status == report.Measured {
			ours, peers, count = ours+math.Log(r.Basalt), peers+math.Log(r.Peer), count+1
		}
	}
	if count != members {
		check(fault.New(basalt.ErrUnavailable, "only %d of the %d benchmarks in %s were measured", count, members, group))
	}
	n := float64(count)
	return figures{math.Exp(ours / n), math.Exp(peers / n), inSeconds, fmt.Sprintf("geometric mean of %d", count)}
}

func spmvAgainstMKL(t *trial) figures {
	d, mkl := t.device("cpu"), must(native.OpenMKL(t.prefix))
	t.Setting["MKL"] = mkl.Version()
	m := t.matrix()
	x, y := aligned(randomValues(m.cols, 1)), aligned(make([]float64, m.rows))
	start, column, values := aligned(m.start), aligned(m.column), aligned(m.values)
	on := func(threads int) side {
		a := must(mkl.NewSparse(threads, m.rows, m.cols, start, column, values))
		t.atEnd(a.Close)
		return func(calls int) time.Duration { return must(a.MatVec(calls, y, x)) }
	}
	// MKL shares out even the smallest product, which one thread does sooner.
	peer, variant := on(t.threads), ""
	if alone := on(1); t.isFaster(alone, peer) {
		peer, variant = alone, "; MKL on 1 thread"
	}
	copy(y, filled(m.rows, math.NaN()))

	f, ours := raceProducts(t, d, x, peer, outlastSpinning)
	checkProducts(m, x, ours, y)
	f.Note += variant
	return f
}

func spmvAgainstCuSPARSE(t *trial) figures {
	const clocksUp = 20 * time.Millisecond
	d, worker := t.device("cuda"), t.worker("gpu_peer", 0)
	x := randomValues(t.matrix().cols, 1)
	peer := t.remote(worker, "spmv", python.Args{"matrix": t.matrixFiles(), "x": t.input(x)})

	f, ours := raceProducts(t, d, x, peer.run, clocksUp)
	y, facts := peer.finish()
	checkProducts(t.matrix(), x, ours, y)
	f.Note += "; " + facts.Variant
	return f
}

// raceProducts returns the times and Basalt's product. The rate counts the bytes
// of plain compressed rows, x and y, whatever either side really moves.
func raceProducts(t *trial, d *basalt.Device, xs []float64, peer side, warmUp time.Duration) (figures, []float64) {
	m := t.matrix()
	a, x, y := t.csr(d), t.vector(d, xs), t.vector(d, filled(m.rows, math.NaN()))
	check(a.Prepare())
	f := t.race(repeat(d, func() error { return a.Apply(y, x) }), peer, warmUp)
	return f.withRate(csrBytes(m.rows, a.NNZ())+8*(m.rows+m.cols), "GB/s"), must(y.ToSlice())
}

func checkProducts(m *matrix, x, ours, peers []float64) {
	_, slack := m.times(x)
	check(agree(ours, peers, func(i int) float64 { return slack[i] }))
}
