package matio

import (
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/testenv"
)

// forEachRow runs a subtest for each file in a shared table.
func forEachRow(t *testing.T, folder, table string, test func(t *testing.T, path string, row map[string]string)) {
	path := testenv.Shared(t, folder, table)
	lines := strings.Split(strings.TrimSpace(string(must(os.ReadFile(path)))), "\n")
	names := strings.Split(lines[0], "\t")
	for _, line := range lines[1:] {
		row := map[string]string{}
		for k, cell := range strings.Split(line, "\t") {
			row[names[k]] = cell
		}
		t.Run(row["file"], func(t *testing.T) { test(t, filepath.Join(filepath.Dir(path), row["file"]), row) })
	}
	if len(lines) < 2 {
		t.Fatalf("%s lists no file", path)
	}
}

func checkSummary(t *testing.T, path string, want map[string]string) {
	m := fromFile("read", path, nil, target{kind: elem.Complex128})
	if m.err != nil {
		t.Fatal(m.err)
	}
	summed := make(map[[2]int32]complex128, m.len())
	for k, v := range elem.FromBytes[complex128](m.val) {
		summed[[2]int32{m.row[k], m.col[k]}] += v
	}
	var squares, sum float64
	for _, v := range summed {
		squares, sum = squares+real(v*cmplx.Conj(v)), sum+real(v)
	}
	for name, got := range map[string]int{"rows": m.rows, "cols": m.cols, "nnz": len(summed)} {
		if strconv.Itoa(got) != want[name] {
			t.Errorf("%s = %d, want %s", name, got, want[name])
		}
	}
	tolerance := 1e-10 * must(strconv.ParseFloat(want["frobenius"], 64))
	for name, got := range map[string]float64{"frobenius": math.Sqrt(squares), "sum": sum} {
		if !(math.Abs(got-must(strconv.ParseFloat(want[name], 64))) <= tolerance) {
			t.Errorf("%s = %v, want %s", name, got, want[name])
		}
	}
}

func TestSharedMatrices(t *testing.T) { forEachRow(t, "matrices", "manifest.tsv", checkSummary) }

func TestSharedCases(t *testing.T) {
	phrases := map[string][]string{
		"symmetric-both-triangles.mtx": {"line 5", "symmetric file stores both (2,1) and (1,2)", "mirroring would double"},
		"zero-based.mtx":               {"line 3", "index 0", "indices start at 1"},
		"truncated.mtx":                {"6 entries were declared and 4 were found"},
		"nan-value.mtx":                {"line 4", "not a finite number"},
		"missing-banner.mtx":           {"%%MatrixMarket banner is missing"},
		"column-out-of-range.mtx":      {"line 5", "column 4 is beyond the 2 columns declared"},
	}
	forEachRow(t, "mtx-cases", "expected.tsv", func(t *testing.T, path string, row map[string]string) {
		if row["outcome"] == "ok" {
			checkSummary(t, path, row)
			return
		}
		if phrases[row["file"]] == nil {
			t.Fatalf("no phrases for: %s", row["why"])
		}
		_, err := ReadFile[float64](path, nil)
		wantError(t, err, basalt.ErrInvalid, append(phrases[row["file"]], path)...)
	})
}
