// Package app runs an example: in a window, on a canvas, or into a picture.
package app

import (
	"context"
	"image"

	"github.com/wgslgen/wgslgen/examples/gen"
	gpu "github.com/wgslgen/wgslgen/runtime"
)

// Update sets an example's buffers for the next frame.
type Update func(now gen.Clock)

// Build declares an example's frame.
type Build func(dev *gpu.Device) (*gpu.Graph, Update, error)

// Example is a program for Run.
type Example struct {
	Name  string
	Build Build
	// Start stands in for Build in an example that takes input, or renders its frames itself.
	Start func(ctx context.Context, dev *gpu.Device, input *Input) (Program, error)
	// Argument describes the one argument that may follow the flags, if any may.
	Argument string
	// Shaders is the folder that -live watches, from examples, if not "shaders".
	Shaders string
	// Size is that of the window or the picture, if not 1280 by 720.
	Size image.Point
	// Lead is how many seconds to play before taking a picture, if frames build on earlier ones.
	Lead float32
}

// Program is a running example.
type Program interface {
	// Show renders the frame of some time, in seconds.
	Show(surface gpu.Surface, time float32) error
	// Frame returns what Show renders.
	Frame() *gpu.Frame
}

func (e Example) start(ctx context.Context, dev *gpu.Device, input *Input) (Program, error) {
	if e.Start != nil {
		return e.Start(ctx, dev, input)
	}
	return NewPlayer(ctx, dev, e.Build)
}

// Player is the Program of an example that has a Build.
type Player struct {
	frame  *gpu.Frame
	update Update
	time   float32
}

// NewPlayer builds and compiles an example. Closing the device releases it.
func NewPlayer(ctx context.Context, dev *gpu.Device, build Build) (*Player, error) {
	graph, update, err := build(dev)
	if err != nil {
		return nil, err
	}
	frame, err := graph.Compile(ctx)
	if err != nil {
		return nil, err
	}
	return &Player{frame: frame, update: update}, nil
}

// Frame returns what Show renders.
func (p *Player) Frame() *gpu.Frame { return p.frame }

// Show renders the frame of some time, in seconds.
func (p *Player) Show(surface gpu.Surface, time float32) error {
	width, height := surface.Size()
	if width == 0 || height == 0 {
		return nil
	}
	p.update(gen.Clock{Time: time, Step: time - p.time, Aspect: float32(width) / float32(height)})
	p.time = time
	return p.frame.Render(surface)
}
