// Package report holds the results of benchmarks: as the program prints them, as it stores
// them, and as docs/performance.md is written from them.
package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
)

// Figures is what a benchmark measured. Less is better.
type Figures struct {
	Basalt float64 `json:"basalt"`
	Peer   float64 `json:"peer"`
	Unit   Unit    `json:"unit"`
	Note   string  `json:"note"` // or why there are no figures
}

// Unit is what figures count.
type Unit string

// The units.
const (
	Seconds Unit = "s"
	Bytes   Unit = "B"
	Count   Unit = "count"
)

// Status is how a benchmark ended.
type Status string

// The statuses.
const (
	Met      Status = "met"
	Missed   Status = "missed"
	Measured Status = "no target"
	Skipped  Status = "skipped"
	Failed   Status = "failed"
)

// Result is one row.
type Result struct {
	Name     string  `json:"name"`
	Work     string  `json:"work"`
	PeerName string  `json:"peer_name"`
	Target   float64 `json:"target,omitempty"`
	Ratio    float64 `json:"ratio,omitempty"`
	Status   Status  `json:"status"`
	Figures
}

// Run is the results of one machine at one thread count.
type Run struct {
	Threads int               `json:"threads"`
	Setting map[string]string `json:"setting"` // hardware and versions
	Results []Result          `json:"results"`
}

// Load reads a file that [Run.Save] wrote.
func Load(path string) (r Run, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return r, err
	}
	if err := json.Unmarshal(text, &r); err != nil {
		return r, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

// Save writes the run to a file. The file's rows of other benchmarks stay, unless they
// were measured in another setting.
func (r Run) Save(path string) error {
	old, err := Load(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if old.Threads == r.Threads && agree(old.Setting, r.Setting) {
		maps.Copy(old.Setting, r.Setting)
		for _, result := range r.Results {
			if i := slices.IndexFunc(old.Results, func(o Result) bool { return o.Name == result.Name }); i >= 0 {
				old.Results[i] = result
			} else {
				old.Results = append(old.Results, result)
			}
		}
		r = old
	}
	text, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(text, '\n'), 0o666)
}

// agree reports whether two settings have a host, and say the same wherever both speak.
func agree(a, b map[string]string) bool {
	for key, value := range a {
		if other, ok := b[key]; ok && other != value {
			return false
		}
	}
	return a["Host"] != ""
}
