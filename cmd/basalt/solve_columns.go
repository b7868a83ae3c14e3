package main

import (
	"errors"
	"fmt"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/matio"
)

// What a file of columns is for.
const (
	roleRHS   = "right-hand side"
	roleGuess = "initial guess"
)

// countColumns returns how many columns of n real values the header declares. One row counts as a column.
func (in *input) countColumns(role string, n int, matrix matio.Header) (int, error) {
	h, matrixShape := in.header, shape(matrix.Rows, matrix.Cols)
	switch {
	case h.Complex:
		return 0, fmt.Errorf("the %s in %s is complex; only real systems can be solved", role, in.name)
	case h.Rows == n && h.Cols > 0:
		return h.Cols, nil
	case h.Rows == 1 && h.Cols == n:
		return 1, nil
	case h.Cols == 0:
		return 0, fmt.Errorf("the %s in %s has no column", role, in.name)
	case h.Rows == 1 || h.Cols == 1:
		return 0, fmt.Errorf("the %s in %s has %s, but the matrix is %s%s",
			role, in.name, counted(h.Rows*h.Cols, "value", "values"), matrixShape, in.headerHint(n))
	case h.Cols == n:
		return 0, fmt.Errorf("the %s in %s is %s, but the matrix is %s; several must be the columns, so transpose it",
			role, in.name, shape(h.Rows, h.Cols), matrixShape)
	}
	return 0, fmt.Errorf("the %s in %s is %s, but the matrix is %s, so it needs %s%s",
		role, in.name, shape(h.Rows, h.Cols), matrixShape, counted(n, "row", "rows"), in.headerHint(n))
}

// headerHint is for a table with one row too many.
func (in *input) headerHint(n int) string {
	if isTable(in.header.Format) && in.header.Rows == n+1 {
		return "; if its first row names the columns, set --header-row to present"
	}
	return ""
}

// openColumns opens the right-hand sides, or the guesses for so many of them, and checks the header.
func (r *solveRun[T]) openColumns(role, path string, matrix matio.Header) (*input, error) {
	in, err := r.openFile(path)
	if err != nil {
		return nil, err
	}
	if err := r.checkSharedFlags(matrix, in); err != nil {
		in.close()
		return nil, err
	}
	if role == roleRHS {
		r.columns, err = in.countColumns(role, matrix.Rows, matrix)
		r.keepAxis = in.header.Format == matio.NPY && len(in.reader.Shape()) == 2 && in.header.Rows == matrix.Rows
	} else {
		var guesses int
		if guesses, err = in.countColumns(role, matrix.Cols, matrix); guesses > 1 && guesses != r.columns {
			err = fmt.Errorf("the %s in %s has %s for %s; give one column for each, or one for all",
				role, in.name, counted(guesses, "column", "columns"), counted(r.columns, roleRHS, roleRHS+"s"))
		}
	}
	if err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

// checkSharedFlags speaks up where a flag that may be meant for the table in has also cut the
// matrix. A square one that has lost a column would be solved by least squares.
func (r *solveRun[T]) checkSharedFlags(matrix matio.Header, in *input) error {
	flag := cuttingFlag(r.reading)
	if flag == "" || !isTable(matrix.Format) || !isTable(in.header.Format) || matrix.Rows == matrix.Cols {
		return nil
	}
	doubt := fmt.Sprintf("%s applies to every table, and leaves the matrix in %s %s; to apply it to one file alone, "+
		"first convert that to .npy with it", flag, r.report.Matrix, shape(matrix.Rows, matrix.Cols))
	if r.reading.IndexColumn == matio.Present && matrix.Rows == matrix.Cols+1 {
		return errors.New(doubt)
	}
	r.warnOfInput(doubt)
	return nil
}

// readColumns returns nil for the empty path.
func (r *solveRun[T]) readColumns(role, path string, matrix matio.Header, n int) ([][]T, error) {
	if path == "" {
		return nil, nil
	}
	in, err := r.openColumns(role, path, matrix)
	if err != nil {
		return nil, err
	}
	defer in.close()
	return decodeColumns[T](r.host, in, n)
}

func decodeColumns[T basalt.Float](host *basalt.Device, in *input, n int) ([][]T, error) {
	if in.header.Rows != n || in.header.Cols == 1 {
		values, err := matio.DecodeVector[T](in.reader)
		return [][]T{values}, in.blame(err)
	}
	byRow, err := matio.DecodeDense[T](host, in.reader)
	if err != nil {
		return nil, in.blame(err)
	}
	defer byRow.Free()
	values, err := byRow.T().ToSlice()
	if err != nil {
		return nil, err
	}
	return cutColumns(values, in.header.Cols)
}

// cutColumns returns the columns of values, which lie one after another.
func cutColumns[T any](values []T, count int) ([][]T, error) {
	columns, err := hostmem.Make[[]T](count)
	for j := range columns {
		n := len(values) / count
		columns[j] = values[j*n:][:n]
	}
	return columns, err
}
