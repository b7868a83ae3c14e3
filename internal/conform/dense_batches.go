package conform

import (
	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
)

func denseBatchCases[T basalt.Float](cases *caseList[T]) {
	scalars := [][2]T{{1, 0}, {1.7, -0.3}, {-1, 1}, {0, 2}, {2, 0}}
	add := func(name string, count, times int, shapes ...[3]int) {
		cases.add("dense/gemm-batch/"+name, func(t *trial) {
			eachDenseProblem(t, shapes, times, scalars, func(t *trial, p denseProblem[T]) { checkGemmBatch(t, p, count) })
		})
	}
	add("none", 0, 1, [3]int{2, 3, 4})
	add("one", 1, 2, [3]int{5, 9, 4})
	add("few", 3, 8, [3]int{1, 1, 1}, [3]int{4, 3, 0}, [3]int{1, 9, 5}, [3]int{7, 1, 5}, [3]int{13, 17, 9}, [3]int{33, 8, 20})
	add("many/large", 700, 3, [3]int{8, 8, 8}, [3]int{3, 5, 2})
	add("wide/large", 2, 2, [3]int{130, 140, 40})
	cases.add("dense/gemm-batch/overlap", func(t *trial) {
		memory := guardMatrix(t, 8, 2, reals[T](t, 16), denseLayout{})
		top, bottom := memory.Dense.Slice(0, 2, 0, 2), memory.Dense.Slice(4, 6, 0, 2)
		t.refused(gemmBatch(driver.Batch{Count: 3, StepC: 4}, top, 1, bottom, bottom, 0), basalt.ErrOverlap)
		memory.unchanged("the destination of a refused call")
	})
}

func gemmBatch[T basalt.Float](batch driver.Batch, c *basalt.Dense[T], alpha T, a, b *basalt.Dense[T], beta T) error {
	call := driver.Call{Op: "conform.gemmBatch"}
	left, right := driver.ReadDense(&call, "A", (*driver.Dense[T])(a)), driver.ReadDense(&call, "B", (*driver.Dense[T])(b))
	driver.GemmBatch(&call, batch, driver.WriteDense(&call, "C", (*driver.Dense[T])(c)), alpha, left, right, beta)
	return call.End()
}

// checkGemmBatch stacks the members of each operand in one matrix, so they
// interleave where that lies by column. Sometimes a factor is repeated.
func checkGemmBatch[T basalt.Float](t *trial, p denseProblem[T], count int) {
	stack := func(rows, cols int, coefficient T, at denseLayout) *guardedMatrix[T] {
		return guardMatrix(t, max(1, count)*rows, cols, realsUnlessZero(t, max(1, count)*rows*cols, coefficient), at)
	}
	c, a, b := stack(p.m, p.n, p.beta, p.at[0]), stack(p.m, p.k, p.alpha, p.at[1]), stack(p.k, p.n, p.alpha, p.at[2])
	nextA, nextB := min(1, (p.number+1)%3), min(1, (p.number+2)%3)
	batch := driver.Batch{Count: count, StepC: p.m * c.rowStep, StepA: nextA * p.m * a.rowStep, StepB: nextB * p.k * b.rowStep}
	t.ok(gemmBatch(batch, c.Dense.Slice(0, p.m, 0, p.n), p.alpha, a.Dense.Slice(0, p.m, 0, p.k), b.Dense.Slice(0, p.k, 0, p.n), p.beta))
	got, size := c.read(), p.m*p.n
	for i := range count {
		p.expectProduct(t, got[i*size:][:size], a.data[i*nextA*p.m*p.k:], b.data[i*nextB*p.k*p.n:], c.data[i*size:])
	}
	sameBits(t, "what follows the batch", got[count*size:], c.data[count*size:])
}
