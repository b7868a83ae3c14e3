// Package solve finds x in A·x = b, on any device. [Auto] chooses how, and a
// [System] keeps that choice and its set-up for many right-hand sides or time
// steps. [CG], [MINRES], [BiCGSTAB], [GMRES] and [LSMR] are the Krylov methods
// by name, and take a preconditioner from package precond. [Refine] confirms
// the answer of a factorization from package factor.
//
// Every solver has the same form. x holds the initial guess, and receives the
// answer. Success means
//
//	‖b − A·x‖₂ ≤ max(RelTol·‖b‖₂, AbsTol)
//
// for the true residual, computed afresh: for a sparse matrix in twice the
// working precision, and for any other operator by its Apply. Any other ending
// returns an error, and leaves a finite iterate in x and its residual in the
// [Result]. The error wraps [basalt.ErrNotConverged] unless an argument, an
// operator, the device or a set-up is at fault.
// For b = 0 the answer is x = 0. Least squares also succeeds at
// ‖Aᵀr‖₂ ≤ RelTol·‖A‖₂·‖r‖₂, where r = b − A·x.
//
// A solve waits for the device. On a GPU the host looks at the progress every
// 16 iterations or sooner; the device itself stops at the iteration that converges.
package solve
