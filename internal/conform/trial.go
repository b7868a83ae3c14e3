package conform

import (
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/basalt-go/basalt"
)

// trial is one run of a case. Its first failure ends it.
type trial struct {
	device   *basalt.Device
	open     func() (*basalt.Device, error)
	random   *rand.Rand // seeded by the case's name
	steps    []string
	cleanups []func()
}

// failure is the panic that ends a trial.
type failure struct{ err error }

func newTrial(name string, device *basalt.Device, open func() (*basalt.Device, error)) *trial {
	seed := uint64(crc32.ChecksumIEEE([]byte(name)))
	return &trial{device: device, open: open, random: rand.New(rand.NewPCG(seed, 0))}
}

func (t *trial) attempt(run func(*trial)) error {
	defer t.cleanUpTo(0)
	return t.catch(func(t *trial) { run(t); t.ok(t.device.Sync()) })
}

// catch returns the failure of run, if any.
func (t *trial) catch(run func(*trial)) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			err = r.err
		default:
			err = fmt.Errorf("panic: %v\n%s", r, debug.Stack())
		}
		if err != nil && len(t.steps) > 0 {
			err = fmt.Errorf("%s: %w", strings.Join(t.steps, ", "), err)
		}
	}()
	run(t)
	return nil
}

// step runs a part of the case, named in its failures, and frees what that made.
func (t *trial) step(name string, run func()) {
	made := len(t.cleanups)
	t.steps = append(t.steps, name)
	run()
	t.steps = t.steps[:len(t.steps)-1]
	t.cleanUpTo(made)
}

// later runs cleanup when the step or the case ends.
func (t *trial) later(cleanup func()) { t.cleanups = append(t.cleanups, cleanup) }

func (t *trial) cleanUpTo(keep int) {
	for _, cleanup := range slices.Backward(t.cleanups[keep:]) {
		cleanup()
	}
	t.cleanups = t.cleanups[:keep]
}

func (t *trial) ok(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func (t *trial) failf(format string, args ...any) { t.ok(fmt.Errorf(format, args...)) }

func (t *trial) expect(holds bool, format string, args ...any) {
	if !holds {
		t.failf(format, args...)
	}
}

// refused expects an error of the given kind.
func (t *trial) refused(err, kind error) {
	if errors.Is(err, kind) {
		return
	}
	t.expect(err != nil, "got no error, want %q", kind)
	t.failf("want %q, got: %w", kind, err)
}

// secondDevice opens another device of the kind under test.
func (t *trial) secondDevice() *basalt.Device {
	d, err := t.open()
	t.ok(err)
	t.later(func() { _ = d.Close() }) // a case that is about closing checks that itself
	return d
}

// on returns what build makes while d stands in for the trial's device.
func on[R any](t *trial, d *basalt.Device, build func() R) R {
	defer func(own *basalt.Device) { t.device = own }(t.device)
	t.device = d
	return build()
}
