package lsp

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// game has a package, imports, a directive that takes a stage from another file, conditions and a frame file.
var game = map[string]string{
	"wesl.toml":         "edition = \"2026_pre\"\n[dependencies]\nnoise = { path = \"noise\" }\n[wgslgen]\nfeatures = { fog = false }\nconstants = { LAMPS = \"2u + 2\" }\n",
	"noise/white.wesl":  "// A number from a seed.\nfn hash(seed: f32) -> f32 { return fract(sin(seed)); }\n",
	"noise/layers.wesl": "import package::white::hash;\nfn twice(x: f32) -> f32 { return hash(hash(x)); }\n",
	"shaders/common/light.wgsl": `// A lamp.
struct Light {
    power: f32,
    tint: vec3f, // linear
}
const BOOST = 2.0 * 3;
@group(0) @binding(0) var<uniform> sun: Light;
`,
	"shaders/mesh.wgsl": `@vertex
fn place(@location(0) at: vec3f) -> @builtin(position) vec4f { return vec4f(at, 1); }
`,
	"shaders/solid.wesl": `import package::common::light::{sun, BOOST as gain};
import noise::white::hash;

//wgslgen:pipeline shiny vertex=mesh.wgsl:place cull=back
@fragment
fn paint() -> @location(0) vec4f {
    var color = sun.tint * gain * hash(1);
    @if(fog) color *= sun.tint;
    //wgslgen:print sun.tint
    return vec4f(color, 1);
}
`,
	"shaders/post.wgsl": `@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var scene: texture_2d<f32>;
override exposure = 1.0;
@fragment
fn fs_blur() -> @location(0) vec4f { return textureLoad(source, vec2(0), 0) * exposure + textureLoad(scene, vec2(0), 0); }
`,
	"shaders/main.frame.toml": `[parameters]
rounds = 2

[targets]
scene = "rgba16float"
# Half the size.
soft = { format = "rgba16float", scale = 0.5, mips = 3 }

[[pass]]
pipelines = ["shiny"]
write = { color = "scene" }

[[pass]]
pipelines = ["blur"]
repeat = "min(soft.mips, rounds)"
read = { source = "scene" }
write = { color = "soft.mip(i)" }
overrides = { exposure = 2 }

[[pass]]
copy = { from = "soft.mip(0)", to = "screen" }
`,
}

const (
	light = "shaders/common/light.wgsl"
	solid = "shaders/solid.wesl"
	post  = "shaders/post.wgsl"
	frame = "shaders/main.frame.toml"
)

func TestHover(t *testing.T) {
	e := start(t, game)
	check := func(path, at, want string) {
		t.Helper()
		got := ask[hover](e, "textDocument/hover", e.at(path, at)).Contents.Value
		if diff := cmp.Diff(want, strings.ReplaceAll(got, "```", "~")); diff != "" {
			t.Errorf("at %s:\n%s", at, diff)
		}
	}
	const tint = "~wgsl\ntint: vec3f\n~\n\nIn `Light`, in bytes: offset 16, size 12, alignment 16.\n\nlinear\n\n~go\nLight.Tint [3]float32\n~"
	check(solid, "sun.t‸int", tint)
	check(solid, "* ‸gain", "~wgsl\nconst BOOST: abstract-float = 6.0\n~\n\n~go\nconst Boost = 6.0\n~")
	check(solid, "‸hash(1)", "~wgsl\nfn hash(seed: f32) -> f32\n~\n\nA number from a seed.")
	check(solid, "‸sun.", "~wgsl\n@group(0) @binding(0) var<uniform> sun: Light\n~\n\nIn bytes: size 32, alignment 16.\n\n~go\nSunGroup.Sun gpu.Buffer[Light]\n~")
	check(post, "‸exposure", "~wgsl\noverride exposure: f32 = 1.0\n~\n\n~go\nPostOverrides.Exposure *float32\n~")
	check(frame, `"s‸oft.mip`, "~toml\nsoft = { format = \"rgba16float\", scale = 0.5, mips = 3 }\n~\n\nHalf the size.\n\n~go\nMainFrame.Soft\n~")
	check(solid, "‸shiny", "~wgsl\n//wgslgen:pipeline shiny vertex=mesh.wgsl:place cull=back\n~\n\n~go\n"+
		"func NewShiny[T HasColor](pass gpu.RenderPass[T], sun SunGroup, options ...gpu.Option) Shiny\nfunc (p Shiny) Draw(mesh gpu.Mesh)\nfunc (p Shiny) SetSunGroup(m gpu.Material[SunGroup])\n~")
	if got := ask[hover](e, "textDocument/hover", e.at(post, "‸textureLoad")).Contents.Value; strings.Count(got, "fn textureLoad(") < 5 {
		t.Errorf("a built-in function lacks overloads:\n%s", got)
	}

	e.replace(post, "@fragment", "const n = constants::LAMPS;\n@fragment")
	check(post, "‸LAMPS", "~wgsl\nconst LAMPS: u32 = 4\n~")

	e.replace(light, "const BOOST", "fn half_typed( const BOOST")
	check(solid, "sun.t‸int", tint)
	e.replace(light, "fn half_typed( ", "")
	e.replace(light, "    tint", "    //wgslgen:name Hue\n    tint")
	check(solid, "sun.t‸int", strings.Replace(tint, "Tint", "Hue", 1))
}

func TestDefinitionAndReferences(t *testing.T) {
	e := start(t, game)
	for _, c := range []struct {
		path, at   string
		references []string // the first is the definition
	}{
		{solid, "sun.‸tint", []string{light + ":4 tint", solid + ":7 tint", solid + ":8 tint", solid + ":9 tint"}},
		{solid, "‸hash(1)", []string{"noise/white.wesl:2 hash", "noise/layers.wesl:1 hash", "noise/layers.wesl:2 hash", "noise/layers.wesl:2 hash", solid + ":2 hash", solid + ":7 hash"}},
		{solid, "::‸light", []string{light + ":1 ", solid + ":1 light"}},
		{solid, ":‸place", []string{"shaders/mesh.wgsl:2 place", solid + ":4 place"}},
		{frame, `"‸shiny`, []string{solid + ":4 shiny", frame + ":10 shiny"}},
		{frame, `"‸blur`, []string{post + ":5 fs_blur", frame + ":14 blur"}},
		{frame, "‸source", []string{post + ":1 source", frame + ":16 source", post + ":5 source"}},
		{frame, "(‸soft", []string{frame + ":7 soft", frame + ":15 soft", frame + ":17 soft", frame + ":21 soft"}},
		{frame, "‸rounds)", []string{frame + ":2 rounds", frame + ":15 rounds"}},
	} {
		if got := e.showAll(ask[[]location](e, "textDocument/definition", e.at(c.path, c.at))); !slices.Equal(got, c.references[:1]) {
			t.Errorf("%s is declared at %q", c.at, got)
		}
		if strings.HasSuffix(c.references[0], " ") { // nothing in a file declares it
			c.references = c.references[1:]
		}
		got := e.showAll(ask[[]location](e, "textDocument/references", e.at(c.path, c.at)))
		if diff := cmp.Diff(slices.Sorted(slices.Values(c.references)), slices.Sorted(slices.Values(got))); diff != "" {
			t.Errorf("the references of %s:\n%s", c.at, diff)
		}
	}
}

func TestRename(t *testing.T) {
	for _, c := range []struct {
		path, at, name string
		changes        []string // pairs of what all the files have before and after
	}{
		{solid, "sun.‸tint", "hue", []string{"tint", "hue"}},
		{solid, "‸hash(1)", "random", []string{"hash", "random"}},
		{light, "‸BOOST", "LIFT", []string{"BOOST", "LIFT"}},
		{solid, "* ‸gain", "lift", []string{"gain", "lift"}},
		{solid, ":‸place", "put", []string{"place", "put"}},
		{solid, "var ‸color", "c", []string{"var color", "var c", "color *=", "c *=", "(color,", "(c,"}},
		{frame, `"‸shiny`, "filter", []string{"shiny", "filter"}},
		{post, "‸fs_blur", "softenEdges", []string{"fs_blur", "softenEdges", `"blur"`, `"soften_edges"`}},
		{frame, "‸source", "image", []string{"source", "image"}},
		{post, "‸exposure", "stops", []string{"exposure", "stops"}},
		{frame, "‸soft =", "blurred", []string{"soft", "blurred"}},
		{frame, "‸rounds", "n", []string{"rounds", "n"}},
	} {
		for _, state := range []string{"whole", "half typed"} {
			t.Run(c.name+"/"+state, func(t *testing.T) {
				files := maps.Clone(game)
				if state == "half typed" {
					files[solid] = strings.Replace(files[solid], "    return", "    let x = max(\n    return", 1)
					files[post] += "fn more("
				}
				e := start(t, files)
				p := e.at(c.path, c.at)
				p.NewName = c.name
				e.apply(ask[workspaceEdit](e, "textDocument/rename", p).Changes)
				for path, text := range files {
					if diff := cmp.Diff(strings.NewReplacer(c.changes...).Replace(text), e.text(path)); diff != "" {
						t.Errorf("%s:\n%s", path, diff)
					}
				}
			})
		}
	}
}

func TestRenameReachesTheStateOfAnOutput(t *testing.T) {
	files := map[string]string{
		post: `struct Out { @location(0) glow: vec4f }
//wgslgen:pipeline shine blend.glow=add
@fragment fn fs() -> Out { return Out(); }
`,
		frame: "[[pass]]\npipelines = [\"shine\"]\nwrite.glow = \"screen\"\nwrite-mask.glow = \"rg\"\n",
	}
	e := start(t, files)
	if got := ask[completionList](e, "textDocument/completion", e.at(post, "blend.‸")).Items; len(got) != 1 || got[0].Label != "glow" {
		t.Errorf("the outputs are %v", got)
	}
	p := e.at(post, "blend.‸glow")
	p.NewName = "halo"
	e.apply(ask[workspaceEdit](e, "textDocument/rename", p).Changes)
	for path, text := range files {
		if diff := cmp.Diff(strings.ReplaceAll(text, "glow", "halo"), e.text(path)); diff != "" {
			t.Errorf("%s:\n%s", path, diff)
		}
	}
}

func TestRenameKeepsTheMeaning(t *testing.T) {
	files := maps.Clone(game)
	files["shaders/scopes.wgsl"] = "const outer = 1.0;\nfn f(a: f32) -> f32 { let b = 2.0; { let c = 3.0; return a + c + outer + abs(b); } }\nfn g(x: f32) -> f32 { return x; }\n"
	files["shaders/either.wesl"] = "const k = 1;\nfn f() -> i32 { @if(fog) let k = 2; return k; }\n"
	e := start(t, files)
	for _, c := range [][4]string{
		{"shaders/either.wesl", "‸k =", "j", "also names something else"},
		{"shaders/scopes.wgsl", "‸b =", "outer", "clash"},
		{"shaders/scopes.wgsl", "‸b =", "c", "would mean something else"},
		{"shaders/scopes.wgsl", "‸b =", "a", "declared twice"},
		{"shaders/scopes.wgsl", "‸g(", "abs", "clash"},
		{"shaders/scopes.wgsl", "‸b =", "filter", "reserved word"},
		{"shaders/scopes.wgsl", "‸b =", "x = f32; alias y", "not a name"},
		{"shaders/scopes.wgsl", "‸abs", "size", "no shader or frame file declares `abs`"},
		{light, "‸power", "tint", "two members"},
		{post, "‸scene", "other", "connects it by its name"},
		{frame, "‸scene", "other", "connects it by its name"},
		{frame, `"‸blur`, "other", "named after `fs_blur`"},
		{frame, "‸soft", "a b", "could not name"},
		{solid, "::‸light", "lamp", "name of a file"},
	} {
		p := e.at(c[0], c[1])
		p.NewName = c[2]
		if _, err := try[workspaceEdit](e, "textDocument/rename", p); err == nil || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("renaming %s to %s: got %v, want %s", c[1], c[2], err, c[3])
		}
	}
}

func TestCompletion(t *testing.T) {
	e := start(t, game)
	e.open(solid)
	ask[hover](e, "textDocument/hover", e.at(solid, "‸paint"))
	// Each text is typed at the end of a file. The list then starts with some words.
	for _, c := range [][3]string{
		{solid, "fn f() { sun.", "power tint"},
		{solid, "import noise::", "layers white"},
		{solid, "fn f() { hsh", "hash"},
		{solid, "//wgslgen:dy", "dynamic"},
		{solid, "//wgslgen:format unorm8x", "unorm8x2 unorm8x4"},
		{solid, "//wgslgen:features ", "fog"},
		{solid, "//wgslgen:pipeline p depth-w", "depth-write"},
		{solid, "//wgslgen:pipeline p cull=", "none front back"},
		{solid, "//wgslgen:pipeline p vertex=", "mesh.wgsl:place none"},
		{solid, "//wgslgen:pipeline p fragment=", "paint post.wgsl:fs_blur none"},
		{solid, "//wgslgen:pipeline p feature.", "fog"},
		{solid, "const n = constants::WAYS;\n//wgslgen:pipeline p constant.", "WAYS"},
		{frame, "[targets]\nnew = \"", "bgra8unorm"},
		{solid, "// about //wgslgen:", ""},
		{frame, "[[pass]]\npipel", "pipelines"},
		{frame, "[[pass]]\npipelines = [\"blur\", \"sh", "shiny"},
		{frame, "[[pass]]\npipelines = [\n  { name = ", `"place" "blur" "shiny"`},
		{frame, "[[pass]]\npipelines = [{ vert", "vertex"},
		{frame, "[[pass]]\npipelines = [{ vertex = \"", "mesh.wgsl:place"},
		{frame, "[[pass]]\npipelines = [{ name = \"blur\", read = { ", "source scene"},
		{frame, "[[pass]]\npipelines = [\"blur\"]\nwrite.", "color"},
		{frame, "[[pass]]\npipelines = [\"blur\"]\noverrides = { ", "exposure"},
		{frame, "[[pass]]\nread = { source = \"", "scene soft screen"},
		{frame, "[[pass]]\nread = { source = \"soft.pre", "previous"},
		{frame, "[[pass]]\nrepeat = \"1 + soft.", "width height"},
		{frame, "[[pass]]\nrepeat = \"ro", "rounds"},
		{frame, "[[pass]]\nblend = \"pre", "premultiplied"},
		{frame, "[[pass]]\nmultisample = ", "true false"},
		{frame, "[targets.new]\npers", "persistent"},
		{frame, "[targets.new]\nformat = \"rg11b", "rg11b10ufloat"},
		{frame, "[samplers]\ns = { wrap = \"", "clamp repeat mirror"},
		{frame, "[sa", "samplers"},
		{frame, "# pipel", ""},
	} {
		end := len(e.text(c[0]))
		e.splice(c[0], end, end, c[1])
		p := e.about(c[0])
		p.Position = e.mapper(c[0]).positionOf(int32(end + len(c[1])))
		var got []string
		for _, item := range ask[completionList](e, "textDocument/completion", p).Items {
			got = append(got, item.Label)
		}
		if want := strings.Fields(c[2]); !slices.Equal(got[:min(len(got), max(len(want), 1))], want) {
			t.Errorf("after %q: got %q, want %q", c[1], got, want)
		}
		e.splice(c[0], end, end+len(c[1]), "")
	}

	e.replace(solid, "cull=back", "depth-w")
	item := ask[completionList](e, "textDocument/completion", e.at(solid, "depth-w‸")).Items[0]
	if got := e.show(location{e.uri(solid), item.TextEdit.Range}); got != solid+":4 depth-w" {
		t.Errorf("a word with a hyphen replaces %s", got)
	}
}

func TestSignatureHelp(t *testing.T) {
	e := start(t, game)
	e.replace(solid, "hash(1);", "mix(1, hash(")
	for at, want := range map[string]string{"hash(‸\n": "seed: f32", "mix(1,‸": "b: vec?<T>"} {
		help := ask[signatureHelp](e, "textDocument/signatureHelp", e.at(solid, at))
		if got := help.Signatures[0].Parameters[help.ActiveParameter].Label; got != want {
			t.Errorf("at %q: got %s, want %s", at, got, want)
		}
	}
}

func TestSymbols(t *testing.T) {
	e := start(t, game)
	var outline func(symbols []documentSymbol) string
	outline = func(symbols []documentSymbol) (text string) {
		for _, s := range symbols {
			text += strings.TrimSuffix(" "+s.Name+"("+strings.TrimSpace(outline(s.Children))+")", "()")
		}
		return text
	}
	for path, want := range map[string]string{light: " Light(power tint) BOOST sun", solid: " shiny paint", frame: " rounds scene soft shiny blur pass"} {
		if got := outline(ask[[]documentSymbol](e, "textDocument/documentSymbol", e.about(path))); got != want {
			t.Errorf("%s has%s", path, got)
		}
	}
	found := ask[[]symbolInformation](start(t, game), "workspace/symbol", workspaceSymbolParams{"twc"})
	if len(found) != 1 || !strings.HasSuffix(found[0].Location.URI, "noise/layers.wesl") {
		t.Errorf("found %v", found)
	}
}

func TestHintsAndInactiveCode(t *testing.T) {
	e := start(t, game)
	want := []inlayHint{{e.at(light, "power: f32‸").Position, "+ 12 bytes of padding", 0, true}, {e.at(light, "tint: vec3f‸").Position, "+ 4 bytes of padding", 0, true},
		{e.at(light, "BOOST‸").Position, ": abstract-float", hintType, false}}
	if diff := cmp.Diff(want, ask[[]inlayHint](e, "textDocument/inlayHint", e.about(light))); diff != "" {
		t.Error(diff)
	}
	line8 := func() (got []string) {
		var at position
		for token := range slices.Chunk(ask[semanticTokens](e, "textDocument/semanticTokens/full", e.about(solid)).Data, 5) {
			if token[0] > 0 {
				at = position{Line: at.Line + token[0]}
			}
			at.Character += token[1]
			if at.Line == 7 {
				got = append(got, strings.Split(e.text(solid), "\n")[7][at.Character:][:token[2]]+" is "+tokenTypes[token[3]])
			}
		}
		return got
	}
	if got := line8(); !slices.Equal(got, []string{"@if(fog) color *= sun.tint; is comment"}) {
		t.Errorf("with a false feature: %q", got)
	}
	e.replace(post, "@group", "//wgslgen:features fog\n@group")
	if got := line8(); !slices.Equal(got, []string{"fog is enumMember", "color is variable", "sun is variable", "tint is property"}) {
		t.Errorf("with a feature of run time: %q", got)
	}
}

func TestFixes(t *testing.T) {
	for _, ending := range []string{"\n", "\r\n"} {
		e := start(t, game)
		e.openWith(solid, strings.ReplaceAll(game[solid], "\n", ending))
		for _, c := range [][2]string{{"sun.tint *", "sun.tnit *"}, {"hash(1);", "hash(1)"}, {"cull=back", "cull=bqck"}} {
			whole := e.text(solid)
			e.replace(solid, c[0], c[1])
			e.apply(ask[[]codeAction](e, "textDocument/codeAction", e.about(solid))[0].Edit.Changes)
			if e.text(solid) != whole {
				t.Errorf("the fix for %s gives\n%s", c[1], e.text(solid))
			}
		}
		e.replace(solid, "hash(1)", "f32(1h)")
		e.apply(ask[[]codeAction](e, "textDocument/codeAction", e.about(solid))[0].Edit.Changes)
		if !strings.Contains(e.text(solid), "hash;"+ending+"enable f16;"+ending) {
			t.Errorf("the extension is not after the imports:\n%s", e.text(solid))
		}
	}
}

func TestFormatting(t *testing.T) {
	e := start(t, nil)
	e.openWith("a.wgsl", "fn  f(){// ü😀\r\nlet a=1 ;\r\n}")
	e.apply(map[string][]textEdit{e.uri("a.wgsl"): ask[[]textEdit](e, "textDocument/formatting", e.about("a.wgsl"))})
	if got := e.text("a.wgsl"); got != "fn f() { // ü😀\r\n    let a = 1;\r\n}\r\n" {
		t.Errorf("got %q", got)
	}
	e.replace("a.wgsl", "1;", "  ;")
	if edits := ask[[]textEdit](e, "textDocument/formatting", e.about("a.wgsl")); edits != nil {
		t.Errorf("a file that does not parse gets %v", edits)
	}
}
