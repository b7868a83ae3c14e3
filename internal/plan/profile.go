package plan

import (
	"math"
	"slices"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// Profile is what a choice rests on.
type Profile struct {
	Rows, Cols, Entries int
	// Opaque says that the matrix is not sparse, and Dense that it is stored in full. Of what
	// follows, only Symmetric is then known.
	Opaque, Dense bool
	Symmetric     bool // to rounding
	// OneSign says that the diagonal is all positive or all negative.
	OneSign, Negative, ZeroDiagonal bool
	// Dominance is the largest ratio of the rest of a row, in the 1-norm, to its diagonal.
	Dominance float64
	// Norm is the largest 1-norm of a row.
	Norm float64
	// Diffusive says that nearly all of that weight opposes the diagonal's sign and does not
	// much exceed it, which is where multigrid works without being told more.
	Diffusive bool
	// Floating says that every row sums to zero.
	Floating bool
	// Graded says that the rows, or if it is not square the columns, differ greatly in size.
	Graded bool
	// Empty names a row, or else a column, without a nonzero entry.
	Empty *fault.PivotError
	// Block is how many consecutive rows share their neighbours, as a node's unknowns do.
	Block int
	Shape Shape
}

// Part is what one rank knows of a square matrix. It holds no pointers.
type Part struct {
	tally
	firstEmpty, block int
	shape             Shape
}

// MeasurePart takes a rank's rows, with the columns of its diagonal block first, and that block.
// epsilon is that of the precision in which they are solved.
func MeasurePart[T elem.Float](team sparse.Team, rows sparse.CSR[T], block sparse.Pattern, epsilon float64) (Part, error) {
	if err := hostmem.Check(rows.Rows, 32); err != nil { // a list of empty rows, or the search from a full one
		return Part{}, err
	}
	part := Part{tally: tallyRows(team, rows, epsilon), firstEmpty: -1}
	if !(part.heaviest <= math.MaxFloat64) {
		if err := sparse.CheckFinite(&rows); err != nil {
			return part, err
		}
	}
	if part.zeros > 0 {
		if empty := EmptyRows(rows); len(empty) > 0 {
			part.firstEmpty = empty[0]
		}
	}
	if rows.Rows > 0 {
		part.shape, part.block = explore(&block), blockSize(&block)
	}
	return part, nil
}

// Join returns the profile, apart from its symmetry, of a matrix with these parts from the top down.
func Join(parts ...Part) (p Profile) {
	var all tally
	for _, part := range parts {
		if part.firstEmpty >= 0 && p.Empty == nil {
			p.Empty = fault.Singular(all.rows+part.firstEmpty, noEntry)
		}
		if all.rows == 0 {
			p.Block = part.block
		} else if part.rows > 0 && part.block != p.Block {
			p.Block = 1
		}
		p.Shape = Shape{max(p.Shape.Depth, part.shape.Depth), max(p.Shape.Width, part.shape.Width)}
		all.add(&part.tally)
	}
	if p.Rows, p.Cols, p.Entries = all.rows, all.rows, all.entries; all.rows == 0 {
		return p
	}
	p.ZeroDiagonal, p.Negative, p.Dominance = all.zeros > 0, all.negatives == all.rows, all.dominance
	p.OneSign = !p.ZeroDiagonal && (p.Negative || all.negatives == 0)
	// Many sums of one sign are a weak term of the model, not rounding.
	leaning := max(all.above, all.below) > 16 && min(all.above, all.below) == 0
	p.Diffusive, p.Floating = p.OneSign && all.diffusive >= all.rows-all.rows/10, all.balanced == all.rows && !leaning
	p.Norm, p.Graded = all.heaviest, all.heaviest > graded*all.lightest
	return p
}

// Measure returns the profile of a matrix. For most matrices that takes one pass, on the team.
func Measure[T elem.Float](team sparse.Team, m sparse.CSR[T]) (Profile, error) {
	if m.Rows != m.Cols {
		if err := hostmem.Check(m.Rows+m.Cols, elem.Size[T]()); err != nil {
			return Profile{}, err
		}
		return Profile{Rows: m.Rows, Cols: m.Cols, Entries: len(m.Values), Graded: gradedLines(m)}, sparse.CheckFinite(&m)
	}
	part, err := MeasurePart(team, m, m.Pattern(), elem.Epsilon[T]())
	if err != nil {
		return Profile{}, err
	}
	p := Join(part)
	if p.ZeroDiagonal && p.Empty == nil {
		p.Empty = emptyColumn(m)
	}
	if p.Symmetric = part.skew == 0; p.Symmetric || plainlyAsymmetric(m) {
		return p, nil
	}
	s, err := sparse.SummarizeSymmetry(&m)
	p.Symmetric = s.NearlySymmetric
	return p, err
}

// plainlyAsymmetric looks in a sample of rows for an entry that is far from its mirror image.
func plainlyAsymmetric[T elem.Float](m sparse.CSR[T]) bool {
	const sample, far = 64, 1e-4
	pattern := m.Pattern()
	at := func(i, j int) float64 {
		if k := pattern.Find(i, j); k >= 0 {
			return float64(m.Values[k])
		}
		return 0
	}
	for i := 0; i < m.Rows; i += 1 + m.Rows/sample {
		for _, column := range pattern.Row(i) {
			j := int(column)
			v, image := at(i, j), at(j, i)
			if math.Abs(v-image) > far*max(math.Abs(v), math.Abs(image), math.Sqrt(math.Abs(at(i, i)))*math.Sqrt(math.Abs(at(j, j)))) {
				return true
			}
		}
	}
	return false
}

// graded is the ratio of sizes from which heavy rows or columns can hide light ones from a stopping rule.
const graded = 1000

func gradedLines[T elem.Float](m sparse.CSR[T]) bool {
	rows, cols := make([]T, m.Rows), make([]T, m.Cols)
	for i := range rows {
		columns, values := m.Row(i)
		for k, j := range columns {
			size := max(values[k], -values[k])
			rows[i], cols[j] = max(rows[i], size), max(cols[j], size)
		}
	}
	sizes := slices.DeleteFunc(append(rows, cols...), func(size T) bool { return size == 0 })
	return len(sizes) > 0 && slices.Max(sizes)/graded > slices.Min(sizes)
}
