package main

import (
	"errors"
	"os"
	"strings"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/dist"
	"github.com/basalt-go/basalt/gallery"
	"github.com/basalt-go/basalt/matio"
)

// read gives each rank its entries. The root deals out a file's, and the gallery's are made in place.
func (r *rankRun[T]) read() error {
	q := r.request
	in, err := r.openOnRoot(q.matrix, func() (*input, error) { return r.openMatrix(q.matrix) })
	if err != nil {
		return err
	}
	defer in.close()
	if err := r.onRoot(func() error { return q.checkHeader(in) }); err != nil {
		return err
	}
	const order, embedded, fromFile = 0, 1, 2
	facts := []int{order: in.header.Rows, embedded: in.header.RightHandSides, fromFile: 0}
	if in.reader != nil {
		facts[fromFile] = 1
	}
	if err := dist.Broadcast(r.world, facts, root); err != nil {
		return err
	}
	in.header.RightHandSides = facts[embedded]
	r.noteMatrix(in)
	if r.rows, err = divideRows(r.world, facts[order]); err != nil {
		return err
	}
	if q.rhs != "" {
		r.rhs, err = r.readColumns(q.rhs, func() (*input, error) { return r.openColumns(roleRHS, q.rhs, in.header) })
		r.columns = len(r.rhs)
	}
	if err == nil && q.x0 != "" {
		r.x0, err = r.readColumns(q.x0, func() (*input, error) { return r.openColumns(roleGuess, q.x0, in.header) })
	}
	switch {
	case err != nil:
		return err
	case facts[fromFile] == 0:
		return r.world.Agree(r.generate(facts[order]))
	}
	if r.entries, err = dist.Decode[T](r.rows, in.reader, root); err != nil {
		return r.onRoot(func() error { return r.locate(in, err) })
	}
	if r.report.RHSSource == rhsEmbedded {
		r.rhs, err = r.readColumns(q.matrix, in.openEmbedded)
	}
	return err
}

// openOnRoot gives the other ranks an input that has only its name.
func (r *rankRun[T]) openOnRoot(path string, open func() (*input, error)) (*input, error) {
	in := &input{name: inputName(path)}
	err := r.onRoot(func() (err error) { in, err = open(); return err })
	return in, err
}

func (r *rankRun[T]) readColumns(path string, open func() (*input, error)) ([][]T, error) {
	in, err := r.openOnRoot(path, open)
	if err != nil {
		return nil, err
	}
	defer in.close()
	own, err := dist.DecodeColumns[T](r.rows, in.reader, root)
	if err != nil {
		return nil, in.blameOnRanks(err)
	}
	return own, nil
}

// blameOnRanks is blame for an error that all ranks have, and that matio may not have made.
func (in *input) blameOnRanks(err error) error {
	if err = withoutIdleRank(err); strings.HasPrefix(err.Error(), in.name+": ") {
		return err
	}
	if errors.Is(err, basalt.ErrInvalid) { // the fault is the file's, whichever rank has met it
		err = reworded{err, leadingRank.ReplaceAllString(err.Error(), "")}
	}
	return in.prefix(err)
}

// locate finds the line of a fault that only the ranks together have seen, such as entries in both
// triangles, by reading the file again in one piece. A pipe, or a file too large for that, gets only its name.
func (r *rankRun[T]) locate(in *input, err error) error {
	err = in.blameOnRanks(err)
	info, errStat := os.Stat(in.name)
	if in.piped || errStat != nil || !info.Mode().IsRegular() || !errors.Is(err, basalt.ErrInvalid) ||
		in.header.Symmetry == matio.General || strings.HasPrefix(err.Error(), in.name+": line ") {
		return err
	}
	again, whole := r.openFile(in.name)
	if whole == nil {
		defer again.close()
		_, whole = matio.Decode[T](again.reader)
	}
	if errors.Is(whole, basalt.ErrInvalid) {
		return whole
	}
	return err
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
