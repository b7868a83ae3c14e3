// Package factor solves linear systems and least-squares problems by factoring their matrix,
// on any device.
//
// A factorization is made once and leaves its matrix intact. It is a [basalt.Operator] that
// applies the inverse: Apply solves for one right-hand side, ApplyDense for many, and
// ApplyTrans with the transpose. Any number of goroutines may use one.
//
//	matrix                       Dense           CSR
//	symmetric positive definite  NewCholesky     NewSparseCholesky
//	symmetric                    NewLDL          NewSparseLDL
//	square                       NewLU           NewSparseLU
//	any shape                    NewQR           NewSparseQR
//	any shape and rank           NewSVD          NewSparseQR
//
// [Solve], [Inverse] and [LeastSquares] do it in one call. [Analyze] predicts what a sparse
// factorization will cost.
//
// A matrix that is singular, or not positive definite where it must be, gives a
// [*basalt.PivotError] that names the row or column.
package factor
