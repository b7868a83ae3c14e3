package elem

import (
	"reflect"
	"unsafe"
)

// Kind names an element type at run time.
type Kind uint8

// The kinds.
const (
	Float32 Kind = iota
	Float64
	Complex64
	Complex128
	Int8
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	KindCount
)

var kinds = [KindCount]struct {
	zero any
	size int
}{
	{float32(0), 4}, {float64(0), 8}, {complex64(0), 8}, {complex128(0), 16}, {int8(0), 1}, {uint8(0), 1},
	{int16(0), 2}, {uint16(0), 2}, {int32(0), 4}, {uint32(0), 4}, {int64(0), 8}, {uint64(0), 8},
}

// Size returns the bytes in one element.
func (k Kind) Size() int { return kinds[k].size }

// String returns the name of the Go type.
func (k Kind) String() string { return reflect.TypeOf(kinds[k].zero).String() }

// Value returns the element that has these bytes.
func (k Kind) Value(bytes []byte) any {
	v := reflect.New(reflect.TypeOf(kinds[k].zero))
	copy(unsafe.Slice((*byte)(v.UnsafePointer()), k.Size()), bytes)
	return v.Elem().Interface()
}

// KindOfType returns the kind of an element type.
func KindOfType(t reflect.Type) (k Kind) {
	for reflect.TypeOf(kinds[k].zero) != t {
		k++
	}
	return k
}

// KindOf returns the kind of T.
func KindOf[T Element]() Kind {
	switch any((*T)(nil)).(type) {
	case *float32:
		return Float32
	case *float64:
		return Float64
	case *complex64:
		return Complex64
	case *complex128:
		return Complex128
	case *int8:
		return Int8
	case *uint8:
		return Uint8
	case *int16:
		return Int16
	case *uint16:
		return Uint16
	case *int32:
		return Int32
	case *uint32:
		return Uint32
	case *int64:
		return Int64
	}
	return Uint64
}
