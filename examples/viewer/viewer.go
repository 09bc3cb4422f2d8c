package main

import (
	"context"
	"fmt"
	"time"

	"github.com/wgslgen/wgslgen/examples/internal/app"
	"github.com/wgslgen/wgslgen/examples/viewer/gen"
	"github.com/wgslgen/wgslgen/examples/viewer/gltf"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// viewer turns input into frames.
type viewer struct {
	*renderer
	ctx    context.Context
	input  *app.Input
	frame  *gpu.Frame
	camera camera

	animation   int // an index into the model's; one past the last is the rest pose
	paused      bool
	clock, last float32 // the animation's time, and the latest frame's
	measured    float32 // when the passes were last timed
	picked      uint32
}

func newViewer(ctx context.Context, dev *gpu.Device, model *gltf.Model, input *app.Input) (*viewer, error) {
	sky, err := bakeSky(ctx, dev)
	if err != nil {
		return nil, err
	}
	w := newWorld(dev, model)
	return &viewer{renderer: newRenderer(dev, w, sky), ctx: ctx, input: input, camera: newCamera(w.corner)}, nil
}

// Show renders the frame of some time, in seconds.
func (v *viewer) Show(surface gpu.Surface, now float32) error {
	var size gpu.Size
	if size.Width, size.Height = surface.Size(); size.Width == 0 || size.Height == 0 {
		return nil
	}
	events := v.input.Take()
	for _, key := range events.Typed {
		v.press(key)
	}
	if events.Clicked {
		v.selection.Set(gen.Selection{Pixel: [2]uint32{uint32(events.Click.X() * float32(size.Width)), uint32(events.Click.Y() * float32(size.Height))}})
	}
	v.picking.Enable(events.Clicked)
	if !v.paused {
		v.clock += now - v.last
	}
	v.last = now

	v.camera.orbit(events.Drag, events.Scroll)
	v.view.Set(v.camera.next(size, v.stages[taaStage].on))
	v.world.pose(v.clock, v.camera.eye())
	if err := v.compileNewVariants(); err != nil {
		return err
	}
	return v.render(surface, events.Clicked, events.Typed != "")
}

func (v *viewer) press(key rune) {
	switch {
	case key >= '0' && key <= '9':
		v.stages[key-'0'].toggle()
	case key == ' ':
		v.paused = !v.paused
	case key == 'a':
		v.animation, v.clock = (v.animation+1)%(len(v.world.model.Animations)+1), 0
		v.world.play(v.animation)
	}
}

// describe rewrites the overlay.
func (v *viewer) describe() {
	v.overlay.clear()
	var total time.Duration
	for key := 1; key <= len(v.stages); key++ {
		s := &v.stages[key%len(v.stages)]
		v.overlay.print(s.on, fmt.Sprintf("%d %-12s %s", key%len(v.stages), s.name, milliseconds(s.time, s.on)))
		total += s.time
	}
	v.overlay.print(true, fmt.Sprintf("  %-12s %s", "on the GPU", milliseconds(total, true)))
	v.overlay.print(true, "")
	if len(v.world.model.Animations) > 0 {
		v.overlay.print(!v.paused, "a, space: "+v.world.animation.Name)
	}
	v.overlay.print(true, "drag, wheel: orbit")
	if v.picked == 0 {
		v.overlay.print(true, "click: pick")
	} else {
		v.overlay.print(true, "picked: "+v.world.model.Parts[v.picked-1].Node.Name)
	}
}

func milliseconds(d time.Duration, on bool) string {
	switch {
	case !on:
		return "      off"
	case d == 0: // not timed yet, or the device has no timestamps
		return "        -"
	}
	return fmt.Sprintf("%6.2f ms", d.Seconds()*1000)
}
