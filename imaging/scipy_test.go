package imaging_test

import (
	"fmt"
	"image"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/imaging"
	"github.com/basalt-go/basalt/internal/testenv/scipy"
)

// comparison holds Basalt's results for one type by the Python expressions that should equal them.
type comparison[T imaging.Sample] struct {
	src     *imaging.Image[T]
	results map[string][]float64
}

// The source, and its name in Python.
const sourceWidth, sourceHeight, source = 23, 14, "x.reshape(14, 23)"

func (c comparison[T]) addSized(width, height int, run func(dst *imaging.Image[T]) error, function, format string, args ...any) {
	dst := must(imaging.NewImage[T](c.src.Device(), width, height, 1))
	check(run(dst))
	c.results[fmt.Sprintf("%s(%s, %s)", function, source, fmt.Sprintf(format, args...))] = widened(must(dst.ToSlice()))
}

func (c comparison[T]) add(run func(dst *imaging.Image[T]) error, function, format string, args ...any) {
	c.addSized(sourceWidth, sourceHeight, run, function, format, args...)
}

var orders = map[int]imaging.Interpolation{0: imaging.Nearest, 1: imaging.Linear, 3: imaging.Spline}

func compare[T imaging.Sample](x []float64) map[string][]float64 {
	type m = *imaging.Image[T]
	samples := make([]T, len(x))
	for i, v := range x {
		samples[i] = T(v)
	}
	src := must(imaging.ImageOf(basalt.CPU(), sourceWidth, sourceHeight, 1, samples))
	c := comparison[T]{src, map[string][]float64{}}
	k := imaging.Kernel{Width: 4, Height: 2, Weights: []float64{0.1, 0.2, -0.3, 0, 0.5, 0.15, 0.25, 0.1}, Origin: image.Pt(1, -1)}
	f := imaging.Footprint{Width: 3, Height: 2, Mask: []bool{true, true, false, false, false, true}, Origin: image.Pt(-1, 0)}
	const kernel, footprint = "[[0.1, 0.2, -0.3, 0], [0.5, 0.15, 0.25, 0.1]], origin=(-1, 1)", "footprint=[[1, 1, 0], [0, 0, 1]], origin=(0, -1)"
	for name, b := range map[string]imaging.Border{
		"nearest": imaging.Replicate, "reflect": imaging.Reflect, "mirror": imaging.Mirror, "grid-wrap": imaging.Periodic, "grid-constant": imaging.Constant(40),
	} {
		mode := fmt.Sprintf("mode=%q, cval=40", name)
		c.add(func(dst m) error { return imaging.Filter(dst, src, k, b) }, "correlate", "%s, %s", kernel, mode)
		c.add(func(dst m) error { return imaging.Convolve(dst, src, k, b) }, "convolve", "%s, %s", kernel, mode)
		for _, sigma := range []float64{0.7, 9} {
			c.add(func(dst m) error { return imaging.Gaussian(dst, src, sigma, b) }, "gaussian_filter", "%g, %s", sigma, mode)
		}
		for _, s := range []image.Point{{3, 3}, {5, 5}, {4, 7}} {
			c.add(func(dst m) error { return imaging.Box(dst, src, s.X, s.Y, b) }, "uniform_filter", "(%d, %d), %s", s.Y, s.X, mode)
			c.add(func(dst m) error { return imaging.Median(dst, src, s.X, s.Y, b) }, "median_filter", "(%d, %d), %s", s.Y, s.X, mode)
			c.add(func(dst m) error { return imaging.Dilate(dst, src, imaging.Footprint{Width: s.X, Height: s.Y}, b) }, "grey_dilation", "(%d, %d), %s", s.Y, s.X, mode)
		}
		c.add(func(dst m) error { return imaging.Erode(dst, src, f, b) }, "grey_erosion", "%s, %s", footprint, mode)
		c.add(func(dst m) error { return imaging.Dilate(dst, src, f, b) }, "grey_dilation", "%s, %s", footprint, mode)
		for order, how := range orders {
			c.addSized(25, 17, func(dst m) error {
				return imaging.WarpBack(dst, src, imaging.Affine{0.93, 0.31, -3.217, -0.27, 1.05, 0.833}, how, b)
			},
				"affine_transform", "[[1.05, -0.27], [0.31, 0.93]], (0.833, -3.217), (17, 25), order=%d, %s", order, mode)
			c.add(func(dst m) error { return imaging.Warp(dst, src, imaging.Rotation(25*math.Pi/180, 11, 6.5), how, b) },
				"rotate", "25, reshape=False, order=%d, %s", order, mode)
		}
	}
	for order, how := range orders {
		for _, s := range []image.Point{{46, 28}, {9, 5}, {31, 9}} {
			c.addSized(s.X, s.Y, func(dst m) error { return imaging.Resize(dst, src, how) },
				"zoom", "(%d/14, %d/23), order=%d, mode='nearest', grid_mode=True", s.Y, s.X, order)
		}
	}
	return c.results
}

// measures has the results that are not of the source's type.
func measures(x []float64) map[string][]float64 {
	samples := make([]float32, len(x))
	for i, v := range x {
		samples[i] = float32(v)
	}
	src := must(imaging.ImageOf(basalt.CPU(), sourceWidth, sourceHeight, 1, samples))
	c, s := comparison[float32]{src, map[string][]float64{}}, must(imaging.Statistics(src))[0]
	c.add(func(dst *imaging.Image[float32]) error { return imaging.SobelX(dst, src, imaging.Reflect) }, "sobel", "1")
	c.add(func(dst *imaging.Image[float32]) error { return imaging.SobelY(dst, src, imaging.Constant()) }, "sobel", "0, mode='constant'")
	c.results["histogram(x, 16, 208, 12)"] = widened(must(imaging.Histogram(src, 12, 16, 208))[0])
	c.results["[minimum(x), maximum(x), mean(x), standard_deviation(x)]"] = []float64{s.Min, s.Max, s.Mean, s.Deviation}
	c.results["divmod(np.argmax(x), 23)"] = widened([]int64{int64(s.MaxAt.Y), int64(s.MaxAt.X)})
	return c.results
}

// SciPy works in float64 here, since with integers it truncates between passes.
func TestAgreesWithSciPy(t *testing.T) {
	x := widened(noise(sourceWidth * sourceHeight))
	floats := compare[float32](x)
	maps.Copy(floats, measures(x))
	want := scipy.Evaluate(t, "scipy.ndimage", map[string][]float64{"x": x}, slices.Collect(maps.Keys(floats)))
	agree := func(results map[string][]float64, lo, hi, slack float64) {
		for expression, got := range results {
			if !slices.EqualFunc(got, want[expression], func(g, w float64) bool { return math.Abs(g-max(lo, min(w, hi))) <= slack }) {
				t.Errorf("%s, up to %g, starts with %.6g; want %.6g", expression, hi, got[:min(9, len(got))], want[expression][:min(9, len(got))])
			}
		}
	}
	agree(floats, math.Inf(-1), math.Inf(1), 5e-4)
	agree(compare[uint8](x), 0, math.MaxUint8, 0.5005)
	agree(compare[uint16](x), 0, math.MaxUint16, 0.5005)
}
