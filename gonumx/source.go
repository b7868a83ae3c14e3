package gonumx

import (
	"reflect"

	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/fault"
)

// source is one of gonum's matrices, taken out of its transposes so that its storage shows.
type source struct {
	stored     mat.Matrix
	transposed bool
	rows, cols int // of the matrix as it was given
}

func sourceOf(a mat.Matrix) (source, error) {
	for transposed := false; ; transposed = !transposed {
		if v := reflect.ValueOf(a); a == nil || v.Kind() == reflect.Pointer && v.IsNil() {
			return source{}, fault.New(basalt.ErrInvalid, "the matrix or vector is nil")
		}
		if t, ok := a.(mat.Untransposer); ok {
			a = t.Untranspose()
			continue
		}
		rows, cols := a.Dims()
		if transposed {
			rows, cols = cols, rows
		}
		s := source{a, transposed, rows, cols}
		return s, s.checkStorage()
	}
}

// checkStorage refuses what SetRawMatrix and SetRawVector let through, and At would panic on.
func (s source) checkStorage() error {
	raw, ok := s.general()
	if ok && raw.Rows != 0 && raw.Cols != 0 && matrixIn(raw.Data, raw.Rows, raw.Cols, raw.Stride).first == nil {
		return fault.New(basalt.ErrShape, "%d elements with a stride of %d do not make a %d×%d matrix", len(raw.Data), raw.Stride, raw.Rows, raw.Cols)
	}
	return nil
}

// general returns the storage of a matrix that stores every element, at even steps.
func (s source) general() (blas64.General, bool) {
	switch a := s.stored.(type) {
	case mat.RawMatrixer:
		return a.RawMatrix(), true
	case mat.RawVectorer:
		v := a.RawVector()
		if rows, _ := s.stored.Dims(); rows != v.N {
			return blas64.General{Rows: 1, Cols: v.N, Stride: v.N, Data: v.Data}, rows == 1 && v.Inc == 1
		}
		return blas64.General{Rows: v.N, Cols: min(v.N, 1), Stride: v.Inc, Data: v.Data}, true
	}
	return blas64.General{}, false
}

// listed returns a matrix that lists its own entries, or nil.
func (s source) listed() mat.NonZeroDoer {
	switch a := s.stored.(type) {
	case mat.NonZeroDoer:
		return a
	case mat.RawBander:
		var band mat.BandDense
		band.SetRawBand(a.RawBand())
		return &band
	}
	return nil
}

// eachEntry visits the elements that are not 0. Those of a listed matrix may repeat, and then add up.
func (s source) eachEntry(visit func(i, j int, v float64)) {
	each := visit
	if s.transposed {
		each = func(i, j int, v float64) { visit(j, i, v) }
	}
	if list := s.listed(); list != nil {
		list.DoNonZero(each)
		return
	}
	rows, cols := s.stored.Dims()
	for i := range rows {
		for j := range cols {
			if v := s.stored.At(i, j); v != 0 {
				each(i, j, v)
			}
		}
	}
}
