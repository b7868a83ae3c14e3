package matio

import (
	"archive/zip"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
)

// npyWith makes a file of version 1 with the given dictionary.
func npyWith(dictionary, data string) string {
	return npyMagic + "\x01\x00" + string(binary.LittleEndian.AppendUint16(nil, uint16(len(dictionary)))) + dictionary + data
}

func npy(descr, shape string, elements any) string {
	var order binary.ByteOrder = binary.LittleEndian
	if descr[0] == '>' {
		order = binary.BigEndian
	}
	return npyWith(fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }\n", descr, shape), string(must(binary.Append(nil, order, elements))))
}

func inFortranOrder(text string) string { return strings.Replace(text, "False", "True ", 1) }

func ints(elements ...int32) string { return npy("<i4", fmt.Sprint(len(elements), ","), elements) }

// npz makes an archive of names and arrays in turn, without compression.
func npz(members ...string) string {
	var text strings.Builder
	w := zip.NewWriter(&text)
	for k := 0; k < len(members); k += 2 {
		must(io.WriteString(must(w.CreateHeader(&zip.FileHeader{Name: members[k] + ".npy"})), members[k+1]))
	}
	return must(&text, w.Close()).String()
}

func scipyNPZ(format, shape, data string, others ...string) string {
	return npz(append([]string{"format", npy("|S3", "", []byte(format)), "shape", shape, "data", data}, others...)...)
}

func csr(indptr, indices string) string {
	return scipyNPZ("csr", ints(2, 3), ints(5, 6, 7), "indptr", indptr, "indices", indices)
}

var numpyFiles = map[string]string{
	npy("<f8", "", 2.5):                                              "2.5",
	npy(">f4", "2L,", []float32{1, -0.5}):                            "1 | -0.5",
	npy(">c8", "1, 1", complex64(1-2i)):                              "(1-2i)",
	npy(">f2", "4,", []uint16{0x3c00, 0xc100, 1, 0x7bff}):            "1 | -2.5 | 5.960464477539063e-08 | 65504",
	npy("|b1", "1, 3", []byte{0, 1, 255}):                            "0 1 1",
	npy("<u8", "1,", uint64(math.MaxUint64)):                         "1.8446744073709552e+19",
	npy("<f8", "0, 3", []float64{}):                                  "",
	gzipped(npy(">i2", "2, 2", []int16{1, -2, 3, 4})):                "1 -2 | 3 4",
	inFortranOrder(npy("|i1", "2, 3", []int8{1, 2, 3, 4, 5, -6})):    "1 3 5 | 2 4 -6",
	inFortranOrder(npy("|u1", "2, 1, 3", []uint8{1, 2, 3, 4, 5, 6})): "1 3 5 | 2 4 6",

	npyMagic + "\x03\x00\x30\x00\x00\x00" + `{"shape":(),"fortran_order":False,"descr":"|u1"}` + "\x07": "7",

	npz("arr_0", ints(1, 2)):                   "1 | 2",
	csr(ints(0, 3, 3), ints(2, 0, 2)):          "6 0 12 | 0 0 0",
	gzipped(csr(ints(0, 1, 2), ints(2, 0, 9))): "0 0 5 | 6 0 0",

	scipyNPZ("csc", ints(2, 1), ints(5), "indptr", ints(0, 1), "indices", ints(1)):                                     "0 | 5",
	scipyNPZ("csr", ints(3), ints(5), "indptr", ints(0, 1), "indices", ints(2)):                                        "0 | 0 | 5",
	scipyNPZ("coo", ints(1, 2), ints(5, 6), "row", ints(0, 0), "col", npy("<i8", "2,", []int64{1, 1})):                 "0 11",
	scipyNPZ("coo", ints(2), ints(5), "coords", npy("<i4", "1, 1", int32(1))):                                          "0 | 5",
	scipyNPZ("bsr", ints(2, 2), npy("|i1", "1, 2, 1", []int8{5, 6}), "indptr", ints(0, 1), "indices", ints(1)):         "0 5 | 0 6",
	scipyNPZ("dia", ints(2, 3), npy("<f8", "2, 3", []float64{math.NaN(), 2, 3, 4, 5, 6}), "offsets", ints(1, -1)):      "0 2 0 | 4 0 3",
	scipyNPZ("dia", ints(2, 2), npy("|i1", "2, 1", []int8{1, 2}), "offsets", ints(math.MinInt32, math.MaxInt32)) + "x": "0 0 | 0 0",
}

func TestNumPyFiles(t *testing.T) {
	for text, want := range numpyFiles {
		file := tempFile(t, text)
		for _, r := range []*Reader{must(Open(file, nil)), must(NewReader(trickle{strings.NewReader(text)}, nil))} {
			if got, err := gridOf(elem.Float64, r); errors.Join(err, r.Close()) != nil || got != want {
				t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
			}
		}
	}
}

var numpyFaults = []struct {
	text, phrase string
	kind         error
}{
	{npyMagic + "\x01\x00\x50\x00{'descr'", "ends early, in the header", basalt.ErrInvalid},
	{npyMagic + "\x04\x00", "version 4", errors.ErrUnsupported},
	{npyMagic + "\x02\x00\xff\xff\xff\xff", "MaxLineBytes", basalt.ErrTooLarge},
	{npyWith("{'descr': '<f8'}", ""), "header is damaged", basalt.ErrInvalid},
	{npy("<f8", "-1,", 1.0), "its shape is", basalt.ErrInvalid},
	{npy("|O", "1,", 1.0), "pickled", errors.ErrUnsupported},
	{npy("<U2", "1,", 1.0), "only arrays of numbers", errors.ErrUnsupported},
	{npy("<f16", "1,", 1.0), "long double", errors.ErrUnsupported},
	{npyWith("{'descr': [('a', '<f8')], 'fortran_order': False, 'shape': (1,)}", ""), "structured", errors.ErrUnsupported},
	{npy("<f8", "3,", 1.0), "3 elements were declared and 1 was found", basalt.ErrInvalid},
	{gzipped(npy("<f8", "3,", 1.0)), "3 elements were declared and 1 was found", basalt.ErrInvalid},
	{ints(1) + ints(2), "data follows the 1 element", basalt.ErrInvalid},
	{inFortranOrder(npy("<f4", "2, 2", []float32{0, float32(math.NaN()), 0, 0})), "element (1, 0) is NaN", basalt.ErrInvalid},
	{npy("<f2", "1,", uint16(0xfc00)), "element 0 is -Inf", basalt.ErrInvalid},
	{npy("<f8", "99999999999999999999999, 2", 1.0), "MaxEntries", basalt.ErrTooLarge},
	{npy("<f8", "0, 4294967296", []byte{}), "MaxDim", basalt.ErrTooLarge},
	{npy("<f8", "0"+strings.Repeat(", 1000000000", 3), []byte{}), "no array can be", basalt.ErrTooLarge},
	{npy("|u1", "1, 1, 2", []byte{1, 2}), "this array is 1×1×2", basalt.ErrShape},

	{npz("x", ints(1), "b", ints(2)), `2 arrays ("b", "x"); set ReadOptions.Member`, basalt.ErrInvalid},
	{npz(), "without NumPy arrays", errors.ErrUnsupported},
	{strings.ReplaceAll(npz("xl/workbook", ""), ".npy", ".xml"), "save the sheet as CSV", errors.ErrUnsupported},
	{npz("x", ints(1))[:100], "truncated or damaged", basalt.ErrInvalid},
	{strings.Replace(npz("x", ints(0x41414141)), "AAAA", "AAAB", 1), "checksum", basalt.ErrInvalid},
	{npz("x", npy("<f8", "1000000000,", 1.0)), "declares 1000000000 elements", basalt.ErrInvalid},
	{scipyNPZ("lil", ints(1, 1), ints(1)), `format is "lil"`, errors.ErrUnsupported},
	{scipyNPZ("coo", ints(1, 1, 1), ints(1)), "3 axes", errors.ErrUnsupported},
	{scipyNPZ("coo", ints(1, -1), ints(1)), "columns is negative", basalt.ErrInvalid},
	{scipyNPZ("coo", ints(1, 1), ints(1)), "lacks the array row", basalt.ErrInvalid},
	{scipyNPZ("coo", ints(1, 1), ints(1), "row", ints(0), "col", ints(-1)), "outside the 1 column", basalt.ErrInvalid},
	{scipyNPZ("bsr", ints(1, 1), ints(1)), "has 3 axes", basalt.ErrInvalid},
	{scipyNPZ("bsr", ints(3, 3), npy("|u1", "1, 2, 1", []byte{1, 2})), "do not tile", basalt.ErrInvalid},
	{csr(ints(0, 3), ints(0, 1, 2)), "call for 3", basalt.ErrInvalid},
	{csr(ints(0, 3, 2), ints(0, 1, 2)), "never fall", basalt.ErrInvalid},
	{csr(ints(0, 3, 4), ints(0, 1, 2)), "ends at 4", basalt.ErrInvalid},
	{csr(ints(0, 3, 3), ints(0, 1, 3)), "element 2 is 3, outside the 3 columns", basalt.ErrInvalid},
	{csr(ints(0, 3, 3), npy("<i8", "3,", []int64{0, 1, 1 << 32})), "4294967296", basalt.ErrInvalid},
	{csr(ints(0, 3, 3), npy("<f8", "3,", []float64{0, 1, 2})), "must hold integers", basalt.ErrInvalid},
}

func TestNumPyFaults(t *testing.T) {
	for _, c := range numpyFaults {
		t.Run(c.phrase, func(t *testing.T) {
			_, err := Read[float64](strings.NewReader(c.text), nil)
			wantError(t, err, c.kind, c.phrase)
		})
	}
}

func TestArchiveMembers(t *testing.T) {
	archive := npz("x", ints(1), "b", npy("<f2", "1, 1", uint16(0x4000)))
	r := must(NewReader(strings.NewReader(archive), &ReadOptions{Member: "b"}))
	want := Header{Format: NPZ, Rows: 1, Cols: 1, Entries: 1, Symmetry: General, Dense: true, Type: "float16"}
	if got, err := gridOf(elem.Int8, r); got != "2" || r.Header() != want {
		t.Errorf("got %q, %v, %+v", got, err, r.Header())
	}
	_, err := NewReader(strings.NewReader(archive), &ReadOptions{Member: "y"})
	wantError(t, err, basalt.ErrInvalid, `no array "y", but "b", "x"`)
}

func TestBinaryValuesAtTheEdgesOfTypes(t *testing.T) {
	const refused = ""
	for _, c := range []struct {
		kind       elem.Kind
		text, want string
	}{
		{elem.Float32, npy("<i8", "", int64(1<<60+1<<36+1)), "1.1529216e+18"}, // 1.1529215e+18 if rounded through float64
		{elem.Float32, npy("<f8", "", 1e39), refused},
		{elem.Complex64, npy("|i1", "", int8(-3)), "(-3+0i)"},
		{elem.Int64, npy("<f8", "", -0x1p63), "-9223372036854775808"},
		{elem.Int64, npy("<f8", "", 0x1p63), refused},
		{elem.Int64, npy("<u8", "", uint64(1<<63)), refused},
		{elem.Uint64, npy("<f8", "", 0x1p64), refused},
		{elem.Uint8, npy("<i2", "", int16(-1)), refused},
		{elem.Int32, npy("<f4", "", float32(0.5)), refused},
		{elem.Int32, npy("<f8", "", math.NaN()), refused},
	} {
		if got, err := grid(c.kind, c.text, nil); c.want == refused {
			wantError(t, err, errors.ErrUnsupported, "element 0", c.kind.String())
		} else if got != c.want {
			t.Errorf("as %s: got %s, %v; want %s", c.kind, got, err, c.want)
		}
	}
}

func TestTensors(t *testing.T) {
	onEachDevice(t, func(t *testing.T, d *basalt.Device) {
		x := must(ReadTensor[float64](d, strings.NewReader(inFortranOrder(npy("|u1", "2, 2, 2", []byte{0, 4, 2, 6, 1, 5, 3, 7}))), nil))
		if got := fmt.Sprint(x.Shape(), must(x.ToSlice())); got != "[2 2 2] [0 1 2 3 4 5 6 7]" {
			t.Errorf("got %s", got)
		}
		view, path := x.Permute(2, 0, 1), t.TempDir()+"/x.npy"
		if err := WriteTensorFile(path, view, nil); err != nil || !must(must(ReadTensorFile[float64](d, path, nil)).Equal(view)) {
			t.Errorf("a view changed: %v", err)
		}
		wantError(t, WriteTensor(io.Discard, x, nil), basalt.ErrShape, "2×2×2", ".npy")
	})
}
