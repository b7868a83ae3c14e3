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
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

func multigridBenchmarks() []benchmark {
	solves := func(spec string) benchmark {
		return benchmark{"cpu/amg/" + spec, "to 1e-8, set-up included", "PETSc's best", 1.5, spec, multigridAgainstPETSc}
	}
	update := func(name, work string, spread float64) benchmark {
		return benchmark{"cpu/amg/update/" + name, work, "a new set-up", 3, "diffusion3d:100", func(t *trial) figures { return updateAgainstSetUp(t, spread) }}
	}
	gpu := func(spec string, target float64) benchmark {
		return benchmark{"gpu/amg/" + spec, "CG with AMG to 1e-8, iterations only", "CG with Jacobi", target, spec, multigridAgainstJacobi}
	}
	return []benchmark{
		gpu("poisson3d:64", 0), gpu("poisson3d:128", 0), gpu("poisson3d:256", 4),
		solves("poisson3d:100"), solves("diffusion3d:100"),
		update("slight", "Update, each coefficient changed by up to 10%", 0.1),
		update("large", "Update, each coefficient changed by up to 40%", 0.4),
		{"cpu/amg/growth", "iterations of CG with AMG on poisson3d:160", "1.5 times those on poisson3d:32", 1, "", multigridGrowth},
	}
}

// solveUnaided is what a user who chooses nothing runs.
func (s *system) solveUnaided(a *basalt.CSR[float64]) error {
	if err := s.x.Fill(0); err != nil {
		return err
	}
	result, err := solve.Auto(context.Background(), s.x, a, s.b, &solve.Options[float64]{RelTol: cgTolerance})
	s.iterations = result.Iterations
	return err
}

// multigridAgainstPETSc gives Basalt a new matrix for every solve, so that it always pays for its tuned layout.
func multigridAgainstPETSc(t *trial) figures {
	d, worker := t.device("cpu"), t.worker("petsc_peer", t.threads)
	s := newSystem(t, d)
	peer := t.remote(worker, "fastest", python.Args{"matrix": t.matrixFiles(), "b": t.input(s.rhs), "tolerance": cgTolerance})
	f := t.race(func(calls int) (total time.Duration) {
		for range calls {
			a := must(basalt.NewCSR(d, t.matrix().coo))
			runtime.GC()
			total += repeat(d, func() error { return s.solveUnaided(a) })(1)
			a.Free()
		}
		return total
	}, peer.run, 0)
	peerX, facts := peer.finish()
	check(checkResidual("Basalt", t.matrix(), must(s.x.ToSlice()), s.rhs))
	check(checkResidual("the peer", t.matrix(), peerX, s.rhs))
	f.Note = fmt.Sprintf("%d / %d iterations; %s", s.iterations, facts.Iterations, facts.Variant)
	return f
}

// varied returns a matrix of diffusion with each link's coefficient changed at random, by up to spread.
func (m *matrix) varied(spread float64) *matrix {
	v := &matrix{rows: m.rows, cols: m.cols, start: m.start, column: m.column, values: slices.Clone(m.values)}
	for i := range m.rows {
		var diagonal *float64
		var added float64
		for k := m.start[i]; k < m.start[i+1]; k++ {
			if j := int(m.column[k]); j == i {
				diagonal = &v.values[k]
			} else {
				change := spread * math.Sin(float64(i*j%1000003)) * m.values[k]
				v.values[k], added = v.values[k]+change, added+change
			}
		}
		*diagonal -= added
	}
	return v
}

// updateAgainstSetUp goes back and forth between two matrices, and then solves with the second.
func updateAgainstSetUp(t *trial, spread float64) figures {
	d, changed := t.device("cpu"), t.matrix().varied(spread)
	first, second := t.csr(d), must(basalt.CSROf(d, changed.rows, changed.cols, changed.start, changed.column, changed.values))
	t.atEnd(second.Free)
	m, next, after := must(precond.AMG(context.Background(), first, nil)), second, first
	t.atEnd(m.Free)
	f := t.race(repeat(d, func() error {
		next, after = after, next
		return m.Update(context.Background(), after)
	}), repeat(d, func() error {
		fresh, err := precond.AMG(context.Background(), second, nil)
		fresh.Free()
		return err
	}), 0)

	rhs, _ := changed.times(filled(changed.cols, 1))
	s := &system{rhs: rhs, x: t.vector(d, rhs), b: t.vector(d, rhs)}
	rebuilt := must(precond.AMG(context.Background(), second, nil))
	t.atEnd(rebuilt.Free)
	check(s.solve(second, rebuilt))
	fresh := s.iterations
	check(m.Update(context.Background(), second))
	check(s.solve(second, m))
	check(checkResidual("Basalt", changed, must(s.x.ToSlice()), rhs))
	f.Note = fmt.Sprintf("then %d / %d iterations", s.iterations, fresh)
	return f
}

// multigridGrowth notes the time and the memory for each entry of the matrix.
func multigridGrowth(t *trial) figures {
	d, f := t.device("cpu"), figures{Unit: asCount}
	for _, side := range []int{32, 64, 100, 160} {
		t.spec = fmt.Sprintf("poisson3d:%d", side)
		s, a := newSystem(t, d), t.csr(d)
		before, start := liveHeap(), time.Now()
		m := must(precond.AMG(context.Background(), a, nil))
		check(s.solve(a, m))
		took, entries := time.Since(start), float64(a.NNZ())
		f.Note += fmt.Sprintf("%d³: %d, %.0f ns and %.0f B an entry; ", side, s.iterations, float64(took)/entries, float64(liveHeap()-before)/entries)
		m.Free()
		check(checkResidual("Basalt", t.matrix(), must(s.x.ToSlice()), s.rhs))
		if f.Basalt = float64(s.iterations); f.Peer == 0 {
			f.Peer = 1.5 * f.Basalt
		}
	}
	f.Note = f.Note[:len(f.Note)-2]
	return f
}

// multigridAgainstJacobi notes the totals too. Their set-up is timed once the kernels have been loaded.
func multigridAgainstJacobi(t *trial) figures {
	d := t.device("cuda")
	a, ours, peers := t.csr(d), newSystem(t, d), newSystem(t, d)
	warm := must(basalt.NewCSR(d, load("poisson3d:16")))
	must(precond.AMG(context.Background(), warm, nil)).Free()
	must(precond.Jacobi(warm)).Free()
	warm.Free()

	var m *precond.Multigrid[float64]
	var jacobi *precond.Diagonal[float64]
	setUp := repeat(d, func() (err error) { m, err = precond.AMG(context.Background(), a, nil); return err })(1).Seconds()
	peerSetUp := repeat(d, func() (err error) { jacobi, err = precond.Jacobi(a); return err })(1).Seconds()
	t.atEnd(m.Free)
	t.atEnd(jacobi.Free)
	f := t.race(repeat(d, func() error { return ours.solve(a, m) }), repeat(d, func() error { return peers.solve(a, jacobi) }), 0)
	check(checkResidual("AMG", t.matrix(), must(ours.x.ToSlice()), ours.rhs))
	check(checkResidual("Jacobi", t.matrix(), must(peers.x.ToSlice()), peers.rhs))
	f.Note = fmt.Sprintf("%d / %d iterations; with set-up %.3g / %.3g s", ours.iterations, peers.iterations, setUp+f.Basalt, peerSetUp+f.Peer)
	return f
}
