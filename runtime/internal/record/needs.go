package record

import (
	"sync"

	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// needs is what a frame takes of its device that the planner cannot see: the sizes of buffers, and what
// draws bring. Draws call these methods, so each first makes a quick test against WebGPU's defaults.
type needs struct {
	mu    sync.Mutex
	noted plan.Needs
}

func byDefault(name desc.Limit) int { return int(desc.Limits{}.Get(name)) }

var (
	defaultBufferSize  = byDefault("maxBufferSize")
	defaultUniformSize = byDefault("maxUniformBufferBindingSize")
	defaultStorageSize = byDefault("maxStorageBufferBindingSize")
	defaultSide        = byDefault("maxTextureDimension2D")
	defaultAlignment   = byDefault("minStorageBufferOffsetAlignment") // the same for uniforms
)

func (n *needs) atLeast(name desc.Limit, value int) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.noted.AtLeast(name, value)
}

func (n *needs) add(more desc.Capabilities) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.noted.Add(more)
}

// object notes a texture, or a buffer of a size.
func (n *needs) object(o *store.Object, size int) {
	if size > defaultBufferSize {
		n.atLeast("maxBufferSize", size)
	}
	if o.Needs != nil {
		n.add(*o.Needs)
	}
}

// buffer notes a binding of some bytes of a buffer.
func (n *needs) buffer(b *desc.Binding, offset, size int) {
	if size > defaultStorageSize || size > defaultUniformSize && b.Type == desc.Uniform {
		n.atLeast(plan.BindingLimit(b.Type), store.RoundUp(size, 4))
	}
	if offset&(defaultAlignment-1) != 0 {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.noted.Aligned(plan.AlignmentLimit(b.Type), offset)
	}
}

// texture notes a binding of a texture.
func (n *needs) texture(b *desc.Binding, f desc.Format) {
	if b.Sample != desc.Float {
		return
	}
	if filter := format.Of(f).Filter; filter != "" {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.noted.Feature(filter)
	}
}

// declared notes the buffers that a pass names, so that they count before its first draw.
func (n *needs) declared(p *Live) {
	for _, o := range p.Objects {
		n.object(o, o.ByteLen())
	}
	for _, l := range p.pipelines {
		for _, g := range l.groups {
			for i := 0; g.declared != nil && i < len(g.declared.bindings); i++ {
				if b, with := &g.described.Bindings[i], &g.declared.bindings[i]; with.Object != nil && with.Buffer && g.layout.Has(b) {
					n.buffer(b, with.Offset, with.Length())
				}
			}
		}
	}
}

// AddNeeds adds what the frame's passes have taken so far beyond what their plan says. Any goroutine may call it.
func (r *Recorder) AddNeeds(to *plan.Needs) {
	r.needs.mu.Lock()
	defer r.needs.mu.Unlock()
	to.Add(desc.Capabilities(r.needs.noted))
}
