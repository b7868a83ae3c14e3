package conform

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
)

// placement is where a view lies: elements past an aligned address, and its stride.
type placement struct{ offset, stride int }

var (
	aligned = placement{0, 1}
	shifted = placement{1, 1}
	strided = placement{2, 3}
)

// largestSize is past one sweep of a GPU's grid.
const largestSize = 1<<20 + 3

// smallSizes lie around every vector width, unroll and tile.
var smallSizes = []int{
	0, 1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 47, 63, 64, 65, 127, 128, 129, 255, 256, 257,
	511, 513, 1023, 1024, 1025, 2047, 2048, 2049, 4096, 4097, 8191, 33333,
}

var mixedPlacements = [][3]placement{
	{shifted, shifted, shifted}, {strided, {0, 2}, shifted}, {aligned, {3, 1}, shifted},
	{aligned, strided, aligned}, {{1, 2}, aligned, strided},
}

// eachSize calls run for each length with three aligned operands, and again with
// operands placed otherwise.
func eachSize(t *trial, sizes []int, run func(t *trial, n int, at [3]placement)) {
	for i, n := range sizes {
		for _, at := range [][3]placement{{aligned, aligned, aligned}, mixedPlacements[i%len(mixedPlacements)]} {
			atSize(t, n, at, run)
		}
	}
}

// eachLargeSize calls run where the CPU's chunks have just outgrown one tile, and at largestSize.
func eachLargeSize(t *trial, run func(t *trial, n int, at [3]placement)) {
	atSize(t, 1<<19+1, [3]placement{{1, 2}, shifted, aligned}, run)
	atSize(t, largestSize, [3]placement{aligned, aligned, aligned}, run)
}

func atSize(t *trial, n int, at [3]placement, run func(t *trial, n int, at [3]placement)) {
	t.step(fmt.Sprintf("n = %d, {offset stride} = %v", n, at), func() { run(t, n, at) })
}

// guardBytes lie before and after a guarded vector.
const guardBytes = 256

// guarded is a view among guard cells, which hold NaN: a stray read spoils the
// result, and a stray write is found when the view is read back.
type guarded[T basalt.Element] struct {
	Vector *basalt.Vector[T]
	data   []T // what it held at first

	t             *trial
	whole         *basalt.Vector[T]
	first, stride int
}

// poison returns n elements with every bit set, which in floating point is NaN.
func poison[T basalt.Element](n int) []T {
	data := make([]T, n)
	if memory := elem.Bytes(data); n > 0 {
		memory[0] = 0xFF
		for done := 1; done < len(memory); {
			done += copy(memory[done:], memory[:done])
		}
	}
	return data
}

func guard[T basalt.Element](t *trial, data []T, at placement) *guarded[T] {
	margin := guardBytes / elem.Size[T]()
	first, extent := margin+at.offset, len(data)*at.stride
	image := poison[T](first + extent + margin)
	for i, v := range data {
		image[first+i*at.stride] = v
	}
	whole, err := basalt.VectorOf(t.device, image)
	t.ok(err)
	t.later(whole.Free)
	return &guarded[T]{whole.Slice(first, first+extent).Every(at.stride), data, t, whole, first, at.stride}
}

// read returns the elements, after checking the guard cells.
func (g *guarded[T]) read() []T {
	image, err := g.whole.ToSlice()
	g.t.ok(err)
	data, blank := make([]T, len(g.data)), poison[T](1)[0]
	for i := range data {
		data[i], image[g.first+i*g.stride] = image[g.first+i*g.stride], blank
	}
	if memory := elem.Bytes(image); bytes.Count(memory, []byte{0xFF}) != len(memory) {
		at := firstDifference(image, poison[T](len(image)))
		g.t.failf("the guard cell %d elements from the view's start was overwritten with %v", at-g.first, image[at])
	}
	return data
}

// unchanged expects the bits that the vector began with.
func (g *guarded[T]) unchanged(name string) {
	sameBits(g.t, name+", which must not change,", g.read(), g.data)
}

// reals returns n random numbers of either sign, from ½ to 1½ in magnitude.
func reals[T basalt.Float](t *trial, n int) []T {
	data, source := make([]T, n), rand.NewPCG(t.random.Uint64(), 0)
	for i := range data {
		v := float64(int64(source.Uint64())) * 0x1p-63
		data[i] = T(v + math.Copysign(0.5, v))
	}
	return data
}

// integers returns n random numbers from ±1, ±2 and ±3. Their sums are exact in
// any order, so a single lost term shows.
func integers[T basalt.Float](t *trial, n int) []T {
	values := [...]T{-3, -2, -1, 1, 2, 3}
	return generate(n, func(int) T { return values[t.random.IntN(len(values))] })
}

func generate[T any](n int, element func(i int) T) []T {
	data := make([]T, n)
	for i := range data {
		data[i] = element(i)
	}
	return data
}
