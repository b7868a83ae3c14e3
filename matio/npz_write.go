package matio

import (
	"archive/zip"
	"io"
	"time"

	"github.com/klauspost/compress/flate"

	"github.com/basalt-go/basalt/internal/elem"
	"github.com/basalt-go/basalt/internal/sparse"
)

// writeNPZ writes what scipy.sparse.load_npz reads as a csr_array.
func (out *output) writeNPZ(t *entries) (err error) {
	if t.layout != listed {
		if t, err = t.nonzeros(); err != nil {
			return err
		}
	}
	sorted, pointers, err := t.compress()
	if err != nil {
		return err
	}
	archive := zip.NewWriter(out.w)
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, flate.DefaultCompression) })
	earliest := time.Date(1980, time.January, 1, 0, 0, 0, 0, time.UTC) // equal matrices make equal files
	for _, member := range []struct {
		name, descr string
		shape       []int
		data        []byte
	}{
		{"format", "|S3", nil, []byte("csr")},
		{"_is_array", "|b1", nil, []byte{1}},
		{"shape", "<i8", []int{2}, elem.Bytes([]int64{int64(t.rows), int64(t.cols)})},
		{"indptr", "<i4", []int{len(pointers)}, elem.Bytes(pointers)},
		{"indices", "<i4", []int{len(sorted.col)}, elem.Bytes(sorted.col)},
		{"data", t.descr(), []int{len(sorted.col)}, sorted.val},
	} {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: member.name + ".npy", Method: zip.Deflate, Modified: earliest})
		if err == nil {
			_, err = w.Write(appendNPYHeader(nil, member.descr, member.shape))
		}
		if err == nil {
			_, err = w.Write(member.data)
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

// nonzeros lists those of a dense matrix.
func (t *entries) nonzeros() (*entries, error) {
	n := 0
	for k := range t.len() {
		if !t.isZero(t.at(k)) {
			n++
		}
	}
	if err := sparse.CheckDims(t.rows, t.cols); err != nil {
		return nil, err
	}
	if err := sparse.CheckEntries(n); err != nil {
		return nil, err
	}
	list := newEntries(t.codec, t.rows, t.cols)
	if err := list.reserve(n); err != nil {
		return nil, err
	}
	for k := range t.len() {
		if !t.isZero(t.at(k)) {
			i, j := t.position(k)
			list.row, list.col, list.val = append(list.row, int32(i)), append(list.col, int32(j)), append(list.val, t.bytes(k)...)
		}
	}
	return list, nil
}
