package gonumx_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/gonumx"
	"github.com/basalt-go/basalt/internal/fake"
)

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func errorOf[V any](_ V, err error) error { return err }

// devices returns a host and a stand-in for a GPU.
func devices(t *testing.T) (host, gpu *basalt.Device) {
	host = basalt.CPU()
	gpu, _ = fake.Open(1 << 24)
	t.Cleanup(func() {
		if err := errors.Join(host.Close(), gpu.Close()); err != nil {
			t.Error(err)
		}
	})
	return host, gpu
}

func same(t *testing.T, what string, got, want mat.Matrix) {
	t.Helper()
	if !mat.Equal(got, want) {
		t.Errorf("%s:\n%v\nwant\n%v", what, mat.Formatted(got), mat.Formatted(want))
	}
}

// onlyAt hides everything but the methods of mat.Matrix.
type onlyAt struct{ mat.Matrix }

// halves lists each entry twice.
type halves struct{ mat.Matrix }

func (a halves) DoNonZero(visit func(i, j int, v float64)) {
	rows, cols := a.Dims()
	for k := range 2 * rows * cols {
		visit(k/cols%rows, k%cols, a.At(k/cols%rows, k%cols)/2)
	}
}

// everyKind has each of gonum's kinds of matrix, and its transpose.
func everyKind() map[string]mat.Matrix {
	const n = 9
	values := func(count int) []float64 { return randomDense(1, count).RawMatrix().Data }
	wide := randomDense(n+2, n+4)
	kinds := map[string]mat.Matrix{
		"Dense": wide, "slice": wide.Slice(1, 6, 2, 9), "VecDense": mat.NewVecDense(n, values(n)), "column": wide.ColView(3),
		"SymDense": mat.NewSymDense(n, values(n*n)), "SymDense slice": mat.NewSymDense(n, values(n*n)).SliceSym(2, 7),
		"upper": mat.NewTriDense(n, mat.Upper, values(n*n)), "lower": mat.NewTriDense(n, mat.Lower, values(n*n)),
		"BandDense": mat.NewBandDense(n, n-2, 2, 1, values(4*n)), "SymBandDense": mat.NewSymBandDense(n, 2, values(3*n)),
		"TriBandDense": mat.NewTriBandDense(n, 2, mat.Lower, values(3*n)), "DiagDense": wide.DiagView(),
		"Tridiag": mat.NewTridiag(n, values(n-1), values(n), values(n)[1:]), "At": onlyAt{wide}, "NonZeroDoer": halves{wide},
	}
	both := map[string]mat.Matrix{"twice transposed": mat.Transpose{Matrix: wide.T()}}
	for name, a := range kinds {
		both[name], both[name+" transposed"] = a, a.T()
	}
	return both
}

func TestCopiesOfEveryKind(t *testing.T) {
	host, gpu := devices(t)
	for name, a := range everyKind() {
		for _, d := range []*basalt.Device{host, gpu} {
			what := name + " on " + d.Name()
			dense, csr := must(gonumx.DenseOf(d, a)), must(gonumx.CSROf(d, a))
			same(t, what, must(gonumx.ToDense(dense)), a)
			same(t, what+", transposed", must(gonumx.ToDense(dense.T())), a.T())
			same(t, what+", CSR", must(gonumx.ToDense(csr)), a)
			same(t, what+", CSC", must(gonumx.ToDense(csr.T())), a.T())
			if v, ok := a.(mat.Vector); ok {
				same(t, what+", vector", must(gonumx.ToVecDense(must(gonumx.VectorOf(d, v)))), mat.VecDenseCopyOf(v))
			}
			if must(0, dense.Fill(0)); a.At(0, 0) == 0 {
				t.Errorf("%s: the copy shares memory", what)
			}
		}
	}
	if csr := must(gonumx.CSROf(host, mat.NewDiagDense(200_000, nil))); csr.NNZ() != 0 {
		t.Errorf("a zero diagonal has %d entries", csr.NNZ())
	}
}

func TestWrappingShares(t *testing.T) {
	host, _ := devices(t)
	whole := randomDense(6, 7)
	block, column := whole.Slice(1, 4, 2, 6), whole.ColView(2).(*mat.VecDense).SliceVec(1, 5)
	for i, a := range []mat.Matrix{whole, block, block.T(), column, column.T(), whole.RowView(1)} {
		wrapped := must(gonumx.WrapDense(host, a))
		same(t, "wrapped", must(gonumx.ToDense(wrapped)), a)
		if must(0, wrapped.Set(0, 0, float64(i))); a.At(0, 0) != float64(i) {
			t.Errorf("matrix %d is not shared", i)
		}
		same(t, "and back", must(gonumx.AsMatrix(wrapped)), a)
		same(t, "and back, transposed", must(gonumx.AsMatrix(wrapped.T())), a.T())
	}
	for _, v := range []mat.Vector{column, column.(*mat.VecDense).TVec(), whole.RowView(1), mat.NewVecDense(1, []float64{2})} {
		wrapped := must(gonumx.WrapVector(host, v))
		same(t, "vector", must(gonumx.ToVecDense(wrapped)), mat.VecDenseCopyOf(v))
		must(gonumx.AsVecDense(wrapped)).SetVec(v.Len()-1, 99)
		if v.AtVec(v.Len()-1) != 99 {
			t.Errorf("a %T is not shared", v)
		}
	}
	if live := host.Stats().LiveBytes; live != 0 {
		t.Errorf("sharing took %d bytes", live)
	}
}

func TestWrapTriangle(t *testing.T) {
	host, _ := devices(t)
	kinds := everyKind()
	for name, want := range map[string]blas.Triangle{"upper": blas.Upper, "upper transposed": blas.Lower, "lower": blas.Lower, "lower transposed": blas.Upper} {
		a, part, err := gonumx.WrapTriangle(host, kinds[name])
		if err != nil || part != want {
			t.Fatalf("%s: part %v, error %v", name, part, err)
		}
		x := randomDense(9, 2)
		b := must(gonumx.DenseOf(host, x))
		must(0, blas.Trmm(b, 1, a, part))
		near(t, name, must(gonumx.AsDense(b)), product(kinds[name], x))
	}
	a, part, err := gonumx.WrapTriangle(host, kinds["SymDense slice"])
	if err != nil || part != blas.Upper {
		t.Fatalf("part %v, error %v", part, err)
	}
	same(t, "SymDense", must(gonumx.AsSymDense(a)), kinds["SymDense slice"])
}

func TestViewsForGonum(t *testing.T) {
	host, _ := devices(t)
	a := must(basalt.DenseOf(host, 3, 3, []float64{1, 2, 3, 4, 5, 6, 7, 8, 9}))
	corner := a.Slice(1, 3, 1, 3)
	view := must(gonumx.AsDense(corner))
	view.Set(1, 0, -8)
	same(t, "written", must(gonumx.ToVecDense(a.Row(2))), mat.NewVecDense(3, []float64{7, -8, 9}))
	same(t, "diagonal", must(gonumx.AsVecDense(a.Diag())), mat.NewVecDense(3, []float64{1, 5, 9}))
	same(t, "symmetric", must(gonumx.AsSymDense(corner)), mat.NewDense(2, 2, []float64{5, 6, 6, 9}))
	same(t, "upper", must(gonumx.AsTriDense(corner, mat.Upper)), mat.NewDense(2, 2, []float64{5, 6, 0, 9}))
	same(t, "lower", must(gonumx.AsTriDense(corner, mat.Lower)), mat.NewDense(2, 2, []float64{5, 0, -8, 9}))
	same(t, "a transposed row", must(gonumx.AsDense(a.Slice(0, 1, 0, 2).T())), mat.NewDense(2, 1, []float64{1, 2}))
	a.Free()
	same(t, "after Free", view, mat.NewDense(2, 2, []float64{5, 6, -8, 9}))
}

func TestSparseViews(t *testing.T) {
	host, _ := devices(t)
	band := everyKind()["BandDense"]
	csr := must(gonumx.CSROf(host, band))
	for _, view := range []mat.Matrix{must(gonumx.AsMatrix(csr)), must(gonumx.AsMatrix(csr.T())).T()} {
		same(t, "At", view, band)
		same(t, "DoNonZero", must(gonumx.ToDense(must(gonumx.CSROf(host, view.T())))), band.T())
	}
	view := must(gonumx.AsMatrix(csr.T()))
	if must(0, csr.Fill(2)); view.At(0, 2) != 2 {
		t.Error("the values are not shared")
	}
	defer func() {
		if cause := recover(); cause != any(mat.ErrRowAccess) {
			t.Errorf("At out of range: %v", cause)
		}
	}()
	view.At(7, 0)
}

func TestProductsSeeWritesToSharedValues(t *testing.T) {
	host, _ := devices(t)
	a := must(gonumx.CSROf(host, mat.NewDiagDense(2, []float64{1, 2})))
	x, y := must(basalt.VectorOf(host, []float64{1, 1})), must(basalt.NewVector[float64](host, 2))
	must(0, a.Apply(y, x))
	values := must(gonumx.AsVecDense(a.Values()))
	for _, v := range []float64{3, math.Pi} {
		values.SetVec(1, v)
		if must(0, a.Apply(y, x)); must(y.At(1)) != v {
			t.Errorf("got %v, want %v", y, v)
		}
	}
}

func TestEmpty(t *testing.T) {
	host, _ := devices(t)
	none, flat := must(basalt.NewVector[float64](host, 0)), must(basalt.NewDense[float64](host, 0, 3))
	for i, a := range []interface{ IsEmpty() bool }{
		must(gonumx.AsDense(flat)), must(gonumx.AsDense(flat.T())), must(gonumx.ToDense(flat)), must(gonumx.AsVecDense(none)), must(gonumx.ToVecDense(none)),
		must(gonumx.AsSymDense(flat.Slice(0, 0, 0, 0))), must(gonumx.AsTriDense(flat.Slice(0, 0, 0, 0), mat.Lower)),
	} {
		if !a.IsEmpty() {
			t.Errorf("result %d is not empty", i)
		}
	}
	for i, a := range []basalt.Operator[float64]{
		must(gonumx.WrapDense(host, &mat.Dense{})), must(gonumx.DenseOf(host, &mat.Dense{})), must(gonumx.DenseOf(host, &mat.SymDense{})),
		must(gonumx.CSROf(host, &mat.Dense{})), must(gonumx.NewOperator(host, &mat.SymDense{})),
	} {
		if err := a.Apply(none, none); err != nil {
			t.Errorf("matrix %d: %v", i, err)
		}
	}
	if n := must(gonumx.WrapVector(host, &mat.VecDense{})).Len() + must(gonumx.VectorOf(host, &mat.VecDense{})).Len(); n != 0 {
		t.Errorf("%d elements", n)
	}
}

func TestRefusals(t *testing.T) {
	host, gpu := devices(t)
	a, v := randomDense(2, 3), mat.NewVecDense(2, nil)
	onHost, onGPU, freed := must(gonumx.DenseOf(host, a)), must(gonumx.DenseOf(gpu, a)), must(gonumx.DenseOf(host, a))
	freed.Free()
	var short mat.Dense
	short.SetRawMatrix(blas64.General{Rows: 2, Cols: 3, Stride: 3, Data: make([]float64, 5)})
	var backwards mat.VecDense
	backwards.SetRawVector(blas64.Vector{N: 2, Inc: -1, Data: make([]float64, 2)})
	_, _, notTriangle := gonumx.WrapTriangle(host, a)
	for i, c := range []struct {
		err, kind error
		says      string
	}{
		{errorOf(gonumx.WrapDense(gpu, a)), errors.ErrUnsupported, "gonumx.DenseOf"},
		{errorOf(gonumx.WrapVector(gpu, v)), errors.ErrUnsupported, "gonumx.VectorOf"},
		{errorOf(gonumx.WrapDense(host, mat.NewSymDense(2, nil))), errors.ErrUnsupported, "SymDense"},
		{errorOf(gonumx.WrapDense(host, &short)), basalt.ErrShape, "5 elements"},
		{errorOf(gonumx.WrapVector(host, &backwards)), basalt.ErrShape, "-1"},
		{errorOf(gonumx.VectorOf(host, &backwards)), basalt.ErrShape, "-1"},
		{errorOf(gonumx.CSROf(host, &short)), basalt.ErrShape, "5 elements"},
		{errorOf(gonumx.NewOperator(gpu, &short)), basalt.ErrShape, "5 elements"},
		{notTriangle, errors.ErrUnsupported, "triangle"},
		{errorOf(gonumx.WrapDense(nil, a)), basalt.ErrInvalid, "device"},
		{errorOf(gonumx.DenseOf(nil, a)), basalt.ErrInvalid, "device"},
		{errorOf(gonumx.NewOperator(nil, a)), basalt.ErrInvalid, "device"},
		{errorOf(gonumx.WrapVector(host, nil)), basalt.ErrInvalid, "nil"},
		{errorOf(gonumx.VectorOf(host, (*mat.VecDense)(nil))), basalt.ErrInvalid, "nil"},
		{errorOf(gonumx.CSROf(host, (*mat.Dense)(nil).T())), basalt.ErrInvalid, "nil"},
		{errorOf(gonumx.NewOperator(host, nil)), basalt.ErrInvalid, "nil"},
		{errorOf(gonumx.AsDense(onGPU)), errors.ErrUnsupported, "gonumx.ToDense"},
		{errorOf(gonumx.AsVecDense(onGPU.Row(0))), errors.ErrUnsupported, "gonumx.ToVecDense"},
		{errorOf(gonumx.AsMatrix(must(onGPU.ToCSR()))), errors.ErrUnsupported, "gonumx.ToDense"},
		{errorOf(gonumx.AsDense(onHost.T())), errors.ErrUnsupported, "gonumx.AsMatrix"},
		{errorOf(gonumx.AsSymDense(onHost)), basalt.ErrShape, "2×3"},
		{errorOf(gonumx.AsDense(freed)), basalt.ErrFreed, "freed"},
		{errorOf(gonumx.ToDense(freed)), basalt.ErrFreed, "freed"},
		{errorOf(gonumx.AsDense(nil)), basalt.ErrInvalid, "nil"},
		{errorOf(gonumx.AsVecDense(nil)), basalt.ErrInvalid, "nil"},
		{errorOf(gonumx.ToVecDense(nil)), basalt.ErrInvalid, "nil"},
		{errorOf(gonumx.AsMatrix(nil)), basalt.ErrInvalid, "nil"},
		{errorOf(gonumx.AsMatrix((*basalt.CSC[float64])(nil))), basalt.ErrInvalid, "nil"},
		{errorOf(gonumx.ToDense((*basalt.Dense[float64])(nil))), basalt.ErrInvalid, "nil"},
	} {
		if message := fmt.Sprint(c.err); !errors.Is(c.err, c.kind) || !strings.HasPrefix(message, "gonumx.") || !strings.Contains(message, c.says) {
			t.Errorf("case %d: got %q, want %v and %q", i, message, c.kind, c.says)
		}
	}
}
