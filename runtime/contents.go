package runtime

import (
	"cmp"
	"fmt"
	"math"
	"reflect"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// contents is the types that a buffer holds.
type contents store.Types

func contentsOf[Head, E any]() contents {
	return contents{reflect.TypeFor[Head](), reflect.TypeFor[E](), headSize[Head]()}
}

// declare declares a buffer that holds the contents. If it cannot, the buffer is broken, and has no bytes.
func (c contents) declare(dev *store.Device, r plan.Resource) *store.Object {
	err := cmp.Or(c.check(r.Name), c.checkSize(r.Name, r.Bytes))
	if err != nil {
		r.Bytes = 0
	}
	r.Buffer = true
	o := store.Declare(dev, r)
	o.Holds, o.Broken = store.Types(c), err
	return o
}

func (c contents) checkSize(name string, size int) error {
	switch {
	case size < 0:
		return fmt.Errorf("buffer %q cannot have a negative length: give it 0 elements or more", name)
	case size > store.MaxBufferSize:
		return fmt.Errorf("buffer %q would take %d bytes, but a buffer has at most %d on any device: split it into several", name, size, store.MaxBufferSize)
	}
	return nil
}

func (c contents) check(name string) error {
	const cannotHold = "buffer %q cannot hold %v: "
	switch head, element := foreignPart(c.Head), foreignPart(c.Element); {
	case head != nil:
		return fmt.Errorf(cannotHold+"%s", name, c.Head, instead(head))
	case element != nil:
		return fmt.Errorf(cannotHold+"%s", name, c.Element, instead(element))
	case c.Element.Size() == 0:
		return fmt.Errorf(cannotHold+"that has no bytes", name, c.Element)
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

// arraySize returns the size of length elements. One that an int cannot hold becomes the nearest that it can.
func arraySize[E any](length int) int {
	most := math.MaxInt / max(1, store.SizeOf[E]())
	return min(max(length, -most), most) * store.SizeOf[E]()
}
