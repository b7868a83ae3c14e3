package mpi

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/basalt-go/basalt/internal/dl"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// SpinVariable holds how long a waiting rank polls before it starts to sleep, such as "1ms".
const SpinVariable = "BASALT_MPI_SPIN"

// The defaults of SpinVariable, with a processor for each rank and with fewer.
const (
	spinAlone   = 2 * time.Millisecond
	spinCrowded = 20 * time.Microsecond
)

// session is MPI from its start to its end. A process has one at most.
type session struct {
	library   *Library
	functions [functions]dl.Func
	values    [constants]uintptr
	node      Node
	spin      time.Duration
	// onMainThread runs work on the thread that initialised MPI, which must also finalize it.
	onMainThread chan func()
	borrowed     bool // other code in this process initialised MPI, and will finalize it
	// longBatches counts those under way with more than longBytes.
	longBatches atomic.Int32

	mutex     sync.Mutex
	out       outputs
	finished  bool
	expecting []*Batch // those with an open expectation, the oldest first
	busy      Batch    // heads the ring of batches under way, which keeps abandoned ones from the collector
}

// Start initialises MPI, the first time, and returns the communicator of all ranks.
func Start() (*Comm, error) { return start() }

var start = sync.OnceValues(func() (*Comm, error) {
	library, err := Find()
	if err != nil {
		return nil, err
	}
	// Some libraries abort in MPI_Init under another's launcher, without saying why.
	if family := launchedFamily(); family != "" && launchedSize() > 1 && (family == OpenMPI) != library.isOpenMPI() {
		return nil, wrongLauncher(library)
	}
	s := &session{library: library, spin: spinCrowded, onMainThread: make(chan func())}
	s.busy.previous, s.busy.next = &s.busy, &s.busy
	if err := s.bind(); err != nil {
		return nil, fault.New(fault.ErrUnavailable, "%v", err)
	}
	spin, err := time.ParseDuration(cmp.Or(os.Getenv(SpinVariable), "-1s"))
	if err != nil {
		return nil, fault.New(fault.ErrInvalid, "%s is %q; it must be a duration, such as 500us", SpinVariable, os.Getenv(SpinVariable))
	}
	go func() {
		runtime.LockOSThread()
		for work := range s.onMainThread {
			work()
		}
	}()
	if err := s.asMain(s.initialize); err != nil {
		return nil, err
	}
	world, err := s.newPair(commDup, s.values[commWorld])
	if err != nil {
		return nil, err
	}
	if launchedSize() > 1 && world.size == 1 {
		_ = world.Finalize() // the mismatch is the news
		return nil, wrongLauncher(library)
	}
	if s.node, err = world.surveyNode(); err != nil {
		return nil, err
	}
	hostmem.Share(s.node.Size)
	if spin >= 0 {
		s.spin = spin
	} else if s.node.Processors > 0.99 {
		s.spin = spinAlone
	}
	return world, nil
})

func wrongLauncher(library *Library) error {
	return fault.New(fault.ErrUnavailable, "the launcher and %s belong to different MPIs, so each of the %d ranks would be alone. "+
		"Use that library's own launcher, or set %s to the launcher's library", library, launchedSize(), Variable)
}

// asMain runs work under the lock, on MPI's main thread.
func (s *session) asMain(work func() error) error {
	result := make(chan error)
	s.onMainThread <- func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		result <- work()
	}
	return <-result
}

func (s *session) initialize() error {
	defer keepSignalHandlers()()
	already, err := s.get(initialized)
	if err != nil {
		return err
	}
	var level uintptr
	if s.borrowed = already != 0; s.borrowed {
		level, err = s.get(queryThread)
	} else if level, err = s.get(initThread, 0, 0, s.values[threadSerialized]); err == nil {
		err = cmp.Or(
			s.call(commSetErrhandler, s.values[commWorld], s.values[errorsReturn]),
			s.call(commSetErrhandler, s.values[commSelf], s.values[errorsReturn]))
	}
	if err == nil && level < s.values[threadSerialized] {
		return fault.New(fault.ErrUnavailable, "%s does not grant MPI_THREAD_SERIALIZED, which goroutines need", s.library)
	}
	return err
}

// Finalize ends MPI. Every rank calls it, and then Exit.
func (c *Comm) Finalize() error {
	s := c.session
	return s.asMain(func() (err error) {
		if !s.borrowed {
			err = s.call(finalize)
		}
		s.finished = true
		return err
	})
}

// Abort has the launcher end every rank. It does not return.
func (c *Comm) Abort(status int) {
	s := c.session
	// A call that blocks, such as MPI_Comm_split, may hold the lock for ever.
	time.AfterFunc(2*time.Second, func() { os.Exit(status) })
	s.mutex.Lock()
	if err := s.call(abort, s.values[commWorld], uintptr(status)); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	Exit(status)
}
