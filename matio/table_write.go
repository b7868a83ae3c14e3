package matio

import (
	"bytes"
	"math"
)

// tableRows writes a line for each row.
func (out *output) tableRows(t *entries) {
	// Alone on its line, 1,5 would also be two numbers.
	quote := t.cols == 1 && out.Decimal == ','
	for k := 0; k < t.len() && out.flushFull(); k++ {
		if quote {
			out.buffer = append(out.buffer, '"')
		}
		v := t.at(k)
		if out.tablePart(t, v[0]); t.parts == 2 {
			if !math.Signbit(math.Float64frombits(v[1])) {
				out.buffer = append(out.buffer, '+')
			}
			out.tablePart(t, v[1])
			out.buffer = append(out.buffer, 'j')
		}
		if quote {
			out.buffer = append(out.buffer, '"')
		}
		end := byte(out.Separator)
		if (k+1)%t.cols == 0 {
			end = '\n'
		}
		out.buffer = append(out.buffer, end)
	}
}

// tablePart gives a whole float a decimal mark, so that no reader takes it for an integer, an index or a name.
func (out *output) tablePart(t *entries, part uint64) {
	start := len(out.buffer)
	out.appendPart(t, part)
	if point := bytes.IndexByte(out.buffer[start:], '.'); point >= 0 {
		out.buffer[start+point] = byte(out.Decimal)
	} else if t.class == floating && bytes.IndexByte(out.buffer[start:], 'e') < 0 {
		out.buffer = append(out.buffer, byte(out.Decimal), '0')
	}
}
