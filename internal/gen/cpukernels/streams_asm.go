package main

import (
	"math"

	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/basalt-go/basalt/internal/gen/simd"
)

const (
	// halfStep is the vectors that a step of the loop over both halves takes from each.
	halfStep = 4
	// aliasBytes is the distance at which a load seems to the processor to depend on a store.
	aliasBytes = 4096
)

// vectorEmitter emits a body for vector number slot of an unrolled loop.
type vectorEmitter struct {
	t            simd.Target
	pointers     map[array]reg.GPVirtual
	scalars      map[scalar]simd.Vec
	one, signOff simd.Vec
	results      [][]simd.Vec // by result and slot
	slot         int
	tail         *simd.Mask
	// In the loop over both halves, half is the bytes between them, and stores wait for the end of a step.
	half   reg.Register
	stores []func()
}

func vec(v value) simd.Vec { return v.(simd.Vec) }

func (e *vectorEmitter) address(p array) operand.Mem {
	if e.half != nil && e.slot >= halfStep {
		return operand.Mem{Base: e.pointers[p], Index: e.half, Scale: 1, Disp: (e.slot - halfStep) * e.t.Bytes}
	}
	return simd.At(e.pointers[p], e.slot*e.t.Bytes)
}

func (e *vectorEmitter) load(p array) value {
	if e.tail != nil {
		return e.t.LoadMasked(e.address(p), *e.tail)
	}
	return e.t.Load(e.address(p))
}

func (e *vectorEmitter) store(p array, v value) {
	switch at := e.address(p); {
	case e.tail != nil:
		e.t.StoreMasked(at, *e.tail, vec(v))
	case e.half != nil:
		e.stores = append(e.stores, func() { e.t.Store(at, vec(v)) })
	default:
		e.t.Store(at, vec(v))
	}
}

func (e *vectorEmitter) mulAdd(x, y, z value) value {
	e.t.AddProduct(vec(z), vec(x), vec(y))
	return z
}

func (e *vectorEmitter) scalar(s scalar) value    { return e.scalars[s] }
func (e *vectorEmitter) mul(x, y value) value     { return e.t.Mul(vec(x), vec(y)) }
func (e *vectorEmitter) reciprocal(x value) value { return e.t.Div(e.one, vec(x)) }
func (e *vectorEmitter) abs(x value) value        { return e.t.And(vec(x), e.signOff) }
func (e *vectorEmitter) sum(i int, x value)       { e.t.Add(e.results[i][e.slot], vec(x)) }
func (e *vectorEmitter) max(i int, x value)       { e.t.Max(e.results[i][e.slot], vec(x)) }

func (e *vectorEmitter) sumProduct(i int, x, y value) {
	e.t.AddProduct(e.results[i][e.slot], vec(x), vec(y))
}

// loop emits steps of so many vectors, after each of which the arrays advance.
func (e *vectorEmitter) loop(k stream, n reg.Register, vectors, advance int) {
	simd.CountDown(n, vectors*e.t.Lanes(), func() {
		for e.slot = range vectors {
			k.body(e)
		}
		for _, store := range e.stores {
			store()
		}
		e.stores = nil
		for _, p := range usageOf(k).arrays {
			simd.Advance(e.pointers[p], advance*e.t.Bytes)
		}
	})
}

// loopOverHalves takes the most elements whose halves are multiples of aliasBytes, and runs
// through both side by side. One or two streams alone keep too few cache lines on their way.
func (e *vectorEmitter) loopOverHalves(k stream, n reg.Register) {
	taken, half := simd.Word("n"), asm.GP64()
	asm.ANDQ(operand.I32(-2*aliasBytes/e.t.Size), taken)
	asm.SUBQ(taken, n)
	asm.IMUL3Q(operand.U8(e.t.Size/2), taken, half)
	e.half = half
	e.loop(k, taken, 2*halfStep, halfStep)
	e.half = nil
	for _, p := range usageOf(k).arrays {
		asm.ADDQ(half, e.pointers[p])
	}
}

// vectorStream emits a kernel: perhaps a loop over both halves, then an unrolled loop,
// a loop over single vectors, and a masked tail.
func vectorStream(t simd.Target, k stream) {
	use := usageOf(k)
	unroll := 4
	if len(use.isMax) == 1 {
		unroll = 8 // eight chains in all hide the latency of an addition
	}
	e := vectorEmitter{t: t, pointers: map[array]reg.GPVirtual{}, scalars: map[scalar]simd.Vec{}}
	n := simd.Word("n")
	for _, p := range use.arrays {
		e.pointers[p] = simd.Word(string(p))
	}
	for _, s := range use.scalars {
		e.scalars[s] = t.Argument(string(s))
	}
	if use.usesOne {
		e.one = t.Bits(uint64(math.Float32bits(1)), math.Float64bits(1))
	}
	if use.usesAbs {
		e.signOff = t.Bits(math.MaxInt32, math.MaxInt64)
	}
	for range use.isMax {
		e.results = append(e.results, zeros(t, unroll))
	}

	if len(use.arrays) <= 2 && len(use.written)+len(use.isMax) == 1 {
		e.loopOverHalves(k, n)
	}
	e.loop(k, n, unroll, unroll)
	e.loop(k, n, 1, 1)
	simd.UnlessZero(n, func() {
		e.slot, e.tail = 0, new(t.FirstLanes(n))
		k.body(&e)
	})

	for i := range 2 {
		switch {
		case i >= len(use.isMax):
			t.ReturnZero(i)
		case use.isMax[i]:
			t.Return(i, t.Max, e.results[i]...)
		default:
			t.Return(i, t.Add, e.results[i]...)
		}
	}
}

func zeros(t simd.Target, count int) []simd.Vec {
	vectors := make([]simd.Vec, count)
	for i := range vectors {
		vectors[i] = t.Zero()
	}
	return vectors
}
