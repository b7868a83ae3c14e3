package imaging_test

import (
	"fmt"
	"image"
	"log"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/imaging"
)

// A median removes a speck and keeps an edge, which Sobel's filter then finds.
func Example() {
	dev := basalt.CPU()
	photo, err := imaging.ImageOf(dev, 6, 1, 1, []uint8{10, 255, 10, 10, 90, 90})
	if err != nil {
		log.Fatal(err)
	}
	clean, _ := imaging.NewImage[uint8](dev, 6, 1, 1)
	slope, _ := imaging.NewImage[float32](dev, 6, 1, 1)
	if err := imaging.Median(clean, photo, 3, 3, imaging.Replicate); err != nil {
		log.Fatal(err)
	}
	if err := imaging.SobelX(slope, clean, imaging.Replicate); err != nil {
		log.Fatal(err)
	}
	fmt.Println(clean.ToSlice())
	fmt.Println(slope.ToSlice())
	// Output:
	// [10 10 10 10 90 90] <nil>
	// [0 0 0 320 320 0] <nil>
}

func ExampleImage_SubImage() {
	m, err := imaging.ImageOf(basalt.CPU(), 3, 2, 1, []uint8{10, 20, 200, 40, 50, 60})
	if err != nil {
		log.Fatal(err)
	}
	right := m.SubImage(image.Rect(1, 0, 3, 2))
	if err := imaging.Add(right, right, right); err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.ToSlice())
	// Output: [10 40 255 40 100 120] <nil>
}
