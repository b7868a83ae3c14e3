package imaging

import (
	"math"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/raster"
)

// Add sets dst = a + b. Like all arithmetic here, it saturates at the ends of an integer type's range.
func Add[T Sample](dst, a, b *Image[T]) error {
	return combine("imaging.Add", raster.Add, dst.inner(), a.inner(), b.inner(), 0, 0, 0)
}

// Sub sets dst = a − b.
func Sub[T Sample](dst, a, b *Image[T]) error {
	return combine("imaging.Sub", raster.Subtract, dst.inner(), a.inner(), b.inner(), 0, 0, 0)
}

// AbsDiff sets dst = |a − b|.
func AbsDiff[T Sample](dst, a, b *Image[T]) error {
	return combine("imaging.AbsDiff", raster.AbsDifference, dst.inner(), a.inner(), b.inner(), 0, 0, 0)
}

// Min sets each sample of dst to the lesser of a's and b's. With a NaN it gives either.
func Min[T Sample](dst, a, b *Image[T]) error {
	return combine("imaging.Min", raster.Minimum, dst.inner(), a.inner(), b.inner(), 0, 0, 0)
}

// Max sets each sample of dst to the greater of a's and b's. With a NaN it gives either.
func Max[T Sample](dst, a, b *Image[T]) error {
	return combine("imaging.Max", raster.Maximum, dst.inner(), a.inner(), b.inner(), 0, 0, 0)
}

// Mul sets dst = scale·a·b. With a scale of 1/255, b is a mask for uint8.
func Mul[T Sample](dst, a, b *Image[T], scale float64) error {
	return combine("imaging.Mul", raster.Multiply, dst.inner(), a.inner(), b.inner(), scale, 0, 0)
}

// Div sets dst = scale·a/b. For integers, 1/0 saturates and 0/0 is 0.
func Div[T Sample](dst, a, b *Image[T], scale float64) error {
	return combine("imaging.Div", raster.Divide, dst.inner(), a.inner(), b.inner(), scale, 0, 0)
}

// Blend sets dst = alpha·a + beta·b + offset.
func Blend[T Sample](dst *Image[T], alpha float64, a *Image[T], beta float64, b *Image[T], offset float64) error {
	return combine("imaging.Blend", raster.Blend, dst.inner(), a.inner(), b.inner(), alpha, beta, offset)
}

func combine(op string, operation raster.Operation, dst, a, b *picture, alpha, beta, offset float64) error {
	c := begin(op)
	out := c.write("dst", dst)
	x, y := c.pointwise(out, "a", a, true), c.pointwise(out, "b", b, true)
	f := raster.Arithmetic{Operation: operation, Alpha: c.single("a factor", alpha), Beta: c.single("a factor", beta), Gamma: c.single("the offset", offset)}
	if c.paints(out) {
		c.Note(c.painter().Combine(c.Stream(), out, x, y, f))
	}
	return c.End()
}

// Convert sets dst = scale·src + offset, between any two types or within one. A scale of 1 keeps the
// numbers; 1/255 takes uint8 to [0, 1], and 257 to the range of uint16. [Mix] treats channels differently.
func Convert[D, S Sample](dst *Image[D], src *Image[S], scale, offset float64) error {
	return convert(dst.inner(), src.inner(), scale, offset)
}

func convert(dst, src *picture, scale, offset float64) error {
	c := begin("imaging.Convert")
	out := c.write("dst", dst)
	in, factor, term := c.pointwise(out, "src", src, true), c.single("the scale", scale), c.single("the offset", offset)
	if c.paints(out) {
		c.Note(c.painter().Convert(c.Stream(), out, in, factor, term))
	}
	return c.End()
}

// ThresholdMode says what [Threshold] makes of the samples above its level, and of the others.
type ThresholdMode int

// The modes. Full intensity is 255, 65535 or 1.
const (
	Binary        ThresholdMode = iota // full intensity above the level, 0 elsewhere
	BinaryInverse                      // 0 above the level, full intensity elsewhere
	Truncate                           // the level above it, the sample elsewhere
	ToZero                             // the sample above the level, 0 elsewhere
	ToZeroInverse                      // 0 above the level, the sample elsewhere
)

// Threshold compares each sample with a level, which for float32 is first rounded to that type. NaN is not above it.
func Threshold[T Sample](dst, src *Image[T], level float64, mode ThresholdMode) error {
	return threshold(dst.inner(), src.inner(), level, mode)
}

func threshold(dst, src *picture, level float64, mode ThresholdMode) error {
	c := begin("imaging.Threshold")
	out := c.write("dst", dst)
	in, cut := c.pointwise(out, "src", src, true), c.single("the level", level)
	if c.oneOf("mode", int(mode), int(ToZeroInverse)); !c.paints(out) {
		return c.End()
	}
	zero, full, keep, ceiling := raster.Outcome{}, raster.Outcome{Value: raster.FullScale(out.Kind)}, raster.Outcome{Keep: true}, raster.Outcome{Value: cut}
	if out.Kind != elem.Float32 {
		cut = float32(math.Floor(level))
		ceiling.Value = max(0, min(cut, full.Value))
	}
	outcomes := [...][2]raster.Outcome{
		Binary: {full, zero}, BinaryInverse: {zero, full}, Truncate: {ceiling, keep}, ToZero: {keep, zero}, ToZeroInverse: {zero, keep},
	}[mode]
	c.Note(c.painter().Threshold(c.Stream(), out, in, cut, outcomes[0], outcomes[1]))
	return c.End()
}

func fill(dst *picture, values []float64) error {
	c := begin("imaging.Image.Fill")
	out := c.write("the image", dst)
	if pixel := c.perChannel("the call", values, out.Channels); c.paints(out) {
		c.Note(c.painter().Fill(c.Stream(), out, pixel))
	}
	return c.End()
}

func copyPixels(dst, src *picture) error {
	c := begin("imaging.Image.Copy")
	out := c.write("dst", dst)
	if in := c.pointwise(out, "src", src, true); c.paints(out) {
		driver.CopyRegion(&c.Call, new(regionOf(out)), new(regionOf(in)))
	}
	return c.End()
}

// CopyChannel copies channel from of src to channel to of dst, and leaves the others alone.
// The images have one size, and may be the same.
func CopyChannel[T Sample](dst *Image[T], to int, src *Image[T], from int) error {
	return copyChannel(dst.inner(), to, src.inner(), from)
}

func copyChannel(dst *picture, to int, src *picture, from int) error {
	c := begin("imaging.CopyChannel")
	out := c.write("dst", dst)
	in := c.pointwise(out, "src", src, false)
	if uint(to) >= uint(out.Channels) || uint(from) >= uint(in.Channels) {
		c.Refuse(fault.ErrShape, "cannot copy channel %d of %d to channel %d of %d, counting from 0", from, in.Channels, to, out.Channels)
	}
	if c.paints(out) {
		driver.CopyRegion(&c.Call, new(regionOf(out).Index(2, to)), new(regionOf(in).Index(2, from)))
	}
	return c.End()
}
