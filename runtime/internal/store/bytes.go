package store

import "unsafe"

// RoundUp returns the least multiple that is not under n.
func RoundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// SizeOf returns the size of a T.
func SizeOf[T any]() int { return int(unsafe.Sizeof(*(*T)(nil))) }

// BytesOf returns the bytes of a value, without copying them.
func BytesOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

// SliceBytes returns the bytes of values, without copying them.
func SliceBytes[E any](values []E) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*SizeOf[E]())
}

// ElementsOf returns the elements in bytes that are aligned for them.
func ElementsOf[E any](data []byte) []E {
	if len(data) == 0 {
		return nil
	}
	return unsafe.Slice((*E)(unsafe.Pointer(&data[0])), len(data)/SizeOf[E]())
}
