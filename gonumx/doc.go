// Package gonumx joins Basalt and gonum. No other package of Basalt imports gonum.
//
// One line, before a program's first use of gonum, makes packages mat and lapack run on
// Basalt's kernels:
//
//	blas64.Use(gonumx.NewFloat64())
//
// Matrices and vectors pass either way. Sharing needs a host device; copying works on any.
//
//	            shares                 copies
//	to Basalt   WrapDense, WrapVector  DenseOf, VectorOf
//	            WrapTriangle           CSROf
//	to gonum    AsDense, AsVecDense    ToDense, ToVecDense
//	            AsSymDense, AsTriDense
//	            AsMatrix
//
// [NewOperator] lets package solve work with any [mat.Matrix], without storing it again.
//
// gonum has no matrix of 0×n or n×0, so each of those becomes its empty one, which is 0×0.
package gonumx
