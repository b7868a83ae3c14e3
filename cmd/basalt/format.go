package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/basalt-go/basalt"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// number is a float64 that JSON shows as null where it is not finite.
type number float64

func (n number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

// numbers never returns nil, so that JSON shows a list.
func numbers(values []float64) []number {
	list := make([]number, len(values))
	for k, v := range values {
		list[k] = number(v)
	}
	return list
}

// report is a command's result: its fields are the JSON, and text is the summary for people.
type report interface{ text() table }

func printReport(w io.Writer, r report, asJSON bool) error {
	if asJSON {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(r)
	}
	_, err := io.WriteString(w, strings.Join(r.text(), ""))
	return err
}

// table is lines of a label and a text.
type table []string

func (t *table) add(label, format string, args ...any) {
	*t = append(*t, fmt.Sprintf("%-10s %s\n", label, printable(fmt.Sprintf(format, args...))))
}

// printable escapes what could act on a terminal or break a line.
func printable(text string) string {
	var safe strings.Builder
	for _, r := range text {
		if strconv.IsGraphic(r) {
			safe.WriteRune(r)
		} else {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return safe.String()
}

// libraryCall matches the function's name that leads a library error, and keeps its argument.
var libraryCall = regexp.MustCompile(`^(?:backend|basalt|blas|cuda|dist|eigen|factor|gallery|matio|mkl|openblas|precond|solve|trace|vml)\.[A-Z][\w.]*(?:: |\((".*?")\)(: ))`)

// explain returns the text of err for someone who called no Go function, and whose files count from 1.
func explain(err error) string {
	text := err.Error()
	for libraryCall.MatchString(text) {
		text = libraryCall.ReplaceAllString(text, "$1$2")
	}
	if pivot := new(basalt.PivotError); errors.As(err, &pivot) {
		fromOne := *pivot
		fromOne.Index++
		text = strings.Replace(text, pivot.Error(), strings.TrimSuffix(fromOne.Error(), " (counting from 0)"), 1)
	}
	return optionFlags.Replace(text)
}

// reworded is an error with a text in the command's terms.
type reworded struct {
	cause error
	text  string
}

func (e reworded) Error() string { return e.text }
func (e reworded) Unwrap() error { return e.cause }

// grouped returns n with commas between the thousands.
func grouped(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// counted returns n with the right form of a noun.
func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return grouped(n) + " " + many
}

func shape(rows, cols int) string { return grouped(rows) + " × " + grouped(cols) }

// listed returns "a, b and c", for the conjunction "and".
func listed(items []string, conjunction string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

func duration(seconds float64) string {
	if seconds < 0.9995 {
		return fmt.Sprintf("%.3g ms", 1000*seconds)
	}
	return fmt.Sprintf("%.2f s", seconds)
}
