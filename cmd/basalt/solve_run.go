package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/figures"
	"github.com/basalt-go/basalt/matio"
	"github.com/basalt-go/basalt/solve"
)

// solveRun carries one system through the stages of solve.
type solveRun[T basalt.Float] struct {
	inputs
	request   *solveRequest
	report    solveReport
	recording recording

	host, device *basalt.Device
	rhs, x0      []T // until they are on the device; nil where no file gave them
	a            *basalt.CSR[T]
	x, b         *basalt.Vector[T]
}

func runSolve[T basalt.Float](ctx context.Context, c console, q *solveRequest) error {
	if err := q.checkOutputs(); err != nil {
		return err
	}
	r := &solveRun[T]{
		recording: recording{recordFlags: q.recordFlags},
		inputs:    inputs{c, q.threads, newProgress(c.stderr)}, request: q, host: basalt.CPU(basalt.Threads(q.threads)),
		report: solveReport{RHS: cmp.Or(q.rhs, defaultRHS), Precision: q.precision, Tolerance: q.tolerance},
	}
	defer closeDevice(r.host)
	// A device that was asked for by name is opened first, so that its absence costs no reading.
	if err := r.timed(&r.report.SetupSeconds, func() (err error) { r.device, err = q.open(0); return err }); err != nil {
		return err
	}
	defer func() { closeDevice(r.device) }()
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

	// Up to here a signal ends the process at once, and nothing is lost. From here the
	// first one stops the solve, or lets the output be completed.
	ctx, restoreSignals := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer restoreSignals()
	context.AfterFunc(ctx, restoreSignals)
	err := r.timed(&r.report.SolveSeconds, func() error { return r.solve(ctx) })
	if err != nil && !unsolved(err) {
		return err
	}
	return r.finish(err, r.writeSolution)
}

// checkOutputs finds out before the work what would stop a file from being written after it.
func (q *solveRequest) checkOutputs() error {
	if q.output != "" && q.output != standardStream {
		if err := matio.CheckWritable(q.output, nil); err != nil {
			return err
		}
	}
	return checkWritable(q.page, q.trace)
}

// timed runs a stage and adds its time to seconds.
func (r *solveRun[T]) timed(seconds *float64, stage func() error) error {
	defer r.progress.clear()
	start := time.Now()
	err := stage()
	*seconds += time.Since(start).Seconds()
	return err
}

// read assembles the matrix on the host. The vectors come first, since they are quicker to fail.
func (r *solveRun[T]) read() error {
	in, err := r.openMatrix(r.request.matrix)
	if err != nil {
		return err
	}
	defer in.close()
	h := in.header
	if err := r.request.checkHeader(in); err != nil {
		return err
	}
	if r.rhs, err = readVector[T](r.inputs, "right-hand side", r.request.rhs, h.Rows); err != nil {
		return err
	}
	if r.x0, err = readVector[T](r.inputs, "initial guess", r.request.x0, h.Cols); err != nil {
		return err
	}
	r.report.Matrix, r.recording.comments = in.name, in.comments()
	if r.a, err = assembleReal[T](r.host, in); err != nil {
		return err
	}
	return r.summarize(r.a.Summary())
}

// checkHeader refuses a matrix by its field and shape.
func (q *solveRequest) checkHeader(in *input) error {
	switch h := in.header; {
	case h.Complex:
		return fmt.Errorf("the matrix in %s is complex; only real systems can be solved", in.name)
	case h.Rows != h.Cols && q.mpi:
		return fmt.Errorf("the matrix in %s is %s, and --mpi needs a square one", in.name, shape(h.Rows, h.Cols))
	case h.Rows != h.Cols && !q.methodIs(auto, "lsmr", "qr"):
		return fmt.Errorf("the matrix in %s is %s, and %s needs a square one; qr and lsmr take any", in.name, shape(h.Rows, h.Cols), q.method)
	}
	return nil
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

// place puts the system on its device.
func (r *solveRun[T]) place() error {
	if err := r.placeMatrix(); err != nil {
		return err
	}
	if err := r.placeVectors(); err != nil {
		return err
	}
	return r.device.Sync()
}

// placeMatrix settles the device, now that the size is known, and readies the matrix there.
func (r *solveRun[T]) placeMatrix() error {
	// A factorization is the host's work on any device.
	if r.device.Name() == r.host.Name() && !r.request.methodIs("cholesky", "ldl", "lu", "qr") {
		chosen, err := r.request.open(r.a.NNZ())
		if err != nil {
			return err
		}
		closeDevice(r.device)
		r.device = chosen
	}
	if r.device.Name() == r.host.Name() {
		closeDevice(r.device)
		r.device = r.host
	}
	starting, err := r.recording.start(r.device)
	if r.report.SetupSeconds -= starting; err != nil {
		return err
	}
	if r.device != r.host {
		moved, err := r.a.To(r.device)
		if err != nil {
			return err
		}
		r.a.Free()
		r.a = moved
	}
	r.report.Device, r.report.Hardware = r.device.Name(), r.device.String()
	return r.a.Prepare()
}

func (r *solveRun[T]) placeVectors() (err error) {
	if r.x, err = basalt.NewVector[T](r.device, r.report.Cols); err != nil {
		return err
	}
	if r.b, err = basalt.NewVector[T](r.device, r.report.Rows); err != nil {
		return err
	}
	if r.rhs != nil {
		err = r.b.CopyFrom(r.rhs)
	} else {
		err = r.sumRows()
	}
	if err == nil && r.x0 != nil {
		err = r.x.CopyFrom(r.x0)
	}
	r.rhs, r.x0 = nil, nil
	return err
}

// sumRows sets b = A·1, and leaves x zero.
func (r *solveRun[T]) sumRows() error {
	if err := cmp.Or(r.x.Fill(1), r.a.Apply(r.b, r.x), r.x.Fill(0)); err != nil {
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

func (r *solveRun[T]) solve(ctx context.Context) error {
	solver, err := solve.ByName[T](r.request.method, r.request.precond)
	if err != nil {
		return err
	}
	return r.record(solver(ctx, r.x, r.a, r.b, r.options()))
}

func (r *solveRun[T]) options() *solve.Options[T] {
	q := r.request
	return &solve.Options[T]{
		RelTol: q.tolerance, MaxIter: q.maxIter, Restart: q.restart, Omega: q.omega, Damp: q.damp, Callback: r.progress.solving(q.tolerance),
		History: q.page != "",
	}
}

// record moves the solver's own set-up from the time of the solve to that of the set-up.
func (r *solveRun[T]) record(result solve.Result, err error) error {
	r.recording.history = result.History
	report, choice := &r.report, result.Choice
	report.Converged, report.Reason, report.Iterations, report.Residual = result.Converged, result.Reason, result.Iterations, number(result.Residual)
	report.Method, report.Precond, report.Why = choice.Method, choice.Precond, choice.Why
	report.SetupSeconds += choice.Setup.Seconds()
	report.SolveSeconds -= choice.Setup.Seconds()
	return err
}

// finish writes x and the report. outcome is nil, or why the system is unsolved.
func (r *solveRun[T]) finish(outcome error, writeSolution func() error) error {
	q := r.request
	var errWrite error
	if q.output != "" && (outcome == nil || q.writeUnconverged && r.report.Reason != solve.Singular && r.report.Reason != solve.Indefinite) {
		if errWrite = writeSolution(); errWrite == nil {
			r.report.Output = q.output
		}
	}
	destination := r.stdout
	if q.output == standardStream {
		destination = r.stderr
	}
	var diagnosis string
	if outcome != nil {
		diagnosis = r.report.diagnosis(q, outcome)
	}
	if err := cmp.Or(errWrite, r.recording.write(r.report, diagnosis), printReport(destination, r.report, q.asJSON)); err != nil || outcome == nil {
		return err
	}
	return reworded{outcome, diagnosis}
}

func (r *solveRun[T]) writeSolution() error {
	x, err := r.x.ToSlice()
	switch {
	case err != nil:
		return err
	case r.request.output == standardStream:
		return matio.WriteVector(r.stdout, x, nil)
	}
	return matio.WriteVectorFile(r.request.output, x, nil)
}
