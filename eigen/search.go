package eigen

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/lobpcg"
	"github.com/basalt-go/basalt/solve"
)

// search is one call that looks for some eigenpairs. Its options have their defaults filled in.
type search[T basalt.Float] struct {
	Options[T]
	ctx  context.Context
	call *driver.Call

	a                  basalt.Operator[T]
	x                  driver.Block[T]
	start, constraints driver.Block[T]
	n, wanted, guard   int
	// sparseA and sparseB are the operators as CSR matrices, where they are sparse.
	sparseA, sparseB   *basalt.CSR[T]
	summaryA, summaryB basalt.Summary

	solver  lobpcg.Solver[T]
	outcome lobpcg.Outcome
	// stopped is why the context or the callback has ended the search.
	stopped error
	// doubt is why converged pairs are not the answer.
	doubt string
	course
	// held is the preconditioner that the search has made, if it uses one.
	held interface{ Free() }
}

// find checks the arguments, lets method drive a search, and reports on it.
func find[T basalt.Float](ctx context.Context, op string, x *basalt.Dense[T], a basalt.Operator[T], opts *Options[T], method func(*search[T])) (Result, error) {
	c := driver.Call{Op: op, Kind: driver.SpanSolver}
	defer c.Abandon() // an operator or the callback may panic
	s := &search[T]{ctx: ctx, call: &c, a: a}
	if opts != nil {
		s.Options = *opts
	}
	defer s.free()
	if s.checkArguments(x); !c.Ready() {
		return Result{Reason: solve.Failed}, c.End()
	}
	if s.wanted == 0 {
		return Result{Converged: true, Reason: solve.Converged}, c.End()
	}
	s.RelTol, s.MaxIter = cmp.Or(s.RelTol, solve.DefaultRelTol[T]()), cmp.Or(s.MaxIter, defaultMaxIter)
	method(s)
	result := s.finish()
	driver.WriteDense(&c, "x", (*driver.Dense[T])(x)) // outside code may have cached from it meanwhile
	return result, c.End()
}

func (s *search[T]) free() {
	if s.solver != nil {
		s.solver.Free()
	}
	s.hold(nil)
}

func (s *search[T]) hold(m interface{ Free() }) {
	if s.held != nil {
		s.held.Free()
	}
	s.held = m
}

func (s *search[T]) failed() bool { return s.call.Err() != nil }

// begin starts a solver, in place of any other.
func (s *search[T]) begin(guard int, interior bool) {
	p := lobpcg.Problem[T]{
		A: s.a, B: s.Mass, Start: s.start, Constraints: s.constraints, N: s.n, Wanted: s.wanted, Guard: min(guard, s.n),
		Interior: interior, RelTol: s.RelTol, AbsTol: s.AbsTol,
	}
	if s.Callback != nil {
		p.Callback = func(converged int, residual float64) error {
			return s.Callback(Progress{s.solver.Iterations(), converged, residual})
		}
	}
	if s.solver != nil {
		p.Done = s.solver.Iterations()
		s.solver.Free()
	}
	s.solver, s.outcome = lobpcg.New(s.call, p), lobpcg.Unfinished
}

// use goes on toward the wanted end with the preconditioner m, which may be nil.
func (s *search[T]) use(w way, m basalt.Operator[T]) {
	s.solver.Use(lobpcg.Aim{Largest: s.Which == Largest}, m)
	s.ways = append(s.ways, w)
}

func (s *search[T]) useGiven() {
	if s.Precond == nil {
		s.use(byPlain, nil)
	} else {
		s.use(byGiven, s.Precond)
	}
}

func (s *search[T]) iterationsLeft() int { return s.MaxIter - s.solver.Iterations() }

// iterate takes up to so many steps, and reports whether the search is over.
func (s *search[T]) iterate(steps int) (over bool) {
	if s.outcome = s.solver.Iterate(s.ctx, min(steps, s.iterationsLeft())); s.outcome == lobpcg.Stopped {
		s.stopped = s.solver.Cause()
	}
	return s.over()
}

// over reports that no other method need be tried.
func (s *search[T]) over() bool {
	return s.failed() || s.stopped != nil || s.outcome == lobpcg.Converged || s.iterationsLeft() == 0
}

// noteSetUp takes the error of a set-up. One that comes from the context stops the search without failing it.
func (s *search[T]) noteSetUp(err error) {
	if err != nil && s.ctx.Err() != nil {
		s.stopped = s.ctx.Err()
	} else {
		s.call.Note(err)
	}
}

func (s *search[T]) finish() Result {
	r := Result{Reason: solve.Failed, Choice: s.choice()}
	if s.solver == nil {
		return r
	}
	r.Iterations = s.solver.Iterations()
	if r.Values, r.Residuals = s.solver.Finish(s.x, s.outcome); s.failed() {
		return Result{Reason: solve.Failed, Choice: r.Choice, Iterations: r.Iterations}
	}
	switch {
	case s.stopped != nil:
		r.Reason = solve.Stopped
		s.call.Note(fmt.Errorf("%w: stopped after %d iterations: %w", basalt.ErrNotConverged, r.Iterations, s.stopped))
	case s.outcome == lobpcg.Converged && s.doubt == "":
		r.Reason, r.Converged = solve.Converged, true
	default:
		if r.Reason = solve.Stagnation; s.outcome == lobpcg.Unfinished {
			r.Reason = solve.IterationLimit
		}
		s.call.Refuse(basalt.ErrNotConverged, "not converged after %d iterations (%s): %s", r.Iterations, r.Reason,
			cmp.Or(s.doubt, fmt.Sprintf("the largest residual is %.3g", slices.Max(r.Residuals))))
	}
	return r
}
