// Command page writes docs/performance.md from the results in bench/results, and from the
// text in performance.md.tmpl. It runs in the folder bench.
package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/basalt-go/basalt/bench/internal/report"
)

//go:embed performance.md.tmpl
var text string

func main() {
	log.SetFlags(0)
	if err := write(filepath.Join("..", "docs", "performance.md")); err != nil {
		log.Fatal("page: ", err)
	}
}

func write(path string) error {
	files, err := filepath.Glob(filepath.Join("results", "*.json"))
	if err != nil {
		return err
	}
	p := &page{runs: map[string]report.Run{}, shown: map[row]bool{}}
	for _, file := range files {
		if p.runs[strings.TrimSuffix(filepath.Base(file), ".json")], err = report.Load(file); err != nil {
			return err
		}
	}
	filled, err := p.fill(text)
	if err != nil {
		return err
	}
	return os.WriteFile(path, filled, 0o666)
}

// fill executes a template. No result may have failed, or be left out of its tables.
func (p *page) fill(text string) ([]byte, error) {
	t, err := template.New("performance").Funcs(template.FuncMap{
		"settings": p.settings, "misses": p.misses, "table": p.table, "ratios": p.ratios, "spread": p.spread,
	}).Parse(text)
	if err != nil {
		return nil, err
	}
	var filled bytes.Buffer
	if err := t.Execute(&filled, nil); err != nil {
		return nil, err
	}
	for r := range p.rows() {
		if r.Status == report.Failed {
			return nil, fmt.Errorf("%s of %s failed: %s", r.Name, r.run, r.Note)
		}
		if !p.shown[r] {
			return nil, fmt.Errorf("no table shows %s of %s", r.Name, r.run)
		}
	}
	return filled.Bytes(), nil
}
