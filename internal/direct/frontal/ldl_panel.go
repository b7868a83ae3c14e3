package frontal

import (
	"math"

	"github.com/basalt-go/basalt/internal/elem"
)

const (
	// ldlBlock is the pivots that are found before the rest of the panel is updated.
	ldlBlock = 32
	// schurDepth is the pivots in one product for the Schur complement.
	schurDepth = 256
)

// ldlPanel eliminates a front's summed columns with the threshold tests of Duff and Reid,
// which bound the entries of L by 1/threshold. A candidate is brought up to date in a copy,
// so one that fails leaves no trace.
type ldlPanel[T elem.Float] struct {
	*front[T]
	a []T
	m int               // rows of a and w
	d *blockDiagonal[T] // by label
	// pinned marks, by label, the columns that were all zero. Their pivot is 1, which fixes their unknown.
	pinned    []bool
	threshold float64

	// The pivots from applied on have not yet updated the panel. w holds their columns of L·D, and then the candidates.
	applied int
	w       []T
}

// factor tries the columns in turn until all that remain have failed. It returns one that
// shows the matrix to be singular, or −1.
func (p *ldlPanel[T]) factor() int {
	if p.w, p.err = p.spare.get(p.m * (min(p.summed, ldlBlock) + 1)); p.err != nil {
		return -1
	}
	for c, failures := 0, 0; failures < p.summed-p.eliminated && p.err == nil; c++ {
		if c < p.eliminated || c >= p.summed {
			c = p.eliminated
		}
		before := p.eliminated
		p.try(c)
		if failures++; p.eliminated > before {
			failures = 0
		}
		if p.eliminated-p.applied >= ldlBlock {
			p.apply()
		}
	}
	p.apply()
	if p.border == 0 && p.eliminated < p.summed {
		return p.eliminated
	}
	return -1
}

// try pivots on column c, alone or with its largest summed row, if that is stable.
func (p *ldlPanel[T]) try(c int) {
	k, tiny := p.eliminated, 16/elem.Largest[T]()
	x := p.candidate(c, 0)
	xMost := largestBut(x, k, c, c)
	if abs(x[c]) >= max(p.threshold*xMost, tiny) {
		p.single(c)
		return
	}
	if xMost < tiny {
		x[c], p.pinned[p.labels[lower][c]] = 1, true
		p.single(c)
		return
	}
	r, most := -1, tiny
	for i := k; i < p.summed; i++ {
		if abs(x[i]) > most && i != c {
			r, most = i, abs(x[i])
		}
	}
	if r < 0 {
		return
	}
	y := p.candidate(r, 1)
	xMost, yMost := largestBut(x, k, c, r), largestBut(y, k, c, r)
	block := pair{float64(x[c]), float64(x[r]), float64(y[r])}
	// A determinant that comes from cancellation would make the inverse inaccurate.
	inverse, det := block.inverse()
	growth := max(abs(inverse.a)*xMost+abs(inverse.b)*yMost, abs(inverse.b)*xMost+abs(inverse.c)*yMost)
	switch {
	case abs(det) >= 0.5 && growth*p.threshold <= 1 && T(inverse.b) != 0 && max(abs(inverse.a), abs(inverse.c))*tiny <= 1:
		p.double(c, r, inverse)
	case abs(y[r]) >= max(p.threshold*max(yMost, most), tiny):
		copy(x[k:], y[k:])
		p.single(r)
	}
}

// pending returns column j of w, counting from the first candidate's.
func (p *ldlPanel[T]) pending(j int) []T { return p.w[(p.eliminated-p.applied+j)*p.m:][:p.m] }

// candidate brings a copy of column c up to date, in the rows that are not eliminated.
func (p *ldlPanel[T]) candidate(c, slot int) []T {
	k, m, x := p.eliminated, p.m, p.pending(slot)
	for i := k; i < c; i++ {
		x[i] = p.a[i*m+c]
	}
	copy(x[c:], p.a[c*m+c:])
	if count := k - p.applied; count*(m-k) > loopsUpTo {
		p.subtract(byColumns(x[k:], m-k, 1), p.block(lower).Sub(k, p.applied, m-k, count), byColumns(p.w, m, count).Sub(c, 0, 1, count).T(), 1)
	} else {
		for j := range count {
			subtractMultiple(x[k:], p.w[j*m+c], p.a[(p.applied+j)*m+k:])
		}
	}
	return x
}

// largestBut returns the largest magnitude in x[from:], outside two rows.
func largestBut[T elem.Float](x []T, from, i, j int) float64 {
	xi, xj := x[i], x[j]
	x[i], x[j] = 0, 0
	most := 0.0
	for _, v := range x[from:] {
		if v := math.Abs(float64(v)); v > most {
			most = v
		}
	}
	x[i], x[j] = xi, xj
	return most
}

// single eliminates the first candidate, which is column c.
func (p *ldlPanel[T]) single(c int) {
	k, x := p.eliminated, p.pending(0)
	p.swap(k, c, 1)
	scaleInto(p.a[k*p.m+k+1:(k+1)*p.m], 1/x[k], x[k+1:])
	p.d.diagonal[p.labels[lower][k]] = x[k]
	p.eliminated++
}

// double eliminates both candidates, which are the columns c and r.
func (p *ldlPanel[T]) double(c, r int, inverse pair) {
	k, x, y := p.eliminated, p.pending(0), p.pending(1)
	if p.swap(k, c, 2); r == k {
		r = c
	}
	p.swap(k+1, r, 2)
	first, second := p.a[k*p.m:][:p.m], p.a[(k+1)*p.m:][:p.m]
	a, b, d := T(inverse.a), T(inverse.b), T(inverse.c)
	for i := k + 2; i < p.m; i++ {
		first[i], second[i] = a*x[i]+b*y[i], b*x[i]+d*y[i]
	}
	first[k+1] = 0
	labels := p.labels[lower][k:]
	p.d.diagonal[labels[0]], p.d.below[labels[0]], p.d.diagonal[labels[1]] = x[k], x[k+1], y[k+1]
	p.eliminated += 2
}

// swap exchanges the rows and the columns i ≤ j, and those rows in w, up to so many candidates.
func (p *ldlPanel[T]) swap(i, j, candidates int) {
	if i == j {
		return
	}
	a, m, labels := p.a, p.m, p.labels[lower]
	labels[i], labels[j] = labels[j], labels[i]
	swapStrided(p.w[i:], m, p.w[j:], m, p.eliminated-p.applied+candidates)
	swapStrided(a[i:], m, a[j:], m, i)
	swapStrided(a[i*m+i+1:], 1, a[(i+1)*m+j:], m, j-i-1)
	swapStrided(a[i*m+j+1:], 1, a[j*m+j+1:], 1, m-j-1)
	a[i*m+i], a[j*m+j] = a[j*m+j], a[i*m+i]
}

func swapStrided[T elem.Float](x []T, xStride int, y []T, yStride, n int) {
	for k := range n {
		x[k*xStride], y[k*yStride] = y[k*yStride], x[k*xStride]
	}
}

// apply updates the rest of the panel by the pending pivots.
func (p *ldlPanel[T]) apply() {
	k, count, panel := p.eliminated, p.eliminated-p.applied, p.block(lower)
	if rest := p.summed - k; rest > 0 {
		p.subtractLower(panel.Sub(k, k, p.m-k, rest), panel.Sub(k, p.applied, p.m-k, count), byColumns(p.w, p.m, count).Sub(k, 0, rest, count).T(), 1)
	}
	p.applied = k
}

// formSchur sets the Schur complement to −L·D·Lᵀ, for the border's rows of L.
func (p *ldlPanel[T]) formSchur() {
	b, labels := p.border, p.labels[lower]
	if b == 0 || p.err != nil {
		return
	}
	if p.w, p.err = p.spare.get(b * min(p.eliminated, schurDepth)); p.err != nil {
		return
	}
	l := func(j int) []T { return p.a[j*p.m+p.summed:] }
	for lo, beta := 0, T(0); lo < p.eliminated; lo, beta = lo+schurDepth, 1 {
		count := min(schurDepth, p.eliminated-lo)
		for j := lo; j < lo+count; j++ {
			column := p.w[(j-lo)*b:][:b]
			scaleInto(column, p.d.diagonal[labels[j]], l(j))
			if below := p.d.below[labels[j]]; below != 0 {
				subtractMultiple(column, -below, l(j+1))
			} else if j > 0 && p.d.below[labels[j-1]] != 0 {
				subtractMultiple(column, -p.d.below[labels[j-1]], l(j-1))
			}
		}
		p.subtractLower(byColumns(p.schur, b, b), p.block(lower).Sub(p.summed, lo, b, count), byColumns(p.w, b, count).T(), beta)
	}
}
