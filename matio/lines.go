package matio

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

// padding is the spare capacity after a run of lines, so that scanners can load
// eight bytes at any position in it.
const padding = 8

// errLongLine stands for longLine until the line's number is known.
var errLongLine = errors.New("line is too long")

// lineSplitter cuts a stream into runs of whole lines. LF, CRLF and CR end a line.
type lineSplitter struct {
	text     io.Reader
	maxLine  int
	progress func() // called after each run
	pending  []byte // read, but not yet handed out
	err      error  // what ended the stream
	// unterminated is set once a last line has been given the end that it lacked.
	unterminated bool
}

// next reads at least size bytes, if there are that many, into buf's memory and
// returns the whole lines among them. With the last lines it returns io.EOF, or
// the failure that came after them.
func (s *lineSplitter) next(buf []byte, size int) ([]byte, error) {
	const leastRead = 4 << 10
	defer s.progress()
	buf = append(buf[:0], s.pending...)
	end := wholeLines(buf)
	for s.err == nil && (end == 0 || len(buf) < size) {
		if len(buf)-end-1 > s.maxLine { // the last byte may be a CR
			s.err = errLongLine
			break
		}
		// A small input never makes the buffer grow to size.
		had, room := len(buf), max(min(size-len(buf), max(cap(buf)-len(buf)-1-padding, len(buf))), min(size, leastRead))
		if buf, s.err = withRoom(buf, room+1+padding); s.err != nil {
			break
		}
		var n int
		n, s.err = s.text.Read(buf[had : had+room])
		buf = buf[:had+n]
		from := max(had-1, 0)
		if whole := wholeLines(buf[from:]); whole > 0 {
			end = from + whole
		}
	}
	if errors.Is(s.err, io.EOF) && end < len(buf) {
		s.unterminated = buf[len(buf)-1] != '\r'
		buf = append(buf, '\n')
		end = len(buf)
	}
	s.pending = append(s.pending[:0], buf[end:]...)
	return slices.Grow(buf[:end], padding), s.err
}

// unread puts back the tail of what next returned.
func (s *lineSplitter) unread(lines []byte) { s.pending = slices.Concat(lines, s.pending) }

// lineReader takes the lines of a lineSplitter one at a time.
type lineReader struct {
	*lineSplitter
	runBytes  int
	run, rest []byte
	runErr    error
	number    int64 // of the last line read
}

// read returns the next line without its end, or io.EOF after the last. The line is valid
// until the next call, and its end and padding lie behind it.
func (l *lineReader) read() (line []byte, err error) {
	for len(l.rest) == 0 {
		if errors.Is(l.runErr, errLongLine) {
			return nil, &ParseError{l.number + 1, longLine(l.maxLine)}
		}
		if l.runErr != nil {
			return nil, l.runErr
		}
		l.run, l.runErr = l.next(l.run, l.runBytes)
		l.rest = l.run
	}
	line, l.rest = cutLine(l.rest)
	if l.number++; len(line) > l.maxLine {
		return nil, l.blame(longLine(l.maxLine))
	}
	return line, nil
}

// blame puts err, unless that is nil, on the last line read.
func (l *lineReader) blame(err error) error { return atLine(l.number, err) }

// wholeLines returns the length of text through its last sure line end. A final
// CR is not one, since an LF may follow.
func wholeLines(text []byte) int {
	return bytes.LastIndexAny(bytes.TrimSuffix(text, []byte{'\r'}), "\r\n") + 1
}

// cutLine splits whole lines into the first, without its end, and the others.
func cutLine(lines []byte) (line, rest []byte) {
	end := 0
	for !isLineEnd(lines[end]) {
		end++
	}
	rest = lines[end+1:]
	if lines[end] == '\r' && len(rest) > 0 && rest[0] == '\n' {
		rest = rest[1:]
	}
	return lines[:end], rest
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }
