// Command snippets writes a program that runs every Go snippet of the docs.
//
//	go run -C internal/gen ./snippets ../.. > program.go
//
// The program is given.go.txt, which sets up what each snippet takes for granted. There a line
// snippet("docs/fft.md", 1) stands for that page's first snippet, with a check after each
// statement that sets err. A snippet of declarations goes to the end of the program instead.
package main

import (
	_ "embed"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

//go:embed given.go.txt
var given string

var (
	fenced = regexp.MustCompile("(?ms)^```go\n(.*?)^```$")
	marker = regexp.MustCompile(`snippet\("[^"]+", \d+\)`)
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: snippets CHECKOUT")
	}
	snippets, err := read(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	program, err := assemble(given, snippets)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(program)
}

type snippet struct {
	page, code string
	line       int // of its first line of code
}

// read returns the snippets of all pages, by their markers.
func read(root string) (map[string]snippet, error) {
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil {
		return nil, err
	}
	snippets := map[string]snippet{}
	for _, path := range append(pages, filepath.Join(root, "README.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		page, _ := filepath.Rel(root, path) // it was joined to root
		page = filepath.ToSlash(page)
		for i, at := range fenced.FindAllSubmatchIndex(text, -1) {
			line := 1 + strings.Count(string(text[:at[2]]), "\n")
			snippets[fmt.Sprintf("snippet(%q, %d)", page, i+1)] = snippet{page, string(text[at[2]:at[3]]), line}
		}
	}
	return snippets, nil
}

// assemble replaces the markers. Each snippet must have one.
func assemble(given string, snippets map[string]snippet) (string, error) {
	unused := maps.Clone(snippets)
	var declarations string
	var problems []string
	program := marker.ReplaceAllStringFunc(given, func(key string) string {
		s, ok := snippets[key]
		if delete(unused, key); !ok {
			problems = append(problems, key+" is not in the docs")
			return ""
		}
		if code, ok := s.declarations(); ok {
			declarations += code
			return ""
		}
		code, err := s.statements()
		if err != nil {
			problems = append(problems, err.Error())
		}
		return code
	})
	for _, key := range slices.Sorted(maps.Keys(unused)) {
		problems = append(problems, key+" is not in internal/gen/snippets/given.go.txt")
	}
	if problems != nil {
		return "", fmt.Errorf("%s", strings.Join(problems, "\n"))
	}
	return program + declarations, nil
}
