package matio

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
)

func tempFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "a.mtx")
	return must(path, os.WriteFile(path, []byte(text), 0o600))
}

func TestReaderSteps(t *testing.T) {
	r := must(Open(tempFile(t, gzipped(hermitian+"2 2 1\n2 1 3 4\n")), nil))
	want := Header{Format: MatrixMarket, Rows: 2, Cols: 2, Entries: 1, Symmetry: Hermitian, Complex: true}
	if r.Header() != want {
		t.Errorf("got %+v, want %+v", r.Header(), want)
	}
	_, err := Decode[float64](r)
	wantError(t, err, errors.ErrUnsupported, "a.mtx", "complex", "float64")
	_, err = DecodeVector[complex128](r)
	wantError(t, err, basalt.ErrShape, "2×2")
	if got := listing(must(r.decode(target{kind: elem.Complex64}))); got != "2×2 2,1=(3+4i) 1,2=(3-4i)" {
		t.Errorf("after two refusals: got %s", got)
	}
	_, err = Decode[float64](r)
	wantError(t, err, basalt.ErrInvalid, "already")
	if err := errors.Join(r.Close(), r.Close()); err != nil {
		t.Error(err)
	}
	_, err = Decode[float64](r)
	wantError(t, err, basalt.ErrFreed)
}

func TestBadArguments(t *testing.T) {
	_, err := Read[float64](nil, nil)
	wantError(t, err, basalt.ErrInvalid)
	_, err = Decode[float64](nil)
	wantError(t, err, basalt.ErrInvalid)
	_, err = Read[float64](strings.NewReader(clean), &ReadOptions{Threads: -1})
	wantError(t, err, basalt.ErrInvalid, "Threads is -1")
	_, err = ReadFile[float64](filepath.Join(t.TempDir(), "absent.mtx"), nil)
	wantError(t, err, fs.ErrNotExist, "absent.mtx")
}

func TestReadFailuresPassThrough(t *testing.T) {
	broken := errors.New("cable pulled")
	for _, text := range []string{clean, gzipped(clean), cleanTable, cleanBoeing, ints(1, 2), npz("x", ints(1))} {
		for n := range len(text) + 1 {
			_, err := Read[float64](io.MultiReader(strings.NewReader(text[:n]), iotest.ErrReader(broken)), nil)
			wantError(t, err, broken)
		}
	}
}

func TestReadVector(t *testing.T) {
	for text, want := range map[string][]float64{
		array + "3 1\n1\n0\n-2\n":                            {1, 0, -2},
		array + "1 2\n1\n2\n":                                {1, 2},
		array + "0 1\n":                                      {},
		general + "4 1 3\n3 1 5\n1 1 2\n3 1 -1\n":            {2, 0, 4, 0},
		general + "1 3 1\n1 2 5\n":                           {0, 5, 0},
		banner("matrix array real symmetric") + "1 1\n7\n":   {7},
		banner("matrix array real skew-symmetric") + "1 1\n": {0},
	} {
		if got, err := ReadVectorFile[float64](tempFile(t, text), nil); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %v, %v; want %v", text, got, err, want)
		}
	}
	_, err := decodeText(elem.Int8, general+"2 1 2\n2 1 100\n2 1 100\n", vectorForm, nil)
	wantError(t, err, errors.ErrUnsupported, "index 2 overflows int8")
	_, err = decodeText(elem.Float32, general+"1 1 2\n1 1 3e38\n1 1 3e38\n", vectorForm, nil)
	wantError(t, err, errors.ErrUnsupported, "overflows float32")
}

func TestProgress(t *testing.T) {
	text := general + "1 1 200000\n" + strings.Repeat("1 1 1.5\n", 200_000)
	for _, content := range []string{text, gzipped(text), ints(make([]int32, 50_000)...), npz("x", ints(make([]int32, 50_000)...)), strings.Repeat("1.5\n", 50_000)} {
		file, size := must(os.Open(tempFile(t, content))), int64(len(content))
		for wantTotal, input := range map[int64]io.Reader{size: file, -1: io.MultiReader(strings.NewReader(content))} {
			var seen []int64
			must(Read[float64](input, &ReadOptions{Progress: func(done, total int64) {
				if seen = append(seen, done); total != wantTotal {
					t.Errorf("total = %d, want %d", total, wantTotal)
				}
			}}))
			if len(seen) < 2 || !slices.IsSorted(seen) || seen[len(seen)-1] != size {
				t.Errorf("progress through %d bytes: %v", size, seen)
			}
		}
		if err := file.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestComments(t *testing.T) {
	for comments, want := range map[string]string{
		"":                                  "",
		"% one\r\n\n  %% caf\xe9 <b>\n%\n":  " one\n% caf\uFFFD <b>\n",
		strings.Repeat("%1234567\n", 10000): strings.Repeat("1234567\n", 2048) + "…",
	} {
		r := must(NewReader(strings.NewReader(general+comments+"1 1 1 % sizes\n% late\n1 1 1\n"), nil))
		if got := r.Comments(); got != want {
			t.Errorf("got %.80q, want %.80q", got, want)
		}
	}
}
