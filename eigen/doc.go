// Package eigen finds eigenvalues and eigenvectors of real symmetric matrices, on any device:
// of A·x = λ·x, or of A·x = λ·B·x with a positive definite B.
//
//	wanted                              of            take
//	all                                 a Dense       Symmetric, Generalized
//	a few at one end                    any operator  Auto
//	the same, with your preconditioner  any operator  LOBPCG
//	a few nearest to a number           a CSR         ShiftInvert
//
// Values ascend, and the eigenvectors are the columns of a Dense that the caller makes. For
// the last three its width says how many are wanted, and every pair is confirmed on its true
// residual before success is reported. All wait for the device.
package eigen
