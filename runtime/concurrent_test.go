//go:build !js

package runtime_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	model "github.com/wgslgen/wgslgen/runtime/internal/fixture/model/gen"
	"github.com/wgslgen/wgslgen/runtime/internal/sealed"
	"github.com/wgslgen/wgslgen/runtime/native"
)

// gate holds up the making of pipelines.
type gate struct{ arrived, opened chan struct{} }

func newGate(w *watcher) *gate {
	g := &gate{make(chan struct{}, 100), make(chan struct{})}
	w.onPipeline = func() {
		g.arrived <- struct{}{}
		<-g.opened
	}
	return g
}

// await returns once so many pipelines are being made at the same time.
func (g *gate) await(t *testing.T, count int) {
	t.Helper()
	for i := range count {
		select {
		case <-g.arrived:
		case <-time.After(30 * time.Second):
			t.Fatalf("%d pipelines are being made, want %d", i, count)
		}
	}
}

type compiled struct {
	frame *gpu.Frame
	err   error
}

func compileInBackground(ctx context.Context, g *gpu.Graph) <-chan compiled {
	result := make(chan compiled, 1)
	go func() {
		frame, err := g.Compile(ctx)
		result <- compiled{frame, err}
	}()
	return result
}

func TestOldFrameRendersWhilePipelinesAreMadeInParallel(t *testing.T) {
	dev, w := openWatched(t)
	g, screen := filledScreen(dev), gpu.NewOffscreen(dev, 4, 4)
	old := compile(t, g)
	for _, channel := range []desc.Channels{desc.Red, desc.Green, desc.Blue} {
		model.AddFill(g, &model.Stir{Salt: 2}, g.Screen(), gpu.WriteMask(0, channel))
	}
	gate := newGate(w)
	result := compileInBackground(t.Context(), g)
	gate.await(t, 3)
	for side := 1; side < 4; side++ {
		screen.Resize(side, side)
		if got := picture(t, old, screen).Pix[:3]; !slices.Equal(got, []byte{1, 3, 5}) {
			t.Errorf("the old frame shows %v", got)
		}
	}
	close(gate.opened)
	next := <-result
	must(t, next.err)
	defer next.frame.Close()
	old.Close()
	if got := picture(t, next.frame, screen).Pix[:3]; !slices.Equal(got, []byte{2, 6, 10}) {
		t.Errorf("the new frame shows %v", got)
	}
	if made := w.counts().pipelines; made != 4 {
		t.Errorf("%d pipelines were made, want 4", made)
	}
}

func TestNoFrameMakesAPipeline(t *testing.T) {
	dev, w := openWatched(t)
	s := newBusyScene(dev)
	s.optional.Enable(false)
	frame := compile(t, s.graph)
	s.meshes[1] = gpu.NewIndexedMesh(dev, busyCorners, []uint32{0, 1, 2})
	made := w.counts().pipelines + 1 // for the pass that only Sized adds
	for i := range 6 {
		s.screen.Resize(10+i, 10)
		s.optional.Enable(i%2 == 0)
		s.renderSome(t, frame, 2)
	}
	frame.Close()
	s.renderSome(t, compile(t, s.graph), 2)
	if now := w.counts().pipelines; now != made {
		t.Errorf("frames, resizes and a second Compile made %d pipelines", now-made)
	}
}

func TestCompileThatIsCutShortLeavesNothing(t *testing.T) {
	dev, w := openWatched(t)
	g := gpu.NewGraph(dev)
	model.AddFill(g, &model.Stir{}, g.Screen(), gpu.BlendAdd) // for the shaders and layouts
	compile(t, g)
	live := w.Device.(*native.Device).Live
	before := live()
	gate := newGate(w)
	ctx, cancel := context.WithCancel(t.Context())
	result := compileInBackground(ctx, filledScreen(dev))
	gate.await(t, 1)
	cancel()
	if err := (<-result).err; !errors.Is(err, context.Canceled) {
		t.Errorf("Compile returned %v", err)
	}
	released := w.counts().releasedPipelines
	close(gate.opened)
	for deadline := time.Now().Add(30 * time.Second); w.counts().releasedPipelines == released || live() != before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d objects are alive, want %d", live(), before)
		}
	}

	gate = newGate(w)
	result = compileInBackground(t.Context(), filledScreen(dev))
	gate.await(t, 1)
	must(t, dev.Close())
	close(gate.opened)
	if err := (<-result).err; !errors.Is(err, gpu.ErrLost) {
		t.Errorf("after Close, Compile returned %v", err)
	}
}

func TestReplaceCoversWhatIsCompiledMeanwhile(t *testing.T) {
	dev, w := openWatched(t)
	screen, first := gpu.NewOffscreen(dev, 1, 1), compile(t, filledScreen(dev))
	edited := *model.ScreenModule
	edited.Source = strings.Replace(edited.Source, "vec4u(1, 3, 5, 7)", "vec4u(8, 3, 5, 7)", 1)
	var second *gpu.Frame
	var begun atomic.Bool
	w.onPipeline = func() {
		if !begun.Swap(true) {
			g := gpu.NewGraph(dev)
			model.AddFill(g, &model.Stir{Salt: 1}, g.Screen(), gpu.BlendMax)
			second = compile(t, g)
		}
	}
	must(t, sealed.Of(dev).Pipelines.Replace(t.Context(), model.ScreenModule, &edited))
	for i, frame := range []*gpu.Frame{first, second} {
		if got := picture(t, frame, screen).Pix[0]; got != 8 {
			t.Errorf("frame %d shows %d", i, got)
		}
	}
}

// TestWhatOtherGoroutinesMayDo does all that the package's comment allows beside a frame. It is for -race.
func TestWhatOtherGoroutinesMayDo(t *testing.T) {
	dev := open(t)
	s := newBusyScene(dev)
	frame := compile(t, s.graph)
	s.renderSome(t, frame, 1)
	ctx, stop := context.WithCancel(t.Context())
	var others sync.WaitGroup
	var fewest []*atomic.Int32
	for _, job := range s.sideJobs(t.Context()) {
		runs := new(atomic.Int32)
		fewest = append(fewest, runs)
		others.Go(func() {
			for ; ctx.Err() == nil; runs.Add(1) {
				if err := job(); err != nil {
					t.Error(err)
					stop()
				}
				time.Sleep(time.Millisecond)
			}
		})
	}
	defer others.Wait()
	defer stop()
	for i := 0; ctx.Err() == nil && (i < 100 || slices.ContainsFunc(fewest, func(runs *atomic.Int32) bool { return runs.Load() < 3 })); i++ {
		if i%10 == 0 {
			s.screen.Resize(8+i%7, 8)
			s.sums.Set(make([]uint32, 1+i%300))
		}
		must(t, s.render(frame))
	}
}

func (s *busyScene) sideJobs(ctx context.Context) []func() error {
	return []func() error{
		func() error {
			group, mesh := newGlazeGroup(s.dev), newSquare(s.dev)
			defer mesh.Close()
			defer group.Grain.Close()
			group.Glaze.Set(model.Glaze{Amount: 5})
			group.Grain.Write(make([]byte, 4))
			if got, err := group.Glaze.Read(ctx); err != nil || got.Amount != 5 { // and the collector closes it
				return errors.Join(errors.New("a new buffer does not hold its value"), err)
			}
			return mesh.Err()
		},
		func() error {
			_, shown := s.screen.Image(ctx)
			_, kept := s.trail.Pixels(ctx)
			_, summed := s.sums.Read(ctx)
			return errors.Join(shown, kept, summed)
		},
		func() error {
			s.optional.Enable(time.Now().UnixMilli()%2 == 0)
			return nil
		},
		func() error {
			frame, err := s.graph.Compile(ctx)
			frame.Close()
			return err
		},
		func() error {
			time.Sleep(100 * time.Millisecond) // each makes lavapipe compile again
			return sealed.Of(s.dev).Pipelines.Replace(ctx, model.TilesModule, model.TilesModule)
		},
	}
}

func TestAnythingMayBeClosedBesideAFrame(t *testing.T) {
	dev := open(t)
	for i := 0; ; i++ {
		s := newBusyScene(dev)
		frame := compile(t, s.graph)
		closers := append(slices.Clone(s.resources), frame)
		last := i == len(closers)
		s.renderSome(t, frame, 4)
		var closing sync.WaitGroup
		if last {
			closing.Go(func() { dev.Close() })
		} else {
			closing.Go(closers[i].Close)
		}
		var err error
		for err == nil {
			err = s.render(frame)
		}
		closing.Wait()
		if !errors.Is(err, gpu.ErrClosed) && !errors.Is(err, gpu.ErrLost) {
			t.Errorf("closing number %d gave %v", i, err)
		}
		if last {
			return
		}
		frame.Close()
		s.close()
	}
}
