package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/desc"
)

// shorthand keeps the shaders below short.
var shorthand = strings.NewReplacer(
	"POSITION", "@builtin(position) vec4f", "COLOR", "@location(0) vec4f", "RETURN", "return vec4f();",
	"COMPUTE", "@compute @workgroup_size(1)", "@0", "@group(0) @binding(0)", "@1", "@group(0) @binding(1)", "@2", "@group(0) @binding(2)",
)

type files map[string]string

func folderOf(t *testing.T, sources files) *Folder {
	t.Helper()
	folder := &Folder{Path: func(name string) string { return name }}
	for _, path := range slices.Sorted(maps.Keys(sources)) {
		m, err := reflect.Parse(path, []byte(shorthand.Replace(sources[path])))
		if err != nil {
			t.Fatal(err)
		}
		lowered, err := m.Lower(path)
		if err != nil {
			t.Fatal(err)
		}
		folder.Shaders = append(folder.Shaders, &Shader{Path: path, Module: m, Lowered: lowered})
	}
	return folder
}

func build(t *testing.T, sources files) *Package {
	t.Helper()
	pkg, faults := Build(folderOf(t, sources))
	if len(faults) > 0 {
		t.Fatal(faults)
	}
	return pkg
}

// A summaryCase is some shaders, and a line for each thing of some kind that they give.
type summaryCase struct {
	name  string
	files files
	want  []string
}

func checkSummaries(t *testing.T, cases []summaryCase, summarize func(*Package) []string) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, summarize(build(t, c.files))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestPipelines(t *testing.T) {
	const varyings = "struct A { @builtin(position) p: vec4f, @location(0) n: vec3f } struct B { @builtin(position) p: vec4f, @location(0) n: vec3f }"
	checkSummaries(t, []summaryCase{
		{"one of each kind", files{"all.wgsl": varyings + `
			@vertex fn vs_main() -> A { return A(); }
			@vertex fn vs_shadow() -> POSITION { RETURN }
			@fragment fn fs_main(in: A) -> COLOR { RETURN }
			@fragment fn fs_glass(@location(0) n: vec3f) -> COLOR { RETURN }
			@fragment fn fs_blur(@location(0) uv: vec2f) -> COLOR { RETURN }
			COMPUTE fn cs_main() {}`},
			[]string{"Shadow vs_shadow", "All vs_main fs_main", "Glass vs_main fs_glass", "Blur fs_blur", "AllCompute cs_main"}},
		{"a name or a struct settles a choice", files{"a.wgsl": varyings + `
			@vertex fn vs_sky() -> A { return A(); }
			@vertex fn vs_sea() -> B { return B(); }
			@fragment fn fs_sky(in: B) -> COLOR { RETURN }
			@fragment fn fs_foam(in: B) -> COLOR { RETURN }
			@fragment fn fs_either(@location(0) n: vec3f) -> COLOR { RETURN }`},
			[]string{"Sky vs_sky fs_sky", "Foam vs_sea fs_foam"}},
		{"stages in separate files", files{
			"lit.vert.wgsl": varyings + "@vertex fn main() -> A { return A(); }",
			"lit.frag.wgsl": "@fragment fn main(@location(0) n: vec3f) -> COLOR { RETURN }",
			"sub/my glass.wgsl": `//wgslgen:pipeline glass vertex=lit.vert.wgsl:main
				@fragment fn fs(@location(0) n: vec3f) -> COLOR { RETURN }`,
			"z.wgsl": `//wgslgen:pipeline thin vertex="lit.vert.wgsl:main" fragment="sub/my glass.wgsl:fs"`},
			[]string{"Lit main", "Glass main fs", "Thin main fs"}},
		{"files named after their stages", files{
			"vertex.wgsl": "@vertex fn main() -> POSITION { RETURN }", "fragment.wgsl": "@fragment fn main() {}",
			"sky/vert.wgsl": "@vertex fn vs() -> POSITION { RETURN }", "sky/main.frag.wgsl": "@fragment fn fs() {}"},
			[]string{"Main main main", "Sky vs fs"}},
		{"one slot with two kinds of resource", files{"a.wgsl": `@0 var<uniform> u: f32; @0 var<storage> s: f32;
			@vertex fn one() -> POSITION { _ = u; RETURN } @vertex fn two() -> POSITION { _ = s; RETURN }
			@fragment fn uniforms() { _ = u; } @fragment fn stores() { _ = s; }`},
			[]string{"Uniforms one uniforms", "Stores two stores"}},
		{"directives replace inference", files{"a.wgsl": `
			//wgslgen:pipeline depth fragment=none
			@vertex fn vs() -> POSITION { RETURN }
			//wgslgen:pipeline solid
			//wgslgen:pipeline wire topology=line-list
			//wgslgen:pipeline cover vertex=none
			@fragment fn fs() -> COLOR { RETURN }`},
			[]string{"Depth vs", "Solid vs fs", "Wire vs fs", "Cover fs"}},
		{"names that clash", files{
			"a/shader.wgsl": "COMPUTE fn main() {}", "b/shader.wgsl": "COMPUTE fn main() {}",
			"blur.wgsl": "COMPUTE fn down() {}", "bloom.wgsl": "COMPUTE fn down() {}",
			"light.wgsl": "struct Light { a: f32 } COMPUTE fn main() {}",
			"named.wgsl": "//wgslgen:name Sun\nCOMPUTE fn main() {}"},
			[]string{"AShader main", "BShader main", "BloomDown down", "BlurDown down", "LightPipeline main", "Sun main"}},
	}, func(pkg *Package) (lines []string) {
		for _, p := range pkg.Pipelines {
			line := p.Name
			for _, s := range p.Stages() {
				line += " " + s.Entry
			}
			lines = append(lines, line)
		}
		return lines
	})
}

func TestGroups(t *testing.T) {
	const (
		camera  = "struct Camera { m: vec4f } @0 var<uniform> camera: Camera;"
		image   = "@0 var image: texture_2d<f32>; @1 var s: sampler;"
		samples = "COMPUTE fn main() { _ = textureSampleLevel(image, s, vec2(0), 0); }"
	)
	var many, uses string // as many storage buffers as a stage can have
	for i := range 8 {
		many += fmt.Sprintf("@group(1) @binding(%d) var<storage> b%[1]d: f32;", i)
		uses += fmt.Sprintf("_ = b%d;", i)
	}
	checkSummaries(t, []summaryCase{
		{"shared, with the union of visibility", files{
			"a.wgsl": camera + "@vertex fn main() -> POSITION { return camera.m; }",
			"b.wgsl": camera + "@1 var<uniform> unused: f32; COMPUTE fn main() { _ = camera; }"},
			[]string{"A: CameraGroup(camera VC uniform)", "B: CameraGroup(camera VC uniform)"}},
		{"a gap, and one slot with two variables", files{"a.wgsl": `
			@group(2) @binding(0) var<storage> x: f32; @group(2) @binding(0) var y: texture_multisampled_2d<f32>;
			COMPUTE fn one() { _ = x; } COMPUTE fn two() { _ = y; }`},
			[]string{"One: - - XGroup(x C read-only-storage)", "Two: - - YGroup(y C unfilterable-float)"}},
		{"the union of filtering", files{"a.wgsl": image + samples, "b.wgsl": image + "COMPUTE fn main() { _ = image; _ = s; }"},
			[]string{"A: ImageGroup(image C float, s C filtering)", "B: ImageGroup(image C float, s C filtering)"}},
		{"split by a sampler that meets depth", files{"a.wgsl": `
			@0 var s: sampler; @group(1) @binding(0) var color: texture_2d<f32>; @group(1) @binding(1) var depth: texture_depth_2d;
			COMPUTE fn soft() { _ = textureSampleLevel(color, s, vec2(0), 0); }
			COMPUTE fn hard() { _ = textureSampleLevel(color, s, vec2(0), 0); _ = textureSampleLevel(depth, s, vec2(0), 0); }`},
			[]string{
				"Soft: SoftSGroup(s C filtering) ColorGroup(color C float)",
				"Hard: HardSGroup(s C non-filtering) HardGroup(color C unfilterable-float, depth C depth)",
			}},
		{"split by a limit", files{"a.wgsl": "@0 var<storage> x: f32;" + many +
			"@vertex fn vs() -> POSITION { _ = x; RETURN } @fragment fn fs() {" + uses + "}",
			"b.wgsl": "@0 var<storage> x: f32; @fragment fn fs() { _ = x; }"},
			[]string{"A: AXGroup(x V read-only-storage) B0Group(8 bindings)", "B: BXGroup(x VF read-only-storage)"}},
		{"merged across files, and named", files{
			"a.wgsl": camera + "@vertex fn vs() -> POSITION { return camera.m; }",
			"b.wgsl": `@0 var<uniform> both: array<vec4f, 2>;
				//wgslgen:group Scene
				@2 var out: texture_storage_2d<r32uint, write>;
				//wgslgen:pipeline vertex=a.wgsl:vs
				@fragment fn fs() { _ = both; _ = out; }`},
			[]string{"A: CameraGroup(camera V uniform)", "B: SceneGroup(both VF uniform, out F storage-texture)"}},
	}, func(pkg *Package) (lines []string) {
		for _, p := range pkg.Pipelines {
			line := p.Name + ":"
			for _, g := range p.Desc.Groups {
				line += " " + summarizeGroup(g)
			}
			lines = append(lines, line)
		}
		return lines
	})
}

func summarizeGroup(g *desc.GroupLayout) string {
	if g == nil {
		return "-"
	} else if len(g.Bindings) > 2 {
		return fmt.Sprintf("%s(%d bindings)", g.Name, len(g.Bindings))
	}
	var entries []string
	for _, b := range g.Bindings {
		kind := string(b.Type)
		if b.Sample != "" {
			kind = string(b.Sample)
		}
		entries = append(entries, b.Name+" "+[]string{"", "V", "F", "VF", "C", "VC", "FC", "VFC"}[b.Visibility]+" "+kind)
	}
	return g.Name + "(" + strings.Join(entries, ", ") + ")"
}

func TestStructs(t *testing.T) {
	const particle = "struct Particle { @location(0) position: vec3f, @location(1) velocity: vec3f }"
	const draws = "@vertex fn vs(p: Particle) -> POSITION { RETURN }"
	checkSummaries(t, []summaryCase{
		{"a scalar after a vec3, and @align", files{"a.wgsl": "struct A { v: vec3f, s: f32 } struct B { @align(32) s: f32 } struct C { s: f32, b: B }"},
			[]string{"A 16: V@0 S@12", "B 32: S@0", "C 64: S@0 B@32"}},
		{"one type if identical, atomic or not", files{
			"a.wgsl": "struct N { n: atomic<u32> } struct P { a: f32 }", "b.wgsl": "struct N { n: u32 } struct P { a: u32 }"},
			[]string{"N 4: N@0", "AP 4: A@0", "BP 4: A@0"}},
		{"a name that two things ask for goes to neither", files{
			"a.wgsl": "struct P { a: f32 } @vertex fn vs(@location(0) at: f32) -> POSITION { RETURN }",
			"b.wgsl": "struct P { a: u32 } @vertex fn vs(@location(0) at: f32) -> POSITION { RETURN }", "c.wgsl": "struct P { a: u32 }"},
			[]string{"AP 4: A@0", "BP 4: A@0", "AVertex 4: At@0 {4 false [{0 float32 0}]}"}},
		{"vertices are packed", files{"a.wgsl": "enable f16;" + particle + `
			@vertex fn vs(p: Particle, @location(2) h: vec3h,
				//wgslgen:format snorm8
				@location(3) small: f32,
				//wgslgen:format uint16
				@location(4) id: u32,
				//wgslgen:format unorm10-10-10-2
				@location(5) n: vec4f) -> POSITION { RETURN }`},
			[]string{
				"Particle 24: Position@0 Velocity@12 {24 false [{0 float32x3 0} {1 float32x3 12}]}",
				"AVertex 16: H@0 Small@8 ID@10 N@12 {16 false [{2 float16x4 0} {3 snorm8 8} {4 uint16 10} {5 unorm10-10-10-2 12}]}",
			}},
		{"unless a buffer holds them too", files{
			"draw.wgsl": "//wgslgen:instance\n" + particle + draws,
			"move.wgsl": "struct Particle { position: vec3f, velocity: vec3f } @0 var<storage> all: array<Particle>;"},
			[]string{"Particle 32: Position@0 Velocity@16 {32 true [{0 float32x3 0} {1 float32x3 16}]}"}},
		{"instanced inputs make one struct", files{"a.wgsl": particle + `
			@vertex fn vs(
				//wgslgen:instance
				p: Particle,
				//wgslgen:instance
				@location(2) position: f32) -> POSITION { RETURN }`},
			[]string{"AInstance 28: Position@0 Velocity@12 Position2@24 {28 true [{0 float32x3 0} {1 float32x3 12} {2 float32 24}]}"}},
		{"one mesh for two files", files{"a.wgsl": particle + draws, "b.wgsl": particle + draws},
			[]string{"Particle 24: Position@0 Velocity@12 {24 false [{0 float32x3 0} {1 float32x3 12}]}"}},
	}, func(pkg *Package) (lines []string) {
		for _, s := range pkg.Structs {
			line := fmt.Sprintf("%s %d:", s.Name, s.Size)
			for _, f := range s.Fields {
				line += fmt.Sprintf(" %s@%d", f.Name, f.Offset)
			}
			if s.Vertex != nil {
				line += fmt.Sprintf(" {%d %v %v}", s.Vertex.Stride, s.Vertex.Instanced, s.Vertex.Attributes)
			}
			lines = append(lines, line)
		}
		return lines
	})
}

func TestSourceSpellsOutRaisedAlignments(t *testing.T) {
	const source = "struct A { @align(32) a: f32 } struct B { a: f32, %sb: array<A, 2>, @align(64) c: A } struct C { @size(256) %sb: B }"
	got := build(t, files{"a.wgsl": fmt.Sprintf(source, "", "") + "COMPUTE fn main() {}"}).Modules[0].Desc.Source
	if want := fmt.Sprintf(source, "@align(32) ", "@align(64) "); !strings.HasPrefix(got, want) {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

func TestLimits(t *testing.T) {
	each := func(n int, format string) string {
		var text strings.Builder
		for i := range n {
			text.WriteString(strings.ReplaceAll(format, "#", fmt.Sprint(i)))
		}
		return text.String()
	}
	many := each(500, "override o#: f32;") + "fn many() {" + each(500, "_ = o#;") + "}"
	for _, c := range []struct{ source, want string }{
		{each(maxEntryPoints+1, "@fragment fn fs#() {}"), "limit of 10000 entry points"},
		{many + each(500, "@fragment fn fs#() { many(); }"), "limit of 200000 declarations"},
		{many + "@vertex fn v() -> POSITION { many(); RETURN }" + each(500, "@fragment fn fs#() {}"), "limit of 200000 declarations"},
	} {
		if _, faults := Build(folderOf(t, files{"a.wgsl": c.source})); len(faults) != 1 || !strings.Contains(faults[0].Message, c.want) {
			t.Errorf("got %.300v, want the %s", faults, c.want)
		}
	}
}
