package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/basalt-go/basalt/internal/conform"
	"github.com/basalt-go/basalt/internal/fault"
)

func TestCheck(t *testing.T) {
	execute(t, "check --device cpu --run ^LEVEL1/nrm2/range").want(statusDone, "").wantText("cpu (", "2 passed, 0 failed, 0 not supported")
	got := execute(t, "check --device cpu --json --run nrm2/range/float32|^fused/.*record").want(statusDone, "").
		wantJSON(fields{"device": "cpu", "passed": 1.0, "failed": 0.0, "not_supported": 0.0})
	if c := got["cases"].([]any)[0].(fields); c["name"] != "level1/nrm2/range/float32" || c["status"] != "passed" {
		t.Errorf("got %v", c)
	}
	execute(t, "check --device cpu --run fused/recording").want(statusFailed, "applies to cpu")
}

func TestCheckKeepsTheOutcomesApart(t *testing.T) {
	var r checkReport
	var stdout strings.Builder
	lacking := fault.New(errors.ErrUnsupported, "cuSPARSE is missing")
	r.record(conform.Outcome{Name: "a", Status: conform.Passed})
	for _, name := range []string{"b", "c"} {
		r.record(conform.Outcome{Name: name, Status: conform.Unsupported, Err: fmt.Errorf("step %s: %w", name, fault.In("blas.F", lacking))})
	}
	if err := r.conclude(console{stdout: &stdout}, false); err != nil {
		t.Error(err)
	}
	for range mostShown + 2 {
		r.record(conform.Outcome{Name: "d", Status: conform.Failed, Err: errors.New("x[3] is 1, want 2\nstack")})
	}
	if err := r.conclude(console{stdout: &stdout}, false); err == nil || err.Error() != "22 of 25 cases failed" {
		t.Errorf("got %v", err)
	}
	outcome{t: t, stdout: stdout.String()}.wantText("2 cases, such as b: cuSPARSE is missing\n", "d: x[3] is 1, want 2\n", "2 more",
		"1 passed, 22 failed, 2 not supported")
}

func TestOps(t *testing.T) {
	execute(t, "ops --device cpu").want(statusDone, "").wantText("cpu (", "\ngemm ", "\nvml.Sin ", " Basalt\n")
	list := execute(t, "ops --device cpu --json").want(statusDone, "").wantJSON(fields{"device": "cpu"})["operations"].([]any)
	if len(list) == 0 || slices.ContainsFunc(list, func(o any) bool { return o.(fields)["library"] != "Basalt" }) {
		t.Errorf("got %v", list)
	}
	r := opsReport{Operations: []operation{
		{Name: "gemm", Library: "MKL", Routine: "?gemm_", MinWork: 4096}, {Name: "csr-product", Missing: "install cuSPARSE"},
	}}
	outcome{t: t, stdout: strings.Join(r.text(), "")}.wantText("?gemm_   from 4,096\n", "csr-product  not supported", "missing    install cuSPARSE")
}

func TestMissingLibraries(t *testing.T) {
	for device, variable := range map[string]string{"mkl": "BASALT_MKL", "openblas": "BASALT_OPENBLAS"} {
		t.Setenv(variable, t.TempDir())
		for _, line := range []string{"ops", "check", "solve poisson2d:3"} {
			o := execute(t, line+" --device "+device).want(statusFailed, "correct "+variable+", or install it with")
			if o.stdout != "" || strings.Contains(o.stderr, ".Open") {
				t.Errorf("%s printed %q and %q", line, o.stdout, o.stderr)
			}
		}
	}
}
