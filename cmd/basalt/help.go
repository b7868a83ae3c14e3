package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/basalt-go/basalt/gallery"
)

// helpWidth is where the descriptions of flags are wrapped.
const helpWidth = 100

// matrixHelp describes an argument that is a matrix.
func matrixHelp(argument string) string {
	var help strings.Builder
	help.WriteString(argument + ` is a file, plain or gzipped: Matrix Market, NumPy's .npy, SciPy's .npz,
Harwell-Boeing, Rutherford-Boeing, or a table of numbers such as CSV. The content
tells the format. It may also be - for standard input, or a gallery matrix:
`)
	for _, m := range gallery.List() {
		fmt.Fprintf(&help, "\n  %-16s %s", m.Name+":N", m.Summary)
	}
	return help.String()
}

// sectionKey is the annotation with the heading that the help shows a flag under.
const sectionKey = "section"

// inSection gives a heading to the flags that add adds.
func inSection(cmd *cobra.Command, heading string, add func()) {
	earlier := flagsOf(cmd)
	add()
	for _, f := range flagsOf(cmd) {
		if !slices.Contains(earlier, f) {
			f.Annotations = map[string][]string{sectionKey: {heading}}
		}
	}
}

// flagsOf returns the flags in the order of their definition.
func flagsOf(cmd *cobra.Command) (list []*pflag.Flag) {
	cmd.Flags().SortFlags = false
	cmd.Flags().VisitAll(func(f *pflag.Flag) { list = append(list, f) })
	return list
}

// printUsage prints the part of the help that follows the description.
func printUsage(cmd *cobra.Command) error {
	var text strings.Builder
	fmt.Fprintf(&text, "Usage:\n  %s\n", cmd.UseLine())
	if cmd.HasExample() {
		fmt.Fprintf(&text, "\nExamples:\n%s\n", cmd.Example)
	}
	if cmd.HasAvailableSubCommands() {
		text.WriteString("\nCommands, each of which has a --help:\n")
		for _, sub := range offered(cmd) {
			fmt.Fprintf(&text, "  %-11s %s\n", sub.Name(), sub.Short)
		}
	}
	var headings []string
	sections := map[string]*pflag.FlagSet{}
	for _, f := range flagsOf(cmd) {
		heading := append(f.Annotations[sectionKey], "Flags")[0]
		if sections[heading] == nil {
			headings, sections[heading] = append(headings, heading), new(pflag.FlagSet)
		}
		sections[heading].AddFlag(f)
	}
	for _, heading := range headings {
		fmt.Fprintf(&text, "\n%s:\n%s", heading, sections[heading].FlagUsagesWrapped(helpWidth))
	}
	_, err := fmt.Fprint(cmd.OutOrStderr(), text.String())
	return err
}

// offered returns the commands that the help lists.
func offered(root *cobra.Command) []*cobra.Command {
	return slices.DeleteFunc(slices.Clone(root.Commands()), func(sub *cobra.Command) bool { return !sub.IsAvailableCommand() })
}
