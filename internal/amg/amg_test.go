package amg_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/gallery"
	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/cpu/kernel"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fake"
	"github.com/basalt-go/basalt/internal/testenv"
	"github.com/basalt-go/basalt/matio"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

type (
	matrix  = basalt.CSR[float64]
	vector  = basalt.Vector[float64]
	options = precond.AMGOptions[float64]
)

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// system returns a zero x, and b = A·1.
func system(t *testing.T, a *matrix) (x, b *vector) {
	n, _ := a.Dims()
	x, b = must(basalt.VectorOf(a.Device(), slices.Repeat([]float64{1}, n))), must(basalt.NewVector[float64](a.Device(), n))
	succeed(t, errors.Join(a.Apply(b, x), x.Fill(0)))
	return x, b
}

// changed returns a with each value replaced by what change makes of it.
func changed(a *matrix, change func(i, j int, v float64) float64) *matrix {
	start, column, values, _ := basalt.CSRArrays[int](a)
	rows := len(start) - 1
	for i := range rows {
		for k := start[i]; k < start[i+1]; k++ {
			values[k] = change(i, column[k], values[k])
		}
	}
	return must(basalt.CSROf(a.Device(), rows, rows, start, column, values))
}

// rescaled returns a with its rows scaled so that an update keeps the transfers, and nothing else.
func rescaled(a *matrix) *matrix {
	return changed(a, func(i, _ int, v float64) float64 { return v * (2 + math.Sin(float64(i)/50)) })
}

func TestThreadsChangeNoBit(t *testing.T) {
	for spec, opts := range map[string]*options{
		"poisson2d:365":  nil, // has two slabs
		"mesh:3000":      nil,
		"powerlaw:5000":  nil,
		"elasticity3d:8": {BlockSize: 3, NearNull: must(gallery.RigidBodyModes[float64](basalt.CPU(), 8))},
	} {
		coo := must(gallery.Named[float64](spec))
		results := func(threads int) []float64 {
			d := (*basalt.Device)(driver.NewDevice(cpu.New(kernel.Best(), threads)))
			defer func() { succeed(t, d.Close()) }()
			a := must(basalt.NewCSR(d, coo))
			m := must(precond.AMG(t.Context(), a, opts))
			x, b := system(t, a)
			succeed(t, errors.Join(m.Apply(x, b), m.Update(t.Context(), rescaled(a)), m.Apply(b, x), m.Update(t.Context(), a), m.Apply(x, b)))
			return must(x.ToSlice())
		}
		if !slices.Equal(results(1), results(5)) {
			t.Errorf("%s: five threads give other bits than one", spec)
		}
	}
}

// TestLaterUpdatesMatchTheFirst compares the products along routes with those without.
func TestLaterUpdatesMatchTheFirst(t *testing.T) {
	for _, spec := range []string{"diffusion3d:12", "convection3d:10", "mesh:2000", "band:300", "powerlaw:1000", "powerlaw:20000"} {
		a := changed(must(basalt.NewCSR(basalt.CPU(), must(gallery.Named[float64](spec)))), func(i, j int, v float64) float64 {
			if i == j && i%37 == 0 {
				return 100 * v // leaves the row out of the transfers
			}
			return v
		})
		m, second := must(precond.AMG(t.Context(), a, &options{FullPrecision: true, CoarsestRows: 5})), rescaled(a)
		x, b := system(t, a)
		cycleOf := func(next *matrix) []float64 {
			succeed(t, errors.Join(m.Update(t.Context(), next), m.Apply(x, b)))
			if h := m.Hierarchy(); !h.KeptTransfers || h.KeptLevels {
				t.Fatalf("%s: kept the transfers: %v, the levels: %v", spec, h.KeptTransfers, h.KeptLevels)
			}
			return must(x.ToSlice())
		}
		want, _, got := cycleOf(second), cycleOf(a), cycleOf(second)
		for i, tolerance := 0, 1e-11*slices.Max(want); i < len(want); i++ {
			if !(math.Abs(got[i]-want[i]) <= tolerance) {
				t.Fatalf("%s: element %d is %v, and was %v", spec, i, got[i], want[i])
			}
		}
	}
}

func TestIterationsAllocateNothing(t *testing.T) {
	a := must(basalt.NewCSR(basalt.CPU(), must(gallery.Poisson2D[float64](40))))
	x, b := system(t, a)
	m, workspace := must(precond.AMG(t.Context(), a, nil)), new(solve.Workspace[float64])
	allocations := func(iterations int) float64 {
		return testing.AllocsPerRun(3, func() {
			succeed(t, x.Fill(0))
			result, _ := solve.CG(t.Context(), x, a, b, &solve.Options[float64]{Precond: m, Workspace: workspace, MaxIter: iterations})
			if result.Iterations != iterations {
				t.Fatalf("%d iterations, want %d", result.Iterations, iterations)
			}
		})
	}
	if few, many := allocations(1), allocations(6); many > few+2 {
		t.Errorf("%v allocations in one iteration, %v in six", few, many)
	}
	if n := testing.AllocsPerRun(3, func() { succeed(t, m.Apply(x, b)) }); n > 1 {
		t.Errorf("Apply allocates %v times", n)
	}
}

func TestCyclesStayOnTheDevice(t *testing.T) {
	d, backend := fake.Open(1 << 24)
	a := must(basalt.NewCSR(d, must(gallery.Poisson2D[float64](40))))
	m := must(precond.AMG(t.Context(), a, nil))
	x, b := system(t, a)
	must(solve.CG(t.Context(), x, a, b, &solve.Options[float64]{Precond: m, RelTol: 1e-13}))
	succeed(t, m.Apply(x, b))
	before := d.Stats()
	succeed(t, m.Apply(x, b))
	if after := d.Stats(); after != before || backend.State().Launches == 0 {
		t.Errorf("a cycle changed %+v to %+v; %d recordings were launched", before, after, backend.State().Launches)
	}
}

// TestFaults fails each device call of a set-up and two updates in turn.
func TestFaults(t *testing.T) {
	d, backend := fake.Open(1 << 24)
	a := must(basalt.NewCSR(d, must(gallery.Poisson2D[float64](8))))
	updates := []*matrix{a, rescaled(a)}
	x, b := system(t, a)
	live := d.Stats().LiveBytes
	for call, failed := 0, true; failed; call++ {
		backend.FailCalls(call, 1)
		m, err := precond.AMG(t.Context(), a, &options{CoarsestRows: 5})
		for _, next := range updates {
			if err == nil {
				err = m.Update(t.Context(), next)
			}
		}
		backend.FailCalls(0, 0)
		if failed = err != nil; failed && !errors.Is(err, fake.ErrInjected) {
			t.Fatalf("failing call %d: %v", call, err)
		}
		if m != nil {
			succeed(t, errors.Join(m.Apply(x, b), m.Update(t.Context(), a), m.Apply(x, b), d.Sync()))
		}
		if m.Free(); d.Stats().LiveBytes != live {
			t.Fatalf("failing call %d: %d live bytes became %d", call, live, d.Stats().LiveBytes)
		}
	}
}

func TestIllConditionedMatrices(t *testing.T) {
	for name, most := range map[string]int{"nos7": 12, "1138_bus": 15, "bcsstk14": 115} {
		a := must(basalt.NewCSR(basalt.CPU(), must(matio.ReadFile[float64](testenv.Shared(t, "matrices", name+".mtx.gz"), nil))))
		iterations := func(opts *options) int {
			x, b := system(t, a)
			return must(solve.CG(t.Context(), x, a, b, &solve.Options[float64]{Precond: must(precond.AMG(t.Context(), a, opts))})).Iterations
		}
		if got, full := iterations(nil), iterations(&options{FullPrecision: true}); got > most || got > full+full/20 {
			t.Errorf("%s: %d iterations, and %d in full precision", name, got, full)
		}
	}
}
