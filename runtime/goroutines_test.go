//go:build !js

package runtime_test

import (
	"errors"
	"slices"
	"sync"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/driver"
	model "github.com/wgslgen/wgslgen/runtime/internal/fixture/model/gen"
	"github.com/wgslgen/wgslgen/runtime/internal/fixture/rules/gen"
)

func TestGoroutinesShareADevice(t *testing.T) {
	dev := open(t)
	square, glaze := newSquare(dev), gpu.NewMaterial(newGlazeGroup(dev))
	var all sync.WaitGroup
	for n := range uint32(8) {
		all.Go(func() {
			counts, screen, g := gpu.NewArray[uint32](dev, 1), gpu.NewOffscreen(dev, model.Grid, model.Grid), gpu.NewGraph(dev)
			gen.AddCount(g, gen.CountsGroup{Counts: counts}, gpu.Over(counts))
			pass := gpu.NewPass(g, "squares", model.ColorTargets{Color: g.Screen()})
			single := model.NewSingle(pass, model.GlazeGroup{})
			pass.OnDraw(func() {
				single.SetGlazeGroup(glaze)
				for range 40 {
					single.Draw(square, model.Place{Tone: n})
				}
			})
			frame, err := g.Compile(t.Context())
			for i := uint32(0); i < 30 && err == nil; i++ {
				counts.Set(slices.Repeat([]uint32{n + i}, 1+int(i%3)*500))
				err = frame.Render(screen)
				wantValues(t, counts.Slice(0, 1), n+i+1)
			}
			if shown, imageErr := screen.Image(t.Context()); errors.Join(err, imageErr) != nil || uint32(shown.Pix[0]) != n {
				t.Errorf("goroutine %d has the wrong picture: %v", n, errors.Join(err, imageErr))
			}
			frame.Close()
		})
	}
	all.Wait()
}

func TestAGraphRendersOneFrameAtATime(t *testing.T) {
	v := newVictim(t)
	second := compile(t, v.graph)
	must(t, v.render(func() {
		for _, frame := range []*gpu.Frame{v.frame, second} {
			var err error
			onGoroutine(func() { err = frame.Render(v.screen) })
			wantError(t, err, "already rendering")
		}
	}))
}

func TestReadsDuringResizesSeeWholeFrames(t *testing.T) {
	dev := open(t)
	g, screen := filledScreen(dev), gpu.NewOffscreen(dev, 2, 2)
	kept, history := gpu.NewTarget(g, "kept", gpu.RGBA8Unorm, gpu.Keep()), gpu.NewTarget(g, "history", gpu.RGBA8Unorm, gpu.Keep())
	gpu.AddCopy(g, "recall", kept, history.Previous())
	model.AddFill(g, &model.Stir{Salt: 1}, history)
	model.AddFill(g, &model.Stir{Salt: 1}, kept)
	gpu.AddUpload(g, "read", gpu.NewArray[uint32](dev, 1), func() {
		onGoroutine(func() {
			for _, target := range []gpu.Texture2D[gpu.Float]{kept, history} {
				if texels, err := target.Read(t.Context()); err == nil && texels[0] != 1 {
					t.Errorf("a read during a frame gave %v", texels)
				}
			}
		})
	})
	frame := compile(t, g)
	for side := range 6 {
		screen.Resize(1+side, 2)
		must(t, frame.Render(screen))
	}
}

func TestOverlappingFramesDoNotHoldUpReleases(t *testing.T) {
	dev := open(t)
	// begin starts a frame, which stays in its function until the returned one is called.
	begin := func() (end func()) {
		g, inside, leave, done := gpu.NewGraph(dev), make(chan bool), make(chan bool), make(chan error)
		gpu.AddUpload(g, "wait", gpu.NewArray[uint32](dev, 1), func() { inside <- true; <-leave })
		frame := compile(t, g)
		go func() { done <- frame.Render(nil) }()
		<-inside
		return func() {
			close(leave)
			must(t, <-done)
		}
	}
	endFirst := begin()
	gpu.NewArray[uint32](dev, 1).Close()
	endSecond := begin()
	defer endSecond()
	before := liveObjects(dev)
	endFirst()
	if liveObjects(dev) != before-1 {
		t.Errorf("of %d objects, %d are alive after the last frame that could use the closed one", before, liveObjects(dev))
	}
}

func TestDroppedFrameIsReleasedThoughItsFunctionReachesIt(t *testing.T) {
	dev := open(t)
	drop := func() {
		g := gpu.NewGraph(dev)
		target := gpu.NewTarget(g, "target", gpu.RGBA8Unorm)
		pass := gpu.NewPass(g, "fill", model.ColorTargets{Color: target})
		fill, frame := model.NewFill(pass), (*gpu.Frame)(nil)
		pass.OnDraw(func() { fill.Draw(model.Stir{Salt: uint32(len(frame.Needs().Features))}) })
		gpu.AddCopy(g, "show", g.Screen(), target)
		frame, err := g.Compile(t.Context())
		screen := gpu.NewOffscreen(dev, 2, 2)
		must(t, errors.Join(err, frame.Render(screen)))
	}
	drop()
	one := liveObjects(dev)
	for range 10 {
		drop()
	}
	collectUntil(t, dev, one)
}

func TestClosingOneImportOfAHandleSparesAFrameWithAnother(t *testing.T) {
	dev := open(t)
	described := driver.Buffer{Label: "foreign", Size: 8, Usage: driver.BufferStorage | driver.BufferCopySrc}
	handle, err := dev.Driver().CreateBuffer(described)
	must(t, err)
	defer dev.Driver().Release(driver.KindBuffer, handle)
	counting := func(then func(imported gpu.Array[uint32])) (*gpu.Frame, gpu.Array[uint32]) {
		g, imported := gpu.NewGraph(dev), gpu.ImportBuffer[uint32](dev, handle, described)
		pass := gpu.NewComputePass(g, "count")
		count := gen.NewCount(pass, gen.CountsGroup{Counts: imported})
		pass.OnDispatch(func() {
			count.Dispatch(gpu.Over(imported))
			then(imported)
		})
		return compile(t, g), imported
	}
	recorded, firstEnded, result := make(chan struct{}), make(chan struct{}), make(chan error)
	second, counts := counting(func(gpu.Array[uint32]) {
		close(recorded)
		<-firstEnded
	})
	first, _ := counting(func(imported gpu.Array[uint32]) {
		imported.Close()
		go func() { result <- second.Render(nil) }()
		<-recorded
	})
	err = first.Render(nil)
	close(firstEnded)
	must(t, errors.Join(err, <-result))
	if got, err := counts.Read(t.Context()); err != nil || !slices.Equal(got, []uint32{2, 2}) {
		t.Errorf("the buffer holds %v, %v", got, err)
	}
}
