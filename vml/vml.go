// Package vml is elementwise mathematics on any device: arithmetic, the functions
// of the C and CUDA math libraries, reductions, and fused expressions.
//
// A function takes its destination first and never resizes it. Its arrays are any
// [basalt.Array], of one shape and on one device. A destination is the same view
// as an input or disjoint from it. A function that returns a number waits for the
// device; the others need not.
//
// On a sparse array a function acts on the stored values. Sparse arguments have
// equal patterns, and then the destination is sparse too. A dense input beside
// them is read at the stored positions, through a temporary copy of those elements.
//
// Special values follow Annex F of C99. A real function whose doc states no error
// bound is exact or correctly rounded. The cuda and mkl back ends keep to their
// vendors' bounds.
package vml

//go:generate go run ../internal/funcs/generate vml

import (
	"reflect"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/funcs"
)

// Number is a real or complex floating-point type.
type Number interface{ basalt.Float | basalt.Complex }

type argument = driver.Argument

func setArray[T basalt.Element](arg *argument, name string, a basalt.Array[T]) {
	arg.Name = name
	switch a := a.(type) {
	case *basalt.Vector[T]:
		(*driver.Vector[T])(a).Describe(arg)
	case *basalt.Dense[T]:
		(*driver.Dense[T])(a).Describe(arg)
	case *basalt.Tensor[T]:
		(*driver.Tensor)(a).Describe(arg)
	case *basalt.SparseTensor[T]:
		(*driver.SparseTensor[T])(a).Describe(arg)
	case *basalt.CSR[T], *basalt.CSC[T]:
		sparseMatrix(a).Describe(arg)
	default:
		arg.Wrapper = reflect.TypeOf(a)
	}
}

// sparseMatrix returns the matrix of a sparse array, and for any other none.
func sparseMatrix[T basalt.Element](a basalt.Array[T]) (m driver.Oriented[T]) {
	switch a := a.(type) {
	case *basalt.CSR[T]:
		m.Matrix = (*driver.CSR[T])(a)
	case *basalt.CSC[T]:
		m.Matrix, m.Transposed = (*driver.CSR[T])(a), true
	case *basalt.SparseTensor[T]:
		m.Matrix = (*driver.SparseTensor[T])(a).Matrix()
	}
	return m
}

func setScalar[T basalt.Element](arg *argument, v T) { arg.SetScalar(driver.ScalarOf(v)) }

func evaluate(op string, p *funcs.Program, args []argument) error {
	c := driver.Call{Op: op}
	driver.Evaluate(&c, p, args)
	return c.End()
}

// apply runs a row of the table on elements of type T.
func apply[T Number](op string, row *funcs.Func, args []argument) error {
	return evaluate(op, row.For(elem.KindOf[T]()).Program, args)
}

// appliedDirectly is the short way for a row with one result whose operands are all arrays
// of T. It reports false unless they are short, plain vectors on the host.
func appliedDirectly[T Number](row *funcs.Func, arrays ...basalt.Array[T]) bool {
	var vectors [len(funcs.Args{})]*driver.Vector[T]
	for i, a := range arrays {
		v, _ := a.(*basalt.Vector[T])
		vectors[i] = (*driver.Vector[T])(v)
	}
	return driver.MapDirectly(row.For(elem.KindOf[T]()), vectors[:len(arrays)])
}

// applyMixed is apply for a row with both real and complex operands.
func applyMixed[T basalt.Float, C basalt.Complex](op string, row *funcs.Func, args []argument) error {
	if want := funcs.Complex.Kind(elem.KindOf[T]()); want != elem.KindOf[C]() {
		return fault.New(basalt.ErrInvalid, "%s: %s goes with %s, not with %s", op, elem.Name[T](), want, elem.Name[C]())
	}
	return apply[T](op, row, args)
}
