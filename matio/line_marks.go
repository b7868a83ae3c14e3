package matio

import (
	"sort"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// lineMarks gives the lines of entries, for faults that show only later.
type lineMarks []lineMark

// lineMark gives an entry's line. Up to the next mark, each entry takes one line.
type lineMark struct {
	entry int
	line  int64
}

// add records the line of an entry that lies at or after all marks so far.
func (m *lineMarks) add(entry int, line int64) error {
	marks := *m
	if n := len(marks); n > 0 && marks[n-1].entry == entry {
		marks = marks[:n-1]
	} else if n > 0 && line-marks[n-1].line == int64(entry-marks[n-1].entry) {
		return nil
	} else if n == cap(marks) {
		if err := hostmem.Check(2*n, elem.Size[lineMark]()); err != nil {
			return err
		}
	}
	*m = append(marks, lineMark{entry, line})
	return nil
}

func (m lineMarks) lineOf(entry int) int64 {
	mark := m[sort.Search(len(m), func(k int) bool { return m[k].entry > entry })-1]
	return mark.line + int64(entry-mark.entry)
}
