package eigen_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/eigen"
	"github.com/basalt-go/basalt/gallery"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fake"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

type options = eigen.Options[float64]

var oneThread = basalt.CPU(basalt.Threads(1))

func made[V any](value V, err error) V {
	if err != nil {
		panic(err)
	}
	return value
}

// banded returns the symmetric tridiagonal matrix with row(i) on the diagonal and to its right.
func banded[T basalt.Float](d *basalt.Device, n int, row func(i int) (diagonal, next float64)) *basalt.CSR[T] {
	entries := basalt.NewCOO[T](n, n)
	for i := range n {
		diagonal, next := row(i)
		if entries.Add(i, i, T(diagonal)); i+1 < n && next != 0 {
			entries.Add(i, i+1, T(next))
			entries.Add(i+1, i, T(next))
		}
	}
	return made(basalt.NewCSR(d, entries))
}

func chain(d *basalt.Device, n int, diagonal float64) (*basalt.CSR[float64], []float64) {
	return banded[float64](d, n, func(int) (float64, float64) { return diagonal, -1 }), made(gallery.ToeplitzEigenvalues(n, -1, diagonal, -1))
}

func room[T basalt.Float](a *basalt.CSR[T], k int) *basalt.Dense[T] {
	n, _ := a.Dims()
	return made(basalt.NewDense[T](a.Device(), n, k))
}

// expectValues returns a check that a call has found want, each to a relative and an absolute error.
func expectValues(t *testing.T, relative, absolute float64, want ...float64) func(eigen.Result, error) eigen.Result {
	return func(r eigen.Result, err error) eigen.Result {
		t.Helper()
		near := func(got, want float64) bool { return math.Abs(got-want) <= relative*math.Abs(want)+absolute }
		if err != nil || !r.Converged || !slices.EqualFunc(r.Values, want, near) {
			t.Errorf("%+v, %v; want %v", r, err, want)
		}
		return r
	}
}

// Small spectra with many repeated and zero eigenvalues make every kind of degenerate basis.
func TestDegenerateProblems(t *testing.T) {
	t.Run("float32", testDegenerateProblems[float32])
	t.Run("float64", testDegenerateProblems[float64])
}

func testDegenerateProblems[T basalt.Float](t *testing.T) {
	for _, seed := range []uint64{0, 1, 2, 3, 4, 5, 6, 7, 170, 227, 365} {
		random := rand.New(rand.NewPCG(seed, 0))
		n := 1 + random.IntN(40)
		k := 1 + random.IntN(min(n, 1+random.IntN(12)))
		scale := math.Ldexp(1, (random.IntN(3)-1)*elem.MaxExponent[T]()/2)
		a := banded[T](oneThread, n, func(int) (float64, float64) {
			return scale * float64(random.IntN(3)), scale * float64(random.IntN(2)*random.IntN(3))
		})
		all := made(basalt.NewVector[T](oneThread, n))
		if err := eigen.Symmetric(all, nil, made(a.ToDense()), nil); err != nil {
			t.Fatal(err)
		}
		var values []float64
		for _, v := range made(all.ToSlice()) {
			values = append(values, float64(v))
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			slack, guard := 256*elem.Epsilon[T]()*scale, random.IntN(2)-1
			expectValues(t, 0, slack, values[:k]...)(eigen.LOBPCG(t.Context(), room(a, k), a, &eigen.Options[T]{Guard: guard}))
			expectValues(t, 0, slack, values[n-k:]...)(eigen.Auto(t.Context(), room(a, k), a, &eigen.Options[T]{Which: eigen.Largest}))

			// Ties leave the nearest values open, but not their distances.
			sigma := values[random.IntN(n)] + scale*float64(random.IntN(2))/7
			distances := func(values []float64) (sorted []float64) {
				for _, v := range values {
					sorted = append(sorted, math.Abs(v-sigma))
				}
				slices.Sort(sorted)
				return sorted
			}
			r, err := eigen.ShiftInvert(t.Context(), room(a, k), a, sigma, nil)
			r.Values = distances(r.Values)
			expectValues(t, 0, slack, distances(values)[:k]...)(r, err)
		})
	}
}

func TestSmallValuesBesideHugeOnes(t *testing.T) {
	// A penalty on both ends holds them at zero, which leaves a chain of n − 2.
	for _, n := range []int{20, 301} {
		a := banded[float64](oneThread, n, func(i int) (float64, float64) {
			if i == 0 || i == n-1 {
				return 1e20, -1
			}
			return 2, -1
		})
		_, want := chain(oneThread, n-2, 2)
		expectValues(t, 1e-9, 0, want[:3]...)(eigen.Auto(t.Context(), room(a, 3), a, nil))
		expectValues(t, 1e-9, 0, want[:3]...)(eigen.ShiftInvert(t.Context(), room(a, 3), a, 0, nil))
		for _, sigma := range []float64{want[8], 1.01 * want[8]} {
			expectValues(t, 1e-9, 0, want[7:10]...)(eigen.ShiftInvert(t.Context(), room(a, 3), a, sigma, nil))
		}
		if n == 20 {
			expectValues(t, 1e-9, 0, want[:3]...)(eigen.LOBPCG(t.Context(), room(a, 3), a, &options{Precond: made(precond.Jacobi(a))}))
		}
	}
	graded := banded[float64](oneThread, 12, func(i int) (float64, float64) { return math.Pow(100, float64(i-6)), 0 })
	expectValues(t, 1e-12, 0, 1e-12, 1e-10)(eigen.LOBPCG(t.Context(), room(graded, 2), graded, &options{Precond: made(precond.Jacobi(graded))}))
}

func TestAutoChooses(t *testing.T) {
	const n = 400
	definite, values := chain(oneThread, n, 2)
	indefinite, shifted := chain(oneThread, n, -0.5)
	free := banded[float64](oneThread, n, func(i int) (float64, float64) { return float64(min(i, 1) + min(n-1-i, 1)), -1 })
	cube := made(basalt.NewCSR(oneThread, made(gallery.Poisson3D[float64](22))))
	for _, c := range []struct {
		a      *basalt.CSR[float64]
		which  eigen.Which
		want   []float64
		method string
	}{
		{definite, eigen.Smallest, values[:2], "LOBPCG with sparse factors"},
		{definite, eigen.Largest, values[n-2:], "then LOBPCG with sparse factors"},
		{indefinite, eigen.Smallest, shifted[:2], "then LOBPCG with sparse factors"},
		{free, eigen.Smallest, []float64{0, 4 * math.Pow(math.Sin(math.Pi/(2*n)), 2)}, "LOBPCG with sparse factors"},
		{definite, eigen.Smallest, values[:60], "the dense solver"},
	} {
		r := expectValues(t, 1e-10, 1e-15, c.want...)(eigen.Auto(t.Context(), room(c.a, len(c.want)), c.a, &options{Which: c.which}))
		if !strings.HasSuffix(r.Choice.Why, c.method) {
			t.Errorf("the method is %q, want %q", r.Choice.Why, c.method)
		}
	}
	r := expectValues(t, 1e-10, 0, made(gallery.Poisson3DEigenvalues(22))[0])(eigen.Auto(t.Context(), room(cube, 1), cube, &options{Guard: -1}))
	if r.Choice.Method != "lobpcg" || r.Choice.Precond != "amg" {
		t.Errorf("the choice is %+v", r.Choice)
	}
	if r = expectValues(t, 1e-10, 0, values[:6]...)(eigen.Auto(t.Context(), room(definite, 6), made(definite.ToDense()), nil)); r.Choice.Method != "dense" || !strings.Contains(r.Choice.Why, "then") {
		t.Errorf("the choice is %+v", r.Choice)
	}
}

func TestStart(t *testing.T) {
	a, values := chain(oneThread, 60, 2)
	x := room(a, 3)
	expectValues(t, 1e-12, 0, values[:3]...)(eigen.LOBPCG(t.Context(), x, a, &options{Start: x})) // all zeros
	if r := expectValues(t, 1e-12, 0, values[:3]...)(eigen.LOBPCG(t.Context(), x, a, &options{Start: x, RelTol: 1e-6})); r.Iterations != 0 {
		t.Errorf("%d iterations from the answer", r.Iterations)
	}
	// These vectors have converged, but the inertia shows that they are the wrong ones.
	expectValues(t, 1e-12, 0, values[3:6]...)(eigen.ShiftInvert(t.Context(), x, a, values[4], &options{Start: x, RelTol: 1e-6, Guard: -1}))
	if err := x.Fill(1e200); err != nil {
		t.Fatal(err)
	}
	expectValues(t, 1e-12, 0, values[:3]...)(eigen.LOBPCG(t.Context(), x, a, &options{Start: x}))
}

func TestConstraintsNeedNotBeEigenvectors(t *testing.T) {
	a, _ := chain(oneThread, 30, 2)
	pinned := room(a, 3) // twice the first unit vector, and zero
	if err := cmp.Or(pinned.Set(0, 0, 3), pinned.Set(0, 2, -1e-30)); err != nil {
		t.Fatal(err)
	}
	_, want := chain(oneThread, 29, 2)
	expectValues(t, 1e-12, 0, want[:2]...)(eigen.Auto(t.Context(), room(a, 2), a, &options{Constraints: pinned}))
	expectValues(t, 1e-12, 0, want...)(eigen.LOBPCG(t.Context(), room(a, 29), a, &options{Constraints: pinned}))
	if _, err := eigen.LOBPCG(t.Context(), room(a, 30), a, &options{Constraints: pinned}); !errors.Is(err, basalt.ErrShape) {
		t.Error(err)
	}
}

func TestStopping(t *testing.T) {
	a, _ := chain(oneThread, 300, 2)
	x, enough := room(a, 2), errors.New("enough")
	r, err := eigen.LOBPCG(t.Context(), x, a, &options{Callback: func(at eigen.Progress) error {
		return map[int]error{3: enough}[at.Iteration]
	}})
	if !errors.Is(err, enough) || !errors.Is(err, basalt.ErrNotConverged) || r.Reason != solve.Stopped || r.Iterations != 3 || !(r.Residuals[1] > 0) {
		t.Errorf("%+v, %v", r, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, call := range []func() (eigen.Result, error){
		func() (eigen.Result, error) { return eigen.LOBPCG(ctx, x, a, nil) },
		func() (eigen.Result, error) { return eigen.Auto(ctx, x, a, nil) },
		func() (eigen.Result, error) { return eigen.ShiftInvert(ctx, x, a, 1, nil) },
	} {
		if r, err := call(); !errors.Is(err, context.Canceled) || r.Reason != solve.Stopped || len(r.Values) != 2 {
			t.Errorf("%+v, %v", r, err)
		}
	}
}

func TestRefusalsLeaveTheDestination(t *testing.T) {
	a, _ := chain(oneThread, 4, 2)
	x, other := room(a, 2), made(basalt.NewDense[float64](basalt.CPU(), 4, 1))
	dense := func(entries ...float64) *basalt.Dense[float64] {
		return made(basalt.DenseOf(oneThread, 4, 4, append(entries, made(made(a.ToDense()).ToSlice())[len(entries):]...)))
	}
	sparse := func(entries ...float64) *basalt.CSR[float64] { return made(dense(entries...).ToCSR()) }
	indefinite, _ := chain(oneThread, 4, 1)
	for i, c := range []struct {
		a    basalt.Operator[float64]
		opts options
		kind error
	}{
		{nil, options{}, basalt.ErrInvalid},
		{(*basalt.CSR[float64])(nil), options{}, basalt.ErrInvalid},
		{sparse(2, 3), options{}, basalt.ErrInvalid},
		{dense(2, 3), options{}, basalt.ErrInvalid},
		{sparse(math.NaN()), options{}, basalt.ErrInvalid},
		{dense(math.Inf(1)), options{}, basalt.ErrInvalid},
		{a, options{Mass: dense(2, 0)}, basalt.ErrInvalid},
		{a, options{Mass: sparse(0)}, basalt.ErrIndefinite},
		{a, options{Mass: indefinite}, basalt.ErrIndefinite},
		{a, options{Mass: room(a, 3)}, basalt.ErrShape},
		{a, options{Precond: dense(math.NaN())}, basalt.ErrInvalid},
		{a, options{Constraints: x}, basalt.ErrOverlap},
		{a, options{Start: other}, basalt.ErrDeviceMismatch},
		{a, options{Start: x.T()}, basalt.ErrShape},
		{a, options{Start: dense(math.NaN())}, basalt.ErrInvalid},
		{a, options{RelTol: -1}, basalt.ErrInvalid},
		{a, options{Which: 2}, basalt.ErrInvalid},
	} {
		r, err := eigen.LOBPCG(t.Context(), x, c.a, &c.opts)
		if !errors.Is(err, c.kind) || r.Reason != solve.Failed || slices.Max(made(x.ToSlice())) != 0 {
			t.Errorf("case %d: %+v, %v; want %v", i, r, err, c.kind)
		}
	}
	if _, err := eigen.Auto(t.Context(), room(a, 5), a, nil); !errors.Is(err, basalt.ErrShape) {
		t.Error(err)
	}
	if _, err := eigen.ShiftInvert(t.Context(), x, a, math.NaN(), nil); !errors.Is(err, basalt.ErrInvalid) {
		t.Error(err)
	}
}

func TestSameBitsForAnyThreadCount(t *testing.T) {
	var vectors [2][]float64
	for i := range vectors {
		a := made(basalt.NewCSR(basalt.CPU(basalt.Threads(1+2*i)), made(gallery.Poisson2D[float64](150))))
		x := room(a, 3)
		if _, err := eigen.LOBPCG(t.Context(), x, a, &options{MaxIter: 4}); !errors.Is(err, basalt.ErrNotConverged) {
			t.Fatal(err)
		}
		vectors[i] = made(x.ToSlice())
	}
	if !slices.Equal(vectors[0], vectors[1]) {
		t.Error("the vectors differ")
	}
}

func TestRunningOutOfDeviceMemory(t *testing.T) {
	for capacity := 4 << 10; ; capacity += capacity / 4 {
		d, _ := fake.Open(capacity)
		a, values := chain(d, 20, 2)
		x := room(a, 2)
		r, err := eigen.ShiftInvert(t.Context(), x, a, values[9], nil)
		a.Free()
		if x.Free(); d.Stats().LiveBytes != 0 || err != nil && !errors.Is(err, basalt.ErrOutOfMemory) {
			t.Fatalf("capacity %d: %v, and %d bytes are left", capacity, err, d.Stats().LiveBytes)
		}
		if err == nil {
			expectValues(t, 1e-12, 0, values[8:10]...)(r, err)
			return
		}
	}
}
