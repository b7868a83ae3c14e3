package imaging

import (
	"errors"
	"fmt"
	"image"
	"unsafe"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/raster"
)

// picture is an Image of any type, so that the work on it is compiled once. It is a driver.Tensor
// whose fields this package can see. Its methods take nil as never made.
type picture struct {
	buffer *driver.Buffer
	region driver.Region // rows, columns and channels; its Ptr counts from the start of the buffer
	owner  bool
}

var _ [unsafe.Sizeof(picture{})]byte = [unsafe.Sizeof(driver.Tensor{})]byte{}

func (p *picture) tensor() *driver.Tensor { return (*driver.Tensor)(unsafe.Pointer(p)) }

func pictureIn(t *driver.Tensor) *picture { return (*picture)(unsafe.Pointer(t)) }

func regionOf(p raster.Plane) driver.Region {
	shape := driver.Shape{Rank: 3, Dims: [driver.MaxRank]int{p.Height, p.Width, p.Channels}}
	return driver.Region{Ptr: p.Ptr, Kind: p.Kind, Shape: shape, Strides: [driver.MaxRank]int{max(1, p.Stride), p.Channels, 1}}
}

func planeOf(r *driver.Region) raster.Plane {
	return raster.Plane{Ptr: r.Ptr, Kind: r.Kind, Height: r.Dims[0], Width: r.Dims[1], Channels: r.Dims[2], Stride: r.Strides[0]}
}

func describe(p raster.Plane) string {
	return fmt.Sprintf("%d×%d with %s", p.Width, p.Height, channelCount(p.Channels))
}

func channelCount(n int) string {
	if n == 1 {
		return "1 channel"
	}
	return fmt.Sprint(n, " channels")
}

// checkGeometry refuses what no image can be.
func checkGeometry(p raster.Plane) error {
	switch {
	case p.Channels != 1 && p.Channels != 3 && p.Channels != 4:
		return fault.New(fault.ErrShape, "an image has 1, 3 or 4 channels, not %d", p.Channels)
	case p.Width < 0 || p.Height < 0:
		return fault.New(fault.ErrShape, "an image cannot be %d×%d", p.Width, p.Height)
	case p.Width > raster.MaxSide || p.Height > raster.MaxSide:
		return fault.New(fault.ErrTooLarge, "the image is %d×%d, the limit of a side is %d", p.Width, p.Height, raster.MaxSide)
	case p.Stride < p.Samples():
		return fault.New(fault.ErrShape, "the stride %d is less than the %d samples of a row", p.Stride, p.Samples())
	case p.Stride > raster.MaxPitch/p.Kind.Size():
		return fault.New(fault.ErrTooLarge, "the stride is %d samples, the limit is %d", p.Stride, raster.MaxPitch/p.Kind.Size())
	}
	return nil
}

func packedPlane(kind elem.Kind, width, height, channels int) raster.Plane {
	return raster.Plane{Kind: kind, Width: width, Height: height, Channels: channels, Stride: width * channels}
}

// laidOut returns the picture at the start of some new bytes, which it owns.
func laidOut(p raster.Plane, bytes *driver.Vector[uint8], err error) (*picture, error) {
	if err != nil {
		return nil, err
	}
	made := pictureIn(driver.AsTensor(bytes, driver.Shape{}))
	made.region = regionOf(p)
	return made, nil
}

func newPicture(op string, d *basalt.Device, kind elem.Kind, width, height, channels int) (*picture, error) {
	p := packedPlane(kind, width, height, channels)
	if err := checkGeometry(p); err != nil {
		return nil, fault.In(op, err)
	}
	bytes, err := driver.Zeros[uint8](op, (*driver.Device)(d), height*p.Pitch())
	return laidOut(p, bytes, err)
}

func pictureOf(op string, d *basalt.Device, kind elem.Kind, width, height, channels int, data []byte) (*picture, error) {
	p := packedPlane(kind, width, height, channels)
	err := checkGeometry(p)
	if err == nil {
		err = checkLength(p, "data", data)
	}
	if err != nil {
		return nil, fault.In(op, err)
	}
	bytes, err := driver.VectorOf(op, (*driver.Device)(d), data)
	return laidOut(p, bytes, err)
}

func wrapPicture(d *basalt.Device, kind elem.Kind, width, height, channels, stride int, data []byte) (*picture, error) {
	const op = "imaging.WrapImage"
	p := raster.Plane{Kind: kind, Width: width, Height: height, Channels: channels, Stride: stride}
	if err := checkGeometry(p); err != nil {
		return nil, fault.In(op, err)
	}
	if have := len(data) / kind.Size(); width > 0 && height > 0 && have < p.Hull().Len {
		return nil, fault.New(fault.ErrShape, "%s: data has %d samples, too few for an image of %s and the stride %d", op, have, describe(p), stride)
	}
	bytes, err := driver.Wrap((*driver.Device)(d), data, false)
	if errors.Is(err, errors.ErrUnsupported) {
		err = fault.New(errors.ErrUnsupported, "%s cannot share host memory; Of copies it", (*driver.Device)(d).Info().Name)
	}
	return laidOut(p, bytes, fault.In(op, err))
}

func checkLength(p raster.Plane, name string, data []byte) error {
	if have, want := len(data)/p.Kind.Size(), p.Height*p.Samples(); have != want {
		return fault.New(fault.ErrShape, "the image is %s and has %d samples, %s has %d", describe(p), want, name, have)
	}
	return nil
}

func (p *picture) plane() raster.Plane {
	if p == nil {
		return raster.Plane{}
	}
	return planeOf(&p.region)
}

func (p *picture) samples() int { return p.plane().Height * p.plane().Samples() }
func (p *picture) bounds() image.Rectangle {
	return image.Rect(0, 0, p.plane().Width, p.plane().Height)
}

func (p *picture) device() *basalt.Device { return (*basalt.Device)(p.tensor().Device()) }

func (p *picture) free() {
	if p != nil && p.owner {
		p.buffer.Free()
	}
}

func (p *picture) sub(r image.Rectangle) *picture {
	all := p.plane()
	if r.Min.X < 0 || r.Min.Y < 0 || r.Max.X < r.Min.X || r.Max.Y < r.Min.Y || r.Max.X > all.Width || r.Max.Y > all.Height {
		panic(fmt.Sprintf("imaging: the region %v is out of range for an image of %d×%d", r, all.Width, all.Height))
	}
	if p == nil {
		return nil
	}
	return &picture{buffer: p.buffer, region: regionOf(all.Sub(r.Min.X, r.Min.Y, r.Dx(), r.Dy()))}
}

// download passes on the error of making dst.
func (p *picture) download(op string, dst []byte, err error) error {
	if err == nil && p.device() != nil {
		err = checkLength(p.plane(), "dst", dst)
	}
	if err != nil {
		return fault.In(op, err)
	}
	return p.tensor().CopyTo(op, dst)
}

func (p *picture) upload(op string, src []byte) error {
	if err := checkLength(p.plane(), "src", src); err != nil && p.device() != nil {
		return fault.In(op, err)
	}
	return p.tensor().CopyFrom(op, src)
}

func (p *picture) copyOn(op string, d *driver.Device) (*picture, error) {
	t, err := p.tensor().Pack(op, d)
	return pictureIn(t), err
}
