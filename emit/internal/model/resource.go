package model

import (
	"strings"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// A resource is a variable with @group and @binding. Its layout entry depends on
// how a pipeline uses it, and starts with no visibility and no filtered texture.
type resource struct {
	Binding
	entry desc.Binding
	wgsl  *reflect.Binding
}

// TextureNames gives the runtime's type for each dimension.
var TextureNames = map[desc.Dimension]string{
	desc.D1: "Texture1D", desc.D2: "Texture2D", desc.D2Array: "Texture2DArray",
	desc.Cube: "TextureCube", desc.CubeArray: "TextureCubeArray", desc.D3: "Texture3D",
}

func (b *builder) newResource(v *reflect.Binding) *resource {
	r := &resource{wgsl: v, entry: desc.Binding{Name: v.Name, Number: v.Binding, At: b.position(v.Pos)}}
	r.Symbol, r.WGSL = b.symbol(&v.Decl, naming.Exported), v.Type
	switch {
	case v.Space != reflect.Handle:
		b.describeBuffer(r)
	case v.Type.Kind == reflect.Sampler:
		r.entry.Type, r.Resource.Name = desc.FilteringSampler, "Sampler"
	case v.Type.Kind == reflect.ComparisonSampler:
		r.entry.Type, r.Resource.Name = desc.ComparisonSampler, "ComparisonSampler"
	default: // an external texture too, which lowering makes a texture_2d<f32>
		describeTexture(r, v.Type)
	}
	return r
}

func describeTexture(r *resource, t *reflect.Type) {
	e := &r.entry
	e.Type, e.Dimension, e.Multisampled = desc.SampledTexture, desc.Dimension(t.Dimension), t.Multisampled
	r.Resource.Name = TextureNames[e.Dimension]
	if t.Multisampled {
		r.Resource.Name = "TextureMultisampled"
	}
	r.Resource.Texel = "Depth"
	if t.Kind != reflect.DepthTexture {
		r.Resource.Texel = texelOf(t.Elem.Kind)
	}
	switch {
	case t.Kind == reflect.StorageTexture:
		e.Type, e.Format = desc.StorageTexture, desc.Format(t.Format)
		e.Access = map[reflect.Access]desc.Access{
			reflect.Read: desc.ReadOnly, reflect.Write: desc.WriteOnly, reflect.ReadWrite: desc.ReadWrite,
		}[t.Access]
	case r.Resource.Texel == "Float":
		e.Sample = desc.UnfilterableFloat
	default:
		e.Sample = desc.SampleType(strings.ToLower(r.Resource.Texel))
	}
}

func (b *builder) describeBuffer(r *resource) {
	v := r.wgsl
	r.entry.MinSize = v.MinSize
	switch {
	case v.Space == reflect.Uniform:
		r.entry.Type = desc.Uniform
	case v.Access == reflect.Read:
		r.entry.Type = desc.ReadOnlyStorage
	default:
		r.entry.Type = desc.Storage
	}
	r.Resource = b.bufferOf(v)
	if head, elem := r.Resource.Head, r.Resource.Elem; head == nil && elem == nil ||
		head != nil && !head.host() || elem != nil && !elem.host() {
		r.Resource = Resource{Name: "Array", Elem: b.scalar(reflect.U32, inBuffer)}
	}
	if d := find(&v.Decl, "dynamic"); d != nil && v.Space == reflect.Uniform {
		if r.Resource.Name != "Buffer" {
			b.faults.Errorf(d.Pos, "`%s` cannot be dynamic: its type `%s` has no Go value", v.Name, v.Type)
			return
		}
		r.entry.Dynamic, r.Value = true, r.Resource.Head
	}
}

// bufferOf returns a buffer's type. It has no type arguments if Go has no type for the contents.
func (b *builder) bufferOf(v *reflect.Binding) Resource {
	t := v.Type
	switch {
	case t.Kind == reflect.Array && (t.Len == 0 || v.Space == reflect.Storage):
		return Resource{Name: "Array", Elem: b.directed(&v.Decl, b.elementOf(t, inBuffer))}
	case t.Kind != reflect.Structure || !t.Struct.RuntimeSized:
		return Resource{Name: "Buffer", Head: b.directed(&v.Decl, b.typeOf(t, inBuffer))}
	case len(t.Struct.Members) == 1:
		tail := t.Struct.Members[0]
		return Resource{Name: "Array", Elem: b.directed(&v.Decl, b.directed(&tail.Decl, b.elementOf(tail.Type, inBuffer)))}
	}
	if s := b.structOf(t.Struct); s != nil {
		return Resource{Name: "Tailed", Head: b.structType(s), Elem: b.directed(&v.Decl, s.Tail.Type)}
	}
	return Resource{}
}
