package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/basalt-go/basalt/internal/wholefile"
	"github.com/basalt-go/basalt/matio"
)

// operand is a file of the command line. Its path is empty if none was given.
type operand struct{ role, path string }

func (o operand) isFile() bool { return o.path != "" && o.path != standardStream }

// refuseOverwriting checks a file to write, whose role is its flag or argument.
func refuseOverwriting(written operand, others ...operand) error {
	for _, other := range others {
		if written.isFile() && other.isFile() && wholefile.Same(written.path, other.path) {
			return fmt.Errorf("%s %s would overwrite the %s", written.role, written.path, other.role)
		}
	}
	return nil
}

// checkDestination refuses bad usage of a flag that names a file to write, other than a matrix's. It may not be one of others.
func checkDestination(cmd *cobra.Command, flag string, others ...operand) error {
	path := cmd.Flag(flag).Value.String()
	switch {
	case path == "":
		return refuseEmpty(cmd, flag)
	case path == standardStream:
		return fmt.Errorf("--%s needs a file, since standard output has the summary", flag)
	case matio.FormatOf(path) != "":
		return fmt.Errorf("--%s %s has the name of a matrix; give the file to write after --%[1]s", flag, path)
	}
	return refuseOverwriting(operand{"--" + flag, path}, others...)
}

// checkWritable finds out before the work what would stop a file from being written after it. Empty paths are skipped.
func checkWritable(paths ...string) error {
	for _, path := range paths {
		if path == "" {
			continue
		}
		if err := wholefile.Check(path); err != nil {
			return err
		}
	}
	return nil
}
