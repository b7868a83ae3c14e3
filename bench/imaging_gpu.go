package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/bench/internal/python"
	"github.com/basalt-go/basalt/imaging"
)

type byteImage = imaging.Image[uint8]

// nppCall is a function of NPP on bytes, less "nppi" and "_Ctx". npp_peer.py says what its numbers mean.
type nppCall struct {
	stem, name string
	channels   int
	dst        [3]int // rows, columns and channels; zero for those of the source
	numbers    []float64
}

// The size of a 4K frame, and the distance between the results that are compared.
const nppWidth, nppHeight, nppStep = 3840, 2160, 101

func nppBenchmarks() (table []benchmark) {
	add := func(name string, c nppCall, measure func(*trial, nppCall) figures) {
		table = append(table, benchmark{"gpu/npp/" + name, c.name + " of a 4K image", "NPP", 0.95, "", func(t *trial) figures { return measure(t, c) }})
	}
	paint := func(name string, c nppCall, run func(dst, a, b *byteImage) error) {
		if c.dst == [3]int{} {
			c.dst = [3]int{nppHeight, nppWidth, c.channels}
		}
		add(name, c, func(t *trial, c nppCall) figures {
			dst := must(imaging.NewImage[uint8](t.device("cuda"), c.dst[1], c.dst[0], c.dst[2]))
			defer dst.Free()
			return raceNPP(t, c, nppStep, 1, func(a, b *byteImage) error { return run(dst, a, b) }, func() []float64 { return everyStep(must(dst.ToSlice())) })
		})
	}
	same, edge := [3]int{}, imaging.Replicate
	kernel := imaging.Kernel{Width: 5, Height: 5, Weights: slices.Repeat([]float64{0.02, 0.05, 0.06, 0.05, 0.02}, 5)}
	turn := imaging.Rotation(0.3, 0, 0).Then(imaging.Translation(1200, 600))

	paint("add", nppCall{"nppial", "Add_8u_C4RSfs", 4, same, nil}, imaging.Add)
	paint("threshold", nppCall{"nppitc", "Threshold_GTVal_8u_C1R", 1, same, []float64{99}},
		func(dst, a, _ *byteImage) error { return imaging.Threshold(dst, a, 99, imaging.Truncate) })
	paint("gray", nppCall{"nppicc", "ColorToGray_8u_C3C1R", 3, [3]int{nppHeight, nppWidth, 1}, []float64{0.299, 0.587, 0.114}},
		func(dst, a, _ *byteImage) error { return imaging.ToGray(dst, a) })
	paint("filter", nppCall{"nppif", "FilterBorder32f_8u_C3R", 3, same, kernel.Weights},
		func(dst, a, _ *byteImage) error { return imaging.Convolve(dst, a, kernel, edge) })
	for _, sigma := range []float64{0.5, 2} {
		paint(fmt.Sprint("gaussian/", sigma), nppCall{"nppif", "FilterGaussAdvancedBorder_8u_C3R", 3, same, must(imaging.GaussianWeights(sigma))},
			func(dst, a, _ *byteImage) error { return imaging.Gaussian(dst, a, sigma, edge) })
	}
	paint("box", nppCall{"nppif", "FilterBoxBorder_8u_C3R", 3, same, []float64{5}},
		func(dst, a, _ *byteImage) error { return imaging.Box(dst, a, 5, 5, edge) })
	paint("dilate", nppCall{"nppif", "FilterMaxBorder_8u_C1R", 1, same, []float64{5}},
		func(dst, a, _ *byteImage) error {
			return imaging.Dilate(dst, a, imaging.Footprint{Width: 5, Height: 5}, edge)
		})
	paint("median", nppCall{"nppif", "FilterMedianBorder_8u_C1R", 1, same, []float64{3}},
		func(dst, a, _ *byteImage) error { return imaging.Median(dst, a, 3, 3, edge) })
	paint("resize", nppCall{"nppig", "ResizeSqrPixel_8u_C3R", 3, [3]int{1440, 2560, 3}, nil},
		func(dst, a, _ *byteImage) error { return imaging.Resize(dst, a, imaging.Linear) })
	paint("warp", nppCall{"nppig", "WarpAffineBack_8u_C3R", 3, [3]int{900, 1600, 3}, turn[:]},
		func(dst, a, _ *byteImage) error { return imaging.WarpBack(dst, a, turn, imaging.Linear, edge) })

	add("integral", nppCall{"nppist", "Integral_8u32s_C1R", 1, [3]int{nppHeight + 1, nppWidth + 1, 1}, nil}, func(t *trial, c nppCall) figures {
		dst := must(basalt.NewTensor[uint32](t.device("cuda"), c.dst[:]...))
		defer dst.Free()
		return raceNPP(t, c, nppStep, 0, func(a, _ *byteImage) error { return imaging.Integral(dst, a) }, func() []float64 { return everyStep(must(dst.ToSlice())) })
	})
	add("histogram", nppCall{"nppist", "HistogramEven_8u_C1R", 1, [3]int{1, 256, 1}, nil}, func(t *trial, c nppCall) figures {
		var counts [][]int64
		return raceNPP(t, c, 1, 0, func(a, _ *byteImage) (err error) {
			counts, err = imaging.Histogram(a, 256, 0, 256)
			return err
		}, func() (got []float64) {
			for _, n := range counts[0] {
				got = append(got, float64(n))
			}
			return got
		})
	})
	return table
}

func everyStep[T uint8 | uint32](values []T) (taken []float64) {
	for i := 0; i < len(values); i += nppStep {
		taken = append(taken, float64(values[i]))
	}
	return taken
}

// raceNPP gives both sides two images of noise, and compares every step-th result.
func raceNPP(t *trial, c nppCall, step int, slack float64, run func(a, b *byteImage) error, result func() []float64) figures {
	d, n := t.device("cuda"), nppWidth*nppHeight*c.channels
	pixels := make([]uint8, 2*n)
	must(rand.NewChaCha8([32]byte{}).Read(pixels))
	a, b := must(imaging.ImageOf(d, nppWidth, nppHeight, c.channels, pixels[:n])), must(imaging.ImageOf(d, nppWidth, nppHeight, c.channels, pixels[n:]))
	defer a.Free()
	defer b.Free()
	file := t.save(pixels)
	t.atEnd(func() { check(os.Remove(file)) })
	peer := t.remote(t.worker("npp_peer", 0), "paint", python.Args{
		"stem": c.stem, "name": c.name, "pixels": file, "src": []int{nppHeight, nppWidth, c.channels}, "dst": c.dst, "numbers": c.numbers, "step": step,
	})
	f := t.race(repeat(d, func() error { return run(a, b) }), peer.run, 0)
	want, _ := peer.finish()
	check(agree(result(), want, within(slack)))
	return f.withRate(nppWidth*nppHeight, "G pixels/s")
}
