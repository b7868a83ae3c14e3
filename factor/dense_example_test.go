package factor_test

import (
	"errors"
	"fmt"
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/factor"
)

func ExampleSolve() {
	dev := basalt.CPU()
	a, _ := basalt.DenseOf(dev, 2, 2, []float64{0, 2, 4, 1})
	b, _ := basalt.VectorOf(dev, []float64{4, 6})
	x, _ := basalt.NewVector[float64](dev, 2)
	if err := factor.Solve(x, a, b); err != nil {
		panic(err)
	}
	fmt.Println(x.ToSlice())
	// Output: [1 2] <nil>
}

func ExampleNewLU_singular() {
	a, _ := basalt.DenseOf(basalt.CPU(), 3, 3, []float64{1, 2, 3, 4, 5, 6, 7, 8, 9})
	_, err := factor.NewLU(a, nil)
	if pivot, ok := errors.AsType[*basalt.PivotError](err); ok {
		fmt.Println(pivot.Err, "in column", pivot.Index)
	}
	// Output: matrix is singular in column 2
}

func ExampleNewCholesky() {
	a, _ := basalt.DenseOf(basalt.CPU(), 2, 2, []float64{4, 2, 2, 10})
	f, err := factor.NewCholesky(a, nil)
	if err != nil {
		panic(err)
	}
	defer f.Free()
	logDet, _ := f.LogDet()
	cond, _ := f.Cond()
	fmt.Printf("determinant %.3g, condition number %.3g\n", math.Exp(logDet), cond)
	// Output: determinant 36, condition number 4
}

func ExampleLDL_Inertia() {
	saddle, _ := basalt.DenseOf(basalt.CPU(), 3, 3, []float64{2, 0, 1, 0, 2, 1, 1, 1, 0})
	f, err := factor.NewLDL(saddle, nil)
	if err != nil {
		panic(err)
	}
	defer f.Free()
	inertia, err := f.Inertia()
	fmt.Printf("%+v %v\n", inertia, err)
	// Output: {Positive:2 Negative:1} <nil>
}

// The straight line nearest to the points (0, 1), (1, 2) and (2, 6).
func ExampleNewQR() {
	dev := basalt.CPU()
	a, _ := basalt.DenseOf(dev, 3, 2, []float64{1, 0, 1, 1, 1, 2})
	heights, _ := basalt.VectorOf(dev, []float64{1, 2, 6})
	line, _ := basalt.NewVector[float64](dev, 2)
	f, err := factor.NewQR(a, nil)
	if err != nil {
		panic(err)
	}
	defer f.Free()
	if err := f.Apply(line, heights); err != nil {
		panic(err)
	}
	coefficients, _ := line.ToSlice()
	fmt.Printf("%.2f\n", coefficients)
	// Output: [0.50 2.50]
}
