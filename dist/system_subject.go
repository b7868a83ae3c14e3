package dist

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/krylov"
	choice "github.com/basalt-go/basalt/internal/plan"
	"github.com/basalt-go/basalt/internal/shard"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

// subject implements plan.Subject for one solve.
type subject[T basalt.Float] struct {
	*System[T]
	ctx       context.Context
	partition *Partition
	x, b      *Vector[T]
	opts      solve.Options[T]
}

func (u *subject[T]) Agree(err error) error { return shard.Agree(u.partition.group(), err) }

func (u *subject[T]) Study(q *choice.Request) error {
	o := operatorOf(u.a)
	q.Rows, q.Cols, q.Opaque = u.x.Len(), u.x.Len(), o.function != nil
	if q.Opaque || q.Method != choice.Auto && slices.Contains([]string{choice.None, choice.Given, choice.Jacobi, choice.Chebyshev}, q.Precond) {
		return nil
	}
	c := driver.Call{Op: "studying the matrix"}
	defer c.Abandon()
	split := o.onHost(&c)
	if err := u.Agree(c.Err()); err != nil {
		return err
	}
	type report struct {
		choice.Part
		onGPU bool
	}
	own := report{onGPU: !c.Device().Info().Host}
	rows, err := split.Join()
	if err == nil {
		host, done := cpu.Beside[T](c.Device())
		own.Part, err = choice.MeasurePart(host.Team, rows, split.Block.Pattern(), elem.Epsilon[T]())
		u.emptyRows = choice.EmptyRows(rows)
		done()
	}
	if err = u.Agree(u.partition.locate(err)); err != nil {
		return err
	}
	reports, err := shard.AllGather(u.partition.group(), own)
	if err != nil {
		return err
	}
	parts := make([]choice.Part, len(reports))
	for rank, r := range reports {
		parts[rank], q.GPU = r.Part, q.GPU || r.onGPU
	}
	q.Profile = choice.Join(parts...)
	summary, err := o.summarize(split)
	q.Symmetric = summary.NearlySymmetric
	return err
}

func (u *subject[T]) Norms() (b, x float64, err error) {
	if b, err = Nrm2(u.b); err == nil {
		x, err = Nrm2(u.x)
	}
	return b, x, err
}

func (u *subject[T]) Stranded() (all choice.Stranded, err error) {
	own, err := u.b.Local().ToSlice()
	if err = u.Agree(err); err != nil {
		return all, err
	}
	first, _ := u.partition.Range()
	parts, err := shard.AllGather(u.partition.group(), choice.StrandedIn(own, u.emptyRows, first))
	for _, part := range parts {
		all = all.Plus(part)
	}
	return all, err
}

func (u *subject[T]) RoundingFloor() float64 { return math.NaN() }

func (u *subject[T]) Analyze(rung *choice.Rung) error {
	return fault.New(errors.ErrUnsupported, "%s does not run over ranks", rung)
}

func (u *subject[T]) SetUp(q *choice.Request, rung *choice.Rung, _ bool) (_ choice.Defect, err error) {
	u.preconditioner.Free()
	u.preconditioner, err = u.build(q, rung.Name)
	return choice.Defect{}, err
}

// build returns nil where the rung has no preconditioner of its own.
func (u *subject[T]) build(q *choice.Request, n choice.Name) (*Preconditioner[T], error) {
	a, stored := u.a.(*CSR[T])
	multigrid := precond.AMGOptions[T]{BlockSize: q.Block}
	switch {
	case n.Precond == choice.None, n.Precond == choice.Given:
		return nil, nil
	case n.Precond == choice.Chebyshev:
		return Chebyshev(u.a, nil)
	case n.Precond == choice.Jacobi && (n.Method != choice.MINRES || !stored):
		return Jacobi(u.a)
	case !stored:
		return nil, fault.New(errors.ErrUnsupported, "%s needs the entries of the matrix, and %T has none", n.Precond, u.a)
	case n.Precond == choice.Jacobi:
		return AbsJacobi(a)
	case n.Precond == choice.AMG:
		return AMG(u.ctx, a, &multigrid)
	}
	return Block(u.ctx, a, func(block *basalt.CSR[T]) (basalt.Operator[T], error) {
		switch n.Precond {
		case choice.SSOR:
			return precond.SSOR(block, nil)
		case choice.IC0:
			return precond.IC0(block, nil)
		case choice.ILU0:
			return precond.ILU0(block, nil)
		}
		return precond.ILUT(u.ctx, block, nil)
	}, &BlockOptions[T]{NoCoarse: !q.Diffusive || u.partition.comm.Size() == 1, Coarse: multigrid})
}

func (u *subject[T]) Iterate(run *choice.Run) (krylov.Result, error) {
	method, function := choice.Iteration[T](run)
	j, o := job[T]{op: "dist." + function, method: method, callback: run.Callback, watch: run.Watch}, u.opts
	if run.Measuring {
		j.op = "measuring the residual"
		return j.solve(u.ctx, u.x, u.a, u.b, &solve.Options[T]{AbsTol: math.MaxFloat64 / 2, Workspace: o.Workspace})
	}
	if o.MaxIter = run.MaxIter; u.preconditioner != nil {
		o.Precond = u.preconditioner
	}
	if run.Constants {
		var err error
		if u.ones.Device() != u.x.Local().Device() {
			u.ones.Free()
			u.ones, err = basalt.NewDense[T](u.x.Local().Device(), u.partition.count(), 1)
		}
		if err = u.Agree(cmp.Or(err, u.ones.Fill(1))); err != nil {
			return krylov.Failure(), err
		}
		o.NullSpace = u.ones
	}
	return j.solve(u.ctx, u.x, u.a, u.b, &o)
}

func (u *subject[T]) Keep(slot choice.Slot) (err error) {
	if kept := u.copies[slot]; kept.Device() == u.x.Local().Device() {
		return u.Agree(kept.Copy(u.x.Local()))
	}
	u.copies[slot].Free()
	u.copies[slot], err = u.x.Local().Clone()
	return u.Agree(err)
}

func (u *subject[T]) Restore(slot choice.Slot) error {
	if slot == choice.Zero {
		return u.Agree(u.x.Local().Fill(0))
	}
	return u.Agree(u.x.Local().Copy(u.copies[slot]))
}
