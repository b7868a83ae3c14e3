package hostblas

import "github.com/basalt-go/basalt/internal/cpu"

// Settings is what the options of a vendor's Open adjust.
type Settings struct {
	Path    string
	Threads int
}

// SettingsOf applies the options. Threads is then at least 1, and at most GOMAXPROCS.
func SettingsOf[O any](opts []O, effect func(O) func(*Settings)) Settings {
	var s Settings
	for _, o := range opts {
		if adjust := effect(o); adjust != nil {
			adjust(&s)
		}
	}
	s.Threads = cpu.ThreadsOf([]cpu.Option{cpu.Threads(s.Threads)})
	return s
}
