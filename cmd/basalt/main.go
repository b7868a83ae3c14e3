// Command basalt solves sparse linear systems and eigenproblems, on the CPU, with MKL or OpenBLAS, or on
// an NVIDIA GPU, and describes and converts matrices. Run "basalt --help", or see docs/command.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/basalt-go/basalt"
)

// The exit statuses.
const (
	statusDone     = 0
	statusFailed   = 1 // bad input or device failure
	statusUsage    = 2
	statusUnsolved = 3   // not converged or singular
	statusSignal   = 128 // plus the number of a signal, as shells show it
)

func main() {
	spareAddressSpace()
	args, c := os.Args[1:], console{stdin: os.Stdin, stdout: standardOutput{os.Stdout}, stderr: os.Stderr}
	if wantsMPI(args) {
		runAsRank(args, c)
	}
	ctx, signals := watchSignals(c, dieBy)
	c.signals = signals
	os.Exit(run(ctx, args, c))
}

// run executes a command line and returns its exit status.
func run(ctx context.Context, args []string, c console) int {
	status, complaint := dispatch(ctx, args, c)
	if complaint != nil {
		fmt.Fprintln(c.stderr, "basalt:", complaint)
	}
	return status
}

// dispatch is run, but leaves the complaint to its caller.
func dispatch(ctx context.Context, args []string, c console) (status int, complaint error) {
	root := rootCommand(c)
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	cmd, err := root.ExecuteContextC(ctx)
	if c.signals.set(letBe); err == nil {
		return statusDone, nil
	}
	text := printable(explain(err))
	switch {
	case !errors.As(err, new(workError)):
		return statusUsage, reworded{err, fmt.Sprintf("%s\nRun '%s --help' for usage.", text, cmd.CommandPath())}
	case unsolved(err):
		return statusUnsolved, reworded{err, text}
	}
	return statusFailed, reworded{err, text}
}

func rootCommand(c console) *cobra.Command {
	var showVersion, asJSON bool
	root := &cobra.Command{
		Use:   "basalt COMMAND",
		Short: "Solve sparse linear systems on the CPU or an NVIDIA GPU",
		Example: `  basalt solve poisson3d:100
  basalt solve A.mtx b.mtx -o x.mtx
  basalt eigs A.mtx -k 4
  basalt info A.mtx.gz
  basalt convert A.mtx A.npz
  basalt doctor`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			var names []string
			for _, sub := range offered(cmd) {
				names = append(names, sub.Name())
			}
			switch {
			case len(args) > 0:
				return fmt.Errorf("unknown command %q: the commands are %s", args[0], listed(names, "and"))
			case showVersion:
				return work(func(context.Context, []string) error { return printVersion(c, asJSON) })(cmd, args)
			}
			return fmt.Errorf("name a command: %s", listed(names, "or"))
		},
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.Flags().BoolVar(&showVersion, "version", false, "show the version, as basalt version does")
	root.Flags().BoolVar(&asJSON, "json", false, "with --version, print it as JSON")
	root.SetOut(c.stdout)
	root.SetErr(io.Discard) // cobra has only a remark on each completion left to print there, which PowerShell shows
	root.SetUsageFunc(printUsage)
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.AddCommand(solveCommand(c), eigsCommand(c), infoCommand(c), convertCommand(c),
		doctorCommand(c), opsCommand(c), checkCommand(c), versionCommand(c), completionCommand(c, root))
	for _, sub := range root.Commands() {
		completeFlags(sub)
	}
	return root
}

// workError is an error met after the command line was accepted. Any other is bad usage.
type workError struct{ error }

func (e workError) Unwrap() error { return e.error }

// work makes a command's RunE of do. Checks of usage belong in Args and PreRunE.
func work(do func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if err := do(cmd.Context(), args); err != nil {
			return workError{err}
		}
		return nil
	}
}

func unsolved(err error) bool {
	return errors.Is(err, basalt.ErrNotConverged) || errors.Is(err, basalt.ErrSingular) || errors.Is(err, basalt.ErrIndefinite)
}
