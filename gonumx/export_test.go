package gonumx

import (
	"gonum.org/v1/gonum/blas"

	"github.com/basalt-go/basalt/internal/cpu/kernel"
)

// Eager returns a BLAS that gives Basalt's kernels even the calls that gonum does faster.
// Most of testblas is too small to reach them otherwise.
//
//go:noinline
func Eager(isa kernel.ISA) (blas.Float32, blas.Float64) {
	s, d := newSingle(isa, 2), newDouble(isa, 2)
	s.pays.always, d.pays.always = true, true
	return s, d
}
