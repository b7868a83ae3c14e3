// Heat follows a plate whose conductivity grows with its temperature. The matrix is assembled
// once; each implicit step gives it, and its preconditioner, new values.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/backend"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

// plate is the unit square with insulated edges, in side×side cells.
type plate struct {
	side     int
	step     float64 // of time
	hardness float64 // the conductivity is 1 + hardness·temperature
}

// assemble adds I + step·L, always at the same positions and in the same order.
func (p plate) assemble(m *basalt.COO[float64], u []float64) {
	m.Reset()
	link := func(i, j int) {
		w := p.step * float64(p.side*p.side) * (1 + p.hardness*(u[i]+u[j])/2)
		m.Add(i, i, w)
		m.Add(j, j, w)
		m.Add(i, j, -w)
		m.Add(j, i, -w)
	}
	for i := range u {
		m.Add(i, i, 1)
		if i%p.side > 0 {
			link(i, i-1)
		}
		if i >= p.side {
			link(i, i-p.side)
		}
	}
}

// advance overwrites the temperatures u with those after some steps.
func (p plate) advance(dev *basalt.Device, u []float64, steps int) error {
	ctx, triplets := context.Background(), basalt.NewCOO[float64](len(u), len(u))
	p.assemble(triplets, u)
	a, errA := basalt.NewCSR(dev, triplets)
	assembly, errAssembly := basalt.NewAssembly(a, triplets)
	m, errM := precond.AMG(ctx, a, nil)
	x, errX := basalt.VectorOf(dev, u)
	b, errB := basalt.NewVector[float64](dev, len(u))
	if err := cmp.Or(errA, errAssembly, errM, errX, errB); err != nil {
		return err
	}
	opts := &solve.Options[float64]{Precond: m, Workspace: new(solve.Workspace[float64])}
	for range steps {
		p.assemble(triplets, u)
		if err := cmp.Or(assembly.RefillFrom(triplets), m.Update(ctx, a), blas.Copy(b, x)); err != nil {
			return err
		}
		if _, err := solve.CG(ctx, x, a, b, opts); err != nil { // from the last temperatures
			return err
		}
		if err := x.CopyTo(u); err != nil {
			return err
		}
	}
	return nil
}

// wave is warm on the left and cold on the right.
func (p plate) wave() []float64 {
	u := make([]float64, p.side*p.side)
	for i := range u {
		u[i] = 1 + math.Cos(math.Pi*(float64(i%p.side)+0.5)/float64(p.side))
	}
	return u
}

func main() {
	name := flag.String("device", "auto", "cpu, mkl, openblas, cuda or auto")
	flag.Parse()
	dev, err := backend.Open(*name)
	if err != nil {
		log.Fatal(err)
	}
	p := plate{side: 300, step: 0.002, hardness: 2}
	u := p.wave()
	if err := cmp.Or(p.advance(dev, u, 20), dev.Close()); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("after 20 steps the temperatures lie between %.4f and %.4f\n", slices.Min(u), slices.Max(u))
}
