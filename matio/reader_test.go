package matio

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/hostmem"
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
	for _, text := range []string{clean, gzipped(clean)} {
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

func TestLimitsAreExact(t *testing.T) {
	long := general + "1 1 1\r\n1 1 1" + strings.Repeat(" ", 95) + "\r\n"
	for _, c := range []struct {
		text, phrase string
		most         int
		opts         func(int) ReadOptions
	}{
		{clean, "3 columns", 3, func(n int) ReadOptions { return ReadOptions{MaxDim: n} }},
		{clean, "3 entries", 3, func(n int) ReadOptions { return ReadOptions{MaxEntries: n} }},
		{array + "2 2\n1\n2\n3\n4\n", "2×2 array", 4, func(n int) ReadOptions { return ReadOptions{MaxEntries: n} }},
		{symmetric + "2 2 1\n2 1 1\n", "after mirroring", 2, func(n int) ReadOptions { return ReadOptions{MaxEntries: n} }},
		{long, "line 3", 100, func(n int) ReadOptions { return ReadOptions{MaxLineBytes: n} }},
		{clean, "MaxBytes", len(clean), func(n int) ReadOptions { return ReadOptions{MaxBytes: int64(n)} }},
		{gzipped(long), "MaxBytes", len(long), func(n int) ReadOptions { return ReadOptions{MaxBytes: int64(n)} }},
	} {
		if _, err := readEveryWay(t, elem.Float64, c.text, c.opts(c.most)); err != nil {
			t.Errorf("%q at its limit: %v", c.text, err)
		}
		_, err := readEveryWay(t, elem.Float64, c.text, c.opts(c.most-1))
		wantError(t, err, basalt.ErrTooLarge, c.phrase)
	}
	for _, sizes := range []string{"2147483648 1 1", "1 1 2147483648", "1 99999999999999999999999 1"} {
		_, err := Read[float64](strings.NewReader(general+sizes), &ReadOptions{MaxDim: 1 << 40, MaxEntries: 1 << 40})
		wantError(t, err, basalt.ErrTooLarge, "2147483647")
	}
}

// endless repeats one byte for ever.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for k := range p {
		p[k] = byte(e)
	}
	return len(p), nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	for head, line := range map[string]string{"": "line 1:", clean: "line 7:"} {
		_, err := Read[float64](io.MultiReader(strings.NewReader(head), endless('1')), nil)
		wantError(t, err, basalt.ErrTooLarge, line, "MaxLineBytes")
		_, err = Read[float64](io.MultiReader(strings.NewReader(head), endless('\n')), &ReadOptions{MaxBytes: 1 << 20})
		wantError(t, err, basalt.ErrTooLarge, "MaxBytes")
	}
}

func TestMemoryFollowsTheData(t *testing.T) {
	for name, text := range map[string]string{
		"false count":       symmetric + "1000000000 1000000000 1000000000\n1 1 1\n",
		"false array":       gzipped(array + "40000 40000\n1\n"),
		"32 MB of comments": gzipped(general + "1 1 1\n" + strings.Repeat("%"+strings.Repeat("x", 998)+"\n", 32_000)),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read[float64](strings.NewReader(text), &ReadOptions{Threads: 2})
		runtime.ReadMemStats(&after)
		wantError(t, err, basalt.ErrInvalid, "ends early")
		if used := after.TotalAlloc - before.TotalAlloc; used > 8<<20 {
			t.Errorf("%s: allocated %d bytes", name, used)
		}
	}
}

func TestMemoryBudget(t *testing.T) {
	defer hostmem.SetLimit(hostmem.SetLimit(1 << 20))
	_, err := ReadVector[float64](strings.NewReader(general+"1000000000 1 0\n"), nil)
	wantError(t, err, basalt.ErrOutOfMemory)
	_, err = decodeText(elem.Complex128, general+"1 1 1000000\n"+strings.Repeat("1 1 1\n", 1_000_000), cooForm, nil)
	wantError(t, err, basalt.ErrOutOfMemory)
}

func TestProgress(t *testing.T) {
	text := general + "1 1 200000\n" + strings.Repeat("1 1 1.5\n", 200_000)
	for _, content := range []string{text, gzipped(text)} {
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
