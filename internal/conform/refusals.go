package conform

import (
	"context"
	"fmt"
	"strings"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/precond"
)

// operation is a call on vectors of refusalLen elements, the first its destination.
type operation[T basalt.Float] struct {
	name     string
	operands int
	aliasing aliasing
	// bind makes what else the call needs.
	bind func(t *trial) func(v [3]*basalt.Vector[T]) error
}

// aliasing is what an operation allows between its first operand and the others.
type aliasing int

const (
	anyOverlap aliasing = iota
	sameOrDisjoint
	disjointOnly
)

const refusalLen = 6

func operations[T basalt.Float]() []operation[T] {
	type V = [3]*basalt.Vector[T]
	var all []operation[T]
	add := func(name string, operands int, rule aliasing, call func(a *basalt.CSR[T], m *precond.Diagonal[T], v V) error) {
		all = append(all, operation[T]{name, operands, rule, func(t *trial) func(V) error {
			a := secondDifference[T](refusalLen).upload(t)
			t.ok(a.Prepare())
			m := jacobi(t, a)
			return func(v V) error { return call(a, m, v) }
		}})
	}
	type (
		A = *basalt.CSR[T]
		M = *precond.Diagonal[T]
	)
	for _, u := range updates[T]() {
		add(u.name, 1+u.inputs, sameOrDisjoint, func(_ A, _ M, v V) error { return u.call(v[0], v[1], v[2], 2, 3) })
	}
	add("swap", 2, sameOrDisjoint, func(_ A, _ M, v V) error { return blas.Swap(v[0], v[1]) })
	add("dot", 2, anyOverlap, func(_ A, _ M, v V) error { return errorOf(blas.Dot(v[0], v[1])) })
	add("sum", 1, anyOverlap, func(_ A, _ M, v V) error { return errorOf(blas.Sum(v[0])) })
	add("nrm2", 1, anyOverlap, func(_ A, _ M, v V) error { return errorOf(blas.Nrm2(v[0])) })
	add("iamax", 1, anyOverlap, func(_ A, _ M, v V) error { return errorOf(blas.Iamax(v[0])) })
	add("fill", 1, anyOverlap, func(_ A, _ M, v V) error { return v[0].Fill(1) })
	add("toslice", 1, anyOverlap, func(_ A, _ M, v V) error { return errorOf(v[0].ToSlice()) })
	add("matvec", 2, disjointOnly, func(a A, _ M, v V) error { return blas.MatVec(v[0], 2, a, v[1], 3) })
	add("apply", 2, disjointOnly, func(a A, _ M, v V) error { return a.Apply(v[0], v[1]) })
	add("jacobi", 2, sameOrDisjoint, func(_ A, m M, v V) error { return m.Apply(v[0], v[1]) })
	for _, s := range solvers[T]() {
		add(s.name, 2, disjointOnly, func(a A, _ M, v V) error { return errorOf(s.solve(context.Background(), v[0], a, v[1], nil)) })
	}
	return all
}

func errorOf[R any](_ R, err error) error { return err }

func refusalCases[T basalt.Float](cases *caseList[T]) {
	cases.add("refusal/vectors", func(t *trial) {
		fresh := func() *basalt.Vector[T] { return guard(t, reals[T](t, refusalLen), aligned).Vector }
		other, closed := t.secondDevice(), t.secondDevice()
		foreign, orphan := on(t, other, fresh), on(t, closed, fresh)
		t.ok(closed.Close())
		freed := guard(t, reals[T](t, refusalLen), aligned)
		freed.whole.Free()
		bad := []badOperand[T]{
			{"nil", nil, basalt.ErrInvalid, 1},
			{"a zero Vector", new(basalt.Vector[T]), basalt.ErrInvalid, 1},
			{"a view of a freed vector", freed.Vector, basalt.ErrFreed, 1},
			{"on a closed device", orphan, basalt.ErrFreed, 1},
			{"on another device", foreign, basalt.ErrDeviceMismatch, 2},
			{"too short", fresh().Slice(1, refusalLen), basalt.ErrShape, 2},
			{"empty", fresh().Slice(0, 0), basalt.ErrShape, 2},
		}
		for _, op := range operations[T]() {
			t.step(op.name, func() { op.checkOperands(t, bad) })
		}
	})
	cases.add("refusal/overlap", func(t *trial) {
		for _, op := range operations[T]() {
			if op.operands > 1 {
				t.step(op.name, func() { op.checkOverlap(t) })
			}
		}
	})
	cases.add("refusal/matrix", checkMatrixRefusals[T])
}

type badOperand[T basalt.Float] struct {
	name   string
	vector *basalt.Vector[T]
	kind   error
	among  int // the fewest operands for which it is a fault
}

func (op operation[T]) checkOperands(t *trial, bad []badOperand[T]) {
	call, memory := op.bind(t), guard(t, reals[T](t, 3*refusalLen), aligned)
	for _, b := range bad {
		for i := 0; i < op.operands && op.operands >= b.among; i++ {
			t.step(fmt.Sprintf("operand %d is %s", i, b.name), func() {
				v := [3]*basalt.Vector[T]{memory.Vector.Slice(0, refusalLen), memory.Vector.Slice(refusalLen, 2*refusalLen), memory.Vector.Slice(2*refusalLen, 3*refusalLen)}
				v[i] = b.vector
				err := call(v)
				t.refused(err, b.kind)
				name, _, _ := strings.Cut(err.Error(), ": ")
				t.expect(strings.Contains(name, ".") && !strings.Contains(name, " "), "the error names no operation: %v", err)
			})
		}
	}
	memory.unchanged("an operand of a refused call")
}

func (op operation[T]) checkOverlap(t *trial) {
	call, memory := op.bind(t), guard(t, reals[T](t, 60), aligned)
	view := func(p placement) *basalt.Vector[T] {
		return memory.Vector.Slice(p.offset, p.offset+refusalLen*p.stride).Every(p.stride)
	}
	try := func(pair [2]placement, want error) {
		for i := 1; i < op.operands; i++ {
			t.step(fmt.Sprintf("operands 0 and %d at %v", i, pair), func() {
				v := [3]*basalt.Vector[T]{view(pair[0]), view(placement{50, 1}), view(placement{50, 1})}
				v[i] = view(pair[1])
				if want == nil {
					t.ok(call(v))
				} else {
					t.refused(call(v), want)
				}
			})
		}
	}
	var partial, same error
	if op.aliasing != anyOverlap {
		partial = basalt.ErrOverlap
	}
	for _, pair := range [][2]placement{{{0, 1}, {1, 1}}, {{5, 1}, {0, 1}}, {{0, 1}, {0, 2}}, {{0, 2}, {10, 2}}, {{1, 3}, {0, 2}}} {
		try(pair, partial)
	}
	memory.unchanged("an operand of a refused call")
	if op.aliasing == disjointOnly {
		same = basalt.ErrOverlap
	}
	try([2]placement{{0, 2}, {0, 2}}, same)
	for _, pair := range [][2]placement{{{0, 1}, {6, 1}}, {{0, 2}, {1, 2}}, {{1, 4}, {0, 6}}} {
		try(pair, nil)
	}
}

func checkMatrixRefusals[T basalt.Float](t *trial) {
	host := secondDifference[T](refusalLen)
	x, y := guard(t, reals[T](t, refusalLen), aligned), guard(t, reals[T](t, refusalLen), aligned)
	freed, a := host.upload(t), host.upload(t)
	t.ok(freed.Prepare())
	freed.Free()
	foreign := on(t, t.secondDevice(), func() *basalt.CSR[T] { return host.upload(t) })
	for _, c := range []struct {
		name string
		a    *basalt.CSR[T]
		dst  *basalt.Vector[T]
		kind error
	}{
		{"nil", nil, y.Vector, basalt.ErrInvalid},
		{"a zero CSR", new(basalt.CSR[T]), y.Vector, basalt.ErrInvalid},
		{"freed", freed, y.Vector, basalt.ErrFreed},
		{"on another device", foreign, y.Vector, basalt.ErrDeviceMismatch},
		{"of another size", secondDifference[T](refusalLen + 1).upload(t), y.Vector, basalt.ErrShape},
		{"its values are the destination", a, a.Values().Slice(0, refusalLen), basalt.ErrOverlap},
	} {
		t.step(c.name, func() {
			t.refused(blas.MatVec(c.dst, 1, c.a, x.Vector, 0), c.kind)
			t.refused(c.a.Diagonal(c.dst), c.kind)
			for _, s := range solvers[T]() {
				t.refused(errorOf(s.solve(context.Background(), c.dst, c.a, x.Vector, nil)), c.kind)
			}
		})
	}
	y.unchanged("the destination")
	sameBits(t, "the matrix's values", toSlice(t, a.Values()), host.Values)
}
