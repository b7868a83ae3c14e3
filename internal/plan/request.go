package plan

import (
	"math"
	"slices"
)

// Request is a matrix, with what else bears on the choice.
type Request struct {
	Profile
	GPU    bool
	RelTol float64
	// Name is Auto, or what the user has fixed.
	Name
	Damped bool
	// Spread says that the rows lie on ranks, where there are no factorizations.
	Spread bool
	// Singular and Indefinite are what is known or has been found out.
	Singular, Indefinite bool
}

// Unaided reports whether everything is left to the search.
func (q *Request) Unaided() bool { return q.Method == Auto && q.Precond == Auto && !q.Damped }

// Ladder returns the rungs that suit the request.
func (q *Request) Ladder() (l Ladder) {
	add := func(method string, preconds ...string) {
		for _, precond := range preconds {
			l = append(l, q.rung(method, precond))
		}
	}
	square, definite := q.Rows == q.Cols && !q.Damped, q.Symmetric && (q.OneSign || q.Opaque) && !q.Indefinite
	switch {
	case q.Method != Auto:
		add(q.Method, q.preconds(q.Method)...)
	case q.Dense && q.Precond == Auto && !q.Damped:
		switch {
		case q.Singular || !square:
			add(QR, None)
		case definite:
			add(Cholesky, None)
			fallthrough
		default:
			add(LU, None)
		}
	case !square && q.Graded && q.Precond == Auto && !q.Damped:
		add(QR, None)
		add(LSMR, q.preconds(LSMR)...)
		return l
	case !square:
		add(LSMR, q.preconds(LSMR)...)
	case q.Opaque || q.Precond != Auto:
		if definite {
			add(CG, q.preconds(CG)...)
		}
		if q.Symmetric && q.Precond != ILUT && q.Precond != ILU0 {
			add(MINRES, q.preconds(MINRES)...)
		}
		add(BiCGSTAB, q.preconds(BiCGSTAB)...)
		add(GMRES, q.preconds(GMRES)...)
	case definite:
		add(CG, q.preconds(CG)...)
	case q.Symmetric:
		add(MINRES, Jacobi)
	default:
		for _, precond := range q.preconds(BiCGSTAB) {
			if precond == ILUT {
				add(GMRES, ILUT)
			} else {
				add(BiCGSTAB, precond)
			}
		}
	}
	switch {
	case q.Spread:
		return q.withLastResorts(l)
	case !q.Unaided() || q.Opaque:
	case !square || q.Singular:
		if square && q.Symmetric && q.Empty == nil && q.rung(LDL, None).Lenient {
			add(LDL, None)
		}
		add(QR, None)
	case definite && !q.Negative:
		add(Cholesky, None)
	case q.Symmetric:
		add(LDL, None)
		add(LU, None)
	default:
		add(LU, None)
	}
	return l
}

// withLastResorts adds sturdier iterations in place of the factorizations.
func (q *Request) withLastResorts(l Ladder) Ladder {
	var resorts []Name
	switch {
	case q.Precond != Auto || q.Opaque:
	case q.Method == Auto:
		resorts = []Name{{MINRES, Jacobi}, {GMRES, ILUT}, {GMRES, None}}
	case q.ZeroDiagonal: // a rank's block may be singular where the matrix is not
		resorts = []Name{{q.Method, None}}
	}
	for _, name := range resorts {
		if !slices.ContainsFunc(l, func(r *Rung) bool { return r.Name == name }) && (q.Symmetric || name.Method != MINRES) {
			l = append(l, &Rung{Name: name, Setup: math.MaxFloat32 * float64(len(l)), Iteration: 1}) // tried only after a failure
		}
	}
	return l
}

// preconds returns the preconditioners for a method, from the weakest.
func (q *Request) preconds(method string) []string {
	switch {
	case !TakesPrecond(method):
		return []string{None}
	case q.Precond != Auto:
		return []string{q.Precond}
	case q.Opaque, method == LSMR && q.Rows < q.Cols: // scaled columns would change which x is the shortest
		return []string{None}
	case method == LSMR, method == MINRES:
		return []string{Jacobi}
	case q.ZeroDiagonal && (method == CG || q.Singular):
		return []string{None}
	case q.ZeroDiagonal:
		return []string{ILUT}
	case method == CG && q.OneSign:
		return []string{Jacobi, AMG}
	case method == CG || q.Singular:
		return []string{Jacobi}
	case q.Diffusive:
		return []string{Jacobi, AMG, ILU0, ILUT}
	}
	return []string{Jacobi, ILU0, ILUT}
}

func (q *Request) rung(method, precond string) *Rung {
	entries, n := float64(q.Entries), float64(q.Rows+q.Cols)/2
	r, separator := &Rung{Name: Name{method, precond}}, q.Shape.Width*q.Shape.Width*q.Shape.Width
	if IsDirect(method) {
		// The constants are those of grids under nested dissection.
		weight := map[string]float64{Cholesky: 1, LDL: 1.5, LU: 2, QR: 16}[method]
		r.Analysis = 20*entries*math.Log2(2+n)/2 + 2e4
		r.Setup = r.Analysis + weight*(30*entries+0.25*separator)
		r.Again = substitution * (entries*math.Log2(2+n)/3 + 5*q.Shape.Width*q.Shape.Width)
		// Where QR is cheap too, it is worth its shortest solution.
		r.Lenient = method == LDL && q.Unaided() && r.Setup > small
		return r
	}
	product, pass, sweep, host, launches := 0.3*entries+500, 0.12*n+100, 0.6*entries+500, 1.0, 0.0
	if q.GPU {
		product, pass, sweep, host, launches = 0.003*entries+3000, 0.0015*n+700, 0.02*entries+1000*q.Shape.Depth, 0.3, 1.5e5
	}
	products, passes := 1.0, map[string]float64{CG: 10, MINRES: 20, BiCGSTAB: 24, LSMR: 24, GMRES: 70}[method]
	if method == BiCGSTAB || method == LSMR {
		products = 2
	}
	r.Iterations = q.plainIterations() / math.Sqrt(products)
	switch precond {
	case AMG:
		r.Setup, product, r.Iterations = 40*entries*host+1e5, 7*product+launches, 14/products
		if !q.Diffusive || !q.Symmetric {
			r.Iterations *= 4
		}
	case ILU0:
		r.Setup, product, r.Iterations = 20*entries*host, product+2*sweep, r.Iterations/3
	case ILUT:
		// It meets much of the complete factors' fill before it drops that, and without gemm.
		r.Setup, product, r.Iterations = 500*entries+min(5*separator, 20000*entries), product+6*sweep, r.Iterations/8
	}
	r.Iteration = products*product + passes*pass
	return r
}

// plainIterations is what CG with Jacobi's preconditioner takes if all goes well.
func (q *Request) plainIterations() float64 {
	digits := max(1, -math.Log10(q.RelTol))
	iterations := max(25, q.Shape.Depth) * digits / 8
	if !q.Diffusive {
		iterations *= 3
	}
	if !q.ZeroDiagonal && q.Rows == q.Cols && q.Dominance < 1 {
		iterations = min(iterations, 1.2*digits*math.Sqrt((1+q.Dominance)/(1-q.Dominance)))
	}
	return iterations
}

// Describe says what the choice rests on.
func (q *Request) Describe() string {
	var words string
	switch {
	case q.Rows > q.Cols:
		words = "overdetermined"
	case q.Rows < q.Cols:
		words = "underdetermined"
	case q.Symmetric:
		words = "symmetric"
	default:
		words = "nonsymmetric"
	}
	switch {
	case q.Dense:
		return words + " and dense"
	case q.Opaque:
		return words + ", with entries unknown"
	case q.Rows != q.Cols:
		return words
	case q.Floating:
		return words + ", with rows that sum to zero"
	case q.ZeroDiagonal:
		return words + ", with zeros on the diagonal"
	case q.Dominance < 0.99:
		return words + " and diagonally dominant"
	case q.Diffusive:
		return words + ", like a diffusion problem"
	case q.Negative:
		return words + ", with a negative diagonal"
	case q.OneSign:
		return words + ", with a positive diagonal"
	}
	return words + ", with a diagonal of both signs"
}
