package main

import (
	"strings"
	"testing"
)

func TestErrorsAreCheckedOnThePagesLines(t *testing.T) {
	const key = `snippet("a.md", 1)`
	got, err := assemble(key, map[string]snippet{key: {"a.md", "x, err := f() // one\nerr = g(x)\n", 7}})
	if want := "//line a.md:7\n{x, err := f(); _ = x; check(err) // one\nerr = g(x); check(err)\n}"; err != nil || !strings.Contains(got, want) {
		t.Errorf("got %q, %v; want %q in it", got, err, want)
	}
}

func TestEverySnippetIsRun(t *testing.T) {
	_, err := assemble(`snippet("a.md", 2)`, map[string]snippet{`snippet("a.md", 1)`: {}})
	if err == nil || !strings.Contains(err.Error(), `1) is not in internal`) || !strings.Contains(err.Error(), `2) is not in the docs`) {
		t.Errorf("got %v", err)
	}
}
