package gemm

import (
	"unsafe"

	"github.com/basalt-go/basalt/internal/elem"
)

// portable returns the twins in Go of the kernels for a tile whose width is a multiple of 4.
func portable[T elem.Float](rows, cols int) *kernels[T] {
	k := &kernels[T]{
		rows: rows, cols: cols, packedStrip: portableStrip[T](rows, cols),
		spreadA: portableSpread[T](rows), spreadB: portableSpread[T](cols), transpose: portableTranspose[T],
		dots: portableDots[T], combine: portableCombine[T], solve: portableSolve[T](cols), multiply: portableMultiply[T](cols),
	}
	for i := range rows {
		k.strips[i] = portableStrip[T](i+1, cols)
	}
	return k
}

func portableStrip[T elem.Float](rows, cols int) strip[T] {
	return func(k, n int, a *T, aRow, aStep int, b *T, bStep, bNext int, c *T, cRow int, alpha, beta T) {
		for j := 0; j < n; j += 4 {
			panel, width := advance(b, j/cols*bNext+j%cols), min(4, n-j)
			for i := 0; i < rows; i += 2 {
				height := min(2, rows-i)
				left, right := view[T]{advance(a, i*aRow), (height - 1) * aRow, aStep}, view[T]{panel, bStep, 1}
				sums := twoByFour(k, width, left, right)
				for r := range height {
					update(view[T]{advance(c, (i+r)*cRow+j), 0, 1}, alpha, sums[r][:width], beta)
				}
			}
		}
	}
}

// twoByFour returns the product of two rows with up to four columns.
func twoByFour[T elem.Float](k, width int, a, b view[T]) (sums [2][4]T) {
	if width < 4 {
		for j := range width {
			var s0, s1 T
			for p := range k {
				v := *b.at(p, j)
				s0, s1 = s0+*a.at(0, p)*v, s1+*a.at(1, p)*v
			}
			sums[0][j], sums[1][j] = s0, s1
		}
		return sums
	}
	var s00, s01, s02, s03, s10, s11, s12, s13 T
	for inA, inB := 0, 0; k > 0; k, inA, inB = k-1, inA+a.col, inB+b.row {
		a0, a1, v := *advance(a.first, inA), *advance(a.first, inA+a.row), (*[4]T)(unsafe.Pointer(advance(b.first, inB)))
		s00, s10 = s00+a0*v[0], s10+a1*v[0]
		s01, s11 = s01+a0*v[1], s11+a1*v[1]
		s02, s12 = s02+a0*v[2], s12+a1*v[2]
		s03, s13 = s03+a0*v[3], s13+a1*v[3]
	}
	return [2][4]T{{s00, s01, s02, s03}, {s10, s11, s12, s13}}
}

func portableSpread[T elem.Float](width int) spread[T] {
	return func(lines, panels int, src *T, pitch int, dst *T, next int) {
		for i := range lines {
			for j := range panels {
				copy(unsafe.Slice(advance(dst, j*next+i*width), width), unsafe.Slice(advance(src, i*pitch+j*width), width))
			}
		}
	}
}

func portableTranspose[T elem.Float](n int, src *T, pitch int, dst *T, dstPitch int) {
	copyElements(view[T]{dst, dstPitch, 1}, view[T]{src, 1, pitch}, n, 4)
}

func portableDots[T elem.Float](lines, n int, a *T, pitch int, x, sums *T, alpha, beta T) {
	xs := unsafe.Slice(x, n)
	for i := range lines {
		line := unsafe.Slice(advance(a, i*pitch), n)
		var s0, s1, s2, s3 T
		j := 0
		for ; j+3 < n; j += 4 {
			s0, s1, s2, s3 = s0+line[j]*xs[j], s1+line[j+1]*xs[j+1], s2+line[j+2]*xs[j+2], s3+line[j+3]*xs[j+3]
		}
		for ; j < n; j++ {
			s0 += line[j] * xs[j]
		}
		update(view[T]{first: advance(sums, i)}, alpha, []T{(s0 + s1) + (s2 + s3)}, beta)
	}
}

func portableCombine[T elem.Float](lines, n int, a *T, pitch int, x, sums *T) {
	for i := range lines {
		addMultiple(unsafe.Slice(sums, n), *advance(x, i), advance(a, i*pitch))
	}
}

func addMultiple[T elem.Float](y []T, factor T, x *T) {
	for j, v := range unsafe.Slice(x, len(y)) {
		y[j] += factor * v
	}
}

func portableSolve[T elem.Float](cols int) triangleKernel[T] {
	return func(rows, tiles int, a *T, aRow, aStep int, x *T, xRow int, unit bool) {
		for i := range rows {
			row := unsafe.Slice(advance(x, i*xRow), tiles*cols)
			for p := range i {
				addMultiple(row, -*advance(a, i*aRow+p*aStep), advance(x, p*xRow))
			}
			for j := 0; j < len(row) && !unit; j++ {
				row[j] /= *advance(a, i*(aRow+aStep))
			}
		}
	}
}

func portableMultiply[T elem.Float](cols int) triangleKernel[T] {
	return func(rows, tiles int, a *T, aRow, aStep int, x *T, xRow int, unit bool) {
		for i := rows - 1; i >= 0; i-- {
			row := unsafe.Slice(advance(x, i*xRow), tiles*cols)
			for j := 0; j < len(row) && !unit; j++ {
				row[j] *= *advance(a, i*(aRow+aStep))
			}
			for p := range i {
				addMultiple(row, *advance(a, i*aRow+p*aStep), advance(x, p*xRow))
			}
		}
	}
}
