package gonumx

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/mat"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
)

// NewOperator returns any matrix as an operator on any device, with ApplyTrans, ApplyDense and
// Diagonal. It copies nothing: each call reads a, whose values may change between calls, though
// not its shape or its storage. It is safe for concurrent use if reading a is.
//
// Dense, symmetric, triangular and band matrices and their transposes are multiplied by BLAS.
// Others are by a method MulVecTo like that of [mat.Tridiag], or else as a [mat.NonZeroDoer],
// or else with a call of At for every element.
//
// Products are computed on the host. On a GPU each therefore downloads x, which waits, and
// uploads the result. A copy from [DenseOf] or [CSROf] stays on the device, and can be factored.
func NewOperator(d *basalt.Device, a mat.Matrix) (*basalt.FuncOperator[float64], error) {
	operator, err := newOperator(d, a)
	return operator, fault.In("gonumx.NewOperator", err)
}

func newOperator(d *basalt.Device, a mat.Matrix) (*basalt.FuncOperator[float64], error) {
	s, err := sourceOf(a)
	if err != nil {
		return nil, err
	}
	if raw, ok := s.general(); ok && d.IsHost() {
		dense, err := wrap(d, raw, s.transposed, "")
		if err != nil {
			return nil, err
		}
		return basalt.NewOperator(d, s.rows, s.cols, dense.Apply,
			&basalt.OperatorOptions[float64]{ApplyTrans: dense.ApplyTrans, ApplyDense: dense.ApplyDense, Diagonal: dense.Diagonal})
	}
	o := &hostOperator{source: s, multiply: productOf(s)}
	return basalt.NewOperator(d, s.rows, s.cols, o.apply,
		&basalt.OperatorOptions[float64]{ApplyTrans: o.applyTrans, ApplyDense: o.applyDense, Diagonal: o.diagonal})
}

// product sets y = A·x or Aᵀ·x, where A is a matrix as it is stored. y is zero before, and neither is empty.
type product func(y []float64, t blas.Transpose, x []float64)

type vectorMultiplier interface {
	MulVecTo(dst *mat.VecDense, trans bool, x mat.Vector)
}

func productOf(s source) product {
	impl := NewFloat64()
	if raw, ok := s.general(); ok {
		return func(y []float64, t blas.Transpose, x []float64) {
			impl.Dgemv(t, raw.Rows, raw.Cols, 1, raw.Data, raw.Stride, x, 1, 0, y, 1)
		}
	}
	switch a := s.stored.(type) {
	case mat.RawSymmetricer:
		raw := a.RawSymmetric()
		return func(y []float64, _ blas.Transpose, x []float64) {
			impl.Dsymv(raw.Uplo, raw.N, 1, raw.Data, raw.Stride, x, 1, 1, y, 1)
		}
	case mat.RawTriangular:
		raw := a.RawTriangular()
		return func(y []float64, t blas.Transpose, x []float64) {
			copy(y, x)
			impl.Dtrmv(raw.Uplo, t, raw.Diag, raw.N, raw.Data, raw.Stride, y, 1)
		}
	case mat.RawSymBander:
		raw := a.RawSymBand()
		return func(y []float64, _ blas.Transpose, x []float64) {
			impl.Dsbmv(raw.Uplo, raw.N, raw.K, 1, raw.Data, raw.Stride, x, 1, 1, y, 1)
		}
	case mat.RawTriBander:
		raw := a.RawTriBand()
		return func(y []float64, t blas.Transpose, x []float64) {
			copy(y, x)
			impl.Dtbmv(raw.Uplo, t, raw.Diag, raw.N, raw.K, raw.Data, raw.Stride, y, 1)
		}
	case mat.RawBander:
		raw := a.RawBand()
		return func(y []float64, t blas.Transpose, x []float64) {
			impl.Dgbmv(t, raw.Rows, raw.Cols, raw.KL, raw.KU, 1, raw.Data, raw.Stride, x, 1, 1, y, 1)
		}
	case vectorMultiplier:
		return func(y []float64, t blas.Transpose, x []float64) {
			a.MulVecTo(mat.NewVecDense(len(y), y), t == blas.Trans, mat.NewVecDense(len(x), x))
		}
	}
	return func(y []float64, t blas.Transpose, x []float64) {
		source{stored: s.stored, transposed: t == blas.Trans}.eachEntry(func(i, j int, v float64) { y[i] += v * x[j] })
	}
}

// hostOperator multiplies on the host. A FuncOperator has checked its arguments.
type hostOperator struct {
	source
	multiply product
	scratch  spares[float64]
}

func (o *hostOperator) apply(dst, x *basalt.Vector[float64]) error {
	return o.run(dst, o.transposed, x)
}

func (o *hostOperator) applyTrans(dst, x *basalt.Vector[float64]) error {
	return o.run(dst, !o.transposed, x)
}

func (o *hostOperator) applyDense(dst, x *basalt.Dense[float64]) (err error) {
	_, cols := x.Dims()
	for j := 0; j < cols && err == nil; j++ {
		err = o.apply(dst.Col(j), x.Col(j))
	}
	return err
}

// run passes vectors through scratch memory, unless the host can use them as they lie.
func (o *hostOperator) run(dst *basalt.Vector[float64], transposed bool, x *basalt.Vector[float64]) error {
	var c driver.Call
	defer c.Abandon() // the matrix's methods may panic
	out, in := driver.Write(&c, "dst", (*driver.Vector[float64])(dst)), driver.Read(&c, "x", (*driver.Vector[float64])(x))
	if c.Err() != nil {
		return c.Err()
	}
	if c.Device().Info().Host && out.Stride == 1 && in.Stride == 1 {
		o.compute(out.Host(), transposed, in.Host())
		return nil
	}
	scratch := o.scratch.take(out.Len + in.Len)
	defer o.scratch.give(scratch)
	result, input := (*scratch)[:out.Len:out.Len], (*scratch)[out.Len:]
	if driver.Download(&c, input, in); c.Err() == nil {
		o.compute(result, transposed, input)
		driver.Upload(&c, out, result)
	}
	return c.Err()
}

func (o *hostOperator) compute(y []float64, transposed bool, x []float64) {
	t := blas.NoTrans
	if transposed {
		t = blas.Trans
	}
	if clear(y); len(y) > 0 && len(x) > 0 {
		o.multiply(y, t, x)
	}
}

func (o *hostOperator) diagonal(dst *basalt.Vector[float64]) error {
	scratch := o.scratch.take(dst.Len())
	defer o.scratch.give(scratch)
	diagonal := *scratch
	if o.listed() == nil {
		for i := range diagonal {
			diagonal[i] = o.stored.At(i, i)
		}
		return dst.CopyFrom(diagonal)
	}
	clear(diagonal) // At may have to search the whole list
	o.eachEntry(func(i, j int, v float64) {
		if i == j {
			diagonal[i] += v
		}
	})
	return dst.CopyFrom(diagonal)
}
