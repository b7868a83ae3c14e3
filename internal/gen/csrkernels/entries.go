package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/basalt-go/basalt/internal/gen/simd"
)

func element(base, index reg.Register, size uint8) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: size}
}

func loadIndex(m operand.Mem) reg.GPVirtual {
	r := asm.GP64()
	asm.MOVLQSX(m, r)
	return r
}

// forEntries emits: for ; k < *end; k++ { body() }.
func forEntries(k reg.Register, end operand.Mem, body func()) {
	loop, done, limit := simd.Label("entry"), simd.Label("summed"), loadIndex(end)
	asm.CMPQ(k, limit)
	asm.JGE(operand.LabelRef(done))
	asm.Label(loop)
	body()
	asm.INCQ(k)
	asm.CMPQ(k, limit)
	asm.JL(operand.LabelRef(loop))
	asm.Label(done)
}
