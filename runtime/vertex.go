package runtime

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// meshLayout is the layout of a mesh's buffers. A device has one of each.
type meshLayout struct {
	id      int // from 1; that of a mesh with no buffers is 0
	streams []desc.VertexLayout
	index   driver.IndexSize
}

// meshLayout returns the device's layout. For a new one it first makes the pipelines that can draw it.
func (d *Device) meshLayout(streams []desc.VertexLayout, index driver.IndexSize) (*meshLayout, error) {
	d.mu.Lock()
	at := slices.IndexFunc(d.meshLayouts, func(l *meshLayout) bool { return l.index == index && sameLayouts(l.streams, streams) })
	if at >= 0 {
		defer d.mu.Unlock()
		return d.meshLayouts[at], nil
	}
	if err := d.checkStreams(streams); err != nil {
		d.mu.Unlock()
		return nil, err
	}
	l := &meshLayout{len(d.meshLayouts), streams, index}
	d.meshLayouts = append(d.meshLayouts, l)
	var started []*variant
	for _, p := range d.programs {
		started = append(started, d.variantsFor(p, l)...)
	}
	d.mu.Unlock()
	for _, v := range started {
		<-v.done // a failure is reported by the draw that needs the variant
	}
	return l, nil
}

func sameLayouts(a, b []desc.VertexLayout) bool {
	return slices.EqualFunc(a, b, func(a, b desc.VertexLayout) bool {
		return a.Stride == b.Stride && a.Instanced == b.Instanced && slices.Equal(a.Attributes, b.Attributes)
	})
}

func (d *Device) checkStreams(streams []desc.VertexLayout) error {
	seen := map[int]bool{}
	for _, s := range streams {
		if limit := d.limit("maxVertexBufferArrayStride"); s.Stride < 4 || s.Stride%4 != 0 || s.Stride > limit {
			return fmt.Errorf("a mesh cannot have a stride of %d bytes: it is a multiple of 4, up to %d", s.Stride, limit)
		}
		for _, a := range s.Attributes {
			if seen[a.Location] {
				return fmt.Errorf("two buffers of a mesh supply location %d", a.Location)
			}
			seen[a.Location] = true
		}
	}
	return nil
}

// feed says how a mesh layout supplies a vertex stage.
type feed struct {
	buffers []desc.VertexLayout // only the attributes that the stage reads
	streams []int               // the mesh's stream for each buffer, but the draw's own instances, which come last
	strip   driver.IndexSize
	// ownInstances says that the mesh has instance streams that the stage reads.
	ownInstances bool
}

// instanceLayout returns the layout of the instances that a stage's draws can bring, or nil.
func instanceLayout(stage *desc.Stage) *desc.VertexLayout {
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
func feedOf(p *desc.Pipeline, mesh *meshLayout, withInstances bool) (feed, error) {
	var f feed
	if p.Vertex == nil {
		return f, nil
	}
	if strings.HasSuffix(string(p.State.Topology), "strip") {
		f.strip = mesh.index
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
		own = append(own, take(*instanceLayout(p.Vertex)))
	}
	for i, stream := range mesh.streams {
		if used := take(stream); len(used.Attributes) > 0 {
			f.buffers, f.streams = append(f.buffers, used), append(f.streams, i)
			f.ownInstances = f.ownInstances || used.Instanced
		}
	}
	f.buffers = append(f.buffers, own...)
	if len(missing) > 0 {
		return f, fmt.Errorf("%v: the pipeline %q reads %q at location %d, which the mesh does not supply", missing[0].At, p.Name, missing[0].Name, missing[0].Location)
	}
	return f, mismatch
}

// naturalLayout returns the layout of a mesh that is made of a stage's own vertex structs.
func naturalLayout(stage *desc.Stage) *meshLayout {
	l := &meshLayout{}
	for _, buffer := range stage.Buffers {
		if !buffer.Instanced {
			l.streams = append(l.streams, *buffer)
		}
	}
	return l
}
