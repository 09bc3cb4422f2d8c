package runtime

import (
	"fmt"
	"reflect"

	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// contents is the types that a buffer holds.
type contents store.Types

func contentsOf[Head, E any]() contents {
	return contents{reflect.TypeFor[Head](), reflect.TypeFor[E](), headSize[Head]()}
}

// declare makes a new buffer of a size hold the contents, or breaks it.
func (c contents) declare(o *store.Object, size int) {
	o.Holds, o.Broken = store.Types(c), c.check(o.Name, size)
}

func (c contents) check(name string, size int) error {
	const cannotHold = "buffer %q cannot hold %v: "
	switch head, element := foreignPart(c.Head), foreignPart(c.Element); {
	case head != nil:
		return fmt.Errorf(cannotHold+"%s", name, c.Head, instead(head))
	case element != nil:
		return fmt.Errorf(cannotHold+"%s", name, c.Element, instead(element))
	case c.Element.Size() == 0:
		return fmt.Errorf(cannotHold+"that has no bytes", name, c.Element)
	case size < 0 || size > store.MaxBufferSize:
		return fmt.Errorf("buffer %q cannot have a negative length, or one of over %d bytes", name, store.MaxBufferSize)
	}
	return nil
}

// foreignPart returns a part of a type that a shader could not read, or nil.
func foreignPart(t reflect.Type) reflect.Type {
	switch t.Kind() {
	case reflect.Array:
		return foreignPart(t.Elem())
	case reflect.Struct:
		for i := range t.NumField() {
			if part := foreignPart(t.Field(i).Type); part != nil {
				return part
			}
		}
		return nil
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64, reflect.Float32:
		return nil
	}
	return t
}

// instead says what to use in place of a type from foreignPart.
func instead(t reflect.Type) string {
	other, ok := map[reflect.Kind]string{
		reflect.Float64: "float32", reflect.Int: "int32", reflect.Uint: "uint32", reflect.Uintptr: "uint32", reflect.Bool: "uint32",
		reflect.Complex64: "[2]float32", reflect.Complex128: "[2]float32", reflect.Slice: "an array of a fixed length",
	}[t.Kind()]
	if !ok {
		other = "float32, int32 and uint32, and arrays and structs of them"
	}
	return fmt.Sprintf("WGSL has nothing like %v, so use %s", t, other)
}

// headSize returns the offset of the array after a Head. Generated code states it where Go cannot end a struct there.
func headSize[Head any]() int {
	type offsetter interface{ TailOffset() int }
	if _, ok := any((*Head)(nil)).(offsetter); ok {
		zero, _ := reflect.TypeAssert[offsetter](reflect.Zero(reflect.TypeFor[Head]())) // new(Head) would allocate
		return zero.TailOffset()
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
