package matio

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/basalt-go/basalt/internal/elem"
)

func (out *output) writeMarket(t *entries) (err error) {
	if out.Symmetry == Hermitian && t.parts == 1 {
		out.Symmetry = Symmetric
	}
	if out.Symmetry != General && !out.mirrored {
		if t, err = t.confirm(out.Symmetry); err != nil {
			return err
		}
	}
	if t.layout == listed || len(t.val) == 0 { // SciPy 1.18 crashes on an array without rows
		out.marketCoordinates(t)
	} else {
		out.denseHead(t)
		out.denseBody(t)
	}
	return out.flush()
}

func (out *output) marketHead(t *entries, format string, sizes ...any) {
	out.buffer = fmt.Appendf(out.buffer, "%%%%MatrixMarket matrix %s %s %s\n", format, out.marketField(t), out.Symmetry)
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(out.Comment)) {
		out.buffer = fmt.Appendf(out.buffer, "%%%s\n", strings.TrimSuffix(line, "\n"))
	}
	out.buffer = fmt.Appendln(out.buffer, sizes...)
}

// marketField returns the banner's field. Readers take "integer" to mean int64, so
// larger values get a word of their own.
func (out *output) marketField(t *entries) string {
	switch {
	case out.pattern:
		return patternField
	case t.parts == 2:
		return complexField
	case t.class == floating:
		return realField
	case t.kind == elem.Uint64 && len(t.val) > 0 && slices.Max(elem.FromBytes[uint64](t.val)) > math.MaxInt64:
		return unsignedField
	}
	return integerField
}

func (out *output) marketCoordinates(t *entries) {
	all, count := out.Symmetry == General, 0
	for k, i := range t.row {
		if all || i >= t.col[k] {
			count++
		}
	}
	out.marketHead(t, "coordinate", t.rows, t.cols, count)
	for k := 0; k < len(t.row) && out.flushFull(); k++ {
		if !all && t.row[k] < t.col[k] {
			continue
		}
		out.buffer = append(strconv.AppendInt(out.buffer, int64(t.row[k])+1, 10), ' ')
		out.buffer = strconv.AppendInt(out.buffer, int64(t.col[k])+1, 10)
		if !out.pattern {
			out.buffer = append(out.buffer, ' ')
			out.marketValue(t, k)
		}
		out.buffer = append(out.buffer, '\n')
	}
}

func (out *output) marketArray(t *entries) {
	for j := range t.cols {
		for i := out.Symmetry.firstRow(j); i < t.rows; i++ {
			out.marketValue(t, t.offset(i, j))
			if out.buffer = append(out.buffer, '\n'); !out.flushFull() {
				return
			}
		}
	}
}

func (out *output) marketValue(t *entries, k int) {
	v := t.at(k)
	if out.appendPart(t, v[0]); t.parts == 2 {
		out.buffer = append(out.buffer, ' ')
		out.appendPart(t, v[1])
	}
}
