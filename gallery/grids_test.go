package gallery

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/basalt-go/basalt"
)

// The reference looks at every pair of nodes, so it shares no indexing with the stencil routine.
func TestConstantStencils(t *testing.T) {
	const n = 4
	for spec, coupling := range map[string]map[point]float64{
		"poisson2d:4":     {{}: 4, {1, 0, 0}: -1, {0, 1, 0}: -1},
		"poisson3d:4":     {{}: 6, {1, 0, 0}: -1, {0, 1, 0}: -1, {0, 0, 1}: -1},
		"anisotropic3d:4": {{}: 2.04, {1, 0, 0}: -1, {0, 1, 0}: -0.01, {0, 0, 1}: -0.01},
		"stencil27:4": {
			{}: 26, {1, 0, 0}: -1, {0, 1, 0}: -1, {0, 0, 1}: -1,
			{1, 1, 0}: -1, {1, 0, 1}: -1, {0, 1, 1}: -1, {1, 1, 1}: -1,
		},
	} {
		gap := func(a, b int) int { return max(a-b, b-a) }
		for i, row := range dense(named(spec)) {
			for j, got := range row {
				if want := coupling[point{gap(i%n, j%n), gap(i/n%n, j/n%n), gap(i/n/n, j/n/n)}]; got != want {
					t.Fatalf("%s: entry (%d, %d) is %g, want %g", spec, i, j, got, want)
				}
			}
		}
	}
}

func isInner(p point, n int) bool { return p.plus(cube(-1)).within(cube(n - 2)) }

func TestRowsSumToZeroAwayFromTheBoundary(t *testing.T) {
	for _, spec := range []string{"diffusion3d:6", "convection3d:6"} {
		for i, sum := range rowSums(named(spec)) {
			if inner := isInner(nodeAt(i, cube(6)), 6); inner && !near(sum, 0, 1e-13) || !inner && sum < 0.5 {
				t.Fatalf("%s: row %d sums to %g", spec, i, sum)
			}
		}
	}
}

func TestDiffusionValuesDoNotCompress(t *testing.T) {
	const n = 12
	m := must(Diffusion3D[float64](n))
	distinct := map[float64]bool{}
	for e := range m.All() {
		if float64(float32(e.Value)) == e.Value || e.Row != e.Col && !near(e.Value, -1, 0.5) {
			t.Fatalf("entry %v", e)
		}
		distinct[e.Value] = true
	}
	if want := (m.Len() + n*n*n) / 2; len(distinct) != want {
		t.Errorf("%d distinct values, want %d", len(distinct), want)
	}
}

// For a linear u the Laplacian vanishes and upwind differences are exact.
func TestConvectionCarriesLinearFunctionsWithTheFlow(t *testing.T) {
	const n, h = 7, 1.0 / 8
	m := must(Convection3D[float64](n))
	coordinates := func(i int) [3]float64 {
		p := nodeAt(i, cube(n))
		return [3]float64{h * float64(p.x+1), h * float64(p.y+1), h * float64(p.z+1)}
	}
	for axis := range 3 {
		u := make([]float64, n*n*n)
		for i := range u {
			u[i] = coordinates(i)[axis]
		}
		for i, got := range times(m, u) {
			c := coordinates(i)
			flow := [3]float64{100 * (0.5 - c[1]), 100 * (c[0] - 0.5), 25}
			if want := h * h * flow[axis]; isInner(nodeAt(i, cube(n)), n) && !near(got, want, 1e-13) {
				t.Fatalf("axis %d, node %d: got %g, want %g", axis, i, got, want)
			}
		}
	}
}

func TestConvectionIsAPositiveRealMMatrix(t *testing.T) {
	m := must(Convection3D[float64](6))
	symmetricPart := dense(m)
	for e := range m.All() {
		if (e.Value > 0) != (e.Row == e.Col) {
			t.Fatalf("entry %v has the wrong sign", e)
		}
		symmetricPart[e.Col][e.Row] += e.Value
	}
	if !hasCholesky(symmetricPart) {
		t.Error("A + Aᵀ is not positive definite")
	}
}

func TestBadAnisotropy(t *testing.T) {
	for _, epsilon := range []float64{0, -1, 2, math.NaN(), math.Inf(1)} {
		if _, err := Anisotropic3D[float64](3, epsilon); !errors.Is(err, basalt.ErrInvalid) {
			t.Errorf("epsilon %g: %v", epsilon, err)
		}
	}
}

func TestRigidBodyModesStrainOnlyTheClampedLayer(t *testing.T) {
	const n = 5
	m, columns := must(Elasticity3D[float64](n)), must(RigidBodyModes[float64](basalt.CPU(), n))
	modes := slices.Collect(slices.Chunk(must(columns.T().ToSlice()), 3*n*n*n))
	if len(modes) != 6 || slices.Max(rowLengths(m)) != 81 {
		t.Fatalf("%d modes, longest row %d", len(modes), slices.Max(rowLengths(m)))
	}
	for k, mode := range modes {
		forces := times(m, mode)
		if free := forces[3*n*n:]; !near(math.Sqrt(dot(free, free)), 0, 1e-13) || dot(mode, forces) < 1 {
			t.Errorf("mode %d: forces of %g above the clamp, energy %g", k, math.Sqrt(dot(free, free)), dot(mode, forces))
		}
		for l, other := range modes[:k] {
			if dot(mode, other) != 0 {
				t.Errorf("modes %d and %d are not orthogonal", k, l)
			}
		}
	}
}

// Trilinear elements hold these displacements exactly, and all vanish at the
// clamp, so uᵀAu must be the continuum's ∫ λ(tr ε)² + 2με:ε.
func TestElasticEnergyMatchesTheContinuum(t *testing.T) {
	const (
		n, poisson = 4, 0.3
		lambda, mu = poisson / ((1 + poisson) * (1 - 2*poisson)), 1 / (2 * (1 + poisson))
	)
	meanSquare := func(from int) float64 { return float64(from*from+from) + 1.0/3 } // of t over [from, from+1]
	for _, c := range []struct {
		name         string
		axis         int
		displacement func(x, height int) int
		density      func(element point) float64
	}{
		{"stretch", 2, func(_, height int) int { return height }, func(point) float64 { return lambda + 2*mu }},
		{"shear", 1, func(_, height int) int { return height }, func(point) float64 { return mu }},
		{"bend", 2, func(x, height int) int { return x * height }, func(e point) float64 {
			return (lambda+2*mu)*meanSquare(e.x) + mu*meanSquare(e.z)
		}},
	} {
		u := make([]float64, 3*n*n*n)
		for node := range n * n * n {
			p := nodeAt(node, cube(n))
			u[3*node+c.axis] = float64(c.displacement(p.x, p.z+1))
		}
		var want float64
		for element := range (n - 1) * (n - 1) * n {
			want += elasticModuli.nearOne(uint64(element)) * c.density(nodeAt(element, point{n - 1, n - 1, n}))
		}
		if got := dot(u, times(must(Elasticity3D[float64](n)), u)); !near(got, want, 1e-12*want) {
			t.Errorf("%s: energy %g, want %g", c.name, got, want)
		}
	}
}
