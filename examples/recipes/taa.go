package recipes

import (
	"github.com/wgslgen/wgslgen/examples/recipes/gen"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// AddTAA adds temporal anti-aliasing, and returns its result. Draw color with a camera that is shifted by Jitter.
func AddTAA(g *gpu.Graph, color, motion gpu.Texture2D[gpu.Float]) gpu.Texture2D[gpu.Float] {
	smooth := gpu.NewTarget(g, "smooth", gpu.RGBA16Float, gpu.SizeOf(color))
	gen.AddResolve(g, gen.ResolveGroup{Color: color, Motion: motion, History: smooth.Previous()}, smooth)
	return smooth
}

// Jitter returns a frame's shift in pixels, from -0.5 to 0.5. The shifts of successive frames cover a pixel evenly.
func Jitter(frame int) (x, y float32) {
	return halton(frame%8+1, 2) - 0.5, halton(frame%8+1, 3) - 0.5
}

// halton mirrors the digits of n about the point, in some base.
func halton(n, base int) float32 {
	if n == 0 {
		return 0
	}
	return (float32(n%base) + halton(n/base, base)) / float32(base)
}
