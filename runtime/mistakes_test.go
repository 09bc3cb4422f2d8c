package runtime_test

import (
	"math"
	"strings"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/impl"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

// Each mistake gets one message, in our words, before the driver is asked for anything.

func (r *rig) eachIsRefused(mistakes map[string]func(r *rig)) {
	for want, build := range mistakes {
		r.run(want, func(r *rig) {
			build(r)
			r.refused(strings.Split(want, " … ")...)
		})
	}
}

// drawAndShow draws to a target in two passes, and shows it.
func (r *rig) drawAndShow(target colorTex) {
	gen.AddFill(r.g, &inkRed, target)
	r.show(target)
}

func TestMistakesInDeclarations(t *testing.T) {
	with := func(options ...gpu.TextureOption) func(*rig) {
		return func(r *rig) { r.drawAndShow(r.target("t", options...)) }
	}
	newLesserRig(t, "texture-compression-bc", "texture-formats-tier1").eachIsRefused(map[string]func(*rig){
		`"t" cannot have the size 0 × 0`:            with(gpu.Fixed(0, 0)),
		`"t" cannot have the scale 0`:               with(gpu.Scale(0)),
		`"t" cannot have the scale NaN`:             with(gpu.Scale(math.NaN())),
		`"t" cannot have 0 mip levels`:              with(gpu.Mips(0)),
		`"t" cannot have 0 layers`:                  with(gpu.Layers(0)),
		"4 mip levels: at 4 × 4 it has 1 to 3":      with(gpu.Fixed(4, 4), gpu.Mips(4)),
		"cannot have 2 layers: make it an array":    with(gpu.Layers(2)),
		"both a fixed size and a scale":             with(gpu.Fixed(4, 4), gpu.Scale(2)),
		"is 9000 … maxTextureDimension2D of 8192":   with(gpu.Fixed(9000, 1)),
		"cannot be cleared to +Inf":                 with(gpu.ClearColor(math.Inf(1), math.Inf(-1), 0, 0)),
		`unknown format … did you mean "rg16float"`: func(r *rig) { r.drawAndShow(gpu.NewTarget(r.g, "t", gpu.Format[gpu.Float]("rg16flaot"))) },
		`drawing to "t" … texture-formats-tier1`:    func(r *rig) { r.drawAndShow(gpu.NewTarget(r.g, "t", gpu.RGBA8Snorm)) },
		"texture-compression-bc": func(r *rig) {
			r.show(gpu.NewTexture(r.dev, "t", gpu.Format[gpu.Float]("bc7-rgba-unorm"), 4, 4))
		},
		"give it a fixed, square size": func(r *rig) { r.drawAndShow(gpu.NewTargetOf[gpu.DimCube](r.g, "t", gpu.R8Unorm).Layer(0)) },
		`making "t" a 3d texture of depth16unorm is not possible`: func(r *rig) {
			r.depthPass(gpu.NewTargetOf[gpu.Dim3D](r.g, "t", gpu.Depth16Unorm, gpu.Keep()).Layer(0), gen.LooseVertexStage())
		},
		"belongs to another graph": func(r *rig) { r.drawAndShow(gpu.NewTarget(gpu.NewGraph(r.dev), "t", gpu.R8Unorm)) },
	})
}

func TestMistakesInOrder(t *testing.T) {
	newRig(t).eachIsRefused(map[string]func(*rig){
		"the graph has no result": func(r *rig) { gen.AddFill(r.g, &inkRed, r.target("t")) },
		"as its depth target, but no earlier pass writes it: add one, or have this pass clear it": func(r *rig) {
			r.boxes("sparks", gen.ColorTargets{Color: r.g.Screen(), Depth: r.depth()}, []gpu.Option{gpu.DepthWriteOff})
		},
		`sample.wgsl:3: pass "show #1 … it reads "t" as the binding "source", but no earlier pass writes it`: func(r *rig) {
			t := r.target("t")
			r.show(t)
			r.show(t)
		},
		"add the writer first": func(r *rig) {
			t := r.target("t")
			r.show(t)
			gen.AddFill(r.g, &inkRed, t)
		},
		`reads mip level 1 of "t"`:         func(r *rig) { r.drawAndShow(r.target("t", gpu.Mips(2))) },
		`it reads "screen" as the binding`: func(r *rig) { r.show(r.g.Screen()) },
		"can only be read":                 func(r *rig) { r.drawAndShow(r.target("t").Previous()) },
		"which no pass writes":             func(r *rig) { r.show(r.target("t").Previous()) },
		"has no previous frame":            func(r *rig) { r.show(r.texture("R").Previous()) },
		"which no pass writes or resolves to": func(r *rig) {
			depth := r.depth()
			r.depthPass(depth, gen.LooseVertexStage()).Multisample()
			gen.AddShowDepth(r.g, gen.DepthsGroup{Depths: depth.Previous()}, r.g.Screen())
		},
		`the multisampled pass "prepass #2 … wrote it`: func(r *rig) { // the earlier, plain depth must not show
			depth := r.depth()
			r.depthPass(depth, gen.LooseVertexStage())
			again := r.depthPass(depth, gen.LooseVertexStage())
			again.Multisample()
			again.ClearDepth(1, 0)
			gen.AddShowDepth(r.g, gen.DepthsGroup{Depths: depth}, r.g.Screen())
		},
		`the pass "fill" that wrote it is not multisampled`: func(r *rig) {
			t := r.target("t")
			r.paint("smooth", t).Multisample()
			gen.AddFill(r.g, &inkRed, t)
			gen.AddShowSamples(r.g, gen.SamplesGroup{Samples: t.Samples()}, r.g.Screen())
		},
		`the previous frame of "t" has no samples`: func(r *rig) {
			t := r.target("t")
			r.paint("smooth", t).Multisample()
			gen.AddShowSamples(r.g, gen.SamplesGroup{Samples: t.Previous().Samples()}, r.g.Screen())
		},
		`would lose the contents of "picture"`: func(r *rig) { r.paint("smooth", r.texture("R")).Multisample() },
		`multisampling "t", which is rgba32float`: func(r *rig) {
			r.paint("smooth", gpu.NewTarget(r.g, "t", gpu.RGBA32Float, gpu.Keep())).Multisample()
		},
		"its samples cannot be resolved": func(r *rig) { r.depthPass(r.depth(gpu.Keep()), gen.LooseVertexStage()).Multisample() },
	})
}

func TestMistakesInBindings(t *testing.T) {
	sampled := func(s gpu.Sampler) func(*rig) {
		return func(r *rig) {
			gen.AddStretch(r.g, gen.FilteredGroup{Filtered: r.texture("R"), WithFilter: s}, r.g.Screen())
		}
	}
	newRig(t).eachIsRefused(map[string]func(*rig){
		`the binding "source" of SourceGroup is not set`: func(r *rig) { r.show(colorTex{}) },
		`sample.wgsl:3: … "picture" has no mip level 1`:  func(r *rig) { r.show(r.texture("R").Mip(1)) },
		"has no mip level 9223372036854775807":           func(r *rig) { r.show(r.texture("R").Mip(math.MaxInt64)) },
		"has no layer -1":                                func(r *rig) { r.show(r.texture("R").Layer(-1)) },
		"at least one of each":                           func(r *rig) { r.show(r.texture("R").MipRange(0, 0)) },
		"is 1d, so it cannot be bound as 2d":             func(r *rig) { r.show(gpu.NewTextureOf[gpu.Dim1D](r.dev, "t", gpu.R8Unorm, 1, 1).Layer(0)) },
		"can be drawn to, but not bound":                 func(r *rig) { r.show(gpu.NewTextureOf[gpu.Dim3D](r.dev, "t", gpu.R8Unorm, 1, 1).Layer(0)) },
		"which has no depth":                             func(r *rig) { r.show(gpu.AsFloat(gpu.NewTexture(r.dev, "t", gpu.Stencil8, 1, 1))) },
		"which has no stencil": func(r *rig) {
			gen.AddShowNumbers(r.g, gen.NumbersGroup{Numbers: gpu.StencilOf(gpu.NewTexture(r.dev, "t", gpu.Depth16Unorm, 1, 1))}, r.g.Screen())
		},
		"is not possible in WebGPU: give the sampler the filter Nearest": func(r *rig) {
			gen.AddStretch(r.g, gen.FilteredGroup{Filtered: gpu.AsFloat(gpu.NewTexture(r.dev, "t", gpu.Depth16Unorm, 1, 1))}, r.g.Screen())
		},
		`the filter "cubic"`:             sampled(gpu.Sampler{Filter: "cubic"}),
		`the wrap mode "border"`:         sampled(gpu.Sampler{WrapV: "border"}),
		"all its filters must be linear": sampled(gpu.Sampler{Filter: gpu.Nearest, Anisotropy: 4}),
		"levels of detail from 2 to 1":   sampled(gpu.Sampler{MinLOD: 2, MaxLOD: 1}),
		`the comparison "lower"`: func(r *rig) {
			gen.AddLit(r.g, gen.LitGroup{ShadowMap: gpu.NewTexture(r.dev, "t", gpu.Depth16Unorm, 1, 1), WithTest: gpu.ComparisonSampler{Compare: "lower"}}, r.g.Screen())
		},
		`is rgba8unorm, but "t" is rgba16float`: func(r *rig) {
			gen.AddStamp(r.g, gen.CanvasGroup{Canvas: gpu.NewTarget(r.g, "t", gpu.RGBA16Float, gpu.Keep())}, gpu.Workgroups(1))
		},
		`as the binding "counts" and reads it as the binding "addends"`: func(r *rig) {
			both := gpu.NewArray[uint32](r.dev, 1)
			gen.AddSum(r.g, gen.SumGroup{Counts: both, Addends: both}, gpu.Workgroups(1))
		},
		`as the binding "counts" and reads it as a resource that it uses`: func(r *rig) {
			both := gpu.NewArray[uint32](r.dev, 3)
			gen.AddCount(r.g, gen.CountsGroup{Counts: both}, gpu.Indirect(gpu.View[gpu.DispatchArgs](both)))
		},
		`"view" (mesh.wgsl: … are both binding 0 of group 0, but of different types`: func(r *rig) {
			pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
			gpu.Pair(pass, gen.WhitePointVertexStage(r.view()), gen.ShowFragmentStage(gen.SourceGroup{Source: r.texture("R")}))
			pass.OnDraw(func() {})
		},
	})
}

func TestMistakesInPipelines(t *testing.T) {
	with := func(options ...gpu.Option) func(*rig) {
		return func(r *rig) { r.boxes("scene", gen.ColorTargets{Color: r.g.Screen(), Depth: r.depth()}, options) }
	}
	counting := func(work gpu.Work, options ...gpu.Option) func(*rig) {
		return func(r *rig) {
			gen.AddCount(r.g, gen.CountsGroup{Counts: gpu.NewArray[uint32](r.dev, 1)}, work, options...)
		}
	}
	onScreen := func(r *rig) gpu.RenderPass[gen.ColorTargets] {
		return gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
	}
	one := gpu.Workgroups(1)
	newLesserRig(t, "depth-clip-control").eachIsRefused(map[string]func(*rig){
		`"lines" is no topology`:                  with(desc.Topology("lines")),
		"only triangles can have":                 with(gpu.LineList, desc.DepthBias{Constant: 1}),
		"both must be finite":                     with(desc.DepthBias{Slope: float32(math.NaN())}),
		"no target with one":                      with(stencilEqual),
		"depth-clip-control":                      with(gpu.DepthClamp()),
		"takes a multisampled pass":               with(gpu.AlphaToCoverage()),
		"names location 8":                        with(gpu.BlendAt(8, gpu.BlendAdd)),
		"takes no factors":                        with(desc.Blend{Color: desc.BlendTerm{Op: desc.Min, Src: desc.Dst}}),
		"takes an output with @blend_src(1)":      with(desc.Blend{Color: desc.BlendTerm{Src: desc.Src1, Dst: desc.OneMinusSrc1}}),
		`no override "sied"; did you mean "side"`: counting(one, gpu.Override("sied", 1)),
		"is u32, which cannot hold -1":            counting(one, gpu.Override("side", -1)),
		"so it cannot be 0":                       counting(one, gpu.Override("side", 0)),
		"maxComputeWorkgroupSizeX of 256":         counting(one, gpu.Override("side", 300)),
		"one to three counts":                     counting(gpu.Elements()),
		"a resource that is not set":              counting(gpu.Over(colorTex{})),
		"writes the sample mask":                  func(r *rig) { gen.AddMasked(r.g, &inkRed, r.g.Screen(), gpu.AlphaToCoverage()).Multisample() },
		"the pass has no depth target":            func(r *rig) { gen.AddDeep(r.g, &inkRed, gen.ColorTargets{Color: r.g.Screen()}) },
		"give the pass a draw function":           func(r *rig) { gen.NewWhite(onScreen(r), r.view()) },
		`the dynamic binding "tone" a value`:      func(r *rig) { gen.NewFill(onScreen(r)) },
		"has no stage":                            func(r *rig) { gpu.Pair(onScreen(r), gpu.VertexStage{}, gpu.FragmentStage{}) },
		`the override "red" has no default`:       func(r *rig) { impl.NewPipeline(onScreen(r).Pass, gen.TunedDesc, nil) },
		"it has no target to draw to":             func(r *rig) { gpu.NewPass[gpu.Targets](r.g, "scene", nil) },
		"twice, as the target at location 0 and as the target at location 1": func(r *rig) {
			gpu.NewPass(r.g, "scene", anyTargets{colors: []gpu.Resource{r.g.Screen(), r.g.Screen()}})
		},
	})
}

func TestMistakesInCopies(t *testing.T) {
	bytes := func(r *rig) gpu.Resource { return gpu.NewArray[uint32](r.dev, 64) }
	depth := func(r *rig, f gpu.Format[gpu.Depth]) depthTex { return gpu.NewTexture(r.dev, "depth", f, 4, 1) }
	r := newRig(t)
	r.eachIsRefused(map[string]func(*rig){
		"the source is not set":     func(r *rig) { gpu.AddCopy(r.g, "copy", bytes(r), nil) },
		"draw a full-screen pass":   func(r *rig) { gpu.AddCopy(r.g, "copy", r.texture("R"), r.texture("RR")) },
		"pick one with Mip":         func(r *rig) { gpu.AddCopy(r.g, "copy", bytes(r), r.texture("RR", gpu.Mips(2))) },
		"cannot copy to a buffer":   func(r *rig) { gpu.AddCopy(r.g, "copy", bytes(r), depth(r, gpu.Depth24Plus)) },
		"cannot copy from a buffer": func(r *rig) { gpu.AddCopy(r.g, "copy", depth(r, gpu.Depth32Float), bytes(r)) },
		"cannot upload to":          func(r *rig) { gpu.AddUpload(r.g, "upload", depth(r, gpu.Depth32Float), func() {}) },
		"samples cannot be copied":  func(r *rig) { gpu.AddCopy(r.g, "copy", r.texture("R"), r.texture("R").Samples()) },
		"the screen's bytes differ": func(r *rig) { gpu.AddCopy(r.g, "copy", bytes(r), r.g.Screen()) },
		"only together with its depth": func(r *rig) {
			gpu.AddCopy(r.g, "copy", gpu.StencilOf(depth(r, gpu.Depth24PlusStencil8)), gpu.StencilOf(depth(r, gpu.Depth24PlusStencil8)))
		},
		"as the destination and reads it as the source": func(r *rig) {
			both := r.texture("R")
			gpu.AddCopy(r.g, "copy", both, both)
		},
		"only one mip level can go between 2d and 3d": func(r *rig) {
			shape := []gpu.TextureOption{gpu.Layers(2), gpu.Mips(2)}
			gpu.AddCopy(r.g, "copy", gpu.NewTextureOf[gpu.Dim3D](r.dev, "a", gpu.R8Unorm, 2, 2, shape...), gpu.NewTextureOf[gpu.Dim2DArray](r.dev, "b", gpu.R8Unorm, 2, 2, shape...))
		},
	})
	// A buffer's length and a target's size can change, so these wait for the frame.
	for want, c := range map[string]struct{ to, from gpu.Resource }{
		"the copy takes 16 bytes": {gpu.NewArray[uint32](r.dev, 3), r.texture("RGBW")},
		"a multiple of 16":        {gpu.NewArray[uint32](r.dev, 8).Slice(1, 8), gpu.NewTexture(r.dev, "wide", gpu.RGBA32Float, 1, 1)},
		"whole groups of 4":       {bytes(r), gpu.NewTexture(r.dev, "odd", gpu.Stencil8, 3, 2)},
	} {
		r.run(want, func(r *rig) {
			gpu.AddCopy(r.g, "copy", c.to, c.from)
			r.failsToRender(nil, `pass "copy"`, want)
		})
	}
}

func TestEveryMistakeIsReportedAtOnce(t *testing.T) {
	r := newRig(t)
	gen.AddNarrow(r.g, &inkRed, r.g.Screen())
	gen.AddFill(r.g, &inkRed, r.g.Screen(), gpu.BlendAt(-1, gpu.BlendAdd))
	gen.AddCoordinates(r.g, r.g.Screen(), stencilEqual)
	_, err := r.g.Compile(t.Context())
	wantError(t, err, `pass "narrow"`, `pass "fill"`, `pass "coordinates"`)
	r.equal("messages", 1+strings.Count(err.Error(), "\n"), 3)
}

func TestAPairRefusesAMaterialWithAPartOfAGroup(t *testing.T) {
	r := newRig(t)
	pass, skin := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()}), gen.SkinGroup{Skin: r.texture("R")}
	pair := gpu.Pair(pass, gen.WhitePointVertexStage(r.view()), gen.TexturedFragmentStage(skin))
	pass.OnDraw(func() { gpu.SetMaterial(pair, 0, gpu.NewMaterial(skin)) })
	wantError(t, r.try(r.screen), "has more bindings than SkinGroup", "pipeline directive")
}
