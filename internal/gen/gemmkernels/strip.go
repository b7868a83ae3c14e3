package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"github.com/basalt-go/basalt/internal/gen/simd"
)

const (
	unroll = 4
	// prefetchAhead is how many bytes of B are on their way to the first-level cache.
	prefetchAhead = 512
	// nextAStep is the bytes of the next panel of A that an unrolled step asks for. Eight tiles cover a panel.
	nextAStep = 16
	// chains is how many independent sums hide the latency of an addition.
	chains = 8
)

// stripEmitter holds the registers that last from one tile of a strip to the next.
type stripEmitter struct {
	target
	height, width      int // of a whole tile, in rows and in vectors
	n, b, c            word
	aStep, bStep, cRow word
	aRows, bPanels     spacing
}

// strip emits the microkernel: a loop over whole tiles, and then one narrower
// tile whose last vector is masked. With packed, the strides of whole tiles are constants.
// The tiles of a single row reach over several panels of B, to have enough chains.
func (t target) strip(height int, packed bool) {
	e := stripEmitter{
		t, height, t.vectors, simd.Word("n"), simd.Word("b"), simd.Word("c"),
		t.stride("aStep"), t.stride("bStep"), t.stride("cRow"), spacedBy(t.stride("aRow")), spacing{},
	}
	panels := 1
	if height == 1 {
		panels = (chains + t.vectors - 1) / t.vectors
		e.width, e.bPanels = panels*t.vectors, spacedBy(t.stride("bNext"))
	}
	var nextA word
	if packed {
		nextA = t.stride("k")
		asm.IMUL3Q(operand.U8(height), nextA, nextA)
		asm.ADDQ(simd.Word("a"), nextA)
	}
	simd.CountDown(e.n, panels*t.cols(), func() {
		if packed {
			e.prefetchC(0)
			e.store(e.packedSums(nextA), nil)
		} else {
			e.prefetchC(prefetchAhead / 2) // with few columns in A, this tile is too near
			e.store(e.stridedSums(e.width, nil), nil)
		}
		next := t.stride("bNext")
		for range panels {
			asm.ADDQ(next, e.b)
		}
		simd.Advance(e.c, e.width*t.Bytes)
	})
	simd.UnlessZero(e.n, func() {
		done := simd.Label("done")
		for vectors := 1; vectors < e.width; vectors++ {
			asm.CMPQ(e.n, operand.I8(t.Lanes()))
			skippable(asm.JG, func() {
				e.edge(vectors)
				asm.JMP(operand.LabelRef(done))
			})
			simd.Advance(e.n, -t.Lanes())
		}
		e.edge(e.width)
		asm.Label(done)
	})
}

// edge emits a tile whose last vector has n lanes.
func (e *stripEmitter) edge(vectors int) {
	mask := e.FirstLanes(e.n)
	e.store(e.stridedSums(vectors, &mask), &mask)
}

// eachRowOfC calls visit with a pointer to each row of the tile in turn.
func (e *stripEmitter) eachRowOfC(visit func(i int, row word)) {
	row := clone(e.c)
	for i := range e.height {
		if i > 0 {
			asm.ADDQ(e.cRow, row)
		}
		visit(i, row)
	}
}

// prefetchC asks for the cache lines in which the rows end, or those so many bytes
// ahead. The tile before had those in which they begin.
func (e *stripEmitter) prefetchC(ahead int) {
	e.eachRowOfC(func(_ int, row word) {
		for at := cacheLine; at <= e.width*e.Bytes; at += cacheLine {
			asm.PREFETCHT0(simd.At(row, ahead+at-1))
		}
	})
}

func (e *stripEmitter) prefetchB(row operand.Mem) {
	for at := 0; at < e.vectors*e.Bytes; at += cacheLine {
		asm.PREFETCHT0(row.Offset(at + prefetchAhead))
	}
}

// addOuterProduct adds a column of A times a row of B to the sums.
func (e *stripEmitter) addOuterProduct(sums [][]simd.Vec, a, b func(i int) operand.Mem, mask *simd.Mask) {
	row := make([]operand.Op, len(sums[0]))
	for v := range row {
		switch {
		case mask != nil && v == len(row)-1:
			row[v] = e.LoadMasked(b(v), *mask)
		case e.height == 1:
			row[v] = b(v)
		default:
			row[v] = e.Load(b(v))
		}
	}
	for i := range sums {
		factor := e.Broadcast(a(i))
		for v := range row {
			e.AddProduct(sums[i][v], factor, row[v])
		}
	}
}

// packedSums also asks, little by little, for the panel of A at nextA, which the next strip takes.
func (e *stripEmitter) packedSums(nextA word) [][]simd.Vec {
	sums, k, a, b := grid(e.height, e.vectors, e.Zero), simd.Word("k"), simd.Word("a"), clone(e.b)
	aBytes, bBytes := e.height*e.Size, e.vectors*e.Bytes
	for _, steps := range []int{unroll, 1} {
		simd.CountDown(k, steps, func() {
			for step := range steps {
				e.prefetchB(simd.At(b, step*bBytes))
				e.addOuterProduct(sums,
					func(i int) operand.Mem { return simd.At(a, step*aBytes+i*e.Size) },
					func(v int) operand.Mem { return simd.At(b, step*bBytes+v*e.Bytes) }, nil)
			}
			if steps == unroll {
				asm.PREFETCHT1(simd.At(nextA, 0))
				simd.Advance(nextA, nextAStep)
			}
			simd.Advance(a, steps*aBytes)
			simd.Advance(b, steps*bBytes)
		})
	}
	return sums
}

func (e *stripEmitter) stridedSums(vectors int, mask *simd.Mask) [][]simd.Vec {
	sums, k, b := grid(e.height, vectors, e.Zero), simd.Word("k"), clone(e.b)
	a := []word{simd.Word("a")} // a pointer for every four rows
	if e.height > 4 {
		a = append(a, asm.GP64())
		asm.LEAQ(e.aRows.at(a[0], 4, 0), a[1])
	}
	unrolls := []int{1}
	if mask == nil && e.height == e.rows {
		unrolls = []int{unroll, 1}
	}
	for _, steps := range unrolls {
		simd.CountDown(k, steps, func() {
			for range steps {
				if mask == nil && e.height > 1 { // a single row has no load to spare
					e.prefetchB(simd.At(b, 0))
				}
				e.addOuterProduct(sums,
					func(i int) operand.Mem { return e.aRows.at(a[i/4], i%4, 0) },
					func(v int) operand.Mem { return e.bPanels.at(b, v/e.vectors, v%e.vectors*e.Bytes) }, mask)
				for _, p := range a {
					asm.ADDQ(e.aStep, p)
				}
				asm.ADDQ(e.bStep, b)
			}
		})
	}
	return sums
}

// store sets the tile to alpha·sums + beta·C.
func (e *stripEmitter) store(sums [][]simd.Vec, mask *simd.Mask) {
	last := len(sums[0]) - 1
	each := func(visit func(sum simd.Vec, at operand.Mem, isLast bool)) {
		e.eachRowOfC(func(i int, row word) {
			for v, sum := range sums[i] {
				visit(sum, simd.At(row, v*e.Bytes), v == last)
			}
		})
	}
	alpha := e.Argument("alpha")
	for _, row := range sums {
		for _, sum := range row {
			simd.Pick(e.Target, asm.VMULPS, asm.VMULPD)(alpha, sum, sum)
		}
	}
	beta := e.Argument("beta")
	e.unlessZero(beta, func() {
		each(func(sum simd.Vec, at operand.Mem, isLast bool) {
			if mask != nil && isLast {
				e.AddProduct(sum, beta, e.LoadMasked(at, *mask))
			} else {
				e.AddProduct(sum, beta, at)
			}
		})
	})
	storeWhole := func() { each(func(sum simd.Vec, at operand.Mem, _ bool) { e.Store(at, sum) }) }
	if mask == nil {
		storeWhole()
		return
	}
	if e.Bytes == 32 && last+1 < e.width { // AVX2's masked stores are slow on AMD processors
		stored := simd.Label("stored")
		asm.CMPQ(e.n, operand.I8(e.Lanes()))
		skippable(asm.JNE, func() {
			storeWhole()
			asm.JMP(operand.LabelRef(stored))
		})
		defer asm.Label(stored)
	}
	each(func(sum simd.Vec, at operand.Mem, isLast bool) {
		if isLast {
			e.StoreMasked(at, *mask, sum)
		} else {
			e.Store(at, sum)
		}
	})
}
