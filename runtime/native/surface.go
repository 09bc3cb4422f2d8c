//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// Surface draws on a window. It fills [driver.Surface], [driver.TwinSurface]
// and [driver.HDRSurface], and follows whichever device last drew on it.
type Surface struct {
	window Window
	size   func() (width, height int)

	mu     sync.Mutex
	closed bool
	style  style
	device *Device

	// The device's lock guards the rest, as closing the device detaches the surface.
	surface    wgpu.Object
	configured configuration // zero when it must be configured again
	// canvas, unless zero, is drawn on in place of the window's image, and copied to that.
	// Not every window's image can be viewed in two formats, and the library aborts if not.
	canvas     driver.Handle
	texture    wgpu.Object      // the acquired image
	extent     [3]int           // of the acquired image
	views      [2]driver.Handle // in the configured format, and in its twin
	submission uintptr          // the last one before the image was acquired
}

// NewSurface makes a surface of a window whose size in pixels the function
// returns. Close it before the window is destroyed.
func NewSurface(window Window, size func() (width, height int)) (*Surface, error) {
	switch {
	case !window.complete:
		return nil, errors.New("a handle of the window is zero")
	case window.system != runtime.GOOS:
		return nil, fmt.Errorf("the window is of a kind for %s, not %s", window.system, runtime.GOOS)
	case size == nil:
		return nil, errors.New("the window has no size function")
	}
	return &Surface{window: window, size: size}, nil
}

// Size returns the window's size in pixels.
func (s *Surface) Size() (width, height int) { return s.size() }

// SetPresentMode sets when later frames are shown.
func (s *Surface) SetPresentMode(mode PresentMode) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.style.mode = mode
}

// SetTransparent says whether later frames let the desktop show through, by their premultiplied
// alpha. The window must have been made for that. Where the system cannot, it stays opaque.
func (s *Surface) SetTransparent(transparent bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.style.transparent = transparent
}

// HasHDR reports whether the window shows colours brighter than white in [driver.HDRFormat]. On Windows it never does.
func (s *Surface) HasHDR(on driver.Device) (has bool) {
	return s.with(on, func() error {
		has = s.offer().has(driver.HDRFormat) && s.window.mayShowHDR()
		return nil
	}) == nil && has
}

// Acquire returns a view of the next image.
func (s *Surface) Acquire(on driver.Device, format desc.Format, width, height int) (driver.Handle, error) {
	views, err := s.next(on, configuration{format: format, width: width, height: height})
	return views[0], err
}

// AcquireTwins returns a plain and an sRGB view of the next image.
func (s *Surface) AcquireTwins(on driver.Device, width, height int) (plain, srgb driver.Handle, err error) {
	views, err := s.next(on, configuration{format: screenFormat, twins: true, width: width, height: height})
	return views[0], views[1], err
}

// with moves the surface to a device, and calls do with both locked.
func (s *Surface) with(on driver.Device, do func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	d, ok := on.(*Device)
	switch {
	case !ok:
		return fmt.Errorf("a native window cannot be drawn on by a %T", on)
	case s.closed:
		return errors.New("the window is closed")
	case s.device != d:
		s.leaveDevice()
		s.device = d
	}
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	if err := d.probe(); err != nil {
		return err
	}
	return do()
}

func (s *Surface) next(on driver.Device, want configuration) (views [2]driver.Handle, err error) {
	err = s.with(on, func() error {
		want.style = s.style
		if want.width <= 0 || want.height <= 0 {
			return driver.ErrNoImage
		}
		s.dropImage(false)
		err := s.acquire(want)
		if errors.Is(err, driver.ErrNoImage) && s.configured == (configuration{}) { // it was outdated
			err = s.acquire(want)
		}
		views = s.views
		return err
	})
	return views, err
}

func (s *Surface) acquire(want configuration) (err error) {
	d := s.device
	if s.configured != want {
		if err := s.configure(want); err != nil {
			return err
		}
	}
	image := new(wgpu.SurfaceTexture)
	wgpu.C.SurfaceGetCurrentTexture.Call(s.surface, uintptr(unsafe.Pointer(image)))
	switch image.Status {
	case wgpu.SurfaceGetCurrentTextureStatusSuccessOptimal:
	case wgpu.SurfaceGetCurrentTextureStatusSuccessSuboptimal, wgpu.SurfaceGetCurrentTextureStatusOutdated:
		s.configured = configuration{}
	case wgpu.SurfaceGetCurrentTextureStatusTimeout:
	case wgpu.SurfaceGetCurrentTextureStatusLost:
		s.detach()
	default:
		s.configured = configuration{}
		return cmp.Or(d.probe(), errors.New("the window's image cannot be acquired"))
	}
	if image.Texture == 0 {
		return driver.ErrNoImage
	}
	s.texture, s.submission, s.extent = image.Texture, d.progress.last, [3]int{want.width, want.height, 1}
	s.views[0], err = s.view(want.format)
	if err == nil && want.twins {
		s.views[1], err = s.view(driver.Twin(want.format))
	}
	return err
}

func (s *Surface) view(format desc.Format) (driver.Handle, error) {
	return build(&checker{device: s.device}, driver.KindView, wgpu.C.TextureCreateView, cmp.Or(uintptr(s.canvas), s.texture), &wgpu.TextureViewDescriptor{
		Label: wgpu.View("screen"), Format: wgpu.TextureFormat.Values[string(format)], MipLevelCount: 1, ArrayLayerCount: 1,
	})
}

// Present shows the acquired image. If nothing has been submitted since, the window keeps its picture.
func (s *Surface) Present() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.device
	if d == nil {
		return errNotAcquired
	}
	if err := d.enter(); err != nil {
		return err
	}
	defer d.leave()
	if s.texture == 0 {
		return errNotAcquired
	}
	drawn, err := s.submission != d.progress.last, error(nil)
	if drawn && s.canvas != 0 {
		err = s.copyCanvas()
	}
	s.dropImage(drawn && err == nil)
	return cmp.Or(d.faults.lost(), err)
}

// copyCanvas fills the acquired image, which is an object of the device for as long as that takes.
func (s *Surface) copyCanvas() error {
	d, image := s.device, driver.Handle(s.texture)
	d.objects[image] = &object{kind: driver.KindTexture}
	defer delete(d.objects, image)
	defer d.recent.forget(image)
	return d.submit(&driver.List{
		Commands: []driver.Command{{Op: driver.CopyTexture}},
		Copies: []driver.Copy{{
			FromTexture: driver.TextureRegion{Texture: s.canvas, Size: s.extent}, ToTexture: driver.TextureRegion{Texture: image, Size: s.extent},
		}},
	})
}

var errNotAcquired = errors.New("the window has no image to present")

// dropImage gives back the acquired image, if there is one.
func (s *Surface) dropImage(show bool) {
	d := s.device
	for _, view := range s.views {
		if d.has(driver.KindView, view) {
			d.release(view)
		}
	}
	texture := s.texture
	s.texture, s.views = 0, [2]driver.Handle{}
	if texture == 0 {
		return
	}
	shown := show && uint32(wgpu.C.SurfacePresent.Call(s.surface)) == wgpu.StatusSuccess
	if !shown {
		s.configured = configuration{} // only that puts the image back in the swap chain
		if d.probe() != nil || show {
			return // releasing the texture would discard the image, and abort as that failed
		}
	}
	wgpu.C.TextureRelease.Call(texture)
}

// detach frees all that the surface has on its device, which is locked.
func (s *Surface) detach() {
	if s.surface != 0 {
		s.dropImage(false)
		s.dropCanvas()
		wgpu.C.DevicePoll.Call(s.device.device, 1, 0)
		wgpu.C.SurfaceRelease.Call(s.surface)
		s.surface, s.configured = 0, configuration{}
		delete(s.device.surfaces, s)
	}
}

func (s *Surface) leaveDevice() {
	if d := s.device; d != nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		s.detach()
		s.device = nil
	}
}

// Closed reports whether Close has been called.
func (s *Surface) Closed() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.closed
}

// Close lets go of the window. Twice is harmless.
func (s *Surface) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.leaveDevice()
	return nil
}
