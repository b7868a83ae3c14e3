package conform

import (
	"fmt"
	"strings"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
)

// denseOperation is a call on 3×3 matrices, the first its destination. Where it
// takes a vector, that is the matrix's diagonal.
type denseOperation[T basalt.Float] struct {
	name     string
	operands int
	call     func(m [3]*basalt.Dense[T], part blas.Triangle) error
}

func denseOperations[T basalt.Float]() []denseOperation[T] {
	type M = [3]*basalt.Dense[T]
	return []denseOperation[T]{
		{"gemv", 3, func(m M, _ blas.Triangle) error { return blas.MatVec(m[0].Diag(), 2, m[1], m[2].Diag(), 3) }},
		{"ger", 3, func(m M, _ blas.Triangle) error { return blas.Ger(m[0], 2, m[1].Diag(), m[2].Diag()) }},
		{"gemm", 3, func(m M, _ blas.Triangle) error { return blas.MatMul(m[0], 2, m[1], m[2], 3) }},
		{"trsv", 2, func(m M, part blas.Triangle) error { return blas.Trsv(m[0].Diag(), m[1], part) }},
		{"syrk", 2, func(m M, part blas.Triangle) error { return blas.Syrk(m[0], part, 2, m[1], 3) }},
		{"trsm", 2, func(m M, part blas.Triangle) error { return blas.Trsm(m[0], 2, m[1], part) }},
		{"trmm", 2, func(m M, part blas.Triangle) error { return blas.Trmm(m[0], 2, m[1], part) }},
	}
}

func denseRefusalCases[T basalt.Float](cases *caseList[T]) {
	cases.add("dense/refusals", func(t *trial) {
		fresh := func() *guardedMatrix[T] { return guardMatrix(t, 3, 3, reals[T](t, 9), denseLayout{}) }
		foreign, freed := on(t, t.secondDevice(), fresh), fresh()
		freed.whole.Free()
		for _, op := range denseOperations[T]() {
			t.step(op.name, func() { op.checkRefusals(t, foreign.Dense, freed.Dense) })
		}
	})
}

func (op denseOperation[T]) checkRefusals(t *trial, foreign, freed *basalt.Dense[T]) {
	memory := guardMatrix(t, 4, 9, reals[T](t, 36), denseLayout{})
	sideBySide := [3]*basalt.Dense[T]{memory.Dense.Slice(0, 3, 0, 3), memory.Dense.Slice(0, 3, 3, 6), memory.Dense.Slice(0, 3, 6, 9)}
	for i := range op.operands {
		refuse := func(name string, operand *basalt.Dense[T], kind error) {
			t.step(fmt.Sprintf("operand %d is %s", i, name), func() {
				m := sideBySide
				m[i] = operand
				err := op.call(m, blas.Lower)
				t.refused(err, kind)
				t.expect(strings.HasPrefix(err.Error(), "blas."), "the error names no operation: %v", err)
			})
		}
		refuse("nil", nil, basalt.ErrInvalid)
		refuse("a zero Dense", new(basalt.Dense[T]), basalt.ErrInvalid)
		refuse("freed", freed, basalt.ErrFreed)
		refuse("on another device", foreign, basalt.ErrDeviceMismatch)
		refuse("short of a row", sideBySide[i].Slice(0, 2, 0, 3), basalt.ErrShape)
		if anyWidth, ok := map[string]int{"syrk": 1, "trsm": 0, "trmm": 0}[op.name]; !ok || i != anyWidth {
			refuse("short of a column", sideBySide[i].Slice(0, 3, 0, 2), basalt.ErrShape)
		}
		if i > 0 {
			refuse("the destination", sideBySide[0], basalt.ErrOverlap)
			refuse("partly the destination", memory.Dense.Slice(1, 4, 1, 4).T(), basalt.ErrOverlap)
		}
	}
	if op.operands == 2 {
		t.refused(op.call(sideBySide, -1), basalt.ErrInvalid)
		t.refused(op.call(sideBySide, blas.UnitUpper+1), basalt.ErrInvalid)
	}
	if op.name == "syrk" {
		t.refused(op.call(sideBySide, blas.UnitLower), basalt.ErrInvalid)
	}
	memory.unchanged("an operand of a refused call")
	t.ok(op.call(sideBySide, blas.Lower))
}
