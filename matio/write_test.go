package matio

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
)

// TestRoundTrips writes values of random bits in every kind and format, and reads them back.
func TestRoundTrips(t *testing.T) {
	source, dir := rand.NewChaCha8([32]byte{}), t.TempDir()
	for kind := range elem.KindCount {
		const rows, cols = 60, 5
		want := denseEntries(kind, make([]byte, rows*cols*kind.Size()), rows, cols)
		must(source.Read(want.val))
		for k := want.firstNotFinite(want.val); k >= 0; k = want.firstNotFinite(want.val) {
			want.store(want.val, k, value{})
		}
		for name, opts := range map[string]*WriteOptions{
			"a.mtx": nil, "a.mtx.GZ": nil, "a.npy": nil, "a.npy.gz": nil, "a.npz": nil, "a.npz.gz": nil, "a.txt": nil, "a.csv": nil, "a.tsv": nil,
			"german.csv": {Decimal: ','}, "bars.txt": {Separator: '|'}, "a.xlsx": {Format: NPY},
		} {
			if kind != elem.Float64 && !strings.Contains("a.mtx a.npy a.npz german.csv", name) {
				continue
			}
			path := filepath.Join(dir, name)
			if err := toFile("write", path, opts, want.writeTo); err != nil {
				t.Fatal(err)
			}
			if got := fromFile("read", path, nil, target{tensorForm, kind, host}); got.err != nil || !bytes.Equal(got.val, want.val) {
				t.Errorf("%s in %s changed: %v", kind, name, got.err)
			}
			if zipped := bytes.HasPrefix(must(os.ReadFile(path)), []byte(gzipMagic)); zipped != strings.HasSuffix(strings.ToLower(name), ".gz") {
				t.Errorf("%s: compressed is %v", name, zipped)
			}
		}
	}
}

func writtenVector[T basalt.Element](x ...T) string {
	var text strings.Builder
	return must(&text, WriteVector(&text, x, nil)).String()
}

func TestWrittenText(t *testing.T) {
	for _, c := range [][2]string{
		{writtenVector[float64](), general + "0 1 0\n"},
		{writtenVector(math.Copysign(0, -1), 5e-324), array + "2 1\n-0\n5e-324\n"},
		{writtenVector[float32](0.1), array + "1 1\n0.1\n"},
		{writtenVector[complex64](1 - 2i), banner("matrix array complex general") + "1 1\n1 -2\n"},
		{writtenVector[uint64](7), banner("matrix array integer general") + "1 1\n7\n"},
		{writtenVector[uint64](1 << 63), banner("matrix array unsigned-integer general") + "1 1\n9223372036854775808\n"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestRefusedWritesChangeNothing(t *testing.T) {
	path := tempFile(t, clean)
	dir := filepath.Dir(path)
	infinite := must(basalt.COOOf(2, 2, []int{1}, []int{0}, []float64{math.Inf(1)}))
	wantError(t, WriteFile(path, infinite, nil), basalt.ErrInvalid, "(1, 0)", "not a finite number")
	wantError(t, WriteVectorFile(path, []float64{1, math.NaN()}, nil), basalt.ErrInvalid, "element 1")
	wantError(t, WriteFile[float64](path, nil, nil), basalt.ErrInvalid)
	wantError(t, WriteFile(path, basalt.NewCOO[float64](-1, 1), nil), basalt.ErrShape)
	wantError(t, WriteVectorFile(filepath.Join(dir, "x.mat"), []float64{1}, nil), errors.ErrUnsupported, ".mat")
	wantError(t, CheckWritable(filepath.Join(dir, "x.tar.gz"), nil), errors.ErrUnsupported, ".tar")
	wantError(t, CheckWritable(filepath.Join(dir, "absent", "x.mtx"), nil), fs.ErrNotExist, "x.mtx")
	if err := CheckWritable(path, nil); err != nil {
		t.Error(err)
	}
	if got, files := string(must(os.ReadFile(path))), must(os.ReadDir(dir)); got != clean || len(files) != 1 {
		t.Errorf("the file holds %q, and the folder %v", got, files)
	}
}

func TestWriteFailuresPassThrough(t *testing.T) {
	r, w := io.Pipe()
	broken := errors.New("disk full")
	r.CloseWithError(broken)
	for _, n := range []int{1, writeBufferBytes} {
		wantError(t, WriteVector(w, make([]float64, n), nil), broken)
	}
}

// Small whole numbers are what looks like names, indices and decimal commas.
func TestWrittenTablesNeedNoOptions(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for k := range 300 {
		rows, cols := 1+rng.IntN(5), 1+rng.IntN(4)
		elements := make([]float64, rows*cols)
		for i := range elements {
			elements[i] = float64([]int{i, rng.IntN(3), 5 * rng.IntN(300)}[k%3])
		}
		var text strings.Builder
		opts := &WriteOptions{Format: []Format{Text, CSV, TSV}[rng.IntN(3)], Decimal: rune(".,"[k%2])}
		if err := toStream("write", &text, opts, denseEntries(elem.Float64, elem.Bytes(elements), rows, cols).writeTo); err != nil {
			t.Fatal(err)
		}
		r, err := NewReader(strings.NewReader(text.String()), nil)
		if err != nil || r.Header().Rows != rows || !bytes.Equal(must(r.decode(target{tensorForm, elem.Float64, host})).val, elem.Bytes(elements)) {
			t.Fatalf("%q does not read back: %v", &text, err)
		}
	}
}
