package fake

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
)

const (
	alignment    = 256
	firstAddress = 16 * alignment
)

// poisoned memory reads as NaN, or as an index of −1.
var poisoned = bytes.Repeat([]byte{0xFF}, 4096)

// memory hands out each address once, so that a stale one is never valid again.
type memory struct {
	capacity, allocated           int
	requests, failFrom, failUntil int
	next                          uintptr
	blocks                        []*block // by address
}

type block struct {
	address uintptr
	data    []byte
	freed   bool // though work queued earlier may still use it
}

// find returns the index of the block that holds the given bytes.
func (m *memory) find(p driver.Ptr, size int) int {
	i, found := slices.BinarySearchFunc(m.blocks, p.Address(), func(b *block, address uintptr) int { return cmp.Compare(b.address, address) })
	if !found {
		i--
	}
	if i < 0 || p.Address()+uintptr(size) > m.blocks[i].address+uintptr(len(m.blocks[i].data)) {
		panic(breach(fmt.Sprintf("%d bytes at %#x are out of bounds or freed", size, p.Address())))
	}
	return i
}

// cells translates to host memory.
func (m *memory) cells(c driver.Cells) driver.Cells {
	if c.Len == 0 {
		return driver.Cells{Stride: 1, Size: c.Size}
	}
	b := m.blocks[m.find(c.Ptr, ((c.Len-1)*c.Stride+1)*c.Size)]
	c.Ptr = driver.HostSpan(b.data[c.Ptr.Address()-b.address:]).Ptr
	return c
}

func onHost[T any](b *Backend, s driver.Span[T]) driver.Span[T] {
	s.Ptr = b.memory.cells(s.Cells()).Ptr
	return s
}

// Alloc implements driver.Memory.
func (b *Backend) Alloc(size int) (p driver.Ptr, err error) {
	err = b.call(func() error {
		m := &b.memory
		if size <= 0 {
			panic(breach("allocated no bytes"))
		}
		if m.requests++; size > m.capacity-m.allocated || m.failFrom < m.requests && m.requests <= m.failUntil {
			return fault.New(fault.ErrOutOfMemory, "out of memory: %d bytes needed, %d free", size, m.capacity-m.allocated)
		}
		p = driver.DevicePtr(m.next)
		m.blocks = append(m.blocks, &block{address: m.next, data: bytes.Repeat(poisoned[:1], size)})
		m.allocated += size
		m.next += uintptr(size/alignment+2) * alignment
		return nil
	})
	return p, err
}

// Free implements driver.Memory.
func (b *Backend) Free(p driver.Ptr, size int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	m := &b.memory
	_ = b.checked(func() error { // the next call reports a breach
		freed := m.blocks[m.find(p, size)]
		if freed.freed || len(freed.data) != size {
			panic(breach("freed twice, or with the wrong size"))
		}
		freed.freed = true
		m.allocated -= size
		b.pending = append(b.pending, func() error {
			i := m.find(p, size)
			m.blocks = slices.Delete(m.blocks, i, i+1)
			for chunk := range slices.Chunk(freed.data, len(poisoned)) {
				copy(chunk, poisoned)
			}
			return nil
		})
		return nil
	})
}

// Upload implements driver.Memory.
func (b *Backend) Upload(s driver.Stream, dst driver.Ptr, src []byte) error {
	b.counters.CountUpload(len(src))
	src = slices.Clone(src)
	return b.queue(s, func() error { return b.cpu.Upload(nil, onHost(b, driver.SpanAt[byte](dst, len(src))).Ptr, src) })
}

// Download implements driver.Memory.
func (b *Backend) Download(s driver.Stream, dst []byte, src driver.Ptr) error {
	b.counters.CountDownload(len(dst))
	return b.await(s, func() error { return b.cpu.Download(nil, dst, onHost(b, driver.SpanAt[byte](src, len(dst))).Ptr) })
}

// Copy implements driver.Memory.
func (b *Backend) Copy(s driver.Stream, dst, src driver.Cells) error {
	return b.queue(s, func() error { return b.cpu.Copy(nil, b.memory.cells(dst), b.memory.cells(src)) })
}

// Fill implements driver.Memory.
func (b *Backend) Fill(s driver.Stream, dst driver.Cells, value [16]byte) error {
	return b.queue(s, func() error { return b.cpu.Fill(nil, b.memory.cells(dst), value) })
}
