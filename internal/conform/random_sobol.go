package conform

import (
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/sampler"
	"github.com/basalt-go/basalt/random"
)

// sobolPoints returns the next points, row by row.
func sobolPoints[T basalt.Float](t *trial, s *random.Sobol, n int, transposed bool) []T {
	memory := guard(t, poison[T](n*s.Dimensions()), shifted)
	a, err := memory.Vector.AsDense(n, s.Dimensions())
	if transposed {
		a, err = memory.Vector.AsDense(s.Dimensions(), n)
		a = a.T()
	}
	t.ok(err)
	t.ok(random.Points(a, s))
	memory.read()
	points, err := a.ToSlice()
	t.ok(err)
	return points
}

func sobolCases[T basalt.Float](cases *caseList[T]) {
	cases.add("random/sobol/first-points", func(t *trial) {
		s, err := random.NewSobol(2)
		t.ok(err)
		sameBits(t, "the points", sobolPoints[T](t, s, 5, false), []T{0, 0, 0.5, 0.5, 0.75, 0.25, 0.25, 0.75, 0.375, 0.375})
	})
	for _, c := range []struct {
		name                  string
		n, dimensions         int
		offset                uint64
		scrambled, transposed bool
	}{
		{"line", 700, 1, 0, false, false}, {"rows", 300, 19, 0, false, false}, {"columns", 300, 19, 0, false, true},
		{"skipped", 77, 3, 1<<31 - 40, false, false}, {"end", 33, 5, 1<<32 - 66, false, true},
		{"widest", 3, 1024, 12345, false, false}, {"scrambled", 300, 19, 5, true, false},
	} {
		cases.add("random/sobol/"+c.name, func(t *trial) {
			s, err := random.NewSobol(c.dimensions)
			last, digits := uint64(0), byPrecision[T](24, 53)
			if c.scrambled {
				s, err = random.NewScrambledSobol(c.dimensions, 99)
				last = 1
			}
			t.ok(err)
			t.ok(s.SetOffset(c.offset))
			got := append(sobolPoints[T](t, s, c.n, c.transposed), sobolPoints[T](t, s, c.n, c.transposed)...)
			table := sampler.SobolTable(c.dimensions, c.scrambled, 99)
			sameBits(t, "the points", got, generate(len(got), func(i int) T {
				index, j := c.offset+uint64(i/c.dimensions), i%c.dimensions
				x := table[j]
				for k := range sampler.SobolDigits {
					x ^= ((index ^ index>>1) >> k & 1) * table[(1+k)*c.dimensions+j]
				}
				return T(math.Ldexp(float64(x>>(64-digits)|last), -digits))
			}))
		})
	}
	cases.add("random/sobol/refusals", func(t *trial) {
		memory := guard(t, make([]T, 6), aligned)
		a, err := memory.Vector.AsDense(2, 3)
		t.ok(err)
		s, err := random.NewSobol(3)
		t.ok(err)
		t.refused(random.Points(a.T(), s), basalt.ErrShape)
		t.ok(s.SetOffset(1<<32 - 1))
		_, none := random.NewSobol(0)
		_, tooMany := random.NewScrambledSobol(1025, 1)
		for _, err := range []error{none, tooMany, random.Points(a, s), random.Points(a, nil), random.Points[T](nil, s), s.SetOffset(1<<32 + 1)} {
			t.refused(err, basalt.ErrInvalid)
		}
		memory.unchanged("dst")
	})
}
