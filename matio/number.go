package matio

import (
	"math"
	"regexp"
	"strings"
)

// number is a word of a file that is known to be a finite number.
type number struct {
	decimal
	text string // as strconv takes it
}

var (
	// Fortran leaves the letter out of an exponent of three digits.
	bareExponent = regexp.MustCompile(`^([+-]?\d*\.\d+)([+-]\d{3})$`)
	notFinite    = regexp.MustCompile(`(?i)^[+-]?([qs]?nan[qs]?(\(\w*\))?|inf(inity)?|1\.#[a-z]+\d*)$`)
	withCommas   = regexp.MustCompile(`(?i)^[+-]?[\d.]*(,\d+)+[\d.]*([ed][+-]?\d+)?$`)
)

// parseNumber reads a word in any accepted spelling, or says what is wrong with
// it. The role, such as "value", is for messages.
func parseNumber(word, role string) (number, error) {
	if n, ok := scanAnySpelling(word); ok {
		return n, nil
	}
	respelled := strings.ReplaceAll(word, "\u2212", "-")
	switch {
	case notFinite.MatchString(respelled):
		return number{}, malformed("%s %s is not a finite number", role, quoted(word))
	case withCommas.MatchString(respelled):
		return number{}, malformed("%s %s has a decimal comma or a thousands separator; write numbers like 1234.5", role, quoted(word))
	}
	return number{}, malformed("%s %s is not a number%s", role, quoted(word), separatorHint(word))
}

func scanAnySpelling(word string) (number, bool) {
	if n, ok := scanWord(word); ok {
		return n, true
	}
	return scanWord(bareExponent.ReplaceAllString(strings.ReplaceAll(word, "\u2212", "-"), "${1}e${2}"))
}

func scanWord(word string) (number, bool) {
	padded := append(append(make([]byte, 0, 64), word...), make([]byte, padding)...)
	d, end := scanDecimal(padded, 0)
	if end != len(word) {
		return number{}, false
	}
	if mark := strings.IndexAny(word, "dDqQ"); mark >= 0 {
		word = word[:mark] + "e" + word[mark+1:]
	}
	return number{d, word}, true
}

// parseWhole reads a size or an index, which may be spelled like 3.0 or 3e0.
// Huge values saturate.
func parseWhole(word, role string) (int64, error) {
	n, err := parseNumber(word, role)
	if err != nil {
		return 0, err
	}
	magnitude, whole := n.magnitude()
	switch {
	case !whole && n.exponent < 0:
		return 0, malformed("%s %s is not a whole number", role, quoted(word))
	case !whole || magnitude > math.MaxInt64:
		magnitude = math.MaxInt64
	}
	if n.negative {
		return -int64(magnitude), nil
	}
	return int64(magnitude), nil
}

// separatorHint returns advice to append to a message about text that looks like CSV.
func separatorHint(text string) string {
	if strings.ContainsAny(text, ",;") {
		return "; separate numbers with spaces, not commas or semicolons"
	}
	return ""
}

// dataWords returns the words of a line up to any comment.
func dataWords(line []byte) []string {
	data, _, _ := strings.Cut(string(line), "%")
	return strings.Fields(data)
}
