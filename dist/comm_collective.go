package dist

import (
	"reflect"
	"strconv"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/mpi"
)

// Value is a type of element that ranks can exchange. Lengths are not limited to 2³¹.
type Value interface{ basalt.Element | int }

// Op is a way to combine the ranks' values.
type Op uint8

// The reductions. Max and Min are Go's, so a NaN on any rank gives NaN; complex numbers have neither.
const (
	Sum     = Op(mpi.Sum)
	Product = Op(mpi.Product)
	Max     = Op(mpi.Max)
	Min     = Op(mpi.Min)
)

// String returns the name of the constant.
func (op Op) String() string {
	if op > Min {
		return "Op(" + strconv.Itoa(int(op)) + ")"
	}
	return mpi.Op(op).String()
}

var kinds = [...]mpi.Kind{
	reflect.Int: mpi.Int64, reflect.Int8: mpi.Int8, reflect.Int16: mpi.Int16, reflect.Int32: mpi.Int32, reflect.Int64: mpi.Int64,
	reflect.Uint8: mpi.Uint8, reflect.Uint16: mpi.Uint16, reflect.Uint32: mpi.Uint32, reflect.Uint64: mpi.Uint64,
	reflect.Float32: mpi.Float32, reflect.Float64: mpi.Float64, reflect.Complex64: mpi.Complex64, reflect.Complex128: mpi.Complex128,
}

// buffer is a slice with its type of element, or the reason why there is none.
type buffer struct {
	bytes []byte
	kind  mpi.Kind
	err   error
}

func bufferOf[T Value](data []T) buffer {
	return buffer{bytes: elem.Bytes(data), kind: kinds[reflect.TypeFor[T]().Kind()]}
}

// collective runs call, or else fails it on every rank with the first of the errors.
func (c *Comm) collective(op string, first, second error, call func() error) error {
	return c.do(op, func() error {
		if first == nil {
			first = second
		}
		if first != nil {
			return c.inner.Refuse(first)
		}
		return call()
	})
}

// Broadcast copies the root's data to every other rank's, which has the same length.
func Broadcast[T Value](c *Comm, data []T, root int) error {
	return c.broadcast("dist.Broadcast", bufferOf(data), root)
}

func (c *Comm) broadcast(op string, data buffer, root int) error {
	return c.collective(op, data.err, nil, func() error { return c.inner.Broadcast(data.bytes, data.kind, root) })
}

// AllReduce replaces each element by its reduction over the ranks, and allocates nothing.
// For up to 128 float64 values the bits depend on the number of ranks alone, and are the same
// on each; beyond that, MPI chooses the order of the operations.
func AllReduce[T Value](c *Comm, data []T, op Op) error {
	return c.allReduce("dist.AllReduce", bufferOf(data), op)
}

func (c *Comm) allReduce(name string, data buffer, op Op) error {
	var unknown error
	if op > Min {
		unknown = fault.New(fault.ErrInvalid, "the reduction %d is none of Sum, Product, Max and Min", op)
	}
	return c.collective(name, data.err, unknown, func() error { return c.inner.AllReduce(data.bytes, data.kind, mpi.Op(op)) })
}

// Gather joins every rank's src, in the order of the ranks, in the root's dst, which is as long
// as they are together. Their lengths may differ. Other ranks' dst is ignored.
func Gather[T Value](c *Comm, dst, src []T, root int) error {
	return c.gather("dist.Gather", bufferOf(dst), bufferOf(src), root)
}

func (c *Comm) gather(op string, dst, src buffer, root int) error {
	return c.collective(op, dst.err, src.err, func() error { return c.inner.Gather(dst.bytes, src.bytes, src.kind, root) })
}

// Scatter is the reverse of [Gather]: it fills every rank's dst, in the order of the ranks, from
// the root's src. Other ranks' src is ignored.
func Scatter[T Value](c *Comm, dst, src []T, root int) error {
	return c.scatter("dist.Scatter", bufferOf(dst), bufferOf(src), root)
}

func (c *Comm) scatter(op string, dst, src buffer, root int) error {
	return c.collective(op, dst.err, src.err, func() error { return c.inner.Scatter(dst.bytes, src.bytes, dst.kind, root) })
}

// AllGather is [Gather] into every rank's dst.
func AllGather[T Value](c *Comm, dst, src []T) error {
	return c.allGather("dist.AllGather", bufferOf(dst), bufferOf(src))
}

func (c *Comm) allGather(op string, dst, src buffer) error {
	return c.collective(op, dst.err, src.err, func() error { return c.inner.AllGather(dst.bytes, src.bytes, src.kind) })
}

// AllToAll cuts src into one part for each rank, with counts[r] elements for rank r, and sends
// them. It returns the parts that arrive, joined in the order of the ranks, and their lengths.
func AllToAll[T Value](c *Comm, src []T, counts []int) (received []T, receivedCounts []int, err error) {
	return allToAll[T]("dist.AllToAll", c, bufferOf(src), counts)
}

func allToAll[T Value](op string, c *Comm, src buffer, counts []int) (received []T, receivedCounts []int, err error) {
	receivedCounts, err = c.allToAll(op, src, counts, func(count int) (_ []byte, err error) {
		received, err = hostmem.Make[T](count)
		return elem.Bytes(received), err
	})
	if err != nil {
		return nil, nil, err
	}
	return received, receivedCounts, nil
}

func (c *Comm) allToAll(op string, src buffer, counts []int, room func(int) ([]byte, error)) (arrived []int, err error) {
	err = c.collective(op, src.err, nil, func() (err error) {
		arrived, err = c.inner.AllToAll(src.bytes, counts, src.kind, room)
		return err
	})
	return arrived, err
}
