package dist_test

import (
	"cmp"
	"context"
	"fmt"

	"github.com/basalt-go/basalt/dist"
	"github.com/basalt-go/basalt/solve"
)

// This is a whole program, for mpiexec -n 4 ./program.
func Example() {
	dist.Main(func(ctx context.Context, world *dist.Comm) error {
		middle, err := solveRod(ctx, world, 10000)
		if err == nil && world.Rank() == 0 {
			fmt.Println(middle)
		}
		return err
	})
}

// solveRod returns the temperature in the middle of a heated rod of n points, whose ends are cold.
func solveRod(ctx context.Context, world *dist.Comm, n int) (float64, error) {
	dev, err := world.Open("cpu")
	if err != nil {
		return 0, err
	}
	rows, err := dist.EvenPartition(world, n)
	if err != nil {
		return 0, err
	}
	entries := dist.NewCOO[float64](n)
	for i, end := rows.Range(); i < end; i++ {
		entries.Add(i, i, 2)
		if i > 0 {
			entries.Add(i, i-1, -1)
			entries.Add(i-1, i, -1) // which may be another rank's row
		}
	}
	a, errA := dist.NewCSR(dev, rows, entries)
	m, errM := dist.AMG(ctx, a, nil)
	x, errX := dist.NewVector[float64](dev, rows)
	b, errB := dist.NewVector[float64](dev, rows)
	if err := cmp.Or(errA, errM, errX, errB, b.Local().Fill(2)); err != nil {
		return 0, err
	}
	if _, err := dist.CG(ctx, x, a, b, &solve.Options[float64]{Precond: m, RelTol: 1e-7}); err != nil {
		return 0, err
	}
	middle := []float64{0}
	if first, _ := rows.Range(); rows.Owner(n/2) == world.Rank() {
		if middle[0], err = x.Local().At(n/2 - first); err != nil {
			return 0, err
		}
	}
	err = dist.Broadcast(world, middle, rows.Owner(n/2))
	return middle[0], err
}
