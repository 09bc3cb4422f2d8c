package record

import (
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/pipeline"
)

const moveSource = `
@group(0) @binding(0) var source: texture_2d<f32>;

@vertex
fn triangle(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
	return vec4f(f32(index >> 1u) * 4.0 - 1.0, f32(index & 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn move_screen(@builtin(position) at: vec4f) -> @location(0) vec4f {
	return textureLoad(source, vec2u(at.xy), 0);
}`

// moveScreen gives a derived step the draw that takes the screen's contents from one texture to another.
func (r *Recorder) moveScreen() error {
	to, from := &r.step.Uses[0], &r.step.Uses[1]
	f := r.Plan.Stores[to.Store].Format
	mover, err := r.dev.movers.get(f, func() (pipeline.Own, error) {
		return r.dev.Pipelines.Own(r.dev.Alive, "move_screen", moveSource, desc.Binding{Dimension: desc.D2, Sample: desc.UnfilterableFloat}, f)
	})
	if err != nil {
		return err
	}
	view, err := r.Stores[from.Store].View(from.Range, desc.D2, driver.AllAspects)
	if err != nil {
		return err
	}
	r.entries = append(r.entries[:0], driver.GroupEntry{Kind: driver.KindView, Handle: view})
	group, err := r.dev.groups.Group(driver.Group{Label: r.step.Name, Layout: mover.Layout, Entries: r.entries})
	commands := mover.Commands(group, pipeline.Triangle(0, 0))
	r.body = append(r.body, commands[:]...)
	return err
}
