package matio

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/basalt-go/basalt/internal/fault"
)

var (
	// matrixType is the field, the symmetry, and assembled or elemental.
	matrixType = regexp.MustCompile(`^(?i)[rcpiq][suhzr][ae]$`)
	// sidesLine gives the type of the right-hand sides, full or like the matrix, and their counts.
	sidesLine = regexp.MustCompile(`^(?i)\s*([fm])[a-z ]{0,2}\s*(\d+)(?:\s+(\d+))?`)
)

// boeingHeader is the first four or five lines of a Harwell-Boeing or Rutherford-Boeing file.
type boeingHeader struct {
	Header
	title                                               comments
	pointerFormat, indexFormat, valueFormat, sideFormat fortranFormat
	valueLines, sideLines                               int64
	sparseSides                                         bool
	sideEntries                                         int
}

// isBoeingHeader reports whether two lines are such a header's third and fourth.
func isBoeingHeader(sizes, formats []byte) bool {
	sizes = bytes.TrimSpace(sizes)
	return len(sizes) > 3 && matrixType.Match(sizes[:3]) && isBlank(sizes[3]) && bytes.HasPrefix(bytes.TrimSpace(formats), []byte("("))
}

func openBoeing(input *lineSplitter, size int64, opts *ReadOptions) (content, error) {
	m := &boeingMatrix{lines: &lineReader{lineSplitter: input, runBytes: readBufferBytes}, size: size, opts: opts}
	title, err := m.lines.read() // it alone may be empty
	m.title.add([]byte(strings.Join(strings.Fields(string(title)), " ")))
	for _, parse := range []func(string, *ReadOptions) error{m.parseCounts, m.parseSizes, m.parseFormats} {
		if err == nil {
			err = m.parseNext(parse)
		}
	}
	if err == nil && m.sideLines > 0 {
		err = m.parseNext(m.parseSides)
	}
	if errors.Is(err, io.EOF) {
		err = malformed("the file ends after line %d, in its Harwell-Boeing header", m.lines.number)
	}
	return content{header: m.Header, shape: []int{m.Rows, m.Cols}, kind: m.textKind(), comments: m.title, body: m}, err
}

// parseNext parses the next line that is not empty.
func (m *boeingMatrix) parseNext(parse func(string, *ReadOptions) error) error {
	line, err := readFilled(m.lines)
	if err != nil {
		return err
	}
	return m.lines.blame(parse(string(line), m.opts))
}

func (h *boeingHeader) parseCounts(line string, _ *ReadOptions) (err error) {
	var counts [5]int64
	words := strings.Fields(line)
	if len(words) < 3 {
		return malformed("a Harwell-Boeing header counts the lines in all, of pointers, of indices and of values here, but this is %s", quoted(line))
	}
	for k := 0; k < min(len(words), len(counts)) && err == nil; k++ {
		counts[k], err = parseWhole(words[k], "the number of lines")
	}
	h.valueLines, h.sideLines = counts[3], counts[4]
	return err
}

func (h *boeingHeader) parseSizes(line string, opts *ReadOptions) error {
	words := strings.Fields(line)
	if len(words) < 4 || !matrixType.MatchString(words[0]) {
		return malformed("a Harwell-Boeing header has a type such as RUA, the rows, the columns and the entries here, but this is %s", quoted(line))
	}
	kind := strings.ToLower(words[0])
	if h.Format = HarwellBoeing; kind == words[0] {
		h.Format = RutherfordBoeing
	}
	if kind[2] == 'e' {
		return fault.New(errors.ErrUnsupported, "the type %s is an elemental matrix, which cannot be read; assemble it first", words[0])
	}
	h.Complex, h.Integer, h.Pattern = kind[0] == 'c', kind[0] == 'i', kind[0] == 'p' || kind[0] == 'q'
	h.Symmetry = cmp.Or(map[byte]Symmetry{'s': Symmetric, 'z': SkewSymmetric, 'h': Hermitian}[kind[1]], General)
	var errs [3]error
	h.Rows, errs[0] = opts.parseDeclared(words[1], "rows")
	h.Cols, errs[1] = opts.parseDeclared(words[2], "columns")
	h.Entries, errs[2] = opts.parseDeclared(words[3], "entries")
	return cmp.Or(errs[0], errs[1], errs[2], h.Symmetry.checkSquare(h.Rows, h.Cols))
}

func (h *boeingHeader) parseFormats(line string, _ *ReadOptions) (err error) {
	given, needed := fortranFormats.FindAllString(line, 4), []*fortranFormat{&h.pointerFormat, &h.indexFormat}
	if !h.Pattern && (h.Entries > 0 || len(given) > 2) {
		needed = append(needed, &h.valueFormat)
	}
	if len(given) < len(needed) {
		return malformed("the header needs %d Fortran formats here, like (16I5), but this is %s", len(needed), quoted(line))
	}
	for k := 0; k < len(needed) && err == nil; k++ {
		*needed[k], err = parseFortranFormat(given[k])
	}
	if err == nil && h.sideLines > 0 {
		h.sideFormat, err = parseFortranFormat(given[len(given)-1])
	}
	h.Integer = h.Integer && h.valueFormat.integer
	return err
}

func (h *boeingHeader) parseSides(line string, opts *ReadOptions) (err error) {
	match := sidesLine.FindStringSubmatch(line)
	if match == nil {
		return malformed("the header declares right-hand sides, so it needs their type, F or M, and their number here, but this is %s", quoted(line))
	}
	if h.RightHandSides, err = opts.parseDeclared(match[2], "right-hand sides"); err != nil {
		return err
	}
	if h.sparseSides = strings.EqualFold(match[1], "m"); h.sparseSides {
		h.sideEntries, err = opts.parseDeclared(cmp.Or(match[3], "0"), "entries")
	}
	return err
}
