package driver

import (
	"sync"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

// Routine is an operator that consists of kernels, such as a preconditioner.
type Routine[T elem.Float] interface {
	Dims() (rows, cols int)
	Device() *Device
	// Bind holds the operator's memory until c ends, and readies it or its transpose.
	// Any number of goroutines may bind one routine.
	Bind(c *Call, transposed bool) Bound[T]
	Free()
}

// Bound is a Routine that is ready to run.
type Bound[T elem.Float] struct {
	// Scratch is how many elements Run needs.
	Scratch int
	// Run queues dst = M·x, for disjoint spans of stride 1. It neither waits nor allocates,
	// so s may be a Recording. The scratch is aligned to 64 bytes, and holds any bits.
	// Run is nil where the routine has to call outside code.
	Run func(s Stream, dst, x, scratch Span[T]) error
}

// Own is a Routine with the scratch memory of its past uses. Public operators convert
// to it, which lets a solver run them without going through their Apply.
type Own[T elem.Float] struct {
	routine Routine[T]
	spares  Spares[T]
}

// NewOwn takes over r.
func NewOwn[T elem.Float](r Routine[T]) *Own[T] { return &Own[T]{routine: r} }

// Routine returns what NewOwn was given; nil for nil.
func (o *Own[T]) Routine() Routine[T] {
	if o == nil {
		return nil
	}
	return o.routine
}

// Dims returns the shape; 0×0 for nil.
func (o *Own[T]) Dims() (rows, cols int) {
	if o.Routine() == nil {
		return 0, 0
	}
	return o.routine.Dims()
}

// Device returns the routine's device; nil for nil.
func (o *Own[T]) Device() *Device {
	if o.Routine() == nil {
		return nil
	}
	return o.routine.Device()
}

// Free releases the routine and the scratch memory.
func (o *Own[T]) Free() {
	if o.Routine() != nil {
		o.routine.Free()
		o.spares.Free()
	}
}

// Bind is that of the routine, unless the call has failed.
func (o *Own[T]) Bind(c *Call, name string, transposed bool) Bound[T] {
	if o.Routine() == nil {
		c.refuseNil(name)
	}
	if c.err != nil {
		return Bound[T]{}
	}
	return o.routine.Bind(c, transposed)
}

// Apply sets dst = M·x, or Mᵀ·x.
func (o *Own[T]) Apply(op string, dst, x *Vector[T], transposed bool) error {
	c := Call{Op: op}
	o.ApplyBlock(&c, ColumnBlock(Write(&c, "dst", dst)), ColumnBlock(Read(&c, "x", x)), transposed)
	return c.End()
}

// ApplyDense sets dst = M·X.
func (o *Own[T]) ApplyDense(op string, dst, x *Dense[T]) error {
	c := Call{Op: op}
	o.ApplyBlock(&c, WriteDense(&c, "dst", dst), ReadDense(&c, "x", x), false)
	return c.End()
}

// ApplyBlock sets dst = M·X, or Mᵀ·X, column by column, within a call that holds both.
func (o *Own[T]) ApplyBlock(c *Call, dst, x Block[T], transposed bool) {
	bound := o.Bind(c, "the operator", transposed)
	rows, cols := o.Dims()
	if transposed {
		rows, cols = cols, rows
	}
	if CheckApplied(c, rows, cols, dst, x); !c.Ready() {
		return
	}
	inAt := Aligned[T](bound.Scratch)
	outAt := inAt + Aligned[T](cols)
	spare, scratch := o.spares.Take(c, outAt+rows)
	defer o.spares.Return(spare)
	for j := 0; j < x.Cols && c.err == nil; j++ {
		in, out := x.Col(j), dst.Col(j)
		if in.Stride != 1 {
			in = scratch.Slice(inAt, inAt+cols)
		}
		if out.Stride != 1 {
			out = scratch.Slice(outAt, outAt+rows)
		}
		if Copy(c, in, x.Col(j)); c.err == nil {
			c.err = bound.Run(c.Stream(), out, in, scratch.Slice(0, bound.Scratch))
		}
		Copy(c, dst.Col(j), out)
	}
}

// CheckApplied refuses dst and x unless they suit dst = M·X for a rows×cols operator.
func CheckApplied[T elem.Element](c *Call, rows, cols int, dst, x Block[T]) {
	switch {
	case dst.Rows == rows && x.Rows == cols && dst.Cols == x.Cols:
		DisjointBlocks(c, "dst", dst, "x", x)
	case dst.Cols == 1 && x.Cols == 1:
		c.Refuse(fault.ErrShape, "the operator is %d×%d, x has %d elements and dst %d", rows, cols, x.Rows, dst.Rows)
	default:
		c.Refuse(fault.ErrShape, "the operator is %d×%d, x is %d×%d and dst %d×%d", rows, cols, x.Rows, x.Cols, dst.Rows, dst.Cols)
	}
}

// Aligned rounds a number of elements up to a multiple of 256 bytes.
func Aligned[T elem.Element](n int) int {
	unit := 256 / elem.Size[T]()
	return (n + unit - 1) / unit * unit
}

// Spares keeps scratch memory between the calls on one object, a piece for each
// goroutine that has used it at once. The zero value is empty.
type Spares[T elem.Element] struct {
	mutex sync.Mutex
	idle  []*Vector[T]
	freed bool
}

// Take returns n elements with any values, held by c. The vector is for Return.
func (s *Spares[T]) Take(c *Call, n int) (*Vector[T], Span[T]) {
	if c.err != nil {
		return nil, Span[T]{}
	}
	var v *Vector[T]
	s.mutex.Lock()
	if last := len(s.idle) - 1; last >= 0 {
		v, s.idle = s.idle[last], s.idle[:last]
	}
	s.mutex.Unlock()
	if v == nil || v.Len() < n {
		v.Free()
		if v, c.err = Alloc[T](c.device, n); c.err != nil {
			return nil, Span[T]{}
		}
	}
	return v, Write(c, "scratch memory", v).Slice(0, n)
}

// Return takes back what Take gave. Queued work may still use it.
func (s *Spares[T]) Return(v *Vector[T]) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.freed {
		v.Free()
	} else if v != nil {
		s.idle = append(s.idle, v)
	}
}

// Free releases the memory; what is in use follows at its Return.
func (s *Spares[T]) Free() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, v := range s.idle {
		v.Free()
	}
	s.idle, s.freed = nil, true
}
