package gemm

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/basalt-go/basalt/internal/cpu/kernel"
)

// TestMain seeds the property tests, unless the command line does.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// anyEngine has a tile of any instruction set and blocks so small that small
// matrices span several. Its chunks run in random order on random workers.
func anyEngine(t *rapid.T) *engine[float64] {
	threads, random := rapid.IntRange(1, 4).Draw(t, "threads"), rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "schedule"), 0))
	tile := rapid.SampledFrom([][2]int{{4, 4}, {6, 8}, {6, 16}, {8, 24}, {8, 48}}).Draw(t, "tile")
	return &engine[float64]{
		kernels:  *portable[float64](tile[0], tile[1]),
		blocking: blocking{rapid.IntRange(5, 50).Draw(t, "depth"), rapid.IntRange(1, 30000).Draw(t, "bBytes"), rapid.IntRange(1, 9000).Draw(t, "aBytes")},
		threads:  threads,
		run: func(chunks, _ int, task func(worker, chunk int)) {
			for _, chunk := range random.Perm(chunks) {
				task(random.IntN(threads), chunk)
			}
		},
	}
}

// anyMatrix holds small integers, whose sums are exact in any order.
func anyMatrix(t *rapid.T, rows, cols int) (view[float64], []float64) {
	byColumn, gap := rapid.Bool().Draw(t, "byColumn"), rapid.SampledFrom([]int{0, 1, 260}).Draw(t, "gap")
	if byColumn {
		rows, cols = cols, rows
	}
	data, random := make([]float64, rows*(cols+gap)), rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)
	for i := range data {
		data[i] = float64(random.Uint64()%7) - 3
	}
	v := view[float64]{&data[0], cols + gap, 1}
	if byColumn {
		v = v.transposed()
	}
	return v, data
}

func TestAnyBlockingGivesTheProduct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.SampledFrom([]int{1, 2, 7, 33, 49, 70, 101, 150})
		p := product[float64]{m: size.Draw(t, "m"), n: size.Draw(t, "n"), k: size.Draw(t, "k"), alpha: -2, beta: float64(rapid.IntRange(0, 2).Draw(t, "beta"))}
		if p.part = part(rapid.IntRange(-1, 1).Draw(t, "part")); p.part != whole {
			p.n = p.m
		}
		var got []float64
		p.a, _ = anyMatrix(t, p.m, p.k)
		p.b, _ = anyMatrix(t, p.k, p.n)
		p.c, got = anyMatrix(t, p.m, p.n)
		want := slices.Clone(got)
		for i := range p.m {
			for j, end := p.columnsOf(i); j < end; j++ {
				sum := 0.0
				for inner := range p.k {
					sum += *p.a.at(i, inner) * *p.b.at(inner, j)
				}
				want[i*p.c.row+j*p.c.col] = p.alpha*sum + p.beta**p.c.at(i, j)
			}
		}
		if anyEngine(t).product(&p); !slices.Equal(got, want) {
			t.Fatal("C differs from plain loops")
		}
	})
}

func TestMatVecInBandsGivesTheProduct(t *testing.T) {
	const m, k = 131, 5*leastBandColumns + 3
	for _, stride := range []int{1, 2} {
		a, x, got, want := make([]float64, m*k), make([]float64, k*stride), make([]float64, m), make([]float64, m)
		for i := range a {
			a[i], x[i/m*stride], got[i%m] = float64(i%7-3), float64(i/m%5-2), float64(i%m)
		}
		for i := range a {
			want[i%m] -= 2 * a[i] * x[i/m*stride]
		}
		for i := range want {
			want[i] += 3 * got[i]
		}
		e := New[float64](kernel.Best().Name, 2, func(chunks, _ int, task func(worker, chunk int)) {
			if chunks != 4 {
				t.Errorf("%d chunks, want 4 bands", chunks)
			}
			for chunk := chunks - 1; chunk >= 0; chunk-- {
				task(chunk%2, chunk)
			}
		}).(*engine[float64])
		p := product[float64]{m, 1, k, view[float64]{&got[0], 1, 1}, view[float64]{&a[0], 1, m}, view[float64]{&x[0], stride, 1}, -2, 3, whole}
		if e.product(&p); !slices.Equal(got, want) {
			t.Errorf("with a stride of %d in x, y differs from plain loops", stride)
		}
	}
}

func TestSolvingUndoesMultiplying(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		op := triangular[float64]{
			m: rapid.SampledFrom([]int{1, 5, 17, 60, leafRows + 1, 200}).Draw(t, "m"), n: rapid.IntRange(1, 60).Draw(t, "n"),
			alpha: 2, upper: rapid.Bool().Draw(t, "upper"), unit: rapid.Bool().Draw(t, "unit"),
		}
		var got []float64
		op.a, _ = anyMatrix(t, op.m, op.m)
		op.b, got = anyMatrix(t, op.m, op.n)
		for i := range op.m {
			*op.a.at(i, i) += 4
		}
		e, want := anyEngine(t), slices.Clone(got)
		e.triangular(op)
		op.inverse, op.alpha = true, 0.5
		if e.triangular(op); !slices.Equal(got, want) {
			t.Fatal("A⁻¹·A·B differs from B")
		}
	})
}
