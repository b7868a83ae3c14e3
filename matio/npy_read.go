package matio

import (
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// npyArray is a NumPy array whose header has been read.
type npyArray struct {
	npyHeader
	from     *codec // of the elements, once unpacked
	count    int
	data     io.Reader
	size     int64 // bytes that the input is known to have, or −1
	progress func()
}

func openNPY(s *source, opts *ReadOptions) (content, error) {
	a, err := openNPYArray(s, s.size, s.reportProgress, opts)
	if err != nil {
		return content{}, err
	}
	c, err := a.content(NPY, opts)
	// A plain file's size tells at once that it is cut short.
	if left := s.size - s.raw.done + int64(s.Buffered()); err == nil && s.size >= 0 && !s.gzipped && int(left)/a.itemBytes() < a.count {
		err = a.endsEarly(int(left) / a.itemBytes())
	}
	return c, err
}

func openNPYArray(r io.Reader, size int64, progress func(), opts *ReadOptions) (*npyArray, error) {
	h, err := readNPYHeader(r, opts)
	if err != nil {
		return nil, err
	}
	kind, err := h.kind()
	if err != nil {
		return nil, err
	}
	const pastEveryLimit = 1 << 52
	count := int(min(countElements(h.shape), pastEveryLimit))
	return &npyArray{npyHeader: h, from: codecOf(kind), count: count, data: r, size: size, progress: progress}, nil
}

// content describes the array as a file's whole content.
func (a *npyArray) content(format Format, opts *ReadOptions) (content, error) {
	h := a.describe(format, a.from.kind)
	h.Rows, h.Cols = asMatrix(a.shape)
	h.Entries, h.Dense = a.count, true
	return content{header: h, shape: a.shape, kind: a.from.kind, body: a}, cmp.Or(opts.checkElements(a.shape...), opts.checkAxes(a.shape))
}

func (a *npyArray) decode(t *entries, _ bool) error {
	if err := a.read(t); err != nil {
		return err
	}
	return t.checkFinite()
}

func (a *npyArray) itemBytes() int {
	if a.code == halfCode {
		return 2
	}
	return a.from.size
}

func (a *npyArray) endsEarly(found int) error {
	return endsEarly(a.count, found, "element", "elements")
}

// read consumes the input, and gives t the elements in its own kind.
func (a *npyArray) read(t *entries) error {
	if t.layout = byRow; a.fortran {
		t.layout = byColumn
	}
	if err := hostmem.Check(a.count, t.size); err != nil {
		return err
	}
	const step = 1 << 15
	direct := t.kind == a.from.kind && a.code != halfCode
	var scratch []byte
	if !direct {
		scratch = make([]byte, min(step, a.count)*a.from.size)
	}
	for done := 0; done < a.count; done += step {
		n := min(step, a.count-done)
		if (done+n)*t.size > cap(t.val) {
			if err := t.reserve(trusted(done+n, int(a.size)/a.itemBytes(), a.count)); err != nil {
				return err
			}
		}
		t.resize(done + n)
		chunk := t.val[done*t.size:]
		if !direct {
			chunk = scratch[:n*a.from.size]
		}
		if got, err := io.ReadFull(a.data, chunk[:n*a.itemBytes()]); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return a.endsEarly(done + got/a.itemBytes())
		} else if err != nil {
			return err
		}
		a.unpack(chunk, n)
		if a.progress(); direct {
			continue
		}
		if k := t.cast(t.val[done*t.size:], chunk, a.from); k >= 0 {
			return fault.In(t.describe(done+k), t.cannotHold(a.from.show(a.from.load(chunk, k))))
		}
	}
	defer a.progress()
	return a.checkEnd()
}

// checkEnd reads on to the end, where gzip and zip have their checksums.
func (a *npyArray) checkEnd() error {
	extra, err := io.CopyN(io.Discard, a.data, 1)
	if extra > 0 {
		return malformed("data follows the %s that the array declares; save one array in each file, or use numpy.savez", counted(a.count, "element", "elements"))
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// unpack turns the n stored elements at the start of chunk into ones of the kind a.from.
func (a *npyArray) unpack(chunk []byte, n int) {
	if width := a.itemBytes() / a.from.parts; a.bigEndian {
		for part := range slices.Chunk(chunk[:n*a.itemBytes()], width) {
			slices.Reverse(part)
		}
	}
	switch a.code {
	case halfCode:
		for k := n - 1; k >= 0; k-- {
			a.from.setPart(chunk, k, math.Float64bits(fromHalf(binary.LittleEndian.Uint16(chunk[2*k:]))))
		}
	case boolCode:
		for k, truth := range chunk {
			chunk[k] = min(truth, 1)
		}
	}
}

// fromHalf returns the value of an IEEE binary16 number.
func fromHalf(bits uint16) float64 {
	exponent, fraction := int(bits>>10&31), float64(bits&1023)
	x := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		x = math.Ldexp(fraction, -24)
	case exponent == 31 && fraction == 0:
		x = math.Inf(1)
	case exponent == 31:
		x = math.NaN()
	}
	if bits>>15 != 0 {
		return -x
	}
	return x
}

// readAs returns the elements in row-major order.
func (a *npyArray) readAs(kind elem.Kind) ([]byte, error) {
	t := newEntries(codecOf(kind), a.shape...)
	err := a.read(t)
	if err == nil {
		err = t.fillByRow()
	}
	return t.val, err
}
