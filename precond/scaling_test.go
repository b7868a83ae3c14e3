package precond_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/precond"
)

func TestUpdateKeepsTheKindOfScaling(t *testing.T) {
	d := basalt.CPU(basalt.Threads(1))
	dense := func(entries ...float64) *basalt.Dense[float64] { return must(basalt.DenseOf(d, 2, 2, entries)) }
	first, second := must(dense(1, 1, 1, 1).ToCSR()), dense(-2, 4, 4, 0)
	factorsOnly := must(precond.Jacobi(first))
	for name, c := range map[string]struct {
		m     *precond.Diagonal[float64]
		ratio float64 // of the first factor to the second
	}{
		"AbsJacobi":    {must(precond.AbsJacobi(dense(1, 1, 1, 1))), 8.0 / 2},
		"NormalJacobi": {must(precond.NormalJacobi(first.T(), 4)), 32.0 / 36},
	} {
		factors := must(basalt.NewVector[float64](d, 2))
		if err := errors.Join(c.m.Update(t.Context(), second), c.m.Diagonal(factors)); err != nil {
			t.Fatal(name, err)
		}
		if got := must(factors.ToSlice()); slices.Min(got) <= 0 || got[0]/got[1] != c.ratio {
			t.Errorf("%s has the factors %v, want positive ones in the ratio %g", name, got, c.ratio)
		}
		if err := c.m.Update(t.Context(), factorsOnly); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s from an operator without entries: %v", name, err)
		}
	}
}
