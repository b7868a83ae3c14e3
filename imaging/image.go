package imaging

import (
	"image"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// Sample is a type that an image can hold.
type Sample interface{ uint8 | uint16 | float32 }

// Image is a picture on a device, or a view of one. Its rows run from the top, and the channels of a pixel
// are adjacent: grey; red, green and blue; or those and alpha. Any number of goroutines may read it, or one
// may write it; views that do not overlap count as separate images.
type Image[T Sample] picture

func (m *Image[T]) inner() *picture { return (*picture)(m) }

// NewImage returns a black image with no gaps between its rows. A side has at most 2²⁴ pixels.
func NewImage[T Sample](d *basalt.Device, width, height, channels int) (*Image[T], error) {
	p, err := newPicture("imaging.NewImage", d, kindOf[T](), width, height, channels)
	return (*Image[T])(p), err
}

// ImageOf returns an image with a copy of data, which lists its samples row by row.
func ImageOf[T Sample](d *basalt.Device, width, height, channels int, data []T) (*Image[T], error) {
	p, err := pictureOf("imaging.ImageOf", d, kindOf[T](), width, height, channels, elem.Bytes(data))
	return (*Image[T])(p), err
}

// WrapImage returns an image that shares data, whose rows start stride samples apart, as in the Pix of an
// [image.Gray] or [image.NRGBA]. It needs a host device, and returns [errors.ErrUnsupported] on any other.
func WrapImage[T Sample](d *basalt.Device, width, height, channels, stride int, data []T) (*Image[T], error) {
	p, err := wrapPicture(d, kindOf[T](), width, height, channels, stride, elem.Bytes(data))
	return (*Image[T])(p), err
}

// Width returns the pixels in a row.
func (m *Image[T]) Width() int { return m.inner().plane().Width }

// Height returns the number of rows.
func (m *Image[T]) Height() int { return m.inner().plane().Height }

// Bounds returns the rectangle of all pixels. It starts at (0, 0), also for a view.
func (m *Image[T]) Bounds() image.Rectangle { return m.inner().bounds() }

// Channels returns the samples in a pixel.
func (m *Image[T]) Channels() int { return m.inner().plane().Channels }

// Stride returns the samples from the start of one row to the next.
func (m *Image[T]) Stride() int { return m.inner().plane().Stride }

// Device returns the device that holds the image.
func (m *Image[T]) Device() *basalt.Device { return m.inner().device() }

// SubImage returns a view of a region of interest. Like slicing, it panics unless r lies within the bounds.
// The view is an image of its own: beyond its edge a filter sees the [Border], not the rest of m.
func (m *Image[T]) SubImage(r image.Rectangle) *Image[T] { return (*Image[T])(m.inner().sub(r)) }

// ToSlice returns a copy of the samples on the host, row by row with no gaps. It waits for the device.
func (m *Image[T]) ToSlice() ([]T, error) {
	data, err := hostmem.Make[T](m.inner().samples())
	if err = m.inner().download("imaging.Image.ToSlice", elem.Bytes(data), err); err != nil {
		return nil, err
	}
	return data, nil
}

// CopyTo copies the samples to dst, which has as many. It waits for the device.
func (m *Image[T]) CopyTo(dst []T) error {
	return m.inner().download("imaging.Image.CopyTo", elem.Bytes(dst), nil)
}

// CopyFrom sets the samples from src, which has as many and may be reused at once.
func (m *Image[T]) CopyFrom(src []T) error {
	return m.inner().upload("imaging.Image.CopyFrom", elem.Bytes(src))
}

// To returns a copy of the image on d, which may be its own device, with no gaps between its rows.
func (m *Image[T]) To(d *basalt.Device) (*Image[T], error) {
	p, err := m.inner().copyOn("imaging.Image.To", (*driver.Device)(d))
	return (*Image[T])(p), err
}

// Clone is [Image.To] for the image's own device.
func (m *Image[T]) Clone() (*Image[T], error) {
	p, err := m.inner().copyOn("imaging.Image.Clone", (*driver.Device)(m.Device()))
	return (*Image[T])(p), err
}

// Copy sets the pixels from src, which is the same view or disjoint from it.
func (m *Image[T]) Copy(src *Image[T]) error { return copyPixels(m.inner(), src.inner()) }

// Fill sets every pixel. It takes one value for all channels, or one for each.
func (m *Image[T]) Fill(values ...T) error {
	wide := make([]float64, len(values))
	for c, v := range values {
		wide[c] = float64(v)
	}
	return fill(m.inner(), wide)
}

// Free releases the image's memory without waiting for the collector. Later calls on it or its views give
// [basalt.ErrFreed]. On a view it does nothing.
func (m *Image[T]) Free() { m.inner().free() }

func kindOf[T Sample]() elem.Kind { return kindsBySize[elem.Size[T]()] }

var kindsBySize = [...]elem.Kind{1: elem.Uint8, 2: elem.Uint16, 4: elem.Float32}
