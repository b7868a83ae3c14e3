package csrkernel

// The triple product Pᵀ·A·P of known pattern is the sum over i of (row i of P)ᵀ·(row i of A·P).
// A row of A·P is cut into groups, and has a route that says where each term goes:
//
//   - For each group, for each entry in the row of A, a word of picks. If the entry is in column j,
//     bits 4k to 4k+3 hold Pick+t if the group's sum k takes entry t in row j of P, and else 0.
//   - Then for each group, for each entry in the row of P, two words of places. If the entry is
//     in column j, byte k in memory is where in row j of the result the group's sum k belongs.
const (
	// Group is the number of sums in a group.
	Group = 8
	// Pick is the most entries in a row of P. So many values are read from the start of any row.
	Pick = 4
)

// Triple holds the two halves of the product for a run of rows. Row i has groups[i] groups, which
// follow each other in sums, and its route lies in words from first[i] to first[i+1]. The pointers
// groups, first and run, which holds the row pointers, are at the first row of the run.
type Triple struct {
	// Interpolate sets sums to the rows of A·P. Those of A are run, column and values.
	Interpolate func(rows int, sums *float64, groups *uint8, first *int32, words *uint32, run, column *int32, values *float64, pStart *int32, pValues *float32)
	// Spread adds multiples of sums to those rows of the result, start and values, that are among
	// the count from lo. The rows of P are run, column and factors.
	Spread func(rows int, sums *float64, groups *uint8, first *int32, words *uint32, run, column *int32, factors *float32, start *int32, values *float64, lo, count int)
}

// TripleFor returns the kernels of the instruction set with that name in package kernel, if it
// has them. In scalar code this way is no faster than one that needs no routes.
func TripleFor(isa string) (triple Triple, ok bool) {
	for _, set := range native[isa] {
		if triple, ok = set.(Triple); ok {
			break
		}
	}
	return triple, ok
}
