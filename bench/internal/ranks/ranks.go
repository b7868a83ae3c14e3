// Package ranks is the command "bench ranks", which runs under mpiexec.
package ranks

import (
	"context"
	"flag"
	"fmt"
	"strings"
	"time"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/dist"
	"github.com/basalt-go/basalt/precond"
	"github.com/basalt-go/basalt/solve"
)

type (
	matrix         = dist.CSR[float64]
	preconditioner = dist.Preconditioner[float64]
	localOperator  = basalt.Operator[float64]
)

func ic0(a *basalt.CSR[float64]) (localOperator, error) { return precond.IC0(a, nil) }

func (s *system) precondition(name string) (*preconditioner, error) {
	local, block := ic0, &dist.BlockOptions[float64]{NoCoarse: strings.HasSuffix(name, "-alone"), Coarse: s.coarse}
	switch strings.TrimSuffix(name, "-alone") {
	case "jacobi":
		return dist.Jacobi(s.a)
	case "chebyshev":
		return dist.Chebyshev(s.a, nil)
	case "amg":
		return dist.AMG(context.Background(), s.a, &s.coarse)
	case "block-amg":
		local = func(a *basalt.CSR[float64]) (localOperator, error) {
			return precond.AMG(context.Background(), a, &s.coarse)
		}
	case "block-ic0":
	default:
		return nil, fmt.Errorf("there is no preconditioner %q", name)
	}
	return dist.Block(context.Background(), s.a, local, block)
}

// Main solves a gallery matrix by CG with each preconditioner, and prints a Markdown row with the
// iterations and what the busiest rank exchanges in one of them. With -serve it is instead
// Basalt's side of the benchmarks cpu/dist. It does not return.
func Main(args []string) {
	flags := flag.NewFlagSet("bench ranks", flag.ExitOnError)
	spec := flags.String("matrix", "poisson3d:48", "a gallery `spec`")
	names := flags.String("precond", "jacobi,chebyshev,block-ic0-alone,block-ic0,block-amg-alone,block-amg,amg", "the preconditioners")
	shuffled := flags.Bool("shuffle", false, "number the unknowns at random, so that few couplings stay within a rank")
	socket := flags.String("serve", "", "take requests on this `socket`")
	_ = flags.Parse(args) // it exits on an error
	dist.Main(func(ctx context.Context, world *dist.Comm) error {
		if *socket != "" {
			return serve(ctx, world, *socket)
		}
		s, err := newSystem(world, *spec, *shuffled)
		for name := range strings.SplitSeq(*names, ",") {
			if err == nil {
				err = s.count(ctx, *spec, name)
			}
		}
		return err
	})
}

// count takes the traffic from the end of the first iteration to that of the last.
func (s *system) count(ctx context.Context, spec, name string) error {
	world, start := s.a.Partition().Comm(), time.Now()
	m, err := s.precondition(name)
	if err != nil {
		return err
	}
	defer m.Free()
	setup := time.Since(start)
	var first, last dist.Traffic
	result, err := s.solve(ctx, m, func(p solve.Progress) error {
		if last = world.Traffic(); p.Iteration == 1 {
			first = last
		}
		return nil
	})
	if err != nil {
		return err
	}
	most := []int64{last.Messages - first.Messages, last.Bytes - first.Bytes, last.Collectives - first.Collectives}
	if err := dist.AllReduce(world, most, dist.Max); err != nil || world.Rank() > 0 {
		return err
	}
	steps := int64(max(1, result.Iterations-1))
	fmt.Printf("| %s | %d ranks | %s | %d iterations | %d messages | %d bytes | %d reductions | %.2f + %.2f s |\n", spec, world.Size(), name,
		result.Iterations, most[0]/steps, most[1]/steps, most[2]/steps, setup.Seconds(), (time.Since(start) - setup).Seconds())
	return nil
}
