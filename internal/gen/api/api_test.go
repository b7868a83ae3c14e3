package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// sample is a module, with each file's name after "-- ".
const sample = `-- go.mod
module example.test/lib
go 1.26
-- cmd/tool/main.go
package main
func Exported() {}
func main() {}
-- sub/sub.go
package sub
import "example.test/lib"
type Failure = lib.Fault
-- internal/core/core.go
package core
type Array[T any] struct{ data []T }
func (*Array[T]) Unreachable() {}
type Fault struct{ Row int }
func (*Fault) Error() string { return "" }
type Base struct{ Depth int; Tol string }
func (Base) Promoted() {}
type Leaked struct{ Count int }
-- lib.go
package lib
import "example.test/lib/internal/core"
const Most = 1 << 4
var Default *Options
type Float interface{ float32 | float64 }
type Vector[T Float] core.Array[T]
func (v *Vector[T]) At(index int) T { return 0 }
func (v *Vector[T]) isArray(T) {}
type Array[T Float] interface{ At(int) T; isArray(T) }
type Operator interface{ Apply(dst []byte) error }
type Fault = core.Fault
type base = core.Base
type Options struct {
	base
	Tol float64 ` + "`json:\"tol\"`" + `
	private int
}
func (Options) Valid() bool { return true }
func Scale[E Float](x *Vector[E], by ...E) (n int, err *Fault) { return }
func Leak() <-chan core.Leaked { return nil }
`

const sampleAPI = `internal/core: field Leaked.Count int
internal/core: type Leaked is comparable
lib: const Most untyped int = 16
lib: field Fault.Row int
lib: field Options.Depth int, promoted
lib: field Options.Tol float64, json "tol"
lib: func Leak() <-chan internal/core.Leaked
lib: func Scale[$0 lib.Float](*lib.Vector[$0], ...$0) (int, *lib.Fault)
lib: method (*Fault) Error() string
lib: method (*Vector) At(int) $0
lib: method (Array) At(int) $0
lib: method (Options) Promoted()
lib: method (Options) Valid() bool
lib: package lib
lib: type *Vector implements lib.Array
lib: type Array[$0 lib.Float] interface, sealed
lib: type Fault is comparable
lib: type Fault struct
lib: type Float float32 | float64
lib: type Operator interface{Apply([]uint8) error}
lib: type Options is comparable
lib: type Options struct
lib: type Vector[$0 lib.Float] struct
lib: var Default *lib.Options
sub: package sub
sub: type Failure = lib.Fault
`

func describeText(t *testing.T, text string) (features, exposing []string) {
	t.Helper()
	files, folder := fstest.MapFS{}, t.TempDir()
	for _, file := range strings.Split(text, "-- ")[1:] {
		name, content, _ := strings.Cut(file, "\n")
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	if err := os.CopyFS(folder, files); err != nil {
		t.Fatal(err)
	}
	m, err := load(folder)
	if err != nil {
		t.Fatal(err)
	}
	return describe(m)
}

func TestOnlyWhatUsersReachIsDescribed(t *testing.T) {
	features, exposing := describeText(t, sample)
	if got := strings.Join(features, "\n") + "\n"; got != sampleAPI {
		t.Errorf("got\n%s", got)
	}
	if want := []string{"lib: func Leak() <-chan internal/core.Leaked"}; !slices.Equal(exposing, want) {
		t.Errorf("internal types are said to be exposed by %q", exposing)
	}
}

func TestChanges(t *testing.T) {
	const same, addition, breaking = "", "record them with -write", "would break"
	for _, c := range []struct{ name, old, new, want string }{
		{"parameter renamed", "index int", "i int", same},
		{"type parameter renamed", "[E Float](x *Vector[E], by ...E)", "[F Float](x *Vector[F], by ...F)", same},
		{"byte spelled out", "[]byte", "[]uint8", same},
		{"private field added", "private int", "private, more int", same},
		{"unreachable method removed", "Unreachable", "unreachable", same},
		{"seal renamed", "isArray", "sealArray", same},
		{"alias made the declaration", "type Fault = core.Fault", "type Fault struct{ Row int }\nfunc (*Fault) Error() string { return ``}", same},

		{"function added", "const Most", "func New() {}\nconst Most", addition},
		{"field added", "private int", "Public int", addition},
		{"package added", "package main\n", "package tool\n", addition},
		{"sealed interface grown", "type Array[T Float] interface{", "func (*Vector[T]) Free() {}\ntype Array[T Float] interface{ Free();", addition},

		{"function removed", "func Scale", "func scale", breaking},
		{"parameter changed", "by ...E", "by []E", breaking},
		{"result changed", "(n int,", "(n int64,", breaking},
		{"method removed", "Valid", "valid", breaking},
		{"receiver made a pointer", "func (Options)", "func (*Options)", breaking},
		{"promoted method removed", "Promoted", "promoted", breaking},
		{"field changed", "Tol float64", "Tol float32", breaking},
		{"promoted field removed", "Depth", "depth", breaking},
		{"field behind an alias removed", "Row", "row", breaking},
		{"field of an exposed type removed", "Count", "count", breaking},
		{"JSON key changed", `"tol"`, `"tol,omitempty"`, breaking},
		{"constant changed", "1 << 4", "1 << 5", breaking},
		{"constant given a type", "Most =", "Most int =", breaking},
		{"variable changed", "Default *Options", "Default Options", breaking},
		{"constraint narrowed", "float32 | float64", "float64", breaking},
		{"type parameter added", "[E Float]", "[E, F Float]", breaking},
		{"no longer comparable", "private int", "private []int", breaking},
		{"open interface grown", "[]byte) error", "[]byte) error; Dims() int", breaking},
		{"open interface sealed", "[]byte) error", "[]byte) error; seal()", breaking},
		{"sealed interface no longer implemented", "func (v *Vector[T]) isArray(T) {}", "", breaking},
		{"package removed", "-- sub/", "-- internal/sub/", breaking},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if !strings.Contains(sample, c.old) {
				t.Fatalf("the sample has no %q", c.old)
			}
			features, _ := describeText(t, strings.ReplaceAll(sample, c.old, c.new))
			record := filepath.Join(t.TempDir(), "api.txt")
			if err := os.WriteFile(record, []byte(sampleAPI), 0o644); err != nil {
				t.Fatal(err)
			}
			if err := reconcile(record, features, false); (err == nil) != (c.want == same) || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("checking gave %v, want %q", err, c.want)
			}
			want := sampleAPI
			if c.want == addition {
				want = strings.Join(features, "\n") + "\n"
			}
			err := reconcile(record, features, true)
			if written, _ := os.ReadFile(record); (err != nil) != (c.want == breaking) || string(written) != want {
				t.Errorf("writing gave %v and\n%s", err, written)
			}
		})
	}
}
