//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"flag"
	"fmt"
	"os"
	"runtime"
	"slices"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	"github.com/wgslgen/wgslgen/runtime/driver"
	dt "github.com/wgslgen/wgslgen/runtime/driver/drivertest"
)

var (
	frames = flag.Int("frames", 3000, "how many frames the test of steadiness renders")
	rounds = flag.Int("rounds", 300, "how many times each call is made with spoilt arguments")
)

// smallPasses returns a frame of an upload and passes with so many draws each.
func smallPasses(r *dt.Rig, passes, draws int) *driver.List {
	pass := dt.RenderList(dt.Cleared(r.Target("rgba8unorm")), append(
		[]driver.Command{r.Use(r.Columns())}, slices.Repeat([]driver.Command{dt.Do(driver.Draw, 0, 3, 1)}, draws)...)...)
	pass.Commands = slices.Repeat(pass.Commands, passes)
	pass.Writes = []driver.Write{{Buffer: r.Buffer(0, make([]byte, 4096)), Data: make([]byte, 4096)}}
	return pass
}

func TestSubmitDoesNotAllocate(t *testing.T) {
	if testenv.Race() {
		t.Skip("the race detector empties pools")
	}
	d := open(t)
	r := dt.NewRig(t, d)
	frame := smallPasses(r, 40, 20)
	frame.Commands[2] = dt.Do(driver.SetBlendConstant, 0)
	for _, portable := range []bool{true, false} {
		d.encoder.batch.Portable = portable
		if !portable && (runtime.GOOS != "windows" || runtime.GOARCH == "amd64") {
			frame.Commands[3] = dt.Do(driver.SetViewport, 0, dt.Floats(0, 0, 4, 4, 0, 1)...)
		}
		allocations := testing.AllocsPerRun(3, func() {
			for range submitsPerCheckpoint {
				if err := d.Submit(frame); err != nil {
					t.Fatal(err)
				}
			}
		})
		if allocations != 0 {
			t.Errorf("portable %t: %g allocations", portable, allocations)
		}
	}
}

func residentBytes(t *testing.T) int {
	text, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		t.Skip(err)
	}
	var total, resident int
	if _, err := fmt.Sscan(string(text), &total, &resident); err != nil {
		t.Fatal(err)
	}
	return resident * os.Getpagesize()
}

// TestMemoryStaysFlat never reads back, which would make the driver wait for the GPU.
func TestMemoryStaysFlat(t *testing.T) {
	d := open(t)
	r := dt.NewRig(t, d)
	frame := smallPasses(r, 2, 1)
	large := driver.Write{Buffer: r.Buffer(0, make([]byte, 256<<10)), Data: make([]byte, 256<<10)}
	for _, test := range []struct {
		name  string
		step  func() error
		slack int
	}{
		{"frames", func() error { return d.Submit(frame) }, 8 << 20},
		{"uploads with no frame", func() error { return d.WriteBuffer(large) }, 3 * bytesPerCheckpoint},
	} {
		r.Must(d.Submit(frame))
		r.Read(large.Buffer, 4) // the pipeline is compiled
		before := residentBytes(t)
		for range *frames {
			r.Must(test.step())
		}
		growth := residentBytes(t) - before
		t.Logf("%s: resident memory grew by %d KiB", test.name, growth>>10)
		if growth > test.slack {
			t.Fail()
		}
	}
}

func BenchmarkSubmit(b *testing.B) {
	for _, size := range []struct{ passes, draws int }{{12, 1}, {1, 10_000}} {
		for _, portable := range []bool{false, true} {
			b.Run(fmt.Sprintf("passes=%d/draws=%d/portable=%t", size.passes, size.draws, portable), func(b *testing.B) {
				d := open(b)
				d.encoder.batch.Portable = portable
				frame := smallPasses(dt.NewRig(b, d), size.passes, size.draws)
				b.ReportAllocs()
				for b.Loop() {
					if err := d.Submit(frame); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
