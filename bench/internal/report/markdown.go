package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/basalt-go/basalt/internal/hostmem"
)

// Heading stands above the lines of [Result.Row].
const Heading = "| benchmark | against | Basalt | peer | ratio | target | status | notes (Basalt / peer) |\n" +
	"| --- | --- | ---: | ---: | ---: | ---: | --- | --- |\n"

// Row returns the result as a line of a table.
func (r Result) Row() string {
	return Line(Plain(r.Name), Plain(r.PeerName), r.Unit.Format(r.Basalt), r.Unit.Format(r.Peer), Ratio(r.Ratio), r.Goal(), string(r.Status), Plain(r.Note))
}

// Goal returns the target: a least ratio, or for a count its limit.
func (r Result) Goal() string {
	if r.Unit == Count {
		return "≤ " + r.Unit.Format(r.Peer)
	}
	return Ratio(r.Target)
}

// List returns the setting, with an item for each entry.
func (r Run) List() string {
	var list strings.Builder
	for _, key := range slices.Sorted(maps.Keys(r.Setting)) {
		fmt.Fprintf(&list, "- %s: %s\n", key, r.Setting[key])
	}
	return list.String()
}

// Line joins cells to a line of a table.
func Line(cells ...string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// Plain keeps a text from being read as Markdown or ending its cell.
var Plain = strings.NewReplacer("\n", " ", `\`, `\\`, "|", `\|`, "<", `\<`, "*", `\*`, "`", "\\`", "[", `\[`).Replace

// Ratio formats a ratio, and leaves 0 blank.
func Ratio(ratio float64) string {
	if ratio == 0 {
		return ""
	}
	return fmt.Sprintf("%.2f×", ratio)
}

// Format returns a figure to three digits, with its unit.
func (u Unit) Format(value float64) string {
	switch u {
	case Seconds:
		units := []string{"s", "ms", "µs", "ns"}
		for len(units) > 1 && value < 0.9995 {
			value, units = value*1000, units[1:]
		}
		return fmt.Sprintf("%.3g %s", value, units[0])
	case Bytes:
		return hostmem.Size(value)
	case Count:
		return fmt.Sprintf("%.3g", value)
	}
	return ""
}
