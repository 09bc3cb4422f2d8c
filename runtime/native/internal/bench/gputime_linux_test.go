//go:build cgo && (amd64 || arm64)

package bench

import (
	"bytes"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/wgslgen/wgslgen/internal/testenv"
	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/native"
	"github.com/wgslgen/wgslgen/runtime/native/internal/bench/gen"
)

// sphere returns a unit sphere of 2 × rings² triangles.
func sphere(dev *gpu.Device, rings int) gpu.Mesh {
	var points []gen.Point
	var indices []uint16
	for y := range rings + 1 {
		for x := range rings + 1 {
			u, v := float64(x)/float64(rings), float64(y)/float64(rings)
			sinU, cosU := math.Sincos(2 * math.Pi * u)
			sinV, cosV := math.Sincos(math.Pi * v)
			points = append(points, gen.Point{Position: [3]float32{float32(sinV * cosU), float32(cosV), float32(sinV * sinU)}, UV: [2]float32{float32(u), float32(v)}})
			if at, below := uint16(y*(rings+1)+x), uint16((y+1)*(rings+1)+x); x < rings && y < rings {
				indices = append(indices, at, at+1, below, below, at+1, below+1)
			}
		}
	}
	return gpu.NewIndexedMesh(dev, points, indices)
}

// litFrame returns a function that renders lit spheres at 1080p, and gives the GPU's time and the picture.
func litFrame(b *testing.B, count, rings int, radius float32, off ...gpu.Optimisation) func() (time.Duration, []byte) {
	dev, err := gpu.Open(b.Context(), testenv.Opened{Device: testenv.Device(b, native.Driver{})}, off...)
	must(b, err)
	random := rand.New(rand.NewPCG(1, 2))
	some := func() [3]float32 { return [3]float32{random.Float32(), random.Float32(), random.Float32()} }
	var lamps [8]gen.Lamp
	for i := range lamps {
		lamps[i] = gen.Lamp{Position: [3]float32{4*random.Float32() - 2, 4*random.Float32() - 2, -2}, Color: some()}
	}
	noise := image.NewGray(image.Rect(0, 0, 512, 512))
	for i := range noise.Pix {
		noise.Pix[i] = byte(random.Uint32())
	}
	balls := make([]gen.Ball, count)
	for i := range balls {
		balls[i] = gen.Ball{Transform: placed(radius, 2*random.Float32()-1, 2*random.Float32()-1, 2*random.Float32()-1), Color: some(), Roughness: 0.3 + random.Float32()/2, Textured: uint32(i % 4)}
		balls[i].Transform[10] = radius
	}
	shapes := []gpu.Mesh{sphere(dev, rings), sphere(dev, rings+1), sphere(dev, rings+2)}
	g, screen := gpu.NewGraph(dev), gpu.NewOffscreen(dev, 1920, 1080)
	pass := gpu.NewPass(g, "lit", gen.ColorTargets{Color: g.Screen(), Depth: gpu.NewTarget(g, "depth", gpu.Depth32Float)})
	lit := gen.NewLit(pass, gen.LitGroup{Lamps: gpu.NewBufferOf(dev, lamps), Grain: gpu.NewTextureFrom(dev, "grain", gpu.RGBA8Unorm, noise, gpu.Mips(gpu.AllMips))}, gpu.CullBack)
	pass.OnDraw(func() {
		for i := range balls {
			lit.Draw(shapes[i/4%len(shapes)], balls[i])
		}
	})
	frame := compile(b, g)
	return func() (time.Duration, []byte) {
		timings, err := frame.Time(b.Context(), screen)
		must(b, err)
		picture, err := screen.Image(b.Context())
		must(b, err)
		return timings[0].Time, picture.Pix
	}
}

// BenchmarkGPUTime reports the median of the GPU's own time for a pass as ns/op, and its ratio to that with batching off.
func BenchmarkGPUTime(b *testing.B) {
	for _, c := range []struct {
		name         string
		count, rings int
		radius       float32
	}{{"small-objects", 5000, 12, 0.03}, {"dense-objects", 500, 100, 0.1}, {"large-objects", 100, 24, 0.5}} {
		b.Run(c.name, func(b *testing.B) {
			batched, plain := litFrame(b, c.count, c.rings, c.radius), litFrame(b, c.count, c.rings, c.radius, gpu.Batching, gpu.MultiDraw)
			var with, without []time.Duration
			for b.Loop() {
				took, got := batched()
				plainTook, want := plain()
				if !bytes.Equal(got, want) {
					b.Fatal("batching changes the picture")
				}
				with, without = append(with, took), append(without, plainTook)
			}
			median := func(times []time.Duration) float64 { return float64(slices.Sorted(slices.Values(times))[len(times)/2]) }
			b.ReportMetric(median(with), "ns/op")
			b.ReportMetric(median(with)/median(without), "×unbatched")
		})
	}
}
