//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/native/internal/wgpu"
)

// screenFormat is one that every desktop offers.
const screenFormat desc.Format = "bgra8unorm"

// style is how a surface shows its frames.
type style struct {
	mode        PresentMode
	transparent bool
}

type configuration struct {
	style
	format        desc.Format
	twins         bool
	width, height int
}

// offer is what a surface can do on an adapter. It is empty if the adapter cannot present to it.
type offer struct {
	formats, presentModes, alphaModes []uint32
	copyable                          bool
}

func offerOf(surface, adapter wgpu.Object) offer {
	c := new(wgpu.SurfaceCapabilities)
	if uint32(wgpu.C.SurfaceGetCapabilities.Call(surface, adapter, uintptr(unsafe.Pointer(c)))) != wgpu.StatusSuccess {
		return offer{}
	}
	defer wgpu.FreeSurfaceCapabilities(*c)
	list := func(address uintptr, count int) []uint32 { return slices.Clone(wgpu.Slice[uint32](address, count)) }
	return offer{
		formats: list(c.Formats, c.FormatCount), presentModes: list(c.PresentModes, c.PresentModeCount), alphaModes: list(c.AlphaModes, c.AlphaModeCount),
		copyable: driver.TextureUsage(c.Usages)&(driver.TextureCopySrc|driver.TextureCopyDst) != 0, // the library reports both as the first
	}
}

func (s *Surface) offer() offer {
	if s.surface == 0 {
		s.surface = s.window.newSurface(s.device.instance)
		s.device.surfaces[s] = true
	}
	return offerOf(s.surface, s.device.adapter)
}

func (o offer) has(format desc.Format) bool {
	return slices.Contains(o.formats, wgpu.TextureFormat.Values[string(format)])
}

// presentMode returns the nearest to a mode that is offered.
func (o offer) presentMode(c *checker, mode PresentMode) uint32 {
	modes, wanted := wgpu.PresentMode.Values, enum(c, wgpu.PresentMode, cmp.Or(mode, Fifo))
	if mode == Immediate {
		return firstOffered(o.presentModes, wanted, modes[string(Mailbox)], modes[string(Fifo)])
	}
	return firstOffered(o.presentModes, wanted, modes[string(Fifo)])
}

func (o offer) alphaMode(transparent bool, backend string) uint32 {
	switch {
	case !transparent:
		return firstOffered(o.alphaModes, wgpu.CompositeAlphaModeOpaque, wgpu.CompositeAlphaModeAuto)
	case backend == "metal": // this makes the layer not opaque, and Core Animation takes its colours as premultiplied
		return firstOffered(o.alphaModes, wgpu.CompositeAlphaModeUnpremultiplied, wgpu.CompositeAlphaModeAuto)
	}
	return firstOffered(o.alphaModes, wgpu.CompositeAlphaModePremultiplied, wgpu.CompositeAlphaModeInherit, wgpu.CompositeAlphaModeAuto)
}

// firstOffered returns the first of the wanted values that is offered, or else the last.
func firstOffered(offered []uint32, wanted ...uint32) uint32 {
	for _, value := range wanted {
		if slices.Contains(offered, value) {
			return value
		}
	}
	return wanted[len(wanted)-1]
}

// configure first checks all that the library would abort on.
func (s *Surface) configure(want configuration) error {
	d, offer := s.device, s.offer()
	shown, usage := want.format, driver.TextureAttachment
	if !offer.has(shown) {
		shown = driver.Twin(shown)
	}
	needsCanvas := want.twins || shown != want.format
	if needsCanvas {
		usage |= driver.TextureCopyDst
	}
	switch {
	case len(offer.formats) == 0:
		return fmt.Errorf("the GPU %q cannot draw on this window: take another, with the Name of native.Driver", d.info.Name)
	case !offer.has(shown) || needsCanvas && !offer.copyable:
		return fmt.Errorf("the GPU %q cannot draw on this window in %s: %w", d.info.Name, want.format, errors.ErrUnsupported)
	}
	c := &checker{device: d}
	most := int(d.info.Limits.Get("maxTextureDimension2D"))
	config := &wgpu.SurfaceConfiguration{
		Device:      d.device,
		Format:      enum(c, wgpu.TextureFormat, shown),
		Usage:       uint64(usage),
		Width:       uint32(c.within("the window's width", want.width, 1, most)),
		Height:      uint32(c.within("the window's height", want.height, 1, most)),
		AlphaMode:   offer.alphaMode(want.transparent, d.info.Backend),
		PresentMode: offer.presentMode(c, want.mode),
	}
	s.dropCanvas()
	s.configured = (configuration{})
	if needsCanvas {
		s.canvas, c.err = c.texture(driver.Texture{
			Label: "screen", Format: want.format, Twin: want.twins, Dimension: desc.D2, Width: want.width, Height: want.height,
			Layers: 1, Mips: 1, Samples: 1, Usage: driver.TextureAttachment | driver.TextureCopySrc,
		})
	}
	if c.err != nil {
		return c.err
	}
	wgpu.C.SurfaceConfigure.Call(s.surface, uintptr(unsafe.Pointer(config)))
	s.window.declareColors(want.format == driver.HDRFormat)
	s.configured = want
	return nil
}

func (s *Surface) dropCanvas() {
	if s.canvas != 0 {
		s.device.release(s.canvas)
		s.canvas = 0
	}
}
