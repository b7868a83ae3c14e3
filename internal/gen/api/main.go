// Command api compares a module's public API with the record in its api.txt, which has one line for
// each feature that users can rely on. It fails if a line is gone or a feature is not recorded.
//
//	go run -C internal/gen ./api ../..          check
//	go run -C internal/gen ./api -write ../..   record additions; it never drops a line
//
// It also lists the features that mention a type which users cannot name.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	log.SetFlags(0)
	write := flag.Bool("write", false, "add new features to the record")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: api [-write] MODULE-FOLDER")
	}
	m, err := load(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	features, exposing := describe(m)
	for _, feature := range exposing {
		fmt.Println("exposes an internal type:", feature)
	}
	if err := reconcile(filepath.Join(flag.Arg(0), "api.txt"), features, *write); err != nil {
		log.Fatal(err)
	}
}

// reconcile compares sorted features with the record at path, and if write is set adds those that are new.
func reconcile(path string, features []string, write bool) error {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	slices.Sort(recorded)
	gone, added := without(recorded, features, "-"), without(features, recorded, "+")
	switch {
	case gone != "":
		return fmt.Errorf("the API no longer has the lines of %s marked -, which would break users' programs:%s%s", path, gone, added)
	case added == "":
		return nil
	case !write:
		return fmt.Errorf("%s lacks these features; if they are to be kept for ever, record them with -write:%s", path, added)
	}
	return os.WriteFile(path, []byte(strings.Join(features, "\n")+"\n"), 0o644)
}

// without lists the lines that are not among the sorted others, each behind a mark.
func without(lines, others []string, mark string) string {
	var list strings.Builder
	for _, line := range lines {
		if _, found := slices.BinarySearch(others, line); !found {
			fmt.Fprintf(&list, "\n%s %s", mark, line)
		}
	}
	return list.String()
}
