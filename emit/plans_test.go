package emit_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/native"
)

// TestEveryExampleFramePlansAsItsGo compares the plan of each of the examples' frame files with that of its compiled Go.
func TestEveryExampleFramePlansAsItsGo(t *testing.T) {
	t.Parallel()
	dir, files := filepath.Join(testenv.Root(), "examples"), map[string]string{}
	err := filepath.WalkDir(filepath.Join(dir, "shaders"), func(name string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var text []byte
			text, err = os.ReadFile(name)
			files[filepath.ToSlash(name[len(dir)+1:])] = string(text)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	comparePlans(t, files)
}

const viewShaders = `
@group(0) @binding(0) var flat: texture_2d<f32>;
@group(0) @binding(1) var layered: texture_2d_array<f32>;
@group(0) @binding(2) var samples: texture_multisampled_2d<f32>;
@group(0) @binding(3) var numbers: texture_2d<u32>;
@group(0) @binding(4) var faces: texture_cube<f32>;
@fragment fn white() -> @location(0) vec4f { return vec4f(1); }
@fragment fn read_flat() -> @location(0) vec4f { return textureLoad(flat, vec2u(), 0); }
@fragment fn read_layered() -> @location(0) vec4f { return textureLoad(layered, vec2u(), 0, 0); }
@fragment fn read_samples() -> @location(0) vec4f { return textureLoad(samples, vec2u(), 0); }
@fragment fn read_numbers() -> @location(0) vec4f { return vec4f(textureLoad(numbers, vec2u(), 0)); }
@fragment fn read_faces() -> @location(0) vec4f { return vec4f(f32(textureDimensions(faces).x)); }
`

// viewWriters holds frames that write all of a target t, and have room for more passes.
var viewWriters = []string{`
targets.t = "rgba8unorm-srgb"
pass = [{ pipelines = ["white"], write.color = "t", multisample = true },
%s]`, `
targets.t = "depth24plus-stencil8"
pass = [{ pipelines = ["white"], write.color = "screen", depth = "t", depth-write = true },
%s]`, `
targets.t = { format = "rgba16float", size = [4, 4], mips = 2, layers = 6 }
pass = [{ pipelines = ["white"], repeat = 12, write.color = "t.mip(i / 6).layer(i % 6)" },
%s]`}

// TestEveryViewPlansAsItsGo gives each pair of narrowings to each kind of binding, and to a copy to the
// screen. Whatever the generator accepts must compile to the same plan.
func TestEveryViewPlansAsItsGo(t *testing.T) {
	t.Parallel()
	words := []string{"", ".previous", ".samples", ".stencil", ".mip(1)", ".layer(1)", ".layers(0, 1)", ".cube(0)"}
	readers := []string{"copy = { from = %q, to = 'screen' }"}
	for _, name := range []string{"flat", "layered", "samples", "numbers", "faces"} {
		readers = append(readers, fmt.Sprintf("pipelines = ['read_%s'], read.%[1]s = %%q, write.color = 'screen'", name))
	}
	files := map[string]string{"shaders/views.wgsl": viewShaders}
	dir := testenv.WriteFiles(t, t.TempDir(), files)
	for i, writer := range viewWriters {
		var passes []string
		for _, reader := range readers {
			for pair := range len(words) * len(words) {
				if first, second := words[pair/len(words)], words[pair%len(words)]; first != "" || second == "" {
					passes = append(passes, "{ keep = true, "+fmt.Sprintf(reader, "t"+first+second)+" },")
				}
			}
		}
		files[fmt.Sprintf("shaders/shape%d.frame.toml", i)] = withAccepted(t, dir, writer, passes)
	}
	comparePlans(t, files)
}

// withAccepted returns a frame file, with those of some passes in place of its %s that the generator has no fault with.
func withAccepted(t *testing.T, dir, frame string, passes []string) string {
	head, _, _ := strings.Cut(frame, "%s")
	firstLine := 1 + strings.Count(head, "\n")
	for len(passes) >= 10 {
		text := strings.Replace(frame, "%s", strings.Join(passes, "\n"), 1)
		testenv.WriteFiles(t, dir, map[string]string{"shaders/one.frame.toml": text})
		_, err := emit.Graph(filepath.Join(dir, "shaders"), "one.frame.toml", 8, 8, emit.Options{})
		if err == nil {
			return text
		}
		faults, _ := errors.AsType[reflect.Diagnostics](err)
		for _, fault := range faults {
			if i := fault.At.Line() - firstLine; 0 <= i && i < len(passes) {
				passes[i] = ""
			}
		}
		if !slices.Contains(passes, "") {
			t.Fatal(err)
		}
		passes = slices.DeleteFunc(passes, func(pass string) bool { return pass == "" })
	}
	t.Fatalf("only %d views were accepted in %s", len(passes), frame)
	return ""
}

// comparePlans compiles the Go of each frame file in the folder shaders, and compares its plan with the generator's.
func comparePlans(t *testing.T, files map[string]string) {
	t.Helper()
	testenv.Device(t, native.Driver{})
	files["main.go"] = plansProgram
	dir := generateModule(t, "shaders", files)
	testenv.WriteFiles(t, dir, map[string]string{"gen/builders.go": builders(t, filepath.Join(dir, "gen"))})
	var got map[string]string
	if err := json.Unmarshal([]byte(run(t, dir)), &got); err != nil {
		t.Fatal(err)
	}
	frames := slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !emit.IsFrameFile(name) })
	if len(frames) == 0 || len(got) != len(frames) {
		t.Fatalf("%d of the frames %q were compiled", len(got), frames)
	}
	for _, name := range frames {
		file := strings.TrimPrefix(name, "shaders/")
		chart, err := emit.Graph(filepath.Join(dir, "shaders"), file, 64, 32, emit.Options{})
		if err != nil {
			t.Fatal(err)
		}
		key := strings.ToLower(strings.TrimSuffix(path.Base(file), ".frame.toml"))
		if diff := cmp.Diff(withoutInputNames(chart.Text), withoutInputNames(got[key])); diff != "" {
			t.Errorf("the plans of %s differ (-generator +runtime):\n%s", file, diff)
		}
	}
}

var (
	inputName  = regexp.MustCompile(`\S+ +input`)
	passNumber = regexp.MustCompile(` #\d+ \(`)
	spaces     = regexp.MustCompile(` +`)
)

// withoutInputNames evens out a plan's text: a buffer of the device is named after its type, and an input after its binding.
// Only the runtime numbers passes of one name.
func withoutInputNames(plan string) string {
	plan = passNumber.ReplaceAllString(plan, " (")
	return spaces.ReplaceAllString(inputName.ReplaceAllString(plan, "input"), " ")
}

// builders returns a file for a generated package, with a function for each frame that makes up its inputs.
func builders(t *testing.T, gen string) string {
	names, err := filepath.Glob(filepath.Join(gen, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	text := "package gen\nimport gpu \"github.com/wgslgen/wgslgen/runtime\"\nvar Builders = map[string]func(*gpu.Device, *gpu.Graph) error{\n"
	inputs := regexp.MustCompile(`(?s)type (\w+)Inputs struct ?\{(\}|.*?\n\})`)
	values := strings.NewReplacer("gpu.Buffer[", "gpu.NewBuffer[", "gpu.Array[", "gpu.NewArray[")
	for _, name := range names {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, frame := range inputs.FindAllStringSubmatch(string(source), -1) {
			text += fmt.Sprintf("%q: func(dev *gpu.Device, g *gpu.Graph) error {\n_, err := New%sFrame(g, %[2]sInputs{\n", strings.ToLower(frame[1]), frame[1])
			for _, field := range regexp.MustCompile(`\n\t(\w+) +(func\(.*\)|gpu\.\w+\[.*\])`).FindAllStringSubmatch(frame[2], -1) {
				rest := map[string]string{"func(": " {}", "gpu.B": "(dev)", "gpu.A": "(dev, 1)"}[field[2][:5]]
				text += field[1] + ": " + values.Replace(field[2]) + rest + ",\n"
			}
			text += "})\nreturn err\n},\n"
		}
	}
	return text + "}\n"
}

const plansProgram = `package main

import (
	"context"
	"encoding/json"
	"log"
	"os"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/native"

	"example.com/user/gen"
)

func main() {
	dev, err := gpu.Open(context.Background(), native.Driver{})
	if err != nil {
		log.Fatal(err)
	}
	plans := map[string]string{}
	for name, build := range gen.Builders {
		g := gpu.NewGraph(dev)
		if err := build(dev, g); err != nil {
			log.Fatal(name, ": ", err)
		}
		frame, err := g.Compile(context.Background())
		if err == nil {
			err = frame.Render(gpu.NewOffscreen(dev, 64, 32))
		}
		if err != nil {
			log.Fatal(name, ": ", err)
		}
		plans[name] = frame.Describe()
	}
	json.NewEncoder(os.Stdout).Encode(plans)
}
`
