package conformance

import (
	"slices"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/impl"
)

// drawFragments returns the picture of a fragment shader that has its position as p, and its pixel's number as pixel.
func drawFragments(t *testing.T, decls, body string, depths [2]float32) picture {
	t.Helper()
	return drawStage(t, decls+`
		struct Shaded { @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }
		@fragment fn fs(@builtin(position) p: vec4f) -> Shaded { let pixel = u32(p.y) * 8 + u32(p.x);`+body+"}", depths)
}

// drawStage returns the picture of a whole fragment stage.
func drawStage(t *testing.T, stage string, depths [2]float32) picture {
	t.Helper()
	source := sceneBindings + `struct Given { a: f32, m: mat3x2f, turns: array<mat2x2f, 2> }
		@vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return vec4f(vec2f(vec2(i % 2, i / 2)) * 4 - 1, 0, 1); }
		` + stage
	data, err := scene{source, depths}.draw(t.Context(), openDevice(t))
	if err != nil {
		t.Fatal(err)
	}
	p, err := pictureOf(data)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

var allDepths = [2]float32{0, 1}

// TestHelpers discards every other column, in each place where that can be done. The rest must
// get their derivatives from what the discarded ones go on to compute, and those must write nothing.
func TestHelpers(t *testing.T) {
	const decls = `fn cut(odd: bool) -> bool { if odd { discard; } return true; }
		fn put(to: texture_storage_2d<r32float, write>, at: vec2f, x: f32) { textureStore(to, vec2u(at), vec4(x)); }`
	for name, cut := range map[string]string{
		"branch":     "if pixel % 2 == 1 { discard; }",
		"call":       "_ = in[1] > 0 && cut(pixel % 2 == 1);",
		"continuing": "loop { continuing { if pixel % 2 == 1 { discard; } break if in[1] > 0; } }",
	} {
		t.Run(name, func(t *testing.T) {
			got := drawFragments(t, decls, cut+`
				var v = 0.0;
				if in[1] > 0 { v = p.x * in[3]; }
				for (var i = 0u; i < 2; out[pixel] += dpdxFine(v)) { i++; }
				put(canvas, p.xy, dpdxFine(v));
				atomicAdd(&tally[0], 1u);
				loop {
					let old = atomicLoad(&tally[1]);
					if atomicCompareExchangeWeak(&tally[1], old, old + 2).exchanged { break; }
				}
				var uv = vec2f();
				if in[1] > 0 { uv = p.xy / 2; }
				return Shaded(vec4(dpdxFine(v), textureSample(levels, nearest, uv).x, 0, 1), 0.5);`, allDepths)
			want := picture{Tally: [4]uint32{scenePixels / 2, scenePixels}}
			for i := 0; i < scenePixels; i += 2 {
				want.Color[i], want.Depth[i], want.Depth[i+1], want.Canvas[i], want.Out[i] = [4]float32{3, 2, 0, 1}, 0.5, 1, 3, 6
			}
			if got != want {
				t.Errorf("got %v\nwant %v", got, want)
			}
		})
	}
}

func TestFragmentValues(t *testing.T) {
	for name, c := range map[string]struct {
		color string
		want  [4]float32
	}{
		"zero parts":      {"vec4f(vec2f(), f32(), 1)", [4]float32{0, 0, 0, 1}},
		"narrow matrices": {"vec4(given.m[2], given.turns[u32(in[1])] * vec2(1, 1))", [4]float32{6, 7, 26, 28}},
	} {
		if got := drawFragments(t, "", "return Shaded("+c.color+", 0);", allDepths).Color; !slices.Equal(got[:], slices.Repeat([][4]float32{c.want}, scenePixels)) {
			t.Errorf("%s: got %v, want %v", name, got[0], c.want)
		}
	}
}

// TestBiasIsClamped samples level 17 with a bias of -20. Some GPUs, such as SwiftShader, stop at -15 where WGSL stops at -16.
func TestBiasIsClamped(t *testing.T) {
	got := drawFragments(t, "", "return Shaded(textureSampleBias(levels, nearest, p.xy * 16384, -in[20]), 0);", allDepths).Color[0][0]
	if got != 1 && got != 2 {
		t.Errorf("the level is %v, want 1", got)
	}
}

func TestSampleMask(t *testing.T) {
	got := drawStage(t, `struct Masked { @location(0) color: vec4f, @builtin(sample_mask) mask: u32 }
		@fragment fn fs(@builtin(position) p: vec4f, @builtin(sample_mask) mask: u32) -> Masked { return Masked(vec4f(f32(mask) + 1), u32(p.x) % 2); }`, allDepths)
	if want := slices.Repeat([][4]float32{{}, {2, 2, 2, 2}}, scenePixels/2); !slices.Equal(got.Color[:], want) {
		t.Errorf("got %v, want %v", got.Color, want)
	}
}

// TestDepthIsClamped draws each column by a batched pipeline with a viewport of its own, in two frames.
func TestDepthIsClamped(t *testing.T) {
	pkg, err := generate(`@group(0) @binding(0) var<uniform> depth: f32; //wgslgen:dynamic
		@vertex fn vs(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f { return vec4f(vec2f(vec2(i % 2, i / 2)) * 4 - 1, 0, 1); }
		@fragment fn fs() -> @builtin(frag_depth) f32 { return(depth); }`)
	if err != nil {
		t.Fatal(err)
	}
	columns := []struct{ near, far, depth, want float32 }{
		{0, 1, 0.75, 0.75}, {0, 1, -1, 0}, {0.25, 0.5, 0.75, 0.5}, {0.25, 0.5, 0.125, 0.25}, {0.5, 0.625, 0.75, 0.625}, {0, 1, 0.875, 0.875}, {0.5, 0.5, 0, 0.5},
	}
	graph := gpu.NewGraph(openDevice(t))
	target := gpu.NewTarget(graph, "depth", gpu.Depth32Float, gpu.Fixed(len(columns), 1), gpu.Keep())
	pass := gpu.NewPass(graph, "case", targets{depth: target})
	pipeline := impl.NewPipeline(pass.Pass, pkg.Pipelines[0].Desc, nil, gpu.Always, gpu.DepthWriteOn, gpu.CullNone)
	pass.OnDraw(func() {
		for x, c := range columns {
			pass.SetViewportDepth(float32(x), 0, 1, 1, c.near, c.far)
			gpu.SetValue(pipeline, 0, &c.depth)
			pipeline.Draw(gpu.Vertices(3))
		}
	})
	frame, err := graph.Compile(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer frame.Close()
	for range 2 {
		if err := frame.Render(nil); err != nil {
			t.Fatal(err)
		}
		got, err := gpu.AsFloat(target).Pixels(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		for x, c := range columns {
			if depth := got.At(x, 0)[0]; depth != c.want {
				t.Errorf("%+v: got %v", c, depth)
			}
		}
		slices.Reverse(columns)
	}
}
