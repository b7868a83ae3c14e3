package precond_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/gallery"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

func ExampleJacobi() {
	a, err := basalt.CSROf(basalt.CPU(), 2, 2, []int{0, 2, 3}, []int{0, 1, 0}, []float64{4, 1, 1})
	if err != nil {
		log.Fatal(err)
	}
	_, err = precond.Jacobi(a) // the entry (1, 1) is absent
	fmt.Println(err)
	// Output: precond.Jacobi: matrix is singular: the diagonal entry is zero or too small to invert as a float64 in row 1 (counting from 0)
}

func ExampleIC0() {
	dev := basalt.CPU()
	coo, errCOO := gallery.Poisson2D[float64](30)
	a, errA := basalt.NewCSR(dev, coo)
	m, errM := precond.IC0(a, nil)
	x, errX := basalt.NewVector[float64](dev, 900)
	b, errB := basalt.VectorOf(dev, slices.Repeat([]float64{1}, 900))
	if err := errors.Join(errCOO, errA, errM, errX, errB); err != nil {
		log.Fatal(err)
	}
	for range 2 {
		result, err := solve.CG(context.Background(), x, a, b, &solve.Options[float64]{Precond: m})
		fmt.Println(result.Converged, m.Shift())
		// New values on the same pattern reuse the analysis.
		if err := errors.Join(err, blas.MatScale(a, 2), m.Update(context.Background(), a)); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// true 0
	// true 0
}
