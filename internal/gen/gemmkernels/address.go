package main

import (
	"math/bits"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/basalt-go/basalt/internal/gen/simd"
)

type word = reg.GPVirtual

const cacheLine = 64

// stride returns the named argument, which counts elements, in bytes.
func (t target) stride(name string) word {
	r := simd.Word(name)
	asm.SHLQ(operand.U8(bits.TrailingZeros(uint(t.Size))), r)
	return r
}

func clone(r word) word {
	other := asm.GP64()
	asm.MOVQ(r, other)
	return other
}

// spacing addresses up to four evenly spaced lines from a pointer to the first.
type spacing struct{ once, thrice word }

func spacedBy(stride word) spacing {
	s := spacing{stride, asm.GP64()}
	asm.LEAQ(operand.Mem{Base: stride, Index: stride, Scale: 2}, s.thrice)
	return s
}

// at returns the address that lies bytes into a line, from 0 to 4.
func (s spacing) at(p word, line, bytes int) operand.Mem {
	switch line {
	case 0:
		return simd.At(p, bytes)
	case 3:
		return operand.Mem{Base: p, Index: s.thrice, Scale: 1, Disp: bytes}
	}
	return operand.Mem{Base: p, Index: s.once, Scale: uint8(line), Disp: bytes}
}

// repeat emits: do { body() } while --n != 0.
func repeat(n word, body func()) {
	loop := simd.Label("loop")
	asm.Label(loop)
	body()
	asm.DECQ(n)
	asm.JNZ(operand.LabelRef(loop))
}

// skippable emits body after a conditional jump over it.
func skippable(jump func(operand.Op), body func()) {
	skip := simd.Label("skip")
	jump(operand.LabelRef(skip))
	body()
	asm.Label(skip)
}

// unlessZero emits body, which runs unless the first lane of v is zero.
func (t target) unlessZero(v simd.Vec, body func()) {
	lane := asm.GP64()
	asm.VMOVQ(v.AsX(), lane)
	asm.SHLQ(operand.U8(65-8*t.Size), lane) // leaves one element without its sign
	skippable(asm.JZ, body)
}

// grid returns rows×vectors new vectors.
func grid(rows, vectors int, each func() simd.Vec) [][]simd.Vec {
	all := make([][]simd.Vec, rows)
	for i := range all {
		for range vectors {
			all[i] = append(all[i], each())
		}
	}
	return all
}
