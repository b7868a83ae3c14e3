package matio

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/basalt-go/basalt/internal/elem"
)

// table reads text with a row of numbers on each line. It declares no shape, so it is read whole. The element
// type comes only later, so the numbers stay text, in the form of a Matrix Market array that goes row by row.
type table struct {
	opts  ReadOptions
	lines *lineReader
	*cellSplitter
	notation // decimal is "" until a number has shown it

	sample      []sampleLine
	sampleIsAll bool
	head        sampleLine // the line above the first row, if there is one
	labelled    bool       // the first cell of a row is no part of it
	comments    comments
	doubts      doubts

	firstRow   string // its cells, if they are few enough to be a size
	filled     []bool // which cells of a row hold numbers
	gapless    bool   // those are the first
	rows, cols int
	values     []byte
	rowLines   lineMarks
	scratch    []byte
	// What the values have shown: an imaginary part, a mark or an exponent, and more digits than a float64 has.
	complex, fractional, long bool
	negative, pastInt64       bool
}

func openTable(input *lineSplitter, size int64, opts *ReadOptions) (content, error) {
	t := &table{opts: *opts, lines: &lineReader{lineSplitter: input, runBytes: readBufferBytes}}
	if opts.Decimal != 0 {
		t.notation = notation{string(opts.Decimal), true}
	}
	for _, step := range []func() error{t.readSample, t.splitSample, t.passHead, t.addSample} {
		if err := step(); err != nil {
			return content{}, err
		}
	}
	if err := t.addRest(size); err != nil {
		return content{}, err
	}
	if err := t.checkGaps(); err != nil {
		return content{}, err
	}
	if t.fractional && (t.firstRow == fmt.Sprint(t.rows-1, t.cols) || t.firstRow == fmt.Sprint(t.rows-1)) &&
		t.head.number == 0 && t.opts.HeaderRow == "" {
		line := t.rowLines.lineOf(0)
		t.doubts.add(line, always, "%q is taken for data; if it gives the size of the rest, set ReadOptions.SkipLines to %d, "+
			"and if not, ReadOptions.HeaderRow to absent", t.firstRow, line)
	}
	h := Header{Format: Text, Rows: t.rows, Cols: t.cols, Entries: t.rows * t.cols, Symmetry: General, Dense: true,
		Complex: t.complex, Integer: !t.complex && !t.fractional}
	if t.separator != ' ' {
		h.Format = map[bool]Format{false: CSV, true: TSV}[t.separator == '\t']
	}
	c := content{header: h, shape: []int{t.rows, t.cols}, kind: h.textKind(), comments: t.comments, doubts: t.doubts,
		body: &tableBody{h, t.values, t.rowLines, opts.Threads}}
	if t.cols == 1 {
		c.shape = c.shape[:1]
	}
	if h.Integer && !t.long {
		c.kind = elem.Float64
	} else if h.Integer && t.pastInt64 && !t.negative {
		c.kind = elem.Uint64
	}
	return c, nil
}

// mark returns the decimal mark, which is a point until shown otherwise.
func (t *table) mark() string { return cmp.Or(t.decimal, ".") }

func (t *table) addSample() error {
	if len(t.sample) == 0 {
		return unknownFormat("no line has numbers alone")
	}
	if t.decimal == "" {
		if err := t.settleNotation(t.sample); err != nil {
			return err
		}
	}
	if t.opts.Format == "" {
		if err := t.refuseSparse(); err != nil {
			return err
		}
	}
	if cells := t.sample[0].cells; len(cells) <= 2 && t.separator == ' ' {
		t.firstRow = strings.Join(cells, " ")
	}
	t.setColumns(t.withoutLabel(t.sample[0].cells))
	for _, line := range t.sample {
		if err := t.addRow(line); err != nil {
			return err
		}
	}
	t.sample = nil
	return nil
}

// setColumns takes the first row for the model of all. A column that is empty throughout is passed over.
func (t *table) setColumns(cells []string) {
	for len(cells) > 1 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	t.filled, t.cols = make([]bool, len(cells)), countCells(cells, nil)
	for k, cell := range cells {
		t.filled[k] = cell != ""
	}
	if t.cols == 0 { // its one value is missing
		t.filled, t.cols = []bool{true}, 1
	}
	t.gapless = t.cols == len(t.filled)
}

// checkGaps looks for a column between others that is empty throughout.
func (t *table) checkGaps() error {
	first, line := slices.Index(t.filled, true), t.rowLines.lineOf(0)
	switch gap := slices.Index(t.filled[first:], false); {
	case gap >= 0 && t.rows == 1:
		return atLine(line, malformed("column %d has no value", first+gap+1))
	case gap >= 0 && t.separator != '\t': // tabs also serve to align
		t.doubts.add(line, nil, "column %d is empty in every row, and is left out", first+gap+1)
	}
	return nil
}

// addRest reads what follows the sample, in an input of the given size or −1.
func (t *table) addRest(size int64) (err error) {
	if !t.sampleIsAll {
		if t.values, err = withCapacity(t.values, int(size)+readBufferBytes); err != nil {
			return err
		}
	}
	for {
		line, err := t.lines.read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := t.addRow(sampleLine{number: t.lines.number, text: line}); err != nil {
			return err
		}
	}
}

// tableBody is the numbers of a table, one on each line.
type tableBody struct {
	header   Header
	values   []byte
	rowLines lineMarks
	threads  int
}

func (b *tableBody) decode(t *entries, widen bool) error {
	input := &lineSplitter{text: bytes.NewReader(b.values), maxLine: math.MaxInt, progress: func() {}}
	err := newMarketBody(marketHeader{Header: b.header}, input, 0, int64(len(b.values)), b.threads).decode(t, widen)
	if at, ok := errors.AsType[*ParseError](err); ok {
		at.Line = b.rowLines.lineOf(int(at.Line-1) / b.header.Cols)
	}
	t.layout, b.values = byRow, nil
	return err
}
