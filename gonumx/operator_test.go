package gonumx_test

import (
	"errors"
	"math"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/gonumx"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

func TestOperatorOfEveryKind(t *testing.T) {
	host, gpu := devices(t)
	for name, a := range everyKind() {
		for _, d := range []*basalt.Device{host, gpu} {
			what, operator := name+" on "+d.Name(), must(gonumx.NewOperator(d, a))
			rows, cols := a.Dims()
			poisoned := func(rows, cols int) *basalt.Dense[float64] {
				dst := must(basalt.NewDense[float64](d, rows, cols))
				return must(dst, dst.Fill(math.NaN()))
			}
			for _, width := range []int{1, 3} { // a column of 3 has a step
				x, y, dst := randomDense(cols, width), randomDense(rows, width), poisoned(rows, width)
				must(0, operator.Apply(dst.Col(0), must(gonumx.DenseOf(d, x)).Col(0)))
				near(t, what+", Apply", must(gonumx.ToVecDense(dst.Col(0))), product(a, x).ColView(0))
				must(0, operator.ApplyDense(dst, must(gonumx.DenseOf(d, x))))
				near(t, what+", ApplyDense", must(gonumx.ToDense(dst)), product(a, x))
				dst = poisoned(cols, width)
				must(0, operator.ApplyTrans(dst.Col(0), must(gonumx.DenseOf(d, y)).Col(0)))
				near(t, what+", ApplyTrans", must(gonumx.ToVecDense(dst.Col(0))), product(a.T(), y).ColView(0))
			}
			diagonal := poisoned(min(rows, cols), 2).Col(1)
			must(0, operator.Diagonal(diagonal))
			same(t, what+", Diagonal", mat.NewDiagDense(diagonal.Len(), must(diagonal.ToSlice())), mat.DenseCopyOf(a).DiagView())
			if err := operator.Apply(diagonal, poisoned(cols+1, 1).Col(0)); !errors.Is(err, basalt.ErrShape) {
				t.Errorf("%s, too long an x: %v", what, err)
			}
		}
	}
}

func TestOperatorSeesChanges(t *testing.T) {
	host, gpu := devices(t)
	for _, d := range []*basalt.Device{host, gpu} {
		data := []float64{2}
		for _, a := range []mat.Matrix{mat.NewDense(1, 1, data), mat.NewSymDense(1, data), mat.NewDiagDense(1, data), halves{mat.NewDense(1, 1, data)}} {
			operator, v := must(gonumx.NewOperator(d, a)), must(basalt.VectorOf(d, []float64{0, 1}))
			data[0]++
			if must(0, operator.Apply(v.Slice(0, 1), v.Slice(1, 2))); must(v.At(0)) != data[0] {
				t.Errorf("%T on %s: got %v, want %v", a, d.Name(), must(v.At(0)), data[0])
			}
		}
	}
}

func TestSolversShareAnOperator(t *testing.T) {
	const n = 40
	band, want := mat.NewSymBandDense(n, 1, nil), randomDense(n, 1).ColView(0)
	for i := range n {
		band.SetSymBand(i, min(i+1, n-1), -1)
		band.SetSymBand(i, i, 3+float64(i%5))
	}
	host, gpu := devices(t)
	for _, d := range []*basalt.Device{host, gpu} {
		a, b := must(gonumx.NewOperator(d, band)), must(gonumx.VectorOf(d, product(band, want).ColView(0)))
		var group sync.WaitGroup
		for _, m := range []basalt.Operator[float64]{must(precond.Jacobi(a)), nil, nil} {
			group.Go(func() {
				x := must(basalt.NewVector[float64](d, n))
				if _, err := solve.CG(t.Context(), x, a, b, &solve.Options[float64]{RelTol: 1e-13, Precond: m}); err != nil {
					t.Errorf("%s: %v", d.Name(), err)
				}
				near(t, "CG", must(gonumx.ToVecDense(x)), want)
			})
		}
		x := must(basalt.NewVector[float64](d, n))
		must(solve.LSMR(t.Context(), x, a, b, &solve.Options[float64]{RelTol: 1e-13}))
		near(t, "LSMR", must(gonumx.ToVecDense(x)), want)
		group.Wait()
	}
}
