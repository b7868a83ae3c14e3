package conform

import (
	"image"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/imaging"
	"github.com/basalt-go/basalt/internal/elem"
)

var (
	imageKinds = []elem.Kind{elem.Uint8, elem.Uint16, elem.Float32}
	imageAPIs  = map[elem.Kind]*imageAPI{elem.Uint8: apiOf[uint8](), elem.Uint16: apiOf[uint16](), elem.Float32: apiOf[float32]()}
)

// imageAPI is package imaging for one kind of sample, so that the cases are compiled once. An any is an *Image.
type imageAPI struct {
	kind elem.Kind
	of   func(t *trial, b *bitmap) (whole any, sub func(image.Rectangle) any, read func() []float64)

	binary      func(name string, dst, a, b any) error
	unary       func(name string, dst, src any) error
	fill        func(dst any, values []float64) error
	convert     func(dst, src any, scale, offset float64) error
	threshold   func(dst, src any, level float64, mode imaging.ThresholdMode) error
	copyChannel func(dst any, to int, src any, from int) error
	mix         func(dst, src any, matrix [][]float64) error
	recode      func(dst, src any, s imaging.Standard, inverse bool) error
	filter      func(dst, src any, k imaging.Kernel, convolve bool, b imaging.Border) error
	separable   func(dst, src any, across, down []float64, b imaging.Border) error
	gaussian    func(dst, src any, sigma float64, b imaging.Border) error
	box, median func(dst, src any, width, height int, b imaging.Border) error
	sobel       func(dst, src any, down bool, b imaging.Border) error
	extreme     func(dst, src any, f imaging.Footprint, dilate bool, b imaging.Border) error
	resize      func(dst, src any, how imaging.Interpolation) error
	warp        func(dst, src any, m imaging.Affine, back bool, how imaging.Interpolation, b imaging.Border) error
	histogram   func(src any, bins int, lo, hi float64) ([][]int64, error)
	statistics  func(src any) ([]imaging.Summary, error)
	integral    func(tensor, src any) error
}

// The factors of the arithmetic.
const productScale, quotientScale, blendA, blendB, blendOffset = 1.0 / 64, 100, 0.75, -0.5, 0.375

// apiOf takes a dst of any kind in convert and separable, and of T or float32 in filter.
func apiOf[T imaging.Sample]() *imageAPI {
	type m = *imaging.Image[T]
	type wide = *imaging.Image[float32]
	return &imageAPI{
		kind: elem.KindOf[T](),
		of: func(t *trial, b *bitmap) (any, func(image.Rectangle) any, func() []float64) {
			whole, err := imaging.ImageOf(t.device, b.width, b.height, b.channels, castSamples[T](b.samples))
			t.ok(err)
			t.later(whole.Free)
			return whole, func(r image.Rectangle) any { return whole.SubImage(r) }, func() []float64 {
				data, err := whole.ToSlice()
				t.ok(err)
				return castSamples[float64](data)
			}
		},
		binary: func(name string, dst, a, b any) error {
			switch name {
			case "multiply":
				return imaging.Mul(dst.(m), a.(m), b.(m), productScale)
			case "divide":
				return imaging.Div(dst.(m), a.(m), b.(m), quotientScale)
			case "blend":
				return imaging.Blend(dst.(m), blendA, a.(m), blendB, b.(m), blendOffset)
			}
			return map[string]func(dst, a, b m) error{
				"add": imaging.Add[T], "subtract": imaging.Sub[T], "absdiff": imaging.AbsDiff[T], "min": imaging.Min[T], "max": imaging.Max[T],
			}[name](dst.(m), a.(m), b.(m))
		},
		unary: func(name string, dst, src any) error {
			return map[string]func(dst, src m) error{
				"copy": m.Copy, "to-gray": imaging.ToGray[T], "from-gray": imaging.FromGray[T], "to-hsv": imaging.ToHSV[T], "from-hsv": imaging.FromHSV[T],
			}[name](dst.(m), src.(m))
		},
		fill: func(dst any, values []float64) error { return dst.(m).Fill(castSamples[T](values)...) },
		convert: func(dst, src any, scale, offset float64) error {
			switch dst := dst.(type) {
			case *imaging.Image[uint8]:
				return imaging.Convert(dst, src.(m), scale, offset)
			case *imaging.Image[uint16]:
				return imaging.Convert(dst, src.(m), scale, offset)
			}
			return imaging.Convert(dst.(wide), src.(m), scale, offset)
		},
		threshold: func(dst, src any, level float64, mode imaging.ThresholdMode) error {
			return imaging.Threshold(dst.(m), src.(m), level, mode)
		},
		copyChannel: func(dst any, to int, src any, from int) error { return imaging.CopyChannel(dst.(m), to, src.(m), from) },
		mix:         func(dst, src any, matrix [][]float64) error { return imaging.Mix(dst.(m), src.(m), matrix) },
		recode: func(dst, src any, s imaging.Standard, inverse bool) error {
			if inverse {
				return imaging.FromYCbCr(dst.(m), src.(m), s)
			}
			return imaging.ToYCbCr(dst.(m), src.(m), s)
		},
		filter: func(dst, src any, k imaging.Kernel, convolve bool, b imaging.Border) error {
			if convolve {
				return imaging.Convolve(dst.(m), src.(m), k, b)
			} else if dst, ok := dst.(wide); ok {
				return imaging.Filter(dst, src.(m), k, b)
			}
			return imaging.Filter(dst.(m), src.(m), k, b)
		},
		separable: func(dst, src any, across, down []float64, b imaging.Border) error {
			switch dst := dst.(type) {
			case *imaging.Image[uint8]:
				return imaging.Separable(dst, src.(m), across, down, b)
			case *imaging.Image[uint16]:
				return imaging.Separable(dst, src.(m), across, down, b)
			}
			return imaging.Separable(dst.(wide), src.(m), across, down, b)
		},
		gaussian: func(dst, src any, sigma float64, b imaging.Border) error {
			return imaging.Gaussian(dst.(m), src.(m), sigma, b)
		},
		box:    func(dst, src any, w, h int, b imaging.Border) error { return imaging.Box(dst.(m), src.(m), w, h, b) },
		median: func(dst, src any, w, h int, b imaging.Border) error { return imaging.Median(dst.(m), src.(m), w, h, b) },
		sobel: func(dst, src any, down bool, b imaging.Border) error {
			if down {
				return imaging.SobelY(dst.(wide), src.(m), b)
			}
			return imaging.SobelX(dst.(wide), src.(m), b)
		},
		extreme: func(dst, src any, f imaging.Footprint, dilate bool, b imaging.Border) error {
			if dilate {
				return imaging.Dilate(dst.(m), src.(m), f, b)
			}
			return imaging.Erode(dst.(m), src.(m), f, b)
		},
		resize: func(dst, src any, how imaging.Interpolation) error { return imaging.Resize(dst.(m), src.(m), how) },
		warp: func(dst, src any, to imaging.Affine, back bool, how imaging.Interpolation, b imaging.Border) error {
			if back {
				return imaging.WarpBack(dst.(m), src.(m), to, how, b)
			}
			return imaging.Warp(dst.(m), src.(m), to, how, b)
		},
		histogram: func(src any, bins int, lo, hi float64) ([][]int64, error) {
			return imaging.Histogram(src.(m), bins, lo, hi)
		},
		statistics: func(src any) ([]imaging.Summary, error) { return imaging.Statistics(src.(m)) },
		integral: func(dst, src any) error {
			if dst, ok := dst.(*basalt.Tensor[uint32]); ok {
				return imaging.Integral(dst, src.(m))
			}
			return imaging.Integral(dst.(*basalt.Tensor[float64]), src.(m))
		},
	}
}

func castSamples[To, From imaging.Sample | uint32 | float64](samples []From) []To {
	cast := make([]To, len(samples))
	for i, v := range samples {
		cast[i] = To(v)
	}
	return cast
}
