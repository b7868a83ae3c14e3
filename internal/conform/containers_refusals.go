package conform

import (
	"fmt"
	"strings"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
)

// matrixCall is an operation on 4×4 matrices, or on views of them. The first is its destination.
type matrixCall[T basalt.Float] struct {
	name     string
	operands int
	aliasing aliasing
	call     func(c, a, b *basalt.Dense[T]) error
}

func matrixCalls[T basalt.Float](t *trial) []matrixCall[T] {
	type M = *basalt.Dense[T]
	csr := secondDifference[T](4).upload(t)
	sum, functions := owned(basalt.SumOperator[T](csr, csr))(t), asFunctions[T](t, csr)
	return []matrixCall[T]{
		{"Fill", 1, anyOverlap, func(c, _, _ M) error { return c.Fill(1) }},
		{"Set", 1, anyOverlap, func(c, _, _ M) error { return c.Set(0, 0, 1) }},
		{"At", 1, anyOverlap, func(c, _, _ M) error { return errorOf(c.At(0, 0)) }},
		{"ToSlice", 1, anyOverlap, func(c, _, _ M) error { return errorOf(c.ToSlice()) }},
		{"CopyFrom", 1, anyOverlap, func(c, _, _ M) error { return c.CopyFrom(make([]T, 16)) }},
		{"Transpose", 1, anyOverlap, func(c, _, _ M) error { return errorOf(c.Transpose()) }},
		{"ToSparse", 1, anyOverlap, func(c, _, _ M) error { return errorOf(c.AsTensor().ToSparse()) }},
		{"MatScale", 1, anyOverlap, func(c, _, _ M) error { return blas.MatScale(c, 2) }},
		{"TensorScale", 1, anyOverlap, func(c, _, _ M) error { return blas.TensorScale(c.AsTensor(), 2) }},
		{"Equal", 2, anyOverlap, func(c, a, _ M) error { return errorOf(c.Equal(a)) }},
		{"Copy", 2, sameOrDisjoint, func(c, a, _ M) error { return c.Copy(a) }},
		{"AddDiagonal", 2, sameOrDisjoint, func(c, a, _ M) error { return c.AddDiagonal(a.Diag()) }},
		{"ScaleRows", 2, disjointOnly, func(c, a, _ M) error { return blas.ScaleRows(c, a.Diag()) }},
		{"AddToRows", 2, disjointOnly, func(c, a, _ M) error { return blas.AddToRows(c, a.Diag()) }},
		{"MatAdd", 3, sameOrDisjoint, func(c, a, b M) error { return blas.MatAdd(c, 2, a, 3, b) }},
		{"TensorSub", 3, sameOrDisjoint, func(c, a, b M) error { return blas.TensorSub(c.AsTensor(), a.AsTensor(), b.AsTensor()) }},
		{"TensorMatMul", 3, disjointOnly, func(c, a, b M) error { return blas.TensorMatMul(c.AsTensor(), 1, a.AsTensor(), b.AsTensor(), 0) }},
		{"sparse × tensor", 2, disjointOnly, func(c, a, _ M) error { return blas.TensorMatMul(c.AsTensor(), 1, csr.AsTensor(), a.AsTensor(), 0) }},
		{"tensor × sparse", 2, disjointOnly, func(c, a, _ M) error { return blas.TensorMatMul(c.AsTensor(), 1, a.AsTensor(), csr.AsTensor(), 0) }},
		{"Composite.Apply", 2, disjointOnly, func(c, a, _ M) error { return sum.Apply(c.Diag(), a.Diag()) }},
		{"Composite.ApplyDense", 2, disjointOnly, func(c, a, _ M) error { return sum.ApplyDense(c, a) }},
		{"FuncOperator.ApplyTrans", 2, disjointOnly, func(c, a, _ M) error { return functions.ApplyTrans(c.Diag(), a.Diag()) }},
	}
}

func containerRefusalCases[T basalt.Float](cases *caseList[T]) {
	cases.add("containers/refusal", func(t *trial) {
		memory := guardMatrix(t, 5, 13, reals[T](t, 65), denseLayout{})
		block := func(i, j int) *basalt.Dense[T] { return memory.Dense.Slice(i, i+4, j, j+4) }
		freed := owned(basalt.NewDense[T](t.device, 4, 4))(t)
		freed.Free()
		foreign := owned(basalt.NewDense[T](t.secondDevice(), 4, 4))(t)
		for _, op := range matrixCalls[T](t) {
			try := func(fault string, from int, bad *basalt.Dense[T], kind error) {
				for i := from; i < op.operands; i++ {
					t.step(fmt.Sprintf("%s, operand %d is %s", op.name, i, fault), func() {
						m := [3]*basalt.Dense[T]{block(0, 0), block(0, 5), block(0, 9)}
						m[i] = bad
						err := op.call(m[0], m[1], m[2])
						t.refused(err, kind)
						name, _, _ := strings.Cut(err.Error(), ": ")
						t.expect(strings.Contains(name, ".") && !strings.Contains(name, " "), "the error names no operation: %v", err)
					})
				}
			}
			try("nil", 0, nil, basalt.ErrInvalid)
			try("a zero Dense", 0, new(basalt.Dense[T]), basalt.ErrInvalid)
			try("a view of a freed matrix", 0, freed.T(), basalt.ErrFreed)
			try("on another device", 1, foreign, basalt.ErrDeviceMismatch)
			if op.aliasing != anyOverlap {
				try("too small", 1, memory.Dense.Slice(0, 3, 5, 8), basalt.ErrShape)
				try("partly the destination", 1, block(1, 1), basalt.ErrOverlap)
			}
			if op.aliasing == disjointOnly {
				try("the destination", 1, block(0, 0), basalt.ErrOverlap)
			}
		}
		t.refused(block(0, 0).Copy(block(0, 0).T()), basalt.ErrOverlap)
		t.refused(blas.TensorSub(block(0, 0).AsTensor(), block(0, 0).AsTensor(), block(0, 0).Row(0).AsTensor()), basalt.ErrOverlap)
		memory.unchanged("an operand of a refused call")
	})
}
