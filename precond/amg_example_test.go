package precond_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/gallery"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

func ExampleAMG() {
	coo, err := gallery.Poisson2D[float64](100)
	if err != nil {
		log.Fatal(err)
	}
	dev := basalt.CPU()
	a, errA := basalt.NewCSR(dev, coo)
	x, errX := basalt.NewVector[float64](dev, 10000)
	b, errB := basalt.VectorOf(dev, slices.Repeat([]float64{1}, 10000))
	m, errM := precond.AMG(context.Background(), a, nil)
	if err := errors.Join(errA, errX, errB, errM); err != nil {
		log.Fatal(err)
	}
	result, err := solve.CG(context.Background(), x, a, b, &solve.Options[float64]{Precond: m})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Hierarchy())
	fmt.Println(result.Iterations, "iterations")
	// Output:
	// level       rows     entries
	//     0      10000       49600
	//     1       1700       14928
	//     2        196        1698
	//     3         29         277
	// operator complexity 1.34, grid complexity 1.19, float32, last level inverted
	// 10 iterations
}
