package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/term"
)

// console is the standard streams and the signals.
type console struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	signals        *interrupts
}

// complain prints one line on standard error.
func (c console) complain(message string) {
	fmt.Fprintln(c.stderr, "basalt:", printable(message))
}

// standardOutput words its failures as those of a file are.
type standardOutput struct{ file *os.File }

func (s standardOutput) Fd() uintptr { return s.file.Fd() }

func (s standardOutput) Write(p []byte) (int, error) {
	n, err := s.file.Write(p)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = &fs.PathError{Op: "cannot write", Path: "standard output", Err: failure.Err}
	}
	return n, err
}

func isTerminal(w io.Writer) bool {
	f, ok := w.(interface{ Fd() uintptr })
	return ok && term.IsTerminal(int(f.Fd()))
}
