// Package amg is algebraic multigrid by smoothed aggregation. The host builds a hierarchy
// in float64, with the same bits for any number of threads, and a device runs its cycles.
package amg

import (
	"cmp"
	"context"
	"math"

	"github.com/basalt-go/basalt/internal/cpu/csrkernel"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/sparse"
)

const (
	// width is the most aggregates in a row of a prolongator, and modalWidth that with near-null vectors.
	width, modalWidth = csrkernel.Pick, 6
	// leastReduction is the largest fraction of its rows that the next level may have.
	leastReduction = 0.8
	// mostGrowth and mostComplexity bound the entries of the next level and of all, relative
	// to this level and to the finest. Past them the prolongator is not smoothed.
	mostGrowth, mostComplexity = 1.25, 3
)

// hierarchy is the levels on the host.
type hierarchy struct {
	Settings
	// noise is the rounding error of an energy, relative to its mass.
	noise  float64
	levels []*level
	// flipped marks the rows of the user's matrix that were negated, and is nil for none.
	flipped []bool
	// gain is a power of two that centres the norms on 1, and spread their largest ratio.
	gain, spread float64
	// inverse is that of the last level times gain, or nil if that level is only smoothed.
	inverse *inverse
	// fineGain is the gain of the finest level. It differs where that has grown since the others were computed.
	fineGain float64
	// current is the present values, shaping those that the transfers were made for, and restricted
	// those that the coarse levels were computed from, unless it is empty.
	current, shaping, restricted snapshot
}

func (h *hierarchy) constants() bool { return h.BlockSize == 1 && len(h.NearNull) == 0 }

// admit makes a the finest level's matrix, or refuses it.
func (h *hierarchy) admit(team sparse.Team, a operator) (s survey, err error) {
	if err := hostmem.Check(len(a.Values)+8*a.Rows, 12); err != nil {
		return s, err
	}
	l := h.levels[0]
	l.a, h.flipped = a, nil
	switch s = l.measure(team, 0); {
	case s.notFinite != math.MaxInt:
		return s, fault.New(fault.ErrInvalid, "row %d (counting from 0) holds NaN or Inf, or its magnitudes add up to Inf", s.notFinite)
	case s.noPivot != math.MaxInt:
		return s, fault.Singular(s.noPivot, "the diagonal entry is zero or too small to invert")
	case s.negative != math.MaxInt:
		h.flipped = l.flipNegativeRows(team)
		s = l.measure(team, 0)
	}
	return s, nil
}

// centre chooses the gain for the finest level's survey.
func (h *hierarchy) centre(s survey) {
	h.gain, h.spread = elem.Normalizer[float64](math.Sqrt(s.least)*math.Sqrt(s.most)), s.most/s.least
	h.fineGain = h.gain
}

// newHierarchy builds the levels of a, which is not empty.
func newHierarchy(ctx context.Context, team sparse.Team, a operator, settings Settings, noise float64) (*hierarchy, error) {
	h := &hierarchy{Settings: settings, noise: noise, levels: []*level{{}}}
	s, err := h.admit(team, a)
	if err != nil {
		return nil, err
	}
	h.centre(s)
	var m *modes
	if !h.constants() {
		if err := hostmem.Check(a.Rows*max(h.BlockSize, len(h.NearNull)), 8); err != nil {
			return nil, err
		}
		m = newModes(a.Rows, h.BlockSize, h.NearNull)
	}
	room := (mostComplexity - 1) * len(a.Values)
	for l := h.levels[0]; ; {
		g := l.weigh(team)
		if l.a.Rows <= h.CoarsestRows {
			break
		}
		budget := max(min(room, int(mostGrowth*float64(len(l.a.Values)))), h.CoarsestRows*h.CoarsestRows)
		next, nextModes, err := h.coarsen(ctx, team, l, g, m, budget)
		if err == nil && next != nil {
			next.mass = array[float64](next.a.Rows)
			err = h.measureNext(team, l, next)
		}
		if err != nil {
			return nil, err
		}
		if next == nil {
			break
		}
		l, m, room, h.levels = next, nextModes, room-len(next.a.Values), append(h.levels, next)
	}
	if err := hostmem.Check(len(a.Values)+3*a.Rows, 4); err != nil {
		return nil, err
	}
	h.takeSnapshot(team)
	h.shaping = h.current
	h.complete()
	return h, nil
}

// coarsen sets the transfers of l and returns the next level, or nil if coarsening has stalled.
func (h *hierarchy) coarsen(ctx context.Context, team sparse.Team, l *level, g *graph, m *modes, budget int) (next *level, nextModes *modes, err error) {
	unknowns, widest := 1, width
	if m != nil {
		unknowns, widest = m.count, modalWidth
	}
	// Each entry of a transfer or of the next level exists three times at most, and scratch takes about as much as one.
	if err := cmp.Or(context.Cause(ctx), hostmem.Check(l.a.Rows*(1+widest/2)*unknowns+budget, 32)); err != nil {
		return nil, nil, err
	}
	if m != nil {
		g = l.nodeGraph(team, m.block)
	}
	stalled := func(count int) bool { return float64(count*unknowns) > leastReduction*float64(l.a.Rows) }
	of, count := g.aggregate(team, h.Threshold)
	if stalled(count) {
		of, count = g.aggregate(team, 0)
	}
	if count == 0 || stalled(count) || ctx.Err() != nil {
		return nil, nil, context.Cause(ctx)
	}
	var inverses []float64
	if m != nil {
		nextModes, inverses = m.coarsen(team, of, count)
	}
	for _, width := range [...]int{widest, 1} {
		var fits bool
		if m == nil {
			l.p, fits = l.prolongator(team, of, count, width)
		} else {
			l.p, fits = l.modalProlongator(team, g, m, inverses, of, count, width)
		}
		if ctx.Err() != nil {
			return nil, nil, context.Cause(ctx)
		} else if !fits {
			continue
		}
		if l.r = transpose(team, &l.p); width == 1 {
			budget = max(budget, len(l.a.Values))
		}
		if a, fits := l.coarseOperator(team, budget); fits {
			return &level{a: a}, nextModes, nil
		}
	}
	l.p, l.r = transfer{}, transfer{}
	return nil, nil, nil
}

var errCoarseOverflow = fault.New(fault.ErrInvalid, "the entries are so large that a coarse level overflows; scale the matrix")

func (h *hierarchy) measureNext(team sparse.Team, l, next *level) error {
	l.restrictMasses(team, next.mass, h.constants())
	if next.measure(team, h.noise).notFinite != math.MaxInt {
		return errCoarseOverflow
	}
	return nil
}

func (h *hierarchy) invertLast() {
	h.inverse = nil
	if last := h.levels[len(h.levels)-1]; last.a.Rows <= h.CoarsestRows {
		// Only an elimination that has blown up, on a matrix that is far from definite, goes past this.
		if v := last.invert(h.gain, h.noise); v.within(0x1p30 * math.Sqrt(math.Sqrt(h.spread))) {
			h.inverse = v.forWeighted(last, h.gain)
		}
	}
}

// fitsSingles reports whether cycles in float32 are as good as in float64. Their rounding
// errors have an energy of about 2⁻⁴⁸ times the mass, which has to be far below any true one.
func (h *hierarchy) fitsSingles() bool {
	return h.spread < 0x1p60 && (h.inverse == nil || h.inverse.leastEnergy > 1e-9)
}
