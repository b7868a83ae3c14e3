package dist

import (
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/shard"
)

// Vector is a vector of which each rank holds the elements of its rows, on a device of its own.
// Work on single elements goes through [Vector.Local].
type Vector[T basalt.Float] struct {
	partition *Partition
	local     *driver.Vector[T]
}

// NewVector returns a vector of zeros. It is collective.
func NewVector[T basalt.Float](d *basalt.Device, p *Partition) (*Vector[T], error) {
	return makeVector("dist.NewVector", p, func() (*driver.Vector[T], error) {
		return driver.Zeros[T](placing, (*driver.Device)(d), p.count())
	})
}

// VectorOf returns a vector with a copy of each rank's own elements. It is collective.
func VectorOf[T basalt.Float](d *basalt.Device, p *Partition, own []T) (*Vector[T], error) {
	return makeVector("dist.VectorOf", p, func() (*driver.Vector[T], error) {
		if len(own) != p.count() {
			return nil, fault.New(fault.ErrShape, "the rank owns %d rows, and has given %d elements", p.count(), len(own))
		}
		return driver.VectorOf(placing, (*driver.Device)(d), own)
	})
}

// AssembleVector returns the vector whose element i is the sum of all ranks' values[k] with
// rows[k] = i. Any rank may name any row. It is collective.
func AssembleVector[T basalt.Float](d *basalt.Device, p *Partition, rows []int, values []T) (*Vector[T], error) {
	return makeVector("dist.AssembleVector", p, func() (*driver.Vector[T], error) {
		wide, err := shard.Convert[float64](values)
		if wide, err = shard.AssembleVector(p.group(), p.ranges, rows, wide, err); err != nil {
			return nil, err
		}
		own, err := shard.Convert[T](wide)
		if err != nil {
			return nil, err
		}
		return driver.Given(placing, (*driver.Device)(d), own)
	})
}

// placing names the step of a constructor that a device may fail.
const placing = "allocating on the device"

func makeVector[T basalt.Float](op string, p *Partition, build func() (*driver.Vector[T], error)) (*Vector[T], error) {
	c := driver.Call{Op: op}
	if err := p.begin(&c, precision(elem.Size[T]())); err != nil {
		return nil, err
	}
	local, err := build()
	if err = p.end(&c, err); err != nil {
		local.Free()
		return nil, err
	}
	return &Vector[T]{p, local}, nil
}

// Partition returns the ranks' rows.
func (v *Vector[T]) Partition() *Partition {
	if v == nil {
		return nil
	}
	return v.partition
}

func (v *Vector[T]) inner() *driver.Vector[T] {
	if v == nil {
		return nil
	}
	return v.local
}

// Len returns the number of elements over all ranks.
func (v *Vector[T]) Len() int { return v.Partition().Len() }

// Local returns this rank's elements, for reading and writing with the rest of Basalt.
func (v *Vector[T]) Local() *basalt.Vector[T] { return (*basalt.Vector[T])(v.inner()) }

// read is driver.Read for a vector that must be split as p is.
func (v *Vector[T]) read(c *driver.Call, p *Partition, name string) driver.Span[T] {
	p.match(c, name, v.Partition())
	return driver.Read(c, name, v.inner())
}

// write is read for a destination.
func (v *Vector[T]) write(c *driver.Call, p *Partition, name string) driver.Span[T] {
	v.inner().NoteWrite()
	return v.read(c, p, name)
}

// Dot returns Σ x[i]·y[i], with the same bits on every rank. It is collective.
func Dot[T basalt.Float](x, y *Vector[T]) (T, error) {
	c, p := driver.Call{Op: "dist.Dot"}, firstMade(x.Partition(), y.Partition())
	defer c.Abandon()
	xs, ys := x.read(&c, p, "x"), y.read(&c, p, "y")
	if err := p.begin(&c, precision(elem.Size[T]())); err != nil {
		return 0, err
	}
	own, err := driver.KernelsOf[T](c.Device()).Level1.Dot(c.Stream(), xs, ys)
	sum, err := shard.Fold(p.group(), own, func(a, b float64) float64 { return a + b }, err)
	return T(sum), fault.In(c.Op, err)
}

// Nrm2 returns ‖x‖₂, with no overflow or underflow on the way and the same bits on every
// rank. It is collective.
func Nrm2[T basalt.Float](x *Vector[T]) (float64, error) {
	c, p := driver.Call{Op: "dist.Nrm2"}, x.Partition()
	defer c.Abandon()
	xs := x.read(&c, p, "x")
	if err := p.begin(&c, precision(elem.Size[T]())); err != nil {
		return 0, err
	}
	own, err := driver.Norm2(driver.KernelsOf[T](c.Device()).Level1, c.Stream(), xs)
	norm, err := shard.Fold(p.group(), own, hypot, err)
	return norm, fault.In(c.Op, err)
}

// hypot is math.Hypot, but NaN prevails over Inf.
func hypot(a, b float64) float64 {
	if math.IsNaN(a + b) {
		return math.NaN()
	}
	return math.Hypot(a, b)
}

// Gather returns the whole vector on the root, and nil on the other ranks. It is collective.
func (v *Vector[T]) Gather(root int) ([]T, error) {
	c, p := driver.Call{Op: "dist.Vector.Gather"}, v.Partition()
	defer c.Abandon()
	own := driver.OnHost(&c, v.read(&c, p, "the vector"))
	var whole []T
	if c.Err() == nil && p.comm.Rank() == root {
		var err error
		whole, err = hostmem.Make[T](p.Len())
		c.Note(err)
	}
	if err := p.begin(&c); err != nil {
		return nil, err
	}
	if err := p.comm.gather(c.Op, bufferOf(whole), bufferOf(own), root); err != nil {
		return nil, err
	}
	return whole, nil
}

// Scatter sets the vector from the root's whole one. Other ranks' whole is ignored. It is collective.
func (v *Vector[T]) Scatter(whole []T, root int) error {
	c, p := driver.Call{Op: "dist.Vector.Scatter"}, v.Partition()
	defer c.Abandon()
	dst := v.write(&c, p, "the vector")
	own, err := hostmem.Make[T](dst.Len)
	c.Note(err)
	if err = p.begin(&c); err == nil {
		err = p.comm.scatter(c.Op, bufferOf(own), bufferOf(whole), root)
	}
	if err != nil {
		return err
	}
	driver.Upload(&c, dst, own)
	return p.end(&c, nil)
}

// Free releases this rank's memory, as [basalt.Vector.Free] does.
func (v *Vector[T]) Free() { v.inner().Free() }
