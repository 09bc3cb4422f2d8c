package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"sync"
	"sync/atomic"

	"github.com/wgslgen/wgslgen/internal/plan"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/readback"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// Offscreen is a Surface in memory. It gets the same pixels as a window.
type Offscreen struct {
	dev  *Device
	srgb desc.Format // the screen's format in sRGB

	transparent atomic.Bool

	mu     sync.Mutex
	size   Size
	closed bool
	// The image of the latest frame, and that of the frame being rendered. They differ after a resize.
	shown, acquired Texture2D[Float]
}

// NewOffscreen returns a surface of a size.
func NewOffscreen(dev *Device, width, height int) *Offscreen {
	return &Offscreen{dev: dev, srgb: dev.Info().ScreenFormat + "-srgb", size: Size{width, height}}
}

func (s *Offscreen) orNone() *Offscreen {
	if s == nil {
		return &Offscreen{}
	}
	return s
}

// Size returns the size in pixels.
func (s *Offscreen) Size() (width, height int) {
	s = s.orNone()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.size.Width, s.size.Height
}

// Resize sets the size of later frames.
func (s *Offscreen) Resize(width, height int) {
	s = s.orNone()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.size = Size{width, height}
}

// SetTransparent has Image keep the screen's alpha, and take its colours as premultiplied by that, as a
// transparent window or canvas does. The screen still starts opaque, unless a pass clears it to another colour.
func (s *Offscreen) SetTransparent(on bool) { s.orNone().transparent.Store(on) }

var errOffscreenClosed = fmt.Errorf("cannot use the offscreen surface: %w", ErrClosed)

// Acquire is called by Render.
func (s *Offscreen) Acquire(on driver.Device, f desc.Format, width, height int) (driver.Handle, error) {
	m, err := s.acquire(on, f, width, height)
	if err != nil {
		return 0, err
	}
	return m.View(store.OneImage, desc.D2, driver.AllAspects)
}

// AcquireTwins is called by Render.
func (s *Offscreen) AcquireTwins(on driver.Device, width, height int) (plain, srgb driver.Handle, err error) {
	m, err := s.acquire(on, s.orNone().srgb, width, height)
	if err == nil {
		plain, err = m.PlainView()
	}
	if err == nil {
		srgb, err = m.View(store.OneImage, desc.D2, driver.AllAspects)
	}
	return plain, srgb, err
}

func (s *Offscreen) acquire(on driver.Device, f desc.Format, width, height int) (*store.Memory, error) {
	s = s.orNone()
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closed:
		return nil, errOffscreenClosed
	case on != s.dev.Driver():
		return nil, errors.New("the offscreen surface was made on another device")
	}
	s.acquired = s.shown
	if o := s.shown.o; o == nil || o.Format != f || o.Size != (plan.Size{Width: width, Height: height}) {
		s.acquired = NewTexture(s.dev, "screen", Format[Float](f), width, height)
	}
	m := s.acquired.o.Memory()
	if m == nil {
		return nil, cmp.Or(s.acquired.Err(), store.ErrUnset)
	}
	return m, nil
}

// Present is called by Render.
func (s *Offscreen) Present() error {
	s = s.orNone()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shown != s.acquired {
		s.shown.Close()
		s.shown = s.acquired
	}
	return nil
}

// Image waits for the latest frame and returns it as a window shows it: opaque, unless SetTransparent says otherwise.
func (s *Offscreen) Image(ctx context.Context) (*image.NRGBA, error) {
	pending, err := s.startImage(ctx)
	if err != nil {
		return nil, err
	}
	if s.transparent.Load() {
		return pending.TransparentPicture(ctx)
	}
	return pending.OpaquePicture(ctx)
}

func (s *Offscreen) startImage(ctx context.Context) (*readback.Download, error) {
	s = s.orNone()
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closed:
		return nil, errOffscreenClosed
	case s.shown.o == nil:
		return nil, errors.New("no frame has been rendered to the offscreen surface")
	}
	return s.shown.download(ctx, readback.AsScreen)
}

// Closed reports whether Close has been called.
func (s *Offscreen) Closed() bool {
	s = s.orNone()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closed
}

// Close releases the latest frame's image. Twice is harmless.
func (s *Offscreen) Close() {
	s = s.orNone()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.shown.Close()
	s.acquired.Close()
}
