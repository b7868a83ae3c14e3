package precond

import (
	"cmp"
	"context"
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/incomplete"
	"github.com/basalt-go/basalt/internal/sparse"
)

// SOROptions adjusts [SOR] and [SSOR]. A nil pointer selects the defaults.
type SOROptions struct {
	// Omega is the relaxation factor ω, above 0 and below 2. The default is 1, Gauss-Seidel.
	Omega    float64
	Ordering basalt.Ordering

	_ [0]func() // not comparable, so that it can gain fields of any type
}

// SOR returns the forward sweep of successive over-relaxation: M = D/ω + L, where D is the
// diagonal of a and L what lies below it. M is not symmetric, so CG needs [SSOR].
func SOR[T basalt.Float](a basalt.Matrix[T], opts *SOROptions) (*Factored[T], error) {
	return relaxation("precond.SOR", a, opts, incomplete.SOR[T], driver.ForLower)
}

// SSOR returns a forward and a backward sweep: M = (D/ω + L)·(D/ω)⁻¹·(D/ω + U)/(2 − ω),
// where a = L + D + U. M is symmetric positive definite if a is.
func SSOR[T basalt.Float](a basalt.Matrix[T], opts *SOROptions) (*Factored[T], error) {
	return relaxation("precond.SSOR", a, opts, incomplete.SSOR[T], driver.ForUnitLower, driver.ForUpper)
}

func relaxation[T basalt.Float](op string, a basalt.Matrix[T], opts *SOROptions,
	factor func(sparse.Team, *incomplete.Arrangement, []T, float64) (sparse.CSR[T], error), parts ...driver.Use,
) (*Factored[T], error) {
	c, o := driver.Call{Op: op, Kind: driver.SpanSolver}, orZero(opts)
	if !(o.Omega >= 0 && o.Omega < 2) {
		c.Refuse(basalt.ErrInvalid, "Omega is %v, not between 0 and 2", o.Omega)
	}
	return withoutFill(&c, a, o.Ordering, false, parts, func(team sparse.Team, r *incomplete.Arrangement, values []T) (sparse.CSR[T], float64, error) {
		m, err := factor(team, r, values, cmp.Or(o.Omega, 1))
		return m, 0, err
	})
}

// ILU0Options adjusts [ILU0]. A nil pointer selects the defaults.
type ILU0Options struct {
	Ordering basalt.Ordering

	_ [0]func() // not comparable, so that it can gain fields of any type
}

// ILU0 returns the incomplete LU factors without fill: M = L·U equals a wherever a has an
// entry, and on the diagonal. It does not pivot; where it fails, [ILUT] may not.
func ILU0[T basalt.Float](a basalt.Matrix[T], opts *ILU0Options) (*Factored[T], error) {
	c := driver.Call{Op: "precond.ILU0", Kind: driver.SpanSolver}
	return withoutFill(&c, a, orZero(opts).Ordering, false, bothParts, func(team sparse.Team, r *incomplete.Arrangement, values []T) (sparse.CSR[T], float64, error) {
		m, err := incomplete.ILU0(team, r, values)
		return m, 0, err
	})
}

// IC0Options adjusts [IC0]. A nil pointer selects the defaults.
type IC0Options struct {
	// Shift is the first shift to try.
	Shift float64
	// NoRetry makes a pivot that is not positive an error, instead of the cause of a larger shift.
	NoRetry  bool
	Ordering basalt.Ordering

	_ [0]func() // not comparable, so that it can gain fields of any type
}

// IC0 returns the incomplete Cholesky factors without fill of a symmetric positive definite
// matrix, of which both triangles are stored: M = L·D·Lᵀ equals a + s·diag(a) wherever a has
// an entry. The shift s doubles, from 2⁻¹⁰, until all pivots are positive; [Factored.Shift]
// reports it. So M is positive definite, even for some matrices that are not.
func IC0[T basalt.Float](a basalt.Matrix[T], opts *IC0Options) (*Factored[T], error) {
	c, o := driver.Call{Op: "precond.IC0", Kind: driver.SpanSolver}, orZero(opts)
	if !(o.Shift >= 0 && o.Shift <= math.MaxFloat32) {
		c.Refuse(basalt.ErrInvalid, "Shift is %v, not a finite number from 0 up", o.Shift)
	}
	return withoutFill(&c, a, o.Ordering, true, bothParts, func(team sparse.Team, r *incomplete.Arrangement, values []T) (sparse.CSR[T], float64, error) {
		return incomplete.IC0(team, r, values, o.Shift, !o.NoRetry)
	})
}

var bothParts = []driver.Use{driver.ForUnitLower, driver.ForUpper}

// withoutFill returns the preconditioner that solves with parts of what factor returns, beside a shift.
func withoutFill[T basalt.Float](c *driver.Call, a basalt.Matrix[T], ordering basalt.Ordering, symmetric bool, parts []driver.Use,
	factor func(sparse.Team, *incomplete.Arrangement, []T) (sparse.CSR[T], float64, error),
) (*Factored[T], error) {
	checkOrdering(c, ordering)
	var r *incomplete.Arrangement
	own, err := newChained(context.Background(), c, a, true, func(ctx context.Context, team sparse.Team, a sparse.CSR[T]) (f factoring[T], err error) {
		exactly := false
		if symmetric {
			exactly, err = requireSymmetry(a)
		}
		if err == nil && r == nil {
			var permutation []int32
			if ordering == basalt.AutoOrdering && !c.Device().Info().Host {
				permutation, err = withoutLongChains(ctx, team, a.Pattern())
			} else {
				permutation, err = ordered(ctx, team, a.Pattern(), ordering)
			}
			if err == nil {
				r, err = incomplete.Arrange(team, a.Pattern(), permutation, symmetric && !exactly)
			}
		}
		if err != nil {
			return f, err
		}
		m, shift, err := factor(team, r, a.Values)
		if err != nil {
			return f, err
		}
		f, err = sweepsOf(m, incomplete.Placement[T]{Rows: r.Order, Cols: r.Order}, parts...)
		if f.symmetric, f.shift = symmetric, shift; len(parts) == 1 {
			f.entries = r.LowerEntries()
		}
		return f, err
	})
	return (*Factored[T])(own), err
}
