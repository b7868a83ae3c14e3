// Command modes finds the lowest tones of a square drum: it assembles the stiffness K and the
// mass M of a membrane from bilinear finite elements, and solves K·x = ω²·M·x.
//
//	go run ./examples/modes -cells 200 -device cuda
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/backend"
	"github.com/basalt-go/basalt/eigen"
)

func main() {
	device := flag.String("device", "auto", "cpu, mkl, openblas, cuda or auto")
	cells := flag.Int("cells", 100, "elements along each side")
	count := flag.Int("modes", 6, "how many modes to find")
	flag.Parse()

	dev, err := backend.Open(*device)
	if err != nil {
		log.Fatal(err)
	}
	result, err := modes(dev, *cells, *count)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s, %d iterations on %s\n", result.Choice.Why, result.Iterations, dev)
	for j, value := range result.Values {
		fmt.Printf("mode %d: frequency %.5f\n", j+1, math.Sqrt(value)/(2*math.Pi))
	}
}

// modes returns the smallest ω² of the unit square, with a fixed rim and a wave speed of 1.
func modes(dev *basalt.Device, cells, count int) (none eigen.Result, err error) {
	stiffness, mass := assemble(cells)
	k, err := basalt.NewCSR(dev, stiffness)
	if err != nil {
		return none, err
	}
	defer k.Free()
	m, err := basalt.NewCSR(dev, mass)
	if err != nil {
		return none, err
	}
	defer m.Free()

	nodes, _ := k.Dims()
	shapes, err := basalt.NewDense[float64](dev, nodes, count) // receives a mode in each column
	if err != nil {
		return none, err
	}
	defer shapes.Free()
	return eigen.Auto(context.Background(), shapes, k, &eigen.Options[float64]{Mass: m})
}

// assemble returns K and M for the inner nodes. Both are products of a string's matrices along the two axes.
func assemble(cells int) (stiffness, mass *basalt.COO[float64]) {
	side, h := max(0, cells-1), 1/float64(cells)
	k, m := [3]float64{-1 / h, 2 / h, -1 / h}, [3]float64{h / 6, 4 * h / 6, h / 6}
	stiffness, mass = basalt.NewCOO[float64](side*side, side*side), basalt.NewCOO[float64](side*side, side*side)
	for node := range side * side {
		for neighbour := range 9 {
			i, j := neighbour%3, neighbour/3
			if x, y := node%side+i-1, node/side+j-1; min(x, y) >= 0 && max(x, y) < side {
				_ = stiffness.Add(node, y*side+x, k[i]*m[j]+m[i]*k[j])
				_ = mass.Add(node, y*side+x, m[i]*m[j])
			}
		}
	}
	return stiffness, mass
}
