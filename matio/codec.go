package matio

import (
	"encoding/binary"
	"math"

	"github.com/basalt-go/basalt/internal/elem"
)

// class says what the 64 bits of a part are: a float64, an int64 or a uint64.
type class uint8

const (
	floating class = iota
	signed
	unsigned
)

// value is an element of any kind: its real and its imaginary part, each widened to 64 bits.
type value [2]uint64

// codec works on the elements of one kind, so that no reader or writer is generic.
// It takes the host to be little-endian, as all that Basalt supports are.
type codec struct {
	kind        elem.Kind
	class       class
	size        int    // bytes in an element
	parts       int    // 2 for a complex kind, else 1
	width       int    // bytes in a part
	most, least uint64 // the magnitudes of an integer kind's extremes
}

func codecOf(kind elem.Kind) *codec {
	c := &codec{kind: kind, size: kind.Size(), parts: 1, width: kind.Size()}
	switch all := uint64(math.MaxUint64) >> (64 - 8*min(c.size, 8)); kind {
	case elem.Float32, elem.Float64:
	case elem.Complex64, elem.Complex128:
		c.parts, c.width = 2, c.size/2
	case elem.Int8, elem.Int16, elem.Int32, elem.Int64:
		c.class, c.most, c.least = signed, all/2, all/2+1
	default:
		c.class, c.most = unsigned, all
	}
	return c
}

// part returns the k-th part in data.
func (c *codec) part(data []byte, k int) uint64 {
	var bits uint64
	switch c.width {
	case 8:
		return binary.LittleEndian.Uint64(data[8*k:])
	case 4:
		bits = uint64(binary.LittleEndian.Uint32(data[4*k:]))
	case 2:
		bits = uint64(binary.LittleEndian.Uint16(data[2*k:]))
	default:
		bits = uint64(data[k])
	}
	switch spare := 64 - 8*c.width; c.class {
	case floating:
		return math.Float64bits(float64(math.Float32frombits(uint32(bits))))
	case signed:
		return uint64(int64(bits<<spare) >> spare)
	default:
		return bits
	}
}

// setPart sets the k-th part in data to one that the kind can hold.
func (c *codec) setPart(data []byte, k int, part uint64) {
	switch c.width {
	case 8:
		binary.LittleEndian.PutUint64(data[8*k:], part)
	case 4:
		if c.class == floating {
			part = uint64(math.Float32bits(float32(math.Float64frombits(part))))
		}
		binary.LittleEndian.PutUint32(data[4*k:], uint32(part))
	case 2:
		binary.LittleEndian.PutUint16(data[2*k:], uint16(part))
	default:
		data[k] = byte(part)
	}
}

// pack fills data with the parts.
func (c *codec) pack(data []byte, parts []uint64) {
	if c.width == 8 {
		copy(data, elem.Bytes(parts))
		return
	}
	for k, part := range parts {
		c.setPart(data, k, part)
	}
}

func (c *codec) load(data []byte, k int) value {
	if c.parts == 1 {
		return value{c.part(data, k)}
	}
	return value{c.part(data, 2*k), c.part(data, 2*k+1)}
}

func (c *codec) store(data []byte, k int, v value) {
	for p := range c.parts {
		c.setPart(data, k*c.parts+p, v[p])
	}
}

// show returns v as its Go type, for a message.
func (c *codec) show(v value) any {
	data := make([]byte, c.size)
	c.store(data, 0, v)
	return c.kind.Value(data)
}

// one returns the part that is 1.
func (c *codec) one() uint64 {
	if c.class == floating {
		return math.Float64bits(1)
	}
	return 1
}

// equal compares as == does, so the sign of a zero does not count.
func (c *codec) equal(a, b value) bool {
	if c.class != floating {
		return a == b
	}
	return math.Float64frombits(a[0]) == math.Float64frombits(b[0]) && math.Float64frombits(a[1]) == math.Float64frombits(b[1])
}

func (c *codec) isZero(v value) bool { return c.equal(v, value{}) }

// firstNotFinite returns the first element of data that holds a NaN or an infinity, or −1.
func (c *codec) firstNotFinite(data []byte) int {
	switch {
	case c.class != floating:
	case c.width == 8:
		for k, v := range elem.FromBytes[float64](data) {
			if !elem.IsFinite(v) {
				return k / c.parts
			}
		}
	default:
		for k, v := range elem.FromBytes[float32](data) {
			if !elem.IsFinite(v) {
				return k / c.parts
			}
		}
	}
	return -1
}

// add returns a + b, and whether the kind can hold it.
func (c *codec) add(a, b value) (sum value, ok bool) {
	switch s := a[0] + b[0]; c.class {
	case signed:
		_, fits := c.fromInteger(s, signed)
		return value{s}, fits && (int64(s) < int64(a[0])) == (int64(b[0]) < 0)
	case unsigned:
		return value{s}, s >= a[0] && s <= c.most
	default:
		re, reOK := c.fromFloat(math.Float64frombits(a[0]) + math.Float64frombits(b[0]))
		im, imOK := c.fromFloat(math.Float64frombits(a[1]) + math.Float64frombits(b[1]))
		return value{re, im}, reOK && imOK
	}
}

// image returns what a symmetry puts opposite v, and whether the kind can hold it.
func (c *codec) image(v value, symmetry Symmetry) (value, bool) {
	const sign = 1 << 63
	switch {
	case symmetry == Hermitian && c.parts == 2:
		return value{v[0], v[1] ^ sign}, true
	case symmetry != SkewSymmetric:
		return v, true
	case c.class == floating:
		return value{v[0] ^ sign, v[1] ^ sign}, true
	case c.class == signed:
		return value{-v[0]}, v[0] != -c.least
	}
	return v, v[0] == 0
}
