package conform

import (
	"image"
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/imaging"
)

func (t *trial) newImage(width, height, channels int) *imaging.Image[uint8] {
	m, err := imaging.NewImage[uint8](t.device, width, height, channels)
	t.ok(err)
	t.later(m.Free)
	return m
}

func second[V any](_ V, err error) error { return err }

func imageRefusalCases() []testCase {
	return []testCase{{"image/refusals", imageRefusals}, {"image/empty", emptyImages}}
}

func imageRefusals(t *trial) {
	a, b, gray, freed := t.newImage(8, 6, 3), t.newImage(8, 6, 3), t.newImage(8, 6, 1), t.newImage(8, 6, 3)
	left, right, chroma := a.SubImage(image.Rect(0, 0, 5, 6)), a.SubImage(image.Rect(3, 0, 8, 6)), t.newImage(4, 3, 1)
	elsewhere := on(t, t.secondDevice(), func() *imaging.Image[uint8] { return t.newImage(8, 6, 3) })
	sums, err := basalt.NewTensor[uint32](t.device, 6, 8)
	t.ok(err)
	t.later(sums.Free)
	freed.Free()
	t.ok(a.Fill(1, 2, 3))
	var edge imaging.Border
	one, nan := []float64{1}, math.NaN()
	for kind, errs := range map[error][]error{
		basalt.ErrShape: {
			second(imaging.NewImage[uint8](t.device, 2, 2, 2)), second(imaging.NewImage[uint8](t.device, -1, 2, 1)), second(imaging.ImageOf(t.device, 2, 2, 1, []uint8{1})),
			a.CopyFrom(nil), a.CopyTo(make([]uint8, 145)), a.Fill(), a.Fill(1, 2), imaging.Add(a, a, gray), imaging.Add(left, b, b),
			imaging.Filter(a, b, imaging.Kernel{Width: 2, Height: 1, Weights: one}, edge), imaging.Filter(a, b, imaging.Kernel{}, edge),
			imaging.Separable(a, b, nil, one, edge), imaging.Box(a, b, -3, 3, edge), imaging.Median(a, b, 3, 0, edge), imaging.Gaussian(a, b, 1, imaging.Constant(1, 2)),
			imaging.Erode(a, b, imaging.Disk(-1), edge), imaging.Resize(a, gray, imaging.Linear), imaging.Resize(a, b.SubImage(image.Rectangle{}), imaging.Linear),
			imaging.ToGray(a, b), imaging.FromGray(a, b), imaging.ToHSV(gray, gray), imaging.ToYCbCr(a, gray, imaging.JPEG), imaging.CopyChannel(a, 3, b, 0),
			imaging.Mix(a, b, [][]float64{{1, 0, 0}}), imaging.Mix(a, b, [][]float64{one, one, one}), imaging.Integral(sums, gray),
			imaging.FromFrame(a, imaging.Frame{Y: gray, CbCr: chroma}, imaging.JPEG), imaging.FromFrame(left, imaging.Frame{Y: gray, Cb: chroma, Cr: chroma}, imaging.JPEG),
			second(imaging.Statistics(a.SubImage(image.Rectangle{}))),
		},
		basalt.ErrOverlap: {
			imaging.Add(left, right, left), left.Copy(right), imaging.Gaussian(a, a, 1, edge), imaging.Median(left, right, 3, 3, edge), imaging.Resize(left, a, imaging.Nearest),
			imaging.ToFrame(imaging.Frame{Y: gray, Cb: chroma, Cr: chroma}, a, imaging.JPEG),
		},
		basalt.ErrInvalid: {
			second(imaging.NewImage[uint8](nil, 2, 2, 1)), imaging.Add(a, nil, b), imaging.Add(new(imaging.Image[uint8]), a, b), second((*imaging.Image[uint8])(nil).ToSlice()),
			imaging.Convert(a, b, nan, 0), imaging.Mul(a, b, b, 1e39), imaging.Threshold(a, b, nan, imaging.Binary), imaging.Threshold(a, b, 1, 5),
			imaging.Gaussian(a, b, -1, edge), imaging.Gaussian(a, b, nan, edge), imaging.Gaussian(a, b, 1, imaging.Constant(256)), imaging.Gaussian(a, b, 1, imaging.Constant(0.5)),
			imaging.Separable(a, b, one, []float64{nan}, edge), imaging.Filter(a, b, imaging.Kernel{Width: 1, Height: 1, Weights: one, Origin: image.Pt(1, 0)}, edge),
			imaging.Dilate(a, b, imaging.Footprint{Width: 1, Height: 1, Mask: []bool{false}}, edge), imaging.Resize(a, b, 4), imaging.ToYCbCr(a, b, 3),
			imaging.Warp(a, b, imaging.Translation(nan, 0), imaging.Linear, edge), imaging.FromFrame(a, imaging.Frame{Y: gray}, imaging.JPEG),
			imaging.FromFrame(a, imaging.Frame{Y: gray, Cb: chroma, CbCr: chroma}, imaging.JPEG), imaging.Integral[uint32](nil, gray),
			second(imaging.Histogram(a, 0, 0, 1)), second(imaging.Histogram(a, 4, 1, 1)), second(imaging.Histogram(a, 4, 0, nan)),
		},
		basalt.ErrTooLarge: {
			second(imaging.NewImage[uint8](t.device, math.MaxInt, 1, 4)), imaging.Gaussian(a, b, 513, edge), imaging.Box(a, b, math.MaxInt, 1, edge), imaging.Median(a, b, 33, 3, edge),
			imaging.Erode(a, b, imaging.Disk(128), edge), imaging.Erode(a, b, imaging.Disk(math.MaxInt), edge), second(imaging.Histogram(a, 1<<20+1, 0, 1)),
			imaging.WarpBack(a, b, imaging.Translation(1e10, 0), imaging.Linear, edge),
		},
		basalt.ErrSingular:       {imaging.Warp(a, b, imaging.Affine{1, 2, 0, 2, 4, 0}, imaging.Linear, edge)},
		basalt.ErrFreed:          {imaging.Add(a, b, freed), second(freed.SubImage(image.Rect(0, 0, 1, 1)).Clone())},
		basalt.ErrDeviceMismatch: {imaging.Add(a, b, elsewhere)},
	} {
		for _, err := range errs {
			t.refused(err, kind)
		}
	}
	samples, err := a.ToSlice()
	t.ok(err)
	sameBits(t, "the destination of the refused calls", samples, slices.Repeat([]uint8{1, 2, 3}, 8*6))
}

func emptyImages(t *trial) {
	a, b := t.newImage(0, 3, 3), t.newImage(4, 3, 3).SubImage(image.Rect(4, 0, 4, 3))
	sums, err := basalt.TensorOf(t.device, []int{4, 1, 3}, slices.Repeat([]uint32{9}, 12))
	t.ok(err)
	t.later(sums.Free)
	for _, err := range []error{a.Fill(1), imaging.Add(a, b, b), imaging.Gaussian(a, b, 1, imaging.Mirror), imaging.Resize(a, b, imaging.Spline), imaging.Integral(sums, a)} {
		t.ok(err)
	}
	counts, err := imaging.Histogram(a, 2, 0, 1)
	t.ok(err)
	sameBits(t, "the list of counts", slices.Concat(counts...), make([]int64, 6))
	zeros, err := sums.ToSlice()
	t.ok(err)
	sameBits(t, "the integral", zeros, make([]uint32, 12))
}

func imageArrayCases() []testCase { return []testCase{{"image/arrays", imagesAsArrays}} }

// imagesAsArrays writes through each kind of view, and reads through another.
func imagesAsArrays(t *trial) {
	tensor, err := basalt.NewTensor[float32](t.device, 3, 4, 3)
	t.ok(err)
	t.later(tensor.Free)
	m, err := imaging.FromTensor(tensor.Slice(0, 1, 3).Slice(1, 1, 3))
	t.ok(err)
	t.expect(m.Bounds() == image.Rect(0, 0, 2, 2) && m.Channels() == 3 && m.Stride() == 12, "the view is %v with the stride %d", m.Bounds(), m.Stride())
	t.ok(m.CopyFrom([]float32{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}))
	matrix, err := imaging.AsDense(m)
	t.ok(err)
	gray, err := imaging.FromDense(matrix.Slice(0, 2, 1, 3))
	t.ok(err)
	t.ok(imaging.Convert(gray, gray, -1, 0))
	t.ok(imaging.AsTensor(m).Index(1, 1).Index(1, 2).Fill(0.5))
	m.Free() // a view, so this does nothing
	all, err := tensor.Slice(0, 1, 3).ToSlice()
	t.ok(err)
	sameBits(t, "the tensor", all, []float32{0, 0, 0, 1, -2, -3, 4, 5, 0.5, 0, 0, 0, 0, 0, 0, 7, -8, -9, 10, 11, 0.5, 0, 0, 0})

	moved, err := gray.To(t.secondDevice())
	t.ok(err)
	samples, err := moved.ToSlice()
	t.ok(err)
	sameBits(t, "the copy on another device", samples, []float32{-2, -3, -8, -9})
	t.expect(moved.Stride() == 2, "the copy has the stride %d", moved.Stride())

	for _, view := range []*basalt.Tensor[float32]{tensor.Permute(1, 0, 2), tensor.Index(2, 0), tensor.Slice(2, 0, 2), tensor.Index(0, 0).Index(0, 0)} {
		t.refused(second(imaging.FromTensor(view)), basalt.ErrShape)
	}
	t.refused(second(imaging.FromDense(matrix.T())), basalt.ErrShape)
	t.refused(second(imaging.FromDense[float32](nil)), basalt.ErrInvalid)
}
