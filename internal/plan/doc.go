// Package plan chooses how to solve a linear system, and drives the attempts, on one process or
// over ranks. It predicts costs from a matrix's properties and from residuals, never from a clock
// or a thread count, so a choice repeats.
package plan
