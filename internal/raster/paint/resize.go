package paint

import (
	"math"
	"unsafe"

	"github.com/basalt-go/basalt/internal/driver"
	"github.com/basalt-go/basalt/internal/hostmem"
	"github.com/basalt-go/basalt/internal/raster"
)

func tapsOf(how raster.Interpolation) int { return min(1<<how, 4) }

// polynomials gives the weight of each tap, by the coefficients of 1, t, t² and t³.
var polynomials = [...][4][4]float32{
	raster.Nearest: {{1}},
	raster.Linear:  {{1, -1}, {0, 1}},
	raster.Cubic:   {{0, -0.5, 1, -0.5}, {1, 0, -2.5, 1.5}, {0, 0.5, 2, -1.5}, {0, 0, -0.5, 0.5}},
	raster.BSpline: {{1.0 / 6, -0.5, 0.5, -1.0 / 6}, {4.0 / 6, 0, -1, 0.5}, {1.0 / 6, 0.5, 0.5, -0.5}, {0, 0, 0, 1.0 / 6}},
}

// weightsAt returns the first pixel that position u depends on, and the weights from that one on.
func weightsAt(how raster.Interpolation, u float64) (first int, weights [4]float32) {
	if how == raster.Nearest {
		u += 0.5
	}
	k := math.Floor(u)
	t := u - k
	for tap, c := range polynomials[how] {
		weights[tap] = float32(float64(c[0]) + t*(float64(c[1])+t*(float64(c[2])+t*float64(c[3]))))
	}
	return int(k) - (tapsOf(how)-1)/2, weights
}

// axis maps the positions of a destination to those of its source.
type axis struct{ step, origin float64 }

func (a axis) at(i int) float64 { return math.FMA(a.step, float64(i), a.origin) }

func stretch(to, from int) axis {
	step := float64(from) / float64(to)
	return axis{step, step/2 - 0.5}
}

// Resize implements raster.Painter.
func (h host) Resize(_ driver.Stream, dst, src raster.Plane, how raster.Interpolation) error {
	if how == raster.Nearest {
		return h.resizeNearest(dst, src)
	}
	return h.resample(dst, extend(src, raster.Border{}), stretch(dst.Width, src.Width), stretch(dst.Height, src.Height), how)
}

// columns is what pick needs to know of each pixel in a row of the destination.
type columns struct {
	starts  []int32
	weights []float32
	*margins
}

func columnsOf(width int, src *extended, across axis, how raster.Interpolation) (columns, error) {
	n := ceilDiv(width, group) * group
	if err := hostmem.Check(n, 20); err != nil {
		return columns{}, err
	}
	starts, weights := make([]int32, n), make([]float32, 0, tapsOf(how)*n)
	left, right := 0, 0
	for x := range n {
		first, w := weightsAt(how, across.at(min(x, width-1)))
		starts[x], weights = int32(first*src.Channels), append(weights, w[:tapsOf(how)]...)
		left, right = max(left, -first), max(right, first+tapsOf(how)-src.Width)
	}
	return columns{starts, weights, src.margins(left, right, f32)}, nil
}

// resample interpolates along one axis and then the other, in the order that leaves fewer rows for pick.
func (h host) resample(dst raster.Plane, src *extended, across, down axis, how raster.Interpolation) error {
	table, err := columnsOf(dst.Width, src, across, how)
	if err != nil {
		return err
	}
	if err := hostmem.Check(h.team.Workers*dst.Channels, 4*(4*len(table.starts)+src.Width)); err != nil {
		return err
	}
	taps, to := tapsOf(how), depthOf(dst.Kind)
	h.bands(dst, 32, 8*taps, func(w *worker, lo, hi int) {
		wide, p := w.takeRow(table.margins), floatsAt(w.take(20), 5)
		pick := func(out unsafe.Pointer) {
			if table.fill(wide); taps == 1 {
				gatherers[table.pixel](out, wide, table.starts, 4)
			} else {
				w.from(wide, unsafe.Pointer(&table.starts[0])).run(w.pick[dst.Channels][taps/2], dst.Width, table.weights, out)
			}
		}
		var picked [4]unsafe.Pointer // row y of the source is at y mod 4
		var holds [4]int
		for j := range picked {
			picked[j], holds[j] = w.take(4*len(table.starts)*dst.Channels), math.MinInt
		}
		for y := lo; y < hi; y++ {
			first, weights := weightsAt(how, down.at(y))
			p[0], *(*[4]float32)(p[1:]) = 0, weights
			if math.Abs(down.step) >= 1 {
				w.fromRows(src, first, taps).run(w.weigh[src.depth][f32], src.Samples(), p, wide)
				pick(picked[0])
				w.convert(dst.Samples(), rowOf(dst, y), to, picked[0], f32)
				continue
			}
			var rows [4]unsafe.Pointer
			for tap := range taps {
				j := (first + tap) & 3
				if rows[tap] = picked[j]; holds[j] != first+tap {
					holds[j] = first + tap
					w.convert(src.Samples(), wide, f32, src.row(holds[j]), src.depth)
					pick(picked[j])
				}
			}
			w.from(rows[:taps]...).run(w.weigh[f32][to], dst.Samples(), p, rowOf(dst, y))
		}
	})
	return nil
}

func (h host) resizeNearest(dst, src raster.Plane) error {
	nearest := func(i, to, from int) int { return int(int64(2*i+1) * int64(from) / int64(2*to)) }
	offsets, err := hostmem.Make[int32](dst.Width)
	if err != nil {
		return err
	}
	for x := range offsets {
		offsets[x] = int32(nearest(x, dst.Width, src.Width) * pixelBytes(src))
	}
	h.bands(dst, 16, 4, func(w *worker, lo, hi int) {
		for y, previous := lo, -1; y < hi; y++ {
			if from := nearest(y, dst.Height, src.Height); from == previous {
				w.convert(dst.Width*pixelBytes(dst), rowOf(dst, y), u8, rowOf(dst, y-1), u8)
			} else {
				gatherers[pixelBytes(src)](rowOf(dst, y), rowOf(src, from), offsets, 1)
				previous = from
			}
		}
	})
	return nil
}

// gatherers copy the pixels at some offsets, in units of so many bytes. They are listed by the size of a pixel.
var gatherers = [...]func(dst, src unsafe.Pointer, offsets []int32, unit int){
	1: gather[[1]byte], 2: gather[[2]byte], 3: gather[[3]byte], 4: gather[[4]byte],
	6: gather[[6]byte], 8: gather[[8]byte], 12: gather[[12]byte], 16: gather[[16]byte],
}

func gather[Pixel any](dst, src unsafe.Pointer, offsets []int32, unit int) {
	out := unsafe.Slice((*Pixel)(dst), len(offsets))
	for x, offset := range offsets {
		pixel := *(*Pixel)(unsafe.Add(src, int(offset)*unit))
		out[x] = pixel
	}
}
