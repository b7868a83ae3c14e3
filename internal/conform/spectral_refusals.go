package conform

import (
	"fmt"
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/eigen"
	"github.com/basalt-go/basalt/factor"
	"github.com/basalt-go/basalt/internal/elem"
)

// badSquare is an operand in the place of a good 2×2 matrix, and the error that it causes.
type badSquare[T basalt.Float] struct {
	name   string
	matrix *basalt.Dense[T]
	kind   error
}

func squareOf[T basalt.Float](t *trial, entries ...float64) *basalt.Dense[T] {
	return guardTable[T](t, table{2, 2, entries}, denseLayout{}).Dense
}

func badSquares[T basalt.Float](t *trial, destination *basalt.Dense[T]) []badSquare[T] {
	fresh := func() *guardedMatrix[T] { return guardTable[T](t, identityTable(2), denseLayout{}) }
	foreign, freed := on(t, t.secondDevice(), fresh), fresh()
	freed.whole.Free()
	return []badSquare[T]{
		{"nil", nil, basalt.ErrInvalid},
		{"a zero Dense", new(basalt.Dense[T]), basalt.ErrInvalid},
		{"freed", freed.Dense, basalt.ErrFreed},
		{"on another device", foreign.Dense, basalt.ErrDeviceMismatch},
		{"short of a row", fresh().Dense.Slice(0, 1, 0, 2), basalt.ErrShape},
		{"too small", fresh().Dense.Slice(0, 1, 0, 1), basalt.ErrShape},
		{"the destination", destination, basalt.ErrOverlap},
		{"NaN in a corner", squareOf[T](t, 1, math.NaN(), 0, 1), basalt.ErrInvalid},
		{"infinite", squareOf[T](t, 1, 0, 0, math.Inf(1)), basalt.ErrInvalid},
	}
}

func spectralRefusalCases[T basalt.Float](cases *caseList[T]) {
	huge, tiny := 0.75*elem.Largest[T](), 64/elem.Largest[T]()
	cases.add("spectral/eigen/refusals", func(t *trial) {
		values, vectors, good := guard(t, poison[T](2), aligned), blankMatrix[T](t, 2, 2, denseLayout{}), squareOf[T](t, 2, 1, 1, 2)
		for _, bad := range append(badSquares(t, vectors.Dense), badSquare[T]{"not symmetric", squareOf[T](t, 2, 1, 1.01, 2), basalt.ErrInvalid}) {
			t.step("an operand is "+bad.name, func() {
				t.refused(eigen.Symmetric(values.Vector, vectors.Dense, bad.matrix, nil), bad.kind)
				t.refused(eigen.Generalized(values.Vector, vectors.Dense, bad.matrix, good, nil), bad.kind)
				t.refused(eigen.Generalized(values.Vector, vectors.Dense, good, bad.matrix, nil), bad.kind)
			})
		}
		t.refused(eigen.Symmetric(nil, vectors.Dense, good, nil), basalt.ErrInvalid)
		t.refused(eigen.Symmetric(values.Vector, vectors.Dense.Slice(0, 2, 0, 1), good, nil), basalt.ErrShape)
		t.refused(eigen.Symmetric(vectors.Dense.Diag(), vectors.Dense, good, nil), basalt.ErrOverlap)
		t.refused(eigen.Symmetric(good.Diag(), nil, good, nil), basalt.ErrOverlap)
		t.step("overflow", func() {
			t.refused(eigen.Symmetric(values.Vector, vectors.Dense, squareOf[T](t, huge, huge, huge, huge), nil), basalt.ErrInvalid)
			t.refused(eigen.Generalized(values.Vector, vectors.Dense, squareOf[T](t, huge, 0, 0, 1), squareOf[T](t, tiny, 0, 0, 1), nil), basalt.ErrInvalid)
		})
		values.unchanged("values")
		vectors.unchanged("vectors")
	})
	cases.add("spectral/svd/refusals", func(t *trial) {
		x, good := blankMatrix[T](t, 2, 2, denseLayout{}), squareOf[T](t, 2, 1, 1, 2)
		f, zero := decomposed(t, good, factor.SVDOptions{}), decomposed(t, squareOf[T](t, 0, 0, 0, 0), factor.SVDOptions{})
		for _, bad := range badSquares(t, x.Dense) {
			t.step("an operand is "+bad.name, func() {
				t.refused(errorOf(factor.LeastSquaresDense(x.Dense, bad.matrix, good, nil)), bad.kind)
				t.refused(errorOf(factor.LeastSquaresDense(x.Dense, good, bad.matrix, nil)), bad.kind)
				t.refused(f.ApplyDense(x.Dense, bad.matrix), bad.kind)
				t.refused(zero.ApplyDense(x.Dense, bad.matrix), bad.kind)
			})
		}
		for _, o := range []factor.SVDOptions{{RankTol: -1}, {RankTol: 1}, {RankTol: math.NaN()}, {Full: true, ValuesOnly: true}} {
			t.step(fmt.Sprintf("%+v", o), func() { t.refused(errorOf(factor.NewSVD(good, &o)), basalt.ErrInvalid) })
		}
		t.refused(errorOf(factor.NewSVD[T](nil, nil)), basalt.ErrInvalid)
		t.refused(f.U(blankMatrix[T](t, 2, 3, denseLayout{}).Dense), basalt.ErrShape)
		t.refused(f.V(x.Dense.Slice(0, 1, 0, 2)), basalt.ErrShape)
		t.refused(f.Values(x.Dense.Row(0).Slice(0, 1)), basalt.ErrShape)
		t.refused(f.Inverse(x.Dense.Slice(0, 1, 0, 2)), basalt.ErrShape)
		t.step("overflow", func() {
			t.refused(errorOf(factor.NewSVD(squareOf[T](t, huge, huge, huge, huge), nil)), basalt.ErrInvalid)
			t.refused(errorOf(factor.LeastSquaresDense(x.Dense, squareOf[T](t, tiny, 0, 0, tiny), squareOf[T](t, 1e3, 0, 0, 1), nil)), basalt.ErrSingular)
		})
		unusable := func(name string, f *factor.SVD[T], kind error) {
			t.step(name, func() {
				for _, err := range []error{f.U(x.Dense), f.V(x.Dense), f.Inverse(x.Dense), f.Apply(x.Dense.Col(0), good.Col(0))} {
					t.refused(err, kind)
				}
			})
		}
		f.Free()
		unusable("freed", f, basalt.ErrFreed)
		unusable("nil", nil, basalt.ErrInvalid)
		unusable("values only", decomposed(t, good, factor.SVDOptions{ValuesOnly: true}), basalt.ErrInvalid)
		t.refused(errorOf(f.Cond()), basalt.ErrFreed)
		x.unchanged("the destination")
	})
}
