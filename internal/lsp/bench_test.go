package lsp

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
)

// largeFolder returns the examples' shaders and frame files, with copies of those shaders that bring them to 200.
func largeFolder(t testing.TB) map[string]string {
	files := sourcesIn(t, filepath.Join(testenv.Root(), "examples", "shaders"))
	var originals []string
	shaders := 0
	for path := range files {
		if strings.HasSuffix(path, ".wgsl") {
			shaders++
			if !strings.Contains(path, "/") {
				originals = append(originals, path)
			}
		}
	}
	slices.Sort(originals)
	for i := range 200 - shaders {
		// A pipeline's name can be declared only once.
		files[fmt.Sprintf("copies/n%d.wgsl", i)] = strings.ReplaceAll(files[originals[i%len(originals)]], "//wgslgen:pipeline", "//")
	}
	return files
}

// BenchmarkKeystroke types a line into a file of a folder of 200 shaders, and takes it out again. It reports the 95th percentile of
// the times, at the editor's end, from a keystroke to the file's diagnostics, and from one to its completions. After every tenth key
// it waits for the folder to be vetted, and the keys that follow compete with that.
func BenchmarkKeystroke(b *testing.B) {
	for _, c := range []struct{ name, path, before, line string }{
		{"shader", "lighting.wgsl", "    return sum;", "sum += normalize(camera.eye - spot.position).zyx * lights[0].color;\n"},
		{"valid", "lighting.wgsl", "Where WebGPU", "In a comment every key leaves the shader valid, so that it is lowered too. "},
		{"imported", "common/camera.wgsl", "fn unproject", "fn far(at: vec3f) -> f32 { return distance(camera.eye, at); }\n"},
		{"frame", "post.frame.toml", "[[pass]]", "[[pass]]\npipelines = [\"neon\"]\nwrite = { color = \"hdr\" }\n"},
	} {
		for _, awaited := range []string{"diagnostics", "completion"} {
			b.Run(c.name+"/"+awaited, func(b *testing.B) {
				e := start(b, largeFolder(b))
				e.open(c.path)
				e.expectVet()
				time.Sleep(5 * pause) // for the folder to be vetted once
				at := strings.Index(e.text(c.path), c.before)
				var times []time.Duration
				for b.Loop() {
					for i, r := range c.line {
						if i%10 == 0 {
							time.Sleep(pause + 5*time.Millisecond)
						}
						began := time.Now()
						e.splice(c.path, at+i, at+i, string(r))
						if awaited == "completion" {
							p := e.about(c.path)
							p.Position = e.mapper(c.path).positionOf(int32(at + i + 1))
							ask[completionList](e, "textDocument/completion", p)
						} else {
							e.awaitVersion(c.path)
						}
						times = append(times, time.Since(began))
						e.awaitVersion(c.path)
					}
					e.splice(c.path, at, at+len(c.line), "")
				}
				slices.Sort(times)
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
				b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
			})
		}
	}
}

// heapAfter makes edits that each give a shader a new name, and returns the bytes that are then in use.
// It waits for the diagnostics of each, and asks for its completions.
func heapAfter(e *editor, edits int) float64 {
	for range edits {
		end := len(e.text(solid))
		e.splice(solid, len(game[solid]), end, fmt.Sprintf("fn f%d() { sun.", e.version))
		ask[completionList](e, "textDocument/completion", e.at(solid, "{ sun.‸"))
		e.awaitVersion(solid)
	}
	e.expectVet()
	runtime.GC()
	runtime.GC() // the first only moves pools aside
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func TestMemoryStaysFlat(t *testing.T) {
	const edits = 2000
	e := start(t, game)
	before := heapAfter(e, 100)
	if growth := (heapAfter(e, edits) - before) / edits; growth > 100 {
		t.Errorf("each edit keeps %.0f bytes", growth)
	}
}

// BenchmarkMemory reports the heap in use after 1,000 edits and after 100,000.
func BenchmarkMemory(b *testing.B) {
	for b.Loop() {
		e := start(b, game)
		b.ReportMetric(heapAfter(e, 1000)/1e6, "first-MB")
		b.ReportMetric(heapAfter(e, 99_000)/1e6, "last-MB")
	}
}
