package dist

import (
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/backend"
	"github.com/basalt-go/basalt/internal/fault"
)

// Open opens this rank's device, by a name as in [backend.Open]. For cuda and auto, the ranks
// of a machine take its GPUs in turn. A device on the host gets [Comm.Threads] threads, unless
// the options say otherwise. Open is collective: if it fails on one rank, it does on all.
func (c *Comm) Open(name string, opts ...basalt.CPUOption) (*basalt.Device, error) {
	if err := c.check(); err != nil {
		return nil, fault.In("dist.Comm.Open", err)
	}
	if len(opts) == 0 {
		opts = []basalt.CPUOption{basalt.Threads(c.Threads())}
	}
	device, err := backend.OpenFor(name, backend.Work{Entries: math.MaxInt, Turn: c.NodeRank()}, opts...)
	if err = c.Agree(err); err != nil {
		_ = device.Close() // nothing is on it
		return nil, err
	}
	return device, nil
}
