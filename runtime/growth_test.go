//go:build unix

package runtime_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
	vary "github.com/wgslgen/wgslgen/runtime/internal/fixture/variants/gen"
)

// A growth makes and uses some number of one kind of object. It returns the part of that work which is timed.
type growth struct {
	name  string
	usual int
	work  func(s *tiling, n int) (timed func())
}

func many[T any](n int, one func(i int) T) []T {
	made := make([]T, n)
	for i := range made {
		made[i] = one(i)
	}
	return made
}

func (s *tiling) render(times int) {
	for range times {
		must(s, s.compiled().Render(s.screen))
	}
}

// quads returns meshes of 44 bytes, or 12 more for each repeat of their indices, which leave gaps in the pool.
func (s *tiling) quads(n, repeats int) []gpu.Mesh {
	return many(n, func(int) gpu.Mesh {
		return gpu.NewIndexedMesh(s.dev, unitSquare, slices.Repeat([]uint16{0, 1, 2, 0, 2, 3}, repeats))
	})
}

// drawsPictures adds a pass that draws with each of some groups.
func (s *tiling) drawsPictures(groups []gen.FilteredGroup) {
	materials := many(len(groups), func(i int) gpu.Material[gen.FilteredGroup] { return gpu.NewMaterial(groups[i]) })
	pass := gpu.NewPass(s.graph, "pictures", gen.ColorTargets{Color: s.graph.Screen()})
	stretch := gen.NewStretch(pass, gen.FilteredGroup{})
	pass.OnDraw(func() {
		for _, m := range materials {
			stretch.SetFilteredGroup(m)
			stretch.Draw()
		}
	})
}

// addVariantPasses adds passes that share the screen and a depth target, and each draw with a variant.
func (s *tiling) addVariantPasses(n int, options ...gpu.Option) {
	for i := range n {
		pass, tile := s.addPass(fmt.Sprint("pass ", i))
		pass.OnDraw(func() { tile.Variant(options...).Draw(s.square, vary.Place{}) })
	}
}

func closeShuffled[T interface{ Close() }](objects []T) func() {
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(objects), func(i, j int) { objects[i], objects[j] = objects[j], objects[i] })
	return func() {
		for _, o := range objects {
			o.Close()
		}
	}
}

func (s *tiling) textures(n int) []colorTex {
	return many(n, func(int) colorTex { return gpu.NewTexture(s.dev, "texture", gpu.RGBA8Unorm, 2, 2) })
}

func (s *tiling) buffers(n int) []gpu.Buffer[float32] {
	return many(n, func(i int) gpu.Buffer[float32] { return gpu.NewBufferOf(s.dev, float32(i)) })
}

var growths = []growth{
	{"buffers", 1000, func(s *tiling, n int) func() {
		return func() {
			buffers := s.buffers(n)
			s.draw = func() {
				for _, b := range buffers {
					b.Set(1)
					s.tile.SetPaintGroup(gpu.NewMaterial(vary.PaintGroup{Red: b}))
					s.tile.Draw(s.square, vary.Place{})
				}
			}
			s.render(2)
		}
	}},
	{"textures", 500, func(s *tiling, n int) func() {
		return func() {
			textures := s.textures(n)
			s.drawsPictures(many(n, func(i int) gen.FilteredGroup { return gen.FilteredGroup{Filtered: textures[i]} }))
			s.render(2)
		}
	}},
	{"meshes", 8000, func(s *tiling, n int) func() {
		return func() {
			meshes := s.quads(n, 1)
			s.draw = func() {
				for _, m := range meshes {
					s.tile.Draw(m, vary.Place{})
				}
			}
			s.render(2)
		}
	}},
	{"meshes among holes", 8000, func(s *tiling, n int) func() {
		small := s.quads(n, 1)
		for i := 0; i < n; i += 2 {
			small[i].Close()
		}
		return func() {
			s.quads(n, 2)
			runtime.KeepAlive(small)
		}
	}},
	{"materials", 1000, func(s *tiling, n int) func() {
		reds := gpu.NewArray[[64]float32](s.dev, n)
		return func() {
			materials := many(n, func(i int) gpu.Material[vary.PaintGroup] {
				return gpu.NewMaterial(vary.PaintGroup{Red: gpu.View[float32](reds.At(i))})
			})
			s.draw = func() {
				for _, m := range materials {
					s.tile.SetPaintGroup(m)
					s.tile.Draw(s.square, vary.Place{})
				}
			}
			s.render(2)
		}
	}},
	{"samplers", 200, func(s *tiling, n int) func() {
		texture := s.textures(1)[0]
		s.drawsPictures(many(n, func(i int) gen.FilteredGroup {
			return gen.FilteredGroup{Filtered: texture, WithFilter: gpu.Sampler{MaxLOD: 1 + float32(i)/1024}}
		}))
		s.compiled()
		return func() { s.render(2) }
	}},
	{"passes", 200, func(s *tiling, n int) func() {
		return func() {
			for i := range n {
				pass, tile := s.addPass(fmt.Sprint("pass ", i))
				pass.OnDraw(func() { tile.Draw(s.square, vary.Place{}) })
			}
			s.render(2)
		}
	}},
	{"targets", 200, func(s *tiling, n int) func() {
		return func() {
			targets := many(n, func(i int) colorTex { return gpu.NewTarget(s.graph, fmt.Sprint("target ", i), gpu.RGBA8Unorm) })
			for _, target := range targets {
				gen.AddFill(s.graph, &inkRed, target)
			}
			for _, target := range targets {
				gen.AddShow(s.graph, gen.SourceGroup{Source: target}, s.graph.Screen(), gpu.BlendAdd)
			}
			s.render(2)
		}
	}},
	{"variants in one pass", 50, func(s *tiling, n int) func() {
		s.draw = func() {
			for i := range n {
				s.tile.Variant(gpu.Override("gain", float64(i))).Draw(s.square, vary.Place{})
			}
		}
		s.compiled()
		return func() { s.render(2) }
	}},
	{"a variant in each pass", 100, func(s *tiling, n int) func() {
		s.addVariantPasses(n, gpu.CullBack, gpu.DepthWriteOff)
		s.compiled()
		return func() { s.render(1) }
	}},
	{"bundles", 50, func(s *tiling, n int) func() {
		paints := many(2, func(i int) gpu.Material[vary.PaintGroup] { return gpu.NewMaterial(s.paint(float32(i))) })
		s.draw = func() {
			for segment := range n {
				s.pass.SetScissor(segment%2, 0, 1, 1)
				for i := range 64 {
					s.tile.SetPaintGroup(paints[i%2])
					s.tile.Draw(s.square, vary.Place{})
				}
			}
		}
		s.compiled()
		return func() {
			s.render(4)
			if made := s.watcher.counts().bundles; made < n {
				s.Fatalf("%d segments became %d bundles", n, made)
			}
			s.frame.Close()
		}
	}},
	{"frames", 100, func(s *tiling, n int) func() {
		s.draw = func() { s.tile.Draw(s.square, vary.Place{}) }
		return func() {
			frames := many(n, func(int) *gpu.Frame { return compile(s, s.graph) })
			for _, f := range frames {
				must(s, f.Render(s.screen))
			}
			closeShuffled(frames)()
		}
	}},
	{"renderings", 200, func(s *tiling, n int) func() {
		s.draw = func() { s.tile.Draw(s.square, vary.Place{}) }
		s.render(1)
		return func() { s.render(n) }
	}},
	{"closes of meshes", 8000, func(s *tiling, n int) func() { return closeShuffled(s.quads(n, 1)) }},
	{"closes of buffers", 1000, func(s *tiling, n int) func() {
		buffers := s.buffers(n)
		_, err := buffers[n-1].Read(s.Context()) // the driver frees no buffer whose upload is still waiting
		must(s, err)
		return closeShuffled(buffers)
	}},
	{"closes of bound textures", 500, func(s *tiling, n int) func() {
		textures := s.textures(n)
		s.drawsPictures(many(n, func(i int) gen.FilteredGroup { return gen.FilteredGroup{Filtered: textures[i]} }))
		s.render(4)
		return closeShuffled(textures)
	}},
}

// processTime returns the CPU time of the process, which other programs disturb less than they do the clock.
func processTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for a wrong argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkGrowth reports how many times longer ten times the usual number of each kind of object takes. Linear growth gives 10.
func BenchmarkGrowth(b *testing.B) {
	for _, g := range growths {
		b.Run(g.name, func(b *testing.B) {
			cost := func(n int) time.Duration {
				s := newTiling(b)
				defer s.dev.Close()
				s.draw, s.watcher.trusting = func() {}, true
				timed := g.work(s, n)
				runtime.GC()
				start := processTime()
				timed()
				return processTime() - start
			}
			cost(1) // which fills the driver's cache of shaders
			var few, tenfold time.Duration
			for b.Loop() {
				few += cost(g.usual)
				tenfold += cost(10 * g.usual)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(tenfold)/float64(few), "times")
			b.ReportMetric(float64(tenfold.Microseconds())/float64(b.N*10*g.usual), "µs/object")
		})
	}
}

// The planner allocates for each pass that it checks, so allocations count those without a clock.
func TestAVariantIsCheckedAgainstOnlyItsPass(t *testing.T) {
	allocations := func(passes int, options []gpu.Option) uint64 {
		s := newTiling(t)
		s.draw = func() {}
		s.addVariantPasses(passes, options...)
		s.compiled()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		s.render(1)
		runtime.ReadMemStats(&after)
		return after.Mallocs - before.Mallocs
	}
	for _, options := range [][]gpu.Option{{gpu.CullBack}, {gpu.BlendAlpha, gpu.DepthWriteOff}, {gpu.LessEqual}} {
		if few, many := allocations(20, options), allocations(80, options); many > 5*few {
			t.Errorf("with %v, the first frame of 20 passes allocates %d times, and that of 80 does %d times", options, few, many)
		}
	}
}

func TestUnusedSamplersAreReleased(t *testing.T) {
	r := newRig(t)
	counter, ok := r.ledger.Device.(interface{ Live() int })
	if !ok {
		t.Skip("the driver does not count its objects")
	}
	texture, frames := r.texture("RGBW"), 0
	gen.AddStretch(r.g, gen.FilteredGroup{Filtered: texture}, r.target("replayed", gpu.Keep()))
	pass := gpu.NewPass(r.g, "scene", gen.ColorTargets{Color: r.g.Screen()})
	stretch := gen.NewStretch(pass, gen.FilteredGroup{})
	pass.OnDraw(func() {
		frames++
		stretch.SetFilteredGroup(gpu.NewMaterial(gen.FilteredGroup{Filtered: texture, WithFilter: gpu.Sampler{MaxLOD: float32(frames)}}))
		stretch.Draw()
	})
	live := func() int {
		for range 512 {
			r.render()
		}
		r.shows("RGBW")
		return counter.Live()
	}
	if first, second := live(), live(); second > first+16 {
		t.Errorf("the driver had %d objects, and 512 samplers later has %d", first, second)
	}
}
