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

// varied returns a with its values changed by up to spread.
func varied(a *matrix, spread float64) *matrix {
	start, column, values, _ := basalt.CSRArrays[int](a)
	for k := range values {
		values[k] *= 1 + spread*math.Sin(float64(k))
	}
	return must(basalt.CSROf(a.Device(), len(start)-1, len(start)-1, start, column, values))
}

func TestThreadsChangeNoBit(t *testing.T) {
	for spec, opts := range map[string]*options{
		"poisson2d:365":  nil, // has two slabs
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
			succeed(t, errors.Join(m.Apply(x, b), m.Update(t.Context(), varied(a, 0.01)), m.Apply(b, x)))
			return must(b.ToSlice())
		}
		if !slices.Equal(results(1), results(5)) {
			t.Errorf("%s: five threads give other bits than one", spec)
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
	updates := []*matrix{a, varied(a, 0.01)}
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
