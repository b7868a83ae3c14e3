package matio

import (
	"errors"
	"fmt"
	"io"

	"github.com/basalt-go/basalt/internal/elem"
)

const (
	// blockBytes is the text that a worker parses at a time. It fits the L2 cache.
	blockBytes = 256 << 10
	// blocksInPart bounds a part, and so the memory of decodeParts, at a few megabytes.
	blocksInPart = 16
)

// marketBody gathers the entries of a Matrix Market file in order.
type marketBody struct {
	marketHeader
	input               *lineSplitter
	threads, blockBytes int
	plausible           int // the entries that the input's size could account for

	entries  *entries
	lastLine int64 // the last one gathered
	marks    lineMarks
	// nextRow and nextCol are the position of an array's first value that has none yet.
	nextRow, nextCol int

	// inParts is set where entries are let go as they come; passed counts those.
	inParts bool
	passed  int
}

// newMarketBody takes over the input after the given number of lines.
func newMarketBody(h marketHeader, input *lineSplitter, lines, size int64, threads int) *marketBody {
	numbers := int64(h.indexCount() + len(h.valueNames()))
	return &marketBody{
		marketHeader: h, input: input, threads: threads, blockBytes: blockBytes,
		plausible: int(min(size/(2*numbers), int64(h.Entries))),
		lastLine:  lines, marks: lineMarks{{0, lines + 1}}, nextRow: h.Symmetry.firstRow(0),
	}
}

func (m *marketBody) decode(t *entries, widen bool) error {
	defer func() { m.entries = nil }()
	return m.complete(m.read(t, widen, m.collect))
}

// decodeParts is decode that hands visit the entries a part at a time.
func (m *marketBody) decodeParts(t *entries, visit func(*entries) error) error {
	m.inParts = true
	blocks := 0
	return m.read(t, false, func(b *block) error {
		err := m.collect(b)
		if blocks++; err == nil && b.readErr == nil && blocks%blocksInPart != 0 {
			return nil
		}
		stored := t.len()
		if err = m.complete(err); err == nil {
			err = visit(t)
			t.resize(0)
		}
		m.passed, m.marks = m.passed+stored, append(m.marks[:0], lineMark{0, m.lastLine + 1})
		return err
	})
}

func (m *marketBody) read(t *entries, widen bool, collect func(*block) error) error {
	if m.entries = t; m.Dense && m.Symmetry == General && !m.inParts {
		t.layout = byColumn
	}
	parser := newEntryParser(m.marketHeader, t.codec, m.input.maxLine)
	if widen && m.Integer {
		parser.wider = newEntryParser(m.marketHeader, codecOf(elem.Float64), m.input.maxLine)
	}
	return pipeline[block]{
		fill: func(b *block) bool {
			b.text, b.readErr = m.input.next(b.text, m.blockBytes)
			b.unterminated = m.input.unterminated
			return b.readErr == nil
		},
		work:    parser.parse,
		collect: collect,
	}.run(m.threads)
}

// complete places and checks the entries that were gathered before err, if any.
func (m *marketBody) complete(err error) error {
	if m.Dense && m.entries.layout == listed {
		m.placeArrayValues()
	}
	// The entries gathered all lie ahead of err, so a fault among them comes first.
	if entry, cause := m.entries.checkMirrorable(m.Symmetry); cause != nil {
		return &ParseError{m.marks.lineOf(entry), cause}
	}
	return err
}

// collect appends a block's entries and reports its first fault.
func (m *marketBody) collect(b *block) error {
	before, skipped := m.entries.len(), 0
	for _, s := range b.skips {
		skipped += s.lines
		if err := m.marks.add(before+s.entry, m.lastLine+int64(1+s.entry+skipped)); err != nil {
			return err
		}
	}
	m.lastLine += int64(b.lines)

	n := min(len(b.row), m.Entries-m.passed-before)
	if err := m.extend(b, n); err != nil {
		return err
	}
	found := m.passed + before + n
	switch {
	case n < len(b.row):
		return &ParseError{m.marks.lineOf(before + n), malformed("the file has more entries than the %d declared", m.Entries)}
	case b.parseErr != nil && b.lastLineFailed && b.unterminated && found+1 < m.Entries:
		return &ParseError{m.lastLine + 1, fmt.Errorf("%w; %w", b.parseErr, endsEarly(m.Entries, found, "entry", "entries"))}
	case b.parseErr != nil:
		return &ParseError{m.lastLine + 1, b.parseErr}
	case errors.Is(b.readErr, errLongLine):
		return &ParseError{m.lastLine + 1, longLine(m.input.maxLine)}
	case !errors.Is(b.readErr, io.EOF):
		return b.readErr
	case found < m.Entries:
		return endsEarly(m.Entries, found, "entry", "entries")
	}
	return nil
}

// extend appends a block's first n entries.
func (m *marketBody) extend(b *block, n int) error {
	t := m.entries
	before := t.len()
	if (before+n)*t.size > cap(t.val) {
		if err := t.reserve(m.capacityFor(before + n)); err != nil {
			return err
		}
	}
	// Where a block and the entries differ, one has given way from 64-bit integers to float64.
	if b.codec.class == floating && t.class != floating {
		b.codec.cast(t.val, t.val, t.codec)
		t.codec = b.codec
	} else if b.codec.class != t.class {
		t.cast(elem.Bytes(b.parts), elem.Bytes(b.parts), b.codec)
	}
	t.resize(before + n)
	t.pack(t.val[before*t.size:], b.parts[:n*t.parts])
	if t.layout == listed {
		copy(t.row[before:], b.row)
		copy(t.col[before:], b.col)
	}
	return nil
}

func (m *marketBody) capacityFor(needed int) int {
	if m.inParts {
		return 2 * needed
	}
	if room := trusted(needed, m.plausible, m.Entries); room < m.Entries {
		return room
	}
	return m.Symmetry.mirroredCapacity(m.Entries)
}

// placeArrayValues gives an array's values their positions: column by column,
// and under a symmetry only in the lower triangle.
func (m *marketBody) placeArrayValues() {
	t := m.entries
	i, j := m.nextRow, m.nextCol
	for k := range t.row {
		if i >= m.Rows {
			j++
			i = m.Symmetry.firstRow(j)
		}
		t.row[k], t.col[k] = int32(i), int32(j)
		i++
	}
	m.nextRow, m.nextCol = i, j
}
