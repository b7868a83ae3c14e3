package basalt_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/basalt-go/basalt/internal/testenv"
)

func goList(t *testing.T, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath("go"); err != nil {
		testenv.Missing(t, "the go command: %v", err)
	}
	list, err := exec.Command("go", append([]string{"list"}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, list)
	}
	return string(list)
}

// Importing purego would link a program that uses only the CPU dynamically.
func TestCorePackagesDoNotImportPurego(t *testing.T) {
	deps := goList(t, "-deps", ".", "./blas", "./solve", "./vml", "./precond", "./factor", "./eigen", "./fft", "./random", "./trace", "./signal", "./imaging", "./gonumx")
	if !strings.Contains(deps, "internal/cpu") || strings.Contains(deps, "purego") {
		t.Error(deps)
	}
}

func TestOnlyGonumxImportsGonum(t *testing.T) {
	for line := range strings.Lines(goList(t, "-f", "{{.Name}} {{.Deps}}", "./...")) {
		if name, deps, _ := strings.Cut(line, " "); strings.Contains(deps, "gonum.org/") != (name == "gonumx") {
			t.Errorf("package %s depends on %s", name, deps)
		}
	}
}
