package reflect_test

import (
	"encoding/json"
	"io/fs"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/wgslgen/wgslgen/reflect"
)

// repeat returns n copies of text, with # as the number of each and $ as that of
// the next. The numbers are all as long, so that ten times n is ten times the bytes.
func repeat(n int, text string) string {
	var out strings.Builder
	for i := range n {
		out.WriteString(strings.ReplaceAll(strings.ReplaceAll(text, "#", number(i)), "$", number(i+1)))
	}
	return out.String()
}

func number(i int) string { return strconv.Itoa(1_000_000 + i) }

// A job is work for the front end on valid input.
type job func() error

func parsing(parts ...string) job {
	src := []byte(strings.Join(parts, "\n"))
	return func() error {
		_, err := reflect.Parse("a.wgsl", src)
		return err
	}
}

// flatFS is a folder of files, in which a look-up does not go through them all.
type flatFS struct{ fstest.MapFS }

func (f flatFS) one(name string) fstest.MapFS         { return fstest.MapFS{name: f.MapFS[name]} }
func (f flatFS) ReadFile(name string) ([]byte, error) { return f.one(name).ReadFile(name) }
func (f flatFS) Stat(name string) (fs.FileInfo, error) {
	if name == "." {
		return f.MapFS.Stat(name)
	}
	return f.one(name).Stat(name)
}

// loading loads every file of a folder that has main.wesl and n numbered files.
func loading(main string, n int, each string) job {
	folder := flatFS{fstest.MapFS{"main.wesl": {Data: []byte(main)}}}
	for i := range n {
		folder.MapFS["m"+number(i)+".wesl"] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(each, "#", number(i)))}
	}
	return func() error {
		loader := reflect.NewLoader(folder, "", map[string]bool{"on": true})
		paths, err := loader.Shaders()
		for i := 0; i < len(paths) && err == nil; i++ {
			_, err = loader.Load(paths[i])
		}
		return err
	}
}

const computeMain = "@compute @workgroup_size(1) fn main(@builtin(workgroup_id) id: vec3u) {"

// growths has the ways in which input can grow.
var growths = []struct {
	name  string
	sized func(n int) job
}{
	{"files", func(n int) job {
		return loading("struct Camera { view: mat4x4f } @group(0) @binding(0) var<uniform> camera: Camera;", n,
			"import package::main::camera; @vertex fn vs() -> @builtin(position) vec4f { return camera.view[0] * #; }")
	}},
	{"imports", func(n int) job {
		return loading(repeat(n, "import package::m#::*;\n")+repeat(n, "@if(on) const a# = c#;\n"), n, "const c# = same; private const same = 1;")
	}},
	{"functions", func(n int) job {
		return parsing(repeat(n, "// Doc.\nfn f#(a: vec3f) -> f32 { return dot(a, vec3f(#)); }\n"))
	}},
	{"call depth", func(n int) job {
		return parsing("var<private> p: u32;", computeMain, "var v = id.x; f"+number(0)+"(&v); }",
			repeat(n, "fn f#(v: ptr<function, u32>) { if *v > 0 { f$(v); } p++; }\n"),
			"fn f"+number(n)+"(v: ptr<function, u32>) { workgroupBarrier(); }")
	}},
	{"members", func(n int) job {
		return parsing("struct S {", repeat(n, "m#: vec3f, // Doc.\n"), "} @group(0) @binding(0) var<storage> s: S;",
			"fn f() {", repeat(n, "_ = s.m#;"), "}")
	}},
	{"entry points", func(n int) job {
		return parsing(repeat(n, "@group(0) @binding(#) var<uniform> u#: vec4f; @fragment fn f#() -> @location(0) vec4f { return u#; }\n"))
	}},
	{"constants", func(n int) job { return parsing(repeat(n, "const c# = c$ + 1;\n"), "const c"+number(n)+" = 0;") }},
	{"branches", func(n int) job {
		return parsing(computeMain, repeat(n, "var v# = id.x;"), "loop {", repeat(n, "if v# > 0 { v# = 1; break; } else { v#++; }\n"),
			"} if true {}", repeat(n, "else if v# > 0 { v# = 2; }\n"), "switch id.x { default {}", repeat(n, "case # { v# = 3; }\n"), "}",
			repeat(n, "while v# > 0 { v#--; workgroupBarrier(); }\n"), "}")
	}},
	{"one line as JSON", func(n int) job {
		src := []byte(repeat(n, "/* é */ const c# = 1;"))
		return func() error {
			m, err := reflect.Parse("a.wgsl", src)
			if err == nil {
				_, err = json.Marshal(m)
			}
			return err
		}
	}},
}

// cost runs a job with no memory left over from others, and returns the bytes
// that it allocates and the time that it takes.
func cost(t testing.TB, run job) (bytes, seconds float64) {
	runtime.GC()
	debug.FreeOSMemory() // pools let go at this second collection, and every run pays for its pages
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := clock()
	if err := run(); err != nil {
		t.Fatal(err)
	}
	seconds = (clock() - start).Seconds()
	runtime.ReadMemStats(&after)
	return float64(after.TotalAlloc - before.TotalAlloc), seconds
}

func TestMemoryScales(t *testing.T) {
	for _, g := range growths {
		small, _ := cost(t, g.sized(500))
		large, _ := cost(t, g.sized(5000))
		if large > 12*small {
			t.Errorf("ten times the %s allocates %.1f times as much", g.name, large/small)
		}
	}
}

// BenchmarkScaling reports what ten times the input multiplies time and memory by.
// Ten small runs take turns with one large. The collector is off within a run,
// since it would start only in the larger.
func BenchmarkScaling(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, g := range growths {
		b.Run(g.name, func(b *testing.B) {
			small, large := g.sized(1000), g.sized(10_000)
			var memory, times [2]float64
			for b.Loop() {
				for i, runs := range [2][]job{slices.Repeat([]job{small}, 10), {large}} {
					for _, run := range runs {
						bytes, seconds := cost(b, run)
						memory[i], times[i] = memory[i]+bytes, times[i]+seconds
					}
				}
			}
			b.ReportMetric(times[1]/float64(b.N)*1e9, "ns/op")
			b.ReportMetric(10*times[1]/times[0], "x-time")
			b.ReportMetric(10*memory[1]/memory[0], "x-memory")
		})
	}
}
