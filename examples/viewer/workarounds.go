package main

// This file has what the viewer does for itself because the runtime has no call for it.

import (
	"image"
	"image/color"
	"strings"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/viewer/gen"
	"github.com/wgslgen/wgslgen/examples/viewer/gltf"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// variantCatalog has a function for each pass that draws parts. It adds the pipelines that they lack, and reports whether it did.
type variantCatalog []func() bool

// newVariants returns a pass's pipelines by variant, which compileNewVariants fills.
func newVariants[P any](r *renderer, parts *[]*part, add func(...gpu.Option) P) map[variant]P {
	pipelines := map[variant]P{}
	add() // a pass with no pipeline would clear its targets
	r.variants = append(r.variants, func() (added bool) {
		for _, p := range *parts {
			if _, ok := pipelines[p.variant]; !ok {
				pipelines[p.variant], added = add(p.variant.options()...), true
			}
		}
		return added
	})
	return pipelines
}

// compileNewVariants compiles the graph for the first frame, and again if an animation mirrors a part.
func (v *viewer) compileNewVariants() error {
	stale := v.frame == nil
	for _, declare := range v.variants {
		stale = declare() || stale
	}
	if !stale {
		return nil
	}
	frame, err := v.g.Compile(v.ctx)
	if err != nil {
		return err
	}
	if v.frame != nil {
		v.frame.Close()
	}
	v.frame = frame
	return nil
}

// passThrough copies a stage's input to its output while it is switched off.
func (s *stage) passThrough(g *gpu.Graph, to, from gpu.Resource) {
	gpu.AddCopy(g, "without "+s.name, to, from).Follow(&s.bypass)
	s.bypass.Enable(false)
}

// render waits for the GPU when it needs an answer: after a click, and now and then for the overlay's times.
func (v *viewer) render(surface gpu.Surface, clicked, typed bool) error {
	const interval = 0.5 // seconds
	info := v.world.dev.Info()
	timed := v.stages[overlayStage].on && info.Has("timestamp-query") && (v.measured == 0 || v.last > v.measured+interval)
	if typed || v.overlay.glyphs == nil {
		v.describe()
	}
	if timed {
		timings, err := v.frame.Time(v.ctx, surface)
		if err != nil && !strings.Contains(err.Error(), "has no image") { // Render skips such a frame with no error
			return err
		}
		v.measured = v.last
		for i := range v.stages {
			s := &v.stages[i]
			s.time = 0
			for _, t := range timings {
				if strings.HasPrefix(t.Pass, s.name) {
					s.time += t.Time
				}
			}
		}
	} else if err := v.frame.Render(surface); err != nil {
		return err
	}
	if clicked {
		selection, err := v.selection.Read(v.ctx)
		if err != nil {
			return err
		}
		v.picked = selection.ID
	}
	if timed || clicked {
		v.describe()
	}
	return nil
}

// interleave gives every vertex every attribute, with a constant for each that the mesh lacks.
func interleave(from *gltf.Vertices) []gen.Vertex {
	vertices := make([]gen.Vertex, len(from.Positions))
	for i, position := range from.Positions {
		vertices[i] = gen.Vertex{
			Position: position,
			Normal:   elementOr(from.Normals, i, mgl32.Vec3{}),
			Tangent:  elementOr(from.Tangents, i, mgl32.Vec4{}),
			UV0:      elementOr(from.UV[0], i, mgl32.Vec2{}),
			UV1:      elementOr(from.UV[1], i, mgl32.Vec2{}),
			Color:    elementOr(from.Colors, i, mgl32.Vec4{1, 1, 1, 1}),
			Joints:   elementOr(from.Joints, i, [4]uint16{}),
			Weights:  elementOr(from.Weights, i, mgl32.Vec4{}),
		}
	}
	return vertices
}

func elementOr[E any](list []E, index int, otherwise E) E {
	if list == nil {
		return otherwise
	}
	return list[index]
}

// whiteTexture stands for a map that a material lacks.
func whiteTexture(dev *gpu.Device) gpu.Texture2D[gpu.Float] {
	white := image.NewGray(image.Rect(0, 0, 1, 1))
	white.Set(0, 0, color.White)
	return gpu.NewTextureFrom(dev, "white", gpu.RGBA8Unorm, white)
}

// firstLevelOnly keeps a sampler to mip level 0, which a MaxLOD of 0 does not.
func firstLevelOnly(s gpu.Sampler) gpu.Sampler {
	s.Mip, s.MaxLOD = gpu.Nearest, 0.25
	return s
}
