//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// Window holds the native handles of a window.
type Window struct {
	source   *wgpu.ChainedStruct
	system   string // the GOOS that has such windows
	complete bool   // no handle is zero
}

// X11 names a window by its Xlib Display pointer and its Window.
func X11(display, window uintptr) Window {
	s := &wgpu.SurfaceSourceXlibWindow{Display: display, Window: window}
	s.Chain.SType = wgpu.STypeSurfaceSourceXlibWindow
	return Window{&s.Chain, "linux", display != 0 && window != 0}
}

// Wayland names a window by its wl_display and wl_surface pointers.
func Wayland(display, surface uintptr) Window {
	s := &wgpu.SurfaceSourceWaylandSurface{Display: display, Surface: surface}
	s.Chain.SType = wgpu.STypeSurfaceSourceWaylandSurface
	return Window{&s.Chain, "linux", display != 0 && surface != 0}
}

// Win32 names a window by its HINSTANCE and HWND.
func Win32(instance, window uintptr) Window {
	s := &wgpu.SurfaceSourceWindowsHWND{Hinstance: instance, Hwnd: window}
	s.Chain.SType = wgpu.STypeSurfaceSourceWindowsHWND
	return Window{&s.Chain, "windows", instance != 0 && window != 0}
}

// Metal names a window by the CAMetalLayer of its view.
func Metal(layer uintptr) Window {
	s := &wgpu.SurfaceSourceMetalLayer{Layer: layer}
	s.Chain.SType = wgpu.STypeSurfaceSourceMetalLayer
	return Window{&s.Chain, "darwin", layer != 0}
}

// Surface draws on a window, in step with its display. It fills
// [driver.Surface], and follows whichever device last drew on it.
type Surface struct {
	window Window
	size   func() (width, height int)

	mu     sync.Mutex
	closed bool
	device *Device

	// The device's lock guards the rest, as closing the device detaches the surface.
	surface    wgpu.Object
	configured configuration // zero when it must be configured again
	texture    wgpu.Object   // the acquired image
	view       driver.Handle
	submission uintptr // the last one before the image was acquired
}

type configuration struct {
	format        desc.Format
	width, height int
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

// Acquire returns a view of the next image.
func (s *Surface) Acquire(on driver.Device, format desc.Format, width, height int) (driver.Handle, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d, ok := on.(*Device)
	switch {
	case !ok:
		return 0, fmt.Errorf("a native window cannot be drawn on by a %T", on)
	case s.closed:
		return 0, errors.New("the window is closed")
	case width <= 0 || height <= 0:
		return 0, driver.ErrNoImage
	case s.device != d:
		s.leaveDevice()
		s.device = d
	}
	if err := d.enter(); err != nil {
		return 0, err
	}
	defer d.leave()
	if err := d.probe(); err != nil {
		return 0, err
	}
	s.dropImage(false)
	err := s.acquire(configuration{format, width, height})
	if errors.Is(err, driver.ErrNoImage) && s.configured == (configuration{}) { // it was outdated
		err = s.acquire(configuration{format, width, height})
	}
	return s.view, err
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
	s.texture, s.submission = image.Texture, d.progress.last
	s.view, err = build(&checker{device: d}, driver.KindView, wgpu.C.TextureCreateView, s.texture, &wgpu.TextureViewDescriptor{
		Label: wgpu.View("screen"), Format: wgpu.TextureFormat.Values[string(want.format)], MipLevelCount: 1, ArrayLayerCount: 1,
	})
	return err
}

// configure first checks all that the library would abort on.
func (s *Surface) configure(want configuration) error {
	d := s.device
	if s.surface == 0 {
		s.surface = wgpu.C.InstanceCreateSurface.Call(d.instance, uintptr(unsafe.Pointer(&wgpu.SurfaceDescriptor{NextInChain: s.window.source})))
		d.surfaces[s] = true
	}
	c := &checker{device: d}
	most := int(d.info.Limits.Get("maxTextureDimension2D"))
	format := enum(c, wgpu.TextureFormat, want.format)
	config := &wgpu.SurfaceConfiguration{
		Device:      d.device,
		Format:      format,
		Usage:       uint64(driver.TextureAttachment),
		Width:       uint32(c.within("the window's width", want.width, 1, most)),
		Height:      uint32(c.within("the window's height", want.height, 1, most)),
		AlphaMode:   wgpu.CompositeAlphaModeAuto,
		PresentMode: wgpu.PresentModeFifo,
	}
	if offered := s.formats(); !slices.Contains(offered, format) {
		config.Format = wgpu.TextureFormat.Values[srgbTwin(string(want.format))]
		config.ViewFormatCount, config.ViewFormats = 1, &format
		if !slices.Contains(offered, config.Format) {
			c.failf("the GPU %q cannot draw on this window in %s", d.info.Name, want.format)
		}
	}
	if c.err != nil {
		return c.err
	}
	wgpu.C.SurfaceConfigure.Call(s.surface, uintptr(unsafe.Pointer(config)))
	s.configured = want
	return nil
}

func srgbTwin(format string) string {
	if plain, ok := strings.CutSuffix(format, "-srgb"); ok {
		return plain
	}
	return format + "-srgb"
}

func (s *Surface) formats() []uint32 {
	offer := new(wgpu.SurfaceCapabilities)
	if uint32(wgpu.C.SurfaceGetCapabilities.Call(s.surface, s.device.adapter, uintptr(unsafe.Pointer(offer)))) != wgpu.StatusSuccess {
		return nil
	}
	defer wgpu.FreeSurfaceCapabilities(*offer)
	return slices.Clone(wgpu.Slice[uint32](offer.Formats, offer.FormatCount))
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
	s.dropImage(s.submission != d.progress.last)
	return d.faults.lost()
}

var errNotAcquired = errors.New("the window has no image to present")

// dropImage gives back the acquired image, if there is one.
func (s *Surface) dropImage(show bool) {
	d := s.device
	if d.has(driver.KindView, s.view) {
		d.release(s.view)
	}
	texture := s.texture
	if s.texture, s.view = 0, 0; texture == 0 {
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

// Close lets go of the window. Twice is harmless.
func (s *Surface) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	s.leaveDevice()
	return nil
}
