package matio

import (
	"errors"
	"io"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// withCapacity returns s with room for n elements in all, if the host's budget allows it.
func withCapacity[E byte | int32](s []E, n int) ([]E, error) {
	if n <= cap(s) {
		return s, nil
	}
	grown, err := hostmem.Make[E](n)
	if err != nil {
		return s, err
	}
	hostmem.PreferHugePages(elem.Bytes(grown))
	return grown[:copy(grown, s)], nil
}

// withRoom returns s with room for n more elements. It doubles, as append would.
func withRoom[E byte | int32](s []E, n int) ([]E, error) {
	if len(s)+n <= cap(s) {
		return s, nil
	}
	return withCapacity(s, max(len(s)+n, 2*cap(s)))
}

// trusted returns the room to make for the elements needed now. It trusts the declared count only
// as far as the data so far bears it out, or the input's size, which makes some count plausible.
func trusted(needed, plausible, declared int) int {
	const growth = 4
	if plausible < declared && needed < declared/growth {
		return max(plausible, growth*needed)
	}
	return declared
}

// readAll is io.ReadAll within the host's budget.
func readAll(r io.Reader) (data []byte, err error) {
	for err == nil {
		if data, err = withRoom(data, 256); err != nil {
			return nil, err
		}
		var n int
		n, err = r.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return data, err
}
