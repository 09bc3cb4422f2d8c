package emit_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/wgslgen/wgslgen/emit"
	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/reflect"
	"github.com/wgslgen/wgslgen/runtime/native"
)

func frameFiles(t testing.TB) map[string]string { return archived(t, "frames.txtar") }

func archived(t testing.TB, name string) map[string]string {
	archive, err := txtar.ParseFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, f := range archive.Files {
		files[f.Name] = string(f.Data)
	}
	return files
}

// TestFrames renders generated frames, and compares the plan of each with the generator's.
func TestFrames(t *testing.T) {
	t.Parallel()
	testenv.Device(t, native.Driver{})
	files := frameFiles(t)
	source, values := arithmeticFrame(rand.New(rand.NewPCG(1, 2)))
	files["shaders/arithmetic.frame.toml"] = source
	dir := generateModule(t, "shaders", files)
	shaders := filepath.Join(dir, "shaders")
	var got struct {
		Plans  map[string]string
		Record []float64
	}
	if err := json.Unmarshal([]byte(run(t, dir)), &got); err != nil {
		t.Fatal(err)
	}
	for slot, want := range values {
		if math.Abs(got.Record[slot]-want.value) > 1e-5*max(1, math.Abs(want.value)) {
			t.Errorf("%s is %v in round %d; want %v", want.text, got.Record[slot], slot%3, want.value)
		}
	}
	for path := range files {
		file, _ := strings.CutPrefix(path, "shaders/")
		if name, ok := strings.CutSuffix(file, ".frame.toml"); ok {
			chart, err := emit.Graph(shaders, file, 64, 32, emit.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(withoutInputNames(chart.Text), withoutInputNames(got.Plans[name])); diff != "" {
				t.Errorf("the plans of %s differ (-generator +runtime):\n%s", file, diff)
			}
		}
	}
}

// A term is some arithmetic, with its value.
type term struct {
	text  string
	value float64
	float bool
}

// randomTerm returns arithmetic on the index i, the parameters n = 7 and x = 0.75, and a screen of 64 × 32.
func randomTerm(r *rand.Rand, depth, i int) term {
	if depth == 0 {
		return []term{
			{"i", float64(i), false}, {"n", 7, false}, {"x", 0.75, true}, {"screen.height", 32, false}, {"screen.mips", 7, false},
			{"3", 3, false}, {"-2", -2, false}, {"1.5", 1.5, true}, {"2.0", 2, true},
		}[r.IntN(9)]
	}
	a, b := randomTerm(r, depth-1, i), randomTerm(r, r.IntN(depth), i)
	join := func(form string, value float64) term {
		return term{fmt.Sprintf(form, a.text, b.text), value, a.float || b.float}
	}
	switch op := r.IntN(10); {
	case op < 4 && !a.float:
		n := int(a.value)
		return term{"(" + a.text + []string{" / 2)", " % 3)", " << i)", " >> 1)"}[op], float64([]int{n / 2, n % 3, n << i, n >> 1}[op]), false}
	case op < 2:
		return term{"(" + a.text + " / (i + 1))", a.value / float64(i+1), true}
	case op < 6:
		return join("(%s - %s)", a.value-b.value)
	case op < 7:
		return join("(%s + %s)", a.value+b.value)
	case op < 9:
		return join("(%s * %s)", a.value*b.value)
	}
	return join("min(%s, %s)", min(a.value, b.value))
}

// arithmeticFrame returns a frame that records random terms, and the term for each slot.
// The terms that are whole also set a repeat's count, which puts them in the plan.
func arithmeticFrame(r *rand.Rand) (source string, slots []term) {
	source = "[parameters]\nn = 7\nx = 0.75\n[[pass]]\npipelines = ['white']\nwrite.color = 'screen'\n"
	const pass = "pipelines = ['record']\ndispatch.workgroups = 1\n"
	for range 60 {
		seed, first := r.Uint64(), len(slots)
		for i := range 3 {
			slots = append(slots, randomTerm(rand.New(rand.NewPCG(seed, 0)), 3, i))
		}
		t := slots[first]
		source += fmt.Sprintf("[[pass]]\nrepeat = 3\n[[pass.pass]]\n%svalues.entry = { slot = '%d + i', value = '%s' }\n", pass, first, t.text)
		if !t.float {
			source += fmt.Sprintf("[[pass.pass]]\nrepeat = '%s %% 3 + 2'\nindex = 'j'\n%svalues.entry.slot = 1000\n", t.text, pass)
		}
	}
	return source, slots
}

func TestFrameFilesHoweverSaved(t *testing.T) {
	t.Parallel()
	generate := func(save func(string) string) map[string][]byte {
		files := frameFiles(t)
		for name, text := range files {
			if emit.IsFrameFile(name) {
				files[name] = save("# A heading.\n\n" + strings.ReplaceAll(text, "[[pass]]", "# A comment.\n[[pass]]"))
			}
		}
		pkg, err := emit.Generate(filepath.Join(testenv.WriteFiles(t, t.TempDir(), files), "shaders"), emit.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return pkg.Files
	}
	want := generate(func(text string) string { return text })
	got := generate(func(text string) string { return "\ufeff" + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\r\n") })
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

var frameEdits = flag.Int("frame-edits", 200, "the number of random edits to frame files")

// TestEditedFrames changes words of valid frames at random. The result is refused at a place in the
// frame file, or else it compiles.
func TestEditedFrames(t *testing.T) {
	t.Parallel()
	typeCheck, r := typeChecker(t), rand.New(rand.NewPCG(3, 4))
	files, frames := frameFiles(t), map[string]string{}
	word := regexp.MustCompile(`"[^"\n]*"|\[[^\[\]\n]*,[^\[\]\n]*\]|\{[^{}\n]*\}|[\w-]+`)
	words := []string{`""`, "[]", "{}", "-1", "0", "1e99", "nan", "true", "1979-05-27", "[[1]]", `"i / 0"`, `"screen"`, `"screen.previous"`, `"名.mip(1)"`}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if emit.IsFrameFile(name) {
			frames[name], words = files[name], append(words, word.FindAllString(files[name], -1)...)
			delete(files, name)
		}
	}
	dir, names := testenv.WriteFiles(t, t.TempDir(), files), slices.Sorted(maps.Keys(frames))
	accepted := 0
	for range *frameEdits {
		name := names[r.IntN(len(names))]
		text := frames[name]
		places := word.FindAllStringIndex(text, -1)
		at := places[r.IntN(len(places))]
		pool := words
		if r.IntN(2) == 0 { // a word of the same file and sort is likelier to be accepted
			pool = slices.DeleteFunc(word.FindAllString(text, -1), func(w string) bool { return w[0] != text[at[0]] })
		}
		text = text[:at[0]] + pool[r.IntN(len(pool))] + text[at[1]:]
		path := filepath.Join(filepath.Dir(name), "edited.frame.toml")
		testenv.WriteFiles(t, dir, map[string]string{path: text})
		pkg, err := emit.Generate(filepath.Join(dir, "shaders"), emit.Options{})
		if faults, ok := errors.AsType[reflect.Diagnostics](err); ok {
			err = nil
			for _, fault := range faults {
				if !emit.IsFrameFile(fault.At.Filename()) {
					err = faults
				}
			}
		} else if err == nil {
			accepted, err = accepted+1, typeCheck(pkg)
		}
		err = errors.Join(err, os.Remove(filepath.Join(dir, path)))
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
	}
	if accepted < *frameEdits/10 || accepted > *frameEdits*9/10 {
		t.Errorf("%d of %d edits were accepted", accepted, *frameEdits)
	}
}

func TestEveryFormatInAFrame(t *testing.T) {
	t.Parallel()
	source := "[[pass]]\npipelines = ['white']\nwrite.color = 'screen'\n[targets]\n"
	for _, f := range format.Names() {
		source += fmt.Sprintf("%s = { format = %[1]q, size = [120, 120] }\n", f)
	}
	pkg, err := emit.Generate(testenv.WriteFiles(t, t.TempDir(), map[string]string{
		"white.wgsl": "@fragment fn main() -> @location(0) vec4f { return vec4f(1); }", "all.frame.toml": source,
	}), emit.Options{})
	if err == nil {
		err = typeChecker(t)(pkg)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// BenchmarkFrameFile generates from a chain of passes, each with a target of its own.
func BenchmarkFrameFile(b *testing.B) {
	for _, count := range []int{20, 200, 2000} {
		targets, passes := "[targets]\n", "[[pass]]\npipelines = ['fill']\nwrite.color = 't0'\n"
		for i := range count {
			targets += fmt.Sprintf("t%d = { format = 'rgba8unorm', keep = %t }\n", i, i == count-1)
			if i > 0 {
				passes += fmt.Sprintf("[[pass]]\npipelines = ['show']\nread.source = 't%d'\nwrite.color = 't%d'\n", i-1, i)
			}
		}
		dir := testenv.WriteFiles(b, b.TempDir(), map[string]string{"post.wgsl": frameFiles(b)["shaders/post.wgsl"], "long.frame.toml": targets + passes})
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if _, err := emit.Generate(dir, emit.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
