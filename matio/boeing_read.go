package matio

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"strconv"
)

// boeingMatrix reads compressed columns in Fortran's fixed fields: pointers, row indices and values.
type boeingMatrix struct {
	boeingHeader
	opts  *ReadOptions
	lines *lineReader
	size  int64 // of the input, or −1

	isSides  bool   // this is the matrix of another's right-hand sides
	sideText []byte // what follows the values, once they have been read
}

func (m *boeingMatrix) decode(t *entries, _ bool) (err error) {
	if m.Dense {
		t.layout = byColumn
	} else if t.row, t.col, err = m.readPattern(); err != nil {
		return err
	}
	if err := m.readValues(t); err != nil {
		return err
	}
	if _, err := t.checkMirrorable(m.Symmetry); err != nil || m.isSides { // guesses and solutions may follow those
		return err
	}
	return m.readRest()
}

func (m *boeingMatrix) readPattern() (row, col []int32, err error) {
	pointers, err := m.readIndices(&m.pointerFormat, m.Cols+1, m.Cols+1, "pointer", func(k int, word string, before []int32) (int32, error) {
		p, err := parseWhole(word, "pointer")
		switch end := int64(m.Entries) + 1; {
		case err != nil:
			return 0, err
		case k == 0 && p != 1:
			return 0, malformed("the first pointer is %.24s; it must be 1", word)
		case k > 0 && p <= int64(before[k-1]):
			return 0, malformed("pointer %.24s is less than the one before it", word)
		case p > end, k == m.Cols && p != end:
			return 0, malformed("pointer %d of %d is %.24s, but with %s the last must be %d", k+1, m.Cols+1, word, counted(m.Entries, "entry", "entries"), end)
		}
		return int32(p - 1), nil
	})
	if err != nil {
		return nil, nil, err
	}
	capacity := m.Symmetry.mirroredCapacity(m.Entries)
	row, err = m.readIndices(&m.indexFormat, m.Entries, capacity, "row number", func(_ int, word string, _ []int32) (int32, error) {
		return parseIndex(word, "row", m.Rows)
	})
	if err != nil {
		return nil, nil, err
	}
	col, err = expand(pointers, capacity)
	return row, col, err
}

// readIndices reads count integers into an array that ends with the given capacity.
func (m *boeingMatrix) readIndices(f *fortranFormat, count, capacity int, name string,
	parse func(k int, word string, before []int32) (int32, error)) (list []int32, err error) {
	err = m.readFields(f, count, name, func(k int, field []byte, _ bool) (err error) {
		if k == cap(list) {
			room := trusted(k+1, int(m.size)/f.width, count)
			if room == count {
				room = capacity
			}
			if list, err = withCapacity(list, room); err != nil {
				return err
			}
		}
		index, err := parse(k, string(field), list)
		list = append(list, index)
		return err
	})
	return list, err
}

func (m *boeingMatrix) readValues(t *entries) error {
	if !m.Dense { // the indices have borne the count out
		if err := t.reserve(cap(t.row)); err != nil {
			return err
		}
	}
	if m.Pattern {
		t.resize(m.Entries)
		for k := range m.Entries {
			t.store(t.val, k, value{t.one()})
		}
		return nil
	}
	parts := 1
	if m.Complex {
		parts = 2
	}
	return m.readFields(&m.valueFormat, parts*m.Entries, "value", func(k int, field []byte, inColumns bool) error {
		entry := k / parts
		if (entry+1)*t.size > cap(t.val) {
			if err := t.reserve(trusted(entry+1, 0, m.Entries)); err != nil {
				return err
			}
		}
		n, err := m.valueFormat.number(field, inColumns)
		if err != nil {
			return err
		}
		part, err := t.exact(n)
		t.val = t.val[:(entry+1)*t.size]
		t.setPart(t.val, entry*t.parts+k%parts, part)
		return err
	})
}

// readFields visits count fields, which start on a new line.
func (m *boeingMatrix) readFields(f *fortranFormat, count int, name string, visit func(k int, field []byte, inColumns bool) error) error {
	var fields [][]byte
	for k, wasAligned := 0, false; k < count; {
		line, err := readFilled(m.lines)
		if errors.Is(err, io.EOF) {
			return endsEarly(count, k, name, name+"s")
		} else if err != nil {
			return err
		}
		var inColumns bool
		fields, inColumns = f.split(fields[:0], line)
		aligned := inColumns && len(bytes.TrimRight(line, " "))%f.width == 0
		if wasAligned && !aligned && m.lines.unterminated && len(m.lines.rest) == 0 {
			return m.lines.blame(malformed("the file ends early, in the middle of a %s", name))
		}
		wasAligned = aligned
		for _, field := range fields {
			if k < count {
				err = visit(k, field, inColumns)
			} else if n, _ := strconv.ParseFloat(cmp.Or(string(field), "0"), 64); n != 0 && !m.isSides { // zeros may fill the last line
				err = malformed("there are more %ss than the %d declared", name, count)
			}
			if k++; err != nil {
				return m.lines.blame(err)
			}
		}
	}
	return nil
}

// readFilled returns the next line that is not empty.
func readFilled(lines *lineReader) ([]byte, error) {
	for {
		if line, err := lines.read(); err != nil || len(bytes.TrimSpace(line)) > 0 {
			return line, err
		}
	}
}

// readRest keeps the text of any right-hand sides, and refuses other text.
func (m *boeingMatrix) readRest() (err error) {
	for k := int64(0); m.Pattern && k < m.valueLines && err == nil; k++ {
		_, err = readFilled(m.lines)
	}
	switch {
	case err != nil:
	case m.sideLines > 0:
		unread := bytes.NewReader(append(m.lines.rest, m.lines.pending...))
		m.sideText, err = readAll(io.MultiReader(unread, m.lines.text))
		m.lines.progress()
	default:
		if _, err = readFilled(m.lines); err == nil {
			return m.lines.blame(malformed("text follows the %s declared; keep one matrix in each file", counted(m.Entries, "entry", "entries")))
		}
	}
	if errors.Is(err, io.EOF) {
		m.sideText, err = []byte{}, nil
	}
	return err
}

// rightHandSides describes the matrix that follows this one.
func (m *boeingMatrix) rightHandSides() (content, error) {
	if m.sideText == nil {
		return content{}, malformed("the right-hand sides follow the matrix, which could not be read")
	}
	input := &lineSplitter{text: bytes.NewReader(m.sideText), maxLine: m.lines.maxLine, progress: func() {}}
	sides := &boeingMatrix{boeingHeader: m.boeingHeader, opts: m.opts, size: int64(len(m.sideText)), isSides: true,
		lines: &lineReader{lineSplitter: input, runBytes: readBufferBytes, number: m.lines.number}}
	sides.valueFormat = m.sideFormat
	sides.Header = Header{Format: m.Format, Rows: m.Rows, Cols: m.RightHandSides, Entries: m.sideEntries, Symmetry: General, Complex: m.Complex}
	var err error
	if !m.sparseSides {
		sides.Dense, sides.Entries = true, sides.Rows*sides.Cols
		err = m.opts.checkElements(sides.Rows, sides.Cols)
	}
	return content{header: sides.Header, shape: []int{sides.Rows, sides.Cols}, kind: sides.textKind(), comments: m.title, body: sides}, err
}
