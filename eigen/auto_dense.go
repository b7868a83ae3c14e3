package eigen

import (
	"cmp"
	"errors"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
)

const (
	// smallOrder is the order up to which the dense solver is quicker than any set-up.
	smallOrder = 200
	// denseFlops is the operations of the dense solver, as a multiple of the order's cube.
	denseFlops = 6
	// polishSteps is what the dense solution gets to reach the tolerance, if it misses that.
	polishSteps = 5
)

// isSmall reports that A is small, or that the iterates would span much of the space.
func (s *extreme[T]) isSmall() bool { return s.n <= smallOrder || 8*(s.wanted+s.guard) >= s.n }

// tryDense turns to the dense solver if A is dense and that costs less than so many iterations.
// It reports whether the search is over.
func (s *extreme[T]) tryDense(steps float64) (over bool) {
	_, dense := s.a.(*basalt.Dense[T])
	const flopsPerEntry = 4 // of A, for each vector in an iteration
	return dense && denseFlops*float64(s.n) <= steps*flopsPerEntry*float64(s.wanted+s.guard) && s.solveDense()
}

// solveDense starts afresh from the eigenvectors of [Symmetric] or [Generalized], and reports whether
// the search is over. They are judged like any others, since those errors are relative to ‖A‖.
func (s *extreme[T]) solveDense() (over bool) {
	if s.triedDense || s.Constraints != nil || s.over() {
		return s.over()
	}
	s.triedDense = true
	vectors, err := s.denseVectors()
	defer vectors.Free()
	if errors.Is(err, basalt.ErrOutOfMemory) {
		return false
	} else if s.call.Note(err); err != nil {
		return true
	}
	s.solver.Restart(driver.ReadDense(s.call, "the start", (*driver.Dense[T])(vectors)))
	s.use(byDense, nil)
	return s.iterate(polishSteps)
}

// denseVectors returns the best eigenvectors on the device. The work is done on the host,
// which needs no vendor's library.
func (s *extreme[T]) denseVectors() (*basalt.Dense[T], error) {
	host := (*basalt.Device)(s.call.Device())
	if !s.call.Device().Info().Host {
		host = basalt.CPU()
		defer func() { _ = host.Close() }() // the result has left it
	}
	a, errA := s.entriesOn(host, s.a)
	b, errB := s.entriesOn(host, s.Mass)
	values, errValues := basalt.NewVector[T](host, s.n)
	vectors, errVectors := basalt.NewDense[T](host, s.n, s.n)
	defer func() { a.Free(); b.Free(); values.Free(); vectors.Free() }()
	err := cmp.Or(errA, errB, errValues, errVectors)
	switch opts := (&DenseOptions{LowerOnly: true}); {
	case err != nil:
	case b == nil:
		err = Symmetric(values, vectors, a, opts)
	default:
		err = blameMass(Generalized(values, vectors, a, b, opts))
	}
	if err != nil {
		return nil, err
	}
	first, count := 0, min(s.wanted+s.guard, s.n)
	if s.Which == Largest {
		first = s.n - count
	}
	return vectors.Slice(0, s.n, first, first+count).To((*basalt.Device)(s.call.Device()))
}

// entriesOn returns the matrix of an operator on the host, or nil for nil.
func (s *extreme[T]) entriesOn(host *basalt.Device, o basalt.Operator[T]) (*basalt.Dense[T], error) {
	var entries *basalt.Dense[T]
	var err error
	switch a := o.(type) {
	case nil:
		return nil, nil
	case *basalt.Dense[T]:
		return a.To(host)
	case *basalt.CSR[T]:
		entries, err = a.ToDense()
	default:
		entries, err = s.applyToIdentity(a)
	}
	defer entries.Free()
	if err != nil {
		return nil, err
	}
	return entries.To(host)
}

func (s *extreme[T]) applyToIdentity(o basalt.Operator[T]) (*basalt.Dense[T], error) {
	device := (*basalt.Device)(s.call.Device())
	entries, errEntries := basalt.NewDense[T](device, s.n, s.n)
	unit, errUnit := basalt.NewVector[T](device, s.n)
	defer unit.Free()
	err := cmp.Or(errEntries, errUnit)
	for j := 0; j < s.n && err == nil; j++ {
		one := unit.Slice(j, j+1)
		err = cmp.Or(one.Fill(1), o.Apply(entries.Row(j), unit), one.Fill(0))
	}
	return entries, err
}
