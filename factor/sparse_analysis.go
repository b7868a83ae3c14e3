package factor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/cpu"
	"github.com/basalt-go/basalt/internal/direct"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/inspect"
	"github.com/basalt-go/basalt/internal/sparse"
)

// Analysis is the part of a sparse factorization that serves every matrix of one pattern
// on one device: the ordering, and the structure of the factors. It holds no device memory,
// and any number of goroutines may use it.
type Analysis[T basalt.Float] struct {
	method  Method
	options SparseOptions
	device  *driver.Device
	pattern sparse.Pattern
	inner   driver.Analysis[T] // nil for a matrix without rows or columns
}

// Cost is what an [Analysis] predicts. Pivoting can add to it.
type Cost struct {
	Entries  int             // of the factors
	Bytes    int             // the most host memory that factoring holds at once
	Flops    float64         // of factoring
	Ordering basalt.Ordering // the one that was chosen
}

// Analyze orders a for the method and predicts the cost of factoring it. LDL and LU also
// look at the values, to bring large entries to the diagonal. The work is done on the host,
// so a matrix on a GPU is downloaded.
func Analyze[T basalt.Float](ctx context.Context, a *basalt.CSR[T], method Method, opts *SparseOptions) (*Analysis[T], error) {
	c := driver.Call{Op: "factor.Analyze", Kind: driver.SpanSolver}
	an, _ := analyze(ctx, &c, a, method, opts)
	return an, c.End()
}

// analyze also returns the matrix on the host. The analysis is nil if the call has failed.
func analyze[T basalt.Float](ctx context.Context, c *driver.Call, a *basalt.CSR[T], method Method, opts *SparseOptions) (*Analysis[T], sparse.CSR[T]) {
	an := &Analysis[T]{method: method}
	if opts != nil {
		an.options = *opts
	}
	if _, known := driverMethods[method]; !known {
		c.Refuse(basalt.ErrInvalid, "the method is %q, not cholesky, ldl, lu or qr", method)
	}
	an.options.check(c)
	m := sparseOnHost(ctx, c, a, method)
	if c.Err() != nil {
		return nil, m
	}
	an.device, an.pattern = c.Device(), m.Pattern()
	if m.Rows > 0 && m.Cols > 0 {
		defer an.device.Begin(driver.SpanSolver, "order and analyze").End()
		h, done := cpu.Beside[T](an.device)
		defer done()
		var err error
		if an.inner, err = an.dispatch(ctx, h, m); err != nil {
			c.Note(err)
			return nil, m
		}
	}
	return an, m
}

func (an *Analysis[T]) dispatch(ctx context.Context, h driver.Host[T], m sparse.CSR[T]) (driver.Analysis[T], error) {
	o, method := an.options, driverMethods[an.method]
	settings := driver.DirectOptions{Ordering: sparse.Ordering(o.Ordering), PivotThreshold: o.PivotThreshold, RankTol: o.RankTol}
	if vendor := driver.KernelsOf[T](an.device).Direct; vendor != nil && o.Library != OwnLibrary {
		if inner, err := vendor.Analyze(ctx, h, m, method, settings, o.Library == VendorLibrary); inner != nil || err != nil {
			return inner, err
		}
	}
	if o.Library == VendorLibrary {
		return nil, fault.New(errors.ErrUnsupported, "the %s back end has no vendor's sparse %s", an.device.Info().Name, an.method)
	}
	return direct.Analyze(ctx, h, m, method, settings)
}

// sparseOnHost returns the arrays of a, unless it does not suit the method.
func sparseOnHost[T basalt.Float](ctx context.Context, c *driver.Call, a *basalt.CSR[T], method Method) (m sparse.CSR[T]) {
	rows := driver.ReadRows(c, "the matrix", (*driver.CSR[T])(a))
	c.Note(inspect.Context(ctx))
	if method != MethodQR && rows.Rows != rows.Cols {
		c.Refuse(basalt.ErrShape, "the matrix is %d×%d; %s needs a square one, and qr takes any", rows.Rows, rows.Cols, method)
	}
	if !c.Ready() {
		return m
	}
	c.Span().Add(driver.Work{Sizes: [3]int{rows.Rows, rows.Cols, rows.Values.Len}})
	if known := inspect.StudiedIn(ctx, (*driver.CSR[T])(a)); known != nil && (known.Symmetric || !method.symmetric()) {
		return known.Host
	}
	if m = driver.RowsOnHost(c, rows); c.Err() != nil {
		return m
	}
	if c.Note(sparse.CheckFinite(&m)); c.Err() == nil && method.symmetric() {
		s, err := sparse.SummarizeSymmetry(&m)
		if c.Note(err); !s.NearlySymmetric {
			c.Refuse(basalt.ErrInvalid, "%s needs a symmetric matrix with both triangles stored, and this one has an asymmetry of %.2g; lu takes it",
				method, s.Asymmetry)
		}
	}
	return m
}

// Cost returns the prediction.
func (an *Analysis[T]) Cost() Cost {
	if an == nil || an.inner == nil {
		return Cost{}
	}
	cost := an.inner.Cost()
	return Cost{cost.Entries, cost.Bytes, cost.Flops, basalt.Ordering(cost.Ordering)}
}

// Factor factors a, which has the pattern that was analysed, and any values. Factors that
// would not fit in memory are refused with [basalt.ErrOutOfMemory] before work starts.
func (an *Analysis[T]) Factor(ctx context.Context, a *basalt.CSR[T]) (*Sparse[T], error) {
	c := driver.Call{Op: "factor.Analysis.Factor", Kind: driver.SpanSolver}
	f := an.factorChecked(ctx, &c, a)
	return f, c.End()
}

func (an *Analysis[T]) factorChecked(ctx context.Context, c *driver.Call, a *basalt.CSR[T]) *Sparse[T] {
	if an == nil || an.device == nil {
		c.Refuse(basalt.ErrInvalid, "the analysis is nil or was not made by Analyze")
		return nil
	}
	switch m, p := sparseOnHost(ctx, c, a, an.method), an.pattern; {
	case c.Err() != nil:
	case c.Device() != an.device:
		c.Refuse(basalt.ErrDeviceMismatch, "the matrix is on a different device from the one that was analysed")
	case m.Cols != p.Cols || !slices.Equal(m.Start, p.Start) || !slices.Equal(m.Column, p.Column):
		c.Refuse(basalt.ErrShape, "the matrix (%d×%d, %d entries) has another pattern than the one that was analysed (%d×%d, %d entries)",
			m.Rows, m.Cols, len(m.Column), p.Rows, p.Cols, len(p.Column))
	default:
		return an.factor(ctx, c, a, m)
	}
	return nil
}

// factor returns nil if the call fails. m is a on the host.
func (an *Analysis[T]) factor(ctx context.Context, c *driver.Call, a *basalt.CSR[T], m sparse.CSR[T]) *Sparse[T] {
	if err := hostmem.Check(an.Cost().Bytes, 1); err != nil {
		c.Note(fmt.Errorf("the factors would have %.3g entries: %w", float64(an.Cost().Entries), err))
		return nil
	}
	f := &Sparse[T]{analysis: an, state: &sparseState[T]{facts: driver.Facts{Sign: 1}}}
	if c.Note(f.state.build(ctx, an, (*driver.CSR[T])(a), m)); c.Err() != nil {
		f.Free()
		return nil
	}
	return f
}
