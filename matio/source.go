package matio

import (
	"bufio"
	"errors"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"
)

const (
	gzipMagic       = "\x1f\x8b"
	readBufferBytes = 64 << 10
)

// source is the input after decompression, held to ReadOptions.MaxBytes.
type source struct {
	*bufio.Reader
	raw      *meter
	gzipped  bool
	size     int64 // before decompression; −1 when unknown
	progress func(done, total int64)
}

func newSource(r io.Reader, opts ReadOptions) (*source, error) {
	s := &source{raw: &meter{r: r}, size: remainingBytes(r), progress: opts.Progress}
	content := bufio.NewReaderSize(s.raw, s.bufferBytes())
	limited := s.raw
	if hasAt(content, 0, gzipMagic) {
		unzipped, err := gzip.NewReader(content)
		if err != nil {
			return nil, s.explainGzip(err)
		}
		s.gzipped, limited = true, &meter{r: unzipped, explain: s.explainGzip}
		content = bufio.NewReaderSize(limited, readBufferBytes)
	} else if max(s.size, s.raw.done) > opts.MaxBytes {
		return nil, tooManyBytes(opts.MaxBytes)
	}
	s.Reader, limited.limit = content, opts.MaxBytes
	return s, nil
}

// bufferBytes returns the size of a buffer for the content, which for a small plain input holds it all, even recoded.
func (s *source) bufferBytes() int {
	if s.size < 0 || s.gzipped {
		return readBufferBytes
	}
	return int(min(2*s.size+512, readBufferBytes))
}

// hasAt reports whether the unread input holds magic at the given offset. A
// failure to read comes back on the next Read, since a meter repeats it.
func hasAt(r *bufio.Reader, offset int, magic string) bool {
	head, err := r.Peek(offset + len(magic))
	return err == nil && string(head[offset:]) == magic
}

func (s *source) reportProgress() {
	if s.progress != nil {
		s.progress(s.raw.done, s.size)
	}
}

func (s *source) explainGzip(err error) error {
	switch {
	case !errors.Is(s.raw.err, io.EOF) && errors.Is(err, s.raw.err):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return malformed("the gzip data is truncated: it ends early, after %d bytes", s.raw.done)
	}
	return malformed("the gzip data is damaged: %v", err)
}

// remainingBytes returns how much r has left to give, or −1.
func remainingBytes(r io.Reader) int64 {
	switch r := r.(type) {
	case interface{ Len() int }:
		return int64(r.Len())
	case *os.File:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			if at, err := r.Seek(0, io.SeekCurrent); err == nil && at < info.Size() {
				return info.Size() - at
			}
		}
	}
	return -1
}

// meter counts the bytes read through it. It repeats its first error.
type meter struct {
	r       io.Reader
	limit   int64             // 0 for none
	explain func(error) error // if set, rewords failures
	done    int64
	err     error
}

func (m *meter) Read(p []byte) (n int, err error) {
	if m.err != nil {
		return 0, m.err
	}
	n, m.err = m.r.Read(p)
	m.done += int64(n)
	if excess := m.done - m.limit; m.limit > 0 && excess > 0 {
		n, m.err = n-int(excess), tooManyBytes(m.limit)
	} else if m.explain != nil && m.err != nil && !errors.Is(m.err, io.EOF) {
		m.err = m.explain(m.err)
	}
	return n, m.err
}

func tooManyBytes(limit int64) error {
	return pastLimit("the uncompressed input has too many bytes", limit, "MaxBytes")
}

// inPlace returns the whole input for random access, or nil if it has to be read in order.
func (s *source) inPlace() io.ReaderAt {
	file, seekable := s.raw.r.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !seekable || s.gzipped || s.size < 0 {
		return nil
	}
	end, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil
	}
	return io.NewSectionReader(file, end-s.size, s.size)
}
