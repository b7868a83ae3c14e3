package signal

import (
	"math"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/dsp"
	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/fault"
	"github.com/basalt-go/basalt/internal/hostmem"
)

// Histogram is [HistogramEdges] for equal bins from lo to hi, which are finite. Edge b is
// lo + b·((hi − lo)/bins), rounded to T. It refuses bins so narrow that two edges are equal.
func Histogram[T basalt.Float](x *basalt.Vector[T], bins int, lo, hi T) ([]int64, error) {
	c := begin[T]("signal.Histogram")
	counts := c.equalBins(read(c, "x", x), bins, float64(lo), float64(hi))
	return counts.unless(c.end())
}

// HistogramEdges returns for each bin b the number of samples with edges[b] ≤ x[i] < edges[b+1]. As
// in NumPy, the last bin includes its upper edge. Other samples, and NaN, are not counted. There are at
// least two edges; they do not descend, and may be infinite. It waits for the device.
func HistogramEdges[T basalt.Float](x *basalt.Vector[T], edges []T) ([]int64, error) {
	c := begin[T]("signal.HistogramEdges")
	samples, wide := read(c, "x", x), c.floats(len(edges))
	for i := range wide {
		wide[i] = float64(edges[i])
	}
	counts := c.givenBins(samples, wide)
	return counts.unless(c.end())
}

type binCounts []int64

func (counts binCounts) unless(err error) ([]int64, error) {
	if err != nil {
		return nil, err
	}
	return counts, nil
}

func (c *call) equalBins(x driver.Cells, bins int, lo, hi float64) binCounts {
	if bins < 1 {
		c.Refuse(fault.ErrInvalid, "there are %d bins; there must be at least one", bins)
	} else if !(lo < hi && elem.IsFinite(lo) && elem.IsFinite(hi)) {
		c.Refuse(fault.ErrInvalid, "the range is from %v to %v; it must be finite and ascend", lo, hi)
	}
	unit := 1.0
	if !elem.IsFinite(hi - lo) {
		unit = 2
	}
	edges, width := c.floats(min(bins, math.MaxInt-1)+1), (hi/unit-lo/unit)/float64(bins)
	for b := range edges {
		if edges[b] = c.rounded((lo/unit + float64(float64(b)*width)) * unit); b == bins {
			edges[b] = hi
		}
		if b > 0 && edges[b] <= edges[b-1] {
			c.Refuse(fault.ErrInvalid, "%s cannot tell %d bins from %v to %v apart", c.kind, bins, lo, hi)
			return nil
		}
	}
	density := float64(bins) / (hi - lo)
	if !elem.IsFinite(density) {
		density = 0
	}
	return c.countInBins(x, edges, density)
}

func (c *call) givenBins(x driver.Cells, edges []float64) binCounts {
	if len(edges) < 2 {
		c.Refuse(fault.ErrShape, "there are %d edges; a bin needs two", len(edges))
	}
	for b, edge := range edges {
		if math.IsNaN(edge) {
			c.Refuse(fault.ErrInvalid, "edge %d is NaN", b)
		} else if b > 0 && edge < edges[b-1] {
			c.Refuse(fault.ErrInvalid, "edge %d is %v, which is below the one before, %v", b, edge, edges[b-1])
		}
	}
	return c.countInBins(x, edges, 0)
}

func (c *call) countInBins(x driver.Cells, edges []float64, density float64) binCounts {
	if !c.Ready() {
		return nil
	}
	counts, err := hostmem.Make[int64](len(edges) - 1)
	if c.Note(err); err != nil || x.Len == 0 {
		return counts
	}
	tally := c.scratch(len(counts), elem.Int64.Size())
	h := dsp.Histogram{Counts: driver.SpanAt[int64](tally.Ptr, tally.Len), X: x, Edges: c.onDevice(edges), Density: density}
	c.clear(tally)
	c.process(func(p dsp.Processor, s driver.Stream) error { return p.CountInBins(s, h) })
	c.download(elem.Bytes(counts), tally.Ptr)
	return counts
}
