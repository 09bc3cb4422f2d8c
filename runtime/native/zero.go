//go:build (linux || darwin || windows) && (amd64 || arm64)

package native

import (
	"github.com/wgslgen/wgslgen/internal/format"
	"github.com/wgslgen/wgslgen/runtime/desc"
	"github.com/wgslgen/wgslgen/runtime/driver"
)

// The library zeroes a texture lazily, and tracks that by mip level and layer
// alone. So it loses track when one slice of a 3D texture, or one aspect of a
// depth and stencil texture, is written first (gfx-rs/wgpu#9765). The driver
// has such textures zeroed as they are made.

// zeroedTexture makes a texture that is sure to read as zeros.
func (c *checker) zeroedTexture(t driver.Texture) (driver.Handle, error) {
	var zero func(*scratch, driver.Handle, driver.Texture)
	switch info := format.Of(t.Format); {
	case info == nil || t.Usage == 0:
	case t.Dimension == desc.D3:
		t.Usage, zero = t.Usage|driver.TextureCopySrc, (*scratch).readEachLevel
	case info.Depth && info.Stencil:
		t.Usage, zero = t.Usage|driver.TextureAttachment, (*scratch).clearEachLayer
	}
	texture, err := c.texture(t)
	if err != nil || zero == nil {
		return texture, err
	}
	return c.prepare(texture, func(s *scratch) { zero(s, texture, t) })
}

// readEachLevel copies out one block of each mip level, before which the library zeroes all of the level.
func (s *scratch) readEachLevel(texture driver.Handle, t driver.Texture) {
	const largestBlock = 16
	info, to := format.Of(t.Format), s.keep(s.buffer(driver.Buffer{Size: largestBlock, Usage: driver.BufferCopyDst}))
	for mip := range t.Mips {
		block := driver.TextureRegion{Texture: texture, Mip: mip, Size: [3]int{info.BlockWidth, info.BlockHeight, 1}}
		s.list.Commands = append(s.list.Commands, driver.Command{Op: driver.CopyTextureToBuffer, Args: args(mip)})
		s.list.Copies = append(s.list.Copies, driver.Copy{FromTexture: block, To: to})
	}
}

func (s *scratch) clearEachLayer(texture driver.Handle, t driver.Texture) {
	cleared := driver.Ops{Load: driver.LoadClear, Store: true}
	for mip := range t.Mips {
		for layer := range t.Layers {
			view := s.keep(s.view(driver.View{Texture: texture, Dimension: desc.D2, Mip: mip, Mips: 1, Layer: layer, Layers: 1}))
			s.pass(driver.Pass{Depth: driver.DepthAttachment{View: view, Depth: cleared, Stencil: cleared}})
		}
	}
}

// runEachQuery gives every occlusion query the result zero. On Vulkan,
// resolving one that has never run would wait for ever.
func (s *scratch) runEachQuery(set driver.Handle, count int) {
	var commands []driver.Command
	for i := range count {
		commands = append(commands, driver.Command{Op: driver.BeginOcclusion, Args: args(i)}, driver.Command{Op: driver.EndOcclusion})
	}
	s.pass(driver.Pass{Occlusion: set, Colors: []driver.ColorAttachment{s.colorTarget("r8unorm", 1)}}, commands...)
}
