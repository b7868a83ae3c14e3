package imaging_test

import (
	"errors"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/imaging"
)

func TestGoImagesSurviveARoundTrip(t *testing.T) {
	d, r := basalt.CPU(), image.Rect(0, 0, 5, 3)
	gray, straight := &image.Gray{Pix: noise(15), Stride: 5, Rect: r}, &image.NRGBA{Pix: noise(60), Stride: 20, Rect: r}
	gray16, straight16 := &image.Gray16{Pix: noise(30), Stride: 10, Rect: r}, &image.NRGBA64{Pix: noise(120), Stride: 40, Rect: r}
	for i, c := range []struct{ got, want image.Image }{
		{must(imaging.ToGo(must(imaging.FromGo[uint8](d, gray, 1)))), gray},
		{must(imaging.ToGo(must(imaging.FromGo[uint8](d, straight, 4)))), straight},
		{must(imaging.ToGo(must(imaging.FromGo[uint8](d, must(imaging.ToGo(must(imaging.FromGo[uint16](d, straight, 4)))), 4)))), straight},
		{must(imaging.ToGo(must(imaging.FromGo[uint16](d, gray16, 1)))), gray16},
		{must(imaging.ToGo(must(imaging.FromGo[float32](d, gray16, 1)))), gray16},
		{must(imaging.ToGo(must(imaging.FromGo[float32](d, straight16, 4)))), straight16},
	} {
		if !reflect.DeepEqual(c.got, c.want) {
			t.Errorf("%d: got %v, want %v", i, c.got, c.want)
		}
	}
}

func videoFrame(r image.Rectangle, ratio image.YCbCrSubsampleRatio) *image.YCbCr {
	m := image.NewYCbCr(r, ratio)
	data := noise(len(m.Y) + 2*len(m.Cb))
	copy(m.Cr, data[copy(m.Y, data)+copy(m.Cb, data[len(m.Y):]):])
	return m
}

func TestFromGoSeesWhatDrawSees(t *testing.T) {
	d, r := basalt.CPU(), image.Rect(-2, 3, 3, 6)
	opaque := image.NewRGBA(r)
	draw.Draw(opaque, r, videoFrame(r, image.YCbCrSubsampleRatio444), r.Min, draw.Src)
	for _, src := range []image.Image{
		opaque, videoFrame(r, image.YCbCrSubsampleRatio422), &image.Paletted{Pix: noise(15), Stride: 5, Rect: r, Palette: palette.Plan9},
		(&image.Gray{Pix: noise(15), Stride: 5, Rect: r}).SubImage(image.Rect(0, 4, 2, 6)),
	} {
		want := image.NewRGBA(src.Bounds())
		draw.Draw(want, want.Rect, src, want.Rect.Min, draw.Src)
		if got := must(imaging.ToGo(must(imaging.FromGo[uint8](d, src, 3)))).(*image.NRGBA); !slices.Equal(got.Pix, want.Pix) {
			t.Errorf("%T: got %v, want %v", src, got.Pix, want.Pix)
		}
	}
}

func TestFromGoDividesByAlpha(t *testing.T) {
	d, r := basalt.CPU(), image.Rect(0, 0, 1, 1)
	for _, c := range []struct {
		src      image.Image
		channels int
		want     []uint8
	}{
		{&image.RGBA{Pix: []uint8{51, 10, 0, 51}, Stride: 4, Rect: r}, 4, []uint8{255, 50, 0, 51}},
		{&image.RGBA{Pix: []uint8{0, 255, 0, 255}, Stride: 4, Rect: r}, 1, []uint8{150}},
		{image.NewPaletted(r, color.Palette{color.NRGBA{R: 9, G: 8, B: 7}}), 4, []uint8{9, 8, 7, 0}},
	} {
		if got := must(must(imaging.FromGo[uint8](d, c.src, c.channels)).ToSlice()); !slices.Equal(got, c.want) {
			t.Errorf("%T: got %v, want %v", c.src, got, c.want)
		}
	}
}

func TestToGoClampsFloats(t *testing.T) {
	m := must(imaging.ImageOf(basalt.CPU(), 1, 1, 3, []float32{float32(math.NaN()), 2, -1}))
	if got, want := must(imaging.ToGo(m)).At(0, 0), (color.NRGBA64{G: 65535, A: 65535}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestFramesAgreeWithGo(t *testing.T) {
	d, whole := basalt.CPU(), videoFrame(image.Rect(0, 0, 12, 8), image.YCbCrSubsampleRatio420)
	src := whole.SubImage(image.Rect(2, 2, 11, 7)).(*image.YCbCr)
	frame, rgb, want := must(imaging.FrameFromGo(d, src)), must(imaging.NewImage[uint8](d, 9, 5, 3)), must(imaging.FromGo[uint8](d, src, 3))
	check(errors.Join(imaging.FromFrame(rgb, frame, imaging.JPEG), imaging.AbsDiff(rgb, rgb, want)))
	if worst := slices.Max(must(rgb.ToSlice())); worst > 1 {
		t.Errorf("the decoded frame is off by %d", worst)
	}
	if back := must(imaging.FromGo[uint8](d, must(frame.ToGo()), 3)); !slices.Equal(must(back.ToSlice()), must(want.ToSlice())) {
		t.Error("the frame has changed on its way back")
	}
	planar, pairs := must(imaging.NewFrame(d, 9, 5)), imaging.Frame{Y: frame.Y, CbCr: must(imaging.NewImage[uint8](d, 10, 3, 1))}
	check(errors.Join(imaging.ToFrame(planar, want, imaging.BT709), imaging.ToFrame(pairs, want, imaging.BT709)))
	if got, want := must(pairs.ToGo()), must(planar.ToGo()); !reflect.DeepEqual(got, want) {
		t.Errorf("NV12 gives %v, I420 %v", got, want)
	}
}

func second[V any](_ V, err error) error { return err }

func TestGoImageRefusals(t *testing.T) {
	d, r := basalt.CPU(), image.Rect(0, 0, 4, 4)
	short := videoFrame(r, image.YCbCrSubsampleRatio420)
	short.Cr = short.Cr[:3]
	for kind, errs := range map[error][]error{
		basalt.ErrInvalid: {
			second(imaging.FromGo[uint8](d, nil, 1)), second(imaging.FromGo[uint8](d, (*image.Gray)(nil), 1)), second(imaging.FrameFromGo(d, nil)),
			second(imaging.ToGo[uint8](nil)), second(imaging.Frame{}.ToGo()),
		},
		basalt.ErrTooLarge: {second(imaging.FromGo[uint8](d, image.White, 1))},
		basalt.ErrShape: {
			second(imaging.FromGo[uint8](d, short, 2)), second(imaging.FrameFromGo(d, short)), second(imaging.FrameFromGo(d, videoFrame(r, image.YCbCrSubsampleRatio444))),
			second(imaging.FrameFromGo(d, videoFrame(r.Add(image.Pt(1, 0)), image.YCbCrSubsampleRatio420))),
		},
	} {
		for i, err := range errs {
			if !errors.Is(err, kind) {
				t.Errorf("call %d: got %v, want %v", i, err, kind)
			}
		}
	}
	if live := d.Stats().LiveBytes; live != 0 {
		t.Errorf("the refused calls have kept %d bytes", live)
	}
}
