// Package precond builds preconditioners: operators that apply an approximate inverse of a
// matrix, for the Precond option of packages solve and eigen. All run on every device.
//
//	the matrix                            take
//	diffusion or elasticity, large        AMG
//	other symmetric positive definite     IC0, SSOR
//	symmetric indefinite, for MINRES      AbsJacobi
//	nonsymmetric                          ILU0, and ILUT where that fails
//	rectangular, for LSMR                 NormalJacobi
//	diagonally dominant, or on a GPU      Jacobi, BlockJacobi
//	matrix-free                           Chebyshev, Jacobi
//
// Each has Apply, ApplyTrans and ApplyDense, which any number of goroutines may call. Update
// takes new values and keeps what it can of the set-up, and Free releases the memory.
//
// [AMG] and [ILUT] can take long, and return soon after their context has ended, with its cause.
// The others cost a few passes over the matrix. A pivot that cannot be used gives a
// [*basalt.PivotError], which names its row.
package precond
