package conform

import (
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
)

// programCases hold a back end's scalar programs to driver.Execute.
func programCases[T basalt.Float](cases *caseList[T]) {
	type (
		program = []driver.Instr
		set     = map[driver.Reg]float64
	)
	const a, b, c, q = regA, regB, regC, regQuotient
	after := driver.Move(c, -a) // shows whether the program went on
	scripts := []struct {
		name    string
		initial set
		program program
	}{
		{"empty", set{driver.Status: driver.Converged}, nil},
		{"longest", set{a: 2}, program{
			driver.Mul(q, a, -b), driver.Div(c, -q, a), driver.DivOrZero(b, c, -q), driver.Sqrt(a, a),
			driver.Move(regOut, -a), driver.Accumulate(regOut, regCoefs, driver.MaxBasis), driver.Mul(q, q, q), driver.Check(q),
		}},
		{"division by zero", set{b: 0}, program{driver.Div(q, a, b), after}},
		{"zero by zero", set{a: 0, b: 0}, program{driver.Div(q, a, b), after}},
		{"zero allowed", set{b: 0}, program{driver.DivOrZero(q, a, b), after}},
		{"quotient out of range", set{a: elem.Largest[T](), b: 0.5}, program{driver.DivOrZero(q, a, b), after}},
		{"converges", set{a: 4, driver.Target: 2}, program{driver.Check(a), after}},
		{"goes on", set{a: 4, driver.Target: 1, driver.Ceiling: 2, driver.Iterations: 31}, program{driver.Check(a), after}},
		{"diverges", set{a: 9, driver.Ceiling: 2}, program{driver.Check(a), after}},
		{"checks NaN", set{a: math.NaN()}, program{driver.Check(a), after}},
		{"first rotation", nil, program{driver.Rotate(regOut, regCoefs, 0), after}},
		{"later rotation", nil, program{driver.Rotate(regOut, regCoefs, 7), after}},
		{"huge rotation", set{regOut: 3e200, regOut + 1: 4e200}, program{driver.Rotate(regOut, regCoefs, 0), after}},
		{"zero rotation", set{regOut: 0, regOut + 1: 0}, program{driver.Rotate(regOut, regCoefs, 0), after}},
	}
	cases.add("fused/programs", func(t *trial) {
		for _, s := range scripts {
			t.step(s.name, func() {
				regs := runningRegisters[T](t)
				for r, v := range s.initial {
					regs[r] = v
				}
				f, want := newFrame[T](t, direct, regs), slices.Clone(regs)
				for range 2 { // the second run halts a frame that has a status
					t.ok(f.fused.Run(f.Frame, s.program))
					driver.Execute(want, s.program)
					sameRegisters(t, f.regs.read(), want)
				}
			})
		}
	})
	cases.add("fused/last-iteration-completes", checkLastIteration[T])
	cases.add("fused/recording-reused", checkRecordingReuse[T])
}

// checkLastIteration: after a Check has converged, kernels run until the next program.
func checkLastIteration[T basalt.Float](t *trial) {
	regs := runningRegisters[T](t)
	regs[regA], regs[driver.Target] = 2, math.MaxFloat64
	f, x := newFrame[T](t, direct, regs), guard(t, integers[T](t, 70000), aligned)
	for range 3 {
		t.ok(f.fused.Dots(f.Frame, x.span(), x.span(), driver.Sums{Out: regOut, Then: []driver.Instr{driver.Check(regOut)}}))
		t.ok(f.fused.Combine(f.Frame, x.span(), [3]driver.Term[T]{{Coef: regA, Vec: x.span()}}))
	}
	sameBits(t, "x", x.read(), generate(x.Vector.Len(), func(i int) T { return 2 * x.data[i] }))
	got := f.regs.read()
	t.expect(got[driver.Iterations] == 1 && got[driver.Status] == driver.Converged && got[driver.Halted] != 0,
		"Iterations, Status and Halted are %v, %v and %v", got[driver.Iterations], got[driver.Status], got[driver.Halted])
}

// checkRecordingReuse records lists that are the same, that differ in their
// arguments only, and that differ in length.
func checkRecordingReuse[T basalt.Float](t *trial) {
	recording, regs := newRecording(t), runningRegisters[T](t)
	regs[regA], regs[regB] = 2, -0.5
	f, x := newFrame[T](t, direct, regs), guard(t, integers[T](t, 3000), aligned)
	f.Stream = recording
	factor, checks := 1.0, 0.0
	for _, list := range [][]driver.Reg{{regA}, {regA}, {regB}, {regA, regB, regA}, {}, {regB}} {
		recording.Reset()
		for _, coef := range list {
			program := []driver.Instr{driver.Check(regA)}
			t.ok(f.fused.Combine(f.Frame, x.span(), [3]driver.Term[T]{{Coef: coef, Vec: x.span()}}))
			t.ok(f.fused.Run(f.Frame, program))
			clear(program) // the back end may not keep it
			factor, checks = factor*regs[coef]*regs[coef], checks+2
		}
		t.ok(recording.Launch())
		t.ok(recording.Launch())
	}
	sameBits(t, "x", x.read(), generate(x.Vector.Len(), func(i int) T { return T(factor) * x.data[i] }))
	within(t, "the count of programs run", f.regs.read()[driver.Iterations], checks, 0)
}
