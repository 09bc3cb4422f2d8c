package inspect

import (
	"errors"

	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
	"github.com/wgslgen/wgslgen/runtime/internal/frame"
	"github.com/wgslgen/wgslgen/runtime/internal/store"
)

// standIn takes the place of a surface for one rendering, since the image of a window cannot be
// read. The passes draw to a texture, and Present copies that to the image.
type standIn struct {
	driver.Surface
	dev *frame.Device

	memory   *store.Memory
	from, to driver.Handle // views of the texture and of the image
	format   desc.Format   // of both views
}

// Acquire implements driver.Surface.
func (s *standIn) Acquire(on driver.Device, format desc.Format, width, height int) (view driver.Handle, err error) {
	view, err = s.makeTexture(format, width, height, false)
	if err == nil {
		s.to, err = s.Surface.Acquire(on, format, width, height)
	}
	s.from, s.format = view, format
	return view, err
}

// AcquireTwins implements driver.TwinSurface.
func (s *standIn) AcquireTwins(on driver.Device, width, height int) (plain, srgb driver.Handle, err error) {
	twins, ok := s.Surface.(driver.TwinSurface)
	if !ok {
		return 0, 0, frame.ErrNoTwins
	}
	s.format = s.dev.Info.ScreenFormat
	srgb, err = s.makeTexture(s.format+"-srgb", width, height, true)
	if err == nil {
		s.from, err = s.memory.PlainView()
	}
	if err == nil {
		s.to, _, err = twins.AcquireTwins(on, width, height)
	}
	return s.from, srgb, err
}

func (s *standIn) makeTexture(format desc.Format, width, height int, twin bool) (_ driver.Handle, err error) {
	s.memory, err = s.dev.NewTextureMemory(driver.Texture{
		Label: "inspected screen", Format: format, Dimension: desc.D2, Width: width, Height: height, Layers: 1, Mips: 1, Samples: 1,
		Usage: driver.TextureAttachment | driver.TextureSampled | driver.TextureCopySrc, Twin: twin,
	})
	if err != nil {
		return 0, err
	}
	return s.memory.View(store.OneImage, desc.D2, driver.AllAspects)
}

// Present implements driver.Surface.
func (s *standIn) Present() error {
	return errors.Join(s.copyToImage(), s.Surface.Present())
}

const copySource = `
@group(0) @binding(0) var source: texture_2d<f32>;

@vertex
fn triangle(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
	return vec4f(f32(index & 2u) * 2.0 - 1.0, f32(index & 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn present(@builtin(position) at: vec4f) -> @location(0) vec4f {
	return textureLoad(source, vec2u(at.xy), 0);
}`

func (s *standIn) copyToImage() error {
	own, err := s.dev.Pipelines.Own(s.dev.Alive, "present", copySource, desc.Binding{Dimension: desc.D2, Sample: desc.UnfilterableFloat}, s.format)
	if err != nil {
		return err
	}
	group, err := s.dev.Driver.CreateGroup(driver.Group{
		Label: "present", Layout: own.Layout, Entries: []driver.GroupEntry{{Kind: driver.KindView, Handle: s.from}},
	})
	if err != nil {
		return err
	}
	defer s.dev.Release(driver.KindGroup, group)
	var list driver.List
	image := driver.ColorAttachment{View: s.to, Slice: driver.NoSlice, Ops: driver.Ops{Load: driver.LoadClear, Store: true}}
	own.Draw(&list, driver.Pass{Label: "present", Colors: []driver.ColorAttachment{image}}, group, 0, 0)
	return s.dev.Driver.Submit(&list)
}

// retire ends the stand-in, whether or not it was presented.
func (s *standIn) retire() { s.memory.Retire() }
