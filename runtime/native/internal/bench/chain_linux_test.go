//go:build cgo && (amd64 || arm64)

package bench

import (
	"bytes"
	"testing"
	"time"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/native"
	"github.com/wgslgen/wgslgen/runtime/native/internal/bench/gen"
)

const chainSteps = 48

// A chain adds small steps to a graph, with a pass for each or all in one, and returns how to read their result.
type chain func(t testing.TB, dev *gpu.Device, g *gpu.Graph, inOnePass bool) (result func() []byte)

func dispatchChain(t testing.TB, dev *gpu.Device, g *gpu.Graph, inOnePass bool) func() []byte {
	group := gen.CountsGroup{Counts: gpu.NewArray[uint32](dev, 1)}
	if inOnePass {
		pass := gpu.NewComputePass(g, "all")
		count := gen.NewCount(pass, group)
		pass.OnDispatch(func() {
			for i := range uint32(chainSteps) {
				count.Dispatch(gpu.Workgroups(1), i)
			}
		})
	}
	for i := uint32(0); i < chainSteps && !inOnePass; i++ {
		gen.AddCount(g, group, new(i), gpu.Workgroups(1))
	}
	return func() []byte {
		counts, err := group.Counts.Read(t.Context())
		must(t, err)
		return bytesOf(counts)
	}
}

func drawChain(t testing.TB, _ *gpu.Device, g *gpu.Graph, inOnePass bool) func() []byte {
	target := gpu.NewTarget(g, "image", gpu.RGBA8Unorm, gpu.Fixed(16, 16), gpu.Keep())
	tone := func(i int) [4]float32 { return [4]float32{float32(i%3) / 255, float32(i%5) / 255, 1.0 / 255, 0} }
	if inOnePass {
		pass := gpu.NewPass(g, "all", gen.ColorTargets{Color: target})
		tint := gen.NewTint(pass, gpu.BlendAdd)
		pass.OnDraw(func() {
			for i := range chainSteps {
				tint.Draw(tone(i))
			}
		})
	}
	for i := 0; i < chainSteps && !inOnePass; i++ {
		gen.AddTint(g, new(tone(i)), target, gpu.BlendAdd)
	}
	return func() []byte {
		texels, err := target.Read(t.Context())
		must(t, err)
		return texels
	}
}

func (c chain) renderer(t testing.TB, inOnePass bool) renderer {
	dev := open(t)
	g := gpu.NewGraph(dev)
	result := c(t, dev, g, inOnePass)
	frame := compile(t, g)
	return renderer{dev.Driver().(*native.Device), func() { must(t, frame.Render(nil)) }, result}
}

// BenchmarkChain reports the CPU time of a frame with a pass for each step, and its ratio to the same steps put in one pass by hand.
func BenchmarkChain(b *testing.B) {
	for name, c := range map[string]chain{"dispatches": dispatchChain, "draws": drawChain} {
		b.Run(name, func(b *testing.B) {
			ways := [...]renderer{c.renderer(b, false), c.renderer(b, true)}
			var costs [len(ways)][]time.Duration
			turn := func() {
				for i, way := range ways {
					costs[i] = append(costs[i], way.cost())
				}
			}
			for range warmUp {
				turn()
			}
			if !bytes.Equal(ways[0].pixels(), ways[1].pixels()) {
				b.Fatal("the results differ")
			}
			clear(costs[:])
			for b.Loop() {
				turn()
			}
			b.ReportMetric(median(costs[0]), "ns/op")
			b.ReportMetric(median(costs[0])/median(costs[1]), "×one-pass")
		})
	}
}
