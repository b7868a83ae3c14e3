package main

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/matio"
)

// embedded is spd as a Harwell-Boeing file, with the right-hand sides of the sample "two".
const embedded = "A title                                                                 KEY     \n" + `             4             1             1             1             1
RUA                        2             2             4             0
(3I4)           (4I4)           (4F6.1)             (4F6.1)
F                          2             0
   1   3   5
   1   2   1   2
   4.0   1.0   1.0   3.0
   6.0   7.0   3.0  -2.0
`

// wantColumns checks the shape of a file, and its values column after column.
func wantColumns(t *testing.T, path string, rows int, want ...float64) {
	t.Helper()
	m, err := matio.ReadFile[float64](path, nil)
	must(t, err)
	if r, c := m.Dims(); r != rows || r*c != len(want) {
		t.Fatalf("%s is %d×%d, want %d rows of %v", path, r, c, rows, want)
	}
	got := make([]float64, len(want))
	for e := range m.All() {
		got[e.Col*rows+e.Row] += e.Value
	}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return a-b < 1e-5 && b-a < 1e-5 }) {
		t.Errorf("%s has %v, want %v", path, got, want)
	}
}

func TestEveryFormatIsReadAndWritten(t *testing.T) {
	inSampleFolder(t)
	for _, format := range writtenFormats[1:] {
		a, b, x := "a."+format, "b."+format+".gz", "x."+format
		execute(t, "convert spd "+a).want(statusDone, "")
		execute(t, "convert two "+b).want(statusDone, "")
		execute(t, "info --json "+a).want(statusDone, "").wantJSON(fields{"format": format, "nnz": 4.0, "sum": 9.0})
		execute(t, "solve "+a+" "+b+" -o "+x).want(statusDone, "")
		wantColumns(t, x, 2, 1, 2, 1, -1)
		execute(t, "solve "+a+" "+b+" --json --method cg --x0 "+x).want(statusDone, "").wantJSON(fields{"iterations": 0.0})
		execute(t, "eigs "+a+" --mass "+a+" --json -o "+x).wantValues(1e-15, 1, 1)
		execute(t, "info --json "+x).wantJSON(fields{"format": format, "cols": 2.0})

		piped := execute(t, "solve spd b -o - --output-format "+format).stdout
		wantSolution(t, executeWith(t.Context(), t, piped, "convert", "-", "-").want(statusDone, "").stdout, 1, 2)
	}
}

func TestNumPyGetsTheShapeThatItGave(t *testing.T) {
	inSampleFolder(t)
	b, err := basalt.DenseOf(basalt.CPU(), 2, 1, []float64{6, 7})
	must(t, errors.Join(err, matio.WriteDenseFile("column.npy", b, nil), matio.WriteVectorFile("flat.npy", []float64{6, 7}, nil)))
	for name, shape := range map[string]string{"column.npy": "(2, 1)", "flat.npy": "(2,)", "b": "(2,)"} {
		execute(t, "solve spd -o - --output-format npy "+name).wantText("'shape': " + shape)
	}
}

func TestConvertLosesNothingSilently(t *testing.T) {
	inSampleFolder(t)
	const fine = array + "2 1\n0.30000000000000004\n5e-324\n"
	const large = "%%MatrixMarket matrix array integer general\n1 1\n9007199254740993\n"
	executeWith(t.Context(), t, "18446744073709551615\n3\n", "convert", "-", "-").wantText("\n18446744073709551615\n")
	for _, text := range []string{fine, large, contents(t, "complex")} {
		binary := executeWith(t.Context(), t, text, "convert", "-", "-", "--output-format", "npy").want(statusDone, "").stdout
		last := text[strings.LastIndexAny(text[:len(text)-3], " \n")+1:]
		executeWith(t.Context(), t, binary, "convert", "-", "-").want(statusDone, "").wantText("\n" + last)
	}
	execute(t, "convert embedded a.mtx").want(statusDone, "also holds 2 right-hand sides, which only --rhs-output writes")
	execute(t, "convert embedded a.npz --rhs-output b.csv").want(statusDone, "comments or titles in embedded were not written")
	wantColumns(t, "a.npz", 2, 4, 1, 1, 3)
	wantColumns(t, "b.csv", 2, 6, 7, 3, -2)
	execute(t, "convert toeplitz:2 - --symmetry symmetric").want(statusDone, "").wantText("real symmetric", "2 2 3\n")
	execute(t, "convert toeplitz:2 - --output-format csv --output-separator | --output-decimal ,").want(statusDone, "").wantText("|-1")
}

func TestConvertRefusals(t *testing.T) {
	inSampleFolder(t)
	for status, cases := range map[int]map[string]string{
		statusUsage: {
			"":                               "IN is missing",
			"spd":                            "OUT is missing",
			"spd ./spd":                      "OUT ./spd would overwrite the input",
			"spd a.npx":                      "use .mtx, .npy",
			"embedded a --rhs-output a":      "would overwrite the matrix",
			"embedded - --rhs-output -":      "cannot share",
			"spd a.npy --symmetry symmetric": "--symmetry is for mtx",
			"spd a.npy --output-separator ;": "is for txt, csv and tsv",
			"spd a --output-format hb":       "the names are",
			"spd a --max-dim 0":              "positive number",
			"spd a --max-memory much":        "positive size",
			"spd a --skip-lines -1":          "negative",
		},
		statusFailed: {
			"broken a":                    "basalt: broken: line 3",
			"broken absent/a":             "cannot write absent/a",
			"spd a.rua":                   "can be read, but not written",
			"spd a --rhs-output b.mtx":    "no right-hand side",
			"swap a --symmetry symmetric": "symmetric",
		},
	} {
		for line, complaint := range cases {
			execute(t, "convert "+line).want(status, complaint)
		}
	}
	if _, err := os.Stat("a"); err == nil {
		t.Error("a refused command has written a file")
	}
}

// Each message names the flag that then gives the right result.
func TestFlagsSettleAmbiguousText(t *testing.T) {
	inSampleFolder(t)
	for _, c := range []struct{ text, flags string }{
		{"0\n6\n7\n", "--header-row present"},
		{"6,000\n7,000\n", "--decimal comma"},
	} {
		must(t, os.WriteFile("table", []byte(c.text), 0o600))
		execute(t, "solve spd table").want(statusFailed, strings.Fields(c.flags)[0])
		wantSolution(t, execute(t, "solve spd table -o - "+c.flags).stdout, 1, 2)
	}
	must(t, os.Rename("spd", "spd.mtx"))
	must(t, os.WriteFile("table", []byte("1 2 3\n10|6\n20|7\n"), 0o600))
	wantSolution(t, execute(t, "solve spd.mtx table -o - --input-format txt --skip-lines 1 --separator | --index-column present").stdout, 1, 2)
}

func TestFlagForOneTableDoesNotCutAnotherSilently(t *testing.T) {
	inSampleFolder(t)
	for name, text := range map[string]string{"a": "4;1\n1;3\n", "labelled": "x;4;1\ny;1;3\n", "loads": "node;b\n1;6\n2;7\n", "series": "0\n6\n7\n"} {
		must(t, os.WriteFile(name, []byte(text), 0o600))
	}
	execute(t, "solve a loads --index-column present").want(statusFailed, "leaves the matrix in a 2 × 1")
	execute(t, "solve a series --header-row present").want(statusFailed, "applies to every table")
	wantSolution(t, execute(t, "solve labelled loads -o - --index-column present").stdout, 1, 2)
}

func TestLimits(t *testing.T) {
	inSampleFolder(t)
	for k, c := range []struct{ matrix, flag, refused, taken string }{
		{"spd", "--max-dim", "1", "2"}, {"spd", "--max-entries", "3", "4e0"}, {"spd", "--max-line-bytes", "9B", "1KiB"},
		{"spd", "--max-bytes", "0.05k", "1GB"}, {"poisson2d:3", "--max-dim", "8", "9"}, {"poisson2d:3", "--max-entries", "32", "33"},
		{"identity:9000000", "--max-memory", "20MB", ""},
	} {
		for j, command := range []string{"info %", "solve %", "eigs %", "convert % -"} {
			line := strings.Replace(command, "%", c.matrix, 1) + " " + c.flag + " "
			execute(t, line+c.refused).want(statusFailed, c.flag)
			if c.taken != "" && j == k%4 {
				execute(t, line+c.taken).want(statusDone, "")
			}
		}
	}
	for text, want := range map[string]int64{"5": 5, "1e9": 1e9, "1.5GB": 15e8, "2 GiB": 2 << 30, "64k": 64e3, "1e99": 1 << 62, "-1": 0, "1.2.3": 0, "iB": 0, "": 0} {
		var got int64
		if err := (limit{&got, "B"}).Set(text); got != want || (err == nil) != (want > 0) {
			t.Errorf("%q is %d (%v), want %d", text, got, err, want)
		}
	}
}
