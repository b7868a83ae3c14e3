package random_test

import (
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fake"
	"github.com/basalt-go/basalt/random"
)

var device = basalt.CPU()

func Example() {
	dice, _ := basalt.NewVector[int32](basalt.CPU(), 8)
	g := random.NewPhilox(0, 0)
	if err := random.Integers(dice, g, 1, 6); err != nil {
		panic(err)
	}
	throws, _ := dice.ToSlice()
	fmt.Println(throws[:4], g.Offset())
	// Output: [3 6 5 4] 8
}

// The first points of Sobol's sequence in the unit square.
func ExamplePoints() {
	points, _ := basalt.NewDense[float64](basalt.CPU(), 4, 2)
	sequence, _ := random.NewSobol(2)
	if err := random.Points(points, sequence); err != nil {
		panic(err)
	}
	fmt.Println(points.ToSlice())
	// Output: [0 0 0.5 0.5 0.75 0.25 0.25 0.75] <nil>
}

func TestSourceFollowsTheStream(t *testing.T) {
	g := random.NewPhilox(8, 9)
	if err := g.SetOffset(5); err != nil {
		t.Fatal(err)
	}
	twin, source := *g, rand.New(g)
	want := draw(t, 5, func(v basalt.Array[uint64]) error { return random.Bits(v, &twin) })
	if got := []uint64{source.Uint64(), source.Uint64(), source.Uint64(), source.Uint64(), source.Uint64()}; !slices.Equal(got, want) || *g != twin {
		t.Errorf("got %x at %d, want %x at %d", got, g.Offset(), want, twin.Offset())
	}
	if err := g.SetOffset(1 << 56); err != nil || g.Uint64() != random.NewPhilox(g.Seed(), g.Stream()).Uint64() {
		t.Errorf("the stream does not start again: %v", err)
	}
}

func TestFailureKeepsThePosition(t *testing.T) {
	d, backend := fake.Open(1 << 20)
	a, _ := basalt.NewDense[float64](d, 4, 3)
	g := random.NewPhilox(1, 1)
	s, _ := random.NewSobol(3)
	backend.FailCalls(1, 100)
	errs := []error{random.Uniform(a.T(), g), random.Points(a, s)}
	if !errors.Is(errs[0], fake.ErrInjected) || !errors.Is(errs[1], fake.ErrInjected) || g.Offset() != 0 || s.Offset() != 0 {
		t.Errorf("got %v, at %d and %d", errs, g.Offset(), s.Offset())
	}
}

func checksum[T basalt.Element](t *testing.T, fills ...func(basalt.Array[T]) error) (sum uint32) {
	for _, fill := range fills {
		sum = crc32.Update(sum, crc32.IEEETable, elem.Bytes(draw(t, 5001, fill)))
	}
	return sum
}

func checksumOfAll[T basalt.Float, I random.Integer](t *testing.T) [2]uint32 {
	g := random.NewPhilox(1<<40+1, 1<<50+2)
	return [2]uint32{checksum(t,
		func(v basalt.Array[T]) error { return random.Uniform(v, g) },
		func(v basalt.Array[T]) error { return random.Normal(v, g, 0.3, 1.7) },
		func(v basalt.Array[T]) error { return random.LogNormal(v, g, 0.3, 1.7) },
		func(v basalt.Array[T]) error { return random.Exponential(v, g, 1.7) },
	), checksum(t,
		func(v basalt.Array[I]) error { return random.Integers(v, g, 5, 1500000000) },
		func(v basalt.Array[I]) error { return random.Poisson(v, g, 3.3) },
		func(v basalt.Array[I]) error { return random.Poisson(v, g, 33.3) },
	)}
}

// Users rely on the streams staying as they are. Other tests show that they are right.
func TestStreamsNeverChange(t *testing.T) {
	var points []float64
	for seed := range uint64(2) {
		points = append(points, slices.Concat(coordinates(t, 3, 1024, seed)...)...)
	}
	s, _ := random.NewSobol(1024)
	points = append(points, draw(t, 1024, func(v basalt.Array[float64]) error {
		row, _ := v.(*basalt.Vector[float64]).AsDense(1, 1024)
		return errors.Join(s.SetOffset(0xAAAAAAAA), random.Points(row, s)) // every direction at once
	})...)
	got := fmt.Sprintf("%x %x %x", checksumOfAll[float32, int32](t), checksumOfAll[float64, int64](t), crc32.ChecksumIEEE(elem.Bytes(points)))
	if want := "[82dbb6df 800dc7c6] [382ba0ee 28fc683e] f3db8c02"; got != want {
		t.Errorf("the checksums are %s, want %s", got, want)
	}
}
