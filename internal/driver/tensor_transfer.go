package driver

import (
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// TensorToSlice returns a copy of the elements on the host, or an error under the name op.
func TensorToSlice[T elem.Element](op string, t *Tensor) ([]T, error) {
	c := Call{Op: op}
	var data []T
	if src := ReadTensor(&c, theArray, t); c.Ready() {
		data = RegionToSlice[T](&c, src)
	}
	return data, c.End()
}

// CopyTo copies the elements to the bytes of a slice of them, or returns an error under the name op.
func (t *Tensor) CopyTo(op string, dst []byte) error {
	c := Call{Op: op}
	src := ReadTensor(&c, theArray, t)
	if checkSlice(&c, src, "dst", dst); c.Ready() {
		downloadRegion(&c, dst, src)
	}
	return c.End()
}

// CopyFrom sets the elements from the bytes of a slice of them, or returns an error under the name op.
func (t *Tensor) CopyFrom(op string, src []byte) error {
	c := Call{Op: op}
	dst := WriteTensor(&c, theArray, t)
	if checkSlice(&c, dst, "src", src); c.Ready() {
		uploadRegion(&c, dst, src)
	}
	return c.End()
}

// Pack returns a copy on d in row-major order with no gaps, or an error under the name op.
func (t *Tensor) Pack(op string, d *Device) (*Tensor, error) {
	source := Call{Op: op}
	src := ReadTensor(&source, "the source", t)
	if source.err != nil {
		return nil, source.End()
	}
	defer source.Abandon()
	return makeTensor(op, d, src.Kind, src.Shape, func(c *Call, dst Region) {
		switch {
		case d == source.device:
			CopyRegion(c, &dst, &src)
		case d.info.Host:
			downloadRegion(&source, dst.hostBytes(), src)
		default:
			if data := regionOnHost(&source, src); source.err == nil {
				uploadRegion(c, dst, data)
			}
		}
		c.Note(source.err)
	})
}

// makeTensor is Make for a row-major tensor.
func makeTensor(op string, d *Device, kind elem.Kind, shape Shape, fill func(c *Call, dst Region)) (*Tensor, error) {
	b, err := d.alloc(shape.Len(), kind.Size())
	if err != nil {
		return nil, fault.In(op, err)
	}
	t, c := &Tensor{b, PackedRegion(Ptr{}, kind, shape), true}, Call{Op: op}
	if dst := WriteTensor(&c, "the new array", t); c.Ready() {
		fill(&c, dst)
	}
	if err := c.End(); err != nil {
		t.Free()
		return nil, err
	}
	b.noteMade()
	return t, nil
}

// checkSlice refuses a slice that differs from r in length, or shares memory with it in another order.
func checkSlice(c *Call, r Region, name string, data []byte) {
	if len(data) != r.bytes() {
		c.Refuse(fault.ErrShape, "the array is %v and has %d elements, %s has %d", r.Shape, r.Len(), name, len(data)/r.Kind.Size())
	}
	if c.err == nil && c.device.info.Host {
		ElementwiseRegions(c, theArray, &r, name, new(r.packedAt(HostSpan(data).Ptr)))
	}
}

func (r *Region) bytes() int            { return r.Len() * r.Kind.Size() }
func (r *Region) packedAt(p Ptr) Region { return PackedRegion(p, r.Kind, r.Shape) }

// hostBytes returns the memory of a packed region on the host.
func (r *Region) hostBytes() []byte { return SpanAt[byte](r.Ptr, r.bytes()).Host() }

func scratchRegion(c *Call, kind elem.Kind, shape Shape) Region {
	return PackedRegion(Scratch[byte](c, shape.Len()*kind.Size()).Ptr, kind, shape)
}

// uploadRegion copies src to dst in row-major order, unless the call has failed.
func uploadRegion(c *Call, dst Region, src []byte) {
	switch {
	case c.err != nil || len(src) == 0:
	case c.device.info.Host:
		CopyRegion(c, &dst, new(dst.packedAt(HostSpan(src).Ptr)))
	case dst.IsPacked():
		c.err = c.device.worker().Upload(c.Stream(), dst.Ptr, src)
	default:
		packed := scratchRegion(c, dst.Kind, dst.Shape)
		uploadRegion(c, packed, src)
		CopyRegion(c, &dst, &packed)
	}
}

// DownloadRegion copies src to dst in row-major order, unless the call has failed.
func DownloadRegion[T elem.Element](c *Call, dst []T, src Region) {
	downloadRegion(c, elem.Bytes(dst), src)
}

func downloadRegion(c *Call, dst []byte, src Region) {
	switch {
	case c.err != nil || len(dst) == 0:
	case c.device.info.Host:
		CopyRegion(c, new(src.packedAt(HostSpan(dst).Ptr)), &src)
	default:
		if src = packedRegion(c, src); c.err == nil {
			c.err = c.device.worker().Download(c.Stream(), dst, src.Ptr)
		}
	}
}

// RegionToSlice returns a copy of src on the host, or nil if the call fails.
func RegionToSlice[T elem.Element](c *Call, src Region) []T {
	dst, err := hostmem.Make[T](src.Len())
	c.Note(err)
	if DownloadRegion(c, dst, src); c.err != nil {
		return nil
	}
	return dst
}

// regionOnHost returns the elements of r in row-major order, for reading.
func regionOnHost(c *Call, r Region) []byte {
	r = packedRegion(c, r)
	return OnHost(c, SpanAt[byte](r.Ptr, r.bytes()))
}

// packedRegion returns the elements of r in row-major order with no gaps, in
// place or else in scratch memory.
func packedRegion(c *Call, r Region) Region {
	if r.IsPacked() {
		return r
	}
	packed := scratchRegion(c, r.Kind, r.Shape)
	CopyRegion(c, &packed, &r)
	return packed
}
