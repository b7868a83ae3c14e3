package matio

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/basalt-go/basalt/internal/hostmem"
)

// addRow takes the next line, which is a row unless it is empty or a comment.
func (t *table) addRow(line sampleLine) (err error) {
	if t.values, err = withRoom(t.values, len(line.text)+1); err != nil {
		return err
	}
	if !t.addPlainRow(line.text) {
		if line.cells == nil {
			if len(bytes.Trim(bytes.TrimSpace(line.text), separators)) == 0 || isComment(line.text) {
				return nil
			}
			if line.cells, err = t.split(line.text); err != nil || isEmptyRow(line.cells) {
				return atLine(line.number, err)
			}
		}
		if t.decimal == "" {
			if err := t.settleNotation([]sampleLine{line}); err != nil {
				return err
			}
		}
		if err := t.addCells(t.withoutLabel(line.cells)); err != nil {
			return atLine(line.number, err)
		}
	}
	switch t.rows++; {
	case t.cols > t.opts.MaxDim:
		err = pastLimit(fmt.Sprintf("the table has %d columns", t.cols), t.opts.MaxDim, "MaxDim")
	case t.rows > t.opts.MaxDim:
		err = pastLimit("the table has too many rows", t.opts.MaxDim, "MaxDim")
	case t.rows*t.cols > t.opts.MaxEntries:
		err = pastLimit("the table has too many entries", t.opts.MaxEntries, "MaxEntries")
	default:
		err = t.rowLines.add(t.rows-1, line.number)
	}
	return atLine(line.number, err)
}

// addPlainRow is the fast path. It takes a row of real numbers as programs write it, or else nothing.
func (t *table) addPlainRow(line []byte) bool {
	switch {
	case !t.gapless || t.complex || t.labelled && (t.separator == ' ' || isComment(line)):
		return false
	case t.labelled:
		label, rest, found := bytes.Cut(line, []byte{t.separator})
		if line = rest; !found || bytes.ContainsAny(label, `"#`) {
			return false
		}
	}
	switch {
	case t.decimal != "." && bytes.IndexByte(line, '.') >= 0:
		return false
	case t.decimal == "," && t.separator != ',':
		if len(line) > sampleBytes {
			return false
		}
		t.scratch = append(append(t.scratch[:0], line...), make([]byte, padding)...)
		line = t.scratch[:len(line)]
		for k, c := range line {
			if c == ',' {
				line[k] = '.'
			}
		}
	}
	text, values, at := line[:len(line)+padding], t.values, 0
	skipSpaces := func() {
		for text[at] == ' ' || text[at] == '\t' && t.separator != '\t' {
			at++
		}
	}
	for col := range t.cols {
		if end := at; col > 0 {
			if skipSpaces(); text[at] == t.separator {
				at++
			} else if t.separator != ' ' || at == end {
				return false
			}
		}
		skipSpaces()
		_, end := scanDecimal(text, at)
		if end < 0 {
			return false
		}
		if !t.fractional {
			t.noteDigits(string(text[at:end]))
		}
		values, at = append(append(values, text[at:end]...), '\n'), end
	}
	for ; at < len(line); at++ {
		if !isBlank(text[at]) && text[at] != t.separator {
			return false
		}
	}
	t.values = values
	return true
}

func (t *table) noteDigits(word string) {
	const exactDigits, maxInt64 = 15, "9223372036854775807"
	digits := strings.TrimLeft(word, "+-")
	t.fractional, t.long = t.fractional || !isDigits(digits), t.long || len(digits) > exactDigits
	t.negative = t.negative || word[0] == '-'
	t.pastInt64 = t.pastInt64 || len(digits) > len(maxInt64) || len(digits) == len(maxInt64) && digits > maxInt64
}

// addCells defines what a row means: it adds its numbers, or says what is wrong with it.
func (t *table) addCells(cells []string) error {
	for k := range max(len(cells), len(t.filled)) {
		wanted, found := k < len(t.filled) && t.filled[k], k < len(cells) && cells[k] != ""
		switch {
		case wanted && found:
			if err := t.addCell(cells[k]); err != nil {
				return err
			}
		case wanted && k < len(cells) || wanted && t.rows == 0:
			return malformed("column %d has no value", k+1)
		case found && k < len(t.filled):
			return malformed("column %d has the value %s, but in line %d it has none", k+1, quoted(cells[k]), t.rowLines.lineOf(0))
		case wanted != found:
			return malformed("this row has %s, but the first, in line %d, has %d%s",
				counted(countCells(cells, nil), "value", "values"), t.rowLines.lineOf(0), t.cols, t.doubts.asHints())
		}
	}
	return nil
}

func (t *table) addCell(cell string) (err error) {
	parts := numberParts(cell)
	if len(parts) == 2 && !t.complex {
		if err := hostmem.Check(len(t.values), 2); err != nil {
			return err
		}
		t.values, t.complex = bytes.ReplaceAll(t.values, []byte("\n"), []byte(" 0\n")), true
	} else if len(parts) == 1 && t.complex {
		parts = append(parts, "0")
	}
	for _, word := range parts {
		n, ok := notation{t.mark(), t.grouped}.parse(word)
		if !ok {
			return t.explain(cell, word)
		}
		if t.values, err = withRoom(t.values, len(n.text)+1); err != nil {
			return err
		}
		t.noteDigits(n.text)
		t.values = append(append(t.values, n.text...), ' ')
	}
	t.values[len(t.values)-1] = '\n'
	return nil
}

// explain says why a word, which is all or part of a cell, is no number.
func (t *table) explain(cell, word string) error {
	switch point, comma := readings(word); {
	case notFinite.MatchString(word):
		return malformed("value %s is not a finite number", quoted(cell))
	case missingValue.MatchString(cell):
		return malformed("value %s is not a number, but stands for a missing one", quoted(cell))
	case (point || comma) && t.opts.Decimal != 0:
		return malformed("value %s does not have the decimal mark %q, which ReadOptions.Decimal gives", quoted(cell), t.opts.Decimal)
	case point || comma:
		return malformed("value %s is written otherwise than the numbers with the decimal mark '%s' around it; "+
			"mend it, or if it has a mark between thousands, set ReadOptions.Decimal to '%[2]s'", quoted(cell), t.mark())
	}
	return malformed("value %s is not a number", quoted(cell))
}
