package cuda

import (
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/factor"
	"github.com/basalt-go/basalt/gallery"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
)

var vendorsFactors = &factor.SparseOptions{Library: factor.VendorLibrary}

func sparseOf[T basalt.Float](d *basalt.Device, rows ...[]T) *basalt.CSR[T] {
	m := basalt.NewCOO[T](len(rows), len(rows[0]))
	for i, row := range rows {
		for j, v := range row {
			if v != 0 {
				must(0, m.Add(i, j, v))
			}
		}
	}
	return must(basalt.NewCSR(d, m))
}

func TestSparseRefusalsGiveTheReason(t *testing.T) {
	d := must(idleDriver(t).open(0, NoToolkit()))
	for want, err := range map[string]error{
		"no ldl or lu":           d.offersSparse(driver.LU, 2, 2),
		"more columns than rows": d.offersSparse(driver.QR, 2, 3),
		"needs cuSOLVER":         d.offersSparse(driver.Cholesky, 2, 2),
	} {
		if !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want ErrUnsupported with %q", err, want)
		}
	}
}

func TestSparseCuSOLVERSolves(t *testing.T) {
	gpu, _ := openWithCuSOLVER(t)
	checkSparseSolves[float32](t, gpu)
	checkSparseSolves[float64](t, gpu)
}

func checkSparseSolves[T basalt.Float](t *testing.T, gpu *basalt.Device) {
	expect := func(f *factor.Sparse[T], b []T, want func(i int) float64) {
		defer f.Free()
		n, _ := f.Dims()
		x := must(basalt.NewVector[T](gpu, n))
		must(0, f.Apply(x, must(basalt.VectorOf(gpu, b))))
		for i, got := range must(x.ToSlice()) {
			if !(math.Abs(float64(got)/want(i)-1) <= 32*elem.Epsilon[T]()) {
				t.Fatalf("%s: x[%d] is %v, want %v", elem.Name[T](), i, got, want(i))
			}
		}
	}
	const side = 30
	a, ramp := must(basalt.NewCSR(gpu, must(gallery.Poisson2D[T](side)))), make([]T, side*side)
	for i := range ramp {
		ramp[i] = T(i + 1)
	}
	b := must(basalt.NewVector[T](gpu, len(ramp)))
	must(0, a.Apply(b, must(basalt.VectorOf(gpu, ramp))))
	cholesky := must(factor.NewSparseCholesky(t.Context(), a, vendorsFactors))
	want, _ := must(factor.NewSparseCholesky(t.Context(), a, nil)).LogDet()
	if got, sign := cholesky.LogDet(); !(math.Abs(got/want-1) < 100*elem.Epsilon[T]()) || sign != 1 {
		t.Errorf("LogDet gives %v and %d, want %v", got, sign, want)
	}
	for _, f := range []*factor.Sparse[T]{cholesky, must(factor.NewSparseQR(t.Context(), a, vendorsFactors))} {
		expect(f, must(b.ToSlice()), func(i int) float64 { return float64(i + 1) })
	}

	const s = 0x1p-90
	line := must(factor.NewSparseQR(t.Context(), sparseOf(gpu, []T{s, 0}, []T{0, 0}, []T{s, 1}, []T{s, 2}), vendorsFactors))
	if err := line.ApplyTrans(b.Slice(0, 4), b.Slice(4, 6)); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("the transpose: got %v, want ErrUnsupported", err)
	}
	expect(line, []T{6, 1, 0, 0}, func(i int) float64 { return []float64{5 / s, -3}[i] })
}

func TestSparseCuSOLVERNamesThePivot(t *testing.T) {
	gpu, _ := openWithCuSOLVER(t)
	type rows = [][]float64
	for _, c := range []struct {
		method factor.Method
		a      rows
		kind   error
		index  int
	}{
		{factor.MethodCholesky, rows{{1, 0, 0}, {0, 0, 0}, {0, 0, 1}}, basalt.ErrIndefinite, 1},
		{factor.MethodCholesky, rows{{1, 2, 0, 0}, {2, 1, 1, 0}, {0, 1, 9, 1}, {0, 0, 1, 9}}, basalt.ErrIndefinite, 1},
		{factor.MethodCholesky, rows{{1, 0, 2, 0}, {0, 1, 0, 0}, {2, 0, 1, 0}, {0, 0, 0, 1}}, basalt.ErrIndefinite, 2},
		{factor.MethodCholesky, rows{{1, 1, 0}, {1, 1, 0}, {0, 0, 1}}, basalt.ErrIndefinite, 1},
		{factor.MethodCholesky, rows{{1, 1, 0}, {1, 1 + 0x1p-52, 0}, {0, 0, 1}}, basalt.ErrSingular, 1},
		{factor.MethodQR, rows{{1, 0, 1}, {1, 0, 2}, {1, 0, 3}}, basalt.ErrSingular, 1},
		{factor.MethodQR, rows{{1, 2, 0}, {2, 4, 0}, {3, 6, 0}, {0, 0, 1}}, basalt.ErrSingular, 1},
		{factor.MethodQR, rows{{1, 0, 3, 0}, {0, 1, 0, 0}, {3, 0, 9, 0}, {0, 0, 0, 1}}, basalt.ErrSingular, 2},
		{factor.MethodQR, rows{{1, 2, 0}, {0, 0, 1}, {0, 0, 1}}, basalt.ErrSingular, 1},
	} {
		a := sparseOf(gpu, c.a...)
		analysis := must(factor.Analyze(t.Context(), a, c.method, &factor.SparseOptions{Library: factor.VendorLibrary, Ordering: basalt.NaturalOrdering}))
		_, err := analysis.Factor(t.Context(), a)
		if pivot, ok := errors.AsType[*basalt.PivotError](err); !ok || !errors.Is(err, c.kind) || pivot.Index != c.index {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
