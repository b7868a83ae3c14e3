package dist_test

import (
	"errors"
	"fmt"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/dist"
	"github.com/basalt-go/basalt/internal/fake"
	"github.com/basalt-go/basalt/internal/mpi"
	"github.com/basalt-go/basalt/internal/mpi/mpitest"
	"github.com/basalt-go/basalt/internal/testenv/devices"
)

func TestMain(m *testing.M) {
	if name := os.Getenv(programVariable); name != "" {
		dist.Main(programs[name])
	}
	mpitest.Main(m)
}

// world begins a test that runs on every rank, in each job that mpitest.Main starts.
func world(t *testing.T) *dist.Comm {
	t.Helper()
	mpitest.World(t)
	c, err := dist.Start()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// wantPrinted compares printed forms, which tell NaN and −0.
func wantPrinted(t *testing.T, what string, err error, got, want any) {
	t.Helper()
	if err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s: got %.300s, %v; want %.300s", what, fmt.Sprint(got), err, fmt.Sprint(want))
	}
}

func wantRefusal(t *testing.T, err, kind error, phrase string) {
	t.Helper()
	if !errors.Is(err, kind) || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got %v, want %v with %q", err, kind, phrase)
	}
}

// checkReduction gives rank r the samples rotated by r, in a short and in a long slice.
func checkReduction[T dist.Value](t *testing.T, c *dist.Comm, op dist.Op, combine func(a, b T) T, samples ...T) {
	t.Helper()
	for _, n := range []int{0, len(samples), 200} {
		data, want := make([]T, n), make([]T, n)
		for i := range data {
			data[i], want[i] = samples[(i+c.Rank())%len(samples)], samples[i%len(samples)]
			for rank := 1; rank < c.Size(); rank++ {
				want[i] = combine(want[i], samples[(i+rank)%len(samples)])
			}
		}
		err := dist.AllReduce(c, data, op)
		wantPrinted(t, fmt.Sprintf("reduction %d of %d %T", op, n, data), err, data, want)
	}
}

func checkArithmetic[T dist.Value](t *testing.T, c *dist.Comm, samples ...T) {
	checkReduction(t, c, dist.Sum, func(a, b T) T { return a + b }, samples...)
	checkReduction(t, c, dist.Product, func(a, b T) T { return a * b }, samples...)
}

func checkOrdered[T int | int8 | uint8 | int16 | uint64 | basalt.Float](t *testing.T, c *dist.Comm, samples ...T) {
	checkArithmetic(t, c, samples...)
	checkReduction(t, c, dist.Max, func(a, b T) T { return max(a, b) }, samples...)
	checkReduction(t, c, dist.Min, func(a, b T) T { return min(a, b) }, samples...)
}

func TestCommAllReduce(t *testing.T) {
	c := world(t)
	negativeZero := math.Copysign(0, -1)
	checkOrdered(t, c, 1.5, -2, -8, 4, math.NaN(), 1, 2, 0, negativeZero, negativeZero, 0, math.Inf(-1), 3, 5)
	checkOrdered(t, c, 1.5, -2, -8, 4, float32(math.NaN()), 1, 2, 0, float32(negativeZero))
	checkOrdered(t, c, 3, -7, math.MaxInt, 1<<40)
	checkOrdered[int8](t, c, 100, 90, -128, -3)
	checkOrdered[uint8](t, c, 200, 90, 1)
	checkOrdered[int16](t, c, 30000, 9000, -3)
	checkOrdered[uint64](t, c, 1<<63+5, 7, 2)
	checkArithmetic(t, c, 1+2i, -3+1i, 0.5+1i)
	wantRefusal(t, dist.AllReduce(c, []complex128{1}, dist.Max), errors.ErrUnsupported, "dist.AllReduce: complex numbers have no Max")
	wantRefusal(t, dist.AllReduce(c, []int{1}, 9), basalt.ErrInvalid, "none of Sum")

	inexact, all := []float64{1 / float64(3+7*c.Rank())}, make([]float64, c.Size())
	err := errors.Join(dist.AllReduce(c, inexact, dist.Sum), dist.AllGather(c, all, inexact))
	wantPrinted(t, "the ranks' bits", err, slices.Compact(all), inexact)
}

// partOf returns rank's part of whole, which for rank 0 is empty.
func partOf(rank, size int) (part, whole []float64) {
	for r := range size {
		first := len(whole)
		for range 37 * r {
			whole = append(whole, float64(len(whole)))
		}
		if r == rank {
			part = slices.Clone(whole[first:])
		}
	}
	return part, whole
}

func checkMoves(t *testing.T, c *dist.Comm) {
	part, whole := partOf(c.Rank(), c.Size())
	for root := range c.Size() {
		data, mine := make([]float64, len(whole)), make([]float64, len(part))
		if c.Rank() == root {
			wantPrinted(t, "Gather", dist.Gather(c, data, part, root), data, whole)
			wantPrinted(t, "Scatter", dist.Scatter(c, mine, whole, root), mine, part)
		} else {
			wantPrinted(t, "Scatter", errors.Join(dist.Gather(c, nil, part, root), dist.Scatter(c, mine, nil, root)), mine, part)
		}
		wantPrinted(t, "Broadcast", dist.Broadcast(c, data, root), data, whole)
	}
	data := make([]float64, len(whole))
	wantPrinted(t, "AllGather", dist.AllGather(c, data, part), data, whole)

	var src, want, counts, wantCounts []int
	for other := range c.Size() {
		counts, wantCounts = append(counts, 20*(c.Rank()+2*other)), append(wantCounts, 20*(other+2*c.Rank()))
		src = append(src, slices.Repeat([]int{10*c.Rank() + other}, counts[other])...)
		want = append(want, slices.Repeat([]int{10*other + c.Rank()}, wantCounts[other])...)
	}
	got, gotCounts, err := dist.AllToAll(c, src, counts)
	wantPrinted(t, "AllToAll", err, []any{got, gotCounts}, []any{want, wantCounts})

	next, previous := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size()
	sending, err := dist.StartSend(c, part, next, dist.MaxTag)
	part, _ = partOf(previous, c.Size())
	status, errReceive := dist.Receive(c, data, dist.AnySource, dist.AnyTag)
	_, errSend := sending.Wait()
	wantPrinted(t, "Receive", errors.Join(err, errSend, errReceive), []any{status, data[:len(part)]}, []any{dist.Status{Source: previous, Tag: dist.MaxTag, Count: len(part)}, part})
}

func TestCommMoves(t *testing.T) { checkMoves(t, world(t)) }

func TestCommCountsPastInt(t *testing.T) {
	c := world(t)
	defer mpi.LowerMaxCount(101)()
	checkMoves(t, c)
	checkOrdered(t, c, 1.5, -2, -8)
}

func TestCommRefusalsReachEveryRank(t *testing.T) {
	c := world(t)
	last, one := c.Size()-1, []int{1}
	wantRefusal(t, dist.Broadcast(c, one, c.Size()), basalt.ErrInvalid, "dist.Broadcast: the root is")
	wantRefusal(t, dist.Gather(c, make([]int, 99), one, 0), basalt.ErrShape, "the root's whole has 99")
	wantRefusal(t, dist.AllGather(c, make([]int, c.Size()+(c.Rank()+1)/c.Size()), one), basalt.ErrShape, fmt.Sprint("dst on rank ", last))
	_, _, err := dist.AllToAll(c, one, make([]int, c.Size()))
	wantRefusal(t, err, basalt.ErrShape, "the counts add up to 0")
	wantRefusal(t, dist.Send(c, one, -1, 0), basalt.ErrInvalid, "the destination is -1")
	wantRefusal(t, dist.Send(c, one, 0, dist.AnyTag), basalt.ErrInvalid, "the tag is -1")
	wantRefusal(t, dist.Send(nil, one, 0, 0), basalt.ErrInvalid, "nil")
	wantRefusal(t, new(dist.Comm).Barrier(), basalt.ErrInvalid, "nil")
	var pivot *basalt.PivotError
	if err = nil; c.Rank() == last {
		err = &basalt.PivotError{Err: basalt.ErrIndefinite, Index: 7, Cause: "bad luck"}
	}
	if err = c.Agree(err); !errors.As(err, &pivot) || pivot.Index != 7 || !strings.HasSuffix(err.Error(), pivot.Error()) {
		t.Errorf("got %v, want the pivot", err)
	}
	if last == 0 {
		return
	}
	wantRefusal(t, dist.AllReduce(c, make([]float64, 100+100*c.Rank()), dist.Sum), basalt.ErrShape, "rank 0 calls AllReduce of 100 float64 by Sum")
	wantRefusal(t, dist.Broadcast(c, one, c.Rank()), basalt.ErrInvalid, "the ranks disagree")
	if c.Rank() == last {
		wantRefusal(t, c.Barrier(), basalt.ErrInvalid, "Barrier")
		wantRefusal(t, c.Agree(fmt.Errorf("local: %w", basalt.ErrSingular)), basalt.ErrSingular, fmt.Sprintf("rank %d: local", last))
		return
	}
	wantRefusal(t, dist.AllReduce(c, one, dist.Sum), basalt.ErrInvalid, "Barrier")
	// The last rank has skipped these two.
	wantRefusal(t, c.Barrier(), basalt.ErrSingular, fmt.Sprintf("dist.Comm.Barrier: rank %d: local", last))
	err = c.Agree(dist.AllReduce(c, one, dist.Sum))
	wantPrinted(t, "the cause", nil, []any{err, one}, []any{fmt.Sprintf("rank %d: local: matrix is singular", last), []int{1}})
}

func TestCommRepeatedExchangeAllocatesNothing(t *testing.T) {
	c := world(t)
	next := (c.Rank() + 1) % c.Size()
	in, out := []float64{0}, []float64{0}
	receiving, errReceive := dist.StartReceive(c, in, dist.AnySource, dist.AnyTag)
	if err := errors.Join(errReceive, c.Barrier()); err != nil || receiving.Done() {
		t.Fatalf("a barrier's message reached the user: %v", err)
	}
	wantRefusal(t, receiving.Restart(), basalt.ErrInvalid, "under way")
	runtime.GC()
	err := c.Barrier()
	sending, errSend := dist.StartSend(c, out, next, 0)
	err = errors.Join(err, errSend)
	sum := []float64{1}
	allocations := testing.AllocsPerRun(20, func() {
		_, errReceive = receiving.Wait()
		_, errSend = sending.Wait()
		out[0]++
		err = errors.Join(err, errReceive, errSend, dist.AllReduce(c, sum, dist.Max), receiving.Restart(), sending.Restart())
	})
	_, errReceive = receiving.Wait()
	_, errSend = sending.Wait()
	wantPrinted(t, "allocations and the last value", errors.Join(err, errReceive, errSend), []any{allocations, in}, []any{0, out})
}

func TestCommMessagesThatDoNotFit(t *testing.T) {
	c := world(t)
	next, previous, in := (c.Rank()+1)%c.Size(), (c.Rank()+c.Size()-1)%c.Size(), []float64{0}
	// Open MPI would write all of a long message, past the end of its destination.
	const long = 1<<16 + 1
	room := make([]uint8, long)
	sending, err := dist.StartSend(c, slices.Repeat([]uint8{1}, long), next, 1)
	_, errReceive := dist.Receive(c, in, previous, 1)
	wantRefusal(t, errReceive, basalt.ErrShape, "has 65537 bytes, so its elements are not float64")
	status, errReceive := dist.Receive(c, room[:long/2], previous, 1)
	wantRefusal(t, errReceive, basalt.ErrShape, "has 65537 elements, and dst has 32768")
	wantPrinted(t, "after a refusal", err, []int{status.Count, int(slices.Max(room))}, []int{long, 0})
	_, errReceive = dist.Receive(c, room, previous, 1)
	_, errSend := sending.Wait()
	wantPrinted(t, "the second try", errors.Join(errReceive, errSend), slices.Min(room), 1)
}

func TestCommReceivesMatchInOrder(t *testing.T) {
	c := world(t)
	got := make([]int, 3)
	var requests []*dist.Request
	var err error
	for k, tag := range []int{5, dist.AnyTag, 5} {
		request, errStart := dist.StartReceive(c, got[k:k+1], dist.AnySource, tag)
		requests, err = append(requests, request), errors.Join(err, errStart)
	}
	for k, tag := range []int{6, 5, 5} {
		err = errors.Join(err, dist.Send(c, []int{k}, (c.Rank()+1)%c.Size(), tag))
	}
	for _, request := range slices.Backward(requests) {
		_, errWait := request.Wait()
		err = errors.Join(err, errWait)
	}
	wantPrinted(t, "the messages", err, got, []int{1, 0, 2})
}

func TestCommGoroutinesWaitSideBySide(t *testing.T) {
	c := world(t)
	var group sync.WaitGroup
	for tag := range 4 {
		group.Go(func() {
			got := []int{-1}
			_, err := dist.Receive(c, got, (c.Rank()+1)%c.Size(), tag)
			wantPrinted(t, "Receive", err, got, []int{tag})
		})
		group.Go(func() {
			if err := dist.Send(c, []int{tag}, (c.Rank()+c.Size()-1)%c.Size(), tag); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
}

func TestCommSplitAndNode(t *testing.T) {
	c := world(t)
	wantPrinted(t, "node", nil, []any{c.NodeRank(), c.NodeSize(), c.Threads()}, []any{c.Rank(), c.Size(), max(1, runtime.GOMAXPROCS(0)/c.Size())})
	half, err := c.Split(c.Rank() % 2)
	count := []int{1}
	err = errors.Join(err, dist.AllReduce(half, count, dist.Sum), half.Free(), half.Free(), c.Free(), c.Barrier())
	wantPrinted(t, "Split", err, []int{half.Rank(), count[0]}, []int{c.Rank() / 2, (c.Size() + 1 - c.Rank()%2) / 2})
	wantRefusal(t, half.Barrier(), basalt.ErrFreed, "freed")
	wantRefusal(t, dist.Send(half, count, 0, 0), basalt.ErrFreed, "freed")

	device, err := c.Open("cpu")
	wantPrinted(t, "threads", errors.Join(err, device.Close()), strings.Contains(device.String(), fmt.Sprint(c.Threads(), " thread")), true)
	_, err = c.Open([]string{"abacus", "cpu"}[min(c.Rank(), 1)])
	wantRefusal(t, err, basalt.ErrInvalid, "abacus")
}

func TestCommVectors(t *testing.T) {
	c := world(t)
	offHost, _ := fake.Open(1 << 20)
	part, whole := partOf(c.Rank(), c.Size())
	last := c.Size() - 1
	for _, device := range []*basalt.Device{devices.Open(t), offHost} {
		for step := 1; step <= 2; step++ {
			vector := func(n int, data []float64) *basalt.Vector[float64] {
				v, err := basalt.NewVector[float64](device, n*step)
				if v = v.Every(step); err != nil || data != nil && v.CopyFrom(data) != nil {
					t.Fatal(err)
				}
				return v
			}
			src, gathered, all, scattered := vector(len(part), part), vector(len(whole), nil), vector(len(whole), nil), vector(len(part), nil)
			wantPrinted(t, "gathered", errors.Join(dist.GatherVector(c, gathered, src, last), dist.BroadcastVector(c, gathered, last)), gathered, whole)
			wantPrinted(t, "all", dist.AllGatherVector(c, all, src), all, whole)
			wantPrinted(t, "scattered", dist.ScatterVector(c, scattered, all, 0), scattered, part)
			ranks := vector(1, []float64{float64(c.Rank())})
			wantPrinted(t, "reduced", dist.AllReduceVector(c, ranks, dist.Max), ranks, []int{last})
			counts := make([]int, c.Size())
			counts[last] = len(part)
			moved, _, err := dist.AllToAllVector(c, src, counts)
			wantPrinted(t, "moved", err, moved, map[int][]float64{last: whole}[c.Rank()])

			dst := vector(2, []float64{-1, -2})
			sending, err := dist.StartSendVector(c, ranks, (c.Rank()+1)%c.Size(), 0)
			for _, value := range []float64{7, 8} {
				_, errReceive := dist.ReceiveVector(c, dst, dist.AnySource, 0)
				_, errSend := sending.Wait()
				if err = errors.Join(err, errReceive, errSend, ranks.Fill(value)); value == 7 {
					err = errors.Join(err, sending.Restart())
				}
			}
			wantPrinted(t, "received", err, dst, []int{7, -2})
			if c.Rank() == last {
				ranks = nil
			}
			wantRefusal(t, dist.BroadcastVector(c, ranks, 0), basalt.ErrInvalid, "the vector is nil")
		}
	}
}
