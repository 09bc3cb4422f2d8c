package preview

import (
	"context"
	"errors"

	gpu "github.com/wgslgen/wgslgen/runtime"
)

// A Player keeps a frame running while its files are edited. Its methods must not be called at the same time.
type Player struct {
	Screen *gpu.Offscreen

	dev   *gpu.Device
	scene *Scene // the last that could be rendered, or nil
	now   Moment
	hand  Hand // at the last frame

	resized bool // since the last frame

	loadErr, renderErr error
}

// Hand is the state of the pointer over the picture.
type Hand struct {
	At      [2]float64 // in pixels, from the top left
	Pressed bool
	Turns   float64 // of the wheel, in all
}

// NewPlayer returns a player with no frame yet.
func NewPlayer(dev *gpu.Device, width, height int, first Moment) *Player {
	return &Player{Screen: gpu.NewOffscreen(dev, width, height), dev: dev, now: first}
}

// Err returns what is wrong with the latest files, and with the latest frame.
func (p *Player) Err() error { return errors.Join(p.loadErr, p.renderErr) }

// Resize gives the screen a size. A new one empties the targets that follow it, so the frames are numbered
// from 0 again, which is when a shader that builds on its last picture draws the first.
func (p *Player) Resize(width, height int) {
	if oldWidth, oldHeight := p.Screen.Size(); width != oldWidth || height != oldHeight {
		p.Screen.Resize(width, height)
		p.resized = true
	}
}

// Refuse notes that the latest files could not be loaded. The current frame runs on.
func (p *Player) Refuse(err error) { p.loadErr = err }

// Reload runs a preview in place of the current frame, if it can be rendered. It calls swap with the new frame before it closes the old one.
func (p *Player) Reload(ctx context.Context, preview *Preview, swap func(*gpu.Frame)) {
	scene, err := preview.Compile(ctx, p.dev)
	if err != nil {
		p.loadErr = err
		return
	}
	first := p.now
	first.Frame = 0 // its targets are empty, as in any first frame
	if err := p.render(scene, first); err != nil {
		scene.Close()
		p.loadErr = err
		return
	}
	swap(scene.Frame)
	if p.scene != nil {
		p.scene.Close()
	}
	// An edit may have taken away what a flag names, and the flags cannot change, so that does not stop the frame.
	p.scene, p.now, p.loadErr, p.renderErr = scene, first, preview.Unused, nil
}

// Step renders a frame some seconds after the last. With 0 seconds it keeps the frame's number. A drag since the last orbits the camera.
func (p *Player) Step(seconds float64, hand Hand) {
	if p.scene == nil {
		return
	}
	var right, down float64
	if _, height := p.Screen.Size(); hand.Pressed && p.hand.Pressed {
		right, down = (hand.At[0]-p.hand.At[0])/float64(height), (hand.At[1]-p.hand.At[1])/float64(height)
	}
	if p.resized {
		p.now.Frame, p.resized = 0, false
	} else if seconds > 0 {
		p.now.Frame++
	}
	p.now = Moment{
		Time: p.now.Time + seconds, Step: seconds, Frame: p.now.Frame,
		Pointer: hand.At, Pressed: hand.Pressed, Camera: p.now.Camera.Orbit(right, down, hand.Turns-p.hand.Turns),
	}
	p.hand, p.renderErr = hand, p.render(p.scene, p.now)
}

func (p *Player) render(s *Scene, now Moment) error {
	width, height := p.Screen.Size()
	s.Feed(now, width, height)
	return s.Frame.Render(p.Screen)
}
