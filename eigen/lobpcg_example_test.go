package eigen_test

import (
	"context"
	"fmt"
	"log"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/eigen"
	"github.com/basalt-go/basalt/gallery"
)

func ExampleAuto() {
	dev := basalt.CPU()
	entries, _ := gallery.Poisson2D[float64](30)
	a, _ := basalt.NewCSR(dev, entries)
	x, _ := basalt.NewDense[float64](dev, 30*30, 3) // a column for each eigenvector

	result, err := eigen.Auto(context.Background(), x, a, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.6f by %s with %s\n", result.Values, result.Choice.Method, result.Choice.Precond)
	// Output: [0.020523 0.051201 0.051201] by lobpcg with cholesky
}

func ExampleShiftInvert() {
	dev := basalt.CPU()
	entries, _ := gallery.Poisson2D[float64](10)
	a, _ := basalt.NewCSR(dev, entries)
	x, _ := basalt.NewDense[float64](dev, 10*10, 2)

	result, err := eigen.ShiftInvert(context.Background(), x, a, 0.4, nil) // the two nearest to 0.4
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.6f\n", result.Values)
	// Output: [0.398507 0.398507]
}
