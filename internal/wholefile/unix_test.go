//go:build linux || darwin

package wholefile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"testing"
)

func TestModes(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o027))
	check(t, errors.Join(os.WriteFile("private", nil, 0o600), os.WriteFile("shared", nil, 0o600), os.Chmod("shared", 0o664)))
	for name, want := range map[string]fs.FileMode{"new": 0o640, "private": 0o600, "shared": 0o664} {
		check(t, Write(name, text("x")))
		info, err := os.Stat(name)
		check(t, err)
		if info.Mode() != want {
			t.Errorf("%s has mode %v, want %v", name, info.Mode(), want)
		}
	}
}

func TestLinksAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, errors.Join(os.MkdirAll("deep/er", 0o700), os.Symlink("deep/er", "short"),
		os.Symlink("../real", "deep/er/inner"), os.Symlink("short/inner", "outer"), os.Symlink("loop", "loop")))
	for _, content := range []string{"through a dangling link", "through a live one"} {
		check(t, Write("outer", text(content)))
		wantContent(t, "deep/real", content)
	}
	if err := Write("loop", text("x")); !errors.Is(err, syscall.ELOOP) {
		t.Errorf("got %v, want ELOOP", err)
	}
}

func TestPipeIsWrittenDirectly(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, syscall.Mkfifo("pipe", 0o600))
	check(t, Check("pipe")) // opening it would block
	written := make(chan error)
	go func() { written <- Write("pipe", text("through")) }()
	wantContent(t, "pipe", "through")
	check(t, <-written)
}

// A file that a shell has redirected to must keep what else is written to it.
func TestOpenFilesAreNotReplaced(t *testing.T) {
	t.Chdir(t.TempDir())
	f, err := os.OpenFile("log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	check(t, err)
	path, stdout := fmt.Sprintf("/dev/fd/%d", f.Fd()), os.Stdout
	check(t, errors.Join(text("1")(f), Write(path, text("2"))))
	os.Stdout = f
	err = Write(path, func(w io.Writer) error {
		if w.(namedWriter).file != f {
			return errors.New("standard output was opened again")
		}
		return text("3")(w)
	})
	os.Stdout = stdout
	check(t, errors.Join(err, text("4")(f), f.Close()))
	wantContent(t, "log", "1234")
}

func TestSame(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, errors.Join(os.WriteFile("a", nil, 0o600), os.WriteFile("b", nil, 0o600), os.Link("a", "hard"), os.Symlink("new", "dangling")))
	for pair, want := range map[[2]string]bool{
		{"a", "./a"}: true, {"a", "hard"}: true, {"new", "dangling"}: true,
		{"a", "b"}: false, {"a", "new"}: false, {"new", "newer"}: false, {"new", "../new"}: false, {os.DevNull, os.DevNull}: false,
	} {
		if Same(pair[0], pair[1]) != want || Same(pair[1], pair[0]) != want {
			t.Errorf("%q: want %t", pair, want)
		}
	}
}
