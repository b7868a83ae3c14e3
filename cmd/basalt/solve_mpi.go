package main

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/backend"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/dist"
	"github.com/basalt-go/basalt/gallery"
	"github.com/basalt-go/basalt/internal/figures"
	"github.com/basalt-go/basalt/internal/shard"
)

// rankRun is solveRun for one rank of an MPI job. Its stages are collective.
type rankRun[T basalt.Float] struct {
	solveRun[T]
	world *dist.Comm
	rows  *dist.Partition

	entries *dist.COO[T] // until they are on the device
	a       *dist.CSR[T]
	x, b    *dist.Vector[T]
}

func runSolveOnRanks[T basalt.Float](ctx context.Context, c console, q *solveRequest) error {
	world, err := dist.Start()
	if err != nil {
		return err
	}
	r := &rankRun[T]{world: world, solveRun: solveRun[T]{
		inputs: inputs{c, q.threads, newProgress(c.stderr)}, request: q,
		report: solveReport{RHS: cmp.Or(q.rhs, defaultRHS), Precision: q.precision, Tolerance: q.tolerance, Ranks: world.Size()},
	}}
	if world.Rank() == root {
		r.recording.recordFlags = q.recordFlags
	}
	defer func() { closeDevice(r.device) }()
	return withoutIdleRank(r.run(ctx))
}

func (r *rankRun[T]) run(ctx context.Context) error {
	// Until the solve, a signal ends the job at once, even if the root is waiting for input.
	keepGoing := context.AfterFunc(ctx, func() { dist.Finish(errors.New("interrupted")) })
	defer keepGoing()
	if err := r.onRoot(r.request.checkOutputs); err != nil {
		return err
	}
	if err := r.timed(&r.report.SetupSeconds, func() error { return r.open(0) }); err != nil {
		return err
	}
	if err := r.timed(&r.report.ReadSeconds, r.read); err != nil {
		return err
	}
	if err := r.drawPattern(); err != nil {
		return err
	}
	if err := r.timed(&r.report.SetupSeconds, r.place); err != nil {
		return err
	}
	keepGoing()
	outcome := withoutIdleRank(r.timed(&r.report.SolveSeconds, func() error { return r.solve(ctx) }))
	if outcome != nil && !unsolved(outcome) {
		return outcome
	}
	// No rank leaves before the root has reported, however slowly that is read.
	return r.world.Agree(r.finish(outcome, r.writeSolution))
}

// onRoot runs a step on the root, and returns its error on every rank.
func (r *rankRun[T]) onRoot(step func() error) (err error) {
	if r.world.Rank() == root {
		err = step()
	}
	return r.world.Agree(err)
}

// open settles the device for so many entries on each rank, unless one off the CPU is open.
func (r *rankRun[T]) open(entries int) (err error) {
	if r.device == nil || r.device.Name() == "cpu" {
		closeDevice(r.device)
		threads := basalt.Threads(cmp.Or(r.request.threads, r.world.Threads()))
		r.device, err = backend.OpenFor(r.request.device, backend.Work{Entries: entries, Turn: r.world.NodeRank()}, threads)
	}
	return r.world.Agree(err)
}

// read gives each rank its entries. The root deals out a file's, and the gallery's are made in place.
func (r *rankRun[T]) read() error {
	q, in := r.request, &input{name: r.request.matrix}
	defer func() { in.close() }()
	err := r.onRoot(func() error {
		opened, err := r.openMatrix(q.matrix)
		if err != nil {
			return err
		}
		in = opened
		return q.checkHeader(in)
	})
	const order, fromFile = 0, 1
	facts := []int{order: in.header.Rows, fromFile: 0}
	if in.reader != nil {
		facts[fromFile] = 1
	}
	if err == nil {
		err = dist.Broadcast(r.world, facts, root)
	}
	if err == nil {
		r.rows, err = divideRows(r.world, facts[order])
	}
	if err == nil {
		r.rhs, err = r.readVector("right-hand side", q.rhs)
	}
	if err == nil {
		r.x0, err = r.readVector("initial guess", q.x0)
	}
	switch r.report.Matrix, r.recording.comments = in.name, in.comments(); {
	case err != nil:
		return err
	case facts[fromFile] == 0:
		return r.world.Agree(r.generate(facts[order]))
	}
	r.entries, err = dist.Decode[T](r.rows, in.reader, root)
	return in.blameOnRanks(err)
}

// divideRows is even, but cuts between no two or three unknowns of a node, which multigrid keeps together.
func divideRows(world *dist.Comm, n int) (*dist.Partition, error) {
	unit := 6
	for n%unit != 0 || 6%unit != 0 {
		unit--
	}
	if n < 100*world.Size() {
		unit = 1
	}
	first := func(rank int) int { return n / unit * rank / world.Size() * unit }
	return dist.NewPartition(world, first(world.Rank()+1)-first(world.Rank()))
}

func (r *rankRun[T]) generate(n int) error {
	first, end := r.rows.Range()
	own, err := gallery.NamedRows[T](r.request.matrix, first, end)
	if err != nil {
		return err
	}
	r.entries = dist.NewCOO[T](n)
	return r.entries.AddRows(first, own)
}

func (r *rankRun[T]) readVector(role, path string) ([]T, error) {
	if path == "" {
		return nil, nil
	}
	in := &input{name: path}
	defer func() { in.close() }()
	err := r.onRoot(func() error {
		opened, err := r.openFile(path)
		if err != nil {
			return err
		}
		in = opened
		return in.checkVector(role, r.rows.Len())
	})
	if err != nil {
		return nil, err
	}
	own, err := dist.DecodeVector[T](r.rows, in.reader, root)
	return own, in.blameOnRanks(err)
}

// blameOnRanks is blame for an error that all ranks have.
func (in *input) blameOnRanks(err error) error {
	if err = withoutIdleRank(err); err == nil {
		return nil
	}
	return reworded{err, in.blame(err).Error()}
}

// drawPattern adds up the ranks' shares of the picture for --report.
func (r *rankRun[T]) drawPattern() (err error) {
	if r.request.page == "" {
		return nil
	}
	n, entries := r.rows.Len(), (*shard.Triplets)(r.entries).List()
	places := make([]int, len(entries))
	for k, e := range entries {
		places[k] = e.Row*n + e.Col
	}
	r.recording.pattern, err = figures.PatternOfShares(n, places, func(counts []int) error { return dist.AllReduce(r.world, counts, dist.Sum) })
	return err
}

func (r *rankRun[T]) place() error {
	total := []int{r.entries.Len()}
	if err := dist.AllReduce(r.world, total, dist.Sum); err != nil {
		return err
	}
	if err := r.open(total[0] / r.world.Size()); err != nil {
		return err
	}
	r.report.Device, r.report.Hardware = r.device.Name(), r.device.String()
	starting, err := r.recording.start(r.device)
	if r.report.SetupSeconds -= starting; err != nil {
		return err
	}
	if r.a, err = dist.NewCSR(r.device, r.rows, r.entries); err != nil {
		return err
	}
	r.entries = nil
	runtime.GC() // so that what follows reuses their memory
	if err := r.summarize(r.a.Summary()); err != nil {
		return err
	}
	if r.x, err = dist.NewVector[T](r.device, r.rows); err != nil {
		return err
	}
	if r.b, err = dist.NewVector[T](r.device, r.rows); err != nil {
		return err
	}
	if r.request.rhs != "" {
		err = r.b.Local().CopyFrom(r.rhs)
	} else {
		err = r.sumRows()
	}
	if err == nil && r.request.x0 != "" {
		err = r.x.Local().CopyFrom(r.x0)
	}
	r.rhs, r.x0 = nil, nil
	return r.world.Agree(cmp.Or(err, r.device.Sync()))
}

// sumRows sets b = A·1, and leaves x zero.
func (r *rankRun[T]) sumRows() error {
	if err := cmp.Or(r.x.Local().Fill(1), r.a.Apply(r.b, r.x), r.x.Local().Fill(0)); err != nil {
		return err
	}
	own, err := blas.NrmInf(r.b.Local())
	largest := []float64{own}
	if err == nil {
		err = dist.AllReduce(r.world, largest, dist.Max)
	}
	return r.checkRowSums(largest[0], err)
}

func (r *rankRun[T]) solve(ctx context.Context) error {
	solver, err := dist.ByName[T](r.request.method, r.request.precond)
	if err != nil {
		return err
	}
	return r.record(solver(ctx, r.x, r.a, r.b, r.options()))
}

func (r *rankRun[T]) writeSolution() error {
	if r.request.output == standardStream {
		return r.x.Write(r.stdout, root)
	}
	return r.x.WriteFile(r.request.output, root)
}
