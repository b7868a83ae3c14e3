package matio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

const (
	npyMagic = "\x93NUMPY"
	// maxAxes is NumPy's own limit.
	maxAxes = 64
)

// npyHeader is the Python dictionary that describes a NumPy array.
type npyHeader struct {
	bigEndian bool
	code      string // the dtype without its byte order, such as "f8"
	fortran   bool
	shape     []int
}

// npyCodes are the dtypes of the kinds.
var npyCodes = [elem.KindCount]string{
	elem.Float32: "f4", elem.Float64: "f8", elem.Complex64: "c8", elem.Complex128: "c16", elem.Int8: "i1", elem.Uint8: "u1",
	elem.Int16: "i2", elem.Uint16: "u2", elem.Int32: "i4", elem.Uint32: "u4", elem.Int64: "i8", elem.Uint64: "u8",
}

// The dtypes that are read as another kind.
const halfCode, boolCode = "f2", "b1"

var (
	npyDescr   = regexp.MustCompile(`['"]descr['"]\s*:\s*(?:u?['"]([<>|=]?)([^'"]*)['"]|([\[(]))`)
	npyFortran = regexp.MustCompile(`['"]fortran_order['"]\s*:\s*(True|False)`)
	npyShape   = regexp.MustCompile(`['"]shape['"]\s*:\s*\(([-\dL,\s]*)\)`)
)

// readNPYHeader consumes r up to the array's data.
func readNPYHeader(r io.Reader, opts *ReadOptions) (npyHeader, error) {
	read := func(n int64) ([]byte, error) {
		data, err := readAll(io.LimitReader(r, n))
		if err == nil && int64(len(data)) < n {
			err = malformed("the file ends early, in the header of its NumPy array")
		}
		return data, err
	}
	start, err := read(int64(len(npyMagic)) + 2)
	if err != nil {
		return npyHeader{}, err
	}
	major, lengthBytes := start[len(npyMagic)], int64(4)
	switch {
	case !strings.HasPrefix(string(start), npyMagic):
		return npyHeader{}, malformed("this is not a NumPy array: it starts with %q", start)
	case major == 1:
		lengthBytes = 2
	case major != 2 && major != 3:
		return npyHeader{}, fault.New(errors.ErrUnsupported, "this is version %d of NumPy's format; versions 1 to 3 can be read", major)
	}
	field, err := read(lengthBytes)
	if err != nil {
		return npyHeader{}, err
	}
	length := int64(binary.LittleEndian.Uint32(append(field, 0, 0)))
	if length > int64(opts.maxLine()) {
		return npyHeader{}, pastLimit(fmt.Sprintf("the array's header declares %d bytes", length), opts.maxLine(), "MaxLineBytes")
	}
	text, err := read(length)
	if err != nil {
		return npyHeader{}, err
	}
	return parseNPYHeader(string(text))
}

func parseNPYHeader(text string) (h npyHeader, err error) {
	descr, fortran, shape := npyDescr.FindStringSubmatch(text), npyFortran.FindStringSubmatch(text), npyShape.FindStringSubmatch(text)
	damaged := malformed("the array's header is damaged: it needs a descr, a fortran_order and a shape, but is %s", quoted(text))
	switch {
	case descr == nil || fortran == nil || shape == nil:
		return h, damaged
	case descr[3] != "":
		return h, fault.New(errors.ErrUnsupported, "this is a structured array, which cannot be read; save one field, or use structured_to_unstructured")
	}
	h = npyHeader{bigEndian: descr[1] == ">", code: descr[2], fortran: fortran[1] == "True"}
	for _, word := range strings.Fields(strings.ReplaceAll(shape[1], ",", " ")) {
		n, err := strconv.ParseUint(strings.TrimSuffix(word, "L"), 10, 63) // Python 2 wrote 3L
		if err != nil && !errors.Is(err, strconv.ErrRange) || len(h.shape) == maxAxes {
			return h, malformed("the array's header is damaged: its shape is %s", quoted(shape[1]))
		}
		h.shape = append(h.shape, int(n))
	}
	return h, nil
}

// kind returns the kind that holds the elements.
func (h *npyHeader) kind() (elem.Kind, error) {
	for kind, code := range npyCodes {
		if code == h.code {
			return elem.Kind(kind), nil
		}
	}
	advice := "only arrays of numbers can be read"
	switch h.code {
	case halfCode:
		return elem.Float32, nil
	case boolCode:
		return elem.Uint8, nil
	case "O", "O4", "O8":
		advice = "it holds pickled Python objects; save a sparse matrix with scipy.sparse.save_npz, and other data with a numeric dtype"
	case "f12", "f16", "c24", "c32":
		advice = "the file does not say which machine's long double that is; save it as float64 or complex128"
	}
	return 0, fault.New(errors.ErrUnsupported, "the array has the dtype %s: %s", quoted(h.code), advice)
}

// describe returns the Header of a file whose values are this array's.
func (h *npyHeader) describe(format Format, kind elem.Kind) Header {
	c, name := codecOf(kind), kind.String()
	switch h.code {
	case halfCode:
		name = "float16"
	case boolCode:
		name = "bool"
	}
	return Header{Format: format, Symmetry: General, Complex: c.parts == 2, Integer: c.class != floating, Type: name}
}

// checkAxes holds each axis to MaxDim.
func (o *ReadOptions) checkAxes(shape []int) error {
	product := 1.0
	for axis, n := range shape {
		name := []string{"rows", "columns", "elements on one axis"}[min(axis, 2)]
		if err := o.checkDeclared(int64(n), strconv.Itoa(n), name); err != nil {
			return err
		}
		if product *= float64(max(n, 1)); product > math.MaxInt64/2 { // possible even without elements
			return fault.New(fault.ErrTooLarge, "no array can be %s", shapeText(shape))
		}
	}
	return nil
}

// descr returns the kind's dtype.
func (c *codec) descr() string {
	if c.size == 1 {
		return "|" + npyCodes[c.kind]
	}
	return "<" + npyCodes[c.kind]
}

// appendNPYHeader appends a header of version 1, for data in C order.
func appendNPYHeader(data []byte, descr string, shape []int) []byte {
	const alignment, prefixBytes = 64, len(npyMagic) + 4
	tuple := strings.ReplaceAll(shapeText(shape), "×", ", ")
	if len(shape) == 1 {
		tuple += ","
	}
	text := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }", descr, tuple)
	text += strings.Repeat(" ", -(prefixBytes+len(text)+1)&(alignment-1)) + "\n"
	data = binary.LittleEndian.AppendUint16(append(data, npyMagic+"\x01\x00"...), uint16(len(text)))
	return append(data, text...)
}
