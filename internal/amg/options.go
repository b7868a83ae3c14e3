package amg

import (
	"cmp"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// Options converts from precond.AMGOptions, which documents the fields.
type Options[T elem.Float] struct {
	BlockSize     int
	NearNull      *basalt.Dense[T]
	Threshold     float64
	Degree        int
	CoarsestRows  int
	FullPrecision bool
}

// Settings are the checked options of precond.AMG, with its defaults filled in.
type Settings struct {
	NearNull      [][]float64
	BlockSize     int
	Threshold     float64
	Degree        int
	CoarsestRows  int
	FullPrecision bool
}

// Settings checks the options for a matrix with so many rows.
func (o *Options[T]) Settings(c *driver.Call, rows int) Settings {
	const mostBlock, mostVectors, mostDegree, mostCoarsest = 64, 64, 8, 2000
	if o == nil {
		o = new(Options[T])
	}
	count := func(name string, value, byDefault, most int) int {
		if value < 0 || value > most {
			c.Refuse(fault.ErrInvalid, "%s is %d; it must lie from 0 to %d", name, value, most)
		}
		return cmp.Or(value, byDefault)
	}
	s := Settings{
		BlockSize: count("BlockSize", o.BlockSize, 1, mostBlock), Degree: count("Degree", o.Degree, 2, mostDegree),
		CoarsestRows: count("CoarsestRows", o.CoarsestRows, 150, mostCoarsest),
		Threshold:    cmp.Or(o.Threshold, 0.08), FullPrecision: o.FullPrecision,
	}
	if !(s.Threshold > 0 && s.Threshold < 1) {
		c.Refuse(fault.ErrInvalid, "Threshold is %g; it must lie from 0 to below 1", s.Threshold)
	}
	if rows%s.BlockSize != 0 {
		c.Refuse(fault.ErrShape, "the matrix has %d rows, which is no multiple of the BlockSize %d", rows, s.BlockSize)
	}
	if o.NearNull != nil {
		length, vectors := o.NearNull.Dims()
		if count("the number of columns in NearNull", vectors, 0, mostVectors); length != rows {
			c.Refuse(fault.ErrShape, "the matrix has %d rows, and NearNull has %d", rows, length)
		}
		s.NearNull = finiteColumns(c, o.NearNull)
	}
	return s
}

// finiteColumns does nothing once the call has failed.
func finiteColumns[T elem.Float](c *driver.Call, nearNull *basalt.Dense[T]) (columns [][]float64) {
	if c.Err() != nil {
		return nil
	}
	entries, err := nearNull.ToSlice()
	c.Note(fault.In("NearNull", err))
	rows, cols := nearNull.Dims()
	for k := 0; k < cols && c.Err() == nil; k++ {
		column, err := hostmem.Make[float64](rows)
		c.Note(err)
		for i := range column {
			if column[i] = float64(entries[i*cols+k]); !elem.IsFinite(column[i]) {
				c.Refuse(fault.ErrInvalid, "element (%d, %d) of NearNull is %g", i, k, column[i])
			}
		}
		columns = append(columns, column)
	}
	return columns
}
