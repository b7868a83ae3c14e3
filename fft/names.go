package fft

import "github.com/basalt-go/basalt/internal/enum"

// String returns the name of the constant.
func (s Scaling) String() string {
	return enum.Name("Scaling", int(s), "ScaleInverse", "ScaleForward", "Orthonormal", "Unscaled")
}
