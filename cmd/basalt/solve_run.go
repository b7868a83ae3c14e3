package main

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/figures"
	"github.com/basalt-go/basalt/matio"
	"github.com/basalt-go/basalt/solve"
)

// solveRun carries one system through the stages of solve. Under MPI its arrays hold this rank's rows.
type solveRun[T basalt.Float] struct {
	inputs
	placement
	request   *solveRequest
	report    solveReport
	recording recording

	columns  int   // how many right-hand sides there are
	keepAxis bool  // b is an n×1 array of NumPy's, so x must be one too
	rhs, x0  [][]T // nil where no file gave them
	solution []T   // column after column; nil without -o
	a        *basalt.CSR[T]
	x, b     *basalt.Vector[T] // of the column in hand
}

func newSolveRun[T basalt.Float](c console, q *solveRequest) solveRun[T] {
	return solveRun[T]{
		inputs: q.inputs(c), request: q, recording: recording{recordFlags: q.recordFlags},
		report: solveReport{Precision: q.precision, Tolerance: q.tolerance},
	}
}

func runSolve[T basalt.Float](ctx context.Context, c console, q *solveRequest) error {
	if err := q.checkOutputs(c); err != nil {
		return err
	}
	r := newSolveRun[T](c, q)
	defer r.close()
	if err := r.timed(&r.report.SetupSeconds, func() (err error) { r.placement, err = q.openPlacement(); return err }); err != nil {
		return err
	}
	if err := r.timed(&r.report.ReadSeconds, r.read); err != nil {
		return err
	}
	if q.page != "" {
		var err error
		if r.recording.pattern, err = figures.PatternOf((*driver.CSR[T])(r.a)); err != nil {
			return err
		}
	}
	if err := r.timed(&r.report.SetupSeconds, r.place); err != nil {
		return err
	}
	system, err := solve.NewSystem[T](r.a, r.systemOptions())
	if err != nil {
		return err
	}
	err = r.solveEach(func(opts *solve.Options[T]) (solve.Result, error) { return system.Solve(ctx, r.x, r.b, opts) }, func(err error) error { return err })
	if system.Free(); err != nil && !unsolved(err) {
		return err
	}
	return r.finish(err, func() error { return r.writeSolution(r.solution) })
}

// read assembles the matrix on the host. The vectors come first, since they are quicker to fail.
func (r *solveRun[T]) read() error {
	q := r.request
	in, err := r.openMatrix(q.matrix)
	if err != nil {
		return err
	}
	defer in.close()
	h := in.header
	if err := q.checkHeader(in); err != nil {
		return err
	}
	r.noteMatrix(in)
	if r.rhs, err = r.readColumns(roleRHS, q.rhs, h, h.Rows); err != nil {
		return err
	}
	if r.x0, err = r.readColumns(roleGuess, q.x0, h, h.Cols); err != nil {
		return err
	}
	if r.a, err = assembleReal[T](r.inputs, r.host, in); err != nil {
		return err
	}
	if r.report.RHSSource == rhsEmbedded {
		if in, err = in.openEmbedded(); err != nil {
			return err
		}
		if r.rhs, err = decodeColumns[T](r.host, in, h.Rows); err != nil {
			return err
		}
	}
	return r.summarize(r.a.Summary())
}

// noteMatrix settles where the right-hand sides come from. Opening an RHS tells how many it has.
func (r *solveRun[T]) noteMatrix(in *input) {
	report := &r.report
	report.Matrix, r.recording.comments = in.name, in.comments()
	switch embedded := in.header.RightHandSides; {
	case r.request.rhs != "":
		report.RHSSource, report.RHS = rhsGiven, inputName(r.request.rhs)
	case embedded > 0:
		report.RHSSource, report.RHS, r.columns = rhsEmbedded, in.name, embedded
	default:
		report.RHSSource, report.RHS, r.columns = rhsDefault, defaultRHS, 1
	}
}

func (r *solveRun[T]) summarize(s basalt.Summary, err error) error {
	switch q := r.request; {
	case err != nil:
		return err
	case !(s.Largest <= math.MaxFloat64):
		return fmt.Errorf("repeated entries in %s add up to more than %s can hold", r.report.Matrix, q.precision)
	case q.methodIs("cg", "minres") && !s.NearlySymmetric:
		r.complain(fmt.Sprintf("warning: %s needs a symmetric matrix, and this one is not (asymmetry %.2g)", q.method, s.Asymmetry))
	}
	r.report.summary, r.report.Rows, r.report.Cols, r.report.NNZ = s, s.Rows, s.Cols, s.NNZ
	return nil
}

// place settles the device, now that the size is known, and puts the system there.
func (r *solveRun[T]) place() (err error) {
	if !r.request.methodIs("cholesky", "ldl", "lu", "qr") { // a factorization is the host's work on any device
		if err := r.settle(r.a.NNZ()); err != nil {
			return err
		}
	}
	if err := r.startRecording(); err != nil {
		return err
	}
	if r.a, err = moveToDevice(&r.placement, r.a); err != nil {
		return err
	}
	if err := r.a.Prepare(); err != nil {
		return err
	}
	if r.x, err = basalt.NewVector[T](r.device, r.report.Cols); err != nil {
		return err
	}
	if r.b, err = basalt.NewVector[T](r.device, r.report.Rows); err != nil || r.rhs != nil {
		return err
	}
	return r.sumRows()
}

// startRecording is for when the device is settled.
func (r *solveRun[T]) startRecording() error {
	r.report.Device, r.report.Hardware = r.device.Name(), r.device.String()
	starting, err := r.recording.start(r.device)
	r.report.SetupSeconds -= starting
	return err
}

// sumRows sets b = A·1.
func (r *solveRun[T]) sumRows() error {
	if err := cmp.Or(r.x.Fill(1), r.a.Apply(r.b, r.x)); err != nil {
		return err
	}
	return r.checkRowSums(blas.NrmInf(r.b))
}

func (r *solveRun[T]) checkRowSums(largest float64, err error) error {
	switch {
	case err != nil:
		return err
	case !(largest <= math.MaxFloat64):
		return fmt.Errorf("b = %s is more than %s can hold; give an RHS", defaultRHS, r.request.precision)
	case largest == 0 && r.report.Rows > 0:
		r.complain("warning: every row sums to zero, so the matrix is singular, b = " + defaultRHS + " is zero and so is x; give an RHS")
	}
	return nil
}

// finish writes x and the report. outcome is nil, or why the system is unsolved.
func (r *solveRun[T]) finish(outcome error, writeSolution func() error) error {
	q := r.request
	var errWrite error
	if q.output.path != "" && (outcome == nil || q.writeUnconverged && !lacksIterate(r.report.Reason)) {
		if errWrite = writeSolution(); errWrite == nil {
			r.report.Output = q.output.path
		}
	}
	var diagnosis string
	if outcome != nil {
		diagnosis = r.report.diagnosis(q, outcome)
	}
	errRecords := r.recording.write(r.report, diagnosis)
	if err := cmp.Or(errWrite, errRecords, printReport(q.summaryStream(r.console), r.report, q.asJSON)); err != nil || outcome == nil {
		return err
	}
	return reworded{outcome, diagnosis}
}

// writeSolution takes all the rows of x, column after column.
func (r *solveRun[T]) writeSolution(x []T) error {
	o, n := &r.request.output, r.report.Cols
	if r.columns == 1 && !r.keepAxis {
		return write(o, r.stdout, x, matio.WriteVector, matio.WriteVectorFile)
	}
	host := basalt.CPU(basalt.Threads(r.request.threads))
	defer closeDevice(host)
	transposed, err := basalt.WrapDense(host, r.columns, n, n, x)
	if err != nil {
		return err
	}
	return write(o, r.stdout, transposed.T(), matio.WriteDense, matio.WriteDenseFile)
}
