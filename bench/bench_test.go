package main

import (
	"errors"
	"math"
	"testing"
	"time"
	"unsafe"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/bench/internal/report"
)

func TestAgreeRefusesWrongResults(t *testing.T) {
	nan, inf := math.NaN(), math.Inf(1)
	for _, c := range []struct {
		ours, peers []float64
		slack       float64
		want        bool
	}{
		{[]float64{1, 2}, []float64{1, 2.25}, 0.25, true},
		{[]float64{1, 2}, []float64{1, 2.5}, 0.25, false},
		{[]float64{1}, []float64{1, 2}, 1, false},
		{[]float64{nan}, []float64{1}, inf, false},
		{[]float64{nan}, []float64{nan}, 1, false},
		{[]float64{inf}, []float64{inf}, 1, false},
		{[]float64{1}, []float64{1}, nan, false},
	} {
		if err := agree(c.ours, c.peers, within(c.slack)); (err == nil) != c.want {
			t.Errorf("agree(%v, %v) within %v = %v", c.ours, c.peers, c.slack, err)
		}
	}
}

func TestResidualIsChecked(t *testing.T) {
	m := compress(load("poisson2d:3"))
	b, _ := m.times(filled(m.cols, 1))
	for value, want := range map[float64]bool{1: true, 1 + 1e-7: false, math.NaN(): false} {
		if err := checkResidual("x", m, filled(m.cols, value), b); (err == nil) != want {
			t.Errorf("x = %v: %v", value, err)
		}
	}
}

func TestRaceReportsTimeOfOneCall(t *testing.T) {
	costing := func(each time.Duration) side {
		startUp := time.Minute
		return func(calls int) (took time.Duration) {
			took, startUp = startUp+time.Duration(calls)*each, 0
			return took
		}
	}
	s := suite{options: options{rounds: 1}}
	f := s.race(costing(time.Microsecond), costing(time.Second), 0)
	if err := agree([]float64{f.Basalt, f.Peer}, []float64{1e-6, 1}, within(1e-15)); err != nil {
		t.Error(err)
	}
}

func TestEveryEndingHasItsStatus(t *testing.T) {
	for want, measure := range map[report.Status]func() figures{
		report.Met:     func() figures { return figures{Basalt: 1, Peer: 2} },
		report.Missed:  func() figures { return figures{Basalt: 1, Peer: 1.9} },
		report.Skipped: func() figures { return must(figures{}, basalt.ErrUnavailable) },
		report.Failed:  func() figures { return must(figures{}, errors.New("wrong")) },
	} {
		cleaned := false
		r := new(suite).run(benchmark{target: 2, measure: func(t *trial) figures {
			t.atEnd(func() { cleaned = true })
			return measure()
		}})
		if r.Status != want || !cleaned {
			t.Errorf("status %q, want %q; cleaned up: %v", r.Status, want, cleaned)
		}
	}
}

func TestAlignedStartsOnCacheLine(t *testing.T) {
	for n := 1; n < 100; n++ {
		data := randomValues(n, 1)
		got := aligned(data)
		if err := agree(got, data, within(0)); err != nil || uintptr(unsafe.Pointer(&got[0]))%64 != 0 {
			t.Errorf("%d elements at %p: %v", n, got, err)
		}
	}
}
