//go:build cgo && (amd64 || arm64)

package bench

import (
	"context"
	"fmt"
	"image"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native"
	"github.com/wgslgen/wgslgen/runtime/native/internal/bench/gen"
)

// These benchmarks report time by the clock, waits for the GPU included.

func postGraph(dev *gpu.Device, passes int, seed func(int) int) *gpu.Graph {
	g := gpu.NewGraph(dev)
	addPost(g, gpu.NewBuffer[[4]float32](dev), passes, seed)
	return g
}

// BenchmarkCompile checks and plans passes whose pipelines are made already.
func BenchmarkCompile(b *testing.B) {
	for _, passes := range []int{10, 100, 1000, 10_000} {
		b.Run(fmt.Sprint(passes, "-passes"), func(b *testing.B) {
			g := postGraph(open(b), passes, onePipeline)
			defer compile(b, g).Close()
			for b.Loop() {
				compile(b, g).Close()
			}
		})
	}
}

// serial is a device that makes one pipeline at a time.
type serial struct {
	driver.Device
	sync.Mutex
}

func (s *serial) CreateRenderPipeline(ctx context.Context, p *driver.RenderPipeline) (driver.Handle, error) {
	s.Lock()
	defer s.Unlock()
	return s.Device.CreateRenderPipeline(ctx, p)
}

// BenchmarkPipelines compiles 32 pipelines that no cache of the driver has seen.
func BenchmarkPipelines(b *testing.B) {
	for _, name := range []string{"parallel", "serial"} {
		b.Run(name, func(b *testing.B) {
			device := testenv.Device(b, native.Driver{})
			if name == "serial" {
				device = &serial{Device: device}
			}
			dev := openOn(b, device)
			for b.Loop() {
				compile(b, postGraph(dev, 32, func(int) int { return rand.IntN(1 << 24) })).Close()
			}
		})
	}
}

// BenchmarkResize renders frames of a new size each, beside frames of one size.
func BenchmarkResize(b *testing.B) {
	for _, passes := range []int{10, 1000} {
		for step, name := range []string{"steady", "resized"} {
			b.Run(fmt.Sprint(passes, "-passes/", name), func(b *testing.B) {
				dev := open(b)
				frame, screen := compile(b, postGraph(dev, passes, onePipeline)), gpu.NewOffscreen(dev, 16, 16)
				must(b, frame.Render(screen))
				for i := 1; b.Loop(); i++ {
					screen.Resize(16+i%2*step, 16)
					must(b, frame.Render(screen))
				}
			})
		}
	}
}

func BenchmarkBuffer(b *testing.B) {
	for _, size := range []int{64, 16 << 20} {
		values := make([]uint32, size/4)
		transfer(b, fmt.Sprint("Set/", size, "-bytes"), size, func(dev *gpu.Device) func() error {
			array := gpu.NewArrayOf(dev, values)
			return func() error { array.Set(values); return array.Err() }
		})
		transfer(b, fmt.Sprint("Read/", size, "-bytes"), size, func(dev *gpu.Device) func() error {
			array := gpu.NewArrayOf(dev, values)
			return func() error { _, err := array.Read(b.Context()); return err }
		})
	}
}

func BenchmarkTexture(b *testing.B) {
	for _, side := range []int{16, 2048} {
		picture := image.NewNRGBA(image.Rect(0, 0, side, side))
		for i := range picture.Pix {
			picture.Pix[i] = byte(i * i >> 3)
		}
		run := func(name string, f gpu.Format[gpu.Float], mips int, call func(gpu.Texture2D[gpu.Float]) error) {
			transfer(b, fmt.Sprint(name, "/", side, "-square"), len(picture.Pix), func(dev *gpu.Device) func() error {
				t := gpu.NewTexture(dev, name, f, side, side, gpu.Mips(mips))
				return func() error { return call(t) }
			})
		}
		write := func(t gpu.Texture2D[gpu.Float]) error { t.WriteImage(picture); return t.Err() }
		read := func(t gpu.Texture2D[gpu.Float]) error { _, err := t.Image(b.Context()); return err }
		run("WriteImage", gpu.RGBA8Unorm, 1, write)
		run("WriteImage-mips", gpu.RGBA8UnormSRGB, gpu.AllMips, write)
		run("Image", gpu.BGRA8Unorm, 1, read)
		run("Image-half-floats", gpu.RGBA16Float, 1, read)
	}
}

func transfer(b *testing.B, name string, bytes int, prepare func(*gpu.Device) func() error) {
	b.Run(name, func(b *testing.B) {
		call := prepare(open(b))
		must(b, call())
		b.SetBytes(int64(bytes))
		for b.Loop() {
			must(b, call())
		}
	})
}

// BenchmarkDispatch reports the CPU time of a frame of dispatches with a value each.
func BenchmarkDispatch(b *testing.B) {
	for _, dispatches := range []int{1, 1000} {
		b.Run(fmt.Sprint(dispatches), func(b *testing.B) {
			dev := open(b)
			g, counts := gpu.NewGraph(dev), gpu.NewArray[uint32](dev, 1)
			pass := gpu.NewComputePass(g, "count")
			count := gen.NewCount(pass, gen.CountsGroup{Counts: counts})
			pass.OnDispatch(func() {
				for range dispatches {
					count.Dispatch(gpu.Workgroups(1), 3)
				}
			})
			frame := compile(b, g)
			r := renderer{device: dev.Driver().(*native.Device), render: func() { must(b, frame.Render(nil)) }}
			r.render()
			var cost float64
			for b.Loop() {
				cost += float64(r.cost())
			}
			b.ReportMetric(cost/float64(b.N), "ns/op")
			if got, err := counts.Read(b.Context()); err != nil || int(got[0]) != 3*dispatches*(b.N+1) {
				b.Fatalf("the count is %v (%v)", got, err)
			}
		})
	}
}
