package matio

import (
	"errors"
	"math"
	"strconv"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

// fromFloat rounds x to a floating kind, or takes it whole into an integer one.
// It reports whether the result is finite and in range.
func (c *codec) fromFloat(x float64) (part uint64, ok bool) {
	if c.class != floating {
		part, ok = c.fromMagnitude(uint64(math.Abs(x)), x < 0)
		return part, ok && x == math.Trunc(x) && math.Abs(x) < 1<<64
	}
	if c.width == 4 {
		x = float64(float32(x))
	}
	return math.Float64bits(x), elem.IsFinite(x)
}

// fromInteger converts a part of an integer class, with one rounding at most.
func (c *codec) fromInteger(part uint64, from class) (uint64, bool) {
	if from == signed && int64(part) < 0 {
		return c.fromMagnitude(-part, true)
	}
	return c.fromMagnitude(part, false)
}

func (c *codec) fromMagnitude(magnitude uint64, negative bool) (uint64, bool) {
	switch {
	case c.class == floating:
		x := float64(magnitude)
		if c.width == 4 {
			x = float64(float32(magnitude))
		}
		if negative {
			x = -x
		}
		return math.Float64bits(x), true
	case negative:
		return -magnitude, magnitude <= c.least
	}
	return magnitude, magnitude <= c.most
}

// cast converts the elements of src, which have the kind of from, into dst. That may be src
// itself if the sizes agree. It returns the first element that the kind cannot hold, or −1.
// A floating kind holds NaN and infinities.
func (c *codec) cast(dst, src []byte, from *codec) int {
	for k := range len(src) / from.size {
		v := from.load(src, k)
		for p := range from.parts {
			var ok bool
			if x := math.Float64frombits(v[p]); from.class != floating {
				v[p], ok = c.fromInteger(v[p], from.class)
			} else if v[p], ok = c.fromFloat(x); !ok {
				ok = c.class == floating && !elem.IsFinite(x)
			}
			if !ok {
				return k
			}
		}
		c.store(dst, k, v)
	}
	return -1
}

// quick converts a part without its text, and declines what it cannot be sure of.
func (c *codec) quick(powers *powerTable, d decimal) (part uint64, ok bool) {
	switch {
	case c.class != floating:
		magnitude, whole := d.magnitude()
		part, ok = c.fromMagnitude(magnitude, d.negative)
		return part, ok && whole
	case c.width == 4:
		x, ok := round[float32](powers, d)
		return math.Float64bits(float64(x)), ok
	}
	x, ok := round[float64](powers, d)
	return math.Float64bits(x), ok
}

// exact converts any number that a part can hold.
func (c *codec) exact(n number) (uint64, error) {
	if part, ok := c.quick(powersOfTen(), n.decimal); ok {
		return part, nil
	}
	if c.class == floating {
		if x, err := strconv.ParseFloat(n.text, 8*c.width); err == nil {
			return math.Float64bits(x), nil
		}
	}
	return 0, c.cannotHold(quoted(n.text))
}

func (c *codec) cannotHold(value any) error {
	if c.class == floating {
		return fault.New(errors.ErrUnsupported, "value %v overflows %s", value, c.kind)
	}
	return fault.New(errors.ErrUnsupported, "value %v does not fit %s, which holds whole numbers from %d to %d",
		value, c.kind, int64(-c.least), c.most)
}

// format appends text that reads back to the same part in floats of the given width.
func (c *codec) format(text []byte, part uint64, width int) []byte {
	switch c.class {
	case signed:
		return strconv.AppendInt(text, int64(part), 10)
	case unsigned:
		return strconv.AppendUint(text, part, 10)
	default:
		return strconv.AppendFloat(text, math.Float64frombits(part), 'g', -1, 8*width)
	}
}
