package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/basalt-go/basalt/internal/gen/simd"
)

const (
	// mostVectors leaves room, among 16 registers, for the factors.
	mostVectors = 8
	cacheLine   = 64
	// A strip of up to narrow bytes, over rows that repeat, prefetches its streams: so many
	// entries ahead in A, and rows ahead in B and C. A wider one leaves that to the processor.
	narrow, entriesAhead, rowsAhead = 2 * cacheLine, 128, 16
)

// strip is a kernel whose sums fill some vectors, or with partial a part of one.
type strip struct {
	simd.Target
	vectors int
	partial bool
}

func (s strip) emit() {
	load, store := s.Load, s.Store
	if s.partial {
		mask := s.FirstLanes(simd.Word("width"))
		load = func(m operand.Mem) simd.Vec { return s.LoadMasked(m, mask) }
		store = func(m operand.Mem, v simd.Vec) { s.StoreMasked(m, mask, v) }
	}
	rows, start, c := simd.Word("rows"), simd.Word("start"), simd.Word("c")
	column, ahead, values := simd.Word("column"), simd.Word("ahead"), simd.Word("values")
	b, pitch := simd.Word("b"), simd.Word("bPitch")
	alpha, beta := s.Argument("alpha"), s.Argument("beta")
	k := loadIndex(simd.At(start, 0))

	rowOfB := func(indices reg.Register, later int) reg.Register {
		row := loadIndex(element(indices, k, 4))
		if later != 0 {
			simd.Advance(row, later)
		}
		asm.IMULQ(pitch, row)
		asm.ADDQ(b, row)
		return row
	}
	prefetch := func(row reg.Register) {
		for line := 0; line < s.vectors*s.Bytes; line += cacheLine {
			asm.PREFETCHT0(simd.At(row, line))
		}
	}
	// Of B's streams only the last is new; the others follow it through the cache.
	prefetchStreams := func() {
		asm.PREFETCHT0(element(values, k, uint8(s.Size)).Offset(entriesAhead * s.Size))
		asm.PREFETCHT0(element(column, k, 4).Offset(entriesAhead * 4))
		row := simd.Word("cPitch")
		asm.IMUL3Q(operand.U8(rowsAhead), row, row)
		asm.ADDQ(c, row)
		prefetch(row)
		simd.UnlessZero(k, func() {
			asm.DECQ(k)
			prefetch(rowOfB(column, rowsAhead))
			asm.INCQ(k)
		})
	}
	oneRow := func(scattered bool) {
		sums := make([]simd.Vec, s.vectors)
		for i := range sums {
			sums[i] = s.Zero()
		}
		simd.Advance(start, 4)
		forEntries(k, simd.At(start, 0), func() {
			if scattered {
				prefetch(rowOfB(ahead, 0))
			}
			row, factor := rowOfB(column, 0), s.Broadcast(element(values, k, uint8(s.Size)))
			for i, sum := range sums {
				var from operand.Op = simd.At(row, i*s.Bytes)
				if s.partial {
					from = load(simd.At(row, 0))
				}
				s.AddProduct(sum, factor, from)
			}
		})
		if !scattered && s.vectors*s.Bytes <= narrow {
			prefetchStreams()
		}
		for i := range sums {
			sums[i] = s.Mul(sums[i], alpha)
		}
		simd.UnlessZero(s.magnitudeBits(beta), func() {
			for i, sum := range sums {
				s.AddProduct(sum, beta, load(simd.At(c, i*s.Bytes)))
			}
		})
		for i, sum := range sums {
			store(simd.At(c, i*s.Bytes), sum)
		}
		asm.ADDQ(simd.Word("cPitch"), c)
	}
	// Whichever loop runs first takes all rows.
	simd.UnlessZero(ahead, func() { simd.CountDown(rows, 1, func() { oneRow(true) }) })
	simd.CountDown(rows, 1, func() { oneRow(false) })
}

// magnitudeBits returns the bits of the first lane of v, but for its sign.
func (s strip) magnitudeBits(v simd.Vec) reg.Register {
	bits := asm.GP64()
	asm.VMOVQ(v.AsX(), bits)
	asm.SHLQ(operand.U8(65-8*s.Size), bits)
	return bits
}
