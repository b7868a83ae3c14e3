package wholefile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// maxLinks stops a chain of symbolic links that turns into a loop while it is followed.
const maxLinks = 255

// target is where the bytes for a path go.
type target struct {
	name     string      // as the caller gave it
	resolved string      // with symbolic links followed; unset for devices and pipes
	existing fs.FileInfo // nil for a new file
	direct   bool        // it cannot be replaced
	standard *os.File    // set when it is this process's standard output or error
}

func locate(path string) (target, error) {
	if path == "" {
		return target{}, errors.New("the name is empty")
	}
	info, err := os.Stat(path)
	t := target{name: path, existing: info}
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return t, err
	case info.IsDir():
		return t, syscall.EISDIR
	default:
		t.standard = standardStream(info)
		if t.direct = t.standard != nil || !info.Mode().IsRegular(); t.direct {
			return t, nil
		}
	}
	t.resolved, err = followLinks(path)
	t.direct = info != nil && isDescriptor(t.resolved)
	return t, err
}

// Same reports whether two paths lead to one regular file, or to one name that no file has yet.
// Devices and pipes are the same as nothing, since writing replaces nothing there.
func Same(a, b string) bool {
	if first, err := os.Stat(a); err == nil {
		second, err := os.Stat(b)
		return err == nil && first.Mode().IsRegular() && os.SameFile(first, second)
	}
	a, errA := followLinks(a)
	b, errB := followLinks(b)
	first, errFirst := os.Stat(filepath.Dir(a))
	second, errSecond := os.Stat(filepath.Dir(b))
	return errors.Join(errA, errB, errFirst, errSecond) == nil && filepath.Base(a) == filepath.Base(b) && os.SameFile(first, second)
}

// standardStream returns the standard stream that writes to the given file, if
// any. Writing through it keeps the order with the process's other output.
func standardStream(info fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if open, err := stream.Stat(); err == nil && os.SameFile(info, open) {
			return stream
		}
	}
	return nil
}

// followLinks returns the end of a chain of links, which need not exist. It
// stops at a descriptor.
func followLinks(path string) (string, error) {
	for range maxLinks {
		dir, base := filepath.Split(path)
		dir, err := filepath.EvalSymlinks(dir + ".")
		if err != nil {
			return "", err
		}
		path = filepath.Join(dir, base)
		link, notLink := os.Readlink(path)
		if notLink != nil || isDescriptor(path) {
			return path, nil //nolint:nilerr // the chain ends at what is not a link
		}
		if path = link; !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link // Join would cancel ".." against a link
		}
	}
	return "", syscall.ELOOP
}

// isDescriptor reports whether path names a file that a process holds open.
func isDescriptor(path string) bool {
	inProc, _ := filepath.Match("/proc/*/fd/*", path)
	return inProc || filepath.Dir(path) == "/dev/fd"
}
