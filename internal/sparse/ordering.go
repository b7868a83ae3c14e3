package sparse

// Ordering is a way to order rows and columns before factoring.
type Ordering int

// The orderings. They have the values of basalt.Ordering, which documents them.
const (
	AutoOrdering Ordering = iota
	MinimumDegree
	NestedDissection
	ReverseCuthillMcKee
	NaturalOrdering
)
