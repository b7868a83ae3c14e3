package main

import (
	"math"
	"os"
	"syscall"
)

// spareAddressSpace starts the process again if ulimit -v caps it. The C library reserves 64 MiB for each
// thread, which would leave the matrices little, and reads the variable against that only at its start.
func spareAddressSpace() {
	const arenas = "MALLOC_ARENA_MAX"
	var l syscall.Rlimit
	if _, set := os.LookupEnv(arenas); set || syscall.Getrlimit(syscall.RLIMIT_AS, &l) != nil || l.Cur == math.MaxUint64 {
		return
	}
	if self, err := os.Executable(); err == nil {
		_ = syscall.Exec(self, os.Args, append(os.Environ(), arenas+"=1")) // on failure, this process carries on
	}
}
