package hostmem

import (
	"os"
	"path"
	"strconv"
	"strings"
	"syscall"
	"unsafe"
)

// rlimitRSS is the limit of ulimit -m. Linux does not enforce it, but batch systems state a job's memory there.
const rlimitRSS = 5

func readSystem() system {
	return systemUnder("/", func(resource int) int64 {
		var l syscall.Rlimit
		if syscall.Getrlimit(resource, &l) != nil {
			return addressable
		}
		return int64(min(l.Cur, addressable))
	})
}

// systemUnder reads /proc and /sys under root.
func systemUnder(root string, rlimit func(resource int) int64) system {
	meminfo, status := read(root, "proc/meminfo"), read(root, "proc/self/status")
	size := func(text, key string) int64 {
		kibibytes, _ := field(text, key)
		return kibibytes << 10
	}
	s := system{shared: cgroupRoom(root), touched: addressable}
	if _, ok := field(meminfo, "MemAvailable:"); ok {
		s.shared = min(s.shared, size(meminfo, "MemAvailable:")+size(meminfo, "SwapFree:"))
	}
	if _, ok := field(status, "RssAnon:"); ok {
		s.touched = size(status, "RssAnon:") + size(status, "VmSwap:")
	}
	s.own = rlimit(rlimitRSS) - size(status, "VmRSS:")
	s.virtual = min(rlimit(syscall.RLIMIT_AS)-size(status, "VmSize:"), rlimit(syscall.RLIMIT_DATA)-size(status, "VmData:"))
	if mode, _ := field(read(root, "proc/sys/vm/overcommit_memory"), ""); mode == 2 { // the kernel maps no more than it can back
		s.virtual = min(s.virtual, size(meminfo, "CommitLimit:")-size(meminfo, "Committed_AS:"))
	}
	return s
}

// cgroupRoom returns the least room under the process's control group and its
// ancestors. File cache is reclaimable, so it does not count as used.
func cgroupRoom(root string) int64 {
	room := int64(addressable)
	for line := range strings.Lines(read(root, "proc/self/cgroup")) {
		parts := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(parts) != 3 || parts[1] != "" && parts[1] != "memory" {
			continue
		}
		top, limitFile, usedKey := "/sys/fs/cgroup", "memory.max", "anon "
		if parts[1] == "memory" {
			top, limitFile, usedKey = "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss "
		}
		for dir := path.Join(top, parts[2]); strings.HasPrefix(dir, top); dir = path.Dir(dir) {
			if most, ok := field(read(root, dir, limitFile), ""); ok && most < addressable {
				used, _ := field(read(root, dir, "memory.stat"), usedKey)
				room = min(room, most-used)
			}
		}
	}
	return room
}

// read returns a system file's text, or nothing where the file is absent.
func read(name ...string) string {
	text, _ := os.ReadFile(path.Join(name...))
	return string(text)
}

// field returns the number after key on the first line that starts with key.
func field(text, key string) (int64, bool) {
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, key); ok {
			word, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
			n, err := strconv.ParseInt(word, 10, 64)
			return n, err == nil
		}
	}
	return 0, false
}

// PreferHugePages asks for huge pages under a large array that has not been
// touched yet. They save page faults at first and TLB misses from then on.
func PreferHugePages(memory []byte) {
	const huge = 2 << 20
	skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(memory))) % huge)
	if whole := (len(memory) - skip) &^ (huge - 1); whole > 0 {
		_ = syscall.Madvise(memory[skip:skip+whole], syscall.MADV_HUGEPAGE) // only advice
	}
}
