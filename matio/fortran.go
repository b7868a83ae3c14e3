package matio

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"
)

// fortranFormat is a Fortran format of one repeated field, such as (1P,4E20.12).
type fortranFormat struct {
	perLine, width int
	integer        bool
	decimals       int // implied where a field has no point
	scale          int // the P factor, which counts where a field has no exponent
}

var (
	fortranFormats = regexp.MustCompile(`\((?:[^()]|\([^()]*\))*\)`)
	fortranGrammar = regexp.MustCompile(`^\((?:([+-]?\d\d?)P,?)?(\d{0,4})(?:\((?:(\d\d?)X,?)?)?(?:([+-]?\d\d?)P,?)?(\d{0,4})` +
		`(I|E[SN]?|[DFG])(\d{1,3})(?:\.(\d{1,3}))?(?:E\d)?(?:,(\d\d?)X\)|\))?\)$`)
	fortranNumber = regexp.MustCompile(`^([+-]?(?:\d+\.?\d*|\.\d+))(?:[EeDdQq]([+-]?\d{1,9})|([+-]\d{1,9}))?$`)
)

func parseFortranFormat(text string) (f fortranFormat, err error) {
	match := fortranGrammar.FindStringSubmatch(strings.ToUpper(strings.ReplaceAll(text, " ", "")))
	if match != nil {
		at := func(k int) int { n, _ := strconv.Atoi(match[k]); return n } // an absent part is 0
		f = fortranFormat{max(at(2), 1) * max(at(5), 1), at(3) + at(7) + at(9), match[6] == "I", at(8), cmp.Or(at(4), at(1))}
	}
	if f.width == 0 {
		return f, malformed("the Fortran format %s is not one repeated field, like (16I5) or (1P,4E20.12)", quoted(text))
	}
	return f, nil
}

// split appends the fields of a line, and reports whether they stand in the format's columns. Fields
// there may touch. Many programs keep to no columns, so numbers between blanks are taken too.
func (f *fortranFormat) split(fields [][]byte, line []byte) (_ [][]byte, inColumns bool) {
	width, columns := f.width, bytes.TrimRight(line[:min(len(line), f.perLine*f.width)], " \t")
	if !f.aligned(line, len(columns)) {
		if words := bytes.Fields(line); f.standAlone(words) {
			return append(fields, words...), false
		}
		if width > 8 && len(columns)%width != 0 && len(columns)%(width-1) == 0 {
			width-- // SciPy writes reals one column narrower than it declares
		}
	}
	for ; len(columns) > 0; columns = columns[min(width, len(columns)):] {
		fields = append(fields, bytes.TrimSpace(columns[:min(width, len(columns))]))
	}
	return fields, true
}

// aligned reports whether every word in the first n bytes ends where a field does. Cards may be numbered from column 73.
func (f *fortranFormat) aligned(line []byte, n int) bool {
	const cardColumns = 72
	if n < cardColumns && len(bytes.TrimSpace(line[n:min(len(line), cardColumns)])) > 0 {
		return false
	}
	for k := 1; k <= n; k++ {
		if line[k-1] != ' ' && (k == n || line[k] == ' ') && k%f.width != 0 || line[k-1] == '\t' {
			return false
		}
	}
	return true
}

// standAlone reports whether each word is one number, and not fields that touch or a part of one.
func (f *fortranFormat) standAlone(words [][]byte) bool {
	for _, word := range words {
		if len(word) > f.width && bytes.IndexByte(word, '.') < 0 {
			return false
		}
		if _, plain := scanWord(string(word)); !plain && !fortranNumber.Match(word) {
			return false
		}
	}
	return true
}

// number reads a field. In columns it follows Fortran: blanks do not count, an empty field is zero,
// and the format's decimals and scale apply. Other numbers are taken as written.
func (f *fortranFormat) number(field []byte, inColumns bool) (number, error) {
	word, asWritten := string(field), f.integer || !inColumns
	if n, ok := scanWord(word); ok && (asWritten || strings.Contains(word, ".") && (f.scale == 0 || strings.Contains(n.text, "e") || strings.Contains(word, "E"))) {
		return n, nil
	}
	match := fortranNumber.FindStringSubmatch(cmp.Or(strings.ReplaceAll(word, " ", ""), "0"))
	if match == nil {
		return parseNumber(word, "value")
	}
	exponent, _ := strconv.Atoi(match[2] + match[3]) // 0 if there is none
	if !asWritten && match[2]+match[3] == "" {
		exponent = -f.scale
	}
	if !asWritten && !strings.Contains(word, ".") {
		exponent -= f.decimals
	}
	return parseNumber(match[1]+"e"+strconv.Itoa(exponent), "value")
}
