package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/wgslgen/wgslgen/examples/internal/app"
	"github.com/wgslgen/wgslgen/examples/viewer/gltf"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

const timingInterval = 0.5 // seconds

// viewer turns input into frames.
type viewer struct {
	*renderer
	input  *app.Input
	frame  *gpu.Frame
	camera camera

	animation   int // an index into the model's; one past the last is the rest pose
	paused      bool
	clock, last float32 // the animation's time, and the latest frame's

	pick       gpu.Request[[]uint32]
	timing     gpu.Request[[]gpu.Timing]
	timings    []gpu.Timing // the latest answer
	nextTiming float32      // when to ask again
}

func newViewer(ctx context.Context, dev *gpu.Device, model *gltf.Model, input *app.Input) (*viewer, error) {
	sky, err := bakeSky(ctx, dev)
	if err != nil {
		return nil, err
	}
	w := newWorld(dev, model)
	v := &viewer{renderer: newRenderer(dev, w, sky), input: input, camera: newCamera(w.corner)}
	v.describe()
	v.frame, err = v.g.Compile(ctx)
	return v, err
}

// Frame returns what Show renders.
func (v *viewer) Frame() *gpu.Frame { return v.frame }

// Show renders the frame of some time, in seconds. What it asks of the GPU is answered in a later frame.
func (v *viewer) Show(surface gpu.Surface, now float32) error {
	var size gpu.Size
	size.Width, size.Height = surface.Size()
	if size.Width == 0 || size.Height == 0 {
		return nil
	}
	if err := v.takeAnswers(); err != nil {
		return err
	}
	events := v.input.Take()
	v.update(events, size, now)
	if v.stages[overlayStage].Enabled() && now >= v.nextTiming && !v.timing.Pending() {
		v.timing, v.nextTiming = v.frame.TimeLater(), now+timingInterval
	}
	if err := v.frame.Render(surface); err != nil {
		return err
	}
	if events.Clicked {
		v.pickAt(events.Click)
	}
	return nil
}

// pickAt asks which part is at a place. The IDs may not have the surface's size, since a resize can skip a frame.
func (v *viewer) pickAt(place mgl32.Vec2) {
	if size := v.ids.Size(); size != (gpu.Size{}) {
		v.pick = gpu.TexelsLater[uint32](v.ids.Rect(texel(place.X(), size.Width), texel(place.Y(), size.Height), 1, 1))
	}
}

// texel returns the nearest of a row of texels to a place that runs from 0 to 1.
func texel(place float32, texels int) int {
	return min(max(int(place*float32(texels)), 0), texels-1)
}

// takeAnswers shows the pick and the timings, if they have come.
func (v *viewer) takeAnswers() error {
	if id, ok, err := v.pick.Poll(); ok {
		v.picked = id[0]
		v.describe()
	} else if err != nil {
		return err
	}
	if timings, ok, err := v.timing.Poll(); ok {
		v.timings = timings
		v.describe()
	} else if !errors.Is(err, errors.ErrUnsupported) { // a device need not have timestamps
		return err
	}
	return nil
}

// update acts on the input, and moves the camera and the model.
func (v *viewer) update(events app.Events, size gpu.Size, now float32) {
	for _, key := range events.Typed {
		v.press(key)
		v.describe()
	}
	if !v.paused {
		v.clock += now - v.last
	}
	v.last = now
	v.camera.orbit(events.Drag, events.Scroll)
	v.scene.View.Set(v.camera.next(size, v.stages[taaStage].Enabled()))
	v.world.pose(v.clock, v.camera.eye())
}

func (v *viewer) press(key rune) {
	switch {
	case key >= '0' && key <= '9':
		s := &v.stages[key-'0']
		s.Enable(!s.Enabled())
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
		spent := s.time(v.timings)
		v.overlay.print(s.Enabled(), fmt.Sprintf("%d %-12s %s", key%len(v.stages), s.name, milliseconds(spent, s.Enabled())))
		total += spent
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
