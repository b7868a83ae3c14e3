// Command bench measures Basalt against its peers, and prints a Markdown table.
// README.md describes the method and how to add a benchmark.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/basalt-go/basalt/bench/internal/ranks"
	"github.com/basalt-go/basalt/bench/internal/report"
)

// benchmarks returns every area's table.
func benchmarks(o options) []benchmark {
	return slices.Concat(level1Benchmarks(), spmvBenchmarks(o.data), cgBenchmarks(), distBenchmarks(), readBenchmarks(), memoryBenchmarks(),
		denseBenchmarks(), sparseAlgebraBenchmarks(), vendorBenchmarks(), gpuDenseBenchmarks(), elementwiseBenchmarks(), mathBenchmarks(),
		factorBenchmarks(), gpuFactorBenchmarks(), gpuKernelBenchmarks(), spectralBenchmarks(), choleskyBenchmarks(o.data), luBenchmarks(o.data), lobpcgBenchmarks(),
		precondBenchmarks(), multigridBenchmarks(), autoBenchmarks(o.data), fftBenchmarks(), randomBenchmarks(), nppBenchmarks(), imagingBenchmarks(), signalBenchmarks(),
		gonumBenchmarks())
}

type options struct {
	pattern, json, prefix, data, core string
	rounds, threads                   int
	list                              bool
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == "ranks" {
		ranks.Main(os.Args[2:])
	}
	var o options
	flag.StringVar(&o.pattern, "run", "", "run the benchmarks whose names match this `regexp`")
	flag.IntVar(&o.rounds, "rounds", 5, "turns that each side takes")
	flag.IntVar(&o.threads, "threads", 2, "threads, or MPI ranks, of each side on the CPU")
	flag.StringVar(&o.json, "json", "", "also store the results in this `file`, beside those of other benchmarks")
	flag.BoolVar(&o.list, "list", false, "list the benchmarks and run none")
	flag.StringVar(&o.prefix, "prefix", os.Getenv("CONDA_PREFIX"), "`folder` with the peers' bin and lib; empty for the system's")
	flag.StringVar(&o.data, "data", cmp.Or(os.Getenv("BASALT_TESTDATA"), filepath.Join("..", "..", "shared")), "shared data `folder`")
	flag.StringVar(&o.core, "openblas-core", "", "make OpenBLAS use the kernels of this `processor`, such as Haswell")
	flag.Parse()
	if flag.NArg() > 0 || o.rounds < 1 || o.threads < 1 {
		fmt.Fprintln(os.Stderr, "bench takes only flags, and -rounds and -threads are at least 1")
		flag.Usage()
		os.Exit(2)
	}
	if err := run(o); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options) error {
	pattern, err := regexp.Compile(o.pattern)
	if err != nil {
		return err
	}
	chosen := slices.DeleteFunc(benchmarks(o), func(b benchmark) bool { return !pattern.MatchString(b.name) })
	if len(chosen) == 0 {
		return fmt.Errorf("no benchmark matches %q; -list shows the names", o.pattern)
	}
	if o.list {
		for _, b := range chosen {
			fmt.Printf("%-40s %s, against %s\n", b.name, b.work, b.peer)
		}
		return nil
	}
	if err := enterPeerEnvironment(o.core); err != nil {
		return err
	}
	s, err := newSuite(o)
	if err != nil {
		return err
	}
	defer s.close()

	fmt.Print(report.Heading)
	for i, b := range chosen {
		fmt.Print(s.run(b).Row())
		s.keepMatricesFor(chosen[i+1:])
	}
	fmt.Print("\n", s.List())
	if o.json != "" {
		if err := s.Save(o.json); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(s.Results, func(r result) bool { return r.Status == report.Failed }) {
		return errors.New("some benchmarks failed")
	}
	return nil
}
