package record

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/meshpool"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Mesh is some buffers, and how much of them to draw.
type Mesh struct {
	Data    *MeshData
	Args    *store.Object // of an indirect draw
	Counter *store.Object // holds the number of indirect draws

	First, Count             int32
	FirstInstance, Instances int32
	BaseVertex               int32
	ArgsOffset               uint32
	ArgsBytes                int32 // or store.ToEnd
	CounterOffset            uint32
	Set                      MeshFlags
}

// same is ==, in a form that the compiler inlines.
func (m *Mesh) same(other *Mesh) bool {
	return m.Data == other.Data && m.Set == other.Set && m.BaseVertex == other.BaseVertex && (m.Set == 0 || *m == *other)
}

// Narrow leaves the mesh some of the indices or vertices that it has now.
func (m *Mesh) Narrow(first, count int32) {
	switch bounded := m.Set&(Ranged|Unbounded) == Ranged; {
	case m.Set&Overrun != 0 || m.First|m.Count < 0: // a draw reports the first fault
	case first|count < 0 || first > math.MaxInt32-m.First:
		m.First, m.Set = -1, m.Set|Ranged
	case bounded && count > m.Count-first:
		m.First, m.Set = -1, m.Set|Overrun
	default:
		m.First, m.Count, m.Set = m.First+first, count, m.Set&^Unbounded|Ranged
	}
}

// MeshFlags says which of a Mesh's optional fields are set.
type MeshFlags uint32

// The flags.
const (
	Ranged      MeshFlags = 1 << iota // Count is set
	Instanced                         // Instances is set
	PlainArgs                         // Args is set, for a mesh with no indices
	IndexedArgs                       // Args is set, for one with indices
	Counted                           // DrawCount was called, even if with an unset buffer
	Unbounded                         // a range may reach past Count, as no buffer ends there
	Overrun                           // a range reached past the one that it was taken from, which has Count; First is negative
)

// MeshData is the buffers of a mesh. Apart from its name, it never changes.
type MeshData struct {
	name    string    // for messages, if the user gave one
	Indexes *Indices  // nil unless the mesh owns them
	whole   *MeshData // if this is a copy under another name, the original, which must stay alive with it

	id      store.ID
	layout  *pipeline.MeshLayout
	streams []store.Span
	indices store.Span
	owned   bool            // Close closes the buffers
	lease   *meshpool.Lease // nil unless the buffers are a part of the device's pool
	pooled  placement       // with a lease, the placement that binds all of the pool's page
	count   uint32          // with a lease, the number of its indices or else of its vertices
	err     error
}

// placement is a way to bind a mesh's buffers: each just as far as the mesh
// goes, or all of a page of the pool, in which the mesh starts at some element.
type placement struct {
	streams                 []bufferRange
	indices                 bufferRange
	firstVertex, firstIndex uint32
}

// Stream is one buffer of a mesh: of vertices or instances in a layout, or else of indices of a size.
type Stream struct {
	Buffer store.Span
	Layout *desc.VertexLayout
	Index  driver.IndexSize
}

// NoBuffers is the data of every mesh that has none.
var NoBuffers = &MeshData{id: store.NewID(), layout: pipeline.NoBuffers}

// BrokenMesh returns data that reports an error wherever it is drawn.
func BrokenMesh(err error) *MeshData { return &MeshData{id: store.NewID(), err: err} }

// NewMesh returns a mesh of buffers that it does not own. For a new layout it starts the pipelines that can draw it.
func (d *Device) NewMesh(streams []Stream) *MeshData {
	m := &MeshData{id: store.NewID()}
	var layouts []desc.VertexLayout
	var index driver.IndexSize
	varies := func(s Stream) bool { return s.Layout == nil || !s.Layout.Constant }
	constants := slices.DeleteFunc(slices.Clone(streams), varies)
	for _, s := range append(slices.DeleteFunc(slices.Clone(streams), func(s Stream) bool { return !varies(s) }), constants...) {
		switch err := s.Buffer.Check(d.Device); {
		case err != nil:
			m.err = err
		case s.Layout != nil:
			layouts, m.streams = append(layouts, *s.Layout), append(m.streams, s.Buffer)
		case s.Index == 0:
			m.err = errors.New("a stream of the mesh has neither a vertex layout nor indices")
		case index != 0:
			m.err = errors.New("the mesh was given two streams of indices, but takes at most one")
		default:
			index, m.indices = s.Index, s.Buffer
		}
	}
	if m.err == nil {
		m.layout, m.err = d.Pipelines.MeshLayout(layouts, index)
	}
	return m
}

// OwnMesh makes a mesh of vertices and, unless index is zero, indices.
// A small one gets a part of the pool, and any other gets buffers of its own.
func (d *Device) OwnMesh(name string, layout *desc.VertexLayout, vertices []byte, index driver.IndexSize, indices []byte) *MeshData {
	streams := []Stream{{Layout: layout}, {Index: index}}
	if index == 0 {
		streams = streams[:1]
	}
	contents := [...][]byte{vertices, indices}
	size := len(vertices) + store.RoundUp(len(indices), 4)
	var lease *meshpool.Lease
	if d.Off&MeshPool == 0 && 0 < size && size <= meshpool.Largest && !layout.Instanced && layout.Stride > 0 && layout.Stride%4 == 0 && len(vertices)%4 == 0 {
		var err error
		lease, err = d.meshes.Lease(slices.Concat(vertices, indices, []byte{0, 0})[:size], layout.Stride)
		if err != nil {
			return BrokenMesh(err)
		}
	}
	for i := range streams {
		if lease != nil {
			streams[i].Buffer = lease.Part(i*len(vertices), len(contents[i]))
			continue
		}
		own := store.DeclareBuffer(d.Device, [...]string{"[]" + name, "indices of []" + name}[i], len(contents[i]))
		own.Make()
		streams[i].Buffer = own.Whole()
		streams[i].Buffer.Fill(contents[i])
	}
	m := d.NewMesh(streams)
	m.owned, m.lease = true, lease
	if m.err != nil {
		m.Close()
	} else if lease != nil {
		page := bufferRange{lease.Handle, 0, uint32(lease.ByteLen())}
		m.pooled = placement{[]bufferRange{page}, page, uint32(lease.Offset / layout.Stride), uint32(m.indices.Offset / max(1, int(index)))}
		m.count = uint32(len(vertices) / layout.Stride)
		if index != 0 && m.count > 0 {
			m.count = uint32(len(indices) / int(index))
		}
		store.WhenDropped(d.Device, m, lease.Return)
	}
	return m
}

// Name gives the mesh a name. Data that other meshes may share keeps its own, and a copy gets the name.
func (m *Mesh) Name(name string) {
	if m.Data == nil {
		return
	}
	if m.Data == NoBuffers || m.Set != 0 || m.BaseVertex != 0 {
		named := *m.Data
		named.whole, m.Data = cmp.Or(named.whole, m.Data), &named
	}
	m.Data.name = name
}

var errNoMesh = errors.New("the mesh, or its buffer of arguments, is not set")

// Err returns why a mesh, which may be nil, cannot be drawn now, or nil.
func (m *MeshData) Err() error {
	err := m.check()
	for i := 0; err == nil && i < len(m.streams); i++ {
		err = m.streams[i].Err()
	}
	if err == nil && m.layout.Index != 0 {
		err = m.indices.Err()
	}
	return err
}

// check is Err without a look at the buffers, which a draw checks as it uses them.
func (m *MeshData) check() error {
	switch {
	case m == nil:
		return errNoMesh
	case m.err == nil && m.lease != nil && m.lease.Returned():
		return fmt.Errorf("cannot use the mesh: %w", store.ErrClosed)
	}
	return m.err
}

// Close releases the buffers of a mesh from OwnMesh.
func (m *MeshData) Close() {
	switch {
	case m == nil || !m.owned:
	case m.lease != nil:
		m.lease.Return()
	default:
		m.indices.Close()
		for _, s := range m.streams {
			s.Close()
		}
	}
}
