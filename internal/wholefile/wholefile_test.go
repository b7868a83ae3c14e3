package wholefile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func wantFiles(t *testing.T, want ...string) {
	t.Helper()
	if got, err := filepath.Glob("*"); err != nil || !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, %v; want %q", got, err, want)
	}
}

func TestWholeOrNotAtAll(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, Check("a"))
	wantFiles(t)
	check(t, Write("a", text("first")))
	broken := errors.New("broken")
	for _, name := range []string{"a", "b"} {
		err := Write(name, func(w io.Writer) error { return errors.Join(text("part")(w), broken) })
		if !errors.Is(err, broken) {
			t.Errorf("got %v, want %v", err, broken)
		}
	}
	check(t, Check("a"))
	wantContent(t, "a", "first")
	check(t, Write("a", text("2nd")))
	wantContent(t, "a", "2nd")
	wantFiles(t, "a")
}

func TestPanicLeavesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	defer func() {
		if recover() == nil {
			t.Error("the panic was lost")
		}
		wantFiles(t)
	}()
	check(t, Write("a", func(io.Writer) error { panic("in fill") }))
}

func TestAbandon(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, Write("a", text("first")))
	err := Write("a", func(w io.Writer) error {
		check(t, text("part")(w))
		paths := Abandon()
		defer unfinished.Unlock() // in place of the end of the process
		if wantFiles(t, "a"); !slices.Equal(paths, []string{"a"}) {
			t.Errorf("abandoned %q", paths)
		}
		return nil
	})
	if wantContent(t, "a", "first"); err == nil {
		t.Error("an abandoned Write succeeded")
	}
}

func TestRefusalsNameThePath(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, errors.Join(os.Mkdir("folder", 0o700), os.WriteFile("file", nil, 0o400)))
	paths := []string{"", "folder", "absent/", "absent/a", "file/a"}
	if os.Geteuid() != 0 {
		paths = append(paths, "file")
	}
	for _, path := range paths {
		for _, err := range []error{Check(path), Write(path, text("new"))} {
			if e, ok := errors.AsType[*fs.PathError](err); !ok || e.Path != path || strings.Contains(e.Error(), ".tmp") {
				t.Errorf("%q: got %v", path, err)
			}
		}
	}
	wantFiles(t, "file", "folder")
}
