package gonumx

import (
	"math"
	"unsafe"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
)

// Level 1 takes adjacent elements only, as gathering others costs more than gonum's loops.

// shortVector is the most elements that go straight to one call of a kernel.
const shortVector = 4096

func isWhole[T elem.Float](n int, x []T, inc int) bool { return inc == 1 && uint(n-1) < uint(len(x)) }

// sharesPart reports whether x and y, of n elements, overlap without being the same.
func sharesPart[T elem.Float](n int, x, y *T) bool {
	distance, bytes := uintptr(unsafe.Pointer(x))-uintptr(unsafe.Pointer(y)), uintptr(n)*unsafe.Sizeof(*x)
	return x != y && (distance < bytes || -distance < bytes)
}

func (r *routines[T]) dot(n int, x []T, incX int, y []T, incY int) (T, bool) {
	if !isWhole(n, x, incX) || !isWhole(n, y, incY) {
		return 0, false
	}
	if n <= shortVector {
		sum, _ := r.set.Dot(n, &x[0], &y[0], nil, nil, 0, 0, 0)
		return sum, true
	}
	sum, _ := r.level1.Dot(nil, driver.HostSpan(x[:n]), driver.HostSpan(y[:n]))
	return T(sum), true
}

// nrm2 leaves it to gonum's scaled sum where the squares leave the range.
func (r *routines[T]) nrm2(n int, x []T, incX int) (T, bool) {
	if !isWhole(n, x, incX) {
		return 0, false
	}
	var sum float64
	if n <= shortVector {
		short, _ := r.set.SumSquares(n, &x[0], nil, nil, nil, 1, 0, 0)
		sum = float64(short)
	} else {
		sum, _ = r.level1.SumSquares(nil, 1, driver.HostSpan(x[:n]))
	}
	return T(math.Sqrt(sum)), sum >= float64(n)*r.leastSquare && sum <= math.MaxFloat64
}

func (r *routines[T]) asum(n int, x []T, incX int) (T, bool) {
	if !isWhole(n, x, incX) {
		return 0, false
	}
	if n <= shortVector {
		sum, _ := r.set.Magnitudes(n, &x[0], nil, nil, nil, 0, 0, 0)
		return sum, true
	}
	sum, _ := r.level1.SumAbs(nil, driver.HostSpan(x[:n]))
	return T(sum), true
}

// iamax leaves a vector with a NaN to gonum, which passes over it.
func (r *routines[T]) iamax(n int, x []T, incX int) (int, bool) {
	if !isWhole(n, x, incX) {
		return 0, false
	}
	index, largest, _ := r.level1.MaxAbs(nil, driver.HostSpan(x[:n]))
	return index, !math.IsNaN(largest)
}

func (r *routines[T]) axpy(n int, alpha T, x []T, incX int, y []T, incY int) bool {
	switch {
	case alpha == 0 || !isWhole(n, x, incX) || !isWhole(n, y, incY) || sharesPart(n, &x[0], &y[0]):
		return false
	case n <= shortVector:
		r.set.Axpy(n, &y[0], &x[0], nil, nil, alpha, 0, 0)
	default:
		_ = r.level1.Axpy(nil, driver.HostSpan(y[:n]), alpha, driver.HostSpan(x[:n]))
	}
	return true
}

// scal leaves alpha = 0 to gonum, which clears even NaN.
func (r *routines[T]) scal(n int, alpha T, x []T, incX int) bool {
	switch {
	case alpha == 0 || !isWhole(n, x, incX):
		return false
	case n <= shortVector:
		r.set.Scale(n, &x[0], &x[0], nil, nil, alpha, 0, 0)
	default:
		_ = r.level1.Scale(nil, driver.HostSpan(x[:n]), alpha, driver.HostSpan(x[:n]))
	}
	return true
}

func (r *routines[T]) swap(n int, x []T, incX int, y []T, incY int) bool {
	switch {
	case !isWhole(n, x, incX) || !isWhole(n, y, incY) || sharesPart(n, &x[0], &y[0]):
		return false
	case n <= shortVector:
		r.set.Swap(n, &x[0], &y[0], nil, nil, 0, 0, 0)
	default:
		_ = r.level1.Swap(nil, driver.HostSpan(x[:n]), driver.HostSpan(y[:n]))
	}
	return true
}

func (r *routines[T]) rot(n int, x []T, incX int, y []T, incY int, c, s T) bool {
	if !isWhole(n, x, incX) || !isWhole(n, y, incY) || &x[0] == &y[0] || sharesPart(n, &x[0], &y[0]) {
		return false
	}
	for i := 0; i < n; i += shortVector {
		r.set.Rotate(min(shortVector, n-i), &x[i], &y[i], nil, nil, c, s, -s)
	}
	return true
}
