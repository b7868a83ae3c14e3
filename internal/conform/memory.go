package conform

import (
	"errors"
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/internal/elem"
)

func randomBits[T basalt.Element](t *trial, n int) []T {
	data := make([]T, n)
	memory, word := elem.Bytes(data), make([]uint64, 1)
	for len(memory) > 0 {
		word[0] = t.random.Uint64()
		memory = memory[copy(memory, elem.Bytes(word)):]
	}
	return data
}

func memoryCases[T basalt.Element](cases *caseList[T]) {
	cases.addSized("memory/transfer", func(t *trial, n int, at [3]placement) {
		v, data := guard(t, poison[T](n), at[0]), randomBits[T](t, n)
		source := slices.Clone(data)
		t.ok(v.Vector.CopyFrom(source))
		clear(source)
		sameBits(t, "the vector after CopyFrom", v.read(), data)
		t.ok(v.Vector.CopyTo(source))
		sameBits(t, "the slice after CopyTo", source, data)
	})
	cases.addSized("memory/fill", func(t *trial, n int, at [3]placement) {
		v := guard(t, poison[T](n), at[0])
		for _, value := range []T{randomBits[T](t, 1)[0], 0} {
			t.ok(v.Vector.Fill(value))
			sameBits(t, "the vector", v.read(), slices.Repeat([]T{value}, n))
		}
	})
	cases.addSized("memory/copy", func(t *trial, n int, at [3]placement) {
		dst, x := guard(t, poison[T](n), at[0]), guard(t, randomBits[T](t, n), at[1])
		t.ok(blas.Copy(dst.Vector, x.Vector))
		t.ok(blas.Copy(x.Vector, x.Vector))
		sameBits(t, "dst", dst.read(), x.data)
		x.unchanged("x")
	})
	cases.add("memory/new-is-zero", func(t *trial) {
		for _, n := range []int{0, 1, 1000, 1000, 70001, 70001} { // a pool hands the same memory out again
			v, err := basalt.NewVector[T](t.device, n)
			t.ok(err)
			sameBits(t, "a new vector", toSlice(t, v), make([]T, n))
			t.ok(v.Fill(1))
			v.Free()
		}
	})
	cases.add("memory/between-devices", func(t *trial) {
		host := basalt.CPU()
		t.later(func() { _ = host.Close() }) // closing the CPU cannot fail
		source := guard(t, randomBits[T](t, 777), strided)
		v := source.Vector
		for _, d := range []*basalt.Device{t.device, t.secondDevice(), host, t.device} {
			var err error
			v, err = v.To(d)
			t.ok(err)
			t.later(v.Free)
			t.expect(v.Device() == d, "the copy is on %v, want %v", v.Device(), d)
			sameBits(t, "the copy", toSlice(t, v), source.data)
		}
	})
	cases.add("memory/wrap", func(t *trial) {
		data := make([]T, 3)
		v, err := basalt.WrapVector(t.device, data)
		if !t.device.IsHost() {
			t.refused(err, errors.ErrUnsupported)
			return
		}
		t.ok(err)
		t.ok(v.Every(2).Fill(7))
		sameBits(t, "the shared slice", data, []T{7, 0, 7})
	})
	cases.add("memory/exhausted", func(t *trial) {
		for _, n := range []int{math.MaxInt, math.MaxInt >> 14} {
			_, err := basalt.NewVector[T](t.device, n)
			t.refused(err, basalt.ErrOutOfMemory)
		}
		guard(t, randomBits[T](t, 100), aligned).unchanged("a vector made afterwards")
	})
}

func toSlice[T basalt.Element](t *trial, v *basalt.Vector[T]) []T {
	data, err := v.ToSlice()
	t.ok(err)
	return data
}
