package matio

import (
	"fmt"
	"slices"
	"strings"
)

// doubt says that a table was read in the usual way, and may mean something else.
type doubt struct {
	line int64
	text string // with the options that settle it either way
	// matters reports whether the other reading would give such a result other numbers. If nil, it never would.
	matters func(Header, target) bool
}

func always(Header, target) bool { return true }

// unlessDenseAsked is for a table that may list the entries of a sparse matrix.
func unlessDenseAsked(_ Header, want target) bool { return want.form == cooForm }

// unlessSquare is for a table whose other reading has another shape. By chance, few are square.
func unlessSquare(h Header, _ target) bool { return h.Rows != h.Cols }

// unlessWholeAsked is for two columns that may be one with decimal commas.
func unlessWholeAsked(h Header, want target) bool {
	return unlessSquare(h, want) && codecOf(want.kind).class == floating
}

type doubts []doubt

func (ds *doubts) add(line int64, matters func(Header, target) bool, format string, args ...any) {
	*ds = append(*ds, doubt{line, fmt.Sprintf(format, args...), matters})
}

func (ds doubts) warnings() (warnings []string) {
	for _, d := range ds {
		warnings = append(warnings, fmt.Sprintf("line %d: %s", d.line, d.text))
	}
	return warnings
}

// asHints returns the end of a message about a fault that the doubts may explain.
func (ds doubts) asHints() string { return strings.Join(append([]string{""}, ds.warnings()...), "; ") }

// refusal is for a caller who will see no warning.
func (ds doubts) refusal(h Header, want target) error {
	k := slices.IndexFunc(ds, func(d doubt) bool { return d.matters != nil && d.matters(h, want) })
	if k < 0 {
		return nil
	}
	return atLine(ds[k].line, malformed("the table is ambiguous: %s", ds[k].text))
}
