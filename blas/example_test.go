package blas_test

import (
	"fmt"
	"log"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
)

func ExampleAxpy() {
	v, err := basalt.VectorOf(basalt.CPU(), []float64{1, 1, 1, 2})
	if err != nil {
		log.Fatal(err)
	}
	x, y := v.Slice(0, 2), v.Slice(2, 4)
	if err := blas.Axpy(y, 2, x); err != nil {
		log.Fatal(err)
	}
	fmt.Println(blas.Nrm2(y))
	fmt.Println(blas.Axpy(y, 2, v))
	// Output:
	// 5 <nil>
	// blas.Axpy: y has 2 elements, x has 4
}

// The Gram matrix AᵀA. A transpose is a view, so nothing is copied.
func ExampleMatMul() {
	dev := basalt.CPU()
	a, _ := basalt.DenseOf(dev, 3, 2, []float64{1, 2, 3, 4, 5, 6})
	gram, _ := basalt.NewDense[float64](dev, 2, 2)
	if err := blas.MatMul(gram, 1, a.T(), a, 0); err != nil {
		log.Fatal(err)
	}
	fmt.Println(gram.ToSlice())
	// Output: [35 44 44 56] <nil>
}

// The residual r = b − A·x, with a sparse A.
func ExampleMatVec() {
	dev := basalt.CPU()
	a, _ := basalt.CSROf(dev, 2, 2, []int{0, 2, 3}, []int{0, 1, 1}, []float64{2, 1, 3})
	x, _ := basalt.VectorOf(dev, []float64{1, 1})
	r, _ := basalt.VectorOf(dev, []float64{3, 4})
	if err := blas.MatVec(r, -1, a, x, 1); err != nil {
		log.Fatal(err)
	}
	fmt.Println(r)
	// Output: [0 1]
}
