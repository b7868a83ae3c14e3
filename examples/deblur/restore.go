package main

import (
	"cmp"
	"context"
	"image"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/fft"
	"github.com/basalt-go/basalt/imaging"
	"github.com/basalt-go/basalt/solve"
	"github.com/basalt-go/basalt/vml"
)

type vector = basalt.Vector[float32]

// smoothness weighs the slopes of the result against its misfit.
const smoothness = 2e-4

// restore minimizes ‖M·K·x − b‖² + smoothness·‖∇x‖². K is the blur, a product of spectra. Light from beyond
// the photo's edge has reached it, so x has a margin, which M cuts off. That makes the system
//
//	(K·M·K − smoothness·∇²)·x = K·b
//
// one that no single transform solves.
func restore(photo *picture, sigma float64) (*picture, error) {
	dev, margin := photo.Device(), int(4*sigma+1)
	width, height, seen := photo.Width()+2*margin, photo.Height()+2*margin, photo.Bounds().Add(image.Pt(margin, margin))
	plan, err := fft.NewRealPlan[float32, complex64](dev, []int{height, width}, nil)
	if err != nil {
		return nil, err
	}
	defer plan.Free()
	n, terms := plan.Lens()
	var x, b, mask, work *vector
	for _, v := range []**vector{&x, &b, &mask, &work} {
		if *v, err = basalt.NewVector[float32](dev, n); err != nil {
			return nil, err
		}
	}
	response, errResponse := basalt.NewVector[complex64](dev, terms)
	spectrum, errSpectrum := basalt.NewVector[complex64](dev, terms)
	if err := cmp.Or(errResponse, errSpectrum); err != nil {
		return nil, err
	}
	// view sees a vector as a picture, in the same memory. Any call refuses the nil of a failure.
	view := func(v *vector) *picture {
		rows, _ := v.AsDense(height, width)
		m, _ := imaging.FromDense(rows)
		return m
	}
	blur := func(dst, src *vector) error {
		return cmp.Or(plan.Forward(spectrum, src), vml.Mul(spectrum, spectrum, response), plan.Inverse(dst, spectrum))
	}
	curvature := imaging.Kernel{Width: 3, Height: 3, Weights: []float64{0, -1, 0, -1, 4, -1, 0, -1, 0}}
	normal, err := basalt.NewOperator(dev, n, n, func(dst, src *vector) error {
		return cmp.Or(blur(dst, src), vml.Mul(dst, dst, mask), blur(dst, dst),
			imaging.Filter(view(work), view(src), curvature, imaging.Periodic), imaging.Blend(view(dst), 1, view(dst), smoothness, view(work), 0))
	}, nil)
	err = cmp.Or(err, work.Set(0, 1), imaging.Gaussian(view(mask), view(work), sigma, imaging.Periodic), plan.Forward(response, mask),
		mask.Fill(0), view(mask).SubImage(seen).Fill(1), view(b).SubImage(seen).Copy(photo), blur(b, b),
		imaging.Warp(view(x), photo, imaging.Translation(float64(margin), float64(margin)), imaging.Nearest, imaging.Reflect))
	if err != nil {
		return nil, err
	}
	if _, err := solve.CG(context.Background(), x, normal, b, &solve.Options[float32]{RelTol: 1e-5}); err != nil {
		return nil, err
	}
	return view(x).SubImage(seen), nil
}
