// Package standin builds small shared libraries that take the place of a vendor's in tests.
package standin

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/basalt-go/basalt/internal/testenv"
)

// Build compiles C source to a shared library at path, with $CC or cc.
func Build(t *testing.T, path, source string, flags ...string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("stand-in libraries are built for Linux")
	}
	compiler, err := exec.LookPath(cmp.Or(os.Getenv("CC"), "cc"))
	if err != nil {
		testenv.Missing(t, "a C compiler, to build a stand-in library: %v", err)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	build := exec.Command(compiler, append([]string{"-shared", "-fPIC", "-nostdlib", "-o", path, "-xc", "-", "-xnone"}, flags...)...)
	build.Stdin = strings.NewReader(source)
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
