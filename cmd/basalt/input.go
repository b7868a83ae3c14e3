package main

import (
	"fmt"
	"os"
	"regexp"
	"runtime"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/gallery"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/matio"
)

// standardStream stands for standard input or output in place of a file's name.
const standardStream = "-"

// inputs opens the matrices and vectors that a command line names.
type inputs struct {
	console
	reading  matio.ReadOptions
	several  bool // the command line names more than one
	progress *progress
}

func newInputs(c console, f *inputFlags, threads int, several bool) inputs {
	from := inputs{c, f.options(), several, newProgress(c.stderr)}
	from.reading.Threads, from.reading.Progress = threads, from.progress.reading()
	return from
}

// input is a matrix or a vector whose shape is known and whose entries are still to come.
type input struct {
	name   string
	piped  bool
	header matio.Header
	reader *matio.Reader // nil for the gallery
}

func inputName(path string) string {
	if path == standardStream {
		return "standard input"
	}
	return path
}

var galleryLike = regexp.MustCompile(`^[\w-]{2,}:\d+$`)

// openMatrix takes arg for a gallery name only if no file has that name.
func (from inputs) openMatrix(arg string) (*input, error) {
	if _, err := os.Stat(arg); err == nil || !gallery.IsName(arg) && !galleryLike.MatchString(arg) {
		return from.openFile(arg)
	}
	n, err := gallery.Order(arg)
	if most := from.reading.MaxDim; err == nil && most > 0 && n > most {
		err = fault.New(basalt.ErrTooLarge, "%s has %d rows; the limit is %d (--max-dim)", arg, n, most)
	}
	if err == nil {
		err = from.checkGenerated(arg, n) // no row is empty
	}
	return &input{name: arg, header: matio.Header{Rows: n, Cols: n}}, err
}

// checkGenerated holds a gallery matrix to --max-entries.
func (from inputs) checkGenerated(name string, entries int) error {
	if most := from.reading.MaxEntries; most > 0 && entries > most {
		return fault.New(basalt.ErrTooLarge, "%s has at least %d entries; the limit is %d (--max-entries)", name, entries, most)
	}
	return nil
}

func (from inputs) openFile(path string) (*input, error) {
	opts := from.reading
	// In "solve A.mtx b.txt --input-format txt", the flag is meant for b.txt.
	if named := matio.FormatOf(path); from.several && named != "" && !isTable(named) {
		opts.Format = ""
	}
	in := &input{name: inputName(path), piped: path == standardStream}
	var err error
	if in.piped {
		in.reader, err = matio.NewReader(from.stdin, &opts)
	} else {
		in.reader, err = matio.Open(path, &opts)
	}
	if err != nil {
		return nil, in.blame(err)
	}
	for _, doubt := range in.reader.Warnings() {
		from.warnOfInput(in.name + ": " + optionFlags.Replace(doubt))
	}
	in.header = in.reader.Header()
	return in, nil
}

func (from inputs) warnOfInput(doubt string) {
	from.progress.clear()
	from.complain("warning: " + doubt)
}

// openEmbedded returns the right-hand sides that follow a Harwell-Boeing matrix.
func (in *input) openEmbedded() (*input, error) {
	reader, err := in.reader.RightHandSides()
	if err != nil {
		return nil, in.blame(err)
	}
	return &input{in.name, in.piped, reader.Header(), reader}, nil
}

func (in *input) close() { _ = in.reader.Close() } // it was only read

func (in *input) comments() string {
	if in.reader == nil {
		return ""
	}
	return in.reader.Comments()
}

// blame adds to an error in reading the name that matio cannot know.
func (in *input) blame(err error) error {
	if err == nil || !in.piped {
		return err
	}
	return in.prefix(err)
}

func (in *input) prefix(err error) error { return reworded{err, in.name + ": " + explain(err)} }

func generate[T basalt.Float](from inputs, in *input) (*basalt.COO[T], error) {
	entries, err := gallery.Named[T](in.name)
	if err != nil {
		return nil, err
	}
	return entries, from.checkGenerated(in.name, entries.Len())
}

// assembleReal returns the matrix of a file or of the gallery on dev.
func assembleReal[T basalt.Float](from inputs, dev *basalt.Device, in *input) (*basalt.CSR[T], error) {
	if in.reader != nil {
		return assembleFile[T](dev, in)
	}
	entries, err := generate[T](from, in)
	if err != nil {
		return nil, err
	}
	return compress(dev, in, entries)
}

func assembleFile[T basalt.Element](dev *basalt.Device, in *input) (*basalt.CSR[T], error) {
	entries, err := matio.Decode[T](in.reader)
	if err != nil {
		return nil, in.blame(err)
	}
	return compress(dev, in, entries)
}

// worthCollecting is the number of entries from which their memory counts for more than the time of a collection.
const worthCollecting = 1 << 16

// compress collects the entries once they are copied, so that what follows reuses their memory.
func compress[T basalt.Element](dev *basalt.Device, in *input, entries *basalt.COO[T]) (*basalt.CSR[T], error) {
	if entries.Len() >= worthCollecting {
		defer runtime.GC()
	}
	a, err := basalt.NewCSR(dev, entries)
	if err != nil {
		return nil, reworded{err, fmt.Sprintf("%s is %s: %s", in.name, shape(in.header.Rows, in.header.Cols), explain(err))}
	}
	return a, nil
}
