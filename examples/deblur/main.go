// Deblur blurs a picture, adds noise and restores it, by conjugate gradients with Fourier transforms as the operator.
package main

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"image"
	_ "image/jpeg"
	"image/png"
	"log"
	"math"
	"os"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/backend"
	"github.com/basalt-go/basalt/imaging"
	"github.com/basalt-go/basalt/random"
)

// picture is grey, from 0 to 1.
type picture = imaging.Image[float32]

const sigma, noiseLevel = 2.0, 0.002

// chart returns rings that grow finer towards the corners.
func chart(side int) image.Image {
	m := image.NewGray(image.Rect(0, 0, side, side))
	for i := range m.Pix {
		x, y := float64(i%side-side/2), float64(i/side-side/2)
		m.Pix[i] = uint8(128 + 100*math.Cos(0.7*(x*x+y*y)/float64(side)))
	}
	return m
}

// spoil returns what a poor camera makes of a picture.
func spoil(sharp *picture) (*picture, error) {
	blurred, err := sharp.Clone()
	noise, errNoise := sharp.Clone()
	defer noise.Free()
	return blurred, cmp.Or(err, errNoise, imaging.Gaussian(blurred, sharp, sigma, imaging.Reflect),
		random.Normal(imaging.AsTensor(noise), random.NewPhilox(1, 0), 0, noiseLevel), imaging.Add(blurred, blurred, noise))
}

// psnr returns the peak signal-to-noise ratio in decibels.
func psnr(m, sharp *picture) (float64, error) {
	difference, err := m.Clone()
	defer difference.Free()
	err = cmp.Or(err, imaging.Sub(difference, m, sharp))
	s, errSummary := imaging.Statistics(difference)
	if err = cmp.Or(err, errSummary); err != nil {
		return 0, err
	}
	return -20 * math.Log10(math.Hypot(s[0].Mean, s[0].Deviation)), nil
}

func save(m *picture, path string) error {
	onHost, err := imaging.ToGo(m)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := png.Encode(&file, onHost); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}

// run returns the quality before and after. With a prefix it writes both pictures.
func run(dev *basalt.Device, original image.Image, prefix string) (before, after float64, err error) {
	sharp, err := imaging.FromGo[float32](dev, original, 1)
	if err != nil {
		return 0, 0, err
	}
	blurred, err := spoil(sharp)
	if err != nil {
		return 0, 0, err
	}
	restored, err := restore(blurred, sigma)
	if err == nil && prefix != "" {
		err = cmp.Or(save(blurred, prefix+"-blurred.png"), save(restored, prefix+"-restored.png"))
	}
	before, errBefore := psnr(blurred, sharp)
	after, errAfter := psnr(restored, sharp)
	return before, after, cmp.Or(err, errBefore, errAfter)
}

func main() {
	name := flag.String("device", "auto", "cpu, mkl, openblas, cuda or auto")
	input := flag.String("in", "", "a PNG or JPEG `file`; by default a test chart")
	prefix := flag.String("out", "", "write `PREFIX`-blurred.png and PREFIX-restored.png")
	flag.Parse()
	original := chart(480)
	if *input != "" {
		file, err := os.ReadFile(*input)
		if err != nil {
			log.Fatal(err)
		}
		if original, _, err = image.Decode(bytes.NewReader(file)); err != nil {
			log.Fatalf("%s: %v", *input, err)
		}
	}
	dev, err := backend.Open(*name)
	if err != nil {
		log.Fatal(err)
	}
	before, after, err := run(dev, original, *prefix)
	if err := cmp.Or(err, dev.Close()); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("blurred %.1f dB, restored %.1f dB\n", before, after)
}
