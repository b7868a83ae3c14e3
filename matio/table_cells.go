package matio

import (
	"bytes"
	"encoding/csv"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/basalt-go/basalt/internal/hostmem"
)

// cellSplitter cuts the lines of a table at one separator.
type cellSplitter struct {
	separator byte
	line      strings.Reader
	quoted    *csv.Reader // of line
}

func newCellSplitter(separator byte) *cellSplitter {
	s := &cellSplitter{separator: separator}
	s.quoted = csv.NewReader(&s.line)
	s.quoted.Comma, s.quoted.FieldsPerRecord, s.quoted.LazyQuotes = rune(separator), -1, true
	s.quoted.TrimLeadingSpace = separator != '\t' // it would swallow empty cells
	return s
}

// split returns the cells of a line up to any comment, without their quotes and the blanks around them.
func (s *cellSplitter) split(line []byte) (cells []string, err error) {
	const bytesPerCell, copiesOfText = 96, 4 // at most, in encoding/csv
	count := bytes.Count(line, []byte{s.separator})
	if s.separator == ' ' {
		count += bytes.Count(line, []byte{'\t'})
	}
	if err := hostmem.Check(bytesPerCell*count+copiesOfText*len(line), 1); err != nil {
		return nil, err
	}
	text := string(line)
	if at := strings.IndexByte(text, '#'); at > 0 && isBlank(text[at-1]) && isComment(line[at:]) && strings.Count(text[:at], `"`)%2 == 0 {
		text = text[:at]
	}
	switch quotes := strings.Contains(text, `"`); {
	case !quotes && s.separator == ' ':
		return strings.Fields(text), nil
	case !quotes:
		cells = strings.Split(text, string(s.separator))
	default:
		if s.separator == ' ' {
			text = strings.Join(strings.Fields(text), " ")
		}
		s.line.Reset(strings.TrimRight(text, " "))
		if cells, err = s.quoted.Read(); err != nil {
			return nil, malformed("%v", err)
		}
	}
	for k := range cells {
		cells[k] = strings.TrimSpace(cells[k])
	}
	return cells, nil
}

// sheetError is a spreadsheet's error value in any language, such as #DIV/0!, #¿NOMBRE?, #N/D or #NV.
const sheetError = `#(?:[¡¿]?[\p{Lu}_./0]+[!?]|\p{Lu}/\p{Lu}|NV|NB|YOK|HIÁNYZIK|NENÍ_K_DISPOZICI)`

var (
	// missingValue is how programs and spreadsheets say that they have no number.
	missingValue = regexp.MustCompile(`(?i)^(#?n/?a|<na>|null|none|nil|missing|[-–—?.]|err:\d{3}|` + sheetError + `)$`)
	// startsWithCell matches a line whose # starts no comment: that of an error, or the name of a column.
	startsWithCell = regexp.MustCompile(`^(#N/A|(` + sheetError + `)($|[,;|\t]| +[-+.\d#])|#[,;]\pL)`)
	imaginary      = regexp.MustCompile(`^\(?(?:(.*[\d.,]) ?([+-]) ?)?([+-]?[\d.,]+(?:[eE][+-]?\d+)?) ?(?:[ij]|im)\)?$`)
	// inGroups is a whole number with a mark between its thousands.
	inGroups     = regexp.MustCompile(`^[+-]?[1-9]\d{0,2}(?:[.,'’ \x{a0}\x{2009}\x{202f}]\d{3})+$`)
	endsAsNumber = regexp.MustCompile(`^\S*[.,]\d+([eE][+-]?\d+)?$`)
	lookalikes   = strings.NewReplacer("O", "0", "o", "0", "l", "1", "I", "1")
)

func isComment(line []byte) bool {
	line = bytes.TrimSpace(line)
	return len(line) > 0 && (line[0] == '%' || line[0] == '#' && !startsWithCell.Match(line))
}

// notation is how a table writes its numbers.
type notation struct {
	decimal string // "." or ","
	grouped bool   // the other of the two may stand between thousands
}

// numberParts returns the text of a cell's real part, and of any imaginary part.
func numberParts(cell string) []string {
	cell = strings.ReplaceAll(width.Fold.String(cell), "\u2212", "-")
	if !strings.ContainsAny(cell, "ij") {
		return []string{cell}
	}
	switch match := imaginary.FindStringSubmatch(cell); {
	case match == nil:
		return []string{cell}
	case match[1] == "":
		return []string{"0", match[3]}
	case match[2] == "+": // numpy.savetxt may write 1+-2j
		return []string{match[1], match[3]}
	default:
		return []string{match[1], "-" + match[3]}
	}
}

// parse reads a real number.
func (n notation) parse(word string) (number, bool) {
	whole, fraction, hasFraction := strings.Cut(word, n.decimal)
	if strings.ContainsFunc(whole, isGroupMark) {
		if !inGroups.MatchString(whole) || !n.grouped && strings.ContainsAny(whole, ".,") {
			return number{}, false
		}
		whole = strings.Join(strings.FieldsFunc(whole, isGroupMark), "")
	}
	if hasFraction {
		whole += "." + fraction
	}
	return scanAnySpelling(whole)
}

func isGroupMark(c rune) bool {
	return c == '.' || c == ',' || c == '\'' || c == '’' || unicode.IsSpace(c)
}

// readings returns whether a real number can have a decimal point, and a decimal comma.
func readings(word string) (point, comma bool) {
	_, point = notation{".", true}.parse(word)
	_, comma = notation{",", true}.parse(word)
	return point, comma
}

// isNumber reports whether a cell is a number in some notation, finite or not.
func isNumber(cell string) bool {
	if _, plain := scanWord(cell); plain {
		return true
	}
	for _, part := range numberParts(cell) {
		if point, comma := readings(part); !point && !comma && !notFinite.MatchString(part) {
			return false
		}
	}
	return true
}

// isName reports whether a cell is text, and neither a number, a mistyped one, nor the sign of a missing one.
func isName(cell string) bool {
	if missingValue.MatchString(cell) {
		return false
	}
	if !strings.ContainsFunc(cell, unicode.IsDigit) {
		return !isNumber(cell)
	}
	startsAsWord := strings.IndexFunc(strings.TrimLeft(cell, "([_"), unicode.IsLetter) == 0
	return startsAsWord && !isNumber(lookalikes.Replace(cell)) && !endsAsNumber.MatchString(cell)
}

// countCells returns how many cells are not empty and pass the test, which may be nil.
func countCells(cells []string, test func(string) bool) (n int) {
	for _, cell := range cells {
		if cell != "" && (test == nil || test(cell)) {
			n++
		}
	}
	return n
}

// allNumbers reports whether the cells hold numbers, and nothing else.
func allNumbers(cells []string) bool {
	filled := countCells(cells, nil)
	return filled > 0 && countCells(cells, isNumber) == filled
}

// isDigits reports whether a cell is a whole number without a sign.
func isDigits(cell string) bool { return cell != "" && strings.Trim(cell, "0123456789") == "" }
