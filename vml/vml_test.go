package vml_test

import (
	"errors"
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/vml"
)

type labelled struct{ *basalt.CSR[float64] }

func TestErrorsNameTheCause(t *testing.T) {
	dev := basalt.CPU()
	v, m := must(basalt.NewVector[float64](dev, 3)), must(basalt.NewDense[float64](dev, 3, 4))
	sparse := must(basalt.CSROf(dev, 3, 4, []int{0, 1, 1, 1}, []int{2}, []float64{1}))
	a, b := vml.Arg[float64](0), vml.Arg[float64](1)
	fuse := func(e vml.Expr[float64]) error {
		_, err := vml.Fuse(e)
		return err
	}
	chain := func(n int, next func(i int) vml.Expr[float64]) error {
		e := a
		for i := range n {
			e = e.Add(next(i))
		}
		return fuse(e)
	}
	scaled := must(vml.Fuse(a.Mul(vml.Param[float64](0)).Add(b)))
	_, emptySum := must(vml.Fuse(vml.Const(1.0))).Sum()
	for _, c := range []struct {
		err, kind error
		text      string
	}{
		{vml.Sin(v, m), basalt.ErrShape, "vml.Sin: dst has 3 elements, x is 3×4"},
		{vml.Pow(m, m, sparse), basalt.ErrShape, "vml.Pow: y is sparse, so dst must be sparse with the same pattern"},
		{vml.Atan2(v, m, v), basalt.ErrShape, "vml.Atan2: dst has 3 elements, y is 3×4"},
		{vml.Sincos(v, m, v), basalt.ErrShape, "vml.Sincos: sin has 3 elements, cos is 3×4"},
		{vml.Jn(v, v, nil), basalt.ErrInvalid, "vml.Jn: n is nil or was not made by a constructor"},
		{vml.Sin(sparse, labelled{sparse}), basalt.ErrInvalid, "vml.Sin: x is a vml_test.labelled; pass the array that it embeds"},
		{vml.SumAlong(v, m, 0), basalt.ErrShape, "vml.SumAlong: x is 3×4, so the result along axis 0 has 4 elements, but dst has 3 elements"},
		{vml.Real(v, must(basalt.NewVector[complex64](dev, 3))), basalt.ErrInvalid, "vml.Real: float64 goes with complex128, not with complex64"},
		{fuse(b.Sin()), basalt.ErrInvalid, "vml.Fuse: the expression has Arg(1) but no Arg(0); they count from 0"},
		{fuse(vml.Param[float64](-1)), basalt.ErrInvalid, "vml.Fuse: the expression has Param(-1) but no Param(0); they count from 0"},
		{fuse(a.Add(vml.Expr[float64]{})), basalt.ErrInvalid, "vml.Fuse: the expression holds a zero Expr or Cond; start from Arg, Param or Const"},
		{chain(13, vml.Arg[float64]), basalt.ErrTooLarge, "vml.Fuse: the expression has more than 12 arguments"},
		{chain(49, vml.Param[float64]), basalt.ErrTooLarge, "vml.Fuse: the expression has more than 48 parameters and constants"},
		{chain(257, func(int) vml.Expr[float64] { return a }), basalt.ErrTooLarge, "vml.Fuse: the expression has more than 256 operations"},
		{scaled.With(2).Eval(v, v), basalt.ErrInvalid, "vml.Fused.Eval: the number of arrays is 1; the expression takes 2"},
		{scaled.Eval(v, v, v), basalt.ErrInvalid, "vml.Fused.Eval: the number of parameters given to With is 0; the expression takes 1"},
		{scaled.With(2).Eval(v, v, m), basalt.ErrShape, "vml.Fused.Eval: dst has 3 elements, Arg(1) is 3×4"},
		{vml.Fused[float64]{}.Eval(v), basalt.ErrInvalid, "vml.Fused.Eval: the expression was not made by Fuse"},
		{emptySum, basalt.ErrInvalid, "vml.Fused.Sum: the expression has no Arg, so there is nothing to sum over"},
	} {
		if !errors.Is(c.err, c.kind) || c.err.Error() != c.text {
			t.Errorf("got %v, want %s", c.err, c.text)
		}
	}
}

func TestShortVectorsAreChecked(t *testing.T) {
	dev := basalt.CPU()
	v, freed := must(basalt.VectorOf(dev, []float64{1, 2, 3, 4, 5, 6})), must(basalt.NewVector[float64](dev, 3))
	freed.Free()
	head, tail := v.Slice(0, 3), v.Slice(3, 6)
	for i, c := range []struct{ err, kind error }{
		{vml.Add(head, tail, v.Slice(2, 5)), basalt.ErrOverlap},
		{vml.Add(tail, v.Slice(1, 4), head), basalt.ErrOverlap},
		{vml.Add(head, tail, v.Every(2)), basalt.ErrOverlap},
		{vml.Add(head, tail, v), basalt.ErrShape},
		{vml.Add(head, tail, freed), basalt.ErrFreed},
		{vml.Add(head, tail, nil), basalt.ErrInvalid},
		{vml.Add(head, tail, must(basalt.NewVector[float64](basalt.CPU(), 3))), basalt.ErrDeviceMismatch},
		{vml.Sub(tail, head, tail), nil},
	} {
		if !errors.Is(c.err, c.kind) {
			t.Errorf("call %d gives %v, want %v", i, c.err, c.kind)
		}
	}
	if got := must(v.ToSlice()); !slices.Equal(got, []float64{1, 2, 3, -3, -3, -3}) {
		t.Errorf("got %v", got)
	}
}

func TestSharedPartsCountOnce(t *testing.T) {
	doubled := func() vml.Expr[float64] {
		e := vml.Arg[float64](0)
		for range 256 - 1 {
			e = e.Add(e)
		}
		return e
	}
	f := must(vml.Fuse(doubled().Add(doubled())))
	if got := must(f.Sum(must(basalt.VectorOf(basalt.CPU(), []float64{1})))); got != math.Ldexp(1, 256) {
		t.Errorf("got %v, want 2^%d", got, 256)
	}
}

// calls returns one call of each kind on a matrix, and what reads their results.
func calls(dev *basalt.Device, rows, cols int) (run func(), results func() []float32) {
	data := make([]float32, rows*cols)
	for i := range data {
		data[i] = float32(math.Sin(float64(i)))
	}
	x, y := must(basalt.DenseOf(dev, rows, cols, data)), must(basalt.NewDense[float32](dev, cols, rows)).T()
	byRow, byColumn := must(basalt.NewVector[float32](dev, rows)), must(basalt.NewVector[float32](dev, cols))
	f := must(vml.Fuse(vml.Arg[float32](0).Mul(vml.Param[float32](0)).Add(vml.Arg[float32](1))))
	var sum, largest float32
	return func() {
			check(vml.MulScalar(y, x, 3))
			check(f.With(0.1).Eval(y, x, y))
			check(vml.SumAlong(byRow, y, 1))
			check(vml.MeanAlong(byColumn, y, 0))
			check(vml.Neg(byRow, byRow))
			sum = must(f.With(0.7).Sum(x, y))
			largest, _, _ = vml.Largest(y)
		}, func() []float32 {
			return slices.Concat(must(byRow.ToSlice()), must(byColumn.ToSlice()), []float32{sum, largest})
		}
}

func TestThreadsChangeNoBit(t *testing.T) {
	for _, shape := range [][2]int{{300, 500}, {70000, 3}} {
		run, results := calls(basalt.CPU(basalt.Threads(1)), shape[0], shape[1])
		run()
		shared := basalt.CPU()
		var callers sync.WaitGroup
		for range 3 {
			callers.Go(func() {
				again, theirs := calls(shared, shape[0], shape[1])
				if again(); !slices.Equal(theirs(), results()) {
					t.Errorf("the results for %v differ between thread counts", shape)
				}
			})
		}
		callers.Wait()
	}
}

func TestCallsDoNotAllocate(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector, which runs with -short, empties pools at random")
	}
	run, _ := calls(basalt.CPU(), 200, 300)
	if n := testing.AllocsPerRun(20, run); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
