package impl

import (
	"github.com/wgslgen/wgslgen/internal/expand"
	"github.com/wgslgen/wgslgen/internal/format"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/record"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

// texture stands for every type of texture. Type arguments only guard Go code, and a frame file has been checked already.
type texture = gpu.Texture2D[gpu.Float]

func bindingOf(r gpu.Resource) record.Binding {
	return sealed.Of(new(gpu.Over(r))).Of // a Work is the one public value that holds any resource
}

// declare declares the frame's targets, and the scratch buffers whose lengths need no size.
func (b *builder) declare(f *desc.Frame) {
	for _, t := range f.Targets {
		if t.Input {
			continue
		}
		b.resources[t.Name] = b.target(&t)
		if t.Pinned {
			frame.PinSize(bindingOf(b.resources[t.Name]).Object)
		}
	}
	for _, buffer := range f.Buffers {
		b.holds[buffer.Name] = buffer.Holds
		if !buffer.Input && buffer.Length.Measures() == nil {
			b.resources[buffer.Name] = b.scratch(&buffer, gpu.Size{})
		}
	}
}

func (b *builder) target(t *desc.FrameTarget) gpu.Resource {
	switch format.Of(t.Format).Sample {
	case desc.Depth:
		return newTarget[gpu.Depth](b.g, t, b.options(t, true))
	case desc.Sint:
		return newTarget[gpu.Sint](b.g, t, b.options(t, false))
	case desc.Uint:
		return newTarget[gpu.Uint](b.g, t, b.options(t, false))
	}
	return newTarget[gpu.Float](b.g, t, b.options(t, false))
}

func newTarget[K gpu.Kind](g *gpu.Graph, t *desc.FrameTarget, options []gpu.TextureOption) gpu.Resource {
	switch f := gpu.Format[K](t.Format); t.Dimension {
	case desc.D1:
		return gpu.NewTargetOf[gpu.Dim1D](g, t.Name, f, options...)
	case desc.D2Array:
		return gpu.NewTargetOf[gpu.Dim2DArray](g, t.Name, f, options...)
	case desc.Cube:
		return gpu.NewTargetOf[gpu.DimCube](g, t.Name, f, options...)
	case desc.CubeArray:
		return gpu.NewTargetOf[gpu.DimCubeArray](g, t.Name, f, options...)
	case desc.D3:
		return gpu.NewTargetOf[gpu.Dim3D](g, t.Name, f, options...)
	default:
		return gpu.NewTarget(g, t.Name, f, options...)
	}
}

func (b *builder) options(t *desc.FrameTarget, depth bool) (options []gpu.TextureOption) {
	add := func(wanted bool, option gpu.TextureOption) {
		if wanted {
			options = append(options, option)
		}
	}
	add(t.Width != 0, gpu.Fixed(t.Width, t.Height))
	if t.SizeOf != "" {
		add(true, gpu.SizeOf(As[texture](b.resources[t.SizeOf])))
	}
	add(t.Scale != 0, gpu.Scale(t.Scale))
	add(t.Mips != 0, gpu.Mips(t.Mips))
	add(t.Layers != 0, gpu.Layers(t.Layers))
	if c := t.Clear; c != nil {
		add(depth, gpu.ClearDepth(c[0], uint8(c[1])))
		add(!depth, gpu.ClearColor(c[0], c[1], c[2], c[3]))
	}
	add(t.Keep, gpu.Keep())
	add(t.Persistent, gpu.Persistent())
	return options
}

// scratch declares a scratch buffer as bytes.
func (b *builder) scratch(s *desc.FrameBuffer, screen gpu.Size) gpu.Resource {
	if s.LengthOf == "" {
		length := b.expander(screen).Length(s)
		if length < 0 {
			return gpu.NewScratch[byte](b.g, s.Name, length) // which is refused
		}
		return gpu.NewScratch[byte](b.g, s.Name, s.Holds.Head+s.Holds.Stride*length)
	}
	follower := gpu.NewScratchFor[byte](b.g, s.Name, As[gpu.Array[byte]](b.resources[s.LengthOf]))
	frame.SetStrides(bindingOf(follower).Object, b.holds[s.LengthOf].Stride, s.Holds.Stride)
	return follower
}

func (b *builder) view(name string, parts []expand.Part) gpu.Resource {
	r := b.resources[name]
	for _, part := range parts {
		r = narrow(As[texture](r), part)
	}
	return r
}

func narrow(t texture, part expand.Part) gpu.Resource {
	switch a := part.Args; part.Word {
	case "mip":
		return t.Mip(a[0])
	case "mips":
		return t.MipRange(a[0], a[1])
	case "layer":
		return t.Layer(a[0])
	case "layers":
		return t.Array(a[0], a[1])
	case "cube":
		return t.Cube(a[0])
	case "rect":
		return t.Rect(a[0], a[1], a[2], a[3])
	case "box":
		return t.Box(a[0], a[1], a[2], a[3], a[4], a[5])
	case "previous":
		return t.Previous()
	case "samples":
		return t.Samples()
	case "encoded":
		return t.Encoded()
	case "stencil":
		return gpu.StencilOf(gpu.Texture2D[gpu.Depth](t))
	}
	panic("a view has no part " + part.Word)
}

// binding returns a view as the runtime binds it. A buffer has the elements that the frame gives it, unless it is taken as others.
func (b *builder) binding(r gpu.Resource, of *desc.View, as desc.Elements) record.Binding {
	bound := bindingOf(r)
	switch holds := b.holds[of.Of]; {
	case as.Stride != 0:
		return record.BufferBinding(bound.OfElements(as.Head, as.Stride), as.Head, as.Stride)
	case as.Head != 0:
		return record.BufferBinding(bound.Part(0, as.Head), 0, as.Head)
	case holds.Stride != 0:
		return record.BufferBinding(bound.Span, holds.Head, holds.Stride)
	}
	return bound
}
