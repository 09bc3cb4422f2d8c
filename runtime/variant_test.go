package runtime_test

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	vary "github.com/wgslgen/wgslgen/runtime/internal/fixture/variants/gen"
)

// tiling is a pass that paints the columns of a screen of 8 × 1 pixels. Its pipeline's own paint has a red of 100.
type tiling struct {
	testing.TB
	dev     *gpu.Device
	watcher *watcher
	graph   *gpu.Graph
	screen  *gpu.Offscreen
	depth   gpu.Texture2D[gpu.Depth]
	pass    gpu.RenderPass[vary.ColorTargets]
	tile    vary.Tile
	square  gpu.Mesh // counter-clockwise
	frame   *gpu.Frame
	draw    func()
}

var unitSquare = []vary.TileVertex{{Corner: [2]float32{0, 0}}, {Corner: [2]float32{1, 0}}, {Corner: [2]float32{1, 1}}, {Corner: [2]float32{0, 1}}}

func newTiling(t testing.TB, options ...gpu.Option) *tiling {
	s := &tiling{TB: t}
	s.dev, s.watcher = openWatched(t)
	s.graph, s.screen = gpu.NewGraph(s.dev), gpu.NewOffscreen(s.dev, 8, 1)
	s.depth = gpu.NewTarget(s.graph, "depth", gpu.Depth24PlusStencil8)
	s.square = gpu.NewIndexedMesh(s.dev, unitSquare, []uint16{0, 1, 2, 0, 2, 3})
	s.pass, s.tile = s.addPass("tiles", options...)
	s.pass.OnDraw(func() { s.draw() })
	return s
}

func (s *tiling) addPass(name string, options ...gpu.Option) (gpu.RenderPass[vary.ColorTargets], vary.Tile) {
	pass := gpu.NewPass(s.graph, name, vary.ColorTargets{Color: s.graph.Screen(), Depth: s.depth})
	return pass, vary.NewTile(pass, s.paint(100), options...)
}

func (s *tiling) paint(red float32) vary.PaintGroup {
	return vary.PaintGroup{Red: gpu.NewBufferOf(s.dev, red)}
}

func (s *tiling) compiled() *gpu.Frame {
	s.Helper()
	if s.frame == nil {
		s.frame = compile(s, s.graph)
	}
	return s.frame
}

// shows checks the red of the first columns.
func (s *tiling) shows(want ...uint8) {
	s.Helper()
	shown := picture(s, s.compiled(), s.screen)
	got := make([]uint8, len(want))
	for x := range got {
		got[x] = shown.NRGBAAt(x, 0).R
	}
	if !slices.Equal(got, want) {
		s.Fatalf("the reds are %v, want %v", got, want)
	}
}

func (s *tiling) made(want int) {
	s.Helper()
	if got := s.watcher.counts().pipelines; got != want {
		s.Fatalf("the driver has made %d pipelines, want %d", got, want)
	}
}

// stall keeps the driver from making pipelines until release is called.
func (s *tiling) stall() (release func()) {
	gate := make(chan struct{})
	s.watcher.onPipeline = func() { <-gate }
	release = sync.OnceFunc(func() { close(gate) })
	s.Cleanup(release)
	return release
}

// wideSquare returns the square in a layout that no other mesh has.
func (s *tiling) wideSquare() gpu.Mesh {
	corners := gpu.NewArrayOf(s.dev, [][4]float32{{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}})
	return gpu.MeshOf(gpu.LayoutStream(corners, &desc.VertexLayout{Stride: 16, Attributes: []desc.Attribute{{Format: "float32x2"}}}))
}

func column(x int) vary.Place { return vary.Place{Column: float32(x), Depth: 0.5} }

func TestVariantsDrawWithTheirOwnOptions(t *testing.T) {
	s := newTiling(t, gpu.Override("gain", 2))
	half := vary.TileOverrides{Gain: new(float32(0.5))}
	s.draw = func() {
		s.tile.Draw(s.square, column(0))
		s.tile.Variant(half).Draw(s.square, column(1))
		s.tile.Variant(half).Variant(vary.TileOverrides{Invert: new(true)}, gpu.Override("gain", 1)).Draw(s.square, column(2))
		s.tile.Variant(gpu.CullFront).Draw(s.square, column(3))
		s.tile.Variant(gpu.Preset(gpu.CullFront, gpu.Preset(gpu.Clockwise))).Draw(s.square, column(4)) // the constructor's gain stays
		for range 3 {
			s.tile.Variant(half, gpu.BlendAt(0, gpu.BlendAdd), gpu.Always).Draw(s.square, column(5))
		}
		s.tile.Variant(vary.TileOverrides{Stride: new(uint32(3))}).Draw(s.square, column(6)) // which no stage of it uses
		s.tile.Variant().Draw(s.square, column(7))
	}
	for range 4 {
		s.shows(200, 50, 155, 0, 200, 150, 200, 200)
		s.made(6)
	}
	*half.Gain = 0.25 // a variant goes by values, not by pointers
	s.shows(200, 25, 155, 0, 200, 75)
}

func TestVariantsShareMaterialsAndValues(t *testing.T) {
	s := newTiling(t)
	dark, light := gpu.NewMaterial(s.paint(20)), gpu.NewMaterial(s.paint(60))
	pair := gpu.Pair(s.pass, vary.TileVertexStage(), vary.TileFragmentStage(s.paint(7)))
	s.compiled()
	double := s.tile.Variant(gpu.Override("gain", 2))
	s.draw = func() {
		double.Draw(s.square, column(0)) // each frame starts with the constructor's groups
		s.tile.SetPaintGroup(dark)
		double.Draw(s.square, column(1))
		double.SetPaintGroup(light)
		s.tile.Draw(s.square, column(2))
		s.tile.Variant(gpu.Override("gain", 3)).Draw(s.square, column(3))
		s.tile.Draw(s.square, column(4))
		double.SetPaintGroup(dark) // with no draw of its own
		s.tile.Draw(s.square, column(5))

		gpu.SetValue(pair, 0, new(column(6)))
		pair.Variant(gpu.Override("gain", 2)).Draw(s.square)
		gpu.SetValue(pair.Variant(gpu.CullFront), 0, new(column(7)))
		pair.Draw(s.square)
	}
	for range 3 {
		s.shows(200, 40, 60, 180, 60, 20, 14, 7)
	}
	s.frame = nil // a variant that is kept works in the next frame of its graph too
	s.shows(200, 40, 60, 180, 60, 20, 14, 7)
}

func TestVariantsAllocateNothing(t *testing.T) {
	if testenv.Race() {
		t.Skip("the race detector makes sync.Pool drop values")
	}
	s := newTiling(t)
	preset := gpu.Preset(gpu.CullBack, vary.TileOverrides{Invert: new(true)})
	windings := []desc.Winding{gpu.CounterClockwise, gpu.Clockwise}
	allocations := -1.0
	draws := func() {
		for x := range 4 {
			s.tile.Variant(vary.TileOverrides{Gain: new(float32(x%2 + 1)), Invert: new(x > 5)}, gpu.Always).Draw(s.square, column(x))
			s.tile.Variant(preset, windings[x%2]).Draw(s.square, column(x+4))
			s.tile.Variant(gpu.BlendAt(0, gpu.BlendAlpha), gpu.WriteMask(0, desc.Green), gpu.Override("gain", float64(x%2)), gpu.Always).Draw(s.square, column(x))
		}
	}
	s.draw = func() { allocations = testing.AllocsPerRun(20, draws) }
	for range 3 { // the recorder's lists grow at first
		s.shows(100, 200, 100, 200, 155, 0, 155, 0)
	}
	if allocations != 0 {
		t.Errorf("12 draws of variants allocate %v times", allocations)
	}
}

func BenchmarkVariant(b *testing.B) {
	s := newTiling(b)
	s.compiled()
	preset := gpu.Preset(gpu.CullBack, gpu.Clockwise, vary.TileOverrides{Invert: new(true), Gain: new(float32(2))})
	b.Run("options", func(b *testing.B) {
		for range b.N {
			s.tile.Variant(gpu.CullBack, gpu.Clockwise, vary.TileOverrides{Invert: new(true), Gain: new(float32(2))})
		}
	})
	b.Run("preset", func(b *testing.B) {
		for range b.N {
			s.tile.Variant(preset)
		}
	})
}

type opaqueOption func(*desc.State)

func (o opaqueOption) Apply(s *desc.State) { o(s) }

func TestVariantsGetThePlannersChecks(t *testing.T) {
	brighten := opaqueOption(func(s *desc.State) { s.SetOverride("gain", 2) })
	mistakes := map[string][]gpu.Option{
		`did you mean "gain"`:             {gpu.Override("gian", 1)},
		"cannot hold 2":                   {gpu.Override("invert", 2)},
		"only triangles":                  {gpu.LineList, desc.DepthBias{Constant: 1}},
		"multisampled pass":               {gpu.AlphaToCoverage()},
		"@invariant":                      {gpu.Equal},
		"no one clear value":              {gpu.Greater},
		"location 9":                      {gpu.Preset(gpu.BlendAt(9, gpu.BlendAdd))},
		"opaqueOption cannot be compared": {brighten},
	}
	s := newTiling(t)
	for words, options := range mistakes {
		s.draw = func() { s.tile.Variant(options...).Draw(s.square, column(0)) }
		wantError(t, s.compiled().Render(s.screen), words, `pass "tiles"`, `a variant of the pipeline "tile"`, "variant_test.go:")

		early := newTiling(t)
		early.tile.Variant(options...)
		_, err := early.graph.Compile(t.Context())
		wantError(t, err, words)
	}
	s.made(1)
	wantError(t, s.frame.Warm(t.Context()), "gian", "only triangles")
	preset := gpu.Preset(brighten)
	s.draw = func() { s.tile.Variant(preset).Draw(s.square, column(0)) }
	s.shows(200)

	s.tile.Variant(preset).Draw(s.square, column(0))
	wantError(t, s.frame.Render(s.screen), "outside the function")
	vary.Tile{}.Variant(preset)
}

func TestVariantsAreCheckedAgainstEachOther(t *testing.T) {
	s := newTiling(t, gpu.Always, gpu.DepthWriteOff)
	s.draw = func() { s.tile.Variant(gpu.Less, gpu.DepthWriteOn).Draw(s.square, column(0)) }
	s.shows(100)
	s.draw = func() { s.tile.Variant(gpu.Greater, gpu.DepthWriteOn).Draw(s.square, column(0)) }
	wantError(t, s.frame.Render(s.screen), "under less", "no one clear value")
}

func TestVariantWritesDepthInAPassThatOnlyTested(t *testing.T) {
	s := newTiling(t)
	s.draw = func() {}
	middle, tester := s.addPass("middle", gpu.DepthWriteOff)
	middle.OnDraw(func() {
		tester.Variant(gpu.DepthWriteOn).Draw(s.square, vary.Place{Column: 0, Depth: 0.2})
		tester.Draw(s.square, vary.Place{Column: 1, Depth: 0.2})
	})
	last, behind := s.addPass("last", gpu.Override("gain", 2))
	last.OnDraw(func() {
		behind.Draw(s.square, column(0))
		behind.Draw(s.square, column(1))
	})
	s.shows(100, 200)
}

func TestVariantThatNeedsAnotherPlanMustBeNamedBeforeCompile(t *testing.T) {
	for _, early := range []bool{false, true} {
		s := newTiling(t)
		s.draw = func() { s.tile.Draw(s.square, vary.Place{Column: 0, Depth: 0.2}) }
		pass := gpu.NewPass(s.graph, "fog", vary.ColorTargets{Color: s.graph.Screen(), Depth: s.depth})
		fog := vary.NewFog(pass, vary.DepthGroup{Depth: s.depth})
		pass.OnDraw(func() { fog.Variant(gpu.DepthWriteOn).Draw() })
		if early {
			fog.Variant(gpu.DepthWriteOn)
			s.shows(51, 255)
		} else {
			wantError(t, s.compiled().Render(s.screen), `it writes "depth"`, "read-only", "before Compile")
		}
	}
	s := newTiling(t, gpu.Always, gpu.DepthWriteOff)
	s.pass.ClearDepth(0.5, 0)
	s.draw = func() { s.tile.Variant(gpu.Greater, gpu.DepthWriteOn).Draw(s.square, column(0)) }
	wantError(t, s.compiled().Render(s.screen), "far plane", "before Compile")

	s = newTiling(t)
	vary.NewFog(gpu.NewPass(s.graph, "fog", vary.ColorTargets{Color: s.graph.Screen()}), vary.DepthGroup{Depth: s.depth}).Variant(gpu.BlendAdd)
	_, err := s.graph.Compile(t.Context())
	wantError(t, err, "nothing draws with", "variant")
}

func TestVariantsUseTheStencilAndTheBlendConstantInABundledPass(t *testing.T) {
	s := newTiling(t, gpu.Always)
	mark := desc.Stencil{Front: desc.StencilFace{Pass: desc.StencilReplace}}
	marked := desc.Stencil{Front: desc.StencilFace{Test: desc.Equal}}
	var more func()
	s.draw = func() {
		s.pass.SetStencilReference(7)
		for i := range 64 {
			s.tile.Draw(s.square, column(i%2))
			s.tile.Variant(gpu.Override("gain", 2)).Draw(s.square, column(2))
		}
		more()
	}
	for _, step := range []struct {
		more func()
		want []uint8
	}{
		{func() {}, []uint8{100, 100, 200, 0}},
		{func() {
			s.tile.Variant(gpu.BlendConstant).Draw(s.square, column(2)) // the constant starts as zero
			s.pass.SetBlendConstant(1, 1, 1, 1)
		}, []uint8{100, 100, 200, 0}},
		{func() {
			s.tile.Variant(mark).Draw(s.square, column(1))
			for x := range 4 {
				s.tile.Variant(marked, gpu.Override("gain", 0.5)).Draw(s.square, column(x))
			}
			s.pass.SetBlendConstant(0.5, 0, 0, 0)
			s.tile.Variant(gpu.BlendConstant).Draw(s.square, column(2))
		}, []uint8{100, 50, 150, 0}},
	} {
		more = step.more
		for range 12 {
			s.shows(step.want...)
		}
	}
	more = func() { s.tile.Variant(gpu.BlendConstant).Draw(s.square, column(2)) }
	wantError(t, s.frame.Render(s.screen), "call SetBlendConstant")
	if s.watcher.counts().replays == 0 {
		t.Error("no run of variants became a bundle")
	}
}

func TestComputeVariantsAlwaysWait(t *testing.T) {
	dev := open(t)
	g, marks := gpu.NewGraph(dev), gpu.NewArray[uint32](dev, 4)
	pass := gpu.NewComputePass(g, "marks")
	mark := vary.NewMark(pass, vary.MarksGroup{Marks: marks})
	pass.OnDispatch(func() {
		for _, stride := range []uint32{3, 2, 3} {
			mark.Variant(vary.TileOverrides{Stride: &stride}).Dispatch(gpu.Workgroups(1))
		}
		mark.Dispatch(gpu.Workgroups(1))
	})
	frame := compile(t, g)
	frame.SetFallback(gpu.SkipDraw)
	must(t, frame.Render(nil))
	got, err := marks.Read(t.Context())
	must(t, err)
	if !slices.Equal(got, []uint32{0, 1, 2, 6}) {
		t.Errorf("the marks are %v", got)
	}
}

func TestFallbacksWhilePipelinesAreMade(t *testing.T) {
	for fallback, meanwhile := range map[gpu.Fallback]uint8{gpu.DrawBase: 20, gpu.SkipDraw: 0} {
		s := newTiling(t)
		s.compiled().SetFallback(fallback)
		release := s.stall()
		wide, dark := s.wideSquare(), gpu.NewMaterial(s.paint(20)) // MeshOf does not wait
		s.draw = func() {
			s.tile.Draw(s.square, column(0))
			s.tile.Draw(wide, column(1))
			s.tile.Draw(s.square, column(2))
			double := s.tile.Variant(gpu.Override("gain", 2))
			double.SetPaintGroup(dark)
			double.Draw(s.square, column(3))
			s.tile.Variant(gpu.TriangleStrip).Draw(s.square, column(4)) // the base would draw something else
		}
		for range 2 {
			s.shows(100, 0, 100, meanwhile, 0)
			if !s.frame.FellBack() {
				t.Error("the frame does not say that it fell back")
			}
		}
		release()
		for deadline := time.Now().Add(time.Minute); s.frame.FellBack() && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			must(t, s.frame.Render(s.screen))
		}
		s.shows(100, 100, 100, 40, 20)
	}
}

func TestDrawWaitsForANewMeshLayout(t *testing.T) {
	s := newTiling(t)
	s.compiled()
	release := s.stall()
	wide := s.wideSquare()
	s.draw = func() {
		time.AfterFunc(10*time.Millisecond, release)
		s.tile.Draw(wide, column(0))
	}
	s.shows(100)
	if s.frame.FellBack() {
		t.Error("the frame fell back")
	}
}

func TestWarmMakesVariantsTogether(t *testing.T) {
	s := newTiling(t)
	s.tile.Variant(gpu.Override("gain", 0.5))
	s.compiled()
	s.made(2)
	wide := s.wideSquare()
	must(t, s.frame.Warm(t.Context()))
	s.made(4)

	var together sync.WaitGroup
	together.Add(4)
	s.watcher.onPipeline = func() { together.Done(); together.Wait() }
	s.tile.Variant(gpu.Override("gain", 2))
	s.tile.Variant(gpu.Override("invert", 1))
	must(t, s.frame.Warm(t.Context()))
	s.frame.SetFallback(gpu.SkipDraw)
	s.draw = func() {
		s.tile.Variant(gpu.Override("gain", 0.5)).Draw(wide, column(0))
		s.tile.Variant(gpu.Override("gain", 2)).Draw(wide, column(1))
		s.tile.Variant(gpu.Override("invert", 1)).Draw(s.square, column(2))
	}
	s.shows(50, 200, 155)
	s.made(8)
}
