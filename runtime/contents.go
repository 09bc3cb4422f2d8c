package runtime

import (
	"fmt"
	"reflect"

	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// contents is the types that a buffer holds: a head, which may be empty, and then elements.
type contents struct{ head, element reflect.Type }

func contentsOf[Head, E any]() contents {
	return contents{reflect.TypeFor[Head](), reflect.TypeFor[E]()}
}

func (c contents) check(name string, size int) error {
	const cannotHold = "buffer %q cannot hold %v: it takes fixed-size numbers, and arrays and structs of them"
	switch {
	case !plainData(c.head):
		return fmt.Errorf(cannotHold, name, c.head)
	case !plainData(c.element) || c.element.Size() == 0:
		return fmt.Errorf(cannotHold, name, c.element)
	case size < 0 || size > store.MaxBufferSize:
		return fmt.Errorf("buffer %q cannot have a negative length, or one of over %d bytes", name, store.MaxBufferSize)
	}
	return nil
}

func plainData(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return plainData(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if !plainData(t.Field(i).Type) {
				return false
			}
		}
		return true
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Float32:
		return true
	}
	return false
}

// headSize returns the offset of the array after a Head. Generated code states it where Go cannot end a struct there.
func headSize[Head any]() int {
	type offsetter interface{ TailOffset() int }
	if _, ok := any((*Head)(nil)).(offsetter); ok {
		return any(new(Head)).(offsetter).TailOffset()
	}
	return store.SizeOf[Head]()
}

// arraySize returns the size of length elements, or invalid.
func arraySize[E any](length int) int {
	if length < 0 || length > store.MaxBufferSize/max(1, store.SizeOf[E]()) {
		return store.Invalid
	}
	return length * store.SizeOf[E]()
}
