package matio

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
)

func converted(text string, opts *WriteOptions) (string, error) {
	r, err := NewReader(strings.NewReader(text), nil)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = Convert(&out, r, opts)
	return out.String(), err
}

func TestConvert(t *testing.T) {
	pattern, integer := banner("matrix coordinate pattern symmetric"), banner("matrix coordinate integer general")
	skewArray := banner("matrix array real skew-symmetric") + "2 2\n3\n"
	for _, c := range []struct {
		text string
		opts WriteOptions
		want string
	}{
		{clean, WriteOptions{}, clean},
		{clean, WriteOptions{Comment: "a\r\nb"}, respelled("% note", "%a\n%b")},
		{clean, WriteOptions{Format: CSV}, "250.0,0.0,0.0\n0.125,0.0,-1.5\n"},
		{clean, WriteOptions{Format: CSV, Decimal: ','}, "250,0;0,0;0,0\n0,125;0,0;-1,5\n"},
		{pattern + "2 2 1\n1 2\n", WriteOptions{}, pattern + "2 2 1\n2 1\n"},
		{hermitian + "2 2 1\n1 2 3 4\n", WriteOptions{}, hermitian + "2 2 1\n2 1 3 -4\n"},
		{hermitian + "2 2 1\n1 2 3 4\n", WriteOptions{Format: Text}, "0.0+0.0j 3.0+4.0j\n3.0-4.0j 0.0+0.0j\n"},
		{symmetric + "2 2 1\n2 1 5\n", WriteOptions{Symmetry: General}, general + "2 2 2\n2 1 5\n1 2 5\n"},
		{general + "2 2 3\n1 2 5\n2 1 2\n2 1 3\n", WriteOptions{Symmetry: Hermitian}, symmetric + "2 2 1\n2 1 5\n"},
		{skewArray, WriteOptions{}, skewArray},
		{"0 -3\n3 0\n", WriteOptions{Symmetry: SkewSymmetric}, skewArray},
		{integer + "1 1 1\n1 1 9007199254740993\n", WriteOptions{Format: TSV}, "9007199254740993\n"},
		{integer + "1 2 2\n1 1 3\n1 2 0.5\n", WriteOptions{}, general + "1 2 2\n1 1 3\n1 2 0.5\n"},
		{"9007199254740993\n", WriteOptions{}, banner("matrix array integer general") + "1 1\n9007199254740993\n"},
		{"x;y\n1;2\n3;4\n", WriteOptions{}, array + "%x;y\n2 2\n1\n3\n2\n4\n"},
		{"1.5\n2\n", WriteOptions{Format: CSV, Decimal: ','}, "\"1,5\"\n\"2,0\"\n"},
		{npy("<f4", "1,", float32(0.1)), WriteOptions{Format: Text}, "0.10000000149011612\n"},
		{cleanBoeing, WriteOptions{}, general + "%A title KEY\n2 2 3\n1 1 1.5\n2 1 -20\n2 2 0.25\n"},
		{array + "1 1\n2\n", WriteOptions{Format: NPY}, string(appendNPYHeader(nil, "<f8", []int{1})) + "\x00\x00\x00\x00\x00\x00\x00\x40"},
		{inFortranOrder(npy(">i2", "2, 1, 2", []int16{1, 2, 3, 4})), WriteOptions{Format: NPY},
			string(appendNPYHeader(nil, "<i2", []int{2, 1, 2})) + "\x01\x00\x03\x00\x02\x00\x04\x00"},
	} {
		if got, err := converted(c.text, &c.opts); got != c.want {
			t.Errorf("%q with %+v: got %q, %v; want %q", c.text, c.opts, got, err, c.want)
		}
	}
	archive := must(converted(general+"2 2 4\n2 2 1\n1 2 0\n2 1 3\n2 2 4\n", &WriteOptions{Format: NPZ}))
	if got := listing(must(decodeText(elem.Float64, archive, cooForm, nil))); got != "2×2 1,2=0 2,1=3 2,2=5" {
		t.Errorf("in .npz: got %s", got)
	}
}

func TestIntegersGiveWayInAnyBlock(t *testing.T) {
	whole := strings.Repeat("7\n", 2000)
	r := must(newReader(strings.NewReader(banner("matrix array integer general")+"4001 1\n"+whole+"0.5\n"+whole), &ReadOptions{Threads: 3}))
	r.body.(*marketBody).blockBytes = 100
	var got strings.Builder
	if err := Convert(&got, r, nil); err != nil || got.String() != array+"4001 1\n"+whole+"0.5\n"+whole {
		t.Errorf("got %.80q, %v", got.String(), err)
	}
}

func TestConvertInPlace(t *testing.T) {
	path := tempFile(t, csr(ints(0, 1, 1), ints(2, 0, 0)))
	r := must(Open(path, nil))
	err := errors.Join(ConvertFile(path, r, nil), r.Close())
	if got := string(must(os.ReadFile(path))); got != banner("matrix coordinate integer general")+"2 3 1\n1 3 5\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestRefusedConversions(t *testing.T) {
	for _, c := range []struct {
		text   string
		opts   WriteOptions
		kind   error
		phrase string
	}{
		{clean + "x\n", WriteOptions{}, basalt.ErrInvalid, "line 7"},
		{clean, WriteOptions{Format: HarwellBoeing}, errors.ErrUnsupported, "not written"},
		{clean, WriteOptions{Format: "csv"}, basalt.ErrInvalid, "WriteOptions.Format"},
		{clean, WriteOptions{Symmetry: "lower"}, basalt.ErrInvalid, "WriteOptions.Symmetry"},
		{clean, WriteOptions{Separator: 'x'}, basalt.ErrInvalid, "WriteOptions.Separator"},
		{clean, WriteOptions{Separator: ',', Decimal: ','}, basalt.ErrInvalid, "both be a comma"},
		{clean, WriteOptions{Symmetry: Symmetric}, basalt.ErrInvalid, "must be square"},
		{general + "2 2 1\n1 2 5\n", WriteOptions{Symmetry: Symmetric}, basalt.ErrInvalid, "(1,2) is 5 and (2,1) is 0, counting from 1"},
		{general + "100000 100000 0\n", WriteOptions{Format: CSV}, basalt.ErrTooLarge, "use .mtx or .npz"},
		{general + "1 1 2\n1 1 1e308\n1 1 1e308\n", WriteOptions{Format: NPZ}, errors.ErrUnsupported, "overflows"},
	} {
		got, err := converted(c.text, &c.opts)
		if wantError(t, err, c.kind, c.phrase); got != "" {
			t.Errorf("%s: wrote %q", c.phrase, got)
		}
	}
	wantError(t, Convert(io.Discard, nil, nil), basalt.ErrInvalid, "Reader")
}

func TestFormatNames(t *testing.T) {
	for path, want := range map[string]Format{"a.MTX.gz": MatrixMarket, "b.csv": CSV, "c.rua": HarwellBoeing, "d.rb": RutherfordBoeing, "x": "", "e.dat": "", "csv": ""} {
		if got := FormatOf(path); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	_, err := ParseFormat("xls")
	wantError(t, err, basalt.ErrInvalid, "mtx, npy, npz")
}
