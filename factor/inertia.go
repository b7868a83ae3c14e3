package factor

// Inertia counts the eigenvalues of a symmetric matrix by their signs. A matrix that has factors
// has none that is zero.
type Inertia struct {
	Positive, Negative int
}
