package imaging

import "github.com/basalt-go/basalt/internal/enum"

// String returns the name of the constant.
func (i Interpolation) String() string {
	return enum.Name("Interpolation", int(i), "Nearest", "Linear", "Cubic", "Spline")
}

// String returns the name of the constant.
func (s Standard) String() string {
	return enum.Name("Standard", int(s), "JPEG", "BT601", "BT709")
}

// String returns the name of the constant.
func (t ThresholdMode) String() string {
	return enum.Name("ThresholdMode", int(t), "Binary", "BinaryInverse", "Truncate", "ToZero", "ToZeroInverse")
}
