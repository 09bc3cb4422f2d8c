package cogent

import (
	"errors"
	"fmt"
	"slices"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// Surface is a program's surface as a driver.Surface, for one goroutine at a time.
type Surface struct {
	raw     *wgpu.Surface
	adapter *wgpu.Adapter
	size    func() (width, height int)

	configured configuration
	viewFormat wgpu.TextureFormat
	view       driver.Handle // of the acquired image
}

type configuration struct {
	device        *Device
	format        desc.Format
	width, height int
}

// WrapSurface returns a surface that frames can be rendered to, and that they
// configure. size returns its size in pixels, as a GLFW window's
// GetFramebufferSize does. The surface stays the program's to release.
func WrapSurface(surface *wgpu.Surface, adapter *wgpu.Adapter, size func() (width, height int)) *Surface {
	return &Surface{raw: surface, adapter: adapter, size: size}
}

// Size implements driver.Surface.
func (s *Surface) Size() (width, height int) { return s.size() }

// Acquire implements driver.Surface.
func (s *Surface) Acquire(on driver.Device, format desc.Format, width, height int) (_ driver.Handle, err error) {
	device, ok := on.(*Device)
	switch {
	case !ok:
		return 0, fmt.Errorf("the surface needs a device from cogent.Wrap, not a %T", on)
	case s.view != 0:
		return 0, errors.New("the surface's last image was not presented")
	case width <= 0 || height <= 0:
		return 0, driver.ErrNoImage
	}
	s.view, err = device.create(driver.KindView, func() (object, error) {
		if want := (configuration{device, format, width, height}); want != s.configured {
			s.configure(want)
		}
		texture := must(s.raw.GetCurrentTexture()) // which the library says not to release
		if !hasImage(texture) {
			s.configured = configuration{} // it is outdated
			return nil, driver.ErrNoImage
		}
		return texture.CreateView(&wgpu.TextureViewDescriptor{Label: "screen", Format: s.viewFormat, MipLevelCount: 1, ArrayLayerCount: 1})
	})
	return s.view, err
}

func (s *Surface) configure(c configuration) {
	offer, view := s.raw.GetCapabilities(s.adapter), enum[wgpu.TextureFormat](c.format)
	config := wgpu.SurfaceConfiguration{
		Usage: wgpu.TextureUsageRenderAttachment, Format: view,
		Width: uint32(c.width), Height: uint32(c.height), PresentMode: wgpu.PresentModeFifo,
	}
	if !slices.Contains(offer.Formats, view) {
		config.Format, config.ViewFormats = enum[wgpu.TextureFormat](c.device.ScreenFormat), []wgpu.TextureFormat{view}
	}
	if !slices.Contains(offer.Formats, config.Format) || len(offer.AlphaModes) == 0 {
		check(fmt.Errorf("the surface offers %v and not %s: set the driver's ScreenFormat", offer.Formats, c.format))
	}
	config.AlphaMode = offer.AlphaModes[0]
	s.raw.Configure(s.adapter, c.device.raw, &config)
	s.configured, s.viewFormat = c, view
}

// Present implements driver.Surface.
func (s *Surface) Present() error {
	if s.view == 0 {
		return errors.New("the surface has no acquired image to present")
	}
	device, view := s.configured.device, s.view
	s.view = 0
	defer device.Release(driver.KindView, view)
	return device.call(s.raw.Present)
}
