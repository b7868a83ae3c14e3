package conform

import (
	"fmt"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
)

// update is a function that sets dst = c[0]·dst + c[1]·x + c[2]·y, where c
// depends on its scalars a and b. It does not read a vector whose c is zero.
type update[T basalt.Float] struct {
	name         string
	inputs       int // how many of x and y it takes
	call         func(dst, x, y *basalt.Vector[T], a, b T) error
	coefficients func(a, b T) [3]T
}

func updates[T basalt.Float]() []update[T] {
	type V = *basalt.Vector[T]
	return []update[T]{
		{"scal", 0, func(dst, _, _ V, a, _ T) error { return blas.Scal(dst, a) }, func(a, _ T) [3]T { return [3]T{a, 0, 0} }},
		{"copy", 1, func(dst, x, _ V, _, _ T) error { return blas.Copy(dst, x) }, func(_, _ T) [3]T { return [3]T{0, 1, 0} }},
		{"axpy", 1, func(dst, x, _ V, a, _ T) error { return blas.Axpy(dst, a, x) }, func(a, _ T) [3]T { return [3]T{1, a, 0} }},
		{"axpby", 1, func(dst, x, _ V, a, b T) error { return blas.Axpby(dst, a, x, b) }, func(a, b T) [3]T { return [3]T{b, a, 0} }},
		{"xpay", 1, func(dst, x, _ V, a, _ T) error { return blas.Xpay(dst, x, a) }, func(a, _ T) [3]T { return [3]T{a, 1, 0} }},
		{"axpyz", 2, func(dst, x, y V, a, _ T) error { return blas.Axpyz(dst, a, x, y) }, func(a, _ T) [3]T { return [3]T{0, a, 1} }},
		{"vecadd", 2, func(dst, x, y V, _, _ T) error { return blas.VecAdd(dst, x, y) }, func(_, _ T) [3]T { return [3]T{0, 1, 1} }},
		{"vecsub", 2, func(dst, x, y V, _, _ T) error { return blas.VecSub(dst, x, y) }, func(_, _ T) [3]T { return [3]T{0, 1, -1} }},
	}
}

func updateCases[T basalt.Float](cases *caseList[T]) {
	for _, u := range updates[T]() {
		cases.addSized("level1/"+u.name, func(t *trial, n int, at [3]placement) { u.check(t, n, at, 1.7, -0.3) })
		if u.inputs == 0 {
			continue
		}
		cases.add("level1/"+u.name+"/zero-scalars", func(t *trial) {
			for _, s := range [][2]T{{0, 2}, {2, 0}, {0, 0}} {
				eachSize(t, []int{37, 2049}, func(t *trial, n int, at [3]placement) { u.check(t, n, at, s[0], s[1]) })
			}
		})
		cases.add("level1/"+u.name+"/aliased", func(t *trial) { eachSize(t, []int{1, 37, 4099}, u.checkAliased) })
	}
	cases.addSized("level1/swap", func(t *trial, n int, at [3]placement) {
		x, y := guard(t, reals[T](t, n), at[0]), guard(t, reals[T](t, n), at[1])
		t.ok(blas.Swap(x.Vector, y.Vector))
		t.ok(blas.Swap(x.Vector, x.Vector))
		sameBits(t, "x", x.read(), y.data)
		sameBits(t, "y", y.read(), x.data)
	})
	cases.add("level1/interleaved-views", func(t *trial) {
		v := guard(t, reals[T](t, 5000), shifted)
		t.ok(blas.Axpy(v.Vector.Every(2), 3, v.Vector.Slice(1, v.Vector.Len()).Every(2)))
		allNear(t, "v", v.read(), func(i int) exact { return linear(1, v.data[i], T(3*(1-i%2)), v.data[i|1]) })
	})
	cases.add("level1/scal/zero-keeps-nan", func(t *trial) {
		x := guard(t, append(poison[T](1), 2), aligned)
		t.ok(blas.Scal(x.Vector, 0))
		allNear(t, "x", x.read(), func(i int) exact { return linear(0, x.data[i]) })
	})
}

func (u update[T]) check(t *trial, n int, at [3]placement, a, b T) {
	var v [3]*guarded[T]
	for i, c := range u.coefficients(a, b) {
		switch {
		case i > u.inputs:
			v[i] = v[0]
		case c == 0:
			v[i] = guard(t, poison[T](n), at[i])
		default:
			v[i] = guard(t, reals[T](t, n), at[i])
		}
	}
	u.verify(t, v, a, b)
}

func (u update[T]) checkAliased(t *trial, n int, at [3]placement) {
	for _, same := range [][3]int{{0, 0, 1}, {0, 1, 0}, {0, 1, 1}, {0, 0, 0}} {
		t.step(fmt.Sprint("operands ", same), func() {
			v := [2]*guarded[T]{guard(t, reals[T](t, n), at[0]), guard(t, reals[T](t, n), at[1])}
			u.verify(t, [3]*guarded[T]{v[same[0]], v[same[1]], v[same[2]]}, 1.7, -0.3)
		})
	}
}

func (u update[T]) verify(t *trial, v [3]*guarded[T], a, b T) {
	t.ok(u.call(v[0].Vector, v[1].Vector, v[2].Vector, a, b))
	coefficients := u.coefficients(a, b)
	allNear(t, "dst", v[0].read(), func(i int) (s exact) {
		for k, c := range coefficients {
			if c != 0 {
				s = s.plus(float64(c), float64(v[k].data[i]))
			}
		}
		return s
	})
	for _, input := range v[1:] {
		if input != v[0] {
			input.unchanged("an input")
		}
	}
}
