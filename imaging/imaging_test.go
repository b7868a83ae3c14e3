package imaging_test

import (
	"errors"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/imaging"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[V any](value V, err error) V {
	check(err)
	return value
}

func noise(n int) []uint8 {
	data := make([]uint8, n)
	must(rand.NewChaCha8([32]byte{}).Read(data))
	return data
}

func widened[T imaging.Sample | int64](samples []T) []float64 {
	wide := make([]float64, len(samples))
	for i, v := range samples {
		wide[i] = float64(v)
	}
	return wide
}

// chain passes an image through every primitive that works in bands.
func chain(src *imaging.Image[uint8]) ([]float32, []imaging.Summary) {
	d, w, h := src.Device(), src.Width(), src.Height()
	a, b, large := must(imaging.NewImage[float32](d, w, h, 3)), must(imaging.NewImage[float32](d, w, h, 3)), must(imaging.NewImage[float32](d, w+9, h+50, 3))
	check(errors.Join(
		imaging.Gaussian(a, src, 1.1, imaging.Mirror), imaging.ToHSV(a, a), imaging.Median(b, a, 3, 3, imaging.Reflect), imaging.ToYCbCr(b, b, imaging.BT709),
		imaging.Filter(a, b, imaging.Kernel{Width: 2, Height: 2, Weights: []float64{0.1, 0.2, 0.3, 0.4}}, imaging.Periodic),
		imaging.Resize(large, a, imaging.Cubic), imaging.Resize(a, large, imaging.Linear),
		imaging.Warp(b, a, imaging.Rotation(0.2, 99, 99), imaging.Cubic, imaging.Replicate), imaging.Blend(a, 0.3, a, 0.7, b, 0),
	))
	return must(a.ToSlice()), must(imaging.Statistics(a))
}

func TestThreadsAndCallersChangeNoBit(t *testing.T) {
	const width, height = 301, 260
	alone := must(imaging.ImageOf(basalt.CPU(basalt.Threads(1)), width, height, 3, noise(width*height*3)))
	wantSamples, wantSummaries := chain(alone)
	shared := must(alone.To(basalt.CPU(basalt.Threads(3))))
	var callers sync.WaitGroup
	for range 2 {
		callers.Go(func() {
			if samples, summaries := chain(shared); !slices.Equal(samples, wantSamples) || !slices.Equal(summaries, wantSummaries) {
				t.Error("three threads give other bits than one")
			}
		})
	}
	callers.Wait()
}

func TestWrapSharesMemory(t *testing.T) {
	d, gray := basalt.CPU(), image.NewGray(image.Rect(0, 0, 4, 3))
	part := gray.SubImage(image.Rect(2, 1, 4, 3)).(*image.Gray)
	check(must(imaging.WrapImage(d, 2, 2, 1, part.Stride, part.Pix)).Fill(7))
	if want := []uint8{0, 0, 0, 0, 0, 0, 7, 7, 0, 0, 7, 7}; !slices.Equal(gray.Pix, want) {
		t.Errorf("got %v, want %v", gray.Pix, want)
	}
	for _, stride := range []int{1, 5} {
		if _, err := imaging.WrapImage(d, 2, 2, 1, stride, part.Pix); !errors.Is(err, basalt.ErrShape) {
			t.Errorf("the stride %d gives %v", stride, err)
		}
	}
}

func TestSubPanicsOutOfRange(t *testing.T) {
	m := must(imaging.NewImage[uint8](basalt.CPU(), 4, 3, 1))
	for _, r := range []image.Rectangle{image.Rect(-1, 0, 1, 1), image.Rect(0, 0, 4, 4), {image.Pt(2, 2), image.Pt(1, 3)}} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%v is taken", r)
				}
			}()
			m.SubImage(r)
		}()
	}
}

func TestAffineMapsCompose(t *testing.T) {
	m := imaging.Scaling(2, 3, 1, 1).Then(imaging.Rotation(math.Pi/2, 0, 0)).Then(imaging.Translation(10, 20))
	x, y := m.Apply(2, 2) // to (3, 4), and then up from the right
	if u, v := must(m.Inverse()).Apply(x, y); math.Hypot(x-14, y-17) > 1e-14 || math.Hypot(u-2, v-2) > 1e-14 {
		t.Errorf("(2, 2) goes to (%g, %g) and back to (%g, %g)", x, y, u, v)
	}
}

func TestFlatImagesStayFlat(t *testing.T) {
	d := basalt.CPU()
	src, dst := must(imaging.NewImage[uint16](d, 21, 9, 1)), must(imaging.NewImage[uint16](d, 21, 9, 1))
	check(src.Fill(65534))
	for name, run := range map[string]func() error{
		"Gaussian": func() error { return imaging.Gaussian(dst, src, 30, imaging.Mirror) },
		"Box":      func() error { return imaging.Box(dst, src, 4097, 3001, imaging.Constant(65534)) },
		"Filter": func() error {
			return imaging.Filter(dst, src, imaging.Kernel{Width: 150, Height: 100, Weights: slices.Repeat([]float64{1.0 / 15000}, 15000)}, imaging.Periodic)
		},
		"Cubic":  func() error { return imaging.Warp(dst, src, imaging.Rotation(1, 3, 3), imaging.Cubic, imaging.Reflect) },
		"Spline": func() error { return imaging.Resize(dst, src.SubImage(image.Rect(0, 0, 8, 5)), imaging.Spline) },
	} {
		check(run())
		if s := must(imaging.Statistics(dst))[0]; s.Min != 65534 || s.Max != 65534 {
			t.Errorf("%s gives %v to %v", name, s.Min, s.Max)
		}
	}
}

func TestPixelPastThePaletteIsRefused(t *testing.T) {
	if _, err := imaging.FromGo[uint8](basalt.CPU(), image.NewPaletted(image.Rect(0, 0, 2, 2), nil), 3); !errors.Is(err, basalt.ErrInvalid) {
		t.Errorf("got %v", err)
	}
}
