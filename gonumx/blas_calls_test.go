package gonumx_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"gonum.org/v1/gonum/blas"
)

// signatures describes every routine of both precisions, with ? for S or D. A matrix M has its
// rows and columns, which the named flag exchanges, and a vector V its length, or two for a flag
// to choose from. o is the order on the side, w the width of a band, and b that of half a band.
// P is a packed triangle, and ! marks what is written.
var signatures = map[string]string{
	"?dot": "n V:n V:n", "?nrm2": "n V:n", "?asum": "n V:n", "I?amax": "n V:n", "?swap": "n !V:n !V:n", "?copy": "n V:n !V:n",
	"?axpy": "n alpha V:n !V:n", "?scal": "n alpha !V:n", "?rot": "n !V:n !V:n alpha beta", "?rotm": "n !V:n !V:n rotation",
	"?rotg": "alpha beta", "?rotmg": "alpha beta alpha beta", "Sdsdot": "n alpha V:n V:n", "Dsdot": "n V:n V:n",

	"?gemv": "tA m n alpha M:mn V:nm:tA beta !V:mn:tA", "?gbmv": "tA m n k k alpha M:mw V:nm:tA beta !V:mn:tA",
	"?trmv": "uplo tA diag n M:nn !V:n", "?tbmv": "uplo tA diag n k M:nb !V:n", "?tpmv": "uplo tA diag n P !V:n",
	"?trsv": "uplo tA diag n M:nn !V:n", "?tbsv": "uplo tA diag n k M:nb !V:n", "?tpsv": "uplo tA diag n P !V:n",
	"?symv": "uplo n alpha M:nn V:n beta !V:n", "?sbmv": "uplo n k alpha M:nb V:n beta !V:n", "?spmv": "uplo n alpha P V:n beta !V:n",
	"?ger": "m n alpha V:m V:n !M:mn", "?syr": "uplo n alpha V:n !M:nn", "?spr": "uplo n alpha V:n !P",
	"?syr2": "uplo n alpha V:n V:n !M:nn", "?spr2": "uplo n alpha V:n V:n !P",

	"?gemm": "tA tB m n k alpha M:mk:tA M:kn:tB beta !M:mn", "?symm": "side uplo m n alpha M:oo M:mn beta !M:mn",
	"?syrk": "uplo tA n k alpha M:nk:tA beta !M:nn", "?syr2k": "uplo tA n k alpha M:nk:tA M:nk:tA beta !M:nn",
	"?trmm": "side uplo tA diag m n alpha M:oo !M:mn", "?trsm": "side uplo tA diag m n alpha M:oo !M:mn",
}

// call is a routine with its arguments, which are float64 in either precision.
type call struct {
	name    string
	single  bool
	args    []any
	values  map[string]any
	written []int // positions in args
}

// array is a slice argument. Those with the same memory alias each other.
type array struct {
	memory *[]float64
	lo, hi int
	// rows and cols are those of a matrix, and a vector has no cols.
	rows, cols int
}

func (a array) elements() []float64 { return (*a.memory)[a.lo:a.hi] }

func oneOf[V any](r *rand.Rand, values ...V) V { return values[r.IntN(len(values))] }

// randomCall returns a valid call whose dimensions are among sizes.
func randomCall(r *rand.Rand, pattern string, single bool, sizes ...int) call {
	letter := map[bool]string{true: "S", false: "D"}[single]
	c := call{name: strings.NewReplacer("I?", "I"+strings.ToLower(letter), "?", letter).Replace(pattern), single: single}
	dims := map[byte]int{'m': oneOf(r, sizes...), 'n': oneOf(r, sizes...), 'k': oneOf(r, sizes...)}
	c.values = map[string]any{
		"m": dims['m'], "n": dims['n'], "k": dims['k'], "alpha": oneOf(r, 1, 1, -0.75, 0.5, 1.25, 0), "beta": oneOf(r, 0, 1, -0.5),
		"tA": oneOf(r, blas.NoTrans, blas.NoTrans, blas.Trans, blas.ConjTrans), "tB": oneOf(r, blas.NoTrans, blas.NoTrans, blas.Trans, blas.ConjTrans),
		"uplo": oneOf(r, blas.Upper, blas.Lower), "diag": oneOf(r, blas.Unit, blas.NonUnit), "side": oneOf(r, blas.Left, blas.Right),
		"rotation": blas.DrotmParams{Flag: blas.Rescaling, H: [4]float64{0.5, -1, 0.25, 2}},
	}
	if single {
		c.values["rotation"] = blas.SrotmParams{Flag: blas.Rescaling, H: [4]float32{0.5, -1, 0.25, 2}}
	}
	dims['o'], dims['w'], dims['b'] = dims['m'], 2*dims['k']+1, dims['k']+1
	if c.values["side"] == blas.Right {
		dims['o'] = dims['n']
	}
	for token := range strings.FieldsSeq(signatures[pattern]) {
		token, isWritten := strings.CutPrefix(token, "!")
		if isWritten {
			c.written = append(c.written, len(c.args))
		}
		parts := append(strings.Split(token, ":"), "n", "")
		shape := []int{dims[parts[1][0]], dims[parts[1][len(parts[1])-1]]}
		if t, ok := c.values[parts[2]].(blas.Transpose); ok && t != blas.NoTrans {
			slices.Reverse(shape)
		}
		switch rows, cols := shape[0], shape[1]; parts[0] {
		case "P":
			c.args = append(c.args, randomArray(r, rows*(rows+1)/2))
		case "V":
			inc := oneOf(r, 1, 1, 1, 1, 1, 3, 3, -2)
			if pattern == "?ger" {
				inc = max(inc, -inc) // see TestGerBackwards
			}
			x := randomArray(r, (rows-1)*max(inc, -inc)+1)
			x.rows = rows
			c.args = append(c.args, x, inc)
		case "M":
			pitch := max(1, cols+oneOf(r, 0, 3))
			a := randomArray(r, (rows-1)*pitch+cols)
			a.rows, a.cols = rows, cols
			if strings.HasPrefix(pattern, "?tr") && !isWritten {
				dominateDiagonal(a.elements(), rows, pitch)
			}
			c.args = append(c.args, a, pitch)
		default:
			c.args = append(c.args, c.values[token])
		}
	}
	return c
}

// randomArray has margins, in which a stray write shows.
func randomArray(r *rand.Rand, n int) array {
	const margin = 16
	memory := make([]float64, max(n, 0)+2*margin)
	for i := range memory {
		memory[i] = float64(2*r.Float32() - 1)
	}
	return array{memory: &memory, lo: margin, hi: len(memory) - margin}
}

func dominateDiagonal(a []float64, n, pitch int) {
	for i := range a {
		a[i] /= float64(n)
	}
	for i := range n {
		a[i*pitch+i] += 1.5
	}
}

// outcome is a call's results followed by all memory that it was given, or its panic.
type outcome struct {
	numbers []float64
	panic   string
}

func (c call) on(impl any) (o outcome) {
	memories, order := map[*[]float64]reflect.Value{}, []reflect.Value{}
	args := make([]reflect.Value, len(c.args))
	for i, arg := range c.args {
		args[i] = reflect.ValueOf(arg)
		switch arg := arg.(type) {
		case float64:
			if c.single {
				args[i] = reflect.ValueOf(float32(arg))
			}
		case array:
			if !memories[arg.memory].IsValid() {
				memories[arg.memory] = reflect.ValueOf(slices.Clone(*arg.memory))
				if c.single {
					memories[arg.memory] = reflect.ValueOf(converted[float32](*arg.memory))
				}
				order = append(order, memories[arg.memory])
			}
			args[i] = memories[arg.memory].Slice3(arg.lo, arg.hi, arg.hi)
		}
	}
	var results []reflect.Value
	defer func() {
		if cause := recover(); cause != nil {
			o.panic = fmt.Sprint(cause)
		}
		for _, v := range append(results, order...) {
			o.numbers = appendNumbers(o.numbers, v.Interface())
		}
	}()
	results = reflect.ValueOf(impl).MethodByName(c.name).Call(args)
	return o
}

func converted[To, From float32 | float64](values []From) []To {
	result := make([]To, len(values))
	for i, v := range values {
		result[i] = To(v)
	}
	return result
}

func appendNumbers(numbers []float64, v any) []float64 {
	switch v := v.(type) {
	case []float64:
		return append(numbers, v...)
	case []float32:
		return append(numbers, converted[float64](v)...)
	case blas.DrotmParams:
		return appendNumbers(append(numbers, float64(v.Flag)), v.H[:])
	case blas.SrotmParams:
		return appendNumbers(append(numbers, float64(v.Flag)), v.H[:])
	}
	return append(numbers, reflect.ValueOf(v).Convert(reflect.TypeFor[float64]()).Float())
}

// differs returns how got differs from want by more than the rounding of so many terms, or "".
func (c call) differs(got, want outcome, terms int) string {
	if got.panic != want.panic {
		return fmt.Sprintf("panic %q, want %q", got.panic, want.panic)
	}
	tolerance := 4 * 0x1p-52 * float64(terms+2)
	if c.single {
		tolerance *= 0x1p29
	}
	for i, w := range want.numbers {
		g := got.numbers[i]
		if g != w && !(math.IsNaN(g) && math.IsNaN(w)) && (math.IsInf(w, 0) || !(math.Abs(g-w) <= tolerance*max(1, math.Abs(w)))) {
			return fmt.Sprintf("number %d is %v, want %v", i, g, w)
		}
	}
	return ""
}

func (c call) String() string {
	shown := slices.Clone(c.args)
	for i, arg := range shown {
		if a, ok := arg.(array); ok {
			shown[i] = fmt.Sprintf("[%d:%d]", a.lo, a.hi)
		}
	}
	return fmt.Sprint(c.name, shown)
}
