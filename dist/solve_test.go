package dist_test

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/dist"
	"github.com/basalt-go/basalt/gallery"
	"github.com/basalt-go/basalt/internal/testenv/devices"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

var methods = []struct {
	name       string
	spread     dist.Solver[float64]
	alone      solve.Solver[float64]
	spec       string
	reductions int64 // in an iteration with a preconditioner
}{
	{"CG", dist.CG[float64], solve.CG[float64], "diffusion3d:5", 2},
	{"MINRES", dist.MINRES[float64], solve.MINRES[float64], "diffusion3d:5", 3},
	{"BiCGSTAB", dist.BiCGSTAB[float64], solve.BiCGSTAB[float64], "convection3d:5", 3},
	{"GMRES", dist.GMRES[float64], solve.GMRES[float64], "convection3d:5", 3},
}

// matchOneProcess compares a solve with that of one process, from the first iterations on.
func (s *system) matchOneProcess(what string, got solve.Result, alone solve.Solver[float64], whole *basalt.CSR[float64], m localOperator) {
	s.Helper()
	x, b := value(basalt.NewVector[float64](whole.Device(), len(s.rhs))), value(basalt.VectorOf(whole.Device(), s.rhs))
	want := value(alone(s.Context(), x, whole, b, &options{Precond: m, History: true}))
	if gap := distance(s.everywhere(s.x), value(x.ToSlice())); !(gap < 1e-6) || max(got.Iterations-want.Iterations, want.Iterations-got.Iterations) > 2 ||
		len(got.History) != got.Iterations+1 || !(distance(got.History[:5], want.History[:5]) < 1e-9) {
		s.Errorf("%s: x is off by %g; got %+v, want %+v", what, gap, got, want)
	}
}

func TestMethodsMatchOneProcess(t *testing.T) {
	eachSite(t, func(s site) {
		for _, method := range methods {
			sys := s.gallery(method.spec)
			whole := sys.whole()
			sys.matchOneProcess(method.name, sys.solve(method.spread, sys.a, &options{History: true}), method.alone, whole, nil)

			var met []int64
			got := sys.solve(method.spread, sys.a, &options{Precond: value(dist.Jacobi(sys.a)), History: true, Callback: func(solve.Progress) error {
				met = append(met, s.comm.Traffic().Collectives)
				return nil
			}})
			sys.matchOneProcess(method.name+" with Jacobi", got, method.alone, whole, value(precond.Jacobi(whole)))
			if met[2]-met[1] != method.reductions {
				s.Errorf("%s takes %d reductions", method.name, met[2]-met[1])
			}
		}
	})
}

// matrixFree returns the system's operator, with a ghost for each entry, and a diagonal.
func (s *system) matrixFree(fail func() error) *dist.FuncOperator[float64] {
	first, end := s.p.Range()
	own := slices.DeleteFunc(slices.Clone(s.entries), func(e entry) bool { return e.Row < first || e.Row >= end || e.Row == e.Col })
	var ghostRows []int
	for _, e := range own {
		ghostRows = append(ghostRows, e.Col)
	}
	diagonal := make([]float64, end-first)
	for _, e := range s.entries {
		if e.Row == e.Col && e.Row >= first && e.Row < end {
			diagonal[e.Row-first] = e.Value
		}
	}
	update := func(dst, src *local, change func(y, x []float64)) error {
		y, x := value(dst.ToSlice()), value(src.ToSlice())
		change(y, x)
		return dst.CopyFrom(y)
	}
	return value(dist.NewOperator(s.device, s.p, ghostRows, func(dst, _, ghosts *local) error {
		if err := fail(); err != nil {
			return err
		}
		return update(dst, ghosts, func(y, x []float64) {
			for k, e := range own {
				y[e.Row-first] += e.Value * x[k]
			}
		})
	}, &dist.OperatorOptions[float64]{
		Interior: func(dst, x *local) error {
			return update(dst, x, func(y, x []float64) {
				for i := range y {
					y[i] = diagonal[i] * x[i]
				}
			})
		},
		Diagonal: func(dst *local) error { return dst.CopyFrom(diagonal) },
	}))
}

func TestChebyshevAndMatrixFree(t *testing.T) {
	eachSite(t, func(s site) {
		sys := s.gallery("diffusion3d:5")
		whole, interval := sys.whole(), &precond.ChebyshevOptions{Degree: 3, Smallest: 0.1, Largest: 2}
		for _, a := range []dist.Operator[float64]{sys.a, sys.matrixFree(func() error { return nil })} {
			what := fmt.Sprintf("%T", a)
			jacobi := sys.solve(dist.CG, a, &options{Precond: value(dist.Jacobi(a)), History: true})
			sys.matchOneProcess(what, jacobi, solve.CG, whole, value(precond.Jacobi(whole)))
			got := sys.solve(dist.CG, a, &options{Precond: value(dist.Chebyshev(a, interval)), History: true})
			sys.matchOneProcess(what, got, solve.CG, whole, value(precond.Chebyshev(whole, interval)))
			if fitted := sys.solve(dist.CG, a, &options{Precond: value(dist.Chebyshev(a, nil))}); 3*fitted.Iterations > jacobi.Iterations {
				s.Errorf("%s: %d iterations, and %d with Jacobi", what, fitted.Iterations, jacobi.Iterations)
			}
		}
	})
}

// TestResidualAcrossRanks has a residual that rounding a rank's share of a row would lose.
func TestResidualAcrossRanks(t *testing.T) {
	eachSite(t, func(s site) {
		const n, big = 6, 1 << 60
		var entries []entry
		for i := range n {
			entries = append(entries, entry{Row: i, Col: i, Value: big}, entry{Row: i, Col: n - 1 - i, Value: -big})
		}
		sys := s.system(s.partition(n, 1), entries)
		succeed(sys.x.Local().Fill(1))
		result, err := dist.GMRES(s.Context(), sys.x, sys.a, sys.b, &options{RelTol: 2})
		if err != nil || !(math.Abs(result.Residual-1) < 1e-15) {
			s.Errorf("%+v, %v", result, err)
		}
	})
}

func TestScalesAndNothingToDo(t *testing.T) {
	eachSite(t, func(s site) {
		for _, scale := range [][2]float64{{1, 1e170}, {1, 1e-170}, {1e200, 1}, {1, 0}} {
			entries := []entry{{Row: 0, Col: 0, Value: 4}, {Row: 0, Col: 1, Value: 1}, {Row: 1, Col: 0, Value: 1}, {Row: 1, Col: 1, Value: 3}}
			for k := range entries {
				entries[k].Value *= scale[0]
			}
			sys, size := s.system(s.partition(2, 1), entries), scale[1]/scale[0]
			succeed(sys.b.Scatter([]float64{scale[1], 2 * scale[1]}, 0))
			for _, method := range methods {
				succeed(sys.x.Local().Fill(0))
				_, err := method.spread(s.Context(), sys.x, sys.a, sys.b, nil)
				if x := sys.everywhere(sys.x); err != nil || !(math.Hypot(x[0]-size/11, x[1]-7*size/11) <= 1e-7*size) {
					s.Errorf("%s at %g: %v, %v", method.name, scale, x, err)
				}
			}
		}
	})
}

func TestNullSpace(t *testing.T) {
	eachSite(t, func(s site) {
		const n = 400
		var entries []entry
		for i := range n {
			entries = append(entries, entry{Row: i, Col: i, Value: 2}, entry{Row: i, Col: (i + 1) % n, Value: -1}, entry{Row: (i + 1) % n, Col: i, Value: -1})
		}
		sys := s.system(s.partition(n, 1), entries)
		sys.rhs = sys.times(sys.rhs)
		succeed(sys.b.Scatter(sys.rhs, 0))
		ones := value(dist.NewVector[float64](s.device, sys.p))
		succeed(ones.Local().Fill(1))
		opts := &options{NullSpace: value(ones.Local().AsDense(ones.Local().Len(), 1)), Precond: value(dist.AMG(t.Context(), sys.a, nil))}
		if result, along := sys.solve(dist.CG, sys.a, opts), value(dist.Dot(sys.x, ones)); result.Iterations > 15 || !(math.Abs(along) < 1e-10) {
			s.Errorf("%d iterations, and x·1 is %g", result.Iterations, along)
		}
	})
}

func TestIterationsAllocateNothing(t *testing.T) {
	s := site{t, world(t), basalt.CPU(basalt.Threads(1)), false}
	sys := s.gallery("poisson2d:16")
	alone := value(dist.Block(t.Context(), sys.a, ic0, &dist.BlockOptions[float64]{NoCoarse: true}))
	for k, m := range []*preconditioner{value(dist.Jacobi(sys.a)), value(dist.Chebyshev(sys.a, nil)), alone, value(dist.Block(t.Context(), sys.a, ic0, nil))} {
		for _, method := range methods {
			// The runtime allocates now and then by itself, so one clean iteration counts.
			var stats runtime.MemStats
			least := uint64(math.MaxUint64)
			succeed(sys.x.Local().Fill(0))
			_, _ = method.spread(t.Context(), sys.x, sys.a, sys.b, &options{Precond: m, MaxIter: 4, RelTol: 1e-30, Callback: func(solve.Progress) error {
				before := stats.Mallocs
				runtime.ReadMemStats(&stats)
				least = min(least, stats.Mallocs-before)
				return nil
			}})
			if least > 0 {
				t.Errorf("an iteration of %s with preconditioner %d allocates %d times", method.name, k, least)
			}
		}
	}
}

func ic0(a *basalt.CSR[float64]) (localOperator, error)  { return precond.IC0(a, nil) }
func ilu0(a *basalt.CSR[float64]) (localOperator, error) { return precond.ILU0(a, nil) }
func amg(a *basalt.CSR[float64]) (localOperator, error) {
	return precond.AMG(context.Background(), a, nil)
}

// TestCoarseCorrection has limits that hold for any number of ranks, and that blocks alone pass.
func TestCoarseCorrection(t *testing.T) {
	eachSite(t, func(s site) {
		sys, few := s.gallery("poisson2d:48"), precond.AMGOptions[float64]{CoarsestRows: 20}
		alone := sys.solve(dist.CG, sys.a, &options{Precond: value(dist.Block(t.Context(), sys.a, ic0, &dist.BlockOptions[float64]{NoCoarse: true}))})
		for k, m := range []*preconditioner{
			value(dist.Block(t.Context(), sys.a, ic0, nil)), value(dist.Block(t.Context(), sys.a, amg, &dist.BlockOptions[float64]{Coarse: few})), value(dist.AMG(t.Context(), sys.a, &few)),
		} {
			if result := sys.solve(dist.CG, sys.a, &options{Precond: m}); result.Iterations > []int{8, 8, 11}[k] || alone.Iterations < 40 {
				s.Errorf("preconditioner %d takes %d iterations, and IC(0) alone %d", k, result.Iterations, alone.Iterations)
			}
			mx, mb := value(dist.NewVector[float64](s.device, sys.p)), value(dist.NewVector[float64](s.device, sys.p))
			succeed(m.Apply(mx.Local(), sys.x.Local()))
			succeed(m.Apply(mb.Local(), sys.b.Local()))
			// The local AMG works in float32.
			if left, right := value(dist.Dot(mx, sys.b)), value(dist.Dot(sys.x, mb)); !(math.Abs(left/right-1) < []float64{1e-12, 1e-6, 1e-12}[k]) {
				s.Errorf("preconditioner %d is not symmetric: %.17g and %.17g", k, left, right)
			}
			m.Free()
		}

		sys = s.gallery("convection3d:8")
		if result := sys.solve(dist.GMRES, sys.a, &options{Precond: value(dist.Block(t.Context(), sys.a, ilu0, nil))}); result.Iterations > 9 {
			s.Errorf("ILU(0) takes %d iterations", result.Iterations)
		}
		for k := range sys.entries {
			sys.entries[k].Value *= -1
		}
		sys = s.system(sys.p, sys.entries)
		if result := sys.solve(dist.BiCGSTAB, sys.a, &options{Precond: value(dist.AMG(t.Context(), sys.a, nil))}); result.Iterations > 9 {
			s.Errorf("a negative matrix takes %d iterations", result.Iterations)
		}
	})
}

// TestCoarseCorrectionInAnyNumbering has few couplings within a rank, so aggregates must span ranks.
func TestCoarseCorrectionInAnyNumbering(t *testing.T) {
	eachSite(t, func(s site) {
		entries, number := slices.Collect(value(gallery.Poisson2D[float64](32)).All()), rand.New(rand.NewPCG(1, 2)).Perm(32*32)
		for k, e := range entries {
			entries[k].Row, entries[k].Col = number[e.Row], number[e.Col]
		}
		sys := s.system(s.partition(len(number), 1), entries)
		if result := sys.solve(dist.CG, sys.a, &options{Precond: value(dist.AMG(t.Context(), sys.a, nil))}); result.Iterations > 14 {
			s.Errorf("%d iterations", result.Iterations)
		}
	})
}

func TestCoarseCorrectionWithRigidModes(t *testing.T) {
	eachSite(t, func(s site) {
		modes := value(gallery.RigidBodyModes[float64](s.device, 6))
		sys := s.system(s.partition(3*6*6*6, 3), slices.Collect(value(gallery.Elasticity3D[float64](6)).All()))
		first, end := sys.p.Range()
		modes = modes.Slice(first, end, 0, 6)
		with := sys.solve(dist.CG, sys.a, &options{Precond: value(dist.AMG(t.Context(), sys.a, &precond.AMGOptions[float64]{BlockSize: 3, NearNull: modes}))})
		if without := sys.solve(dist.CG, sys.a, &options{Precond: value(dist.AMG(t.Context(), sys.a, nil))}); with.Iterations > 17 || without.Iterations < 25 {
			s.Errorf("%d iterations with the modes, and %d without", with.Iterations, without.Iterations)
		}
	})
}

func TestExample(t *testing.T) {
	const n = 40
	// −u″ = 2 with both ends at 0 gives u = (i + 1)·(n − i).
	if middle, err := solveRod(t.Context(), world(t), n); err != nil || !(math.Abs(middle-21*20) < 1e-3) {
		t.Errorf("%v, %v", middle, err)
	}
}

// TestSingleWithSpreadCoarseLevel is large enough for two ranks to share the second level.
func TestSingleWithSpreadCoarseLevel(t *testing.T) {
	const spec, n = "poisson2d:120", 120 * 120
	p, d := value(dist.EvenPartition(world(t), n)), devices.Open(t)
	first, end := p.Range()
	coo := dist.NewCOO[float32](n)
	succeed(coo.AddRows(first, value(gallery.NamedRows[float32](spec, first, end))))
	a, x, b := value(dist.NewCSR(d, p, coo)), value(dist.NewVector[float32](d, p)), value(dist.NewVector[float32](d, p))
	succeed(cmp.Or(x.Local().Fill(1), a.Apply(b, x), x.Local().Fill(0)))
	result, err := dist.CG(t.Context(), x, a, b, &solve.Options[float32]{Precond: value(dist.AMG(t.Context(), a, nil))})
	if got := value(x.Local().ToSlice()); err != nil || result.Iterations > 8 || !(slices.Min(got) > 0.999 && slices.Max(got) < 1.001) {
		t.Errorf("%+v, %v; x runs from %g to %g", result, err, slices.Min(got), slices.Max(got))
	}
}
