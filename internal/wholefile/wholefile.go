// Package wholefile writes a file whole or not at all.
package wholefile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives path the bytes that fill writes. They go to a temporary file in
// the same folder, which takes the place of path only after fill has succeeded
// and the bytes are on the disk. The writer is not buffered.
//
// An existing file keeps its permissions, and a symbolic link keeps pointing to
// it. Devices, pipes and open descriptors such as /dev/stdout cannot be
// replaced, so they are written directly.
func Write(path string, fill func(io.Writer) error) error {
	t, err := locate(path)
	switch {
	case err != nil:
		return cannotWrite(path, err)
	case t.standard != nil:
		return fill(namedWriter{t.standard, path})
	case t.direct:
		return t.appendTo(fill)
	}
	return t.replace(fill)
}

// Check reports what would stop [Write] from starting on path: a missing or
// protected folder, a protected file, or a folder of that name. It leaves
// nothing behind, and does not open devices or pipes.
func Check(path string) error {
	t, err := locate(path)
	if err != nil || t.direct {
		return cannotWrite(path, err)
	}
	temp, err := t.createTemp()
	if err != nil {
		return cannotWrite(path, err)
	}
	return cannotWrite(path, unfinished.discard(temp))
}

func (t target) appendTo(fill func(io.Writer) error) error {
	f, err := os.OpenFile(t.name, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return cannotWrite(t.name, err)
	}
	defer func() { _ = f.Close() }()
	if err := fill(namedWriter{f, t.name}); err != nil {
		return err
	}
	return cannotWrite(t.name, f.Close())
}

func (t target) replace(fill func(io.Writer) error) error {
	temp, err := t.createTemp()
	if err != nil {
		return cannotWrite(t.name, err)
	}
	defer func() { _ = unfinished.discard(temp) }() // which fails harmlessly after the rename
	if t.existing != nil {
		// This only restores bits that the umask took, and some file systems have no modes.
		_ = temp.Chmod(t.existing.Mode().Perm())
	}
	if err := fill(namedWriter{temp, t.name}); err != nil {
		return err
	}
	if err = temp.Sync(); err == nil {
		err = temp.Close()
	}
	if err == nil {
		err = unfinished.rename(temp, t.resolved)
	}
	return cannotWrite(t.name, err)
}

// createTemp makes an empty file beside the target, no more open to others than
// the target will be. It first refuses a protected target, which a rename
// would replace regardless.
func (t target) createTemp() (*os.File, error) {
	mode := fs.FileMode(0o666)
	if t.existing != nil {
		mode = t.existing.Mode().Perm()
		f, err := os.OpenFile(t.resolved, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		_ = f.Close() // nothing was written
	}
	name := filepath.Join(filepath.Dir(t.resolved), ".basalt-"+rand.Text()[:12]+".tmp")
	return unfinished.create(name, mode, t.name)
}

// namedWriter reports failures under the name that the user knows.
type namedWriter struct {
	file *os.File
	name string
}

func (w namedWriter) Write(p []byte) (int, error) {
	n, err := w.file.Write(p)
	return n, cannotWrite(w.name, err)
}

// cannotWrite returns the cause of err with path in place of any temporary or
// resolved name. It returns nil for nil.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: "cannot write", Path: path, Err: err}
}
