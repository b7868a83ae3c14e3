package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// located makes the compiler's messages and panics name the page.
func (s snippet) located() string { return fmt.Sprintf("\n//line %s:%d\n%s", s.page, s.line, s.code) }

// declarations returns the functions and types of a snippet that consists of those, without its imports.
func (s snippet) declarations() (string, bool) {
	source := s.code
	if !strings.HasPrefix(source, "package ") {
		source = "package p;" + source
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return "", false
	}
	for _, d := range file.Decls {
		if general, ok := d.(*ast.GenDecl); !ok || general.Tok != token.IMPORT {
			start := int(d.Pos()) - 1
			s.line, s.code = s.line+strings.Count(source[:start], "\n"), source[start:]
			s.code = strings.Replace(s.code, "func main()", "func mainOf"+title(s.page)+"()", 1)
			return s.located(), true
		}
	}
	return "", false
}

// title turns docs/dense-eigen.md into Denseeigen.
func title(page string) string {
	name := strings.NewReplacer("docs/", "", ".md", "", "-", "").Replace(page)
	return strings.ToUpper(name[:1]) + strings.ToLower(name[1:])
}

// statements returns the snippet as a function that is called at once. Errors are checked and variables
// used. A declaration opens a scope, so that a page may show two ways to make the same variable.
func (s snippet) statements() (string, error) {
	const before = "package p; func _() {"
	source := before + s.located() + "}"
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	type insertion struct {
		at   token.Pos
		text string
	}
	var insertions []insertion
	ast.Inspect(file, func(n ast.Node) bool {
		if block, ok := n.(*ast.BlockStmt); ok {
			for _, statement := range block.List {
				if a, ok := statement.(*ast.AssignStmt); ok {
					insertions = append(insertions, insertion{a.End(), uses(a)})
					if a.Tok == token.DEFINE {
						insertions = append(insertions, insertion{a.Pos(), "{"}, insertion{block.Rbrace, "}"})
					}
				}
			}
		}
		return true
	})
	slices.SortStableFunc(insertions, func(a, b insertion) int { return cmp.Compare(b.at, a.at) })
	for _, i := range insertions {
		source = source[:i.at-1] + i.text + source[i.at-1:]
	}
	return "check(func() (err error) {" + source[len(before):len(source)-1] + "\nreturn nil }())", nil
}

// uses returns statements that check the error and use the variables of an assignment.
func uses(a *ast.AssignStmt) (statements string) {
	for _, left := range a.Lhs {
		switch name, ok := left.(*ast.Ident); {
		case !ok || name.Name == "_":
		case name.Name == "err":
			statements += "; check(err)"
		default:
			statements += "; _ = " + name.Name
		}
	}
	return statements
}
