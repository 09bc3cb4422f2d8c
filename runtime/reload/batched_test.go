//go:build !js

package reload_test

import (
	"image/color"
	"testing"

	gpu "github.com/wgslgen/wgslgen/runtime"
	"github.com/wgslgen/wgslgen/runtime/reload/internal/fixture/gen"
)

func TestEditsReachBatchedDrawsEvenIfTheyEndTheBatching(t *testing.T) {
	p := newProgram(t)
	p.graph = gpu.NewGraph(p.dev)
	pass := gpu.NewPass(p.graph, "stripes", gen.ColorTargets{Color: p.graph.Screen()})
	stripes := gen.NewStripes(pass)
	pass.OnDraw(func() {
		for column := range uint32(4) {
			stripes.Draw(gpu.Vertices(3), column)
		}
	})
	p.compile()
	p.watch(t.Context())
	for _, edit := range []struct {
		old, new string
		factor   uint8
	}{
		{"f32(column) / 255", "f32(2 * column) / 255", 2},
		{"@location(0) green", "@location(13) green", 2}, // the row was passed there
		{"2 * column", "3 * column", 3},
		{"@location(13) green", "@location(1) green", 3},
	} {
		p.edit("stripes.wesl", edit.old, edit.new)
		p.reloads("stripes.wesl")
		for x := range uint8(4) {
			p.shows(int(x), color.NRGBA{edit.factor * x, 51, 0, 255})
		}
	}
}
