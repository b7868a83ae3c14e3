package matio

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/basalt-go/basalt/internal/fault"
)

// archive is a zip file of NumPy arrays.
type archive struct {
	opts    *ReadOptions
	source  *source
	stored  io.ReaderAt
	size    int64
	members map[string]*zip.File // by their names without .npy
	opened  uint64               // the decompressed size of the members opened so far
	failure error                // of reading stored
}

func openNPZ(s *source, opts *ReadOptions) (content, error) {
	z, err := openArchive(s, opts)
	if err != nil {
		return content{}, err
	}
	if z.members["format"] != nil && z.members["shape"] != nil && z.members["data"] != nil {
		return openSciPy(z)
	}
	names, name := slices.Sorted(maps.Keys(z.members)), opts.Member
	switch {
	case name == "" && len(names) == 1:
		name = names[0]
	case name == "":
		return content{}, malformed("the archive has %d arrays (%s); set ReadOptions.Member to one of them", len(names), listOf(names))
	case z.members[name] == nil:
		return content{}, malformed("the archive has no array %s, but %s; set ReadOptions.Member to one of them", quoted(name), listOf(names))
	}
	a, err := z.array(name)
	if err != nil {
		return content{}, err
	}
	return a.content(NPZ, opts)
}

func listOf(names []string) string {
	const most = 20
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, quoted(name))
	}
	if len(names) > most {
		shown = append(shown, "…")
	}
	return strings.Join(shown, ", ")
}

func openArchive(s *source, opts *ReadOptions) (*archive, error) {
	z := &archive{opts: opts, source: s, members: map[string]*zip.File{}}
	if z.stored, z.size = s.inPlace(), s.size; z.stored == nil {
		data, err := readAll(s)
		if err != nil {
			return nil, err
		}
		z.stored, z.size = bytes.NewReader(data), int64(len(data))
	}
	directory, err := zip.NewReader(z, z.size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no path is ever followed
		return nil, z.explain(err)
	}
	directory.RegisterDecompressor(zip.Deflate, flate.NewReader)
	for _, file := range directory.File {
		if file.Name == "xl/workbook.xml" || file.Name == "content.xml" {
			return nil, foreign("a spreadsheet's workbook", saveAsCSV)
		}
		if name, isArray := strings.CutSuffix(file.Name, ".npy"); isArray {
			z.members[name] = file
		}
	}
	if len(z.members) == 0 {
		return nil, foreign("a zip archive without NumPy arrays", unpack)
	}
	return z, nil
}

// ReadAt reads the archive's bytes, and tells their failure from damage.
func (z *archive) ReadAt(p []byte, offset int64) (int, error) {
	if offset < 0 || offset > z.size {
		return 0, io.EOF
	}
	n, err := z.stored.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		z.failure = err
	}
	if z.source.raw.err == nil { // the source has not been read to its end
		z.source.raw.done = min(z.source.raw.done+int64(n), z.size)
	}
	return n, err
}

func (z *archive) explain(err error) error {
	switch {
	case z.failure != nil:
		return z.failure
	case errors.Is(err, zip.ErrAlgorithm):
		return fault.New(errors.ErrUnsupported, "the archive is compressed by a method other than deflate")
	}
	return malformed("the .npz archive is truncated or damaged: %v", err)
}

// open returns a member's bytes. Package zip holds them to the size that they declare.
func (z *archive) open(name string) (io.Reader, error) {
	file := z.members[name]
	if file == nil {
		return nil, malformed("the archive lacks the array %s", name)
	}
	if file.UncompressedSize64 > uint64(z.opts.MaxBytes)-z.opened {
		return nil, tooManyBytes(z.opts.MaxBytes)
	}
	z.opened += file.UncompressedSize64
	r, err := file.Open() // closing it would only recycle a decompressor
	if err != nil {
		return nil, z.explain(err)
	}
	return &meter{r: r, explain: z.explain}, nil
}

// array reads a member's header.
func (z *archive) array(name string) (*npyArray, error) {
	r, err := z.open(name)
	if err != nil {
		return nil, err
	}
	file := z.members[name]
	a, err := openNPYArray(r, int64(min(file.CompressedSize64, uint64(z.size))), z.source.reportProgress, z.opts)
	if err == nil && file.UncompressedSize64/uint64(a.itemBytes()) < uint64(a.count) {
		err = malformed("it declares %d elements, but has %d bytes", a.count, file.UncompressedSize64)
	}
	return a, inMember(name, err)
}

func inMember(name string, err error) error {
	return fault.In(fmt.Sprint("array ", quoted(name)), err)
}
