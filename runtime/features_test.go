package runtime_test

import (
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	vary "github.com/wgslgen/wgslgen/runtime/internal/fixture/variants/gen"
)

// texel returns a texture with a red of 40.
func (s *tiling) texel() gpu.Texture2D[gpu.Float] {
	texture := gpu.NewTexture(s.dev, "map", gpu.RGBA8Unorm, 1, 1)
	texture.Write([]byte{40, 0, 0, 255})
	return texture
}

// tintedSquare returns the square with a tint of 80.
func (s *tiling) tintedSquare() gpu.Mesh {
	return gpu.MeshOf(
		gpu.VertexStream(gpu.NewArrayOf(s.dev, unitSquare)),
		gpu.VertexStream(gpu.NewArrayOf(s.dev, []vary.Tint{{Tint: 80}, {Tint: 80}, {Tint: 80}, {Tint: 80}})),
		gpu.IndexStream(gpu.NewArrayOf(s.dev, []uint16{0, 1, 2, 0, 2, 3})))
}

func TestEveryCombinationOfFeaturesDraws(t *testing.T) {
	s := newTiling(t)
	base := gpu.NewBufferOf[float32](s.dev, 20)
	bare, mapped := gpu.NewMaterial(vary.SurfaceGroup{Base: base}), gpu.NewMaterial(vary.SurfaceGroup{Base: base, Map: s.texel()})
	lit := vary.NewLit(s.pass, vary.SurfaceGroup{}, vary.MappedFeature(true)) // and it does not make the others need a map
	tinted := s.tintedSquare()
	s.draw = func() {
		for x := range 8 {
			fogged, hasMap, hasTint := x&1 != 0, x&2 != 0, x&4 != 0
			v := lit.Variant(vary.FoggedFeature(fogged), vary.MappedFeature(hasMap), vary.TintedFeature(hasTint))
			v.SetSurfaceGroup(map[bool]gpu.Material[vary.SurfaceGroup]{false: bare, true: mapped}[hasMap])
			v.Draw(map[bool]gpu.Mesh{false: s.square, true: tinted}[hasTint], float32(x))
		}
	}
	s.shows(20, 30, 60, 70, 100, 110, 140, 150)

	s.draw = func() {
		lit.SetSurfaceGroup(mapped)
		lit.Variant(vary.LitOverrides{Fog: new(float32(3))}).Draw(s.square, 0) // which this combination lacks
		lit.Variant(vary.LitOverrides{Fog: new(float32(3))}).Variant(vary.FoggedFeature(true)).Draw(tinted, 1)
		s.tile.Variant(vary.TintedFeature(true)).Draw(s.square, column(2)) // which it does not test
	}
	s.shows(60, 63, 100)

	for words, draw := range map[string]func(){
		`surface.wesl:5: the binding "map" is not set`:          func() { lit.SetSurfaceGroup(bare); lit.Draw(s.square, 0) },
		`lit.wesl:8: the pipeline "lit" reads "tint" at locati`: func() { lit.Variant(vary.TintedFeature(true)).Draw(s.square, 0) },
		`did you mean "tinted"`: func() {
			lit.Variant(gpu.Preset(opaqueOption(func(s *desc.State) { s.SetFeature("tintd", true) }))).Draw(s.square, 0)
		},
	} {
		s.draw = draw
		wantError(t, s.frame.Render(s.screen), words)
	}
}

func TestAFeaturesBindingCanComeFromAMaterialAlone(t *testing.T) {
	for _, planned := range []bool{false, true} {
		s := newTiling(t)
		base := gpu.NewBufferOf[float32](s.dev, 20)
		lit := vary.NewLit(s.pass, vary.SurfaceGroup{Base: base})
		if planned {
			lit.Variant(vary.MappedFeature(true))
		}
		mapped := gpu.NewMaterial(vary.SurfaceGroup{Base: base, Map: s.texel()})
		s.draw = func() {
			lit.Draw(s.square, 0)
			lit.SetSurfaceGroup(mapped)
			lit.Variant(vary.MappedFeature(true)).Draw(s.square, 1)
		}
		s.shows(20, 60)
		s.draw = func() { lit.Variant(vary.MappedFeature(true)).Draw(s.square, 0) }
		wantError(t, s.frame.Render(s.screen), `surface.wesl:5: the binding "map" is not set`)
	}
}

func TestFallbackToOtherFeatures(t *testing.T) {
	s := newTiling(t)
	lit := vary.NewLit(s.pass, vary.SurfaceGroup{Base: gpu.NewBufferOf[float32](s.dev, 20), Map: s.texel()}, vary.MappedFeature(true))
	tinted := s.tintedSquare()
	s.compiled().SetFallback(gpu.DrawBase)
	release := s.stall()
	s.draw = func() {
		lit.Variant(vary.TintedFeature(true)).Draw(tinted, 0)
		lit.Variant(vary.MappedFeature(false)).Draw(tinted, 1) // its material need not suit the base
	}
	s.shows(60, 0)
	release()
	s.frame.SetFallback(gpu.Wait)
	s.shows(140, 20)
}

func TestFeatureThatReadsATargetMustBePlanned(t *testing.T) {
	for _, way := range []string{"late", "early", "uses"} {
		s := newTiling(t)
		s.draw = func() {}
		first := gpu.NewTarget(s.graph, "first", gpu.RGBA8Unorm)
		vary.AddWash(s.graph, vary.UnderGroup{}, first)
		pass := gpu.NewPass(s.graph, "again", vary.ColorTargets{Color: s.graph.Screen()})
		wash := vary.NewWash(pass, vary.UnderGroup{Under: first})
		pass.OnDraw(func() { wash.Variant(vary.MappedFeature(true)).Draw() })
		switch way {
		case "late":
			wantError(t, s.compiled().Render(s.screen), `it takes "first" as the binding "under"`, "before Compile")
			continue
		case "early":
			wash.Variant(vary.MappedFeature(true))
		default:
			pass.Uses(first)
		}
		s.shows(60)
	}
}

func TestFrameFileChoosesFeatures(t *testing.T) {
	s := newTiling(t)
	s.draw = func() {}
	_, err := vary.NewWashedFrame(s.graph, vary.WashedInputs{})
	must(t, err)
	s.shows(30 + 30 + 5)
}

func TestFeatureAddsAnOutputAndAValue(t *testing.T) {
	s := newTiling(t)
	s.draw = func() { s.tile.Draw(s.square, column(0)) }
	pass := gpu.NewPass(s.graph, "split", vary.SplitTargets{First: gpu.NewTarget(s.graph, "first", gpu.RGBA8Unorm), Second: s.graph.Screen()})
	split, fogged := vary.NewSplit(pass), false
	pass.OnDraw(func() { split.Variant(vary.FoggedFeature(fogged)).Draw(7) })
	s.shows(100, 0)
	fogged = true
	s.shows(7, 7)
}
