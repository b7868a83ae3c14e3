package main

import (
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
)

func TestVersion(t *testing.T) {
	t.Setenv("BASALT_ISA", "generic")
	defer func(was string) { version = was }(version)
	version = "v9.8.7"
	for _, line := range []string{"version", "--version"} {
		execute(t, line).want(statusDone, "").wantText("basalt v9.8.7\n", runtime.GOARCH)
		execute(t, line+" --json").want(statusDone, "").wantJSON(fields{"version": "v9.8.7", "go": runtime.Version(), "kernels": "generic"})
	}
	r := newVersionReport("", &debug.BuildInfo{
		Main:     debug.Module{Version: "v1.2.3"},
		Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: "abc"}, {Key: "vcs.modified", Value: "true"}},
	})
	if text := strings.Join(r.text(), ""); !strings.HasPrefix(text, "basalt v1.2.3\nrevision   abc, with changes\n") {
		t.Errorf("from the build information: %q", text)
	}
}
