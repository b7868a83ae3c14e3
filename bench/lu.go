package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/bench/internal/python"
	"github.com/basalt-go/basalt/factor"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/matio"
)

const (
	luWork  = "sparse LU and one solve, analysis included"
	luFiles = "cpu/splu/files/"
	// luRefused starts the note of a matrix that is left out of the mean.
	luRefused = "Basalt refuses it"
)

// luBenchmarks has a benchmark for each square real matrix in the data folder, and one for their mean.
func luBenchmarks(data string) (table []benchmark) {
	folder := filepath.Join(data, "matrices")
	paths, _ := filepath.Glob(filepath.Join(folder, "*.mtx.gz"))
	paths = slices.DeleteFunc(paths, func(path string) bool { return isComplex(path) || isOblong(path) })
	for _, path := range paths {
		table = append(table, benchmark{luFiles + strings.TrimSuffix(filepath.Base(path), ".mtx.gz"), luWork, "SciPy", 0, path, luAgainstSciPy})
	}
	mean := func(t *trial) figures {
		members := len(paths)
		for _, r := range t.Results {
			if strings.HasPrefix(r.Name, luFiles) && strings.HasPrefix(r.Note, luRefused) {
				members--
			}
		}
		if members == 0 {
			check(fault.New(basalt.ErrUnavailable, "no invertible matrices in %s; name the shared data folder with -data", folder))
		}
		return geometricMean(t.Results, luFiles, members)
	}
	const grid = "convection3d:24"
	return append(table,
		benchmark{luFiles + "mean", "geometric mean over the files", "SciPy", 1, "", mean},
		benchmark{"cpu/splu/" + grid, luWork, "SciPy", 0, grid, luAgainstSciPy})
}

// isOblong leaves a file that it cannot read for its benchmark to report.
func isOblong(path string) bool {
	r, err := matio.Open(path, nil)
	if err != nil {
		return false
	}
	defer func() { _ = r.Close() }()
	return r.Header().Rows != r.Header().Cols
}

// luAgainstSciPy leaves Basalt's iterative refinement on, though the peer has none.
func luAgainstSciPy(t *trial) figures {
	d := t.device("cpu")
	s, a, entries := newSystem(t, d), t.csr(d), 0
	solve := func() error {
		f, err := factor.NewSparseLU(context.Background(), a, nil)
		if err != nil {
			return err
		}
		defer f.Free()
		entries = f.NNZ()
		return f.Apply(s.x, s.b)
	}
	if p, ok := errors.AsType[*basalt.PivotError](solve()); ok {
		check(fault.New(basalt.ErrUnavailable, "%s: %v", luRefused, p))
	}
	peer := t.remote(t.worker("splu_peer", 0), "splu", python.Args{"matrix": t.matrixFiles(), "b": t.input(s.rhs)})
	f := t.race(repeat(d, solve), peer.run, 0)

	x, facts := peer.finish()
	ours, peers := backwardError(t.matrix(), must(s.x.ToSlice()), s.rhs), backwardError(t.matrix(), x, s.rhs)
	if f.Note = fmt.Sprintf("%d / %s entries, backward error %.0e / %.0e", entries, facts.Variant, ours, peers); !(max(ours, peers) < 1e-12) {
		check(errors.New(f.Note))
	}
	return f
}

// backwardError returns ‖b − A·x‖ / (‖A‖·‖1‖ + ‖b‖) in the maximum norm. It takes the norm of
// the true solution, so that a huge x cannot excuse its residual.
func backwardError(m *matrix, x, b []float64) float64 {
	ax, _ := m.times(x)
	var residual, size float64
	for i := range b {
		row := math.Abs(b[i])
		for _, v := range m.values[m.start[i]:m.start[i+1]] {
			row += math.Abs(v)
		}
		residual, size = max(residual, math.Abs(b[i]-ax[i])), max(size, row)
	}
	return residual / size
}
