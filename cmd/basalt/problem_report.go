package main

import (
	"fmt"
	"time"

	"github.com/basalt-go/basalt/solve"
)

// timings are the stages of solve and of eigs.
type timings struct {
	ReadSeconds  float64 `json:"read_seconds"`
	SetupSeconds float64 `json:"setup_seconds"`
	SolveSeconds float64 `json:"solve_seconds"`
}

// timed runs a stage and adds its time to seconds.
func (from inputs) timed(seconds *float64, stage func() error) error {
	defer from.progress.clear()
	start := time.Now()
	err := stage()
	*seconds += time.Since(start).Seconds()
	return err
}

// moveToSetup is for the set-up that a solver has done within the time of the solve.
func (t *timings) moveToSetup(d time.Duration) {
	t.SetupSeconds += d.Seconds()
	t.SolveSeconds -= d.Seconds()
}

func (t *timings) times() string {
	return fmt.Sprintf("read %s, set-up %s, solve %s", duration(t.ReadSeconds), duration(t.SetupSeconds), duration(t.SolveSeconds))
}

func (t *table) addChoice(method, precond, precision, why string) {
	t.add("method", "%s, preconditioner %s, %s", method, precond, precision)
	if why != "" {
		t.add("why", "%s", why)
	}
}

func verdict(converged bool, reason solve.Reason, iterations int) string {
	if converged {
		return "converged in " + counted(iterations, "iteration", "iterations")
	}
	return fmt.Sprintf("NOT converged after %s: %s", counted(iterations, "iteration", "iterations"), reason)
}
