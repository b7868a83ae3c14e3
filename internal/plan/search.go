package plan

import (
	"context"
	"slices"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/krylov"
)

// Subject is a system with its x and b, in one precision. Over ranks every method is collective,
// and gives all the same results and errors, so that all make the same decisions.
type Subject interface {
	// Study fills in the profile of the matrix, as far as the request needs it, and GPU.
	Study(q *Request) error
	// Norms returns those of b and x.
	Norms() (b, x float64, err error)
	// Stranded returns the part of b in the matrix's empty rows.
	Stranded() (Stranded, error)
	// Analyze gives a sparse factorization its true cost.
	Analyze(rung *Rung) error
	// SetUp makes a rung's preconditioner or factors in place of the last ones. With refresh,
	// those are the same rung's, for other values.
	SetUp(q *Request, rung *Rung, refresh bool) (Defect, error)
	// Iterate runs a method with what SetUp has made.
	Iterate(run *Run) (krylov.Result, error)
	// Keep copies x to a slot, and Restore sets x to that copy, or for Zero to zero.
	Keep(slot Slot) error
	Restore(slot Slot) error
	// RoundingFloor returns the norm of the residual that rounding x would cause, or NaN if that is unknown.
	RoundingFloor() float64
	// Agree returns the first error of any rank.
	Agree(err error) error
}

// Slot is a place for a copy of x.
type Slot int

// The slots.
const (
	Guess Slot = iota
	Best
	Zero
)

// Defect is how factors show their matrix to be singular. The zero value is none.
type Defect struct {
	// ShortRank says that QR has found Rank to be below the number of columns.
	ShortRank bool
	Rank      int
	// Pivot is what a Lenient rung has passed over.
	Pivot *fault.PivotError
}

// Terms are the options of a solve on which the set-up or the ladder depends.
type Terms struct {
	Damp, Omega float64
	// Precond and NullSpace say that the user gives one.
	Precond, NullSpace bool
}

// Goal is the options of one solve, with a RelTol that is not zero.
type Goal struct {
	Terms
	Device            *driver.Device
	Single            bool // whether the precision is float32
	RelTol, AbsTol    float64
	MaxIter, Restart  int
	Flexible, History bool
	Callback          func(iteration int, residual float64) error
	// Correction says that the solve is part of another.
	Correction bool
}

// Search is what the solves with one matrix have learnt. It starts with its exported fields alone.
type Search struct {
	// Asked is Auto, or what the user has fixed.
	Asked Name
	// Solves is how many are expected with one set of values.
	Solves int
	// Spread says that the rows lie on ranks, where there are no factorizations.
	Spread bool

	terms   Terms
	request Request
	studied bool
	done    int // solves with the present values
	lore
}

// lore outlasts new values, as long as they suit the rung that has solved the old ones.
type lore struct {
	// rungs keeps the prices that have been found.
	rungs map[Name]*Rung
	// pivot shows the present values to be singular.
	pivot                *fault.PivotError
	singular, indefinite bool
	// winner has succeeded last, and givenUp lists what failed on the way to it.
	winner  *Rung
	givenUp []givenUp
	// held is the rung whose set-up the subject holds, and stale says that it is for earlier values.
	held   *Rung
	stale  bool
	defect Defect
}

// givenUp is an attempt, and how it ended.
type givenUp struct {
	Name
	outcome string
	// final says that the rung is not to be tried again.
	final bool
}

// Outdate takes note that the matrix has new values.
func (s *Search) Outdate() { s.studied, s.stale, s.done = false, true, 0 }

// Request returns what is known of the matrix, once a solve has studied it.
func (s *Search) Request() *Request { return &s.request }

// Solve climbs the ladder, from the rung that has succeeded last.
func (s *Search) Solve(ctx context.Context, subject Subject, goal Goal) (Outcome, error) {
	if goal.Terms != s.terms {
		s.terms, s.studied, s.lore = goal.Terms, false, lore{}
	}
	c := &climb{Search: s, ctx: ctx, subject: subject, goal: goal, guess: Zero, best: Zero, notes: slices.Clone(s.givenUp)}
	err := c.run()
	if !goal.Correction {
		s.done++
	}
	if err != nil && c.Reason == krylov.Converged {
		c.Reason = krylov.Failed
	}
	c.explain()
	return c.Outcome, err
}

// study measures the matrix, and forgets what was learnt from earlier values unless they were alike.
func (s *Search) study(subject Subject, relTol float64) error {
	q := Request{Name: s.Asked, RelTol: relTol, Damped: s.terms.Damp != 0, Spread: s.Spread}
	if s.terms.Precond {
		q.Precond = Given
	}
	if err := subject.Study(&q); err != nil {
		return err
	}
	alike := q.Entries == s.request.Entries && q.Opaque == s.request.Opaque && q.Dense == s.request.Dense
	if q.Method == Auto && !q.Damped {
		q.Singular, s.pivot = q.Empty != nil || q.Floating || s.terms.NullSpace, q.Empty
	}
	if s.request, s.studied = q, true; !alike || s.winner == nil || !slices.Contains(s.ladder(false), s.winner) {
		s.lore = lore{rungs: map[Name]*Rung{}, pivot: s.pivot}
	}
	return nil
}

// ladder returns the rungs for what is known, at the prices that are known. singular adds to that.
func (s *Search) ladder(singular bool) Ladder {
	q := s.request
	q.Singular, q.Indefinite = q.Singular || s.singular || singular, s.indefinite
	l := q.Ladder()
	for i, fresh := range l {
		if s.rungs[fresh.Name] == nil {
			s.rungs[fresh.Name] = fresh
		}
		l[i] = s.rungs[fresh.Name]
		// Without a forecast, as many solves are taken to follow as have passed.
		l[i].Later, l[i].Ready = float64(max(s.Solves-s.done, s.done, 1)-1), l[i] == s.held
	}
	return l
}
