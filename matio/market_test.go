package matio

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
)

const (
	clean        = general + "% note\n2 3 3\n2 3 -1.5\n1 1 250\n2 1 0.125\n"
	cleanListing = "2×3 2,3=-1.5 1,1=250 2,1=0.125"
)

func utf16(order unicode.Endianness, bom unicode.BOMPolicy, text string) string {
	return must(unicode.UTF16(order, bom).NewEncoder().String(text))
}

func respelled(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

var spellings = map[string]string{
	"clean":                  clean,
	"CRLF":                   respelled("\n", "\r\n"),
	"CR":                     respelled("\n", "\r"),
	"CR CR LF":               respelled("\n", "\r\r\n"),
	"tabs":                   respelled(" ", "\t"),
	"padded":                 respelled(" ", "   ", "\n", " \t\n  "),
	"no-break spaces":        respelled(" ", "\u00a0"),
	"typographic minus":      respelled("-", "\u2212"),
	"no final newline":       strings.TrimSuffix(clean, "\n"),
	"comments among entries": respelled("250\n", "250\n% one\n\n %two\n") + "% end",
	"comments after entries": respelled("250", "250% one", "3 3\n", "3 3 % sizes\n"),
	"Latin-1 comment":        respelled("note", "caf\xe9"),
	"lines before banner":    "\n% exported\n" + clean,
	"space in banner":        respelled("%%", "%% "),
	"real indices":           respelled("2 3 ", "2.0 3.000000e+00 "),
	"padded indices":         respelled("1 1 ", "+1 00000000000000000001 ", "2 1 ", "000000002 01 "),
	"Fortran exponents":      respelled("250", "0.25D+03", "0.125", "1.25q-1", "-1.5", "-0.15+001"),
	"many digits":            respelled("0.125", "0.12500000000000000000000000001", "250", "0000000000000000000000250"),
	"UTF-8 BOM":              "\ufeff" + clean,
	"UTF-16LE":               utf16(unicode.LittleEndian, unicode.UseBOM, respelled("\n", "\r\n")),
	"UTF-16BE":               utf16(unicode.BigEndian, unicode.UseBOM, clean),
	"gzip":                   gzipped(clean),
	"gzip in two members":    gzipped(clean[:60]) + gzipped(clean[60:]),
	"gzip of UTF-16":         gzipped(utf16(unicode.LittleEndian, unicode.UseBOM, clean)),
}

func TestSpellingsOfOneFile(t *testing.T) {
	for name, text := range spellings {
		t.Run(name, func(t *testing.T) {
			if got, err := readEveryWay(t, elem.Float64, text, ReadOptions{}); got != cleanListing {
				t.Errorf("got %q, %v; want %q", got, err, cleanListing)
			}
		})
	}
}

var kinds = []struct{ text, want string }{
	{general + "0 0 0", "0×0"},
	{array + "0 3\n", "0×3"},
	{array + "2 2\n1\n2\n0\n4\n", "2×2 1,1=(1+0i) 2,1=(2+0i) 1,2=(0+0i) 2,2=(4+0i)"},
	{general + "123456789 1000000000 1\n123456789 999999999 1\n", "123456789×1000000000 123456789,999999999=(1+0i)"},
	{symmetric + "3 3 3\n2 1 5\n2 3 6\n2 1 7\n", "3×3 2,1=(5+0i) 2,3=(6+0i) 2,1=(7+0i) 1,2=(5+0i) 3,2=(6+0i) 1,2=(7+0i)"},
	{skew + "2 2 2\n1 1 0\n2 1 3\n", "2×2 1,1=(0+0i) 2,1=(3+0i) 1,2=(-3-0i)"},
	{hermitian + "2 2 2\n1 1 4 0\n2 1 1 -2\n", "2×2 1,1=(4+0i) 2,1=(1-2i) 1,2=(1+2i)"},
	{banner("matrix coordinate complex symmetric") + "2 2 1\n2 1 1 -2\n", "2×2 2,1=(1-2i) 1,2=(1-2i)"},
	{banner("matrix array complex hermitian") + "2 2\n1 0\n2 3\n4 0\n", "2×2 1,1=(1+0i) 2,1=(2+3i) 2,2=(4+0i) 1,2=(2-3i)"},
	{banner("matrix array complex skew-symmetric") + "2 2\n2 3\n", "2×2 2,1=(2+3i) 1,2=(-2-3i)"},
	{banner("matrix coordinate pattern general") + "2 2 2\n1 2\n2.0 1\n", "2×2 1,2=(1+0i) 2,1=(1+0i)"},
	{banner("vector coordinate integer general") + "5 1\n4 -7\n", "5×1 4,1=(-7+0i)"},
}

func TestKindsOfFile(t *testing.T) {
	for _, c := range kinds {
		if got, err := readEveryWay(t, elem.Complex128, c.text, ReadOptions{}); got != c.want {
			t.Errorf("%q: got %q, %v; want %q", c.text, got, err, c.want)
		}
	}
}

var faults = []struct {
	text   string
	line   int64 // 0 when no line is to blame
	phrase string
}{
	{"", 0, "the input is empty"},
	{"% only a comment\n", 0, "banner is missing"},
	{utf16(unicode.LittleEndian, unicode.IgnoreBOM, clean), 0, "UTF-16 text without a byte-order mark"},
	{general + "% note\n", 0, "before its size line"},
	{banner("matrix coordinate real"), 1, "a field and a symmetry"},
	{banner("tensor coordinate real general"), 1, `object is "tensor"`},
	{banner("matrix sparse real general"), 1, `format is "sparse"`},
	{banner("matrix array text general"), 1, `field is "text"`},
	{banner("matrix array real lower"), 1, `symmetry is "lower"`},
	{banner("matrix array pattern general"), 1, "cannot be pattern"},
	{general + "2 2\n", 2, "needs 3 numbers (rows, columns, entries)"},
	{array + "2 2 4\n", 2, "needs 2 numbers"},
	{general + "2,2,1\n", 2, "not commas"},
	{general + "2 -2 1\n", 2, "columns is negative"},
	{general + "2.5 2 1\n", 2, "not a whole number"},
	{general + "1,000 2 1\n", 2, "thousands separator"},
	{symmetric + "2 3 0\n", 2, "must be square, but this one is 2×3"},
	{respelled("250", "Inf"), 5, "not a finite number"},
	{respelled("250", "-Infinity", "\n", "\r"), 5, "not a finite number"},
	{respelled("250", "-nan(ind)", "\n", "\r\n"), 5, "not a finite number"},
	{respelled("250", "1.#INF00"), 5, "not a finite number"},
	{respelled("-1.5", "-1,5"), 4, "decimal comma"},
	{respelled("250", "2,5E+02"), 5, "decimal comma"},
	{respelled("1 1 250", "1;1;250"), 5, "not commas or semicolons"},
	{respelled("1 1 250", "1, 1, 250"), 5, "not commas or semicolons"},
	{respelled("250", "2.5e"), 5, `"2.5e" is not a number`},
	{respelled("250", "1.5-2"), 5, "is not a number"},
	{respelled("250", "0x10"), 5, "is not a number"},
	{respelled("250", "1_000"), 5, "is not a number"},
	{respelled("250", "250 0"), 5, "needs 3 numbers (row, column, value)"},
	{respelled("1 1 250", "1 1"), 5, "has 2"},
	{respelled("1 1 250", "1 1-250"), 5, "has 2"},
	{respelled("1 1 250", "1 1.5 250"), 5, "not a whole number"},
	{respelled("1 1 250", "1 -1 250"), 5, "column index -1 is not allowed"},
	{respelled("1 1 250", "4294967297 1 250"), 5, "row 4294967297 is beyond the 2 rows"},
	{respelled("1 1 250", "18446744073709551617 1 250"), 5, "is beyond the 2 rows"},
	{banner("matrix coordinate pattern general") + "2 2 1\n1 1 5\n", 3, "needs 2 numbers"},
	{array + "2 2\n1 2\n3 4\n", 3, "needs 1 number"},
	{hermitian + "2 2 1\n2 1 1-2\n", 3, "needs 4 numbers"},
	{hermitian + "2 2 1\n2 1 1 nan\n", 3, "imaginary part"},
	{clean + "\n% more\n1 2 3\n1 1 x\n", 9, "more entries than the 3 declared"},
	{array + "2 2\n1\n", 0, "4 entries were declared and 1 was found"},
	{general + "2 2 5\n1 1 1\n2 2", 4, "5 entries were declared and 1 was found"},
	{general + "9 9 2000000000\n1 1 1\n", 0, "2000000000 entries were declared"},
	{skew + "2 2 3\n2 1 1\n\n2 2 3\nx\n", 5, "skew-symmetric matrix is zero, but (2,2)"},
	{hermitian + "2 2 1\n1 1 1 2\n", 3, "hermitian matrix is real"},
	{banner("matrix array complex hermitian") + "2 2\n1 0\n2 3\n%\n4 5\n", 6, "(2,2) is (4+5i)"},
	{symmetric + "3 3 6\n1 2 1\n%\n1 3 1\n\n\n3 1 1\n2 1 1\nx\n", 8, "both (3,1) and (1,3)"},
	{skew + "3 3 5\n1 2 1\n1 3 1\n3 2 1\n2 3 -1\n1 1 1\n", 6, "both (3,2) and (2,3)"},
	{gzipped(clean)[:5], 0, "gzip data is truncated"},
	{gzipped(clean)[:40], 0, "gzip data is truncated"},
	{gzipped(clean)[:len(gzipped(clean))-3], 0, "gzip data is truncated"},
	{gzipped(clean)[:len(gzipped(clean))-8] + "checksum", 0, "gzip data is damaged"},
}

func TestFaults(t *testing.T) {
	for _, c := range faults {
		t.Run(c.phrase, func(t *testing.T) {
			_, err := readEveryWay(t, elem.Complex128, c.text, ReadOptions{})
			wantError(t, err, basalt.ErrInvalid, c.phrase)
			at := &ParseError{}
			if errors.As(err, &at); at.Line != c.line {
				t.Errorf("got %q, want line %d", err, c.line)
			}
		})
	}
}

func TestFirstFaultOfALargeFile(t *testing.T) {
	const good = 200_000
	text := general + "1 1 999999\n" + strings.Repeat("1 1 1.5\r\n%\r\n", good) + strings.Repeat("1 1 x\r\n", good)
	for _, input := range []string{text, gzipped(text)} {
		_, err := Read[float64](strings.NewReader(input), &ReadOptions{Threads: 8})
		wantError(t, err, basalt.ErrInvalid, fmt.Sprintf("line %d:", 2*good+3))
	}
}

func TestForeignFormats(t *testing.T) {
	for phrase, text := range map[string]string{
		"MATLAB": "MATLAB 5.0 MAT-file",
		"xz":     "\xfd7zXZ\x00",
		"tar":    gzipped(strings.Repeat("\x00", 257) + "ustar\x0000" + clean),
	} {
		_, err := Read[float64](strings.NewReader(text), nil)
		wantError(t, err, errors.ErrUnsupported, phrase)
	}
}
