package cpu

import (
	"math"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
)

type spans[T any] = [4]driver.Span[T]

// oneCall reports whether two spans of equal length are too short to share, and
// take a single call of a kernel.
func oneCall[T elem.Float](x, y *driver.Span[T]) bool {
	return uint(x.Len-1) < uint(min(stretch[T](), shareFrom/3/elem.Size[T]())) && x.Stride|y.Stride == 1
}

func (k *kernels[T]) Scale(_ driver.Stream, dst driver.Span[T], a T, x driver.Span[T]) error {
	if oneCall(&dst, &x) {
		k.set.Scale(x.Len, dst.At(0), x.At(0), nil, nil, a, 0, 0)
	} else {
		k.apply(&pass[T]{kernel: k.set.Scale, spans: spans[T]{dst, x}, written: 1, alpha: a})
	}
	return nil
}

func (k *kernels[T]) Axpy(_ driver.Stream, y driver.Span[T], a T, x driver.Span[T]) error {
	if oneCall(&y, &x) {
		k.set.Axpy(x.Len, y.At(0), x.At(0), nil, nil, a, 0, 0)
	} else {
		k.apply(&pass[T]{kernel: k.set.Axpy, spans: spans[T]{y, x}, written: 1, alpha: a})
	}
	return nil
}

func (k *kernels[T]) Axpby(_ driver.Stream, dst driver.Span[T], a T, x driver.Span[T], b T, y driver.Span[T]) error {
	k.apply(&pass[T]{kernel: k.set.Combine2, spans: spans[T]{dst, x, y}, written: 1, alpha: a, beta: b})
	return nil
}

func (k *kernels[T]) Multiply(_ driver.Stream, dst, x, y driver.Span[T]) error {
	k.apply(&pass[T]{kernel: k.set.Multiply, spans: spans[T]{dst, x, y}, written: 1})
	return nil
}

func (k *kernels[T]) Reciprocal(_ driver.Stream, dst, x driver.Span[T]) error {
	k.apply(&pass[T]{kernel: k.set.Reciprocal, spans: spans[T]{dst, x}, written: 1})
	return nil
}

func (k *kernels[T]) Swap(_ driver.Stream, x, y driver.Span[T]) error {
	k.apply(&pass[T]{kernel: k.set.Swap, spans: spans[T]{x, y}, written: 2})
	return nil
}

func (k *kernels[T]) Dot(_ driver.Stream, x, y driver.Span[T]) (float64, error) {
	if oneCall(&x, &y) {
		sum, _ := k.set.Dot(x.Len, x.At(0), y.At(0), nil, nil, 0, 0, 0)
		return float64(sum), nil
	}
	sum, _ := k.run(&pass[T]{kernel: k.set.Dot, spans: spans[T]{x, y}})
	return sum, nil
}

func (k *kernels[T]) Sum(_ driver.Stream, x driver.Span[T]) (float64, error) {
	sum, _ := k.run(&pass[T]{kernel: k.set.Sum, spans: spans[T]{x}})
	return sum, nil
}

func (k *kernels[T]) SumAbs(_ driver.Stream, x driver.Span[T]) (float64, error) {
	sum, _ := k.run(&pass[T]{kernel: k.set.Magnitudes, spans: spans[T]{x}})
	return sum, nil
}

func (k *kernels[T]) SumSquares(_ driver.Stream, scale T, x driver.Span[T]) (float64, error) {
	sum, _ := k.run(&pass[T]{kernel: k.set.SumSquares, spans: spans[T]{x}, alpha: scale})
	return sum, nil
}

func (k *kernels[T]) MaxAbs(_ driver.Stream, x driver.Span[T]) (int, float64, error) {
	if x.Len == 0 {
		return -1, 0, nil
	}
	j := k.start(&pass[T]{kernel: k.set.Magnitudes, spans: spans[T]{x}, locate: true}, 2)
	largest, index := -1.0, 0
	for i := 0; i < len(j.partials); i += 2 {
		if exceeds(j.partials[i], largest) {
			largest, index = j.partials[i], int(j.partials[i+1])
		}
	}
	k.end(j)
	for index < x.Len-1 && exceeds(largest, math.Abs(float64(*x.At(index)))) {
		index++
	}
	return index, largest, nil
}
