package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/basalt-go/basalt/internal/gen/simd"
)

// lineGroup is one or four lines of a matrix in a matrix-vector product.
type lineGroup struct {
	count      int
	a, x, sums word
	lines      spacing
}

// dots emits the kernel of that name, which takes neighbouring lines together.
func (t target) dots() {
	lines, alpha, beta := simd.Word("lines"), t.Argument("alpha"), t.Argument("beta")
	g := lineGroup{0, simd.Word("a"), simd.Word("x"), simd.Word("sums"), spacedBy(t.stride("pitch"))}
	for _, g.count = range []int{4, 1} {
		simd.CountDown(lines, g.count, func() {
			t.setDots(g, alpha, beta)
			asm.LEAQ(g.lines.at(g.a, g.count, 0), g.a)
		})
	}
}

// combine emits the kernel of that name. It takes a line from each quarter of the matrix
// together, since the processor's prefetcher follows four long streams better than four in one page.
func (t target) combine() {
	lines, quarter, gap := simd.Word("lines"), simd.Word("lines"), t.stride("pitch")
	asm.SHRQ(operand.U8(2), quarter)
	asm.IMULQ(quarter, gap)
	g := lineGroup{0, simd.Word("a"), simd.Word("x"), simd.Word("sums"), spacedBy(gap)}
	for _, g.count = range []int{4, 1} {
		simd.CountDown(lines, g.count, func() {
			t.addLines(g, quarter)
			asm.ADDQ(t.stride("pitch"), g.a)
			simd.Advance(g.x, t.Size)
		})
		for range g.count - 1 { // on to the lines after the last quarter
			asm.ADDQ(gap, g.a)
			asm.LEAQ(operand.Mem{Base: g.x, Index: quarter, Scale: uint8(t.Size)}, g.x)
		}
	}
}

// along walks the group's lines and a vector beside them. It calls body for each
// vector's worth, with a load that is masked at their end.
func (t target) along(g lineGroup, vector word, body func(slot int, load func(operand.Mem) simd.Vec, line func(int) operand.Mem, beside operand.Mem)) {
	n, a, p := simd.Word("n"), clone(g.a), clone(vector)
	at := func(slot int, load func(operand.Mem) simd.Vec) {
		body(slot, load, func(line int) operand.Mem { return g.lines.at(a, line, slot*t.Bytes) }, simd.At(p, slot*t.Bytes))
	}
	for _, slots := range []int{2, 1} {
		simd.CountDown(n, slots*t.Lanes(), func() {
			for slot := range slots {
				at(slot, t.Load)
			}
			simd.Advance(a, slots*t.Bytes)
			simd.Advance(p, slots*t.Bytes)
		})
	}
	simd.UnlessZero(n, func() {
		mask := t.FirstLanes(n)
		at(0, func(m operand.Mem) simd.Vec { return t.LoadMasked(m, mask) })
	})
}

// setDots sets each line's sum to alpha times its product with x, plus beta times itself.
func (t target) setDots(g lineGroup, alpha, beta simd.Vec) {
	sums := grid(g.count, 2, t.Zero)
	t.along(g, g.x, func(slot int, load func(operand.Mem) simd.Vec, line func(int) operand.Mem, beside operand.Mem) {
		x := load(beside)
		for i := range sums {
			t.AddProduct(sums[i][slot], x, load(line(i)))
		}
	})
	var folded [4]operand.Op
	for i, pair := range sums {
		t.Add(pair[0], pair[1])
		if t.Bytes == 64 {
			asm.VEXTRACTF64X4(operand.U8(1), pair[0], pair[1].AsY())
			t.Add(pair[0].AsY(), pair[1].AsY())
		}
		for j := i; j < len(folded); j++ {
			folded[j] = pair[0].AsY()
		}
	}
	totals, at, old := t.totals(folded), simd.At(g.sums, 0), asm.YMM()
	part, move := simd.Pick(t.Target, simd.Vec.AsX, simd.Vec.AsY), asm.VMOVUPS
	if g.count == 1 {
		part, move = simd.Vec.AsX, simd.Pick(t.Target, asm.VMOVSS, asm.VMOVSD)
	}
	simd.Pick(t.Target, asm.VMULPS, asm.VMULPD)(alpha.AsY(), totals, totals)
	t.unlessZero(beta, func() {
		move(at, part(old))
		simd.Pick(t.Target, asm.VFMADD231PS, asm.VFMADD231PD)(part(old), part(beta), part(totals))
	})
	move(part(totals), at)
	simd.Advance(g.sums, g.count*t.Size)
}

// totals returns the sums of four 32-byte vectors in the first four lanes of one.
func (t target) totals(v [4]operand.Op) simd.Vec {
	first, second, crossed := asm.YMM(), asm.YMM(), asm.YMM()
	addNeighbours := simd.Pick(t.Target, asm.VHADDPS, asm.VHADDPD)
	addNeighbours(v[1], v[0], first)
	addNeighbours(v[3], v[2], second)
	if t.Size == 4 {
		addNeighbours(second, first, first)
		asm.VPERM2F128(operand.U8(1), first, first, crossed)
	} else {
		asm.VPERM2F128(operand.U8(0x21), second, first, crossed)
		asm.VBLENDPD(operand.U8(0b1100), second, first, first)
	}
	t.Add(first, crossed)
	return first
}

// addLines adds each line, times its own element of x, to the sums. Those elements lie apart.
func (t target) addLines(g lineGroup, apart word) {
	factors, x := make([]simd.Vec, g.count), clone(g.x)
	for i := range factors {
		if i > 0 {
			asm.LEAQ(operand.Mem{Base: x, Index: apart, Scale: uint8(t.Size)}, x)
		}
		factors[i] = t.Broadcast(simd.At(x, 0))
	}
	t.along(g, g.sums, func(_ int, load func(operand.Mem) simd.Vec, line func(int) operand.Mem, beside operand.Mem) {
		sum := t.Load(beside)
		for i, factor := range factors {
			t.AddProduct(sum, factor, load(line(i)))
		}
		t.Store(beside, sum)
	})
}
