package conform

import (
	"fmt"
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/cpu/kernel"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/random"
)

func randomFamilies() []testCase {
	return slices.Concat(
		ofType[float32](philoxRealCases, sobolCases, curandRealCases), ofType[float64](philoxRealCases, sobolCases, curandRealCases),
		ofType[int32](philoxIntegerCases), ofType[uint64](philoxIntegerCases),
		ofType[uint32](philoxKnownAnswer, curandWordCases), ofType[float64](philoxArrayCases, philoxRefusals),
	)
}

// filler is a distribution.
type filler[T basalt.Element] func(dst basalt.Array[T], g random.Generator) error

func (f filler[T]) draw(t *trial, g random.Generator, n int, at placement) []T {
	dst := guard(t, poison[T](n), at)
	t.ok(f(dst.Vector, g))
	return dst.read()
}

// portableDevice runs the Go code that defines the streams' bits.
func portableDevice(t *trial) *basalt.Device {
	d := (*basalt.Device)(driver.NewDevice(cpu.New(kernel.Available()[0], 1)))
	t.later(func() { _ = d.Close() }) // a host has nothing to report
	return d
}

// philoxAt returns a generator whose seed and stream use all their words.
func philoxAt(t *trial, offset uint64) *random.Philox {
	g := random.NewPhilox(0x0123456789abcdef, 0xfedcba9876543210)
	t.ok(g.SetOffset(offset))
	return g
}

// addStream adds the cases that every distribution must pass. They cross a carry in the counter.
func addStream[T basalt.Element](cases *caseList[T], name string, f filler[T]) {
	const start = 1<<34 - 400
	words := uint64(elem.Size[T]() / 4)
	expected := func(t *trial, n int) []T {
		return on(t, portableDevice(t), func() []T { return f.draw(t, philoxAt(t, start), n, aligned) })
	}
	pieces := func(at placement, lengths ...int) func(*trial) {
		return func(t *trial) {
			total := 0
			for _, n := range lengths {
				total += n
			}
			want, g := expected(t, total), philoxAt(t, start)
			for _, n := range lengths {
				sameBits(t, fmt.Sprintf("%d elements from offset %d", n, g.Offset()), f.draw(t, g, n, at), want[:n])
				want = want[n:]
			}
			t.expect(g.Offset() == start+uint64(total)*words, "the offset has grown by %d", g.Offset()-start)
		}
	}
	name = "random/philox/" + name
	cases.add(name+"/whole", pieces(aligned, 2048))
	cases.add(name+"/pieces", pieces(aligned, 1, 0, 34, 2, 1601, 3))
	cases.add(name+"/shifted", pieces(shifted, 1, 100, 67))
	cases.add(name+"/strided", pieces(strided, 3, 1700))
	cases.add(name+"/large/threads", pieces(aligned, 1, 70001))
}

func philoxKnownAnswer(cases *caseList[uint32]) {
	bits := filler[uint32](random.Bits[uint32])
	cases.add("random/philox/known-answer", func(t *trial) {
		sameBits(t, "the first block", bits.draw(t, random.NewPhilox(0, 0), 4, aligned), []uint32{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8})
	})
	cases.add("random/philox/large/past-the-grid", func(t *trial) {
		const n, tail = 9 << 20, 1000
		v, err := basalt.NewVector[uint32](t.device, n)
		t.ok(err)
		t.later(v.Free)
		t.ok(random.Bits(v, philoxAt(t, 0)))
		got, err := v.Slice(n-tail, n).ToSlice()
		t.ok(err)
		sameBits(t, "the end", got, bits.draw(t, philoxAt(t, n-tail), tail, aligned))
	})
}

func philoxRealCases[T basalt.Float](cases *caseList[T]) {
	for _, d := range realDefinitions[T]() {
		addStream(cases, d.name, d.fill)
		cases.add("random/philox/"+d.name+"/definition", func(t *trial) {
			for i, got := range d.fill.draw(t, philoxAt(t, 0), 1000, aligned) {
				want, scale := d.at(uint64(i))
				t.expect(math.Abs(float64(got)-want) <= 4*elem.Epsilon[T]()*scale, "element %d is %v, want %v", i, got, want)
			}
		})
	}
	extreme := filler[T](func(dst basalt.Array[T], g random.Generator) error {
		return random.LogNormal(dst, g, 0, T(elem.MaxExponent[T]()))
	})
	cases.add("random/philox/log-normal/out-of-range", func(t *trial) {
		got := extreme.draw(t, philoxAt(t, 0), 999, aligned)
		sameBits(t, "the numbers", got, on(t, portableDevice(t), func() []T { return extreme.draw(t, philoxAt(t, 0), 999, aligned) }))
		t.expect(slices.Min(got) == 0 && math.IsInf(float64(slices.Max(got)), 1), "they lie between %v and %v", slices.Min(got), slices.Max(got))
	})
}

func philoxIntegerCases[T random.Integer](cases *caseList[T]) {
	addStream(cases, "bits", random.Bits[T])
	width := 8 * elem.Size[T]()
	least := T(0)
	if least-1 < 0 {
		least = 1 << (width - 1)
	}
	for _, r := range []struct {
		name        string
		least, most T
	}{{"die", 1, 6}, {"one", 7, 7}, {"all", least, least - 1}, {"rejecting", least + 5, least + 9 + 1<<(width-1)}} {
		f := filler[T](func(dst basalt.Array[T], g random.Generator) error { return random.Integers(dst, g, r.least, r.most) })
		if r.name == "rejecting" {
			addStream(cases, "integers", f)
		}
		cases.add("random/philox/integers/"+r.name, func(t *trial) {
			sameBits(t, "the integers", f.draw(t, philoxAt(t, 0), 300, aligned), generate(300, func(i int) T {
				return r.least + T(definedInteger(uint64(i), width, uint64(r.most)-uint64(r.least)))
			}))
		})
	}
	for _, mean := range []float64{0, 0.5, 9.9, 10, 1234.5, map[int]float64{32: 2e9, 64: 1e15}[width]} {
		f := filler[T](func(dst basalt.Array[T], g random.Generator) error { return random.Poisson(dst, g, mean) })
		if mean == 10 {
			addStream(cases, "poisson", f)
		}
		cases.add(fmt.Sprint("random/philox/poisson/mean-", mean), func(t *trial) {
			const n = 2000
			got, sum, squares := f.draw(t, philoxAt(t, 0), n, aligned), 0.0, 0.0
			sameBits(t, "the counts", got, on(t, portableDevice(t), func() []T { return f.draw(t, philoxAt(t, 0), n, aligned) }))
			for _, k := range got {
				sum, squares = sum+(float64(k)-mean), squares+(float64(k)-mean)*(float64(k)-mean)
			}
			t.expect(math.Abs(sum) <= 4*math.Sqrt(n*mean) && math.Abs(squares/n-mean) <= 0.2*mean, "the mean is off by %v, the variance is %v", sum/n, squares/n)
		})
	}
}

func philoxArrayCases(cases *caseList[float64]) {
	for _, view := range []struct {
		name string
		of   func(a *basalt.Dense[float64]) *basalt.Dense[float64]
	}{
		{"dense", func(a *basalt.Dense[float64]) *basalt.Dense[float64] { return a }},
		{"transposed", (*basalt.Dense[float64]).T},
		{"block", func(a *basalt.Dense[float64]) *basalt.Dense[float64] { return a.Slice(1, 4, 2, 6) }},
		{"column", func(a *basalt.Dense[float64]) *basalt.Dense[float64] { return a.Slice(0, 5, 2, 3) }},
	} {
		cases.add("random/philox/arrays/"+view.name, func(t *trial) {
			whole, err := guard(t, make([]float64, 35), aligned).Vector.AsDense(5, 7)
			t.ok(err)
			a := view.of(whole)
			for _, dst := range []basalt.Array[float64]{a, a.AsTensor()} {
				t.ok(whole.Fill(0))
				t.ok(random.Uniform(dst, philoxAt(t, 3)))
				got, err := a.ToSlice()
				t.ok(err)
				sameBits(t, "the elements", got, filler[float64](random.Uniform[float64]).draw(t, philoxAt(t, 4), len(got), aligned))
				all, err := whole.ToSlice()
				t.ok(err)
				t.expect(len(slices.DeleteFunc(all, func(v float64) bool { return v == 0 })) == len(got), "elements outside the view were written")
			}
		})
	}
}

func philoxRefusals(cases *caseList[float64]) {
	cases.add("random/philox/refusals", func(t *trial) {
		x, counts := guard(t, make([]float64, 4), aligned), guard(t, make([]int32, 4), aligned)
		g, nan := philoxAt(t, 9), math.NaN()
		for _, err := range []error{
			random.Uniform(x.Vector, nil), random.Uniform(x.Vector, (*random.Philox)(nil)), random.Uniform[float64](nil, g),
			random.Uniform((*basalt.Dense[float64])(nil), g), random.Uniform((*basalt.CSR[float64])(nil), g),
			random.Uniform(x.Vector, philoxAt(t, 1<<56-7)), g.SetOffset(1<<56 + 1),
			random.Normal(x.Vector, g, nan, 1), random.Normal(x.Vector, g, 0, -1), random.LogNormal(x.Vector, g, 0, math.Inf(1)),
			random.Exponential(x.Vector, g, nan), random.Integers(counts.Vector, g, 2, 1),
			random.Poisson(counts.Vector, g, -1), random.Poisson(counts.Vector, g, nan), random.Poisson(counts.Vector, g, 3e9),
		} {
			t.refused(err, basalt.ErrInvalid)
		}
		x.unchanged("x")
		counts.unchanged("counts")
		t.expect(g.Offset() == 9, "the offset has moved to %d", g.Offset())
		t.ok(random.Uniform(x.Vector, philoxAt(t, 1<<56-8)))
	})
}
