package gallery

import (
	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// Elasticity3D returns the stiffness matrix of a linear elastic block made of
// trilinear unit cubes, with n×n×n free nodes. One more layer of nodes, at
// z = −1, is clamped; the other five faces are free. Poisson's ratio is 0.3 and
// Young's modulus is random between 0.5 and 1.5 in each element.
//
// The matrix is symmetric positive definite, with 3n³ rows of up to 81 entries.
// Rows 3p, 3p+1 and 3p+2 are node p's displacements along x, y and z.
// A block with n = 1 has no elements and is refused.
func Elasticity3D[T basalt.Float](n int) (*basalt.COO[T], error) {
	return build[T]("gallery.Elasticity3D", elasticity3D(n))
}

// RigidBodyModes returns six columns, on d, for the matrix of [Elasticity3D]: the unit
// translations along x, y and z, then the rotations about those axes through
// the centre of the free nodes. They are orthogonal but not normalized.
// The matrix maps them to zero except at the nodes next to the clamp (z = 0),
// so they are the near null space that algebraic multigrid asks for.
func RigidBodyModes[T basalt.Float](d *basalt.Device, n int) (*basalt.Dense[T], error) {
	const op, count = "gallery.RigidBodyModes", 6
	m := elasticity3D(n)
	if m.err != nil {
		return nil, fault.In(op, m.err)
	}
	modes, err := hostmem.Make[T](m.rows * count)
	if err != nil {
		return nil, fault.In(op, err)
	}
	centre := T(n-1) / 2
	for node := range m.rows / 3 {
		p := nodeAt(node, cube(n))
		position := [3]T{T(p.x) - centre, T(p.y) - centre, T(p.z) - centre}
		for axis := range 3 {
			next, last := (axis+1)%3, (axis+2)%3
			modes[(3*node+axis)*count+axis] = 1
			modes[(3*node+next)*count+3+axis] = -position[last]
			modes[(3*node+last)*count+3+axis] = position[next]
		}
	}
	dense, err := basalt.DenseOf(d, m.rows, count, modes)
	return dense, fault.In(op, err)
}

func elasticity3D(n int) recipe {
	if n == 1 {
		return recipe{err: fault.New(fault.ErrInvalid, "an elastic block needs at least 2 nodes along a side, not 1")}
	}
	stiffness := cubeStiffness()
	elements := point{n - 1, n - 1, n} // the first layer touches the clamp
	var corners [8]point
	for c := range corners {
		corners[c] = nodeAt(c, cube(2))
	}
	return stencil{cube(n), 3, twentySevenPoints, func(p point, unknown int, out []float64) {
		clear(out)
		// Every row adds its elements in the same order, which keeps the sums symmetric.
		for a, corner := range corners {
			element := point{p.x - corner.x, p.y - corner.y, p.z - corner.z + 1}
			if !element.within(elements) {
				continue
			}
			modulus := elasticModuli.nearOne(uint64(element.number(elements)))
			for b, other := range corners {
				k := other.plus(cube(1)).number(cube(3)) - corner.number(cube(3))
				for u := range 3 {
					out[3*k+u] += float64(modulus * stiffness[3*a+unknown][3*b+u])
				}
			}
		}
	}}.recipe()
}

// cubeStiffness returns the element matrix for Young's modulus 1. With shape
// functions N and Gᵢⱼ = ∫ ∂ᵢNₐ ∂ⱼN_b, the entry for displacement i of corner a
// and j of corner b is λ·Gᵢⱼ + μ·Gⱼᵢ + μ·δᵢⱼ·trace G. Poisson's ratio 0.3 gives
// λ = 15/26 and μ = 10/26, so integers hold everything until the last division.
func cubeStiffness() *[24][24]float64 {
	const lambda, mu, denominator = 15, 10, 26 * 216
	var stiffness [24][24]float64
	for r := range 24 {
		for c := range 24 {
			a, i, b, j := r/3, r%3, c/3, c%3
			sum := lambda*gradientProduct(a, i, b, j) + mu*gradientProduct(a, j, b, i)
			if i == j {
				for axis := range 3 {
					sum += mu * gradientProduct(a, axis, b, axis)
				}
			}
			stiffness[r][c] = float64(sum) / denominator
		}
	}
	return &stiffness
}

// gradientProduct returns 216·∫ ∂ᵢNₐ ∂ⱼN_b over the unit cube. Along each axis
// a shape function is t or 1−t, as that bit of its corner's number is 1 or 0,
// so the integral is a product of three, each a multiple of 1/6.
func gradientProduct(a, i, b, j int) int {
	product := 1
	for axis := range 3 {
		slopeA, slopeB := 2*(a>>axis&1)-1, 2*(b>>axis&1)-1
		switch {
		case axis == i && axis == j:
			product *= 6 * slopeA * slopeB
		case axis == i:
			product *= 3 * slopeA
		case axis == j:
			product *= 3 * slopeB
		case slopeA == slopeB:
			product *= 2
		}
	}
	return product
}
