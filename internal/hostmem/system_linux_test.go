package hostmem

import (
	"maps"
	"os"
	"syscall"
	"testing"
	"testing/fstest"
)

func TestSystemFiles(t *testing.T) {
	machine := map[string]string{
		"proc/meminfo":     "MemAvailable:  800 kB\nSwapFree: 100 kB\nCommitLimit: 700 kB\nCommitted_AS: 400 kB\n",
		"proc/self/status": "VmSize:\t 500 kB\nVmRSS:\t 50 kB\nRssAnon:\t 30 kB\nVmData:\t 100 kB\nVmSwap:\t 2 kB\n",
	}
	limits := map[int]int64{rlimitRSS: 250 << 10, syscall.RLIMIT_AS: 2000 << 10, syscall.RLIMIT_DATA: 1100 << 10}
	for name, c := range map[string]struct {
		files           map[string]string
		shared, virtual int64
	}{
		"the machine":   {nil, 900 << 10, 1000 << 10},
		"no overcommit": {map[string]string{"proc/sys/vm/overcommit_memory": "2\n"}, 900 << 10, 300 << 10},
		"a parent's limit in cgroup v2": {map[string]string{
			"proc/self/cgroup": "0::/job/step\n", "sys/fs/cgroup/job/step/memory.max": "max\n",
			"sys/fs/cgroup/job/memory.max": "5000\n", "sys/fs/cgroup/job/memory.stat": "anon 1000\nfile 3000\n",
		}, 4000, 1000 << 10},
		"a container in cgroup v1": {map[string]string{
			"proc/self/cgroup": "5:cpu:/\n4:memory:/docker/1\n", "sys/fs/cgroup/memory/memory.limit_in_bytes": "7000\n",
			"sys/fs/cgroup/memory/memory.stat": "rss 5\ntotal_rss 2000\n",
		}, 5000, 1000 << 10},
	} {
		texts, files, root := maps.Clone(machine), fstest.MapFS{}, t.TempDir()
		maps.Copy(texts, c.files)
		for path, text := range texts {
			files[path] = &fstest.MapFile{Data: []byte(text)}
		}
		if err := os.CopyFS(root, files); err != nil {
			t.Fatal(err)
		}
		want := system{shared: c.shared, own: 200 << 10, virtual: c.virtual, touched: 32 << 10}
		if got := systemUnder(root, func(resource int) int64 { return limits[resource] }); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}
