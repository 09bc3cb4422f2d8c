package pipeline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// MeshLayout is the layout of a mesh's buffers. A device has one of each.
type MeshLayout struct {
	ID      int // from 1; it is 0 for NoBuffers and for a naturalLayout
	Streams []desc.VertexLayout
	Index   driver.IndexSize
	Ends    []int // for each stream, where in a vertex its last attribute ends
}

// NoBuffers is the layout of a mesh with no buffers.
var NoBuffers = &MeshLayout{}

func sameLayouts(a, b []desc.VertexLayout) bool {
	return slices.EqualFunc(a, b, func(a, b desc.VertexLayout) bool {
		return a.Stride == b.Stride && a.Instanced == b.Instanced && a.Constant == b.Constant && slices.Equal(a.Attributes, b.Attributes)
	})
}

// MaxSlots is the most bind groups, and the most vertex buffers, that the runtime uses on any device.
const MaxSlots = 16

// Feed says how a mesh layout supplies a vertex stage.
type Feed struct {
	buffers []desc.VertexLayout // only the attributes that the stage reads
	Streams []int               // the mesh's stream for each buffer; a last buffer for the draw's own instances has none
	strip   driver.IndexSize
	// OwnInstances says that the mesh has instance streams that the stage reads.
	OwnInstances bool
}

// Needs returns what the feed takes of a device.
func (f *Feed) Needs() desc.Capabilities {
	var needs plan.Needs
	needs.AtLeast("maxVertexBuffers", len(f.buffers))
	for _, layout := range f.buffers {
		needs.AtLeast("maxVertexBufferArrayStride", layout.Stride)
	}
	return desc.Capabilities(needs)
}

// InstanceLayout returns the layout of the instances that a stage's draws can bring, or nil.
func InstanceLayout(stage *desc.Stage) *desc.VertexLayout {
	if stage != nil {
		for _, l := range stage.Buffers {
			if l.Instanced {
				return l
			}
		}
	}
	return nil
}

// feedOf matches a mesh layout, and the draw's own instances if it has any, to a pipeline's inputs.
func feedOf(p *desc.Pipeline, mesh *MeshLayout, withInstances bool) (Feed, error) {
	var f Feed
	if p.Vertex == nil {
		return f, nil
	}
	if strings.HasSuffix(string(p.State.Topology), "strip") {
		f.strip = mesh.Index
	}
	missing := slices.Clone(p.Vertex.Inputs)
	var mismatch error
	take := func(from desc.VertexLayout) desc.VertexLayout {
		from.Attributes = slices.DeleteFunc(slices.Clone(from.Attributes), func(a desc.Attribute) bool {
			at := slices.IndexFunc(missing, func(in desc.Varying) bool { return in.Location == a.Location })
			if at < 0 {
				return true
			}
			if in := missing[at]; format.VertexSample(a.Format) != format.SampleOf(in.Scalar) {
				mismatch = fmt.Errorf("%v: the input %q is %s, but the mesh has %s at location %d", in.At, in.Name, in.Scalar, a.Format, a.Location)
			}
			missing = slices.Delete(missing, at, at+1)
			return false
		})
		return from
	}
	var own []desc.VertexLayout
	if withInstances {
		own = append(own, take(*InstanceLayout(p.Vertex)))
	}
	for i, stream := range mesh.Streams { // those that are constant come last
		if stream.Constant {
			stream.Stride, stream.Instanced, stream.Constant = 0, false, false
		}
		if used := take(stream); len(used.Attributes) > 0 {
			f.buffers, f.Streams = append(f.buffers, used), append(f.Streams, i)
			f.OwnInstances = f.OwnInstances || used.Instanced
		}
	}
	f.buffers = append(f.buffers, own...)
	if len(missing) > 0 {
		return f, fmt.Errorf("%v: the pipeline %q reads %q at location %d, which the mesh does not supply", missing[0].At, p.Name, missing[0].Name, missing[0].Location)
	}
	return f, mismatch
}

// naturalLayout returns the layout of a mesh that is made of a stage's own vertex structs.
func naturalLayout(stage *desc.Stage) *MeshLayout {
	l := &MeshLayout{}
	for _, buffer := range stage.Buffers {
		if !buffer.Instanced {
			l.Streams = append(l.Streams, *buffer)
		}
	}
	return l
}

// MeshLayout returns the one value for a layout. For a new one it starts the builds that draws are likely to need.
func (c *Cache) MeshLayout(streams []desc.VertexLayout, index driver.IndexSize) (*MeshLayout, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := slices.IndexFunc(c.meshLayouts, func(l *MeshLayout) bool { return l.Index == index && sameLayouts(l.Streams, streams) }); at >= 0 {
		return c.meshLayouts[at], nil
	}
	if err := c.checkStreams(streams); err != nil {
		return nil, err
	}
	l := &MeshLayout{ID: len(c.meshLayouts), Streams: streams, Index: index}
	for _, s := range streams {
		l.Ends = append(l.Ends, endOf(s))
	}
	c.meshLayouts = append(c.meshLayouts, l)
	for _, p := range c.programs {
		if p.prepared && p.holders > 0 {
			c.buildsFor(p, l) // a failure is reported by the draw that needs the build
		}
	}
	return l, nil
}

// endOf returns how many bytes of a vertex its attributes reach, or the stride if it has none.
func endOf(layout desc.VertexLayout) (end int) {
	for _, a := range layout.Attributes {
		_, bits, count := format.VertexParts(a.Format)
		end = max(end, a.Offset+bits/8*count)
	}
	return cmp.Or(end, layout.Stride)
}

func (c *Cache) checkStreams(streams []desc.VertexLayout) error {
	type supply struct {
		location int
		constant bool
	}
	seen := map[supply]bool{}
	for _, s := range streams {
		if limit := c.dev.Limit("maxVertexBufferArrayStride"); s.Stride < 4 || s.Stride%4 != 0 || s.Stride > limit {
			return fmt.Errorf("a mesh cannot have a stride of %d bytes: it is a multiple of 4, up to %d", s.Stride, limit)
		}
		for _, a := range s.Attributes {
			if seen[supply{a.Location, s.Constant}] {
				return fmt.Errorf("two buffers of a mesh supply location %d", a.Location)
			}
			seen[supply{a.Location, s.Constant}] = true
			if err := checkAttribute(a, s.Stride); err != nil {
				return fmt.Errorf("the attribute at location %d of a mesh: %w", a.Location, err)
			}
		}
	}
	return nil
}

func checkAttribute(a desc.Attribute, stride int) error {
	_, bits, count := format.VertexParts(a.Format)
	switch size := bits / 8 * count; {
	case size == 0:
		return fmt.Errorf("%q is not a vertex format", a.Format)
	case a.Offset < 0 || a.Offset > stride-size:
		return fmt.Errorf("its %s takes bytes %d to %d, but the stride is %d", a.Format, a.Offset, a.Offset+size, stride)
	case a.Offset%min(size, 4) != 0:
		return fmt.Errorf("its %s starts at byte %d, but takes a multiple of %d", a.Format, a.Offset, min(size, 4))
	}
	return nil
}

// checkFeed refuses a feed that is valid WebGPU, but not on this device.
func (c *Cache) checkFeed(p *Program, f Feed) error {
	if limit := min(c.dev.Limit("maxVertexBuffers"), MaxSlots); len(f.buffers) > limit {
		return fmt.Errorf("the pipeline %q would read %d buffers of the mesh, over this device's maxVertexBuffers of %d", p.Name, len(f.buffers), limit)
	}
	if limit := c.dev.Limit("maxBuffersInVertexStage"); limit > 0 { // only Metal has it
		bound := countBuffers(&p.Program, desc.Vertex, true) + countBuffers(&p.Program, desc.Vertex, false)
		if len(f.buffers)+bound > limit {
			return fmt.Errorf("the vertex stage of the pipeline %q would have %d buffers of the mesh and %d in its groups, over this device's %d in all: "+
				"join some attributes in one buffer, or some uniforms in one struct", p.Name, len(f.buffers), bound, limit)
		}
	}
	for _, buffer := range f.buffers {
		for _, a := range buffer.Attributes {
			if a.Format == "unorm8x4-bgra" && c.dev.Info.Quirks.Has(desc.LacksBGRAVertices) {
				return fmt.Errorf("the pipeline %q would read location %d of the mesh as %s, which wgpu-native lacks", p.Name, a.Location, a.Format)
			}
		}
	}
	return nil
}

// FeedFor returns how a mesh layout, and the draw's own instances if it has any, feed a program. It starts the build that takes, if that is new.
func (c *Cache) FeedFor(p *Program, mesh *MeshLayout, withInstances bool) (Feed, *Build, error) {
	f, err := feedOf(&p.Pipeline, mesh, withInstances)
	err = cmp.Or(err, c.checkFeed(p, f))
	if err != nil {
		return f, nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return f, c.build(p, f), nil
}
