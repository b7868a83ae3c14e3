package main

import (
	"fmt"
	"io"
	"math"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/basalt-go/basalt/solve"
)

const (
	redrawEvery = 100 * time.Millisecond
	barSteps    = 1000
)

// progress is a bar on a terminal. It is first drawn after redrawEvery, so quick
// work shows none. A nil *progress draws nothing and costs nothing.
type progress struct {
	terminal io.Writer
	bar      *progressbar.ProgressBar
	drawn    time.Time
}

// newProgress returns nil unless w is a terminal.
func newProgress(w io.Writer) *progress {
	if !isTerminal(w) {
		return nil
	}
	return &progress{terminal: w, drawn: time.Now()}
}

// reading returns the hook for matio.ReadOptions.
func (p *progress) reading() func(done, total int64) {
	if p == nil {
		return nil
	}
	return func(done, total int64) {
		if p.due() {
			p.draw(fmt.Sprintf("reading %4d MB", done/1e6), float64(done)/float64(total))
		}
	}
}

// solving returns the hook for solve.Options. The bar is the share of the digits
// gained, of those between the first residual and the tolerance, after so many of all columns.
func (p *progress) solving(tolerance float64, done, columns int) func(solve.Progress) error {
	if p == nil {
		return nil
	}
	var first float64
	best := math.Inf(1)
	return func(at solve.Progress) error {
		if first == 0 {
			first = at.Residual
		}
		if at.Residual < best {
			best = at.Residual
		}
		if p.due() {
			label := fmt.Sprintf("iteration %5d  residual %.1e", at.Iteration, at.Residual)
			if columns > 1 {
				label = fmt.Sprintf("column %d  %s", done+1, label)
			}
			gained := min(math.Log(best/first)/math.Log(tolerance/first), 1)
			p.draw(label, (float64(done)+gained)/float64(columns))
		}
		return nil
	}
}

// checking shows the case that is about to run, after done of total.
func (p *progress) checking(name string, done, total int) {
	if p != nil && p.due() {
		p.draw(fmt.Sprintf("%-36.36s", name), float64(done)/float64(total))
	}
}

func (p *progress) due() bool { return time.Since(p.drawn) >= redrawEvery }

// draw shows a negative or NaN fraction as 0. A failure to draw is no reason to stop working.
func (p *progress) draw(label string, fraction float64) {
	if p.bar == nil {
		p.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(p.terminal), progressbar.OptionSetWidth(24),
			progressbar.OptionSetDescription(label), progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false))
	}
	if !(fraction > 0) {
		fraction = 0
	}
	_ = p.bar.Set(int(min(fraction*barSteps, barSteps-1))) // a full bar would draw no more
	p.bar.Describe(label)
	p.drawn = time.Now()
}

// clear erases the bar, until the next call of a hook.
func (p *progress) clear() {
	if p != nil && p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
