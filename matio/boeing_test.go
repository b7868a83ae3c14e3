package matio

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
)

// boeing makes a file with the given third and fourth lines. A body that starts with F or M has right-hand sides.
func boeing(sizes, formats, body string) string {
	sideLines := 0
	if strings.HasPrefix(body, "F") || strings.HasPrefix(body, "M") {
		sideLines = 1
	}
	return fmt.Sprintf("%-72s%-8s\n%14d%14d%14d%14d%14d\n%s\n%s\n%s", "A title", "KEY", 3, 1, 1, 0, sideLines, sizes, formats, body)
}

// boeingValues makes a 2×2 matrix with the entries (1,1), (2,1) and (2,2).
func boeingValues(format, values string) string {
	return boeing("RUA 2 2 3 0", "(3I2) (3I1) "+format, " 1 3 4\n122\n"+values)
}

var (
	cleanBoeing = boeingValues("(3E10.2)", "  1.50E+00 -2.00E+01  2.50E-01\n")

	boeingSpellings = map[string]string{
		"clean":            cleanBoeing,
		"CRLF":             strings.ReplaceAll(cleanBoeing, "\n", "   \r\n"),
		"blank lines":      strings.ReplaceAll(cleanBoeing, "\n", "\n\n"),
		"no title":         cleanBoeing[strings.Index(cleanBoeing, "\n"):],
		"no final newline": strings.TrimSpace(cleanBoeing),
		"gzip":             gzipped(cleanBoeing),
		"touching":         boeingValues("(3D9.2)", "+1.50D+00-2.00D+01+2.50d-01\n"),
		"short lines":      boeingValues("(5E10.2)", "  1.50E+00\n -2.00E+01  2.50E-01\n"),
		"P with exponents": boeingValues("(1P,3E10.2)", "  1.50E+00 -2.00E+01  2.50E-01\n"),
		"P without":        boeingValues("(2P3F8.1)", "   150.0 -2000.0    25.0\n"),
		"implied point":    boeingValues("(3F6.2)", "   150 -2000    25\n"),
		"old exponents":    boeingValues("(3E10.2)", "  0.15E 01 -0.20+002   0.25- 0\n"),
		"group":            boeingValues("( 3(1X,1PE9.2) )", "  1.50E+00 -2.00E+01  2.50E-01\n"),
		"free":             boeingValues("(3E20.12)", "1.5 -20\t0.25\n"),
		"too wide":         boeingValues("(3E5.1)", " 1.500000e0 -20.00000 0.2500000\n"),
		"SciPy's width":    boeingValues("(3E11.3)", " 1.500E+00-2.000E+01 2.500E-01\n"),
		"card numbers":     boeingValues("(3E10.2)", fmt.Sprintf("%-72s00000007\n", "  1.50E+00 -2.00E+01  2.50E-01")),
		"filled last line": boeingValues("(4E10.2)", "  1.50E+00 -2.00E+01  2.50E-01  0.00E+00\n"),
	}
)

func TestBoeingSpellings(t *testing.T) {
	for name, text := range boeingSpellings {
		if got, err := grid(elem.Float64, text, nil); got != "1.5 0 | -20 0.25" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

var boeingKinds = map[string]string{
	boeing("RSA 2 2 2 0", "(3I2)(2I2)(2F4.1)", " 1 3 3\n 1 2\n 1.0 2.0\n"):                 "1 2 | 2 0",
	boeing("RZA 2 2 1 0", "(3I2)(2I2)(2F4.1)", " 1 2 2\n 2\n 2.0\n"):                       "0 -2 | 2 0",
	boeing("CHA 2 2 2 0", "(3I2)(2I2)(3F4.1)", " 1 3 3\n 1 2\n 1.0 0.0 2.0\n 3.0\n"):       "(1+0i) (2-3i) | (2+3i) (0+0i)",
	boeing("PSA 2 2 1", "(3I2)(2I2)", " 1 2 2\n 2\n"):                                      "0 1 | 1 0",
	boeing("ira 1 3 2 0", "(4I2)(2I2)(2I3)", " 1 2 2 3\n 1 1\n-12345\n"):                   "-12 0 345",
	boeing("qua 1 1 1 0", "(4I2)(2I2)", " 1 2\n 1\n"):                                      "1",
	boeing("RUA 2 2 3 0", "(3I2)(3I2)(3F4.1)", " 1 3 4\n 1 2 2\n 1.0     3.0\n"):           "1 0 | 0 3",
	boeing("RRA 1 2 0 0", "(3I2)           (3I2)           (3F4.1)", " 1 1 1\n"):           "0 0",
	"title\n 3 1 1 1\nrua 1 1 1 0\n(2I2) (1I2) (1E26.18)\n 1 2\n 1\n 0.5000000000e+00\n\n": "0.5",
}

func TestBoeingKinds(t *testing.T) {
	for text, want := range boeingKinds {
		if got, err := grid(elem.Float64, text, nil); got != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
	r := must(NewReader(strings.NewReader(boeing("isa 3 3 2 0", "(4I2)(2I2)(2I3)", "")), nil))
	want := Header{Format: RutherfordBoeing, Rows: 3, Cols: 3, Entries: 2, Symmetry: Symmetric, Integer: true}
	if r.Header() != want || r.Comments() != "A title KEY" {
		t.Errorf("got %+v, %q", r.Header(), r.Comments())
	}
}

func withSides(line, sides string) string {
	return boeing("RUA 2 2 2 0", "(3I2) (3I2) (3F4.1) (3F5.1)", line+"\n 1 2 3\n 1 2\n 1.0 2.0\n"+sides)
}

var boeingSides = map[string]string{
	withSides("F     2", "  1.0  2.0  3.0\n  4.0\n"):                  "1 3 | 2 4",
	withSides("FGX   2   0", "  1.0  2.0\n  3.0  4.0\n  9.0  9.0\n"):  "1 3 | 2 4",
	gzipped(withSides("MNN   2   1", " 1 1 2\n 2\n  7.0\n  9.0\n\n")): "0 0 | 0 7",
}

func TestBoeingRightHandSides(t *testing.T) {
	for text, want := range boeingSides {
		for _, decodeFirst := range []bool{false, true} {
			r := must(NewReader(strings.NewReader(text), nil))
			if decodeFirst && must(gridOf(elem.Float64, r)) != "1 0 | 0 2" || r.Header().RightHandSides != 2 {
				t.Errorf("%q: wrong matrix or header: %+v", text, r.Header())
			}
			if got, err := gridOf(elem.Float64, must(r.RightHandSides())); got != want {
				t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
			}
		}
	}
	_, err := must(NewReader(strings.NewReader(cleanBoeing), nil)).RightHandSides()
	wantError(t, err, basalt.ErrInvalid, "no right-hand sides")
	_, err = gridOf(elem.Float64, must(must(NewReader(strings.NewReader(withSides("F 1", "  1.0  2.x\n")), nil)).RightHandSides()))
	wantError(t, err, basalt.ErrInvalid, "line 9:", "2.x")
}

var boeingFaults = map[string]string{
	strings.Replace(cleanBoeing, " 1 3 4", " 0 2 3", 1):                  "line 5: the first pointer is 0",
	strings.Replace(cleanBoeing, " 1 3 4", " 1 3 2", 1):                  "line 5: pointer 2 is less",
	strings.Replace(cleanBoeing, " 1 3 4", " 1 3 3", 1):                  "the last must be 4",
	strings.Replace(cleanBoeing, "122", "132", 1):                        "line 6: row 3 is beyond the 2 rows",
	strings.Replace(cleanBoeing, "(3I1)", "(I1,I2)", 1):                  `line 4: the Fortran format "(I1,I2)"`,
	strings.Replace(cleanBoeing, " (3E10.2)", "", 1):                     "line 4: the header needs 3 Fortran formats",
	strings.Replace(cleanBoeing, "RUA 2 2", "RSA 3 2", 1):                "line 3: a symmetric matrix must be square",
	strings.Replace(cleanBoeing, "RUA", "RZA", 1):                        "skew-symmetric matrix is zero, but (1,1)",
	strings.Replace(cleanBoeing, "1.50E+00", "     NaN", 1):              "line 7: value \"NaN\" is not a finite number",
	strings.Replace(cleanBoeing, "1.50E+00", "********", 1):              "line 7: value \"********\" is not a number",
	strings.Replace(cleanBoeing, "  2.50E-01", "", 1):                    "3 values were declared and 2 were found",
	cleanBoeing + cleanBoeing:                                            "line 8: text follows the 3 entries",
	boeingValues("(4F4.1)", " 1.0 2.0 3.0 4.0\n"):                        "line 7: there are more values than the 3 declared",
	boeingValues("(2E10.2)", "  1.50E+00 -2.00E+01\n  2.50E-0"):          "line 8: the file ends early, in the middle of a value",
	boeing("RUA 2 2 3 0", "(3I2)(3I1)(3F4.1)", "F\n"):                    "line 5: the header declares right-hand sides",
	boeing("RSA 2 2 2", "(3I2)(2I2)(2F4.1)", " 1 2 3\n 2 1\n 1.0 1.0\n"): "both (2,1) and (1,2)",
}

func TestBoeingFaults(t *testing.T) {
	for text, phrase := range boeingFaults {
		t.Run(phrase, func(t *testing.T) {
			_, err := grid(elem.Float64, text, nil)
			wantError(t, err, basalt.ErrInvalid, phrase)
		})
	}
	_, err := grid(elem.Float64, boeing("RSE 2 1 2 3", "(3I2)(2I2)(2F4.1)", ""), nil)
	wantError(t, err, errors.ErrUnsupported, "elemental")
}
