package main

import (
	"github.com/mmcloughlin/avo/attr"
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/basalt-go/basalt/internal/gen/simd"
)

// A group is two AVX2 vectors, and most of the work is scalar, so AVX-512 has the same kernels.
var tripleTarget = simd.Target{ISA: "AVX2", Bytes: 32, Size: 8}

const (
	group = 8

	runArguments         = "(rows int, sums *float64, groups *uint8, first *int32, words *uint32, run, column *int32, "
	interpolateArguments = runArguments + "values *float64, pStart *int32, pValues *float32)"
	spreadArguments      = runArguments + "factors *float32, start *int32, values *float64, lo, count int)"
)

// eachGroup emits the loops over a run's rows and their groups. locate returns the word of a row's
// route to begin at, and body gets its address, the group's sums and the address of the row's pointer.
func eachGroup(locate func(first, run, count reg.Register) reg.GPVirtual, body func(route, sums, run reg.Register)) {
	rows, sums, groups, first, run := simd.Word("rows"), simd.Word("sums"), simd.Word("groups"), simd.Word("first"), simd.Word("run")
	simd.CountDown(rows, 1, func() {
		count := asm.GP64()
		asm.MOVBQZX(simd.At(groups, 0), count)
		route := locate(first, run, count)
		asm.LEAQ(element(simd.Word("words"), route, 4), route)
		simd.CountDown(count, 1, func() {
			body(route, sums, run)
			simd.Advance(sums, 8*group)
		})
		simd.Advance(groups, 1)
		simd.Advance(first, 4)
		simd.Advance(run, 4)
	})
}

func interpolate() {
	t := tripleTarget
	table := asm.GLOBL("pickShifts", attr.RODATA|attr.NOPTR)
	for k := range group {
		asm.DATA(4*k, operand.U32(4*k))
	}
	shifts, zero := t.Load(table), t.Zero()
	column, values, pStart, pValues := simd.Word("column"), simd.Word("values"), simd.Word("pStart"), simd.Word("pValues")
	eachGroup(func(first, _, _ reg.Register) reg.GPVirtual { return loadIndex(simd.At(first, 0)) }, func(route, sums, run reg.Register) {
		low, high, k := t.Zero(), t.Zero(), loadIndex(simd.At(run, 0))
		forEntries(k, simd.At(run, 4), func() {
			// A pick selects from four zeros and the first four values of P's row.
			picks, p, part := t.New(), t.New(), t.New()
			asm.VPBROADCASTD(simd.At(route, 0), picks)
			asm.VPSRLVD(shifts, picks, picks)
			asm.VINSERTF128(operand.U8(1), element(pValues, loadIndex(element(pStart, loadIndex(element(column, k, 4)), 4)), 4), zero, p)
			asm.VPERMPS(p, picks, p)
			a := t.Broadcast(element(values, k, 8))
			asm.VCVTPS2PD(p.AsX(), part)
			t.AddProduct(low, a, part)
			asm.VEXTRACTF128(operand.U8(1), p, p.AsX())
			asm.VCVTPS2PD(p.AsX(), part)
			t.AddProduct(high, a, part)
			simd.Advance(route, 4)
		})
		t.Store(simd.At(sums, 0), low)
		t.Store(simd.At(sums, t.Bytes), high)
	})
}

func spread() {
	zero := tripleTarget.Zero()
	column, factors := simd.Word("column"), simd.Word("factors")
	eachGroup(func(first, run, count reg.Register) reg.GPVirtual {
		back, end := asm.GP64(), loadIndex(simd.At(first, 4))
		asm.MOVL(simd.At(run, 4), back.As32())
		asm.SUBL(simd.At(run, 0), back.As32())
		asm.IMULQ(count, back)
		asm.ADDQ(back, back)
		asm.SUBQ(back, end)
		return end
	}, func(route, sums, run reg.Register) {
		var terms [group]reg.VecVirtual
		for k := range terms {
			terms[k] = asm.XMM()
			asm.VMOVSD(simd.At(sums, 8*k), terms[k])
		}
		k := loadIndex(simd.At(run, 0))
		forEntries(k, simd.At(run, 4), func() {
			j, others, offset := loadIndex(element(column, k, 4)), simd.Label("others"), asm.GP64()
			asm.MOVQ(j, offset)
			asm.SUBQ(simd.Word("lo"), offset)
			asm.CMPQ(offset, simd.Word("count"))
			asm.JAE(operand.LabelRef(others))
			row, p := loadIndex(element(simd.Word("start"), j, 4)), asm.XMM()
			asm.LEAQ(element(simd.Word("values"), row, 8), row)
			asm.VCVTSS2SD(element(factors, k, 4), zero.AsX(), p)
			for lane, term := range terms {
				place, sum := asm.GP64(), asm.XMM()
				asm.MOVBQZX(simd.At(route, lane), place)
				asm.VMOVSD(element(row, place, 8), sum)
				asm.VFMADD231SD(p, term, sum)
				asm.VMOVSD(sum, element(row, place, 8))
			}
			asm.Label(others)
			simd.Advance(route, group)
		})
	})
}
