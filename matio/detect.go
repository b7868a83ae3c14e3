package matio

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// openContent tells the format, unless the options do, and reads the header.
func openContent(s *source, opts *ReadOptions) (content, error) {
	format := opts.Format
	switch {
	case format == NPY, format == "" && hasAt(s.Reader, 0, npyMagic):
		return openNPY(s, opts)
	case format == NPZ, format == "" && (hasAt(s.Reader, 0, "PK\x03\x04") || hasAt(s.Reader, 0, "PK\x05\x06")):
		return openNPZ(s, opts)
	}
	for _, f := range foreignFormats {
		if hasAt(s.Reader, f.offset, f.magic) {
			return content{}, foreign(f.name, f.advice)
		}
	}
	text := bufio.NewReaderSize(transform.NewReader(s, unicode.BOMOverride(transform.Nop)), s.bufferBytes())
	head, err := text.Peek(text.Size()) // a failure comes back on a later Read
	if len(head) == 0 && errors.Is(err, io.EOF) {
		return content{}, malformed("the input is empty")
	}
	lines := &lineSplitter{text: text, maxLine: opts.maxLine(), progress: s.reportProgress}
	switch format = cmp.Or(format, textFormat(head)); {
	case format == MatrixMarket:
		return openMarket(lines, s.size, opts)
	case format.isBoeing():
		return openBoeing(lines, s.size, opts)
	case bytes.IndexByte(head[:min(len(head), 16)], 0) >= 0:
		return content{}, malformed("the format is unknown: this is binary data, or UTF-16 text without a byte-order mark")
	}
	if opts.MaxLineBytes == 0 && bytes.ContainsAny(head, separators+"\r\n") {
		lines.maxLine = DefaultMaxRowBytes
	}
	return openTable(lines, s.size, opts)
}

// textFormat tells the format of text from how it begins. Text stands for any table.
func textFormat(head []byte) Format {
	var first [][]byte
	for line := range bytes.FieldsFuncSeq(head, func(c rune) bool { return c == '\n' || c == '\r' }) {
		if _, isBanner := bannerWords(line); isBanner {
			return MatrixMarket
		}
		if first = append(first, line); len(first) > 64 && bytes.IndexByte(line, '%') < 0 {
			break
		}
	}
	// The title may be empty.
	for k := 1; k <= 2 && k+1 < len(first); k++ {
		if isBoeingHeader(first[k], first[k+1]) {
			return HarwellBoeing
		}
	}
	return Text
}
