package conform

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
)

var tensorShapes = [][]int{{}, {3, 0, 2}, {33}, {17, 65}, {5, 1, 4, 9}, {2, 1, 2, 2, 1, 2, 3, 2}}

// matrixShapes lie around the vector widths and the tiles of a transposition.
var matrixShapes = [][2]int{{0, 0}, {0, 3}, {3, 0}, {1, 1}, {1, 9}, {9, 1}, {4, 8}, {7, 3}, {15, 17}, {32, 16}, {31, 33}, {65, 63}, {2, 257}, {129, 70}}

// eachMatrixShape calls run for each shape, so many times, moving on through the layouts.
func eachMatrixShape(t *trial, shapes [][2]int, times int, run func(rows, cols int, at [3]denseLayout)) {
	for number := range times * len(shapes) {
		shape, at := shapes[number/times], denseLayouts(number)
		t.step(fmt.Sprintf("shape %v, layouts %+v", shape, at), func() { run(shape[0], shape[1], at) })
	}
}

func arrayCases[T basalt.Element](cases *caseList[T]) {
	cases.add("containers/transfer", checkTensorTransfers[T])
	cases.add("containers/copy", checkTensorCopies[T])
	cases.add("containers/elements", checkSingleElements[T])
	cases.add("containers/print", checkPrinting[T])
	cases.add("containers/dense-transpose", func(t *trial) { checkTransposes[T](t, matrixShapes) })
	if kind := elem.KindOf[T](); kind == elem.Float32 || kind == elem.Float64 {
		cases.add("containers/dense-transpose/large", func(t *trial) { checkTransposes[T](t, [][2]int{{1025, 515}}) })
	}
}

func checkTensorTransfers[T basalt.Element](t *trial) {
	host := basalt.CPU()
	t.later(func() { _ = host.Close() }) // closing the CPU cannot fail
	second := t.secondDevice()
	eachTensorShape(t, tensorShapes, func(shape []int, n int, at, other tensorLayout) {
		x, data := guardTensor(t, shape, poison[T](n), at), randomBits[T](t, n)
		source := slices.Clone(data)
		t.ok(x.Tensor.CopyFrom(source))
		clear(source)
		sameBits(t, "the tensor after CopyFrom", x.read(), data)
		t.ok(x.Tensor.CopyTo(source))
		sameBits(t, "the slice after CopyTo", source, data)

		d := []*basalt.Device{t.device, host, second}[other%3]
		moved := owned(x.Tensor.To(d))(t)
		t.expect(moved.Device() == d && slices.Equal(moved.Shape(), shape), "the copy is %v on %v", moved.Shape(), moved.Device())
		holds(t, "the copy", moved, data)
	})
	holds(t, "a new tensor", owned(basalt.NewTensor[T](t.device, 3, 5, 7))(t), make([]T, 105))
}

func checkTensorCopies[T basalt.Element](t *trial) {
	eachTensorShape(t, tensorShapes, func(shape []int, n int, at, other tensorLayout) {
		dst, x := guardTensor(t, shape, poison[T](n), at), guardTensor(t, shape, randomBits[T](t, n), other)
		t.ok(dst.Tensor.Copy(x.Tensor))
		t.ok(x.Tensor.Copy(x.Tensor))
		sameBits(t, "dst", dst.read(), x.host.data)
		x.unchanged("x")

		value := smallNumbers[T](t, 1)
		t.ok(dst.Tensor.Fill(value[0]))
		t.ok(x.Tensor.Fill(value[0]))
		sameBits(t, "dst after Fill", dst.read(), slices.Repeat(value, n))
		answers(dst.Tensor.Equal(x.Tensor))(t, "Equal after the same Fill", true)
		if n > 0 {
			t.ok(x.Tensor.Set(indexAt(shape, t.random.IntN(n)), value[0]+1))
			answers(dst.Tensor.Equal(x.Tensor))(t, "Equal with one difference", false)
			answers(dst.Tensor.ApproxEqual(x.Tensor, 0, 1))(t, "ApproxEqual within that difference", true)
		}
	})
}

func checkSingleElements[T basalt.Element](t *trial) {
	data, value := randomBits[T](t, 12), randomBits[T](t, 1)[0]
	want := slices.Clone(data)
	want[9] = value
	gives := func(got T, err error) {
		t.ok(err)
		sameBits(t, "the element", []T{got}, data[7:8])
	}
	v, a := guard(t, data, strided), guardMatrix(t, 3, 4, data, denseLayout{1, 2, true})
	x := guardTensor(t, []int{2, 3, 2}, data, steppedTensor)
	gives(v.Vector.At(7))
	gives(a.Dense.At(1, 3))
	gives(x.Tensor.At(1, 0, 1))
	for _, err := range []error{
		errorOf(v.Vector.At(12)), errorOf(a.Dense.At(0, 4)), errorOf(a.Dense.At(-1, 0)), errorOf(x.Tensor.At(1, 0)), errorOf(x.Tensor.At(0, 0, 0, 0)),
		v.Vector.Set(-1, value), a.Dense.Set(3, 0, value), x.Tensor.Set([]int{0, 3, 0}, value),
	} {
		t.refused(err, basalt.ErrShape)
	}
	t.ok(v.Vector.Set(9, value))
	t.ok(a.Dense.Set(2, 1, value))
	t.ok(x.Tensor.Set([]int{1, 1, 1}, value))
	sameBits(t, "the vector, the matrix and the tensor", slices.Concat(v.read(), a.read(), x.read()), slices.Repeat(want, 3))
}

func checkPrinting[T basalt.Element](t *trial) {
	const rows, cols = 40, 50
	a := guardMatrix(t, rows, cols, smallNumbers[T](t, rows*cols), denseLayout{1, 3, true})
	var want []string
	for _, i := range []int{0, 1, 2, rows - 3, rows - 2, rows - 1} {
		for _, j := range []int{0, 1, 2, cols - 3, cols - 2, cols - 1} {
			want = append(want, fmt.Sprint(a.data[i*cols+j]))
		}
	}
	before := t.device.Stats()
	text := fmt.Sprint(a.Dense)
	after := t.device.Stats()
	got := strings.Fields(strings.NewReplacer("[", "", "]", "", "...", "").Replace(text))
	t.expect(slices.Equal(got, append(want, "(40×50)")), "printed %s, want the elements %v", text, want)
	t.expect(after.Downloads-before.Downloads <= 1 && after.DownloadedBytes-before.DownloadedBytes <= int64(len(want)*elem.Size[T]()),
		"printing took the counts from %+v to %+v", before, after)
}

func checkTransposes[T basalt.Element](t *trial, shapes [][2]int) {
	eachMatrixShape(t, shapes, 2, func(rows, cols int, at [3]denseLayout) {
		a, dst := guardMatrix(t, rows, cols, randomBits[T](t, rows*cols), at[0]), guardMatrix(t, cols, rows, poison[T](rows*cols), at[1])
		want := generate(rows*cols, func(k int) T { return a.data[k%rows*cols+k/rows] })
		copied := owned(a.Dense.Transpose())(t)
		elements, err := copied.AsVector()
		t.ok(err)
		holds(t, "the transposed copy", elements, want)
		t.ok(dst.Dense.Copy(a.Dense.T()))
		sameBits(t, "a copy of the transposed view", dst.read(), want)
		holds(t, "the matrix", a.Dense, a.data)
	})
}

func equalityCases[T basalt.Float](cases *caseList[T]) {
	cases.add("containers/equal", func(t *trial) {
		nan, inf, largest := T(math.NaN()), T(math.Inf(1)), T(elem.Largest[T]())
		for _, c := range []struct {
			x, y           T
			relTol, absTol float64
			want           bool
		}{
			{0, T(math.Copysign(0, -1)), 0, 0, true}, {inf, inf, 0, 0, true}, {1, 1 + T(elem.Epsilon[T]()), 0, 0, false},
			{nan, nan, 0, 0, false}, {nan, 1, 1, 9, false}, {1, nan, 1, 9, false}, {inf, -inf, 1, 9, false}, {inf, largest, 1, 9, false},
			{3, 4, 0.25, 0, true}, {4, 3, 0.25, 0, true}, {3, 4, 0.24, 0.9, false}, {0, 0.5, 0, 0.5, true},
			{largest, -largest, 1, 0, false}, {0, byPrecision[T, T](0x1p-149, T(math.Ldexp(1, -1074))), 0, 0, false},
		} {
			t.step(fmt.Sprintf("%+v", c), func() {
				data := reals[T](t, 77)
				other, at := slices.Clone(data), t.random.IntN(len(data))
				data[at], other[at] = c.x, c.y
				x, y := guard(t, data, strided), guard(t, other, aligned)
				a, b := guardMatrix(t, 7, 11, data, denseLayout{0, 2, true}), guardMatrix(t, 7, 11, other, denseLayout{})
				answers(x.Vector.ApproxEqual(y.Vector, c.relTol, c.absTol))(t, "vectors are near", c.want)
				answers(a.Dense.ApproxEqual(b.Dense, c.relTol, c.absTol))(t, "matrices are near", c.want)
				answers(x.Vector.Equal(y.Vector))(t, "vectors are equal", c.x == c.y)
				answers(a.Dense.Equal(b.Dense))(t, "matrices are equal", c.x == c.y)
			})
		}
		zeros := owned(basalt.NewDense[T](t.device, 3, 3))(t)
		answers(zeros.Equal(zeros.T()))(t, "a matrix equals a view that overlaps it", true)
		answers(zeros.Slice(0, 2, 0, 3).Equal(zeros.Slice(0, 3, 0, 2)))(t, "2×3 equals 3×2", false)
		answers(zeros.Slice(0, 0, 0, 3).Equal(zeros.Slice(0, 0, 0, 2)))(t, "0×3 equals 0×2", false)
		for _, bad := range []float64{-1, math.NaN(), math.Inf(1)} {
			t.refused(errorOf(zeros.ApproxEqual(zeros, bad, 0)), basalt.ErrInvalid)
			t.refused(errorOf(zeros.ApproxEqual(zeros, 0, bad)), basalt.ErrInvalid)
		}
		t.refused(errorOf(zeros.ApproxEqual(zeros, 1.5, 0)), basalt.ErrInvalid)
		wide := guard(t, []int64{1 << 62, 1<<62 + 1}, aligned)
		answers(wide.Vector.Slice(0, 1).Equal(wide.Vector.Slice(1, 2)))(t, "integers that round to one float64 are equal", false)
	})
}
