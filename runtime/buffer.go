package runtime

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Buffer holds one T. Like every resource it is a small handle: copies of it
// name the same memory, and its zero value is not set.
type Buffer[T any] struct{ untyped }

// Array holds a run of E, as WGSL's array<E> does.
type Array[E any] struct{ untyped }

// Tailed holds a struct that ends in a runtime-sized array: a Head, then a run of E.
type Tailed[Head, E any] struct{ untyped }

// untyped has the methods that every kind of buffer has.
type untyped struct {
	dev  *frame.Device
	span store.Span
}

// Err returns why the buffer cannot be used, if so. That includes a failed Set or Write, until it is set again.
func (u untyped) Err() error { return u.span.Err() }

// Close releases the buffer, for every view of it. Twice is harmless.
func (u untyped) Close() { u.span.Close() }

// Handle returns the driver's buffer. It changes when an array grows. Once it
// has been taken, the buffer is not released until Close.
func (u untyped) Handle() driver.Handle { return u.span.Handle() }

func (u untyped) buffer() untyped { return u }

// with returns another view of the same buffer.
func (u untyped) with(s store.Span) untyped { return untyped{u.dev, s} }

func (u untyped) named(name string) untyped { return u.with(u.span.Named(name)) }

// AnyBuffer is a Buffer, an Array or a Tailed.
type AnyBuffer interface {
	Resource
	buffer() untyped
}

func bufferOf(b AnyBuffer) untyped {
	if isNil(b) {
		return untyped{}
	}
	return b.buffer()
}

// NewBuffer makes a buffer that holds a zero T.
func NewBuffer[T any](dev *Device) Buffer[T] {
	return Buffer[T]{newBuffer(dev, contentsOf[struct{}, T](), reflect.TypeFor[T]().String(), store.SizeOf[T]())}
}

// NewBufferOf makes a buffer that holds value.
func NewBufferOf[T any](dev *Device, value T) Buffer[T] {
	b := NewBuffer[T](dev)
	b.span.Fill(store.BytesOf(&value))
	return b
}

// NewArray makes an array of length zero values.
func NewArray[E any](dev *Device, length int) Array[E] {
	return Array[E]{newBuffer(dev, contentsOf[struct{}, E](), reflect.TypeFor[[]E]().String(), arraySize[E](length))}
}

// NewArrayOf makes an array that holds values.
func NewArrayOf[E any](dev *Device, values []E) Array[E] {
	a := NewArray[E](dev, len(values))
	a.span.Fill(store.SliceBytes(values))
	return a
}

// NewTailed makes a zero Head that is followed by length zero values.
func NewTailed[Head, E any](dev *Device, length int) Tailed[Head, E] {
	size := arraySize[E](length)
	if size >= 0 {
		size += min(headSize[Head](), math.MaxInt-size)
	}
	u := declareUnnamed(dev, contentsOf[Head, E](), reflect.TypeFor[Head]().String(), size)
	u.span.Least = store.RoundUp(headSize[Head]()+store.SizeOf[E](), 256) // WebGPU binds one element, padded to the struct's alignment
	u.span.Make()
	return Tailed[Head, E]{u}
}

// NewScratch declares an array that belongs to a graph. It holds zeros at its
// first write in each frame, and takes part in the ordering of passes as a target does.
func NewScratch[E any](g *Graph, name string, length int) Array[E] {
	return newScratch[E](g.inner(), name, length, frame.Sizing{}, nil)
}

// NewScratchFor is NewScratch with an element for each that another array has when a frame begins.
func NewScratchFor[E, Other any](g *Graph, name string, other Array[Other]) Array[E] {
	graph := g.inner()
	if err := other.span.Check(graph.Dev.Store); err != nil {
		return newScratch[E](graph, name, 0, frame.Sizing{}, fmt.Errorf("%q cannot follow an array's length: %w", name, err))
	}
	return newScratch[E](graph, name, other.Len(), frame.Sizing{Array: other.span, ArrayStride: store.SizeOf[Other]()}, nil)
}

// NewScratchSized is NewScratch with the length that a function returns for the size of a texture, such as
// [Graph.Screen]. The function sees only real sizes, so the array is empty until the graph is first rendered.
func NewScratchSized[E any](g *Graph, name string, of Resource, length func(Size) int) Array[E] {
	graph, b := g.inner(), bindingOf(of)
	switch {
	case b.Object == nil || b.Buffer || b.View.Rect.IsSet():
		return newScratch[E](graph, name, 0, frame.Sizing{}, fmt.Errorf("the length of %q can follow only the size of a texture or of a mip level: give it one of those", name))
	case length == nil:
		return newScratch[E](graph, name, 0, frame.Sizing{}, fmt.Errorf("the function that gives %q its length is nil", name))
	}
	sizing := frame.Sizing{Texture: b.Object, Mip: max(b.View.Mip, 0), Length: func(size plan.Size) int { return length(Size(size)) }}
	return newScratch[E](graph, name, 0, sizing, nil)
}

// newScratch declares an array that is broken if err is set.
func newScratch[E any](g *frame.Graph, name string, length int, sizing frame.Sizing, err error) Array[E] {
	o := contentsOf[struct{}, E]().declare(g.Dev.Store, plan.Resource{Name: name, Bytes: arraySize[E](length)})
	o.Broken, sizing.Stride = cmp.Or(err, o.Broken), max(1, store.SizeOf[E]())
	g.AddTarget(o, sizing)
	return Array[E]{untyped{g.Dev, o.Whole()}}
}

// ImportBuffer makes an array of a buffer that other code owns and releases.
func ImportBuffer[E any](dev *Device, handle driver.Handle, b driver.Buffer) Array[E] {
	u := declareBuffer(dev, contentsOf[struct{}, E](), b.Label, b.Size)
	u.span.BorrowBuffer(handle, b.Usage)
	u.span.Count = b.Size
	return Array[E]{u}
}

func declareBuffer(dev *Device, holds contents, name string, size int) untyped {
	d := dev.inner()
	o := holds.declare(d.Store, plan.Resource{Name: name, Life: plan.Imported, Bytes: size})
	return untyped{d, o.Whole()}
}

// declareUnnamed declares a buffer that goes by its Go type until it is bound or named.
func declareUnnamed(dev *Device, holds contents, goType string, size int) untyped {
	u := declareBuffer(dev, holds, goType, size)
	u.span.BoundAs = new(atomic.Pointer[string])
	return u
}

func newBuffer(dev *Device, holds contents, goType string, size int) untyped {
	u := declareUnnamed(dev, holds, goType, size)
	u.span.Make()
	return u
}

// Named gives the buffer a name for messages and charts, in place of its first binding's, and returns it. Call it before the buffer is used.
// On a view of a part of a buffer, it names only the view that it returns.
func (b Buffer[T]) Named(name string) Buffer[T] { return Buffer[T]{b.named(name)} }

// Named is [Buffer.Named] for an array.
func (a Array[E]) Named(name string) Array[E] { return Array[E]{a.named(name)} }

// Named is [Buffer.Named] for a struct that ends in an array.
func (t Tailed[Head, E]) Named(name string) Tailed[Head, E] { return Tailed[Head, E]{t.named(name)} }

// Set gives the buffer a value. The draws, dispatches and reads that are called afterwards see it, and
// earlier ones do not. Between two draws that use the buffer, that ends the pass and resumes it.
func (b Buffer[T]) Set(value T) { b.span.SetValue(store.BytesOf(&value)[:headSize[T]()]) }

// Len returns the number of elements.
func (a Array[E]) Len() int { return a.span.Length() / max(1, store.SizeOf[E]()) }

// Set replaces the array's elements, and with them its length. See also [Buffer.Set].
func (a Array[E]) Set(values []E) { a.span.Set(store.SliceBytes(values)) }

// Write replaces the elements from index first on. See also [Buffer.Set].
func (a Array[E]) Write(first int, values []E) {
	a.span.Write(arraySize[E](first), store.SliceBytes(values))
}

// Append adds elements at the end, and keeps those before them as the GPU has them. See also [Buffer.Set].
func (a Array[E]) Append(values ...E) { a.span.Append(store.SliceBytes(values)) }

// At returns a view of one element.
func (a Array[E]) At(index int) Buffer[E] {
	return Buffer[E]{a.part(arraySize[E](index), store.SizeOf[E]())}
}

// Slice returns a view of the elements from first up to, and without, end.
func (a Array[E]) Slice(first, end int) Array[E] {
	return Array[E]{a.part(arraySize[E](first), arraySize[E](end-first))}
}

// Alignment returns the number of elements that a [Array.Slice] must start at a multiple of,
// counted from the start of its buffer, for this device to bind it as storage.
func (a Array[E]) Alignment() int {
	if a.dev == nil {
		return 1
	}
	bytes, size := a.dev.Limit("minStorageBufferOffsetAlignment"), max(1, store.SizeOf[E]())
	return max(1, bytes>>bits.TrailingZeros(uint(size))) // the limit is a power of two
}

// Head returns a view of the part before the array.
func (t Tailed[Head, E]) Head() Buffer[Head] {
	return Buffer[Head]{t.part(0, headSize[Head]())}
}

// Tail returns a view of the array, whose Set and Append change its length.
func (t Tailed[Head, E]) Tail() Array[E] { return Array[E]{t.with(t.span.From(headSize[Head]()))} }

// Set replaces the head and the array, and with that its length. See also [Buffer.Set].
func (t Tailed[Head, E]) Set(head Head, tail []E) {
	t.span.SetJoined(store.BytesOf(&head)[:headSize[Head]()], store.SliceBytes(tail))
}

// View returns a view of the start of a buffer as a T. It is an error to use one that does not fit.
func View[T any](of AnyBuffer) Buffer[T] {
	return Buffer[T]{viewOf(of, contentsOf[struct{}, T]()).part(0, store.SizeOf[T]())}
}

// ViewArray returns a view of a buffer as an array. It is an error to use one
// whose size is not a whole number of elements.
func ViewArray[E any](of AnyBuffer) Array[E] {
	return Array[E]{viewOf(of, contentsOf[struct{}, E]()).ofElements(0, store.SizeOf[E]())}
}

// ViewTailed is ViewArray for a struct that ends in an array.
func ViewTailed[Head, E any](of AnyBuffer) Tailed[Head, E] {
	return Tailed[Head, E]{viewOf(of, contentsOf[Head, E]()).ofElements(headSize[Head](), store.SizeOf[E]())}
}

func viewOf(of AnyBuffer, holds contents) untyped {
	u := bufferOf(of)
	if u.span.Object == nil {
		return u
	}
	return u.with(u.span.Unless(holds.check(u.span.Label())))
}

func (u untyped) part(offset, count int) untyped { return u.with(u.span.Part(offset, count)) }

func (u untyped) ofElements(head, stride int) untyped { return u.with(u.span.OfElements(head, stride)) }

func (b Buffer[T]) binding() record.Binding {
	return record.BufferBinding(b.span, 0, store.SizeOf[T]())
}
func (a Array[E]) binding() record.Binding { return record.BufferBinding(a.span, 0, store.SizeOf[E]()) }

func (t Tailed[Head, E]) binding() record.Binding {
	return record.BufferBinding(t.span, headSize[Head](), store.SizeOf[E]())
}
