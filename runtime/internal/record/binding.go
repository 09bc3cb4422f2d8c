package record

import (
	"cmp"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/internal/bindgroup"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Binding is a buffer, a texture or a sampler without its type.
type Binding struct {
	store.Span                      // of a texture, only the object
	View         plan.View          // of a buffer, only the Resource
	Head, Stride int                // of a buffer: the size of what comes before its elements, and of each
	Sampler      *bindgroup.Sampler // if it is a sampler
}

// BufferBinding returns the binding of a span.
func BufferBinding(s store.Span, head, stride int) Binding {
	b := Binding{Span: s, Head: head, Stride: stride}
	if s.Object != nil {
		b.View = plan.View{Resource: &s.Resource}
	}
	return b
}

// elementsIn returns the number of elements in a buffer of a length.
func (b *Binding) elementsIn(length int) int { return max(0, length-b.Head) / b.Stride }

// isDefault reports whether a binding holds nothing, or the zero value of a sampler.
func (b *Binding) isDefault() bool {
	if b.Sampler != nil {
		return b.Sampler.IsDefault()
	}
	return b.Object == nil
}

func (b *Binding) same(other *Binding) bool {
	if b.Sampler != nil && other.Sampler != nil {
		return *b.Sampler == *other.Sampler
	}
	return b.Span == other.Span && b.View == other.View
}

// overlaps reports whether two writable bindings share bytes or texels. Such a binding of a texture has one mip level.
func (b *Binding) overlaps(other *Binding) bool {
	if b.Object != other.Object {
		return false
	}
	if b.Buffer {
		return b.Length() > 0 && other.Length() > 0 && b.Offset < other.Offset+other.Length() && other.Offset < b.Offset+b.Length()
	}
	layers := func(v plan.View) plan.Range {
		return plan.Range{Mip: v.Mip, Mips: 1, Layer: v.Layer, Layers: cmp.Or(v.Layers, b.LayersAt(v.Mip)-v.Layer)}
	}
	return layers(b.View).Overlaps(layers(other.View))
}
