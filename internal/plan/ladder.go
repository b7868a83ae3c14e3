package plan

import (
	"math"
	"slices"

	"github.com/basalt-go/basalt/internal/hostmem"
)

// Rung is one way to solve a system. Costs are in about nanoseconds of two cores, or of a GPU
// beside a larger host; only their ratios count.
type Rung struct {
	Name
	// Setup is the cost before the first iteration, and Analysis what of it is spent by the time
	// that a factorization's true cost is known. Again is that of a further solve with the factors.
	Setup, Analysis, Again float64
	Iteration              float64
	Iterations             float64 // as hoped for, until the rung has run
	// Later is how many further solves would share the set-up, and Ready says that it has been made.
	Later float64
	Ready bool
	// Lenient factors may be those of a singular matrix. They solve a system that has a solution.
	Lenient  bool
	analysed bool
}

// Cost is that of one solve, with its share of the set-up.
func (r *Rung) Cost() float64 {
	if r.Ready {
		return r.Again + r.Iterations*r.Iteration
	}
	return r.share(r.Setup) + r.Iterations*r.Iteration
}

// Bid is the least that a factorization can cost for a solve, before its analysis.
func (r *Rung) Bid() float64 { return r.share(r.Analysis) }

func (r *Rung) share(once float64) float64 { return (once + r.Later*r.Again) / (1 + r.Later) }

// Analysed replaces the guess at a factorization's cost by its analysis.
// One that cannot fit is the last resort, for the sake of its refusal.
func (r *Rung) Analysed(entries int, flops float64, bytes int) {
	r.Setup, r.Analysis, r.Again, r.analysed = 12*float64(entries)+flops/35, 0, substitution*float64(entries), true
	if hostmem.Check(bytes, 1) != nil {
		r.Setup = math.MaxFloat32
	}
}

// Ladder is rungs from the weakest to the sturdiest.
type Ladder []*Rung

const (
	// small is a cost that no one notices. Below it a factorization's exactness is worth more.
	small = 3e6
	// substitution is the cost of a solve with factors, for each of their entries.
	substitution = 2
)

// Next returns the weakest rung that is cheaper than all above it, or nil.
func (l Ladder) Next() *Rung {
	for _, r := range l {
		if above := l.Above(r); above == nil || r.Cost() < above.Cost() && (above.Cost()*(1+above.Later) > small || !IsDirect(above.Method)) {
			return r
		}
	}
	return nil
}

// Above returns the cheapest rung that may outrun r, or nil. Another method with the same
// preconditioner, and any factorization but the first, is there for failures only.
func (l Ladder) Above(r *Rung) (cheapest *Rung) {
	if IsDirect(r.Method) {
		return nil
	}
	for _, above := range l[slices.Index(l, r)+1:] {
		if (IsDirect(above.Method) || above.Precond != r.Precond) && (cheapest == nil || above.Cost() < cheapest.Cost()) {
			cheapest = above
		}
		if IsDirect(above.Method) {
			break
		}
	}
	return cheapest
}

// Direct returns the first factorization, or nil.
func (l Ladder) Direct() *Rung {
	if i := slices.IndexFunc(l, func(r *Rung) bool { return IsDirect(r.Method) }); i >= 0 {
		return l[i]
	}
	return nil
}

// Without returns the ladder less r.
func (l Ladder) Without(r *Rung) Ladder {
	return slices.DeleteFunc(slices.Clone(l), func(other *Rung) bool { return other == r })
}
