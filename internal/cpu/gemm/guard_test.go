//go:build unix

package gemm

import (
	"os"
	"runtime/debug"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/basalt-go/basalt/internal/cpu/kernel"
	"github.com/basalt-go/basalt/internal/elem"
)

// twins runs a kernel and its portable twin on small integers, which both handle
// exactly. The kernel's arrays touch pages that fault.
type twins[T elem.Float] struct {
	t      *testing.T
	isa    string
	fenced [3][]T
}

func fencedMemory[T elem.Float](t *testing.T) []T {
	page := os.Getpagesize()
	memory, err := unix.Mmap(-1, 0, 6*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	if err := unix.Mprotect(memory[page:5*page], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&memory[page])), 4*page/elem.Size[T]())
}

// compare calls use with arrays of the given lengths.
func (w twins[T]) compare(name string, lengths [3]int, use func(k *kernels[T], a, b, c *T)) {
	k := kernelsOf[T](w.isa)
	for _, atEnd := range []bool{false, true} {
		var got, want [3][]T
		for i, n := range lengths {
			if got[i] = w.fenced[i][:n]; atEnd {
				got[i] = w.fenced[i][len(w.fenced[i])-n:]
			}
			for at := range n {
				got[i][at] = []T{1, -1, 2, 1, -2, -1, 1}[(at*(i+1)+at/7)%7]
			}
			want[i] = slices.Clone(got[i])
		}
		use(k, &got[0][0], &got[1][0], &got[2][0])
		use(portable[T](k.rows, k.cols), &want[0][0], &want[1][0], &want[2][0])
		if !slices.EqualFunc(got[:], want[:], slices.Equal) {
			w.t.Fatalf("%s %s in %s differs from its twin, on arrays of %v elements", w.isa, name, elem.Name[T](), lengths)
		}
	}
}

func TestKernelsMatchTheirTwinsAndStayWithinTheirArrays(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	for _, isa := range kernel.Available() {
		checkKernels[float32](t, isa.Name)
		checkKernels[float64](t, isa.Name)
	}
}

func checkKernels[T elem.Float](t *testing.T, isa string) {
	w := twins[T]{t, isa, [3][]T{fencedMemory[T](t), fencedMemory[T](t), fencedMemory[T](t)}}
	height, width := kernelsOf[T](isa).rows, kernelsOf[T](isa).cols
	for n := 1; n <= 2*width+1; n++ {
		depth, beta := 1+n%9, T(n%3)
		for rows := 1; rows <= height; rows++ {
			w.compare("strip", [3]int{rows * depth, depth * n, rows * n}, func(k *kernels[T], a, b, c *T) {
				k.strips[rows-1](depth, n, a, depth, 1, b, n, width, c, n, -2, beta)
			})
		}
		for wide := n; wide <= 5*width; wide += 2*width + 1 { // a single row has wider tiles
			w.compare("strip of one row", [3]int{depth, depth * wide, wide}, func(k *kernels[T], a, b, c *T) {
				k.strips[0](depth, wide, a, 0, 1, b, wide, width, c, 0, -2, beta)
			})
			w.compare("strip of one row on panels", [3]int{depth, depth * roundUp(wide, width), wide}, func(k *kernels[T], a, b, c *T) {
				k.strips[0](depth, wide, a, 0, 1, b, width, depth*width, c, 0, 3, beta)
			})
		}
		w.compare("packedStrip", [3]int{height * depth, depth * roundUp(n, width), height * n}, func(k *kernels[T], a, b, c *T) {
			k.packedStrip(depth, n, a, 1, height, b, width, depth*width, c, n, 3, beta)
		})
		w.compare("transpose", [3]int{4 * n, 4 * n, 1}, func(k *kernels[T], src, dst, _ *T) { k.transpose(n, src, n, dst, 4) })
		w.compare("dots", [3]int{depth * n, n, depth}, func(k *kernels[T], a, x, sums *T) { k.dots(depth, n, a, n, x, sums, -2, beta) })
		w.compare("combine", [3]int{depth * n, depth, roundUp(n, width)}, func(k *kernels[T], a, x, sums *T) { k.combine(depth, n, a, n, x, sums) })
	}
	for count := 1; count <= 2; count++ {
		w.compare("spreadA", [3]int{5 * count * height, 5 * count * height, 1}, func(k *kernels[T], src, dst, _ *T) {
			k.spreadA(5, count, src, count*height, dst, 5*height)
		})
		n := count * width
		w.compare("spreadB", [3]int{5 * n, 5 * n, 1}, func(k *kernels[T], src, dst, _ *T) { k.spreadB(5, count, src, n, dst, 5*width) })
		for rows := 1; rows <= height; rows++ {
			for _, unit := range []bool{false, true} {
				lengths := [3]int{rows * rows, rows * n, 1}
				w.compare("solve", lengths, func(k *kernels[T], a, x, _ *T) { k.solve(rows, count, a, rows, 1, x, n, unit) })
				w.compare("multiply", lengths, func(k *kernels[T], a, x, _ *T) { k.multiply(rows, count, a, 1, rows, x, n, unit) })
			}
		}
	}
}
