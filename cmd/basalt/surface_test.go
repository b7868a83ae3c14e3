package main

import (
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/basalt-go/basalt/doctor"
	"github.com/basalt-go/basalt/matio"
)

func quietRoot() *cobra.Command { return rootCommand(console{stdout: io.Discard, stderr: io.Discard}) }

func allCommands() []*cobra.Command { root := quietRoot(); return append(offered(root), root) }

var reports = map[string]any{
	"solve": solveReport{}, "eigs": eigsReport{}, "info": infoReport{}, "doctor": doctor.Report{},
	"ops": opsReport{}, "check": checkReport{}, "version": versionReport{}, "basalt": versionReport{},
}

// jsonKeys lists the keys within a value, each with the kind of its value, and ? if it may be absent.
func jsonKeys(path string, t reflect.Type, optional string) (keys []string) {
	switch kind := t.Kind().String(); t.Kind() {
	case reflect.Pointer:
		return jsonKeys(path, t.Elem(), optional)
	case reflect.Slice:
		return jsonKeys(path+"[]", t.Elem(), optional)
	case reflect.Struct:
		for _, f := range reflect.VisibleFields(t) {
			if name, option, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" {
				keys = append(keys, jsonKeys(path+"."+name, f.Type, strings.Repeat("?", min(len(option), 1)))...)
			}
		}
		return keys
	default:
		return []string{path + " " + strings.TrimRight(kind, "2346") + optional}
	}
}

// Scripts rely on every line of the record. Lines may be added, and none removed.
func TestFlagsAndKeysAreKept(t *testing.T) {
	var have []string
	for _, cmd := range allCommands() {
		name := cmd.Name()
		have = append(have, cmd.Use)
		for _, f := range flagsOf(cmd) {
			flag := name + " --" + f.Name
			have = append(have, flag+" "+f.Value.Type())
			if f.Shorthand != "" {
				have = append(have, flag+" -"+f.Shorthand)
			}
			if c, isChoice := f.Value.(choice); isChoice {
				for _, value := range c.names {
					have = append(have, flag+"="+value)
				}
			}
		}
		if cmd.Flag("json") != nil {
			have = append(have, jsonKeys(name+" ", reflect.TypeOf(reports[name]), "")...)
		}
	}
	const record = "testdata/flags-and-keys.txt"
	recorded := strings.FieldsFunc(contents(t, record), func(r rune) bool { return r == '\n' || r == '\r' })
	without := func(a, b []string) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(a), func(line string) bool { return slices.Contains(b, line) }), "\n")
	}
	if gone := without(recorded, have); gone != "" {
		t.Errorf("these are gone, which breaks users' scripts:\n%s", gone)
	}
	if added := without(have, recorded); added != "" {
		t.Errorf("add to %s:\n%s", record, added)
	}
}

func TestExamplesParse(t *testing.T) {
	t.Setenv("BASALT_DEVICE", "")
	call, word := regexp.MustCompile(`(?m)(?:^ *|\| |\(|\./|-n \d+ )basalt ((?:'[^']*'|[^|)>#\n])+)`), regexp.MustCompile(`'[^']*'|\S+`)
	var examples []string
	for _, cmd := range allCommands() {
		if calls := call.FindAllString(cmd.Example, -1); len(calls) != strings.Count(cmd.Example, "\n")+1 {
			t.Errorf("%s needs examples, one on each line: %q", cmd.Name(), cmd.Example)
		}
		execute(t, strings.TrimPrefix(cmd.CommandPath(), "basalt")+" --help").want(statusDone, "").wantText(cmd.Example)
		examples = append(examples, cmd.Example)
	}
	examples = append(examples, regexp.MustCompile("(?s)```sh.*?```").FindAllString(contents(t, "../../docs/command.md"), -1)...)
	for _, found := range call.FindAllStringSubmatch(strings.Join(examples, "\n"), -1) {
		root, args := quietRoot(), word.FindAllString(found[1], -1)
		for k := range args {
			args[k] = strings.Trim(args[k], "'")
		}
		for _, sub := range root.Commands() {
			sub.RunE = func(*cobra.Command, []string) error { return nil }
		}
		if root.SetArgs(args); root.Execute() != nil {
			t.Errorf("basalt %s: %v", found[1], root.Execute())
		}
	}
}

func TestEveryOptionThatMessagesNameIsAFlag(t *testing.T) {
	convert := convertCommand(console{})
	for _, options := range []reflect.Type{reflect.TypeFor[matio.ReadOptions](), reflect.TypeFor[matio.WriteOptions]()} {
		for f := range options.Fields() {
			flag := optionFlags.Replace(options.Name() + "." + f.Name)
			if !slices.Contains([]string{"Threads", "Progress", "Comment", "_"}, f.Name) && convert.Flag(strings.TrimPrefix(flag, "--")) == nil {
				t.Errorf("%s is no flag", flag)
			}
		}
	}
}

func TestCompletion(t *testing.T) {
	inSampleFolder(t)
	const files, nothingElse, noSpace = ":0", ":4", ":6"
	for line, want := range map[string]string{
		"con":                           "convert " + nothingElse,
		"solve pois":                    "poisson2d: poisson3d: " + noSpace,
		"convert t":                     "toeplitz: tall tiny two " + noSpace,
		"solve sp":                      files,
		"solve spd ":                    files,
		"solve spd b ":                  nothingElse,
		"solve spd --mpi --x0 ":         files,
		"solve spd --tol ":              nothingElse,
		"solve spd --precision ":        "f64 f32 " + nothingElse,
		"solve spd --max-d":             "--max-dim " + nothingElse,
		"eigs spd --mass id":            "identity: " + noSpace,
		"ops --device ":                 "auto cpu mkl openblas cuda " + nothingElse,
		"convert a b --output-decimal ": "point comma " + nothingElse,
		"completion z":                  "zsh " + nothingElse,
	} {
		args := strings.Split(cobra.ShellCompNoDescRequestCmd+" "+line, " ")
		if got := strings.Join(strings.Fields(executeWith(t.Context(), t, "", args...).stdout), " "); got != want || wantsMPI(args) {
			t.Errorf("%q: %q, want %q", line, got, want)
		}
	}
	for shell := range scripts {
		execute(t, "completion "+shell).want(statusDone, "").wantText(cobra.ShellCompRequestCmd)
	}
	execute(t, "completion csh").want(statusUsage, "bash, fish, powershell or zsh")
}
