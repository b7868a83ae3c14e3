package matio

import (
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
)

// randomMatrix has a million entries, ten in each row.
func randomMatrix(value func(*rand.Rand) float64) *basalt.COO[float64] {
	const n = 100_000
	rng, m := rand.New(rand.NewPCG(1, 2)), basalt.NewCOO[float64](n, n)
	for k := range 10 * n {
		_ = m.Add(k/10, rng.IntN(n), value(rng))
	}
	return must(m, m.Err())
}

func marketText(m *basalt.COO[float64]) string {
	var text strings.Builder
	return must(&text, Write(&text, m, nil)).String()
}

// BenchmarkRead counts bytes after decompression.
func BenchmarkRead(b *testing.B) {
	long := marketText(randomMatrix((*rand.Rand).NormFloat64))
	short := marketText(randomMatrix(func(rng *rand.Rand) float64 { return float64(rng.IntN(19) - 9) }))
	for _, c := range []struct {
		name, input string
		bytes       int
	}{{"17-digits", long, len(long)}, {"1-digit", short, len(short)}, {"gzip", gzipped(long), len(long)}} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(c.bytes))
			b.ReportAllocs()
			for b.Loop() {
				must(Read[float64](strings.NewReader(c.input), nil))
			}
		})
	}
}

func BenchmarkWrite(b *testing.B) {
	m := randomMatrix((*rand.Rand).NormFloat64)
	b.SetBytes(int64(len(marketText(m))))
	for b.Loop() {
		if err := Write(io.Discard, m, nil); err != nil {
			b.Fatal(err)
		}
	}
}
