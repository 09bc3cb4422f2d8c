package runtime_test

import (
	"context"
	"errors"
	"image/color"
	"math"
	"runtime"
	"slices"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	model "github.com/wgslgen/wgslgen/runtime/internal/fixture/model/gen"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
)

// victim is a frame that draws one square, and in which a test can make a mistake.
type victim struct {
	*testing.T
	dev     *gpu.Device
	graph   *gpu.Graph
	frame   *gpu.Frame
	screen  *gpu.Offscreen
	pass    gpu.RenderPass[model.ColorTargets]
	single  model.Single
	crowd   model.Crowd
	group   model.GlazeGroup
	square  gpu.Mesh
	mistake func()
}

func newVictim(t *testing.T) *victim {
	dev := open(t)
	v := &victim{T: t, dev: dev, graph: gpu.NewGraph(dev), screen: gpu.NewOffscreen(dev, 8, 8), square: newSquare(dev), group: newGlazeGroup(dev)}
	v.pass = gpu.NewPass(v.graph, "victim", model.ColorTargets{Color: v.graph.Screen()})
	v.single, v.crowd = model.NewSingle(v.pass, v.group), model.NewCrowd(v.pass, v.group)
	v.pass.OnDraw(func() {
		v.single.Draw(v.square, model.Place{Tone: 1})
		if mistake := v.mistake; mistake != nil {
			v.mistake = nil
			mistake()
		}
	})
	v.frame = compile(t, v.graph)
	return v
}

func newSquare(dev *gpu.Device) gpu.Mesh {
	return gpu.NewIndexedMesh(dev, busyCorners, []uint16{0, 1, 2, 0, 2, 3})
}

func newGlazeGroup(dev *gpu.Device) model.GlazeGroup {
	return model.GlazeGroup{Glaze: gpu.NewBuffer[model.Glaze](dev), Grain: gpu.NewTexture(dev, "grain", gpu.RGBA8Unorm, 1, 1)}
}

func (v *victim) render(mistake func()) error {
	v.mistake = mistake
	return v.frame.Render(v.screen)
}

// recovers checks that the next frame renders.
func (v *victim) recovers(t *testing.T) {
	t.Helper()
	if got := picture(t, v.frame, v.screen).NRGBAAt(0, 0); got != (color.NRGBA{1, 3, 5, 255}) {
		t.Errorf("the next frame shows %v", got)
	}
}

func (v *victim) draw(mesh gpu.Mesh) func() { return func() { v.single.Draw(mesh, model.Place{}) } }

func (v *victim) drawWith(glaze gpu.Buffer[model.Glaze], grain gpu.Texture2D[gpu.Float]) func() {
	return func() {
		v.single.SetGlazeGroup(gpu.NewMaterial(model.GlazeGroup{Glaze: glaze, Grain: grain}))
		v.single.Draw(v.square, model.Place{})
	}
}

func TestMistakesInAFrameNameThePass(t *testing.T) {
	v, other := newVictim(t), newVictim(t)
	other.recovers(t)
	dev, glaze, grain := v.dev, v.group.Glaze, v.group.Grain
	closed, closedMesh, array := newGlazeGroup(dev), newSquare(dev), gpu.NewArray[uint32](dev, 4)
	closed.Glaze.Close()
	closed.Grain.Close()
	closedMesh.Close()
	target := gpu.NewTarget(v.graph, "target", gpu.RGBA8Unorm)
	for _, c := range []struct {
		want    string
		mistake func()
	}{
		{"but the mesh has 6", v.draw(v.square.Range(3, 6))},
		{"but the mesh has 6", v.draw(v.square.Range(math.MaxInt32, math.MaxInt32))},
		{"Range takes a first element and a count, each from 0", v.draw(v.square.Range(-1, 3))},
		{"number of instances must each be from 0", v.draw(v.square.Instanced(math.MaxInt))},
		{"not set", v.draw(gpu.Mesh{})},
		{"does not supply", v.draw(gpu.Vertices(3))},
		{"closed", v.draw(closedMesh)},
		{"another device", v.draw(other.square)},
		{"device is not set", v.draw(newSquare(nil))},
		{"device is not set", v.draw(newSquare(&gpu.Device{}))},
		{"not set", v.draw(gpu.MeshOf(gpu.VertexStream(gpu.NewArrayOf(dev, busyCorners)), gpu.LayoutStream(nil, nil)))},
		{"IndirectIndexed", v.draw(v.square.Indirect(gpu.View[gpu.DrawArgs](array)))},
		{"does not fit", v.draw(v.square.IndirectIndexed(gpu.View[gpu.DrawIndexedArgs](array)))},
		{"closed", v.drawWith(closed.Glaze, grain)},
		{"closed", v.drawWith(glaze, closed.Grain)},
		{"another device", v.drawWith(other.group.Glaze, grain)},
		{"another device", v.drawWith(glaze, other.group.Grain)},
		{"not set", v.drawWith(gpu.Buffer[model.Glaze]{}, grain)},
		{"not set", v.drawWith(gpu.View[model.Glaze](nil), grain)},
		{"maxTextureDimension2D", v.drawWith(glaze, gpu.NewTexture(dev, "huge", gpu.RGBA8Unorm, math.MaxInt, 1))},
		{"no side may be under 1", v.drawWith(glaze, gpu.NewTexture(dev, "negative", gpu.RGBA8Unorm, -1, 1))},
		{"no mip level", v.drawWith(glaze, grain.Mip(math.MaxInt))},
		{"no mip level", v.drawWith(glaze, grain.Mip(-1))},
		{"no layer", v.drawWith(glaze, grain.Layer(math.MaxInt))},
		{"Pass.Uses", v.drawWith(glaze, target)},
		{"Pass.Uses", v.drawWith(glaze, v.graph.Screen())},
		{"multiple of", v.drawWith(gpu.View[model.Glaze](array.Slice(1, 2)), grain)},
		{"material that is not set", func() { v.single.SetGlazeGroup(gpu.Material[model.GlazeGroup]{}) }},
		{"not set", func() { model.Single{}.Draw(v.square, model.Place{}) }},
		{"scissor", func() { v.pass.SetScissor(1, 1, -1, math.MaxInt) }},
		{"viewport", func() { v.pass.SetViewport(0, 0, float32(math.NaN()), 1) }},
		{"panicked: oops", func() { panic("oops") }},
		{"panicked: panic called with nil", func() { panic(nil) }},
		{"already rendering", func() { panic(v.frame.Render(v.screen)) }},
	} {
		t.Run(c.want, func(t *testing.T) {
			wantError(t, v.render(c.mistake), `pass "victim"`, "misuse_test.go:", c.want)
			glaze.Set(model.Glaze{})
			v.recovers(t)
		})
	}
}

func TestMistakesBetweenFramesAreErrors(t *testing.T) {
	v := newVictim(t)
	dev, ctx := v.dev, t.Context()
	second := func(_ any, err error) error { return err }
	next := func(call func()) error {
		call()
		return v.render(nil)
	}
	closedFrame, closedScreen := compile(t, v.graph), gpu.NewOffscreen(dev, 8, 8)
	closedFrame.Close()
	closedScreen.Close()
	var noGraph *gpu.Graph
	var noFrame *gpu.Frame
	var noScreen *gpu.Offscreen
	for _, c := range []struct {
		want string
		call func() error
	}{
		{"driver is nil", func() error { return second(gpu.Open(ctx, nil)) }},
		{"device is not set", func() error { return second(filledScreen(nil).Compile(ctx)) }},
		{"device is not set", func() error { return gpu.NewTexture(nil, "a", gpu.RGBA8Unorm, 1, 1).Err() }},
		{"device is not set", func() error { return gpu.ImportBuffer[uint32](nil, 1, driver.Buffer{Size: 4}).Err() }},
		{"graph is not set", func() error { return second(new(gpu.Graph).Compile(ctx)) }},
		{"graph is not set", func() error {
			model.AddFill(noGraph, &model.Stir{}, noGraph.Screen())
			noGraph.Sized(nil)
			noGraph.SRGB()
			return second(noGraph.Compile(ctx))
		}},
		{"graph is not set", func() error { return gpu.NewTarget(noGraph, "a", gpu.RGBA8Unorm).Err() }},
		{"graph is not set", func() error { return gpu.NewScratch[uint32](noGraph, "a", 1).Err() }},
		{"frame is not set", func() error { noFrame.Close(); return noFrame.Render(v.screen) }},
		{"frame is not set", func() error { return new(gpu.Frame).Render(v.screen) }},
		{"closed", func() error { return closedFrame.Render(v.screen) }},
		{"closed", func() error { return v.frame.Render(closedScreen) }},
		{"closed", func() error { return second(closedScreen.Image(ctx)) }},
		{"no frame has been rendered", func() error { return second(new(gpu.Offscreen).Image(ctx)) }},
		{"needs a surface", func() error { return v.frame.Render(nil) }},
		{"needs a surface", func() error { noScreen.Close(); return v.frame.Render(noScreen) }},
		{"another device", func() error { return v.frame.Render(gpu.NewOffscreen(nil, 8, 8)) }},
		{"negative", func() error { return v.frame.Render(gpu.NewOffscreen(dev, -8, 8)) }},
		{"maxTextureDimension2D", func() error { return v.frame.Render(gpu.NewOffscreen(dev, math.MaxInt, math.MaxInt)) }},
		{"negative length", func() error { return gpu.NewArray[uint32](dev, -1).Err() }},
		{"negative length", func() error { return gpu.NewTailed[[4]uint32, uint32](dev, -1).Err() }},
		{"would take 2500000000 bytes", func() error { return gpu.NewArray[uint32](dev, 625_000_000).Err() }},
		{"split it into several", func() error { return gpu.NewTailed[uint32, uint32](dev, math.MaxInt).Err() }},
		{"1 of its 5 bytes would be left over", func() error { return gpu.ViewArray[uint32](gpu.NewArray[uint8](dev, 5)).Err() }},
		{"too few for a view whose head takes 16", func() error { return gpu.ViewTailed[[4]uint32, uint32](gpu.NewArray[uint32](dev, 2)).Err() }},
		{"cannot hold string", func() error { return gpu.NewBuffer[string](dev).Err() }},
		{"cannot hold struct {}", func() error { return gpu.NewTailed[uint32, struct{}](dev, 1).Err() }},
		{"cannot hold struct {}", func() error { return gpu.ViewTailed[uint32, struct{}](v.group.Glaze).Err() }},
		{"not set", func() error { return second(gpu.Array[uint32]{}.Read(ctx)) }},
		{"nil", func() error { return sealed.Of(dev).Pipelines.Replace(ctx, nil, nil) }},
		{`outside the function of its pass "victim"`, func() error { return next(v.draw(v.square)) }},
		{"outside the draw function", func() error { return next(func() { v.pass.SetScissor(0, 0, 1, 1) }) }},
	} {
		t.Run(c.want, func(t *testing.T) {
			wantError(t, c.call(), c.want)
			v.recovers(t)
		})
	}
}

// onGoroutine waits for a call that may end in Goexit.
func onGoroutine(call func()) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		call()
	}()
	<-done
}

func TestFrameSurvivesGoexitAndClosesFromWithin(t *testing.T) {
	v := newVictim(t)
	onGoroutine(func() { t.Errorf("Render returned %v", v.render(runtime.Goexit)) })
	v.recovers(t)

	mesh, group := newSquare(v.dev), newGlazeGroup(v.dev)
	must(t, v.render(func() {
		v.drawWith(group.Glaze, group.Grain)()
		v.draw(mesh)()
		mesh.Close()
		group.Glaze.Close()
		group.Grain.Close()
		v.frame.Close()
	}))
	if err := v.render(nil); !errors.Is(err, gpu.ErrClosed) {
		t.Errorf("a frame that closed itself returned %v", err)
	}
	v.frame = compile(t, v.graph)
	v.recovers(t)
	if err := v.render(func() { v.dev.Close() }); !errors.Is(err, gpu.ErrLost) {
		t.Errorf("a frame that closed its device returned %v", err)
	}
}

func TestMistakesInSizedAreErrors(t *testing.T) {
	dev := open(t)
	g, screen := gpu.NewGraph(dev), gpu.NewOffscreen(dev, 1, 1)
	mistake := func() {}
	g.Sized(func(gpu.Size) {
		model.AddFill(g, &model.Stir{Salt: 9}, g.Screen())
		mistake()
		model.AddFill(g, &model.Stir{Salt: 1}, g.Screen())
	})
	frame := compile(t, g)
	for i, c := range []struct {
		want    string
		mistake func()
	}{
		{"Sized panicked: oops", func() { panic("oops") }},
		{"cannot compile or render", func() { _, err := g.Compile(t.Context()); panic(err) }},
		{"already rendering", func() { panic(frame.Render(screen)) }},
		{"", runtime.Goexit},
	} {
		screen.Resize(2+i, 2)
		mistake = c.mistake
		var err error
		onGoroutine(func() { err = frame.Render(screen) })
		if c.want != "" {
			wantError(t, err, c.want)
		}
		mistake = func() {}
		if got := picture(t, frame, screen).Pix[0]; got != 1 {
			t.Errorf("after %q the screen shows %d", c.want, got)
		}
	}
	g.Sized(func(gpu.Size) { panic(frame.Render(gpu.NewOffscreen(dev, 9, 9))) })
	_, err := g.Compile(t.Context())
	wantError(t, err, "cannot compile or render")
}

func TestFramesOfOneGraphFollowItsLatestSections(t *testing.T) {
	dev := open(t)
	g := gpu.NewGraph(dev)
	var fill model.Fill
	g.Sized(func(gpu.Size) {
		pass := gpu.NewPass(g, "fill", model.ColorTargets{Color: g.Screen()})
		fill = model.NewFill(pass)
		pass.OnDraw(func() { fill.Draw(model.Stir{}) })
	})
	a, b := compile(t, g), compile(t, g)
	small, large := gpu.NewOffscreen(dev, 2, 2), gpu.NewOffscreen(dev, 3, 3)
	must(t, errors.Join(a.Render(small), b.Render(large), b.Render(small), a.Render(small)))
}

func TestSRGBAfterCompileIsRefused(t *testing.T) {
	v := newVictim(t)
	v.graph.SRGB()
	wantError(t, v.render(nil), "compile the graph again")
	must(t, compile(t, v.graph).Render(v.screen))
}

func TestDriversRefusalOfAShaderHasThePassAndTheLine(t *testing.T) {
	v := newVictim(t)
	module := &desc.Module{
		Path: "main.wesl", Source: "@fragment fn main() -> @location(0) vec4f {\n\treturn missing;\n}\n",
		Lines: []desc.LineRun{{First: 1, From: desc.Position{File: "part.wesl", Line: 10}}},
	}
	stage := &desc.Stage{Module: module, Entry: "main", Outputs: []desc.Varying{{Scalar: desc.F32, Components: 4}}}
	g := gpu.NewGraph(v.dev)
	gpu.Pair(gpu.NewPass(g, "refused", model.ColorTargets{Color: g.Screen()}), gpu.VertexStage{}, gpu.FragmentStage{Stage: stage})
	_, err := g.Compile(t.Context())
	wantError(t, err, `pass "refused"`, "part.wesl:11: the driver refused the shader", "missing")
	v.recovers(t)

	mended := *module
	mended.Source = "@fragment fn main() -> @location(0) vec4f { return vec4f(1); }"
	must(t, sealed.Of(v.dev).Pipelines.Replace(t.Context(), module, &mended))
	if got := picture(t, compile(t, g), v.screen).Pix[0]; got != 255 {
		t.Errorf("the mended shader draws %d", got)
	}
}

func TestWritableBindingsMayNotOverlap(t *testing.T) {
	dev := open(t)
	numbers := gpu.NewArray[uint32](dev, 128)
	layers := gpu.NewTextureOf[gpu.Dim2DArray](dev, "layers", gpu.RGBA8Unorm, 1, 1, gpu.Layers(2))
	g := gpu.NewGraph(dev)
	pass := gpu.NewComputePass(g, "both")
	both := model.NewBoth(pass, model.LeftGroup{Left: numbers.At(0), Near: layers.Layer(0)}, model.RightGroup{})
	var right model.RightGroup
	pass.OnDispatch(func() {
		both.SetRightGroup(gpu.NewMaterial(right))
		both.Dispatch(gpu.Workgroups(1))
	})
	frame := compile(t, g)
	right = model.RightGroup{Right: numbers.At(0), Far: layers.Layer(1)}
	wantError(t, frame.Render(nil), `pass "both"`, `"left" and "right" both write`)
	right = model.RightGroup{Right: numbers.At(64), Far: layers.Layer(0)}
	wantError(t, frame.Render(nil), `pass "both"`, `"near" and "far" both write`)
	right.Far = layers.Layer(1)
	must(t, frame.Render(nil))
	if got, err := numbers.Read(t.Context()); err != nil || got[0] != 1 || got[64] != 2 {
		t.Errorf("the array holds %v, %v", got, err)
	}
}

func TestFailedFrameKeepsWhatWasSetInIt(t *testing.T) {
	dev := open(t)
	tailed := gpu.NewTailed[uint32, uint32](dev, 1)
	numbers := gpu.ViewArray[uint32](tailed)
	g := gpu.NewGraph(dev)
	model.AddSpread(g, model.TotalsGroup{Totals: numbers}, &model.Stir{}, g.Screen())
	gpu.AddUpload(g, "grow", tailed, func() {
		tailed.Head().Set(7)
		tailed.Tail().Set([]uint32{1, 2, 3, 4})
		panic("oops")
	})
	wantError(t, compile(t, g).Render(gpu.NewOffscreen(dev, 1, 1)), "oops")
	if got, err := numbers.Read(t.Context()); err != nil || !slices.Equal(got, []uint32{7, 1, 2, 3, 4}) {
		t.Errorf("the buffer holds %v, %v", got, err)
	}
}

func TestFailedFrameLeavesTargetsAsTheyWere(t *testing.T) {
	g := gpu.NewGraph(open(t))
	target := gpu.NewTarget(g, "target", gpu.R8Unorm, gpu.Fixed(1, 1), gpu.Persistent())
	var frames byte
	gpu.AddUpload(g, "upload", target, func() {
		frames++
		target.Write([]byte{frames})
		if frames > 1 {
			panic("oops")
		}
	})
	frame := compile(t, g)
	must(t, frame.Render(nil))
	wantError(t, frame.Render(nil), "oops")
	if got, err := target.Read(t.Context()); err != nil || got[0] != 1 {
		t.Errorf("the target holds %v, %v", got, err)
	}
}

func TestUploadWritesOnlyWhatItDeclared(t *testing.T) {
	g := gpu.NewGraph(open(t))
	target := gpu.NewTarget(g, "target", gpu.RGBA8Unorm, gpu.Fixed(2, 2), gpu.Mips(2), gpu.Keep())
	gpu.AddUpload(g, "upload", target.Mip(0), func() { target.Mip(1).Write(make([]byte, 4)) })
	wantError(t, compile(t, g).Render(nil), `pass "upload"`, "not given to AddUpload")
}

func TestBlockingCallsEndWithTheirContext(t *testing.T) {
	v := newVictim(t)
	v.recovers(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	second := func(_ any, err error) error { return err }
	for what, err := range map[string]error{
		"Open":    second(gpu.Open(ctx, testDriver)),
		"Compile": second(v.graph.Compile(ctx)),
		"Read":    second(v.group.Glaze.Read(ctx)),
		"Pixels":  second(v.group.Grain.Pixels(ctx)),
		"Image":   second(v.screen.Image(ctx)),
		"Capture": second(v.frame.Capture(ctx, v.screen, v.group.Grain)),
		"Replace": sealed.Of(v.dev).Pipelines.Replace(ctx, model.TilesModule, model.TilesModule),
	} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s returned %v", what, err)
		}
	}
	v.recovers(t)
}

var busyCorners = []model.Corner{{At: [2]uint32{0, 0}}, {At: [2]uint32{4, 0}}, {At: [2]uint32{4, 4}}, {At: [2]uint32{0, 4}}}

// filledScreen returns a graph of one pass, whose first pixel is (1, 3, 5).
func filledScreen(dev *gpu.Device) *gpu.Graph {
	g := gpu.NewGraph(dev)
	model.AddFill(g, &model.Stir{Salt: 1}, g.Screen())
	return g
}
