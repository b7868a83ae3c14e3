package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/basalt-go/basalt/gallery"
)

// scripts write the completion for each shell.
var scripts = map[string]func(*cobra.Command, io.Writer) error{
	"bash":       func(root *cobra.Command, w io.Writer) error { return root.GenBashCompletionV2(w, true) },
	"zsh":        (*cobra.Command).GenZshCompletion,
	"fish":       func(root *cobra.Command, w io.Writer) error { return root.GenFishCompletion(w, true) },
	"powershell": (*cobra.Command).GenPowerShellCompletionWithDesc,
}

func completionCommand(c console, root *cobra.Command) *cobra.Command {
	shells := slices.Sorted(maps.Keys(scripts))
	return &cobra.Command{
		Use:   "completion SHELL",
		Short: "Print the script that completes commands in a shell",
		Long: `Print the script that completes commands, flags, their values, gallery names and
files in ` + listed(shells, "or") + `. Put the line for your shell into its start-up
file. bash needs the package bash-completion, and zsh a call of compinit before it.`,
		Example: `  source <(basalt completion bash)
  source <(basalt completion zsh)
  basalt completion fish | source
  basalt completion powershell | Out-String | Invoke-Expression`,
		ValidArgs: shells,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || scripts[args[0]] == nil {
				return fmt.Errorf("name one shell: %s", listed(shells, "or"))
			}
			return nil
		},
		RunE: work(func(_ context.Context, args []string) error { return scripts[args[0]](root, c.stdout) }),
	}
}

// completeFlags offers values for each flag, by the word that stands for its value in the help.
func completeFlags(cmd *cobra.Command) {
	byPlaceholder := map[string]cobra.CompletionFunc{
		"FILE": completeFile, "MATRIX": completeMatrix,
		"DEVICE": cobra.FixedCompletions(deviceNames, cobra.ShellCompDirectiveNoFileComp),
	}
	for _, f := range flagsOf(cmd) {
		placeholder, _ := pflag.UnquoteUsage(f)
		complete := byPlaceholder[placeholder]
		if c, isChoice := f.Value.(choice); isChoice {
			complete = cobra.FixedCompletions(c.names, cobra.ShellCompDirectiveNoFileComp)
		}
		if complete != nil {
			_ = cmd.RegisterFlagCompletionFunc(f.Name, complete) // the flag exists, and has none yet
		}
	}
}

// completeArguments has a function for each argument.
func completeArguments(each ...cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= len(each) {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return each[len(args)](cmd, args, typed)
	}
}

var completeFile = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)

// completeMatrix offers gallery names and files. A shell lists the files only if it is offered nothing.
func completeMatrix(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
	for _, m := range gallery.List() {
		if strings.HasPrefix(m.Name, typed) {
			offers = append(offers, cobra.CompletionWithDesc(m.Name+":", m.Summary))
		}
	}
	if offers == nil {
		return nil, cobra.ShellCompDirectiveDefault
	}
	files, _ := os.ReadDir(".") // a folder that cannot be listed offers nothing
	for _, f := range files {
		if name := f.Name(); strings.HasPrefix(name, typed) && name[0] != '.' && name == printable(name) {
			if f.IsDir() {
				name += "/"
			}
			offers = append(offers, name)
		}
	}
	return offers, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
}
