package devicetest

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/cpu/kernel"
	"github.com/basalt-go/basalt/internal/driver"
)

// denseCall is an operation that is large enough to be shared, and what it writes.
type denseCall struct {
	run func() error
	dst *basalt.Dense[float64]
}

func denseCalls(t *testing.T, threads int) map[string]denseCall {
	d := (*basalt.Device)(driver.NewDevice(cpu.New(kernel.Best(), threads)))
	t.Cleanup(func() { _ = d.Close() })
	matrix := func(rows, cols int) *basalt.Dense[float64] {
		data := make([]float64, rows*cols)
		for i := range data {
			data[i] = math.Sqrt(float64(i%101)) / 999
		}
		return must(basalt.DenseOf(d, rows, cols, data))
	}
	calls := map[string]denseCall{}
	for _, s := range [][3]int{{70, 290, 270}, {9, 10, 9000}, {701, 1, 333}, {2500, 1, 130}, {5, 1, 30000}, {300, 301, 1}} {
		b := matrix(s[2], s[1])
		for layout, a := range []*basalt.Dense[float64]{matrix(s[0], s[2]), matrix(s[2], s[0]).T()} {
			c := matrix(s[0], s[1])
			calls[fmt.Sprint("MatMul ", s, layout)] = denseCall{func() error { return blas.MatMul(c, 0.7, a, b, 0.3) }, c}
		}
	}
	a, c, solved, multiplied := matrix(170, 170), matrix(170, 170), matrix(170, 110), matrix(110, 170).T()
	calls["Syrk"] = denseCall{func() error { return blas.Syrk(c, blas.Upper, 0.7, a, 0.3) }, c}
	calls["Trsm"] = denseCall{func() error { return blas.Trsm(solved, 0.7, a, blas.UnitLower) }, solved}
	calls["Trmm"] = denseCall{func() error { return blas.Trmm(multiplied, 0.7, a, blas.Upper) }, multiplied}
	return calls
}

func TestThreadCountChangesNoBitOfADenseProduct(t *testing.T) {
	want := map[string][]float64{}
	for _, threads := range []int{1, 2, 5} {
		for name, call := range denseCalls(t, threads) {
			if err := call.run(); err != nil {
				t.Fatal(err)
			}
			if got := must(call.dst.ToSlice()); threads == 1 {
				want[name] = got
			} else if !slices.Equal(got, want[name]) {
				t.Errorf("%s: %d threads give other results than 1", name, threads)
			}
		}
	}
}

func TestDenseProductsAllocateNothing(t *testing.T) {
	for name, call := range denseCalls(t, 1) {
		if n := testing.AllocsPerRun(2, func() { must(0, call.run()) }); n > 0 {
			t.Errorf("%s: %v allocations in a call", name, n)
		}
	}
}
