package main

import (
	"strings"
	"testing"

	"github.com/basalt-go/basalt/bench/internal/report"
)

func sample() *page {
	second := report.Figures{Basalt: 1, Unit: report.Seconds}
	return &page{shown: map[row]bool{}, runs: map[string]report.Run{"cpu": {
		Threads: 2, Setting: map[string]string{"Host": "Zen, 2 cores, linux/amd64"},
		Results: []report.Result{
			{Name: "cpu/dot/f64", PeerName: "MKL", Ratio: 8, Target: 1, Status: report.Met, Figures: second},
			{Name: "cpu/dot/f32", PeerName: "MKL", Ratio: 0.5, Target: 1, Status: report.Missed, Figures: second},
		},
	}}}
}

func TestTablesShowWinsAndLosses(t *testing.T) {
	for text, want := range map[string]string{
		`{{table "cpu" "dot"}}`:               "`go run -C bench . -threads 2 -run 'dot'` on Zen, 2 cores (cpu)",
		`{{ratios "dot" "cpu"}}`:              "| cpu/dot | MKL | 8.00× (1 s) | **0.50×** (1 s) | 1.00× |",
		`{{spread "cpu" "(cpu/dot)"}}`:        "| cpu/dot | MKL | 2 | **0.50×** f32 | 2.00× | 8.00× f64 | 1.00× each |",
		`{{misses}}{{table "cpu" "cpu/dot"}}`: "---: |\n| cpu/dot/f32 | cpu | MKL | **0.50×** | 1.00× |\n`",
	} {
		if got, err := sample().fill(text); err != nil || !strings.Contains(string(got), want) {
			t.Errorf("%s gives %q, %v; want %q in it", text, got, err, want)
		}
	}
}

func TestNoResultIsLeftOut(t *testing.T) {
	if _, err := sample().fill(`{{table "cpu" "f64"}}`); err == nil || !strings.Contains(err.Error(), "cpu/dot/f32") {
		t.Errorf("a page without the loss gives %v", err)
	}
}
