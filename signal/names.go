package signal

import "github.com/basalt-go/basalt/internal/enum"

// String returns the name of the constant.
func (d Detrend) String() string {
	return enum.Name("Detrend", int(d), "RemoveMean", "RemoveLine", "RemoveNothing")
}

// String returns the name of the constant.
func (m Method) String() string {
	return enum.Name("Method", int(m), "Auto", "Direct", "FFT")
}

// String returns the name of the constant.
func (mode Mode) String() string {
	return enum.Name("Mode", int(mode), "Full", "Same", "Valid")
}

// String returns the name of the constant.
func (s Scaling) String() string {
	return enum.Name("Scaling", int(s), "Density", "Power")
}
