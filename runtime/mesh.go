package runtime

import (
	"errors"
	"fmt"
	"math"
	goruntime "runtime"
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Mesh is what a draw draws: vertex and index buffers, and how much of them.
// Any pipeline can draw it whose locations it supplies. Its methods return
// changed copies that share the buffers, and they do not allocate.
type Mesh struct {
	data *meshData
	args *object // of an indirect draw

	first, count             int32
	firstInstance, instances int32
	baseVertex               int32
	argsOffset               uint32
	set                      meshFlags
}

// same is ==, in a form that the compiler inlines.
func (m *Mesh) same(other *Mesh) bool {
	return m.data == other.data && m.set == other.set && m.baseVertex == other.baseVertex && (m.set == 0 || *m == *other)
}

// meshFlags says which of a Mesh's optional fields are set.
type meshFlags uint32

const (
	ranged      meshFlags = 1 << iota // count is set
	instanced                         // instances is set
	plainArgs                         // args is set, to DrawArgs
	indexedArgs                       // args is set, to DrawIndexedArgs
)

// meshData is the buffers of a mesh.
type meshData struct {
	dev     *Device
	layout  *meshLayout
	streams []span
	indices span
	owned   bool   // Close closes the buffers
	lease   *lease // if they are a part of the device's pool
	err     error

	// As of the scope checkedIn.
	checkedIn                  uint64
	exact, pooled              placement
	moved                      *movedIndices
	vertices, instances, count int32 // -1 where no buffer sets a bound; count is of indices or else vertices
}

// placement is a way to bind a mesh's buffers: each just as far as the mesh
// goes, or all of a page of the pool, in which the mesh starts at some element.
type placement struct {
	streams                 []bufferRange
	indices                 bufferRange
	firstVertex, firstIndex uint32
}

// Vertex is a generated struct of vertex or instance inputs.
type Vertex interface{ VertexLayout() *desc.VertexLayout }

// Index is the type of an index.
type Index interface{ uint16 | uint32 }

// Stream is one buffer of a mesh.
type Stream struct {
	buffer span
	layout *desc.VertexLayout
	index  driver.IndexSize
}

// VertexStream supplies an array of vertices, or of instances.
func VertexStream[V Vertex](vertices Array[V]) Stream {
	var v V
	return LayoutStream(vertices, v.VertexLayout())
}

// InstanceStream supplies an array with an element for each instance, whether or not its input is marked //wgslgen:instance.
func InstanceStream[V Vertex](instances Array[V]) Stream {
	s := VertexStream(instances)
	layout := *s.layout
	layout.Instanced, s.layout = true, &layout
	return s
}

// LayoutStream supplies any buffer as vertices or instances of a given layout.
func LayoutStream(buffer AnyBuffer, layout *desc.VertexLayout) Stream {
	return Stream{buffer: bindingOf(buffer).span, layout: layout}
}

// IndexStream supplies a mesh's indices.
func IndexStream[I Index](indices Array[I]) Stream {
	return Stream{buffer: indices.span, index: driver.IndexSize(sizeOf[I]())}
}

// NewMesh uploads vertices as a mesh.
func NewMesh[V Vertex](dev *Device, vertices []V) Mesh {
	return ownMesh[V, uint32](dev, vertices, nil, false)
}

// NewIndexedMesh uploads vertices and indices as a mesh. The largest value of I restarts a strip.
func NewIndexedMesh[V Vertex, I Index](dev *Device, vertices []V, indices []I) Mesh {
	if at := slices.IndexFunc(indices, func(i I) bool { return uint64(i) >= uint64(len(vertices)) && i != ^I(0) }); at >= 0 {
		return brokenMesh(fmt.Errorf("index %d of the mesh is %d, but it has %d vertices", at, indices[at], len(vertices)))
	}
	return ownMesh(dev, vertices, indices, true)
}

func brokenMesh(err error) Mesh { return Mesh{data: &meshData{err: err}} }

// ownMesh makes a mesh with buffers of its own or, if it is small, with a part of the pool.
func ownMesh[V Vertex, I Index](dev *Device, vertices []V, indices []I, indexed bool) Mesh {
	var v V
	layout, vertexBytes, indexBytes := v.VertexLayout(), sliceBytes(vertices), sliceBytes(indices)
	size := len(vertexBytes) + roundUp(len(indexBytes), 4)
	var streams [2]Stream
	var leased *lease
	if dev == nil || size == 0 || size > largestPooled || layout.Instanced || layout.Stride != sizeOf[V]() || layout.Stride%4 != 0 {
		streams[0] = VertexStream(NewArrayOf(dev, vertices))
		if indexed {
			streams[1] = IndexStream(NewArrayOf(dev, indices))
		}
	} else {
		var err error
		if leased, err = dev.lease(slices.Concat(vertexBytes, indexBytes, []byte{0, 0})[:size], layout.Stride); err != nil {
			return brokenMesh(err)
		}
		streams[0] = VertexStream(Array[V]{untyped{leased.page.part(leased.start, len(vertexBytes))}})
		streams[1] = IndexStream(Array[I]{untyped{leased.page.part(leased.start+len(vertexBytes), len(indexBytes))}})
	}
	m := MeshOf(streams[:1+bit(indexed)]...)
	m.data.owned, m.data.lease = true, leased
	if leased != nil {
		goruntime.AddCleanup(m.data, (*lease).close, leased) // for a mesh that is dropped without Close
	}
	if m.data.err != nil {
		m.Close()
	}
	return m
}

// MeshOf makes a mesh of buffers that it does not own, and follows their
// contents and lengths. The first mesh of each layout makes the pipelines that
// compiled frames need for it, so that no frame has to.
func MeshOf(streams ...Stream) Mesh {
	data := &meshData{}
	var layouts []desc.VertexLayout
	var index driver.IndexSize
	for _, s := range streams {
		if data.dev == nil && s.buffer.object != nil {
			data.dev = s.buffer.dev
		}
		switch err := s.buffer.usableOn(data.dev); {
		case err != nil:
			data.err = err
		case s.layout != nil:
			layouts, data.streams = append(layouts, *s.layout), append(data.streams, s.buffer)
		case s.index == 0 || index != 0:
			data.err = errors.New("a mesh takes streams with layouts, and at most one of indices")
		default:
			index, data.indices = s.index, s.buffer
		}
	}
	if data.dev == nil {
		data.err = errors.New("a mesh needs a buffer: to draw without one, use Vertices")
	} else if data.err == nil {
		data.layout, data.err = data.dev.meshLayout(layouts, index)
	}
	return Mesh{data: data}
}

// noBuffers is the data of every mesh from Vertices.
var noBuffers = &meshData{layout: &meshLayout{}, vertices: -1, instances: -1, count: -1}

// Vertices returns a mesh with no buffers, for a shader that makes its vertices from their indices.
func Vertices(count int) Mesh { return Mesh{data: noBuffers}.Range(0, count) }

// Range returns the mesh with only some of its indices, or of its vertices if it has none.
func (m Mesh) Range(first, count int) Mesh {
	m.first, m.count, m.set = count32(first), count32(count), m.set|ranged
	return m
}

// BaseVertex returns the mesh with a number added to each index.
func (m Mesh) BaseVertex(base int32) Mesh {
	m.baseVertex = base
	return m
}

// Instanced returns the mesh drawn count times. By default a mesh is drawn once
// for each element of its instance streams, or else once.
func (m Mesh) Instanced(count int) Mesh { return m.InstanceRange(0, count) }

// InstanceRange is Instanced, with the first instance's index.
func (m Mesh) InstanceRange(first, count int) Mesh {
	m.firstInstance, m.instances, m.set = count32(first), count32(count), m.set|instanced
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

// Indirect returns the mesh drawn as far as a buffer says. [View] gives such a buffer from any other.
func (m Mesh) Indirect(args Buffer[DrawArgs]) Mesh { return m.indirect(args.span, plainArgs) }

// IndirectIndexed is Indirect for a mesh with indices.
func (m Mesh) IndirectIndexed(args Buffer[DrawIndexedArgs]) Mesh {
	return m.indirect(args.span, indexedArgs)
}

func (m Mesh) indirect(args span, kind meshFlags) Mesh {
	if args.object == nil {
		return Mesh{}
	}
	m.args, m.argsOffset, m.set = args.object, uint32(args.offset), m.set&^(plainArgs|indexedArgs)|kind
	return m
}

var errNoMesh = errors.New("the mesh, or its buffer of arguments, is not set")

// Err returns why the mesh cannot be drawn, if so.
func (m Mesh) Err() error {
	switch {
	case m.data == nil:
		return errNoMesh
	case m.data.err == nil && m.data.lease != nil && m.data.lease.returned.Load():
		return fmt.Errorf("cannot use the mesh: %w", ErrClosed)
	}
	return m.data.err
}

// Close releases the buffers of a mesh from NewMesh or NewIndexedMesh. Twice is harmless.
func (m Mesh) Close() {
	if m.data != nil && m.data.owned && m.data.moved != nil {
		m.data.moved.buffer.close()
	}
	switch {
	case m.data == nil || !m.data.owned:
	case m.data.lease != nil:
		m.data.lease.close()
	default:
		m.data.indices.close()
		for _, s := range m.data.streams {
			s.close()
		}
	}
}
