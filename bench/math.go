package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/bench/internal/native"
	"github.com/basalt-go/basalt/internal/elem"
)

// mathLength is few enough elements for one thread and the caches.
const mathLength = 4096

func mathBenchmarks() []benchmark {
	return slices.Concat(mathBenchmarksIn[float64](7), mathBenchmarksIn[float32](20))
}

// mathPeer makes the peer's side for a function, on the given arrays.
type mathPeer[T basalt.Float] func(t *trial, f mathFunction[T], outputs, inputs [][]T) side

func mathBenchmarksIn[T basalt.Float](targetAgainstGo float64) []benchmark {
	rows := func(key, peer string, target float64, has func(mathFunction[T]) bool, open mathPeer[T]) (table []benchmark) {
		for _, f := range mathFunctions[T]() {
			if has(f) {
				table = append(table, benchmark{fmt.Sprintf("cpu/math/%s/%s/%s", key, elem.Name[T](), f.name),
					fmt.Sprintf("vml.%s of %d elements from %v", f.name, mathLength, f.ranges), peer, target, "",
					func(t *trial) figures { return raceMath(t, f, open) }})
			}
		}
		return table
	}
	return slices.Concat(
		withGeometricMean(0, rows("mkl", "MKL", 1, func(mathFunction[T]) bool { return true }, mklMath[T])),
		withGeometricMean(1, rows("sleef", "SLEEF", 0, func(f mathFunction[T]) bool { return f.inSLEEF }, sleefMath[T])),
		withGeometricMean(targetAgainstGo, rows("go", "Go's math", 0, func(f mathFunction[T]) bool { return f.inGo != nil }, goMath[T])))
}

// withGeometricMean adds a row for the mean of the others, which measures those that have not run.
func withGeometricMean(target float64, rows []benchmark) []benchmark {
	name := rows[0].name[:strings.LastIndex(rows[0].name, "/")] + "/mean"
	return append(rows, benchmark{name, fmt.Sprintf("geometric mean of %d functions", len(rows)), rows[0].peer, target, "", func(t *trial) figures {
		mean := figures{Basalt: 1, Peer: 1, Unit: inSeconds}
		for _, row := range rows {
			var f figures
			if i := slices.IndexFunc(t.Results, func(r result) bool { return r.Name == row.name && r.Ratio > 0 }); i >= 0 {
				f = figures(t.Results[i].Figures)
			} else {
				f = row.measure(t)
			}
			mean.Basalt *= math.Pow(f.Basalt, 1/float64(len(rows)))
			mean.Peer *= math.Pow(f.Peer, 1/float64(len(rows)))
		}
		return withTimePerElement(mean)
	}})
}

func withTimePerElement(f figures) figures {
	f.Note = fmt.Sprintf("%.3g / %.3g ns an element", f.Basalt*1e9/mathLength, f.Peer*1e9/mathLength)
	return f
}

// raceMath gives both sides the same arrays.
func raceMath[T basalt.Float](t *trial, f mathFunction[T], open mathPeer[T]) figures {
	d := t.device("cpu")
	var arrays [][]T
	var vectors []basalt.Array[T]
	for i := range f.outputs + len(f.ranges) {
		values := aligned(make([]T, mathLength))
		if i >= f.outputs {
			span := f.ranges[i-f.outputs]
			for j, u := range randomValues(mathLength, uint64(i)) {
				values[j] = T(span[0] + (span[1]-span[0])*(u+1)/2)
			}
		}
		arrays, vectors = append(arrays, values), append(vectors, must(basalt.WrapVector(d, values)))
	}
	ours, peer := repeat(d, f.bind(vectors)), open(t, f, arrays[:f.outputs], arrays[f.outputs:])

	once := func(s side) (results []float64) {
		for _, output := range arrays[:f.outputs] {
			clear(output)
		}
		s(1)
		for _, v := range slices.Concat(arrays[:f.outputs]...) {
			results = append(results, float64(v))
		}
		return results
	}
	// Accuracy has its own tests, and Go's math loses digits here and there.
	got, tolerance := once(ours), map[int]float64{4: 1e-6, 8: 1e-11}[elem.Size[T]()]
	check(agree(got, once(peer), func(i int) float64 { return tolerance * math.Abs(got[i]) }))
	return withTimePerElement(t.race(ours, peer, 0))
}

func mklMath[T basalt.Float](t *trial, f mathFunction[T], outputs, inputs [][]T) side {
	t.Setting["MKL"] = must(native.OpenMKL(t.prefix)).Version()
	return must(native.MKLMath(t.prefix, f.nameInMKL(), outputs, inputs))
}

func sleefMath[T basalt.Float](t *trial, f mathFunction[T], outputs, inputs [][]T) side {
	loop, isa, err := native.SLEEFMath(t.prefix, strings.ToLower(f.name), outputs, inputs)
	check(err)
	t.Setting["SLEEF"] = "1-ulp functions for " + isa
	return loop
}

func goMath[T basalt.Float](_ *trial, f mathFunction[T], outputs, inputs [][]T) side {
	return func(calls int) time.Duration {
		start := time.Now()
		for range calls {
			f.inGo(outputs, inputs)
		}
		return time.Since(start)
	}
}
