package dist

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	choice "github.com/basalt-go/basalt/internal/plan"
	"github.com/basalt-go/basalt/internal/shard"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

// Auto is [solve.Auto] over the ranks, among the iterative methods. It starts with the cheapest
// that suits the matrix, watches the residual, and moves on to a stronger preconditioner or a
// sturdier method when that looks cheaper or the attempt fails. The result's Choice tells how it
// went, and MaxIter counts the iterations of all attempts.
func Auto[T basalt.Float](ctx context.Context, x *Vector[T], a Operator[T], b *Vector[T], opts *solve.Options[T]) (solve.Result, error) {
	return solveByName(ctx, "dist.Auto", choice.Auto, choice.Auto, x, a, b, opts)
}

// MethodNames returns "auto" and the methods that run over ranks.
func MethodNames() []string {
	return []string{choice.Auto, choice.BiCGSTAB, choice.CG, choice.GMRES, choice.MINRES}
}

// ByName is [solve.ByName] over the ranks, for one of [MethodNames] and one of
// [solve.PrecondNames]. "ssor", "ic0", "ilu0" and "ilut" are a [Block] on each rank, with the coarse
// correction if there are several ranks and the matrix is like a diffusion problem.
func ByName[T basalt.Float](method, preconditioner string) (Solver[T], error) {
	if !slices.Contains(MethodNames(), method) {
		return nil, fault.New(basalt.ErrInvalid, "dist.ByName: the method is %q, not one of %s", method, strings.Join(MethodNames(), ", "))
	}
	if !slices.Contains(solve.PrecondNames(), preconditioner) {
		return nil, fault.New(basalt.ErrInvalid, "dist.ByName: the preconditioner is %q, not one of %s", preconditioner, strings.Join(solve.PrecondNames(), ", "))
	}
	return func(ctx context.Context, x *Vector[T], a Operator[T], b *Vector[T], opts *solve.Options[T]) (solve.Result, error) {
		return solveByName(ctx, "dist.ByName", method, preconditioner, x, a, b, opts)
	}, nil
}

// attempts is what a search does in one precision.
type attempts[T basalt.Float] struct {
	ctx  context.Context
	x, b *Vector[T]
	a    Operator[T]
	opts solve.Options[T]
	best *basalt.Vector[T]
}

func solveByName[T basalt.Float](ctx context.Context, op, method, preconditioner string, x *Vector[T], a Operator[T], b *Vector[T], opts *solve.Options[T]) (solve.Result, error) {
	t := &attempts[T]{ctx: ctx, x: x, a: a, b: b, opts: *cmp.Or(opts, new(solve.Options[T]))}
	defer func() { t.best.Free() }()
	c, o := driver.Call{Op: op}, operatorOf(a)
	defer c.Abandon()
	s := &search{
		partition: firstMade(o.partition, x.Partition(), b.Partition()), attempts: t, maxIter: t.opts.MaxIter,
		request: choice.Request{Method: method, Precond: preconditioner, RelTol: cmp.Or(t.opts.RelTol, solve.DefaultRelTol[T]())},
		result:  solve.Result{Reason: solve.Failed, Residual: math.NaN(), ResidualNorm: math.NaN()},
	}
	if t.opts.Precond != nil {
		if s.request.Precond = choice.Given; preconditioner != choice.Auto {
			c.Refuse(fault.ErrInvalid, "the options have a Precond, but the preconditioner is %s", preconditioner)
		}
	}
	var split *shard.Split
	if x.read(&c, s.partition, "x"); o.function == nil && s.needsProfile() {
		split = o.onHost(&c)
	}
	names := shard.Token("the method or the preconditioner", shard.Fingerprint([]byte(method+" "+s.request.Precond)))
	if err := s.partition.begin(&c, o.fact(), names, shard.Number("RelTol", s.request.RelTol)); err != nil {
		return s.result, err
	}
	s.request.Rows, s.request.Cols, s.request.Opaque = x.Len(), x.Len(), o.function != nil
	if start := time.Now(); split != nil {
		host, done := cpu.Beside[T](c.Device())
		summary, err := o.summarize(split)
		if err == nil {
			err = s.study(host.Team, summary, split, !c.Device().Info().Host)
		}
		if done(); err != nil {
			return s.result, fault.In(op, err)
		}
		s.result.Choice.Setup = time.Since(start)
	}
	err := s.run()
	return s.result, fault.In(op, err)
}

func (t *attempts[T]) try(s *search, rung *choice.Rung, maxIter int, watch func(residual float64) error) (result solve.Result, built bool, err error) {
	o, start := t.opts, time.Now()
	if rung.Precond != choice.None && rung.Precond != choice.Given {
		m, err := t.preconditioner(s, rung)
		if s.result.Choice.Setup += time.Since(start); err != nil {
			return result, false, err
		}
		defer m.Free()
		o.Precond = m
	}
	if s.request.Method == choice.Auto {
		o.Restart, o.Flexible = cmp.Or(o.Restart, chosenRestart), o.Flexible || rung.Precond == choice.Given
	}
	if o.MaxIter = maxIter; watch != nil {
		o.Callback = func(at solve.Progress) error {
			if at.Iteration += s.result.Iterations; t.opts.Callback != nil {
				if err := t.opts.Callback(at); err != nil {
					s.stopped = true
					return err
				}
			}
			return watch(at.Residual)
		}
	}
	solver := map[string]Solver[T]{choice.CG: CG[T], choice.BiCGSTAB: BiCGSTAB[T], choice.GMRES: GMRES[T], choice.MINRES: MINRES[T]}[rung.Method]
	result, err = solver(t.ctx, t.x, t.a, t.b, &o)
	s.stopped = s.stopped || t.ctx != nil && t.ctx.Err() != nil
	return result, true, err
}

func (t *attempts[T]) preconditioner(s *search, rung *choice.Rung) (*Preconditioner[T], error) {
	a, stored := t.a.(*CSR[T])
	multigrid := precond.AMGOptions[T]{BlockSize: s.request.Block}
	switch {
	case rung.Precond == choice.Chebyshev:
		return Chebyshev(t.a, nil)
	case rung.Precond == choice.Jacobi && (rung.Method != choice.MINRES || !stored):
		return Jacobi(t.a)
	case !stored:
		return nil, fault.New(errors.ErrUnsupported, "%s needs the entries of the matrix, and %T has none", rung.Precond, t.a)
	case rung.Precond == choice.Jacobi:
		return AbsJacobi(a)
	case rung.Precond == choice.AMG:
		return AMG(t.ctx, a, &multigrid)
	}
	return Block(t.ctx, a, func(block *basalt.CSR[T]) (basalt.Operator[T], error) {
		switch rung.Precond {
		case choice.SSOR:
			return precond.SSOR(block, nil)
		case choice.IC0:
			return precond.IC0(block, nil)
		case choice.ILU0:
			return precond.ILU0(block, nil)
		}
		return precond.ILUT(t.ctx, block, nil)
	}, &BlockOptions[T]{NoCoarse: !s.request.Diffusive || s.partition.comm.Size() == 1, Coarse: multigrid})
}

func (t *attempts[T]) keep() (err error) {
	if t.best == nil {
		t.best, err = t.x.Local().Clone()
		return err
	}
	return t.best.Copy(t.x.Local())
}

func (t *attempts[T]) restore() error { return t.x.Local().Copy(t.best) }
