package matio

import (
	"errors"
	"fmt"
	"math"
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
