package ranks

import (
	"cmp"
	"context"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/dist"
	"github.com/basalt-go/basalt/gallery"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

// system is A·x = b for a gallery matrix, with b = A·1, on one thread of each rank.
type system struct {
	a      *matrix
	x, b   *dist.Vector[float64]
	coarse precond.AMGOptions[float64]
}

// newSystem numbers the unknowns at random if shuffled is set.
func newSystem(world *dist.Comm, spec string, shuffled bool) (*system, error) {
	s, d, node := new(system), basalt.CPU(basalt.Threads(1)), 1
	n, err := gallery.Order(spec)
	if size, solid := strings.CutPrefix(spec, "elasticity3d:"); solid && err == nil {
		side, _ := strconv.Atoi(size) // Order has read it
		node, s.coarse.BlockSize = 3, 3
		s.coarse.NearNull, err = gallery.RigidBodyModes[float64](d, side)
	}
	if err != nil {
		return nil, err
	}
	first, end := n/node*world.Rank()/world.Size()*node, n/node*(world.Rank()+1)/world.Size()*node
	if modes := s.coarse.NearNull; modes != nil {
		_, count := modes.Dims()
		s.coarse.NearNull = modes.Slice(first, end, 0, count)
	}
	p, err := dist.NewPartition(world, end-first)
	if err != nil {
		return nil, err
	}
	rows, err := gallery.NamedRows[float64](spec, first, end)
	if err != nil {
		return nil, err
	}
	coo := dist.NewCOO[float64](n)
	if shuffled {
		number := rand.New(rand.NewPCG(1, 1)).Perm(n)
		for e := range rows.All() {
			_ = coo.Add(number[first+e.Row], number[e.Col], e.Value) // an error sticks
		}
	} else {
		_ = coo.AddRows(first, rows)
	}
	var errs [3]error
	s.a, errs[0] = dist.NewCSR(d, p, coo)
	s.x, errs[1] = dist.NewVector[float64](d, p)
	s.b, errs[2] = dist.NewVector[float64](d, p)
	return s, cmp.Or(cmp.Or(errs[:]...), s.x.Local().Fill(1), s.a.Apply(s.b, s.x))
}

// solve starts from zero, and keeps no workspace.
func (s *system) solve(ctx context.Context, m *preconditioner, callback func(solve.Progress) error) (solve.Result, error) {
	if err := s.x.Local().Fill(0); err != nil {
		return solve.Result{}, err
	}
	return dist.CG(ctx, s.x, s.a, s.b, &solve.Options[float64]{RelTol: 1e-8, Precond: m, Callback: callback})
}
