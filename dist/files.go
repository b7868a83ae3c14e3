package dist

import (
	"cmp"
	"errors"
	"io"
	"iter"
	"math"
	"slices"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/mpi"
	"github.com/basalt-go/basalt/internal/shard"
	"github.com/basalt-go/basalt/internal/sparse"
	"github.com/basalt-go/basalt/matio"
)

// Decode is [matio.Decode] over the ranks: it returns the entries of this rank's rows, for [NewCSR].
// The root reads r a few megabytes at a time and deals them out, so no rank holds the whole matrix
// and only the root needs the file. Other ranks' r is ignored. It is collective.
func Decode[T basalt.Float](p *Partition, r *matio.Reader, root int) (*COO[T], error) {
	m, err := p.decodeMatrix(r, root, partsOf[T](r))
	return (*COO[T])(m), fault.In("dist.Decode", err)
}

// DecodeVector is [Decode] for an n×1 or 1×n matrix. It returns this rank's elements, for
// [VectorOf]. Repeated entries are summed, and absent ones are zero.
func DecodeVector[T basalt.Float](p *Partition, r *matio.Reader, root int) ([]T, error) {
	columns, err := decodeColumns[T](p, r, root, true)
	if err != nil {
		return nil, fault.In("dist.DecodeVector", err)
	}
	return columns[0], nil
}

// DecodeColumns is [DecodeVector] for each column of an n×k matrix, such as several right-hand
// sides. A 1×n matrix is one column.
func DecodeColumns[T basalt.Float](p *Partition, r *matio.Reader, root int) ([][]T, error) {
	columns, err := decodeColumns[T](p, r, root, false)
	return columns, fault.In("dist.DecodeColumns", err)
}

func decodeColumns[T basalt.Float](p *Partition, r *matio.Reader, root int, onlyOne bool) ([][]T, error) {
	wide, count, err := p.decodeColumns(r, root, partsOf[T](r), elem.Largest[T](), onlyOne)
	if err != nil {
		return nil, err
	}
	own, errOwn := shard.Convert[T](wide)
	columns, err := hostmem.Make[[]T](count)
	if err = shard.Agree(p.group(), cmp.Or(errOwn, err)); err != nil {
		return nil, err
	}
	for j := range columns {
		columns[j] = slices.Clip(own[j*p.count():][:p.count()])
	}
	return columns, nil
}

// fileParts reads a file, and visits its stored entries and their mirror images a part at a time.
type fileParts func(visit func(stored, mirrored []shard.Triplet) error) error

func partsOf[T basalt.Float](r *matio.Reader) fileParts {
	return func(visit func(stored, mirrored []shard.Triplet) error) error {
		var lists [2][]shard.Triplet
		return matio.DecodeParts(r, func(stored, mirrored *basalt.COO[T]) error {
			for i, m := range [...]*basalt.COO[T]{stored, mirrored} {
				row, col, values := (*sparse.COO[T])(m).Arrays()
				lists[i] = slices.Grow(lists[i][:0], len(values))
				for k, v := range values {
					lists[i] = append(lists[i], shard.Triplet{Row: int(row[k]), Col: int(col[k]), Value: float64(v)})
				}
			}
			return visit(lists[0], lists[1])
		})
	}
}

// header gives every rank the shape of the root's file, and whether it has mirror images.
func (p *Partition) header(r *matio.Reader, root int) (rows, cols int, mirrors bool, err error) {
	if !p.made() {
		return 0, 0, false, fault.New(fault.ErrInvalid, "the partition is nil or was not made by a constructor")
	}
	var facts [3]int
	if p.comm.Rank() == root {
		if r == nil {
			return 0, 0, false, p.group().Refuse(fault.New(fault.ErrInvalid, "the root's Reader is nil"))
		}
		h := r.Header()
		if facts[0], facts[1] = h.Rows, h.Cols; h.Symmetry != matio.General {
			facts[2] = 1
		}
	}
	err = p.group().Broadcast(elem.Bytes(facts[:]), mpi.Int64, root)
	return facts[0], facts[1], facts[2] != 0, err
}

func (p *Partition) decodeMatrix(r *matio.Reader, root int, parts fileParts) (*shard.Triplets, error) {
	rows, cols, mirrors, err := p.header(r, root)
	if err != nil {
		return nil, err
	}
	if rows != p.Len() || cols != rows {
		return nil, fault.New(fault.ErrShape, "the matrix is %d×%d, and the partition has %d rows", rows, cols, p.Len())
	}
	m := shard.NewTriplets(rows)
	var above [2][]int // the positions above the diagonal that are stored, and mirrored
	err = p.deal(root, parts, func(t *shard.Triplet) int { return t.Row }, func(mirrored int, list []shard.Triplet) error {
		for _, t := range list {
			if mirrors && t.Row < t.Col {
				above[mirrored] = append(above[mirrored], t.Row*rows+t.Col)
			}
			_ = m.Add(t.Row, t.Col, t.Value) // it sticks
		}
		return m.Err()
	})
	if err == nil {
		err = shard.Agree(p.group(), refuseBothTriangles(above[0], above[1], rows))
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

// refuseBothTriangles finds the fault that matio sees only within a part.
func refuseBothTriangles(stored, mirrored []int, n int) error {
	if len(stored) == 0 || len(mirrored) == 0 {
		return nil
	}
	slices.Sort(stored)
	for _, at := range mirrored {
		if _, found := slices.BinarySearch(stored, at); found {
			return fault.New(fault.ErrInvalid, "the file has a symmetry but stores both (%d,%d) and (%[2]d,%[1]d), which mirroring would double; "+
				"keep one triangle, or change the banner to general", at%n+1, at/n+1)
		}
	}
	return nil
}

// decodeColumns returns the rank's rows of one column after another, and their count.
func (p *Partition) decodeColumns(r *matio.Reader, root int, parts fileParts, largest float64, onlyOne bool) (own []float64, count int, err error) {
	rows, count, _, err := p.header(r, root)
	lying := rows == 1 && count == p.Len()
	switch {
	case err != nil:
		return nil, 0, err
	case lying:
		count = 1
	case onlyOne && (rows != p.Len() || count != 1):
		return nil, 0, fault.New(fault.ErrShape, "the file is %d×%d, and must be one column or one row of %d values", rows, count, p.Len())
	case rows != p.Len():
		return nil, 0, fault.New(fault.ErrShape, "the file is %d×%d, and must have columns, or one row, of %d values", rows, count, p.Len())
	}
	first, _ := p.Range()
	if err = hostmem.Check(count, 8*max(1, p.count())); err == nil {
		own = make([]float64, count*p.count())
	}
	if err = shard.Agree(p.group(), err); err != nil {
		return nil, 0, err
	}
	place := func(t *shard.Triplet) (i, j int) {
		if lying {
			return t.Col, 0
		}
		return t.Row, t.Col
	}
	return own, count, p.deal(root, parts, func(t *shard.Triplet) int { i, _ := place(t); return i }, func(_ int, list []shard.Triplet) error {
		for _, t := range list {
			i, j := place(&t)
			sum := &own[j*p.count()+i-first]
			if *sum += t.Value; math.Abs(*sum) > largest {
				return fault.New(errors.ErrUnsupported, "the sum of the entries at (%d,%d) overflows", t.Row+1, t.Col+1)
			}
		}
		return nil
	})
}

// deal gives take on each rank the entries of the root's parts whose rows it owns, in their order.
// mirrored is 1 for mirror images, and otherwise 0.
func (p *Partition) deal(root int, parts fileParts, row func(*shard.Triplet) int, take func(mirrored int, list []shard.Triplet) error) error {
	g := p.group()
	// notice tells a rank what comes next.
	type notice struct{ count, mirrored, ended int }
	var mine []shard.Triplet
	// round is one step on every rank, and its error is the same on all.
	round := func(notices []notice, sorted []shard.Triplet) (ended bool, err error) {
		next := make([]notice, 1)
		if err := g.Scatter(elem.Bytes(next), elem.Bytes(notices), mpi.Int64, root); err != nil || next[0].ended != 0 {
			return true, err
		}
		mine = slices.Grow(mine[:0], next[0].count)[:next[0].count]
		if err := g.Scatter(elem.Bytes(mine), elem.Bytes(sorted), mpi.Int64, root); err != nil {
			return true, err
		}
		return false, shard.Agree(g, take(next[0].mirrored, mine))
	}
	for g.Rank() != root {
		if ended, err := round(nil, nil); ended || err != nil {
			return err
		}
	}
	var sorted []shard.Triplet
	var shared error
	err := parts(func(stored, mirrored []shard.Triplet) error {
		for kind, list := range [...][]shard.Triplet{stored, mirrored} {
			if len(list) == 0 || shared != nil {
				continue
			}
			sorted = slices.Grow(sorted[:0], len(list))[:len(list)]
			notices := make([]notice, g.Size())
			for rank, count := range p.sortByOwner(sorted, list, row) {
				notices[rank] = notice{count: count, mirrored: kind}
			}
			_, shared = round(notices, sorted)
		}
		return shared
	})
	switch {
	case shared != nil:
		return shared
	case err != nil:
		return g.Refuse(err)
	}
	_, err = round(slices.Repeat([]notice{{ended: 1}}, g.Size()), nil)
	return err
}

// sortByOwner is stable, and returns each rank's count.
func (p *Partition) sortByOwner(dst, list []shard.Triplet, row func(*shard.Triplet) int) []int {
	counts, next, last := make([]int, p.comm.Size()), make([]int, p.comm.Size()+1), 0
	owner := func(k int) int {
		if i := row(&list[k]); i < p.ranges[last] || i >= p.ranges[last+1] {
			last = p.ranges.Owner(i)
		}
		return last
	}
	for k := range list {
		counts[owner(k)]++
	}
	for rank, count := range counts {
		next[rank+1] = next[rank] + count
	}
	for k := range list {
		at := &next[owner(k)]
		dst[*at] = list[k]
		*at++
	}
	return counts
}

// Write is [matio.WriteVector] to the root's w. The root takes one rank's elements at a time, so
// it never holds the whole vector. Other ranks' w is ignored. It is collective.
func (v *Vector[T]) Write(w io.Writer, root int, opts *matio.WriteOptions) error {
	return v.stream("dist.Vector.Write", root, func(parts iter.Seq2[[]T, error]) error { return matio.WriteVectorParts(w, v.Len(), parts, opts) })
}

// WriteFile is [Vector.Write] to a file on the root's machine, as in [matio.WriteVectorFile].
func (v *Vector[T]) WriteFile(path string, root int, opts *matio.WriteOptions) error {
	return v.stream("dist.Vector.WriteFile", root, func(parts iter.Seq2[[]T, error]) error { return matio.WriteVectorPartsFile(path, v.Len(), parts, opts) })
}

func (v *Vector[T]) stream(op string, root int, write func(parts iter.Seq2[[]T, error]) error) error {
	c, p := driver.Call{Op: op}, v.Partition()
	defer c.Abandon()
	own := driver.OnHost(&c, v.read(&c, p, "the vector"))
	var room []T
	if c.Err() == nil && p.comm.Rank() == root {
		longest := 0
		for rank := range p.comm.Size() {
			longest = max(longest, p.ranges.Count(rank))
		}
		var err error
		room, err = hostmem.Make[T](longest)
		c.Note(err)
	} else if c.Err() == nil {
		c.Note(p.group().CheckRank("the root", root))
	}
	if err := p.begin(&c, precision(elem.Size[T]()), shard.Number("the root", float64(root))); err != nil {
		return err
	}
	batch := p.group().NewBatch()
	if p.comm.Rank() != root {
		batch.Send(elem.Bytes(own), root, mpi.FirstTag)
		return p.end(&c, batch.Wait())
	}
	next := 0
	parts := func(yield func([]T, error) bool) {
		for more := true; more && next < p.comm.Size(); next++ {
			part := own
			if next != root {
				part = room[:p.ranges.Count(next)]
				batch.Receive(elem.Bytes(part), next, mpi.FirstTag)
			}
			more = yield(part, batch.Wait())
		}
	}
	err := write(parts)
	for _, lost := range parts { // after a failure, so that no rank is left sending
		err = cmp.Or(err, lost)
	}
	return p.end(&c, err)
}
