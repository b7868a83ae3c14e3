package main

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/basalt-go/basalt/gallery"
	"github.com/basalt-go/basalt/internal/mpi/mpitest"
)

// asCommand in the environment makes the test binary behave as basalt.
const asCommand = "BASALT_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	mpitest.Main(m)
}

const (
	coordinate = "%%MatrixMarket matrix coordinate real general\n"
	array      = "%%MatrixMarket matrix array real general\n"
	spd        = coordinate + "2 2 4\n1 1 4\n1 2 1\n2 1 1\n2 2 3\n"
	rhs        = array + "2 1\n6\n7\n" // spd times (1, 2)
)

// fullRun is set in CI, which has time for the slower tests.
var fullRun = os.Getenv("BASALT_REQUIRE_ALL") == "1"

func onlyInFullRun(t *testing.T) {
	if !fullRun {
		t.Skip("slow: runs with BASALT_REQUIRE_ALL=1")
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inSampleFolder moves the test to a new folder with small files.
func inSampleFolder(t *testing.T) {
	t.Setenv("BASALT_DEVICE", "cpu")
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"spd":       spd,
		"b":         rhs,
		"two":       array + "2 2\n6\n7\n3\n-2\n", // spd times (1, 2) and (1, -1)
		"embedded":  embedded,
		"exact":     array + "1 2\n1\n2\n",
		"long":      array + "3 1\nnever decoded\n",
		"swap":      coordinate + "2 2 3\n1 1 1\n1 2 1\n2 1 2\n",
		"negative":  coordinate + "2 2 2\n1 1 1\n2 2 -2\n",
		"tiny":      coordinate + "2 2 4\n1 1 1e-320\n1 2 1\n2 1 2\n2 2 1\n",
		"hollow":    coordinate + "2 2 1\n1 1 1\n",
		"laplacian": coordinate + "2 2 4\n1 1 1\n1 2 -1\n2 1 -1\n2 2 1\n",
		"wide":      coordinate + "2 3 1\nnever decoded\n",
		"tall":      coordinate + "2 1 2\n1 1 1\n2 1 2\n",
		"huge":      coordinate + "2 2 3\n1 1 1.5e308\n1 2 1.5e308\n2 2 1\n",
		"overflow":  coordinate + "1 1 2\n1 1 1e308\n1 1 1e308\n",
		"broken":    coordinate + "2 2 1\n1 1 x\n",
		"empty":     coordinate + "0 0 0\n",
		"complex":   "%%MatrixMarket matrix coordinate complex hermitian\n2 2 1\n2 1 3 4\n",
	} {
		must(t, os.WriteFile(name, []byte(text), 0o600))
	}
}

// outcome is what a run of the command showed.
type outcome struct {
	t              *testing.T
	args           []string
	status         int
	stdout, stderr string
}

func executeWith(ctx context.Context, t *testing.T, stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	status := run(ctx, args, console{stdin: strings.NewReader(stdin), stdout: &stdout, stderr: &stderr})
	return outcome{t, args, status, stdout.String(), stderr.String()}
}

// execute runs a command line that is split at spaces.
func execute(t *testing.T, line string) outcome {
	return executeWith(t.Context(), t, "", strings.Fields(line)...)
}

// want checks the status, and that standard error holds complaint, or is empty if that is.
func (o outcome) want(status int, complaint string) outcome {
	o.t.Helper()
	if o.status != status || !strings.Contains(o.stderr, complaint) || complaint == "" && o.stderr != "" {
		o.t.Errorf("%q: status %d and %q, want %d and %q", o.args, o.status, o.stderr, status, complaint)
	}
	return o
}

func (o outcome) wantText(parts ...string) {
	o.t.Helper()
	for _, part := range parts {
		if !strings.Contains(o.stdout, part) {
			o.t.Errorf("%q: no %q in\n%s", o.args, part, o.stdout)
		}
	}
}

type fields = map[string]any

// wantJSON checks some fields of standard output, and returns all.
func (o outcome) wantJSON(want fields) (got fields) {
	o.t.Helper()
	if err := json.Unmarshal([]byte(o.stdout), &got); err != nil {
		o.t.Fatalf("%q: %v in %q", o.args, err, o.stdout)
	}
	for key, value := range want {
		if have, ok := got[key]; !ok || have != value {
			o.t.Errorf("%q: %s is %v, want %v", o.args, key, have, value)
		}
	}
	return got
}

func TestRefusals(t *testing.T) {
	inSampleFolder(t)
	for status, cases := range map[int]map[string]string{
		statusUsage: {
			"":                                "name a command",
			"slove":                           "the commands are check, completion, convert, doctor, eigs",
			"solve":                           "MATRIX is missing",
			"ops mkl":                         "with --device",
			"ops --device gpu":                "openblas",
			"check --run (":                   "--run",
			"check --run nothing-is-so-named": "no case",
			"info spd b":                      `unexpected argument "b"`,
			"solve spd --fast":                "unknown flag",
			"solve spd --method magic":        "auto, bicgstab, cg",
			"solve spd --precond magic":       "jacobi",
			"solve spd --precision f16":       "f64 and f32",
			"solve spd --device gpu":          "cuda:N",
			"solve spd --tol 1e8":             "between 0 and 1",
			"solve spd --tol NaN":             "between 0 and 1",
			"solve spd --max-iter 0":          "at least 1",
			"solve spd --restart -1":          "at least 1",
			"solve spd --threads -1":          "negative",
			"solve spd --output=":             "empty",
			"solve spd --output-format npy":   "needs -o",
			"solve - -":                       "only one",
			"solve spd -o - --json":           "cannot share",
			"solve spd -o ./spd":              "overwrite the matrix",
			"solve spd b -o b":                "overwrite the right-hand side",
			"solve spd --write-unconverged":   "needs -o",
		},
		statusFailed: {
			"info absent":                    "basalt: open absent",
			"info broken":                    "basalt: broken: line 3",
			"info -":                         "basalt: standard input: ",
			"info poison3d:10":               "poisson3d",
			"info poisson3d":                 "size is missing",
			"solve complex":                  "only real systems",
			"solve spd complex":              "right-hand side in complex is complex",
			"solve wide --method lu":         "2 × 3, and lu needs a square",
			"solve broken long":              "right-hand side in long has 3 values",
			"solve spd --x0 long":            "initial guess in long has 3 values",
			"solve spd b --x0 two":           "has 2 columns for 1 right-hand side;",
			"solve empty empty":              "has no column",
			"solve identity:3 wide":          "must be the columns",
			"solve identity:4 two":           "so it needs 4 rows",
			"solve broken -o absent/x":       "cannot write",
			"solve overflow":                 "add up to more than f64",
			"solve huge":                     "A·1 is more than f64",
			"solve broken --device cuda:999": "NVIDIA",
		},
	} {
		for line, complaint := range cases {
			if o := execute(t, line).want(status, complaint); o.stdout != "" {
				t.Errorf("%q printed %q", line, o.stdout)
			}
		}
	}
	t.Setenv("BASALT_DEVICE", "gpu")
	execute(t, "solve spd").want(statusUsage, "BASALT_DEVICE")
}

func TestHelpListsTheGallery(t *testing.T) {
	for _, line := range []string{"solve --help", "help info"} {
		o := execute(t, line).want(statusDone, "")
		for _, m := range gallery.List() {
			o.wantText(m.Name+":N", "Examples:")
		}
	}
}

func TestControlCharactersAreEscaped(t *testing.T) {
	const name, shown = "é\x1b[2J\n\u202e", `é\x1b[2J\n\u202e`
	if o := executeWith(t.Context(), t, "", "info", name); !strings.Contains(o.stderr, shown) {
		t.Errorf("error: %q", o.stderr)
	}
	if line := (infoReport{Matrix: name}).text()[0]; !strings.HasSuffix(line, shown+"\n") {
		t.Errorf("summary: %q", line)
	}
}
