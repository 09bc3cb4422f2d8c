package runtime_test

import (
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	gen "github.com/wgslgen/wgslgen/runtime/internal/fixture/variants/gen"
)

// The manual's page on materials quotes this.
func TestRecipeForMaterialsAndVariants(t *testing.T) {
	s := newTiling(t)
	ctx, dev := t.Context(), s.dev
	s.draw = func() {}
	pass := gpu.NewPass(s.graph, "model", gen.ColorTargets{Color: s.graph.Screen()})
	model := []struct {
		mesh                        gpu.Mesh
		base                        float32
		texture                     gpu.Texture2D[gpu.Float]
		mapped, tinted, doubleSided bool
		winding                     gpu.Option
	}{
		{mesh: s.square, base: 10},
		{mesh: s.square, base: 20, texture: s.texel(), mapped: true},
		{mesh: s.tintedSquare(), base: 30, tinted: true},
		{mesh: s.square, base: 40, winding: gpu.Clockwise},
		{mesh: s.square, base: 50, winding: gpu.Clockwise, doubleSided: true},
	}

	type part struct {
		mesh     gpu.Mesh
		material gpu.Material[gen.SurfaceGroup]
		options  gpu.Option
	}
	var parts []part
	lit := gen.NewLit(pass, gen.SurfaceGroup{}, gpu.CullBack)
	pass.OnDraw(func() {
		for i, p := range parts {
			lit.SetSurfaceGroup(p.material)
			lit.Variant(p.options).Draw(p.mesh, float32(i))
		}
	})
	frame := s.compiled()

	for _, m := range model {
		options := gpu.Preset(gen.MappedFeature(m.mapped), gen.TintedFeature(m.tinted), m.winding)
		if m.doubleSided {
			options = gpu.Preset(options, gpu.CullNone)
		}
		material := gpu.NewMaterial(gen.SurfaceGroup{Base: gpu.NewBufferOf(dev, m.base), Map: m.texture})
		parts = append(parts, part{m.mesh, material, options})
		lit.Variant(options) // so that Warm knows of it
	}
	err := frame.Warm(ctx)

	must(t, err)
	made := s.watcher.counts().pipelines
	s.shows(10, 60, 110, 0, 50)
	s.made(made)
}
