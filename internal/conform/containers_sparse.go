package conform

import (
	"errors"
	"fmt"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
)

// thinOut sets about half of data to zero, and returns a tensor of the rest, listed in a random order.
func thinOut[T basalt.Float](t *trial, shape []int, data []T) *basalt.SparseTensor[T] {
	coords, values := make([][]int, len(shape)), []T(nil)
	for _, k := range t.random.Perm(len(data)) {
		if t.random.IntN(2) == 0 {
			data[k] = 0
			continue
		}
		values = append(values, data[k])
		for axis, i := range indexAt(shape, k) {
			coords[axis] = append(coords[axis], i)
		}
	}
	return owned(basalt.SparseTensorOf(t.device, shape, coords, values))(t)
}

// expand returns all elements of a tensor, which must have the given shape and list its entries in order.
func expand[T basalt.Float](t *trial, s *basalt.SparseTensor[T], shape []int) []T {
	t.expect(slices.Equal(s.Shape(), shape), "the shape is %v, want %v", s.Shape(), shape)
	coords, values, err := basalt.SparseTensorArrays[int](s)
	t.ok(err)
	data, previous := make([]T, elementsIn(shape)), -1
	for k, v := range values {
		position := 0
		for axis, n := range shape {
			position = position*n + coords[axis][k]
		}
		t.expect(position > previous, "entry %d is out of order", k)
		data[position], previous = v, position
	}
	return data
}

func sparseTensorCases[T basalt.Float](cases *caseList[T]) {
	eachShape := func(name string, run func(t *trial, shape []int, data []T, s *basalt.SparseTensor[T])) {
		cases.add("containers/"+name, func(t *trial) {
			for _, shape := range tensorShapes[1:] {
				data := reals[T](t, elementsIn(shape))
				t.step(fmt.Sprint("shape ", shape), func() { run(t, shape, data, thinOut(t, shape, data)) })
			}
		})
	}
	eachShape("sparse-tensor/reshape", func(t *trial, shape []int, data []T, s *basalt.SparseTensor[T]) {
		reversed := slices.Clone(shape)
		slices.Reverse(reversed)
		for _, other := range [][]int{reversed, {len(data)}, {len(data), 1}} {
			sameBits(t, fmt.Sprint("the tensor as ", other), expand(t, owned(s.Reshape(other...))(t), other), data)
		}
	})
	eachShape("sparse-tensor/slice", func(t *trial, shape []int, data []T, s *basalt.SparseTensor[T]) {
		for axis, n := range shape {
			lo, hi, part := (n+1)/3, n-n/3, slices.Clone(shape)
			part[axis] = hi - lo
			sameBits(t, fmt.Sprint("the slice of axis ", axis), expand(t, owned(s.Slice(axis, lo, hi))(t), part), generate(elementsIn(part), func(k int) T {
				index := indexAt(part, k)
				index[axis] += lo
				return hostTensor[T]{shape, data}.at(index...)
			}))
			t.refused(errorOf(s.Slice(axis, 0, n+1)), basalt.ErrShape)
		}
	})
	eachShape("csr-convert", func(t *trial, shape []int, data []T, s *basalt.SparseTensor[T]) {
		dense := owned(s.ToTensor())(t)
		t.expect(slices.Equal(dense.Shape(), shape), "the dense tensor is %v", dense.Shape())
		holds(t, "the dense tensor", dense, data)
		for at := range tensorLayouts {
			back := owned(guardTensor(t, shape, data, at).Tensor.ToSparse())(t)
			sameBits(t, "the sparse tensor", expand(t, back, shape), data)
			t.expect(back.NNZ() == s.NNZ(), "%d entries are stored, want %d", back.NNZ(), s.NNZ())
		}
		sameBits(t, "a copy", expand(t, owned(s.To(t.secondDevice()))(t), shape), data)
	})
	eachShape("csr-add", func(t *trial, shape []int, a []T, s *basalt.SparseTensor[T]) {
		b := reals[T](t, len(a))
		other := thinOut(t, shape, b)
		sum := owned(blas.SparseTensorAdd(2, s, -1, other))(t)
		t.ok(blas.TensorScale(sum, 4))
		allNear(t, "4(2A − B)", expand(t, sum, shape), func(k int) exact { return linear(8, a[k], -4, b[k]) })
		t.ok(blas.SparseTensorAddInto(sum, 1, s, 3, other))
		allNear(t, "A + 3B", expand(t, sum, shape), func(k int) exact { return linear(1, a[k], 3, b[k]) })
		if len(shape) < 8 {
			t.refused(errorOf(blas.SparseTensorAdd(1, s, 1, owned(s.Reshape(append([]int{1}, shape...)...))(t))), basalt.ErrShape)
		}
	})
	for sparseSide, name := range []string{"left", "right"} {
		cases.add("containers/csr-matmul/sparse-"+name, func(t *trial) {
			checkTensorProducts(t, func(side int, shape []int, data []T, at tensorLayout) basalt.AnyTensor[T] {
				if side == sparseSide {
					return thinOut(t, shape, data)
				}
				return guardTensor(t, shape, data, at).Tensor
			})
		})
	}
	cases.add("containers/csr-matmul/kept-indices", checkKeptIndices[T])
	cases.add("containers/csr-product", func(t *trial) {
		for _, p := range tensorProducts[1:] {
			t.step(fmt.Sprintf("%+v", p), func() {
				a, b := reals[T](t, elementsIn(p.a)), reals[T](t, elementsIn(p.b))
				c := owned(blas.SparseTensorMatMul(thinOut(t, p.a, a), thinOut(t, p.b, b)))(t)
				allNear(t, "C", expand(t, c, p.c), func(k int) exact { return productAt(p, a, b, k) })
			})
		}
	})
}

// checkKeptIndices repeats a batched product after the sparse factor's values have changed.
func checkKeptIndices[T basalt.Float](t *trial) {
	p := tensorProduct{[]int{3, 4, 5}, []int{3, 5, 1}, []int{3, 4, 1}}
	a, b := reals[T](t, 60), guardTensor(t, p.b, reals[T](t, 15), packedTensor)
	s, c := thinOut(t, p.a, a), guardTensor(t, p.c, poison[T](12), packedTensor)
	t.ok(blas.TensorMatMul(c.Tensor, 1, s, b.Tensor, 0))
	before := t.device.Stats()
	t.ok(blas.TensorMatMul(c.Tensor, 1, s, b.Tensor, 0))
	t.expect(t.device.Stats() == before, "a second product took the counts from %+v to %+v", before, t.device.Stats())
	t.ok(blas.TensorScale(s, 2))
	t.ok(blas.TensorMatMul(c.Tensor, 1, s, b.Tensor, 0))
	allNear(t, "C", c.read(), func(k int) exact { return productAt(p, a, b.host.data, k).times(2) })
	err := blas.TensorMatMul(c.Tensor, 1, s, s, 0)
	t.expect(errors.Is(err, errors.ErrUnsupported), "two sparse factors gave %v", err)
}
