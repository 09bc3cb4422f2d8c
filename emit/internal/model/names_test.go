package model

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/emit/internal/naming"
)

// meanings returns what each name of a package stands for, in words that hold no Go name, and its home.
func meanings(t *testing.T, pkg *Package) (meaning map[string]string, home map[string]naming.Former) {
	meaning, home = map[string]string{}, map[string]naming.Former{}
	disputed := pkg.Names.Disputed()
	add := func(s *Symbol, what string, names ...string) {
		for role, first := range names {
			for _, name := range append([]string{first}, pkg.Aliases[first]...) {
				if other := meaning[name]; other != "" {
					t.Fatalf("%s is both %s and %s", name, other, what)
				} else if name != "" {
					meaning[name], home[name] = fmt.Sprint(what, " #", role), naming.Former{Home: s.Home(), Disputed: slices.Contains(disputed, name)}
				}
			}
		}
	}
	for _, c := range pkg.Constants {
		add(&c.Symbol, fmt.Sprint("constant ", c.Value.Int), c.Name)
	}
	for _, s := range pkg.Structs {
		what := "struct"
		for _, f := range s.Fields {
			what += " " + f.Name + ":" + f.Type.Name
		}
		add(&s.Symbol, what, s.Name, s.VertexName)
	}
	for _, g := range pkg.Groups {
		what := "group"
		for _, b := range g.Layout.Bindings {
			what += fmt.Sprint(" ", b.Number, b.Name, b.Type)
		}
		add(&g.Symbol, what, g.Name, g.LayoutName)
	}
	for _, ts := range pkg.Targets {
		what := "targets"
		for _, f := range ts.Fields {
			what += " " + f.Name
		}
		add(&ts.Symbol, what, ts.Name, ts.Constraint, ts.OutputsName)
	}
	for _, p := range pkg.Pipelines {
		add(&p.Symbol, "pipeline "+p.File+" "+p.last().Entry, p.Name, p.New, p.Add, p.DescName)
	}
	for _, s := range pkg.Stages {
		add(&s.Symbol, "stage "+s.File+" "+s.Entry, s.Name, s.DescName)
	}
	for _, o := range pkg.Overrides {
		add(&o.Symbol, "overrides "+o.File, o.Name)
	}
	for _, m := range pkg.Modules {
		add(&m.Symbol, "module "+m.File, m.Name)
	}
	return meaning, home
}

// randomShader takes its names from so few words that they often clash, with each other and with what is made from them.
func randomShader(r *rand.Rand, pins bool) string {
	pick := func(words string) string { list := strings.Fields(words); return list[r.IntN(len(list))] }
	var text strings.Builder
	maybe := func(format string, args ...any) bool {
		yes := r.IntN(2) == 0
		if yes {
			fmt.Fprintf(&text, format+"\n", args...)
		}
		return yes
	}
	pin := func(directive string) string {
		if !pins || r.IntN(8) > 0 {
			return ""
		}
		return "//wgslgen:" + directive + " " + pick("Blur Params Radius Water Src Sun Moon") + "\n"
	}
	const types = "f32 u32"
	maybe("%sconst %s = %d;", pin("name"), pick("RADIUS BLUR WATER_RADIUS"), r.IntN(2))
	maybe("%sstruct %s { a: %s }", pin("name"), pick("Params Blur BlurParams WaterBlur SrcGroup Vertex NewBlur BlurModule a_b"), pick(types))
	maybe("struct aB { b: %s }", pick(types))
	maybe("override gain = 1.0;")
	var uses []string
	for i, names := range []string{"src blur", "gain_map s"} {
		if name := pick(names); maybe("%s@group(0) @binding(%d) var %s: %s;", pin("group"), i, name, pick("texture_2d<f32> sampler")) {
			uses = append(uses, "_ = "+name+";")
		}
	}
	body := func() string { return strings.Join(uses[:r.IntN(len(uses)+1)], "") }
	maybe("@vertex fn %s(@location(0) p: %s) -> POSITION { %s RETURN }", pick("vs vs_blur vs_water"), pick(types), body())
	out := pick("Out Color Water")
	maybe("struct %s { @location(0) %s: vec4f } @fragment fn glow() -> %[1]s { %[3]s return %[1]s(); }", out, pick("a b"), body())
	maybe("%sCOMPUTE fn %s() { %s }", pin("name"), pick("cs cs_blur water_blur"), body())
	fmt.Fprintf(&text, "%s@fragment fn %s() -> COLOR { %s RETURN }", pin("pipeline"), pick("fs fs_blur fs_water blur_blur"), body())
	return text.String()
}

func TestNoNameChangesHands(t *testing.T) {
	paths := strings.Fields("blur.wgsl blur.wesl water.wgsl water_blur.wgsl a.wgsl water/blur.wgsl post/blur.wgsl z.wgsl")
	steps, losses, refusals := 0, 0, 0
	for seed := range uint64(36) {
		r, pins := rand.New(rand.NewPCG(seed, 0)), seed%3 == 0
		folder := files{}
		var meant map[string]string
		var homes map[string]naming.Former
		for range 25 {
			next, path := maps.Clone(folder), paths[r.IntN(len(paths))]
			delete(next, path)
			if folder[path] == "" {
				next[path] = randomShader(r, pins)
			}
			pkg, faults := Build(folderOf(t, next))
			if !faults.HasErrors() {
				faults = pkg.Names.Compare(homes)
			}
			if faults.HasErrors() {
				refusals++
				if !pins {
					t.Fatalf("seed %d, %s in %q: %v", seed, path, next, faults)
				}
				continue
			}
			if text := faults.Text(false); strings.Contains(text, "which came from") {
				t.Fatalf("seed %d: %s alone is said to pass a name on: %s", seed, path, text)
			}
			means, home := meanings(t, pkg)
			for _, name := range slices.Sorted(maps.Keys(meant)) {
				switch now, ok := means[name]; {
				case ok && now != meant[name]:
					t.Fatalf("seed %d: with %s, %s goes from %q to %q in %q", seed, path, name, meant[name], now, next)
				case !ok && next[path] != "":
					losses++
					if !strings.Contains(faults.Text(false), "`"+name+"`") {
						t.Fatalf("seed %d: %s takes away %s (%s) in silence, in %q", seed, path, name, meant[name], next)
					}
				}
			}
			folder, meant, homes, steps = next, means, home, steps+1
		}
	}
	if steps < 600 || losses < 100 || refusals == 0 {
		t.Errorf("%d steps lost %d names, and %d were refused: too few to show anything", steps, losses, refusals)
	}
}

func TestAShaderWithOtherNamesTakesNoneAway(t *testing.T) {
	const tone = "@0 var src: texture_2d<f32>; @1 var s: sampler; const GAIN = 2; struct Out { @location(0) lit: vec4f }" +
		"@vertex fn vs(@location(0) p: vec4f) -> POSITION { return p; } @fragment fn fs() -> Out { _ = src; _ = s; return Out(); }"
	before, _ := meanings(t, build(t, files{"tone.wgsl": tone}))
	after, _ := meanings(t, build(t, files{"tone.wgsl": tone, "grey.wgsl": strings.ReplaceAll(tone, "Out", "Grey")}))
	for name, meaning := range before {
		if after[name] != meaning {
			t.Errorf("%s goes from %q to %q", name, meaning, after[name])
		}
	}
	for _, same := range [][2]string{{"ToneGroup", "GreyGroup"}, {"ToneGroup", "SrcGroup"}, {"ToneVertex", "GreyVertex"}, {"HasOut", "HasGrey"}} {
		if after[same[0]] == "" || after[same[0]] != after[same[1]] {
			t.Errorf("%s is %q, but %s is %q", same[0], after[same[0]], same[1], after[same[1]])
		}
	}
}
