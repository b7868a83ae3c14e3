package mkl_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/backend/mkl"
)

// A program that prefers MKL, and runs without it.
func ExampleOpen() {
	dev, err := mkl.Open(mkl.Threads(4))
	if errors.Is(err, basalt.ErrUnavailable) {
		dev = basalt.CPU(basalt.Threads(4))
	} else if err != nil {
		log.Fatal(err)
	}
	fmt.Println(dev.IsHost(), dev.Close())
	// Output: true <nil>
}
