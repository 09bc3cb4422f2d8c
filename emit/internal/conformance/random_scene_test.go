//go:build !js

package conformance

import (
	"context"
	"flag"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
)

var scenes = flag.Int("scenes", 24, "how many random scenes to compare with the browser's")

// TestRandomScenesInBrowser compares what the native driver draws of a lowered shader with what Chromium draws of the original.
// Chromium must accept the lowered one too.
func TestRandomScenesInBrowser(t *testing.T) {
	tab, compared := blankPage(t), 0
	for done := 0; done < *scenes; {
		var trials []trial
		var lowerings []lowering
		for ; done < *scenes && len(trials) < 100; done++ {
			seed := *firstSeed + uint64(done)
			s := randomScene(seed)
			trials = append(trials, trial{Name: fmt.Sprint("seed ", seed), dispatch: dispatch{Source: s.Source}, Depths: s.Depths})
			if pkg, err := generate(s.Source); err == nil { // or else the native driver's outcome says so
				lowerings = append(lowerings, lowering{fmt.Sprint("seed ", seed), s.Source, pkg.Modules[0].Desc.Source})
			}
		}
		judgeAll(t, tab, lowerings)
		wanted := evaluate[[]outcome](t, tab, drawScenes, trials)
		for i, got := range sweep(t, "scene", trials) {
			if wanted[i].Verdict != right {
				t.Logf("%s: the browser refuses it: %.200s", trials[i].Name, wanted[i].Cause) // as for overrides that overflow
				continue
			}
			compared++
			if got.Verdict == right {
				got.Cause = difference(got.Result, wanted[i].Result)
			}
			if got.Cause != "" {
				t.Errorf("%s: %s\n%s", trials[i].Name, got.Cause, trials[i].Source)
			}
		}
		t.Logf("%d of %d scenes are compared", compared, done)
	}
	if compared < *scenes/2 {
		t.Error("the browser drew too few")
	}
}

func drawScene(ctx context.Context, dev *gpu.Device, c *trial) outcome {
	result, err := scene{c.Source, c.Depths}.draw(ctx, dev)
	if err != nil {
		return outcome{Verdict: refused, Cause: err.Error()}
	}
	return outcome{Verdict: right, Result: result}
}

// difference describes the first value in which two pictures differ, if there is one.
func difference(gotBytes, wantBytes []byte) string {
	got, err := pictureOf(gotBytes)
	want, wantErr := pictureOf(wantBytes)
	if err != nil || wantErr != nil || got.Tally != want.Tally {
		return fmt.Sprintf("tally is %v (%v), want %v (%v)", got.Tally, err, want.Tally, wantErr)
	}
	differ := func(a, b float32) bool { return !(math.Abs(float64(a-b)) <= 1e-4*max(1, math.Abs(float64(b)))) }
	for i := range sceneOut {
		pixel := i / 4
		for name, pair := range map[string][2]float32{
			fmt.Sprint("out ", i):                     {got.Out[i], want.Out[i]},
			fmt.Sprint("the colour of pixel ", pixel): {got.Color[pixel][i%4], want.Color[pixel][i%4]},
			fmt.Sprint("the depth of pixel ", pixel):  {got.Depth[pixel], want.Depth[pixel]},
			fmt.Sprint("texel ", pixel):               {got.Canvas[pixel], want.Canvas[pixel]},
		} {
			if differ(pair[0], pair[1]) {
				return fmt.Sprintf("%s is %v, want %v", name, pair[0], pair[1])
			}
		}
	}
	return ""
}

// drawScenes is scene.draw in JavaScript, with nothing of this project between the source and WebGPU.
const drawScenes = `async scenes => {
	window.device ??= await navigator.gpu.requestAdapter().then(a => a.requestDevice({requiredFeatures: a.features}));
	const B = GPUBufferUsage, T = GPUTextureUsage, fragment = GPUShaderStage.FRAGMENT, both = fragment | GPUShaderStage.VERTEX;
	const buffer = size => device.createBuffer({size, usage: B.STORAGE | B.UNIFORM | B.COPY_SRC | B.COPY_DST});
	const texture = (format, usage, mipLevelCount = 1) => device.createTexture({format, size: [8, 8], usage: usage | T.COPY_SRC, mipLevelCount});
	const input = buffer(256), levels = texture("r16float", T.TEXTURE_BINDING | T.COPY_DST, 4);
	device.queue.writeBuffer(input, 0, Float32Array.from({length: 64}, (_, i) => i));
	[0, 0x3c00, 0x4000, 0x4200].forEach((half, mipLevel) =>
		device.queue.writeTexture({texture: levels, mipLevel}, new Uint16Array(64).fill(half), {bytesPerRow: 16}, [8 >> mipLevel, 8 >> mipLevel]));
	const layout = device.createBindGroupLayout({entries: [
		{visibility: fragment, buffer: {type: "storage"}}, {visibility: both, buffer: {type: "read-only-storage"}}, {visibility: both, buffer: {}},
		{visibility: fragment, buffer: {type: "storage"}}, {visibility: both, texture: {}}, {visibility: both, sampler: {}},
		{visibility: fragment, storageTexture: {format: "r32float"}},
	].map((entry, binding) => ({...entry, binding}))});
	const draw = async ({Source, Depths}) => {
		const module = device.createShaderModule({code: Source});
		const pipeline = await device.createRenderPipelineAsync({
			layout: device.createPipelineLayout({bindGroupLayouts: [layout]}), vertex: {module}, fragment: {module, targets: [{format: "rgba32float"}]},
			depthStencil: {format: "depth32float", depthWriteEnabled: true, depthCompare: "always"},
		});
		const out = buffer(1024), tally = buffer(16), canvas = texture("r32float", T.STORAGE_BINDING);
		const color = texture("rgba32float", T.RENDER_ATTACHMENT), depth = texture("depth32float", T.RENDER_ATTACHMENT);
		const resources = [...[out, input, input, tally].map(buffer => ({buffer})), levels.createView(), device.createSampler(), canvas.createView()];
		const encoder = device.createCommandEncoder(), pass = encoder.beginRenderPass({
			colorAttachments: [{view: color.createView(), loadOp: "clear", storeOp: "store"}],
			depthStencilAttachment: {view: depth.createView(), depthLoadOp: "clear", depthClearValue: 1, depthStoreOp: "store"},
		});
		pass.setPipeline(pipeline);
		pass.setBindGroup(0, device.createBindGroup({layout, entries: resources.map((resource, binding) => ({binding, resource}))}));
		pass.setViewport(0, 0, 8, 8, ...Depths);
		pass.draw(3);
		pass.end();
		const read = device.createBuffer({size: 8192, usage: B.MAP_READ | B.COPY_DST});
		[color, depth, canvas].forEach((texture, i) => encoder.copyTextureToBuffer({texture}, {buffer: read, offset: 2048 * i, bytesPerRow: 256}, [8, 8]));
		encoder.copyBufferToBuffer(out, 0, read, 6144, 1024);
		encoder.copyBufferToBuffer(tally, 0, read, 7168, 16);
		device.queue.submit([encoder.finish()]);
		await read.mapAsync(GPUMapMode.READ);
		const bytes = new Uint8Array(read.getMappedRange()), result = [];
		for (let row = 0; row < 24; row++) result.push(...bytes.subarray(256 * row, 256 * row + (row < 8 ? 128 : 32)));
		result.push(...bytes.subarray(6144, 7184));
		[out, tally, canvas, color, depth, read].forEach(object => object.destroy());
		return {Verdict: "right", Result: btoa(String.fromCharCode(...result))};
	};
	const outcomes = [];
	for (const scene of scenes) outcomes.push(await draw(scene).catch(error => ({Verdict: "refused", Cause: error.message})));
	return outcomes;
}`

// sceneFrame has places for declarations, the name of a varying, and the statements of the two stages.
// The fragment stage has its position as p. uv is that times a power of two, so a sample's level is exact.
const sceneFrame = sceneBindings + `%[1]s
struct Between { @builtin(position) p: vec4f, @location(0) @interpolate(flat) %[2]s: vec4f }
struct Shaded { @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }
var<private> sum: vec4f;
var<private> calls: f32;
fn tame(v: f32) -> f32 { return floor(clamp(v, -1000, 1000) * 4) / 4 %% 64; }
fn noted(v: bool) -> bool { calls += 1; return v; }
fn cut(v: bool) -> bool { if v { discard; } return !v; }
fn slope(v: f32) -> f32 { return dpdxFine(v) + 2 * dpdyFine(v); }
fn level(of_: texture_2d<f32>, by: sampler, uv: vec2f) -> f32 { return textureSample(of_, by, uv).x; }
fn paint(to: texture_storage_2d<r32float, write>, p: vec4f, v: f32) { textureStore(to, vec2u(p.xy), vec4(v)); }
fn raise(to: ptr<storage, f32, read_write>, v: f32) { *to += v; }
@vertex fn vs(@builtin(vertex_index) corner: u32) -> Between {
%[3]s
return Between(vec4f(vec2f(vec2(corner %% 2, corner / 2)) * 4 - 1, 0, 1), sum + calls);
}
@fragment fn fs(between: Between) -> Shaded {
let p = between.p; let pixel = u32(p.y) * 8 + u32(p.x);
var uv = p.xy / 8; var depth = 0.5; sum = between.%[2]s;
%[4]s
return Shaded(sum + calls, depth);
}
`

// The statements of scenes. $n is a number, $c a condition, $k a digit below 4, $B a block, and $L one with no discard.
var (
	vertexStatements = []string{
		"sum[$k] = tame(sum[$k] + $n);", "sum.y = tame($n);", "sum.z = tame(sum.z - $n);", "if $c $B else $B", "if $c $B else if $c $B else if $c $B",
		"for (var turn = 0; turn < 2 && $c; turn++) $L", "switch u32(abs(tame($n))) % 3 { case 0 $B default $B }",
		"sum.w = tame(sum.w + textureSampleLevel(levels, nearest, vec2(0.5), $k).x);",
	}
	fragmentStatements = slices.Concat(vertexStatements, []string{
		"out[pixel * 4 + $k] = $n;", "out[pixel * 4 + $k] += $n;", "raise(&out[pixel * 4 + $k], $n);", "out[pixel * 4 + $k] -=-slope(tame($n));",
		"paint(canvas, p, $n);", "textureStore(canvas, vec2u(p.xy), vec4($n));", "atomicAdd(&tally[0], u32(abs(tame($n))));", "_ = atomicMax(&tally[1], pixel + $k);",
		"if $c && pixel % 3 == 1 { discard; }", "if pixel % 5 == $k { discard; }", "_ = $c && cut(pixel % 7 == $k);",
		"sum.x = tame(sum.x + slope(sum[$k]));", "sum.y = dpdxFine(tame($n));", "sum[$k] = fwidthFine(sum[$k]);", "if in[1] > 0 { sum[$k] = p.x * p.y; }",
		"if in[$k] > 0 { uv *= 2; }", "sum.z += level(levels, nearest, uv);", "sum.w += textureSampleBias(levels, nearest, uv * 8, -in[$k]).x;",
		"depth = tame($n) / 8;", "if $c { return Shaded(sum, 0.25); }",
	})
	// SwiftShader lets a pixel write after a discard in a loop, so those come last.
	lastStatements = []string{
		"", "for (var turn = 0; turn < 2; turn++) { sum.x = slope(sum.x * p.x); if pixel % 5 == $k { discard; } }",
		"var turn = 0; loop { turn++; continuing { if pixel % 11 == $k { discard; } break if turn > 1; } }",
	}
	conditions = []string{"$b", "$b", "($b && noted($b))", "(noted($b) || noted($b))", "in[$k] > 1"}
	discards   = regexp.MustCompile(`discard|cut`)
	sceneMark  = regexp.MustCompile(`\$.`)
	idleSpace  = regexp.MustCompile(`\s*([^\w\s\pL])\s*`)
)

func (s *speller) fill(template string, statements []string, depth int) string {
	return sceneMark.ReplaceAllStringFunc(template, func(mark string) string {
		switch mark {
		case "$n":
			return s.number(1+s.IntN(4), phase(min(s.IntN(4), 2)))
		case "$b":
			return s.value(scalarOf("bool"), s.IntN(3), runPhase)
		case "$c":
			return s.fill(s.one(conditions...), nil, 0)
		case "$L":
			return s.fill("$B", slices.DeleteFunc(slices.Clone(statements), discards.MatchString), depth)
		case "$B":
			if depth == 0 {
				return "{ calls += 2; }"
			}
			return "{ " + s.fill(s.one(statements...), statements, depth-1) + " }"
		}
		return fmt.Sprint(s.IntN(4))
	})
}

// randomScene returns a valid scene. It gets there by dropping each statement that the checker refuses.
func randomScene(seed uint64) scene {
	s := newSpeller(seed)
	varying, stages := s.name(), [2]string{}
	s.globals = []string{"struct Given { v: vec4f, m: " + s.one("mat2x2f", "mat3x2f", "mat4x4f", "mat2x3f") + ", list: array<" + s.one("vec4f", "vec2f") + ", 3> }"}
	s.leaves = map[string][]string{
		"f32": {"in[3]", "given.v.z", "given.m[1].y", "given.list[u32(in[2])].x", "sum.x", "sum.w"},
		"i32": {"i32(in[5])", "-i32(sum.y)"}, "u32": {"u32(in[2])", "u32(abs(sum.z))"}, "bool": {"(in[1] > 0)", "(sum.x < sum.y)", "noted(true)"},
	}
	source := func() string {
		return fmt.Sprintf(sceneFrame, strings.Join(s.globals, "\n"), varying, stages[0], stages[1])
	}
	add := func(stage *string, count int, statements []string) {
		for range count {
			s.addIfValid(stage, source, func() string { return s.fill(s.one(statements...), statements, 1) })
		}
	}
	add(&stages[0], 2, vertexStatements)
	s.leaves["f32"], s.leaves["u32"] = append(s.leaves["f32"], "p.x", "p.y"), append(s.leaves["u32"], "pixel")
	add(&stages[1], 10, fragmentStatements)
	add(&stages[1], 1, lastStatements)
	text := source()
	if tight := idleSpace.ReplaceAllString(text, "$1"); s.IntN(2) == 0 && isValid(tight) {
		text = tight
	}
	return scene{text, [][2]float32{allDepths, {0.25, 0.5}}[s.IntN(2)]}
}
