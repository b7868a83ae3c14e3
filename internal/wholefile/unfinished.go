package wholefile

import (
	"io/fs"
	"os"
	"sync"
)

// temporaries are the files that have not yet taken the place of their targets.
type temporaries struct {
	sync.Mutex
	targets map[*os.File]string
}

var unfinished = temporaries{targets: map[*os.File]string{}}

// Abandon is for a process that is about to end, as on a signal. It removes the temporary
// files of every [Write] under way, and returns the paths that they were meant for.
// From then on, whatever would create or replace a file waits for ever.
func Abandon() (paths []string) {
	unfinished.Lock()
	for temp, path := range unfinished.targets {
		_ = closeAndRemove(temp) // nothing more can be done
		paths = append(paths, path)
	}
	return paths
}

func (t *temporaries) create(name string, mode fs.FileMode, target string) (*os.File, error) {
	t.Lock()
	defer t.Unlock()
	temp, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err == nil {
		t.targets[temp] = target
	}
	return temp, err
}

func (t *temporaries) rename(temp *os.File, path string) error {
	t.Lock()
	defer t.Unlock()
	err := os.Rename(temp.Name(), path)
	if err == nil {
		delete(t.targets, temp)
	}
	return err
}

func (t *temporaries) discard(temp *os.File) error {
	t.Lock()
	defer t.Unlock()
	delete(t.targets, temp)
	return closeAndRemove(temp)
}

func closeAndRemove(temp *os.File) error {
	_ = temp.Close() // first, since Windows removes no open file
	return os.Remove(temp.Name())
}
