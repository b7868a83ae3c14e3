package matio

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// indexName heads a column that may only number the rows.
var indexName = regexp.MustCompile(`(?i)^(i|idx|index|row|dof|node|(node[ _]?)?id|no?\.?|nr\.?|#)$`)

// passHead drops the titles and the names of columns from the sample, and settles whether the
// first column labels the rows. It drops nothing that may be a row of numbers with a fault.
func (t *table) passHead() error {
	t.labelled = t.opts.IndexColumn == Present
	width := 0
	if k := slices.IndexFunc(t.sample, func(line sampleLine) bool { return allNumbers(t.withoutLabel(line.cells)) }); k >= 0 {
		width = countCells(t.withoutLabel(t.sample[k].cells), nil)
	}
	for hasNames := false; len(t.sample) > 0; t.sample = t.sample[1:] {
		line := t.sample[0]
		cells := t.withoutLabel(line.cells)
		filled, wanted := countCells(cells, nil), t.opts.HeaderRow == Present && !hasNames
		switch {
		case t.headsLabelledRows():
			t.labelled, width = true, countCells(line.cells[1:], nil)
		case allNumbers(cells) && !wanted:
			if t.opts.HeaderRow == "" && !hasNames {
				if err := t.weighNumberedColumns(); err != nil {
					return err
				}
			}
			return t.checkAgainstHead()
		case filled == 0 && !t.nextIsRow() && len(t.sample) > 1:
			continue
		case filled == 0, t.opts.HeaderRow == Absent && filled >= width:
			return nil
		case !wanted || filled < width:
			if err := t.checkIsText(width, hasNames); err != nil {
				return err
			}
		}
		hasNames = hasNames || filled >= width
		t.head = line
		t.comments.add(bytes.TrimSpace(line.text))
	}
	return nil
}

func (t *table) withoutLabel(cells []string) []string {
	if t.labelled && len(cells) > 0 {
		return cells[1:]
	}
	return cells
}

// headsLabelledRows reports whether the sample starts as pandas and R write a table with its index: with an unnamed first column.
func (t *table) headsLabelledRows() bool {
	if len(t.sample) < 2 || t.opts.IndexColumn == Absent || t.opts.HeaderRow == Absent {
		return false
	}
	head, row := t.sample[0].cells, t.sample[1].cells
	if len(head) < 2 || len(row) < 2 || head[0] != "" && head[0] != "Unnamed: 0" || row[0] == "" {
		return false
	}
	names := head[1:]
	return t.opts.HeaderRow == Present || countsFrom(0, names) || countCells(names, isName) == countCells(names, nil)
}

// countsFrom reports whether the cells, but for empty ones at the end, are first, first+1 and so on.
func countsFrom(first int, cells []string) bool {
	cells = cells[:countCells(cells, nil)]
	for k, cell := range cells {
		if cell != strconv.Itoa(first+k) {
			return false
		}
	}
	return len(cells) > 0
}

// nextIsRow reports whether the second line of the sample is a row of numbers.
func (t *table) nextIsRow() bool {
	return len(t.sample) > 1 && allNumbers(t.withoutLabel(t.sample[1].cells))
}

// checkIsText refuses to pass over the sample's first line if it may be a row. Those have
// the given width, which is 0 if there are none.
func (t *table) checkIsText(width int, belowNames bool) error {
	line := t.sample[0]
	cells := slices.DeleteFunc(slices.Clone(t.withoutLabel(line.cells)), func(cell string) bool { return cell == "" })
	numbers, names := countCells(cells, isNumber), countCells(cells, isName)
	noUnit := countCells(cells, func(cell string) bool { return cell == "-" })
	switch {
	case names > 0 && names+noUnit == len(cells):
		return nil
	case isName(cells[0]) && width > 0:
		if strings.HasSuffix(cells[0], ":") || len(cells) != width && (numbers < width || !t.nextIsRow()) {
			return nil
		}
		if len(cells) != width && !belowNames && numbers == countCells(cells, isDigits) { // as in Column 1
			t.doubts.add(line.number, nil, "%s is passed over as a title; to say so, set ReadOptions.SkipLines to %d", quoted(string(line.text)), line.number)
			return nil
		}
	}
	advice := fmt.Sprintf("if this line is no row, set ReadOptions.SkipLines to %d", line.number)
	odd := slices.IndexFunc(cells, func(cell string) bool { return !isNumber(cell) })
	switch {
	case odd < 0: // numbers above the row of names
		return atLine(line.number, malformed("%s is not as wide as the table; %s", quoted(string(line.text)), advice))
	case width == 0 && numbers == 0 && t.head.number == 0:
		return atLine(line.number, unknownFormat(quoted(cells[odd])+" is not a number"))
	case width == 0 && odd == 0 && numbers > 0 && numbers == len(cells)-1 && !t.labelled:
		advice = "if the first column labels the rows, set ReadOptions.IndexColumn to present"
	case width == 0:
		advice = "a table holds only numbers below the names of its columns"
	case len(cells) == width && !belowNames && t.opts.HeaderRow == "":
		advice = "if this line names the columns, set ReadOptions.HeaderRow to present; " + advice
	}
	return atLine(line.number, malformed("value %s is not a number; %s", quoted(cells[odd]), advice))
}

func unknownFormat(cause string) error {
	return malformed("this is no table of numbers (%s), no Harwell-Boeing or NumPy file, and a %%%%MatrixMarket banner is missing", cause)
}

// weighNumberedColumns looks for the 0,1,2 with which pandas heads columns that have no names.
func (t *table) weighNumberedColumns() error {
	first, below := t.sample[0], t.sample[1:]
	cells := t.withoutLabel(first.cells)
	if len(below) == 0 || !countsFrom(0, cells) {
		return nil
	}
	// Below it, pandas writes floats with a decimal mark or an exponent, even whole ones.
	var all, whole int
	for _, row := range below {
		all += countCells(row.cells, nil)
		whole += countCells(row.cells, func(cell string) bool { return isDigits(strings.TrimPrefix(cell, "-")) })
	}
	shown, width := quoted(string(first.text)), countCells(cells, nil)
	switch square := t.sampleIsAll && len(t.sample) == width; {
	case width > 1 && (whole == 0 || t.separator != ' ' && !square):
		return atLine(first.number, malformed("%s may be a row of numbers, or the names that pandas gives to columns; "+
			"set ReadOptions.HeaderRow to present or absent", shown))
	case whole == 0 && all > 0 || width > 1 && t.separator != ' ':
		t.doubts.add(first.number, unlessSquare, "%s is taken for data; if it names the columns, as pandas does, "+
			"set ReadOptions.HeaderRow to present, and if not, to absent", shown)
	}
	return nil
}

// arePairedDigits reports whether every other cell may be the fraction of the one before it.
func arePairedDigits(cells []string) bool {
	for k := 1; k < len(cells); k += 2 {
		if !twoWholeNumbers.MatchString(cells[k-1] + "," + cells[k]) {
			return false
		}
	}
	return true
}

// checkAgainstHead compares the first rows with the line above them.
func (t *table) checkAgainstHead() error {
	names, first := t.head.cells, t.sample[0]
	if len(names) == len(first.cells) {
		for k, name := range names {
			if name != "" && first.cells[k] == "" && (k > 0 || !t.labelled) {
				return atLine(first.number, malformed("column %d, %s, has no value", k+1, quoted(name)))
			}
		}
	}
	if t.separator == ',' && t.opts.Separator == 0 && len(names) > 1 && len(first.cells) == 2*len(names) && arePairedDigits(first.cells) {
		t.doubts.add(first.number, always, "%s is taken for %d numbers below %d names; if it has decimal commas, "+
			"save the table with semicolons between them, and if not, set ReadOptions.Separator to ','", quoted(string(first.text)), len(first.cells), len(names))
	}
	if len(names) == 0 || len(first.cells) < 2 || len(t.sample) < 2 || t.labelled || t.opts.IndexColumn == Absent {
		return nil
	}
	var column []string
	for _, row := range t.sample {
		column = append(column, row.cells[0])
	}
	// R leaves the labels' column out of the header, and quotes them.
	suggestive := indexName.MatchString(names[0]) || len(names) == len(first.cells)-1 && first.text[0] == '"'
	if suggestive && (countsFrom(0, column) || countsFrom(1, column)) && !t.namesTriplets() {
		return atLine(first.number, malformed("the first column counts from %s, so it may only label the rows; "+
			"set ReadOptions.IndexColumn to present or absent", column[0]))
	}
	return nil
}
