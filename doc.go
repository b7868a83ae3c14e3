// Package basalt holds the arrays of a numerical library whose programs run
// unchanged on Basalt's own code, MKL, OpenBLAS or an NVIDIA GPU, with no cgo.
//
// A [Device] owns memory and runs operations; [CPU] makes one, and package backend
// opens the others by name. An array lives on one device, and moves only when a
// call says so. Packages solve, precond, factor and eigen solve systems and eigenproblems,
// and dist does so under MPI. Packages blas, vml, fft, random, signal and imaging compute
// with arrays. Packages matio, gallery and gonumx supply matrices, and trace and doctor
// explain a program's time and its installation.
//
// # Arrays
//
// [Vector], [Dense] and [Tensor] are dense, with one, two and any number of axes.
// [CSR], [CSC] and [SparseTensor] are sparse, and a [COO] collects a sparse matrix's
// entries on the host. For a dense array, New… makes zeros, …Of copies a slice and
// Wrap… shares one.
//
// A view, such as [Dense.T], [Vector.Slice] or any method named As…, shares its
// array's memory and copies nothing. Methods named To…, and Clone, make a copy.
//
// # Operators
//
// Solvers take an [Operator]. Every matrix is one, [NewOperator] makes one from a
// function, and a [Composite] is a sum, product, multiple, shift or transpose of others.
//
// # Rules
//
// Operations take their destination first and never resize it. They return an
// error, and a refused call leaves its destination as it was; only taking a view out
// of range panics, as slicing does. Basalt's own kernels give the same bits for the
// same call on the same device, whatever the thread count; a vendor's may not.
package basalt

//go:generate go run -C bench ./page
