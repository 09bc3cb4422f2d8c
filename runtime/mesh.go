package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Mesh is what a draw draws: vertex and index buffers, and how much of them.
// Any pipeline can draw it whose locations it supplies. Its methods return
// changed copies that share the buffers, and they do not allocate.
type Mesh struct{ m record.Mesh }

// Vertex is a generated struct of vertex or instance inputs.
type Vertex interface{ VertexLayout() *desc.VertexLayout }

// Index is the type of an index.
type Index interface{ uint16 | uint32 }

// Stream is one buffer of a mesh.
type Stream struct {
	dev    *frame.Device
	stream record.Stream
}

// VertexStream supplies an array of vertices, or of instances.
func VertexStream[V Vertex](vertices Array[V]) Stream {
	var v V
	return LayoutStream(vertices, v.VertexLayout())
}

// InstanceStream supplies an array with an element for each instance, whether or not its input is marked //wgslgen:instance.
func InstanceStream[V Vertex](instances Array[V]) Stream {
	s := VertexStream(instances)
	s.stream.Layout.Instanced = true
	return s
}

// ConstantStream supplies one value, for every vertex, at each of its locations that the mesh's other streams lack.
func ConstantStream[V Vertex](value Buffer[V]) Stream {
	var v V
	s := LayoutStream(value, v.VertexLayout())
	s.stream.Layout.Instanced, s.stream.Layout.Constant = false, true
	return s
}

// LayoutStream supplies any buffer as vertices or instances of a given layout, which it copies.
func LayoutStream(buffer AnyBuffer, layout *desc.VertexLayout) Stream {
	if layout != nil {
		layout = new(*layout)
		layout.Attributes = slices.Clone(layout.Attributes)
	}
	u := bufferOf(buffer)
	return Stream{u.dev, record.Stream{Buffer: u.span, Layout: layout}}
}

// IndexStream supplies a mesh's indices.
func IndexStream[I Index](indices Array[I]) Stream {
	return Stream{indices.dev, record.Stream{Buffer: indices.span, Index: driver.IndexSize(store.SizeOf[I]())}}
}

// NewMesh uploads vertices as a mesh.
func NewMesh[V Vertex](dev *Device, vertices []V) Mesh {
	return ownMesh(dev, vertices, 0, nil)
}

// NewIndexedMesh uploads vertices and indices as a mesh. The largest value of I restarts a strip.
// The mesh keeps a copy of the indices, to check each [Mesh.BaseVertex] against them.
func NewIndexedMesh[V Vertex, I Index](dev *Device, vertices []V, indices []I) Mesh {
	for at, i := range indices {
		if i != ^I(0) && uint64(i) >= uint64(len(vertices)) {
			return meshOf(record.BrokenMesh(fmt.Errorf("index %d of the mesh is %d, but it has %d vertices, which are numbered from 0", at, i, len(vertices))))
		}
	}
	mesh := ownMesh(dev, vertices, driver.IndexSize(store.SizeOf[I]()), store.SliceBytes(indices))
	mesh.m.Data.Indexes = record.NewIndices(indices)
	return mesh
}

func meshOf(data *record.MeshData) Mesh { return Mesh{record.Mesh{Data: data}} }

func ownMesh[V Vertex](dev *Device, vertices []V, index driver.IndexSize, indices []byte) Mesh {
	var v V
	name := reflect.TypeFor[V]().String()
	if err := contentsOf[struct{}, V]().check(name); err != nil {
		return meshOf(record.BrokenMesh(err))
	}
	return meshOf(dev.inner().OwnMesh(name, v.VertexLayout(), store.SliceBytes(vertices), index, indices))
}

// MeshOf makes a mesh of buffers that it does not own, and follows their
// contents and lengths. The first mesh of each layout starts to make the
// pipelines that compiled frames need for it, in the background.
func MeshOf(streams ...Stream) Mesh {
	var dev *frame.Device
	inner := make([]record.Stream, len(streams))
	for i, s := range streams {
		dev, inner[i] = cmp.Or(dev, s.dev), s.stream
	}
	if dev == nil {
		return meshOf(record.BrokenMesh(errors.New("a mesh needs a buffer: to draw without one, use Vertices")))
	}
	return meshOf(dev.NewMesh(inner))
}

// Vertices returns a mesh with no buffers, for a shader that makes its vertices from their indices.
func Vertices(count int) Mesh {
	return Mesh{record.Mesh{Data: record.NoBuffers, Count: count32(count), Set: record.Ranged | record.Unbounded}}
}

// Range returns the mesh with only some of its indices, or of its vertices if it has none.
// A range of a range counts from the start of that, and must lie within it.
func (m Mesh) Range(first, count int) Mesh {
	m.m.Narrow(count32(first), count32(count))
	return m
}

// BaseVertex returns the mesh with a number added to each of its indices. It is an error to draw one that has none.
func (m Mesh) BaseVertex(base int32) Mesh {
	m.m.BaseVertex = base
	return m
}

// Instanced returns the mesh drawn count times. By default a mesh is drawn once
// for each element of its instance streams, or else once.
func (m Mesh) Instanced(count int) Mesh { return m.InstanceRange(0, count) }

// InstanceRange is Instanced, with the first instance's index.
func (m Mesh) InstanceRange(first, count int) Mesh {
	m.m.FirstInstance, m.m.Instances, m.m.Set = count32(first), count32(count), m.m.Set|record.Instanced
	return m
}

// count32 narrows a count. One that is out of range becomes negative, which a draw refuses.
func count32(n int) int32 {
	if n < 0 || n > math.MaxInt32 {
		return -1
	}
	return int32(n)
}

// DrawArgs is the arguments of an indirect draw.
type DrawArgs struct{ Vertices, Instances, FirstVertex, FirstInstance uint32 }

// DrawIndexedArgs is the arguments of an indirect draw of a mesh with indices.
type DrawIndexedArgs struct {
	Indices, Instances, FirstIndex uint32
	BaseVertex                     int32
	FirstInstance                  uint32
}

// Indirect returns the mesh as an indirect draw, whose counts the GPU reads from args. [View] gives such a buffer from any other.
// The arguments count from the start of the mesh's buffers, so it is an error to draw it with a Range, BaseVertex or Instanced.
func (m Mesh) Indirect(args Buffer[DrawArgs]) Mesh { return m.indirect(args.span, record.PlainArgs) }

// IndirectIndexed is Indirect for a mesh with indices.
func (m Mesh) IndirectIndexed(args Buffer[DrawIndexedArgs]) Mesh {
	return m.indirect(args.span, record.IndexedArgs)
}

// IndirectEach is Indirect once for each element that an array has at the draw, in one call where the device can.
func (m Mesh) IndirectEach(args Array[DrawArgs]) Mesh { return m.indirect(args.span, record.PlainArgs) }

// IndirectIndexedEach is IndirectEach for a mesh with indices.
func (m Mesh) IndirectIndexedEach(args Array[DrawIndexedArgs]) Mesh {
	return m.indirect(args.span, record.IndexedArgs)
}

// DrawCount has IndirectEach or IndirectIndexedEach draw only as many elements as the GPU reads from count, and at most all.
func (m Mesh) DrawCount(count Buffer[uint32]) Mesh {
	if err := count.span.Misfit; err != nil {
		return meshOf(record.BrokenMesh(err))
	}
	m.m.Counter, m.m.CounterOffset, m.m.Set = count.span.Object, uint32(count.span.Offset), m.m.Set|record.Counted
	return m
}

func (m Mesh) indirect(args store.Span, kind record.MeshFlags) Mesh {
	switch {
	case args.Misfit != nil:
		return meshOf(record.BrokenMesh(args.Misfit))
	case args.Object == nil:
		return Mesh{}
	}
	m.m.Args, m.m.ArgsOffset, m.m.ArgsBytes = args.Object, uint32(args.Offset), int32(min(args.Count, math.MaxInt32))
	m.m.Set = m.m.Set&^(record.PlainArgs|record.IndexedArgs) | kind
	return m
}

// Named gives the mesh a name for messages, and returns it. Call it before the mesh is drawn. The name of a Range is its own.
func (m Mesh) Named(name string) Mesh {
	m.m.Name(name)
	return m
}

// Err returns why the mesh cannot be drawn, if so. That includes the errors of its buffers.
func (m Mesh) Err() error { return m.m.Data.Err() }

// Close releases the buffers of a mesh from NewMesh or NewIndexedMesh. Twice is harmless.
func (m Mesh) Close() { m.m.Data.Close() }
