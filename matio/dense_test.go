package matio

import (
	"errors"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fake"
)

// onEachDevice runs test on the host and on a device with memory of its own.
func onEachDevice(t *testing.T, test func(t *testing.T, d *basalt.Device)) {
	separate, _ := fake.Open(1 << 20)
	for _, d := range []*basalt.Device{basalt.CPU(), separate} {
		t.Run(d.Name(), func(t *testing.T) { test(t, d) })
		if err := d.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestReadDense(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d *basalt.Device) {
		for _, c := range []struct {
			text       string
			rows, cols int
			want       []float64
		}{
			{array + "2 3\n1\n4\n2\n5\n3\n6\n", 2, 3, []float64{1, 2, 3, 4, 5, 6}},
			{general + "2 3 3\n1 3 1\n2 1 4\n1 3 2\n", 2, 3, []float64{0, 0, 3, 4, 0, 0}},
			{skew + "2 2 1\n2 1 5\n", 2, 2, []float64{0, -5, 5, 0}},
			{banner("matrix array real symmetric") + "2 2\n1\n2\n3\n", 2, 2, []float64{1, 2, 2, 3}},
			{array + "0 3\n", 0, 3, nil},
		} {
			a := must(ReadDense[float64](d, strings.NewReader(c.text), nil))
			if rows, cols := a.Dims(); rows != c.rows || cols != c.cols || a.Device() != d || !slices.Equal(must(a.ToSlice()), c.want) {
				t.Errorf("%q gives %v", c.text, a)
			}
		}
	})
}

func TestRefusedDenseReads(t *testing.T) {
	read := func(d *basalt.Device, text string) error {
		return fromStream("matio.ReadDense", strings.NewReader(text), nil, target{denseForm, elem.Int8, d}).err
	}
	d := basalt.CPU()
	wantError(t, read(d, array+"2 2\n1\n"), basalt.ErrInvalid, "matio.ReadDense", "ends early")
	wantError(t, read(d, general+"2 3 2\n2 3 100\n2 3 100\n"), errors.ErrUnsupported, "at (2,3) overflows int8")
	wantError(t, read(d, hermitian+"1 1 0\n"), errors.ErrUnsupported, "complex")
	wantError(t, read(nil, array+"1 1\n1\n"), basalt.ErrInvalid, "device")

	r := must(NewReader(strings.NewReader(general+"1000000000 1000000000 1\n1 2 3\n"), nil))
	_, err := DecodeDense[float64](d, r)
	wantError(t, err, basalt.ErrOutOfMemory, "a dense 1000000000×1000000000 matrix")
	if m := must(Decode[float64](r)); m.Len() != 1 {
		t.Errorf("after the refusal, Decode gives %v", m)
	}
}

func TestWriteDenseViews(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d *basalt.Device) {
		a := must(basalt.DenseOf(d, 2, 3, []float64{1, 0.1, 3, 4, 5, -6e300}))
		path := filepath.Join(t.TempDir(), "a.mtx.gz")
		for view, want := range map[*basalt.Dense[float64]]string{
			a:                       array + "2 3\n1\n4\n0.1\n5\n3\n-6e+300\n",
			a.Slice(0, 2, 1, 3).T(): array + "2 2\n0.1\n3\n5\n-6e+300\n",
			a.Slice(0, 0, 0, 3):     general + "0 3 0\n",
		} {
			var text strings.Builder
			if err := errors.Join(WriteDense(&text, view, nil), WriteDenseFile(path, view, nil)); err != nil || text.String() != want {
				t.Fatalf("got %q, %v; want %q", &text, err, want)
			}
			if back := must(ReadDenseFile[float64](d, path, nil)); !must(back.Equal(view)) {
				t.Errorf("%v reads back as %v", view, back)
			}
		}
	})
}

func TestRefusedDenseWrites(t *testing.T) {
	var text strings.Builder
	a := must(basalt.DenseOf(basalt.CPU(), 2, 3, []float64{1, 2, math.Inf(1), 4, 5, 6}))
	if wantError(t, WriteDense(&text, a, nil), basalt.ErrInvalid, "element (0, 2) is +Inf"); text.Len() > 0 {
		t.Errorf("wrote %q", &text)
	}
	a.Free()
	wantError(t, WriteDense(io.Discard, a, nil), basalt.ErrFreed)
	wantError(t, WriteDense[float64](io.Discard, nil, nil), basalt.ErrInvalid, "nil")
}
