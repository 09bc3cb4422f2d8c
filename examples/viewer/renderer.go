package main

import (
	"context"
	"strings"
	"time"

	"github.com/wgslgen/wgslgen/examples/viewer/gen"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

const (
	shadowSize = 1024
	bloomMips  = 6
)

// renderer is the frame. It names only what each pass reads and writes: the runtime derives the rest.
type renderer struct {
	g       *gpu.Graph
	world   *world
	overlay *overlay
	stages  [10]stage
	scene   gen.ViewGroup
	picked  uint32 // the ID of the part to outline, or zero

	depth                    gpu.Texture2D[gpu.Depth]
	shadowMaps               gpu.Texture2DArray[gpu.Depth]
	normal, motion, openness gpu.Texture2D[gpu.Float]
	hdr, smooth, glare       gpu.Texture2D[gpu.Float]
	ids                      gpu.Texture2D[gpu.Uint]
}

func newRenderer(dev *gpu.Device, w *world, sky bakedSky) *renderer {
	g := gpu.NewGraph(dev)
	g.SRGB()
	r := &renderer{
		g: g, world: w, overlay: newOverlay(dev),
		stages: [...]stage{
			overlayStage: {name: "overlay"}, shadowStage: {name: "shadows"}, prepassStage: {name: "pre-pass"}, ssaoStage: {name: "SSAO"},
			skyStage: {name: "sky"}, opaqueStage: {name: "opaque"}, transparentStage: {name: "transparent"},
			taaStage: {name: "TAA"}, bloomStage: {name: "bloom"}, toneMapStage: {name: "tone map"},
		},
		scene: gen.ViewGroup{View: gpu.NewBuffer[gen.View](dev)},

		// A target whose passes are switched off reads as its clear value: no shadow, no occlusion, no glare.
		shadowMaps: gpu.NewTargetOf[gpu.Dim2DArray](g, "shadow maps", gpu.Depth32Float, gpu.Fixed(shadowSize, shadowSize), gpu.Layers(gen.Cascades)),
		depth:      gpu.NewTarget(g, "depth", gpu.Depth32Float, gpu.ClearDepth(0, 0)),
		normal:     gpu.NewTarget(g, "normal", gpu.RGB10A2Unorm),
		motion:     gpu.NewTarget(g, "motion", gpu.RG16Float),
		openness:   gpu.NewTarget(g, "openness", gpu.R8Unorm, gpu.ClearColor(1, 1, 1, 1)),
		ids:        gpu.NewTarget(g, "ids", gpu.R32Uint, gpu.Keep()), // a click reads it back
		hdr:        gpu.NewTarget(g, "hdr", gpu.RGBA16Float, gpu.ClearColor(0, 0, 0, 1)),
		smooth:     gpu.NewTarget(g, "smooth", gpu.RGBA16Float),
		glare:      gpu.NewTarget(g, "glare", gpu.RGBA16Float, gpu.Scale(0.5), gpu.Mips(gpu.AllMips)),
	}
	r.addShadows()
	r.addPrepass()
	r.addSSAO()
	r.addShading(sky)
	r.addTAA()
	r.addBloom()
	r.addToneMap()
	r.addOverlay()
	return r
}

// addShadows draws depth from the sun, into a layer for each cascade.
func (r *renderer) addShadows() {
	for cascade := range gen.Cascades {
		pass := gpu.NewPass(r.g, "shadows", gpu.DepthTargets{Depth: r.shadowMaps.Layer(cascade)})
		r.stages[shadowStage].add(pass.Pass)
		caster := gen.NewCaster(pass, r.scene, r.world.joints, gen.MaterialGroup{})
		nameVariants(caster.Variant, r.world.parts)
		pass.OnDraw(func() {
			for _, p := range r.world.parts {
				caster.SetMaterialGroup(p.material)
				caster.Variant(p.options, p.winding).Draw(p.mesh, uint32(cascade), p.instance)
			}
		})
	}
}

// addPrepass draws the opaque parts' depth, with normals for SSAO and motion for TAA.
func (r *renderer) addPrepass() {
	pass := gpu.NewPass(r.g, "pre-pass", gen.GeometryTargets{Normal: r.normal, Motion: r.motion, Depth: r.depth})
	r.stages[prepassStage].add(pass.Pass)
	prepass := gen.NewPrepass(pass, r.scene, r.world.joints, gen.MaterialGroup{})
	nameVariants(prepass.Variant, r.world.opaque)
	pass.OnDraw(func() {
		for _, p := range r.world.opaque {
			prepass.SetMaterialGroup(p.material)
			prepass.Variant(p.options, p.winding).Draw(p.mesh, p.instance)
		}
	})
}

// addSSAO finds how much of the sky each pixel sees. The second pass reads the target that it writes.
func (r *renderer) addSSAO() {
	inputs := gen.SSAOGroup{Depth: r.depth, Normal: r.normal, Noisy: r.openness}
	ssao := gen.AddSSAO(r.g, r.scene, inputs, r.openness)
	denoise := gen.AddDenoise(r.g, inputs, r.openness)
	r.stages[ssaoStage].add(ssao.Pass, denoise.Pass)
}

// addShading draws the sky, then the opaque parts, and then blends the others over them from back to front.
func (r *renderer) addShading(sky bakedSky) {
	lighting := gen.LightingGroup{ShadowMaps: r.shadowMaps, Openness: r.openness, BlurredSky: sky.blurred, ReflectanceTable: sky.reflectance}
	shade := func(s *stage, parts []*part, state ...gpu.Option) {
		pass := gpu.NewPass(r.g, s.name, gen.ShadedTargets{Color: r.hdr, ID: r.ids, Depth: r.depth})
		s.add(pass.Pass)
		pbr := gen.NewPBR(pass, r.scene, r.world.joints, gen.MaterialGroup{}, lighting, state...)
		nameVariants(pbr.Variant, parts)
		pass.OnDraw(func() {
			for _, p := range parts {
				pbr.SetMaterialGroup(p.material)
				pbr.Variant(p.options, p.winding).Draw(p.mesh, p.instance)
			}
		})
	}
	r.stages[skyStage].add(gen.AddSky(r.g, r.scene, r.hdr).Pass)
	shade(&r.stages[opaqueStage], r.world.opaque)
	shade(&r.stages[transparentStage], r.world.transparent, gpu.BlendAt(0, gpu.BlendAlpha), gpu.DepthWriteOff)
}

// nameVariants has Compile make the pipelines of some parts in parallel. The first frame would make them one by one.
func nameVariants[P any](variant func(...gpu.Option) P, parts []*part) {
	for _, p := range parts {
		variant(p.options, p.winding)
	}
}

// addTAA blends each jittered frame into what the last one left.
func (r *renderer) addTAA() {
	taa := gen.AddTAA(r.g, gen.TAAGroup{Current: r.hdr, History: r.smooth.Previous(), Motion: r.motion}, r.smooth)
	taa.PassThrough(r.smooth, r.hdr)
	r.stages[taaStage].add(taa.Pass)
}

// addBloom blurs the brightest light down a mip chain and up again. A small screen has fewer levels.
func (r *renderer) addBloom() {
	s := &r.stages[bloomStage]
	s.add(gen.AddExcess(r.g, gen.SourceGroup{Source: r.smooth}, r.glare.Mip(0)).Pass)
	r.g.Sized(func(size gpu.Size) {
		last := min(size.Scale(0.5).Mips(), bloomMips) - 1
		for mip := range last {
			s.add(gen.AddSpread(r.g, gen.SourceGroup{Source: r.glare.Mip(mip)}, r.glare.Mip(mip+1)).Pass)
		}
		for mip := last; mip > 0; mip-- {
			s.add(gen.AddSpread(r.g, gen.SourceGroup{Source: r.glare.Mip(mip)}, r.glare.Mip(mip-1), gpu.BlendAlpha).Pass)
		}
	})
}

// addToneMap adds the glare, and brings the light into the screen's range.
func (r *renderer) addToneMap() {
	toneMap := gen.AddToneMap(r.g, gen.ToneMapGroup{Image: r.smooth, Glare: r.glare.Mip(0)}, r.g.Screen())
	toneMap.PassThrough(r.g.Screen(), r.smooth)
	r.stages[toneMapStage].add(toneMap.Pass)
}

// addOverlay outlines the picked part, and draws the text, which is blended in sRGB as an interface is.
func (r *renderer) addOverlay() {
	highlight := gen.AddHighlight(r.g, gen.HighlightGroup{IDMap: r.ids}, &r.picked, r.g.Screen())
	pass := gpu.NewPass(r.g, "text", gen.ColorTargets{Color: r.g.Screen()})
	pass.Encoded()
	text := gen.NewText(pass, gen.FontGroup{Font: r.overlay.font})
	pass.OnDraw(func() { text.Draw(gpu.Vertices(4), pixelSize(pass.Size()), r.overlay.glyphs...) })
	r.stages[overlayStage].add(highlight.Pass, pass.Pass)
}

// bakedSky is the image-based light.
type bakedSky struct {
	blurred     gpu.TextureCube[gpu.Float] // a mip level for each roughness
	reflectance gpu.Texture2D[gpu.Float]
}

// bakeSky renders a graph of its own, once, into textures that outlast it.
func bakeSky(ctx context.Context, dev *gpu.Device) (bakedSky, error) {
	const size, mips = 64, 5
	sky := bakedSky{
		blurred:     gpu.NewTextureOf[gpu.DimCube](dev, "blurred sky", gpu.RGBA16Float, size, size, gpu.Mips(mips)),
		reflectance: gpu.NewTexture(dev, "reflectance", gpu.RG16Float, 32, 32),
	}
	g := gpu.NewGraph(dev)
	gen.AddReflectance(g, sky.reflectance)
	for mip := range mips {
		faces := sky.blurred.Mip(mip).Array(0, 6)
		gen.AddBlurSky(g, gen.CubeGroup{Faces: faces}, new(float32(mip)/(mips-1)), gpu.Over(faces))
	}
	return sky, g.Run(ctx)
}

// The stages, by the digit that switches each.
const (
	overlayStage = iota
	shadowStage
	prepassStage
	ssaoStage
	skyStage
	opaqueStage
	transparentStage
	taaStage
	bloomStage
	toneMapStage
)

// stage is passes that are switched and timed together.
type stage struct {
	name string
	gpu.Switch
}

func (s *stage) add(passes ...*gpu.Pass) {
	for _, pass := range passes {
		pass.Rename(s.name)
		pass.Follow(&s.Switch)
	}
}

// time adds up the stage's share of a frame's timings.
func (s *stage) time(timings []gpu.Timing) (sum time.Duration) {
	for _, t := range timings {
		if strings.HasPrefix(t.Pass, s.name) {
			sum += t.Time
		}
	}
	return sum
}
