package gonumx

//go:generate go run -C ../internal/gen ./gonumblas ../../gonumx/blas_methods.go

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/cpu/kernel"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
)

// NewFloat64 returns a complete BLAS for gonum's blas64.Use, which runs on the kernels of
// [basalt.CPU] with the same options. It is safe for concurrent use and needs no closing.
//
// It hands a call to gonum's own implementation where that is faster, as it mostly is without
// AVX2, and where Basalt has no kernel, an argument is bad, alpha is 0, or the destination overlaps
// an input. So, unlike the rest of Basalt, it panics on bad arguments, exactly as gonum does.
//
// Results differ from gonum's by rounding, and in special values: gonum skips some products
// with an element that is 0, while in Basalt's kernels 0·Inf and 0·NaN are NaN.
//
//go:noinline
func NewFloat64(opts ...basalt.CPUOption) blas.Float64 {
	return newDouble(kernel.Best(), cpu.ThreadsOf(opts))
}

// NewFloat32 is [NewFloat64] for blas32.Use.
//
//go:noinline
func NewFloat32(opts ...basalt.CPUOption) blas.Float32 {
	return newSingle(kernel.Best(), cpu.ThreadsOf(opts))
}

// single and double have gonum's methods, some of which blas_methods.go overrides. A package
// that inlined their constructors would compile all routines again.
type (
	single struct {
		gonum.Implementation
		pays crossover
		own  routines[float32]
	}
	double struct {
		gonum.Implementation
		pays crossover
		own  routines[float64]
	}
)

func newSingle(isa kernel.ISA, threads int) *single {
	kernels, _ := cpu.New(isa, threads).Kernels()
	return &single{pays: crossoverFor(isa, true), own: newRoutines(isa.Single, kernels.Level1, kernels.Level3)}
}

func newDouble(isa kernel.ISA, threads int) *double {
	_, kernels := cpu.New(isa, threads).Kernels()
	return &double{pays: crossoverFor(isa, false), own: newRoutines(isa.Double, kernels.Level1, kernels.Level3)}
}

// routines is the BLAS on Basalt's kernels, with gonum's arguments. Each routine reports whether
// it has done the call, and touches nothing if not. The CPU's kernels need no stream and cannot fail.
type routines[T elem.Float] struct {
	set    *kernel.Set[T]
	level1 driver.Level1[T]
	level3 driver.Level3[T]
	// leastSquare is the mean of squares below which their underflow could show.
	leastSquare float64
	scratch     spares[T]
}

func newRoutines[T elem.Float](set *kernel.Set[T], level1 driver.Level1[T], level3 driver.Level3[T]) routines[T] {
	return routines[T]{set: set, level1: level1, level3: level3, leastSquare: math.Ldexp(1, 2-elem.MaxExponent[T]())}
}

// spares is scratch memory for concurrent calls.
type spares[T elem.Float] struct{ pool sync.Pool }

// take returns n elements with any values, for give to take back.
func (s *spares[T]) take(n int) *[]T {
	memory, _ := s.pool.Get().(*[]T)
	if memory == nil {
		memory = new([]T)
	}
	if cap(*memory) < n {
		*memory = make([]T, n, n+n/4)
	}
	*memory = (*memory)[:n]
	return memory
}

func (s *spares[T]) give(memory *[]T) { s.pool.Put(memory) }
