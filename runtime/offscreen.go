package runtime

import (
	"context"
	"errors"
	"image"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Offscreen is a Surface in memory. It gets the same pixels as a window.
type Offscreen struct {
	dev           *Device
	width, height int
	texture       Texture2D[Float] // of the latest frame; it changes with dev.mu held
}

// NewOffscreen returns a surface of a size.
func NewOffscreen(dev *Device, width, height int) *Offscreen {
	return &Offscreen{dev: dev, width: width, height: height}
}

// Size returns the size in pixels.
func (s *Offscreen) Size() (width, height int) { return s.width, s.height }

// Resize sets the size of later frames.
func (s *Offscreen) Resize(width, height int) { s.width, s.height = width, height }

// Acquire is called by Render.
func (s *Offscreen) Acquire(on driver.Device, f desc.Format, width, height int) (driver.Handle, error) {
	if on != s.dev.driver {
		return 0, errors.New("the offscreen surface was made on another device")
	}
	o := s.texture.o
	if o.usable() != nil || o.Format != f || o.Size != (plan.Size{Width: width, Height: height}) {
		next := NewTexture(s.dev, "screen", Format[Float](f), width, height)
		if err := next.Err(); err != nil {
			return 0, err
		}
		s.Close()
		s.dev.mu.Lock()
		s.texture, o = next, next.o
		s.dev.mu.Unlock()
	}
	return s.dev.view(o.memory, plan.Range{Mips: 1, Layers: 1}, desc.D2, driver.AllAspects)
}

// Present is called by Render.
func (s *Offscreen) Present() error { return nil }

func (s *Offscreen) latest() Texture2D[Float] {
	s.dev.mu.Lock()
	defer s.dev.mu.Unlock()
	return s.texture
}

// Image waits for the latest frame and returns it, opaque as a window shows it.
func (s *Offscreen) Image(ctx context.Context) (*image.NRGBA, error) {
	t := s.latest()
	if t.o == nil {
		return nil, errors.New("no frame has been rendered to the offscreen surface")
	}
	picture, err := t.Image(ctx)
	return opaque(picture), err
}

// Close releases the latest frame's image. Twice is harmless.
func (s *Offscreen) Close() { s.latest().Close() }
