package plan

import (
	"math"
	"slices"
	"testing"

	"github.com/basalt-go/basalt/internal/sparse"
)

// grid is the pattern of a grid's Laplacian.
func grid(side, dimensions int) *sparse.Pattern {
	n := int(math.Pow(float64(side), float64(dimensions)))
	p := &sparse.Pattern{Rows: n, Cols: n, Start: []int32{0}}
	for i := range n {
		for step := 1; step < n; step *= side {
			if i/step%side > 0 {
				p.Column = append(p.Column, int32(i-step))
			}
			if i/step%side < side-1 {
				p.Column = append(p.Column, int32(i+step))
			}
		}
		p.Start = append(p.Start, int32(len(p.Column)))
	}
	return p
}

func TestShapeOfGrids(t *testing.T) {
	for dimensions, side := range map[int]int{1: 100_000, 2: 500, 3: 60} {
		got := explore(grid(side, dimensions))
		for _, ratio := range []float64{got.Depth / float64(dimensions*side), got.Width / math.Pow(float64(side), float64(dimensions-1))} {
			if !(0.4 < ratio && ratio < 2.5) {
				t.Errorf("%d^%d: %+v", side, dimensions, got)
			}
		}
	}
}

func TestChoiceFollowsSizeAndDevice(t *testing.T) {
	for _, c := range []struct {
		side int
		gpu  bool
		want string
	}{{6, false, "cholesky"}, {30, false, "cg with jacobi"}, {150, false, "cg with amg"}, {150, true, "cg with jacobi"}} {
		n := c.side * c.side * c.side
		q := Request{GPU: c.gpu, RelTol: 1e-8, Name: Name{Auto, Auto}, Profile: Profile{
			Rows: n, Cols: n, Entries: 7 * n, Symmetric: true, OneSign: true, Diffusive: true, Dominance: 1,
			Shape: Shape{2.5 * float64(c.side), float64(c.side * c.side)},
		}}
		if got := q.Ladder().Next().String(); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestWatchGivesUpOnlyASlowRung(t *testing.T) {
	for rate, wantLoss := range map[float64]bool{0.7: false, 0.999: true, 1.1: true} {
		w, lost := Watch{Rung: &Rung{Iteration: 1}, Target: 1e-8}, false
		for k, residual := 0, 1.0; k < 50 && !lost; k++ {
			residual *= rate
			w.See(residual)
			lost = w.LosesTo(100)
		}
		if lost != wantLoss {
			t.Errorf("at a rate of %v the rung lost: %v", rate, lost)
		}
	}
}

func TestMeasureTellsSymmetry(t *testing.T) {
	p := grid(40, 2)
	for name, c := range map[string]struct {
		value func(i, j int) float64
		want  bool
	}{
		"equal":             {func(i, j int) float64 { return float64(i * j % 7) }, true},
		"equal to rounding": {func(i, j int) float64 { return 1 + 1e-15*float64(i%2) }, true},
		"skew":              {func(i, j int) float64 { return float64(i - j) }, false},
		"one entry":         {func(i, j int) float64 { return 1 + 1e-9*float64(1-min(1, (i-803)*(i-803)+(j-804)*(j-804))) }, false},
		"two that oppose":   {func(i, j int) float64 { return float64(2 - min(1, (i-3)*(i-3)+(j-4)*(j-4), (i-6)*(i-6)+(j-5)*(j-5))) }, false},
	} {
		m := sparse.CSR[float64]{Rows: p.Rows, Cols: p.Cols, Start: p.Start}
		for i := range p.Rows {
			for _, j := range slices.Sorted(slices.Values(p.Row(i))) {
				m.Column, m.Values = append(m.Column, j), append(m.Values, c.value(i, int(j)))
			}
		}
		if got, err := Measure(sparse.Alone, m); err != nil || got.Symmetric != c.want {
			t.Errorf("%s: %+v, %v", name, got, err)
		}
	}
}
