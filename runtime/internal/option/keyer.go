package option

import (
	"fmt"
	"reflect"
	"unsafe"
)

// Keyer turns values of a struct into bytes that are the same only if the values are equal in every field.
// It finds the fields once, by reflection, so it is quick and cannot leave out a new one.
type Keyer[T any] struct {
	strings []uintptr // their offsets
	scalars []span
}

type span struct{ offset, size uintptr }

// NewKeyer returns a keyer that leaves out the named fields. The others must be numbers, strings, and arrays and structs of those.
func NewKeyer[T any](without ...string) *Keyer[T] {
	k, skipped := new(Keyer[T]), map[string]bool{}
	for _, name := range without {
		skipped[name] = true
	}
	for field := range reflect.TypeFor[T]().Fields() {
		if !skipped[field.Name] {
			k.add(field.Type, field.Offset)
		}
	}
	return k
}

func (k *Keyer[T]) add(t reflect.Type, offset uintptr) {
	switch kind := t.Kind(); {
	case kind == reflect.String:
		k.strings = append(k.strings, offset)
	case kind == reflect.Array:
		for i := range t.Len() {
			k.add(t.Elem(), offset+uintptr(i)*t.Elem().Size())
		}
	case kind == reflect.Struct:
		for field := range t.Fields() {
			k.add(field.Type, offset+field.Offset)
		}
	case reflect.Bool <= kind && kind <= reflect.Float64:
		k.scalars = append(k.scalars, span{offset, t.Size()})
	default:
		panic(fmt.Sprintf("%v has a field of the type %v, which cannot be a part of a key", reflect.TypeFor[T](), t))
	}
}

// Append appends a value's key.
func (k *Keyer[T]) Append(key []byte, value *T) []byte {
	for _, offset := range k.strings {
		key = AppendString(key, *(*string)(unsafe.Add(unsafe.Pointer(value), offset)))
	}
	for _, s := range k.scalars {
		key = append(key, unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(value), s.offset)), s.size)...)
	}
	return key
}
