package solve

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/inspect"
	"github.com/basalt-go/basalt/internal/plan"
	"github.com/basalt-go/basalt/internal/sparse"
)

func (u *subject[T]) Study(q *plan.Request) (err error) {
	defer u.step("study the matrix").End()
	u.forgetMatrix()
	q.Rows, q.Cols = u.a.Dims()
	q.GPU = !(*driver.Device)(u.x.Device()).Info().Host
	switch a := u.a.(type) {
	case *basalt.CSR[T]:
		u.csr = a
	case *basalt.CSC[T]:
		if u.converted, err = a.ToCSR(); err != nil {
			return err
		}
		u.csr = u.converted
	default:
		_, q.Dense = a.(*basalt.Dense[T])
		if q.Opaque = true; q.Rows == q.Cols && q.Method == plan.Auto {
			q.Symmetric, err = u.probeSymmetry()
		}
		return err
	}
	if q.Method != plan.Auto && !plan.IsDirect(q.Method) && q.Precond != plan.AMG && (q.Precond != plan.Auto || !plan.TakesPrecond(q.Method)) {
		return nil // nothing depends on the profile
	}
	c := driver.Call{Op: "studying the matrix"}
	rows := driver.ReadRows(&c, "the matrix", (*driver.CSR[T])(u.csr))
	if c.Err() != nil {
		return c.End()
	}
	h, done := cpu.Beside[T](c.Device())
	defer done()
	host := inspect.RowsOnHost(&c, h.Team, rows)
	if err := c.End(); err != nil {
		return err
	}
	if q.Profile, err = plan.Measure(h.Team, host); err != nil {
		return err
	}
	host.Borrowed = true // since it serves again
	if u.studied = (inspect.Studied[T]{Matrix: (*driver.CSR[T])(u.csr), Host: host, Symmetric: q.Symmetric}); q.Empty != nil {
		u.emptyRows = plan.EmptyRows(host)
	}
	return nil
}

// probeSymmetry compares p·A·q with q·A·p, for fixed pseudo-random vectors.
func (u *subject[T]) probeSymmetry() (bool, error) {
	n := u.x.Len()
	values, err := hostmem.Make[T](4 * n)
	if err != nil {
		return false, err
	}
	source := rand.New(rand.NewPCG(0, 0))
	for i := range values[:2*n] {
		values[i] = T(2*source.Float64() - 1)
	}
	all, err := basalt.DenseOf(u.x.Device(), 4, n, values)
	if err != nil {
		return false, err
	}
	defer all.Free()
	p, q, ap, aq := all.Row(0), all.Row(1), all.Row(2), all.Row(3)
	if err = cmp.Or(u.a.Apply(ap, p), u.a.Apply(aq, q)); err != nil {
		return false, err
	}
	paq, errP := blas.Dot(p, aq)
	qap, errQ := blas.Dot(q, ap)
	size, errSize := blas.Nrm2(ap)
	return math.Abs(float64(paq-qap)) <= 1000*elem.Epsilon[T]()*size, cmp.Or(errP, errQ, errSize)
}

func (u *subject[T]) Stranded() (plan.Stranded, error) {
	b, err := u.b.ToSlice()
	if err != nil {
		return plan.Stranded{}, err
	}
	return plan.StrandedIn(b, u.emptyRows, 0), nil
}

func (u *subject[T]) RoundingFloor() (floor float64) {
	x, err := u.x.ToSlice()
	m := u.studied.Host
	if dense, ok := u.a.(*basalt.Dense[T]); ok && err == nil {
		var entries []T
		if entries, err = dense.ToSlice(); err == nil {
			m, err = sparse.FromDense(u.b.Len(), len(x), entries, len(x), 1)
		}
	}
	if err != nil || m.Start == nil {
		return math.NaN()
	}
	for i := range m.Rows {
		var sum float64
		columns, values := m.Row(i)
		for k, j := range columns {
			sum += math.Abs(float64(values[k]) * float64(x[j]))
		}
		floor = math.Hypot(floor, elem.Epsilon[T]()*sum)
	}
	return floor
}
