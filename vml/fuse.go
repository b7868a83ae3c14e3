package vml

import (
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/funcs"
)

// The limits of an expression, which the doc of [Fuse] states.
const (
	maxArgs       = 12
	maxScalars    = 48 // parameters and distinct constants together
	maxOperations = 256
)

// plan is a compiled expression.
type plan struct {
	program      *funcs.Program
	leaves       []leaf // the program's inputs
	args, params int
}

// Fuse compiles an expression. Parts that are alike are computed once, whether or
// not they are the same Go value. The numbers of its arguments, and of its
// parameters, must run from 0 without a gap.
//
// An expression has at most 12 arguments, 48 parameters and distinct constants together, and 256
// operations. Past that, the error is [basalt.ErrTooLarge].
func Fuse[T basalt.Float](e Expr[T]) (Fused[T], error) {
	c := compiler{kind: elem.KindOf[T](), values: map[*node]funcs.Value{}}
	root := e.node
	if root != nil && root.routine == nil {
		root = &node{routine: funcs.Conversion(c.kind, c.kind), operands: []*node{root}}
	}
	c.compile(root, 0)
	p := &plan{leaves: c.leaves, args: c.count(fromArg, "Arg"), params: c.count(fromParam, "Param")}
	if c.err != nil {
		return Fused[T]{}, fault.In("vml.Fuse", c.err)
	}
	p.program = c.builder.Program()
	return Fused[T]{plan: p}, nil
}

type compiler struct {
	kind    elem.Kind
	builder funcs.Builder
	values  map[*node]funcs.Value
	leaves  []leaf
	inputs  []funcs.Value // of the leaves
	arrays  int
	err     error
}

func (c *compiler) refuse(kind error, format string, args ...any) {
	if c.err == nil {
		c.err = fault.New(kind, format, args...)
	}
}

func (c *compiler) compile(n *node, depth int) funcs.Value {
	v, done := c.values[n]
	switch {
	case done || c.err != nil:
	case n == nil:
		c.refuse(basalt.ErrInvalid, "the expression holds a zero Expr or Cond; start from Arg, Param or Const")
	case n.routine == nil:
		v = c.input(n.leaf)
	default:
		var operands []funcs.Value
		for _, operand := range n.operands {
			if depth < maxOperations {
				operands = append(operands, c.compile(operand, depth+1))
			}
		}
		if v = c.builder.Call(n.routine, operands...); depth == maxOperations || c.builder.Len() > maxOperations {
			c.refuse(basalt.ErrTooLarge, "the expression has more than %d operations", maxOperations)
		}
	}
	c.values[n] = v
	return v
}

func (c *compiler) input(l leaf) funcs.Value {
	if i := slices.Index(c.leaves, l); i >= 0 {
		return c.inputs[i]
	}
	kind := c.kind
	switch l.origin {
	case fromArg:
		c.arrays++
	case fromConst:
		kind = l.value.Kind
	}
	c.leaves, c.inputs = append(c.leaves, l), append(c.inputs, c.builder.Input(kind))
	if c.arrays > maxArgs {
		c.refuse(basalt.ErrTooLarge, "the expression has more than %d arguments", maxArgs)
	} else if len(c.leaves)-c.arrays > maxScalars {
		c.refuse(basalt.ErrTooLarge, "the expression has more than %d parameters and constants", maxScalars)
	}
	return c.inputs[len(c.inputs)-1]
}

// count returns how many leaves have an origin, and refuses a gap in their numbers.
func (c *compiler) count(from origin, name string) int {
	var numbers []int
	for _, l := range c.leaves {
		if l.origin == from {
			numbers = append(numbers, l.number)
		}
	}
	slices.Sort(numbers)
	for i, number := range numbers {
		if number != i {
			c.refuse(basalt.ErrInvalid, "the expression has %s(%d) but no %[1]s(%[3]d); they count from 0", name, number, i)
		}
	}
	return len(numbers)
}
