package blas

import "github.com/basalt-go/basalt/internal/enum"

// Triangle names the part of a square matrix that an operation uses. The rest is not read.
type Triangle int

// With a unit triangle the diagonal counts as ones, and is not read either.
const (
	Lower Triangle = iota
	Upper
	UnitLower
	UnitUpper
)

// String returns the name of the constant.
func (t Triangle) String() string {
	return enum.Name("Triangle", int(t), "Lower", "Upper", "UnitLower", "UnitUpper")
}
