package main

import (
	"strings"
	"testing"
	"time"

	"github.com/basalt-go/basalt/solve"
)

func TestBarShowsDigitsGained(t *testing.T) {
	var screen strings.Builder
	if newProgress(&screen).solving(1e-8, 0, 1) != nil {
		t.Error("a solve gets a callback without a terminal")
	}
	p := &progress{terminal: &screen, drawn: time.Now().Add(time.Hour)}
	hook := p.solving(1e-8, 0, 1)
	if err := hook(solve.Progress{Iteration: 1, Residual: 1}); err != nil || screen.Len() > 0 {
		t.Errorf("before it was due, the bar drew %q (%v)", screen.String(), err)
	}
	p.drawn = time.Time{}
	if err := hook(solve.Progress{Iteration: 2, Residual: 9.9e-5}); err != nil {
		t.Fatal(err)
	}
	if got := screen.String(); !strings.Contains(got, "residual 9.9e-05") || !strings.Contains(got, "50%") {
		t.Errorf("halfway, the bar drew %q", got)
	}
}
