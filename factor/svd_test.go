package factor_test

import (
	"errors"
	"math"
	"sync"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/factor"
	"github.com/basalt-go/basalt/internal/fake"
)

var (
	_ basalt.Operator[float32]     = (*factor.SVD[float32])(nil)
	_ basalt.TransApplier[float32] = (*factor.SVD[float32])(nil)
)

func TestLeastSquaresSurvivesAFaultInAnyCall(t *testing.T) {
	d, backend := fake.Open(1 << 20)
	a, _ := basalt.DenseOf(d, 3, 2, []float64{1, 1, 2, 2, 3, 3})
	b, _ := basalt.VectorOf(d, []float64{2, 4, 6})
	x, _ := basalt.NewVector[float64](d, 2)
	live := d.Stats().LiveBytes
	for skip := 0; ; skip++ {
		backend.FailCalls(skip, 1)
		result, err := factor.LeastSquares(x, a, b, nil)
		if leaked := d.Stats().LiveBytes - live; leaked != 0 {
			t.Fatalf("a fault in call %d leaks %d bytes", skip, leaked)
		}
		if errors.Is(err, fake.ErrInjected) {
			continue
		}
		backend.FailCalls(0, 0)
		got, _ := x.ToSlice()
		if err != nil || skip == 0 || result.Rank != 1 || !(math.Abs(got[0]-1)+math.Abs(got[1]-1) < 1e-14) {
			t.Fatalf("after %d faults: rank %d, x = %v, %v", skip, result.Rank, got, err)
		}
		return
	}
}

func TestGoroutinesShareAnSVD(t *testing.T) {
	d := basalt.CPU()
	a, _ := basalt.DenseOf(d, 1, 2, []float64{3, 4})
	svd, err := factor.NewSVD(a, nil)
	if err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for id := range 4 {
		group.Go(func() {
			b, _ := basalt.VectorOf(d, []float64{25 * float64(id)})
			x, _ := basalt.NewVector[float64](d, 2)
			for range 200 {
				err := svd.Apply(x, b)
				if got, _ := x.ToSlice(); err != nil || !(math.Abs(got[0]-3*float64(id))+math.Abs(got[1]-4*float64(id)) < 1e-13) {
					t.Errorf("goroutine %d got %v, %v", id, got, err)
					return
				}
			}
		})
	}
	group.Wait()
}
