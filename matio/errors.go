package matio

import (
	"fmt"
	"strings"

	"github.com/basalt-go/basalt/internal/fault"
)

// ParseError is a fault on one line of a text file.
type ParseError struct {
	Line int64 // from 1, counting comments and empty lines
	Err  error
}

func (e *ParseError) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }

// Unwrap returns the cause.
func (e *ParseError) Unwrap() error { return e.Err }

func malformed(format string, args ...any) error {
	return fault.New(fault.ErrInvalid, format, args...)
}

// pastLimit reports that something exceeds the named field of ReadOptions.
func pastLimit[N int | int64](what string, limit N, option string) error {
	return fault.New(fault.ErrTooLarge, "%s; the limit is %d (ReadOptions.%s)", what, limit, option)
}

func longLine(limit int) error {
	return pastLimit("the line has too many bytes", limit, "MaxLineBytes")
}

// quoted returns text from a file, short and safe to print.
func quoted(text string) string {
	const most = 48
	if len(text) > most {
		return fmt.Sprintf("%q...", text[:most])
	}
	return fmt.Sprintf("%q", text)
}

// counted returns n with the right form of a noun.
func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// shapeText returns a shape such as 2×3.
func shapeText(shape []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(shape), "[]"), " ", "×")
}

// atLine blames a line for err, unless that is nil.
func atLine(line int64, err error) error {
	if err == nil {
		return nil
	}
	return &ParseError{line, err}
}

func endsEarly(declared, found int, one, many string) error {
	return malformed("the file ends early: %s declared and %s found", counted(declared, one+" was", many+" were"), counted(found, "was", "were"))
}
