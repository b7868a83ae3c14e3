package dist_test

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/dist"
	"github.com/basalt-go/basalt/internal/fake"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

func failureOf[T any](_ T, err error) error { return err }

func TestBadInputOnOneRank(t *testing.T) {
	eachSite(t, func(s site) {
		sys, other, ctx := s.gallery("poisson2d:4"), s.gallery("poisson2d:3"), s.Context()
		p, a, x, b, d := sys.p, sys.a, sys.x, sys.b, s.device
		cg := func(opts *options) error { return failureOf(dist.CG(ctx, x, a, b, onLast(s, opts, nil))) }
		coo, freed := dist.NewCOO[float64](16), value(dist.NewVector[float64](d, p))
		_ = coo.Add(onLast(s, 16, 0), 0, 1) // it sticks
		freed.Free()

		s.wantFailure(failureOf(dist.NewPartition(s.comm, onLast(s, -1, 1))), basalt.ErrShape, "-1 rows")
		s.wantFailure(failureOf(dist.NewCSR(d, p, coo)), basalt.ErrShape, "entry (16, 0) is outside the 16×16 matrix")
		s.wantFailure(failureOf(dist.NewCSR(d, p, dist.NewCOO[float64](onLast(s, 3, 16)))), basalt.ErrShape, "the partition has 16 rows")
		s.wantFailure(failureOf(dist.NewCSR(onLast(s, nil, d), p, dist.NewCOO[float64](16))), basalt.ErrInvalid, "device is nil")
		s.wantFailure(failureOf(dist.VectorOf(d, p, make([]float64, x.Local().Len()+onLast(s, 1, 0)))), basalt.ErrShape, "has given")
		s.wantFailure(failureOf(dist.AssembleVector(d, p, []int{onLast(s, -1, 0)}, []float64{1})), basalt.ErrShape, "row -1 is outside")
		s.wantFailure(failureOf(dist.NewOperator(d, p, []int{onLast(s, 16, 0)}, func(_, _, _ *local) error { return nil }, nil)), basalt.ErrShape, "ghost 0 is row 16")
		s.wantFailure(x.Scatter(make([]float64, 15), 0), basalt.ErrShape, "15")
		s.wantFailure(failureOf(x.Gather(7)), basalt.ErrInvalid, "the root is 7")
		s.wantFailure(failureOf(dist.Dot(x, onLast(s, other.b, b))), basalt.ErrShape, "y has 9 rows")
		s.wantFailure(a.Apply(x, onLast(s, x, b)), basalt.ErrOverlap, "overlap")
		s.wantFailure(onLast(s, nil, a).Apply(x, b), basalt.ErrInvalid, "the matrix is nil")
		s.wantFailure(failureOf(dist.CG(ctx, onLast(s, freed, x), a, b, nil)), basalt.ErrFreed, "x has been freed")
		s.wantFailure(failureOf(dist.CG(ctx, x, onLast[dist.Operator[float64]](s, nil, a), b, nil)), basalt.ErrInvalid, "the matrix is nil")
		s.wantFailure(cg(&options{RelTol: math.NaN()}), basalt.ErrInvalid, "RelTol is NaN")
		s.wantFailure(cg(&options{Precond: (*preconditioner)(nil)}), basalt.ErrInvalid, "the preconditioner is nil")
		s.wantFailure(cg(&options{Precond: value(dist.Jacobi(other.a))}), basalt.ErrShape, "the preconditioner has 9 rows")
		gone, goneMatrix := value(dist.AMG(t.Context(), a, nil)), s.gallery("poisson2d:4").a
		if s.isLast() {
			gone.Free()
			goneMatrix.Free()
		}
		s.wantFailure(failureOf(dist.CG(ctx, x, a, b, &options{Precond: gone})), basalt.ErrFreed, "the preconditioner has been freed")
		s.wantFailure(goneMatrix.Apply(x, b), basalt.ErrFreed, "the matrix has been freed")
		s.wantFailure(failureOf(dist.AMG(t.Context(), goneMatrix, nil)), basalt.ErrFreed, "the matrix has been freed")
		s.wantFailure(failureOf(dist.AMG(t.Context(), a, onLast(s, &precond.AMGOptions[float64]{BlockSize: 17}, nil))), basalt.ErrShape, "no multiple of the BlockSize")
		s.wantFailure(failureOf(dist.Chebyshev(s.gallery("convection3d:3").a, nil)), basalt.ErrInvalid, "must be symmetric")
		s.wantFailure(failureOf(dist.CG(ctx, x, a, b, &options{MaxIter: 2})), basalt.ErrNotConverged, "dist.CG: not converged after 2 iterations")
		if s.comm.Size() > 1 {
			s.wantFailure(failureOf(dist.EvenPartition(s.comm, onLast(s, 5, 4))), basalt.ErrInvalid, "differ in the number of rows, from 4 to 5")
			s.wantFailure(cg(&options{RelTol: 1e-6}), basalt.ErrInvalid, "differ in RelTol, from 1e-08 to 1e-06")
			s.wantFailure(cg(&options{Precond: value(dist.Jacobi(a))}), basalt.ErrInvalid, "whether they have a preconditioner")
			s.wantFailure(onLast(s, s.gallery("poisson2d:4").a, a).Apply(x, b), basalt.ErrInvalid, "differ in the matrix")
			if _, err := onLast(s, dist.GMRES[float64], dist.CG[float64])(ctx, x, a, b, nil); !errors.Is(err, basalt.ErrInvalid) {
				s.Errorf("different methods give %v", err)
			}
		}
		sys.solve(dist.CG, a, nil)
		if s.isLast() {
			succeed(b.Local().Set(0, math.Inf(1)))
		}
		s.wantFailure(cg(nil), basalt.ErrInvalid, "b holds NaN or Inf")
	})
}

func TestZeroPivotInOneBlock(t *testing.T) {
	eachSite(t, func(s site) {
		var entries []entry
		for i := range 9 {
			entries = append(entries, entry{Row: i, Col: i, Value: float64(8 - i)})
		}
		a := s.system(s.partition(9, 1), entries).a
		for _, err := range []error{
			failureOf(dist.Jacobi(a)), failureOf(dist.Chebyshev(a, nil)), failureOf(dist.AMG(t.Context(), a, nil)), failureOf(dist.Block(t.Context(), a, amg, nil)),
			failureOf(dist.Block(t.Context(), a, ic0, &dist.BlockOptions[float64]{NoCoarse: true})),
		} {
			s.wantFailure(err, nil, "in row 8 (counting from 0)")
			if pivot, ok := errors.AsType[*basalt.PivotError](err); !ok || pivot.Index != 8 {
				s.Errorf("%v has the pivot %+v", err, pivot)
			}
		}
	})
}

func TestOneRankStopsOrFailsMidway(t *testing.T) {
	eachSite(t, func(s site) {
		sys, errUser, products := s.gallery("poisson2d:8"), errors.New("the user's reason"), 0
		failing := sys.matrixFree(func() error {
			if products++; products == 0 && s.isLast() {
				return errUser
			}
			return nil
		})
		polynomial := value(dist.Chebyshev(failing, nil))
		for _, method := range methods {
			run := func(ctx context.Context, a dist.Operator[float64], opts *options, want solve.Reason) error {
				succeed(sys.x.Local().Fill(0))
				result, err := method.spread(ctx, sys.x, a, sys.b, opts)
				if result.Reason != want || result.Iterations > 4 || slices.ContainsFunc(sys.everywhere(sys.x), math.IsNaN) {
					s.Errorf("%s: %+v", method.name, result)
				}
				return err
			}
			atThird := func(stop func() error) *options {
				return &options{Callback: func(p solve.Progress) error {
					if p.Iteration == 3 && s.isLast() {
						return stop()
					}
					return nil
				}}
			}
			ctx, cancel := context.WithCancel(s.Context())
			s.wantFailure(run(ctx, sys.a, atThird(func() error { cancel(); return nil }), solve.Stopped), context.Canceled, "context canceled")
			s.wantFailure(run(s.Context(), sys.a, atThird(func() error { return errUser }), solve.Stopped), basalt.ErrNotConverged, errUser.Error())
			products = -3
			s.wantFailure(run(s.Context(), failing, nil, solve.Failed), onLast(s, errUser, nil), "applying the matrix: the user's reason")
			products = -2
			s.wantFailure(run(s.Context(), sys.a, &options{Precond: polynomial}, solve.Failed), nil, "applying the preconditioner: the user's reason")
			cancel()
		}
		products = -5
		s.wantFailure(failureOf(dist.Chebyshev(failing, nil)), nil, errUser.Error())
	})
}

// TestDeviceFailsAtAnyCall fails one call after another of the last rank's device, from
// assembly to the solution, and checks that nothing is left on it.
func TestDeviceFailsAtAnyCall(t *testing.T) {
	s := site{t, world(t), basalt.CPU(basalt.Threads(1)), false}
	d, backend := openFake(t)
	if s.isLast() {
		s.device = d
	}
	const n = 12
	p, coo := s.partition(n, 1), dist.NewCOO[float64](n)
	for i := range n {
		succeed(errors.Join(coo.Add(i, i, 2.1), coo.Add(i, (i+1)%n, -1), coo.Add((i+1)%n, i, -1)))
	}
	attempt := func(k int) error {
		a, err := dist.NewCSR(s.device, p, coo)
		defer a.Free()
		if err != nil {
			return err
		}
		x, errX := dist.NewVector[float64](s.device, p)
		b, errB := dist.AssembleVector(s.device, p, []int{0}, []float64{1})
		m, err := dist.Block(t.Context(), a, ic0, nil)
		defer x.Free()
		defer b.Free()
		if err = errors.Join(errX, errB, err); err == nil {
			_, err = methods[k%len(methods)].spread(t.Context(), x, a, b, &options{Precond: m, RelTol: 1e-2})
		}
		m.Free()
		return err
	}
	call, step := 0, 7
	if os.Getenv("BASALT_REQUIRE_ALL") == "1" {
		step = 1
	}
	for ; !t.Failed(); call += step {
		backend.FailCalls(call, 1)
		err := attempt(call)
		if backend.FailCalls(0, 0); d.Stats().LiveBytes != 0 {
			t.Errorf("call %d leaves %d bytes", call, d.Stats().LiveBytes)
		}
		if err == nil {
			break
		}
		s.wantFailure(err, nil, fake.ErrInjected.Error())
	}
	if call < 100 {
		t.Errorf("a failure of call %d went unnoticed", call)
	}
}

func TestOutOfMemoryOnOneRank(t *testing.T) {
	s := site{t, world(t), basalt.CPU(basalt.Threads(1)), false}
	if s.isLast() {
		s.device, _ = fake.Open(1 << 17)
	}
	sys := s.gallery("poisson2d:24")
	s.wantFailure(failureOf(dist.GMRES(t.Context(), sys.x, sys.a, sys.b, &options{Restart: 200})), basalt.ErrOutOfMemory, "out of memory")
	sys.solve(dist.CG, sys.a, nil)
}
