package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/krylov"
)

var (
	// errOutrun and errHopeless are how a watch ends an attempt.
	errOutrun   = errors.New("was too slow")
	errHopeless = errors.New("stalled")
	// errUnsuited marks a choice of the search's own that refuses the matrix.
	errUnsuited = errors.New("does not suit it")
)

// learn takes the failure of a rung into the ladder, and reports whether to go on. If not, it
// returns the ending of the solve.
func (c *climb) learn(rung *Rung, err error) (goOn bool, ending error) {
	stop := c.subject.Agree(cmp.Or(c.stop, context.Cause(c.ctx)))
	pivot, isPivot := errors.AsType[*fault.PivotError](err)
	note := givenUp{Name: rung.Name, final: true}
	switch {
	case c.Reason == krylov.Stopped && c.verdict == nil:
		return false, err
	case stop != nil:
		c.Reason = krylov.Stopped
		return false, fmt.Errorf("%w: stopped: %w", fault.ErrNotConverged, stop)
	case c.Reason == krylov.Stopped:
		// A rung that is too slow gets a second chance, if the one that outran it fails.
		note.outcome, c.Reason = c.verdict.Error(), krylov.Stagnation
		note.final = errors.Is(c.verdict, errHopeless) || slices.ContainsFunc(c.notes[len(c.givenUp):], func(g givenUp) bool { return g.Name == rung.Name })
	case c.Reason == krylov.Inconsistent:
		return false, c.diagnosis()
	case isPivot:
		if c.Reason = krylov.Singular; errors.Is(pivot, fault.ErrIndefinite) {
			c.Reason = krylov.Indefinite
		}
		if c.named || c.request.Precond != Auto {
			if !IsDirect(rung.Method) {
				err = fmt.Errorf("the preconditioner's %w", pivot)
			}
			return false, err
		}
		note.outcome = c.learnFromPivot(rung, pivot)
	case errors.Is(err, fault.ErrIndefinite):
		c.Reason = krylov.Indefinite
		return false, err
	case errors.Is(err, fault.ErrOutOfMemory) || errors.Is(err, fault.ErrTooLarge) || errors.Is(err, errUnsuited):
		if len(c.left) == 1 && c.Iterations == 0 {
			c.Reason = krylov.Failed
			return false, err
		}
		if c.Reason, note.outcome = krylov.Stagnation, errUnsuited.Error(); !errors.Is(err, errUnsuited) {
			note.outcome, c.tooLarge = "does not fit in memory", true
		}
	case !errors.Is(err, fault.ErrNotConverged) && !errors.Is(err, fault.ErrSingular):
		c.Reason = krylov.Failed
		return false, err
	default:
		note.outcome = c.learnFromResidual(rung)
	}
	if !slices.Contains(c.notes[len(c.givenUp):], note) {
		c.notes = append(c.notes, note)
	}
	if c.left = c.replan(); c.atFloor {
		c.left = c.left.lastTry(rung)
	}
	if c.exhausted() {
		c.Reason, c.left = krylov.IterationLimit, nil
	}
	return true, nil
}

func (c *climb) learnFromPivot(rung *Rung, pivot *fault.PivotError) (outcome string) {
	switch {
	case !IsDirect(rung.Method):
		return "met a bad pivot"
	case errors.Is(pivot, fault.ErrIndefinite):
		c.indefinite, c.atFloor = true, false
		return "found it indefinite"
	}
	c.singular, c.pivot, c.atFloor = true, pivot, false
	return "found it singular"
}

func (c *climb) learnFromResidual(rung *Rung) (outcome string) {
	c.atFloor = c.atRoundingFloor()
	if !c.atFloor && IsDirect(rung.Method) && c.left.Without(rung).Direct() == nil && c.chooses() && c.request.Rows == c.request.Cols {
		c.numericallySingular = true
	}
	if c.Reason == krylov.IterationLimit {
		return "reached the iteration limit"
	}
	return "ended in " + string(c.Reason)
}

// replan returns the ladder for what is now known, less what has been given up for good.
func (c *climb) replan() Ladder {
	return slices.DeleteFunc(c.ladder(c.numericallySingular), func(r *Rung) bool {
		return slices.ContainsFunc(c.notes, func(g givenUp) bool { return g.final && g.Name == r.Name })
	})
}

// lastTry is what is left once a rung has come as close as rounding allows. A factorization's
// refinement can gain a little more, which is not worth a long wait.
func (l Ladder) lastTry(after *Rung) Ladder {
	const brief = 1e9
	if direct := l.Direct(); direct != nil && !IsDirect(after.Method) && direct.Cost() <= brief {
		return Ladder{direct}
	}
	return nil
}
