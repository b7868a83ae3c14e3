package matio

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var tripletNames = regexp.MustCompile(`(?i)^(i j|rows? (cols?|columns?)|row_?(ind|idx|index) col_?(ind|idx|index)) \S+( \S+)? *$`)

// namesTriplets reports whether the columns are headed like row, col, value.
func (t *table) namesTriplets() bool {
	return len(t.head.cells) < 8 && tripletNames.MatchString(strings.Join(t.withoutLabel(t.head.cells), " "))
}

// refuseSparse refuses a sample that shows the signs of a sparse matrix, which would else be taken for a dense one.
func (t *table) refuseSparse() error {
	var rows [][]float64
	for _, line := range t.sample {
		cells := t.withoutLabel(line.cells)
		if countCells(cells, nil) > 4 {
			return nil
		}
		var row []float64
		for _, cell := range slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" }) {
			x := math.NaN()
			if n, ok := (notation{t.mark(), t.grouped}).parse(cell); ok {
				x, _ = strconv.ParseFloat(n.text, 64) // an overflow is no index either
			}
			row = append(row, x)
		}
		rows = append(rows, row)
	}
	const ifDense = "if it is a dense table, set ReadOptions.Format to txt"
	// WriteDense spells a whole float like 1.0, as few do an index.
	first, asFloats := t.sample[0].number, strings.HasSuffix(t.sample[0].cells[0], t.mark()+"0")
	if !asFloats && (t.separator == ' ' || t.separator == '\t') && t.head.number == 0 && isSizeLine(rows[0], rows[1:], t.sampleIsAll) {
		return atLine(first, malformed("%v; %s", missingBanner(), ifDense))
	}
	switch suggestive := looksLikeTriplets(rows); {
	case t.namesTriplets(), suggestive && !asFloats && len(rows[0]) > 2 && len(rows) > len(rows[0]):
		return atLine(first, malformed("these look like the rows, columns and values of a sparse matrix whose %%%%MatrixMarket banner is missing; "+
			"put a line like %q above them, and one with the numbers of rows, columns and entries; %s", exampleBanner, ifDense))
	case suggestive && (len(rows[0]) > 2 || len(rows) > 8):
		t.doubts.add(first, unlessDenseAsked, "this is taken for a dense table, though it may list the entries of a sparse matrix; %s", ifDense)
	}
	return nil
}

func isIndex(x float64) bool { return x >= 0 && x == math.Trunc(x) && x <= math.MaxInt32 }

// isSizeLine reports whether sizes is that of a Matrix Market file with these entries, which may be only its first.
func isSizeLine(sizes []float64, entries [][]float64, all bool) bool {
	if len(entries) == 0 || len(sizes) < 2 || len(sizes) > 3 || slices.ContainsFunc(sizes, func(x float64) bool { return !isIndex(x) }) {
		return false
	}
	if len(sizes) == 2 {
		return !slices.ContainsFunc(entries, func(entry []float64) bool { return len(entry) != 1 }) &&
			(len(entries) > 1 || sizes[0]*sizes[1] == 1)
	}
	seen := map[[2]float64]bool{}
	for _, e := range entries {
		if len(e) < 2 || len(e) != len(entries[0]) || !isIndex(e[0]-1) || !isIndex(e[1]-1) || e[0] > sizes[0] || e[1] > sizes[1] {
			return false
		}
		seen[[2]float64{e[0], e[1]}] = true
	}
	n := float64(len(entries))
	return 2*len(seen) > len(entries) && (sizes[2] == n || !all && sizes[2] > n)
}

// looksLikeTriplets reports whether rows start with two indices that are mostly distinct, and in
// addition are sorted, or cover the diagonal, or are scattered beside fractions.
func looksLikeTriplets(rows [][]float64) bool {
	seen := map[[2]float64]bool{}
	var varies, stalls [2]bool // an index stalls where it fails to rise
	fractions, largest := 0, 0.0
	for k, row := range rows {
		if len(row) < 2 || len(row) != len(rows[0]) || !isIndex(row[0]) || !isIndex(row[1]) {
			return false
		}
		seen[[2]float64{row[0], row[1]}], largest = true, max(largest, row[0], row[1])
		for axis := range 2 {
			varies[axis] = varies[axis] || row[axis] != rows[0][axis]
			stalls[axis] = stalls[axis] || k > 0 && row[axis] <= rows[k-1][axis]
		}
		if len(row) > 2 && row[2] != math.Trunc(row[2]) {
			fractions++
		}
	}
	if len(rows) < 3 || !varies[0] || !varies[1] || 4*len(seen) <= 3*len(rows) {
		return false
	}
	diagonal := 1.0
	for seen[[2]float64{diagonal, diagonal}] {
		diagonal++
	}
	scattered := len(rows) > 4 && stalls[0] && stalls[1] && 2*fractions > len(rows)
	return diagonal > largest && largest > 1 || scattered || sortedInRuns(rows, 0) || sortedInRuns(rows, 1)
}

// sortedInRuns reports whether rows ascend by one index, which often repeats, and then by the other.
func sortedInRuns(rows [][]float64, major int) bool {
	repeats := 0
	for k := 1; k < len(rows); k++ {
		before, row := rows[k-1], rows[k]
		if row[major] < before[major] || row[major] == before[major] && row[1-major] <= before[1-major] {
			return false
		}
		if row[major] == before[major] {
			repeats++
		}
	}
	return repeats > 0 && 4*repeats >= len(rows)
}
