package dist_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/dist"
	"github.com/basalt-go/basalt/matio"
	"github.com/basalt-go/basalt/solve"
)

func solverOf(series *dist.System[float64]) dist.Solver[float64] {
	return func(ctx context.Context, x *vector, _ dist.Operator[float64], b *vector, opts *options) (solve.Result, error) {
		return series.Solve(ctx, x, b, opts)
	}
}

func TestSystemKeepsItsSetUp(t *testing.T) {
	eachSite(t, func(s site) {
		for _, opts := range []*solve.SystemOptions{nil, {Method: "cg", Precond: "amg"}} {
			sys := s.gallery("diffusion3d:5")
			series := value(dist.NewSystem(sys.a, opts))
			first := sys.solve(solverOf(series), nil, nil)
			slices.Reverse(sys.rhs)
			succeed(sys.b.Scatter(sys.rhs, 0))
			if second := sys.solve(solverOf(series), nil, nil); second.Choice.Setup != 0 || second.Choice.Precond != first.Choice.Precond {
				s.Errorf("%+v, and then %+v", first.Choice, second.Choice)
			}
			sys = s.gallery("poisson3d:5")
			succeed(series.Update(sys.a))
			sys.solve(solverOf(series), nil, nil)

			s.wantFailure(series.Update(onLast(s, s.gallery("poisson3d:2").a, sys.a)), basalt.ErrShape, "the matrix has 8 rows")
			if s.isLast() {
				series.Free()
			}
			s.wantFailure(failureOf(series.Solve(s.Context(), sys.x, sys.b, nil)), basalt.ErrFreed, "the system has been freed")
			series.Free()
		}
		s.wantFailure(failureOf(dist.NewSystem(s.gallery("poisson2d:3").a, onLast(s, &solve.SystemOptions{Method: "lu"}, nil))), basalt.ErrInvalid, `"lu"`)
	})
}

func TestAutoFindsThatThereIsNoSolution(t *testing.T) {
	eachSite(t, func(s site) {
		const n = 30
		var ring, hollow, scaled []entry
		for i := range n {
			ring = append(ring, entry{Row: i, Col: i, Value: 2}, entry{Row: i, Col: (i + 1) % n, Value: -1}, entry{Row: (i + 1) % n, Col: i, Value: -1})
			hollow = append(hollow, entry{Row: i, Col: i, Value: math.Abs(float64(i - 27))})
		}
		for _, e := range ring {
			e.Value *= float64((1 + e.Row%3) * (1 + e.Col%3))
			scaled = append(scaled, e)
		}
		for k, entries := range [][]entry{ring, hollow, scaled} {
			sys := s.system(s.partition(n, 1), entries)
			series := value(dist.NewSystem(sys.a, nil))
			result, err := series.Solve(s.Context(), sys.x, sys.b, nil)
			if s.wantFailure(err, basalt.ErrNotConverged, []string{"every row sums to zero", "no nonzero entry in row 27", "lies in the null space"}[k]); result.Reason != solve.Inconsistent {
				s.Errorf("%+v", result)
			}
			sys.rhs = sys.times(sys.rhs)
			succeed(sys.b.Scatter(sys.rhs, 0))
			sys.solve(solverOf(series), nil, nil)
			series.Free()
		}
	})
}

func TestAutoTakesNoRegularMatrixForSingular(t *testing.T) {
	eachSite(t, func(s site) {
		var hilbert []entry // its condition number is 5e11
		for k := range 9 * 9 {
			hilbert = append(hilbert, entry{Row: k / 9, Col: k % 9, Value: 1 / float64(k/9+k%9+1)})
		}
		sys := s.system(s.partition(9, 1), hilbert)
		if result, err := dist.Auto(s.Context(), sys.x, sys.a, sys.b, nil); result.Reason == solve.Inconsistent || result.Reason == solve.Failed {
			s.Errorf("%+v, %v", result, err)
		}
	})
}

func TestSetUpStopsWithOneRank(t *testing.T) {
	eachSite(t, func(s site) {
		ended, cancel := context.WithCancel(s.Context())
		cancel()
		sys, ctx := s.gallery("poisson2d:4"), onLast(s, ended, s.Context())
		s.wantFailure(failureOf(dist.AMG(ctx, sys.a, nil)), context.Canceled, "context canceled")
		result, err := value(dist.ByName[float64]("cg", "amg"))(ctx, sys.x, sys.a, sys.b, nil)
		if s.wantFailure(err, context.Canceled, "context canceled"); result.Reason != solve.Stopped {
			s.Errorf("%+v", result)
		}
	})
}

func TestDecodeColumns(t *testing.T) {
	eachSite(t, func(s site) {
		p := s.partition(3, 1)
		first, end := p.Range()
		decode := func(text string) ([][]float64, error) {
			return dist.DecodeColumns[float64](p, value(matio.NewReader(strings.NewReader("%%MatrixMarket matrix array real general\n"+text), nil)), 0)
		}
		for k, text := range []string{"1 3\n1\n2\n3\n", "3 2\n1\n2\n3\n4\n5\n6\n"} {
			want := [][]float64{[]float64{1, 2, 3}[first:end], []float64{4, 5, 6}[first:end]}[:k+1]
			if got := value(decode(text)); !slices.EqualFunc(got, want, slices.Equal) {
				s.Errorf("got %v, want %v", got, want)
			}
		}
		s.wantFailure(failureOf(decode("2 1\n1\n2\n")), basalt.ErrShape, "the file is 2×1")
	})
}
