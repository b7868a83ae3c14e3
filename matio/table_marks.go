package matio

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

var (
	twoWholeNumbers = regexp.MustCompile(`^([+-]?)(\d+)(?:,(\d+)(?:[eE][+-]?\d+)?)?$`)
	leadingZero     = regexp.MustCompile(`,0\d|^-0,`)
	// groupedByBlanks is what few rows of several numbers have: a comma, a leading zero or a no-break space.
	groupedByBlanks = regexp.MustCompile(`,| 0\d\d|[\x{a0}\x{2009}\x{202f}]`)
)

// weighCommas decides whether lines such as 1,5 are two columns or one, and returns the separator.
func (t *table) weighCommas() (byte, error) {
	rows := t.sample
	var above []byte
	for len(rows) > 0 && !startsAsNumber(rows[0].text) {
		above, rows = rows[0].text, rows[1:]
	}
	var example *sampleLine
	var words []string
	for k, row := range rows {
		word := string(bytes.TrimSpace(row.text[:min(len(row.text), glanceBytes)]))
		if strings.ContainsAny(word, " \tij") || !isNumber(word) {
			return ',', nil
		}
		if words = append(words, word); example == nil && strings.Contains(word, ",") {
			example = &rows[k]
		}
	}
	switch {
	case example == nil || t.opts.Decimal == '.':
		return ',', nil
	case t.opts.Decimal == ',':
		return ' ', nil
	case bytes.Contains(above, []byte(",")) && !bytes.Contains(above, []byte(", ")):
		return ',', nil
	case slices.ContainsFunc(words, leadingZero.MatchString):
		return ' ', nil
	}
	shown := quoted(string(bytes.TrimSpace(example.text)))
	switch {
	case slices.ContainsFunc(words, func(word string) bool { return !twoWholeNumbers.MatchString(word) }):
		if bytes.Contains(example.text, []byte(".")) {
			t.doubts.add(example.number, always, "%s is taken for several numbers; if it is one, set ReadOptions.Separator to ' ', and if not, to ','", shown)
		}
	case above != nil && !bytes.Contains(above, []byte(",")) || looksDecimal(words):
		return 0, atLine(example.number, malformed("%s may be one number or two; for decimal commas set ReadOptions.Decimal to ',', "+
			"and for two columns set ReadOptions.Separator to ','", shown))
	default:
		t.doubts.add(example.number, unlessWholeAsked, "%s is taken for two numbers; for decimal commas set ReadOptions.Decimal to ',', "+
			"and for two columns ReadOptions.Separator to ','", shown)
	}
	return ',', nil
}

// weighSpaces looks for lines such as 1 234,5, which may be one number each.
func (t *table) weighSpaces() error {
	const advice = "for one set ReadOptions.Separator to ';', and for several to ' '"
	var refusal error
	var first doubts
	for _, row := range t.sample {
		if !startsAsNumber(row.text) {
			continue
		}
		word := string(bytes.TrimSpace(row.text[:min(len(row.text), glanceBytes)]))
		if !isNumber(word) {
			return nil
		}
		switch {
		case refusal != nil || len(strings.Fields(word)) == 1:
		case groupedByBlanks.MatchString(word):
			refusal = atLine(row.number, malformed("%s may be one number or several; %s", quoted(word), advice))
		case first == nil:
			first.add(row.number, unlessSquare, "%s is taken for several numbers, though it may be one; %s", quoted(word), advice)
		}
	}
	t.doubts = append(t.doubts, first...)
	return refusal
}

// looksDecimal reports whether lines that match twoWholeNumbers show some sign of being one number each.
func looksDecimal(words []string) bool {
	var negative, long, zeros, longer, fives, tenths int
	for _, word := range words {
		match := twoWholeNumbers.FindStringSubmatch(word)
		sign, whole, fraction := match[1], match[2], match[3]
		switch {
		case fraction == "", len(whole) == 1 && strings.Contains(word, "E"):
			return true
		case strings.HasSuffix(fraction, "0"):
			zeros++
		case strings.HasSuffix(fraction, "5"):
			fives++
		}
		if sign == "-" {
			negative++
		}
		if len(fraction) >= 3 && len(fraction) > len(whole) {
			long++
		}
		if len(fraction) > len(whole) {
			longer++
		}
		if len(fraction) == 1 && len(whole) > 1 && !strings.HasSuffix(whole, "0") {
			tenths++
		}
	}
	n := len(words)
	return long == n && zeros < n || 3*zeros < n && (long > 0 || fives == n || n > 2 && (negative > 0 || 2*longer > n || 2*tenths > n))
}

// settleNotation takes the decimal mark from the first number in the rows that shows it. The mark
// stays open if they have none.
func (t *table) settleNotation(rows []sampleLine) error {
	var doubt error
	for _, row := range rows {
		cells := t.withoutLabel(row.cells)
		for _, cell := range cells[:min(len(cells), sampleLines)] {
			for _, word := range numberParts(cell) {
				if !strings.ContainsAny(word, ".,") {
					continue
				}
				point, comma := readings(word)
				// Only semicolons cast doubt on a point.
				if point && comma && doubt == nil && (t.separator == ';' || strings.Contains(word, ",")) {
					doubt = atLine(row.number, malformed("%s has either a decimal mark or a mark between thousands; "+
						"set ReadOptions.Decimal to ',' or '.'", quoted(cell)))
				}
				if point == comma {
					continue
				}
				shown := notation{decimal: "."}
				if comma {
					shown.decimal = ","
				}
				if t.decimal == "" {
					t.decimal = shown.decimal
				}
				if _, plain := shown.parse(word); t.decimal == shown.decimal && (!plain || t.separator == ',' && point) {
					t.grouped = true
				}
			}
		}
	}
	if t.decimal != "" {
		return nil
	}
	if slices.ContainsFunc(rows, func(row sampleLine) bool { return bytes.ContainsRune(row.text, '.') }) {
		t.decimal = "."
	}
	return doubt
}
