package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/gonumx"
)

// This file searches a grid of shapes for the call on which gonumx's BLAS does worst against gonum's.

// blasCall is one call, on any implementation.
type blasCall struct {
	name  string
	run   func(blas.Float64)
	ratio float64 // the best so far of gonum's time over Basalt's
}

// callGrid has operands that stay in range however often a call repeats.
type callGrid struct {
	a, b, c, tiny []float64
	calls         []blasCall
}

var (
	gridSizes  = []int{1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 256}
	transposes = []blas.Transpose{blas.NoTrans, blas.Trans}
)

func worstCallBenchmarks() (table []benchmark) {
	for i, fill := range []func(*callGrid){(*callGrid).level1, (*callGrid).level2, (*callGrid).level3} {
		table = append(table, benchmark{fmt.Sprint("cpu/gonum/worst/level", i+1), "the worst call of gonumx's BLAS", "gonum", 0, "",
			func(t *trial) figures { return worstCall(t, fill) }})
	}
	return table
}

func worstCall(t *trial, fill func(*callGrid)) figures {
	const n = 1 << 17
	g := callGrid{a: randomValues(n, 1), b: randomValues(n, 2), c: randomValues(n, 3), tiny: filled(n, 1e-12)}
	fill(&g)
	ours, peer := gonumx.NewFloat64(basalt.Threads(t.threads)), gonum.Implementation{}
	// Each round times the worst tenth of the one before, for longer.
	for calls, length := g.calls, 10*time.Microsecond; len(calls) > 1; calls, length = calls[:(len(calls)+9)/10], 10*length {
		for i, c := range calls {
			calls[i].ratio = quickest(c.on(peer), length) / quickest(c.on(ours), length)
		}
		slices.SortFunc(calls, func(a, b blasCall) int { return cmp.Compare(a.ratio, b.ratio) })
	}
	f := t.race(g.calls[0].on(ours), g.calls[0].on(peer), 0)
	f.Note = fmt.Sprintf("%s, of %d calls", g.calls[0].name, len(g.calls))
	return f
}

func (c blasCall) on(impl blas.Float64) side {
	return func(calls int) time.Duration {
		start := time.Now()
		for range calls {
			c.run(impl)
		}
		return time.Since(start)
	}
}

// quickest returns the least time for a call in a few samples of about the given length.
func quickest(s side, length time.Duration) float64 {
	least := float64(s(1) + 1)
	for range 5 {
		calls := 1 + int(float64(length)/least)
		least = min(least, float64(s(calls)+1)/float64(calls))
	}
	return least
}

func (g *callGrid) add(run func(blas.Float64), format string, args ...any) {
	g.calls = append(g.calls, blasCall{name: fmt.Sprintf(format, args...), run: run})
}

func (g *callGrid) level1() {
	x, y := g.a, g.b
	for _, n := range append([]int{4096, 4097, 40_000}, gridSizes...) {
		for _, inc := range []int{1, 3} {
			for name, run := range map[string]func(blas.Float64){
				"dot":   func(b blas.Float64) { b.Ddot(n, x, inc, y, inc) },
				"nrm2":  func(b blas.Float64) { b.Dnrm2(n, x, inc) },
				"asum":  func(b blas.Float64) { b.Dasum(n, x, inc) },
				"iamax": func(b blas.Float64) { b.Idamax(n, x, inc) },
				"axpy":  func(b blas.Float64) { b.Daxpy(n, 1e-9, x, inc, y, inc) },
				"scal":  func(b blas.Float64) { b.Dscal(n, -1, y, inc) },
				"swap":  func(b blas.Float64) { b.Dswap(n, x, inc, y, inc) },
				"rot":   func(b blas.Float64) { b.Drot(n, x, inc, y, inc, 0.6, 0.8) },
			} {
				g.add(run, "%s %d, increment %d", name, n, inc)
			}
		}
	}
}

func (g *callGrid) level2() {
	for _, m := range gridSizes {
		for _, inc := range []int{1, 3} {
			g.add(func(b blas.Float64) { b.Dsymv(blas.Upper, m, 1, g.a, m, g.b, inc, 0, g.c, inc) }, "symv %d, increment %d", m, inc)
			for _, t := range transposes {
				g.add(func(b blas.Float64) { b.Dtrsv(blas.Lower, t, blas.Unit, m, g.tiny, m, g.b, inc) }, "trsv %c %d, increment %d", t, m, inc)
			}
			for _, n := range gridSizes {
				g.add(func(b blas.Float64) { b.Dger(m, n, 1e-9, g.a, inc, g.b, inc, g.c, n) }, "ger %d×%d, increment %d", m, n, inc)
				for _, t := range transposes {
					g.add(func(b blas.Float64) { b.Dgemv(t, m, n, 1, g.a, n, g.b, inc, 0, g.c, inc) }, "gemv %c %d×%d, increment %d", t, m, n, inc)
				}
			}
		}
	}
}

func (g *callGrid) level3() {
	for _, m := range gridSizes {
		for _, n := range gridSizes {
			pitch := max(m, n)
			for _, s := range []blas.Side{blas.Left, blas.Right} {
				g.add(func(b blas.Float64) { b.Dsymm(s, blas.Upper, m, n, 1, g.a, pitch, g.b, n, 0, g.c, n) }, "symm %c %d×%d", s, m, n)
				for _, t := range transposes {
					g.add(func(b blas.Float64) { b.Dtrsm(s, blas.Lower, t, blas.Unit, m, n, 1, g.tiny, pitch, g.b, n) }, "trsm %c%c %d×%d", s, t, m, n)
					g.add(func(b blas.Float64) { b.Dtrmm(s, blas.Upper, t, blas.Unit, m, n, 1, g.tiny, pitch, g.b, n) }, "trmm %c%c %d×%d", s, t, m, n)
				}
			}
			for _, t := range transposes {
				g.add(func(b blas.Float64) { b.Dsyrk(blas.Upper, t, m, n, 1e-9, g.a, pitch, 1, g.c, m) }, "syrk %c %d×%d", t, m, n)
				g.add(func(b blas.Float64) { b.Dsyr2k(blas.Upper, t, m, n, 1e-9, g.a, pitch, g.b, pitch, 1, g.c, m) }, "syr2k %c %d×%d", t, m, n)
				for _, u := range transposes {
					for _, k := range []int{1, 2, 4, 8, 16, 64} {
						g.add(func(b blas.Float64) { b.Dgemm(t, u, m, n, k, 1e-9, g.a, max(m, k), g.b, max(n, k), 1, g.c, n) }, "gemm %c%c %d×%d×%d", t, u, m, n, k)
					}
				}
			}
		}
	}
}
