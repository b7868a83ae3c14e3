package factor_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/factor"
)

// The columns are equal, so any x with x₀ + x₁ = 2 fits. The shortest is chosen.
func ExampleLeastSquares() {
	d := basalt.CPU()
	a, _ := basalt.DenseOf(d, 3, 2, []float64{1, 1, 2, 2, 3, 3})
	b, _ := basalt.VectorOf(d, []float64{2, 4, 6})
	x, _ := basalt.NewVector[float64](d, 2)
	result, err := factor.LeastSquares(x, a, b, nil)
	if err != nil {
		log.Fatal(err)
	}
	solution, _ := x.ToSlice()
	fmt.Printf("rank %d, x = %.6f\n", result.Rank, solution)
	// Output: rank 1, x = [1.000000 1.000000]
}

func ExampleNewSVD() {
	d := basalt.CPU()
	a, _ := basalt.DenseOf(d, 2, 3, []float64{3, 2, 2, 2, 3, -2})
	svd, err := factor.NewSVD(a, &factor.SVDOptions{Full: true})
	if err != nil {
		log.Fatal(err)
	}
	defer svd.Free()
	values, _ := basalt.NewVector[float64](d, 2)
	v, _ := basalt.NewDense[float64](d, 3, 3)
	if err := errors.Join(svd.Values(values), svd.V(v)); err != nil {
		log.Fatal(err)
	}
	sigma, _ := values.ToSlice()
	null, _ := v.Col(svd.Rank()).ToSlice()
	fmt.Printf("values %.4g, null space along (%.4g, %.4g, 1)\n", sigma, null[0]/null[2], null[1]/null[2])
	// Output: values [5 3], null space along (-2, 2, 1)
}
