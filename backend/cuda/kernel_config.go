package cuda

import (
	"cmp"
	"fmt"
	"unsafe"
)

// Config is the shape of a launch: what CUDA C++ writes between <<< and >>>.
type Config struct {
	Grid        Dim     // in blocks; with an X of 0, nothing runs
	Block       Dim     // in threads
	SharedBytes int     // for each block's extern __shared__ array
	Stream      *Stream // nil for the device's own

	_ [0]func() // not comparable, so that it can gain fields of any type
}

// On returns the configuration with another stream.
func (c Config) On(s *Stream) Config {
	c.Stream = s
	return c
}

// Dim is the extents of a grid or a block. A Y or Z of 0 means 1.
type Dim struct{ X, Y, Z int }

// String returns a text such as "32×8×1".
func (d Dim) String() string {
	d = d.filled()
	return fmt.Sprintf("%d×%d×%d", d.X, d.Y, d.Z)
}

func (d Dim) filled() Dim { return Dim{d.X, cmp.Or(d.Y, 1), cmp.Or(d.Z, 1)} }

func (d Dim) within(limit Dim) bool {
	return min(d.X, d.Y, d.Z) >= 0 && d.X <= limit.X && d.Y <= limit.Y && d.Z <= limit.Z
}

// Over returns a configuration with a thread for each of n pieces of work, in the blocks of up
// to 256 threads that keep most of the GPU busy. The kernel must let the threads past n do nothing.
func (k *Kernel) Over(n int) Config { return k.Over3D(n, 1, 1) }

// Over2D is [Kernel.Over] in two dimensions. Neighbouring threads differ in x, so that is best a matrix's column.
func (k *Kernel) Over2D(x, y int) Config { return k.Over3D(x, y, 1) }

// Over3D is [Kernel.Over] in three dimensions.
func (k *Kernel) Over3D(x, y, z int) Config {
	const warp, deepestBlock = 32, 64
	threads := max(1, orZero(k).threads)
	// fit returns the least power of two that covers an extent, or the limit.
	fit := func(extent, limit int) int {
		n := 1
		for n < min(extent, limit) {
			n *= 2
		}
		return min(n, limit)
	}
	var block Dim
	block.Y = fit(y, threads/fit(x, min(warp, threads)))
	block.Z = fit(z, min(deepestBlock, threads/fit(x, min(warp, threads))/block.Y))
	block.X = threads / block.Y / block.Z
	switch least := min(x, y, z); {
	case least < 0:
		return Config{Grid: Dim{x, y, z}, Block: block} // for Launch to refuse
	case least == 0:
		return Config{Block: block}
	}
	return Config{Grid: Dim{(x-1)/block.X + 1, (y-1)/block.Y + 1, (z-1)/block.Z + 1}, Block: block}
}

// BlockSize returns the size of block that lets most threads run at once, where each block asks for
// the given shared memory.
func (k *Kernel) BlockSize(sharedBytes int) (threads int, err error) {
	k = orZero(k)
	err = k.use("cuda.Kernel.BlockSize", "the kernel", func() error {
		if err = k.checkShared(sharedBytes); err == nil {
			threads, err = k.bestBlock(sharedBytes, k.attributes.MaxThreads)
		}
		return err
	})
	return threads, err
}

func (k *Kernel) bestBlock(sharedBytes, limit int) (int, error) {
	var blocks, threads int32
	err := k.d.callOut(k.d.cu.bestBlockSize, uintptr(unsafe.Pointer(&blocks)), uintptr(unsafe.Pointer(&threads)),
		k.function, 0, uintptr(sharedBytes), uintptr(min(limit, k.attributes.MaxThreads)))
	return int(threads), err
}
