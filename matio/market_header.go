package matio

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/basalt-go/basalt/internal/elem"
)

const exampleBanner = "%%MatrixMarket matrix coordinate real general"

const (
	realField     = "real"
	complexField  = "complex"
	integerField  = "integer"
	unsignedField = "unsigned-integer" // SciPy's extension
	patternField  = "pattern"
)

// marketHeader is the banner and the size line of a Matrix Market file.
type marketHeader struct {
	Header
	vector   bool // the object is "vector": sizes and entries have no column
	unsigned bool
	comments comments
}

// openMarket consumes the input, which has the given size or −1, through the size line.
func openMarket(input *lineSplitter, size int64, opts *ReadOptions) (content, error) {
	var h marketHeader
	lines := lineReader{lineSplitter: input, runBytes: 1 << 10}
	for done := false; !done; {
		line, err := lines.read()
		switch {
		case errors.Is(err, io.EOF) && h.Format == "":
			return content{}, missingBanner()
		case errors.Is(err, io.EOF):
			return content{}, malformed("the file ends after line %d, before its size line", lines.number)
		case err != nil:
			return content{}, err
		}
		if done, err = h.parseLine(line, opts); err != nil {
			return content{}, lines.blame(err)
		}
	}
	input.unread(lines.rest)
	c := content{header: h.Header, shape: []int{h.Rows, h.Cols}, kind: h.textKind(), comments: h.comments}
	if h.vector {
		c.shape = c.shape[:1]
	}
	if h.unsigned {
		c.kind = elem.Uint64
	}
	c.body = newMarketBody(h, input, lines.number, size, opts.Threads)
	return c, nil
}

// bannerWords returns what follows %%MatrixMarket on a line, if that is a banner.
func bannerWords(line []byte) (words []string, isBanner bool) {
	const name = "matrixmarket"
	line = bytes.TrimSpace(bytes.TrimLeft(bytes.TrimSpace(line), "%"))
	if len(line) < len(name) || !bytes.EqualFold(line[:len(name)], []byte(name)) {
		return nil, false
	}
	words = strings.Fields(strings.ToLower(string(line)))
	return words[1:], words[0] == name
}

// parseLine takes the next line, and reports whether it was the size line.
func (h *marketHeader) parseLine(line []byte, opts *ReadOptions) (done bool, err error) {
	if h.Format == "" {
		if words, isBanner := bannerWords(line); isBanner {
			return false, h.parseBanner(words)
		}
	}
	words := dataWords(line)
	switch {
	case len(words) == 0:
		if _, text, isComment := bytes.Cut(line, []byte("%")); isComment {
			h.comments.add(text)
		}
		return false, nil
	case h.Format == "":
		return false, missingBanner()
	}
	return true, h.parseSizes(words, opts)
}

func missingBanner() error {
	return malformed("the %%%%MatrixMarket banner is missing; the first line should be like %q", exampleBanner)
}

func (h *marketHeader) parseBanner(words []string) error {
	if len(words) != 4 {
		return malformed("the banner needs an object, a format, a field and a symmetry, like %q, but has %s",
			exampleBanner, quoted(strings.Join(words, " ")))
	}
	object, format, field := words[0], words[1], words[2]
	h.Format, h.Symmetry = MatrixMarket, Symmetry(words[3])
	h.vector, h.Dense = object == "vector", format == "array"
	h.Complex, h.Pattern = field == complexField, field == patternField
	h.unsigned = field == unsignedField
	h.Integer = field == integerField || h.unsigned
	unknown := func(role, word, choices string) error {
		return malformed("the banner's %s is %s; it must be %s", role, quoted(word), choices)
	}
	switch {
	case !h.vector && object != "matrix":
		return unknown("object", object, "matrix or vector")
	case !h.Dense && format != "coordinate":
		return unknown("format", format, "coordinate or array")
	case !h.Complex && !h.Pattern && !h.Integer && field != realField && field != "double":
		return unknown("field", field, "real, double, integer, complex or pattern")
	case !h.Symmetry.known():
		return unknown("symmetry", words[3], "general, symmetric, skew-symmetric or hermitian")
	case h.Dense && h.Pattern:
		return malformed("an array lists values, so its field cannot be pattern")
	}
	return nil
}

func (h *marketHeader) parseSizes(words []string, opts *ReadOptions) error {
	names := []string{"rows"}
	if !h.vector {
		names = append(names, "columns")
	}
	if !h.Dense {
		names = append(names, "entries")
	}
	if len(words) != len(names) {
		line := strings.Join(words, " ")
		return malformed("after this banner the size line needs %s (%s), but it is %s%s",
			counted(len(names), "number", "numbers"), strings.Join(names, ", "), quoted(line), separatorHint(line))
	}
	sizes := map[string]int{"columns": 1}
	for k, name := range names {
		var err error
		if sizes[name], err = opts.parseDeclared(words[k], name); err != nil {
			return err
		}
	}
	h.Rows, h.Cols, h.Entries = sizes["rows"], sizes["columns"], sizes["entries"]
	if err := h.Symmetry.checkSquare(h.Rows, h.Cols); err != nil || !h.Dense {
		return err
	}
	switch h.Entries = h.Rows * h.Cols; h.Symmetry {
	case SkewSymmetric:
		h.Entries = (h.Entries - h.Rows) / 2
	case Symmetric, Hermitian:
		h.Entries = (h.Entries + h.Rows) / 2
	case General:
	}
	return opts.checkElements(h.Rows, h.Cols)
}

// indexCount returns how many indices an entry's line starts with.
func (h *marketHeader) indexCount() int {
	switch {
	case h.Dense:
		return 0
	case h.vector:
		return 1
	}
	return 2
}

// valueNames names the numbers that follow the indices.
func (h *marketHeader) valueNames() []string {
	switch {
	case h.Pattern:
		return nil
	case h.Complex:
		return []string{"real part", "imaginary part"}
	}
	return []string{"value"}
}
