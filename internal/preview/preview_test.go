package preview_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/preview"
	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/native"
)

const width, height = 64, 32

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func device(t *testing.T) *gpu.Device {
	dev, err := gpu.Open(t.Context(), testenv.Opened{Device: testenv.Device(t, native.Driver{})})
	must(t, err)
	return dev
}

// A trial is a shader, perhaps with a frame file, and what a command line would give it.
type trial struct {
	shader, frame string
	files         map[string]string
	flags         string // such as "set a=1 input b=b.png"; the files are among files
	preview.Settings
	preview.Recording
}

func (c trial) load(t *testing.T) (*preview.Preview, error) {
	t.Helper()
	dir, file := testenv.WriteFiles(t, t.TempDir(), map[string]string{"a.wgsl": c.shader}), "a.wgsl"
	testenv.WriteFiles(t, dir, c.files)
	if c.frame != "" {
		file = "a.frame.toml"
		testenv.WriteFiles(t, dir, map[string]string{file: c.frame})
	}
	for words := strings.Fields(c.flags); len(words) > 0; words = words[2:] {
		if words[0] == "input" {
			words[1] = strings.Replace(words[1], "=", "="+dir+string(filepath.Separator), 1)
		}
		must(t, map[string]func(string) error{"set": c.Set, "input": c.Input, "length": c.Length}[words[0]](words[1]))
	}
	frame, err := emit.LoadFrame(dir, file, "", emit.Options{})
	if err != nil {
		return nil, err
	}
	p, err := preview.New(frame, &c.Settings, width, height)
	if err != nil {
		return nil, err
	}
	return p, errors.Join(p.Unused, c.Check(p))
}

// render returns the last picture of a trial.
func (c trial) render(t *testing.T, dev *gpu.Device) image.Image {
	t.Helper()
	c.Path, c.Width, c.Height, c.Frames = filepath.Join(t.TempDir(), "out.png"), width, height, max(c.Frames, 1)
	if c.First.Camera == (preview.Camera{}) {
		c.First.Camera.Distance = 5
	}
	p, err := c.load(t)
	must(t, err)
	scene, err := p.Compile(t.Context(), dev)
	must(t, err)
	defer scene.Close()
	must(t, c.Record(t.Context(), scene))
	return readPNG(t, c.Path)
}

func readPNG(t *testing.T, path string) image.Image {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	picture, err := png.Decode(bytes.NewReader(data))
	must(t, err)
	return picture
}

// expect checks the first channels of a pixel, which run from 0 to 1.
func expect(t *testing.T, picture image.Image, x, y int, want ...float64) {
	t.Helper()
	r, g, b, _ := picture.At(x, y).RGBA()
	got := []float64{float64(r) / 0xffff, float64(g) / 0xffff, float64(b) / 0xffff}
	for i := range want {
		if math.Abs(got[i]-want[i]) > 1.5/255 {
			t.Errorf("the pixel at %d, %d is %.3f; want %.3f", x, y, got, want)
			return
		}
	}
}

// showing returns a shader that shows a colour in every pixel.
func showing(declarations, rgb string) string {
	return declarations + "\n@fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f { return vec4f(" + rgb + ", 1); }"
}

// picture returns a PNG of one row.
func picture(texels ...color.Color) string {
	row := image.NewNRGBA(image.Rect(0, 0, len(texels), 1))
	for x, c := range texels {
		row.Set(x, 0, c)
	}
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, row)
	return encoded.String()
}

func floats(values ...float32) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(data)
}

const (
	uniform = "@group(0) @binding(0) var<uniform> "
	storage = "@group(0) @binding(0) var<storage> "
	toShow  = "[[pass]]\npipelines = ['a']\nwrite.color = 'screen'\n"
)

func TestInputs(t *testing.T) {
	dev := device(t)
	moment := preview.Recording{Frames: 4, First: preview.Moment{Time: 0.1, Step: 0.2, Pointer: [2]float64{16, 24}, Pressed: true}}
	grey := color.Gray{51}
	faces := map[string]string{"dark.png": picture(grey), "light.png": picture(color.White)}
	for name, c := range map[string]struct {
		trial
		want [3]float64
	}{
		"clock": {trial{
			shader:    showing("struct U { frame: u32, deltaTime: f32, time: f32 }"+uniform+"u: U;", "u.time, u.deltaTime, f32(u.frame) / 10"),
			Recording: moment,
		}, [3]float64{0.7, 0.2, 0.3}},
		"screen and pointer": {trial{
			shader:    showing("struct U { size: vec2u, pointer: vec3f, aspect: f32 }"+uniform+"u: U;", "u.pointer.xy / vec2f(u.size), u.pointer.z / u.aspect"),
			Recording: moment,
		}, [3]float64{0.25, 0.75, 0.5}},
		"a dynamic binding": {trial{shader: showing("//wgslgen:dynamic\n"+uniform+"time: f32;", "time, 0, 0"), Recording: moment}, [3]float64{0.7}},
		"a setting wins, and can name what is fed": {trial{
			shader: showing("struct U { time: f32, t: f32 }"+uniform+"u: U;", "u.time, u.t, 0"), flags: "set time=0.4 set t=time", Recording: moment,
		}, [3]float64{0.4, 0.7}},
		"the longer name wins, and a struct takes the rest": {trial{
			shader: showing("struct In { a: f32, b: f32 } struct U { one: In, two: In }"+storage+"u: U;", "u.one.a, u.two.a, u.two.b"),
			flags:  "set two.a=0.6 set a=0.2 set u=1",
		}, [3]float64{0.2, 0.6, 1}},
		"padding": {trial{
			shader: showing("struct U { n: i32, m: mat3x3f, list: array<vec3f, 2> }"+uniform+"u: U;", "u.m[1].z, u.list[1].x, f32(u.n) / -5"),
			flags:  "set n=-4 set m=0,0,0,0,0,0.2,0,0,0 set list=0,0,0,0.4,0,0",
		}, [3]float64{0.2, 0.4, 0.8}},
		"an array has as many elements as have values": {trial{
			shader: showing("struct L { at: vec3f, size: vec2f } struct T { n: u32, all: array<L> }"+storage+"t: T;", "t.all[2].at.y, t.all[1].size.y, f32(arrayLength(&t.all)) / 5"),
			flags:  "set n=0 set at=0,0,0,0,0,0,0,0.2,0 set size=0,0.4",
		}, [3]float64{0.2, 0.4, 0.6}},
		"a buffer from a file": {trial{
			shader: showing(storage+"list: array<vec2f>;", "list[1], f32(arrayLength(&list)) / 5"),
			flags:  "input list=list.bin", files: map[string]string{"list.bin": floats(0, 0, 0.6, 0.8)},
		}, [3]float64{0.6, 0.8, 0.4}},
		"overrides": {trial{
			shader: showing("override needed: f32; override on = false; override time = 0.4;", "needed, f32(on), time"), flags: "set needed=0.2 set on=true",
		}, [3]float64{0.2, 1, 0.4}},
		"parameters": {trial{
			shader: showing("", "0.2, 0, 0"), frame: "parameters.rounds = 1\n" + toShow + "repeat = 'rounds'\nblend = 'add'", flags: "set rounds=3",
		}, [3]float64{0.6}},
		"a picture shows as it looks": {trial{
			shader: showing("@group(0) @binding(0) var photo: texture_2d<f32>;", "textureLoad(photo, vec2i(1, 0), 0).rgb"),
			flags:  "input photo=p.png", files: map[string]string{"p.png": picture(grey, color.NRGBA{51, 102, 204, 255})},
		}, [3]float64{0.2, 0.4, 0.8}},
		"also in sRGB, as a material": {trial{
			shader: showing("@group(0) @binding(0) var photo: texture_2d<f32>;", "textureLoad(photo, vec2i(), 0).rgb"),
			frame:  "srgb = true\n" + toShow + "materials = ['photo']", flags: "input photo=dark.png", files: faces,
		}, [3]float64{0.2, 0.2, 0.2}},
		"a cube": {trial{
			shader: showing("@group(0) @binding(0) var sky: texture_cube<f32>; @group(0) @binding(1) var s: sampler;",
				"textureSample(sky, s, vec3f(0, 1, 0)).r, textureSample(sky, s, vec3f(0, -1, 0)).r, 0"),
			flags: strings.Repeat("input sky=dark.png ", 3) + strings.Repeat("input sky=light.png ", 3), files: faces,
		}, [3]float64{0.2, 1}},
		"the previous picture": {trial{
			shader: showing("@group(0) @binding(0) var previous: texture_2d<f32>;", "textureLoad(previous, vec2i(), 0).r + 0.1, 0, 0"), Recording: moment,
		}, [3]float64{0.4}},
		"a compute shader": {trial{
			shader: `@group(0) @binding(0) var out: texture_storage_2d<rgba8unorm, write>;
				@compute @workgroup_size(8, 8) fn main(@builtin(global_invocation_id) id: vec3u) { textureStore(out, id.xy, vec4f(vec2f(id.xy) / 255, 0, 1)); }`,
		}, [3]float64{40.0 / 255, 20.0 / 255}},
		"what a frame writes starts as zeros, and lasts": {trial{
			shader: `struct P { time: f32 } @group(0) @binding(0) var<storage, read_write> ps: array<P>;
				@compute @workgroup_size(1) fn count(@builtin(global_invocation_id) id: vec3u) { ps[id.x].time += 0.1; }` +
				showing(storage+"seen: array<P>;", "seen[2].time, f32(arrayLength(&seen)) / 5, 0"),
			frame: "[[pass]]\npipelines = ['count']\ndispatch.over = 'ps'\n" + toShow + "read.seen = 'ps'", flags: "length ps=3", Recording: moment,
		}, [3]float64{0.4, 0.6}},
		"another target, which the program would have given": {trial{
			shader:    showing("", "0.2, 0.4, 0.6"),
			frame:     "targets.color = { format = 'rgba8unorm', input = true }\n[[pass]]\npipelines = ['a']",
			Recording: preview.Recording{Target: "color"},
		}, [3]float64{0.2, 0.4, 0.6}},
	} {
		t.Run(name, func(t *testing.T) { expect(t, c.render(t, dev), 40, 20, c.want[:]...) })
	}
}

func TestSequence(t *testing.T) {
	dev, dir := device(t), t.TempDir()
	p, err := trial{shader: showing(uniform+"time: f32;", "time, 0, 0")}.load(t)
	must(t, err)
	scene, err := p.Compile(t.Context(), dev)
	must(t, err)
	r := preview.Recording{Path: filepath.Join(dir, "5%s-%02d.png"), Width: 2, Height: 2, Frames: 3, First: preview.Moment{Time: 0.2, Step: 0.4}}
	must(t, r.Record(t.Context(), scene))
	for frame, name := range []string{"5%s-00.png", "5%s-01.png", "5%s-02.png"} {
		expect(t, readPNG(t, filepath.Join(dir, name)), 1, 1, 0.2+0.4*float64(frame))
	}
}

// solid shows a mesh's attribute, from -1 to 1, as a colour.
func solid(inputs, shown, state string) string {
	return fmt.Sprintf(`struct Camera { view: mat4x4f, projection: mat4x4f }
		@group(0) @binding(0) var<uniform> camera: Camera;
		//wgslgen:dynamic
		@group(1) @binding(0) var<uniform> model: mat4x4f;
		struct Out { @builtin(position) clip: vec4f, @location(0) shown: vec3f }
		@vertex fn vs(@location(0) position: vec3f, %s) -> Out { return Out(camera.projection * camera.view * model * vec4f(position, 1), %s); }
		//wgslgen:pipeline solid vertex=vs fragment=fs %s
		@fragment fn fs(in: Out) -> @location(0) vec4f { return vec4f(in.shown / 2 + 0.5, 1); }`, inputs, shown, state)
}

// ray returns the direction through the middle of a pixel, for a camera that looks along negative z.
func ray(x, y int) (dx, dy float64) {
	pixel := math.Tan(math.Pi/8) / (height / 2)
	return (float64(x) + 0.5 - width/2) * pixel, (height/2 - float64(y) - 0.5) * pixel
}

func TestMeshesFaceOutwards(t *testing.T) {
	dev := device(t)
	const normal = "@location(1) normal: vec3f"
	for _, state := range []string{"cull=back", "cull=none", "depth-test=greater", "cull=back depth-write=false", "cull=back depth-write=false depth-test=greater"} {
		for _, c := range []struct {
			mesh       string
			yaw, pitch float64
			want       []float64
		}{
			{"cube", 0, 0, []float64{0.5, 0.5, 1}}, {"cube", 90, 0, []float64{1, 0.5, 0.5}}, {"cube", 180, 0, []float64{0.5, 0.5, 0}},
			{"cube", 270, 0, []float64{0, 0.5, 0.5}}, {"cube", 0, 80, []float64{0.5, 1, 0.5}}, {"cube", 0, -80, []float64{0.5, 0, 0.5}},
			{"quad", 0, 0, []float64{0.5, 0.5, 1}}, {"plane", 0, 45, []float64{0.5, 1, 0.5}},
			{"torus", 0, 89, []float64{0, 0, 0}}, // through its hole
		} {
			seen := trial{shader: solid(normal, "normal", state), Settings: preview.Settings{Mesh: c.mesh}}
			seen.First.Camera = preview.Camera{Yaw: c.yaw, Pitch: c.pitch, Distance: 5}
			expect(t, seen.render(t, dev), width/2, height/2, c.want...)
		}
	}
	// The ray from (0, 0, 5) meets the unit sphere where that has this normal.
	dx, dy := ray(35, 12)
	a := dx*dx + dy*dy + 1
	along := (5 - math.Sqrt(25-24*a)) / a
	sphere := trial{shader: solid(normal, "normal", "cull=back"), Settings: preview.Settings{Mesh: "sphere"}}
	expect(t, sphere.render(t, dev), 35, 12, 0.5+dx*along/2, 0.5+dy*along/2, 0.5+(5-along)/2)
	sphere.Mesh = "torus"
	if _, _, blue, _ := sphere.render(t, dev).At(width/2, height/2).RGBA(); blue < 0xf000 {
		t.Errorf("the near side of the torus does not face the camera: its blue is %#x", blue)
	}
}

func TestVertexInputs(t *testing.T) {
	dev := device(t)
	dx, dy := ray(35, 12)
	u, v := 0.5+4*dx/2, 0.5-4*dy/2 // on the cube's face, which is 4 from the camera
	expect(t, trial{shader: solid("@location(1) uv: vec2f", "vec3f(uv, 0)", "")}.render(t, dev), 35, 12, 0.5+u/2, 0.5+v/2)
	expect(t, trial{shader: solid("@location(1) t: vec3f", "t", ""), flags: "set t=tangent"}.render(t, dev), 35, 12, 1, 0.5, 0.5)
	const stripes = `struct Out { @builtin(position) clip: vec4f, @location(0) shade: f32 }
		@vertex fn vs(@builtin(vertex_index) i: u32, @location(0) left: f32, @location(1) level: u32) -> Out {
			let corner = array(vec2f(0, -1), vec2f(1, -1), vec2f(0, 1), vec2f(0, 1), vec2f(1, -1), vec2f(1, 1))[i];
			return Out(vec4f(corner.x + left, corner.y, 0, 1), f32(level) / 5);
		}
		@fragment fn fs(in: Out) -> @location(0) vec4f { return vec4f(in.shade); }`
	two := trial{shader: stripes, flags: "set left=-1,0 set level=1,4", Settings: preview.Settings{Vertices: 6}}.render(t, dev)
	expect(t, two, 30, 1, 0.2)
	expect(t, two, 62, 1, 0.8)
}

// Each matrix of the camera takes the eye, or the point that it looks at, to where that must go.
func TestCameraMatrices(t *testing.T) {
	dev := device(t)
	const camera = `struct C {
		view_projection: mat4x4f, inverse: mat4x4f, inverse_view: mat4x4f, inverse_projection: mat4x4f, normal_matrix: mat3x3f, position: vec4f,
	}` + uniform + "camera: C; fn point(p: vec4f) -> vec3f { return p.xyz / p.w; }"
	for rgb, want := range map[string][]float64{
		"point(camera.position)":                                             {0.4 * math.Sqrt(3), 0.4, 0},
		"point(camera.inverse_view * vec4f(0, 0, 0, 1))":                     {0.4 * math.Sqrt(3), 0.4, 0},
		"point(camera.inverse * vec4f(0, 0, 0, 1))":                          {0.35 * math.Sqrt(3), 0.35, 0}, // on the near plane
		"-point(camera.inverse_projection * vec4f(0, 0, 1, 1)) / 200":        {0, 0, 0.5},
		"point(camera.view_projection * vec4f(0, 0, 0, 1)) + vec3f(.5,.5,0)": {0.5, 0.5, 100 * (0.8 - 0.1) / (0.8 * (100 - 0.1))},
		"camera.normal_matrix * vec3f(0.2, 0.4, 0.6)":                        {0.2, 0.4, 0.6},
	} {
		c := trial{shader: showing(camera, rgb)}
		c.First.Camera = preview.Camera{Yaw: 90, Pitch: 30, Distance: 0.8}
		expect(t, c.render(t, dev), 0, 0, want...)
	}
}

// These need no GPU.
func TestRefusals(t *testing.T) {
	const photo = "@group(0) @binding(0) var photo: texture_2d<f32>;"
	gain, sampled := showing("struct U { gain: vec2f, n: u32 }"+uniform+"u: U;", "u.gain, 0"), showing(photo, "textureLoad(photo, vec2i(), 0).rgb")
	list := showing(storage+"list: array<vec2f>;", "list[0], 0")
	nested := "struct S0 { a: f32 }"
	for i := range 20 {
		nested += fmt.Sprintf("struct S%d { a: S%d, b: S%[2]d }", i+1, i)
	}
	for want, c := range map[string]trial{
		"u.gain (vec2<f32>): give -set u.gain=N,N":           {shader: gain},
		"u.time (u32): give -set":                            {shader: showing("struct U { time: u32 }"+uniform+"u: U;", "f32(u.time), 0, 0")},
		"no value `gian`; did you mean `gain`?":              {shader: gain, flags: "set u=0 set gian=1"},
		"`u.gain` is vec2<f32>, so it cannot take 3 numbers": {shader: gain, flags: "set n=0 set gain=1,2,3"},
		"`u.n` holds u32, which -1 is not":                   {shader: gain, flags: "set u=-1"},
		"`u.n` holds u32, which 0.5 is not":                  {shader: gain, flags: "set u=0.5"},
		"a struct takes one number":                          {shader: gain, flags: "set u=1,2"},
		"which time does not suit":                           {shader: gain, flags: "set n=0 set gain=time"},
		"the override k (f32): give -set k=":                 {shader: showing("override k: f32;", "k, 0, 0")},
		"the length of list":                                 {shader: list},
		"past the limit of 1073741824":                       {shader: list, flags: "length list=2000000000 set list=0"},
		"the file has 12 bytes":                              {shader: list, flags: "input list=f", files: map[string]string{"f": floats(1, 2, 3)}},
		"over 16384 members":                                 {shader: showing(nested+storage+"s: S20;", "s"+strings.Repeat(".a", 21)+", 0, 0")},
		"give -input photo=FILE":                             {shader: sampled},
		"is not a PNG or JPEG picture":                       {shader: sampled, flags: "input photo=a.wgsl"},
		"the picture is 1 × 1, but `photo` is 4 × 4": {
			shader: sampled, frame: "targets.photo = { format = 'r8unorm', size = [4, 4], input = true }\n" + toShow,
			flags: "input photo=p.png", files: map[string]string{"p.png": picture(color.White)},
		},
		"weight (a vertex input of f32)":           {shader: solid("@location(1) weight: f32", "vec3f(weight)", "")},
		"the mesh of `solid`: it is a line-list":   {shader: solid("", "vec3f()", "topology=line-list")},
		"the dispatches of the pass `a`":           {shader: "@compute @workgroup_size(1) fn main() {}", frame: "[[pass]]\npipelines = ['a']\nkeep = true"},
		"a.wgsl makes no picture":                  {shader: "@compute @workgroup_size(1) fn main() {}"},
		"the number of rounds is 5000":             {shader: showing("", "0, 0, 0"), frame: "parameters.n = 1\n" + toShow + "repeat = 'n'", flags: "set n=5000"},
		"screen: choose one of color with -target": {shader: showing("", "0, 0, 0"), frame: "targets.color = { format = 'r8unorm', keep = true }\n[[pass]]\npipelines = ['a']"},
		"no target `colour`, but only the screen":  {shader: showing("", "0, 0, 0"), Recording: preview.Recording{Target: "colour"}},
		"a.wgsl:1:1: the multisampled binding `many`": {
			shader: showing("@group(0) @binding(0) var many: texture_multisampled_2d<f32>;", "textureLoad(many, vec2i(), 0).rgb"),
		},
		"cannot run by itself, so write a frame file": {shader: solid("", "vec3f()", "depth-test=equal")},
		"there is no folder nowhere":                  {shader: showing("", "0, 0, 0"), Recording: preview.Recording{Path: "nowhere/a.png"}},
		"takes no runtime-sized array `gain`":         {shader: gain, flags: "set u=0 length gain=2"},
		"takes no texture or buffer `phot`; did you":  {shader: sampled, flags: "input phot=a.png"},
	} {
		if _, err := c.load(t); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v\nwant one with %q", err, want)
		}
	}
}
