package basalt

import "strconv"

// Ordering is the order in which a sparse factorization, complete or incomplete, takes the rows
// and columns of its matrix. It changes the factors, but never the numbering of vectors.
type Ordering int

// The orderings.
const (
	// AutoOrdering leaves the choice to the factorization, whose options say what it takes.
	AutoOrdering Ordering = iota
	// MinimumDegree reduces the fill. It is quick to find, and best for small and very sparse matrices.
	MinimumDegree
	// NestedDissection reduces the fill most on large meshes, above all in three dimensions.
	NestedDissection
	// ReverseCuthillMcKee narrows the band, which suits meshes that are long and thin, or whose
	// numbering is scattered.
	ReverseCuthillMcKee
	// NaturalOrdering keeps the matrix's own order.
	NaturalOrdering
	// Multicolor, for preconditioners only, groups rows that do not depend on each other. A sweep
	// then has a few wide steps, which suits a GPU, but a solver usually needs more iterations.
	Multicolor
)

// String returns the name in words.
func (o Ordering) String() string {
	names := [...]string{"auto", "minimum degree", "nested dissection", "reverse Cuthill-McKee", "natural", "multicolor"}
	if o < 0 || int(o) >= len(names) {
		return "Ordering(" + strconv.Itoa(int(o)) + ")"
	}
	return names[o]
}
