package main

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// withinMemory runs do under --max-memory, and names that flag in a refusal.
func (f *inputFlags) withinMemory(do func() error) error {
	if f.maxMemory == 0 {
		return do()
	}
	defer basalt.SetHostMemoryLimit(basalt.SetHostMemoryLimit(f.maxMemory))
	// So that garbage, which the budget does not count, is collected in time.
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(min(f.maxMemory, debug.SetMemoryLimit(-1))))
	err := do()
	if errors.Is(err, basalt.ErrOutOfMemory) {
		return reworded{err, fmt.Sprintf("%s; --max-memory is %s", explain(err), hostmem.Size(float64(f.maxMemory)))}
	}
	return err
}
