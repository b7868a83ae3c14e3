package cuda_test

import (
	"cmp"
	"fmt"
	"log"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/backend/cuda"
)

func ExampleGPUs() {
	gpus, err := cuda.GPUs()
	if err != nil {
		fmt.Println(err) // it says what is missing
	}
	for _, gpu := range gpus {
		fmt.Printf("cuda:%d is %s, with %d GiB\n", gpu.Ordinal, gpu.Name, gpu.Memory>>30)
	}
}

// A kernel of your own on one of Basalt's vectors. It needs a GPU and NVRTC, and prints [1 4 9].
func ExampleCompile() {
	dev, err := cuda.Open(0)
	if err != nil {
		log.Fatal(err)
	}
	module, err := cuda.Compile(dev, `
		__global__ void square(double *x, int n) {
			int i = blockIdx.x * blockDim.x + threadIdx.x;
			if (i < n) x[i] *= x[i];
		}`, nil)
	if err != nil {
		log.Fatal(err)
	}
	square, errKernel := module.Kernel("square")
	x, errX := basalt.VectorOf(dev, []float64{1, 2, 3})
	if err := cmp.Or(errKernel, errX); err != nil {
		log.Fatal(err)
	}
	if err := square.Launch(square.Over(x.Len()), x, x.Len()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(x)
}
