package matio

import (
	"archive/zip"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/hostmem"
)

func TestLimitsAreExact(t *testing.T) {
	long := general + "1 1 1\r\n1 1 1" + strings.Repeat(" ", 95) + "\r\n"
	matrix, zeros := csr(ints(0, 1, 3), ints(0, 1, 2)), ints(make([]int32, 500)...)
	diagonal := must(converted(general+"5 5 2\n1 1 1\n5 5 1\n", &WriteOptions{Format: NPZ}))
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
		{cleanTable, "3 columns", 3, func(n int) ReadOptions { return ReadOptions{MaxDim: n} }},
		{"1\n2\n3\n", "line 3: the table has too many rows", 3, func(n int) ReadOptions { return ReadOptions{MaxDim: n} }},
		{cleanTable, "too many entries", 6, func(n int) ReadOptions { return ReadOptions{MaxEntries: n} }},
		{cleanTable, "line 1", 14, func(n int) ReadOptions { return ReadOptions{MaxLineBytes: n} }},
		{gzipped(cleanTable), "MaxBytes", len(cleanTable), func(n int) ReadOptions { return ReadOptions{MaxBytes: int64(n)} }},
		{cleanBoeing, "2 rows", 2, func(n int) ReadOptions { return ReadOptions{MaxDim: n} }},
		{cleanBoeing, "3 entries", 3, func(n int) ReadOptions { return ReadOptions{MaxEntries: n} }},
		{cleanBoeing, "line 1", 80, func(n int) ReadOptions { return ReadOptions{MaxLineBytes: n} }},
		{ints(1, 2, 3), "3 rows", 3, func(n int) ReadOptions { return ReadOptions{MaxDim: n} }},
		{ints(1, 2, 3), "3 entries", 3, func(n int) ReadOptions { return ReadOptions{MaxEntries: n} }},
		{matrix, "3 columns", 3, func(n int) ReadOptions { return ReadOptions{MaxDim: n} }},
		{matrix, "3 entries", 3, func(n int) ReadOptions { return ReadOptions{MaxEntries: n} }},
		{diagonal, "MaxEntries", 2, func(n int) ReadOptions { return ReadOptions{MaxEntries: n} }},
		{deflated(zeros), "MaxBytes", len(zeros), func(n int) ReadOptions { return ReadOptions{MaxBytes: int64(n)} }},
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
		"false .npy":        gzipped(npy("<f8", "50000000,", make([]byte, 1<<19))),
		"false pointers":    boeing("RUA 1000000000 1000000000 2000000000", "(3I2)(3I2)(3F4.1)", " 1 1\n"),
		"false indices":     boeing("RUA 1000000000 1 2000000000", "(2I11)(3I2)(3F4.1)", "1 2000000001\n 1\n"),
		"32 MB of comments": gzipped(general + "1 1 1\n" + strings.Repeat("%"+strings.Repeat("x", 998)+"\n", 32_000)),
	} {
		wantEarlyEnd(t, name, text, cooForm)
	}
	wantEarlyEnd(t, "a vector", general+"50000000 1 2\n1 1 1\n", vectorForm)
	wantEarlyEnd(t, "a dense matrix", general+"5000 5000 2\n1 1 1\n", denseForm)
	wantEarlyEnd(t, "a tensor", array+"5000 5000\n1\n", tensorForm)
}

func wantEarlyEnd(t *testing.T, name, text string, form form) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := decodeText(elem.Float64, text, form, &ReadOptions{Threads: 2})
	runtime.ReadMemStats(&after)
	wantError(t, err, basalt.ErrInvalid, "ends early")
	if used := after.TotalAlloc - before.TotalAlloc; used > 8<<20 {
		t.Errorf("%s: allocated %d bytes", name, used)
	}
}

// deflated makes a compressed archive of one array.
func deflated(array string) string {
	var text strings.Builder
	w := zip.NewWriter(&text)
	must(io.WriteString(must(w.Create("x.npy")), array))
	return must(&text, w.Close()).String()
}

func TestMemoryBudget(t *testing.T) {
	defer hostmem.SetLimit(hostmem.SetLimit(1 << 20))
	_, err := ReadVector[float64](strings.NewReader(general+"1000000000 1 0\n"), nil)
	wantError(t, err, basalt.ErrOutOfMemory)
	_, err = decodeText(elem.Complex128, general+"1 1 1000000\n"+strings.Repeat("1 1 1\n", 1_000_000), cooForm, nil)
	wantError(t, err, basalt.ErrOutOfMemory)
	for _, start := range []string{"1 2 ", "PK\x03\x04", npy("<f8", "1000000000,", 1.0)} { // a row, an archive and an array without end
		_, err = Read[float64](io.MultiReader(strings.NewReader(start), endless('1')), nil)
		wantError(t, err, basalt.ErrOutOfMemory)
	}
}
