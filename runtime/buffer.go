package runtime

import (
	"context"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Buffer holds one T. Like every resource it is a small handle: copies of it
// name the same memory, and its zero value is not set.
type Buffer[T any] struct{ untyped }

// Array holds a run of E, as WGSL's array<E> does.
type Array[E any] struct{ untyped }

// Tailed holds a struct that ends in a runtime-sized array: a Head, then a run of E.
type Tailed[Head, E any] struct{ untyped }

// untyped has the methods that every kind of buffer has.
type untyped struct{ span span }

// Err returns why the buffer cannot be used, if so.
func (u untyped) Err() error { return u.span.Err() }

// Close releases the buffer, for every view of it. Twice is harmless.
func (u untyped) Close() { u.span.close() }

// Handle returns the driver's buffer. It changes when an array grows. Once it
// has been taken, the buffer is not released until Close.
func (u untyped) Handle() driver.Handle { return u.span.handle() }

func (untyped) isBuffer() {}

// AnyBuffer is a Buffer, an Array or a Tailed.
type AnyBuffer interface {
	Resource
	isBuffer()
}

// NewBuffer makes a buffer that holds a zero T.
func NewBuffer[T any](dev *Device) Buffer[T] {
	return Buffer[T]{untyped{newBuffer(dev, contentsOf[struct{}, T](), reflect.TypeFor[T]().String(), sizeOf[T]())}}
}

// NewBufferOf makes a buffer that holds value.
func NewBufferOf[T any](dev *Device, value T) Buffer[T] {
	b := NewBuffer[T](dev)
	b.span.fill(bytesOf(&value))
	return b
}

// NewArray makes an array of length zero values.
func NewArray[E any](dev *Device, length int) Array[E] {
	return Array[E]{untyped{newBuffer(dev, contentsOf[struct{}, E](), reflect.TypeFor[[]E]().String(), arraySize[E](length))}}
}

// NewArrayOf makes an array that holds values.
func NewArrayOf[E any](dev *Device, values []E) Array[E] {
	a := NewArray[E](dev, len(values))
	a.span.fill(sliceBytes(values))
	return a
}

// NewTailed makes a zero Head that is followed by length zero values.
func NewTailed[Head, E any](dev *Device, length int) Tailed[Head, E] {
	size := arraySize[E](length)
	if size >= 0 {
		size += headSize[Head]()
	}
	return Tailed[Head, E]{untyped{newBuffer(dev, contentsOf[Head, E](), reflect.TypeFor[Head]().String(), size)}}
}

// NewScratch declares an array that belongs to a graph. It holds zeros at its
// first write in each frame, and takes part in the ordering of passes as a target does.
func NewScratch[E any](g *Graph, name string, length int) Array[E] {
	g = g.orNone()
	size := arraySize[E](length)
	o := &object{Resource: plan.Resource{Name: name, Buffer: true, Bytes: size}, dev: g.dev, graph: g, size: size}
	o.err = contentsOf[struct{}, E]().check(name, size)
	return Array[E]{untyped{span{o, 0, toEnd}}}
}

// ImportBuffer makes an array of a buffer that other code owns and releases.
func ImportBuffer[E any](dev *Device, handle driver.Handle, b driver.Buffer) Array[E] {
	o := newBufferObject(dev, b.Label, b.Size)
	o.err = contentsOf[struct{}, E]().check(b.Label, b.Size)
	if o.err == nil {
		o.err = o.start(&memory{handle: handle, capacity: b.Size, borrowed: true}, o.dev.usable())
	}
	return Array[E]{untyped{span{o, 0, b.Size}}}
}

const anyBufferUsage = driver.BufferCopySrc | driver.BufferCopyDst | driver.BufferIndex | driver.BufferVertex |
	driver.BufferUniform | driver.BufferStorage | driver.BufferIndirect

func newBufferObject(dev *Device, name string, size int) *object {
	return &object{Resource: plan.Resource{Name: name, Buffer: true, Life: plan.Imported}, dev: dev.orNone(), size: size}
}

func newBuffer(dev *Device, holds contents, name string, size int) span {
	o := newBufferObject(dev, name, size)
	o.err = holds.check(name, size)
	if o.err == nil {
		o.err = o.start(o.dev.newBufferMemory(name, size, anyBufferUsage))
	}
	return span{o, 0, toEnd}
}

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
	case size < 0 || size > maxBufferSize:
		return fmt.Errorf("buffer %q cannot have a negative length, or one of over %d bytes", name, maxBufferSize)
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

// Set gives the buffer a value. Inside a frame, it never changes what earlier
// passes see, and it is an error if an earlier draw of the same pass uses the buffer.
func (b Buffer[T]) Set(value T) { b.span.writeCopy(bytesOf(&value)[:headSize[T]()]) }

// Read waits for the frames so far and returns the buffer's value.
func (b Buffer[T]) Read(ctx context.Context) (value T, err error) {
	data, err := b.span.read(ctx)
	copy(bytesOf(&value), data)
	return value, err
}

// Len returns the number of elements.
func (a Array[E]) Len() int { return a.span.length() / max(1, sizeOf[E]()) }

// Set replaces the array's elements, and with them its length. See also [Buffer.Set].
func (a Array[E]) Set(values []E) { a.span.replace(sliceBytes(values)) }

// Write replaces the elements from index first on. See also [Buffer.Set].
func (a Array[E]) Write(first int, values []E) { a.span.write(arraySize[E](first), sliceBytes(values)) }

// Read waits for the frames so far and returns the array's elements.
func (a Array[E]) Read(ctx context.Context) ([]E, error) {
	data, err := a.span.read(ctx)
	return elementsOf[E](data), err
}

// At returns a view of one element.
func (a Array[E]) At(index int) Buffer[E] {
	return Buffer[E]{untyped{a.span.part(arraySize[E](index), sizeOf[E]())}}
}

// Slice returns a view of the elements from first up to, and without, end.
func (a Array[E]) Slice(first, end int) Array[E] {
	return Array[E]{untyped{a.span.part(arraySize[E](first), arraySize[E](end-first))}}
}

// Head returns a view of the part before the array.
func (t Tailed[Head, E]) Head() Buffer[Head] {
	return Buffer[Head]{untyped{t.span.part(0, headSize[Head]())}}
}

// Tail returns a view of the array. Its Set changes the length.
func (t Tailed[Head, E]) Tail() Array[E] { return Array[E]{untyped{t.span.from(headSize[Head]())}} }

// Set replaces the head and the array, and with that its length. See also [Buffer.Set].
func (t Tailed[Head, E]) Set(head Head, tail []E) {
	held := bounce.Get().(*[]byte)
	defer bounce.Put(held)
	*held = append(append((*held)[:0], bytesOf(&head)[:headSize[Head]()]...), sliceBytes(tail)...)
	t.span.replace(*held)
}

// View returns a view of the start of a buffer as a T. It is an error to use one that does not fit.
func View[T any](of AnyBuffer) Buffer[T] {
	return Buffer[T]{untyped{viewOf(of, contentsOf[struct{}, T]()).part(0, sizeOf[T]())}}
}

// ViewArray returns a view of a buffer as an array. It is an error to use one
// whose size is not a whole number of elements.
func ViewArray[E any](of AnyBuffer) Array[E] {
	return Array[E]{untyped{viewOf(of, contentsOf[struct{}, E]()).wholeElements(0, sizeOf[E]())}}
}

// ViewTailed is ViewArray for a struct that ends in an array.
func ViewTailed[Head, E any](of AnyBuffer) Tailed[Head, E] {
	return Tailed[Head, E]{untyped{viewOf(of, contentsOf[Head, E]()).wholeElements(headSize[Head](), sizeOf[E]())}}
}

func viewOf(of AnyBuffer, holds contents) span {
	s := bindingOf(of).span
	if s.usable() != nil {
		return s
	}
	if err := holds.check(s.Name, 0); err != nil {
		return s.broken(err)
	}
	return s
}

func (b Buffer[T]) binding() binding       { return b.span.bind(0, sizeOf[T]()) }
func (a Array[E]) binding() binding        { return a.span.bind(0, sizeOf[E]()) }
func (t Tailed[Head, E]) binding() binding { return t.span.bind(headSize[Head](), sizeOf[E]()) }

// headSize returns the offset of the array after a Head. Generated code states it where Go cannot end a struct there.
func headSize[Head any]() int {
	type offsetter interface{ TailOffset() int }
	if _, ok := any((*Head)(nil)).(offsetter); ok {
		return any(new(Head)).(offsetter).TailOffset()
	}
	return sizeOf[Head]()
}

func sizeOf[T any]() int { return int(unsafe.Sizeof(*(*T)(nil))) }

// arraySize returns the size of length elements, or invalid.
func arraySize[E any](length int) int {
	if length < 0 || length > maxBufferSize/max(1, sizeOf[E]()) {
		return invalid
	}
	return length * sizeOf[E]()
}

func bytesOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), sizeOf[T]())
}

func sliceBytes[E any](values []E) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*sizeOf[E]())
}

// elementsOf returns the elements in freshly allocated, and so aligned, bytes.
func elementsOf[E any](data []byte) []E {
	if len(data) == 0 {
		return nil
	}
	return unsafe.Slice((*E)(unsafe.Pointer(&data[0])), len(data)/sizeOf[E]())
}
