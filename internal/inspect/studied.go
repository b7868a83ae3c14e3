package inspect

import (
	"context"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/sparse"
)

// Studied is a finite sparse matrix that a solver has on the host already. It travels to package
// factor in a context, which spares that the download and the checks.
type Studied[T elem.Float] struct {
	Matrix    *driver.CSR[T]
	Host      sparse.CSR[T]
	Symmetric bool // to rounding
	// Lenient accepts the factors of a singular matrix where there are any, and puts in Passed
	// the pivot that would have been the error.
	Lenient bool
	Passed  *fault.PivotError
}

type studiedKey struct{}

// In returns ctx with s.
func (s *Studied[T]) In(ctx context.Context) context.Context {
	return context.WithValue(ctx, studiedKey{}, s)
}

// StudiedIn returns what ctx has on the matrix a, or nil.
func StudiedIn[T elem.Float](ctx context.Context, a *driver.CSR[T]) *Studied[T] {
	if s, ok := ctx.Value(studiedKey{}).(*Studied[T]); ok && s.Matrix == a {
		return s
	}
	return nil
}
