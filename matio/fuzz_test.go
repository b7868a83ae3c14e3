package matio

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
)

// fuzzLimits keep a valid input's result small.
var fuzzLimits = ReadOptions{MaxDim: 1 << 12, MaxEntries: 1 << 14, MaxBytes: 1 << 20}

func wantDocumented(t *testing.T, err error) {
	t.Helper()
	documented := []error{basalt.ErrInvalid, basalt.ErrTooLarge, basalt.ErrShape, errors.ErrUnsupported}
	if err != nil && !slices.ContainsFunc(documented, func(kind error) bool { return errors.Is(err, kind) }) {
		t.Fatalf("error of no documented kind: %v", err)
	}
}

// checkInput requires an input to be refused in a documented way, or to give finite entries in range that
// survive being written. It returns their listing, if there is one.
func checkInput(t *testing.T, text string, opts ReadOptions) string {
	for _, kind := range []elem.Kind{elem.Int8, elem.Float32} {
		_, err := decodeText(kind, text, tensorForm, &opts)
		wantDocumented(t, err)
	}
	m, err := decodeText(elem.Complex128, text, cooForm, &opts)
	if wantDocumented(t, err); err != nil {
		return ""
	}
	var written strings.Builder
	if err := toStream("write", &written, nil, m.writeTo); err != nil {
		t.Fatal(err)
	}
	again, err := decodeText(elem.Complex128, written.String(), cooForm, nil)
	if err != nil || listing(again) != listing(m) {
		t.Fatalf("%s is written as %q: %v", listing(m), &written, err)
	}
	return listing(m)
}

func addSeeds(f *testing.F, texts ...string) {
	for _, text := range texts {
		f.Add(text)
	}
}

func FuzzMarket(f *testing.F) {
	addSeeds(f, slices.Collect(maps.Values(spellings))...)
	for _, c := range kinds {
		f.Add(c.text)
	}
	for _, c := range faults {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		opts := fuzzLimits
		opts.Format = MatrixMarket
		want := checkInput(t, text, opts)
		if got, err := readEveryWay(t, elem.Complex128, text, opts); got != want {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
		// A trailing form feed takes every line off the fast path.
		if want != "" && strings.HasPrefix(text, "%") {
			slow := strings.NewReplacer("\n", "\f\n", "\r", "\f\r").Replace(text) + "\f"
			if got := checkInput(t, slow, opts); got != want {
				t.Fatalf("off the fast path: %q; want %q", got, want)
			}
		}
	})
}

func FuzzTable(f *testing.F) {
	for _, text := range slices.Concat(slices.Collect(maps.Values(savedTables)), slices.Collect(maps.Keys(faultyTables))) {
		f.Add(text, uint8(0))
	}
	for k, c := range ambiguousTables {
		f.Add(c.text, uint8(13*k))
	}
	for _, c := range doubtfulTables {
		f.Add(c.text, uint8(0))
	}
	for _, c := range otherTables {
		f.Add(c.text, uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		opts, presences := fuzzLimits, []Presence{"", Present, Absent}
		opts.Separator, opts.Decimal = []rune("\x00" + separators)[choice%6], []rune("\x00.,")[choice/6%3]
		opts.HeaderRow, opts.IndexColumn = presences[choice/18%3], presences[choice/54%3]
		checkInput(t, text, opts)
	})
}

// FuzzTableRow requires the fast path to take only what the definition of a row does, and to the same effect.
func FuzzTableRow(f *testing.F) {
	f.Add("1.5, -2e3,", uint8(4))
	f.Add("a;1,5;2", uint8(15))
	f.Fuzz(func(t *testing.T, line string, choice uint8) {
		fresh := func() *table {
			return &table{cellSplitter: newCellSplitter(separators[choice%5]), notation: notation{decimal: []string{".", ","}[choice/5%2]},
				labelled: choice/10%2 == 1, filled: []bool{true, true}, gapless: true, cols: 2, rowLines: lineMarks{{0, 1}}}
		}
		fast, slow := fresh(), fresh()
		if strings.ContainsAny(line, "\r\n") || !fast.addPlainRow([]byte(line + "\n" + strings.Repeat("1", padding))[:len(line)]) {
			return
		}
		cells, err := slow.split([]byte(line))
		if err == nil {
			err = slow.addCells(slow.withoutLabel(cells))
		}
		if got := strings.NewReplacer("d", "e", "D", "e", "q", "e", "Q", "e").Replace(string(fast.values)); err != nil || got != string(slow.values) {
			t.Fatalf("fast: %q; slow: %q, %v", fast.values, slow.values, err)
		}
	})
}

func FuzzBoeing(f *testing.F) {
	addSeeds(f, slices.Collect(maps.Values(boeingSpellings))...)
	for _, texts := range []map[string]string{boeingKinds, boeingSides, boeingFaults} {
		addSeeds(f, slices.Collect(maps.Keys(texts))...)
	}
	f.Fuzz(func(t *testing.T, text string) {
		opts := fuzzLimits
		opts.Format = HarwellBoeing
		checkInput(t, text, opts)
		r, err := newReader(strings.NewReader(text), &opts)
		if err == nil {
			r, err = r.RightHandSides()
		}
		if err == nil {
			_, err = gridOf(elem.Float64, r)
		}
		wantDocumented(t, err)
	})
}

// FuzzNumPy covers .npy, and the zip of .npz.
func FuzzNumPy(f *testing.F) {
	addSeeds(f, slices.Collect(maps.Keys(numpyFiles))...)
	addSeeds(f, must(converted(clean, &WriteOptions{Format: NPZ})))
	for _, c := range numpyFaults {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) { checkInput(t, text, fuzzLimits) })
}

// FuzzSciPy reaches past the archive's checksums, to the arrays of a sparse matrix.
func FuzzSciPy(f *testing.F) {
	f.Add(uint8(0), []byte{2, 3}, []byte{3}, []byte{0, 1, 3}, []byte{2, 0, 1})
	f.Add(uint8(1), []byte{3, 2}, []byte{3}, []byte{0, 1, 3}, []byte{2, 0, 1})
	f.Add(uint8(2), []byte{2, 3}, []byte{2}, []byte{0, 1}, []byte{2, 0})
	f.Add(uint8(3), []byte{2, 4}, []byte{1, 2, 2}, []byte{0, 1}, []byte{1})
	f.Add(uint8(4), []byte{2, 3}, []byte{2, 3}, []byte{1, 255}, []byte{})
	f.Add(uint8(5), []byte{3}, []byte{2}, []byte{1, 2}, []byte{})
	f.Fuzz(func(t *testing.T, format uint8, shape, dataShape, first, second []byte) {
		names := [][3]string{{"csr", "indptr", "indices"}, {"csc", "indptr", "indices"}, {"coo", "row", "col"},
			{"bsr", "indptr", "indices"}, {"dia", "offsets", "x"}, {"coo", "coords", "x"}}[format%6]
		list := func(elements []byte) string { return npy("|i1", strconv.Itoa(len(elements))+",", elements) }
		axes, count := "", 1
		for _, n := range dataShape[:min(len(dataShape), 4)] {
			axes, count = axes+strconv.Itoa(int(n%8))+",", count*int(n%8)
		}
		data := npy("|i1", axes, slices.Repeat([]byte{3}, count))
		checkInput(t, scipyNPZ(names[0], list(shape), data, names[1], list(first), names[2], list(second)), fuzzLimits)
	})
}

// FuzzNumber compares the number parser with strconv.
func FuzzNumber(f *testing.F) {
	addSeeds(f, "1", "-.5e-3", "9007199254740993.0000000000000000001", "4.9D-324", "0.1234-100", "1,5", "1.7976931348623159e308", "18446744073709551615")
	f.Fuzz(func(t *testing.T, word string) {
		n, err := parseNumber(word, "value")
		if err != nil {
			if _, theirs := strconv.ParseFloat(word, 64); theirs == nil && strings.Trim(word, "0123456789+-.eE") == "" && !strings.Contains(word, "_") {
				t.Fatalf("strconv takes it: %v", err)
			}
			return
		}
		for _, kind := range []elem.Kind{elem.Float32, elem.Float64} {
			got, err := codecOf(kind).exact(n)
			if want, theirs := strconv.ParseFloat(n.text, 8*kind.Size()); (err == nil) != (theirs == nil) || err == nil && got != math.Float64bits(want) {
				t.Fatalf("as %s: got %v, %v; want %v, %v", kind, math.Float64frombits(got), err, want, theirs)
			}
		}
		got, err := codecOf(elem.Int64).exact(n)
		if want, theirs := strconv.ParseInt(word, 10, 64); theirs == nil && (err != nil || int64(got) != want) {
			t.Fatalf("as int64: got %d, %v; want %d", int64(got), err, want)
		}
	})
}
