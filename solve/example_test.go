package solve_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

func ExampleCG() {
	dev := basalt.CPU()
	a, errA := basalt.CSROf(dev, 2, 2, []int{0, 2, 4}, []int{0, 1, 0, 1}, []float64{4, 1, 1, 3})
	b, errB := basalt.VectorOf(dev, []float64{6, 7})
	x, errX := basalt.NewVector[float64](dev, 2)
	m, errM := precond.Jacobi(a)
	if err := errors.Join(errA, errB, errX, errM); err != nil {
		log.Fatal(err)
	}
	result, err := solve.CG(context.Background(), x, a, b, &solve.Options[float64]{RelTol: 1e-10, Precond: m})
	if err != nil {
		log.Fatal(err)
	}
	solution, err := x.ToSlice()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.6f, %s in %d iterations\n", solution, result.Reason, result.Iterations)
	// Output: [1.000000 2.000000], converged in 2 iterations
}

func ExampleAuto() {
	dev := basalt.CPU()
	a, errA := basalt.CSROf(dev, 2, 2, []int{0, 2, 4}, []int{0, 1, 0, 1}, []float64{1, 2, 2, 1})
	b, errB := basalt.VectorOf(dev, []float64{5, 4})
	x, errX := basalt.NewVector[float64](dev, 2)
	result, err := solve.Auto(context.Background(), x, a, b, nil)
	if err := errors.Join(errA, errB, errX, err); err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Choice.Method+":", result.Choice.Why)
	// Output: ldl: the matrix is symmetric, with a positive diagonal; cholesky found it indefinite
}

// Three steps of cooling by the implicit Euler method, with one factorization.
func ExampleSystem() {
	dev := basalt.CPU()
	a, errA := basalt.CSROf(dev, 2, 2, []int{0, 2, 4}, []int{0, 1, 0, 1}, []float64{1.5, -0.5, -0.5, 1.5})
	u, errU := basalt.VectorOf(dev, []float64{8, 0})
	before, errB := basalt.NewVector[float64](dev, 2)
	system, errS := solve.NewSystem(a, &solve.SystemOptions{Solves: 3})
	if err := errors.Join(errA, errU, errB, errS); err != nil {
		log.Fatal(err)
	}
	defer system.Free()
	for range 3 {
		errCopy := before.Copy(u)
		result, err := system.Solve(context.Background(), u, before, nil)
		temperatures, errRead := u.ToSlice()
		if err := errors.Join(errCopy, err, errRead); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%.1f by %s\n", temperatures, result.Choice.Method)
	}
	// Output:
	// [6.0 2.0] by cholesky
	// [5.0 3.0] by cholesky
	// [4.5 3.5] by cholesky
}
