package pipeline

import (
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
	ID      int // from 1; that of a mesh with no buffers is 0
	Streams []desc.VertexLayout
	Index   driver.IndexSize
}

// NoBuffers is the layout of a mesh with no buffers.
var NoBuffers = &MeshLayout{}

func sameLayouts(a, b []desc.VertexLayout) bool {
	return slices.EqualFunc(a, b, func(a, b desc.VertexLayout) bool {
		return a.Stride == b.Stride && a.Instanced == b.Instanced && a.Constant == b.Constant && slices.Equal(a.Attributes, b.Attributes)
	})
}

// MaxSlots is above any device's number of groups or of vertex buffers that we use.
const MaxSlots = 16

// Feed says how a mesh layout supplies a vertex stage.
type Feed struct {
	buffers []desc.VertexLayout // only the attributes that the stage reads
	Streams []int               // the mesh's stream for each buffer, but the draw's own instances, which come last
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
