package main

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/bench/internal/python"
	"github.com/basalt-go/basalt/internal/chain"
	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/direct/frontal"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/incomplete"
	"github.com/basalt-go/basalt/internal/sparse"
	"github.com/basalt-go/basalt/precond"
)

func precondBenchmarks() []benchmark {
	ilu0 := func(spec string) benchmark {
		return benchmark{"gpu/sweeps/ilu0/" + spec, "an application of ILU(0)", "cuSPARSE", 1, spec, ilu0AgainstCuSPARSE}
	}
	return []benchmark{
		ilu0("poisson3d:100"), ilu0("mesh:200000"),
		{"gpu/sweeps/cholesky/poisson3d:24", "solves with complete factors", "cuSPARSE", 1, "poisson3d:24", completeAgainstCuSPARSE},
		{"cpu/ic0/poisson3d:100", "CG with IC(0) to 1e-8, set-up included", "PETSc", 1, "poisson3d:100", ic0AgainstPETSc},
	}
}

// ic0AgainstPETSc gives Basalt a new matrix for every solve, so that it always pays for its tuned layout.
func ic0AgainstPETSc(t *trial) figures {
	d, worker := t.device("cpu"), t.worker("icc_peer", t.threads)
	s := newSystem(t, d)
	var setUp time.Duration
	f := s.race(t, worker, func(calls int) (total time.Duration) {
		for range calls {
			a := must(basalt.NewCSR(d, t.matrix().coo))
			runtime.GC()
			start := time.Now()
			m := must(precond.IC0(a, nil))
			setUp = time.Since(start)
			check(s.solve(a, m))
			total += time.Since(start)
			m.Free()
			a.Free()
		}
		return total
	})
	f.Note += fmt.Sprintf("; IC0 takes %.0f ms", 1e3*setUp.Seconds())
	return f
}

func (m *matrix) onHost() sparse.CSR[float64] {
	return sparse.CSR[float64]{Rows: m.rows, Cols: m.cols, Start: m.start, Column: m.column, Values: m.values, Borrowed: true}
}

func ilu0AgainstCuSPARSE(t *trial) figures {
	d, a := t.device("cuda"), t.matrix().onHost()
	m := must(precond.ILU0(t.csr(d), &precond.ILU0Options{Ordering: basalt.NaturalOrdering}))
	t.atEnd(m.Free)
	factors := must(incomplete.ILU0(sparse.Alone, must(incomplete.Arrange(sparse.Alone, a.Pattern(), nil, false)), a.Values))
	return raceSweeps(t, d, m.Apply, []chain.Link[float64]{{Matrix: factors, Part: driver.ForUnitLower}, {Matrix: factors, Part: driver.ForUpper}})
}

// completeAgainstCuSPARSE leaves out the permutations, on both sides.
func completeAgainstCuSPARSE(t *trial) figures {
	d, a, ctx := t.device("cuda"), t.matrix().onHost(), context.Background()
	h, done := cpu.Beside[float64]((*driver.Device)(d))
	defer done()
	analysis := must(frontal.AnalyzeSymmetric(ctx, h, a, driver.Cholesky, driver.DirectOptions{}))
	var links []chain.Link[float64]
	for _, step := range must(must(analysis.Factor(ctx, h, a)).Steps(h, a)) {
		if part, solves := map[driver.StepKind]driver.Use{driver.StepLower: driver.ForLower, driver.StepUpper: driver.ForUpper}[step.Kind]; solves {
			links = append(links, chain.Link[float64]{Matrix: step.Matrix, Solves: true, Part: part})
		}
	}
	m := driver.NewOwn[float64](must(chain.Join((*driver.Device)(d), h.Team, links, false)))
	t.atEnd(m.Free)
	return raceSweeps(t, d, func(dst, x *basalt.Vector[float64]) error {
		return m.Apply("sweeps", (*driver.Vector[float64])(dst), (*driver.Vector[float64])(x), false)
	}, links)
}

// raceSweeps times apply against the peer's solves with the same triangles.
func raceSweeps(t *trial, d *basalt.Device, apply func(dst, x *basalt.Vector[float64]) error, links []chain.Link[float64]) figures {
	const clocksUp = 20 * time.Millisecond
	var triangles []python.Args
	for _, link := range links {
		triangles = append(triangles, t.triangleFiles(link))
	}
	b := randomValues(t.matrix().rows, 1)
	peer := t.remote(t.worker("sweep_peer", 0), "sweeps", python.Args{"triangles": triangles, "x": t.input(b)})
	x, y := t.vector(d, b), t.vector(d, b)
	f := t.race(repeat(d, func() error { return apply(y, x) }), peer.run, clocksUp)
	theirs, _ := peer.finish()
	check(agree(must(y.ToSlice()), theirs, within(1e-10*math.Max(slices.Max(theirs), -slices.Min(theirs)))))
	return f
}

// triangleFiles returns the link's triangle alone, with its whole diagonal, as sweep_peer.py's Triangle.
func (t *trial) triangleFiles(link chain.Link[float64]) python.Args {
	a, unit := link.Matrix, true
	coo := basalt.NewCOO[float64](a.Rows, a.Cols)
	for i := range a.Rows {
		pivot := 1.0
		column, values := a.Row(i)
		for k, j := range column {
			if int(j) == i && !link.Part.Unit() {
				pivot = values[k]
			} else if int(j) != i && int(j) > i == link.Part.Upper() {
				check(coo.Add(i, int(j), values[k]))
			}
		}
		check(coo.Add(i, i, pivot))
		unit = unit && pivot == 1
	}
	m := compress(coo)
	return python.Args{"upper": link.Part.Upper(), "unit": unit, "matrix": python.Args{
		"rows": m.rows, "cols": m.cols, "start": t.save(elem.Bytes(m.start)), "column": t.save(elem.Bytes(m.column)), "values": t.input(m.values),
	}}
}
