// Package lobpcg is the text of the block eigensolver, for every back end and precision. It
// follows Knyazev's locally optimal block preconditioned conjugate gradients, with the basis
// of Duersch, Shao, Yang and Gu.
//
// An iteration applies A to X and to W, so every residual is a true one and no image is kept.
// It takes one Gram product and one update of the tall matrices, and waits for the device
// twice: to download the first and to upload the coefficients of the second.
package lobpcg

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

type solver[T elem.Float] struct {
	basis[T]
	judge[T]
	iterations int
	cause      error

	problem   Problem[T]
	aim       Aim
	precond   *operator[T]
	damping   float64 // brings what the preconditioner returns to a moderate size
	purifies  bool    // a start takes a step of inverse iteration
	random    *rand.Rand
	closeHost func()

	// The Gram matrices of X and P are carried over from the last step. drift estimates their
	// error, relative to spread, the largest entry that the one of A has had meanwhile.
	drift, spread float64
	// wasFresh says that the last step carried nothing over.
	wasFresh bool
	skewed   int // such steps that left the vectors short of orthonormal
}

func newSolver[T elem.Float](c *driver.Call, p Problem[T]) Solver[T] {
	s := &solver[T]{problem: p, iterations: p.Done, random: rand.New(rand.NewPCG(1, 2))}
	s.kernels, s.host.call = kernels[T]{c}, c
	s.host.Host, s.closeHost = cpu.Beside[float64](c.Device())
	width, forms := min(p.Wanted+p.Guard, p.N), inverseForm
	if p.Interior {
		forms = mostForms
	}
	s.a = newOperator(s.kernels, "the matrix", p.A, width)
	s.b = newOperator(s.kernels, "the mass matrix", p.B, max(width, p.Constraints.Cols))
	s.allocate(p.N, width, forms, cellsPerPair*width)
	s.constrain(p.Constraints)
	if free := s.constraints.freedom(p.N); p.Wanted > free {
		c.Refuse(fault.ErrShape, "%d eigenpairs are wanted, but the constraints leave only %d", p.Wanted, free)
	}
	s.pairs = make([]pair, max(0, min(width, s.constraints.freedom(p.N))))
	s.probeSizes()
	return s
}

func (s *solver[T]) Iterations() int { return s.iterations }
func (s *solver[T]) Cause() error    { return s.cause }

func (s *solver[T]) Free() {
	s.free()
	s.a.free()
	s.b.free()
	s.precond.free()
	s.closeHost()
}

func (s *solver[T]) Use(aim Aim, m basalt.Operator[T]) {
	if s.failed() {
		return
	}
	s.precond.free()
	s.precond = newOperator(s.kernels, "the preconditioner", m, s.width)
	s.aim, s.inverse, s.forms = aim, s.precond, aim.form()+1
	const moderate = 0x1p8
	s.damping = elem.Normalizer[T](s.amplification(s.precond))
	if s.damping < moderate && s.damping > 1/moderate {
		s.damping = 1
	}
	s.locked, s.drift, s.watch = 0, math.Inf(1), watch{}
	if s.purifies = false; s.problem.Interior {
		s.Purify()
	}
}

func (s *solver[T]) Purify() {
	s.purifies, s.x, s.p, s.w, s.locked, s.watch = true, 0, 0, s.x, 0, watch{}
}

func (s *solver[T]) Restart(start driver.Block[T]) {
	s.problem.Start, s.x, s.p, s.w, s.locked, s.watch = start, 0, 0, 0, 0, watch{}
}

func (s *solver[T]) Iterate(ctx context.Context, steps int) Outcome {
	defer s.Device().Begin(driver.SpanSolver, "LOBPCG iterations").End()
	if s.x == 0 && !s.failed() {
		s.start()
	}
	defer func() { s.w = 0 }()
	for ; !s.failed(); steps-- {
		fresh := s.aim.Interior || s.hasDrifted()
		s.expand(fresh)
		s.lock()
		switch {
		case s.locked == s.problem.Wanted && s.confirm():
			return Converged
		case s.failed():
			return Failed
		case steps <= 0:
			return Unfinished
		case s.stagnates():
			return Stagnated
		}
		if s.cause = ctx.Err(); s.cause != nil {
			return Stopped
		}
		s.step(s.orthonormalizer(s.safeSine(), fresh, true), fresh)
		s.iterations++
		if callback := s.problem.Callback; callback != nil && !s.failed() {
			if s.cause = callback(s.locked, s.relativeResidual()); s.cause != nil {
				return Stopped
			}
		}
	}
	return Failed
}

// start fills X with the Ritz vectors of W or else the given block, and of random vectors for what that lacks.
func (s *solver[T]) start() {
	if given := s.problem.Start; s.w == 0 {
		s.takeDirections("the start", given.Sub(0, 0, given.Rows, min(given.Cols, len(s.pairs))))
	}
	const mostRounds = 4
	for round := 0; s.x < len(s.pairs) && !s.failed(); round++ {
		if round == mostRounds {
			s.refuseIndefinite() // no other B makes random vectors dependent
		}
		s.randomize(s.part(s.size(), len(s.pairs)-s.size()))
		if s.w = len(s.pairs) - s.x; round == 0 && s.purifies && s.precond != nil {
			s.purify()
		}
		s.constraints.project(s.directions())
		s.queueAfresh(s.x, s.w, s.size())
		s.queueIterates()
		switch asymmetry, rounding := s.collect(), math.Sqrt(elem.Epsilon[T]()); {
		case round > 0: // the columns are no longer of unit length
		case asymmetry[stiffnessForm] > rounding*s.normA:
			s.Refuse(fault.ErrInvalid, "the matrix is not symmetric")
		case asymmetry[massForm] > rounding*s.normB:
			s.Refuse(fault.ErrInvalid, "the mass matrix is not symmetric")
		}
		s.step(s.orthonormalizer(ampleSine, true, true), false)
	}
	s.drift = math.Inf(1)
	for j := range s.pairs {
		s.pairs[j].gain = elem.Normalizer[T](s.normA / math.Sqrt(s.normB))
	}
}

// purify takes W through one step of inverse iteration. Ritz vectors cannot shed
// small parts along the eigenvectors of huge eigenvalues, and those would swamp the residuals.
func (s *solver[T]) purify() {
	room := s.part(s.size(), 2*s.w)
	pure := s.precond.apply(room.part(s.w, s.w), s.b.apply(room.part(0, s.w), s.directions()))
	s.w = 0
	s.takeDirections("the start", pure.Block)
}

// randomize fills v with fixed pseudo-random columns of about unit length.
func (s *solver[T]) randomize(v panel[T]) {
	column, scale := make([]T, v.Rows), math.Sqrt(12/float64(v.Rows))
	for j := range v.Cols {
		for i := range column {
			column[i] = T(scale * (s.random.Float64() - 0.5))
		}
		driver.Upload(s.Call, v.Col(j), column)
	}
}

// hasDrifted reports that the errors of carried Gram matrices could show in the residuals.
func (s *solver[T]) hasDrifted() bool {
	return s.drift > math.Pow(elem.Epsilon[T](), 2.0/3) || s.drift*s.spread > 0.1*s.leastResidual()
}

// expand measures the pairs that are not locked, makes W of their preconditioned residuals,
// and completes the Gram matrices.
func (s *solver[T]) expand(fresh bool) {
	first, known := s.locked, s.x+s.p
	if fresh {
		s.constraints.project(s.part(0, known))
	}
	s.w = s.x - first
	// Where every operator takes single columns, each goes through all stages while it is in the cache.
	group, room := s.w, s.images(s.w)
	if s.a.prefersColumns() && s.b.prefersColumns() && s.precond.prefersColumns() && s.constraints == nil {
		group = 1
	}
	for j := 0; j < s.w; j += group {
		w, scratch := s.directions().part(j, group), room.part(j, group)
		r := scratch[stiffnessForm]
		if s.precond == nil {
			r = w
		}
		s.queueResiduals(r, scratch[massForm], first+j)
		s.precond.apply(w, r)
		for i := 0; i < group && s.damping != 1; i++ {
			s.scale(w.Col(i), s.damping)
		}
		s.constraints.project(w)
		s.formImages(scratch, w)
	}
	s.queueGrams(known, s.w, s.size())
	if fresh {
		s.queueAfresh(s.x, s.p, known)
		s.queueIterates()
		s.drift, s.spread = 0, 0
	}
	s.collect()
	s.readResiduals(first, s.x)
}

// step replaces X by the best Ritz vectors of the basis, of which c is the orthonormalizer.
func (s *solver[T]) step(c matrix, fresh bool) {
	if s.failed() {
		return
	}
	g := s.host.congruence(s.gram(s.aim.form()), c)
	s.spread = max(s.spread, largestEntry(g))
	precise := 0
	if s.x > 0 && (s.aim.Interior || elem.Epsilon[float64]()*s.spread > 0.01*s.leastResidual()) {
		precise = s.problem.Wanted
	}
	x, old := min(len(s.pairs), c.Cols), s.x
	if old < len(s.pairs) {
		old = 0 // the start is no step
	}
	estimates, ritz := s.host.ritzPairs(g, s.aim, precise)
	if old > 0 {
		s.host.breakTies(ritz, estimates, s.tie(estimates), old)
	}
	c = s.host.times(c, s.host.withSteps(ritz, x, s.locked, old))
	s.drift, s.wasFresh = (s.drift+elem.Epsilon[T]())*magnification(c, s.gram(massForm)), fresh
	s.advance(c, x)
	for j := range x {
		s.pairs[j].value, s.pairs[j].estimate = *at(s.grams[stiffnessForm], j, j), estimates[j]
	}
}

func (s *solver[T]) Values() (values, residuals []float64, converged int) {
	for _, p := range s.pairs {
		values, residuals = append(values, p.estimate), append(residuals, p.residual)
	}
	return values, residuals, s.locked
}

func (s *solver[T]) Finish(dst driver.Block[T], outcome Outcome) (values, residuals []float64) {
	if s.x == 0 && !s.failed() {
		s.Use(Aim{Largest: s.aim.Largest}, nil)
		s.start()
	}
	if outcome != Converged && !s.failed() {
		s.measure()
	}
	if s.failed() {
		return nil, nil
	}
	sorted := s.part(s.size(), dst.Cols)
	for to, from := range ascending(dst.Cols, func(j int) float64 { return s.pairs[j].value }) {
		driver.Copy(s.Call, sorted.Col(to), s.part(from, 1).Col(0))
		values, residuals = append(values, s.pairs[from].value), append(residuals, s.pairs[from].residual)
	}
	s.copy(dst, sorted.Block)
	return values, residuals
}
