package matio

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
)

// The sample is the start of a table, from which its form is told.
const (
	sampleLines = 1000
	sampleBytes = 1 << 20
	// glanceLines and glanceBytes bound the part of it, and of each line, that tells the separator.
	glanceLines = 100
	glanceBytes = 2 << 10
)

// sampleLine is a line that is neither empty nor a comment.
type sampleLine struct {
	number int64
	text   []byte   // with a line end and padding behind it
	cells  []string // once the separator is known
}

// separatorLine is how Excel is told the separator.
var separatorLine = regexp.MustCompile(`(?i)^"?sep=([;,|\t ])"?[;,\s]*$`)

// readSample passes over what the options skip, and fills in the sample.
func (t *table) readSample() error {
	for size, inHead := 0, true; len(t.sample) < sampleLines && (size < sampleBytes || len(t.sample) < 3); {
		line, err := t.lines.read()
		if t.sampleIsAll = errors.Is(err, io.EOF); t.sampleIsAll {
			return nil
		} else if err != nil {
			return err
		}
		trimmed := bytes.TrimSpace(line)
		switch _, isBanner := bannerWords(line); {
		case t.lines.number <= int64(t.opts.SkipLines) || len(trimmed) == 0:
		case isBanner && t.opts.Format == "":
			return t.lines.blame(malformed("the %%%%MatrixMarket banner must be the first line"))
		case isComment(line):
			if inHead {
				t.comments.add(trimmed[1:])
			}
		case len(t.sample) == 0 && len(line) < 64 && separatorLine.Match(line):
			if t.opts.Separator == 0 {
				t.opts.Separator = rune(separatorLine.FindSubmatch(line)[1][0])
			}
		case len(bytes.Trim(trimmed, separators)) > 0:
			text, err := withCapacity[byte](nil, len(line)+1+padding)
			if err != nil {
				return err
			}
			t.sample = append(t.sample, sampleLine{number: t.lines.number, text: append(append(text, line...), '\n')[:len(line)]})
			size, inHead = size+len(line), inHead && !startsAsNumber(trimmed)
		}
	}
	return nil
}

func startsAsNumber(line []byte) bool {
	line = bytes.TrimLeft(line, " \t\"+-\u2212")
	return len(line) > 0 && (isDigit(line[0]) || line[0] == '.')
}

// splitSample settles the separator, and cuts the sample into cells.
func (t *table) splitSample() (err error) {
	separator := byte(t.opts.Separator)
	if separator == 0 {
		if separator = t.likeliestSeparator(); separator == ',' {
			if separator, err = t.weighCommas(); err != nil {
				return err
			}
		} else if separator == ' ' {
			if err := t.weighSpaces(); err != nil {
				return err
			}
		}
	}
	t.cellSplitter = newCellSplitter(separator)
	for k := range t.sample {
		line := &t.sample[k]
		if line.cells, err = t.split(line.text); err != nil {
			return atLine(line.number, err)
		}
	}
	t.sample = slices.DeleteFunc(t.sample, func(line sampleLine) bool { return isEmptyRow(line.cells) })
	return nil
}

// isEmptyRow reports whether a row can be passed over. A lone "" is how pandas writes a missing value.
func isEmptyRow(cells []string) bool { return len(cells) != 1 && countCells(cells, nil) == 0 }

// likeliestSeparator returns the one that makes the most lines into numbers.
func (t *table) likeliestSeparator() byte {
	best, bestScore := byte(' '), -1
	for _, separator := range []byte(separators) {
		splitter, score, occurs := newCellSplitter(separator), 0, false
		for _, line := range t.sample[:min(len(t.sample), glanceLines)] {
			cells, _ := splitter.split(line.text[:min(len(line.text), glanceBytes)]) // a line in error scores nothing
			if len(line.text) > glanceBytes && len(cells) > 1 {
				cells = cells[:len(cells)-1]
			}
			numbers := countCells(cells, isNumber)
			if occurs = occurs || numbers > 0 && (len(cells) > 1 || separator == ' '); numbers == 0 {
				continue
			}
			// A row with a label or a fault counts too, for less.
			if score++; numbers == countCells(cells, nil) {
				score += 3
			} else if allNumbers(cells[1:]) {
				score++
			}
		}
		// Commas that could all be parts of numbers are weighed apart.
		tie := score == bestScore && separator == ',' && best == ' ' && !t.hasBlankBetweenNumbers()
		if occurs && (score > bestScore || tie) {
			best, bestScore = separator, score
		}
	}
	return best
}

func (t *table) hasBlankBetweenNumbers() bool {
	return slices.ContainsFunc(t.sample[:min(len(t.sample), glanceLines)], func(line sampleLine) bool {
		words := strings.Fields(string(line.text[:min(len(line.text), glanceBytes)]))
		return len(words) > 1 && isNumber(words[0]) && isNumber(words[1])
	})
}
