//go:build unix

package kernel

import (
	"math"
	"os"
	"reflect"
	"runtime/debug"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/basalt-go/basalt/internal/elem"
)

// fence is pages between two that fault when touched.
type fence struct {
	page  []byte
	atEnd bool // which of them an array touches
}

func newFences(t *testing.T, atEnd bool) (fences [5]fence) {
	const pages = 5
	size := os.Getpagesize()
	for i := range fences {
		memory, err := unix.Mmap(-1, 0, (pages+2)*size, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = unix.Munmap(memory) })
		fences[i] = fence{memory[size : (pages+1)*size], atEnd}
		if err := unix.Mprotect(fences[i].page, unix.PROT_READ|unix.PROT_WRITE); err != nil {
			t.Fatal(err)
		}
	}
	return fences
}

// place copies data up against a faulting page.
func place[E any](f fence, data []E) []E {
	offset := 0
	if f.atEnd {
		offset = len(f.page) - len(elem.Bytes(data))
	}
	placed := unsafe.Slice((*E)(unsafe.Pointer(&f.page[offset])), len(data))
	copy(placed, data)
	return placed
}

func TestKernelsStayWithinTheirArrays(t *testing.T) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	for _, atEnd := range []bool{false, true} {
		f := newFences(t, atEnd)
		for _, isa := range Available() {
			checkStreams(t, isa.Name, isa.Single, f)
			checkStreams(t, isa.Name, isa.Double, f)
			checkPanels(t, isa.Name, isa.Single, f)
			checkPanels(t, isa.Name, isa.Double, f)
			checkMirror(t, isa.Name, isa.Single, f)
			checkMirror(t, isa.Name, isa.Double, f)
		}
	}
}

// checkStreams compares every stream kernel with its portable twin, on data that both handle exactly.
func checkStreams[T elem.Float](t *testing.T, isa string, set *Set[T], f [5]fence) {
	twins := reflect.ValueOf(portableSet[T]()).Elem()
	halves := 8192 / elem.Size[T]() // the elements from which some kernels run through both at once
	lengths := []int{halves - 1, halves, 2*halves + 259}
	for n := range 260 {
		lengths = append(lengths, n+1)
	}
	for field, value := range reflect.ValueOf(set).Elem().Fields() {
		kernel, ok := value.Interface().(Stream[T])
		if !ok {
			continue
		}
		for _, n := range lengths {
			var got, want [4][]T
			for k := range want {
				for i := range n {
					want[k] = append(want[k], []T{1, -2, 4, -1, 2}[(i*(k+1)+k)%5])
				}
				got[k] = place(f[k], want[k])
			}
			g0, g1 := kernel(n, &got[0][0], &got[1][0], &got[2][0], &got[3][0], 2, -3, 5)
			w0, w1 := twins.FieldByIndex(field.Index).Interface().(Stream[T])(n, &want[0][0], &want[1][0], &want[2][0], &want[3][0], 2, -3, 5)
			if field.Name == "Poles" && math.Abs(float64(g0/w0-1))+math.Abs(float64(g1/w1-1)) < 100*elem.Epsilon[T]() {
				g0, g1 = w0, w1 // no data makes its quotients exact
			}
			if g0 != w0 || g1 != w1 || !slices.EqualFunc(got[:], want[:], slices.Equal) {
				t.Fatalf("%s %s in %s differs from its twin at n = %d", isa, field.Name, elem.Name[T](), n)
			}
		}
	}
}

func checkPanels[T elem.Float](t *testing.T, isa string, set *Set[T], f [5]fence) {
	for groups := 1; groups <= 3; groups++ {
		for width := 1; width <= 5; width++ {
			check := func(name string, exact, singles Panel[T], rows int, shape []int32, index []byte, columns int) {
				for i, values := range [][]byte{elem.Bytes(slices.Repeat([]T{2}, rows*width)), elem.Bytes(slices.Repeat([]float32{2}, rows*width))} {
					x, out := place(f[0], slices.Repeat([]T{3}, columns)), place(f[1], make([]T, rows))
					[]Panel[T]{exact, singles}[i](groups, width, &place(f[2], shape)[0], &place(f[3], index)[0], &place(f[4], values)[0], &x[0], &out[0], 5)
					if !slices.Equal(out, slices.Repeat([]T{T(30 * width)}, rows)) {
						t.Fatalf("%s %s in %s, %d groups of width %d: got %v", isa, name, elem.Name[T](), groups, width, out)
					}
				}
			}
			rows, widths := groups*SliceRows, slices.Repeat([]int32{int32(width)}, groups)
			check("Band", set.Band, set.BandSingles, groups*BandRows, []int32{0, 1, 2, 3, 4}[:width], []byte{0}, groups*BandRows+width-1)
			check("Slices16", set.Slices16, set.Slices16Singles, rows, widths, elem.Bytes(slices.Repeat([]uint16{0, 9}, rows*width/2)), 10)
			check("Slices32", set.Slices32, set.Slices32Singles, rows, widths, elem.Bytes(slices.Repeat([]uint32{0, 9}, rows*width/2)), 10)
		}
	}
}

func checkMirror[T elem.Float](t *testing.T, isa string, set *Set[T], f [5]fence) {
	for n := 1; n <= 70; n++ {
		pitch := n + 3
		a := make([]T, (MirrorColumns-1)*pitch+n)
		for i := range a {
			a[i] = T(i%7 - 3)
		}
		run := func(kernel Mirror[T]) []T {
			y := place(f[2], a[pitch:][:n])
			s0, s1, s2, s3 := kernel(n, &place(f[0], a)[0], pitch, &place(f[1], a[1:][:n])[0], &y[0], 2, -3, 5, 7)
			return append([]T{s0, s1, s2, s3}, y...)
		}
		if !slices.Equal(run(set.Mirror), run(portableMirror[T])) {
			t.Fatalf("%s Mirror in %s differs from its twin at n = %d", isa, elem.Name[T](), n)
		}
	}
}
