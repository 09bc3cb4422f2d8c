//go:build !js

package runtime_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	model "github.com/wgslgen/wgslgen/runtime/internal/fixture/model/gen"
	"github.com/wgslgen/wgslgen/runtime/native"
)

var longRun = flag.Int("frames", 1500, "how many frames TestLongRunStaysFlat renders")

func liveObjects(dev *gpu.Device) int { return dev.Driver().(*native.Device).Live() }

func TestBusyFrameAllocatesNothing(t *testing.T) {
	if testenv.Race() {
		t.Skip("the race detector makes sync.Pool drop values")
	}
	s := newBusyScene(open(t))
	frame := compile(t, s.graph)
	for _, switching := range []bool{false, true} {
		frames := func() {
			for i := range 300 { // more than any period in the runtime
				s.optional.Enable(!switching || i%2 == 0)
				must(t, s.render(frame))
			}
		}
		// The mean is rounded down, which leaves out the rare one that is made in cleaning up after earlier tests.
		if allocations := testing.AllocsPerRun(3, frames); allocations != 0 {
			t.Errorf("300 frames made %v allocations; a pass was being switched: %v", allocations, switching)
		}
	}
}

// overhang is a head whose array starts inside its padding, as generated code declares one.
type overhang struct {
	Count uint64
	Scale float32
}

func (overhang) TailOffset() int { return 12 }

func TestSettingAHeadWithATailOffsetAllocatesNothing(t *testing.T) {
	if testenv.Race() {
		t.Skip("the race detector makes sync.Pool drop values")
	}
	tailed, tail := gpu.NewTailed[overhang, float32](open(t), 2), []float32{1, 2}
	if allocations := testing.AllocsPerRun(20, func() {
		tailed.Set(overhang{Count: 2}, tail)
		tailed.Head().Set(overhang{Scale: 3})
	}); allocations != 0 {
		t.Errorf("it made %v allocations", allocations)
	}
	must(t, tailed.Err())
}

type footprint struct{ heap, resident, objects, goroutines int }

func footprintOf(dev *gpu.Device) footprint {
	runtime.GC()
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	var size, pages int
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil { // only Linux tells
		_, _ = fmt.Sscan(string(statm), &size, &pages)
	}
	return footprint{int(stats.HeapAlloc), pages * os.Getpagesize(), liveObjects(dev), runtime.NumGoroutine()}
}

func TestLongRunStaysFlat(t *testing.T) {
	const lap = 250
	const lingering = 16 // bind groups for an array's earlier lengths, which go after some hundred frames
	dev := open(t)
	s := newBusyScene(dev)
	frame := compile(t, s.graph)
	defer func() { frame.Close() }()
	var first footprint
	for done := lap; done <= *longRun; done += lap {
		frame = runLap(t, s, frame, done/lap, lap)
		if done != 2*lap && done%(40*lap) != 0 && done+lap <= *longRun {
			continue
		}
		now := footprintOf(dev)
		t.Logf("after %d frames: %+v", done, now)
		if done == 2*lap {
			first = now
		}
		slack := 16 << 20
		if strings.HasPrefix(dev.Info().Name, "llvmpipe") && done >= 40*lap { // over a long run it grows by about 90 MB, and then levels off
			slack += min(8<<10*done, 96<<20)
		}
		grew := now.resident > first.resident+slack && !testenv.Race()
		if grew || now.heap > first.heap+128<<10 || now.objects > first.objects+lingering || now.goroutines > first.goroutines+2 {
			t.Fatalf("the footprint grew from %+v to %+v", first, now)
		}
	}
}

// runLap renders frames among resizes, readbacks, switches, new resources and
// recompiles. It ends in the same state each time, and returns the latest frame.
func runLap(t *testing.T, s *busyScene, frame *gpu.Frame, lap, frames int) *gpu.Frame {
	const calm = 30
	for i := range frames - calm {
		switch i % 44 {
		case 0, 11:
			s.screen.Resize(8+(lap+i)%23, 8+(7*lap+i)%19)
			s.sums.Set(make([]uint32, 1+(lap*31+i)%500))
		case 5, 25:
			s.optional.Enable(i%44 == 25)
		case 15:
			_, shown := s.screen.Image(t.Context())
			_, kept := s.trail.Pixels(t.Context())
			_, summed := s.sums.Read(t.Context())
			must(t, errors.Join(shown, kept, summed))
		case 20:
			s.meshes[0].Close()
			s.meshes[0] = gpu.NewIndexedMesh(s.dev, busyCorners, []uint16{0, 1, 2, 0, 2, 3})
		case 30:
			old := frame
			if lap%10 == 1 && i < 44 { // before the next one holds its pipelines
				old.Close()
			}
			var err error
			frame, err = s.graph.Compile(t.Context())
			must(t, err)
			old.Close()
		}
		must(t, s.render(frame))
	}
	s.screen.Resize(40, 40)
	s.renderSome(t, frame, calm)
	return frame
}

// leftOver returns how many objects a closed scene leaves: the shaders, layouts, pipelines and empty group, which the device keeps.
func leftOver(t *testing.T, dev *gpu.Device) int {
	s := newBusyScene(dev)
	frame := compile(t, s.graph)
	s.renderSome(t, frame, 1)
	frame.Close()
	s.close()
	return liveObjects(dev)
}

func TestCloseReleasesEverything(t *testing.T) {
	dev := open(t)
	before := leftOver(t, dev)
	s := newBusyScene(dev)
	frame := compile(t, s.graph)
	s.renderSome(t, frame, 20)
	if liveObjects(dev) < before+20 {
		t.Fatalf("only %d objects are counted", liveObjects(dev))
	}
	for range 2 {
		frame.Close()
		s.close()
		if after := liveObjects(dev); after != before {
			t.Errorf("%d objects are alive, want %d", after, before)
		}
	}
	frame = compile(t, newBusyScene(dev).graph)
	must(t, errors.Join(dev.Close(), dev.Close()))
	frame.Close()
}

func TestDeviceKeepsOnlySomePipelinesThatNoFrameHolds(t *testing.T) {
	dev := open(t)
	counts := map[int]int{}
	for i := 1; i <= 80; i++ {
		g := gpu.NewGraph(dev)
		model.AddFill(g, &model.Stir{}, g.Screen(), gpu.WriteMask(0, desc.Channels(1+i%15)), []desc.Blend{{}, gpu.BlendAdd, gpu.BlendMin, gpu.BlendMax, gpu.BlendAlpha, gpu.BlendMultiply}[i/15])
		compile(t, g).Close()
		counts[i] = liveObjects(dev)
	}
	if counts[60] != counts[1]+59 || counts[80] != counts[64] {
		t.Errorf("after 1, 60, 64 and 80 pipelines, %d, %d, %d and %d objects are alive", counts[1], counts[60], counts[64], counts[80])
	}
}

// collectUntil runs the collector until a device has few enough objects.
func collectUntil(t *testing.T, dev *gpu.Device, most int) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); liveObjects(dev) > most; time.Sleep(time.Millisecond) {
		runtime.GC()
		if time.Now().After(deadline) {
			t.Fatalf("%d objects are alive, want %d", liveObjects(dev), most)
		}
	}
}

func TestWhatIsDroppedWithoutCloseIsReleased(t *testing.T) {
	dev := open(t)
	before := leftOver(t, dev)
	func() {
		s := newBusyScene(dev)
		frame, err := s.graph.Compile(t.Context())
		must(t, err)
		s.renderSome(t, frame, 20)
	}()
	collectUntil(t, dev, before)
}

func TestCollectorSparesWhatIsStillInUse(t *testing.T) {
	dev := open(t)
	g := gpu.NewGraph(dev)
	kept := gpu.NewTarget(g, "kept", gpu.RGBA8Unorm, gpu.Fixed(1, 1), gpu.Keep())
	model.AddFill(g, &model.Stir{Salt: 1}, kept)
	frame, err := g.Compile(t.Context())
	must(t, err)
	must(t, frame.Render(nil))
	handle := gpu.NewArrayOf(dev, []uint32{7}).Handle()
	collectUntil(t, dev, liveObjects(dev)-2) // the frame's group and values

	if texel, err := kept.Read(t.Context()); err != nil || !bytes.Equal(texel, []byte{1, 3, 5, 7}) {
		t.Errorf("the target of a dropped frame holds %v, %v", texel, err)
	}
	values, err := gpu.ImportBuffer[uint32](dev, handle, driver.Buffer{Size: 4}).Read(t.Context())
	if err != nil || values[0] != 7 {
		t.Errorf("a buffer that is known only by its handle holds %v, %v", values, err)
	}
}

func TestLargeDroppedResourcesStartACollection(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	dev := open(t)
	for range 5 {
		must(t, gpu.NewArray[uint32](dev, 16<<20).Err())
	}
	for deadline := time.Now().Add(20 * time.Second); liveObjects(dev) > 1; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%d buffers of 64 MiB are still alive", liveObjects(dev))
		}
	}
}

func TestProgramCarriesOnAfterItsDeviceIsLost(t *testing.T) {
	var want []byte // the second device shows what the first did
	for name, lose := range map[string]func(*gpu.Device){
		"destroyed": func(dev *gpu.Device) { dev.Driver().(*native.Device).Destroy() },
		"closed":    func(dev *gpu.Device) { dev.Close() },
	} {
		dev := open(t)
		s := newBusyScene(dev)
		frame := compile(t, s.graph)
		s.renderSome(t, frame, 5)
		shown := picture(t, frame, s.screen).Pix
		if want == nil {
			want = shown
		} else if !bytes.Equal(shown, want) {
			t.Errorf("%s: the graph draws otherwise on a new device", name)
		}

		lose(dev)
		_, compiled := filledScreen(dev).Compile(t.Context())
		_, read := s.sums.Read(t.Context())
		_, shot := s.screen.Image(t.Context())
		rendered, again := s.render(frame), frame.Render(s.screen)
		s.screen.Resize(20, 20)
		for what, err := range map[string]error{
			"Render": rendered, "a second Render": again, "a resized Render": frame.Render(s.screen), "Compile": compiled, "Read": read, "Image": shot,
			"NewBuffer": gpu.NewBuffer[uint32](dev).Err(), "NewMesh": gpu.NewMesh(dev, busyCorners).Err(),
			"NewTexture": gpu.NewTexture(dev, "late", gpu.RGBA8Unorm, 1, 1).Err(),
		} {
			if !errors.Is(err, gpu.ErrLost) {
				t.Errorf("%s: %s returned %v", name, what, err)
			}
		}
		frame.Close()
		s.close()
	}
}
