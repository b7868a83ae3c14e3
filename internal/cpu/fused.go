package cpu

import (
	"github.com/basalt-go/basalt/internal/cpu/kernel"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
)

// registers is a solver's register file.
type registers[T elem.Float] []float64

// running returns the registers of f, unless it has halted.
func running[T elem.Float](f driver.Frame) (registers[T], bool) {
	regs := f.Regs.Host()
	return regs, regs[driver.Halted] == 0
}

func (r registers[T]) value(operand driver.Reg) T { return T(driver.Value(r, operand)) }

func (r registers[T]) finish(sums driver.Sums, s0, s1 float64) {
	if sums.Out != driver.None {
		r[sums.Out], r[sums.Out+1] = s0, s1
		driver.Execute(r, sums.Then)
	}
}

func (k *kernels[T]) Run(f driver.Frame, program []driver.Instr) error {
	driver.Execute(f.Regs.Host(), program)
	return nil
}

// reduce runs a kernel that has one coefficient and two sums.
func (k *kernels[T]) reduce(f driver.Frame, kernel kernel.Stream[T], arrays spans[T], written int, a driver.Reg, sums driver.Sums) error {
	if regs, ok := running[T](f); ok {
		s0, s1 := k.run(&pass[T]{kernel: kernel, spans: arrays, written: written, alpha: regs.value(a)})
		regs.finish(sums, s0, s1)
	}
	return nil
}

func (k *kernels[T]) Dots(f driver.Frame, y, w driver.Span[T], sums driver.Sums) error {
	return k.reduce(f, k.set.Dot2, spans[T]{y, w, y}, 0, driver.One, sums)
}

func (k *kernels[T]) Update(f driver.Frame, r driver.Span[T], a driver.Reg, q, w driver.Span[T], sums driver.Sums) error {
	return k.reduce(f, k.set.Update, spans[T]{r, q, w}, 1, a, sums)
}

func (k *kernels[T]) UpdateScaled(f driver.Frame, r driver.Span[T], a driver.Reg, q, d driver.Span[T], sums driver.Sums) error {
	return k.reduce(f, k.set.UpdateScaled, spans[T]{r, q, d}, 2, a, sums)
}

func (k *kernels[T]) Product(f driver.Frame, y driver.Span[T], gain driver.Reg, a driver.Layout, x, w driver.Span[T], sums driver.Sums) error {
	if regs, ok := running[T](f); ok {
		p := product[T]{layout: a.(*layout[T]), y: y.Host(), x: x.Host(), alpha: regs.value(gain)}
		if sums.Out != driver.None {
			p.w = w.Host()
		}
		s0, s1 := k.multiply(&p)
		regs.finish(sums, s0, s1)
	}
	return nil
}

func (k *kernels[T]) Combine(f driver.Frame, dst driver.Span[T], terms [3]driver.Term[T]) error {
	regs, ok := running[T](f)
	if !ok {
		return nil
	}
	p := pass[T]{kernel: k.set.Scale, spans: spans[T]{dst, terms[0].Vec}, written: 1, alpha: regs.value(terms[0].Coef)}
	if terms[1].Coef != driver.None {
		p.kernel, p.spans[2], p.beta = k.set.Combine2, terms[1].Vec, regs.value(terms[1].Coef)
	}
	if terms[2].Coef != driver.None {
		p.kernel, p.spans[3], p.gamma = k.set.Combine3, terms[2].Vec, regs.value(terms[2].Coef)
	}
	k.apply(&p)
	return nil
}

func (k *kernels[T]) Advance(f driver.Frame, x driver.Span[T], a driver.Reg, p driver.Span[T], b driver.Reg, z driver.Span[T]) error {
	if regs, ok := running[T](f); ok {
		k.apply(&pass[T]{kernel: k.set.Advance, spans: spans[T]{x, p, z}, written: 2, alpha: regs.value(a), beta: regs.value(b)})
	}
	return nil
}

func (k *kernels[T]) Project(f driver.Frame, w driver.Span[T], v driver.Basis[T], coefs driver.Reg, dots bool, sums driver.Sums) error {
	regs, ok := running[T](f)
	if !ok {
		return nil
	}
	chunks, width := chunksOf(w.Len), 1
	if dots {
		width = v.Count
	}
	j := k.begin(chunks.count, width)
	j.project = project[T]{job: j, chunks: chunks, w: w, v: v, dots: dots}
	if coefs != driver.None {
		j.project.coefs = regs[coefs:][:v.Count]
	}
	k.pool.run(&j.project, chunks.count, (v.Count+1)*w.Len*elem.Size[T]())
	j.project = project[T]{}
	if sums.Out != driver.None {
		for i := range width {
			regs[int(sums.Out)+i] = j.total(i)
		}
		driver.Execute(regs, sums.Then)
	}
	k.end(j)
	return nil
}

// project is the task of Fused.Project. It works on pieces that stay in cache
// from the subtraction to the sums, so the basis is read from memory once.
type project[T elem.Float] struct {
	job    *job[T]
	chunks chunking
	w      driver.Span[T]
	v      driver.Basis[T]
	coefs  []float64
	dots   bool
}

func (p *project[T]) run(_, chunk int) {
	const piece = tile / 2
	var local [driver.MaxBasis + 1]float64
	set := p.job.set
	for lo, end := p.chunks.bounds(chunk); lo < end; lo += piece {
		n, w := min(piece, end-lo), p.w.At(lo)
		v := func(j int) *T { return p.v.First.At(lo + min(j, p.v.Count-1)*p.v.Pitch) }
		c, j := p.coefs, 0
		for ; j+3 <= len(c); j += 3 {
			set.Axpy3(n, w, v(j), v(j+1), v(j+2), T(-c[j]), T(-c[j+1]), T(-c[j+2]))
		}
		for ; j < len(c); j++ {
			set.Axpy(n, w, v(j), nil, nil, T(-c[j]), 0, 0)
		}
		if !p.dots {
			s, _ := set.Dot(n, w, w, nil, nil, 0, 0, 0)
			local[0] += float64(s)
			continue
		}
		for j := 0; j < p.v.Count; j += 2 {
			s0, s1 := set.Dot2(n, w, v(j), v(j+1), nil, 0, 0, 0)
			local[j], local[j+1] = local[j]+float64(s0), local[j+1]+float64(s1)
		}
	}
	copy(p.job.sumsOf(chunk), local[:])
}
