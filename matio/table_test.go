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

// grid prints the elements of an input, with | between rows, and then its warnings.
func grid(kind elem.Kind, text string, opts *ReadOptions) (string, error) {
	r, err := NewReader(strings.NewReader(text), opts)
	if err != nil {
		return "", err
	}
	return gridOf(kind, r)
}

func gridOf(kind elem.Kind, r *Reader) (string, error) {
	if r.Header().Complex {
		kind = elem.Complex128
	}
	t, err := r.decode(target{tensorForm, kind, host})
	if err != nil {
		return "", err
	}
	var words []string
	for k := range t.len() {
		if k > 0 && k%t.cols == 0 {
			words = append(words, "|")
		}
		words = append(words, fmt.Sprint(t.show(t.at(k))))
	}
	for _, warning := range r.Warnings() {
		words = append(words, "!", warning)
	}
	return strings.Join(words, " "), nil
}

const (
	cleanTable = "1.5,-2,1250.25\n0.125,40,6\n"
	cleanGrid  = "1.5 -2 1250.25 | 0.125 40 6"
)

func saved(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanTable) }

var savedTables = map[string]string{
	"clean":               cleanTable,
	"spaces":              saved(",", "   "),
	"tabs":                saved(",", "\t"),
	"tabs and spaces":     "1.5\t-2 1250.25\n0.125 40\t6\n",
	"aligned tabs":        saved(",", "\t\t"),
	"bars":                saved(",", " | "),
	"semicolons":          saved(",", ";"),
	"comma and space":     saved(",", ", "),
	"no-break spaces":     saved(",", "\u00a0"),
	"CRLF":                saved("\n", "\r\n"),
	"CR":                  saved("\n", "\r"),
	"no final newline":    strings.TrimSpace(cleanTable),
	"BOM":                 "\ufeff" + cleanTable,
	"UTF-16":              utf16(unicode.LittleEndian, unicode.UseBOM, saved(",", "\t", "\n", "\r\n")),
	"gzip":                gzipped(cleanTable),
	"blank lines":         "\n  \n" + saved("\n", "\n\n,,\n \t\n"),
	"header":              "x,y 2,b1\n" + cleanTable,
	"Latin-1 header":      "caf\xe9,\xb5m,c\n" + cleanTable,
	"quoted header":       "\"a,b\",\"c \"\"d\"\"\",\"two\nlines\"\n" + cleanTable,
	"titles":              "Results, run 7\nDate:,2024-01-02,\n\nx,y,z\n(m),-,[kg]\n" + cleanTable,
	"comments":            "# x y z\n% MATLAB\n" + saved("\n", " # note\n#more\n"),
	"quotes":              "\"1.5\",\"-2\",\"1250.25\"\n\"0.125\", \"40\",6\n",
	"quotes and spaces":   "\"1.5\"  \"-2\" \"1250.25\" \n0.125 40 6\n",
	"trailing separators": "a,b,c,\n" + saved("\n", ",\n"),
	"offset":              ",,,\n,a,b,c\n,1.5,-2,1250.25\n,0.125,40,6\n",
	"decimal commas":      "a;b;c\n" + saved(",", ";", ".", ","),
	"those with tabs":     saved(",", "\t", ".", ","),
	"those with spaces":   saved(",", " ", ".", ","),
	"those in quotes":     "\"1,5\",-2,\"1250,25\"\n\"0,125\",40,6\n",
	"thousands commas":    saved("1250.25", `"1,250.25"`),
	"thousands points":    saved("1250.25", "1.250,25", ",", ";", ".", ","),
	"thousands spaces":    saved("1250.25", "1\u202f250,25", ",", ";", ".", ","),
	"Swiss thousands":     saved("1250.25", "1'250.25", ",", ";"),
	"sep line":            "sep=;\n" + saved(",", ";"),
	"other digits":        saved("-", "\u2212", "40", "４０"),
	"savetxt":             "# made by me\n1.500000000000000000e+00 -2.000000000000000000e+00 1.250250000000000000e+03\n1.25e-01 4D1 +6.\n",
	"pandas":              ",0,1,2\n0,1.5,-2.0,1250.25\n1,0.125,40.0,6.0\n",
	"pandas with names":   "Unnamed: 0,a,b,c\nfirst,1.5,-2,1250.25\n\"2,nd\",0.125,40,6\n",
	"R":                   "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",1.5,-2,1250.25\n\"2\",0.125,40,6\n",
}

func TestTablesAsPeopleSaveThem(t *testing.T) {
	for name, text := range savedTables {
		if got, err := grid(elem.Float64, text, nil); got != cleanGrid {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

var otherTables = []struct{ text, want string }{
	{"7", "7"},
	{"b\n1\n\n-2.5\n", "1 | -2.5"},
	{"1.125\n2.375\n", "1.125 | 2.375"},
	{"x\n1,05\n2\n", "1.05 | 2"},
	{"\"1,5\"\n\"2,5\"\n", "1.5 | 2.5"},
	{"a,b\n1,5\n2,5\n", "1 5 | 2 5"},
	{"1,-5\n2,5\n", "1 -5 | 2 5"},
	{"100,200,300\n", "100 200 300"},
	{",0\n0,1.5\n1,2.5\n", "1.5 | 2.5"},
	{"0 1\n1 0\n", "0 1 | 1 0"},
	{"4 1 0\n1 3 1\n0 1 2\n", "4 1 0 | 1 3 1 | 0 1 2"},
	{"1 2 3\n4 5 6\n7 8 9\n10 11 12\n", "1 2 3 | 4 5 6 | 7 8 9 | 10 11 12"},
	{"1 2 .5\n2 4 .5\n3 6 .5\n4 8 .5\n5 0 .5\n", "1 2 0.5 | 2 4 0.5 | 3 6 0.5 | 4 8 0.5 | 5 0 0.5"},
	{"1 0 0\n0 1 0\n0 0 1\n0 0 0\n0 0 0\n", "1 0 0 | 0 1 0 | 0 0 1 | 0 0 0 | 0 0 0"},
	{" (1.0e+00+2.0e+00j)  (3.0e+00+-4.0e-01j)\n", "(1+2i) (3-0.4i)"},
	{"1,2\n3.5-1e-1i,-2j\n", "(1+0i) (2+0i) | (3.5-0.1i) (0-2i)"},
	{"Run 7\n\"\"\nb\n2.5\n", "2.5"},
	{"1.5,,2\n3,,4\n", "1.5 2 | 3 4 ! line 1: column 2 is empty in every row, and is left out"},
	{"Column 1\n2.5\n", `2.5 ! line 1: "Column 1" is passed over as a title; to say so, set ReadOptions.SkipLines to 1`},
	{"#DATA\n1.5\n#I/O done\n#####\n2\n#END\n", "1.5 | 2"},
}

func TestOtherTables(t *testing.T) {
	for _, c := range otherTables {
		if got, err := grid(elem.Float64, c.text, nil); got != c.want {
			t.Errorf("%q: got %q, %v; want %q", c.text, got, err, c.want)
		}
	}
}

// doubtfulTables give usual with a warning about the line, and under the options give usual or other without one.
var doubtfulTables = []struct {
	text         string
	line         int
	usual, other string
	keep, change ReadOptions
}{
	{"1,7\n2,3\n3,1\n", 1, "1 7 | 2 3 | 3 1", "1.7 | 2.3 | 3.1", ReadOptions{Separator: ','}, ReadOptions{Decimal: ','}},
	{"1,250.5\n", 1, "1 250.5", "1250.5", ReadOptions{Separator: ','}, ReadOptions{Separator: ' '}},
	{"1 250\n", 1, "1 250", "1250", ReadOptions{Separator: ' '}, ReadOptions{Separator: ';'}},
	{"0\n0.5\n", 1, "0 | 0.5", "0.5", ReadOptions{HeaderRow: Absent}, ReadOptions{HeaderRow: Present}},
	{"2\n1.5\n4\n", 1, "2 | 1.5 | 4", "1.5 | 4", ReadOptions{HeaderRow: Absent}, ReadOptions{SkipLines: 1}},
	{"a,b\n1,5,-2,5\n", 2, "1 5 -2 5", "", ReadOptions{Separator: ','}, ReadOptions{}},
	{"1 1 2\n2 2 5\n3 3 1\n", 1, "1 1 2 | 2 2 5 | 3 3 1", "", ReadOptions{Format: Text}, ReadOptions{}},
}

func TestDoubtfulTables(t *testing.T) {
	for _, c := range doubtfulTables {
		t.Run(c.text, func(t *testing.T) {
			line := fmt.Sprintf("line %d:", c.line)
			if got, err := grid(elem.Float64, c.text, nil); !strings.HasPrefix(got, c.usual+" ! "+line) {
				t.Errorf("got %q, %v; want %q and a warning", got, err, c.usual)
			}
			_, err := Read[float64](strings.NewReader(c.text), nil)
			wantError(t, err, basalt.ErrInvalid, line, "ambiguous", "ReadOptions.")
			if got, err := grid(elem.Float64, c.text, &c.keep); got != c.usual {
				t.Errorf("with %+v: got %q, %v", c.keep, got, err)
			}
			if got, err := grid(elem.Float64, c.text, &c.change); c.other != "" && got != c.other {
				t.Errorf("with %+v: got %q, %v", c.change, got, err)
			}
		})
	}
}

func TestWhatIsAskedSettlesDoubts(t *testing.T) {
	for text, want := range map[string]target{
		"1,2\n3,4\n":            {cooForm, elem.Float64, host},
		"0,1\n1,0\n":            {denseForm, elem.Float64, host},
		"1,2\n3,4\n5,6\n":       {denseForm, elem.Int64, host},
		"1 1 2\n2 2 5\n3 3 1\n": {denseForm, elem.Float64, host},
		"Column 1\n2.5\n":       {vectorForm, elem.Float64, host},
	} {
		if err := fromStream("read", strings.NewReader(text), nil, want).err; err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
}

// ambiguousTables are refused on the given line with the phrase, and give want under the options.
var ambiguousTables = []struct {
	text, phrase string
	line         int64
	opts         ReadOptions
	want         string
}{
	{"1,234\n", `"1,234" may be one number or two`, 1, ReadOptions{Separator: ','}, "1 234"},
	{"1,234\n", "ReadOptions.Decimal", 1, ReadOptions{Decimal: ','}, "1.234"},
	{"1,000\n2,500\n", "mark between thousands", 1, ReadOptions{Separator: ' ', Decimal: '.'}, "1000 | 2500"},
	{"1,5\n2,5\n3,25\n", "one number or two", 1, ReadOptions{Decimal: ','}, "1.5 | 2.5 | 3.25"},
	{"2\n1,7\n", "one number or two", 2, ReadOptions{Decimal: ','}, "2 | 1.7"},
	{"b\n1,7\n2,1\n", "one number or two", 2, ReadOptions{Decimal: ','}, "1.7 | 2.1"},
	{"1;2\n1,234;5\n", `"1,234" has either`, 2, ReadOptions{Decimal: '.'}, "1 2 | 1234 5"},
	{"1 234,5\n2 345,5\n", "one number or several", 1, ReadOptions{Separator: ';'}, "1234.5 | 2345.5"},
	{"12,3\n15,7\n21,1\n", "one number or two", 1, ReadOptions{Decimal: ','}, "12.3 | 15.7 | 21.1"},
	{"1,23E+05\n2,70E-01\n", "one number or two", 1, ReadOptions{Decimal: ','}, "123000 | 0.27"},
	{"1\u00a0250\n2\u00a0300\n", "one number or several", 1, ReadOptions{Separator: ';'}, "1250 | 2300"},
	{"1 250\n2 050\n", "one number or several", 2, ReadOptions{Separator: ';'}, "1250 | 2050"},
	{"node,load\n1,0.5\n2,7\n", "counts from 1", 2, ReadOptions{IndexColumn: Present}, "0.5 | 7"},
	{"#;load\n1;0.5\n2;7\n", "counts from 1", 2, ReadOptions{IndexColumn: Present}, "0.5 | 7"},
	{"1.234;5\n", `"1.234" has either`, 1, ReadOptions{Decimal: ','}, "1234 5"},
	{"2,5;1.234\n", `"1.234" is written otherwise`, 1, ReadOptions{Decimal: ','}, "2.5 1234"},
	{"0,1,2\n1.5,2.0,3.0\n", "pandas", 1, ReadOptions{HeaderRow: Present}, "1.5 2 3"},
	{"0,1,2\n3,4,5\n", "ReadOptions.HeaderRow", 1, ReadOptions{HeaderRow: Absent}, "0 1 2 | 3 4 5"},
	{"Sales\nx,2020,2021\n1.5,2,3\n", "ReadOptions.HeaderRow", 2, ReadOptions{HeaderRow: Present}, "1.5 2 3"},
	{"2024 results\n1 2 3\n", "ReadOptions.SkipLines to 1", 1, ReadOptions{SkipLines: 1}, "1 2 3"},
	{"a,1,2\nb,3,4\n", "ReadOptions.IndexColumn", 1, ReadOptions{IndexColumn: Present}, "1 2 | 3 4"},
	{"id,v\n1,0.5\n2,7\n", "counts from 1", 2, ReadOptions{IndexColumn: Present}, "0.5 | 7"},
	{"id,v\n1,0.5\n2,7\n", "counts from 1", 2, ReadOptions{IndexColumn: Absent}, "1 0.5 | 2 7"},
	{"\"a\" \"b\"\n\"1\" 5 6\n\"2\" 7 8\n", "counts from 1", 2, ReadOptions{IndexColumn: Present}, "5 6 | 7 8"},
	{"% note\n2 2 2\n1 1 4\n2 2 5\n", "banner is missing", 2, ReadOptions{Format: Text}, "2 2 2 | 1 1 4 | 2 2 5"},
	{"1,1,4\n1,2,1\n2,1,1\n2,2,3\n", "sparse matrix", 1, ReadOptions{Format: CSV}, "1 1 4 | 1 2 1 | 2 1 1 | 2 2 3"},
	{"row,col,value\n0,1,4\n", "sparse matrix", 2, ReadOptions{Format: CSV}, "0 1 4"},
	{"3 1 .5\n1 2 .5\n4 4 .5\n2 9 .5\n1 7 1\n", "sparse matrix", 1, ReadOptions{Format: TSV}, "3 1 0.5 | 1 2 0.5 | 4 4 0.5 | 2 9 0.5 | 1 7 1"},
}

func TestAmbiguousTables(t *testing.T) {
	for _, c := range ambiguousTables {
		t.Run(c.text, func(t *testing.T) {
			_, err := grid(elem.Float64, c.text, nil)
			wantError(t, err, basalt.ErrInvalid, c.phrase, fmt.Sprintf("line %d:", c.line))
			if got, err := grid(elem.Float64, c.text, &c.opts); got != c.want {
				t.Errorf("with %+v: got %q, %v; want %q", c.opts, got, err, c.want)
			}
		})
	}
}

var faultyTables = map[string]string{
	"x,y\n":                     "no line has numbers alone",
	"Dear reader,\nhello\n":     "banner is missing",
	"3 1\n1\n2\n3\n":            "line 1: the %%MatrixMarket banner is missing",
	"3 3 2\n1 2\n2 3\n":         "line 1: the %%MatrixMarket banner is missing",
	"title\n" + clean:           "line 1: the %%MatrixMarket banner is missing",
	saved("1.5", "1.5x"):        `line 1: value "1.5x" is not a number`,
	saved("1.5", "abc"):         `line 1: value "abc" is not a number`,
	saved("-2", "-2..0"):        `line 1: value "-2..0" is not a number`,
	saved("1.5", ""):            "line 2: column 1 has the value \"0.125\", but in line 1 it has none",
	saved("1.5", "nan"):         `line 1: value "nan" is not a finite number`,
	saved("40", "-Inf"):         `line 2: value "-Inf" is not a finite number`,
	saved("40", ""):             "line 2: column 2 has no value",
	saved("40", "40 kg"):        `line 2: value "40 kg" is not a number`,
	saved("40", "40 %"):         `line 2: value "40 %" is not a number`,
	saved("40", "(40)"):         `line 2: value "(40)" is not a number`,
	saved("0.125", "#DIV/0!"):   `line 2: value "#DIV/0!" is not a number`,
	saved("6", "6,7"):           "line 2: this row has 4 values, but the first, in line 1, has 3",
	saved(",6", ""):             "line 2: this row has 2 values",
	cleanTable + "Total,38,9\n": `line 3: value "Total" is not a number`,
	"a,b,c\n1,2,\n3,4,\n":       `line 2: column 3, "c", has no value`,
	"1,234.5\n12.5\n":           `has 2; line 1: "1,234.5" is taken for several numbers`,
	"1,,3\n":                    "line 1: column 2 has no value",
	"b\nabout 1.5\n2\n":         `line 2: value "about" is not a number`,
	"a,b\n1,yes\n2,no\n":        `line 2: value "yes" is not a number; a table holds only numbers`,
	"l.5\n2\n":                  `line 1: value "l.5" is not a number`,
	"1O\n2\n":                   `line 1: value "1O" is not a number`,
	"ï»¿1.5\n2\n":               "line 1: value",
	"#N/A\n2\n":                 `line 1: value "#N/A" is not a number`,
	"1;2\n#NV;3\n":              `line 2: value "#NV" is not a number`,
	"1\n#N/D\n2\n":              `line 2: value "#N/D" is not a number`,
	"1\n#ДЕЛ/0!\n2\n":           `line 2: value "#ДЕЛ/0!" is not a number`,
	"#¡VALOR!\n2\n":             `line 1: value "#¡VALOR!" is not a number`,
	"Err:502\n2\n":              `line 1: value "Err:502" is not a number`,
	"NA\n2\n":                   `line 1: value "NA" is not a number`,
	"1.5\n\"\"\n2\n":            "line 2: column 1 has no value",
	"1.5;2\n2,5;3\n":            `line 2: value "2,5" is written otherwise`,
}

func TestFaultyTables(t *testing.T) {
	for text, phrase := range faultyTables {
		t.Run(text, func(t *testing.T) {
			_, err := grid(elem.Float64, text, nil)
			wantError(t, err, basalt.ErrInvalid, phrase)
		})
	}
}

func TestTablesPastTheSample(t *testing.T) {
	long := "a;b\n" + strings.Repeat("1;2\n", sampleLines+5)
	for tail, want := range map[string]string{"\n# note\n2,5;\"3\"\n4,5;1\n": "| 2.5 3 | 4.5 1", "0.5;1\n1.125;1;\n": "| 0.5 1 | 1.125 1"} {
		if got, err := grid(elem.Float64, long+tail, nil); !strings.HasSuffix(got, "| 1 2 "+want) {
			t.Errorf("%q: got …%q, %v", tail, got[max(0, len(got)-40):], err)
		}
	}
	_, err := grid(elem.Float64, long+"1,234;1\n", nil)
	wantError(t, err, basalt.ErrInvalid, "line 1007:", "ReadOptions.Decimal")
	_, err = grid(elem.Int8, long+"\n\n1;1\n1;128\n", nil)
	wantError(t, err, errors.ErrUnsupported, "line 1010:", "128")
}

func TestTableHeader(t *testing.T) {
	r := must(NewReader(strings.NewReader("# made by me\nTitle\na\tb\n1\t2\n# late\n3\t4\n5\t6\n"), nil))
	want := Header{Format: TSV, Rows: 3, Cols: 2, Entries: 6, Symmetry: General, Dense: true, Integer: true}
	if r.Header() != want || r.Comments() != " made by me\nTitle\na\tb" {
		t.Errorf("got %+v, %q", r.Header(), r.Comments())
	}
	if got, err := grid(elem.Float32, "1.00000005960464477539062500001", nil); got != "1.0000001" { // 1 if rounded through float64
		t.Errorf("got %s, %v", got, err)
	}
	_, err := ReadVector[float64](strings.NewReader("1,2\n3,4\n"), nil)
	wantError(t, err, basalt.ErrShape, "2×2", "decimal commas")
}
