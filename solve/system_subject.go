package solve

import (
	"cmp"
	"context"
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/factor"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/inspect"
	"github.com/basalt-go/basalt/internal/krylov"
	"github.com/basalt-go/basalt/internal/plan"
)

// stock is what a System keeps from one solve to the next.
type stock[T basalt.Float] struct {
	a basalt.Operator[T]
	// csr is a, if that is sparse. converted is the copy that a CSC or a Dense has needed.
	csr, converted *basalt.CSR[T]
	studied        inspect.Studied[T]
	emptyRows      []int

	analyses map[string]*factor.Analysis[T]
	inverse  inverse[T] // the present rung's

	ones      *basalt.Dense[T]
	copies    [plan.Zero]*basalt.Vector[T]
	workspace Workspace[T]
}

func (s *stock[T]) free() {
	s.forgetMatrix()
	s.dropInverse()
	s.analyses = nil
	s.workspace.Free()
	for _, v := range s.copies {
		v.Free()
	}
}

func (s *stock[T]) forgetMatrix() {
	s.converted.Free()
	s.ones.Free()
	s.csr, s.converted, s.studied, s.emptyRows, s.ones = nil, nil, inspect.Studied[T]{}, nil, nil
}

func (s *stock[T]) dropInverse() {
	if s.inverse != nil {
		s.inverse.Free()
		s.inverse = nil
	}
}

// subject implements plan.Subject for one solve.
type subject[T basalt.Float] struct {
	*stock[T]
	ctx  context.Context
	x, b *basalt.Vector[T]
	opts Options[T]
}

// step opens a span of a trace.
func (u *subject[T]) step(name string) driver.Mark {
	return (*driver.Device)(u.x.Device()).Begin(driver.SpanSolver, name)
}

func (u *subject[T]) Agree(err error) error { return err }

func (u *subject[T]) Norms() (b, x float64, err error) {
	b, errB := blas.Nrm2(u.b)
	x, errX := blas.Nrm2(u.x)
	return b, x, cmp.Or(errB, errX)
}

func (u *subject[T]) Keep(slot plan.Slot) (err error) {
	if kept := u.copies[slot]; kept.Device() == u.x.Device() {
		return blas.Copy(kept, u.x)
	}
	u.copies[slot].Free()
	u.copies[slot], err = u.x.To(u.x.Device())
	return err
}

func (u *subject[T]) Restore(slot plan.Slot) error {
	if slot == plan.Zero {
		return u.x.Fill(0)
	}
	return blas.Copy(u.x, u.copies[slot])
}

func (u *subject[T]) Iterate(run *plan.Run) (krylov.Result, error) {
	method, function := plan.Iteration[T](run)
	j, o := job[T]{op: "solve." + function, method: method, callback: run.Callback, watch: run.Watch}, u.opts
	if run.Measuring {
		j.op, j.anyShape = "measuring the residual", true
		return j.solve(u.ctx, u.x, u.a, u.b, &Options[T]{AbsTol: math.MaxFloat64 / 2, Workspace: o.Workspace})
	}
	j.leastSquares, o.MaxIter = run.Method == plan.LSMR || u.x.Len() != u.b.Len(), run.MaxIter
	if u.inverse != nil {
		o.Precond = u.inverse
	}
	if run.Constants {
		if err := u.makeOnes(); err != nil {
			return krylov.Failure(), err
		}
		o.NullSpace = u.ones
	}
	return j.solve(u.ctx, u.x, u.a, u.b, &o)
}

func (u *subject[T]) makeOnes() (err error) {
	if u.ones == nil {
		if u.ones, err = basalt.NewDense[T](u.x.Device(), u.x.Len(), 1); err != nil {
			return err
		}
	}
	return u.ones.Fill(1)
}
