package conform

import (
	"context"
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/eigen"
	"github.com/basalt-go/basalt/factor"
	"github.com/basalt-go/basalt/fft"
	"github.com/basalt-go/basalt/imaging"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/signal"
	"github.com/basalt-go/basalt/solve"
)

type (
	csr64      = basalt.CSR[float64]
	operator64 = basalt.Operator[float64]
)

// Workloads lists them.
func Workloads() []Workload {
	const iterated, factored = "diffusion3d:80", "diffusion3d:36"
	none := func(*trial, *csr64) operator64 { return nil }
	diagonal := func(t *trial, a *csr64) operator64 { return jacobi(t, a) }
	amg := func(t *trial, a *csr64) operator64 {
		return owned(precond.AMG[float64](context.Background(), a, nil))(t)
	}
	ilu0 := func(t *trial, a *csr64) operator64 { return owned(precond.ILU0[float64](a, nil))(t) }
	ilut := func(t *trial, a *csr64) operator64 {
		return owned(precond.ILUT[float64](context.Background(), a, nil))(t)
	}
	ic0 := func(t *trial, a *csr64) operator64 { return owned(precond.IC0[float64](a, nil))(t) }
	chebyshev := func(t *trial, a *csr64) operator64 { return owned(precond.Chebyshev[float64](a, nil))(t) }
	return []Workload{
		{"cg+jacobi", iterated, iterating(solve.CG[float64], diagonal)},
		{"cg+amg", iterated, iterating(solve.CG[float64], amg)},
		{"cg+ic0", iterated, iterating(solve.CG[float64], ic0)},
		{"minres+chebyshev", iterated, iterating(solve.MINRES[float64], chebyshev)},
		{"gmres+ilu0", iterated, iterating(solve.GMRES[float64], ilu0)},
		{"bicgstab+ilut", iterated, iterating(solve.BiCGSTAB[float64], ilut)},
		{"lsmr", iterated, iterating(solve.LSMR[float64], none)},
		{"auto", iterated, iterating(solve.Auto[float64], none)},
		{"system", iterated, iterating(solveTwice, none)},
		{"cholesky", factored, factoringBy(factor.MethodCholesky)},
		{"ldl", factored, factoringBy(factor.MethodLDL)},
		{"lu", factored, factoringBy(factor.MethodLU)},
		{"qr", "diffusion3d:22", factoringBy(factor.MethodQR)},
		{"lobpcg", "diffusion3d:64", eigenpairs(diagonal)},
		{"eigen-auto", factored, eigenpairs(nil)},
		{"products", iterated, sparseProducts},
		{"conversions", iterated, sparseConversions},
		{"dense", "identity:2000000", denseFactors},
		{"fft", "identity:2000003", transforms},
		{"convolution", "identity:8000000", convolution},
		{"imaging", "identity:16000000", imageFilters},
	}
}

// workloadIterations is enough for a recording to be launched, and for GMRES to restart.
const workloadIterations = 40

// okOrCut accepts a search that has used up its iterations.
func (t *trial) okOrCut(reason solve.Reason, err error) {
	if reason != solve.IterationLimit {
		t.ok(err)
	}
}

func iterating(method solve.Solver[float64], precondition func(*trial, *csr64) operator64) func(*trial, string) use {
	return func(t *trial, spec string) use {
		a, b := t.galleryMatrix(spec), t.rough(t.order(spec))
		opts := &solve.Options[float64]{Precond: precondition(t, a), MaxIter: workloadIterations}
		return func(t *trial) []float64 {
			x := t.zeros(b.Len())
			result, err := method(context.Background(), x, a, b, opts)
			t.okOrCut(result.Reason, err)
			return t.sample(x)
		}
	}
}

// solveTwice has a System solve again with what it has set up.
func solveTwice(ctx context.Context, x *basalt.Vector[float64], a operator64, b *basalt.Vector[float64], opts *solve.Options[float64]) (solve.Result, error) {
	s, err := solve.NewSystem(a, nil)
	if err != nil {
		return solve.Result{}, err
	}
	defer s.Free()
	result, err := s.Solve(ctx, x, b, opts)
	if err == nil {
		if err = x.Fill(0); err == nil {
			return s.Solve(ctx, x, b, opts)
		}
	}
	return result, err
}

func factoringBy(method factor.Method) func(*trial, string) use {
	return func(t *trial, spec string) use {
		a, b := t.galleryMatrix(spec), t.rough(t.order(spec))
		analysis, err := factor.Analyze(context.Background(), a, method, nil)
		t.ok(err)
		f := owned(analysis.Factor(context.Background(), a))(t)
		return func(t *trial) []float64 {
			x, y := t.zeros(b.Len()), t.zeros(b.Len())
			t.ok(f.Apply(x, b))
			t.ok(f.ApplyTrans(y, x))
			return t.sample(y)
		}
	}
}

// eigenpairs leaves the method to eigen.Auto if it has no preconditioner.
func eigenpairs(precondition func(*trial, *csr64) operator64) func(*trial, string) use {
	return func(t *trial, spec string) use {
		a, n := t.galleryMatrix(spec), t.order(spec)
		search, opts := eigen.Auto[float64], new(eigen.Options[float64])
		if precondition != nil {
			search, opts.Precond, opts.MaxIter = eigen.LOBPCG[float64], precondition(t, a), workloadIterations/4
		}
		return func(t *trial) []float64 {
			x := owned(basalt.NewDense[float64](t.device, n, 2))(t)
			result, err := search(context.Background(), x, a, opts)
			t.okOrCut(result.Reason, err)
			return result.Values
		}
	}
}

func sparseProducts(t *trial, spec string) use {
	a, x := t.galleryMatrix(spec), t.rough(t.order(spec))
	return func(t *trial) []float64 {
		square := owned(blas.SparseMul[float64](a, a.T()))(t)
		sum, y := owned(blas.SparseAdd[float64](1, square, 2, a))(t), t.zeros(x.Len())
		t.ok(sum.Apply(y, x))
		t.ok(blas.MatVec[float64](y, 1, a.T(), x, 1))
		t.ok(blas.Trsv[float64](y, a, blas.Lower))
		return t.sample(y)
	}
}

func sparseConversions(t *trial, spec string) use {
	a := t.galleryMatrix(spec)
	return func(t *trial) []float64 {
		host := basalt.CPU(basalt.Threads(1))
		t.later(func() { _ = host.Close() }) // closing the CPU cannot fail
		transposed := owned(owned(a.To(host))(t).Transpose())(t)
		coo, err := transposed.ToCOO()
		t.ok(err)
		t.ok(coo.Add(0, 0, 1)) // out of order, and a duplicate
		back := owned(basalt.NewCSR(t.device, coo))(t)
		summary, err := back.Summary()
		t.ok(err)
		return append(t.sample(back.Values()), summary.Frobenius)
	}
}

// denseFactors works on a matrix with as many elements as the gallery's has rows.
func denseFactors(t *trial, spec string) use {
	n := int(math.Sqrt(float64(t.order(spec))))
	a, err := t.rough(n*n).AsDense(n, n)
	t.ok(err)
	t.ok(a.Diag().Fill(float64(n)))
	lu, b := owned(factor.NewLU(a, nil))(t), t.rough(n)
	return func(t *trial) []float64 {
		gram := owned(basalt.NewDense[float64](t.device, n, n))(t)
		vectors := owned(basalt.NewDense[float64](t.device, n, n))(t)
		x, values, singular := t.zeros(n), t.zeros(n), t.zeros(n)
		t.ok(lu.Apply(x, b))
		t.ok(blas.Syrk(gram, blas.Lower, 1, a, 0))
		t.ok(blas.Syrk(gram, blas.Upper, 1, a, 0))
		t.ok(eigen.Symmetric(values, vectors, gram, nil))
		t.ok(owned(factor.NewSVD(a, nil))(t).Values(singular))
		return slices.Concat(t.sample(x), t.sample(values), t.sample(singular))
	}
}

func transforms(t *trial, spec string) use {
	x := t.rough(t.order(spec))
	plan := owned(fft.NewRealPlan[float64, complex128](t.device, []int{x.Len()}, nil))(t)
	return func(t *trial) []float64 {
		spectrum, y := owned(basalt.NewVector[complex128](t.device, x.Len()/2+1))(t), t.zeros(x.Len())
		t.ok(plan.Forward(spectrum, x))
		t.ok(plan.Inverse(y, spectrum))
		return t.sample(y)
	}
}

func convolution(t *trial, spec string) use {
	x := t.rough(t.order(spec))
	return func(t *trial) []float64 {
		h := x.Slice(0, x.Len()/8)
		y := t.zeros(x.Len() + h.Len() - 1)
		t.ok(signal.Convolve(y, x, h, nil))
		return t.sample(y)
	}
}

// imageFilters works on an image with as many pixels as the gallery's matrix has rows.
func imageFilters(t *trial, spec string) use {
	side := int(math.Sqrt(float64(t.order(spec))))
	pixels := owned(basalt.NewDense[float32](t.device, side, side))(t)
	t.ok(pixels.Diag().Fill(1))
	source, err := imaging.FromDense(pixels)
	t.ok(err)
	return func(t *trial) []float64 {
		blurred := owned(imaging.NewImage[float32](t.device, side, side, 1))(t)
		half := owned(imaging.NewImage[float32](t.device, side/2, side/2, 1))(t)
		t.ok(imaging.Gaussian(blurred, source, 2, imaging.Reflect))
		t.ok(imaging.Resize(half, blurred, imaging.Spline))
		summaries, err := imaging.Statistics(half)
		t.ok(err)
		return []float64{summaries[0].Mean, summaries[0].Max}
	}
}
