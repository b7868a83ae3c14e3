package gonumx_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/basalt-go/basalt/gonumx"
	"github.com/basalt-go/basalt/internal/cpu/kernel"
)

var fullRun = os.Getenv("BASALT_REQUIRE_ALL") == "1"

type implementation struct {
	name   string
	single blas.Float32
	double blas.Float64
}

// implementations has what users get, and then an eager one for the best instruction set, or for each.
var implementations = sync.OnceValue(func() []implementation {
	all, sets := []implementation{{"default", gonumx.NewFloat32(), gonumx.NewFloat64()}}, []kernel.ISA{kernel.Best()}
	if fullRun {
		sets = kernel.Available()
	}
	for _, isa := range sets {
		single, double := gonumx.Eager(isa)
		all = append(all, implementation{"eager " + isa.Name, single, double})
	}
	return all
})

// agrees compares every implementation with gonum's, and returns gonum's outcome.
func agrees(t *testing.T, c call, terms int) outcome {
	t.Helper()
	want := c.on(gonum.Implementation{})
	for _, each := range implementations() {
		var impl any = each.double
		if c.single {
			impl = each.single
		}
		if difference := c.differs(c.on(impl), want, terms); difference != "" {
			t.Errorf("%s: %v: %s", each.name, c, difference)
		}
	}
	return want
}

// eachCall visits count random calls of every routine in both precisions, and more in the full run.
func eachCall(t *testing.T, count int, sizes func(pattern string) []int, visit func(r *rand.Rand, c call)) {
	if fullRun {
		count *= 8
	}
	r := rand.New(rand.NewPCG(1, 2))
	for _, pattern := range slices.Sorted(maps.Keys(signatures)) {
		for i := 0; i < 2*count && !t.Failed(); i++ {
			visit(r, randomCall(r, pattern, i%2 == 0 || !strings.Contains(pattern, "?"), sizes(pattern)...))
		}
	}
}

func always(sizes ...int) func(string) []int { return func(string) []int { return sizes } }

func TestEveryRoutineHasASignature(t *testing.T) {
	for letter, routines := range map[string]reflect.Type{"S": reflect.TypeFor[blas.Float32](), "D": reflect.TypeFor[blas.Float64]()} {
		for method := range routines.Methods() {
			pattern := strings.Replace(strings.Replace(method.Name, letter, "?", 1), "I"+strings.ToLower(letter), "I?", 1)
			if signatures[pattern] == "" && signatures[method.Name] == "" {
				t.Errorf("%s is not tested", method.Name)
			}
		}
	}
}

func TestRoutinesAgreeWithGonum(t *testing.T) {
	check := func(_ *rand.Rand, c call) {
		terms := max(c.values["m"].(int), c.values["n"].(int), c.values["k"].(int))
		if want := agrees(t, c, terms); want.panic != "" && terms > 17 {
			t.Errorf("%v: %s", c, want.panic)
		}
	}
	eachCall(t, 20, always(0, 1, 2, 3, 5, 8, 17), check)
	eachCall(t, 4, func(pattern string) []int {
		switch signature := signatures[pattern]; {
		case !strings.ContainsAny(signature, "MP"):
			return []int{70, 4096, 4097, 9001}
		case strings.Contains(signature, "P") || pattern[2] == 'b':
			return []int{20} // these are gonum's own
		}
		return []int{18, 49, 101, 150}
	}, check)
}

func TestBadArgumentsPanicAsInGonum(t *testing.T) {
	panics := map[string]bool{}
	eachCall(t, 1, always(9, 10), func(_ *rand.Rand, good call) {
		for i, arg := range good.args {
			var spoilt []any
			switch arg := arg.(type) {
			case int:
				spoilt = []any{-1, 0, arg - 1, arg + 1, 1 << 20}
			case array:
				spoilt = []any{array{memory: arg.memory, lo: arg.lo, hi: arg.hi - 1}, array{memory: arg.memory}}
			case blas.Transpose, blas.Uplo, blas.Diag, blas.Side:
				spoilt = []any{reflect.ValueOf(blas.All).Convert(reflect.TypeOf(arg)).Interface()}
			}
			for _, value := range spoilt {
				c := good
				c.args = slices.Clone(good.args)
				c.args[i] = value
				if value == -1 && strings.HasSuffix(c.name, "ger") && (i == 4 || i == 6) {
					continue // see TestGerBackwards
				}
				if want := c.on(gonum.Implementation{}); want.panic != "" {
					panics[agrees(t, c, 0).panic] = true
				}
			}
		}
	})
	for _, message := range []string{"blas: illegal side", "blas: k < 0", "blas: bad leading dimension of C", "blas: insufficient length of y", "blas: zero x index increment"} {
		if !panics[message] {
			t.Errorf("no call gave %q", message)
		}
	}
}

// NaN stands in all that a scalar of 0 hides.
func TestZeroScalarsHideNaN(t *testing.T) {
	eachCall(t, 12, always(3, 17, 50), func(_ *rand.Rand, c call) {
		alphaIsZero, betaIsZero := c.values["alpha"] == 0.0, c.values["beta"] == 0.0
		// gonum's syrk lets NaN through in this case alone, against the definition of BLAS.
		if strings.HasSuffix(c.name, "syrk") && c.values["uplo"] == blas.Lower && c.values["tA"] != blas.NoTrans && !alphaIsZero {
			return
		}
		for i, arg := range c.args {
			if a, ok := arg.(array); ok && (alphaIsZero || betaIsZero && slices.Contains(c.written, i)) {
				for k := 0; k < len(a.elements()); k += 2 {
					a.elements()[k] = math.NaN()
				}
			}
		}
		if alphaIsZero || strings.Contains(signatures["?"+c.name[1:]], "beta") {
			agrees(t, c, 50)
		}
	})
}

func TestSpecialValuesInVectors(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, pattern := range []string{"?nrm2", "?asum", "I?amax"} {
		for _, special := range []float64{math.NaN(), math.Inf(-1), 1e30, 1e300, 2} {
			for i := range 8 {
				c := randomCall(r, pattern, i%2 == 0, 40, 9000)
				x := c.args[1].(array).elements()
				x[r.IntN(2)*len(x)/2], x[len(x)-1] = special, special
				agrees(t, c, 9000)
			}
		}
	}
	x, y := slices.Repeat([]float64{0x1p-600}, 64), slices.Repeat([]float32{0x1p-80}, 64)
	for _, each := range implementations() {
		if double, single := each.double.Dnrm2(64, x, 1), each.single.Snrm2(64, y, 1); double != 0x1p-597 || single != 0x1p-77 {
			t.Errorf("%s: norms of tiny vectors are %v and %v", each.name, double, single)
		}
	}
}

// All arguments lie in one matrix, as in LAPACK, and some overlap.
func TestAliasedArguments(t *testing.T) {
	const pitch = 20
	eachCall(t, 20, always(2, 5, 8), func(r *rand.Rand, c call) {
		if c.name[2] == 'b' || c.name[2] == 'p' {
			return
		}
		memory := randomArray(r, 2*pitch*pitch).memory
		for i, v := range *memory {
			(*memory)[i] = math.Copysign(0.2, v) + v/10 // small for products, and large for divisions
		}
		for i, arg := range c.args {
			if a, ok := arg.(array); ok {
				lo, step := r.IntN(6*pitch), pitch
				if a.cols == 0 && r.IntN(2) == 0 {
					lo, step = r.IntN(12), 1
				}
				c.args[i], c.args[i+1] = array{memory: memory, lo: lo, hi: lo + (a.rows-1)*step + max(a.cols, 1)}, step
			}
		}
		agrees(t, c, 500)
	})
}

// gonum's own assembly gets these wrong, so it is no reference.
func TestGerBackwards(t *testing.T) {
	for _, each := range implementations() {
		for _, c := range []struct {
			incX, incY int
			want       []float64
		}{{-2, 1, []float64{18, 24, 30, 6, 8, 10}}, {2, -1, []float64{10, 8, 6, 30, 24, 18}}, {-1, -1, []float64{20, 16, 12, 10, 8, 6}}} {
			double, single := make([]float64, 6), make([]float32, 6)
			each.double.Dger(2, 3, 2, []float64{1, 2, 3}, c.incX, []float64{3, 4, 5}, c.incY, double, 3)
			each.single.Sger(2, 3, 2, []float32{1, 2, 3}, c.incX, []float32{3, 4, 5}, c.incY, single, 3)
			if !slices.Equal(double, c.want) || !slices.Equal(converted[float64](single), c.want) {
				t.Errorf("%s, increments %d and %d: got %v and %v, want %v", each.name, c.incX, c.incY, double, single, c.want)
			}
		}
	}
}

// gonum skips the zeros of A, so an identity does not spread the NaN in B.
func TestMostlyZeroFactorsGoToGonum(t *testing.T) {
	const n = 64
	a, b, c := make([]float64, n*n), make([]float64, n*n), make([]float64, n*n)
	for i := range n {
		a[i*n+i] = 1
	}
	b[0] = math.NaN()
	gonumx.NewFloat64().Dgemm(blas.NoTrans, blas.NoTrans, n, n, n, 1, a, n, b, n, 0, c, n)
	if !math.IsNaN(c[0]) || slices.ContainsFunc(c[1:], math.IsNaN) {
		t.Errorf("the first column is %v, %v, …", c[0], c[n])
	}
}

func TestConcurrentCalls(t *testing.T) {
	var group sync.WaitGroup
	for seed := range uint64(2 + runtime.GOMAXPROCS(0)) {
		group.Go(func() {
			r := rand.New(rand.NewPCG(seed, 5))
			for _, pattern := range []string{"?gemm", "?symm", "?syr2k", "?trsm", "?gemv", "?symv"} {
				agrees(t, randomCall(r, pattern, false, 60, 120), 120)
			}
			agrees(t, randomCall(r, "?dot", false, 50_000), 50_000)
		})
	}
	group.Wait()
}

func TestCallsDoNotAllocate(t *testing.T) {
	impl := implementations()[0].double
	a, b, c := slices.Repeat([]float64{1}, 5000), slices.Repeat([]float64{1e-3}, 5000), make([]float64, 5000)
	for _, n := range []int{2, 16, 60} {
		if count := testing.AllocsPerRun(10, func() {
			c[0] = impl.Ddot(n*n, a, 1, b, 1) + impl.Dnrm2(5000, a, 1)
			impl.Daxpy(n, 2, a, 1, c, 1)
			impl.Dgemv(blas.Trans, n, n, 1, a, n, b, 2, 0, c, 1)
			impl.Dsymv(blas.Upper, n, 1, a, n, b, 2, 0, c, 1)
			impl.Dgemm(blas.NoTrans, blas.Trans, n, n, n, 1, a, n, b, n, 0, c, n)
			impl.Dsymm(blas.Left, blas.Lower, n, n, 1, a, n, b, n, 0, c, n)
			impl.Dtrsm(blas.Right, blas.Lower, blas.NoTrans, blas.Unit, n, n, 1, b, n, c, n)
		}); count != 0 {
			t.Errorf("n = %d: %v allocations", n, count)
		}
	}
}
