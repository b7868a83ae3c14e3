package conform

import (
	"fmt"
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/vml"
)

// shuffledTensor is a view among guard cells, with its axes stored in any order.
type shuffledTensor[T basalt.Element] struct {
	Tensor *basalt.Tensor[T]
	data   []T // what it held at first, in row-major order
	whole  *guarded[T]
	cells  []int // where each element lies in whole
}

// storage is how a tensor lies: its axes from the slowest, the cells that pad
// each of them, and the step along the fastest.
type storage struct {
	order     []int
	pad, step int
}

func anyStorage(t *trial, rank int) storage {
	s := storage{t.random.Perm(rank), [...]int{0, 0, 1, 4}[t.random.IntN(4)], 1 + t.random.IntN(5)/4}
	if t.random.IntN(2) == 0 {
		slices.Sort(s.order)
	}
	return s
}

func shuffle[T basalt.Element](t *trial, shape []int, data []T, at storage) *shuffledTensor[T] {
	rank, size := len(shape), 1
	stored, strides, back := make([]int, rank), make([]int, rank), make([]int, rank)
	for place, axis := range slices.Backward(at.order) {
		step := either(place == rank-1, at.step, 1)
		stored[place], strides[axis], back[axis] = shape[axis]*step+either(place >= rank-2, at.pad, 0), size*step, place
		size *= stored[place]
	}
	cells := []int{0}
	for axis, n := range shape {
		outer := cells
		cells = generate(len(outer)*n, func(i int) int { return outer[i/n] + i%n*strides[axis] })
	}
	image := poison[T](size)
	for i, cell := range cells {
		image[cell] = data[i]
	}
	whole := guard(t, image, aligned)
	view, err := whole.Vector.AsTensor().Reshape(stored...)
	t.ok(err)
	for place, axis := range at.order {
		step := either(place == rank-1, at.step, 1)
		view = view.Slice(place, 0, shape[axis]*step).Every(place, step)
	}
	return &shuffledTensor[T]{view.Permute(back...), data, whole, cells}
}

// read returns the elements, after checking the guard cells.
func (s *shuffledTensor[T]) read() []T {
	image := s.whole.read()
	data := generate(len(s.cells), func(i int) T { return image[s.cells[i]] })
	for _, cell := range s.cells {
		image[cell] = s.whole.data[cell]
	}
	sameBits(s.whole.t, "the memory around the view", image, s.whole.data)
	return data
}

// elementwiseShapes lie around the tiles of the CPU and the squares of the GPU.
var elementwiseShapes = [][]int{
	{}, {0, 5}, {3, 0, 2}, {1, 1}, {1, 70}, {70, 1}, {3, 5}, {700, 3}, {2, 1100}, {64, 64}, {65, 130}, {47, 49}, {17, 16},
	{3, 33, 68}, {20, 1, 21}, {4, 5, 6, 7}, {2, 3, 18, 17}, {2, 3, 1, 2, 2, 3, 2, 5},
}

// eachShape calls run twice for each shape, with a source of random storages.
func eachShape(t *trial, shapes [][]int, run func(shape []int, n int, place func() storage)) {
	for _, shape := range slices.Concat(shapes, shapes) {
		var used []storage
		t.step(fmt.Sprint("shape ", shape), func() {
			run(shape, elementsIn(shape), func() storage {
				used = append(used, anyStorage(t, len(shape)))
				t.steps[len(t.steps)-1] = fmt.Sprintf("shape %v, {order pad step} = %v", shape, used)
				return used[len(used)-1]
			})
		})
	}
}

func elementwiseViewCases[T basalt.Float](cases *caseList[T]) {
	cases.addSized("elementwise/vectors", func(t *trial, n int, at [3]placement) {
		dst, x, y := guard(t, poison[T](n), at[0]), guard(t, reals[T](t, n), at[1]), guard(t, reals[T](t, n), at[2])
		t.ok(vml.Sub(dst.Vector, x.Vector, y.Vector))
		t.ok(vml.ScalarDiv(dst.Vector, 3, dst.Vector))
		sameNumbers(t, "dst", dst.read(), func(i int) T { return 3 / (x.data[i] - y.data[i]) })
	})
	cases.add("elementwise/tensors", func(t *trial) {
		eachShape(t, elementwiseShapes, func(shape []int, n int, place func() storage) {
			dst := shuffle(t, shape, poison[T](n), place())
			x, y := shuffle(t, shape, reals[T](t, n), place()), shuffle(t, shape, reals[T](t, n), place())
			mask := shuffle(t, shape, poison[uint8](n), place())
			t.ok(vml.Sub(dst.Tensor, x.Tensor, y.Tensor))
			t.ok(vml.Less(mask.Tensor, x.Tensor, y.Tensor))
			t.ok(vml.Select(dst.Tensor, mask.Tensor, dst.Tensor, y.Tensor))
			sameNumbers(t, "dst", dst.read(), func(i int) T { return either(x.data[i] < y.data[i], x.data[i]-y.data[i], y.data[i]) })
			sameBits(t, "y", y.read(), y.data)
		})
	})
	cases.add("elementwise/two-results", func(t *trial) {
		eachShape(t, [][]int{{37}, {70, 67}, {5, 4, 3}}, func(shape []int, n int, place func() storage) {
			x, exponents := shuffle(t, shape, reals[T](t, n), place()), shuffle(t, shape, poison[int32](n), place())
			t.ok(vml.Frexp(x.Tensor, exponents.Tensor, x.Tensor))
			powers := exponents.read()
			for i, fraction := range x.read() {
				want, power := math.Frexp(float64(x.data[i]))
				t.expect(float64(fraction) == want && int(powers[i]) == power, "element %d is %v·2^%d, want %v·2^%d", i, fraction, powers[i], want, power)
			}
		})
	})
	cases.add("elementwise/matrices", func(t *trial) {
		const rows, cols = 67, 52
		for number := range 16 {
			at := denseLayouts(number)
			t.step(fmt.Sprint("layouts ", at), func() {
				dst := guardMatrix(t, rows, cols, poison[T](rows*cols), at[0])
				x, y := guardMatrix(t, rows, cols, reals[T](t, rows*cols), at[1]), guardMatrix(t, rows, cols, reals[T](t, rows*cols), at[2])
				t.ok(vml.Sub(dst.Dense, x.Dense, y.Dense.AsTensor()))
				sameNumbers(t, "dst", dst.read(), func(i int) T { return x.data[i] - y.data[i] })
			})
		}
	})
}

func elementwiseCopyCases[T basalt.Element](cases *caseList[T]) {
	copies := func(t *trial, shape []int, to, from storage) {
		n := elementsIn(shape)
		dst, x := shuffle(t, shape, poison[T](n), to), shuffle(t, shape, randomBits[T](t, n), from)
		t.ok(vml.Convert(dst.Tensor, x.Tensor))
		sameBits(t, "dst", dst.read(), x.data)
	}
	cases.add("elementwise/copy", func(t *trial) {
		eachShape(t, elementwiseShapes, func(shape []int, _ int, place func() storage) { copies(t, shape, place(), place()) })
	})
	cases.add("elementwise/transpose", func(t *trial) {
		for pad, shape := range [][]int{{1, 128, 64}, {1, 131, 97}, {3, 16, 65}} {
			t.step(fmt.Sprint("shape ", shape), func() { copies(t, shape, storage{[]int{0, 1, 2}, pad, 1}, storage{[]int{0, 2, 1}, pad, 1}) })
		}
	})
}
