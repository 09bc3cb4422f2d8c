package emit

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/wgslgen/wgslgen/runtime/desc"
)

func folderWith(t *testing.T, files map[string]string) string {
	dir := filepath.Join(t.TempDir(), "shaders")
	if err := os.Mkdir(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// conditionalShaders returns a shader, and a file that it imports, in which random conditions add a little of everything.
func conditionalShaders(random *rand.Rand, features []string) map[string]string {
	one := func() string { return []string{"", "!"}[random.IntN(2)] + features[random.IntN(len(features))] }
	var library, declarations, inputs, body strings.Builder
	for i := range 2 * len(features) {
		when := "@if(" + []string{features[i/2], one() + " && " + one(), one() + " || " + one()}[i%2*random.IntN(3)] + ") "
		switch random.IntN(5) {
		case 0:
			fmt.Fprintf(&declarations, "%s@group(0) @binding(%d) var<uniform> u%[2]d: f32;\n", when, i)
			fmt.Fprintf(&body, "    %ssum += u%d;\n", when, i)
		case 1:
			fmt.Fprintf(&library, "// Part %d.\noverride o%[1]d = 1.0;\nfn f%[1]d(x: f32) -> f32 {\n    return x %% o%[1]d;\n}\n\n", i)
			fmt.Fprintf(&body, "    %ssum += package::library::f%d(sum);\n", when, i)
		case 2:
			fmt.Fprintf(&inputs, "%s@location(%d) in%[2]d: f32, ", when, i)
			fmt.Fprintf(&body, "    %ssum += in%d;\n", when, i)
		case 3:
			fmt.Fprintf(&body, "    %sif sum > %d { discard; }\n", when, i)
		default:
			fmt.Fprintf(&body, "    %s{\n        sum *= 2;\n    }\n    @else sum -= %d;\n", when, i)
		}
	}
	return map[string]string{
		"library.wesl": library.String(),
		"main.wesl":    fmt.Sprintf("%s@fragment fn main(%s) -> @location(0) f32 {\n    var sum = 0.0;\n%s    return sum;\n}\n", &declarations, &inputs, &body),
	}
}

func TestEachCombinationIsWhatFixedFeaturesGive(t *testing.T) {
	features := []string{"a", "b", "c", "d"}
	for seed := range uint64(12) {
		files := conditionalShaders(rand.New(rand.NewPCG(seed, 0)), features)
		fixed := folderWith(t, files)
		files["features.wesl"] = "//wgslgen:features a b c d\n"
		all, _, err := build(folderWith(t, files), "", &Options{Features: map[string]bool{"b": true}})
		if err != nil {
			t.Fatal(err)
		}
		for on := range 16 {
			values := map[string]bool{}
			for i, name := range features {
				values[name] = on>>i&1 != 0
			}
			one, _, err := build(fixed, "", &Options{Features: values})
			if err != nil {
				t.Fatal(err)
			}
			root := all.Stages[0].Desc
			got, want := root.With(map[string]bool{"a": true, "b": false}).With(values), one.Stages[0].Desc
			if g, w := factsOf(got), factsOf(want); !reflect.DeepEqual(g, w) {
				t.Fatalf("seed %d, with %v:\n%+v\nwant\n%+v", seed, values, g, w)
			}
			if again := root.With(values); again != root.With(values) || again.Module != root.Module.With(values) {
				t.Fatalf("seed %d: %v gives two pointers", seed, values)
			}
		}
	}
}

func TestSpecializationIsWhatFixedFeaturesGive(t *testing.T) {
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 1))
		files, values := conditionalShaders(random, []string{"a", "b", "c", "d"}), map[string]bool{}
		for _, name := range []string{"a", "b", "c", "d"} {
			values[name] = random.IntN(2) == 0
		}
		files["main.wesl"] = "\n\n" + files["main.wesl"] + "@vertex fn vs() -> Out { return Out(); }\nstruct Out { @builtin(position) at: vec4f"
		for i := range 8 {
			files["main.wesl"] += fmt.Sprintf(", @location(%d) out%[1]d: f32", i)
		}
		files["main.wesl"] += " }\n"
		want, _, err := build(folderWith(t, files), "", &Options{Features: values})
		if err != nil {
			t.Fatal(err)
		}
		// The pipeline fixes a against its flag, and b though it is chosen at run time, as c stays.
		files["main.wesl"] = fmt.Sprintf("//wgslgen:pipeline own feature.a=%t feature.b=%t", values["a"], values["b"]) + files["main.wesl"]
		files["features.wesl"] = "//wgslgen:features b c\n"
		got, _, err := build(folderWith(t, files), "", &Options{Features: map[string]bool{"a": !values["a"], "d": values["d"]}})
		if err != nil || len(got.Pipelines) != 1 {
			t.Fatal(seed, err)
		}
		stage := got.Pipelines[0].Desc.Fragment.With(map[string]bool{"b": !values["b"], "c": values["c"]})
		if g, w := withoutDirective(stage.Module.Source), withoutDirective(want.Pipelines[0].Desc.Fragment.Module.Source); g != w {
			t.Fatalf("seed %d, with %v:\n%s\nwant\n%s", seed, values, g, w)
		}
	}
}

func withoutDirective(source string) string {
	_, rest, _ := strings.Cut(source, "\n")
	return rest
}

// factsOf returns what a stage and its module say, in a form that does not depend on what other combinations have.
func factsOf(stage *desc.Stage) []any {
	s, m := *stage, *stage.Module
	var facts []any
	for i, line := range strings.Split(m.Source, "\n") {
		if line != "" {
			facts = append(facts, m.Position(i+1))
		}
	}
	for number := range 16 {
		if slot := (desc.Slot{Binding: number}); len(s.Groups) > 0 && (&desc.Pipeline{Fragment: stage}).Uses(slot) {
			for _, b := range s.Groups[0].Bindings {
				if b.Number == number {
					facts = append(facts, b)
				}
			}
		}
	}
	s.Module, s.Groups, s.Unused, s.Parts, m.Lines, m.Choices, m.Overrides = nil, nil, nil, nil, nil, nil, nil
	return append(facts, s, m)
}

func TestManyFeaturesGiveLittleCode(t *testing.T) {
	features := strings.Fields("a b c d e f g h")
	files := conditionalShaders(rand.New(rand.NewPCG(1, 1)), features)
	size := func(options Options) (total int) {
		pkg, err := Generate(folderWith(t, files), options)
		if err != nil {
			t.Fatal(err)
		}
		for _, source := range pkg.Files {
			total += len(source)
		}
		return total
	}
	allOn := map[string]bool{}
	for _, name := range features {
		allOn[name] = true
	}
	one := size(Options{Features: allOn})
	files["features.wesl"] = "//wgslgen:features " + strings.Join(features, " ")
	all := size(Options{})
	t.Logf("256 combinations take %d bytes, and one takes %d", all, one)
	if all > 3*one {
		t.Fail()
	}
}

func TestFaultsNameTheCombination(t *testing.T) {
	const paint = "@fragment fn fs() -> @location(0) f32 { return 0; }\n"
	for _, c := range []struct{ source, want string }{
		{"@if(a) const x = 1;\nfn f() { @if(a || b) _ = x; }", "main.wesl:3:26: with `!a && b`: "},
		{"fn f() { @if(!b) _ = x; }", "main.wesl:2:22: with `!b`: "},
		{"struct S { x: f32, @if(a) y: f32 }\n@group(0) @binding(0) var<uniform> s: S;", "with `a`: `s` has another type, layout or slot than with `!a`"},
		{"@if(a) @group(0) @binding(0) var<uniform> s: f32;\n@else @group(0) @binding(0) var<uniform> t: u32;\n" +
			"@compute @workgroup_size(1) fn cs() { @if(a) _ = s; @else _ = t; }", "`s` puts another type in its slot"},
		{"@vertex fn vs(@if(b) @location(0) p: vec2f, @else @location(0) p: vec3f) -> @builtin(position) vec4f { return vec4f(); }", "with `b`: `p` puts another type at its location"},
		{"@if(a) override o = 1u;\n@else override o = 1i;", "`o` has another type"},
		{"@if(a) " + paint, "with `!a`: there is no fragment entry point `fs`"},
		{"struct V { @builtin(position) p: vec4f, @if(a) @location(0) c: f32 }\n@vertex fn vs() -> V { return V(); }\n" +
			"@fragment fn fs(@if(b) @location(0) c: f32) {}", "with `!a && b`: `vs` has no output of this type at @location(0) for the input `c`"},
		{"//wgslgen:features c d e f g h i\n@if(a && b && c && d && e && f && g && h && i) const x = 1;", "test 9 features that are chosen at run time, over the limit of 8"},
		{"//wgslgen:features c,d\n", "`c,d` cannot be the name of a feature"},
		{"//wgslgen:features\n", "names no feature"},
		{"@if(c) const x = 1;", "the feature `c` has no value"},
		{"@if(a) const x = 1;\nfn f() {\n@if(a) {\n//wgslgen:dynamic\n} }", "misplaced directive"},
	} {
		_, err := Generate(folderWith(t, map[string]string{"main.wesl": "//wgslgen:features a b\n" + c.source}), Options{})
		if err == nil || strings.Count(err.Error(), c.want) != 1 {
			t.Errorf("%s\ngives %v\nwant once: %s", c.source, err, c.want)
		}
	}
}
