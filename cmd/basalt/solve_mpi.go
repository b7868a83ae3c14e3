package main

import (
	"cmp"
	"context"
	"runtime"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/backend"
	"github.com/basalt-go/basalt/blas"
	"github.com/basalt-go/basalt/dist"
	"github.com/basalt-go/basalt/internal/figures"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/shard"
	"github.com/basalt-go/basalt/solve"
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
	r := &rankRun[T]{world: world, solveRun: newSolveRun[T](c, q)}
	if r.report.Ranks = world.Size(); world.Rank() != root {
		r.recording = recording{}
	}
	defer r.close()
	return withoutIdleRank(r.run(ctx))
}

func (r *rankRun[T]) run(ctx context.Context) error {
	if err := r.onRoot(func() error { return r.request.checkOutputs(r.console) }); err != nil {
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
	system, err := dist.NewSystem[T](r.a, r.systemOptions())
	if err != nil {
		return err
	}
	outcome := withoutIdleRank(r.solveEach(func(opts *solve.Options[T]) (solve.Result, error) { return system.Solve(ctx, r.x, r.b, opts) }, r.world.Agree))
	if system.Free(); outcome != nil && !unsolved(outcome) {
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
	if err := r.checkGenerated(r.report.Matrix, total[0]); err != nil {
		return err
	}
	if err := r.open(total[0] / r.world.Size()); err != nil {
		return err
	}
	err := r.world.Agree(r.startRecording())
	if err != nil {
		return err
	}
	if r.a, err = dist.NewCSR(r.device, r.rows, r.entries); err != nil {
		return err
	}
	r.entries = nil
	if total[0] >= worthCollecting {
		runtime.GC() // so that what follows reuses their memory
	}
	if err := r.summarize(r.a.Summary()); err != nil {
		return err
	}
	if r.x, err = dist.NewVector[T](r.device, r.rows); err != nil {
		return err
	}
	if r.b, err = dist.NewVector[T](r.device, r.rows); err != nil {
		return err
	}
	if r.solveRun.x, r.solveRun.b = r.x.Local(), r.b.Local(); r.rhs != nil {
		return nil
	}
	return r.world.Agree(r.sumRows())
}

// sumRows sets b = A·1.
func (r *rankRun[T]) sumRows() error {
	if err := cmp.Or(r.x.Local().Fill(1), r.a.Apply(r.b, r.x)); err != nil {
		return err
	}
	own, err := blas.NrmInf(r.b.Local())
	largest := []float64{own}
	if err == nil {
		err = dist.AllReduce(r.world, largest, dist.Max)
	}
	return r.checkRowSums(largest[0], err)
}

// writeSolution streams one column through the root. Several are gathered there, since formats differ in their order.
func (r *rankRun[T]) writeSolution() error {
	o, n := &r.request.output, r.rows.Len()
	gathered := []int{0}
	if r.columns > 1 || r.keepAxis { // which only the root knows
		gathered[0] = 1
	}
	switch err := dist.Broadcast(r.world, gathered, root); {
	case err != nil:
		return err
	case gathered[0] == 0 && o.path == standardStream:
		return r.x.Write(r.stdout, root, o.options())
	case gathered[0] == 0:
		return r.x.WriteFile(o.path, root, o.options())
	}
	var whole []T
	err := r.onRoot(func() (err error) { whole, err = hostmem.Make[T](n * r.columns); return err })
	for j := 0; j < r.columns && err == nil; j++ {
		var column []T
		if r.world.Rank() == root {
			column = whole[j*n:][:n]
		}
		err = dist.Gather(r.world, column, r.solved(j), root)
	}
	if err != nil {
		return err
	}
	return r.onRoot(func() error { return r.solveRun.writeSolution(whole) })
}
