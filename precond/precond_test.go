package precond_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/gallery"
	"github.com/basalt-go/basalt/internal/fake"
	"github.com/basalt-go/basalt/internal/testenv"
	"github.com/basalt-go/basalt/matio"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

type (
	matrix         = basalt.CSR[float64]
	vector         = basalt.Vector[float64]
	preconditioner interface {
		basalt.TransApplier[float64]
		Free()
	}
)

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

var symmetricKinds = map[string]func(*matrix) (preconditioner, error){
	"ssor": func(a *matrix) (preconditioner, error) { return precond.SSOR(a, nil) },
	"ilu0": func(a *matrix) (preconditioner, error) {
		return precond.ILU0(a, &precond.ILU0Options{Ordering: basalt.Multicolor})
	},
	"ic0":          func(a *matrix) (preconditioner, error) { return precond.IC0(a, nil) },
	"block-jacobi": func(a *matrix) (preconditioner, error) { return precond.BlockJacobi(a, nil) },
	"chebyshev":    func(a *matrix) (preconditioner, error) { return precond.Chebyshev(a, nil) },
}

// system returns a matrix, a zero x and b = A·1.
func system(t *testing.T, d *basalt.Device, coo *basalt.COO[float64]) (a *matrix, x, b *vector) {
	t.Helper()
	a = must(basalt.NewCSR(d, coo))
	n, _ := a.Dims()
	x, b = must(basalt.NewVector[float64](d, n)), must(basalt.NewVector[float64](d, n))
	if err := errors.Join(x.Fill(1), a.Apply(b, x), x.Fill(0)); err != nil {
		t.Fatal(err)
	}
	return a, x, b
}

func TestIterationsDoNotAllocate(t *testing.T) {
	a, x, b := system(t, basalt.CPU(basalt.Threads(2)), must(gallery.Poisson3D[float64](30)))
	for name, build := range symmetricKinds {
		opts := solve.Options[float64]{Precond: must(build(a)), RelTol: 1e-30, Workspace: new(solve.Workspace[float64])}
		allocations := func(iterations int) float64 {
			opts.MaxIter = iterations
			return testing.AllocsPerRun(1, func() {
				if err := x.Fill(0); err != nil {
					t.Fatal(err)
				}
				if result, _ := solve.CG(t.Context(), x, a, b, &opts); result.Iterations != iterations {
					t.Fatalf("%s: %+v", name, result)
				}
			})
		}
		// The final error's formatting varies by a few.
		if short, long := allocations(2), allocations(18); long > short+8 {
			t.Errorf("%s: %v allocations in 2 iterations, %v in 18", name, short, long)
		}
	}
}

func TestFaultsLeakNothing(t *testing.T) {
	d, device := fake.Open(1 << 20)
	a, x, b := system(t, d, must(gallery.Poisson2D[float64](3)))
	for name, build := range symmetricKinds {
		live := d.Stats().LiveBytes
		for skip, err := 0, fake.ErrInjected; err != nil; skip++ {
			device.FailCalls(skip, 1)
			var m preconditioner
			if m, err = build(a); err == nil {
				err = m.ApplyTrans(x, b)
				m.Free()
			}
			if now := d.Stats().LiveBytes; now != live || err != nil && !errors.Is(err, fake.ErrInjected) {
				t.Fatalf("%s, failing call %d: got %v, and %d live bytes became %d", name, skip, err, live, now)
			}
		}
	}
}

func TestDefaultOrderingAvoidsLongChainsOnAGPU(t *testing.T) {
	gpu, _ := fake.Open(1 << 26)
	mesh, chain := must(gallery.Named[float64]("mesh:5000")), must(gallery.Named[float64]("toeplitz:5000"))
	for i, c := range []struct {
		device *basalt.Device
		coo    *basalt.COO[float64]
		want   basalt.Ordering
	}{{gpu, mesh, basalt.ReverseCuthillMcKee}, {gpu, chain, basalt.NaturalOrdering}, {basalt.CPU(), mesh, basalt.NaturalOrdering}} {
		a, x, b := system(t, c.device, c.coo)
		result := func(o basalt.Ordering) []float64 {
			if err := must(precond.IC0(a, &precond.IC0Options{Ordering: o})).Apply(x, b); err != nil {
				t.Fatal(err)
			}
			return must(x.ToSlice())
		}
		if !slices.Equal(result(basalt.AutoOrdering), result(c.want)) {
			t.Errorf("case %d: the default is not %s", i, c.want)
		}
	}
}

// expiring ends after it has been asked so many times.
type expiring struct {
	context.Context
	looks *int
}

func (c expiring) Err() error {
	if *c.looks--; *c.looks < 0 {
		return context.Canceled
	}
	return nil
}

func TestSetUpStopsWhereverTheContextEnds(t *testing.T) {
	d := basalt.CPU(basalt.Threads(1))
	a := must(basalt.NewCSR(d, must(gallery.Poisson2D[float64](14))))
	for name, build := range map[string]func(context.Context) (interface{ Free() }, error){
		"AMG":  func(ctx context.Context) (interface{ Free() }, error) { return precond.AMG(ctx, a.T(), nil) },
		"ILUT": func(ctx context.Context) (interface{ Free() }, error) { return precond.ILUT(ctx, a, nil) },
	} {
		must(build(t.Context())).Free() // a keeps the pattern of its transpose
		live := d.Stats().LiveBytes
		for allowed := 0; ; allowed++ {
			m, err := build(expiring{context.Background(), new(allowed)})
			if m.Free(); d.Stats().LiveBytes != live {
				t.Fatalf("%s leaks after %d looks", name, allowed)
			}
			if errors.Is(err, context.Canceled) {
				continue
			}
			if err != nil || allowed < 4 {
				t.Errorf("%s ends with %v after %d looks", name, err, allowed)
			}
			break
		}
	}
}

func TestILUTOnHardMatrices(t *testing.T) {
	for _, name := range []string{"west0479", "e05r0500", "rajat19", "sherman5", "bayer10", "hangGlider_2", "reorientation_1"} {
		a, x, b := system(t, basalt.CPU(), must(matio.ReadFile[float64](testenv.Shared(t, "matrices", name+".mtx.gz"), nil)))
		m := must(precond.ILUT(context.Background(), a, nil))
		if result, err := solve.GMRES(t.Context(), x, a, b, &solve.Options[float64]{Precond: m, MaxIter: 10}); err != nil || m.NNZ() > 4*a.NNZ() {
			t.Errorf("%s: %d entries for %d, %+v, %v", name, m.NNZ(), a.NNZ(), result, err)
		}
	}
}
