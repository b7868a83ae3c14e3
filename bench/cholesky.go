package main

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"time"

	"github.com/basalt-go/basalt/bench/internal/native"
	"github.com/basalt-go/basalt/factor"
)

// mostFill bounds the entries that Basalt stores, zeros included, over those that CHOLMOD needs.
const mostFill = 1.2

func choleskyBenchmarks(data string) []benchmark {
	const work = "ordering, analysis and sparse Cholesky in float64"
	return []benchmark{
		{"cpu/sparse-cholesky/poisson3d:40", work, "CHOLMOD", 1, "poisson3d:40", func(t *trial) figures { return choleskyAgainstCHOLMOD(t, true) }},
		{"cpu/sparse-cholesky/poisson2d:500", work, "CHOLMOD", 0, "poisson2d:500", func(t *trial) figures { return choleskyAgainstCHOLMOD(t, false) }},
		{"cpu/sparse-cholesky/bcsstk18", work, "CHOLMOD", 0, filepath.Join(data, "matrices", "bcsstk18.mtx.gz"), func(t *trial) figures { return choleskyAgainstCHOLMOD(t, false) }},
	}
}

func choleskyAgainstCHOLMOD(t *trial, boundsFill bool) figures {
	d, m := t.device("cpu"), t.matrix()
	t.Setting["OpenBLAS"] = must(native.OpenOpenBLAS(t.prefix, t.threads)).Version()
	peer := must(native.NewCHOLMOD(t.prefix, t.threads, aligned(m.start), aligned(m.column), aligned(m.values)))
	t.atEnd(peer.Close)
	t.Setting["CHOLMOD"] = peer.Version()

	a, s := t.csr(d), newSystem(t, d)
	var ours *factor.Sparse[float64]
	t.atEnd(func() { ours.Free() })
	f := t.race(func(calls int) (total time.Duration) {
		for range calls {
			ours.Free()
			ours = nil
			runtime.GC()
			start := time.Now()
			ours = must(factor.NewSparseCholesky(context.Background(), a, nil))
			total += time.Since(start)
		}
		return total
	}, func(calls int) time.Duration { return must(peer.Factor(calls)) }, outlastSpinning)

	peerX := make([]float64, m.rows)
	check(ours.Apply(s.x, s.b))
	check(peer.Solve(peerX, s.rhs))
	check(checkResidual("Basalt", m, must(s.x.ToSlice()), s.rhs))
	check(checkResidual("the peer", m, peerX, s.rhs))
	fill := float64(ours.NNZ()) / float64(peer.Entries())
	f.Note = fmt.Sprintf("%d / %d entries, %.2f× the fill", ours.NNZ(), peer.Entries(), fill)
	if boundsFill && fill > mostFill {
		check(fmt.Errorf("%s, over the limit of %g", f.Note, mostFill))
	}
	return f
}
