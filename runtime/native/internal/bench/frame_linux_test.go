//go:build cgo && (amd64 || arm64)

package bench

import (
	"bytes"
	"cmp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

const (
	draws  = 10_000
	warmUp = 8 // frames
)

// way is a name for a renderer of a scene.
type way struct {
	name string
	make func(testing.TB, *scene) renderer
}

func directly(name string, how technique) way {
	return way{name, func(t testing.TB, s *scene) renderer { return withDirect(t, s, how) }}
}

var baseline = directly("direct", drawEach)

// ways returns the baseline, wgslgen, and what direct code can do where it knows its scene.
func (s *scene) ways() []way {
	ways := []way{baseline, {"wgslgen", withWgslgen}}
	if s.post {
		return ways
	}
	if !s.churns && !s.clipped {
		ways = append(ways, directly("direct-bundle", bundled))
	}
	if s.valueSize == 0 && !s.shadowed {
		ways = append(ways, directly("direct-instanced", instanced), directly("direct-multidraw", multiDrawn))
	}
	return ways
}

// cost renders a frame and returns the thread's CPU time for it. It then waits for the GPU, which does not count.
func (r renderer) cost() time.Duration {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start := CPUTime()
	r.render()
	spent := CPUTime() - start
	Call(wgpu.C.DevicePoll, r.device.Raw().Device, 1, 0, 0, 0, 0)
	return spent
}

// BenchmarkFrame reports the CPU time to record, upload, finish and submit a
// frame as ns/op. Each way takes turns with a baseline, and reports the ratio to that as well.
func BenchmarkFrame(b *testing.B) {
	for _, described := range scenes {
		for _, w := range described.ways() {
			b.Run(described.name+"/"+w.name, func(b *testing.B) {
				s := described.populate(cmp.Or(described.count, draws))
				measured, beside := w.make(b, s), baseline.make(b, s)
				if s.count > draws && strings.HasPrefix(beside.device.Info().Name, "llvmpipe") {
					b.Skip("so many dynamic offsets in the baseline would crash lavapipe")
				}
				var cost, baselineCost time.Duration
				turn := func() {
					s.advance()
					cost += measured.cost()
					s.advance()
					baselineCost += beside.cost()
				}
				for range warmUp {
					turn()
				}
				measured.render()
				samePixels(b, measured, beside)
				cost, baselineCost = 0, 0
				b.ReportAllocs()
				for b.Loop() {
					turn()
				}
				b.ReportMetric(float64(cost)/float64(b.N), "ns/op")
				b.ReportMetric(float64(cost)/float64(baselineCost), "×direct")
			})
		}
	}
}

func samePixels(t testing.TB, a, b renderer) {
	t.Helper()
	got, want := a.pixels(), b.pixels()
	if !bytes.Equal(got, want) {
		t.Fatal("the pixels differ from the baseline's")
	}
	colors := map[[4]byte]bool{}
	for pixel := range slices.Chunk(want, 4) {
		colors[[4]byte(pixel)] = true
	}
	if len(colors) < materials/4 {
		t.Fatalf("the picture has only %d colours", len(colors))
	}
}

func TestEveryWayGivesTheSamePixelsAndAllocatesNothing(t *testing.T) {
	for _, described := range scenes {
		for _, w := range described.ways()[1:] {
			if described.count != 0 || w.name != "wgslgen" && !slices.Contains([]string{"moving", "distinct", "shadowed"}, described.name) {
				continue // another scene tries the same code
			}
			t.Run(described.name+"/"+w.name, func(t *testing.T) {
				s := described.populate(200)
				measured, beside := w.make(t, s), baseline.make(t, s)
				for range warmUp {
					s.advance()
					measured.render()
					beside.render()
					samePixels(t, measured, beside)
				}
				if allocations := testing.AllocsPerRun(4, func() { s.advance(); measured.render() }); allocations > 0 && !testenv.Race() {
					t.Errorf("a steady frame makes %v allocations", allocations)
				}
			})
		}
	}
}
