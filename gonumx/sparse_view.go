package gonumx

import (
	"gonum.org/v1/gonum/mat"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/sparse"
)

// sparseView is compressed rows, or their transpose, as a mat.Matrix and a mat.NonZeroDoer.
type sparseView struct {
	pattern    sparse.Pattern
	values     []float64
	transposed bool
}

func shareSparse(op string, a *driver.CSR[float64], transposed bool) (mat.Matrix, error) {
	c := driver.Call{Op: op}
	rows := driver.ReadRows(&c, "the matrix", a)
	c.Note(requireHost((*basalt.Device)(c.Device()), "ToDense"))
	if err := c.End(); err != nil {
		return nil, err
	}
	pattern := sparse.Pattern{Rows: rows.Rows, Cols: rows.Cols, Start: rows.Start.Host(), Column: rows.Column.Host()}
	return &sparseView{pattern, rows.Values.Host(), transposed}, nil
}

// oriented turns the view's row and column into those that are stored, or back.
func (a *sparseView) oriented(i, j int) (int, int) {
	if a.transposed {
		return j, i
	}
	return i, j
}

func (a *sparseView) Dims() (rows, cols int) { return a.oriented(a.pattern.Rows, a.pattern.Cols) }

func (a *sparseView) T() mat.Matrix { return &sparseView{a.pattern, a.values, !a.transposed} }

// At panics out of range, as that of every mat.Matrix does.
func (a *sparseView) At(i, j int) float64 {
	switch rows, cols := a.Dims(); {
	case uint(i) >= uint(rows):
		panic(mat.ErrRowAccess)
	case uint(j) >= uint(cols):
		panic(mat.ErrColAccess)
	}
	if at := a.pattern.Find(a.oriented(i, j)); at >= 0 {
		return a.values[at]
	}
	return 0
}

func (a *sparseView) DoNonZero(visit func(i, j int, v float64)) {
	for line := range a.pattern.Rows {
		values := a.values[a.pattern.Start[line]:]
		for k, index := range a.pattern.Row(line) {
			if values[k] != 0 {
				i, j := a.oriented(line, int(index))
				visit(i, j, values[k])
			}
		}
	}
}
