package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// module has the packages that another module can import.
type module struct {
	path   string
	public []*types.Package
}

// listed is a package as go list describes it.
type listed struct {
	ImportPath, Name, Dir string
	GoFiles               []string
	ImportMap             map[string]string
	DepOnly               bool
	Module                struct{ Path string }
}

type importer func(path string) (*types.Package, error)

func (f importer) Import(path string) (*types.Package, error) { return f(path) }

// load checks the declarations of the module in a folder. It works from source, and compiles nothing.
func load(folder string) (*module, error) {
	list := exec.Command("go", "list", "-C", folder, "-deps", "-json=ImportPath,Name,Dir,GoFiles,ImportMap,DepOnly,Module", "./...")
	list.Env, list.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	output, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	m, checked := new(module), map[string]*types.Package{"unsafe": types.Unsafe}
	positions := token.NewFileSet()
	for packages := json.NewDecoder(bytes.NewReader(output)); packages.More(); { // imports come first
		var p listed
		if err := packages.Decode(&p); err != nil {
			return nil, err
		}
		if p.Name == "main" || p.ImportPath == "unsafe" || len(p.GoFiles) == 0 {
			continue
		}
		if checked[p.ImportPath], err = p.check(positions, checked); err != nil {
			return nil, err
		}
		if !p.DepOnly && !isInternal(p.ImportPath) {
			m.path, m.public = p.Module.Path, append(m.public, checked[p.ImportPath])
		}
	}
	return m, nil
}

func (p listed) check(positions *token.FileSet, checked map[string]*types.Package) (*types.Package, error) {
	var files []*ast.File
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(positions, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	config := types.Config{IgnoreFuncBodies: true, Importer: importer(func(path string) (*types.Package, error) {
		if vendored, ok := p.ImportMap[path]; ok {
			path = vendored
		}
		return checked[path], nil
	})}
	return config.Check(p.ImportPath, positions, files, nil)
}

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

// exported returns what the public packages declare for users.
func (m *module) exported() (objects []types.Object) {
	for _, p := range m.public {
		for _, name := range p.Scope().Names() {
			if token.IsExported(name) {
				objects = append(objects, p.Scope().Lookup(name))
			}
		}
	}
	return objects
}

// nameOf returns a package's path within the module, or the whole of another module's.
func (m *module) nameOf(p *types.Package) string {
	if p.Path() == m.path {
		return p.Name()
	}
	return strings.TrimPrefix(p.Path(), m.path+"/")
}
