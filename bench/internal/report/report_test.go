package report

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestMessageStaysInItsCell(t *testing.T) {
	row := Result{Status: Failed, Figures: Figures{Note: "a|b\n<c>"}}.Row()
	if want := `| failed | a\|b \<c> |` + "\n"; !strings.HasSuffix(row, want) {
		t.Errorf("row %q, want it to end in %q", row, want)
	}
}

func TestSaveKeepsOtherRowsOfTheSameSetting(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.json")
	for _, step := range []struct {
		host         string
		saved, holds []Result
	}{
		{"one", []Result{{Name: "a", Ratio: 1}, {Name: "b", Ratio: 2}}, []Result{{Name: "a", Ratio: 1}, {Name: "b", Ratio: 2}}},
		{"one", []Result{{Name: "c", Ratio: 3}, {Name: "a", Ratio: 4}}, []Result{{Name: "a", Ratio: 4}, {Name: "b", Ratio: 2}, {Name: "c", Ratio: 3}}},
		{"other", []Result{{Name: "b", Ratio: 5}}, []Result{{Name: "b", Ratio: 5}}},
	} {
		if err := (Run{Threads: 2, Setting: map[string]string{"Host": step.host}, Results: step.saved}).Save(path); err != nil {
			t.Fatal(err)
		}
		if run, err := Load(path); err != nil || !slices.Equal(run.Results, step.holds) {
			t.Errorf("the file holds %v, want %v; %v", run.Results, step.holds, err)
		}
	}
}
