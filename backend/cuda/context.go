package cuda

import (
	"runtime"
	"sync"
	"unsafe"

	"github.com/basalt-go/basalt/internal/dl"
	"github.com/basalt-go/basalt/internal/elem"
)

func (d *device) retainContext() error {
	return d.cu.callOut(d.cu.primaryCtxRetain, uintptr(unsafe.Pointer(&d.context)), uintptr(d.gpu))
}

func (d *device) releaseContext() error { return d.cu.call(d.cu.primaryCtxRelease, uintptr(d.gpu)) }

// status calls f with the device's context current, which is a property of the thread.
func (d *device) status(f dl.Func, args []uintptr) (int32, error) {
	return d.inContext(f.Name, args, func() int32 { return int32(f.Call(args...)) })
}

// debugTurn keeps one goroutine's fault from being reported by another's call.
var debugTurn sync.Mutex

// inContext leaves the thread with the context that it had, which other CUDA code may rely on.
// The function's name and arguments are for a trace; only the driver's functions need the latter.
func (d *device) inContext(name string, args []uintptr, call func() int32) (status int32, err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := d.cu.call(d.cu.ctxPush, d.context); err != nil {
		return 0, err
	}
	defer d.cu.ctxPop.Call(0)
	if t := d.timer.Load(); t != nil && t.enter(name, args) {
		defer t.clock.leave()
	}
	if !d.debug {
		return call(), nil
	}
	debugTurn.Lock()
	defer debugTurn.Unlock()
	if status = call(); status == 0 {
		err = d.cu.call(d.cu.ctxSynchronize)
	}
	return status, err
}

// call is api.call with the device's context current. Modules, graphs and launches take memory
// too, so any call that lacks it is made again once the pool has given back what it keeps.
func (d *device) call(f dl.Func, args ...uintptr) error {
	status, err := d.status(f, args)
	if status = d.unmask(status); status == statusOutOfMemory && d.pool.idleSize() > 0 && d.releaseIdle() == nil {
		status, err = d.status(f, args)
		status = d.unmask(status)
	}
	if status != 0 {
		return d.cu.describe(f.Name, status)
	}
	return err
}

// unmask reads an unknown error on a full card as want of memory, which is how the first launch of a kernel may report it.
func (d *device) unmask(status int32) int32 {
	if status == statusUnknown && d.isFull() {
		return statusOutOfMemory
	}
	return status
}

func (d *device) isFull() bool {
	const nearlyNothing = 64 << 20
	freeAndTotal := make([]uint64, 2)
	at := heapAddress(elem.Bytes(freeAndTotal))
	status, err := d.status(d.cu.memGetInfo, []uintptr{at, at + 8})
	return status == 0 && err == nil && freeAndTotal[0] < nearlyNothing
}

// callOut is api.callOut with the device's context current.
//
//go:uintptrescapes
//go:noinline
func (d *device) callOut(f dl.Func, args ...uintptr) error { return d.call(f, args...) }
