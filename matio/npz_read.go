package matio

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

// scipyMatrix is what scipy.sparse.save_npz writes.
type scipyMatrix struct {
	*archive
	format string
	data   *npyArray
}

// scipyDataAxes gives the rank of the values in each of SciPy's formats.
var scipyDataAxes = map[string]int{"csr": 1, "csc": 1, "coo": 1, "dia": 2, "bsr": 3}

func openSciPy(z *archive) (c content, err error) {
	m := &scipyMatrix{archive: z}
	if m.format, err = z.word("format"); err != nil {
		return c, err
	}
	if scipyDataAxes[m.format] == 0 {
		return c, fault.New(errors.ErrUnsupported, "the sparse format is %s; csr, csc, coo, bsr and dia can be read", quoted(m.format))
	}
	if c.shape, err = m.readShape(); err != nil {
		return c, err
	}
	if m.data, err = z.array("data"); err != nil {
		return c, err
	}
	if len(m.data.shape) != scipyDataAxes[m.format] {
		return c, malformed("the data of a %s matrix has %s, but here it has %d",
			m.format, counted(scipyDataAxes[m.format], "axis", "axes"), len(m.data.shape))
	}
	c.header, c.kind, c.body = m.data.describe(NPZ, m.data.from.kind), m.data.from.kind, m
	c.header.Rows, c.header.Cols = asMatrix(c.shape)
	c.header.Entries = m.data.count
	return c, z.opts.checkDeclared(int64(m.data.count), fmt.Sprint(m.data.count), "entries")
}

// word reads a member that is a short string, of bytes or of UTF-32.
func (z *archive) word(name string) (string, error) {
	r, err := z.open(name)
	if err != nil {
		return "", err
	}
	if _, err := readNPYHeader(r, z.opts); err != nil {
		return "", inMember(name, err)
	}
	text, err := readAll(io.LimitReader(r, 64))
	return strings.ReplaceAll(string(text), "\x00", ""), err
}

func (m *scipyMatrix) readShape() (shape []int, err error) {
	a, err := m.array("shape")
	if err != nil {
		return nil, err
	}
	if a.count < 1 || a.count > 2 {
		return nil, fault.New(errors.ErrUnsupported, "the sparse array has %d axes; one or two can be read", a.count)
	}
	data, err := m.integers("shape", a, elem.Int64)
	if err != nil {
		return nil, err
	}
	for _, n := range elem.FromBytes[int64](data) {
		shape = append(shape, int(n))
	}
	return shape, m.opts.checkAxes(shape)
}

func (m *scipyMatrix) integers(name string, a *npyArray, kind elem.Kind) ([]byte, error) {
	if a.from.class == floating {
		return nil, inMember(name, malformed("it must hold integers, but holds %s", a.from.kind))
	}
	data, err := a.readAs(kind)
	if errors.Is(err, errors.ErrUnsupported) {
		err = malformed("%v", err)
	}
	return data, inMember(name, err)
}

// indices reads a member that must have count integers.
func (m *scipyMatrix) indices(name string, count int) ([]int32, error) {
	a, err := m.array(name)
	if err != nil {
		return nil, err
	}
	if a.count != count {
		return nil, inMember(name, malformed("it has %s, but the shape and the data of this %s matrix call for %d",
			counted(a.count, "element", "elements"), m.format, count))
	}
	data, err := m.integers(name, a, elem.Int32)
	return elem.FromBytes[int32](data), err
}

func checkRange(name string, indices []int32, size int, axis string) error {
	if k := slices.IndexFunc(indices, func(i int32) bool { return i < 0 || int(i) >= size }); k >= 0 {
		return inMember(name, malformed("element %d is %d, outside the %s declared", k, indices[k], counted(size, axis, axis+"s")))
	}
	return nil
}

func (m *scipyMatrix) decode(t *entries, _ bool) (err error) {
	if t.val, err = m.data.readAs(t.kind); err != nil {
		return inMember("data", err)
	}
	switch {
	case m.format == "coo":
		err = m.placeCoordinates(t)
	case m.format == "csr" && len(t.shape) == 1: // stored as one row
		t.col, t.row, err = m.compressed(1, t.rows, "element")
	case m.format == "csr":
		t.row, t.col, err = m.compressed(t.rows, t.cols, "column")
	case m.format == "csc":
		t.col, t.row, err = m.compressed(t.cols, t.rows, "row")
	case m.format == "bsr":
		err = m.placeBlocks(t)
	default:
		err = m.placeDiagonals(t)
	}
	if err != nil {
		return err
	}
	t.resize(len(t.row))
	return t.checkFinite()
}

// compressed returns both indices of the entries that indptr covers. Like SciPy, it leaves out any after those.
func (m *scipyMatrix) compressed(majors, minors int, minorAxis string) (major, minor []int32, err error) {
	pointers, err := m.indices("indptr", majors+1)
	if err != nil {
		return nil, nil, err
	}
	if minor, err = m.indices("indices", m.data.shape[0]); err != nil {
		return nil, nil, err
	}
	if k := checkPointers(pointers); k >= 0 {
		return nil, nil, inMember("indptr", malformed("element %d is %d; the pointers must start at 0 and never fall", k, pointers[k]))
	}
	n := int(pointers[majors])
	if n > len(minor) {
		return nil, nil, inMember("indptr", malformed("it ends at %d, but there are %d indices", n, len(minor)))
	}
	major, err = expand(pointers, n)
	return major, minor[:n], cmp.Or(err, checkRange("indices", minor[:n], minors, minorAxis))
}

func (m *scipyMatrix) placeCoordinates(t *entries) (err error) {
	n, rowName, colName := m.data.count, "row", "col"
	if m.members["coords"] == nil {
		if t.row, err = m.indices("row", n); err == nil {
			t.col, err = m.indices("col", n)
		}
	} else {
		var both []int32
		if both, err = m.indices("coords", len(t.shape)*n); err != nil {
			return err
		}
		rowName, colName, t.row, t.col = "coords", "coords", both[:n:n], both[n:]
		if len(t.shape) == 1 {
			t.col, err = withCapacity[int32](nil, n)
			t.col = t.col[:cap(t.col)]
		}
	}
	return cmp.Or(err, checkRange(rowName, t.row, t.rows, "row"), checkRange(colName, t.col, t.cols, "column"))
}

func (m *scipyMatrix) placeBlocks(t *entries) error {
	height, width := m.data.shape[1], m.data.shape[2]
	if height == 0 || width == 0 || t.rows%height != 0 || t.cols%width != 0 {
		return malformed("blocks of %d×%d do not tile a %d×%d matrix", height, width, t.rows, t.cols)
	}
	blockRow, blockCol, err := m.compressed(t.rows/height, t.cols/width, "block column")
	if err != nil {
		return err
	}
	if err := t.reserve(len(blockRow) * height * width); err != nil {
		return err
	}
	for b := range blockRow {
		for k := range height * width {
			t.row = append(t.row, int32(int(blockRow[b])*height+k/width))
			t.col = append(t.col, int32(int(blockCol[b])*width+k%width))
		}
	}
	return nil
}

// placeDiagonals leaves out zeros, as SciPy does, since they pad the diagonals.
func (m *scipyMatrix) placeDiagonals(t *entries) error {
	offsets, err := m.indices("offsets", m.data.shape[0])
	if err != nil {
		return err
	}
	if err := t.reserve(m.data.count); err != nil {
		return err
	}
	length := m.data.shape[1]
	for d, offset := range offsets {
		for j := max(int(offset), 0); j < min(length, t.cols, t.rows+int(offset)); j++ {
			if !t.isZero(t.at(d*length + j)) {
				copy(t.bytes(len(t.row)), t.bytes(d*length+j))
				t.row, t.col = append(t.row, int32(j)-offset), append(t.col, int32(j))
			}
		}
	}
	return nil
}
