package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// auto is the value of a flag that leaves the choice to the command.
const auto = "auto"

func addJSONFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print the result as JSON")
}

// choice is a flag that takes one of some names, in any case.
type choice struct {
	value *string
	names []string
}

// addChoice adds a flag whose default is the first of names.
func addChoice(cmd *cobra.Command, value *string, flag string, names []string, usage string) {
	*value = names[0]
	cmd.Flags().Var(choice{value, names}, flag, usage+": "+listed(names, "or"))
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return "NAME" }

func (c choice) Set(text string) error {
	name := strings.ToLower(strings.TrimSpace(text))
	for markName, mark := range marks {
		if text == string(mark) || `'`+text+`'` == strconv.QuoteRune(mark) {
			name = markName
		}
	}
	if !slices.Contains(c.names, name) {
		return fmt.Errorf("the names are %s", listed(c.names, "and"))
	}
	*c.value = name
	return nil
}

// marks are the names that a choice also takes as the character itself.
var marks = map[string]rune{"space": ' ', "comma": ',', "semicolon": ';', "tab": '\t', "bar": '|', "point": '.'}

// limit is a flag that takes a positive count, such as 1e9 or 2M, or with the unit B a size, such as 1.5GB or 64KiB.
// It is 0 until it is set.
type limit struct {
	value *int64
	unit  string
}

var limitSyntax = regexp.MustCompile(`^([\d.]+(?:e\+?\d+)?) ?(?:([kmgt])(i?))?$`)

func (l limit) String() string { return strconv.FormatInt(*l.value, 10) }

func (l limit) Type() string {
	if l.unit == "" {
		return "N"
	}
	return "SIZE"
}

func (l limit) Set(text string) error {
	var n float64
	if parts := limitSyntax.FindStringSubmatch(strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), strings.ToLower(l.unit))); parts != nil {
		base := 1000.0
		if parts[3] != "" {
			base = 1024
		}
		n, _ = strconv.ParseFloat(parts[1], 64) // which gives 0 for bad syntax, and Inf past the range
		n *= math.Pow(base, float64(slices.Index([]string{"", "k", "m", "g", "t"}, parts[2])))
	}
	switch {
	case n >= 1:
		*l.value = int64(math.Round(min(n, 1<<62)))
		return nil
	case l.unit == "":
		return errors.New("it must be a positive number, such as 5000, 1e9 or 2M")
	}
	return errors.New("it must be a positive size, such as 5000, 500MB or 2GiB")
}

// onlyFlags accepts no argument. A stray one is most likely a device's name.
func onlyFlags(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("unexpected argument %q; a device is chosen with --device", args[0])
	}
	return nil
}

// matrixFirst accepts a matrix, followed by any leading part of the other arguments that are named.
func matrixFirst(names ...string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		switch empty := slices.Index(args, ""); {
		case len(args) == 0:
			return fmt.Errorf("%s is missing: give a file, %s for standard input, or a gallery name such as poisson3d:100", names[0], standardStream)
		case len(args) > len(names):
			return fmt.Errorf("unexpected argument %q after %s", args[len(names)], listed(names, "and"))
		case empty >= 0:
			return fmt.Errorf("%s is an empty string", names[empty])
		}
		return nil
	}
}

// refuseEmpty checks those of some flags that were given.
func refuseEmpty(cmd *cobra.Command, flags ...string) error {
	for _, name := range flags {
		if f := cmd.Flag(name); f.Changed && f.Value.String() == "" {
			return fmt.Errorf("--%s is an empty string", name)
		}
	}
	return nil
}
