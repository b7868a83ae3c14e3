package matio

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"

	"github.com/basalt-go/basalt"
	"github.com/basalt-go/basalt/internal/elem"
)

const (
	general   = "%%MatrixMarket matrix coordinate real general\n"
	symmetric = "%%MatrixMarket matrix coordinate real symmetric\n"
	skew      = "%%MatrixMarket matrix coordinate real skew-symmetric\n"
	hermitian = "%%MatrixMarket matrix coordinate complex hermitian\n"
	array     = "%%MatrixMarket matrix array real general\n"
)

func banner(words string) string { return "%%MatrixMarket " + words + "\n" }

// listing prints entries with indices from 1. Equal listings mean equal bits.
func listing(t *entries) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d×%d", t.rows, t.cols)
	for k := range t.len() {
		i, j := t.position(k)
		fmt.Fprintf(&text, " %d,%d=%v", i+1, j+1, t.show(t.at(k)))
	}
	return text.String()
}

// decodeText is Read for a kind, which spares the tests an instance for each element type.
func decodeText(kind elem.Kind, text string, form form, opts *ReadOptions) (*entries, error) {
	d := fromStream("read", strings.NewReader(text), opts, target{form, kind, host})
	return d.entries, d.err
}

var host = basalt.CPU(basalt.Threads(1))

func readInBlocks(kind elem.Kind, input io.Reader, opts ReadOptions, size int) (string, error) {
	r, err := newReader(input, &opts)
	if err != nil {
		return "", err
	}
	if market, ok := r.body.(*marketBody); ok {
		market.blockBytes = size
	}
	t, err := r.decode(target{form: cooForm, kind: kind})
	if err != nil {
		return "", err
	}
	return listing(t), nil
}

// trickle gives one byte at a time and hides the size, as a slow pipe does.
type trickle struct{ r io.Reader }

func (t trickle) Read(p []byte) (int, error) { return t.r.Read(p[:min(len(p), 1)]) }

// readEveryWay reads text whole and in small parallel blocks, and requires the same outcome.
func readEveryWay(t *testing.T, kind elem.Kind, text string, opts ReadOptions) (string, error) {
	t.Helper()
	opts.Threads = 1
	want, wantErr := readInBlocks(kind, strings.NewReader(text), opts, blockBytes)
	for threads, size := range []int{1, 7, 40} {
		opts.Threads = threads + 2
		got, err := readInBlocks(kind, trickle{strings.NewReader(text)}, opts, size)
		if got != want || fmt.Sprint(err) != fmt.Sprint(wantErr) {
			t.Fatalf("in blocks of %d bytes: %q, %v\nwhole: %q, %v", size, got, err, want, wantErr)
		}
	}
	return want, wantErr
}

func wantError(t *testing.T, err, kind error, phrases ...string) {
	t.Helper()
	if !errors.Is(err, kind) {
		t.Fatalf("got error %v, want %v", err, kind)
	}
	if slices.ContainsFunc(phrases, func(p string) bool { return !strings.Contains(err.Error(), p) }) {
		t.Errorf("got %q, want it to say %q", err, phrases)
	}
}

func must[V any](v V, err error) V {
	if err != nil {
		panic(err)
	}
	return v
}

func gzipped(text string) string {
	var buf bytes.Buffer
	w := gzip.NewWriter(&buf)
	_, err := io.WriteString(w, text)
	return must(&buf, errors.Join(err, w.Close())).String()
}

func onlyInFullRun(t *testing.T) {
	if os.Getenv("BASALT_REQUIRE_ALL") != "1" {
		t.Skip("slow: runs with BASALT_REQUIRE_ALL=1")
	}
}
