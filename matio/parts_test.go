package matio

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
)

// readInParts joins the parts in the order of Decode.
func readInParts(text string, threads int) (joined string, parts int, err error) {
	r := must(newReader(strings.NewReader(text), &ReadOptions{Threads: threads}))
	r.body.(*marketBody).blockBytes = 7
	var lists [2]string
	shape := fmt.Sprintf("%d×%d", r.header.Rows, r.header.Cols)
	err = r.decodeParts(elem.Float64, func(stored, mirrored *entries) error {
		lists[0] += strings.TrimPrefix(listing(stored), shape)
		lists[1] += strings.TrimPrefix(listing(mirrored), shape)
		parts++
		return nil
	})
	return shape + lists[0] + lists[1], parts, err
}

func TestPartsAddUpToTheWhole(t *testing.T) {
	lines := func(n int, line func(k int) string) (text string) {
		for k := range n {
			text += line(k) + "\n"
		}
		return text
	}
	values := func(n int) string { return lines(n, func(k int) string { return fmt.Sprint(k + 1000) }) }
	entries := lines(200, func(k int) string { return fmt.Sprintf("%d %d %d\n%% note", k+2, k%5/4+1, k) })
	for name, text := range map[string]string{
		"general":         general + "300 300 200\n" + entries,
		"symmetric":       symmetric + "300 300 200\n" + entries,
		"skew":            skew + "300 300 200\n" + entries,
		"array":           array + "20 33\n" + values(660),
		"symmetric array": banner("matrix array real symmetric") + "40 40\n" + values(820),
		"skew array":      banner("matrix array real skew-symmetric") + "40 40\n" + values(780),
		"short":           general + "300 300 201\n" + entries,
		"long":            general + "300 300 199\n" + entries,
		"broken":          general + "300 300 201\n" + entries + "1 1 x\n",
		"skew diagonal":   skew + "300 300 201\n" + entries + "1 1 1\n",
	} {
		want, wantErr := readInBlocks(elem.Float64, strings.NewReader(text), ReadOptions{}, blockBytes)
		for threads := 1; threads <= 2; threads++ {
			got, parts, err := readInParts(text, threads)
			if fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && got != want || parts < 3 {
				t.Errorf("%s in %d parts: %q, %v\nwhole: %q, %v", name, parts, got, err, want, wantErr)
			}
		}
	}
}

func TestWriteVectorParts(t *testing.T) {
	stop := errors.New("stop")
	write := func(n int, last error, parts ...[]float64) (string, error) {
		var text strings.Builder
		err := WriteVectorParts(&text, n, func(yield func([]float64, error) bool) {
			for _, part := range parts {
				if !yield(part, nil) {
					return
				}
			}
			yield(nil, last)
		}, nil)
		return text.String(), err
	}
	for want, parts := range map[string][][]float64{array + "3 1\n1\n2.5\n3\n": {{}, {1, 2.5}, {3}}, general + "0 1 0\n": {{}}} {
		if got, err := write(strings.Count(want, "\n")-2, nil, parts...); got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	_, err := write(2, stop, []float64{1})
	wantError(t, err, stop)
	_, err = write(2, nil, []float64{1})
	wantError(t, err, basalt.ErrShape, "1 elements, not 2")
	_, err = write(1, nil, []float64{1, 2})
	wantError(t, err, basalt.ErrShape, "more than 1")
	_, err = write(2, nil, []float64{1}, []float64{math.NaN()})
	wantError(t, err, basalt.ErrInvalid, "element 1 is NaN")
}

func TestPartsOfOtherFormats(t *testing.T) {
	for _, text := range []string{cleanTable, boeing("RSA 2 2 2 0", "(3I2)(2I2)(2F4.1)", " 1 3 3\n 1 2\n 1.0 2.0\n"), ints(make([]int32, entriesInPart+1)...)} {
		var sum, count float64
		err := DecodeParts(must(NewReader(strings.NewReader(text), nil)), func(stored, mirrored *basalt.COO[float64]) error {
			for _, e := range slices.AppendSeq(slices.Collect(stored.All()), mirrored.All()) {
				sum, count = sum+e.Value+float64(e.Row), count+1
			}
			return nil
		})
		for e := range must(Read[float64](strings.NewReader(text), nil)).All() {
			sum, count = sum-e.Value-float64(e.Row), count-1
		}
		if sum != 0 || count != 0 || err != nil {
			t.Errorf("%.40q: the parts differ from the whole by %v in %v entries: %v", text, sum, count, err)
		}
	}
	for _, format := range formats[:6] {
		var whole, inParts strings.Builder
		opts := &WriteOptions{Format: format}
		err := errors.Join(WriteVector(&whole, []float64{1, 0, 2.5}, opts), WriteVectorParts(&inParts, 3, func(yield func([]float64, error) bool) {
			_ = yield([]float64{1, 0}, nil) && yield([]float64{2.5}, nil)
		}, opts))
		if err != nil || whole.String() != inParts.String() {
			t.Errorf("%s in parts: %q, %v; whole: %q", format, &inParts, err, &whole)
		}
	}
}
