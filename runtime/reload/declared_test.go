//go:build !js

package reload_test

import (
	"image/color"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/reload/internal/fixture/gen"
)

func TestAnEditCanUseMoreOfADeclaredGroup(t *testing.T) {
	p := newProgram(t)
	p.graph = gpu.NewGraph(p.dev)
	detail := gpu.NewTarget(p.graph, "detail", gpu.RGBA8Unorm)
	gen.AddUnder(p.graph, detail) // nothing needs this pass until the edit
	ignored := gpu.Preset(gen.WarmFeature(true), gen.GlazeOverrides{Spare: new(float32(2))})
	gen.AddGlaze(p.graph, gen.LookGroup{Base: gpu.NewBufferOf[float32](p.dev, 0.2), Detail: detail}, p.graph.Screen(), ignored)
	p.compile()
	p.watch(t.Context())
	p.shows(0, color.NRGBA{51, 0, 0, 255})

	const sample = "textureSample(detail, taps, vec2f()).g"
	p.edit("glaze.wesl", "0.0", sample)
	p.reloads("glaze.wesl")
	p.shows(0, color.NRGBA{51, generated.G, 0, 255})

	p.edit("glaze.wesl", "base,", "unset,")
	p.refuses(`"unset"`, "not set")
	p.edit("glaze.wesl", "unset,", "elsewhere,")
	p.refuses("binding 0 of group 1", "regenerate and restart")
	p.shows(0, color.NRGBA{51, generated.G, 0, 255})

	p.edit("glaze.wesl", "elsewhere, "+sample, "2 * base, 0.0")
	p.reloads("glaze.wesl")
	p.shows(0, color.NRGBA{102, 0, 0, 255})
}
