package vml

import (
	"fmt"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
)

// Fused is an expression that is ready to run, in one pass over memory and with no
// temporary arrays: tile by tile on the host, and as one kernel on a GPU, which
// compiles it on first use. Each operation rounds as its function does.
//
// It is immutable, so any number of goroutines may use it, on any devices.
type Fused[T basalt.Float] struct {
	plan   *plan
	params []T
}

// With returns f with values for Param(0), Param(1) and so on. It keeps the slice.
// Nothing is compiled again.
func (f Fused[T]) With(params ...T) Fused[T] { return Fused[T]{f.plan, params} }

// Eval sets dst[i] to the expression of args[0][i], args[1][i] and so on. The
// arrays follow the rules of this package's functions.
func (f Fused[T]) Eval(dst basalt.Array[T], args ...basalt.Array[T]) error {
	const op = "vml.Fused.Eval"
	var room [usualArguments]argument
	setArray(&room[0], "dst", dst)
	all, err := f.bind(op, room[:1], args)
	if err != nil {
		return err
	}
	return evaluate(op, f.plan.program, all)
}

// Sum returns the sum of what Eval would store, formed as [Sum] forms it.
func (f Fused[T]) Sum(args ...basalt.Array[T]) (T, error) {
	const op = "vml.Fused.Sum"
	var room [usualArguments]argument
	all, err := f.bind(op, room[:0], args)
	if err != nil {
		return 0, err
	}
	if len(args) == 0 {
		return 0, fault.New(basalt.ErrInvalid, "%s: the expression has no Arg, so there is nothing to sum over", op)
	}
	sum, _, err := reduce(op, f.plan.program, all, driver.Total)
	return T(sum), err
}

// usualArguments is how many arrays and scalars a call takes without allocating.
const usualArguments = 16

var argNames = func() (names [maxArgs]string) {
	for i := range names {
		names[i] = fmt.Sprintf("Arg(%d)", i)
	}
	return names
}()

// bind appends the program's inputs to all.
func (f Fused[T]) bind(op string, all []argument, args []basalt.Array[T]) ([]argument, error) {
	switch {
	case f.plan == nil:
		return nil, fault.New(basalt.ErrInvalid, "%s: the expression was not made by Fuse", op)
	case len(args) != f.plan.args:
		return nil, fault.New(basalt.ErrInvalid, "%s: the number of arrays is %d; the expression takes %d", op, len(args), f.plan.args)
	case len(f.params) != f.plan.params:
		return nil, fault.New(basalt.ErrInvalid, "%s: the number of parameters given to With is %d; the expression takes %d", op, len(f.params), f.plan.params)
	}
	for _, l := range f.plan.leaves {
		all = append(all, argument{})
		switch arg := &all[len(all)-1]; l.origin {
		case fromArg:
			setArray(arg, argNames[l.number], args[l.number])
		case fromParam:
			setScalar(arg, f.params[l.number])
		case fromConst:
			arg.SetScalar(l.value)
		}
	}
	return all, nil
}
