package trace_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/eigen"
	"github.com/basalt-go/basalt/factor"
	"github.com/basalt-go/basalt/internal/fake"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
	"github.com/basalt-go/basalt/trace"
)

func onBoth(t *testing.T, test func(*testing.T, *basalt.Device)) {
	gpu, _ := fake.Open(1 << 26)
	for _, d := range []*basalt.Device{basalt.CPU(), gpu} {
		t.Run(d.Name(), func(t *testing.T) { test(t, d) })
	}
}

func TestCostsOfOperations(t *testing.T) {
	const n = 512
	d := basalt.CPU()
	a, x, b := chain(d, n)
	dense := func(rows, cols int) *basalt.Dense[float64] { return must(basalt.NewDense[float64](d, rows, cols)) }
	p, q, r := dense(2, 3), dense(3, 5), dense(2, 5)
	all := slicesOf(t, record(t, d, nil, func() {
		succeed(t, blas.Axpy(x, 2, b), errorOf(blas.Dot(x, b)), blas.MatMul(r, 1, p, q, 1), blas.MatVec(x, 1, a, b, 0), blas.Copy(x, b))
	}))
	for _, want := range []struct {
		path                     string
		sizes                    []int
		leastBytes, bytes, flops int64
	}{
		{"/blas.Axpy", []int{n}, 24 * n, 24 * n, 2 * n},
		{"/blas.Dot", []int{n}, 16 * n, 16 * n, 2 * n},
		{"/blas.MatMul", []int{2, 5, 3}, 8 * (6 + 15 + 20), 8 * (6 + 15 + 20), 60},
		{"/blas.MatVec", []int{n, n, 3*n - 2}, (16 + 3*8) * n, (16 + 3*12 + 4) * n, 2 * (3*n - 2)}, // from values alone to CSR
		{"/blas.Copy/copy", []int{8 * n}, 16 * n, 16 * n, 0},
	} {
		got := all[slices.IndexFunc(all, func(s slice) bool { return s.path == want.path })].Args
		if !slices.Equal(got.Sizes, want.sizes) || got.Bytes < want.leastBytes || got.Bytes > want.bytes || got.Flops != want.flops {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

// The fake device replays recordings and halts amid a batch, as a GPU does.
func TestSolveCountsEachIterationOnce(t *testing.T) {
	onBoth(t, func(t *testing.T, d *basalt.Device) {
		const n = 300
		a, x, b := chain(d, n)
		opts := &solve.Options[float64]{Workspace: new(solve.Workspace[float64])}
		untraced := must(solve.CG(t.Context(), x, a, b, opts))
		succeed(t, x.Fill(0))
		var result solve.Result
		tr := record(t, d, nil, func() { result = must(solve.CG(t.Context(), x, a, b, opts)) })
		steps, advance := int64(result.Iterations), rowsOf(tr)["fused advance"]
		if result.Residual != untraced.Residual || steps < 48 || steps%16 == 0 {
			t.Fatalf("traced %+v, untraced %+v", result, untraced)
		}
		var bytes int64
		all := slicesOf(t, tr)
		for _, s := range all {
			if s.path == "/solve.CG/iterations/fused advance" {
				bytes += s.Args.Bytes
			}
		}
		if want := steps * 5 * 8 * n; advance.Bytes != want || bytes != want || advance.Flops != steps*4*n || all[0].Args.Bytes != rowsOf(tr)["solve.CG"].Bytes {
			t.Errorf("%d iterations move %d bytes in advance; the timeline has %d, and the summary\n%v", steps, want, bytes, tr.Summary())
		}
		if graphs := rowsOf(tr)["launch graph"].Calls; !d.IsHost() && (graphs != steps/16 || advance.Calls != 16*(graphs+1)) {
			t.Errorf("%d iterations:\n%v", steps, tr.Summary())
		}
	})
}

func TestSpansWithinSolvers(t *testing.T) {
	onBoth(t, func(t *testing.T, d *basalt.Device) {
		a, x, b := chain(d, 2000)
		cg := func(a, m basalt.Operator[float64]) {
			succeed(t, x.Fill(0), errorOf(solve.CG(t.Context(), x, a, b, &solve.Options[float64]{Precond: m})))
		}
		// What is built and used before a trace must show in it too.
		early := []basalt.Operator[float64]{must(precond.SSOR(a, nil)), must(precond.AMG(t.Context(), a, nil)), must(precond.Chebyshev(a, nil))}
		for _, m := range early {
			cg(a, m)
		}
		square, values := must(basalt.DenseOf(d, 2, 2, []float64{2, 1, 1, 2})), must(basalt.NewVector[float64](d, 2))
		const applying = "/solve.CG/iterations/apply preconditioner/"
		for _, c := range []struct {
			work  func()
			paths []string
		}{
			{func() { cg(a, early[0]) }, []string{applying + "triangular sweep", "/solve.CG/iterations/fused sparse product", "/solve.CG/accurate residual"}},
			{func() { cg(a, early[1]) }, []string{applying + "enter cycle", applying + "sparse stage"}},
			{func() { cg(a, early[2]) }, []string{applying + "sparse stage"}},
			{func() { cg(struct{ basalt.Operator[float64] }{a}, nil) }, []string{"/solve.CG/iterations/apply matrix/basalt.CSR.Apply"}},
			{func() { must(precond.IC0(a, nil)); must(precond.AMG(t.Context(), a, nil)); must(precond.Jacobi(a)) },
				[]string{"/precond.IC0/pack triangle", "/precond.AMG/", "/precond.Jacobi/basalt.CSR.Diagonal"}},
			{func() { must(factor.NewLU(square, nil)); succeed(t, eigen.Symmetric(values, nil, square, nil)) },
				[]string{"/factor.NewLU/dense LU", "/eigen.Symmetric/dense eigenvalues"}},
			{func() { succeed(t, x.Fill(0), errorOf(solve.Auto(t.Context(), x, a, b, nil))) }, []string{"/solve.Auto/study the matrix", "/solve.Auto/try "}},
			{func() { must(must(factor.Analyze(t.Context(), a, factor.MethodCholesky, nil)).Factor(t.Context(), a)) },
				[]string{"/factor.Analyze/order and analyze", "/factor.Analysis.Factor/sparse cholesky"}},
			{func() {
				_, _ = eigen.LOBPCG(t.Context(), must(basalt.NewDense[float64](d, 2000, 1)), a, &eigen.Options[float64]{MaxIter: 2})
			}, []string{"/eigen.LOBPCG/LOBPCG iterations/"}},
		} {
			tr := record(t, d, nil, c.work)
			got := slices.Sorted(maps.Keys(pathsOf(t, tr)))
			for _, want := range c.paths {
				if !slices.ContainsFunc(got, func(path string) bool { return strings.HasPrefix(path, want) }) {
					t.Errorf("no %s among\n%s", want, strings.Join(got, "\n"))
				}
				if name := strings.Split(want, "/")[1]; rowsOf(tr)[name].Level != trace.Solver {
					t.Errorf("%s is no solver's span:\n%v", name, tr.Summary())
				}
			}
		}
	})
}
