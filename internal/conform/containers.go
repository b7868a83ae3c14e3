package conform

import (
	"fmt"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
)

func containerFamilies() []testCase {
	return slices.Concat(
		ofType[uint8](arrayCases), ofType[int16](arrayCases), ofType[int64](arrayCases), ofType[complex128](arrayCases),
		ofType[complex64](arrayCases, denseDiagonalCases), floatContainerFamilies[float32](), floatContainerFamilies[float64](),
	)
}

func floatContainerFamilies[T basalt.Float]() []testCase {
	return ofType[T](
		arrayCases, equalityCases, denseDiagonalCases, denseUpdateCases, tensorCases, sparseTensorCases,
		operatorCases, containerRefusalCases,
	)
}

// hostTensor is an array on the host, in row-major order.
type hostTensor[T basalt.Element] struct {
	shape []int
	data  []T
}

func elementsIn(shape []int) int {
	n := 1
	for _, extent := range shape {
		n *= extent
	}
	return n
}

// indexAt returns the index of the element at a row-major position.
func indexAt(shape []int, position int) []int {
	index := make([]int, len(shape))
	for axis, n := range slices.Backward(shape) {
		index[axis], position = position%n, position/n
	}
	return index
}

// at returns an element of the array as if it were repeated along axes that it lacks or that have one element.
func (h hostTensor[T]) at(index ...int) T {
	position := 0
	for axis, i := range index[len(index)-len(h.shape):] {
		position = position*h.shape[axis] + i%h.shape[axis]
	}
	return h.data[position]
}

// tensorLayout is how a tensor lies in memory.
type tensorLayout int

const (
	packedTensor   tensorLayout = iota
	slicedTensor                // with gaps on every axis
	permutedTensor              // with its axes stored in a random order
	steppedTensor               // permuted, and with no adjacent elements
	tensorLayouts
)

// guardedTensor is guarded for a Tensor: its gaps are guard cells too.
type guardedTensor[T basalt.Element] struct {
	Tensor *basalt.Tensor[T]
	host   hostTensor[T] // what it held at first
	memory *guarded[T]
	cells  []int // where each element lies in memory
}

func guardTensor[T basalt.Element](t *trial, shape []int, data []T, layout tensorLayout) *guardedTensor[T] {
	stored := generate(len(shape), func(axis int) int { return axis }) // the place of each axis in memory
	if layout >= permutedTensor {
		stored = t.random.Perm(len(shape))
	}
	outer, first, step := make([]int, len(shape)), make([]int, len(shape)), slices.Repeat([]int{1}, len(shape))
	for axis, place := range stored {
		if layout == slicedTensor {
			first[axis] = 1
		} else if layout == steppedTensor && place == len(shape)-1 {
			step[axis] = 2
		}
		outer[place] = first[axis] + shape[axis]*step[axis]
	}
	g, image := &guardedTensor[T]{host: hostTensor[T]{shape, data}, cells: []int{0}}, poison[T](elementsIn(outer))
	for axis, place := range stored {
		stride, above := elementsIn(outer[place+1:]), g.cells
		g.cells = generate(len(above)*shape[axis], func(k int) int {
			return above[k/shape[axis]] + (first[axis]+k%shape[axis]*step[axis])*stride
		})
	}
	for k, cell := range g.cells {
		image[cell] = data[k]
	}
	g.memory = guard(t, image, placement{int(layout) % 2, 1})
	view, err := g.memory.Vector.AsTensor().Reshape(outer...)
	t.ok(err)
	g.Tensor = view.Permute(stored...)
	for axis, place := range stored {
		g.Tensor = g.Tensor.Slice(axis, first[axis], outer[place]).Every(axis, step[axis])
	}
	return g
}

// read returns the elements, after checking the guard cells.
func (g *guardedTensor[T]) read() []T {
	image, blank := g.memory.read(), poison[T](1)[0]
	data := make([]T, len(g.cells))
	for k, cell := range g.cells {
		data[k], image[cell] = image[cell], blank
	}
	sameBits(g.memory.t, "the memory between the elements", image, poison[T](len(image)))
	return data
}

func (g *guardedTensor[T]) unchanged(name string) {
	sameBits(g.memory.t, name+", which must not change,", g.read(), g.host.data)
}

// eachTensorShape calls run for each shape in each layout, with another layout for a second operand.
func eachTensorShape(t *trial, shapes [][]int, run func(shape []int, n int, at, other tensorLayout)) {
	for i, shape := range shapes {
		for at := range tensorLayouts {
			other := (at + tensorLayout(i)) % tensorLayouts
			t.step(fmt.Sprintf("shape %v, layouts %d and %d", shape, at, other), func() { run(shape, elementsIn(shape), at, other) })
		}
	}
}

// smallNumbers returns n random whole numbers from 1 to 100, in any type.
func smallNumbers[T basalt.Element](t *trial, n int) []T {
	var counted [101]T
	for i := range 100 {
		counted[i+1] = counted[i] + 1
	}
	return generate(n, func(int) T { return counted[1+t.random.IntN(100)] })
}

// owned returns what a constructor has made, and frees it later.
func owned[A interface{ Free() }](a A, err error) func(*trial) A {
	return func(t *trial) A {
		t.ok(err)
		t.later(a.Free)
		return a
	}
}

// holds expects an array's elements, bit for bit.
func holds[T basalt.Element](t *trial, name string, a interface{ ToSlice() ([]T, error) }, want []T) {
	data, err := a.ToSlice()
	t.ok(err)
	sameBits(t, name+" of "+elem.Name[T](), data, want)
}

// answers expects the result of a comparison.
func answers(got bool, err error) func(t *trial, question string, want bool) {
	return func(t *trial, question string, want bool) {
		t.ok(err)
		t.expect(got == want, "%s: got %v, want %v", question, got, want)
	}
}
