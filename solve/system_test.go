package solve_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/gallery"
	"github.com/basalt-go/basalt/internal/fake"
	"github.com/basalt-go/basalt/solve"
)

// series is a System on the fake device, whose transfers and memory are counted.
type series struct {
	*testing.T
	*solve.System[float64]
	device *basalt.Device
	coo    *basalt.COO[float64]
	a      *basalt.CSR[float64]
	solves int
}

func newSeries(t *testing.T, coo *basalt.COO[float64], opts solve.SystemOptions) *series {
	d, backend := fake.Open(1 << 26)
	s := &series{T: t, device: d, coo: coo, a: must(basalt.NewCSR(d, coo))}
	s.System = must(solve.NewSystem(s.a, &opts))
	t.Cleanup(func() {
		s.Free()
		if s.a.Free(); d.Stats().LiveBytes != 0 || backend.State().Misuse != nil {
			t.Errorf("%+v leaves %d bytes; %v", opts, d.Stats().LiveBytes, backend.State().Misuse)
		}
	})
	return s
}

// consistent returns a new b in the range of the matrix.
func (s *series) consistent() []float64 {
	_, cols := s.coo.Dims()
	x := make([]float64, cols)
	s.solves++
	for i := range x {
		x[i] = math.Sin(float64(i*i + s.solves))
	}
	return times(s.coo, x)
}

// try solves from zero, and checks the residual that is reported.
func (s *series) try(rhs []float64, opts *options) (solve.Result, error) {
	s.Helper()
	x, b := must(basalt.NewVector[float64](s.device, len(rhs))), must(basalt.VectorOf(s.device, rhs))
	defer x.Free()
	defer b.Free()
	result, err := s.Solve(s.Context(), x, b, opts)
	if residual := relativeResidual(s.coo, must(x.ToSlice()), rhs); result.Reason != solve.Failed && !(math.Abs(residual-result.Residual) < 1e-11) {
		s.Errorf("%+v, %v; the residual is %g", result, err, residual)
	}
	return result, err
}

func (s *series) next() solve.Choice {
	s.Helper()
	result, err := s.try(s.consistent(), nil)
	if err != nil || !(result.Residual <= 1e-8) {
		s.Fatalf("solve %d: %+v, %v", s.solves, result, err)
	}
	return result.Choice
}

func (s *series) become(coo *basalt.COO[float64]) {
	s.a.Free()
	s.coo, s.a = coo, must(basalt.NewCSR(s.device, coo))
	if err := s.Update(s.a); err != nil {
		s.Fatal(err)
	}
}

// shifted returns a grid's Laplacian with shift added to the diagonal.
func shifted(side int, shift float64) *basalt.COO[float64] {
	coo := must(gallery.Poisson2D[float64](side))
	for i := range side * side {
		coo.Add(i, i, shift)
	}
	return coo
}

func TestSystemSetsUpOnceForEachSetOfValues(t *testing.T) {
	names := []solve.SystemOptions{{}, {Method: "minres", Precond: "jacobi"}, {Method: "lsmr"}}
	for _, method := range []string{"jacobi", "sor", "cholesky", "ldl", "lu", "qr"} {
		names = append(names, solve.SystemOptions{Method: method})
	}
	for _, precond := range solve.PrecondNames()[2:] {
		names = append(names, solve.SystemOptions{Method: "gmres", Precond: precond})
	}
	otherPattern := shifted(5, 3)
	otherPattern.Add(0, 24, -1)
	otherPattern.Add(24, 0, -1)
	for _, opts := range names {
		s := newSeries(t, shifted(5, 1), opts)
		for _, coo := range []*basalt.COO[float64]{shifted(5, 20), otherPattern, nil} {
			if first, second := s.next(), s.next(); first.Method != second.Method || second.Setup != 0 {
				t.Errorf("%+v: %+v, and then %+v", opts, first, second)
			}
			if coo != nil {
				s.become(coo)
			}
		}
	}
}

func TestSystemRefactorsWithoutOldValues(t *testing.T) {
	s := newSeries(t, shifted(5, -3.3), solve.SystemOptions{})
	s.next()
	s.become(shifted(5, -3.6))
	if result, err := s.try(s.consistent(), nil); err != nil || result.Iterations != 1 || result.Choice.Method != "ldl" {
		t.Errorf("%+v, %v", result, err)
	}
}

func TestSystemMovesOnInALaterSolve(t *testing.T) {
	// The first b lies where the matrix is diagonal, and hides that the rest is indefinite.
	const n = 30 * 30
	coo := basalt.NewCOO[float64](n+20000, n+20000)
	for e := range shifted(30, -0.7).All() {
		coo.Add(e.Row, e.Col, e.Value)
	}
	easy := make([]float64, n+20000)
	for i := n; i < len(easy); i++ {
		coo.Add(i, i, 2)
		easy[i] = 1
	}
	d := basalt.CPU(basalt.Threads(1))
	s := &series{T: t, device: d, coo: coo, System: must(solve.NewSystem(must(basalt.NewCSR(d, coo)), nil))}
	first, err := s.try(easy, nil)
	if second, third := s.next(), s.next(); err != nil || first.Choice.Method != "cg" || second.Method != "ldl" || third.Method != "ldl" || third.Setup != 0 {
		t.Errorf("%+v, %v; then %+v and %+v", first, err, second, third)
	}
}

func TestSystemWeighsSetUpAgainstAllSolves(t *testing.T) {
	d, coo := basalt.CPU(basalt.Threads(1)), must(gallery.Poisson2D[float64](50))
	start := func(solves int) *series {
		return &series{T: t, device: d, coo: coo, System: must(solve.NewSystem(must(basalt.NewCSR(d, coo)), &solve.SystemOptions{Solves: solves}))}
	}
	one, many := start(0), start(1000)
	if first, told := one.next(), many.next(); first.Method != "cg" || told.Method != "cholesky" {
		t.Fatalf("%+v for one solve, and %+v for many", first, told)
	}
	for one.next().Method == "cg" {
		if one.solves > 10 {
			t.Fatal("a long series never turns to factors")
		}
	}
}

func TestSystemOutlivesAFailure(t *testing.T) {
	coo := basalt.NewCOO[float64](2, 2)
	for k, v := range []float64{1, 2, 3, 6} {
		coo.Add(k/2, k%2, v)
	}
	s := newSeries(t, coo, solve.SystemOptions{})
	for range 2 {
		if result, _ := s.try([]float64{1, 0}, nil); result.Reason != solve.Inconsistent {
			t.Errorf("%+v", result)
		}
		if choice := s.next(); choice.Method != "qr" || choice.Setup != 0 {
			t.Errorf("%+v", choice)
		}
	}
	s = newSeries(t, shifted(5, -5), solve.SystemOptions{Method: "cholesky"})
	if result, err := s.try(s.consistent(), nil); result.Reason != solve.Indefinite || !errors.Is(err, basalt.ErrIndefinite) {
		t.Errorf("%+v, %v", result, err)
	}
	s.become(shifted(5, 0))
	s.next()
}

// TestAutoSolvesASingularSaddlePointByLDL repeats constraints, once exactly and once to rounding.
func TestAutoSolvesASingularSaddlePointByLDL(t *testing.T) {
	const n, constraints = 70 * 70, 200
	for _, multiple := range []float64{1, 0.3} {
		coo := basalt.NewCOO[float64](n+constraints+1, n+constraints+1)
		for e := range shifted(70, -0.7).All() {
			coo.Add(e.Row, e.Col, e.Value)
		}
		for k := range constraints + 1 {
			for offset, v := range []float64{1, -0.7} {
				if k == constraints {
					v *= multiple
				}
				coo.Add(n+k, k%constraints*7+offset, v)
				coo.Add(k%constraints*7+offset, n+k, v)
			}
		}
		d := basalt.CPU(basalt.Threads(1))
		s := &series{T: t, device: d, coo: coo, System: must(solve.NewSystem(must(basalt.NewCSR(d, coo)), nil))}
		if choice := s.next(); choice.Method != "ldl" || !strings.Contains(choice.Why, "one of many solutions") {
			t.Errorf("%+v", choice)
		}
		if result, err := s.try(slices.Concat(make([]float64, n+constraints), []float64{1}), nil); result.Reason != solve.Inconsistent {
			t.Errorf("%+v, %v", result, err)
		}
	}
}

// TestSingularFactorsDoNotMagnifyNoise scales a Neumann problem, so that its last pivot is only rounding.
func TestSingularFactorsDoNotMagnifyNoise(t *testing.T) {
	const n = 70 * 70
	coo, scale := basalt.NewCOO[float64](n, n), func(i int) float64 { return 1 + 0.3*float64(i%5) }
	for e := range shifted(70, 0).All() {
		if i, j := e.Row, e.Col; i != j {
			coo.Add(i, j, -scale(i)*scale(j))
			coo.Add(i, i, scale(i)*scale(i))
		}
	}
	d := basalt.CPU(basalt.Threads(1))
	system := must(solve.NewSystem(must(basalt.NewCSR(d, coo)), &solve.SystemOptions{Solves: 1000}))
	rhs := (&series{coo: coo}).consistent() // of an x with elements up to 1
	rhs[0] += 1e-7
	x := must(basalt.NewVector[float64](d, n))
	result, err := system.Solve(t.Context(), x, must(basalt.VectorOf(d, rhs)), nil)
	if xs := must(x.ToSlice()); err != nil || result.Choice.Method != "ldl" || max(slices.Max(xs), -slices.Min(xs)) > 4 {
		t.Errorf("%+v, %v; x is from %g to %g", result, err, slices.Min(xs), slices.Max(xs))
	}
}

func TestSystemRefusals(t *testing.T) {
	s := newSeries(t, shifted(2, 0), solve.SystemOptions{Method: "cg"})
	refused := func(err, kind error) {
		t.Helper()
		if !errors.Is(err, kind) {
			t.Errorf("got %v, want %v", err, kind)
		}
	}
	for _, opts := range []solve.SystemOptions{{Method: "svd"}, {Precond: "ilu"}, {Method: "lu", Precond: "amg"}, {Solves: -1}} {
		_, err := solve.NewSystem(s.a, &opts)
		refused(err, basalt.ErrInvalid)
	}
	refused(s.Update(nil), basalt.ErrInvalid)
	refused(s.Update(must(basalt.NewCSR(basalt.CPU(), shifted(3, 0)))), basalt.ErrShape)
	refused(new(solve.System[float64]).Update(s.a), basalt.ErrInvalid)
	_, err := s.try(s.consistent(), &options{Callback: func(at solve.Progress) error {
		if at.Iteration == 1 {
			refused(s.Update(s.a), basalt.ErrInvalid)
			s.Free() // the solve keeps what it has
		}
		return nil
	}})
	refused(err, nil)
	refused(s.Update(s.a), basalt.ErrFreed)
}

func TestAutoDownloadsTheMatrixOnce(t *testing.T) {
	s := newSeries(t, shifted(12, -3.3), solve.SystemOptions{})
	before := s.device.Stats().DownloadedBytes
	if choice, size := s.next(), 12*s.a.NNZ(); choice.Method != "ldl" || int(s.device.Stats().DownloadedBytes-before) >= 2*size {
		t.Errorf("%+v downloads %d bytes for a matrix of %d", choice, s.device.Stats().DownloadedBytes-before, size)
	}
}
