package main

import (
	"cmp"
	"context"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/basalt-go/basalt/internal/cpu/kernel"
)

// version is set in a release, by the linker's -X main.version=v1.2.3.
var version string

func versionCommand(c console) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Show the version and how it was built",
		Long: `Show the version, the revision and the release of Go that it was built from, the
system, and the instruction set of the CPU's kernels.`,
		Example: `  basalt version
  basalt version --json`,
		Args: cobra.NoArgs,
		RunE: work(func(context.Context, []string) error { return printVersion(c, asJSON) }),
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

type versionReport struct {
	Version  string `json:"version"`
	Revision string `json:"revision"`
	Modified bool   `json:"modified"`
	Go       string `json:"go"`
	System   string `json:"system"`
	Kernels  string `json:"kernels"`
}

func printVersion(c console, asJSON bool) error {
	build, _ := debug.ReadBuildInfo()
	return printReport(c.stdout, newVersionReport(version, cmp.Or(build, new(debug.BuildInfo))), asJSON)
}

func newVersionReport(release string, build *debug.BuildInfo) versionReport {
	r := versionReport{
		Version: cmp.Or(release, build.Main.Version, "(devel)"),
		Go:      runtime.Version(), System: runtime.GOOS + "/" + runtime.GOARCH, Kernels: kernel.Best().Name,
	}
	for _, s := range build.Settings {
		switch s.Key {
		case "vcs.revision":
			r.Revision = s.Value
		case "vcs.modified":
			r.Modified = s.Value == "true"
		}
	}
	return r
}

func (r versionReport) text() (t table) {
	t = append(t, "basalt "+printable(r.Version)+"\n")
	if r.Modified {
		t.add("revision", "%s, with changes", r.Revision)
	} else if r.Revision != "" {
		t.add("revision", "%s", r.Revision)
	}
	t.add("go", "%s", r.Go)
	t.add("system", "%s", r.System)
	t.add("kernels", "%s", r.Kernels)
	return t
}
