package amg

import (
	"cmp"
	"sync"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// resident is a hierarchy on a device, in either precision, for vectors of T.
type resident[T elem.Float] interface {
	bind(c *driver.Call, transposed bool) driver.Bound[T]
	// free releases what it does not share with another, which may be nil.
	free(sparing resident[T])
}

// residentIn is a resident in precision H. Nothing in it changes, so a solve that is under
// way is not disturbed by an update.
type residentIn[T, H elem.Float] struct {
	degree int
	levels []residentLevel[H]
	gain   float64

	planned [2]sync.Once // by transposed
	bounds  [2]driver.Bound[T]
}

// residentLevel has a, or else the two factors of the inverse.
type residentLevel[H elem.Float] struct {
	a, p, r, first, second *driver.CSR[H]
	// scales holds the weights, then the norms.
	scales *driver.Vector[H]
}

// placer puts arrays on a device. Its first error sticks.
type placer[H elem.Float] struct {
	team   sparse.Team
	device *driver.Device
	err    error
}

const placing = "placing the hierarchy"

func (p *placer[H]) matrix(pattern sparse.Pattern, values []H) (m *driver.CSR[H]) {
	if p.err == nil {
		m, p.err = driver.NewCSR(placing, p.device, sparse.CSR[H]{
			Rows: pattern.Rows, Cols: pattern.Cols, Start: pattern.Start, Column: pattern.Column, Values: values,
		})
	}
	return m
}

// onPattern is matrix for a pattern that the device already has.
func onPattern[H, T elem.Float](p *placer[H], like *driver.CSR[T], values []H) (m *driver.CSR[H]) {
	if p.err == nil {
		m, p.err = driver.WithValues(placing, like, values)
	}
	return m
}

// as returns the values in precision H: themselves if they are.
func as[H, V elem.Float](team sparse.Team, values []V) []H {
	same, ok := any(values).([]H)
	if !ok {
		same = array[H](len(values))
		chunksOf(len(values), 12*len(values)).each(team, func(_, _, lo, hi int) {
			for k := lo; k < hi; k++ {
				same[k] = H(values[k])
			}
		})
	}
	return same
}

// placeIn puts h on the device of a, its finest matrix. It shares with old what has been kept.
func placeIn[H, T elem.Float](team sparse.Team, h *hierarchy, a *driver.CSR[T], old resident[T], kept Kept) (resident[T], error) {
	r := &residentIn[T, H]{levels: make([]residentLevel[H], len(h.levels)), degree: h.Degree, gain: h.fineGain}
	if old, ok := old.(*residentIn[T, H]); ok && kept != KeptNothing {
		copy(r.levels, old.levels)
	} else {
		kept = KeptNothing
	}
	p := &placer[H]{team: team, device: a.Values().Device()}
	for i, l := range h.levels {
		if i > 0 && kept == KeptLevels {
			break
		}
		copied := len(l.a.Values) + 2*len(l.p.Values) + 2*l.a.Rows
		if p.err = cmp.Or(p.err, hostmem.Check(copied, elem.Size[H]())); p.err != nil {
			break
		}
		was, last := r.levels[i], i == len(h.levels)-1
		now := residentLevel[H]{p: was.p, r: was.r}
		switch {
		case last && h.inverse != nil:
			now.first, now.second = converted(p, &h.inverse.lower), converted(p, &h.inverse.upper)
		case i == 0 && elem.Size[H]() == 4:
			now.a = onPattern(p, a, as[H](team, h.current.weighted))
		case i == 0:
			now.a = onPattern(p, a, weighted[H](team, l))
		case was.a != nil:
			now.a = onPattern(p, was.a, weighted[H](team, l))
		default:
			now.a = p.matrix(l.a.Pattern(), weighted[H](team, l))
		}
		if !last && kept == KeptNothing {
			now.p, now.r = converted(p, &l.p), converted(p, &l.r)
		}
		if i == 0 {
			now.scales = p.scales(l, h.fineGain, h.flipped)
		} else {
			now.scales = p.scales(l, h.gain, nil)
		}
		r.levels[i] = now
	}
	if p.err == nil {
		// Binding builds the tuned layouts.
		c := driver.Call{Op: placing}
		r.bind(&c, false)
		p.err = c.End()
	}
	if p.err != nil {
		r.free(old)
		return nil, p.err
	}
	return r, nil
}

func converted[H, V elem.Float](p *placer[H], m *sparse.CSR[V]) *driver.CSR[H] {
	return p.matrix(m.Pattern(), as[H](p.team, m.Values))
}

// scales returns the weights and the norms of a level times gain. A flipped row's weight
// negates its element on the way in.
func (p *placer[H]) scales(l *level, gain float64, flipped []bool) (v *driver.Vector[H]) {
	if p.err != nil {
		return nil
	}
	n := l.a.Rows
	both := array[H](2 * n)
	chunksOf(n, 64*n).each(p.team, func(_, _, lo, hi int) {
		for i := lo; i < hi; i++ {
			norm := gain * l.norm[i]
			both[i], both[n+i] = H(weight(norm)), H(norm)
			if flipped != nil && flipped[i] {
				both[i] = -both[i]
			}
		}
	})
	v, p.err = driver.Given(placing, p.device, both)
	return v
}

func (r *residentIn[T, H]) bind(c *driver.Call, transposed bool) driver.Bound[T] {
	if r.hold(c, transposed, nil); c.Err() != nil {
		return driver.Bound[T]{}
	}
	side := 0
	if transposed {
		side = 1
	}
	r.planned[side].Do(func() {
		levels := make([]boundLevel[H], len(r.levels))
		r.hold(c, transposed, levels)
		r.bounds[side] = bound[T](planCycle(c.Device(), levels, r.degree, r.gain, transposed))
	})
	return r.bounds[side]
}

// hold keeps the memory until c ends, and describes it in levels unless that is nil.
func (r *residentIn[T, H]) hold(c *driver.Call, transposed bool, levels []boundLevel[H]) {
	const name = "the preconditioner"
	layout := func(m *driver.CSR[H], transposed bool) (l driver.Layout) {
		if m != nil {
			_, l = driver.ReadForProducts(c, name, driver.Oriented[H]{Matrix: m, Transposed: transposed})
		}
		return l
	}
	for i, l := range r.levels {
		scales := driver.Read(c, name, l.scales)
		b := boundLevel[H]{
			layout(l.a, transposed), layout(l.p, false), layout(l.r, false), layout(l.first, transposed), layout(l.second, transposed),
			scales.Slice(0, scales.Len/2), scales.Slice(scales.Len/2, scales.Len),
		}
		if levels != nil {
			levels[i] = b
		}
	}
}

func (r *residentIn[T, H]) free(sparing resident[T]) {
	spared := make([]residentLevel[H], len(r.levels))
	if other, ok := sparing.(*residentIn[T, H]); ok {
		copy(spared, other.levels)
	}
	for i, l := range r.levels {
		s := spared[i]
		for _, pair := range [...][2]*driver.CSR[H]{{l.a, s.a}, {l.p, s.p}, {l.r, s.r}, {l.first, s.first}, {l.second, s.second}} {
			if pair[0] != pair[1] {
				pair[0].Free()
			}
		}
		if l.scales != s.scales {
			l.scales.Free()
		}
	}
}
