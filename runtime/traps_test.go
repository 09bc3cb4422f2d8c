package runtime_test

import (
	"testing"
	"unsafe"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// Each of these is easy to get wrong in plain WebGPU, often with no validation error.

func TestTrapRewrittenUniform(t *testing.T) {
	r := newRig(t)
	r.run("between draws", func(r *rig) {
		r.paint("scene", r.g.Screen(), band(0, 1, inkRed, 0), band(1, 2, inkGreen, 0), band(2, 3, inkBlue, 0))
		r.shows("RGB.")
	})
	add := func(r *rig, ink gpu.Buffer[gen.Ink], columns ...float32) {
		pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
		inked := gen.NewInkedMesh(pass, r.view(), gen.InkGroup{Ink: ink})
		var meshes []gpu.Mesh
		for _, x := range columns {
			meshes = append(meshes, gpu.NewMesh(r.dev, square(x)))
		}
		pass.OnDraw(func() {
			for i, x := range columns {
				var value gen.Ink
				value.RGB[int(x)] = 1
				ink.Set(value)
				inked.Draw(meshes[i])
			}
		})
	}
	r.run("between passes", func(r *rig) {
		ink := gpu.NewBuffer[gen.Ink](r.dev)
		for _, x := range []float32{0, 1, 2} {
			add(r, ink, x)
		}
		r.shows("RGB.")
		r.shows("RGB.")
	})
	r.run("a buffer between draws", func(r *rig) {
		add(r, gpu.NewBuffer[gen.Ink](r.dev), 0, 1)
		r.shows("RG..")
	})
}

func TestTrapOneBindingForTwoVariables(t *testing.T) {
	r := newRig(t)
	depth, image := r.depth(), r.target("image")
	r.depthPass(depth, gen.LooseVertexStage(), band(0, 1, rgba{}, 0))
	gen.AddShowDepth(r.g, gen.DepthsGroup{Depths: depth}, image) // both are binding 0 of group 0 in sample.wgsl
	r.show(image)
	r.shows(".RRR")
}

func TestTrapLoadedTexturesAreUnfilterable(t *testing.T) {
	r := newLesserRig(t, "float32-filterable")
	plain, samples := gpu.NewTarget(r.g, "plain", gpu.R32Float), gpu.NewTarget(r.g, "samples", gpu.R32Float)
	gen.AddFill(r.g, &inkRed, samples).Multisample()
	gen.AddShowSamples(r.g, gen.SamplesGroup{Samples: samples.Samples()}, plain)
	r.show(plain)
	r.shows("RRRR")
}

func TestTrapUnwrittenTargetIsMasked(t *testing.T) {
	r := newRig(t)
	targets, all := eightTargets(r, gpu.R8Unorm)
	gen.AddEight(r.g, &rgba{10.0 / 255}, targets)
	pass := gpu.NewPass(r.g, "one of eight", targets)
	fill := gen.NewFill(pass)
	pass.OnDraw(func() { fill.Draw(inkRed) })
	r.compute()
	p := r.pipeline("fill")
	r.equal("targets", len(p.Colors), 8)
	r.equal("the masked channels of the last", p.State.Colors[7].Masked, desc.AllChannels)
	r.near([]float32{r.reds(all[0])[0], r.reds(all[1])[0], r.reds(all[7])[0]}, 1e-6, 1, 20.0/255, 80.0/255)
}

func TestTrapGapInGroupsAndScalarAfterVec3(t *testing.T) {
	r := newRig(t)
	image := r.target("image", gpu.Keep(), gpu.Fixed(4, 1))
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: image})
	ink := gpu.NewBufferOf(r.dev, gen.Ink{RGB: [3]float32{0.2, 0.4, 0.6}, Alpha: 0.8})
	inked := gen.NewInkedMesh(pass, r.view(), gen.InkGroup{Ink: ink})
	mesh := gpu.NewMesh(r.dev, square(0))
	pass.OnDraw(func() { inked.Draw(mesh) })
	r.compute()
	r.equal("the bindings of group 1", len(r.sent.layouts[1].Bindings), 0)
	r.equal("the size of Ink", unsafe.Sizeof(gen.Ink{}), 16)
	r.near(r.pixels(image)[0][:], 1e-6, 0.2, 0.4, 0.6, 0.8)
}

func TestTrapAlignRaisesTheStruct(t *testing.T) {
	r := newRig(t)
	r.equal("the offset of the inner struct", unsafe.Offsetof(gen.Outer{}.Inner), 32)
	outer := gen.Outer{Red: 0.2, Inner: gen.Inner{Green: 0.4}, Blue: 0.6}
	gen.AddAligned(r.g, gen.OuterGroup{Outer: gpu.NewBufferOf(r.dev, outer)}, r.g.Screen())
	r.shows("xxxx")
}

func TestTrapVerticesAreTightlyPacked(t *testing.T) {
	r := newRig(t)
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
	packed := gen.NewPacked(pass, r.view())
	var vertices []gen.LoosePointVertex
	for _, p := range square(1) {
		vertices = append(vertices, gen.LoosePointVertex{Xyz: [3]float32{p.At[0], p.At[1], 0.2}, Level: 0.4, More: [2]float32{0.6, 1}})
	}
	mesh := gpu.NewMesh(r.dev, vertices)
	pass.OnDraw(func() { packed.Draw(mesh) })
	r.shows(".x..")
	r.equal("the stride", r.pipeline("packed").Buffers[0].Stride, 24)
}

func TestTrapUseInsideAnExpression(t *testing.T) {
	r := newRig(t)
	r.equal("visibility", gen.TakenGroupLayout.Bindings[0].Visibility, desc.Fragment)
	pass := gpu.NewPass(r.g, "consume", gen.ColorTargets{Color: r.g.Screen()})
	consumer := gen.NewConsumer(pass, gen.TakenGroup{Taken: gpu.NewBufferOf(r.dev, inkRed)})
	pass.OnDraw(func() { consumer.Draw(gpu.Vertices(3)) })
	r.shows("xxxx")
}

func TestTrapReadOnlyDepthHasNoOperations(t *testing.T) {
	r := newRig(t)
	depth := r.depth()
	r.depthPass(depth, gen.LooseVertexStage(), band(0, 2, rgba{}, 0.2))
	pass := gpu.NewPass(r.g, "decal", gen.ColorTargets{Color: r.g.Screen(), Depth: depth})
	gen.NewShowDepth(pass, gen.DepthsGroup{Depths: depth}, gpu.Greater)
	r.shows("(51 0 0)(51 0 0)..")
	got := r.pass("decal").Depth
	r.equal("depth and stencil", []driver.Ops{got.Depth, got.Stencil}, []driver.Ops{readOnlyOps, {}})
	r.equal("textures", len(r.targets()), 1)
}

func TestTrapImportedAndHistoryAreLeftAlone(t *testing.T) {
	r := newRig(t)
	r.run("a texture of the device", func(r *rig) {
		mine := r.texture("GGGG")
		r.paint("unread", mine, band(0, 1, inkRed, 0))
		r.compute()
		r.equal("operations", r.pass("unread").Colors[0].Ops, loadAndStore)
		r.holds(mine, "RGGG")
	})
	r.run("history", func(r *rig) {
		trail, before, after := r.target("trail"), r.target("before"), r.target("after")
		ink := inkRed
		gen.AddFill(r.g, &inkWhite, before)
		r.show(before)
		gen.AddShow(r.g, gen.SourceGroup{Source: trail.Previous()}, r.g.Screen(), gpu.BlendMultiply)
		gen.AddFill(r.g, &ink, trail)
		gen.AddFill(r.g, &inkWhite, after)
		gen.AddShow(r.g, gen.SourceGroup{Source: after}, r.g.Screen(), gpu.BlendMultiply)
		r.shows("....")
		ink = inkGreen
		r.shows("RRRR")
		r.shows("GGGG")
	})
}

func TestTrapPingPongKeepsContents(t *testing.T) {
	r := newRig(t)
	image := r.target("image")
	r.paint("seed", image, band(0, 4, inkGreen, 0), band(0, 1, inkWhite, 0))
	whole := gen.AddShift(r.g, gen.SourceGroup{Source: image}, image)
	part := gpu.NewPass(r.g, "part", gen.ColorTargets{Color: image})
	shift := gen.NewShift(part, gen.SourceGroup{Source: image})
	part.OnDraw(func() {
		part.SetScissor(2, 0, 2, 1)
		shift.Draw()
	})
	r.show(image)
	r.shows("GWWG")
	part.Enable(false)
	r.shows("GWGG")
	whole.Enable(false)
	r.shows("WGGG")
	part.Enable(true)
	r.shows("WGGG")
}
