package figures

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"html/template"
	"image/png"
	"io"
	"time"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/trace"
)

// Page describes a solve. All its strings are shown as text, whatever they hold.
type Page struct {
	Title, Subtitle string
	Solved          bool
	Verdict         string // such as "converged"
	Diagnosis       string // why it is not solved

	Choice, Matrix []Fact
	Comments       string // of the matrix's file
	Pattern        *Pattern

	Direct              bool // an iteration is a substitution with factors
	Iterations          int
	History             []float64 // as in solve.Result
	Residual, Tolerance float64

	// With several right-hand sides, the figures above are those of column Worst, counted from 1.
	Columns            []Fact // some or all
	ColumnCount, Worst int

	Stages []Stage
	Trace  trace.Summary
}

// Fact is a line of a list.
type Fact struct{ Label, Text string }

// Stage is a part of the whole run.
type Stage struct {
	Name string
	Time time.Duration
}

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	style string
)

// WriteHTML writes the page as one file, which has no script and refers to no other.
func (p *Page) WriteHTML(w io.Writer) error {
	pattern, err := p.Pattern.view()
	if err != nil {
		return err
	}
	var total time.Duration
	for _, s := range p.Stages {
		total += s.Time
	}
	page := template.Must(template.New("page").Funcs(template.FuncMap{
		"grouped": grouped, "figure": figure, "duration": duration, "percent": percent, "finite": elem.IsFinite[float64], "share": share,
	}).Parse(pageSource))
	return page.Execute(w, struct {
		*Page
		Style       template.CSS
		Spy         patternView
		Convergence *convergence
		Total       time.Duration
		Timings     []timing
	}{p, template.CSS(style), pattern, newConvergence(p.History, p.Tolerance, p.Residual), total, timings(p.Trace)})
}

// patternView is a pattern as the page lays it out.
type patternView struct {
	Source           template.URL
	Width, Height    int
	Share            float64 // of the width that a square matrix gets
	Indent, Overhang int     // characters in the longest label of a row, and of a column
	Rows, Columns    []tick
	Cell             string // the part of the matrix in one, unless that is one place
	Fullest          int
}

func (p *Pattern) view() (patternView, error) {
	var picture bytes.Buffer
	err := png.Encode(&picture, p.picture())
	// A phone shows the picture at a third of its size, with text of the usual size.
	v := patternView{
		Source: template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(picture.Bytes())),
		Width:  p.across.pixels, Height: p.down.pixels, Share: float64(p.across.pixels) / longSide,
		Indent: len(grouped(p.down.length)), Overhang: len(grouped(p.across.length)),
		Rows: p.down.ticks(longSide / 6), Columns: p.across.ticks(max(3*textWidth(grouped(p.across.length)), longSide/6)), Fullest: p.fullest,
	}
	if p.binned() {
		v.Cell = grouped(p.down.perCell) + " × " + grouped(p.across.perCell)
	}
	return v, err
}
