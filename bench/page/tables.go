package main

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/basalt-go/basalt/bench/internal/report"
)

// page has the functions of the template.
type page struct {
	runs  map[string]report.Run // by the name of the file
	shown map[row]bool
}

type row struct {
	run string
	report.Result
}

func (p *page) rows() iter.Seq[row] {
	return func(yield func(row) bool) {
		for _, run := range slices.Sorted(maps.Keys(p.runs)) {
			for _, r := range p.runs[run].Results {
				if !yield(row{run, r}) {
					return
				}
			}
		}
	}
}

// take returns the rows of a run that match, and marks them as shown.
func (p *page) take(run, pattern string) ([]row, error) {
	matcher, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	var rows []row
	for _, r := range p.runs[run].Results {
		if matcher.MatchString(r.Name) {
			rows, p.shown[row{run, r}] = append(rows, row{run, r}), true
		}
	}
	if rows == nil {
		return nil, fmt.Errorf("%s has no result that matches %s", run, pattern)
	}
	return rows, nil
}

// caption returns the command that measures a table again, and where it ran.
func (p *page) caption(run, pattern string) string {
	r := p.runs[run]
	hardware, _, _ := strings.Cut(r.Setting["Host"], ", linux")
	if _, gpu, ok := strings.Cut(r.Setting["Basalt on cuda"], "("); ok {
		hardware = strings.TrimSuffix(gpu, ")")
	}
	return fmt.Sprintf("`go run -C bench . -threads %d -run '%s'` on %s (%s)\n\n", r.Threads, pattern, hardware, run)
}

// settings lists the hardware and the peers of every run.
func (p *page) settings() string {
	lines := report.Line("run", "hardware and versions") + report.Line("---", "---")
	for _, run := range slices.Sorted(maps.Keys(p.runs)) {
		items := strings.Split(strings.TrimSpace(p.runs[run].List())[len("- "):], "\n- ")
		lines += report.Line(fmt.Sprintf("[%s](../bench/results/%[1]s.json)", run), report.Plain(strings.Join(items, "; ")))
	}
	return lines
}

// misses lists every missed target, the furthest first.
func (p *page) misses() string {
	missed := slices.DeleteFunc(slices.Collect(p.rows()), func(r row) bool { return r.Status != report.Missed })
	slices.SortStableFunc(missed, func(a, b row) int { return cmp.Compare(a.Ratio/a.Target, b.Ratio/b.Target) })
	lines := report.Line("benchmark", "run", "against", "ratio", "target") + report.Line("---", "---", "---", "---:", "---:")
	for _, r := range missed {
		lines += report.Line(r.Name, r.run, report.Plain(r.PeerName), r.ratio(), r.Goal())
	}
	return lines
}

// table has a line for each benchmark, with its note if that is asked for.
func (p *page) table(run, pattern string, columns ...string) (string, error) {
	rows, err := p.take(run, pattern)
	width := 6 + len(columns)
	lines := p.caption(run, pattern) + report.Line(append([]string{"benchmark", "against", "Basalt", "peer", "ratio", "target"}, columns...)...) +
		report.Line([]string{"---", "---", "---:", "---:", "---:", "---:", "---"}[:width]...)
	for _, r := range rows {
		cells := []string{r.Name, report.Plain(r.PeerName), r.Unit.Format(r.Basalt), r.Unit.Format(r.Peer), r.ratio(), r.Goal(), report.Plain(r.Note)}
		lines += report.Line(cells[:width]...)
	}
	return lines, err
}

var precision = regexp.MustCompile(`/f(?:loat)?(64|32)$`)

// ratios has a line for each benchmark that exists in both precisions, and for each run a pair of columns.
func (p *page) ratios(pattern string, runs ...string) (string, error) {
	var captions string
	var names []string
	heading, rule := []string{"benchmark", "against"}, []string{"---", "---"}
	lines := map[string][]string{}
	for i, run := range runs {
		rows, err := p.take(run, pattern)
		if err != nil {
			return "", err
		}
		captions += p.caption(run, pattern)
		threads := ""
		if len(runs) > 1 {
			threads = fmt.Sprintf(", threads: %d", p.runs[run].Threads)
		}
		heading, rule = append(heading, "float64"+threads, "float32"+threads), append(rule, "---:", "---:")
		for _, r := range rows {
			name := precision.ReplaceAllString(r.Name, "")
			if lines[name] == nil {
				names, lines[name] = append(names, name), append([]string{name, report.Plain(r.PeerName)}, make([]string, 2*len(runs)+1)...)
			}
			column := 2 + 2*i
			if name != r.Name && strings.HasSuffix(r.Name, "32") {
				column++
			}
			lines[name][column], lines[name][2+2*len(runs)] = fmt.Sprintf("%s (%s)", r.ratio(), r.Unit.Format(r.Basalt)), r.Goal()
		}
	}
	all := captions + report.Line(append(heading, "target")...) + report.Line(append(rule, "---:")...)
	for _, name := range names {
		all += report.Line(lines[name]...)
	}
	return all, nil
}

// spread has a line for each of the groups into which a pattern's first parentheses divide its benchmarks.
func (p *page) spread(run, pattern string) (string, error) {
	rows, err := p.take(run, pattern)
	if err != nil {
		return "", err
	}
	var names []string
	groups := map[string][]row{}
	matcher := regexp.MustCompile(pattern)
	for _, r := range rows {
		if r.Ratio == 0 || strings.HasSuffix(r.Name, "/mean") {
			continue
		}
		name := matcher.FindStringSubmatch(r.Name)[1]
		if groups[name] == nil {
			names = append(names, name)
		}
		groups[name] = append(groups[name], r)
	}
	lines := p.caption(run, pattern) + report.Line("benchmarks", "against", "count", "lowest", "geometric mean", "highest", "target") +
		report.Line("---", "---", "---:", "---:", "---:", "---:", "---")
	for _, name := range names {
		lines += p.summary(name, groups[name])
	}
	return lines, nil
}

func (p *page) summary(name string, group []row) string {
	slices.SortStableFunc(group, func(a, b row) int { return cmp.Compare(a.Ratio, b.Ratio) })
	lowest, highest := group[0], group[len(group)-1]
	var logs float64
	var targets []string
	for _, r := range group {
		logs += math.Log(r.Ratio)
		if each := r.Goal() + " each"; r.Target > 0 && !slices.Contains(targets, each) {
			targets = append(targets, each)
		}
	}
	for _, r := range p.runs[lowest.run].Results {
		if r.Name == name+"/mean" && r.Target > 0 {
			targets = append(targets, r.Goal()+" for the mean")
		}
	}
	named := func(r row) string { return r.ratio() + " " + report.Plain(strings.TrimPrefix(r.Name, name+"/")) }
	return report.Line(name, report.Plain(lowest.PeerName), fmt.Sprint(len(group)), named(lowest),
		report.Ratio(math.Exp(logs/float64(len(group)))), named(highest), strings.Join(targets, ", "))
}

// ratio is bold if it misses its target.
func (r row) ratio() string {
	if r.Status == report.Missed {
		return "**" + report.Ratio(r.Ratio) + "**"
	}
	return report.Ratio(r.Ratio)
}
