package eigen

import (
	"slices"
	"strings"
	"time"

	"github.com/basalt-go/basalt/solve"
)

// way is a method with its preconditioner, by name and in words.
type way struct{ method, precond, words string }

var (
	byDense     = way{"dense", "none", "the dense solver"}
	byPlain     = way{"lobpcg", "none", "LOBPCG without a preconditioner"}
	byGiven     = way{"lobpcg", "given", "LOBPCG with the given preconditioner"}
	byJacobi    = way{"lobpcg", "jacobi", "LOBPCG with Jacobi"}
	byMultigrid = way{"lobpcg", "amg", "LOBPCG with multigrid"}
	byCholesky  = way{"lobpcg", "cholesky", "LOBPCG with sparse factors"}
	byLDL       = way{"lobpcg", "ldl", byCholesky.words}
)

// course is what a search has done so far.
type course struct {
	ways  []way
	setup time.Duration
}

// addSetup counts the time since start as set-up.
func (c *course) addSetup(start time.Time) { c.setup += time.Since(start) }

func (c *course) choice() solve.Choice {
	choice := solve.Choice{Setup: c.setup}
	var words []string
	for _, w := range c.ways {
		choice.Method, choice.Precond, words = w.method, w.precond, append(words, w.words)
	}
	choice.Why = strings.Join(slices.Compact(words), ", then ")
	return choice
}
