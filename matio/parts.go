package matio

import (
	"io"
	"iter"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
)

// entriesInPart bounds a part of an input that has been read whole.
const entriesInPart = 1 << 17

// DecodeParts is [Decode] a part at a time. It gives visit the entries in the file's order, as matrices
// of the full shape: those that the file stores, and their mirror images. visit must not keep them,
// and may run on another goroutine. Its error ends the reading. A Matrix Market file takes a few
// megabytes of memory, whatever its size; other formats are first read whole.
//
// Parts that lie ahead of a fault may have been visited. One fault is found only within a
// part: a symmetric file that stores an entry and also its mirror image. Between parts it shows as
// a position that is both stored and mirrored.
func DecodeParts[T basalt.Element](r *Reader, visit func(stored, mirrored *basalt.COO[T]) error) error {
	const op = "matio.DecodeParts"
	if visit == nil {
		return fault.New(fault.ErrInvalid, op+": visit is nil")
	}
	return r.failed(op, r.decodeParts(elem.KindOf[T](), func(stored, mirrored *entries) error {
		return visit(adopt[T](stored), adopt[T](mirrored))
	}))
}

func (r *Reader) decodeParts(kind elem.Kind, visit func(stored, mirrored *entries) error) error {
	if err := r.checkDecodable(target{form: cooForm, kind: kind}); err != nil {
		return err
	}
	withImages := func(part *entries) error {
		stored := part.len()
		if err := part.mirror(r.header.Symmetry, r.opts.MaxEntries); err != nil || stored == 0 {
			return err
		}
		return visit(part.slice(0, stored), part.slice(stored, part.len()))
	}
	if market, streams := r.body.(*marketBody); streams {
		r.spent = errDecoded
		return market.decodeParts(newEntries(codecOf(kind), r.shape...), withImages)
	}
	t, err := r.stored(kind, false)
	if err == nil {
		err = t.list()
	}
	for lo := 0; err == nil && lo < t.len(); lo += entriesInPart {
		err = withImages(t.slice(lo, min(lo+entriesInPart, t.len())))
	}
	return err
}

// WriteVectorParts is [WriteVector] for n elements that come a part at a time. An error among
// the parts, a NaN or an infinity ends the output where it occurs. Only for .npz are the parts gathered.
func WriteVectorParts[T basalt.Float | basalt.Complex](w io.Writer, n int, parts iter.Seq2[[]T, error], opts *WriteOptions) error {
	return toStream("matio.WriteVectorParts", w, opts, partsOf(n, parts).write)
}

// WriteVectorPartsFile is [WriteVectorParts] to a file, as in [WriteFile].
func WriteVectorPartsFile[T basalt.Float | basalt.Complex](path string, n int, parts iter.Seq2[[]T, error], opts *WriteOptions) error {
	return toFile("matio.WriteVectorPartsFile", path, opts, partsOf(n, parts).write)
}

// vectorParts is a vector whose elements come a part at a time.
type vectorParts struct {
	kind  elem.Kind
	n     int
	parts iter.Seq2[[]byte, error]
}

func partsOf[T elem.Element](n int, parts iter.Seq2[[]T, error]) vectorParts {
	v := vectorParts{kind: elem.KindOf[T](), n: n}
	if parts != nil {
		v.parts = func(yield func([]byte, error) bool) {
			parts(func(part []T, err error) bool { return yield(elem.Bytes(part), err) })
		}
	}
	return v
}

func (v vectorParts) write(out *output) error {
	if v.parts == nil {
		return fault.New(fault.ErrInvalid, "parts is nil")
	}
	whole, given := denseEntries(v.kind, nil, v.n), 0
	gather := out.Format == NPZ || out.Symmetry != General || v.n == 0
	for data, err := range v.parts {
		part := denseEntries(v.kind, data, len(data)/whole.size)
		switch k := part.firstNotFinite(data); {
		case err != nil:
			return err
		case k >= 0:
			return notFiniteAt(whole.describe(given+k), part.show(part.at(k)))
		case given+part.rows > v.n:
			return fault.New(fault.ErrShape, "the parts have more than %d elements", v.n)
		case gather:
			if whole.val, err = withRoom(whole.val, len(data)); err != nil {
				return err
			}
			whole.val = append(whole.val, data...)
		case part.rows > 0:
			if given == 0 {
				out.denseHead(whole)
			}
			out.denseBody(part)
		}
		if given += part.rows; out.err != nil {
			return out.err
		}
	}
	switch {
	case given != v.n:
		return fault.New(fault.ErrShape, "the parts have %d elements, not %d", given, v.n)
	case gather:
		return out.write(whole)
	}
	return out.flush()
}
