package gonumx

import (
	"errors"

	gonumblas "gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// WrapDense returns a matrix that shares the elements of a, which is a [mat.RawMatrixer] such as
// *mat.Dense, a [mat.RawVectorer], or the transpose of one. Slices keep their stride. Any other
// matrix, or a device that is no host, gives [errors.ErrUnsupported]; [DenseOf] takes those.
func WrapDense(d *basalt.Device, a mat.Matrix) (*basalt.Dense[float64], error) {
	dense, err := wrapDense(d, a, "DenseOf")
	return dense, fault.In("gonumx.WrapDense", err)
}

// WrapVector is [WrapDense] for a *mat.VecDense, with any increment, or its transpose.
// [VectorOf] takes any vector and any device.
func WrapVector(d *basalt.Device, v mat.Vector) (*basalt.Vector[float64], error) {
	const op = "gonumx.WrapVector"
	line, err := wrapDense(d, v, "VectorOf")
	if err != nil {
		return nil, fault.In(op, err)
	}
	vector, err := line.AsVector()
	return vector, fault.In(op, err)
}

// WrapTriangle is [WrapDense] for the one triangle that a *mat.TriDense or *mat.SymDense stores,
// or that of its transpose. It also says which triangle that is, as [blas.Trsm] takes it. The
// other holds any values.
func WrapTriangle(d *basalt.Device, a mat.Matrix) (*basalt.Dense[float64], blas.Triangle, error) {
	const op = "gonumx.WrapTriangle"
	s, err := sourceOf(a)
	if err != nil {
		return nil, 0, fault.In(op, err)
	}
	var raw blas64.Triangular
	switch a := s.stored.(type) {
	case mat.RawTriangular:
		raw = a.RawTriangular()
	case mat.RawSymmetricer:
		half := a.RawSymmetric()
		raw = blas64.Triangular{Uplo: half.Uplo, N: half.N, Stride: half.Stride, Data: half.Data}
	default:
		return nil, 0, fault.New(errors.ErrUnsupported, "%s: a %T is not stored as a dense triangle", op, a)
	}
	part, unitPart := blas.Lower, blas.UnitLower
	if (raw.Uplo == gonumblas.Upper) != s.transposed {
		part, unitPart = blas.Upper, blas.UnitUpper
	}
	if raw.Diag == gonumblas.Unit {
		part = unitPart
	}
	dense, err := wrap(d, blas64.General{Rows: raw.N, Cols: raw.N, Stride: raw.Stride, Data: raw.Data}, s.transposed, "DenseOf")
	return dense, part, fault.In(op, err)
}

// wrapDense names the function that would copy a in a refusal.
func wrapDense(d *basalt.Device, a mat.Matrix, copier string) (*basalt.Dense[float64], error) {
	s, err := sourceOf(a)
	if err != nil {
		return nil, err
	}
	raw, ok := s.general()
	if !ok {
		return nil, fault.New(errors.ErrUnsupported, "a %T does not store all its elements in a slice; gonumx.%s copies it", s.stored, copier)
	}
	return wrap(d, raw, s.transposed, copier)
}

func wrap(d *basalt.Device, raw blas64.General, transposed bool, copier string) (*basalt.Dense[float64], error) {
	a, err := driver.WrapDense((*driver.Device)(d), raw.Rows, raw.Cols, raw.Stride, raw.Data)
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		return nil, fault.New(errors.ErrUnsupported, "%s cannot share host memory; gonumx.%s copies it", d.Name(), copier)
	case err == nil && transposed:
		a = a.T()
	}
	return (*basalt.Dense[float64])(a), err
}

// DenseOf returns a matrix on any device with a copy of every element of a, so of
// both triangles of a symmetric matrix.
func DenseOf(d *basalt.Device, a mat.Matrix) (*basalt.Dense[float64], error) {
	dense, err := denseOf(d, a)
	return dense, fault.In("gonumx.DenseOf", err)
}

func denseOf(d *basalt.Device, a mat.Matrix) (*basalt.Dense[float64], error) {
	s, err := sourceOf(a)
	if err != nil {
		return nil, err
	}
	host := d
	if !d.IsHost() {
		host = basalt.CPU()
		defer host.Close() //nolint:errcheck // closing the CPU cannot fail
	}
	if raw, ok := s.general(); ok {
		shared, err := wrap(host, raw, s.transposed, "")
		if err != nil {
			return nil, err
		}
		return shared.To(d)
	}
	dense, err := basalt.NewDense[float64](host, s.rows, s.cols)
	if err != nil {
		return nil, err
	}
	view, err := AsDense(dense)
	switch {
	case err != nil:
		return nil, err
	case s.listed() != nil:
		raw := view.RawMatrix()
		s.eachEntry(func(i, j int, v float64) { raw.Data[i*raw.Stride+j] += v })
	default:
		view.Copy(a)
	}
	if host != d {
		return dense.To(d)
	}
	return dense, nil
}

// VectorOf returns a vector on any device with a copy of the elements of v.
func VectorOf(d *basalt.Device, v mat.Vector) (*basalt.Vector[float64], error) {
	const op = "gonumx.VectorOf"
	if _, err := sourceOf(v); err != nil {
		return nil, fault.In(op, err)
	}
	if dense, ok := v.(*mat.VecDense); ok && dense.RawVector().Inc == 1 {
		vector, err := driver.VectorOf(op, (*driver.Device)(d), dense.RawVector().Data[:v.Len()])
		return (*basalt.Vector[float64])(vector), err
	}
	data, err := hostmem.Make[float64](v.Len())
	if err != nil {
		return nil, fault.In(op, err)
	}
	for i := range data {
		data[i] = v.AtVec(i)
	}
	vector, err := driver.VectorOf(op, (*driver.Device)(d), data)
	return (*basalt.Vector[float64])(vector), err
}

// CSROf returns a sparse matrix on any device with a copy of the elements of a that are not 0.
// It takes time in step with the stored entries of a band matrix or a [mat.NonZeroDoer], whose
// repeated entries it sums, and asks any other matrix for every element.
func CSROf(d *basalt.Device, a mat.Matrix) (*basalt.CSR[float64], error) {
	const op = "gonumx.CSROf"
	s, err := sourceOf(a)
	if err != nil {
		return nil, fault.In(op, err)
	}
	entries := basalt.NewCOO[float64](s.rows, s.cols)
	if entries.Err() == nil {
		s.eachEntry(func(i, j int, v float64) { entries.Add(i, j, v) })
	}
	csr, err := basalt.NewCSR(d, entries)
	return csr, fault.In(op, err)
}
