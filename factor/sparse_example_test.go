package factor_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/factor"
)

func ExampleNewSparseCholesky() {
	ctx, dev := context.Background(), basalt.CPU()
	a, errA := basalt.CSROf(dev, 2, 2, []int{0, 2, 4}, []int{0, 1, 0, 1}, []float64{4, 1, 1, 3})
	b, errB := basalt.VectorOf(dev, []float64{6, 7})
	x, errX := basalt.NewVector[float64](dev, 2)
	f, errF := factor.NewSparseCholesky(ctx, a, nil)
	if err := cmp.Or(errA, errB, errX, errF, f.Apply(x, b)); err != nil {
		log.Fatal(err)
	}
	defer f.Free()
	fmt.Println(x.ToSlice())

	var pivot *basalt.PivotError
	if err := cmp.Or(a.Values().CopyFrom([]float64{4, 1, 1, -3}), f.Refactor(ctx, a)); errors.As(err, &pivot) {
		fmt.Println(pivot.Err, "at row", pivot.Index)
	}
	// Output:
	// [1 2] <nil>
	// matrix is not positive definite at row 1
}
