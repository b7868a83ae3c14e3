package gallery

import (
	"errors"
	"testing"

	"github.com/basalt-go/basalt"
)

// FuzzSpec requires a spec to be refused in a documented way, or to give a matrix of the order that it promises.
func FuzzSpec(f *testing.F) {
	for _, m := range List() {
		f.Add(m.Name + ":2")
	}
	for _, spec := range []string{"", " Band : +3 ", "frank:-1", "mesh:0", "poisson3d:2097152", "elasticity3d:9223372036854775807", "identity:1e3:"} {
		f.Add(spec)
	}
	f.Fuzz(func(t *testing.T, spec string) {
		n, err := Order(spec)
		if err != nil {
			if !errors.Is(err, basalt.ErrInvalid) && !errors.Is(err, basalt.ErrTooLarge) && !errors.Is(err, basalt.ErrShape) {
				t.Fatalf("error of no documented kind: %v", err)
			}
			return
		}
		if n < 0 || !IsName(spec) {
			t.Fatalf("order %d; a name: %v", n, IsName(spec))
		}
		if n > 300 {
			return
		}
		m, err := Named[float64](spec)
		if err != nil {
			t.Fatal(err)
		}
		if rows, cols := m.Dims(); rows != n || cols != n {
			t.Fatalf("the matrix is %d×%d, and its order %d", rows, cols, n)
		}
	})
}
