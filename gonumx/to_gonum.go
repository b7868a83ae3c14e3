package gonumx

import (
	"errors"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/mat"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
)

// AsDense returns a matrix that shares the elements of a, for reading and writing. It stays
// valid after a is freed. A device that is no host gives [errors.ErrUnsupported], and so does
// a transposed view, as a mat.Dense lies by row; [AsMatrix] shares that, and [ToDense] copies any.
func AsDense(a *basalt.Dense[float64]) (*mat.Dense, error) {
	raw, err := shareRows(a)
	if err != nil {
		return nil, fault.In("gonumx.AsDense", err)
	}
	return denseOver(raw), nil
}

// AsVecDense is [AsDense] for a vector, whose step becomes the increment. [ToVecDense] copies
// from any device. After it has shared the values of a sparse matrix, which may then change
// unnoticed, that matrix keeps no tuned layout.
func AsVecDense(v *basalt.Vector[float64]) (*mat.VecDense, error) {
	array := driver.Argument{Name: "the vector"}
	(*driver.Vector[float64])(v).Describe(&array)
	raw, _, err := share(&array, v.Device(), "ToVecDense")
	if err != nil {
		return nil, fault.In("gonumx.AsVecDense", err)
	}
	var vector mat.VecDense
	vector.SetRawVector(blas64.Vector{N: raw.Rows, Inc: raw.Stride, Data: raw.Data})
	return &vector, nil
}

// AsSymDense is [AsDense] for the symmetric matrix that has the upper triangle of a square a.
func AsSymDense(a *basalt.Dense[float64]) (*mat.SymDense, error) {
	raw, err := shareSquare(a)
	if err != nil {
		return nil, fault.In("gonumx.AsSymDense", err)
	}
	var symmetric mat.SymDense
	symmetric.SetRawSymmetric(blas64.Symmetric{Uplo: blas.Upper, N: raw.Rows, Stride: raw.Stride, Data: raw.Data})
	return &symmetric, nil
}

// AsTriDense is [AsDense] for one triangle of a square a.
func AsTriDense(a *basalt.Dense[float64], kind mat.TriKind) (*mat.TriDense, error) {
	raw, err := shareSquare(a)
	if err != nil {
		return nil, fault.In("gonumx.AsTriDense", err)
	}
	part := blas.Lower
	if kind == mat.Upper {
		part = blas.Upper
	}
	var triangle mat.TriDense
	triangle.SetRawTriangular(blas64.Triangular{Uplo: part, Diag: blas.NonUnit, N: raw.Rows, Stride: raw.Stride, Data: raw.Data})
	return &triangle, nil
}

// AsMatrix returns a matrix for reading that shares the elements of a, which is any view of a
// Dense, a CSR or a CSC on a host device. A dense one becomes a *mat.Dense or its transpose. A
// sparse one becomes a [mat.NonZeroDoer], whose At searches a row or column.
func AsMatrix(a basalt.Matrix[float64]) (mat.Matrix, error) {
	const op = "gonumx.AsMatrix"
	switch a := a.(type) {
	case *basalt.CSR[float64]:
		return shareSparse(op, (*driver.CSR[float64])(a), false)
	case *basalt.CSC[float64]:
		return shareSparse(op, (*driver.CSR[float64])(a), true)
	case *basalt.Dense[float64]:
		raw, transposed, err := shareDense(a)
		if err != nil {
			return nil, fault.In(op, err)
		}
		if transposed {
			return denseOver(raw).T(), nil
		}
		return denseOver(raw), nil
	}
	return nil, refuseMatrix(op, a)
}

// ToDense returns a copy of every element of a, which is any view of a Dense, a CSR or
// a CSC on any device. It waits for the device.
func ToDense(a basalt.Matrix[float64]) (*mat.Dense, error) {
	const op = "gonumx.ToDense"
	var dense *basalt.Dense[float64]
	switch a := a.(type) {
	case *basalt.Dense[float64]:
		dense = a
	case interface {
		ToDense() (*basalt.Dense[float64], error)
	}:
		var err error
		if dense, err = a.ToDense(); err != nil {
			return nil, fault.In(op, err)
		}
		defer dense.Free()
	default:
		return nil, refuseMatrix(op, a)
	}
	data, err := driver.TensorToSlice[float64](op, (*driver.Dense[float64])(dense).Tensor())
	switch rows, cols := dense.Dims(); {
	case err != nil:
		return nil, err
	case len(data) > 0:
		return mat.NewDense(rows, cols, data), nil
	}
	return new(mat.Dense), nil
}

// ToVecDense returns a copy of a vector on any device. It waits for the device.
func ToVecDense(v *basalt.Vector[float64]) (*mat.VecDense, error) {
	switch data, err := v.ToSlice(); {
	case err != nil:
		return nil, fault.In("gonumx.ToVecDense", err)
	case len(data) > 0:
		return mat.NewVecDense(len(data), data), nil
	}
	return new(mat.VecDense), nil
}

func refuseMatrix(op string, a basalt.Matrix[float64]) error {
	return fault.New(basalt.ErrInvalid, "%s: the matrix is %T, not a *Dense, *CSR or *CSC", op, a)
}

func denseOver(raw blas64.General) *mat.Dense {
	var dense mat.Dense
	dense.SetRawMatrix(raw)
	return &dense
}

func shareSquare(a *basalt.Dense[float64]) (blas64.General, error) {
	if rows, cols := a.Dims(); rows != cols {
		return blas64.General{}, fault.New(basalt.ErrShape, "the matrix is %d×%d, not square", rows, cols)
	}
	return shareRows(a)
}

func shareRows(a *basalt.Dense[float64]) (blas64.General, error) {
	raw, transposed, err := shareDense(a)
	if transposed {
		err = fault.New(errors.ErrUnsupported, "the matrix is a transposed view; gonumx.AsMatrix shares it, and gonumx.ToDense copies it")
	}
	return raw, err
}

func shareDense(a *basalt.Dense[float64]) (raw blas64.General, transposed bool, err error) {
	array := driver.Argument{Name: "the matrix"}
	(*driver.Dense[float64])(a).Describe(&array)
	return share(&array, a.Device(), "ToDense")
}

// share gives away the memory of a matrix or its transpose, whichever lies by row, or of a
// vector as one column. A refusal names the function that would copy it.
func share(array *driver.Argument, d *basalt.Device, copier string) (raw blas64.General, transposed bool, err error) {
	if err := requireHost(d, copier); err != nil {
		return raw, false, err
	}
	var c driver.Call
	r, _ := array.Lend(&c, driver.KeepsHold)
	if err := c.End(); err != nil {
		return raw, false, err
	}
	rows, cols, rowStep, colStep := r.Dims[0], r.Dims[1], r.Strides[0], r.Strides[1]
	if r.Rank == 1 {
		cols = 1
	}
	if transposed = cols > 1 && colStep != 1; transposed {
		rows, cols, rowStep = cols, rows, colStep
	}
	if rows == 0 || cols == 0 {
		return raw, false, nil
	}
	data := driver.SpanAt[float64](r.Ptr, (rows-1)*rowStep+cols).Host()
	return blas64.General{Rows: rows, Cols: cols, Stride: max(rowStep, cols), Data: data}, transposed, nil
}

// requireHost lets nil pass, as the array that has no device is refused by name.
func requireHost(d *basalt.Device, copier string) error {
	if d != nil && !d.IsHost() {
		return fault.New(errors.ErrUnsupported, "the host cannot share the memory of %s; gonumx.%s copies it", d.Name(), copier)
	}
	return nil
}
