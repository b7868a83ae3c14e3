package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/basalt-go/basalt/internal/gen/simd"
)

// spread emits the copy of contiguous lines into panels of the given width.
func (t target) spread(width int) {
	lines, src, dst := simd.Word("lines"), simd.Word("src"), simd.Word("dst")
	pitch, next := t.stride("pitch"), t.stride("next")
	repeat(lines, func() {
		from, to := clone(src), clone(dst)
		repeat(simd.Word("panels"), func() {
			asm.PREFETCHT0(operand.Mem{Base: from, Index: pitch, Scale: 8})
			t.copyBytes(simd.At(to, 0), simd.At(from, 0), width*t.Size)
			simd.Advance(from, width*t.Size)
			asm.ADDQ(next, to)
		})
		asm.ADDQ(pitch, src)
		simd.Advance(dst, width*t.Size)
	})
}

// copyBytes copies a multiple of 8 bytes by the widest moves that fit.
func (t target) copyBytes(to, from operand.Mem, bytes int) {
	for at, size := 0, t.Bytes; at < bytes; at += size {
		for size > bytes-at {
			size /= 2
		}
		v, move := t.New(), asm.VMOVUPS
		part := map[int]operand.Op{64: v.AsZ(), 32: v.AsY(), 16: v.AsX(), 8: v.AsX()}[size]
		if size == 8 {
			move = asm.VMOVSD
		}
		move(from.Offset(at), part)
		move(part, to.Offset(at))
	}
}

// transpose emits the transposition of four lines, 32 bytes of each at a time.
func (t target) transpose() {
	n, src, dst := simd.Word("n"), simd.Word("src"), simd.Word("dst")
	from, to := spacedBy(t.stride("pitch")), spacedBy(t.stride("dstPitch"))
	unpack := func(low, high func(...operand.Op), a, b simd.Vec) (simd.Vec, simd.Vec) {
		first, second := asm.YMM(), asm.YMM()
		low(b, a, first)
		high(b, a, second)
		return first, second
	}
	simd.CountDown(n, 32/t.Size, func() {
		if t.Size == 8 {
			for half := range 2 {
				pairs := [2]simd.Vec{asm.YMM(), asm.YMM()}
				for line, v := range pairs {
					asm.VMOVUPS(from.at(src, line, 16*half), v.AsX())
					asm.VINSERTF128(operand.U8(1), from.at(src, line+2, 16*half), v, v)
				}
				even, odd := unpack(asm.VUNPCKLPD, asm.VUNPCKHPD, pairs[0], pairs[1])
				asm.VMOVUPS(even, to.at(dst, 2*half, 0))
				asm.VMOVUPS(odd, to.at(dst, 2*half+1, 0))
			}
		} else {
			v := grid(1, 4, asm.YMM)[0]
			for line := range v {
				asm.VMOVUPS(from.at(src, line, 0), v[line])
			}
			low01, high01 := unpack(asm.VUNPCKLPS, asm.VUNPCKHPS, v[0], v[1])
			low23, high23 := unpack(asm.VUNPCKLPS, asm.VUNPCKHPS, v[2], v[3])
			v[0], v[1] = unpack(asm.VUNPCKLPD, asm.VUNPCKHPD, low01, low23)
			v[2], v[3] = unpack(asm.VUNPCKLPD, asm.VUNPCKHPD, high01, high23)
			for line := range v {
				asm.VMOVUPS(v[line].AsX(), to.at(dst, line, 0))
			}
			asm.LEAQ(to.at(dst, 4, 0), dst)
			for line := range v {
				asm.VEXTRACTF128(operand.U8(1), v[line], to.at(dst, line, 0))
			}
		}
		asm.LEAQ(to.at(dst, 4, 0), dst)
		simd.Advance(src, 32)
	})
	simd.CountDown(n, 1, func() {
		for line := range 4 {
			v, move := asm.XMM(), simd.Pick(t.Target, asm.VMOVSS, asm.VMOVSD)
			move(from.at(src, line, 0), v)
			move(v, simd.At(dst, line*t.Size))
		}
		simd.Advance(src, t.Size)
		asm.ADDQ(to.once, dst)
	})
}
