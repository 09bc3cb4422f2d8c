package app

import "github.com/go-gl/mathgl/mgl32"

// Events is what the user did between two frames. Places run from (0, 0) at the surface's top left to (1, 1).
type Events struct {
	Drag    mgl32.Vec2 // how far the pointer moved with its button down
	Scroll  float32    // notches of the wheel, away from the user
	Clicked bool
	Click   mgl32.Vec2 // where
	Typed   string
}

// Input gathers the events of a window or a canvas.
type Input struct {
	Events
	pointer mgl32.Vec2
	pressed bool
	travel  float32 // since the press
}

// Take returns the events so far, and forgets them.
func (in *Input) Take() Events {
	events := in.Events
	in.Events = Events{}
	return events
}

func (in *Input) move(x, y float64) {
	to := mgl32.Vec2{float32(x), float32(y)}
	if step := to.Sub(in.pointer); in.pressed {
		in.Drag, in.travel = in.Drag.Add(step), in.travel+step.Len()
	}
	in.pointer = to
}

func (in *Input) press(down bool) {
	const tremor = 0.005 // a longer way makes a drag, and not a click
	if !down && in.pressed && in.travel < tremor {
		in.Clicked, in.Click = true, in.pointer
	}
	in.pressed, in.travel = down, 0
}
