package gonumx_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/gonumx"
	"github.com/basalt-go/basalt/solve"
)

func ExampleNewFloat64() {
	blas64.Use(gonumx.NewFloat64())

	a := mat.NewDense(2, 2, []float64{1, 2, 3, 4})
	var square mat.Dense
	square.Mul(a, a)
	fmt.Println(mat.Formatted(&square))
	// Output:
	// ⎡ 7  10⎤
	// ⎣15  22⎦
}

func ExampleWrapDense() {
	a := mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, 6})
	shared, err := gonumx.WrapDense(basalt.CPU(), a.T())
	if err != nil {
		log.Fatal(err)
	}
	if err := shared.Row(2).Fill(0); err != nil {
		log.Fatal(err)
	}
	fmt.Println(mat.Formatted(a))
	// Output:
	// ⎡1  2  0⎤
	// ⎣4  5  0⎦
}

func ExampleAsMatrix() {
	csr, err := basalt.CSROf(basalt.CPU(), 2, 2, []int{0, 2, 3}, []int{0, 1, 1}, []float64{2, 1, 3})
	if err != nil {
		log.Fatal(err)
	}
	a, err := gonumx.AsMatrix(csr)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v\ndeterminant %.3g\n", mat.Formatted(a), mat.Det(a))
	// Output:
	// ⎡2  1⎤
	// ⎣0  3⎦
	// determinant 6
}

func ExampleNewOperator() {
	dev, solution := basalt.CPU(), mat.NewVecDense(3, nil)
	a, err := gonumx.NewOperator(dev, mat.NewTridiag(3, []float64{-1, -1}, []float64{2, 2, 2}, []float64{-1, -1}))
	if err != nil {
		log.Fatal(err)
	}
	b, err := gonumx.VectorOf(dev, mat.NewVecDense(3, []float64{0, 0, 4}))
	if err != nil {
		log.Fatal(err)
	}
	x, err := gonumx.WrapVector(dev, solution)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := solve.CG(context.Background(), x, a, b, nil); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3g\n", mat.Formatted(solution.T()))
	// Output: [1  2  3]
}
