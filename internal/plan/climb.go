package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/krylov"
)

// climb is one solve of a search.
type climb struct {
	*Search
	ctx     context.Context
	subject Subject
	goal    Goal

	// Outcome describes x between attempts, with the iterations and history of them all.
	Outcome
	bNorm       float64
	guess, best Slot

	left  Ladder // what may still be tried
	named bool   // the user has left nothing to choose
	notes []givenUp
	// verdict is why the watch has ended the last attempt, and stop the callback's error.
	verdict, stop error

	// numericallySingular says that a factorization could not solve the system.
	numericallySingular bool
	// contradiction is an empty row in which b is not zero.
	contradiction *fault.PivotError
	rank          *int // if it is known to be short
	atFloor       bool
	tooLarge      bool // a choice did not fit in memory
}

func (c *climb) run() error {
	err := c.measureGuess()
	if err == nil && !c.studied {
		err = c.timed(func() error { return c.study(c.subject, c.goal.RelTol) })
		c.notes = slices.Clone(c.givenUp)
	}
	if err != nil {
		c.Reason = krylov.Failed
		return err
	}
	if c.left = c.replan(); len(c.left) == 0 { // a failed solve has ruled out the last winner
		c.givenUp, c.notes, c.left = nil, nil, c.ladder(false)
	}
	c.named = !c.chooses() && len(c.ladder(false)) == 1
	rung := c.next()
	if c.Name = rung.Name; c.ResidualNorm <= c.target() && !c.request.Damped {
		c.Reason = krylov.Converged
		return nil
	}
	if err := c.lookAtEmptyRows(); err != nil {
		return err
	}
	for c.Reason = krylov.Stagnation; rung != nil; rung = c.next() {
		if c.verdict = nil; !c.needsAnalysis(rung) {
			err = c.attempt(rung)
		} else if err = c.analyze(rung); err == nil {
			continue
		}
		if err == nil {
			c.winner, c.givenUp, c.singular = rung, c.notes, c.singular || c.numericallySingular
			return nil
		}
		if goOn, err := c.learn(rung, err); !goOn {
			return err
		}
	}
	return c.diagnosis()
}

// next returns the rung to try, or nil. Until one fails, that is the last winner, whose price is
// known, unless a sturdier one promises to halve it.
func (c *climb) next() *Rung {
	at := slices.Index(c.left, c.winner)
	if at < 0 || len(c.notes) > len(c.givenUp) {
		return c.left.Next()
	}
	if rung := c.left[at:].Next(); rung == c.held || 2*rung.Cost() < c.winner.Cost() {
		return rung
	}
	return c.winner
}

// chooses reports whether the method is left to the search.
func (c *climb) chooses() bool { return c.request.Method == Auto }

func (c *climb) target() float64 { return max(c.goal.RelTol*c.bNorm, c.goal.AbsTol) }

func (c *climb) exhausted() bool { return c.goal.MaxIter > 0 && c.Iterations >= c.goal.MaxIter }

func (c *climb) timed(setUp func() error) error {
	defer func(start time.Time) { c.Setup += time.Since(start) }(time.Now())
	return setUp()
}

// measureGuess sets the outcome to that of the initial guess, and keeps a copy of the guess.
func (c *climb) measureGuess() error {
	bNorm, xNorm, err := c.subject.Norms()
	if err != nil {
		c.Residual, c.ResidualNorm = math.NaN(), math.NaN()
		return err
	}
	c.bNorm, c.Residual, c.ResidualNorm = bNorm, 1, bNorm
	if xNorm != 0 || !(0 < bNorm && bNorm <= math.MaxFloat64) {
		if c.Result, err = c.subject.Iterate(&Run{Measuring: true}); err == nil {
			c.guess, c.best, err = Guess, Guess, c.subject.Keep(Guess)
		}
	}
	if c.goal.History {
		c.History = []float64{c.Residual}
	}
	return err
}

// lookAtEmptyRows ends the solve if b is too far from zero in them.
func (c *climb) lookAtEmptyRows() error {
	if empty := c.request.Empty; !c.chooses() || c.request.Damped || empty == nil || empty.Column {
		return nil
	}
	stranded, err := c.subject.Stranded()
	if c.Reason = krylov.Failed; err != nil || stranded.Norm <= c.target() {
		return err
	}
	c.Reason, c.contradiction = krylov.Inconsistent, fault.Singular(stranded.Row, noEntry)
	return c.diagnosis()
}

func (c *climb) needsAnalysis(rung *Rung) bool {
	return !c.request.Opaque && IsDirect(rung.Method) && !rung.analysed
}

func (c *climb) analyze(rung *Rung) error {
	return c.timed(func() error { return c.subject.Analyze(rung) })
}

// attempt solves by one rung.
func (c *climb) attempt(rung *Rung) error {
	defer c.goal.Device.Begin(driver.SpanSolver, "try "+rung.String()).End()
	if c.Name = rung.Name; rung != c.held || c.stale {
		if err := c.timed(func() error { return c.setUp(rung) }); err != nil {
			return err
		}
	}
	if IsDirect(rung.Method) {
		return c.refine(rung)
	}
	return c.iterate(rung)
}

func (c *climb) setUp(rung *Rung) (err error) {
	refresh := rung == c.held
	if c.held != nil {
		c.held.Ready, c.held = false, nil
	}
	if c.defect, err = c.subject.SetUp(&c.request, rung, refresh); err == nil {
		c.held, c.stale, rung.Ready = rung, false, true
	} else if errors.Is(err, fault.ErrInvalid) && c.request.Precond == Auto && !c.named && (!c.request.Opaque || rung.Method == Cholesky) {
		err = fmt.Errorf("%s %w: %w", rung, errUnsuited, err)
	}
	return err
}

// newRun returns the next run, whose iterations follow the earlier ones.
func (c *climb) newRun(method string) *Run {
	g, before := &c.goal, c.Iterations
	run := &Run{Method: method, Restart: g.Restart, Flexible: g.Flexible, Omega: g.Omega, Constants: c.constantsAreNull()}
	if g.MaxIter > 0 {
		run.MaxIter = g.MaxIter - before
	}
	if g.Callback != nil {
		run.Callback = func(iteration int, residual float64) error {
			c.stop = g.Callback(before+iteration, residual)
			return c.stop
		}
	}
	return run
}

func (c *climb) constantsAreNull() bool {
	q := &c.request
	return c.chooses() && q.Floating && q.Symmetric && !q.Damped && !c.goal.NullSpace
}

func (c *climb) iterate(rung *Rung) error {
	run := c.newRun(rung.Method)
	if c.chooses() {
		run.Restart, run.Flexible = cmp.Or(run.Restart, 2*krylov.DefaultRestart), run.Flexible || rung.Precond == Given
	}
	if watch := (Watch{Rung: rung, Target: c.target() / c.bNorm}); !c.named {
		run.Watch = func(residual float64) error {
			watch.See(residual)
			c.verdict = c.judge(&watch)
			return c.verdict
		}
	}
	result, err := c.subject.Iterate(run)
	if err == nil && result.Iterations > 0 && !c.goal.Correction {
		rung.Iterations = float64(result.Iterations)
	}
	return c.record(result, err)
}

// judge returns why a rung is to be given up, if it is.
func (c *climb) judge(watch *Watch) error {
	if direct := c.left.Direct(); direct != nil && c.needsAnalysis(direct) && direct.Analysis > 0 && watch.LosesTo(direct.Bid()) {
		if c.analyze(direct) != nil {
			direct.Setup, direct.Analysis, direct.Again = 0, 0, 0 // so that it comes next, where the failure recurs
		}
	}
	if above := c.left.Above(watch.Rung); above != nil && watch.LosesTo(above.Cost()) {
		watch.Yield(above.Cost())
		return errOutrun
	}
	depth := c.request.Shape.Depth
	if c.request.Opaque {
		depth = float64(c.request.Cols)
	}
	if watch.Rung.Method != LSMR && watch.Hopeless(max(c.goal.MaxIter, 10*c.request.Cols), depth) {
		return errHopeless
	}
	return nil
}

// polish is the most iterations of GMRES on factors that refinement alone could not use.
const polish = 30

func (c *climb) refine(rung *Rung) error {
	if err := c.subject.Restore(c.guess); err != nil { // an iterate of a singular system may be huge
		return err
	}
	err := c.record(c.subject.Iterate(c.newRun(rung.Method)))
	if c.defect.Pivot != nil && (c.Reason == krylov.Stagnation || errors.Is(err, fault.ErrSingular)) {
		return c.defect.Pivot
	}
	if c.Reason != krylov.Stagnation || c.request.Rows != c.request.Cols {
		return err
	}
	if c.defect.ShortRank && !c.atRoundingFloor() {
		// A short numerical rank alone may be no more than a large condition number.
		if c.rank = new(c.defect.Rank); c.pivot != nil || c.goal.NullSpace || c.constantsAreNull() || !c.chooses() {
			c.Reason = krylov.Inconsistent
		}
		return err
	}
	if c.exhausted() {
		return err
	}
	run := c.newRun(GMRES)
	run.Flexible, run.MaxIter = true, min(cmp.Or(run.MaxIter, polish), polish)
	if err = c.record(c.subject.Iterate(run)); c.Reason == krylov.IterationLimit {
		c.Reason = krylov.Stagnation
	}
	return err
}

// record adds a run to the outcome. x is left at the best iterate so far, unless the run has the last word.
func (c *climb) record(r krylov.Result, err error) error {
	c.Count(r)
	c.Reason = r.Reason
	var errKeep error
	switch {
	case err == nil || r.Reason == krylov.Inconsistent || c.request.Damped && r.Reason != krylov.Failed:
	case r.ResidualNorm < c.ResidualNorm:
		c.best, errKeep = Best, c.subject.Keep(Best)
	default:
		r, errKeep = c.Result, c.subject.Restore(c.best)
	}
	c.Residual, c.ResidualNorm = r.Residual, r.ResidualNorm
	return cmp.Or(errKeep, err)
}

// atRoundingFloor reports whether the residual is what rounding x alone would cause, for
// an x that is not so large as to show a singular matrix.
func (c *climb) atRoundingFloor() bool {
	floor := c.subject.RoundingFloor()
	if math.IsNaN(floor) {
		return c.Residual <= 100*elem.Epsilon[float64]() || c.goal.Single && c.Residual <= 100*elem.Epsilon[float32]()
	}
	return c.ResidualNorm <= 4*floor && floor <= 0.01*c.bNorm
}
