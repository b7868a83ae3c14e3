package amg

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/basalt-go/basalt/internal/cpu/csrkernel"
	"github.com/basalt-go/basalt/internal/cpu/kernel"
	"github.com/basalt-go/basalt/internal/sparse"
)

// Kept says what new values on the same pattern leave as it was.
type Kept int

// From the dearest update to the cheapest.
const (
	KeptNothing Kept = iota
	KeptTransfers
	KeptLevels // all but the finest, and the transfers
)

// snapshot is the finest level's values at one time, in the form in which they are compared.
type snapshot struct {
	// weighted holds the values, and excess the rows' sums, divided by the rows' norms.
	weighted, excess []float32
	norm             []float64
}

// refresh takes new values, and recomputes as much as they call for. With KeptNothing the
// transfers no longer suit them, and a new hierarchy is due.
func (h *hierarchy) refresh(team sparse.Team, a operator) (Kept, error) {
	s, err := h.admit(team, a)
	if err != nil {
		return KeptNothing, err
	}
	h.levels[0].balance(team)
	h.takeSnapshot(team)
	if growth, close := h.closeToRestricted(team); close {
		h.fineGain = h.gain / growth
		return KeptLevels, nil
	}
	if h.drifted(team) {
		return KeptNothing, nil
	}
	h.centre(s)
	for i, next := range h.levels[1:] {
		h.projectAgain(team, h.levels[i], next)
		if err := h.measureNext(team, h.levels[i], next); err != nil {
			return KeptNothing, err
		}
		next.balance(team)
	}
	h.complete()
	return KeptTransfers, nil
}

// projectAgain sets the values of the next level, along routes where it can. Finding them costs
// as much as two products without, so it waits until the values have changed a second time.
func (h *hierarchy) projectAgain(team sparse.Team, l, next *level) {
	kernels, native := csrkernel.TripleFor(kernel.Best().Name)
	if l.refreshes++; l.refreshes == 2 && native && h.constants() {
		l.routes = l.findRoutes(team, next)
	}
	if l.routes != nil && native {
		l.reproject(team, kernels, &next.a)
	} else {
		l.refreshOperator(team, &next.a)
	}
}

func (h *hierarchy) takeSnapshot(team sparse.Team) {
	l := h.levels[0]
	h.current = snapshot{array[float32](len(l.a.Values)), array[float32](l.a.Rows), l.norm}
	l.chunks().each(team, func(_, _, lo, hi int) { weighRows(h.current.weighted, h.current.excess, l, lo, hi) })
}

// complete inverts the last level, and notes the values that the coarse levels are now those of.
func (h *hierarchy) complete() {
	h.invertLast()
	if h.constants() && len(h.levels) > 1 {
		h.restricted = h.current
		h.restricted.norm = slices.Clone(h.current.norm)
	}
}

// anyChunk reports whether test holds for some chunk of rows.
func (l *level) anyChunk(team sparse.Team, test func(lo, hi int) bool) bool {
	var found atomic.Bool
	l.chunks().each(team, func(_, _, lo, hi int) {
		if !found.Load() && test(lo, hi) {
			found.Store(true)
		}
	})
	return found.Load()
}

// closeToRestricted reports whether each entry and each row's sum is within a quarter of what
// the coarse levels were computed from, times one common growth. In a matrix of diffusion so
// is then the energy of every vector, and those levels still serve.
func (h *hierarchy) closeToRestricted(team sparse.Team) (growth float64, close bool) {
	const tolerance, samples = 0.25, 1000
	old, now := &h.restricted, &h.current
	if old.norm == nil {
		return 0, false
	}
	for k := range samples {
		i := k * len(old.norm) / samples
		growth += now.norm[i] / old.norm[i] / samples
	}
	start := h.levels[0].a.Start
	return growth, !h.levels[0].anyChunk(team, func(lo, hi int) bool {
		for i := lo; i < hi; i++ {
			scale := now.norm[i] / old.norm[i] / growth
			near := func(v, was float32, slack float64) bool {
				return math.Abs(scale*float64(v)-float64(was)) <= tolerance*math.Abs(float64(was))+slack
			}
			was := old.weighted[start[i]:start[i+1]]
			for k, v := range now.weighted[start[i]:][:len(was)] {
				if !near(v, was[k], 0) {
					return true
				}
			}
			if !near(now.excess[i], old.excess[i], h.noise) {
				return true
			}
		}
		return false
	})
}

// drifted reports whether some row has moved far from what shaped the transfers: a noticeable
// share of its weighted values by more than a factor of four, or its sum to almost nothing, as
// when a boundary is set free. Smaller changes keep the transfers' energies within a small factor.
func (h *hierarchy) drifted(team sparse.Team) bool {
	const share = 0.04
	old, now, start := &h.shaping, &h.current, h.levels[0].a.Start
	return h.levels[0].anyChunk(team, func(lo, hi int) bool {
		for i, excess := range now.excess[lo:hi] {
			if lost := float64(old.excess[lo+i]) - float64(excess); lost*lost > 16*math.Abs(float64(excess))+1e-6 {
				return true
			}
		}
		// Few entries have moved so far, so the rows are told apart only at those.
		first, row, changed := int(start[lo]), lo, 0.0
		was := old.weighted[first:start[hi]]
		for k, v := range now.weighted[first:][:len(was)] {
			if (4*v-was[k])*(4*was[k]-v) < 0 {
				for int(start[row+1]) <= first+k {
					row, changed = row+1, 0
				}
				if changed += math.Abs(float64(v - was[k])); changed > share {
					return true
				}
			}
		}
		return false
	})
}

// forgetValues drops what the next refresh does not need, the user's values above all.
func (h *hierarchy) forgetValues() { h.levels[0].a.Values, h.current = nil, snapshot{} }
