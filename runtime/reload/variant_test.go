//go:build !js

package reload_test

import (
	"image/color"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/reload/internal/fixture/gen"
)

func TestEditsReachVariants(t *testing.T) {
	p := newProgram(t)
	pass := gpu.NewPass(p.graph, "shine", gen.ColorTargets{Color: p.graph.Screen()})
	shine := gen.NewShine(pass)
	columns := []gpu.Option{nil, gpu.Override("gain", 2), gen.WarmFeature(true)}
	pass.OnDraw(func() {
		for x, option := range columns {
			pass.SetScissor(x, 0, 1, 4)
			shine.Variant(option).Draw()
		}
	})
	shows := func(reds ...uint8) {
		t.Helper()
		for x, red := range reds {
			p.shows(x, color.NRGBA{R: red, A: 255})
		}
	}
	p.compile()
	shows(20, 40, 60)
	p.watch(t.Context())

	p.edit("shine.wesl", "20.0", "30.0")
	p.reloads("shine.wesl", "shine.wesl") // once for each combination in use
	shows(30, 60, 70)
	p.edit("shine.wesl", "+= 40", "+= 50")
	p.reloads("shine.wesl")
	shows(30, 60, 80)

	columns = append(columns, gen.CoolFeature(true)) // a combination that is first used after the edits
	p.reloads("shine.wesl")
	shows(30, 60, 80, 20)
}
