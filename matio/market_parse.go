package matio

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"
)

// block is a run of whole lines, and the entries on them.
type block struct {
	text    []byte
	readErr error // what ended the input after text, io.EOF included
	// unterminated is set when the last line of text had no end in the input.
	unterminated bool

	row, col []int32  // from 0; all zero for arrays
	parts    []uint64 // of the values
	codec    *codec   // of the parts
	skips    []skip   // of comments and empty lines
	lines    int      // how many were parsed without fault
	parseErr error    // the fault on the line after those
	// lastLineFailed is set when parseErr is about the last line of text.
	lastLineFailed bool
}

// skip is a number of lines without data ahead of a block's entry.
type skip struct{ entry, lines int }

// entryParser turns lines into entries. It is safe for concurrent use.
type entryParser struct {
	marketHeader
	*codec
	powers  *powerTable
	maxLine int
	names   []string // of the numbers on a line
	indices int      // how many of them are indices
	// wider, if set, takes over a block with a value that the codec cannot hold.
	wider *entryParser
}

func newEntryParser(h marketHeader, c *codec, maxLine int) *entryParser {
	indices := h.indexCount()
	return &entryParser{h, c, powersOfTen(), maxLine, slices.Concat(indexNames[:indices], h.valueNames()), indices, nil}
}

var indexNames = [2]string{"row", "column"}

// parse fills in b's entries up to the first fault.
func (p *entryParser) parse(b *block) {
	b.row, b.col, b.parts, b.skips = b.row[:0], b.col[:0], b.parts[:0], b.skips[:0]
	b.codec, b.lines, b.parseErr = p.codec, 0, nil
	for rest := p.parsePlainLines(b, b.text); len(rest) > 0; rest = p.parsePlainLines(b, rest) {
		var line []byte
		line, rest = cutLine(rest)
		if b.parseErr = p.parseAnyLine(b, line); b.parseErr != nil {
			b.lastLineFailed = len(rest) == 0
			if p.wider != nil && errors.Is(b.parseErr, errors.ErrUnsupported) {
				p.wider.parse(b)
			}
			return
		}
		b.lines++
	}
}

// parsePlainLines is the fast path. It takes lines as programs write them, and
// returns the text from the first line that needs parseAnyLine.
func (p *entryParser) parsePlainLines(b *block, lines []byte) (rest []byte) {
	text := lines[:len(lines)+padding]
	before, powers, twoParts := len(b.row), p.powers, p.parts == 2
	start, one, double := 0, p.one(), p.class == floating && p.width == 8
	for start < len(lines) {
		at := skipBlanks(text, start)
		var i, j uint64
		if p.indices > 0 {
			if i, at = scanIndex(text, at); i >= uint64(p.Rows) {
				break
			}
		}
		if p.indices > 1 {
			if j, at = scanIndex(text, at); j >= uint64(p.Cols) {
				break
			}
		}
		re, im, ok := one, uint64(0), true
		if !p.Pattern {
			var d decimal
			if d, at = scanDecimal(text, at); at < 0 {
				break
			}
			if double { // what quick does, without the call
				var x float64
				x, ok = round[float64](powers, d)
				re = math.Float64bits(x)
			} else {
				re, ok = p.quick(powers, d)
			}
			if p.Complex {
				if !ok || !isBlank(text[at]) {
					break
				}
				if d, at = scanDecimal(text, skipBlanks(text, at)); at < 0 {
					break
				}
				im, ok = p.quick(powers, d)
			}
		}
		at = skipBlanks(text, at)
		if !ok || !isLineEnd(text[at]) || at-start > p.maxLine {
			break
		}
		if text[at] == '\r' && at+1 < len(lines) && text[at+1] == '\n' {
			at++
		}
		b.row = append(b.row, int32(i))
		b.col = append(b.col, int32(j))
		if b.parts = append(b.parts, re); twoParts {
			b.parts = append(b.parts, im)
		}
		start = at + 1
	}
	b.lines += len(b.row) - before
	return lines[start:]
}

// scanIndex reads digits and the blanks after them, and returns the index from
// 0. For anything but a plain positive number, that is past every dimension.
func scanIndex(text []byte, at int) (index uint64, end int) {
	index, end = appendDigits(0, text, at)
	if end-at > 19 || !isBlank(text[end]) && !isLineEnd(text[end]) {
		index = 0
	}
	return index - 1, skipBlanks(text, end)
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func skipBlanks(text []byte, at int) int {
	for isBlank(text[at]) {
		at++
	}
	return at
}

// parseAnyLine defines what a line means: it skips it, adds its entry to b, or
// says what is wrong with it.
func (p *entryParser) parseAnyLine(b *block, line []byte) error {
	if len(line) > p.maxLine {
		return longLine(p.maxLine)
	}
	if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '%' {
		if n := len(b.skips); n == 0 || b.skips[n-1].entry != len(b.row) {
			b.skips = append(b.skips, skip{entry: len(b.row)})
		}
		b.skips[len(b.skips)-1].lines++
		return nil
	}
	words := dataWords(line)
	if len(words) != len(p.names) {
		return malformed("after this banner an entry needs %s (%s), but %s has %d%s",
			counted(len(p.names), "number", "numbers"), strings.Join(p.names, ", "),
			quoted(string(line)), len(words), separatorHint(string(line)))
	}
	var position [2]int32
	for k, size := range []int{p.Rows, p.Cols}[:p.indices] {
		var err error
		if position[k], err = parseIndex(words[k], indexNames[k], size); err != nil {
			return err
		}
	}
	v := value{p.one()}
	for k := p.indices; k < len(words); k++ {
		n, err := parseNumber(words[k], p.names[k])
		if err == nil {
			v[k-p.indices], err = p.exact(n)
		}
		if err != nil {
			return err
		}
	}
	b.row, b.col, b.parts = append(b.row, position[0]), append(b.col, position[1]), append(b.parts, v[:p.parts]...)
	return nil
}

func parseIndex(word, axis string, size int) (int32, error) {
	index, err := parseWhole(word, axis)
	switch {
	case err != nil:
		return 0, err
	case index < 1:
		return 0, malformed("%s index %.24s is not allowed: indices start at 1", axis, word)
	case index > int64(size):
		return 0, malformed("%s %.24s is beyond the %s declared", axis, word, counted(size, axis, axis+"s"))
	}
	return int32(index - 1), nil
}
