package signal

import (
	"math"
	"math/cmplx"

	"github.com/basalt-go/basalt/internal/dsp"
	"github.com/basalt-go/basalt/internal/fault"
)

// mostDrift bounds the relative error that rounded coefficients cause at an edge of a band.
const mostDrift = 1e-3

// Butterworth returns the sections, for [Biquads], of the maximally flat filter whose gain at
// each edge is 1/√2. A band with two edges takes as many sections as the order, and one with one
// edge half as many; there are at most 64. The filter is that of SciPy's butter, but
// its gain is spread over the sections. The sharpest come last.
//
// It refuses a band for which rounding the coefficients would change the response at an edge by
// a thousandth, as it does for an edge within about 10⁻⁷ of the rate from 0 or from half the rate.
func Butterworth(order int, band Band) ([]Section, error) {
	c := begin[float64]("signal.Butterworth")
	low, high := c.edges(band)
	most := dsp.MostSections
	if band.kind < bandPass {
		most *= 2
	}
	if order < 1 {
		c.Refuse(fault.ErrInvalid, "the order is %d; it is at least 1", order)
	} else if order > most {
		c.Refuse(fault.ErrTooLarge, "the order is %d; for this band it is at most %d", order, most)
	}
	if c.failed() {
		return nil, c.end()
	}
	// The analogue edges, which the bilinear transform takes to the band's.
	low, high = math.Tan(math.Pi/2*low), math.Tan(math.Pi/2*high)
	var sections []Section
	drift := 0.0
	for k := 1 - order%2; k < order; k += 2 {
		sin, cos := math.Sincos(math.Pi * float64(k) / float64(2*order))
		for _, factor := range band.kind.factors(complex(-cos, sin), low, high) {
			s := factor.bilinear()
			sections, drift = append(sections, s), drift+max(factor.drift(s, low), factor.drift(s, high))
		}
	}
	if !(drift < mostDrift) {
		c.Refuse(fault.ErrInvalid, "the band is too narrow, or too near 0 or half the rate, for coefficients in float64; resample to a lower rate first")
		return nil, c.end()
	}
	return sections, nil
}

// analogue is a ratio of polynomials in s, with their constant terms first.
type analogue struct{ above, below [3]float64 }

// withRoot returns the real quadratic that has the root p.
func withRoot(p complex128) [3]float64 {
	return [3]float64{real(p)*real(p) + imag(p)*imag(p), -2 * real(p), 1}
}

// factors returns what becomes of a pole of the prototype, on the unit circle, and of its conjugate.
func (k bandKind) factors(pole complex128, low, high float64) []analogue {
	width, centre2 := high-low, low*high
	notch := [3]float64{centre2, 0, 1}
	if imag(pole) == 0 {
		return []analogue{[...]analogue{
			lowPass:  {[3]float64{low}, [3]float64{low, 1}},
			highPass: {[3]float64{0, 1}, [3]float64{low, 1}},
			bandPass: {[3]float64{0, width}, [3]float64{centre2, width, 1}},
			bandStop: {notch, [3]float64{centre2, width, 1}},
		}[k]}
	}
	switch below := withRoot(pole * complex(low, 0)); k {
	case lowPass:
		return []analogue{{[3]float64{below[0]}, below}}
	case highPass:
		return []analogue{{[3]float64{0, 0, 1}, below}}
	}
	// The roots of s² − pole·width·s + centre², the larger first, so that nothing cancels.
	half := pole * complex(width/2, 0)
	upper := half * (1 + cmplx.Sqrt(1-complex(centre2, 0)/(half*half)))
	lower := withRoot(complex(centre2, 0) / upper)
	if k == bandStop {
		return []analogue{{notch, lower}, {notch, withRoot(upper)}}
	}
	gain := math.Hypot(lower[0]-centre2, lower[1]*math.Sqrt(centre2)) / centre2 // makes that of each 1 at the centre
	return []analogue{{[3]float64{0, 0, gain}, lower}, {[3]float64{width * width / gain}, withRoot(upper)}}
}

// substitute returns (1 + x)²·p((1 − x)/(1 + x)). Doing so twice gives 4·p, and sums that cancel are exact.
func substitute(p [3]float64) [3]float64 {
	return [3]float64{p[0] + p[1] + p[2], 2 * (p[0] - p[2]), p[0] - p[1] + p[2]}
}

// bilinear puts (1 − z⁻¹)/(1 + z⁻¹) for s.
func (f analogue) bilinear() Section {
	substituted := func(p [3]float64) [3]float64 {
		if f.below[2] == 0 {
			return [3]float64{p[0] + p[1], p[0] - p[1]}
		}
		return substitute(p)
	}
	b, a := substituted(f.above), substituted(f.below)
	return Section{B: [3]float64{b[0] / a[0], b[1] / a[0], b[2] / a[0]}, A: [3]float64{1, a[1] / a[0], a[2] / a[0]}}
}

// drift returns the relative error of s, which is f with rounded coefficients, at an analogue frequency.
func (f analogue) drift(s Section, frequency float64) float64 {
	return cmplx.Abs(analogue{substitute(s.B), substitute(s.A)}.at(frequency)/f.at(frequency) - 1)
}

func (f analogue) at(frequency float64) complex128 {
	value := func(p [3]float64) complex128 { return complex(p[0]-p[2]*frequency*frequency, p[1]*frequency) }
	return value(f.above) / value(f.below)
}
