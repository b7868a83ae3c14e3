package random

import (
	"cmp"
	"errors"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/sampler"
)

// CuRANDType names one of cuRAND's generators, by its curandRngType_t.
type CuRANDType int

// The types.
const (
	CuRANDXORWOW           CuRANDType = 101
	CuRANDMRG32k3a         CuRANDType = 121
	CuRANDPhilox           CuRANDType = 161
	CuRANDSobol32          CuRANDType = 201
	CuRANDScrambledSobol32 CuRANDType = 202
	CuRANDSobol64          CuRANDType = 203
	CuRANDScrambledSobol64 CuRANDType = 204
)

const curandDimensions = 20000

// CuRANDOptions are the settings of a generator. Zero fields are cuRAND's defaults.
type CuRANDOptions struct {
	// Seed is for the pseudorandom types.
	Seed   uint64
	Offset uint64
	// Dimensions, up to 20,000, is for the Sobol types; 0 means 1. A call's length is a multiple
	// of it, and all of one dimension's numbers come before the next one's.
	Dimensions int
	// Legacy gives a pseudorandom type the one ordering that cuRAND keeps from release to release.
	Legacy bool

	_ [0]func() // not comparable, so that it can gain fields of any type
}

// CuRAND is a generator of NVIDIA's library, for programs that must reproduce its streams.
// Each fill is one call of cuRAND, and follows its rules instead of this package's: uniform
// numbers lie in (0, 1], and results may depend on how a fill is divided.
//
// It serves [Uniform], [Normal] and [LogNormal], the last two in even numbers unless it is a
// Sobol type; [Poisson] of 32 bits; and [Bits] of the type's own width. The rest is [errors.ErrUnsupported].
type CuRAND struct {
	device    *driver.Device
	settings  sampler.CuRANDSettings
	generator sampler.VendorGenerator
	handle    *driver.Handle
}

// NewCuRAND returns a generator on a cuda device. Another device, or one without the library, gives [errors.ErrUnsupported].
func NewCuRAND(d *basalt.Device, kind CuRANDType, opts *CuRANDOptions) (*CuRAND, error) {
	g := &CuRAND{device: (*driver.Device)(d)}
	const op = "random.NewCuRAND"
	if err := g.configure(kind, *cmp.Or(opts, &CuRANDOptions{})); err != nil {
		return nil, fault.In(op, err)
	}
	// Making an array keeps the device open meanwhile.
	anchor, err := driver.Make(op, g.device, 1, func(c *driver.Call, _ driver.Span[uint32]) { c.Note(g.create()) })
	if err != nil {
		return nil, err
	}
	anchor.Free()
	return g, nil
}

func (g *CuRAND) configure(kind CuRANDType, o CuRANDOptions) error {
	switch kind {
	case CuRANDXORWOW, CuRANDMRG32k3a, CuRANDPhilox:
		if o.Dimensions != 0 {
			return fault.New(fault.ErrInvalid, "only the Sobol types have dimensions")
		}
	case CuRANDSobol32, CuRANDScrambledSobol32, CuRANDSobol64, CuRANDScrambledSobol64:
		if o.Seed != 0 || o.Legacy {
			return fault.New(fault.ErrInvalid, "the Sobol types have no seed and no legacy ordering")
		}
		if o.Dimensions = cmp.Or(o.Dimensions, 1); o.Dimensions < 1 || o.Dimensions > curandDimensions {
			return fault.New(fault.ErrInvalid, "there are %d dimensions; cuRAND has 1 to %d", o.Dimensions, curandDimensions)
		}
	default:
		return fault.New(fault.ErrInvalid, "%d is no CuRANDType", kind)
	}
	g.settings = sampler.CuRANDSettings{Type: int(kind), Seed: o.Seed, Offset: o.Offset, Dimensions: o.Dimensions, Legacy: o.Legacy}
	return nil
}

func (g *CuRAND) create() (err error) {
	vendor, ok := g.device.Backend().(sampler.Vendor)
	if !ok {
		return fault.New(errors.ErrUnsupported, "cuRAND needs a cuda device, not %s", g.device.Info().Name)
	}
	if g.generator, err = vendor.NewCuRAND(g.settings); err == nil {
		g.handle, err = g.device.Track(g.generator)
	}
	return err
}

// Free releases the generator, as closing its device does.
func (g *CuRAND) Free() {
	if g != nil {
		g.handle.Free()
	}
}

func (g *CuRAND) check(c *driver.Call, n, size int, kind sampler.Kind) {
	if g == nil || g.handle == nil {
		refuseNil(c, "the generator")
		return
	}
	g.handle.Hold(c, "the generator")
	wordSize, dimensions := 4, g.settings.Dimensions
	if CuRANDType(g.settings.Type) >= CuRANDSobol64 {
		wordSize = 8
	}
	switch {
	case c.Device() != g.device:
		c.Refuse(fault.ErrDeviceMismatch, "dst is on a different device (%s) from the generator (%s)", c.Device().Info().Name, g.device.Info().Name)
	case kind == sampler.Exponential || kind == sampler.Integers:
		c.Refuse(errors.ErrUnsupported, "cuRAND does not have this distribution")
	case kind == sampler.Poisson && size != 4:
		c.Refuse(errors.ErrUnsupported, "cuRAND's Poisson counts have 32 bits")
	case kind == sampler.Bits && size != wordSize:
		c.Refuse(errors.ErrUnsupported, "this generator's words have %d bits, not %d", 8*wordSize, 8*size)
	case dimensions > 0 && n%dimensions != 0:
		c.Refuse(fault.ErrShape, "dst has %d elements, which is no multiple of the %d dimensions", n, dimensions)
	case dimensions == 0 && n%2 != 0 && (kind == sampler.Normal || kind == sampler.LogNormal):
		c.Refuse(fault.ErrShape, "dst has %d elements; cuRAND needs an even number", n)
	}
}

func (g *CuRAND) takes(dst driver.Cells) bool {
	return dst.Stride == 1 && dst.Ptr.Address()%sampler.VendorAlignment == 0
}

func (g *CuRAND) generate(c *driver.Call, dst driver.Cells, d sampler.Distribution) {
	c.Note(g.generator.Generate(dst, d))
}

func (g *CuRAND) advance(int, int) {} // cuRAND keeps its own position
