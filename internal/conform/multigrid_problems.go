package conform

import (
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/gallery"
	"github.com/basalt-go/basalt/precond"
)

// multigridProblem is a kind of matrix on which multigrid must need few iterations.
type multigridProblem[T basalt.Float] struct {
	name string
	// most bounds the iterations to 1e-8, and in float32 to 1e-3.
	most   int
	matrix func(*trial) *matrix[T]
	opts   func(*trial) precond.AMGOptions[T] // or nil
}

func fromGallery[T basalt.Float](spec string) func(*trial) *matrix[T] {
	return func(t *trial) *matrix[T] {
		coo, err := gallery.Named[T](spec)
		t.ok(err)
		host := basalt.CPU(basalt.Threads(1))
		a, err := basalt.NewCSR(host, coo)
		t.ok(err)
		m := new(matrix[T])
		m.Rows, m.Cols = a.Dims()
		m.Start, m.Column, m.Values, err = basalt.CSRArrays[int32](a)
		t.ok(err)
		t.ok(host.Close())
		return m
	}
}

// planeSide is the side of the grid of diffusionPlane.
const planeSide = 40

// diffusionPlane is diffusion on a square, where the link between nodes i < j has the given
// coefficient. The nodes of the first column are linked to zero by ground.
func diffusionPlane[T basalt.Float](ground float64, link func(i, j int) float64) *matrix[T] {
	const n = planeSide * planeSide
	return fromRows(n, n, func(i int, put func(int, T)) {
		columns, values := [5]int{i - planeSide, i - 1, i, i + 1, i + planeSide}, [5]float64{}
		switch i % planeSide {
		case 0:
			columns[1], values[2] = -1, ground
		case planeSide - 1:
			columns[3] = -1
		}
		for k, j := range columns {
			if j != i && 0 <= j && j < n {
				values[k] = -link(min(i, j), max(i, j))
				values[2] -= values[k]
			}
		}
		for k, j := range columns {
			put(j, T(values[k]))
		}
	})
}

func evenLinks(_, _ int) float64 { return 1 }

// roughLinks lie within spread of 1.
func roughLinks(spread float64) func(i, j int) float64 {
	return func(i, j int) float64 { return 1 + spread*math.Sin(float64(i*j)) }
}

// islandLinks are stiff within squares of five nodes that do not touch.
func islandLinks(stiff float64) func(i, j int) float64 {
	inside := func(i int) bool { return i%planeSide%8 > 2 && i/planeSide%8 > 2 }
	return func(i, j int) float64 {
		if inside(i) && inside(j) {
			return stiff
		}
		return 1
	}
}

// changed returns m with other values.
func (m *matrix[T]) changed(value func(i, j int, v T) T) *matrix[T] {
	values := make([]T, len(m.Values))
	for i := range m.Rows {
		for k := m.Start[i]; k < m.Start[i+1]; k++ {
			values[k] = value(i, int(m.Column[k]), m.Values[k])
		}
	}
	return m.withValues(values)
}

func (m *matrix[T]) scaled(by T) *matrix[T] {
	return m.changed(func(_, _ int, v T) T { return by * v })
}

func (m *matrix[T]) shifted(by T) *matrix[T] {
	return m.changed(func(i, j int, v T) T {
		if i == j {
			return v + by
		}
		return v
	})
}

// withDirichletRows cuts every 37th node loose, and gives it the diagonal entry fixed.
func withDirichletRows[T basalt.Float](fixed T) func(*trial) *matrix[T] {
	return func(*trial) *matrix[T] {
		return diffusionPlane[T](0, evenLinks).changed(func(i, j int, v T) T {
			switch {
			case i%37 != 0 && j%37 != 0:
				return v
			case i == j:
				return fixed
			}
			return 0
		})
	}
}

// columnsOf returns vectors of one length as the columns of a matrix.
func columnsOf[T basalt.Float](t *trial, vectors ...[]T) *basalt.Dense[T] {
	return owned(basalt.DenseOf(t.device, len(vectors), len(vectors[0]), slices.Concat(vectors...)))(t).T()
}

func rigidModes[T basalt.Float](side int) func(*trial) precond.AMGOptions[T] {
	return func(t *trial) precond.AMGOptions[T] {
		modes, err := gallery.RigidBodyModes[T](t.device, side)
		t.ok(err)
		t.later(modes.Free)
		return precond.AMGOptions[T]{BlockSize: 3, NearNull: modes, CoarsestRows: 60}
	}
}

func multigridProblems[T basalt.Float]() []multigridProblem[T] {
	plane := func(ground float64, link func(i, j int) float64, scale T) func(*trial) *matrix[T] {
		return func(*trial) *matrix[T] { return diffusionPlane[T](ground, link).scaled(scale) }
	}
	with := func(o precond.AMGOptions[T]) func(*trial) precond.AMGOptions[T] {
		return func(*trial) precond.AMGOptions[T] { return o }
	}
	huge := T(math.Pow(10, byPrecision[T](15.0, 150.0)))
	units := func(i int) T { return T(math.Pow(-10, float64(i%3))) }
	// Most of the pieces are small enough to shrink to one unknown, whose diagonal entry is then zero.
	pieces := func(i, j int) float64 {
		if i < 400 && (i%planeSide/2 != j%planeSide/2 || i/planeSide/2 != j/planeSide/2) {
			return 0
		}
		return roughLinks(0.3)(i, j)
	}
	return []multigridProblem[T]{
		{"poisson", 12, fromGallery[T]("poisson3d:14"), nil},
		{"poisson/large", 13, fromGallery[T]("diffusion3d:41"), nil},
		{"line", 11, fromGallery[T]("toeplitz:400"), nil},
		{"anisotropic", 14, fromGallery[T]("anisotropic3d:12"), nil},
		{"mesh", 13, fromGallery[T]("mesh:1500"), nil},
		{"power-law", 9, fromGallery[T]("powerlaw:1500"), nil},
		{"convection", 18, fromGallery[T]("convection3d:12"), nil},
		{"elasticity", 17, fromGallery[T]("elasticity3d:7"), rigidModes[T](7)},
		{"blocks", 36, fromGallery[T]("elasticity3d:6"), with(precond.AMGOptions[T]{BlockSize: 3})},
		{"jumps", 14, plane(1, islandLinks(byPrecision[T](1e2, 1e6)), 1), nil},
		{"neumann", 13, plane(0, roughLinks(0.3), 1), nil},
		{"neumann-pieces", 13, plane(0, pieces, 1), nil},
		{"nearly-singular", 13, plane(byPrecision[T](1e-2, 1e-10), evenLinks, 1), nil},
		{"dirichlet-rows", 13, withDirichletRows[T](1), nil},
		{"penalty-rows", 13, withDirichletRows[T](1e30), nil},
		{"negative", 12, plane(1, evenLinks, -1), nil},
		{"huge", 12, plane(1, evenLinks, huge), nil},
		{"tiny", 12, plane(1, evenLinks, 1/huge), nil},
		{"degree-1", 19, plane(1, evenLinks, 1), with(precond.AMGOptions[T]{Degree: 1})},
		{"degree-8", 7, plane(1, evenLinks, 1), with(precond.AMGOptions[T]{Degree: 8, CoarsestRows: 1})},
		{"diagonal", 3, func(t *trial) *matrix[T] { return diagonalMatrix(reals[T](t, 500)...) }, nil},
		{"inverted", 2, fromGallery[T]("frank:30"), nil},
		{"dominant", 6, func(*trial) *matrix[T] { return diffusionPlane[T](1, evenLinks).shifted(100) }, nil},
		{"units", 14, func(*trial) *matrix[T] {
			return diffusionPlane[T](1, evenLinks).changed(func(i, j int, v T) T { return units(i) * v * units(j) })
		}, func(t *trial) precond.AMGOptions[T] {
			// The second vector depends on the first.
			null := generate(planeSide*planeSide, func(i int) T { return 1 / units(i) })
			return precond.AMGOptions[T]{NearNull: columnsOf(t, null, null)}
		}},
	}
}
