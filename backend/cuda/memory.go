package cuda

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"runtime"
	"sync"
	"unsafe"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// pool keeps freed blocks by size, since the driver's allocator is slow and waits for the GPU.
type pool struct {
	mu        sync.Mutex
	idle      map[int][]uintptr
	idleBytes int
	mostIdle  int
}

// blockSize rounds a request up by at most a sixteenth, or to a multiple of 256.
func blockSize(bytes int) int {
	unit := 1 << max(8, bits.Len(uint(bytes))-5)
	return (bytes + unit - 1) &^ (unit - 1)
}

func (p *pool) take(size int) (block uintptr) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if blocks := p.idle[size]; len(blocks) > 0 {
		block, p.idle[size] = blocks[len(blocks)-1], blocks[:len(blocks)-1]
		p.idleBytes -= size
	}
	return block
}

// put keeps a block, and reports whether the pool now holds too much.
func (p *pool) put(block uintptr, size int) (full bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.idle == nil {
		p.idle = map[int][]uintptr{}
	}
	p.idle[size] = append(p.idle[size], block)
	p.idleBytes += size
	return p.idleBytes > p.mostIdle
}

func (p *pool) idleSize() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.idleBytes
}

func (p *pool) takeAll() map[int][]uintptr {
	p.mu.Lock()
	defer p.mu.Unlock()
	idle := p.idle
	p.idle, p.idleBytes = nil, 0
	return idle
}

func (d *device) Alloc(bytes int) (driver.Ptr, error) {
	size := blockSize(bytes)
	if block := d.pool.take(size); block != 0 {
		return driver.DevicePtr(block), nil
	}
	var block uintptr
	err := d.callOut(d.cu.memAlloc, uintptr(unsafe.Pointer(&block)), uintptr(size))
	if errors.Is(err, fault.ErrOutOfMemory) {
		if err = d.reclaim(); err == nil {
			err = d.callOut(d.cu.memAlloc, uintptr(unsafe.Pointer(&block)), uintptr(size))
		}
	}
	if err != nil {
		return driver.Ptr{}, fmt.Errorf("allocating %s on %s: %w", hostmem.Size(float64(bytes)), d.info.Name, err)
	}
	return driver.DevicePtr(block), nil
}

// Holdings returns the bytes that the pool keeps for reuse and the number of graphs, for tests of leaks.
func (d *device) Holdings() (idleBytes, graphs int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.pool.idleSize(), len(d.graphs)
}

func (d *device) SetAllocator(alloc func(bytes int) (driver.Ptr, error)) { d.borrow = alloc }

func (d *device) Free(p driver.Ptr, bytes int) {
	if d.pool.put(p.Address(), blockSize(bytes)) {
		_ = d.releaseIdle() // it fails only on a lost context, which every later call reports
	}
}

// reclaim is releaseIdle, with the freed blocks that work on further streams still holds.
func (d *device) reclaim() error { return cmp.Or(d.sides.drain(), d.releaseIdle()) }

// releaseIdle gives the pool's blocks back to the driver.
func (d *device) releaseIdle() error {
	idle := d.pool.takeAll()
	err := d.Wait()
	for _, blocks := range idle {
		for _, block := range blocks {
			if freeErr := d.call(d.cu.memFree, block); err == nil {
				err = freeErr
			}
		}
	}
	return err
}

func (d *device) Upload(_ driver.Stream, dst driver.Ptr, src []byte) error {
	if len(src) == 0 {
		return nil
	}
	defer runtime.KeepAlive(&src[0])
	d.counters.CountUpload(len(src))
	if err := d.call(d.cu.memcpyHtoD, dst.Address(), heapAddress(src), uintptr(len(src)), d.stream); err != nil {
		return err
	}
	return d.Wait() // a GPU that can read pageable memory may not have done so yet
}

func (d *device) Download(_ driver.Stream, dst []byte, src driver.Ptr) error {
	if len(dst) == 0 {
		return nil
	}
	defer runtime.KeepAlive(&dst[0])
	d.counters.CountDownload(len(dst))
	if err := d.call(d.cu.memcpyDtoH, heapAddress(dst), src.Address(), uintptr(len(dst)), d.stream); err != nil {
		return err
	}
	return d.synchronize()
}

// heapAddress returns the address of memory, which it forces off the movable stack.
func heapAddress(memory []byte) uintptr {
	if escape.never {
		escape.sink = memory
	}
	return uintptr(unsafe.Pointer(&memory[0]))
}

var escape struct {
	never bool
	sink  []byte
}

func (d *device) Copy(s driver.Stream, dst, src driver.Cells) error {
	switch {
	case dst.Len == 0:
		return nil
	case dst.Stride == 1 && src.Stride == 1:
		return d.call(d.cu.memcpyDtoD, dst.Ptr.Address(), src.Ptr.Address(), uintptr(dst.Len*dst.Size), d.stream)
	}
	l := d.copy.over(dst.Len)
	return d.queue(s, l.int(dst.Len).int(dst.Size).view(dst).view(src))
}

func (d *device) Fill(s driver.Stream, dst driver.Cells, value [16]byte) error {
	switch {
	case dst.Len == 0:
		return nil
	case dst.Stride == 1 && value == [16]byte{}:
		return d.call(d.cu.memset, dst.Ptr.Address(), 0, uintptr(dst.Len*dst.Size), d.stream)
	}
	l := d.fill.over(dst.Len)
	l.int(dst.Len).int(dst.Size).view(dst).param(binary.NativeEndian.Uint64(value[:8])).param(binary.NativeEndian.Uint64(value[8:]))
	return d.queue(s, &l)
}
